"""Which fouls and questions may be put to the players: only those about cards that have plainly lain."""

from collections.abc import Collection
from dataclasses import replace

from scorekeeper.rules.cards import Card
from vision.tracking.report import Report
from vision.tracking.table.card_tracks import CardTrack
from vision.tracking.table.tuning import DOUBTFUL_LAIN_SECONDS, LAIN_SECONDS, SLIP_SECONDS
from vision.tracking.turns.hypothesis import Hypothesis


def about_what_has_lain(
    report: Report, last: Report, tracks: Collection[CardTrack], hypothesis: Hypothesis
) -> Report:
    """A held card may pass for lying for a moment, and a pip for a card, so a new one makes no foul yet.

    Nor is it asked about, until someone is out.
    """
    if not (report.fouls or report.question):
        return report
    young = _young(tracks)
    named = {foul.key for foul in last.fouls}
    new = young - _long_melded(hypothesis)
    # One that was over before it could be named never is.
    fouls = tuple(f for f in report.fouls if f.key in named or (f.open and new.isdisjoint(f.cards)))
    asked = report.question and (hypothesis.is_out or report.question.card not in young)
    return replace(report, fouls=fouls, question=report.question if asked else None)


def is_too_soon_to_end(hypothesis: Hypothesis, seconds: float) -> bool:
    """Whether the last turn should still be shown as going on, because the next moment may undo its foul.

    First melds look too low while an arm hides the rest, and a card that is put back looks like a discard.
    """
    draft = hypothesis.last_turn
    if hypothesis.is_out or draft is None or not hypothesis.steps[-1].slips:
        return False
    return draft.closed is not None and seconds - draft.closed < SLIP_SECONDS


def _long_melded(hypothesis: Hypothesis) -> set[Card]:
    """The cards of fair turns before the last. They are on the page already, though they may be covered."""
    deal = hypothesis.deal
    fair = (event.card for draft, step in hypothesis.turns[:-1] if not step.fouls for event in draft.laid)
    return {card for card in fair if card in deal.melded and deal.rules.copies(card) == 1}


def _young(tracks: Collection[CardTrack]) -> set[Card]:
    young = {track.card for track in tracks if not (_has_lain(track) or track.on_pile)}
    return young - {card for track in tracks if _has_lain(track) for card, _ in track.guesses}


def _has_lain(track: CardTrack) -> bool:
    lain = track.plain_seconds >= (LAIN_SECONDS if len(track.guesses) == 1 else DOUBTFUL_LAIN_SECONDS)
    return lain and track.missing_since is None
