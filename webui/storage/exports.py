"""Gathering the matches for an export, which is whole or says what it lacks."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from scorekeeper.match.history import MissingMatch, SavedMatch
from scorekeeper.storage.database import StoreDamaged
from scorekeeper.storage.store import Store
from webui.storage.backups import lacking_in


@dataclass(frozen=True)
class Export:
    matches: list[SavedMatch]
    lacks: list[MissingMatch]


def gathered(store: Store, unsaved: Iterable[SavedMatch] = ()) -> Export:
    """What the store holds, with `unsaved` in place of the same matches there."""
    found = list(store.matches())
    matches = {each.match.id: each for each in (*found, *unsaved) if isinstance(each, SavedMatch)}
    lacks = [each for each in found if isinstance(each, MissingMatch)]
    with suppress(StoreDamaged):  # an export holds no notes
        lacks += lacking_in(store.notes())
    return Export(list(matches.values()), [missing for missing in lacks if missing.id not in matches])
