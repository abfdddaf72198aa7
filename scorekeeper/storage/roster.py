"""Who the players are. Stored changes hold their ids, so a rename or a merge touches one row."""

import secrets
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import count
from typing import Any

from scorekeeper.match.history import KnownPlayer
from scorekeeper.match.players import LONGEST_NAME, check_stored_name, name_key, tidy_name
from scorekeeper.rules.refusal import Refusal

_PLAYER_FIELDS = ("player", "players", "winner")
"""Text in a field of one of these names, at any depth of a change, is a player."""

_SEATS_ONLY = "entries"
"""A hand's entries know the players only by their seats. They are most of the data, and are skipped."""


def with_players(data: Any, swap: Callable[[str], str], field: str = "") -> Any:
    """JSON data with each player swapped: names for ids, or ids for names."""
    if field == _SEATS_ONLY:
        return data
    if isinstance(data, dict):
        return {name: with_players(value, swap, name) for name, value in data.items()}
    if isinstance(data, list):
        return [with_players(item, swap, field) for item in data]
    return swap(data) if field in _PLAYER_FIELDS and isinstance(data, str) else data


def tables_in(data: Any, field: str = "") -> Iterator[tuple[str, ...]]:
    """Each group of players in JSON data who sat together, and each player who is named alone."""
    if field in _PLAYER_FIELDS:
        yield tuple(name for name in (data if isinstance(data, list) else [data]) if isinstance(name, str))
    elif field == _SEATS_ONLY:
        return
    elif isinstance(data, dict):
        for name, value in data.items():
            yield from tables_in(value, name)
    elif isinstance(data, list):
        for item in data:
            yield from tables_in(item)


class Roster:
    """The `players` table as it is now. One that is the `same_as` another goes by that other's name."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._db = database
        rows = database.execute("SELECT id, name, same_as FROM players ORDER BY rowid").fetchall()
        self._names: dict[str, str] = {id: name for id, name, _ in rows}
        self._same_as: dict[str, str | None] = {id: same_as for id, _, same_as in rows}

    @property
    def people(self) -> dict[str, str]:
        """Each player's id, by name."""
        return {name: id for id, name in self._names.items() if self._same_as[id] is None}

    def check(self) -> None:
        """Raises `Refusal` if an id leads to nobody, or to a name that no match could hold."""
        for id in self._names:
            check_stored_name(self.name(id))

    def person(self, id: str) -> str:
        """The id of the player that this id stands for now."""
        for _ in self._names:
            if id not in self._names:
                break
            if (other := self._same_as[id]) is None:
                return id
            id = other
        raise Refusal("there is no such player")

    def name(self, id: str) -> str:
        return self._names[self.person(id)]

    def ids_of(self, id: str) -> list[str]:
        """Every id that stands for this player."""
        return [other for other in self._names if self.person(other) == self.person(id)]

    def merged_into(self, id: str) -> list[KnownPlayer]:
        query = "SELECT id, name FROM players WHERE merged AND same_as = ? ORDER BY name"
        return [KnownPlayer(*row) for row in self._db.execute(query, (id,))]

    def identify(self, tables: Iterable[tuple[str, ...]], known: Mapping[str, str]) -> dict[str, str]:
        """An id for each name: that which is `known` for it, that of its player, or else a new player's.

        Two who sat at one table are never taken for one, however alike their names.
        """
        tables, ids = list(dict.fromkeys(tables)), dict[str, str]()
        for name in dict.fromkeys(name for table in tables for name in table):
            beside = {self.person(ids[n]) for table in tables if name in table for n in table if n in ids}
            given, people = known.get(name), self.people
            alike = [people[other] for other in people if name_key(other) == name_key(name)]
            choices = (id for id in (given, people.get(name), *alike) if id in self._names)
            found = next((id for id in choices if id and self.person(id) not in beside), None)
            if given is not None and given not in self._names:
                ids[name] = self.enrol(name, given, same_as=found)
            else:
                ids[name] = found or self.enrol(name, secrets.token_hex(8))
        return ids

    def enrol(self, name: str, id: str, same_as: str | None = None) -> str:
        if same_as is None:
            taken = {other.casefold() for other in self.people}
            numbered = (name if n == 1 else f"{name[: LONGEST_NAME - 5].strip()} {n}" for n in count(1))
            name = next(free for free in numbered if free.casefold() not in taken)
        self._db.execute("INSERT INTO players VALUES (?, ?, ?, 0)", (id, name, same_as))
        self._names[id], self._same_as[id] = name, same_as
        return id

    def rename(self, id: str, name: str) -> None:
        id, name = self.person(id), tidy_name(name)
        if other := self._namesake(id, name):
            raise Refusal(f"there is a player called {other} already: merge the two, or choose another name")
        self._db.execute("UPDATE players SET name = ? WHERE id = ?", (name, id))
        self._names[id] = name

    def merge(self, id: str, into: str) -> None:
        id, into = self.person(id), self.person(into)
        if id == into:
            raise Refusal("those two are one player already")
        self._point(id, into)

    def separate(self, id: str) -> None:
        """Undo the merge that made this player part of another."""
        if not self._db.execute("SELECT 1 FROM players WHERE merged AND id = ?", (id,)).fetchone():
            raise Refusal("that player has not been merged with another")
        if other := self._namesake(id, self._names[id]):
            raise Refusal(f"there is a player called {other} now: rename that one first")
        self._point(id, None)

    def forget_idle(self) -> None:
        """Remove the players that no match names."""
        named = self._db.execute("SELECT DISTINCT player_id FROM parts")
        playing = {self.person(id) for (id,) in named}
        idle = [(id,) for id in self._names if self.person(id) not in playing]
        self._db.executemany("DELETE FROM players WHERE id = ?", idle)

    def _namesake(self, id: str, name: str) -> str | None:
        others = (other for other, its_id in self.people.items() if its_id != id)
        return next((other for other in others if name_key(other) == name_key(name)), None)

    def _point(self, id: str, same_as: str | None) -> None:
        query = "UPDATE players SET same_as = ?, merged = ? WHERE id = ?"
        self._db.execute(query, (same_as, same_as is not None, id))
        self._same_as[id] = same_as
