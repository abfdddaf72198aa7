"""The first looks after an outage: is this still the same deal, and has the pile changed?"""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from vision.tracking.table import tuning
from vision.tracking.table.card_tracks import CardTrack, CardTracks
from vision.tracking.table.events import Away, TableEvents
from vision.tracking.table.pile import PileWatch
from vision.tracking.table.view import TableView

_FEWEST_LANDMARKS = 3
_SHARE_BY_NAME = 0.6
"""If the camera has moved, this share of the tabled cards must show by name. Fewer may be another deal's."""

_BARE_SECONDS, _UNLISTED_SECONDS, _PATIENCE_SECONDS = 1.5, 4.0, 6.0
"""How long the melds' places must be bare, the screening may take to list any card, and a blocked view is
waited for."""


class Comeback:
    """`same_deal` is None until it is known. `landmarks` are the deal's tabled cards, as last seen."""

    def __init__(
        self, away: Away, events: TableEvents, pile: PileWatch, landmarks: Collection[CardTrack]
    ) -> None:
        self.away, self.same_deal = away, None if landmarks or pile.shown else True
        self._events, self._pile, self._landmarks = events, pile, landmarks
        self._discards, self._top = list(pile.shown), pile.top
        self._bare_since: float | None = None
        events.add(away)

    def update(self, seen: TableView, tracks: CardTracks) -> None:
        age = seen.seconds - self.away.seconds
        if age > tuning.COMEBACK_SECONDS:
            return
        in_place = sum(map(_is_back, self._landmarks))
        names = {track.card for track in tracks.visible if track.credible}
        named = sum(track.card in names for track in self._landmarks)
        enough = len(self._landmarks) >= _FEWEST_LANDMARKS
        found = in_place > 1 or (enough and named >= _SHARE_BY_NAME * len(self._landmarks))
        anchored = found or any(map(_is_back, self._discards))
        if self.same_deal is None:
            begun = bool(names) or age > _UNLISTED_SECONDS
            if anchored or (begun and not enough) or age > _PATIENCE_SECONDS:
                self.same_deal = True
            elif begun and self._stays_bare(seen):
                self.same_deal = False
        top = self._top if self._top is self._pile.top else None
        stayed = bool(top and _is_back(top) and top.exposed_since and top.last_seen > top.exposed_since)
        if anchored > self.away.anchored or stayed > self.away.top_stayed:
            old = self.away
            self.away = replace(old, anchored=anchored or old.anchored, top_stayed=stayed or old.top_stayed)
            self._events.revise(old, self.away)

    def _stays_bare(self, seen: TableView) -> bool:
        if seen.blocked_share(np.array([track.centre for track in self._landmarks])) > 0.5:
            self._bare_since = None
        elif self._bare_since is None:
            self._bare_since = seen.seconds
        return self._bare_since is not None and seen.seconds - self._bare_since >= _BARE_SECONDS


def _is_back(track: CardTrack) -> bool:
    return track.visible and track.reading.name == str(track.read_as)
