"""Following one hand: keeping its entries in step with the best hypothesis, and deferring to the players."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from scorekeeper.match.hand import Answered, Author, Hand
from scorekeeper.rules.events import DrawnFrom, Scored, Turn
from vision.tracking.doubts import Doubt
from vision.tracking.report import Question, Report
from vision.tracking.showdown.counting import by_the_deadwood
from vision.tracking.showdown.held_up import HeldUp
from vision.tracking.sync.entries import (
    TurnEntries,
    amendment,
    count_doubts,
    count_entry,
    leaves_out_a_card,
    swappable_lay_offs,
)
from vision.tracking.sync.fouls import NamedFouls
from vision.tracking.sync.offers import OfferedAgain, first_tabling
from vision.tracking.sync.players_ending import (
    double_entry,
    ending_doubts,
    led_up_to_ending,
    left_out_question,
)
from vision.tracking.sync.progress import Progress
from vision.tracking.sync.questions import (
    NOBODY,
    ending_key,
    named_discarders,
    named_holders,
    named_owners,
    next_question,
    seats_question,
)
from vision.tracking.sync.seat_evidence import any_seen_made, was_away_early
from vision.tracking.sync.tails import UNSEEN_DEAL, EditableTail, Seen, Tails, key_of
from vision.tracking.sync.telling import PrivateWeighing, is_surely_over
from vision.tracking.sync.wording import doubt_words
from vision.tracking.table.events import Away, PileHidden, TableEvent
from vision.tracking.table.view import TableView
from vision.tracking.table.watch import TableWatch
from vision.tracking.turns import prices
from vision.tracking.turns.beam_search import BeamSearch
from vision.tracking.turns.endings import as_ended
from vision.tracking.turns.hypothesis import Hypothesis
from vision.tracking.turns.inputs import Ended, SearchInput, Unseen, bundled
from vision.tracking.turns.seating import Seats
from vision.tracking.turns.steps import TurnDraft, turn_of
from vision.tracking.turns.withdrawals import is_missing


class FollowedHand:
    def __init__(self, table: TableWatch, progress: Progress) -> None:
        self.table, self._beginning, self._ended = table, progress.beginning, progress.ended
        self._shown, self._proposed = progress.shown, progress.proposed
        self._seats_question, self._seated = progress.seats_question, False
        self._fouls, self._turn_entries = NamedFouls(), TurnEntries(progress.proposed)
        self._doubts: tuple[str, ...] = ()
        self._held_up, self._weighed = HeldUp(progress.held_up), tuple[TableEvent, ...]()
        self._all_events, self._changed_at = table.told_events, -prices.TURN_SECONDS
        self._tails = Tails(progress.tail)
        self._inputs: object = None
        """Whatever `_proposed` was last worked out from."""
        self._begin_tail(progress.shown)
        self._search(progress.shown, _answers(progress.shown))

    @property
    def progress(self) -> Progress:
        shown = replace(self._shown, camera_memory="")
        return Progress(
            self._beginning,
            self._tail,
            shown,
            self._proposed,
            self._ended,
            self._seats_question,
            self._held_up.told,
        )

    @property
    def best(self) -> Hypothesis:
        return self._hypotheses[0]

    @property
    def nameless(self) -> bool:
        return self._beginning.nameless and not self._seated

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
        return self._offer_waits(_answers(self._shown))

    @property
    def trusted_seats(self) -> Seats:
        """What a hand in doubt says of the seats must not make the next hand sure."""
        in_doubt = self._seats_question or self._names_are_a_guess()
        return self._beginning.tail.seats if in_doubt else self.best.seats

    def report(self, hand: Hand, seconds: float, in_doubt: bool) -> Report:
        """`in_doubt` holds back the deal, while its upcard may still be one card of a cut."""
        if hand is not self._shown:
            self._heed(hand, seconds)
        answers = _answers(hand)
        self._weigh_secrets(answers, seconds)
        if (told := self.table.told_events) is not self._all_events:
            if any(not isinstance(event, Away) for event in set(told) ^ set(self._all_events)):
                self._changed_at = seconds
            self._all_events = told
        self._seated = any_seen_made(named_discarders(answers), self._all_events)
        inputs = self._all_events, answers, in_doubt, self._ended, self._tail.said(hand), self._held_up.told
        if inputs != self._inputs:
            self._search(hand, answers)
            self._inputs = inputs
            self._propose(hand, answers, in_doubt, seconds)
        best, waits = self.best, self._offer_waits(answers)
        question = self._question(hand, answers, seconds)
        return Report(
            amendment=amendment(hand, self._proposed, self._doubts),
            in_progress=(first_tabling(best) if waits else None) or _in_progress(best),
            question=question,
            fouls=self._fouls.update(None if waits or hand.count_is_tapped else best, hand, answers, seconds),
        )

    def watch_held_cards(self, seen: TableView, turned_degrees: float) -> None:
        """Call it before `report`."""
        over = self.best.is_out and is_surely_over(self._hypotheses)
        if sightings := self._held_up.watch(self.best, over, seen, self.table.pile.place, turned_degrees):
            self.table.secrets.tell((), sightings)

    @property
    def _tail(self) -> EditableTail:
        return self._tails.present

    def _begin_tail(self, hand: Hand) -> None:
        start, offer = self._tail.start(hand), self._tail.offer
        self._beam, self._hypotheses, self._inputs = BeamSearch(start), [start], None
        self._private = PrivateWeighing(start, self.table.secrets)
        self._offer = OfferedAgain(offer) if offer else None

    def _heed(self, hand: Hand, seconds: float) -> None:
        """Take in whatever the players have done to the hand since it was last shown."""
        was, self._shown = self._shown, hand
        if hand.entries == self._proposed != was.entries:  # the last report has been written
            was = replace(was, entries=hand.entries, pins=hand.pins)
        if not self._tails.holds(was, hand):
            seen = Seen(
                seconds, self._proposed, self._hypotheses, self._open_events(), self.table.lying_events
            )
            self._tails.turn_to_another(was, hand, seen)
            self._fouls.close()
            self._seats_question = None
            self._begin_tail(hand)
        elif hand.rules != was.rules:
            self._begin_tail(hand)
        elif hand.entries != was.entries:
            self._inputs = None
        if not self._tail.said(hand) or hand.deal.winner is None:
            self._ended = None
        elif self._ended is None or self._ended.winner != hand.deal.winner:
            self._ended = Ended(self._ended.seconds if self._ended else seconds, hand.deal.winner)

    def _open_events(self) -> list[TableEvent]:
        return [event for event in self._all_events if key_of(event) not in self._tail.passed_over]

    def _offer_waits(self, answers: dict[str, str]) -> bool:
        return self._offer is not None and self._offer.waits(self._all_events, answers)

    def _weigh_secrets(self, answers: dict[str, str], seconds: float) -> None:
        if self.table.told_events != self.table.events.all:
            events = (event for event in self.table.events.all if key_of(event) not in self._tail.passed_over)
            if (weighed := self._private.weighed(events, seconds, self.best)) and weighed != self._weighed:
                self._weighed = weighed
                self._private.tell(self._search_inputs(weighed, answers), named_discarders(answers))

    def _search_inputs(self, events: Iterable[TableEvent], answers: dict[str, str]) -> tuple[SearchInput, ...]:
        inputs = bundled(events, named_owners(answers))
        if self._offer:
            inputs.insert(0, self._offer.as_unseen(self._all_events, answers))
        if self._ended:
            inputs.insert(_place_for(self._ended, inputs), self._ended)
        return tuple(inputs)

    def _search(self, hand: Hand, answers: dict[str, str]) -> None:
        hypotheses = self._beam.hypotheses(
            self._search_inputs(self._open_events(), answers), named_discarders(answers)
        )
        if self._ended:
            hypotheses = [as_ended(hypothesis, self._ended) for hypothesis in hypotheses]
        hypotheses = [self._held_up.counted(hypothesis) for hypothesis in hypotheses]
        if holders := named_holders(answers):
            hypotheses = [replace(hypothesis, holders=holders) for hypothesis in hypotheses]
        if self.best.ends_by_knocking:
            hypotheses = by_the_deadwood(hypotheses)
        self._hypotheses = sorted(
            (_heeding(hypothesis, answers) for hypothesis in hypotheses),
            key=lambda hypothesis: hypothesis.cost,
        )

    def _propose(self, hand: Hand, answers: dict[str, str], in_doubt: bool, seconds: float) -> None:
        tail, best = self._tail, self.best
        confirmed = bool(self._ended) or answers.get(ending_key(best) or "") == str(best.deal.winner)
        if self._offer_waits(answers):
            self._proposed, self._doubts = hand.entries, hand.doubts
            return
        doubts = doubt_words(self._doubts_of_hand(hand, answers, confirmed)) if best.is_out else ()
        self._doubts = tuple(dict.fromkeys([*self._beginning.warnings, *doubts]))
        if hand.count_is_tapped:
            self._proposed = hand.entries
            return
        opening = tail.opening(hand)
        worth_telling = best.steps or not (in_doubt or opening == (UNSEEN_DEAL,))
        before = tail.fixed + (opening if worth_telling else ())
        settled = {Doubt.WRONG_STARTER, Doubt.SEATS_UNSEEN} if self._seated else set()
        told = led_up_to_ending(best) if self._ended else best
        said = tail.said(hand)
        self._proposed = (
            *(before if told.steps or not said or tail.parts(hand.entries)[0] else tail.fixed),
            *self._turn_entries.turns(told, before, confirmed, settled, seconds),
            *(replace(entry, doubts=()) if entry.by is Author.CAMERA else entry for entry in said),
            *double_entry(told, hand, said),
            *count_entry(best, said),
        )

    def _question(self, hand: Hand, answers: dict[str, str], seconds: float) -> Question | None:
        if self._offer and self._offer_waits(answers):
            return self._offer.question(self.table.lying_events, answers)
        question = next_question(self._hypotheses, hand, answers, seconds - self._changed_at)
        if hand.count_is_tapped:
            return question or left_out_question(self.best, hand, answers)
        return question or (None if self._ended else self._about_the_seats(answers))

    def _about_the_seats(self, answers: dict[str, str]) -> Question | None:
        """One question for as long as the seats are in doubt, once a round of play has not settled it."""
        best = self.best
        odd = any({Doubt.WRONG_STARTER, Doubt.SEATS_UNSEEN}.intersection(step.doubts) for step in best.steps)
        if self._seated or not (odd or self._dealer_is_elsewhere() or self._names_are_a_guess()):
            self._seats_question = None
        elif self._seats_question is None and (len(best.steps) > 3 or best.is_out) and self.is_camera_alone:
            self._seats_question = seats_question(best)
        if self._seats_question and self._seats_question.key in answers:
            self._seats_question = None  # the answer seated nobody, so a later discard is asked about
        return self._seats_question

    def _dealer_is_elsewhere(self) -> bool:
        if self._knew_the_seats and not self._upcard_started_gin():
            return False
        return self.best.seats.cost(self._shown.dealer, self._beginning.dealer_sides) >= prices.WRONG_SIDE

    @property
    def _knew_the_seats(self) -> bool:
        return sum(self._beginning.tail.seats.votes) > 1

    def _first_turn(self) -> TurnDraft | None:
        return next((step.cause for step in self.best.steps if isinstance(step.cause, TurnDraft)), None)

    def _upcard_started_gin(self) -> bool:
        """Either player may take the upcard, so that turn does not show who is who."""
        first = self._first_turn()
        return self.best.ends_by_knocking and first is not None and first.drew is not DrawnFrom.STOCK

    def _names_are_a_guess(self) -> bool:
        """Whether nothing that was seen or said ties the names to the seats."""
        if self._seated or self._knew_the_seats:
            return self.nameless
        joined_late = Doubt.JOINED_LATE in self._beginning.doubts
        return self.nameless or joined_late or was_away_early(self._all_events) or self._start_unseen()

    def _start_unseen(self) -> bool:
        """Whether at most the dealer's arm ties the names to the seats. The first turn must be seen, or
        a turn may have been made up to fit a wrong arm."""
        if not self.is_camera_alone:
            return False
        first = self._first_turn()
        if first is None or (first.discard is None and not first.laid):
            return first is not None
        if self._upcard_started_gin():
            return True
        hidden = (event for event in self._all_events if isinstance(event, PileHidden))
        earlier = (event.seconds < (first.closed or 0) - prices.HASTY_SECONDS for event in hidden)
        return not self._beginning.dealer_sides and any(earlier)

    def _doubts_of_hand(self, hand: Hand, answers: dict[str, str], confirmed: bool) -> Iterator[Doubt]:
        """Naming the winner settles those about the seats, and tapping in the count as well the rest."""
        best, named = self.best, any(isinstance(entry.event, Scored) for entry in hand.entries)
        if not (named and hand.count_is_tapped):
            yield from (*self._beginning.doubts, *self._tail.doubts)
            yield from count_doubts(self._hypotheses, hand.count_is_tapped)
            if not hand.count_is_tapped and leaves_out_a_card(best, self._open_events()):
                yield Doubt.CARDS_LEFT_OUT
            if any(is_missing(meld.cards, best) for meld in best.deal.melds):
                yield Doubt.VANISHED_MELD
            if not all(map(self.table.tabled.wild_card_stayed, swappable_lay_offs(best))):
                yield Doubt.PERHAPS_SWAPPED
        if not named:
            yield from self._doubts_of_winner(confirmed)
        if self._ended:
            yield from ending_doubts(best, hand, answers)

    def _doubts_of_winner(self, confirmed: bool) -> Iterator[Doubt]:
        best = self.best
        if self._dealer_is_elsewhere() and not self._seated:
            yield Doubt.OTHER_DEALER
        if self._names_are_a_guess():
            yield Doubt.DEAL_UNSEEN
        if best.seats.overturn(self._beginning.tail.seats):
            yield Doubt.MOVED_SEATS
        last = None if confirmed else best.last_turn
        strained = last and best.cost - self._beam.cost_before(last.opened) > prices.STRAINED_ENDING
        # Nobody goes out without tabling a card.
        if strained or (last and not (best.steps[-1].play.tabled or last.guessed or best.ends_by_knocking)):
            yield Doubt.ODD_ENDING


def _answers(hand: Hand) -> dict[str, str]:
    return {pin.question: pin.choice for pin in hand.pins if isinstance(pin, Answered)}


def _place_for(ended: Ended, inputs: list[SearchInput]) -> int:
    """What an outage hid had happened before the players spoke."""
    earlier = [
        n
        for n, each in enumerate(inputs)
        if each.seconds <= ended.seconds or (isinstance(each, Unseen) and each.away.since <= ended.seconds)
    ]
    return earlier[-1] + 1 if earlier else 0


def _in_progress(hypothesis: Hypothesis) -> Turn | None:
    return turn_of(hypothesis.deal, hypothesis.open) if hypothesis.open and hypothesis.play.tabled else None


def _heeding(hypothesis: Hypothesis, answers: dict[str, str]) -> Hypothesis:
    """The hypothesis, made dear if the players have said that it ends otherwise."""
    said = [choice for key, choice in answers.items() if key.startswith("out:") and choice != NOBODY]
    denied = answers.get(ending_key(hypothesis) or "") == NOBODY
    overruled = denied or (said and said[-1] != str(hypothesis.deal.winner))
    return replace(hypothesis, paid=hypothesis.paid + prices.OVERRULED) if overruled else hypothesis
