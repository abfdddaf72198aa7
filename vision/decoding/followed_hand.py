"""Following one hand: keeping its entries in step with the best story, and deferring to the players."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce

from scorekeeper.cards import Card
from scorekeeper.deal import Phase, after
from scorekeeper.events import Dealt, Turn
from scorekeeper.hand import Answered, Author, Entry, Hand
from scorekeeper.house_rules import HouseRules
from vision.decoding import costs
from vision.decoding.decoder import Decoder
from vision.decoding.doubts import Doubt
from vision.decoding.entries import TurnEntries, amendment, count_entry
from vision.decoding.fouls import NamedFouls
from vision.decoding.questions import NOBODY, ending_key, named_discarders, next_question, seats_question
from vision.decoding.seating import Seats
from vision.decoding.steps import turn_of
from vision.decoding.story import Story
from vision.decoding.withdrawals import is_missing
from vision.report import Foul, Question, Report
from vision.table.acts import Act, CardId, Laid, NewTop
from vision.table.watch import TableWatch


@dataclass
class _Stretch:
    """The part of a hand since the players last changed it, which is all that the camera may amend."""

    fixed: tuple[Entry, ...]
    terms: tuple[HouseRules, int]
    dealt: tuple[Entry, ...]
    """The camera's entry for the deal, if `fixed` has none."""
    decoder: Decoder
    stories: list[Story]
    proposed: tuple[Entry, ...]
    inputs: object = None
    """Whatever `proposed` was last worked out from."""


def _stretch(hand: Hand, seats: Seats, dealt: Entry, dealer_seen: bool = False) -> _Stretch:
    opening = (dealt,) if hand.deal.phase is Phase.DEALING else ()
    start = Story(
        reduce(after, (entry.event for entry in opening), hand.deal), seats, dealer_seen=dealer_seen
    )
    return _Stretch(hand.entries, (hand.rules, hand.dealer), opening, Decoder(start), [start], hand.entries)


_UNSEEN_DEAL = Entry(Dealt(None), Author.CAMERA)


class FollowedHand:
    """`doubts` are reasons, known from the start, not to vouch for the score. `nameless` is set if the
    first deal went unseen, so that nothing ties the players' names to their seats. `dealer_sides` has
    the arm that dealt, if it was seen."""

    def __init__(
        self,
        hand: Hand,
        table: TableWatch,
        seats: Seats,
        dealt: Entry = _UNSEEN_DEAL,
        doubts: tuple[Doubt, ...] = (),
        nameless: bool = False,
        dealer_sides: tuple[float, ...] = (),
    ) -> None:
        self._dealer_sides = () if any(seats.votes) else dealer_sides
        """The arm that dealt, if it is all that is known of the seats."""
        dealer_seen = seats.is_seat_of(hand.dealer, dealer_sides)
        seats = seats.taught(hand.dealer, self._dealer_sides)
        self.table, self._deal_unseen, self._seated = table, nameless, False
        self._doubts, self._fouls, self._turn_entries = doubts, NamedFouls(), TurnEntries()
        self._stretch, self._shown = _stretch(hand, seats, dealt, dealer_seen), hand.entries
        self._all_acts: tuple[Act, ...] = ()
        self._acts: tuple[Act, ...] = ()
        """Those that the players' entries have not dealt with."""
        self._dealt_with: set[tuple[float, CardId | None]] = set()
        self._changed_at = 0.0
        self._seats_at_start = seats
        self._seats_question: Question | None = None

    @property
    def best(self) -> Story:
        return self._stretch.stories[0]

    @property
    def nameless(self) -> bool:
        return self._deal_unseen and not self._seated

    @property
    def turns_seen(self) -> int:
        """How many turns have shown a card, the players' own entries included."""
        return sum(isinstance(e.event, Turn) and bool(e.event.cards) for e in self._stretch.proposed)

    @property
    def is_camera_alone(self) -> bool:
        """Whether every entry is the camera's to withdraw."""
        return not self._stretch.fixed

    def report(self, hand: Hand, seconds: float, in_doubt: bool) -> Report:
        """`in_doubt` holds back the deal, while its upcard may still be one card of a cut."""
        ours = hand.entries in (self._stretch.proposed, self._shown)
        if not ours or (hand.rules, hand.dealer) != self._stretch.terms:
            self._defer_to_players(hand)
        stretch, self._shown = self._stretch, hand.entries
        answers = {pin.question: pin.choice for pin in hand.pins if isinstance(pin, Answered)}
        self._seated = bool(named_discarders(answers))
        if self.table.acts.all is not self._all_acts:
            self._all_acts, self._changed_at = self.table.acts.all, seconds
            self._acts = tuple(act for act in self._all_acts if _key(act) not in self._dealt_with)
        acts = self._acts
        changed = stretch.inputs != (inputs := (acts, answers, in_doubt))
        if changed:
            stories = stretch.decoder.stories(acts, named_discarders(answers))
            stretch.stories = sorted((_heeding(story, answers) for story in stories), key=lambda s: s.cost)
        best = self.best
        fouls = self._fouls.update(best, answers, seconds)
        if changed:
            stretch.inputs, stretch.proposed = inputs, self._entries(answers, fouls, in_doubt, seconds)
        question = next_question(stretch.stories, answers, seconds - self._changed_at)
        return Report(
            amendment=amendment(hand.entries, stretch.proposed),
            in_progress=turn_of(best.deal, best.open) if best.open and best.play.tabled else None,
            question=question or self._about_the_seats(),
            fouls=fouls,
        )

    @property
    def trusted_seats(self) -> Seats:
        """What a hand in doubt says of the seats must not make the next hand sure."""
        return self._seats_at_start if self._seats_question or self.nameless else self.best.seats

    @property
    def spent(self) -> frozenset[Card]:
        """The cards in view that have been dealt with."""
        pending, top = self.best.open.laid if self.best.open else (), self.table.pile.top
        spent = [card.act.card for card in self.table.tabled.lying if card.act not in pending]
        return frozenset([*spent, top.card] if top else spent)

    def _about_the_seats(self) -> Question | None:
        """One question for as long as the seats are in doubt, once a round of play has not settled it."""
        best = self.best
        odd_start = any(Doubt.WRONG_STARTER in step.doubts for step in best.steps[:2])
        if self._seated or not (odd_start or self.nameless or self._dealer_is_elsewhere()):
            self._seats_question = None
        elif self._seats_question is None and (len(best.steps) > 3 or best.is_out) and self.is_camera_alone:
            self._seats_question = seats_question(best)
        return self._seats_question

    def _dealer_is_elsewhere(self) -> bool:
        return self.best.seats.cost(self._stretch.terms[1], self._dealer_sides) >= costs.WRONG_SIDE

    def _defer_to_players(self, hand: Hand) -> None:
        """Take the hand as it now stands, and go on with only the cards that no entry has used.

        The acts behind an undone or corrected entry are passed over from now on, so they never come back.
        """
        best = self.best
        pending = best.open.laid if best.open else ()
        if hand.deal.phase is Phase.OUT and not best.is_out:
            unused = {card for step in best.steps for card in step.play.loose}
            pending += tuple(act for act in self._acts if isinstance(act, Laid) and act.card in unused)
        self._dealt_with |= {_key(act) for act in self._acts if act not in pending}
        self._acts = tuple(act for act in self._acts if act in pending)
        self._fouls.close()
        self._seats_question = None
        self._stretch = _stretch(hand, best.seats, _UNSEEN_DEAL)

    def _entries(
        self, answers: dict[str, str], fouls: tuple[Foul, ...], in_doubt: bool, seconds: float
    ) -> tuple[Entry, ...]:
        stretch, best = self._stretch, self.best
        worth_telling = best.steps or not (in_doubt or stretch.dealt == (_UNSEEN_DEAL,))
        before = stretch.fixed + (stretch.dealt if worth_telling else ())
        confirmed = answers.get(ending_key(best) or "") == str(best.deal.winner)
        settled = {Doubt.WRONG_STARTER} if self._seated else set()
        return (
            *before,
            *self._turn_entries.turns(best, before, confirmed, settled, seconds),
            *count_entry(stretch.stories, [*self._doubts, *self._doubts_of_play(fouls, confirmed)]),
        )

    def _doubts_of_play(self, fouls: tuple[Foul, ...], confirmed: bool) -> Iterator[Doubt]:
        best = self.best
        # Throwing back a taken card, the one foul of a single card, cannot change a score.
        if any(foul.open and len(foul.cards) != 1 for foul in fouls):
            yield Doubt.OPEN_FOUL
        if self._dealer_is_elsewhere() and not self._seated:
            yield Doubt.OTHER_DEALER
        if self.nameless:
            yield Doubt.DEAL_UNSEEN
        if best.seats.overturn(self._seats_at_start):
            yield Doubt.MOVED_SEATS
        if best.is_out and (last := best.last_turn) and not confirmed:
            strain = best.cost - self._stretch.decoder.cost_before(last.opened)
            if strain > costs.STRAINED_ENDING:
                yield Doubt.ODD_ENDING
        if any(is_missing(meld.cards, best) for meld in best.deal.melds):
            yield Doubt.VANISHED_MELD


def _key(act: Act) -> tuple[float, CardId | None]:
    """What stays the same when an act is revised."""
    return act.seconds, act.card_id if isinstance(act, Laid | NewTop) else None


def _heeding(story: Story, answers: dict[str, str]) -> Story:
    """The story, made dear if the players have said that it ends otherwise."""
    said = [choice for key, choice in answers.items() if key.startswith("out:") and choice != NOBODY]
    denied = answers.get(ending_key(story) or "") == NOBODY
    return story.paying(costs.OVERRULED) if denied or (said and said[-1] != str(story.deal.winner)) else story
