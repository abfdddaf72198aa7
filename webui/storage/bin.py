"""Deleted matches and decks wait here for at least `BIN_DAYS` before they are gone."""

import json
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from scorekeeper.storage.codec import decode, encode, parse_json
from scorekeeper.storage.database import StoreError
from webui.limits import BIN_DAYS
from webui.storage.album import Album
from webui.storage.archive import Archive
from webui.storage.decks import StoredDecks
from webui.storage.hand_recordings import HandRecordings

_LOOK_SECONDS = 3600.0
"""Things wait in the bin for days, so an hourly look is enough."""

_LONGEST_BELIEVED_GAP = timedelta(days=10)
"""The clock may be wrong, so a longer gap between two looks at the bin counts as only this much."""

_NOTE = "bin_waits"


def goes_at(binned: datetime) -> datetime:
    """The earliest time at which it may be removed."""
    return binned + timedelta(days=BIN_DAYS)


@dataclass(frozen=True)
class _Wait:
    """How long one thing had surely been in the bin when it was last looked at."""

    id: str
    binned: datetime
    looked_at: datetime
    days: float = 0.0

    def on(self, today: datetime) -> "_Wait":
        gap = max(timedelta(), min(today - self.looked_at, _LONGEST_BELIEVED_GAP))
        return _Wait(self.id, self.binned, today, self.days + gap / timedelta(days=1))

    @property
    def is_over(self) -> bool:
        return self.days >= BIN_DAYS and goes_at(self.binned) <= self.looked_at


class Bin:
    def __init__(
        self, archive: Archive, album: Album, recordings: HandRecordings, decks: StoredDecks
    ) -> None:
        self._archive, self._album, self._recordings, self._decks = archive, album, recordings, decks
        self._look_at = 0.0

    def tick(self, now: float) -> None:
        if now >= self._look_at:
            self._look_at = now + _LOOK_SECONDS
            with suppress(StoreError):
                self.empty(datetime.now(UTC))

    def empty(self, today: datetime) -> None:
        """Remove what has had its time."""
        decks = {deck.id: deck for deck in self._decks.in_bin}
        with self._archive.reading() as store:
            binned = [(match.id, match.binned) for match in store.in_bin() if match.binned]
        binned += [(deck.id, deck.since) for deck in decks.values()]
        known = {(wait.id, wait.binned): wait for wait in self._waits()}
        waits = [known.get((id, since), _Wait(id, since, since)).on(today) for id, since in binned]
        if waits or known:
            self._archive.note({_NOTE: json.dumps(encode([w for w in waits if not w.is_over])).encode()})
        for id in (wait.id for wait in waits if wait.is_over):
            if id in decks:
                self._decks.destroy(decks[id])
            else:
                self._archive.destroy(id)
                self._album.delete(id)
                self._recordings.delete(id)

    def _waits(self) -> tuple[_Wait, ...]:
        waits: tuple[_Wait, ...] = ()
        with suppress(ValueError):
            waits = decode(parse_json(self._archive.notes.get(_NOTE, b"[]")), tuple[_Wait, ...])
        return waits
