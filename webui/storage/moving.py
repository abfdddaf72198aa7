"""Moving the data folder out of Windows' AppData, where earlier versions kept it."""

import shutil
from contextlib import ExitStack, suppress
from pathlib import Path

from webui.data_folder import DataFolder, folders_to_move, usual_folder


def folder_to_write(path: Path | None) -> DataFolder:
    """`DataFolder.at`, once the usual folder has been moved if it needs to be. Raises `Refusal`."""
    if path is None and (old := folders_to_move()):
        with suppress(OSError):  # the old folder goes on serving, and the next start tries again
            _move(old, usual_folder())
    return DataFolder.at(path)


def _move(old: list[Path], new: Path) -> None:
    """Each Python from the Microsoft Store had a folder of its own. The others are merged into the first."""
    draft = DataFolder(new.with_name(f"{new.name}-draft"))
    places = [draft.path, *(draft.to_merge / str(number) for number in range(1, len(old)))]
    with ExitStack() as claims:
        for folder in old:
            claims.enter_context(DataFolder(folder).claimed())
        shutil.rmtree(draft.path, ignore_errors=True)
        for folder, place in zip(old, places, strict=True):
            shutil.copytree(folder, place, ignore=shutil.ignore_patterns("lock"))
        draft.path.rename(new)
    for folder in old:
        folder.rename(folder.with_name(f"{folder.name}-moved"))
