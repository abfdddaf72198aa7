"""A game's observations in a file, with no pixels. docs/commands.md gives the format."""

import gzip
import json
import math
import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from models.arrays import Floats
from models.labels import CARD_NAMES
from models.reading import CardReading
from vision.observation import Arm, Joker, Observation, Point
from vision.observing.plane import Plane

VERSION = 3
"""Version 2 is read too, and has no jokers. Version 1 also lacks plane and tracks, and lists held cards."""

FLUSH_SECONDS = 1.0
"""The most play that a crash can cost a recording."""

LONGEST_LINE_BYTES = 1_000_000
"""Thirty times what a table of 52 cards takes."""

_HEADER = b"rummycam recording "
_OUTLINE_END = 8
_ODDS_END = _OUTLINE_END + len(CARD_NAMES)


class RecordingError(ValueError):
    """A recording cannot be read or written. The message starts with the file's name."""


class Recorder:
    """Writes over an old recording, but over no other file. Raises `RecordingError`."""

    def __init__(self, path: Path | str) -> None:
        self._path = Path(path)
        self._last: Observation | None = None
        self._flushed_at = -math.inf
        try:
            if self._path.is_file() and self._path.stat().st_size and not is_recording(path):
                raise RecordingError(f"{path}: this file is not a recording, so it will not be overwritten")
            self._file = gzip.GzipFile(path, "wb", compresslevel=4)
            self._file.write(b"%s%d\n" % (_HEADER, VERSION))
        except OSError as error:
            raise _file_error(path, error) from error

    def write(self, observation: Observation) -> None:
        line = json.dumps(_packed(observation, self._last), separators=(",", ":"), default=float)
        self._last = observation
        try:
            self._file.write(line.encode() + b"\n")
            if abs(observation.seconds - self._flushed_at) >= FLUSH_SECONDS:
                self._file.flush()
                self._flushed_at = observation.seconds
        except OSError as error:
            raise _file_error(self._path, error) from error

    def close(self) -> None:
        try:
            self._file.close()
        except OSError as error:
            raise _file_error(self._path, error) from error


def is_recording(path: Path | str) -> bool:
    """Whether the file starts as a recording does, whatever its name or version."""
    try:
        with gzip.open(path) as file:
            return file.read(len(_HEADER)) == _HEADER
    except (OSError, EOFError, zlib.error):
        return False


def read_recording(path: Path | str) -> Iterator[Observation]:
    """The observations in order. A cut-off file gives what it holds; other faults raise `RecordingError`."""
    if not is_recording(path):
        raise RecordingError(f"{path}: not a rummycam recording")
    last = None
    try:
        with gzip.open(path) as file:
            if int(file.readline(100).removeprefix(_HEADER)) not in range(1, VERSION + 1):
                raise RecordingError(f"{path}: recorded by a newer rummycam; update this one to replay it")
            while line := file.readline(LONGEST_LINE_BYTES):
                last = _unpacked(json.loads(line), last)
                yield last
    except EOFError:
        return
    except RecordingError:
        raise
    except (OSError, zlib.error, ValueError, LookupError, TypeError, OverflowError, RecursionError) as error:
        where = f"after {last.seconds:.1f} s" if last else "at its start"
        raise RecordingError(f"{path}: the recording is damaged {where}") from error


def _file_error(path: Path | str, error: OSError) -> RecordingError:
    return RecordingError(f"{path}: cannot write the recording: {(error.strerror or str(error)).lower()}")


def _packed(seen: Observation, last: Observation | None) -> list[Any]:
    places = {reading: place for place, reading in enumerate(_readings(last))}

    def card(reading: CardReading) -> int | list[Any]:
        return places[reading] if reading in places else _packed_card(reading)

    same_grid = last and np.array_equal(seen.blocked, last.blocked)
    return [
        seen.seconds,
        [int(side) for side in seen.size],
        [card(reading) for reading in seen.cards],
        seen.backs,
        [(arm.entry, arm.tip, arm.track, arm.towards_seat) for arm in seen.arms],
        None if same_grid else [*seen.blocked.shape, b64encode(np.packbits(seen.blocked).data).decode()],
        seen.plane and [seen.plane.distance_mm, *seen.plane.lean, seen.plane.focal, seen.plane.barrel],
        seen.held,
        [(card(joker.reading), joker.lies_on) for joker in seen.jokers],
    ]


def _readings(seen: Observation | None) -> tuple[CardReading, ...]:
    return (*seen.cards, *(joker.reading for joker in seen.jokers)) if seen else ()


def _packed_card(reading: CardReading) -> list[Any]:
    numbers = np.concatenate([reading.outline.ravel(), reading.odds, reading.indices.ravel()])
    text = b64encode(numbers.astype("<f4").tobytes()).decode()
    return [text, reading.confidence, reading.exposed, [int(place) for place in reading.covered_by]]


def _unpacked(fields: list[Any], last: Observation | None) -> Observation:
    seconds, (width, height), cards, backs, arms, grid, *since_version_2 = fields
    plane, held, *since_version_3 = since_version_2 or (None, 0)
    earlier = last.cards if last else ()
    readings = tuple(earlier[card] if isinstance(card, int) else _unpacked_card(*card) for card in cards)
    if any(place not in range(len(readings)) for reading in readings for place in reading.covered_by):
        raise ValueError("a card is covered by one that is not listed")
    if min(width, height) < 1 or not math.isfinite(seconds):
        raise ValueError("an impossible size or time")
    return Observation(
        float(seconds),
        (int(width), int(height)),
        last.cards if last and readings == earlier else readings,
        tuple(map(_unpacked_point, backs)),
        tuple(_unpacked_arm(*arm) for arm in arms),
        last.blocked if last and grid is None else _unpacked_grid(*grid),
        None if plane is None else _unpacked_plane((int(width), int(height)), *map(float, plane)),
        int(held),
        _unpacked_jokers(since_version_3[0], len(readings), last) if since_version_3 else (),
    )


def _unpacked_jokers(packed: list[Any], cards: int, last: Observation | None) -> tuple[Joker, ...]:
    jokers = []
    for card, lies_on in packed:
        reading = (
            _readings(last)[card] if isinstance(card, int) else replace(_unpacked_card(*card), is_joker=True)
        )
        if not {*lies_on} <= {*range(cards)} or not {*reading.covered_by} <= {*range(cards + len(packed))}:
            raise ValueError("a joker touches a card that is not listed")
        jokers.append(Joker(reading, (*lies_on,)))
    return tuple(jokers)


def _unpacked_point(point: list[float]) -> Point:
    x, y = map(float, point)
    if not math.isfinite(x + y):
        raise ValueError("an impossible place")
    return x, y


def _unpacked_arm(
    entry: list[float], tip: list[float], track: int | None = None, towards_seat: list[float] | None = None
) -> Arm:
    seat = None if towards_seat is None else _unpacked_point(towards_seat)
    return Arm(_unpacked_point(entry), _unpacked_point(tip), None if track is None else int(track), seat)


def _unpacked_plane(
    size: tuple[int, int], distance: float, x: float, y: float, focal: float, barrel: float
) -> Plane:
    if not (1 < distance < 1e6 and math.hypot(x, y) < 1.5 and 0.1 < focal < 100 and 0 <= barrel < 1):
        raise ValueError("an impossible plane")
    return Plane(size, distance, (x, y), focal, barrel)


def _unpacked_card(text: str, confidence: float, exposed: float, covered_by: list[int]) -> CardReading:
    numbers = np.frombuffer(b64decode(text), "<f4").astype(float)
    if len(numbers) <= _ODDS_END or not np.isfinite(numbers).all():
        raise ValueError("a card's numbers are incomplete")
    outline, odds, indices = numbers[:_OUTLINE_END], numbers[_OUTLINE_END:_ODDS_END], numbers[_ODDS_END:]
    return CardReading(
        outline.reshape(4, 2), indices.reshape(-1, 2), odds, float(confidence), float(exposed), (*covered_by,)
    )


def _unpacked_grid(rows: int, columns: int, text: str) -> Floats:
    if min(rows, columns) < 1:
        raise ValueError("the grid is empty")
    bits = np.unpackbits(np.frombuffer(b64decode(text), np.uint8))
    return bits[: rows * columns].reshape(rows, columns).astype(bool)
