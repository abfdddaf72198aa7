"""The store as play needs it: a write never fails, but waits in memory until the disk takes it."""

import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from scorekeeper.match.changes import Amended, Change
from scorekeeper.match.history import KnownPlayer, MissingMatch, SavedMatch
from scorekeeper.match.log import Log, folded
from scorekeeper.match.match import Match
from scorekeeper.match.players import spelled, tidy_group, tidy_name
from scorekeeper.rules.refusal import Refusal
from scorekeeper.storage.database import StoreDamaged, StoreError, StoreTooNew
from scorekeeper.storage.lineage import since_it_began
from scorekeeper.storage.merging import ImportCounts
from scorekeeper.storage.store import Store
from webui.data_folder import DataFolder, FolderInUse
from webui.storage.backups import LACKING, SET_ASIDE, back_up, install_successor, lacking_in, rescue, salvage
from webui.storage.exports import Export, gathered
from webui.storage.newcomers import (
    Fingerprint,
    copy_for_merging,
    fingerprint,
    is_newer_than_its_log,
    merge_newcomers,
)
from webui.storage.streams import Streams

RETRY_SECONDS = 2.0
"""How often a write that failed is tried again."""

BACKUP_SECONDS = 300.0
"""A backup is made at most this often, which is about once a hand."""

CHECKED_AT_START_BYTES = 32_000_000
"""A larger database would slow the start, so it is checked by the backup that follows."""


@dataclass
class _Open:
    """A match in play: its whole log, and how much of that the store has."""

    changes: list[Change]
    saved: SavedMatch
    written: int = 0
    overtaken: bool = False
    """The store has gone further with it, through a merge or another copy of rummycam."""


class Archive:
    """Safe in any thread. Opening it raises `StoreTooNew`, and nothing else."""

    def __init__(self, folder: DataFolder) -> None:
        self.folder = folder
        self.trouble: str | None = None
        """Why writes are waiting in memory."""
        self.players: list[KnownPlayer] = []
        self.groups: list[str] = []
        self.streams = Streams(folder)
        self._lock = threading.RLock()
        self._overtaken = False
        self._left_as: Fingerprint | None = None
        """The file as the last write left it."""
        self._file: tuple[int, int] | None = None
        """The identity of the file that the open matches were written to."""
        self._store: Store | None = None
        self._open: dict[str, _Open] = {}
        self._notes: dict[str, bytes] = {}
        self._unsaved_notes: dict[str, bytes | None] = {}
        self._retry_at = self._backup_at = 0.0
        self._backup_wanted, self._backed_up = True, datetime.now(UTC)
        self._backing_up: threading.Thread | None = None
        self._save(starting=True)
        if self.trouble:
            with suppress(StoreError), self.reading() as store:
                self._notes = store.notes() | self._notes
                self._list_names(store)

    @property
    def notes(self) -> dict[str, bytes]:
        return self._notes

    @property
    def damaged(self) -> Path | None:
        """The folder that a damaged database was moved to, until the host has dealt with it."""
        name = self._notes.get(SET_ASIDE)
        return self.folder.path / name.decode() if name else None

    @property
    def lacking(self) -> tuple[MissingMatch, ...]:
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

    def spelled_group(self, name: str) -> str:
        return spelled(tidy_group(name), self.groups)

    def open(self, match_id: str) -> Log | None:
        """A stored match, ready to be added to."""
        with self._lock:
            if (waiting := self._open.get(match_id)) and not waiting.overtaken:
                return folded(waiting.changes)
            try:
                log, changes = self._stored(match_id)
            except StoreDamaged:
                self._replace_damaged(self._file)
                log, changes = self._stored(match_id)
            if log:
                self._open[match_id] = _Open(changes, SavedMatch(log.match, datetime.now(UTC)), len(changes))
            return log

    def add(self, changes: Sequence[Change], match: Match, notes: Mapping[str, bytes | None]) -> None:
        """Append to a match that is new or was opened."""
        with self._lock:
            saved = SavedMatch(match, datetime.now(UTC))
            # A match that no backup holds stays in memory, in case the file is written over.
            self._open = {
                id: each
                for id, each in self._open.items()
                if id == match.id or each.written < len(each.changes) or each.saved.updated >= self._backed_up
            }
            playing = self._open.setdefault(match.id, _Open([], saved))
            if playing.overtaken:
                playing.written, playing.overtaken = 0, False
            playing.changes += changes
            playing.saved = saved
            self.note(notes)

    def was_overtaken(self) -> bool:
        """Whether, since this was last asked, the store has gone further with a match that is open."""
        with self._lock:
            overtaken, self._overtaken = self._overtaken, False
            return overtaken

    def note(self, notes: Mapping[str, bytes | None]) -> None:
        """Set notes, or delete them with None."""
        with self._lock:
            self._take_notes(notes)
            if not self.trouble:
                self._save()

    @contextmanager
    def reading(self) -> Iterator[Store]:
        """A connection of its own, so that a long read holds up no tap."""
        self._notice_displacement()
        with closing(Store(self.folder.database, read_only=True)) as store:
            yield store

    @contextmanager
    def changing(self) -> Iterator[Store]:
        """The store, for a change that cannot wait in memory. Open the match in play again afterwards."""
        with self._writable() as store:
            yield store
            self._open.clear()

    def take_in_unless_open(self, matches: Sequence[SavedMatch]) -> ImportCounts | None:
        """Import with no pause in play. None if one is a copy of an open match, which needs `changing`."""
        with self._writable() as store:
            playing = {_family(each.saved) for each in self._open.values()}
            return store.take_in(matches) if playing.isdisjoint(map(_family, matches)) else None

    def export(self) -> Export:
        """Every match, those waiting in memory included, so that export still works on a full disk."""
        self._notice_displacement()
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
            return Export(in_memory, [] if never_stored else [MissingMatch()])
        if not set(export.lacks) <= set(self.lacking):
            self._replace_damaged(file)
        return export

    def destroy(self, match_id: str) -> None:
        """Delete a match that is in the bin, for good."""
        with self._writable() as store:
            store.delete(match_id)
            self._notes, self._backup_at = store.notes(), 0.0

    def restore(self) -> tuple[ImportCounts, dict[str, bytes]]:
        """Add what the newest sound backup holds to what is here. Also gives that backup's notes."""
        with self.changing() as store:
            counts, notes, read = list[ImportCounts](), dict[str, bytes](), False
            for path in self._backups_offered():
                with suppress(StoreDamaged), closing(Store(path, read_only=True)) as backup:
                    imported, missing = store.take_from(backup)
                    counts.append(imported)
                    notes, read = backup.notes() | notes, True
                    if not missing:
                        break
            if not read:
                raise Refusal("there is no backup that can be restored")
        notes |= self.streams.without_addresses(notes)
        with self._lock:
            self.note({**notes, **self._notes, SET_ASIDE: None, LACKING: None})
        return replace(sum(counts, ImportCounts()), unchanged=counts[0].unchanged), notes

    def dismiss_damage(self) -> None:
        self.note({SET_ASIDE: None, LACKING: None})

    def tick(self, now: float) -> None:
        """Try waiting writes again, and start a backup if one is due."""
        if self.trouble:
            # A backup that began on a full disk shares SQLite's index read-only, which fails every write.
            self.wait_for_backup()
        with self._lock:
            self._notice_displacement()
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

    @contextmanager
    def _writable(self) -> Iterator[Store]:
        with self._lock:
            self._save()
            if self._store is None or self.trouble:
                raise StoreError(self.trouble)
            with self._writing():
                yield self._store
            self._list_names(self._store)
            self._backup_wanted = True

    @contextmanager
    def _writing(self) -> Iterator[None]:
        """What the block does to the file is not taken for another program's work."""
        try:
            yield
        finally:
            self._left_as = fingerprint(self.folder.database)

    def _waiting(self) -> list[_Open]:
        return [playing for playing in self._open.values() if playing.written < len(playing.changes)]

    def _stored(self, match_id: str) -> tuple[Log | None, list[Change]]:
        with self.reading() as store:
            changes = store.changes(match_id)
            return store.log_of(changes), changes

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
            except StoreDamaged:
                self._salvage()
                self._write()
            self.trouble = None
        except (StoreError, FolderInUse, OSError) as error:
            if starting and isinstance(error, StoreTooNew):
                raise
            if not self._displaced():  # in which case the connection holds the only copy
                self._disconnect()
            self.trouble = str(error)

    def _write(self) -> None:
        self.folder.before_writing()
        if self._store and self._displaced():
            self._move_newcomer_away()
            rescue(self.folder, self._store)
            self._disconnect()
        with self._writing():
            self._write_to(self._store or self._connect())

    def _write_to(self, store: Store) -> None:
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
                self._list_names(store)

    def _list_names(self, store: Store) -> None:
        self.players, self.groups = store.players(), store.groups()

    def _connect(self) -> Store:
        install_successor(self.folder)
        database = self.folder.database
        size = database.stat().st_size if database.is_file() else 0
        if self.folder.database_is_lost:
            raise StoreDamaged(f"{database} is empty or gone")
        if self._file and self._identity() != self._file:
            self._write_notes_again()
        elif not self._file and is_newer_than_its_log(database):
            copy_for_merging(self.folder, database)
        self._store = Store(database)
        self._file = self._identity()
        if size <= CHECKED_AT_START_BYTES:
            self._store.check()
        merge_newcomers(self.folder, self._store)
        for playing in self._open.values():
            self._compare(playing, self._store)
        self._notes = self._store.notes()
        self._list_names(self._store)
        self._take_notes(self._unsaved_notes)
        if cleaned := self.streams.without_addresses(self._notes):
            self._take_notes(cleaned)
            self.streams.clean_copies()
        return self._store

    def _compare(self, playing: _Open, store: Store) -> None:
        """While there was no connection, the file may have lost some of the match, or gained more."""
        ours = since_it_began(playing.changes[: playing.written])
        theirs = since_it_began(store.changes(playing.saved.match.id))
        if ours != theirs:
            if playing.written == len(playing.changes) and theirs[: len(ours)] == ours:
                playing.overtaken = self._overtaken = True
            else:
                playing.written = 0

    def _move_newcomer_away(self) -> None:
        """Whatever another program has put in the database's place is merged once there is a new one."""
        database = self.folder.database
        if database.exists():
            copy_for_merging(self.folder, database)
            # A file that was written over, and not replaced, can be rescued only in part.
            if self._identity() == self._file and self.folder.backup.exists():
                copy_for_merging(self.folder, self.folder.backup)
            database.unlink()

    def _write_notes_again(self) -> None:
        """Another file may lack anything that the last one had. Its account of the damage is the newer."""
        for note in (SET_ASIDE, LACKING):
            self._unsaved_notes.pop(note, None)
        self._unsaved_notes |= {
            name: v for name, v in self._notes.items() if name not in (SET_ASIDE, LACKING)
        }
        self._backup_wanted, self._backup_at = True, 0.0

    def _identity(self) -> tuple[int, int] | None:
        found = fingerprint(self.folder.database)
        return found.file if found else None

    def _displaced(self) -> bool:
        """Whether another program has deleted the file that is open, replaced it or written over it."""
        return self._store is not None and fingerprint(self.folder.database) != self._left_as

    def _notice_displacement(self) -> None:
        """SQLite would go on writing to a deleted file, and would spoil one that has taken its place."""
        if self._displaced() and not self.trouble:
            with self._lock:
                self._save()

    def _disconnect(self) -> None:
        if self._store:
            self._store.close()
            self._store = None

    def _salvage(self) -> None:
        self.folder.before_writing()
        self._disconnect()
        salvage(self.folder)
        self._write_notes_again()

    def _replace_damaged(self, file: tuple[int, int] | None) -> None:
        """Salvage the database, unless the `file` in which damage was found has been replaced already."""
        with self._lock:
            self._notice_displacement()
            if file == self._file and not self._displaced():
                with suppress(StoreError, FolderInUse, OSError):
                    self._salvage()
                self._save()

    def _back_up(self) -> None:
        file, began = self._file, datetime.now(UTC)
        try:
            back_up(self.folder)
            self._backed_up = began
        except StoreDamaged:
            self._replace_damaged(file)
        except (StoreError, OSError):
            self._backup_wanted = True


def _family(saved: SavedMatch) -> str:
    return saved.match.parted_from or saved.match.id
