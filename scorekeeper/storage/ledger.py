"""Writing and reading a match's changes, and the summaries that are kept beside them.

These run inside the caller's transaction. A match that does not read raises `Refusal`.
"""

import hashlib
import json
import sqlite3
import zlib
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any

from scorekeeper.match.changes import Began, Change, Continued, Seated
from scorekeeper.match.history import SavedMatch, standings
from scorekeeper.match.log import final_match
from scorekeeper.match.match import Match
from scorekeeper.match.players import name_key
from scorekeeper.rules.refusal import Refusal
from scorekeeper.storage.codec import decode, encode, parse_json
from scorekeeper.storage.roster import Roster, tables_in, with_players

_MARK_DIGITS = 12
"""Marks are compared only within one match, so 48 bits are plenty."""


def checksum(texts: Iterable[bytes], so_far: int = 0) -> int:
    for text in texts:
        so_far = zlib.crc32(text, so_far)
    return so_far


def stored_texts(database: sqlite3.Connection, match_id: str) -> list[bytes]:
    """The match's changes as they were written; none if there is no such match."""
    # One statement, so that a write in between cannot part the changes from their checksum.
    query = """
        SELECT coalesce(CAST(change AS BLOB), X''), checksum FROM matches LEFT JOIN changes ON match_id = id
        WHERE id = ? ORDER BY number"""
    rows = database.execute(query, (match_id,)).fetchall()
    texts = [text for text, _ in rows]
    if rows and checksum(texts) != rows[0][1]:
        raise Refusal(f"match {match_id} is not as it was written")
    return texts


def as_changes(texts: Iterable[bytes], roster: Roster) -> list[Change]:
    return [_seated_once(decode(with_players(parse_json(text), roster.name), Change)) for text in texts]


def _seated_once(change: Change) -> Change:
    """A name is often mended by joining under the right one and leaving under the wrong one.

    When the two have been merged, that player seems to have had two seats in between.
    """
    if not isinstance(change, Seated) or len(set(change.players)) == len(change.players):
        return change
    players = tuple(dict.fromkeys(change.players))
    return Seated(players, players.index(change.players[change.dealer]), change.dealer_is_a_guess)


def history_of(texts: Sequence[bytes], changes: Sequence[Change]) -> tuple[str, ...]:
    """Each mark is a hash of its change and of the mark before. An import brings its own."""
    marks: list[str] = []
    for text, change in zip(texts, changes, strict=True):
        if isinstance(change, Began | Continued) and change.history:
            marks = list(change.history)
            continue
        if isinstance(change, Began):
            marks = []
        marks.append(hashlib.sha256("".join(marks[-1:]).encode() + text).hexdigest()[:_MARK_DIGITS])
    return tuple(marks)


def ids_in(database: sqlite3.Connection, match_id: str, roster: Roster) -> dict[str, str]:
    """Each player's id in this match, by name. Later changes keep to these ids, so a merge can be undone."""
    rows = database.execute("SELECT player_id FROM parts WHERE match_id = ? ORDER BY rowid", (match_id,))
    return {roster.name(id): id for (id,) in rows}


def append(
    database: sqlite3.Connection, changes: Sequence[Change], saved: SavedMatch, known: Mapping[str, str] = {}
) -> None:
    """Add changes that lead to `saved`. `known` has ids for names that may be new to the match."""
    match_id, roster = saved.match.id, Roster(database)
    data: list[Any] = [encode(change, Change) for change in changes]
    ids = roster.identify(tables_in(data), {**known, **ids_in(database, match_id, roster)})
    texts = [json.dumps(with_players(each, ids.__getitem__), separators=(",", ":")) for each in data]
    rows = ((match_id, encode(saved.updated), text) for text in texts)
    database.executemany("INSERT INTO changes VALUES (NULL, ?, ?, ?)", rows)
    database.executemany("INSERT OR IGNORE INTO parts VALUES (?, ?)", ((match_id, id) for id in ids.values()))
    old = database.execute("SELECT checksum FROM matches WHERE id = ?", (match_id,)).fetchone()
    if old is None:
        query = "INSERT INTO matches (id, started, updated, finished, hands) VALUES (?, '', '', 0, 0)"
        database.execute(query, (match_id,))
    elif old[0] is None:
        raise Refusal(f"match {match_id} is not as it was written")
    new = checksum((text.encode() for text in texts), old[0] if old else 0)
    # These columns came after format 2, whose migration calls `summarise`.
    query = """
        UPDATE matches SET updated = ?, checksum = ?, lowest_wins = ?, group_name = ?, group_key = ?, note = ?
        WHERE id = ?"""
    details = saved.match.details
    described = (details.group, name_key(details.group), details.note)
    database.execute(query, (encode(saved.updated), new, saved.match.lowest_wins, *described, match_id))
    respelled = not saved.match.totals.keys() <= roster.people.keys()
    summarise(database, read_match(database, match_id, roster) if respelled else saved.match, roster)


def read_match(database: sqlite3.Connection, match_id: str, roster: Roster) -> Match:
    return final_match(as_changes(stored_texts(database, match_id), roster))


def read_saved(database: sqlite3.Connection, match_id: str) -> tuple[SavedMatch, list[Change]] | None:
    texts = stored_texts(database, match_id)
    found = database.execute("SELECT updated FROM matches WHERE id = ?", (match_id,)).fetchone()
    if not (texts and found):
        return None
    roster = Roster(database)
    changes = as_changes(texts, roster)
    match, people = final_match(changes), roster.people
    ids = {name: people[name] for name in match.totals}
    return SavedMatch(match, decode(found[0], datetime), history_of(texts, changes), ids), changes


def summarise(database: sqlite3.Connection, match: Match, roster: Roster) -> None:
    query = "UPDATE matches SET started = ?, finished = ?, hands = ?, game = ?, family = ? WHERE id = ?"
    summary = (encode(match.date), match.finished, match.hands_played, encode(match.game))
    database.execute(query, (*summary, match.parted_from or match.id, match.id))
    database.execute("DELETE FROM standings WHERE match_id = ?", (match.id,))
    people = roster.people
    database.executemany(
        "INSERT INTO standings VALUES (?, ?, ?, ?, ?, ?)",
        ((match.id, people[s.name], s.total, s.won, s.hands_won, s.rummies) for s in standings(match)),
    )


def erase(database: sqlite3.Connection, match_id: str) -> None:
    for table in ("changes", "standings", "parts"):
        database.execute(f"DELETE FROM {table} WHERE match_id = ?", (match_id,))
    database.execute("DELETE FROM matches WHERE id = ?", (match_id,))
