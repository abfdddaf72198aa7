"""Backing the database up, and saving what can be saved of a damaged one."""

import json
from collections.abc import Mapping
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path

from scorekeeper.match.history import MissingMatch
from scorekeeper.storage.codec import decode, encode, parse_json
from scorekeeper.storage.database import StoreDamaged
from scorekeeper.storage.store import Store
from webui.data_folder import DataFolder
from webui.limits import BACKUP_DAYS, LATEST_BACKUPS

SET_ASIDE = "set_aside"
"""The note that names the folder of a damaged database, until the host has dealt with it."""
LACKING = "lacking"
"""The note beside it that lists the matches which were not saved."""


def back_up(folder: DataFolder) -> None:
    """Make a new backup, but only of a database whose matches all open. Raises `StoreDamaged` otherwise."""
    draft = folder.backup.with_suffix(".draft")
    try:
        _remove(draft)
        with closing(Store(folder.database, read_only=True)) as store:
            store.copy_to(draft)
        with closing(Store(draft, read_only=True)) as copy:
            copy.check()
        if folder.backup.exists():
            made = datetime.fromtimestamp(folder.backup.stat().st_mtime)
            folder.backups.mkdir(exist_ok=True)
            folder.backup.replace(folder.backups / f"{made:%Y-%m-%d_%H%M%S_%f}.sqlite")
        draft.replace(folder.backup)
    finally:
        _remove(draft)
    older = folder.older_backups
    last_of_day = {path.name.partition("_")[0]: path for path in reversed(older)}
    for path in set(older) - {*older[:LATEST_BACKUPS], *sorted(last_of_day.values())[-BACKUP_DAYS:]}:
        path.unlink()


def salvage(folder: DataFolder) -> None:
    """Put every match that still opens into a new database.

    The damaged one and its backup go into a new folder, where nothing will write over them.
    """
    aside = folder.unused_path(f"damaged-{datetime.now():%Y-%m-%d}")
    draft = _draft(folder)
    notes, lacking = dict[str, bytes](), [MissingMatch()]
    with closing(Store(draft)) as new:
        if folder.database.exists() and not folder.database_is_lost:
            with suppress(StoreDamaged), closing(Store(folder.database, read_only=True)) as old:
                with suppress(StoreDamaged):
                    notes = old.notes()
                lacking = new.take_from(old)[1]
        listed = json.dumps(encode([*dict.fromkeys([*lacking_in(notes), *lacking])]))
        new.write(notes={**notes, SET_ASIDE: aside.name.encode(), LACKING: listed.encode()})
    aside.mkdir()
    draft.replace(_successor(folder))
    # The database goes last, so that a crash part-way finds it damaged again, or else its successor.
    names = [folder.backup.name, *(folder.database.name + end for end in ("-wal", "-shm", ""))]
    for name in names:
        if (folder.path / name).exists():
            (folder.path / name).rename(aside / name)


def rescue(folder: DataFolder, store: Store) -> None:
    """Write out a database whose file has been deleted, from the connection that still holds it."""
    folder.path.mkdir(mode=0o700, parents=True, exist_ok=True)
    draft = _draft(folder)
    store.copy_to(draft)
    draft.replace(_successor(folder))


def install_successor(folder: DataFolder) -> None:
    """Finish `salvage` or `rescue`, once no connection is open."""
    if _successor(folder).exists() and not folder.database.exists():
        _remove(folder.database)
        _successor(folder).replace(folder.database)


def lacking_in(notes: Mapping[str, bytes]) -> tuple[MissingMatch, ...]:
    """The matches that damage has cost, while their backup is still on offer."""
    if SET_ASIDE not in notes:
        return ()
    try:
        lacking: tuple[MissingMatch, ...] = decode(
            parse_json(notes.get(LACKING, b"")), tuple[MissingMatch, ...]
        )
    except ValueError:  # format 1 kept no list
        return (MissingMatch(),)
    return lacking


def _draft(folder: DataFolder) -> Path:
    draft = folder.database.with_suffix(".draft")
    _remove(draft)
    return draft


def _successor(folder: DataFolder) -> Path:
    return folder.database.with_suffix(".next")


def _remove(database: Path) -> None:
    for end in ("-wal", "-shm", "-journal", ""):
        Path(f"{database}{end}").unlink(missing_ok=True)
