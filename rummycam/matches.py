"""`rummycam export` and `rummycam import`."""

import sys
from argparse import Namespace
from contextlib import closing
from pathlib import Path

from rummycam.errors import UserError, complain
from scorekeeper.rules.refusal import Refusal
from scorekeeper.storage.codec import BadData
from scorekeeper.storage.database import StoreDamaged
from scorekeeper.storage.exchange import LARGEST_IMPORT_BYTES, as_csv, as_json, matches_in_json
from scorekeeper.storage.store import Store
from webui.data_folder import DataFolder, FolderInUse
from webui.storage.exports import Export, gathered
from webui.storage.moving import folder_to_write

_MEND = "run rummycam play, which sets it aside and offers the backup"


def export(arguments: Namespace) -> int:
    found = Export([], [])
    try:
        database = _sound(DataFolder.at(arguments.data_dir)).database
        if database.exists():
            with closing(Store(database, read_only=True)) as store:
                found = gathered(store)
        else:
            complain(f"no match has been stored in {database.parent}")
    except StoreDamaged as error:
        raise UserError(f"{error}; {_MEND}") from None
    except Refusal as error:
        raise UserError(str(error)) from None
    # As bytes, so that neither the terminal's encoding nor its line endings change the file.
    sys.stdout.buffer.write((as_json if arguments.json else as_csv)(found.matches, found.lacks).encode())
    if found.lacks:
        lacks = ", ".join(map(str, found.lacks))
        raise UserError(f"{database} is damaged, so this export lacks {lacks}; {_MEND}")
    return 0


def import_file(arguments: Namespace) -> int:
    try:
        matches = matches_in_json(_contents(arguments.file))
        folder = _sound(folder_to_write(arguments.data_dir))
        with folder.claimed():
            folder.before_writing()
            with closing(Store(folder.database)) as store:
                print(store.take_in(matches))
    except BadData as error:
        raise UserError(f"{arguments.file}: {error}") from None
    except FolderInUse as error:
        raise UserError(f"{error}; import from History there, or stop it first") from None
    except StoreDamaged as error:
        raise UserError(f"{error}; {_MEND}") from None
    except Refusal as error:
        raise UserError(str(error)) from None
    return 0


def _contents(path: Path) -> bytearray:
    """Read a piece at a time, since asking for the limit at once would reserve that much memory."""
    too_large = UserError(f"{path}: larger than the limit of {LARGEST_IMPORT_BYTES // 10**6} MB")
    if path.stat().st_size > LARGEST_IMPORT_BYTES:
        raise too_large
    data = bytearray()
    with path.open("rb") as file:
        while piece := file.read(1 << 16):
            data += piece
            if len(data) > LARGEST_IMPORT_BYTES:  # a pipe has no size
                raise too_large
    return data


def _sound(folder: DataFolder) -> DataFolder:
    """A new database in a lost one's place would later be backed up over the only copy."""
    if folder.database_is_lost:
        raise StoreDamaged(f"{folder.database} is empty or gone")
    return folder
