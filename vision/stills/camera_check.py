"""Telling the players, in plain words, what is wrong with the camera's view."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import fmean, median

import cv2
import numpy as np
from numpy.typing import NDArray

from models.arrays import Picture
from models.reader import Reader
from models.reading import CardReading
from vision.frame import Frame
from vision.observation import Observation
from vision.observing.observer import Observer
from vision.observing.plane import CARD_MM, Plane
from vision.stills import lighting
from vision.stills.mirror import flipped, reads_better
from vision.stills.seats import Seat, seats_in_play, seats_of_cards

_LEAST_CARD_PIXELS, _AMPLE_CARD_PIXELS = 85, 120
"""On cards this tall, a standard index is about 16 and 22 pixels. docs/camera.md has the measured limits."""

_LEAST_SHARE_SURE = 0.8
"""Between those two sizes it depends on the deck's indices, so the cards are judged by how well they read."""

_STEEPEST_DEGREES = 55

_SETTLE_SECONDS = 2.0
"""An observer that has watched for less than this may not yet know which cards lie."""

_MOST_OUT_OF_FRAME, _MOST_HIDDEN = 0.3, 0.6
"""Shares of a seat's room for melds. Its own player's resting hand hides less than the second."""

_LEAST_CONFIDENCE = 0.4

_SIDES = ("top", "top right", "right", "bottom right", "bottom", "bottom left", "left", "top left")


@dataclass(frozen=True)
class Finding:
    code: str
    text: str
    harmless: bool = False
    """Nothing has to be moved for it."""


_MIRRORED = Finding("mirrored", "The picture is mirrored. rummycam turns it back.", harmless=True)
_TOO_DARK = Finding("dark", "Too dark. Put on more light.")
_PARTLY_DARK = Finding("partly_dark", "Part of the table is too dark. Light it evenly.")
_GLARE = Finding("glare", "Glare is washing out part of the table. Move the lamp to one side.")
_TOO_FAR = Finding("far", "Too far. Move the camera closer, so that the cards look larger.")
_TOO_STEEP = Finding("steep", "Too steep. Put the camera higher, looking more straight down.")
_OUT_OF_FOCUS = Finding("focus", "Out of focus. Focus the camera on the table, or wipe its lens.")
_NO_CARDS = Finding(
    "no_cards",
    "No card can be read. Lay a few face up; if some are there, move the camera closer or focus it.",
)
_NONE_LYING = Finding(
    "none_lying",
    "No card is seen lying on the table. Lay a few flat; if some are there, put the camera higher.",
)
_HELD = Finding(
    "held",
    "The camera can see into someone's hand. You can play on: held cards are blanked and never named.",
    harmless=True,
)
_CUT_BY_EDGE = Finding("seats", "A card is cut by the edge of the picture. Move it in, or raise the camera.")


@dataclass(frozen=True)
class Orientation:
    """Which way round a frame reads, and the frame put right. It is unblanked, and only for measuring."""

    mirrored: bool
    picture: Picture
    legible: tuple[CardReading, ...]
    """Held cards too."""


@dataclass(frozen=True, eq=False)
class CameraCheck:
    """No findings means that the view is good."""

    findings: tuple[Finding, ...]
    seen: Observation
    blocked: NDArray[np.bool_]
    """The places that were blocked for most of the time."""
    seats: tuple[Seat, ...]


def orientation(picture: Picture, reader: Reader, mirrored: bool = False) -> Orientation:
    """Where no card can be read either way round, `mirrored` stands."""
    pictures = picture, flipped(picture)
    # The game may be going on, and a thorough reading would starve its observer.
    readings = [[c for c in reader.glance(each) if c.confidence > _LEAST_CONFIDENCE] for each in pictures]
    if any(card.sure for cards in readings for card in cards):
        mirrored = reads_better(readings[1], readings[0])
    return Orientation(mirrored, pictures[mirrored], tuple(readings[mirrored]))


def settled(recent: Sequence[Observation]) -> bool:
    """Whether these observations span long enough to be judged."""
    return bool(recent) and recent[-1].seconds - recent[0].seconds >= _SETTLE_SECONDS


def observe_still(picture: Picture, observer: Observer) -> Observation:
    """What a new observer makes of a picture that stays as it is."""
    return [observer.observe(Frame(picture, step * _SETTLE_SECONDS / 8)) for step in range(17)][-1]


def check_camera(
    upright: Orientation,
    recent: Sequence[Observation],
    learned: Sequence[float | None] = (),
    seats_wanted: int | None = None,
) -> CameraCheck:
    """Judge a view that has a few cards lying face up in it, by its last frame and its `recent` observations.

    `learned` are the tracker's seats. With `seats_wanted`, a card is expected at each of that many instead.
    """
    seen = recent[-1]
    plane = seen.plane or Plane.overhead(seen.size, max(seen.size) / 14)
    grids = [each.blocked for each in recent if each.blocked.shape == seen.blocked.shape]
    blocked = np.mean(grids, axis=0) > 0.5
    seats = (
        seats_of_cards(seen, plane, seats_wanted) if seats_wanted else seats_in_play(recent, plane, learned)
    )
    if not any(each.cards for each in recent):  # the plane may be a guess, so nothing is placed on it
        seen, seats = replace(seen, plane=None), []
    findings = [_MIRRORED] if upright.mirrored else []
    findings += _about_the_picture(upright, seen, plane)
    if fmean(each.held > 0 for each in recent) > 0.5:
        findings.append(_HELD)
    findings += _about_blind_spots(replace(seen, blocked=blocked), seats)
    if seats_wanted:
        findings += _about_seat_cards(seen, len(seats), seats_wanted)
    return CameraCheck(tuple(dict.fromkeys(findings)), seen, blocked, tuple(seats))


def _about_the_picture(upright: Orientation, seen: Observation, plane: Plane) -> Iterator[Finding]:
    grey = cv2.cvtColor(upright.picture, cv2.COLOR_BGR2GRAY)
    cards = [card for card in seen.cards if card.confidence > _LEAST_CONFIDENCE]
    area = lighting.playing_area(grey, plane)
    dark, glare = lighting.is_dark(grey, cards), lighting.has_glare(grey, upright.legible, area)
    if dark:
        yield _TOO_DARK
    elif cards and lighting.is_partly_dark(grey, cards, area):
        yield _PARTLY_DARK
    if glare:
        yield _GLARE
    if not cards:
        if not (dark or glare):
            yield _NONE_LYING if upright.legible else _NO_CARDS
        return
    if _too_far(seen.cards):
        yield _TOO_FAR
    if lighting.is_out_of_focus(grey, cards):
        yield _OUT_OF_FOCUS
    if round(plane.tilt_degrees) > _STEEPEST_DEGREES:
        yield _TOO_STEEP


def _too_far(cards: Sequence[CardReading]) -> bool:
    # By area, since a slanting view squeezes a card one way only.
    area = median(card.area for card in cards if card.confidence > _LEAST_CONFIDENCE)
    pixels = math.sqrt(area * CARD_MM[1] / CARD_MM[0])
    read_well = fmean(card.sure for card in cards) >= _LEAST_SHARE_SURE
    return pixels < (_LEAST_CARD_PIXELS if read_well else _AMPLE_CARD_PIXELS)


def _about_blind_spots(seen: Observation, seats: Sequence[Seat]) -> Iterator[Finding]:
    nothing_blocked = replace(seen, blocked=np.zeros((1, 1), bool))
    for seat in seats:
        x, y = seat.spots.mean(0) / seen.size - 0.5
        room = f"The room for melds at the {_SIDES[round(math.degrees(math.atan2(x, -y)) / 45) % 8]}"
        if nothing_blocked.blocked_share(seat.spots) > _MOST_OUT_OF_FRAME:
            yield Finding(
                "out_of_frame", f"{room} runs out of the picture. Raise the camera, or turn it that way."
            )
        elif seen.blocked_share(seat.spots) > _MOST_HIDDEN:
            yield Finding("hidden", f"{room} is hidden. Keep it clear, or put the camera higher.")


def _about_seat_cards(seen: Observation, found: int, wanted: int) -> Iterator[Finding]:
    if found < wanted:
        text = "Put one face up where each player will lay melds, and move the camera until it sees them all."
        yield Finding("seats", f"Cards are in view at {found} of {wanted} seats. {text}")
    elif any(
        (card.outline < 0).any() or (card.outline > seen.size).any() for card in seen.cards if card.sure
    ):
        yield _CUT_BY_EDGE
