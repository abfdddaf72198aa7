"""Inventing jokers: a figure, and in the corners a word, a star or a monogram.

A joker has no rank and suit, so its index is the first mark in the corner and the place below that mark.
"""

import cv2
import numpy as np

from models.arrays import Picture
from models.cards.labels import JOKER
from models.drawing import faces
from models.drawing.faces import HEIGHT, Corner, Face
from models.drawing.ink import paint, sized, trimmed
from models.drawing.rng import Colour, Rng
from models.training.typefaces import RUSSIAN_JOKER, Typeface

Mark = tuple[Picture, tuple[float, float], float]
"""A mask at the size it is printed, the centre of its first sign in it, and the gap of its index."""


def draw_joker(width: int, typeface: Typeface, colour: Colour, figure: Picture | None, rng: Rng) -> Face:
    """Draw a joker. `figure` is a card whose middle is borrowed."""
    picture = faces.blank(width)
    _print_figure(picture, figure, rng)
    if rng.chance(0.3):
        title = _across(_letters(typeface, rng.between(18, 36), rng), rng)[0][:, : width - 70]
        paint(picture, title, (width / 2, rng.between(235, 300)), colour)
    if rng.chance(0.2):
        inset = rng.whole(14, 46)
        cv2.rectangle(picture, (inset, inset), (width - inset, HEIGHT - inset), rng.colour(0, 160), 1)
    mark, margins = _mark(typeface, rng), (rng.between(0, 20), rng.between(3, 24))
    corner, right = _print_mark(picture, mark, margins, colour, on_right=False), None
    if mark[0].shape[1] < 60 and rng.chance(0.35):
        mark = mark if rng.chance(0.7) else _mark(typeface, rng)
        if mark[0].shape[1] < 60 and mark[0].shape[0] < 150:
            right = _print_mark(picture, mark, margins, colour, on_right=True)
    return Face(faces.cut_out(picture, rng.between(130, 245)), corner, JOKER, right_corner=right)


def star(rng: Rng) -> Picture:
    """Return a star: solid or hollow, and bare, ringed or cut out of a disc."""
    mask, middle = np.zeros((128, 128), np.uint8), (64, 64)
    tips, waist = rng.pick([5] * 8 + [6, 6, 8]), rng.between(0.36, 0.56)
    turns = np.arange(2 * tips) * np.pi / tips
    reach, ink, setting = 60.0, 255, rng.pick(["bare"] * 5 + ["ring"] * 2 + ["disc"] * 3)
    if setting != "bare":
        cv2.circle(mask, middle, 57, 255, rng.whole(4, 12) if setting == "ring" else -1, cv2.LINE_AA)
        reach, ink = rng.between(38, 56), 255 * (setting == "ring")
        if setting == "disc" and rng.chance(0.35):
            cv2.circle(mask, middle, 49, 0, 3, cv2.LINE_AA)
            reach = min(reach, 44)
    spokes = np.column_stack([np.sin(turns), -np.cos(turns)]) * np.tile([1, waist], tips)[:, None]
    outline = (middle + reach * spokes).astype(np.int32)
    if setting != "disc" and rng.chance(0.2):
        cv2.polylines(mask, [outline], True, ink, rng.whole(4, 9), cv2.LINE_AA)
        for tip in range(0, 2 * tips, 2) if rng.chance(0.5) else ():
            cv2.fillPoly(mask, [np.array([middle, *outline[tip : tip + 2]], np.int32)], ink, cv2.LINE_AA)
    else:
        cv2.fillPoly(mask, [outline], ink, cv2.LINE_AA)
    return trimmed(mask)


def _cap(rng: Rng) -> Picture:
    """Return a jester's cap with bells, over a face or by itself."""
    mask = np.zeros((128, 128), np.uint8)
    for x, y in ((14, rng.whole(30, 60)), (rng.whole(50, 78), 10), (114, rng.whole(30, 60))):
        horn = np.array([(40, 74), ((x + 64) // 2 - 8, min(y, 40) - 6), (x, y), (88, 74)], np.int32)
        cv2.fillPoly(mask, [horn], 255, cv2.LINE_AA)
        cv2.circle(mask, (x, y), rng.whole(5, 9), 255, -1, cv2.LINE_AA)
    if rng.chance(0.6):
        cv2.ellipse(mask, (64, 92), (24, 30), 0, 0, 360, 255, 5, cv2.LINE_AA)
        cv2.ellipse(mask, (64, 98), (13, 11), 0, 0, 180, 255, 4, cv2.LINE_AA)
        for x in (54, 74):
            cv2.circle(mask, (x, 87), 4, 255, -1, cv2.LINE_AA)
    return trimmed(mask)


def _mark(typeface: Typeface, rng: Rng) -> Mark:
    kind = rng.pick(["down"] * 8 + ["sign"] * 6 + ["sign and word"] * 2 + ["across", "sideways", "J"] * 2)
    size = rng.ratio(16, 46)
    if kind == "down":
        letters = _letters(typeface, size, rng)
        return _stacked(letters, rng.between(-1, 8), min(48, max(30, 1.6 * size)))
    if kind == "across":
        return _across(_letters(typeface, rng.between(17, 32), rng), rng)
    if kind == "sideways":
        word = np.rot90(_across(_letters(typeface, size, rng), rng)[0], rng.pick([1, 3, 3]))
        return word, (word.shape[1] / 2, 0.4 * size), 36
    if kind == "J":
        size = rng.between(26, 46)
        letter = sized(typeface.masks["J"], size * rng.between(0.45, 0.8), size)
        below = [sized(star(rng), size * 0.7, size * 0.7)] * rng.chance(0.55)
        return _stacked([letter, *below], rng.between(2, 9), size)
    size = rng.between(22, 48 if kind == "sign" else 34)
    sign = rng.pick([star(rng)] * 7 + [_cap(rng), _monogram(typeface, rng)])
    sign = sized(sign, size * sign.shape[1] / sign.shape[0], size)
    below = _letters(typeface, rng.between(15, 26), rng) if kind == "sign and word" else []
    return _stacked([sign, *below], rng.between(2, 8), max(32, size))


def _monogram(typeface: Typeface, rng: Rng) -> Picture:
    """Return a dollar sign, or the U over an S that it comes from."""
    if not typeface.has("$US"):
        return star(rng)
    if rng.chance(0.5):
        return typeface.masks["$"]
    letter_u = np.pad(sized(typeface.masks["U"], 44, 100), ((0, 0), (15, 15)))
    return np.asarray(np.maximum(letter_u, np.pad(sized(typeface.masks["S"], 74, 70), ((15, 15), (0, 0)))))


def _letters(typeface: Typeface, height: float, rng: Rng) -> list[Picture]:
    words = ["JOKER"] * 8 + ["Joker"] * 3 + ["joker", "JOLLY", RUSSIAN_JOKER]
    word = rng.pick([word for word in words if typeface.has(word)])
    scale, stretch = height / len(typeface.masks["K"]), rng.ratio(0.7, 1.35)
    masks = [typeface.masks[letter] for letter in word]
    if rng.chance(0.3):
        masks = [cv2.dilate(np.pad(mask, 3), np.ones((5, 7), np.uint8)) for mask in masks]
    scales = [scale * rng.pick([1, 1, 1, 1.3])] + [scale] * (len(word) - 1)
    return [sized(m, m.shape[1] * k * stretch, len(m) * k) for m, k in zip(masks, scales, strict=True)]


def _stacked(signs: list[Picture], spacing: float, gap: float) -> Mark:
    width, below = max(sign.shape[1] for sign in signs), max(0, round(spacing))
    spare = [width - sign.shape[1] for sign in signs]
    rows = [np.pad(sign, ((0, below), (n // 2, n - n // 2))) for sign, n in zip(signs, spare, strict=True)]
    return np.vstack(rows), (width / 2, len(signs[0]) / 2), gap


def _across(letters: list[Picture], rng: Rng) -> Mark:
    height, spacing = max(map(len, letters)), rng.whole(0, 3)
    word = np.hstack([np.pad(letter, ((height - len(letter), 0), (0, spacing))) for letter in letters])
    return word, (letters[0].shape[1] / 2, height / 2), 36


def _print_mark(
    picture: Picture, mark: Mark, margins: tuple[float, float], colour: Colour, *, on_right: bool
) -> Corner:
    """Print a mark at both ends of the card. The corner is given as if it were on the left."""
    (mask, (x, y), gap), (left, top) = mark, margins
    height, width = mask.shape
    start = picture.shape[1] - left - width if on_right else left
    for side in (picture[::-1, ::-1], picture):
        side[: round(top + height) + 2, max(0, round(start) - 2) : round(start + width) + 2] = 255
        paint(side, mask, (start + width / 2, top + height / 2), colour)
    x, y, half = left + x, top + y, min(x, 14)
    return Corner(
        (x - half, y - 12, x + half, y + 12), (x - half, y + gap - 12, x + half, y + gap + 12), False
    )


def _print_figure(picture: Picture, figure: Picture | None, rng: Rng) -> None:
    if figure is None:
        colour = rng.colour(0, 200)
        faces.print_body(picture, 11, np.zeros((4, 4), np.uint8), colour, rng.between(45, 70), rng)
        return
    height, width = figure.shape[:2]
    # Only the middle is borrowed, so the corners of every joker in the art stay unseen, to measure with.
    middle = figure[round(0.19 * height) : round(0.81 * height), round(0.2 * width) : round(0.8 * width)]
    size = round(picture.shape[1] * rng.between(0.55, 0.9)), round(HEIGHT * rng.between(0.55, 0.9))
    middle = sized(middle[:, :: rng.pick([1, -1]), rng.numpy.permutation(3)], *size)
    paper = np.percentile(middle[::5, ::5].reshape(-1, 3), 92, axis=0)
    middle = cv2.transform(middle, np.diag(255 / np.maximum(paper, 1)))
    if rng.chance(0.3):
        middle[:] = middle.mean(2, keepdims=True)
    ragged = cv2.resize(rng.numpy.uniform(0.7, 1.3, (9, 7)), size, interpolation=cv2.INTER_CUBIC)
    across, down = np.meshgrid(np.linspace(-1, 1, size[0]), np.linspace(-1, 1, size[1]))
    middle[np.hypot(across, down) > ragged] = 255
    left, top = (picture.shape[1] - size[0]) // 2, (HEIGHT - size[1]) // 2
    picture[top : top + size[1], left : left + size[0]] = middle
