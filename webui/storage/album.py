"""Stored pictures of cards. They are a convenience: one that cannot be written is done without."""

import hashlib
import re
import shutil
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from models.arrays import Floats, Picture
from vision.photos.pictures import Cutout, masked
from webui.limits import PICTURES_BYTES
from webui.storage.montage import side_by_side

_NAME = re.compile(r"[0-9a-f]{8,64}/[0-9a-f]{16}\.jpg")


class Album:
    """Pictures get in only as a `Cutout`, so every one is masked to its cards."""

    def __init__(self, folder: Path, most_bytes: int = PICTURES_BYTES) -> None:
        self._folder, self._most_bytes = folder, most_bytes
        self._lock = threading.Lock()
        self._room_bytes = 0

    def take(self, match_id: str, picture: Picture, outlines: Sequence[Floats]) -> str:
        """Store what lies inside these outlines. Returns its name, or "" if there is no picture."""
        return self.keep(match_id, masked(*side_by_side(picture, outlines))) if outlines else ""

    def keep(self, match_id: str, cutout: Cutout) -> str:
        """Returns its name, or "" if it cannot be written."""
        jpeg = cutout.jpeg
        name = f"{match_id}/{hashlib.sha256(jpeg).hexdigest()[:16]}.jpg"
        try:
            with self._lock:
                if self._room_bytes < len(jpeg):
                    self._prune(len(jpeg))
                (self._folder / match_id).mkdir(parents=True, exist_ok=True)
                (self._folder / name).write_bytes(jpeg)
                self._room_bytes -= len(jpeg)
        except OSError:
            return ""
        return name

    def holds(self, name: str) -> bool:
        with suppress(OSError):
            return bool(_NAME.fullmatch(name)) and (self._folder / name).is_file()
        return False

    def jpeg(self, name: str) -> bytes | None:
        with suppress(OSError):
            return (self._folder / name).read_bytes() if self.holds(name) else None
        return None

    def delete(self, match_id: str) -> None:
        with self._lock:
            shutil.rmtree(self._folder / match_id, ignore_errors=True)

    def _prune(self, needed_bytes: int) -> None:
        """Go a tenth below the limit, so that the folder is seldom listed."""
        files = [(path.stat(), path) for path in self._folder.glob("*/*.jpg")]
        self._room_bytes = self._most_bytes - sum(stat.st_size for stat, _ in files)
        for stat, path in sorted(files, key=lambda file: file[0].st_mtime_ns):
            if self._room_bytes >= needed_bytes + self._most_bytes // 10:
                break
            path.unlink()
            self._room_bytes += stat.st_size
