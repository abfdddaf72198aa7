"""`rummycam read`: name the cards in photos."""

import json
from argparse import Namespace
from glob import glob
from itertools import count
from os.path import lexists
from pathlib import Path
from typing import Any

import cv2

from models.arrays import Picture
from models.cards.reader import Reader
from models.cards.reading import CardReading
from models.photo import PhotoError
from models.runtime import WeightsError
from rummycam.errors import BAD_INPUT, UserError, complain, printable
from rummycam.rule_flags import rules_in
from scorekeeper.rules.cards import JOKER
from scorekeeper.rules.photos import Photo, PhotoDoubt
from vision.photos.groups import Group
from vision.photos.photo_reading import PhotoReading, advice_on
from vision.photos.photo_series import PhotoSeries
from vision.photos.pictures import annotated


def read(arguments: Namespace) -> int:
    rules = rules_in(arguments)
    images = [image for pattern in arguments.images for image in _expanded(pattern)]
    copies = _Copies(arguments.annotate) if arguments.annotate else None
    try:
        series = PhotoSeries(images, Reader(), rules)
    except WeightsError as error:
        raise UserError(str(error)) from error
    status = 0
    for image, reading in zip(images, series.readings(), strict=True):
        if isinstance(reading, PhotoError):
            status = BAD_INPUT
            complain(str(reading))
            if arguments.json:
                print(json.dumps({"image": image, "error": str(reading)}), flush=True)
            continue
        found = _found(image, reading)
        print(json.dumps(found) if arguments.json else _as_text(found, reading.photo), flush=True)
        if copies:
            copies.save(image, annotated(reading.picture, reading.readings))
    return status


def _expanded(pattern: str) -> list[str]:
    """Windows' shells leave *.jpg for the program to expand."""
    return [pattern] if lexists(pattern) else sorted(glob(pattern)) or [pattern]  # noqa: PTH207


class _Copies:
    """Saves marked-up copies under the photos' names, but never over another file."""

    def __init__(self, folder: Path) -> None:
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise UserError(f"{folder}: cannot make this folder: {error.strerror}") from error
        self._folder = folder

    def save(self, image: str, picture: Picture) -> None:
        endings = ("" if number == 1 else f"-{number}" for number in count(1))
        paths = (self._folder / f"{Path(image).stem}-read{ending}.jpg" for ending in endings)
        path = next(path for path in paths if not lexists(path))
        path.write_bytes(cv2.imencode(".jpg", picture)[1].tobytes())


def _found(image: str, reading: PhotoReading) -> dict[str, Any]:
    lists: dict[str, list[dict[str, Any]]] = {"cards": [], "unsure": [], "jokers": [], "unknown": []}
    pairs = zip(reading.photo.cards, reading.readings, strict=True)
    for shown, read in sorted(pairs, key=lambda pair: -pair[1].confidence):
        place = {"confidence": round(float(read.confidence), 4), "at": _at(read, reading)}
        if shown.card is None:
            lists["unknown"].append({"at": place["at"]})
        if shown.card is JOKER:
            lists["jokers"].append(place)
        elif read.confidence:
            lists["unsure" if shown.doubt else "cards"].append({"card": read.name, **place})
    return {
        "image": image,
        **lists,
        "groups": [_group(group) for group in reading.groups],
        "mirrored": reading.photo.mirrored,
        "warnings": reading.warnings,
    }


def _at(read: CardReading, reading: PhotoReading) -> list[int]:
    """In the photo as it was given, even if it was turned back to be read."""
    x, y = (round(float(pixel)) for pixel in read.indices[0])
    return [reading.picture.shape[1] - 1 - x if reading.photo.mirrored else x, y]


def _group(group: Group) -> dict[str, Any]:
    problem = group.problem.reason if group.problem else None
    return {"cards": [str(card) for card in group.cards], "meld": group.kind, "problem": problem}


def _as_text(found: dict[str, Any], photo: Photo) -> str:
    total = sum(shown.counted and not shown.doubt for shown in photo.cards)
    lines = [f"{printable(found['image'])}: {total or 'no'} card{'' if total == 1 else 's'}"]
    for group in found["groups"]:
        verdict = group["meld"] or f"not a meld: {group['problem']}"
        lines.append(f"  {' '.join(group['cards'])}" + (f": {verdict}" if len(group["cards"]) > 1 else ""))
    if found["unsure"]:
        doubts = (f"{card['card']} ({card['confidence']:.0%})" for card in found["unsure"])
        lines.append(f"  unsure: {', '.join(doubts)}")
    reasons = [
        photo.warning(shown) for shown in photo.cards if shown.doubt is PhotoDoubt.LETTER or not shown.counted
    ]
    return "\n".join([*lines, *(f"  {words}" for words in (*reasons, *advice_on(photo)))])
