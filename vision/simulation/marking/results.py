"""The result of each hand as a row of a CSV file, so that a change shows hand by hand."""

import csv
from pathlib import Path

from vision.simulation.marking.grading import GradedMatch

_COLUMNS = (
    "seed",
    "hand",
    "exact",
    "sure",
    "questions",
    "fouls",
    "caught",
    "invented",
    "held_named",
    "misread",
)


def store(file: Path, seed: int, match: GradedMatch) -> None:
    """A hand that the tracker made up has the number 0."""
    with file.open("a", newline="") as opened:
        writer = csv.writer(opened, lineterminator="\n")
        if not opened.tell():
            writer.writerow(_COLUMNS)
        for number, hand in enumerate(match.hands, 1):
            marks = (
                hand.exact,
                hand.sure,
                len(hand.questions),
                *hand.fouls,
                hand.held_named,
                hand.count_misread,
            )
            writer.writerow([seed, number if hand.true else 0, *map(int, marks)])
