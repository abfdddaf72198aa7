"""The stored formats, as the steps from each to the next. A new file takes them all."""

import filecmp
import sqlite3
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from pathlib import Path

from scorekeeper.match.log import folded
from scorekeeper.match.players import check_stored_name, name_key
from scorekeeper.rules.refusal import Refusal
from scorekeeper.storage import ledger
from scorekeeper.storage.codec import parse_json
from scorekeeper.storage.database import copy, format_of
from scorekeeper.storage.roster import Roster, tables_in

_APPLICATION_ID = int.from_bytes(b"Rumy")

_FORMAT_1 = f"""
CREATE TABLE changes (
    number INTEGER PRIMARY KEY, match_id TEXT NOT NULL, at TEXT NOT NULL, change TEXT NOT NULL);
CREATE INDEX changes_by_match ON changes (match_id);
CREATE TABLE matches (
    id TEXT PRIMARY KEY, started TEXT NOT NULL, updated TEXT NOT NULL,
    finished INTEGER NOT NULL, hands INTEGER NOT NULL);
CREATE TABLE standings (
    match_id TEXT NOT NULL, name TEXT NOT NULL, total INTEGER NOT NULL, won INTEGER NOT NULL,
    hands_won INTEGER NOT NULL, rummies INTEGER NOT NULL);
CREATE INDEX standings_by_match ON standings (match_id);
CREATE TABLE notes (name TEXT PRIMARY KEY, value BLOB NOT NULL);
PRAGMA application_id = {_APPLICATION_ID}"""

_FORMAT_2 = """
CREATE TABLE players (id TEXT PRIMARY KEY, name TEXT NOT NULL, same_as TEXT, merged INTEGER NOT NULL);
CREATE TABLE parts (match_id TEXT NOT NULL, player_id TEXT NOT NULL, UNIQUE (match_id, player_id));
ALTER TABLE matches ADD COLUMN game TEXT;
ALTER TABLE matches ADD COLUMN family TEXT;
ALTER TABLE matches ADD COLUMN checksum INTEGER;
ALTER TABLE matches ADD COLUMN binned TEXT;
CREATE INDEX matches_by_family ON matches (family);
DELETE FROM standings;
ALTER TABLE standings RENAME COLUMN name TO player_id"""


def _run(database: sqlite3.Connection, script: str) -> None:
    """`executescript` would end the transaction."""
    for statement in script.split(";"):
        database.execute(statement)


def _to_format_1(database: sqlite3.Connection) -> None:
    _run(database, _FORMAT_1)


def _to_format_2(database: sqlite3.Connection) -> None:
    """No change is rewritten: each name becomes its player's id. A damaged match gets no checksum."""
    _run(database, _FORMAT_2)
    ids = [id for (id,) in database.execute("SELECT id FROM matches ORDER BY started, id")]
    tables: dict[tuple[str, ...], None] = {}
    for id in ids:
        with suppress(Refusal):
            seating = (text for text in _texts(database, id) if b'"players"' in text)
            own = dict.fromkeys(table for text in seating for table in tables_in(parse_json(text)))
            for table in own:
                for name in table:
                    check_stored_name(name)
            parts = ((id, name) for table in own for name in table)
            database.executemany("INSERT OR IGNORE INTO parts VALUES (?, ?)", parts)
            tables |= own
    roster = Roster(database)
    for name in dict.fromkeys(name for table in tables for name in table):
        roster.enrol(name, name, same_as=_same_player(name, list(tables), roster))
    for id in ids:
        with suppress(Refusal):
            texts = _texts(database, id)
            ledger.summarise(database, folded(ledger.as_changes(texts, roster)).match, roster)
            database.execute("UPDATE matches SET checksum = ? WHERE id = ?", (ledger.checksum(texts), id))


def _to_format_3(database: sqlite3.Connection) -> None:
    """Its changes may hold games and rules that an older rummycam would take for damage."""
    database.execute("ALTER TABLE matches ADD COLUMN lowest_wins INTEGER NOT NULL DEFAULT 0")


def _to_format_4(database: sqlite3.Connection) -> None:
    """No older match has a group or a note, so the new columns start empty."""
    for column in ("group_name", "group_key", "note"):
        database.execute(f"ALTER TABLE matches ADD COLUMN {column} TEXT NOT NULL DEFAULT ''")


def _texts(database: sqlite3.Connection, match_id: str) -> list[bytes]:
    query = "SELECT CAST(change AS BLOB) FROM changes WHERE match_id = ? ORDER BY number"
    return [text for (text,) in database.execute(query, (match_id,))]


def _same_player(name: str, tables: list[tuple[str, ...]], roster: Roster) -> str | None:
    """The player who has this name but for its spelling, unless the two have sat at one table."""
    beside = {other for table in tables if name in table for other in table}
    alike = (id for other, id in roster.people.items() if name_key(other) == name_key(name))
    return next((id for id in alike if beside.isdisjoint(roster.ids_of(id))), None)


MIGRATIONS: tuple[Callable[[sqlite3.Connection], None], ...] = (
    _to_format_1,
    _to_format_2,
    _to_format_3,
    _to_format_4,
)


def migrate(database: sqlite3.Connection, up_to: int = len(MIGRATIONS)) -> None:
    """Each step is one transaction with its number, so a kill leaves the file in one format or the next."""
    for number in range(format_of(database) + 1, up_to + 1):
        with database:
            database.execute("BEGIN IMMEDIATE")
            MIGRATIONS[number - 1](database)
            database.execute(f"PRAGMA user_version = {number}")


def keep_old_file(database: sqlite3.Connection, path: Path) -> None:
    """Copy the file to NAME.format-N.sqlite, for the older rummycam. No other copy is written over."""
    stem, draft = f"{path.stem}.format-{format_of(database)}", path.with_suffix(".old-draft")
    try:
        for end in ("", "-journal", "-wal", "-shm"):
            Path(f"{draft}{end}").unlink(missing_ok=True)
        copy(database, draft)
        places = (path.with_stem(stem if n == 1 else f"{stem}-{n}") for n in count(1))
        draft.replace(next(p for p in places if not p.exists() or filecmp.cmp(p, draft, shallow=False)))
    finally:
        draft.unlink(missing_ok=True)


def migrated_in_memory(old: sqlite3.Connection) -> sqlite3.Connection:
    """An older file as the newest format has it, with the file untouched.

    It is copied a match at a time, so that a bad page spoils only the match that it belongs to.
    """
    new = sqlite3.connect(":memory:", check_same_thread=False)
    try:
        migrate(new, format_of(old))
        if format_of(old):
            old.execute("BEGIN")
            _copy_table("matches", old, new)
            others = (
                "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT IN ('matches', 'changes')"
            )
            for (table,) in new.execute(others).fetchall():
                with suppress(sqlite3.DatabaseError):
                    _copy_table(table, old, new)
            for (id,) in new.execute("SELECT id FROM matches").fetchall():
                with suppress(sqlite3.DatabaseError):
                    rows = old.execute("SELECT * FROM changes WHERE match_id = ?", (id,)).fetchall()
                    new.executemany("INSERT INTO changes VALUES (?, ?, ?, ?)", rows)
            new.commit()
        migrate(new)
    except BaseException:
        new.close()
        raise
    return new


def _copy_table(table: str, old: sqlite3.Connection, new: sqlite3.Connection) -> None:
    rows = old.execute(f"SELECT * FROM {table} ORDER BY rowid")
    new.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' for _ in rows.description)})", rows)
