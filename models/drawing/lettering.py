"""A stroke alphabet for card indices, with the forms that card makers use and text fonts lack."""

from collections.abc import Mapping
from itertools import pairwise

import cv2
import numpy as np

from models.arrays import Floats, Picture
from models.drawing.ink import sized, trimmed
from models.drawing.rng import Rng

Alphabet = Mapping[str, Picture]
"""A mask for each character."""

# Each character lists its variant forms. A form is strokes parted by ";", and a stroke is points
# "xy" on a 0-9 grid. "~" rounds a stroke's corners, and "_" marks a serif, which may be left off.
_RING = "~ 40 90 99 09 00 40 50"
_FORMS = {
    "A": ["09 40 50 99; 26 76; _ 09 29; _ 79 99", "19 40 89; 26 76; _ 09 39; _ 69 99"],
    "2": ["~ 02 00 90 94 06 09; 09 99; _ 99 97", "~ 02 00 90 94 09; 09 99; _ 99 97"],
    "3": [
        "00 90 43; ~ 43 93 99 09 07; _ 00 02",
        "~ 02 00 80 84 34; ~ 34 94 99 09 07",
        "00 90 44; ~ 34 94 99 09 08",
    ],
    "4": ["79 70 06 96; _ 59 99", "79 70 07 97; _ 59 99", "79 73; 50 07 97; _ 59 99"],
    "5": [
        "80 10 04; ~ 04 33 93 99 09 07",
        "90 00 04; ~ 04 94 99 09 07",
        "90 20 14; ~ 14 93 99 19 08",
        "80 10 13; ~ 13 83 89 09 06",
    ],
    "6": ["~ 81 80 00 09 99 94 04 06", "~ 70 10 05 09 99 93 03 06"],
    "7": ["00 90 39; _ 00 02", "00 90; ~ 90 45 49; _ 00 02"],
    "8": ["~ 44 14 10 80 84 44; ~ 44 04 09 99 94 44"],
    "9": ["~ 18 19 99 90 00 05 95 93", "~ 29 89 94 90 00 06 96 93"],
    "0": [_RING],
    "O": [_RING],
    "1": ["50 59", "50 59; 32 50; _ 39 79", "50 59; _ 30 70; _ 39 79"],
    "J": ["~ 70 79 09 06; _ 40 90", "~ 70 79 09 07; _ 20 90", "~ 60 69 09; _ 30 90"],
    "Q": [
        "~ 40 80 88 08 00 40; 46 99",
        "~ 40 80 88 18 10 40; ~ 06 45 69 99",
        "~ 40 90 97 07 00 40; ~ 47 49 99",
        "~ 40 80 89 09 00 40; ~ 36 66 79 99",
        "~ 40 80 89 19 10 40; ~ 06 36 56 79 98",
        "~ 40 80 89 19 10 40; ~ 17 35 66 79 99",
        "~ 40 80 88 08 00 40; ~ 28 58 69 99",
        "~ 40 90 98 08 00 40; 56 59",
    ],
    "K": [
        "10 19; 80 16; 44 89; _ 00 30; _ 09 39; _ 60 90; _ 69 99",
        "10 19; 80 24 89; _ 00 30; _ 09 39; _ 60 90; _ 69 99",
    ],
    "B": [
        "10 19; ~ 10 80 84 14; ~ 14 94 99 19; _ 00 10; _ 09 19",
        "00 09; ~ 00 80 84 34; ~ 34 94 99 09",
        "20 29; ~ 00 90 94 24; ~ 24 94 99 09",
    ],
    "D": ["10 19; ~ 10 90 99 19; _ 00 10; _ 09 19"],
    "E": ["90 10 19 99; 14 64; _ 00 10; _ 09 19; _ 90 92; _ 99 97"],
    "R": ["10 19; ~ 10 90 95 15; 55 89; _ 00 10; _ 09 39"],
    "V": ["10 49 59 80; _ 00 30; _ 60 90"],
    "n": ["10 19; ~ 13 40 80 85 89; _ 09 39; _ 69 99"],
}
_RARER_FORMS = {
    "H": ["10 19; 80 89; 14 84; _ 00 30; _ 09 39; _ 60 90; _ 69 99"],
    "T": ["00 90; 50 59; _ 00 02; _ 90 92; _ 39 79", "00 80; 40 49; _ 00 03; _ 80 83; _ 29 69"],
    "Д": [
        "09 07 97 99; 30 80 87; ~ 30 35 17; _ 20 90",
        "09 08 98 99; 30 70 78; ~ 30 36 18; _ 10 90",
        "09 07 97 99; 17 40 50 87",
        "09 08 98 99; 18 50 88",
        "09 08 98 99; 18 40 70 78",
    ],
    "W": ["00 29 42 79 90; _ 00 20; _ 70 90"],
}
_WIDTH, _HEIGHT, _MARGIN = 54, 96, 14


def draw_alphabet(rng: Rng, *, rarer: bool = False) -> Alphabet:
    """Draw the index characters in one random weight and style, with the `rarer` ones if asked."""
    weight, serifs, roundness = rng.whole(7, 18), rng.chance(0.65), rng.between(16, 40)
    alphabet = {}
    for character, forms in (_FORMS | _RARER_FORMS if rarer else _FORMS).items():
        mask = np.zeros((_HEIGHT + 2 * _MARGIN, _WIDTH + 2 * _MARGIN), np.uint8)
        for stroke in rng.pick(forms).split(";"):
            words = stroke.split()
            if words[0] == "_" and not serifs:
                continue
            points = np.array([(int(w[0]), int(w[1])) for w in words if len(w) == 2], float)
            points = points * (_WIDTH / 9, _HEIGHT / 9) + _MARGIN
            if words[0] == "~":
                points = _rounded(points, roundness)
            thickness = max(4, round(weight * 0.7)) if words[0] == "_" else weight
            cv2.polylines(mask, [points.round().astype(np.int32)], False, 255, thickness, cv2.LINE_AA)
        alphabet[character] = trimmed(mask)
    return alphabet


def _rounded(points: Floats, radius: float) -> Floats:
    """Replace each inner corner of a path with a curve."""
    along = np.linspace(0, 1, 8)[:, None]
    path = [points[:1]]
    for (before, corner), after in zip(pairwise(points), points[2:], strict=False):
        start, end = (
            corner + (other - corner) * min(0.5, radius / np.hypot(*(other - corner)))
            for other in (before, after)
        )
        path.append((1 - along) ** 2 * start + 2 * along * (1 - along) * corner + along**2 * end)
    return np.vstack([*path, points[-1:]])


def spell(glyph: str, alphabet: Alphabet, rng: Rng) -> Picture:
    """Return the mask of a rank such as "7" or "10", 100 pixels tall."""
    gap = np.zeros((100, rng.whole(3, 14)), np.uint8)
    if glyph == "10":
        one = alphabet["1"]
        if rng.chance(0.4):
            one = np.full((100, rng.whole(8, 17)), 255, np.uint8)
        one = sized(one, min(34, 100 * one.shape[1] / one.shape[0]), 100)
        return np.hstack([one, gap, sized(alphabet[rng.pick("00O")], rng.between(40, 62), 100)])
    if glyph == "Kn":
        small = np.pad(sized(alphabet["n"], rng.between(36, 58), 66), ((34, 0), (0, 0)))
        return np.hstack([sized(alphabet["K"], 66, 100), gap[:, :5], small])
    if glyph == "1":
        return sized(alphabet["1"], min(62, 100 * alphabet["1"].shape[1] / alphabet["1"].shape[0]), 100)
    return sized(alphabet[glyph], 70, 100)
