"""Following one hand: keeping its entries in step with the best hypothesis, and deferring to the players."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from scorekeeper.match.hand import Author, Hand
from scorekeeper.rules.events import Scored, Turn
from vision.tracking.answers import NOBODY, Answers
from vision.tracking.doubts import About, Cause, ScoreDoubt, doubt_words
from vision.tracking.report import Question, Report
from vision.tracking.showdown.count import Count
from vision.tracking.showdown.held_up import HeldUp
from vision.tracking.sync import naming, vouching
from vision.tracking.sync.accusing import is_too_soon_to_end
from vision.tracking.sync.entries import TurnEntries, amendment, count_entry
from vision.tracking.sync.fouls import NamedFouls
from vision.tracking.sync.offers import OfferedAgain, first_tabling
from vision.tracking.sync.players_ending import (
    double_entry,
    ending_doubts,
    led_up_to_ending,
    left_out_question,
)
from vision.tracking.sync.progress import HandProgress
from vision.tracking.sync.questions import questions, seats_question, winner_key
from vision.tracking.sync.tails import UNSEEN_DEAL, EditableTail, Seen, Tails
from vision.tracking.sync.telling import PrivateWeighing, is_surely_over
from vision.tracking.table import tuning
from vision.tracking.table.events import Away, TableEvent
from vision.tracking.table.view import TableView
from vision.tracking.table.watch import TableWatch
from vision.tracking.turns import prices
from vision.tracking.turns.beam_search import BeamSearch
from vision.tracking.turns.endings import as_ended
from vision.tracking.turns.hypothesis import Hypothesis
from vision.tracking.turns.inputs import Ended, SearchInput, bundled, with_ending
from vision.tracking.turns.seating import Seats
from vision.tracking.turns.steps import turn_of

_LOOK_AGAIN_SECONDS = 1.5
"""Nothing is asked until the table has told nothing new for this long."""

_MOST_COUNTED = 4
"""No more hypotheses than this have their counts solved, to tell who went out or to compare their scores."""

_TURNS_BEFORE_ASKING = 4
"""A round of play settles most doubts about the seats."""


class FollowedHand:
    def __init__(self, table: TableWatch, progress: HandProgress) -> None:
        self.table, self._beginning, self._ended = table, progress.beginning, progress.ended
        self._shown, self._proposed = progress.shown, progress.proposed
        self._answers, self._seats_question = Answers.among(progress.shown.pins), progress.seats_question
        self._holds_back_a_turn = False
        self._fouls, self._turn_entries = NamedFouls(table.tabled), TurnEntries(progress.proposed)
        self._held_up, self._private = HeldUp(progress.held_up), PrivateWeighing(table.secrets)
        self._events, self._changed_at = table.told_events, -tuning.TURN_SECONDS
        self._tails = Tails(progress.tail)
        self._count: Count | None = None
        self._doubts: set[About] = set()
        self._warnings: tuple[str, ...] = ()
        self._slow = False
        self._given: object = None
        """Whatever `_proposed` was last worked out from, besides the hand."""
        self._begin_tail()
        self._search()

    @property
    def progress(self) -> HandProgress:
        shown, held_up = replace(self._shown, camera_memory=""), self._held_up.told
        return HandProgress(
            self._beginning, self._tail, shown, self._proposed, self._ended, self._seats_question, held_up
        )

    @property
    def best(self) -> Hypothesis:
        return self._hypotheses[0]

    @property
    def nameless(self) -> bool:
        return self._beginning.nameless and not self._names_are_told

    @property
    def turns_seen(self) -> int:
        """How many turns have shown a card, the players' own entries included."""
        return sum(isinstance(e.event, Turn) and bool(e.event.cards) for e in self._proposed)

    @property
    def is_camera_alone(self) -> bool:
        """Whether every entry is the camera's to withdraw."""
        return not self._tail.fixed

    @property
    def is_being_mended(self) -> bool:
        """Whether the players have undone something, and have played no card since."""
        return self._offer is not None and self._offer.waits(self._events, self._answers)

    @property
    def trusted_seats(self) -> Seats:
        """What a hand in doubt says of the seats must not make the next hand sure."""
        return self._beginning.tail.seats if self._seats_in_doubt else self.best.seats

    def report(self, hand: Hand, seconds: float, in_doubt: bool, slow: bool) -> Report:
        """`in_doubt` holds back the deal, while its upcard may still be one card of a cut."""
        if hand is not self._shown:
            self._heed(hand, seconds)
        self._weigh_secrets(seconds)
        if (told := self.table.told_events) is not self._events:
            if any(not isinstance(event, Away) for event in set(told) ^ set(self._events)):
                self._changed_at = seconds
            self._events = told
        self._slow = slow
        given, held_back = (told, in_doubt, slow, self._held_up.told), self._holds_back_a_turn
        if is_news := given != self._given:
            self._search()
        self._holds_back_a_turn = not self._ended and is_too_soon_to_end(self.best, seconds)
        if is_news or held_back != self._holds_back_a_turn:
            self._propose(in_doubt, seconds)
            self._given = given
        best, waits = self._fit_to_show, self.is_being_mended
        fouls = self._fouls.update(
            None if waits or hand.count_is_tapped else best, hand, self._answers, seconds
        )
        return Report(
            amendment=amendment(hand, self._proposed, self._warnings, self._tail.dealer),
            in_progress=(first_tabling(best) if waits else None) or _in_progress(best),
            question=self._question(seconds - self._changed_at),
            fouls=fouls,
        )

    def watch_held_cards(self, seen: TableView, turned_degrees: float) -> None:
        """Call it before `report`."""
        over = is_surely_over(self._hypotheses)
        if sightings := self._held_up.watch(self.best, over, seen, self.table.pile.place, turned_degrees):
            self.table.secrets.tell((), sightings)

    @property
    def _tail(self) -> EditableTail:
        return self._tails.present

    @property
    def _fit_to_show(self) -> Hypothesis:
        return self.best.reopened() if self._holds_back_a_turn else self.best

    @property
    def _names_are_told(self) -> bool:
        told = self._tail.names_told or naming.are_tied_by_an_answer(self._answers, self._events, self.best)
        return told and not self._tail.rotations

    def _begin_tail(self) -> None:
        starts, offer = self._tail.starts(self._shown), self._tail.offer
        self._searches, self._hypotheses = [BeamSearch(start) for start in starts], starts[:1]
        self._leading_search, self._seats_in_doubt = self._searches[0], True
        self._offer = OfferedAgain(offer) if offer else None
        self._given = None
        self._private.start_afresh()

    def _heed(self, hand: Hand, seconds: float) -> None:
        """Take in whatever the players have done to the hand since it was last shown."""
        was, self._shown, self._answers = self._shown, hand, Answers.among(hand.pins)
        if hand.entries == self._proposed != was.entries:  # the last report has been written
            was = replace(was, entries=hand.entries)
        if hand.dealer == self._tail.dealer:
            was = replace(was, dealer=hand.dealer)
        tails, known, asked = self._tails, self._beginning.seats_known, self._seats_question
        if not tails.holds(was, hand):
            seen = Seen(
                seconds,
                self._proposed,
                self._hypotheses,
                self._tail.still_open(self._events),
                self.table.lying_events,
            )
            tails.turn_to_another(was, hand, seen)
            tails.present = naming.after_a_word_on_the_turn(self._tail, hand, known)
            self._fouls.close()
            self._seats_question = None
            self._begin_tail()
        elif hand.dealer != was.dealer:
            tails.present = naming.after_a_word_on_the_dealer(self._tail, hand, known)
            self._begin_tail()
        elif asked and asked.key in self._answers:
            self._heed_the_seats_answer(Answers({asked.key: self._answers.choices[asked.key]}))
        elif hand.rules != was.rules:
            self._begin_tail()
        if replace(hand, camera_memory="", doubts=()) != replace(was, camera_memory="", doubts=()):
            self._given = None
        if not self._tail.said(hand) or hand.deal.winner is None:
            self._ended = None
        elif self._ended is None or self._ended.winner != hand.deal.winner:
            self._ended = Ended(self._ended.seconds if self._ended else seconds, hand.deal.winner)

    def _heed_the_seats_answer(self, answer: Answers) -> None:
        self._seats_question = None
        for seconds, seat in answer.turns.items():
            if (credited := self.best.seat_of_turn(seconds)) is not None:
                best, slip = self.best, (seat - credited) % self._shown.seats
                self._rotate_names()
                self._tails.present = naming.after_an_answer(
                    self._tail, best, slip, self._beginning, self._shown
                )
                self._begin_tail()

    def _rotate_names(self) -> None:
        """Settle on the rotation that the best hypothesis has."""
        if rotations := self._tail.rotations:
            search, rotation = self._leading_search, rotations[self._searches.index(self._leading_search)]
            self._tails.settle_on(rotation)
            self._searches, self._given = [search], None
            if rotation.by:
                self._fouls, self._beginning = (
                    NamedFouls(self.table.tabled),
                    self._beginning.rotated(rotation.by),
                )
                self._turn_entries.rotate(rotation.by, self._shown.seats)

    def _weigh_secrets(self, seconds: float) -> None:
        events = self._tail.still_open(self.table.events.all)
        if weighed := self._private.news(events, seconds):
            inputs = self._search_inputs(weighed)
            self._private.tell_the_turns(inputs, self._leading_search.hypotheses(inputs, self._answers.turns))
        self._private.tell_the_count(events, self._hypotheses, seconds)

    def _search_inputs(self, events: Iterable[TableEvent]) -> list[SearchInput]:
        inputs = bundled(events, self._answers.laid_unseen)
        if self._offer:
            inputs.insert(0, self._offer.as_unseen(self._events, self._answers))
        return with_ending(inputs, self._ended) if self._ended else inputs

    def _search(self) -> None:
        inputs = self._search_inputs(self._tail.still_open(self._events))
        found = {search: search.hypotheses(inputs, self._answers.turns) for search in self._searches}
        self._leading_search, *others = sorted(found, key=lambda search: found[search][0].cost)
        beam = found[self._leading_search]
        if naming.is_decided(beam[0], (found[other][0] for other in others)):
            self._rotate_names()
        ended = (as_ended(each, self._ended) for each in beam) if self._ended else beam
        self._hypotheses = self._by_their_counts(
            [self._heeding(self._held_up.counted(each, self._answers)) for each in ended]
        )
        best = self.best
        self._count = Count(best, self._answers) if best.is_out else None

    def _heeding(self, hypothesis: Hypothesis) -> Hypothesis:
        """The hypothesis, made dear if the players have said that it ends otherwise."""
        denied = self._answers.to(winner_key(hypothesis)) == NOBODY
        overruled = denied or self._answers.winner not in (None, hypothesis.deal.winner)
        return hypothesis.paying(prices.OVERRULED) if overruled else hypothesis

    def _by_their_counts(self, hypotheses: list[Hypothesis]) -> list[Hypothesis]:
        """Cheapest first. Where they differ on who went out, the cards that are laid out have a say."""
        hypotheses.sort(key=lambda each: each.cost)
        whole = [each for each in hypotheses if each.has_whole_count][:_MOST_COUNTED]
        if len({each.deal.winner for each in whole}) < 2:
            return hypotheses
        costs = {id(each): Count(each, self._answers).best.cost for each in whole}
        least, most = min(costs.values()), max(costs.values())
        priced = (
            each.paying(costs.get(id(each), most if each.has_whole_count else least) - least)
            for each in hypotheses
        )
        return sorted(priced, key=lambda each: each.cost)

    def _propose(self, in_doubt: bool, seconds: float) -> None:
        hand, tail, count = self._shown, self._tail, self._count
        if self.is_being_mended:
            self._proposed, self._warnings = hand.entries, hand.doubts
            return
        told = led_up_to_ending(self.best) if self._ended else count.mended if count else self._fit_to_show
        settled = self._settled()
        of_turns = [[d for d in vouching.turn_doubts(step) if d.about not in settled] for step in told.steps]
        of_seats = [] if About.SEATS in settled else list(self._seat_doubts())
        of_hand = (
            [d for d in (*of_seats, *self._doubts_of_ending(count)) if d.about not in settled]
            if count
            else []
        )
        self._doubts = {doubt.about for doubts in (of_seats, of_hand, *of_turns) for doubt in doubts}
        self._seats_in_doubt = About.SEATS in self._doubts
        if count and self.best.seats.overturn(self._beginning.tail.seats) and not self._winner_is_named:
            of_hand.append(ScoreDoubt(About.SEATS, "several players have moved since the last hand"))
        self._warnings = tuple(dict.fromkeys([*self._beginning.warnings, *doubt_words(of_hand)]))
        if hand.count_is_tapped:
            self._proposed = hand.entries
            return
        opening, said = tail.opening(hand), tail.said(hand)
        worth_telling = self.best.steps or not (in_doubt or opening == (UNSEEN_DEAL,))
        before = tail.fixed + (opening if worth_telling else ())
        self._proposed = (
            *(before if told.steps or not said or tail.parts(hand.entries)[0] else tail.fixed),
            *self._turn_entries.turns(told, before, of_turns, seconds),
            *(replace(entry, doubts=()) if entry.by is Author.CAMERA else entry for entry in said),
            *double_entry(told, hand, said),
            *(count_entry(count, said, self._answers) if count else ()),
        )

    @property
    def _winner_is_named(self) -> bool:
        return any(isinstance(e.event, Scored) and e.by is Author.PLAYER for e in self._shown.entries)

    def _settled(self) -> set[About]:
        """What the players' own word has put beyond doubt."""
        winner, named = self.best.deal.winner, self._winner_is_named
        settled = {
            About.SEATS: self._names_are_told or (named and not (self._count and self._count.owners_matter)),
            About.WINNER: named or (winner is not None and self._answers.winner == winner),
            About.DOUBLE: self._answers.rummy_of(winner) is not None,
        }
        return {about for about, is_settled in settled.items() if is_settled}

    def _seat_doubts(self) -> Iterator[ScoreDoubt]:
        yield from naming.seat_doubts(self._beginning, self._tail, self.best, self._events, self._shown)
        yield from naming.answer_doubts(self._answers, self._events, self.best)

    def _doubts_of_ending(self, count: Count) -> Iterator[ScoreDoubt]:
        """Naming the winner and tapping in the count leaves only those about what the players entered."""
        hand, best = self._shown, self.best
        if self._ended:
            yield from ending_doubts(count, hand, self._answers)
        if self._winner_is_named and hand.count_is_tapped:
            return
        close = (each for each in self._hypotheses[1:] if each.cost < best.cost + prices.CLEAR_LEAD)
        rivals = [each for each in close if each.is_out and len(each.shown) == len(best.shown) > 0]
        unlike = [each for each in rivals if each.shown != best.shown and not hand.count_is_tapped]
        counts = [Count(each, self._answers) for each in unlike[:_MOST_COUNTED]]
        yield from (*self._beginning.doubts, *self._tail.doubts)
        yield from vouching.winner_doubts(best, rivals)
        yield from vouching.double_doubts(best, rivals, self._events)
        yield from vouching.number_doubts(count, counts, self.table.tabled.wild_card_stayed)
        if len(count.disputes) > 1 and hand.count_is_tapped:
            yield ScoreDoubt(About.CARD, "the players' correction settles only one of several cards")
        if self._slow:
            yield ScoreDoubt(About.CARDS_MISSING, "turns may have fallen between frames", Cause.SLOW_CAMERA)

    def _question(self, quiet_seconds: float) -> Question | None:
        hand, answers = self._shown, self._answers
        if self._offer and self.is_being_mended:
            return self._offer.question(self.table.lying_events, answers)
        idle = quiet_seconds >= tuning.ASK_AFTER_SECONDS
        asked: Iterable[Question] = questions(self._hypotheses, self._count, self._doubts, answers, idle)
        if hand.count_is_tapped:
            asked = (each for each in asked if each.choices[0].card in hand.deal.count.cards)
        elif not self._ended and (about_the_seats := self._about_the_seats()):
            # Until the names are right, no other question about a player can be answered truly.
            asked = (each for each in asked if each.choices[0].seat is None)
            return _first(asked, answers, quiet_seconds) or about_the_seats
        question = _first(asked, answers, quiet_seconds)
        if hand.count_is_tapped and self._count:
            return question or left_out_question(self._count, hand, answers)
        return question

    @property
    def _has_waited(self) -> bool:
        """Whether a round has been played since the hand began, and since the last answer about a turn."""
        since = max(self._answers.turns, default=0.0)
        return sum(draft.opened > since for draft, _ in self.best.turns) >= _TURNS_BEFORE_ASKING

    def _about_the_seats(self) -> Question | None:
        """One question for as long as the seats are in doubt. It is put anew when somebody goes out."""
        best, asked = self.best, self._seats_question
        guessed = self._shown.dealer_is_a_guess and not self._tail.rotations
        if not self._seats_in_doubt:
            self._seats_question = None
        elif best.is_out and best.shown and (asked is None or asked.card):
            self._seats_question = seats_question(best) or asked
        elif asked is None and not best.is_out and (guessed or self._has_waited):
            tells = naming.last_discard_shows_an_arm(self._events, best)
            self._seats_question = seats_question(best) if tells else None
        if self._seats_question and self._seats_question.key in self._answers:
            self._seats_question = None  # the answer seated nobody, so a later turn is asked about
        return self._seats_question


def _first(asked: Iterable[Question], answers: Answers, quiet_seconds: float) -> Question | None:
    if quiet_seconds < _LOOK_AGAIN_SECONDS:
        return None
    return next((question for question in asked if question.key not in answers), None)


def _in_progress(hypothesis: Hypothesis) -> Turn | None:
    return turn_of(hypothesis.deal, hypothesis.open) if hypothesis.open and hypothesis.play.tabled else None
