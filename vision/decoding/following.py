"""Following one hand: keeping its entries in step with the best story, and deferring to the players."""

from dataclasses import dataclass
from functools import reduce

from scorekeeper.cards import Card
from scorekeeper.deal import Phase, after
from scorekeeper.events import Dealt, Turn
from scorekeeper.hand import Answered, Author, Entry, Hand
from scorekeeper.house_rules import HouseRules
from vision.decoding import costs
from vision.decoding.decoder import Decoder
from vision.decoding.entries import Scribe, amendment, count_entry
from vision.decoding.explain import WRONG_STARTER
from vision.decoding.fouls import FoulBook
from vision.decoding.questions import NOBODY, ending_key, named_discarders, next_question, seats_question
from vision.decoding.seats import Seats
from vision.decoding.steps import turn_of
from vision.decoding.story import Story
from vision.report import Foul, Question, Report
from vision.table.acts import Act, Laid
from vision.table.witness import Witness

_OPEN_FOUL = "a foul was neither taken back nor allowed"
_VANISHED_MELD = "a meld left the table before the hand was over"
_ODD_ENDING = "the last turn was hard to follow, so check who went out"
_OTHER_DEALER = "the upcard was not turned from the dealer's seat, so check who sits where"
_NAMELESS = "the camera did not see the deal, so check who sits where"
_MOVED_SEATS = "the players seem to have changed seats, so check who sits where"
_LOST_THREAD = "The camera has lost the thread and is catching up. Check whose turn it is."
_LOOSE_CARDS = (
    "Some cards on the table are in no meld. "
    "If a meld is partly hidden or out of view, spread it where the camera sees it."
)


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


def _stretch(hand: Hand, seats: Seats, dealt: Entry) -> _Stretch:
    opening = (dealt,) if hand.deal.phase is Phase.DEALING else ()
    start = Story(reduce(after, (entry.event for entry in opening), hand.deal), seats)
    return _Stretch(hand.entries, (hand.rules, hand.dealer), opening, Decoder(start), [start], hand.entries)


_UNSEEN_DEAL = Entry(Dealt(None), Author.CAMERA)


class Following:
    """`doubts` are reasons, known from the start, not to vouch for the score. `nameless` is set if the
    first deal went unseen, so that nothing ties the players' names to their seats."""

    def __init__(
        self,
        hand: Hand,
        witness: Witness,
        seats: Seats,
        dealt: Entry = _UNSEEN_DEAL,
        doubts: tuple[str, ...] = (),
        nameless: bool = False,
    ) -> None:
        self.witness, self._deal_unseen, self._seated = witness, nameless, False
        self._doubts, self._fouls, self._scribe = doubts, FoulBook(), Scribe()
        self._stretch, self._shown = _stretch(hand, seats, dealt), hand.entries
        self._dealer_sides = (
            () if seats.learned.count(None) != hand.seats - 1 else (seats.degrees[hand.dealer],)
        )
        """The arm that turned the upcard, if it is all that is known of the seats."""
        self._acts: tuple[Act, ...] = ()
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
        if (acts := self.witness.acts.all) is not self._acts:
            self._acts, self._changed_at = acts, seconds
        changed = stretch.inputs != (inputs := (acts, answers, in_doubt))
        if changed:
            stories = stretch.decoder.stories(acts, named_discarders(answers))
            stretch.stories = sorted((_heeding(story, answers) for story in stories), key=lambda s: s.cost)
        best = self.best
        fouls = self._fouls.update(best, answers, self.witness.taken_back, seconds)
        if changed:
            stretch.inputs, stretch.proposed = inputs, self._entries(answers, fouls, in_doubt, seconds)
        question = next_question(stretch.stories, answers, seconds - self._changed_at)
        return Report(
            amendment=amendment(hand.entries, stretch.proposed),
            in_progress=turn_of(best.deal, best.open) if best.open and best.play.tabled else None,
            question=question or self._about_the_seats(),
            fouls=fouls,
            notices=self._notices(),
        )

    @property
    def trusted_seats(self) -> Seats:
        """What a hand in doubt says of the seats must not make the next hand sure."""
        return self._seats_at_start if self._seats_question or self.nameless else self.best.seats

    @property
    def spent(self) -> frozenset[Card]:
        """The cards in view that have been dealt with."""
        pending, top = self.best.open.laid if self.best.open else (), self.witness.pile.top
        spent = [piece.act.card for piece in self.witness.tabled.pieces if piece.act not in pending]
        return frozenset([*spent, top.card] if top else spent)

    def _about_the_seats(self) -> Question | None:
        """One question for as long as the seats are in doubt, once a round of play has not settled it."""
        best = self.best
        odd_start = any(WRONG_STARTER in step.doubts for step in best.steps[:2])
        if self._seated or not (odd_start or self.nameless or self._dealer_is_elsewhere()):
            self._seats_question = None
        elif self._seats_question is None and (len(best.steps) > 3 or best.is_out) and self.is_camera_alone:
            self._seats_question = seats_question(best)
        return self._seats_question

    def _dealer_is_elsewhere(self) -> bool:
        return self.best.seats.cost(self._stretch.terms[1], self._dealer_sides) >= costs.WRONG_SIDE

    def _defer_to_players(self, hand: Hand) -> None:
        """Take the hand as it now stands, and go on with only the cards that no entry has used.

        The acts behind an undone or corrected entry are dropped here, so they never come back.
        """
        best = self.best
        pending = best.open.laid if best.open else ()
        if hand.deal.phase is Phase.OUT and not best.is_out:
            unused = {card for step in best.steps for card in step.play.loose}
            pending += tuple(act for act in self._acts if isinstance(act, Laid) and act.card in unused)
        self.witness.acts.retract(*(act for act in self._acts if act not in pending))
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
        # Throwing back a taken card, the one foul of a single card, cannot change a score.
        doubts = self._doubts + (_OPEN_FOUL,) * any(foul.open and len(foul.cards) != 1 for foul in fouls)
        doubts += (_OTHER_DEALER,) * (self._dealer_is_elsewhere() and not self._seated)
        doubts += (_NAMELESS,) * self.nameless
        doubts += (_MOVED_SEATS,) * best.seats.overturn(self._seats_at_start)
        settled = {WRONG_STARTER} if self._seated else set()
        if best.is_out and (last := best.last_turn) and not confirmed:
            strain = best.cost - stretch.decoder.cost_before(last.opened)
            doubts += (_ODD_ENDING,) * (strain > costs.STRAINED_ENDING)
        doubts += (_VANISHED_MELD,) * self.witness.meld_left_the_table(best)
        return (
            *before,
            *self._scribe.turns(best, before, confirmed, settled, seconds),
            *count_entry(stretch.stories, doubts),
        )

    def _notices(self) -> tuple[str, ...]:
        recent = () if self.best.is_out else self.best.steps[-2:]
        lost, loose = any(step.doubts for step in recent), any(len(step.play.loose) > 1 for step in recent)
        return (_LOST_THREAD,) * lost + (_LOOSE_CARDS,) * loose


def _heeding(story: Story, answers: dict[str, str]) -> Story:
    """The story, made dear if the players have said that it ends otherwise."""
    said = [choice for key, choice in answers.items() if key.startswith("out:") and choice != NOBODY]
    denied = answers.get(ending_key(story) or "") == NOBODY
    return story.paying(costs.OVERRULED) if denied or (said and said[-1] != str(story.deal.winner)) else story
