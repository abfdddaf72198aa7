"""The working copy of an uploaded video, in the system's temporary folder."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from filelock import FileLock

_PREFIX = "rummycam-upload-"


@contextmanager
def working_copy(video: IO[bytes]) -> Iterator[Path]:
    """It is locked while in use, so that `remove_leftovers` can tell it from one whose process was killed."""
    with tempfile.TemporaryDirectory(prefix=_PREFIX) as folder, _lock(Path(folder)):
        path = Path(folder) / "video"
        with path.open("wb") as file:
            shutil.copyfileobj(video, file, 1 << 20)
        yield path


def remove_leftovers() -> None:
    with suppress(OSError):  # on a full disk there may be no temporary folder
        for video in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*/video"):
            with suppress(OSError):  # which includes the lock's timeout
                with _lock(video.parent):
                    video.unlink()
                shutil.rmtree(video.parent)


def _lock(folder: Path) -> FileLock:
    return FileLock(folder / "lock", timeout=0, thread_local=False)
