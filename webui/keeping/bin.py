"""Deleted matches and decks wait here for `BIN_DAYS` before they are gone."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta

from scorekeeper.store import StoreError
from webui.keeping.album import Album
from webui.keeping.archive import Archive
from webui.keeping.decks import StoredDecks
from webui.limits import BIN_DAYS

_LOOK_SECONDS = 3600.0


def goes_at(binned: datetime) -> datetime:
    return binned + timedelta(days=BIN_DAYS)


class Bin:
    def __init__(self, archive: Archive, album: Album, decks: StoredDecks) -> None:
        self._archive, self._album, self._decks = archive, album, decks
        self._look_at = 0.0

    def tick(self, now: float) -> None:
        if now >= self._look_at:
            self._look_at = now + _LOOK_SECONDS
            with suppress(StoreError):
                self.empty(datetime.now(UTC))

    def empty(self, today: datetime) -> None:
        """Remove what has had its time."""
        for deck in self._decks.in_bin:
            if goes_at(deck.since) <= today:
                self._decks.destroy(deck)
        with self._archive.reading() as store:
            due = [match.id for match in store.in_bin() if match.binned and goes_at(match.binned) <= today]
        for match_id in due:
            self._archive.destroy(match_id)
            self._album.delete(match_id)
