"""Indian Rummy by brute force, from the rules alone. It shares no code with the product.

A card is (rank, suit), and a joker is (0, "*"). Every subset of a hand is tried as a meld.
"""

from functools import cache
from itertools import combinations

JOKER = (0, "*")


def dealt(dice):
    """Thirteen cards and a wild rank. Most are drawn from a part of the pack, so that they hold melds."""
    wild, lowest = dice.randint(1, 13), dice.randrange(13)
    ranks = {(lowest + step) % 13 + 1 for step in range(dice.choice([5, 7, 9, 13, 13]))}
    suits = dice.sample("CDHS", dice.choice([2, 3, 4, 4]))
    pack = [(rank, suit) for rank in sorted(ranks | {wild}) for suit in suits] * 2 + [JOKER] * 2
    return dice.sample(pack, 13), wild


@cache
def kinds(cards, wild):
    """Which of "pure", "run" and "set" these cards can be. Each card of the wild rank is tried both ways."""
    fixed = [card for card in cards if card[0] not in (0, wild)]
    either, found = [card for card in cards if card[0] == wild], set()
    for own in (some for size in range(len(either) + 1) for some in combinations(either, size)):
        naturals = [*fixed, *own]
        ranks, suits = [rank for rank, _ in naturals], {suit for _, suit in naturals}
        if len(set(ranks)) == 1 and len(suits) == len(naturals) and len(cards) <= 4:
            found.add("set")
        if len(suits) == 1 and len(set(ranks)) == len(ranks):
            for places in (ranks, [14 if rank == 1 else rank for rank in ranks]):
                if max(places) - min(places) < len(cards):
                    found |= {"run", "pure"} if len(naturals) == len(cards) else {"run"}
    return found


def cheapest(cards, wild):
    """The least that the cards cost before the cap, and whether they are a valid show."""
    values = [0 if rank in (0, wild) else 10 if rank == 1 else min(rank, 10) for rank, _ in cards]
    wilds = {place for place, value in enumerate(values) if not value}
    melds = {}
    for shared in {part for card in cards for part in card}:
        pool = sorted(wilds.union(place for place, card in enumerate(cards) if shared in card))
        for places in (some for size in range(3, len(pool) + 1) for some in combinations(pool, size)):
            if found := kinds(tuple(sorted(cards[place] for place in places)), wild):
                melds[frozenset(places)] = found
    starting = {place: [meld for meld in melds if min(meld) == place] for place in range(len(cards))}

    @cache
    def least(left, runs, pure):
        if not left:
            return 0 if runs == 2 and pure else 1000
        costs = [values[min(left)] + least(left - {min(left)}, runs, pure)]
        for meld in (meld for meld in starting[min(left)] if meld <= left):
            costs.append(
                least(left - meld, min(2, runs + ("run" in melds[meld])), pure or "pure" in melds[meld])
            )
        return min(costs)

    two_runs = least(frozenset(range(len(cards))), 0, False)
    saved = max((sum(values[place] for place in meld) for meld in melds if "pure" in melds[meld]), default=0)
    return min(two_runs, sum(values) - saved), two_runs == 0
