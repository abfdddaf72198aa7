"""The best ways to arrange a hand of Gin into melds, lay-offs and deadwood."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import combinations, groupby

from scorekeeper.rules.cards import ACE, KING, SUIT_WORDS, Card
from scorekeeper.rules.house_rules import USUAL
from scorekeeper.rules.outcomes import card_points
from scorekeeper.rules.readings import SHORTEST_MELD

Cards = tuple[Card, ...]


def deadwood_points(card: Card) -> int:
    """No house rule of Gin changes what a card counts."""
    return card_points(card, USUAL)


@dataclass(frozen=True)
class Arrangement:
    melds: tuple[Cards, ...] = ()
    lay_offs: tuple[Cards, ...] = ()
    """The cards that go on each end of each of the knocker's melds."""
    deadwood: Cards = ()

    @property
    def points(self) -> int:
        return sum(map(deadwood_points, self.deadwood))


@lru_cache(maxsize=1024)
def showdown(knocker: Cards, defender: Cards) -> tuple[Arrangement, Arrangement]:
    """The knocker keeps the least deadwood and, of several ways to, leaves the defender the most."""
    ways = least_deadwood(knocker)
    if not ways[0].deadwood:
        return ways[0], least_deadwood(defender)[0]
    pairs = ((own, least_deadwood(defender, own.melds)[0]) for own in ways)
    return max(pairs, key=lambda pair: pair[1].points)


def least_deadwood(cards: Iterable[Card], lay_off_on: Sequence[Cards] = ()) -> list[Arrangement]:
    """Every arrangement that leaves the least, those with the fewest lay-offs and melds first."""
    hand = frozenset(cards)
    melds = list(_melds(hand))
    groups = list(dict.fromkeys([*melds, *(each for meld in lay_off_on for each in _lay_offs(hand, meld))]))

    @cache
    def best(left: frozenset[Card]) -> tuple[int, list[tuple[Cards, ...]]]:
        """The least deadwood of these cards, and each choice of groups that leaves it."""
        if not left:
            return 0, [()]
        lowest = min(left)
        least, choices = best(left - {lowest})
        least += deadwood_points(lowest)
        for group in groups:
            if lowest in group and left.issuperset(group):
                points, others = best(left.difference(group))
                if points <= least:
                    ways = [(group, *other) for other in others]
                    least, choices = points, ways if points < least else choices + ways
        return least, choices

    found = (
        Arrangement(
            tuple(group for group in choice if group in melds),
            tuple(group for group in choice if group not in melds),
            tuple(sorted(hand.difference(*choice))),
        )
        for choice in best(hand)[1]
    )
    return sorted(found, key=lambda each: (len(each.lay_offs), len(each.melds)))


def _melds(hand: frozenset[Card]) -> Iterator[Cards]:
    for _, of_rank in groupby(sorted(hand), key=lambda card: card.rank):
        cards = tuple(of_rank)
        for size in range(SHORTEST_MELD, len(cards) + 1):
            yield from combinations(cards, size)
    for card in sorted(hand):
        yield from (run for run in _chains(hand, card.rank, card.suit, 1) if len(run) >= SHORTEST_MELD)


def _lay_offs(hand: frozenset[Card], meld: Cards) -> Iterator[Cards]:
    low, high = meld[0], meld[-1]
    if low.rank == high.rank:
        yield from ((card,) for suit in SUIT_WORDS if (card := Card(low.rank, suit)) in hand)
    else:
        yield from (chain[::-1] for chain in _chains(hand, low.rank - 1, low.suit, -1))
        yield from _chains(hand, high.rank + 1, high.suit, 1)


def _chains(hand: frozenset[Card], rank: int, suit: str, step: int) -> Iterator[Cards]:
    """The first card, the first two, and so on, of those held in a row from this rank."""
    chain: Cards = ()
    while ACE <= rank <= KING and (card := Card(rank, suit)) in hand:
        chain, rank = (*chain, card), rank + step
        yield chain
