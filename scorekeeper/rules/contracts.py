"""The hands of Contract Rummy: how many cards each deals, and what a player's first melds must be."""

import re
from dataclasses import dataclass

from scorekeeper.rules.refusal import Refusal, quoted

# A contract asks for melds of exactly these sizes.
SET_SIZE = 3
RUN_SIZE = 4

MOST_CONTRACTS = 20
"""About twice the hands of the longest common variants."""

CONTRACT_SPANS = {"deal": range(3, 21), "sets": range(6), "runs": range(5)}
CONTRACTS_WRITTEN = "CARDS/SETS/RUNS for each hand, parted by commas, as in 10/2/0,10/1/1"

_NUMBER_WORDS = ("no", "one", "two", "three", "four", "five")


@dataclass(frozen=True)
class Contract:
    deal: int
    sets: int
    runs: int

    def __post_init__(self) -> None:
        for key, span in CONTRACT_SPANS.items():
            if (value := getattr(self, key)) not in span:
                what = "cards dealt" if key == "deal" else key
                raise Refusal(f"a contract has {span[0]} to {span[-1]} {what}, not {value}")
        if not self.sets + self.runs:
            raise Refusal("a contract needs at least one set or run")

    def __str__(self) -> str:
        """For example "two sets of three and one run of four"."""
        parts = ((self.sets, "set", SET_SIZE), (self.runs, "run", RUN_SIZE))
        return " and ".join(
            f"{_NUMBER_WORDS[number]} {noun}{'s' * (number > 1)} of {_NUMBER_WORDS[size]}"
            for number, noun, size in parts
            if number
        )


def parse_contracts(text: str) -> tuple[Contract, ...]:
    found = [re.fullmatch(r"\s*([0-9]{1,2})/([0-9])/([0-9])\s*", part) for part in text.split(",")]
    if not all(found):
        raise Refusal(f"contracts cannot be {quoted(text)}: write {CONTRACTS_WRITTEN}")
    return tuple(Contract(*map(int, each.groups())) for each in found if each)
