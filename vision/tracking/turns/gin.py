"""All that is particular to Gin: the passed upcard, the knock, and how its hands are laid out."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from scorekeeper.rules.cards import Card
from scorekeeper.rules.deal import Deal
from scorekeeper.rules.events import DrawnFrom
from scorekeeper.rules.games.deadwood import least_deadwood
from scorekeeper.rules.games.gin import MOST_CARDS_ARRANGED, knock_limit
from scorekeeper.rules.melds import meld_problem
from scorekeeper.rules.readings import SHORTEST_MELD
from vision.photos.groups import connected
from vision.tracking.table.events import Laid, NewTop, NoTop, overlap
from vision.tracking.turns import prices
from vision.tracking.turns.endings import with_shown
from vision.tracking.turns.hypothesis import Hypothesis
from vision.tracking.turns.steps import TurnDraft
from vision.tracking.turns.turn_taking import possible_turns

_UPCARD_PASSED = prices.COMMON
"""The first player declines the upcard, and the dealer takes it."""

_OPEN_KNOCK = prices.UNCOMMON
"""Somebody knocks, and no card is seen face down on the pile."""

_BIG_GIN = prices.UNCOMMON
"""Somebody knocks with no discard at all."""

_ARMLESS_KNOCK = prices.UNCOMMON
"""No arm laid the knocker's first card. A fan that was let through must be the cheaper hypothesis."""

_BROKEN_MELD = prices.RARE
"""A hand is laid out with a group of three or more that is neither a meld nor its deadwood."""


def upcard_passed(hypothesis: Hypothesis, seconds: float, sides: tuple[float, ...]) -> Iterator[Hypothesis]:
    """The first player has declined the upcard, and the dealer takes it."""
    if hypothesis.ends_by_knocking and hypothesis.deal.opening and not hypothesis.steps:
        cost = _UPCARD_PASSED + prices.IDLE_REACH * bool(hypothesis.open)
        yield hypothesis.crediting(TurnDraft(hypothesis.deal.dealer, seconds, DrawnFrom.DISCARD), sides, cost)


def after_laid_out(hypothesis: Hypothesis, event: Laid) -> Iterator[Hypothesis]:
    """Nothing is laid in play, so somebody has knocked."""
    for knocked in (hypothesis,) if hypothesis.is_out else _unannounced_knocks(hypothesis, event):
        yield with_shown(knocked, event, event.card, 0.0)


def after_face_down(hypothesis: Hypothesis, event: NoTop) -> Iterator[Hypothesis]:
    for before, draft in possible_turns(hypothesis, event.seconds, event.sides):
        credited = before.crediting(draft, event.sides)
        assert credited.open
        yield credited.then(_knocking(credited.open, event.seconds))


def _unannounced_knocks(hypothesis: Hypothesis, event: Laid) -> Iterator[Hypothesis]:
    """The hypotheses in which this card is the first of the knocker's, though none was seen face down."""
    armless, last = _ARMLESS_KNOCK * (not event.sides), hypothesis.last_turn

    def misfit(seat: int) -> float:
        return armless + hypothesis.seats.cost(seat, event.sides)

    for before, draft in possible_turns(hypothesis, event.seconds, event.sides):
        knock = _knocking(draft, event.seconds)
        yield before.then(knock, _OPEN_KNOCK + misfit(draft.seat))
        yield before.then(replace(knock, discarded=False), _OPEN_KNOCK + _BIG_GIN + misfit(draft.seat))
    if last:
        cost = _OPEN_KNOCK + prices.IDLE_REACH * bool(hypothesis.open) + misfit(last.seat)
        yield hypothesis.drafting(None).rewritten(
            len(hypothesis.steps) - 1, replace(last, goes_out=True), cost
        )


def with_late_discard(hypothesis: Hypothesis, card: Card) -> Iterator[Hypothesis]:
    """The knocker laid out the hand first, and has discarded this card afterwards."""
    last = hypothesis.last_turn
    if last and last.discard is None and all(card != each.card for each in hypothesis.shown):
        yield hypothesis.rewritten(len(hypothesis.steps) - 1, replace(last, discard=card, discarded=True))


def _knocking(draft: TurnDraft, seconds: float) -> TurnDraft:
    return replace(draft, closed=seconds, discarded=True, goes_out=True)


def odd_hands(
    deal: Deal, events: tuple[Laid | NewTop, ...], names: Sequence[Card | None], owners: tuple[int, ...]
) -> Iterator[tuple[float, list[int]]]:
    """What is odd about two whole hands with these names: a price, and the positions of the cards in it."""
    if deal.rules.knock is None:
        return
    knockers = {n: name for n, name in enumerate(names) if name and owners[n] == deal.winner}
    if _deadwood(frozenset(knockers.values())) > knock_limit(deal):
        yield prices.FOUL, list(knockers)
    for groups in _groups_by_seat(events, owners):
        # A hand that is laid out meld by meld has its deadwood in one group.
        named = ({n: name for n in group if (name := names[n])} for group in groups)
        odd = [group for group in named if group and meld_problem(list(group.values()), deal.rules)]
        broken = [group for group in odd if len(group) >= SHORTEST_MELD]
        if number := min(len(odd) - 1, len(broken)) * bool(odd):
            yield _BROKEN_MELD * number, [n for group in broken for n in group]


@lru_cache(maxsize=16)
def _groups_by_seat(events: tuple[Laid | NewTop, ...], owners: tuple[int, ...]) -> list[list[list[int]]]:
    """The groups in which each player's cards lie, but for lay-offs on the other's."""
    groups = connected(len(events), lambda a, b: owners[a] == owners[b] and overlap(events[a], events[b]))

    def is_laid_off(group: list[int]) -> bool:
        theirs = (event for event, owner in zip(events, owners, strict=True) if owner != owners[group[0]])
        return len(group) < SHORTEST_MELD and any(overlap(events[n], b) for b in theirs for n in group)

    own = [group for group in map(sorted, groups) if not is_laid_off(group)]
    return [[group for group in own if owners[group[0]] == seat] for seat in set(owners)]


@lru_cache(maxsize=512)
def _deadwood(cards: frozenset[Card]) -> int:
    """Of no more cards than the count arranges."""
    return least_deadwood(sorted(cards)[:MOST_CARDS_ARRANGED])[0].points
