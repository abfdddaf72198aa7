"""Indian Rummy's search against an independent brute force, with the time of its slowest hand."""

import argparse
import random
import sys
import time
from collections import Counter
from dataclasses import replace

from scorekeeper.rules.cards import Card, parse_cards
from scorekeeper.rules.games import GAMES
from scorekeeper.rules.games.shows import cheapest_show
from scorekeeper.rules.outcomes import Role
from tests.scorekeeper.rules.indian_oracle import cheapest, dealt, kinds

DENSEST = (
    "AH..KH",
    "2H..9H JK JK KS KD KC",
    "AH..6H AH..5H JK JK",
    "4H..8H 4S..7S JK JK KS KD",
    "AH 2H 3H 4H 5H 10H JH QH KH AH JK JK 8S",
)
_KIND = {Role.PURE_RUN: "pure", Role.RUN: "run", Role.SET: "set"}


def compared(cards, wild):
    """The product's show, its seconds of processor time, and whether the brute force agrees."""
    rules, began = replace(GAMES["indian"].usual, wild_rank=wild), time.process_time()
    show = cheapest_show.__wrapped__(tuple(Card(*card) for card in cards), rules)
    seconds = time.process_time() - began
    melds = [(role, tuple(sorted((card.rank, card.suit) for card in meld))) for role, meld in show.melds]
    placed = [*(card for _, meld in melds for card in meld), *((card.rank, card.suit) for card in show.loose)]
    sound = sorted(placed) == sorted(cards) and all(_KIND[role] in kinds(meld, wild) for role, meld in melds)
    return show, seconds, sound and (show.points, show.is_valid) == cheapest(cards, wild)


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks.indian", description=__doc__)
    parser.add_argument("--hands", type=int, default=5000)
    hands = [dealt(random.Random(seed)) for seed in range(parser.parse_args().hands)]
    hands += [([(c.rank, c.suit) for c in parse_cards(text)], wild) for text in DENSEST for wild in (8, 13)]
    sorts, slowest, differ = Counter(), 0.0, 0
    for cards, wild in hands:
        show, seconds, agrees = compared(cards, wild)
        kinds.cache_clear()
        sorts[show.lacks or ("valid show" if show.is_valid else "two runs")] += 1
        slowest, differ = max(slowest, seconds), differ + (not agrees)
        if not agrees:
            print("differs:", cards, wild)
    print(f"{len(hands)} hands, {differ} differ, slowest {1000 * slowest:.1f} ms: {dict(sorts)}")
    return bool(differ)


if __name__ == "__main__":
    sys.exit(main())
