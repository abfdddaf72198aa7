"""Reading a recording of any released version. docs/reference/formats.md gives the format."""

import gzip
import json
import math
import zlib
from base64 import b64decode
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from models.arrays import Floats
from models.cards.labels import CARD_NAMES, JOKER
from models.cards.reading import CardReading
from vision.detections import Detections
from vision.observation import Arm, Observation, Point, Sighting, readings_of
from vision.perception.lying import observed
from vision.perception.plane import Plane
from vision.recording import HEADER, VERSION, RecordingError, is_recording

LONGEST_LINE_BYTES = 3_000_000
"""More than a line takes that tells every name that a recorder can keep back."""

_DAMAGE = OSError, zlib.error, ValueError, LookupError, TypeError, OverflowError, RecursionError

_NO_NAME = np.full(len(CARD_NAMES), 1 / len(CARD_NAMES))

Line = list[Any]


def read_recording(path: Path | str) -> Iterator[Observation]:
    """The observations in order. A cut-off file gives what it holds; other faults raise `RecordingError`."""
    if not is_recording(path):
        raise RecordingError(f"{path}: not a rummycam recording")
    seen = None
    try:
        with gzip.open(path) as file:
            version = int(file.readline(100).removeprefix(HEADER))
        if version not in range(1, VERSION + 1):
            raise RecordingError(f"{path}: recorded by a newer rummycam; update this one to replay it")
        for seen in _observations(path, version):
            yield seen
    except EOFError:
        return
    except RecordingError:
        raise
    except _DAMAGE as error:
        where = f"after {seen.seconds:.1f} s" if seen else "at its start"
        raise RecordingError(f"{path}: the recording is damaged {where}") from error


def _observations(path: Path | str, version: int) -> Iterator[Observation]:
    if version == 1:  # it lists held cards too, and has no plane
        return observed(found for found, _ in _before_version_4(_lines(path)))
    if version < 4:
        return _all_lying(_before_version_4(_lines(path)))
    names: dict[int, str] = {}
    with suppress(EOFError, *_DAMAGE):  # the second pass reports the damage, after what comes before it
        for line in _lines(path):
            names.update(line[8])
    return _since_version_4(_lines(path), names)


def _lines(path: Path | str) -> Iterator[Line]:
    with gzip.open(path) as file:
        file.readline(100)
        while line := file.readline(LONGEST_LINE_BYTES):
            yield json.loads(line)


def _since_version_4(lines: Iterable[Line], names: dict[int, str]) -> Iterator[Observation]:
    """A card whose name was never told is left out."""
    nameless, found = count(), None
    listed: tuple[Sighting, ...] = ()
    named: tuple[Sighting, ...] = ()
    for line in lines:
        _, _, cards, _, _, _, plane, held, _, (to_frame, moved, unsteady) = line
        now = tuple(
            Sighting(listed[card[0]].id, listed[card[0]].reading, float(card[1]))
            if isinstance(card[0], int)
            else _sighting(card, card[6] or names.get(next(nameless)))
            for card in cards
        )
        found = _detections(line, tuple(each.reading for each in now), found)
        if any(not 0 <= each.lying <= 1 for each in now):
            raise ValueError("an impossible probability")
        if now != listed:
            listed, told = now, [each for each in now if _is_named(each)]
            readings = zip(told, readings_of(now, _is_named), strict=True)
            named = tuple(replace(each, reading=reading) for each, reading in readings)
        seen = _observation(found, named, plane, held)
        yield replace(seen, to_frame=_homography(to_frame), moved=_homography(moved), unsteady=bool(unsteady))


def _sighting(card: Line, name: str | None) -> Sighting:
    places, lying, number, confidence, exposed, covered_by, _ = card
    points = _numbers(places).reshape(-1, 2)
    odds = _NO_NAME if name is None or name == JOKER else _numbers(name)
    reading = _reading(points[:4], points[4:], odds, confidence, exposed, covered_by)
    return Sighting(int(number), replace(reading, is_joker=name == JOKER), float(lying))


def _is_named(sighting: Sighting) -> bool:
    return sighting.reading.is_joker or sighting.reading.odds is not _NO_NAME


def _before_version_4(lines: Iterable[Line]) -> Iterator[tuple[Detections, Line]]:
    """Version 3 lists its jokers apart, and leaves them out of what covers a card."""
    found, listed = None, tuple[CardReading, ...]()
    cards: tuple[CardReading, ...] = ()
    for line in lines:
        jokers = line[8] if len(line) > 8 else []
        now = tuple(
            listed[card] if isinstance(card, int) else _old_reading(card, place >= len(line[2]))
            for place, card in enumerate([*line[2], *(card for card, _ in jokers)])
        )
        if now != listed:
            listed, joined = now, list(now)
            for place, (_, lies_on) in enumerate(jokers, len(line[2])):
                for under in lies_on:
                    joined[under] = replace(joined[under], covered_by=(*joined[under].covered_by, place))
            cards = tuple(joined)
        yield (found := _detections(line, cards, found)), line


def _old_reading(card: Line, is_joker: bool) -> CardReading:
    text, confidence, exposed, covered_by = card
    outline, odds, indices = np.split(_numbers(text), [8, 8 + len(CARD_NAMES)])
    reading = _reading(outline.reshape(4, 2), indices.reshape(-1, 2), odds, confidence, exposed, covered_by)
    return replace(reading, is_joker=is_joker)


def _all_lying(frames: Iterable[tuple[Detections, Line]]) -> Iterator[Observation]:
    """Versions 2 and 3 list only the cards that plainly lie."""
    cards, sightings = None, tuple[Sighting, ...]()
    for found, line in frames:
        if found.cards is not cards:
            cards, sightings = found.cards, tuple(Sighting(*each) for each in enumerate(found.cards))
        yield _observation(found, sightings, line[6], line[7])


def _detections(line: Line, cards: tuple[CardReading, ...], last: Detections | None) -> Detections:
    seconds, (width, height), _, backs, arms, grid = line[:6]
    if any(place not in range(len(cards)) for card in cards for place in card.covered_by):
        raise ValueError("a card is covered by one that is not listed")
    if min(width, height) < 1 or not math.isfinite(seconds):
        raise ValueError("an impossible size or time")
    return Detections(
        float(seconds),
        (int(width), int(height)),
        cards,
        tuple(map(_point, backs)),
        tuple(_arm(*arm) for arm in arms),
        last.blocked if last and grid is None else _grid(*grid),
    )


def _observation(found: Detections, sightings: tuple[Sighting, ...], plane: Line, held: int) -> Observation:
    distance, x, y, focal, barrel = map(float, plane)
    if not (1 < distance < 1e6 and math.hypot(x, y) < 1.5 and 0.1 < focal < 100 and 0 <= barrel < 1):
        raise ValueError("an impossible plane")
    table = Plane(found.size, distance, (x, y), focal, barrel)
    return Observation(
        found.seconds, found.size, sightings, found.backs, found.arms, found.blocked, table, int(held)
    )


def _reading(
    outline: Floats, indices: Floats, odds: Floats, confidence: float, exposed: float, covered_by: list[int]
) -> CardReading:
    if len(outline) < 4 or not len(indices) or len(odds) != len(CARD_NAMES):
        raise ValueError("a card's numbers are incomplete")
    return CardReading(outline, indices, odds, float(confidence), float(exposed), (*covered_by,))


def _numbers(text: str) -> Floats:
    numbers = np.frombuffer(b64decode(text), "<f4").astype(float)
    if not np.isfinite(numbers).all():
        raise ValueError("an impossible number")
    return numbers


def _homography(text: str | None) -> Floats | None:
    return None if text is None else _numbers(text).reshape(3, 3)


def _point(point: list[float]) -> Point:
    x, y = map(float, point)
    if not math.isfinite(x + y):
        raise ValueError("an impossible place")
    return x, y


def _arm(
    entry: list[float], tip: list[float], track: int | None = None, towards_seat: list[float] | None = None
) -> Arm:
    seat = None if towards_seat is None else _point(towards_seat)
    return Arm(_point(entry), _point(tip), None if track is None else int(track), seat)


def _grid(rows: int, columns: int, text: str) -> Floats:
    if min(rows, columns) < 1:
        raise ValueError("the grid is empty")
    bits = np.unpackbits(np.frombuffer(b64decode(text), np.uint8))
    return bits[: rows * columns].reshape(rows, columns).astype(bool)
