"""Backing the database up, and setting a damaged one aside."""

import os
from contextlib import closing
from datetime import datetime
from itertools import count
from pathlib import Path

from scorekeeper.store import Store
from webui.data_folder import DataFolder


def back_up(folder: DataFolder) -> None:
    """Replace the backup, but only with a copy that is sound. Raises `Damaged` if it is not."""
    draft = folder.backup.with_suffix(".draft")
    try:
        draft.unlink(missing_ok=True)
        with closing(Store(folder.database, read_only=True)) as store:
            store.copy_to(draft)
        with closing(Store(draft, read_only=True)) as copy:
            copy.check()
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        draft.replace(folder.backup)
    finally:
        draft.unlink(missing_ok=True)


def set_aside(folder: DataFolder) -> Path:
    """Move the database and its backup into a new folder, where nothing will write over them."""
    stamp = f"damaged-{datetime.now():%Y-%m-%d}"
    aside = next(path for n in count(1) if not (path := folder.path / f"{stamp}-{n}").exists())
    aside.mkdir()
    # The database goes last, so that a crash part-way finds it damaged again, not freshly empty.
    names = [folder.backup.name, *(folder.database.name + end for end in ("-wal", "-shm", ""))]
    for name in names:
        if (folder.path / name).exists():
            (folder.path / name).rename(aside / name)
    return aside
