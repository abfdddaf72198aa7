"""The cards of a hand that has been banked or redealt, for as long as they may still be on the table."""

import math
from collections.abc import Iterable

import numpy as np

from scorekeeper.rules.cards import Card
from vision.perception.plane import Plane
from vision.tracking.table.card_tracks import CardTrack
from vision.tracking.table.tuning import CARD_WIDTH_MM
from vision.tracking.table.view import Place, as_place


class Leftovers:
    """They are known by name, since sweeping moves them. After an outage they must be in their places too,
    or they are the next deal's."""

    def __init__(self, cards: Iterable[tuple[Card, Place]], plane: Plane) -> None:
        self._pixels = {card: plane.to_picture(np.array(place)) for card, place in cards}
        self.after_outage = False

    def are_among(self, tracks: Iterable[CardTrack], plane: Plane) -> bool:
        return sum(self._is_one(track, plane) for track in tracks if not track.weak) > 1

    def _is_one(self, track: CardTrack, plane: Plane) -> bool:
        if track.card not in self._pixels or not self.after_outage:
            return track.card in self._pixels
        return math.dist(as_place(plane.to_table(self._pixels[track.card])), track.centre) < CARD_WIDTH_MM / 2
