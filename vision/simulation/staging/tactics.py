"""What a bot sees in the cards that it holds. Aces are low."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

from scorekeeper.cards import Card
from scorekeeper.events import LayOff

Cards = tuple[Card, ...]

Plan = tuple[tuple[Cards, ...], tuple[LayOff, ...], Cards]
"""New melds, lay-offs, and the cards that are left."""


def without(cards: Sequence[Card], gone: Sequence[Card]) -> Cards:
    dropped = set(gone)
    return tuple(card for card in cards if card not in dropped)


def melds_in(cards: Sequence[Card]) -> list[Cards]:
    """Every meld among these cards, the longest first."""
    by_rank, runs = defaultdict[int, Cards](tuple), dict[tuple[str, int], Cards]()
    melds: list[Cards] = []
    for card in sorted(cards, key=lambda card: card.rank):
        by_rank[card.rank] += (card,)
        run = runs[card.suit, card.rank] = (*runs.get((card.suit, card.rank - 1), ()), card)
        if len(run) > 2:
            melds += [run[start:] for start in range(len(run) - 2)]
    for same in by_rank.values():
        if len(same) > 2:
            melds += [*combinations(same, 3), *combinations(same, 4)]
    return sorted(melds, key=len, reverse=True)


def fits(card: Card, meld: Cards) -> bool:
    """Whether a card extends a meld that is in order. An empty meld takes nothing."""
    if not meld:
        return False
    if meld[0].rank == meld[-1].rank:
        return card.rank == meld[0].rank
    return card.suit == meld[0].suit and card.rank in (meld[0].rank - 1, meld[-1].rank + 1)


def extended(meld: Cards, card: Card) -> Cards:
    return (card, *meld) if card.rank < meld[0].rank else (*meld, card)


def plan(cards: Cards, melds: tuple[Cards, ...], table: Sequence[Cards]) -> Plan:
    """Lay these melds, then lay off all that will go."""
    left, piles = list(without(cards, [card for meld in melds for card in meld])), [*table, *melds]
    lay_offs = []
    while lay := next(
        (LayOff(card, number) for card in left for number, meld in enumerate(piles) if fits(card, meld)), None
    ):
        lay_offs.append(lay)
        left.remove(lay.card)
        piles[lay.meld] = extended(piles[lay.meld], lay.card)
    return melds, tuple(lay_offs), tuple(left)


def way_out(cards: Cards, table: Sequence[Cards]) -> Plan | None:
    """A play that leaves at most one card."""
    plans = (plan(cards, melds, table) for melds in _disjoint(melds_in(cards)))
    return next((each for each in plans if len(each[2]) < 2), None)


def _disjoint(melds: list[Cards]) -> Iterator[tuple[Cards, ...]]:
    for place, meld in enumerate(melds):
        others = [other for other in melds[place + 1 :] if set(meld).isdisjoint(other)]
        yield from ((meld, *more) for more in _disjoint(others))
    yield ()


def promise(card: Card, cards: Cards) -> int:
    """How well a card goes with the others."""
    total = 0
    for other in cards:
        apart = abs(card.rank - other.rank)
        if other.suit == card.suit:
            total += 3 - apart if 0 < apart < 3 else 0
        elif not apart:
            total += 2
    return total


def near_meld(cards: Cards) -> Cards | None:
    """Three cards that a careless player might take for a meld."""
    for three in combinations(sorted(cards), 3):
        ranks, suits = [card.rank for card in three], len({card.suit for card in three})
        if suits == 1 and ranks == [1, 12, 13]:
            return (*three[1:], three[0])
        if (suits, len(set(ranks)), ranks[2] - ranks[0]) in ((2, 3, 2), (1, 3, 3), (3, 2, 1)):
            return three
    return None
