"""What a bot sees in the cards that it holds. It starts a meld with one wild card at most."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations

from scorekeeper.rules.cards import ACE, KING, Card, without
from scorekeeper.rules.events import LayOff, Swap
from scorekeeper.rules.house_rules import USUAL, HouseRules
from scorekeeper.rules.laid_meld import Meld
from scorekeeper.rules.melds import meld_problem
from scorekeeper.rules.opening import opening_worth

Cards = tuple[Card, ...]

Plan = tuple[tuple[Cards, ...], tuple[LayOff, ...], Cards]
"""New melds, lay-offs, and the cards that are left."""

Tabled = Sequence[Meld | None]
"""The melds on the table. An illegal one takes nothing, and is None."""


def melds_in(cards: Sequence[Card], rules: HouseRules = USUAL) -> list[Cards]:
    """The melds among these cards, each in its order, the longest first."""
    naturals = [card for card in cards if not rules.is_wild(card)]
    by_rank, runs = defaultdict[int, Cards](tuple), dict[tuple[str, int], Cards]()
    melds: list[Cards] = []
    ranked = sorted(((card.rank, card) for card in naturals), key=lambda each: each[0])
    ranked += [(KING + 1, card) for card in naturals if card.rank == ACE and rules.ace_high_too]
    for rank, card in ranked:
        by_rank[rank] += (card,) if rank <= KING else ()
        run = runs[card.suit, rank] = (*runs.get((card.suit, rank - 1), ()), card)
        melds += [run[start:] for start in range(len(run) - 2)]
    for same in by_rank.values():
        melds += [*combinations(same, 3), *combinations(same, 4)]
    for wild in [card for card in cards if rules.is_wild(card)][:1]:
        melds += [(*pair, wild) for same in by_rank.values() for pair in combinations(same, 2)]
        for (suit, rank), run in runs.items():
            if beyond := runs.get((suit, rank + 2)):
                melds.append((run[-1], wild, beyond[-1]))
            if len(run) > 1:
                melds.append((*run[-2:], wild) if rank < KING else (wild, *run[-2:]))
    return sorted(
        (meld for meld in dict.fromkeys(melds) if not meld_problem(meld, rules)), key=len, reverse=True
    )


@lru_cache(maxsize=4096)
def laid_off(card: Card, meld: Meld | None, rules: HouseRules) -> tuple[Card | None, Meld] | None:
    """What a card stands for if it is wild, and the meld that it has extended. None if it does not fit."""
    if meld is None:
        return None
    faces: list[Card | None] = [None]
    ranks, suit = ranks_in(meld.cards, rules), next(c.suit for c in meld.cards if not rules.is_wild(c))
    if rules.is_wild(card) and ranks[0] != ranks[-1]:
        faces = [Card(rank, suit) for rank in (ranks[-1] + 1, ranks[0] - 1) if ACE <= rank <= KING]
    for face in faces:
        if not meld.lay_off_problem(lay := [LayOff(card, 0, face)], rules):
            return face, meld.with_lay_offs(lay, rules)
    return None


def ranks_in(meld: Cards, rules: HouseRules) -> list[int]:
    """The rank of each place of a meld that is in order. A high ace has 14."""
    naturals = [(place, card.rank) for place, card in enumerate(meld) if not rules.is_wild(card)]
    if meld_problem(meld, rules) or not naturals:
        return [card.rank for card in meld]
    (place, rank), is_set = naturals[0], naturals[0][1] == naturals[-1][1]
    return [rank if is_set else rank - place + each for each in range(len(meld))]


def swap_in(cards: Cards, table: Tabled, rules: HouseRules) -> Swap | None:
    """A card that would win a wild one from the table."""
    naturals = [card for card in cards if rules.swap_wilds and not rules.is_wild(card)]
    melds = ((number, meld) for number, meld in enumerate(table) if meld and meld.readings)
    return next((Swap(card, n) for n, meld in melds for card in naturals if meld.swapping(card, rules)), None)


def plan(cards: Cards, melds: tuple[Cards, ...], table: Tabled, rules: HouseRules, opened: bool) -> Plan:
    """Lay these melds, then lay off all that will go. `opened` says that the bot has a meld already."""
    left = list(without(cards, [card for meld in melds for card in meld]))
    piles = [*table, *(Meld.laid(0, meld, rules) for meld in melds)]
    lay_offs = []
    while (melds or opened or not rules.melds_come_first) and (fit := _next_fit(left, piles, rules)):
        lay, piles[lay.meld] = fit
        lay_offs.append(lay)
        left.remove(lay.card)
    return melds, tuple(lay_offs), tuple(left)


def _next_fit(cards: list[Card], table: Tabled, rules: HouseRules) -> tuple[LayOff, Meld] | None:
    """Wild cards go last, and are kept for a meld until few cards are left."""
    for card in sorted(cards, key=rules.is_wild):
        for number, meld in enumerate(table if len(cards) < 4 or not rules.is_wild(card) else ()):
            if fit := laid_off(card, meld, rules):
                return LayOff(card, number, fit[0]), fit[1]
    return None


def way_out(cards: Cards, table: Tabled, rules: HouseRules, opened: bool) -> Plan | None:
    """A play that leaves at most one card."""
    most = len(cards) if rules.many_melds_to_go_out or rules.many_melds_a_turn else 1
    choices = (melds for melds in _disjoint(melds_in(cards, rules), cards) if len(melds) <= most)
    plans = (plan(cards, melds, table, rules, opened) for melds in choices if opened or opens(melds, rules))
    return next((each for each in plans if len(each[2]) < 2), None)


def opens(melds: Sequence[Cards], rules: HouseRules) -> bool:
    """Whether these would do as a player's first melds."""
    return (
        not rules.opening
        or opening_worth((Meld.laid(0, meld, rules) for meld in melds), rules) >= rules.opening
    )


def way_to_open(cards: Cards, table: Tabled, rules: HouseRules) -> Plan | None:
    """A play that reaches the opening minimum, and leaves at least two cards."""
    choices = (melds for melds in _disjoint(melds_in(cards, rules), cards) if opens(melds, rules))
    plans = (plan(cards, melds, table, rules, opened=False) for melds in choices)
    return next((each for each in plans if len(each[2]) > 1), None)


def _disjoint(melds: list[Cards], cards: Cards) -> Iterator[tuple[Cards, ...]]:
    for place, meld in enumerate(melds):
        left = without(cards, meld)
        others = [other for other in melds[place + 1 :] if not without(other, left)]
        yield from ((meld, *more) for more in _disjoint(others, left))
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


def near_meld(cards: Cards, rules: HouseRules) -> Cards | None:
    """Three cards that a careless player might take for a meld."""
    for three in combinations(sorted(card for card in cards if not rules.is_wild(card)), 3):
        ranks, suits = [card.rank for card in three], len({card.suit for card in three})
        if suits == 1 and ranks == [1, 12, 13] and not rules.ace_high_too:
            return (*three[1:], three[0])
        if (suits, len(set(ranks)), ranks[2] - ranks[0]) in ((2, 3, 2), (1, 3, 3), (3, 2, 1)):
            return three
    return None
