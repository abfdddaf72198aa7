"""Which fouls and questions may be put to the players: only those about cards that have plainly lain."""

from collections.abc import Collection
from dataclasses import replace

from scorekeeper.cards import Card
from vision.report import Report
from vision.table.spots import Spot
from vision.table.tuning import LAIN_SECONDS


def about_what_has_lain(report: Report, last: Report, spots: Collection[Spot], is_out: bool) -> Report:
    """A card may pass for lying for a moment, so until someone `is_out` a new one is not named yet."""
    if not (report.fouls or report.question):
        return report
    young = set() if is_out else _young(spots)
    named = {foul.key for foul in last.fouls}
    fouls = tuple(foul for foul in report.fouls if foul.key in named or young.isdisjoint(foul.cards))
    asked = report.question and report.question.card not in young
    return replace(report, fouls=fouls, question=report.question if asked else None)


def _young(spots: Collection[Spot]) -> set[Card]:
    young = {spot.card for spot in spots if spot.plain_seconds < LAIN_SECONDS and not spot.on_pile}
    return young - {card for spot in spots if spot.plain_seconds >= LAIN_SECONDS for card, _ in spot.guesses}
