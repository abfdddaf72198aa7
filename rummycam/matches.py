"""`rummycam export` and `rummycam import`."""

import sys
from argparse import Namespace
from contextlib import closing

from rummycam.errors import UserError, complain
from scorekeeper.codec import BadData
from scorekeeper.exchange import LARGEST_IMPORT_BYTES, as_csv, as_json, from_json
from scorekeeper.history import Saved
from scorekeeper.refusal import Refusal
from scorekeeper.store import Damaged, Store
from webui.data_folder import DataFolder, InUse

_MEND = "run rummycam play, which sets it aside and offers the backup"


def export(arguments: Namespace) -> int:
    matches: list[Saved] = []
    try:
        database = _sound_folder(arguments).database
        if database.exists():
            with closing(Store(database, read_only=True)) as store:
                matches = list(store.everything())
        else:
            complain(f"no match has been stored in {database.parent}")
    except Damaged as error:
        raise UserError(f"{error}; {_MEND}") from None
    except Refusal as error:
        raise UserError(str(error)) from None
    # As bytes, so that neither the terminal's encoding nor its line endings change the file.
    sys.stdout.buffer.write((as_json if arguments.json else as_csv)(matches).encode())
    return 0


def import_file(arguments: Namespace) -> int:
    with arguments.file.open("rb") as file:
        data = file.read(LARGEST_IMPORT_BYTES + 1)
    if len(data) > LARGEST_IMPORT_BYTES:
        raise UserError(f"{arguments.file}: larger than the limit of {LARGEST_IMPORT_BYTES // 10**6} MB")
    try:
        matches, folder = from_json(data), _sound_folder(arguments)
        with folder.claimed(), closing(Store(folder.database)) as store:
            print(store.take_in(matches))
    except BadData as error:
        raise UserError(f"{arguments.file}: {error}") from None
    except InUse as error:
        raise UserError(f"{error}; import from History there, or stop it first") from None
    except Damaged as error:
        raise UserError(f"{error}; {_MEND}") from None
    except Refusal as error:
        raise UserError(str(error)) from None
    return 0


def _sound_folder(arguments: Namespace) -> DataFolder:
    """A new database in a lost one's place would later be backed up over the only copy."""
    folder = DataFolder.at(arguments.data_dir)
    if folder.database_is_lost:
        raise Damaged(f"{folder.database} is empty or gone")
    return folder
