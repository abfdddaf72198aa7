"""Telling the players, in plain words, what is wrong with the camera's view."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import median

import cv2
import numpy as np

from models.arrays import Floats, Picture, sides, squeeze
from models.reader import Reader
from models.reading import CardReading
from vision.stills.groups import connected

_LEAST_CARD_PIXELS = 120
"""On a card this tall, a standard index is about 22 pixels. docs/camera.md has the measured limits."""

_DARKEST_PAPER, _DARKEST_TABLE = 75, 30
_BURNT, _GLARE_SHARE = 250, 0.004
_MOST_BLUR_CARD_HEIGHTS = 0.0115
_STEEPEST_DEGREES = 42


@dataclass(frozen=True)
class Finding:
    code: str
    text: str


@dataclass(frozen=True)
class CameraCheck:
    """No findings means that the view is good. `cards` lie in the picture with any mirroring undone."""

    findings: tuple[Finding, ...]
    mirrored: bool
    cards: tuple[CardReading, ...]


def check_camera(picture: Picture, reader: Reader) -> CameraCheck:
    """Judge a view that has a few cards lying face up in it."""
    flipped = cv2.flip(picture, 1)
    as_is, in_mirror = reader.read(picture), reader.read(flipped)
    # An ace or an eight reads the same both ways, so only the balance tells.
    mirrored = sum(card.sure for card in in_mirror) > sum(card.sure for card in as_is)
    cards = [card for card in (in_mirror if mirrored else as_is) if card.confidence > 0.4]
    grey = cv2.cvtColor(flipped if mirrored else picture, cv2.COLOR_BGR2GRAY)
    findings = [Finding("mirrored", "The picture is mirrored. rummycam turns it back.")] * mirrored
    findings += _findings(grey, cards) if cards else _findings_without_cards(grey)
    return CameraCheck(tuple(findings), mirrored, tuple(cards))


def check_seats(picture: Picture, cards: Sequence[CardReading], seats: int) -> Finding | None:
    """Whether one card at each seat is in view, with room around it for a meld."""
    sure = [card for card in cards if card.sure]
    heights = [sides(card.outline)[1] for card in sure]
    places = connected(
        len(sure), lambda a, b: bool(np.hypot(*(sure[a].centre - sure[b].centre)) < heights[a])
    )
    if len(places) < seats:
        text = "Put one face up where each player will lay melds, and move the camera until it sees them all."
        return Finding("seats", f"Cards are in view at {len(places)} of {seats} seats. {text}")
    if any((card.outline < 0).any() or (card.outline > picture.shape[1::-1]).any() for card in sure):
        return Finding("seats", "A card is cut by the edge of the picture. Move it in, or raise the camera.")
    return None


_TOO_DARK = Finding("dark", "Too dark. Put on more light.")
_GLARE = Finding("glare", "Glare is washing out part of the table. Move the lamp to one side.")


def _findings_without_cards(grey: Picture) -> list[Finding]:
    if np.percentile(grey, 99) < _DARKEST_TABLE:
        return [_TOO_DARK]
    text = "No card can be read. Lay a few face up; if some are there, move the camera closer or focus it."
    return [Finding("no_cards", text)]


def _findings(grey: Picture, cards: list[CardReading]) -> Iterator[Finding]:
    if median(sides(card.outline)[1] for card in cards) < _LEAST_CARD_PIXELS:
        yield Finding("far", "Too far. Move the camera closer, so that the cards look larger.")
    faces = [_pixels(grey, card.outline) for card in cards]
    paper = median(float(np.percentile(face, 80)) for face in faces)
    if paper < _DARKEST_PAPER:
        yield _TOO_DARK
    if _has_glare(grey, cards, paper):
        yield _GLARE
    if median(_blur_pixels(grey, card) / sides(card.outline)[1] for card in cards) > _MOST_BLUR_CARD_HEIGHTS:
        yield Finding("focus", "Out of focus. Focus the camera on the table, or wipe its lens.")
    if median(squeeze(card.outline)[0] for card in cards) > 1 / np.cos(np.radians(_STEEPEST_DEGREES)):
        yield Finding("steep", "Too steep. Put the camera higher, looking more straight down.")


def _pixels(grey: Picture, outline: Floats) -> Picture:
    mask = np.zeros_like(grey)
    cv2.fillConvexPoly(mask, outline.round().astype(np.int32), 1)
    return np.asarray(grey[mask > 0] if mask.any() else grey.ravel())


def _has_glare(grey: Picture, cards: list[CardReading], paper: float) -> bool:
    """Glare is a burnt-out patch brighter than card. If the cards are burnt out too, only the table tells."""
    burnt = (grey >= _BURNT).astype(np.uint8)
    if paper > _BURNT - 10:
        for card in cards:
            cv2.fillConvexPoly(burnt, (card.centre + 1.2 * (card.outline - card.centre)).astype(np.int32), 0)
    return bool(cv2.erode(burnt, np.ones((5, 5), np.uint8)).mean() > _GLARE_SHARE)


def _blur_pixels(grey: Picture, card: CardReading) -> float:
    """The spread of the sharpest edge near an index, from how much a known blur flattens it."""
    side = max(16, round(0.4 * sides(card.outline)[1]))
    patch = cv2.getRectSubPix(grey, (side, side), card.indices[0].tolist()).astype(np.float32)
    least, most = 0.8, 2.0
    slopes = []
    for added in (least, most):
        soft = cv2.GaussianBlur(patch, (0, 0), added)
        slopes.append(np.percentile(np.hypot(*np.gradient(soft)), 99.5) + 1e-3)
    ratio = max(1.01, float(slopes[0] / slopes[1]) ** 2)
    return float(np.sqrt(max(0.0, (most**2 - ratio * least**2) / (ratio - 1))))
