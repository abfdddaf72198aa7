"""Writing a game's observations to a file, with no pixels. docs/reference/formats.md gives the format."""

import gzip
import json
import math
import zlib
from base64 import b64encode
from collections.abc import Collection
from pathlib import Path
from typing import Any

import numpy as np

from models.arrays import Floats
from models.cards.reading import CardReading
from vision.observation import Observation, Sighting

VERSION = 4
"""It rises with the stored format's number and the export's."""

HEADER = b"rummycam recording "

FLUSH_SECONDS = 1.0
"""The most play that a crash can cost a recording."""

_MOST_SECRETS = 5000
"""The names of this many readings, which is minutes of them, are kept back. Older ones are never told."""


class RecordingError(ValueError):
    """A recording cannot be read or written. The message starts with the file's name."""


class Recorder:
    """Writes over no file that holds anything. Raises `RecordingError`."""

    def __init__(self, path: Path | str) -> None:
        self._path = Path(path)
        self._last: Observation | None = None
        self._flushed_at = -math.inf
        self._secrets: dict[int, Sighting] = {}
        """Each reading that was written without its name, under its number among those."""
        self._nameless = 0
        try:
            self._is_new = not self._path.exists()
            if self._path.is_file() and self._path.stat().st_size:
                raise RecordingError(
                    f"{path}: this file exists, and will not be overwritten: choose a new name"
                )
            self._file = gzip.GzipFile(path, "ab", compresslevel=4)
            self._file.write(b"%s%d\n" % (HEADER, VERSION))
        except OSError as error:
            raise _file_error(path, error) from error

    def write(self, seen: Observation, told: Collection[int] = ()) -> None:
        """`told` are the ids of the sightings, now or earlier, that the tracker has let be named."""
        line = json.dumps(self._packed(seen, told), separators=(",", ":"), default=float)
        self._last = seen
        try:
            self._file.write(line.encode() + b"\n")
            if abs(seen.seconds - self._flushed_at) >= FLUSH_SECONDS:
                self._file.flush()
                self._flushed_at = seen.seconds
        except OSError as error:
            raise _file_error(self._path, error) from error

    def flush(self) -> None:
        """Write out what is buffered, so that the file can be read while it is still being recorded."""
        try:
            self._file.flush()
        except OSError as error:
            raise _file_error(self._path, error) from error

    def forget_secrets(self) -> None:
        """Call this when the sightings' ids start again, or a told card could name another's reading."""
        self._secrets.clear()

    def close(self) -> None:
        """A file that was made for a recording with no frame is removed, so that its name is free again."""
        try:
            self._file.close()
            if self._is_new and self._last is None:
                self._path.unlink(missing_ok=True)
        except OSError as error:
            raise _file_error(self._path, error) from error

    def _packed(self, seen: Observation, told: Collection[int]) -> list[Any]:
        last, plane = self._last, seen.plane
        places = {(each.id, each.reading): n for n, each in enumerate(last.sightings if last else ())}
        same_grid = last and np.array_equal(seen.blocked, last.blocked)
        return [
            seen.seconds,
            [int(side) for side in seen.size],
            [
                [places[each.id, each.reading], each.lying]
                if (each.id, each.reading) in places
                else self._new(each)
                for each in seen.sightings
            ],
            seen.backs,
            [(arm.entry, arm.tip, arm.track, arm.towards_seat) for arm in seen.arms],
            None if same_grid else [*seen.blocked.shape, b64encode(np.packbits(seen.blocked).data).decode()],
            [plane.distance_mm, *plane.lean, plane.focal, plane.barrel],
            seen.held,
            self._names({*told, *(each.id for each in seen.sightings if each.plainly_lies)}),
            [*(None if each is None else _text(each) for each in (seen.to_frame, seen.moved)), seen.unsteady],
        ]

    def _new(self, sighting: Sighting) -> list[Any]:
        card = sighting.reading
        if not sighting.plainly_lies:
            self._secrets[self._nameless] = sighting
            self._secrets.pop(self._nameless - _MOST_SECRETS, None)
            self._nameless += 1
        return [
            _text(np.concatenate([card.outline, card.indices])),
            sighting.lying,
            sighting.id,
            card.confidence,
            card.exposed,
            [int(place) for place in card.covered_by],
            _name(card) if sighting.plainly_lies else None,
        ]

    def _names(self, told: set[int]) -> list[tuple[int, str]]:
        numbers = [number for number, each in self._secrets.items() if each.id in told]
        return [(number, _name(self._secrets.pop(number).reading)) for number in numbers]


def is_recording(path: Path | str) -> bool:
    """Whether the file starts as a recording does, whatever its name or version."""
    try:
        with gzip.open(path) as file:
            return file.read(len(HEADER)) == HEADER
    except (OSError, EOFError, zlib.error):
        return False


def _file_error(path: Path | str, error: OSError) -> RecordingError:
    return RecordingError(f"{path}: cannot write the recording: {(error.strerror or str(error)).lower()}")


def _name(card: CardReading) -> str:
    return card.name if card.is_joker else _text(card.odds)


def _text(numbers: Floats) -> str:
    return b64encode(numbers.astype("<f4").tobytes()).decode()
