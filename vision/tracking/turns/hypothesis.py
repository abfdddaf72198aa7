"""One explanation of a hand so far: who did what, and what it costs to believe that."""

from dataclasses import dataclass, replace
from functools import cached_property

from scorekeeper.rules.cards import Card
from scorekeeper.rules.deal import Deal, Discard, Phase, melds_before_lay_offs
from scorekeeper.rules.events import DrawnFrom, Reshuffled, Resync, Turn
from vision.tracking.table.events import CardId, Gone, Laid, NewTop, TableCards
from vision.tracking.table.tuning import AT_ONCE_SECONDS
from vision.tracking.turns import prices
from vision.tracking.turns.plays import NO_PLAY, Play
from vision.tracking.turns.seating import Seats
from vision.tracking.turns.steps import Step, TurnDraft, play_of, settled

_UNSEEN_TAKE = prices.COMMON
"""A discard was taken in a draw that was not seen."""

_TAKE_FOR_STOCK = prices.NEARLY_IMPOSSIBLE
"""A discard was taken in what looked like a draw from the stock."""

_NAME_CLASH = prices.RARE
"""A card has the name of one that stayed in the pile. Either may be misread."""


@dataclass(frozen=True)
class Hypothesis:
    """`start` is the deal as the players have fixed it; the hypothesis goes on from there."""

    start: Deal
    seats: Seats
    steps: tuple[Step, ...] = ()
    open: TurnDraft | None = None
    shown: tuple[Laid | NewTop, ...] = ()
    """The cards that the losers have laid down."""
    gathering: bool = False
    """The pile has been picked up, to be reshuffled or put away."""
    paid: float = 0.0
    """The cost so far, but for that of the open turn's cards and the count."""
    missing: tuple[Gone, ...] = ()
    """The cards that left their places during play, and that are taken to be on the table still."""
    taken_back: frozenset[Card] = frozenset()
    dealer_seen: bool = False
    """The right player was seen to deal, so a start by the wrong one is a foul and no mix-up of seats."""
    swept: bool = False
    fan: tuple[Laid, ...] = ()
    """The latest bunch of cards that is taken to be in someone's hand, and no part of play."""
    called: bool = False
    """The players have ended the hand, so no other turn begins."""
    passed: tuple[Laid, ...] = ()
    """The cards since the last turn that are taken for nothing new. The count weighs them anew."""
    drawn_on: bool = False
    """Somebody reached for the stock after the going out, and before any loser's card came."""

    @property
    def deal(self) -> Deal:
        return self.steps[-1].deal if self.steps else self.start

    @property
    def is_out(self) -> bool:
        return self.deal.phase is Phase.OUT

    @property
    def pile(self) -> tuple[Discard, ...]:
        """The discard pile as it lies now."""
        return self.deal.pile[:-1] if self.open and self.open.drew is DrawnFrom.DISCARD else self.deal.pile

    @property
    def play(self) -> Play:
        return play_of(self.deal, self.open) if self.open else NO_PLAY

    @property
    def last_turn(self) -> TurnDraft | None:
        cause = self.steps[-1].cause if self.steps else None
        return cause if isinstance(cause, TurnDraft) else None

    @property
    def turns(self) -> list[tuple[TurnDraft, Step]]:
        return [(step.cause, step) for step in self.steps if isinstance(step.cause, TurnDraft)]

    def seat_of_turn(self, closed: float | None) -> int | None:
        """Whose turn was seen to end at this time."""
        ended = (draft for draft, _ in reversed(self.turns) if draft.closed == closed)
        return next((draft.seat for draft in ended if draft.discard or draft.laid or draft.goes_out), None)

    @property
    def cards_to_show(self) -> int:
        """How many cards the count should gain from the table."""
        return sum(self.deal.held) - len(self.deal.count.cards)

    @property
    def has_whole_count(self) -> bool:
        return self.is_out and len(self.shown) >= self.cards_to_show

    @property
    def taken_cards(self) -> frozenset[Card]:
        """Those that somebody was seen to take from the pile, and has not played since."""
        return frozenset[Card]().union(*self.deal.known_held)

    @property
    def ends_by_knocking(self) -> bool:
        """Whether this is Gin, where nothing is laid in play and both hands are laid out at the end."""
        return self.start.rules.knock is not None

    @property
    def used_up(self) -> frozenset[Card]:
        """The names that nobody can hold: every copy is in a meld, and has not just been swapped out."""
        if swaps := self.play.swaps:
            wilds = melds_before_lay_offs(self.deal, Turn(self.deal.turn, swaps=swaps))[1]
            return self.deal.all_melded.difference(wilds)
        return self.deal.all_melded

    def shows(self, card_id: CardId) -> bool:
        """Whether this card is among those that the losers have laid out."""
        return any(each.card_id == card_id for each in self.shown)

    def melded_among(self, cards: TableCards) -> frozenset[Card]:
        """The names of those of these cards that are in melds, and not just twins of cards that are."""
        named = cards.names & self.deal.melded
        if self.start.rules.plain_pack or not named:
            return named
        drafts = (draft for draft, _ in self.turns)
        laid = (
            name
            for d in drafts
            for event in d.laid
            if event.card_id in cards.ids
            for name, _ in event.guesses
        )
        return named & self.start.melded.union(laid)

    @cached_property
    def cost(self) -> float:
        if self.is_out:
            surplus = len(self.shown) - self.cards_to_show
            return self.paid + (prices.FULL_COUNT if surplus == 0 else prices.SURPLUS_CARD * max(0, surplus))
        if not (self.open and self.open.laid):
            return self.paid
        play = self.play
        if self.open.overdue:  # or the price of ending a muddled turn would keep it open for ever
            return self.paid + play.cost
        # Up to two cards are a meld on its way, and a foul is usually taken back.
        on_the_way = play.loose[: 4 if self.start.rules.many_melds_a_turn else 2]
        return self.paid + max(0.0, play.cost - 4.5 * len(on_the_way) - 2.5 * len(play.illegal[:1]))

    def paying(self, cost: float) -> "Hypothesis":
        return self._with(self.open, cost) if cost else self

    def passing(self, event: Laid, cost: float = 0.0) -> "Hypothesis":
        """This hypothesis, with a card taken for nothing new."""
        if self.gathering:
            return self.paying(cost)
        return replace(self, passed=(*self.passed, event), paid=self.paid + cost)

    def drafting(self, draft: TurnDraft | None, cost: float = 0.0) -> "Hypothesis":
        return self._with(draft, cost)

    def crediting(self, draft: TurnDraft, sides: tuple[float, ...], cost: float = 0.0) -> "Hypothesis":
        """This hypothesis with `draft` as the open turn, its player having reached for the pile or stock."""
        misfit = self.seats.cost(draft.seat, sides)
        if sides and self.seats.votes[draft.seat]:
            wrong = misfit >= prices.WRONG_SIDE
            draft = replace(
                draft, arms_for=draft.arms_for + (not wrong), arms_against=draft.arms_against + wrong
            )
        seats = self.seats.taught(draft.seat, sides)
        return self._as(seats, self.steps, draft, self.shown, False, cost + misfit)

    def then(self, cause: TurnDraft | Reshuffled | Resync, cost: float = 0.0) -> "Hypothesis":
        """This hypothesis with one more step, and no open turn."""
        step = settled(self.deal, cause)
        return self._as(self.seats, (*self.steps, step), None, self.shown, False, cost + step.cost)

    def reopened(self) -> "Hypothesis":
        """This hypothesis with its last turn open again, as before the discard. Shown cards are strays."""
        step = self.steps[-1]
        assert isinstance(step.cause, TurnDraft)
        draft = replace(step.cause, closed=None, discard=None, discarded=False, at_pile=False, goes_out=None)
        cost = prices.STRAY * len(self.shown) - step.cost
        return self._as(self.seats, self.steps[:-1], draft, (), False, cost)

    def rewritten(self, position: int, draft: TurnDraft, cost: float = 0.0) -> "Hypothesis":
        """This hypothesis with an earlier turn changed, and the later ones worked out again."""
        steps = list(self.steps[:position])
        for old in self.steps[position:]:
            deal = steps[-1].deal if steps else self.start
            steps.append(settled(deal, draft if len(steps) == position else old.cause))
            cost += steps[-1].cost - old.cost
        return self._as(self.seats, tuple(steps), self.open, self.shown, self.gathering, cost)

    def having_taken(self, card: Card | None, seat: int | None) -> "Hypothesis":
        """This hypothesis, given that a card turned up in a seat's hand (in anyone's, if None).

        If the pack has another of its name that may be anywhere, nothing follows.
        """
        deal = self.deal
        if card and deal.rules.copies(card) > 1:
            in_pile = sum(place.card is card for place in self.pile)
            if not in_pile or in_pile + deal.in_melds[card] < deal.rules.copies(card):
                return self
        return self.having_taken_that_one(card, seat)

    def having_taken_that_one(self, card: Card | None, seat: int | None) -> "Hypothesis":
        """If the card should be in the pile, the draw after it was discarded must have taken it."""
        deal = self.deal
        place = next((place for place in self.pile if place.card == card), None)
        if place is None:
            elsewhere = seat is not None and any(
                card in known for s, known in enumerate(deal.known_held) if s != seat
            )
            return self.paying(prices.IMPOSSIBLE) if elsewhere else self._renamed(card, seat)
        if self.open and place is deal.pile[-1]:
            return self.drafting(replace(self.open, drew=DrawnFrom.DISCARD), _take_cost(self.open, seat))
        for position in reversed(range(len(self.steps))):
            before, draft = (
                (self.steps[position - 1].deal if position else self.start),
                self.steps[position].cause,
            )
            if (
                isinstance(draft, TurnDraft)
                and draft.drew is not DrawnFrom.DISCARD
                and before.pile
                and before.top_discard == card
            ):
                if draft.left_top:
                    return self.paying(_NAME_CLASH)
                return self.rewritten(
                    position, replace(draft, drew=DrawnFrom.DISCARD), _take_cost(draft, seat)
                )
        return self.paying(_UNSEEN_TAKE if place.perhaps_taken else _NAME_CLASH)

    def _renamed(self, card: Card | None, seat: int | None) -> "Hypothesis":
        """This hypothesis, with the name settled of a doubtful discard that was taken and has turned up."""
        taken = self.taken_cards if seat is None else self.deal.known_held[seat]
        for position, step in enumerate(self.steps if taken and card not in taken else ()):
            draft = step.cause
            if isinstance(draft, TurnDraft) and draft.discard in taken and card in draft.other_names:
                return self.rewritten(position, replace(draft, discard=card, other_names=()))
        return self

    def with_draw_unseen(self, card: Card) -> "Hypothesis":
        """This hypothesis, with no claim on whether this card was taken from the pile."""
        for position in reversed(range(len(self.steps))):
            before = self.steps[position - 1].deal if position else self.start
            if isinstance(draft := self.steps[position].cause, TurnDraft) and before.top_discard == card:
                return self.rewritten(position, replace(draft, drew=DrawnFrom.UNSEEN))
        return self

    def having_uncovered(self, card: Card) -> "Hypothesis | None":
        """This hypothesis, given that the discard under the top one, which nobody saw, is this card."""
        if len(self.pile) < 2 or self.pile[-2].card is not None or card in self.deal.all_melded:
            return None
        for position, step in reversed(list(enumerate(self.steps))):
            draft = step.cause
            if (
                isinstance(draft, TurnDraft)
                and draft.discard is None
                and len(step.deal.pile) == len(self.pile) - 1
            ):
                return self.rewritten(position, replace(draft, discard=card))
        return None

    def _with(self, draft: TurnDraft | None, cost: float) -> "Hypothesis":
        return self._as(self.seats, self.steps, draft, self.shown, self.gathering, cost)

    def _as(
        self,
        seats: Seats,
        steps: tuple[Step, ...],
        draft: TurnDraft | None,
        shown: tuple[Laid | NewTop, ...],
        gathering: bool,
        cost: float,
    ) -> "Hypothesis":
        """Like `replace`, which is too slow for the search's inner loop."""
        unchanged = self.missing, self.taken_back, self.dealer_seen, self.swept, self.fan, self.called
        drawn_on = self.drawn_on and len(steps) == len(self.steps)
        passed, last = self.passed, steps[-1].cause if steps else None
        if passed and isinstance(last, TurnDraft):
            passed = tuple(each for each in passed if each.seconds > (last.closed or 0) - AT_ONCE_SECONDS)
        return Hypothesis(
            self.start, seats, steps, draft, shown, gathering, self.paid + cost, *unchanged, passed, drawn_on
        )


def _take_cost(draft: TurnDraft, seat: int | None) -> float:
    if draft.left_top or seat not in (None, draft.seat):
        return prices.IMPOSSIBLE
    return _TAKE_FOR_STOCK if draft.drew is DrawnFrom.STOCK else _UNSEEN_TAKE
