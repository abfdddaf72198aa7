"""Cards that come to rest at one go. A card is judged by its bunch, since names repeat and cards overlap."""

import math
from collections.abc import Iterable

from vision.tracking.table.card_tracks import CardTrack
from vision.tracking.table.tuning import CARD_WIDTH_MM

_AT_ONE_GO_SECONDS = 0.6
"""The cards that one hand puts down are all listed within this time."""


def bunch_of(track: CardTrack, tracks: Iterable[CardTrack]) -> list[CardTrack]:
    """This card, and those that came with it and overlap it, directly or through others."""
    bunch = [track]
    others = [each for each in tracks if each is not track and each.credible]
    others = [each for each in others if abs(each.first_seen - track.first_seen) < _AT_ONE_GO_SECONDS]
    for member in bunch:
        bunch += (each for each in others if math.dist(each.centre, member.centre) < CARD_WIDTH_MM)
        others = [each for each in others if each not in bunch]
    return bunch
