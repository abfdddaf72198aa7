"""The groups of one turn's cards that are worth trying as a meld, or as lay-offs on one."""

from collections.abc import Iterable, Iterator
from itertools import chain, combinations
from typing import NamedTuple

from scorekeeper.rules.cards import ACE, Card
from scorekeeper.rules.house_rules import HouseRules


class Copy(NamedTuple):
    """One of the cards that have this name."""

    card: Card
    number: int


Group = frozenset[Copy]


def names_of(cards: Iterable[Copy]) -> tuple[Card, ...]:
    return tuple(sorted(copy.card for copy in cards))


def kin(first: Copy, left: Group, cluster: Group, rules: HouseRules) -> Iterable[Group]:
    """Subsets of `left` with its lowest card, which is wild only if all are. It lies in the `cluster`."""
    if rules.plain_pack:
        return _alike(first, left, rules)
    wilds = sorted(copy for copy in left - {first} if rules.is_wild(copy.card))
    naturals = left.difference(wilds)
    # Of two twins, a run takes the one that lies with it.
    nearest = {copy.card: copy for copy in sorted(naturals, key=lambda c: (c == first, c in cluster, c))}
    groups = chain(_alike(first, naturals, rules), _alike(first, frozenset(nearest.values()), rules))
    with_wilds = (group.union(some) for group in groups for some in _subsets(wilds))
    # One at a time, since there may be more than the caller has a budget for.
    return _distinct(chain(with_wilds, [cluster]))


def _distinct(groups: Iterable[Group]) -> Iterator[Group]:
    seen = set()
    for group in groups:
        if group not in seen:
            seen.add(group)
            yield group


def _alike(first: Copy, left: Group, rules: HouseRules) -> Iterator[Group]:
    """Those that are all one rank, or all one suit and could lie in a run."""
    same_rank = sorted(copy for copy in left - {first} if copy.card.rank == first.card.rank)
    yield from (frozenset([first, *others]) for others in _subsets(same_rank) if others)
    same_suit = sorted(copy for copy in left if copy.card.suit == first.card.suit)
    yield from (frozenset(same_suit[:end]) for end in range(1, len(same_suit) + 1))
    if rules.ace_high_too and first.card.rank == ACE:
        yield from (frozenset([first, *same_suit[start:]]) for start in range(2, len(same_suit)))


def _subsets(cards: list[Copy]) -> Iterator[tuple[Copy, ...]]:
    return (some for size in range(len(cards) + 1) for some in combinations(cards, size))
