"""Following one hand: keeping its entries in step with the best story, and deferring to the players."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from scorekeeper.match.hand import Answered, Author, Hand
from scorekeeper.rules.events import DrawnFrom, Scored, Turn
from vision.tracking.report import Question, Report
from vision.tracking.table.acts import Act, Away, PileHidden
from vision.tracking.table.view import TableView
from vision.tracking.table.watch import TableWatch
from vision.tracking.turns import costs
from vision.tracking.turns.counting import by_the_deadwood
from vision.tracking.turns.decoder import Decoder
from vision.tracking.turns.doubts import Doubt
from vision.tracking.turns.endings import as_ended
from vision.tracking.turns.entries import (
    TurnEntries,
    amendment,
    count_doubts,
    count_entry,
    leaves_out_a_card,
    swappable_lay_offs,
)
from vision.tracking.turns.fouls import NamedFouls
from vision.tracking.turns.happenings import Ended, Happening, Unseen, bundled
from vision.tracking.turns.held_up import HeldUp
from vision.tracking.turns.offers import OfferedAgain, first_tabling
from vision.tracking.turns.players_ending import (
    double_entry,
    ending_doubts,
    led_up_to_ending,
    left_out_question,
)
from vision.tracking.turns.progress import Progress
from vision.tracking.turns.questions import (
    NOBODY,
    ending_key,
    named_discarders,
    named_holders,
    named_owners,
    next_question,
    seats_question,
)
from vision.tracking.turns.seat_evidence import any_seen_made, was_away_early
from vision.tracking.turns.seating import Seats
from vision.tracking.turns.steps import Draft, turn_of
from vision.tracking.turns.story import Story
from vision.tracking.turns.stretches import UNSEEN_DEAL, Seen, Stretch, Stretches, key_of
from vision.tracking.turns.telling import PrivateWeighing, is_surely_over
from vision.tracking.turns.withdrawals import is_missing
from vision.tracking.turns.wording import doubt_words


class FollowedHand:
    def __init__(self, table: TableWatch, progress: Progress) -> None:
        self.table, self._beginning, self._ended = table, progress.beginning, progress.ended
        self._shown, self._proposed = progress.shown, progress.proposed
        self._seats_question, self._seated = progress.seats_question, False
        self._fouls, self._turn_entries = NamedFouls(), TurnEntries(progress.proposed)
        self._doubts: tuple[str, ...] = ()
        self._held_up, self._weighed = HeldUp(progress.held_up), tuple[Act, ...]()
        self._all_acts, self._changed_at = table.told_acts, -costs.TURN_SECONDS
        self._stretches = Stretches(progress.stretch)
        self._inputs: object = None
        """Whatever `_proposed` was last worked out from."""
        self._begin_stretch(progress.shown)
        self._search(progress.shown, _answers(progress.shown))

    @property
    def progress(self) -> Progress:
        shown = replace(self._shown, camera_memory="")
        return Progress(
            self._beginning,
            self._stretch,
            shown,
            self._proposed,
            self._ended,
            self._seats_question,
            self._held_up.told,
        )

    @property
    def best(self) -> Story:
        return self._stories[0]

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
        return not self._stretch.fixed

    @property
    def is_being_mended(self) -> bool:
        """Whether the players have undone something, and have played no card since."""
        return self._offer_waits(_answers(self._shown))

    @property
    def trusted_seats(self) -> Seats:
        """What a hand in doubt says of the seats must not make the next hand sure."""
        in_doubt = self._seats_question or self._names_are_a_guess()
        return self._beginning.stretch.seats if in_doubt else self.best.seats

    def report(self, hand: Hand, seconds: float, in_doubt: bool) -> Report:
        """`in_doubt` holds back the deal, while its upcard may still be one card of a cut."""
        if hand is not self._shown:
            self._heed(hand, seconds)
        answers = _answers(hand)
        self._weigh_secrets(answers, seconds)
        if (told := self.table.told_acts) is not self._all_acts:
            if any(not isinstance(act, Away) for act in set(told) ^ set(self._all_acts)):
                self._changed_at = seconds
            self._all_acts = told
        self._seated = any_seen_made(named_discarders(answers), self._all_acts)
        inputs = self._all_acts, answers, in_doubt, self._ended, self._stretch.said(hand), self._held_up.told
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
        over = self.best.is_out and is_surely_over(self._stories)
        if sightings := self._held_up.watch(self.best, over, seen, self.table.pile.place, turned_degrees):
            self.table.secrets.tell((), sightings)

    @property
    def _stretch(self) -> Stretch:
        return self._stretches.present

    def _begin_stretch(self, hand: Hand) -> None:
        start, offer = self._stretch.start(hand), self._stretch.offer
        self._decoder, self._stories, self._inputs = Decoder(start), [start], None
        self._private = PrivateWeighing(start, self.table.secrets)
        self._offer = OfferedAgain(offer) if offer else None

    def _heed(self, hand: Hand, seconds: float) -> None:
        """Take in whatever the players have done to the hand since it was last shown."""
        was, self._shown = self._shown, hand
        if hand.entries == self._proposed != was.entries:  # the last report has been written
            was = replace(was, entries=hand.entries, pins=hand.pins)
        if not self._stretches.holds(was, hand):
            seen = Seen(seconds, self._proposed, self._stories, self._open_acts(), self.table.lying_acts)
            self._stretches.turn_to_another(was, hand, seen)
            self._fouls.close()
            self._seats_question = None
            self._begin_stretch(hand)
        elif hand.rules != was.rules:
            self._begin_stretch(hand)
        elif hand.entries != was.entries:
            self._inputs = None
        if not self._stretch.said(hand) or hand.deal.winner is None:
            self._ended = None
        elif self._ended is None or self._ended.winner != hand.deal.winner:
            self._ended = Ended(self._ended.seconds if self._ended else seconds, hand.deal.winner)

    def _open_acts(self) -> list[Act]:
        return [act for act in self._all_acts if key_of(act) not in self._stretch.passed_over]

    def _offer_waits(self, answers: dict[str, str]) -> bool:
        return self._offer is not None and self._offer.waits(self._all_acts, answers)

    def _weigh_secrets(self, answers: dict[str, str], seconds: float) -> None:
        if self.table.told_acts != self.table.acts.all:
            acts = (act for act in self.table.acts.all if key_of(act) not in self._stretch.passed_over)
            if (weighed := self._private.weighed(acts, seconds, self.best)) and weighed != self._weighed:
                self._weighed = weighed
                self._private.tell(self._happenings(weighed, answers), named_discarders(answers))

    def _happenings(self, acts: Iterable[Act], answers: dict[str, str]) -> tuple[Happening, ...]:
        happenings = bundled(acts, named_owners(answers))
        if self._offer:
            happenings.insert(0, self._offer.as_unseen(self._all_acts, answers))
        if self._ended:
            happenings.insert(_place_for(self._ended, happenings), self._ended)
        return tuple(happenings)

    def _search(self, hand: Hand, answers: dict[str, str]) -> None:
        stories = self._decoder.stories(
            self._happenings(self._open_acts(), answers), named_discarders(answers)
        )
        if self._ended:
            stories = [as_ended(story, self._ended) for story in stories]
        stories = [self._held_up.counted(story) for story in stories]
        if holders := named_holders(answers):
            stories = [replace(story, holders=holders) for story in stories]
        if self.best.ends_by_knocking:
            stories = by_the_deadwood(stories)
        self._stories = sorted((_heeding(story, answers) for story in stories), key=lambda story: story.cost)

    def _propose(self, hand: Hand, answers: dict[str, str], in_doubt: bool, seconds: float) -> None:
        stretch, best = self._stretch, self.best
        confirmed = bool(self._ended) or answers.get(ending_key(best) or "") == str(best.deal.winner)
        if self._offer_waits(answers):
            self._proposed, self._doubts = hand.entries, hand.doubts
            return
        doubts = doubt_words(self._doubts_of_hand(hand, answers, confirmed)) if best.is_out else ()
        self._doubts = tuple(dict.fromkeys([*self._beginning.warnings, *doubts]))
        if hand.count_is_tapped:
            self._proposed = hand.entries
            return
        opening = stretch.opening(hand)
        worth_telling = best.steps or not (in_doubt or opening == (UNSEEN_DEAL,))
        before = stretch.fixed + (opening if worth_telling else ())
        settled = {Doubt.WRONG_STARTER, Doubt.SEATS_UNSEEN} if self._seated else set()
        told = led_up_to_ending(best) if self._ended else best
        said = stretch.said(hand)
        self._proposed = (
            *(before if told.steps or not said or stretch.parts(hand.entries)[0] else stretch.fixed),
            *self._turn_entries.turns(told, before, confirmed, settled, seconds),
            *(replace(entry, doubts=()) if entry.by is Author.CAMERA else entry for entry in said),
            *double_entry(told, hand, said),
            *count_entry(best, said),
        )

    def _question(self, hand: Hand, answers: dict[str, str], seconds: float) -> Question | None:
        if self._offer and self._offer_waits(answers):
            return self._offer.question(self.table.lying_acts, answers)
        question = next_question(self._stories, hand, answers, seconds - self._changed_at)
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
        return self.best.seats.cost(self._shown.dealer, self._beginning.dealer_sides) >= costs.WRONG_SIDE

    @property
    def _knew_the_seats(self) -> bool:
        return sum(self._beginning.stretch.seats.votes) > 1

    def _first_turn(self) -> Draft | None:
        return next((step.cause for step in self.best.steps if isinstance(step.cause, Draft)), None)

    def _upcard_started_gin(self) -> bool:
        """Either player may take the upcard, so that turn does not show who is who."""
        first = self._first_turn()
        return self.best.ends_by_knocking and first is not None and first.drew is not DrawnFrom.STOCK

    def _names_are_a_guess(self) -> bool:
        """Whether nothing that was seen or said ties the names to the seats."""
        if self._seated or self._knew_the_seats:
            return self.nameless
        joined_late = Doubt.JOINED_LATE in self._beginning.doubts
        return self.nameless or joined_late or was_away_early(self._all_acts) or self._start_unseen()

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
        hidden = (act for act in self._all_acts if isinstance(act, PileHidden))
        earlier = (act.seconds < (first.closed or 0) - costs.HASTY_SECONDS for act in hidden)
        return not self._beginning.dealer_sides and any(earlier)

    def _doubts_of_hand(self, hand: Hand, answers: dict[str, str], confirmed: bool) -> Iterator[Doubt]:
        """Naming the winner settles those about the seats, and tapping in the count as well the rest."""
        best, named = self.best, any(isinstance(entry.event, Scored) for entry in hand.entries)
        if not (named and hand.count_is_tapped):
            yield from (*self._beginning.doubts, *self._stretch.doubts)
            yield from count_doubts(self._stories, hand.count_is_tapped)
            if not hand.count_is_tapped and leaves_out_a_card(best, self._open_acts()):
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
        if best.seats.overturn(self._beginning.stretch.seats):
            yield Doubt.MOVED_SEATS
        last = None if confirmed else best.last_turn
        strained = last and best.cost - self._decoder.cost_before(last.opened) > costs.STRAINED_ENDING
        # Nobody goes out without tabling a card.
        if strained or (last and not (best.steps[-1].play.tabled or last.guessed or best.ends_by_knocking)):
            yield Doubt.ODD_ENDING


def _answers(hand: Hand) -> dict[str, str]:
    return {pin.question: pin.choice for pin in hand.pins if isinstance(pin, Answered)}


def _place_for(ended: Ended, happenings: list[Happening]) -> int:
    """What an outage hid had happened before the players spoke."""
    earlier = [
        n
        for n, each in enumerate(happenings)
        if each.seconds <= ended.seconds or (isinstance(each, Unseen) and each.away.since <= ended.seconds)
    ]
    return earlier[-1] + 1 if earlier else 0


def _in_progress(story: Story) -> Turn | None:
    return turn_of(story.deal, story.open) if story.open and story.play.tabled else None


def _heeding(story: Story, answers: dict[str, str]) -> Story:
    """The story, made dear if the players have said that it ends otherwise."""
    said = [choice for key, choice in answers.items() if key.startswith("out:") and choice != NOBODY]
    denied = answers.get(ending_key(story) or "") == NOBODY
    overruled = denied or (said and said[-1] != str(story.deal.winner))
    return replace(story, paid=story.paid + costs.OVERRULED) if overruled else story
