"""The store as play needs it: a write never fails, but waits in memory until the disk takes it."""

import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import astuple, dataclass
from datetime import UTC, datetime
from pathlib import Path

from scorekeeper.changes import Amended, Change
from scorekeeper.history import Missing, Player, Saved
from scorekeeper.log import Log, folded
from scorekeeper.match import Match
from scorekeeper.players import spelled, tidy_name
from scorekeeper.refusal import Refusal
from scorekeeper.store import Damaged, Imported, Store, StoreError, TooNew
from webui.data_folder import DataFolder
from webui.keeping.backups import LACKING, SET_ASIDE, back_up, install_successor, lacking_in, rescue, salvage
from webui.keeping.exports import Export, gathered

RETRY_SECONDS = 2.0
BACKUP_SECONDS = 300.0
CHECKED_AT_START_BYTES = 32_000_000
"""A larger database would slow the start, so it is checked by the backup that follows."""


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
        self.players: list[Player] = []
        self._lock = threading.RLock()
        self._file: tuple[int, int] | None = None
        """The identity of the file that the open matches were written to."""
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
                self.players = store.players()

    @property
    def notes(self) -> dict[str, bytes]:
        return self._notes

    @property
    def damaged(self) -> Path | None:
        """The folder that a damaged database was moved to, until the host has dealt with it."""
        name = self._notes.get(SET_ASIDE)
        return self.folder.path / name.decode() if name else None

    @property
    def lacking(self) -> tuple[Missing, ...]:
        """The matches that were not saved from that database."""
        return lacking_in(self._notes)

    @property
    def backup_offered(self) -> Path | None:
        return next(iter(self._backups_offered()), None)

    def spelled(self, names: Iterable[str]) -> tuple[str, ...]:
        """Each name as its player has it, if it is a known player's."""
        with self._lock:
            known = [player.name for player in self.players]
            known += [name for playing in self._open.values() for name in playing.saved.match.totals]
        return tuple(spelled(tidy_name(name), known) for name in names)

    def open(self, match_id: str) -> Log | None:
        """A stored match, ready to be added to."""
        with self._lock:
            if waiting := self._open.get(match_id):
                return folded(waiting.changes)
            try:
                log, changes = self._stored(match_id)
            except Damaged:
                self._replace_damaged(self._file)
                log, changes = self._stored(match_id)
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
        self._notice_deletion()
        with closing(Store(self.folder.database, read_only=True)) as store:
            yield store

    @contextmanager
    def changing(self) -> Iterator[Store]:
        """The store, for a change that cannot wait in memory. Open the match in play again afterwards."""
        with self._lock:
            yield self._writable()
            self._open.clear()
            self.players, self._backup_wanted = self._writable().players(), True

    def export(self) -> Export:
        """Every match, those waiting in memory included, so that export still works on a full disk."""
        self._notice_deletion()
        with self._lock:
            in_memory = [playing.saved for playing in self._open.values()]
            waiting, file = [playing.saved for playing in self._waiting()], self._file
        try:
            with self.reading() as store:
                export = gathered(store, waiting)
        except StoreError:
            never_stored = file is None and not (
                self.folder.database.exists() or self.folder.database_is_lost
            )
            return Export(in_memory, [] if never_stored else [Missing()])
        if not set(export.lacks) <= set(self.lacking):
            self._replace_damaged(file)
        return export

    def destroy(self, match_id: str) -> None:
        """Delete a match that is in the bin, for good."""
        with self._lock:
            store = self._writable()
            store.delete(match_id)
            self._notes, self.players = store.notes(), store.players()
            self._backup_wanted, self._backup_at = True, 0.0

    def restore(self) -> tuple[Imported, dict[str, bytes]]:
        """Add what the newest sound backup holds to what is here. Also gives that backup's notes."""
        with self.changing() as store:
            counts, notes, read = list[tuple[int, ...]](), dict[str, bytes](), False
            for path in self._backups_offered():
                with suppress(Damaged), closing(Store(path, read_only=True)) as backup:
                    imported, missing = store.take_from(backup)
                    counts.append(astuple(imported))
                    notes, read = backup.notes() | notes, True
                    if not missing:
                        break
            if not read:
                raise Refusal("there is no backup that can be restored")
            self.note({**notes, **self._notes, SET_ASIDE: None, LACKING: None})
            added, updated, _, parted = map(sum, zip(*counts, strict=True))
            return Imported(added, updated, counts[0][2], parted), notes

    def dismiss_damage(self) -> None:
        self.note({SET_ASIDE: None, LACKING: None})

    def tick(self, now: float) -> None:
        """Try waiting writes again, and start a backup if one is due."""
        if self.trouble:
            # A backup that began on a full disk shares SQLite's index read-only, which fails every write.
            self.wait_for_backup()
        with self._lock:
            self._notice_deletion()
            if self.trouble and now >= self._retry_at:
                self._retry_at = now + RETRY_SECONDS
                self._save()
            idle = not (self._backing_up and self._backing_up.is_alive())
            if idle and self._backup_wanted and not self.trouble and now >= self._backup_at:
                self._backup_wanted, self._backup_at = False, now + BACKUP_SECONDS
                self._backing_up = threading.Thread(target=self._back_up, name="backup", daemon=True)
                self._backing_up.start()

    def wait_for_backup(self) -> None:
        if self._backing_up:
            self._backing_up.join()

    def close(self) -> None:
        self.wait_for_backup()
        with self._lock:
            self._save()
            if self._backup_wanted and not self.trouble:
                self._back_up()
            self._disconnect()

    def _writable(self) -> Store:
        self._save()
        if self._store is None or self.trouble:
            raise StoreError(self.trouble)
        return self._store

    def _waiting(self) -> list[_Open]:
        return [playing for playing in self._open.values() if playing.written < len(playing.changes)]

    def _stored(self, match_id: str) -> tuple[Log | None, list[Change]]:
        with self.reading() as store:
            return store.log(match_id), store.changes(match_id)

    def _backups_offered(self) -> list[Path]:
        if not (aside := self.damaged):
            return []
        return [
            path for path in (aside / self.folder.backup.name, *self.folder.older_backups) if path.exists()
        ]

    def _take_notes(self, notes: Mapping[str, bytes | None]) -> None:
        self._unsaved_notes |= notes
        self._notes = {name: value for name, value in {**self._notes, **notes}.items() if value is not None}

    def _save(self, starting: bool = False) -> None:
        try:
            try:
                self._write()
            except Damaged:
                self._salvage()
                self._write()
            self.trouble = None
        except (StoreError, OSError) as error:
            if starting and isinstance(error, TooNew):
                raise
            if not self._deleted():  # in which case the connection holds the only copy
                self._disconnect()
            self.trouble = str(error)

    def _write(self) -> None:
        if self._store and self._deleted():
            rescue(self.folder, self._store)
            self._disconnect()
        elif self._identity() != self._file:
            self._disconnect()
        store = self._store or self._connect()
        waiting = self._waiting()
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
            if not all(isinstance(change, Amended) for changes, _ in additions for change in changes):
                self.players = store.players()

    def _connect(self) -> Store:
        install_successor(self.folder)
        database = self.folder.database
        size = database.stat().st_size if database.is_file() else 0
        if self.folder.database_is_lost:
            raise Damaged(f"{database} is empty or gone")
        if self._file and self._identity() != self._file:
            self._write_all_again()
        self._store = Store(database)
        self._file = self._identity()
        if size <= CHECKED_AT_START_BYTES:
            self._store.check()
        self._notes, self.players = self._store.notes(), self._store.players()
        self._take_notes(self._unsaved_notes)
        return self._store

    def _write_all_again(self) -> None:
        """Another file may lack anything that the last one had. Its account of the damage is the newer."""
        for note in (SET_ASIDE, LACKING):
            self._unsaved_notes.pop(note, None)
        self._unsaved_notes |= {
            name: v for name, v in self._notes.items() if name not in (SET_ASIDE, LACKING)
        }
        for playing in self._open.values():
            playing.written = 0
        self._backup_wanted, self._backup_at = True, 0.0

    def _identity(self) -> tuple[int, int] | None:
        with suppress(OSError):
            status = self.folder.database.stat()
            return status.st_dev, status.st_ino
        return None

    def _deleted(self) -> bool:
        return self._store is not None and self._identity() is None

    def _notice_deletion(self) -> None:
        """Linux and macOS let an open file be deleted, and SQLite would go on writing to nowhere."""
        if self._deleted() and not self.trouble:
            with self._lock:
                self._save()

    def _disconnect(self) -> None:
        if self._store:
            self._store.close()
            self._store = None

    def _salvage(self) -> None:
        self._disconnect()
        salvage(self.folder)
        self._write_all_again()

    def _replace_damaged(self, file: tuple[int, int] | None) -> None:
        """Unless the `file` in which the damage was found has been replaced already."""
        with self._lock:
            if file == self._file:
                with suppress(StoreError, OSError):
                    self._salvage()
                self._save()

    def _back_up(self) -> None:
        file = self._file
        try:
            back_up(self.folder)
        except Damaged:
            self._replace_damaged(file)
        except (StoreError, OSError):
            self._backup_wanted = True
