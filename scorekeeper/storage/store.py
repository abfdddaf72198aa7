"""Matches and players in SQLite. docs/reference/formats.md describes the file.

A store is used by one thread at a time. Every write is one transaction, on disk when it returns.
"""

import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path

from scorekeeper.match.changes import Began, Change
from scorekeeper.match.history import (
    EVERY_MATCH,
    KnownPlayer,
    MatchSummary,
    MissingMatch,
    PlayerRecord,
    Rivalry,
    SavedMatch,
    Season,
)
from scorekeeper.match.log import Log, folded
from scorekeeper.rules.house_rules import GameName
from scorekeeper.rules.refusal import Refusal
from scorekeeper.storage import database, ledger, listings
from scorekeeper.storage.codec import encode
from scorekeeper.storage.database import StoreDamaged, StoreError, StoreTooNew, explained
from scorekeeper.storage.merging import ImportCounts, bring_in, keep_beside
from scorekeeper.storage.migrations import MIGRATIONS, keep_old_file, migrate, migrated_in_memory
from scorekeeper.storage.roster import Roster

STORED_FORMAT = len(MIGRATIONS)


def match_note(match_id: str, name: str) -> str:
    """The name of a note that belongs to one match. It is never exported, and is deleted with the match."""
    return f"match:{match_id}:{name}"


class Store:
    def __init__(self, path: Path, *, read_only: bool = False) -> None:
        """Open the file. Unless `read_only`, it is first made, or brought to the newest format."""
        self.path = path
        with explained(path):
            self._db = self._open_to_read() if read_only else self._open_to_write()

    def close(self) -> None:
        self._db.close()

    def check(self) -> None:
        """Read the whole file, and raise `StoreDamaged` if it, or any match in it, is."""
        with self._reading():
            if self._db.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
                raise StoreDamaged(f"{self.path} is damaged")
            roster = Roster(self._db)
            roster.check()
            for (match_id,) in self._db.execute("SELECT id FROM matches").fetchall():
                ledger.stored_texts(self._db, match_id)
                ledger.ids_in(self._db, match_id, roster)

    def write(
        self,
        additions: Iterable[tuple[Sequence[Change], SavedMatch]] = (),
        notes: Mapping[str, bytes | None] | None = None,
    ) -> None:
        """Append changes, each list with the match that it leads to, and set or delete (None) notes.

        If changes begin a stored match again and lack some of it, the stored one is kept as a copy.
        """
        with self._reading(), self._db:
            for changes, saved in additions:
                begins = bool(changes) and isinstance(changes[0], Began)
                displaced = ledger.read_saved(self._db, saved.match.id) if begins else None
                ledger.append(self._db, changes, saved)
                if displaced:
                    keep_beside(self._db, displaced[0])
            for name, value in (notes or {}).items():
                self._db.execute("DELETE FROM notes WHERE name = ?", (name,))
                if value is not None:
                    self._db.execute("INSERT INTO notes VALUES (?, ?)", (name, value))

    def take_in(self, matches: Iterable[SavedMatch]) -> ImportCounts:
        """Add matches, all or none.

        One that is here already is replaced only by a continuation of itself. If the two have
        parted, both are kept.
        """
        with explained(self.path), self._db:
            return ImportCounts(**Counter[str](bring_in(self._db, saved) for saved in matches))

    def take_from(self, other: "Store") -> tuple[ImportCounts, list[MissingMatch]]:
        """`take_in` for another store's matches, with their undo history and its bin.

        Also gives those that could not be read. A match that is in the bin here stays there.
        """
        fates, missing = Counter[str](), list[MissingMatch]()
        with explained(self.path), self._db:
            self._take_players(other)
            for listed, binned in other._listed():
                try:
                    found = other._read(listed.id)
                except StoreDamaged:
                    missing.append(listed)
                    continue
                here = self._db.execute("SELECT binned FROM matches WHERE id = ?", (listed.id,)).fetchone()
                if found and not (here and (here[0] or binned)):
                    fates[bring_in(self._db, *found)] += 1
                    if here is None:
                        self._db.execute("UPDATE matches SET binned = ? WHERE id = ?", (binned, listed.id))
        return ImportCounts(**fates), missing

    def delete(self, match_id: str) -> None:
        """Delete a match for good, with its notes and the players who are in no other match."""
        with self._reading(), self._db:
            ledger.erase(self._db, match_id)
            self._db.execute("DELETE FROM notes WHERE instr(name, ?) = 1", (match_note(match_id, ""),))
            Roster(self._db).forget_idle()

    def bin(self, match_id: str, since: datetime | None) -> None:
        """Put a match in the bin, where only `in_bin` finds it, or with None take it out again."""
        query = "UPDATE matches SET binned = ? WHERE id = ?"
        with explained(self.path), self._db:
            if not self._db.execute(query, (encode(since), match_id)).rowcount:
                raise Refusal("there is no such match")

    def rename(self, player_id: str, name: str) -> None:
        with explained(self.path), self._db:
            Roster(self._db).rename(player_id, name)

    def merge(self, player_id: str, into: str) -> None:
        """Make one player of two, under the name of `into`. `separate` undoes it."""
        with explained(self.path), self._db:
            roster = Roster(self._db)
            both = {roster.name(player_id), roster.name(into)}
            clash = f"{' and '.join(sorted(both))} have sat at one table, so they are two people"
            matches = self._sound_matches_of(roster.ids_of(player_id))
            for match in (ledger.read_match(self._db, id, roster) for id in matches):
                tables = (match.players, *(row.players for row in match.sheet))
                if any(len(both.intersection(table)) == 2 for table in tables):
                    raise Refusal(clash)
            roster.merge(player_id, into)
            self._summarise(matches, roster, clash)

    def separate(self, player_id: str) -> None:
        with explained(self.path), self._db:
            roster = Roster(self._db)
            matches = self._sound_matches_of(roster.ids_of(player_id))
            roster.separate(player_id)
            self._summarise(matches, roster, "a match has been scored since with the two as one player")

    def notes(self) -> dict[str, bytes]:
        """What is kept beside the matches, such as settings and taught decks."""
        with self._reading():
            return dict(self._db.execute("SELECT name, CAST(value AS BLOB) FROM notes"))

    def changes(self, match_id: str) -> list[Change]:
        """The match's whole log; empty if there is no such match."""
        with self._reading():
            if self._db.execute(
                "SELECT 1 FROM matches WHERE id = ? AND binned NOT NULL", (match_id,)
            ).fetchone():
                return []
            return ledger.as_changes(ledger.stored_texts(self._db, match_id), Roster(self._db))

    def log(self, match_id: str) -> Log | None:
        return self.log_of(self.changes(match_id))

    def log_of(self, changes: Sequence[Change]) -> Log | None:
        """Fold changes that were read from this store. Raises `StoreDamaged` if they do not fold."""
        with self._reading():
            return folded(changes) if changes else None

    def matches(self) -> Iterator[SavedMatch | MissingMatch]:
        """Every match, oldest first, with `MissingMatch` in the place of one that is damaged."""
        for listed, binned in self._listed():
            try:
                found = None if binned else self._read(listed.id)
            except StoreDamaged:
                yield listed
            else:
                if found:
                    yield found[0]

    def last_unfinished(self) -> str | None:
        """The id of the unfinished match that was played last."""
        with self._reading():
            query = (
                "SELECT id FROM matches WHERE NOT finished AND binned IS NULL ORDER BY updated DESC LIMIT 1"
            )
            return next((str(row[0]) for row in self._db.execute(query)), None)

    def summaries(
        self, skip: int, most: int, player_id: str | None = None, season: Season = EVERY_MATCH
    ) -> list[MatchSummary]:
        """List matches, newest first: all of them, one player's, or one season's."""
        with self._reading():
            return listings.summaries(self._db, skip, most, player_id, season=season)

    def in_bin(self) -> list[MatchSummary]:
        with self._reading():
            return listings.summaries(self._db, 0, -1, binned=True)

    def records(self, season: Season = EVERY_MATCH) -> list[PlayerRecord]:
        """List each player's record, with the most wins first and then the fewest matches."""
        with self._reading():
            return listings.records(self._db, season)

    def games(self, season: Season = EVERY_MATCH) -> list[GameName]:
        """List the games that have been played."""
        with self._reading():
            return listings.games(self._db, season)

    def groups(self) -> list[str]:
        """List the groups, starting with the one that played last."""
        with self._reading():
            return listings.groups(self._db)

    def players(self) -> list[KnownPlayer]:
        """List the players, starting with those who played last."""
        with self._reading():
            return listings.players(self._db)

    def player(self, player_id: str) -> KnownPlayer:
        """Who the id stands for, after any merge. Raises `Refusal` if nobody."""
        with explained(self.path):
            roster = Roster(self._db)
            return KnownPlayer(roster.person(player_id), roster.name(player_id))

    def merged_into(self, player_id: str) -> list[KnownPlayer]:
        with self._reading():
            return Roster(self._db).merged_into(player_id)

    def rivalries(self, player_id: str) -> list[Rivalry]:
        with self._reading():
            return listings.rivalries(self._db, player_id)

    def copy_to(self, path: Path) -> None:
        """Write a consistent copy that is a single file."""
        with explained(self.path):
            database.copy(self._db, path)

    def _open_to_read(self) -> sqlite3.Connection:
        opened = database.open_to_read(self.path)
        try:
            if self._format(opened) == STORED_FORMAT:
                return opened
        except BaseException:
            opened.close()
            raise
        with closing(opened):
            return migrated_in_memory(opened)

    def _open_to_write(self) -> sqlite3.Connection:
        if self.path.is_file():  # judge it first, since even opening it to write may change it
            with closing(database.open_to_read(self.path)) as looked_at:
                self._format(looked_at)
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        opened = database.open_to_write(self.path)
        try:
            if 0 < self._format(opened) < STORED_FORMAT:
                keep_old_file(opened, self.path)
            migrate(opened)
        except BaseException:
            opened.close()
            raise
        return opened

    def _format(self, opened: sqlite3.Connection) -> int:
        """0 if whatever was making the file was stopped, so that it is empty."""
        version = database.format_of(opened)
        if version > STORED_FORMAT:
            raise StoreTooNew(
                f"{self.path} was written by a newer rummycam (format {version}): upgrade to open it"
            )
        if version < 0 or (version == 0 and opened.execute("SELECT 1 FROM sqlite_master").fetchone()):
            raise StoreDamaged(f"{self.path} is not a rummycam database")
        return version

    def _listed(self) -> list[tuple[MissingMatch, str | None]]:
        """Each match as it would be reported if it did not read, and since when it is in the bin."""
        with self._reading():
            rows = self._db.execute("SELECT id, started, binned FROM matches ORDER BY started, id")
            return [(MissingMatch(id, started), binned) for id, started, binned in rows]

    def _read(self, match_id: str) -> tuple[SavedMatch, list[Change]] | None:
        with self._reading():
            return ledger.read_saved(self._db, match_id)

    def _take_players(self, other: "Store") -> None:
        """A store with no players yet takes the other's as they are, so that a merge can still be undone."""
        if not self._db.execute("SELECT 1 FROM players").fetchone():
            with other._reading():
                Roster(other._db).check()
                rows = other._db.execute("SELECT * FROM players ORDER BY rowid").fetchall()
            self._db.executemany("INSERT INTO players VALUES (?, ?, ?, ?)", rows)

    def _sound_matches_of(self, player_ids: list[str]) -> set[str]:
        query = "SELECT match_id FROM parts WHERE player_id = ?"
        matches = {match_id for id in player_ids for (match_id,) in self._db.execute(query, (id,))}
        with self._reading():
            for match_id in matches:
                ledger.stored_texts(self._db, match_id)
        return matches

    def _summarise(self, match_ids: set[str], roster: Roster, otherwise: str) -> None:
        try:
            for match_id in match_ids:
                ledger.summarise(self._db, ledger.read_match(self._db, match_id, roster), roster)
        except Refusal:
            raise Refusal(otherwise) from None

    @contextmanager
    def _reading(self) -> Iterator[None]:
        """Here, a value that is refused came from the file."""
        with explained(self.path):
            try:
                yield
            except StoreError:
                raise
            except ValueError as error:
                raise StoreDamaged(f"{self.path} is damaged: {error}") from error
