"""`python -m tests.benchmarks.gin [ENDINGS]`: Gin against RLCard and OpenSpiel, and its slowest hand."""

import random
import sys
import time

from scorekeeper.rules.cards import Card, written
from scorekeeper.rules.games.deadwood import showdown
from scorekeeper.rules.games.gin import MOST_CARDS_ARRANGED
from tests.scorekeeper.rules.gin_oracles import compare


def slowest(tries=3000):
    """Seconds for the worst showdown found, among hands that are packed into few ranks."""
    dice, worst = random.Random(0), (0.0, "")
    for _ in range(tries):
        size, low = dice.choice([10, 11, MOST_CARDS_ARRANGED]), dice.randint(1, 5)
        ranks, spread = range(low, low + 9), dice.uniform(1, 4)
        block = sorted(
            (Card(r, s) for r in ranks for s in "CDHS"), key=lambda c: c.rank + spread * dice.random()
        )
        hands = tuple(sorted(block[:size])), tuple(sorted(block[size : 2 * size]))
        showdown.cache_clear()
        start = time.process_time()
        showdown(*hands)
        worst = max(worst, (time.process_time() - start, " against ".join(map(written, hands))))
    return worst


if __name__ == "__main__":
    seconds, hands = slowest()
    print(f"The slowest arrangement took {1000 * seconds:.1f} ms: {hands}", flush=True)
    print("All agree:", dict(compare(int(sys.argv[1]) if sys.argv[1:] else 10_000)))
