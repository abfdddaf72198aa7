"""Card faces and backs, drawn from a deck's style."""

from dataclasses import dataclass
from functools import cache, cached_property

import cv2
import numpy as np

from models.arrays import Picture
from models.drawing.ink import Box, paint, sized
from models.drawing.rng import Colour, Rng

HEIGHT = 350
"""Every face is this many pixels tall."""

POKER_WIDTH, BRIDGE_WIDTH = 250, 226

_COURT_COLOURS = ((40, 40, 205), (50, 195, 240), (140, 70, 30), (25, 25, 25), (250, 250, 250))
_SIDE_ROWS = {4: 2, 5: 2, 6: 3, 7: 3, 8: 3, 9: 4, 10: 4}
_MIDDLE_PIPS = {2: (0, 1), 3: (0, 0.5, 1), 5: (0.5,), 7: (0.25,), 8: (0.25, 0.75), 9: (0.5,)}
_MIDDLE_PIPS[10] = (0.17, 0.83)


@dataclass(frozen=True)
class Corner:
    """Where an index is printed, as the top-left one of an upright card."""

    rank: Box
    suit: Box
    all_four: bool
    beside: bool = False


@dataclass(frozen=True, eq=False)
class Face:
    """One side of a card. A back has no corner. `right_corner` is for a right one unlike the left."""

    picture: Picture
    corner: Corner | None = None
    glyph: str = ""
    suit: str = ""
    is_back: bool = False
    right_corner: Corner | None = None
    stands_for: str = ""
    """The rank, where the glyph is another country's letter."""

    @property
    def width(self) -> int:
        return int(self.picture.shape[1])

    @cached_property
    def half_size(self) -> Picture:
        return sized(self.picture, self.width / 2, HEIGHT / 2)


@dataclass(frozen=True)
class IndexStyle:
    """The sizes of an index, in pixels of the face."""

    rank_height: float = 38
    rank_width: float = 25
    suit_height: float = 27
    suit_width: float = 24
    left: float = 9
    top: float = 15
    gap: float = 6
    all_four: bool = False
    beside: bool = False

    @property
    def column(self) -> float:
        """The width of the strip that the index takes."""
        return max(self.rank_width * 1.15, self.suit_width)


def blank(width: int) -> Picture:
    return np.full((HEIGHT, width, 3), 255, np.uint8)


def print_indices(picture: Picture, rank: Picture, pip: Picture, colour: Colour, style: IndexStyle) -> Corner:
    """Print two or four indices in place. `rank` keeps its own proportions."""
    rank = sized(rank, style.rank_width * rank.shape[1] / 70, style.rank_height)
    pip = sized(pip, style.suit_width, style.suit_height)
    x = max(style.left + style.column / 2, rank.shape[1] / 2 + 4)
    y = style.top + style.rank_height / 2
    suit_x, suit_y = x, y + (style.rank_height + style.suit_height) / 2 + style.gap
    if style.beside:
        suit_x, suit_y = x + (rank.shape[1] + style.suit_width) / 2 + style.gap, y
    half = max(rank.shape[1], style.suit_width) / 2 + 2
    for side in (picture[::-1, ::-1], picture):
        for shift in (picture.shape[1] - 2 * x, 0) if style.all_four else (0,):
            bottom = round(max(suit_y + style.suit_height / 2, y + style.rank_height / 2) + 3)
            side[:bottom, max(0, round(x + shift - half)) : round(suit_x + shift + half)] = 255
            rank_box = paint(side, rank, (x + shift, y), colour)
            suit_box = paint(side, pip, (suit_x + shift, suit_y), colour)
    return Corner(rank_box, suit_box, style.all_four, style.beside)


def print_body(picture: Picture, value: int, pip: Picture, colour: Colour, margin: float, rng: Rng) -> None:
    """Print the pips of a card from 1 (ace) to 10, or a court picture, inside a side margin."""
    width = picture.shape[1]
    pip_width = min(rng.between(42, 58), (width - 2 * margin) / 2.7)
    small = sized(pip, pip_width, pip_width * rng.between(1.05, 1.25))
    if value > 10:
        left, top = round(margin), round(rng.between(0.7, 1.2) * margin)
        _print_court(picture[top : HEIGHT - top, left : width - left], rng)
        for side in (picture[::-1, ::-1], picture):
            paint(side, small, (left + pip_width * 0.6, top + pip_width * 0.75), colour)
    elif value == 1:
        size = pip_width * rng.ratio(1, 2.6)
        paint(picture, sized(pip, size, size * 1.15), (width / 2, HEIGHT / 2), colour)
    else:
        edge, first_row = margin + pip_width / 2, rng.between(52, 80)
        rows = np.linspace(0, 1, _SIDE_ROWS.get(value, 0))
        places = [(x, row) for x in (edge, width - edge) for row in rows]
        for x, row in places + [(width / 2, row) for row in _MIDDLE_PIPS.get(value, ())]:
            centre = x, first_row + row * (HEIGHT - 2 * first_row)
            paint(picture, small[::-1] if row > 0.5 else small, centre, colour)


def _print_court(panel: Picture, rng: Rng) -> None:
    height, width = panel.shape[:2]
    figure = np.full_like(panel, 255)
    for _ in range(46):
        centre = np.array([rng.between(0.1, 0.9) * width, rng.between(0.22, 0.55) * height])
        shape = [(centre + rng.numpy.normal(0, width / 7, (3, 2))).astype(np.int32)]
        cv2.fillPoly(figure, shape, rng.pick(_COURT_COLOURS), cv2.LINE_AA)
        cv2.polylines(figure, shape, True, (30, 30, 30), 1, cv2.LINE_AA)
    head = round(width * 0.58), round(height * 0.18)
    cv2.circle(figure, head, width // 6, (215, 232, 250), -1, cv2.LINE_AA)
    cv2.circle(figure, head, width // 6, (110, 60, 30), 2, cv2.LINE_AA)
    crown = np.array([(-1, -0.6), (-1.2, -1.7), (-0.4, -1.2), (0, -1.8), (0.4, -1.2), (1.2, -1.7), (1, -0.6)])
    cv2.fillPoly(figure, [(crown * width / 6 + head).astype(np.int32)], _COURT_COLOURS[1], cv2.LINE_AA)
    figure[height // 2 :] = figure[::-1, ::-1][height // 2 :]
    cv2.rectangle(figure, (0, 0), (width - 1, height - 1), (120, 70, 30), 2)
    panel[:] = figure


def draw_back(width: int, rng: Rng, motif: Picture | None = None) -> Face:
    """Draw a patterned back, tiled with `motif` if one is given."""
    ground = rng.pick([(40, 35, 180), (150, 70, 25), (30, 30, 30), rng.colour(0, 200)])
    line = rng.colour(200, 255) if rng.chance(0.8) else rng.colour()
    pitch = rng.whole(6, 26) if motif is None else rng.whole(22, 50)
    tile = np.full((pitch, pitch, 3), ground, np.uint8)
    if motif is not None:
        paint(tile, sized(motif, pitch * 0.6, pitch * 0.7), (pitch / 2, pitch / 2), line)
    elif rng.chance(0.6):
        cv2.line(tile, (0, 0), (pitch, pitch), line, 1, cv2.LINE_AA)
        cv2.line(tile, (pitch, 0), (0, pitch), line, 1, cv2.LINE_AA)
    else:
        cv2.circle(tile, (pitch // 2, pitch // 2), pitch // 3, line, 1, cv2.LINE_AA)
    picture = np.tile(tile, (HEIGHT // pitch + 1, width // pitch + 1, 1))[:HEIGHT, :width].copy()
    if rng.chance(0.5):
        centre, axes = (width // 2, HEIGHT // 2), (rng.whole(25, 70), rng.whole(40, 90))
        cv2.ellipse(picture, centre, axes, 0, 0, 360, ground, -1, cv2.LINE_AA)
        cv2.ellipse(picture, centre, axes, 0, 0, 360, line, 3, cv2.LINE_AA)
    if rng.chance(0.8):
        cv2.rectangle(picture, (0, 0), (width - 1, HEIGHT - 1), (250, 250, 250), rng.whole(12, 34))
    return Face(cut_out(picture), is_back=True)


def cut_out(picture: Picture, rim_shade: float = 195) -> Picture:
    """Give a printed sheet rounded corners (as alpha) and the faint line of a card's edge."""
    alpha, rim = _card_shape(picture.shape[1])
    card = cv2.cvtColor(picture, cv2.COLOR_BGR2BGRA)
    card[rim] = rim_shade
    card[..., 3] = alpha
    return card


@cache
def _card_shape(width: int) -> tuple[Picture, tuple[Picture, ...]]:
    radius = 14
    y, x = np.mgrid[:HEIGHT, :width]
    beyond_x = np.maximum(np.abs(x - (width - 1) / 2) - (width / 2 - radius), 0)
    beyond_y = np.maximum(np.abs(y - (HEIGHT - 1) / 2) - (HEIGHT / 2 - radius), 0)
    inside = radius - np.hypot(beyond_x, beyond_y)
    return (np.clip(inside + 0.5, 0, 1) * 255).astype(np.uint8), np.nonzero(inside < 2)
