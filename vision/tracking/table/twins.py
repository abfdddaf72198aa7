"""Telling a card that has moved from another of its name, where the pack has several or it is wild."""

import math
from collections.abc import Sequence
from enum import Enum, auto

from vision.tracking.table.bunches import bunch_of
from vision.tracking.table.card_tracks import CardTrack
from vision.tracking.table.tuning import CARD_WIDTH_MM

NUDGED_MM = 0.13 * CARD_WIDTH_MM
"""Neighbours in a meld are farther apart than this."""

HEAPED_SECONDS = 4.0
"""A heap is spread within this time. Nobody swaps a wild card so soon after it was laid."""

_LONGEST_SPREAD_MM = 8 * CARD_WIDTH_MM

_PATIENCE_SECONDS = 3.0
"""How long a new card waits for a look at the place where its namesake lay."""


class Kinship(Enum):
    PERHAPS_THE_SAME = auto()
    ANOTHER = auto()
    TOO_EARLY_TO_TELL = auto()


def kinship(old: CardTrack, new: CardTrack, neighbours: Sequence[CardTrack], wild: bool) -> Kinship:
    """`old` is out of view, and `neighbours` are the latest tracks of the cards that it touched.

    A wild card that leaves its meld has been swapped, so wherever it comes to lie it is laid anew.
    """
    distance = math.dist(old.centre, new.centre)
    if distance < NUDGED_MM:
        return Kinship.PERHAPS_THE_SAME
    # Cards that land in a heap are spread a moment later, and one of them may stay where it is.
    in_a_heap = old.last_seen - old.first_seen < HEAPED_SECONDS
    settled = not in_a_heap and stayed_beside(old, neighbours, new.first_seen)
    if settled and (wild or distance < CARD_WIDTH_MM):
        return Kinship.ANOTHER
    came_too = (each for each in neighbours if each.first_seen > old.last_seen)
    if old.missing_since is not None or any(
        math.dist(each.centre, new.centre) < CARD_WIDTH_MM for each in came_too
    ):
        return Kinship.PERHAPS_THE_SAME
    waits = new.last_seen - new.first_seen < _PATIENCE_SECONDS
    return Kinship.TOO_EARLY_TO_TELL if waits else Kinship.ANOTHER


def may_be_spread(old: CardTrack, new: CardTrack, tracks: Sequence[CardTrack]) -> bool:
    """Whether a card among new ones may be this old one: it lies just there, or its heap was spread."""
    distance = math.dist(old.centre, new.centre)
    if old.last_seen - old.first_seen >= HEAPED_SECONDS or distance > _LONGEST_SPREAD_MM / 2:
        return distance < NUDGED_MM
    heap = bunch_of(old, tracks)
    return sum(each.visible for each in heap) <= len(heap) / 2


def stayed_beside(old: CardTrack, neighbours: Sequence[CardTrack], seen_elsewhere: float = math.inf) -> bool:
    """Whether a neighbour has been seen in its old place since this card was missed, or seen elsewhere.

    To be seen a moment longer is not enough: an arm that slides a meld hides its cards one by one.
    """
    since = min(old.missing_since or math.inf, seen_elsewhere)
    return any(each.first_seen <= old.last_seen and each.last_seen >= since for each in neighbours)
