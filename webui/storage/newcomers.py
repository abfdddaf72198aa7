"""A database that another program, such as a sync client, has put in the place of rummycam's own.

SQLite would lay the old file's write-ahead log over it. So it is copied away, and its matches are merged.
"""

import os
import shutil
import tempfile
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from scorekeeper.storage.database import StoreDamaged, StoreTooNew
from scorekeeper.storage.store import Store
from webui.data_folder import DataFolder
from webui.storage.backups import LACKING, SET_ASIDE


@dataclass(frozen=True)
class Fingerprint:
    """Tells one state of a file from another, without opening it."""

    file: tuple[int, int]
    contents: tuple[int, int] | None


def fingerprint(path: Path) -> Fingerprint | None:
    """Windows may date a file some time after it is written, so there the date says nothing."""
    with suppress(OSError):
        status = path.stat()
        contents = (status.st_size, status.st_mtime_ns) if os.name == "posix" else None
        return Fingerprint((status.st_dev, status.st_ino), contents)
    return None


def is_newer_than_its_log(database: Path) -> bool:
    """Whether the file has been replaced since a crash left its write-ahead log behind."""
    with suppress(OSError):
        log = Path(f"{database}-wal").stat()
        return log.st_size > 0 and database.stat().st_ctime_ns > log.st_mtime_ns
    return False


def copy_for_merging(folder: DataFolder, database: Path) -> None:
    """Copy the file alone, without the log that lies beside it."""
    folder.to_merge.mkdir(exist_ok=True)
    place = Path(tempfile.mkdtemp(dir=folder.to_merge))
    try:
        shutil.copyfile(database, DataFolder(place).database)
    except OSError:
        shutil.rmtree(place)
        raise


def merge_newcomers(folder: DataFolder, store: Store) -> None:
    """Add their matches, and the notes that the store lacks. The files are then kept under another name."""
    if not folder.to_merge.exists():
        return
    for path in sorted(folder.to_merge.glob(f"*/{folder.database.name}")):
        with suppress(StoreDamaged, StoreTooNew), closing(Store(path, read_only=True)) as newcomer:
            store.take_from(newcomer)
            known = {*store.notes(), SET_ASIDE, LACKING}
            store.write(notes={name: note for name, note in newcomer.notes().items() if name not in known})
    folder.to_merge.rename(folder.unused_path(f"merged-{datetime.now():%Y-%m-%d}"))
