"""Opening a SQLite file without harming it, and telling damage from a passing trouble.

The file is only ever opened through SQLite: on Linux and macOS, closing any other handle on it would
drop all this process's locks.
"""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from scorekeeper.rules.refusal import Refusal

_DAMAGE = {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR}
_CANNOT_WRITE = {sqlite3.SQLITE_IOERR, sqlite3.SQLITE_FULL, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY}


class StoreError(Refusal):
    """The store cannot be used just now, as when the disk is full."""


class StoreDamaged(StoreError):
    """The file is not a sound rummycam database."""


class StoreTooNew(StoreError):
    """The file was written by a later version, and has not been touched."""


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn whatever goes wrong with the file, or with what it holds, into a `StoreError`."""
    try:
        yield
    except sqlite3.Error as error:
        # The one operational error with no code is stored text that is not UTF-8.
        uncoded = sqlite3.SQLITE_CORRUPT if isinstance(error, sqlite3.OperationalError) else 0
        if getattr(error, "sqlite_errorcode", uncoded) & 0xFF in _DAMAGE:
            raise StoreDamaged(f"{path} is damaged: {error}") from error
        raise StoreError(f"cannot use {path}: {error}") from error
    except OSError as error:
        raise StoreError(f"cannot use {path}: {error.strerror}") from error
    except UnicodeError as error:
        raise StoreDamaged(f"{path} is damaged: {error}") from error


def open_to_write(path: Path) -> sqlite3.Connection:
    database = _connect(path, "mode=rwc")
    try:
        for setting in ("journal_mode = WAL", "synchronous = FULL", "fullfsync = ON", "secure_delete = ON"):
            database.execute(f"PRAGMA {setting}").fetchall()
    except BaseException:
        database.close()
        raise
    return database


def open_to_read(path: Path) -> sqlite3.Connection:
    """Writes nothing to the file or its write-ahead log, and works on a disk that is full or read-only."""
    log = path.with_name(path.name + "-wal")
    if not log.exists():
        return _readable(path, "mode=ro&immutable=1")
    try:
        return _readable(path, "mode=ro")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode & 0xFF not in _CANNOT_WRITE:
            raise
    # The log's index cannot be written, so SQLite must keep it in memory, or do without an empty log.
    return _readable(path, "mode=ro&readonly_shm=1" if log.stat().st_size else "mode=ro&immutable=1")


def format_of(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def copy(database: sqlite3.Connection, path: Path) -> None:
    """Write a consistent copy that is a single file, and is on disk when this returns."""
    with closing(sqlite3.connect(path)) as copied:
        database.backup(copied)
        copied.execute("PRAGMA journal_mode = DELETE")
    with path.open("r+b") as file:
        os.fsync(file.fileno())


def replace_in_notes(path: Path, changed: Callable[[dict[str, bytes]], dict[str, bytes]]) -> None:
    """Change some notes of a copy, leaving no trace of the old ones. Its format and its date stay."""
    with explained(path):
        before = path.stat()
        with closing(_connect(path, "mode=rw")) as database:
            notes = changed(dict(database.execute("SELECT name, CAST(value AS BLOB) FROM notes")))
            with database:
                for name, value in notes.items():
                    database.execute("UPDATE notes SET value = ? WHERE name = ?", (value, name))
            if notes:
                database.execute("VACUUM")
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def _readable(path: Path, options: str) -> sqlite3.Connection:
    database = _connect(path, options)
    try:
        format_of(database)
    except BaseException:
        database.close()
        raise
    return database


def _connect(path: Path, options: str) -> sqlite3.Connection:
    # SQLite takes no server as a URI's authority, so that of a Windows share goes in the path.
    uri = urlsplit(path.absolute().as_uri())
    place = f"//{uri.netloc}{uri.path}" if uri.netloc else uri.path
    try:
        return sqlite3.connect(f"file://{place}?{options}", uri=True, timeout=2, check_same_thread=False)
    except sqlite3.Error as error:
        advice = "if the folder is on a network, choose one on this computer with --data-dir"
        raise StoreError(f"cannot open {path}: {error}; {advice}") from error
