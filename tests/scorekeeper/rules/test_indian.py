"""Indian Rummy's search. `python -m tests.benchmarks.indian` does the same on 5,000 hands."""

import random

from tests.benchmarks.indian import compared
from tests.scorekeeper.rules.indian_oracle import dealt


def test_the_cheapest_show_is_that_of_a_brute_force():
    results = [compared(*dealt(random.Random(seed))) for seed in range(200)]
    assert [seed for seed, (_, _, agrees) in enumerate(results) if not agrees] == []
    assert len({(show.lacks, show.is_valid) for show, _, _ in results}) == 4
