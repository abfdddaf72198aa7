"""Which fouls and questions may be put to the players: only those about cards that have plainly lain."""

from collections.abc import Collection
from dataclasses import replace

from scorekeeper.rules.cards import Card
from vision.tracking.report import Report
from vision.tracking.table.card_tracks import CardTrack
from vision.tracking.table.tuning import DOUBTFUL_LAIN_SECONDS, LAIN_SECONDS


def about_what_has_lain(report: Report, last: Report, tracks: Collection[CardTrack], is_out: bool) -> Report:
    """A held card may pass for lying for a moment, and a pip for a card, so a new one makes no foul yet.

    Nor is it asked about, until someone `is_out`.
    """
    if not (report.fouls or report.question):
        return report
    young = _young(tracks)
    named = {foul.key for foul in last.fouls}
    # One that was over before it could be named never is.
    fouls = tuple(f for f in report.fouls if f.key in named or (f.open and young.isdisjoint(f.cards)))
    asked = report.question and (is_out or report.question.card not in young)
    return replace(report, fouls=fouls, question=report.question if asked else None)


def _young(tracks: Collection[CardTrack]) -> set[Card]:
    young = {track.card for track in tracks if not (_has_lain(track) or track.on_pile)}
    return young - {card for track in tracks if _has_lain(track) for card, _ in track.guesses}


def _has_lain(track: CardTrack) -> bool:
    lain = track.plain_seconds >= (LAIN_SECONDS if len(track.guesses) == 1 else DOUBTFUL_LAIN_SECONDS)
    return lain and track.missing_since is None
