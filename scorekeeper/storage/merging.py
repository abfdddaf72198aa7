"""Bringing matches in from an export or a backup, so that nothing on either side is lost."""

import secrets
import sqlite3
from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace
from typing import Literal

from scorekeeper.match.changes import Began, Change, Continued
from scorekeeper.match.history import SavedMatch
from scorekeeper.match.match import Match
from scorekeeper.rules.refusal import Refusal
from scorekeeper.storage import ledger
from scorekeeper.storage.codec import decode, encode
from scorekeeper.storage.lineage import Relation, relation_of
from scorekeeper.storage.roster import Roster, tables_in, with_players

ImportResult = Literal["added", "updated", "unchanged", "parted"]


@dataclass(frozen=True)
class ImportCounts:
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    parted: int = 0
    """Matches that were played on both here and there, and are now here twice."""

    def __add__(self, other: "ImportCounts") -> "ImportCounts":
        return ImportCounts(
            *(mine + theirs for mine, theirs in zip(astuple(self), astuple(other), strict=True))
        )

    def __str__(self) -> str:
        matches = "match" if self.added == 1 else "matches"
        text = f"{self.added} {matches} added, {self.updated} updated, {self.unchanged} already here"
        both = f"; {self.parted} had been played on differently in the two places, so both copies are kept"
        return text + both if self.parted else text


def bring_in(
    database: sqlite3.Connection, brought: SavedMatch, changes: Sequence[Change] = ()
) -> ImportResult:
    """Add or update one match. If it is new here and its `changes` are given, it keeps its undo history."""
    roster, data = Roster(database), encode(brought.match)
    ids = roster.identify(tables_in(data), brought.player_ids)
    names = {name: roster.name(id) for name, id in ids.items()}
    match: Match = brought.match
    if any(name != here for name, here in names.items()):
        match = decode(with_players(data, names.__getitem__), Match)
    known = {names[name]: id for name, id in ids.items()}
    family = match.parted_from or match.id
    query = "SELECT id, binned FROM matches WHERE family = ? OR id = ? ORDER BY binned, id != ?"
    relatives = dict(database.execute(query, (family, match.id, match.id)).fetchall())
    readable = {id: found for id in relatives if (found := _readable(database, id))}
    relations = {id: relation_of(replace(brought, match=match), *found) for id, found in readable.items()}

    for wanted in (Relation.KNOWN, Relation.CONTINUES):
        for id in (id for id, relation in relations.items() if relation is wanted):
            update = _update(*readable[id], replace(brought, match=_under(id, family, match)), wanted)
            if update:
                ledger.append(database, [update], SavedMatch(update.match, brought.updated), known)
            if relatives[id]:
                database.execute("UPDATE matches SET binned = NULL WHERE id = ?", (id,))
                return "added"
            return "updated" if update else "unchanged"

    if changes and not relatives:
        ledger.append(database, changes, brought, ids)
        return "added"
    if match.id in relatives:
        match = _under(secrets.token_hex(8), family, match)
    ledger.append(database, [Began(match, brought.history)], SavedMatch(match, brought.updated), known)
    return "parted" if None in relatives.values() else "added"


def keep_beside(database: sqlite3.Connection, displaced: SavedMatch) -> None:
    """Keep a match that has just been written over as a copy, unless the new one holds all of it."""
    match, found = displaced.match, _readable(database, displaced.match.id)
    if not found or relation_of(displaced, *found) is not Relation.KNOWN:
        copy = _under(secrets.token_hex(8), match.parted_from or match.id, match)
        began = Began(copy, displaced.history)
        ledger.append(database, [began], SavedMatch(copy, displaced.updated), displaced.player_ids)


def _update(
    stored: SavedMatch, changes: Sequence[Change], brought: SavedMatch, relation: Relation
) -> Continued | None:
    """What the stored match becomes, if it changes. A date that it has never had is a mended one."""
    dates = {change.match.started for change in changes if isinstance(change, Began | Continued)}
    started = stored.match.started if brought.match.started in dates else brought.match.started
    newer = brought if relation is Relation.CONTINUES else stored
    if newer is stored and started == stored.match.started:
        return None
    return Continued(replace(newer.match, started=started), newer.history)


def _readable(database: sqlite3.Connection, id: str) -> tuple[SavedMatch, list[Change]] | None:
    """A stored match that cannot be read gives None, so it is left as it is, beside the sound copy."""
    try:
        return ledger.read_saved(database, id)
    except Refusal:
        return None


def _under(id: str, family: str, match: Match) -> Match:
    """The match under another id. Its open hand gets a key that no tap for the other copy can name."""
    if id == match.id:
        return match
    hand = replace(match.hand, key=f"{id}-{secrets.token_hex(4)}")
    return replace(match, id=id, parted_from=None if id == family else family, hand=hand)
