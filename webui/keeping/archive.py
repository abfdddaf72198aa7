"""The store as play needs it: a write never fails, but waits in memory until the disk takes it."""

import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from scorekeeper.changes import Change
from scorekeeper.history import Saved
from scorekeeper.log import Log, folded
from scorekeeper.match import Match
from scorekeeper.refusal import Refusal
from scorekeeper.store import Damaged, Imported, Store, StoreError, TooNew
from webui.data_folder import DataFolder
from webui.keeping.backups import back_up, set_aside

RETRY_SECONDS = 2.0
BACKUP_SECONDS = 300.0
CHECKED_AT_START_BYTES = 32_000_000
"""A larger database would slow the start, so it is checked by the backup that follows."""

_SET_ASIDE = "set_aside"


@dataclass
class _Open:
    """A match in play: its whole log, and how much of that the store has."""

    changes: list[Change]
    saved: Saved
    written: int = 0


class Archive:
    """Safe in any thread. Opening it raises `TooNew`, and nothing else."""

    def __init__(self, folder: DataFolder) -> None:
        self.folder = folder
        self.trouble: str | None = None
        """Why writes are waiting in memory."""
        self._lock = threading.RLock()
        self._store: Store | None = None
        self._open: dict[str, _Open] = {}
        self._notes: dict[str, bytes] = {}
        self._unsaved_notes: dict[str, bytes | None] = {}
        self._retry_at = self._backup_at = 0.0
        self._backup_wanted = True
        self._backing_up: threading.Thread | None = None
        self._save(starting=True)
        if self.trouble:
            with suppress(StoreError), self.reading() as store:
                self._notes = store.notes() | self._notes

    @property
    def notes(self) -> dict[str, bytes]:
        return self._notes

    @property
    def damaged(self) -> Path | None:
        """The folder that a damaged database was moved to, until the host has dealt with it."""
        name = self._notes.get(_SET_ASIDE)
        return self.folder.path / name.decode() if name else None

    @property
    def backup_offered(self) -> Path | None:
        backup = self.damaged and self.damaged / self.folder.backup.name
        return backup if backup and backup.exists() else None

    def open(self, match_id: str) -> Log | None:
        """A stored match, ready to be added to."""
        with self._lock:
            if waiting := self._open.get(match_id):
                return folded(waiting.changes)
            try:
                with self.reading() as store:
                    log, changes = store.log(match_id), store.changes(match_id)
            except Damaged:
                self._replace_damaged()
                return None
            if log:
                self._open[match_id] = _Open(changes, Saved(log.match, datetime.now(UTC)), len(changes))
            return log

    def add(self, changes: Sequence[Change], match: Match, notes: Mapping[str, bytes | None]) -> None:
        """Append to a match that is new or was opened."""
        with self._lock:
            saved = Saved(match, datetime.now(UTC))
            self._open = {
                id: o for id, o in self._open.items() if id == match.id or o.written < len(o.changes)
            }
            playing = self._open.setdefault(match.id, _Open([], saved))
            playing.changes += changes
            playing.saved = saved
            self.note(notes)

    def note(self, notes: Mapping[str, bytes | None]) -> None:
        """Set notes, or delete them with None."""
        with self._lock:
            self._take_notes(notes)
            if not self.trouble:
                self._save()

    @contextmanager
    def reading(self) -> Iterator[Store]:
        """A connection of its own, so that a long read holds up no tap."""
        with closing(Store(self.folder.database, read_only=True)) as store:
            yield store

    def everything(self) -> list[Saved]:
        """Every match, those waiting in memory included, so that export still works on a full disk."""
        with self._lock:
            waiting = {id: o.saved for id, o in self._open.items() if o.written < len(o.changes)}
        stored = {}
        if self.folder.database.exists():
            with suppress(*([StoreError] if self.trouble else [])), self.reading() as store:
                stored = {saved.match.id: saved for saved in store.everything()}
        return list((stored | waiting).values())

    def take_in(self, matches: Iterable[Saved]) -> Imported:
        """Open the match in play again afterwards, since it may have been replaced."""
        with self._lock:
            imported = self._writable().take_in(matches)
            self._open.clear()
            self._backup_wanted = True
            return imported

    def delete(self, match_id: str) -> None:
        with self._lock:
            self._writable().delete(match_id)
            self._open.pop(match_id, None)
            self._backup_wanted, self._backup_at = True, 0.0

    def restore(self) -> Imported:
        """Add what the offered backup holds to whatever has been played since."""
        with self._lock:
            if not self.backup_offered:
                raise Refusal("there is no backup to restore")
            with closing(Store(self.backup_offered, read_only=True)) as backup:
                notes, imported = backup.notes(), self.take_in(list(backup.everything()))
            self.note({**notes, **self._notes, _SET_ASIDE: None})
            return imported

    def dismiss_damage(self) -> None:
        self.note({_SET_ASIDE: None})

    def tick(self, now: float) -> None:
        """Try waiting writes again, and start a backup if one is due."""
        with self._lock:
            if self.trouble and now >= self._retry_at:
                self._retry_at = now + RETRY_SECONDS
                self._save()
            idle = not (self._backing_up and self._backing_up.is_alive())
            if idle and self._backup_wanted and not self.trouble and now >= self._backup_at:
                self._backup_wanted, self._backup_at = False, now + BACKUP_SECONDS
                self._backing_up = threading.Thread(target=self._back_up, name="backup", daemon=True)
                self._backing_up.start()

    def close(self) -> None:
        if self._backing_up:
            self._backing_up.join()
        with self._lock:
            self._save()
            if self._backup_wanted and not self.trouble:
                self._back_up()
            self._disconnect()

    def _writable(self) -> Store:
        self._save()
        if self._store is None:
            raise StoreError(self.trouble)
        return self._store

    def _take_notes(self, notes: Mapping[str, bytes | None]) -> None:
        self._unsaved_notes |= notes
        self._notes = {name: value for name, value in {**self._notes, **notes}.items() if value is not None}

    def _save(self, starting: bool = False) -> None:
        try:
            try:
                self._write()
            except Damaged:
                self._set_aside()
                self._write()
            self.trouble = None
        except (StoreError, OSError) as error:
            if starting and isinstance(error, TooNew):
                raise
            self._disconnect()
            self.trouble = str(error)

    def _write(self) -> None:
        store = self._store or self._connect()
        waiting = [playing for playing in self._open.values() if playing.written < len(playing.changes)]
        if waiting or self._unsaved_notes:
            additions = [(playing.changes[playing.written :], playing.saved) for playing in waiting]
            # Nobody knows how much of a failed write reached the disk. Writing the whole log again
            # is safe either way, since its first change starts the match afresh.
            for playing in waiting:
                playing.written = 0
            store.write(additions, self._unsaved_notes)
            for playing in waiting:
                playing.written = len(playing.changes)
            self._unsaved_notes, self._backup_wanted = {}, True

    def _connect(self) -> Store:
        database = self.folder.database
        size = database.stat().st_size if database.is_file() else 0
        if self.folder.database_is_lost:
            raise Damaged(f"{database} is empty or gone")
        self._store = Store(database)
        if size <= CHECKED_AT_START_BYTES:
            self._store.check()
        self._notes = self._store.notes()
        self._take_notes(self._unsaved_notes)
        return self._store

    def _disconnect(self) -> None:
        if self._store:
            self._store.close()
            self._store = None

    def _set_aside(self) -> None:
        self._disconnect()
        self._take_notes({**self._notes, _SET_ASIDE: set_aside(self.folder).name.encode()})
        for playing in self._open.values():
            playing.written = 0

    def _replace_damaged(self) -> None:
        with self._lock:
            with suppress(OSError):
                self._set_aside()
            self._save()

    def _back_up(self) -> None:
        try:
            back_up(self.folder)
        except Damaged:
            self._replace_damaged()
        except (StoreError, OSError):
            self._backup_wanted = True
