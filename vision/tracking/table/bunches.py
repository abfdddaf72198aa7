"""Cards that come to rest at one go. A card is judged by its bunch, since names repeat and cards overlap."""

import math
from collections.abc import Iterable

from vision.tracking.table.card_tracks import CardTrack
from vision.tracking.table.tuning import CARD_WIDTH_MM

AT_ONE_GO_SECONDS = 0.6
"""The cards that one hand puts down are all listed within this time."""


def bunch_of(track: CardTrack, tracks: Iterable[CardTrack]) -> list[CardTrack]:
    """This card, and those that came with it and overlap it, directly or through others."""
    bunch = [track]
    others = [each for each in tracks if each is not track and each.credible and came_at_one_go(each, track)]
    for member in bunch:
        bunch += (each for each in others if math.dist(each.centre, member.centre) < CARD_WIDTH_MM)
        others = [each for each in others if each not in bunch]
    return bunch


def came_at_one_go(first: CardTrack, second: CardTrack) -> bool:
    return abs(first.first_seen - second.first_seen) < AT_ONE_GO_SECONDS
