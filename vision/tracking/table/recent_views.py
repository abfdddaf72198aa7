"""The last few seconds of views, to look back through."""

import math
from collections import deque
from itertools import pairwise

import numpy as np

from vision.tracking.table import tuning
from vision.tracking.table.reaches import Touch
from vision.tracking.table.sides import bearing
from vision.tracking.table.view import Place, TableView


class RecentViews:
    def __init__(self) -> None:
        self._views: deque[TableView] = deque()

    def add(self, seen: TableView) -> None:
        self._views.append(seen)
        while self._views[0].seconds < seen.seconds - tuning.HISTORY_SECONDS:
            self._views.popleft()

    def clear(self) -> None:
        self._views.clear()

    def between(self, since: float, until: float) -> list[TableView]:
        return [seen for seen in self._views if since <= seen.seconds <= until]

    def unbroken(self, since: float, until: float) -> list[TableView]:
        """What was seen between two times, or nothing if the camera was away for part of it."""
        looks = self.between(since, until)
        times = pairwise([since, *(seen.seconds for seen in looks), until])
        return looks if all(later - earlier < tuning.OUTAGE_SECONDS for earlier, later in times) else []

    def hidden_since(self, places: list[list[float]], seconds: float) -> float:
        """When these places were last in clear view before a card was first seen there.

        It is minus infinity if that was longer ago than is remembered.
        """
        pixels, since = self._views[-1].plane.to_picture(np.array(places)), seconds
        for seen in reversed(self._views):
            if seen.seconds < seconds and seen.picture.blocked_share(pixels) > 0.5:
                since = seen.seconds
            elif seen.seconds < since - tuning.LOST_SECONDS - tuning.LISTED_SECONDS * (since == seconds):
                return since
        return since if seconds - since < tuning.HISTORY_SECONDS / 2 else -math.inf

    def fingertips_at(self, place: Place, since: float, until: float) -> list[Touch]:
        """Each sight of fingertips that would cover the middle of a card in this place."""
        return [
            Touch(seen.seconds, hand.tip, bearing(hand.tip, hand.towards_seat))
            for seen in self.between(since, until)
            for hand in seen.hands
            if math.dist(hand.tip, place) < tuning.CARD_WIDTH_MM / 2
        ]

    def hands_on(self, name: str, place: Place, since: float) -> list[Touch]:
        """The last sight of fingertips on this card while it was in view, if there was one."""
        for seen in reversed(self.between(since, math.inf)):
            near = [hand for hand in seen.hands if math.dist(hand.tip, place) < tuning.CARD_WIDTH_MM]
            if near and any(each.reading.name == name for each in seen.picture.sightings):
                return [
                    Touch(seen.seconds, hand.tip, bearing(hand.tip, hand.towards_seat)) for hand in near[:1]
                ]
        return []
