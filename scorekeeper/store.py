"""Matches in SQLite. `changes` is the record; the other match tables are summaries kept beside it.

A store is used by one thread at a time. Every write is one transaction, on disk when it returns.
"""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from scorekeeper.changes import Began, Change
from scorekeeper.codec import decode, encode, parse_json
from scorekeeper.history import Record, Saved, Standing, Summary, standings
from scorekeeper.log import Log, folded
from scorekeeper.refusal import Refusal

STORED_FORMAT = 1

_APPLICATION_ID = int.from_bytes(b"Rumy")
_DAMAGE = {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR}
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS changes (
    number INTEGER PRIMARY KEY, match_id TEXT NOT NULL, at TEXT NOT NULL, change TEXT NOT NULL);
CREATE INDEX IF NOT EXISTS changes_by_match ON changes (match_id);
CREATE TABLE IF NOT EXISTS matches (
    id TEXT PRIMARY KEY, started TEXT NOT NULL, updated TEXT NOT NULL,
    finished INTEGER NOT NULL, hands INTEGER NOT NULL);
CREATE TABLE IF NOT EXISTS standings (
    match_id TEXT NOT NULL, name TEXT NOT NULL, total INTEGER NOT NULL, won INTEGER NOT NULL,
    hands_won INTEGER NOT NULL, rummies INTEGER NOT NULL);
CREATE INDEX IF NOT EXISTS standings_by_match ON standings (match_id);
CREATE TABLE IF NOT EXISTS notes (name TEXT PRIMARY KEY, value BLOB NOT NULL);
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {STORED_FORMAT};
COMMIT;
"""


class StoreError(Refusal):
    """The store cannot be used just now, as when the disk is full."""


class Damaged(StoreError):
    """The file is not a sound rummycam database."""


class TooNew(StoreError):
    """The file was written by a later version, and has not been touched."""


@dataclass(frozen=True)
class Imported:
    added: int = 0
    updated: int = 0
    unchanged: int = 0

    def __str__(self) -> str:
        matches = "match" if self.added == 1 else "matches"
        return f"{self.added} {matches} added, {self.updated} updated, {self.unchanged} already here"


class Store:
    def __init__(self, path: Path, *, read_only: bool = False) -> None:
        """Open the file, making it first unless `read_only`."""
        self.path = path
        with self._explained():
            _check_header(path)
            if not read_only:
                _check_log(path)
                path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._db = _connect(path, read_only)
            try:
                self._prepare(read_only)
            except BaseException:
                self._db.close()
                raise

    def close(self) -> None:
        self._db.close()

    def check(self) -> None:
        """Read the whole file, and raise `Damaged` if it is."""
        with self._explained():
            if self._db.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
                raise Damaged(f"{self.path} is damaged")

    def write(
        self,
        additions: Iterable[tuple[Sequence[Change], Saved]] = (),
        notes: Mapping[str, bytes | None] | None = None,
    ) -> None:
        """Append changes, each list with the match that it leads to, and set or delete (None) notes."""
        with self._explained(), self._db:
            for changes, saved in additions:
                self._append(changes, saved)
            for name, value in (notes or {}).items():
                self._db.execute("DELETE FROM notes WHERE name = ?", (name,))
                if value is not None:
                    self._db.execute("INSERT INTO notes VALUES (?, ?)", (name, value))

    def take_in(self, matches: Iterable[Saved]) -> Imported:
        """Add matches, all or none. One that is here already is replaced only by a later state of it."""
        added = updated = unchanged = 0
        with self._explained(), self._db:
            for saved in matches:
                here = self._db.execute(
                    "SELECT updated FROM matches WHERE id = ?", (saved.match.id,)
                ).fetchone()
                if here and datetime.fromisoformat(here[0]) >= saved.updated:
                    unchanged += 1
                else:
                    self._append([Began(saved.match)], saved)
                    added, updated = added + (here is None), updated + (here is not None)
        return Imported(added, updated, unchanged)

    def delete(self, match_id: str) -> None:
        with self._explained(), self._db:
            self._db.execute("DELETE FROM changes WHERE match_id = ?", (match_id,))
            self._db.execute("DELETE FROM standings WHERE match_id = ?", (match_id,))
            self._db.execute("DELETE FROM matches WHERE id = ?", (match_id,))

    def notes(self) -> dict[str, bytes]:
        """What is kept beside the matches, such as settings and taught decks."""
        with self._explained():
            return dict(self._db.execute("SELECT name, CAST(value AS BLOB) FROM notes"))

    def changes(self, match_id: str) -> list[Change]:
        """The match's whole log; empty if there is no such match."""
        with self._explained():
            query = "SELECT CAST(change AS BLOB) FROM changes WHERE match_id = ? ORDER BY number"
            return [
                decode(parse_json(row[0].decode()), Change) for row in self._db.execute(query, (match_id,))
            ]

    def log(self, match_id: str) -> Log | None:
        changes = self.changes(match_id)
        with self._explained():
            return folded(changes) if changes else None

    def everything(self) -> Iterator[Saved]:
        """Every match, oldest first."""
        with self._explained():
            rows = self._db.execute("SELECT id, updated FROM matches ORDER BY started, id").fetchall()
            for match_id, updated in rows:
                if log := self.log(match_id):
                    yield Saved(log.match, datetime.fromisoformat(updated))

    def last_unfinished(self) -> str | None:
        """The id of the unfinished match that was played last."""
        with self._explained():
            query = "SELECT id FROM matches WHERE NOT finished ORDER BY updated DESC LIMIT 1"
            return next((str(row[0]) for row in self._db.execute(query)), None)

    def summaries(self, skip: int, most: int) -> list[Summary]:
        """Newest first."""
        matches = (
            "SELECT id, started, finished, hands FROM matches ORDER BY started DESC, id LIMIT ? OFFSET ?"
        )
        with self._explained():
            return [
                Summary(id, datetime.fromisoformat(started), bool(finished), hands, self._standings(id))
                for id, started, finished, hands in self._db.execute(matches, (most, skip)).fetchall()
            ]

    def records(self) -> list[Record]:
        """Most wins first."""
        query = """
            SELECT name, sum(finished), sum(won), avg(CASE WHEN finished THEN total END),
                   sum(hands_won), sum(rummies)
            FROM standings JOIN matches ON id = match_id GROUP BY name ORDER BY 3 DESC, 5 DESC, name"""
        with self._explained():
            return [Record(*row) for row in self._db.execute(query)]

    def copy_to(self, path: Path) -> None:
        """Write a consistent copy that is a single file."""
        with self._explained(), closing(sqlite3.connect(path)) as copy:
            self._db.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")

    def _prepare(self, read_only: bool) -> None:
        version = self._db.execute("PRAGMA user_version").fetchone()[0]
        _check_version(self.path, version)
        if version == 0 and self._db.execute("SELECT 1 FROM sqlite_master").fetchone():
            raise Damaged(f"{self.path} is not a rummycam database")
        if not read_only:
            for setting in (
                "journal_mode = WAL",
                "synchronous = FULL",
                "fullfsync = ON",
                "secure_delete = ON",
            ):
                self._db.execute(f"PRAGMA {setting}").fetchall()
        elif version == 0:  # whatever was making the file was stopped, so it reads as empty
            self._db.close()
            self._db = sqlite3.connect(":memory:")
        if version == 0:
            self._db.executescript(_SCHEMA)

    def _standings(self, match_id: str) -> tuple[Standing, ...]:
        query = "SELECT name, total, won, hands_won, rummies FROM standings WHERE match_id = ? ORDER BY rowid"
        rows = self._db.execute(query, (match_id,))
        return tuple(Standing(name, total, bool(won), *rest) for name, total, won, *rest in rows)

    def _append(self, changes: Sequence[Change], saved: Saved) -> None:
        match, at = saved.match, encode(saved.updated)
        texts = (json.dumps(encode(change, Change), separators=(",", ":")) for change in changes)
        self._db.executemany("INSERT INTO changes VALUES (NULL, ?, ?, ?)", ((match.id, at, t) for t in texts))
        summary = (match.id, encode(match.started), at, match.finished, match.hands_played)
        self._db.execute("INSERT OR REPLACE INTO matches VALUES (?, ?, ?, ?, ?)", summary)
        self._db.execute("DELETE FROM standings WHERE match_id = ?", (match.id,))
        self._db.executemany(
            "INSERT INTO standings VALUES (?, ?, ?, ?, ?, ?)",
            ((match.id, s.name, s.total, s.won, s.hands_won, s.rummies) for s in standings(match)),
        )

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            # The one operational error with no code is stored text that is not UTF-8.
            uncoded = sqlite3.SQLITE_CORRUPT if isinstance(error, sqlite3.OperationalError) else 0
            if getattr(error, "sqlite_errorcode", uncoded) & 0xFF in _DAMAGE:
                raise Damaged(f"{self.path} is damaged: {error}") from error
            raise StoreError(f"cannot use {self.path}: {error}") from error
        except OSError as error:
            raise StoreError(f"cannot use {self.path}: {error.strerror}") from error
        except StoreError:
            raise
        except ValueError as error:
            raise Damaged(f"{self.path} is damaged: {error}") from error


def _connect(path: Path, read_only: bool) -> sqlite3.Connection:
    # A read-only folder allows no index of the write-ahead log, and with no such log none is needed.
    mode = ("mode=ro" if _has_log(path) else "immutable=1") if read_only else "mode=rwc"
    return sqlite3.connect(f"{path.absolute().as_uri()}?{mode}", uri=True, timeout=2, check_same_thread=False)


def _check_header(path: Path) -> None:
    """Judge the file before SQLite opens it, since even opening may write."""
    if not path.is_file():
        return
    with path.open("rb") as file:
        header = file.read(100)
    if header.startswith(b"SQLite format 3\0"):
        _check_version(path, int.from_bytes(header[60:64]))
    elif header:
        raise Damaged(f"{path} is damaged: it is not a database")


def _check_log(path: Path) -> None:
    """After a crash the version may be in the write-ahead log alone, which a writer would fold in."""
    if _has_log(path):
        with suppress(sqlite3.Error), closing(_connect(path, read_only=True)) as database:
            _check_version(path, database.execute("PRAGMA user_version").fetchone()[0])


def _has_log(path: Path) -> bool:
    return path.with_name(path.name + "-wal").exists()


def _check_version(path: Path, version: int) -> None:
    if version > STORED_FORMAT:
        raise TooNew(f"{path} was written by a newer rummycam (format {version}): upgrade to open it")
