"""The recording of each hand that the camera followed, which is kept so that the hand can be reported."""

import hashlib
import shutil
from contextlib import suppress
from itertools import count
from pathlib import Path

from webui.limits import HAND_RECORDING_BYTES, HAND_RECORDING_PARTS, RECORDINGS_BYTES

_MEMORY = "memory"


class HandRecordings:
    """A folder for each hand. It holds the tracker's memory as the hand began, and the recording's parts.

    A new part begins whenever the camera starts again.
    """

    def __init__(self, folder: Path, most_bytes: int = RECORDINGS_BYTES) -> None:
        self._folder, self._most_bytes = folder, most_bytes

    def new_part(self, match_id: str, hand_key: str, memory: str) -> Path | None:
        """Where to record more of this hand, or None if it has had its share. Raises `OSError`."""
        folder, parts = self._place(match_id, hand_key), self.parts(match_id, hand_key)
        if len(parts) >= HAND_RECORDING_PARTS or (parts and self.is_full(parts[0])):
            return None
        self._make_room(folder)
        folder.mkdir(parents=True, exist_ok=True)
        if not parts:
            (folder / _MEMORY).write_bytes(memory.encode())
        return next(path for number in count(1) if not (path := folder / f"{number:03}.rec").exists())

    def is_full(self, part: Path) -> bool:
        """Whether the hand that this part belongs to has had its share of the disk. Raises `OSError`."""
        return _bytes_in(part.parent) >= HAND_RECORDING_BYTES

    def parts(self, match_id: str, hand_key: str) -> list[Path]:
        """The parts of a hand's recording, in order. There are none if it is not kept."""
        with suppress(OSError):
            return sorted(self._place(match_id, hand_key).glob("*.rec"))
        return []

    def memory(self, match_id: str, hand_key: str) -> str:
        with suppress(OSError):
            return (self._place(match_id, hand_key) / _MEMORY).read_bytes().decode(errors="replace")
        return ""

    def delete(self, match_id: str) -> None:
        shutil.rmtree(self._folder / match_id, ignore_errors=True)

    def _place(self, match_id: str, hand_key: str) -> Path:
        """An imported hand's key can be any text, so the folder is named by its hash."""
        return self._folder / match_id / hashlib.sha256(hand_key.encode()).hexdigest()[:16]

    def _make_room(self, wanted: Path) -> None:
        """Remove the oldest hands, until there is room for the `wanted` one at its largest."""
        others = [folder for folder in self._folder.glob("*/*") if folder != wanted and folder.is_dir()]
        room_bytes = self._most_bytes - HAND_RECORDING_BYTES
        for folder in sorted(others, key=lambda each: each.stat().st_mtime_ns, reverse=True):
            room_bytes -= _bytes_in(folder)
            if room_bytes < 0:
                shutil.rmtree(folder)


def _bytes_in(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.iterdir())
