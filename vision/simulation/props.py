"""The deck, the cloth and the other things that the renderer lays out."""

from functools import cache

import cv2
import numpy as np

from models.arrays import Picture
from models.drawing.dice import Dice
from models.drawing.faces import (
    POKER_WIDTH,
    Face,
    IndexStyle,
    blank,
    cut_out,
    draw_back,
    print_body,
    print_indices,
)
from models.drawing.lettering import draw_alphabet, spell
from models.drawing.pips import draw_pip
from scorekeeper.cards import RANK_NAMES, SUIT_WORDS, Card
from vision.simulation.script import Kind, Piece

_RED, _BLACK = (35, 30, 200), (28, 24, 24)
_INDEX = IndexStyle(rank_height=44, rank_width=28, suit_height=30, suit_width=27, left=10, top=14)
_FELT = np.array([72, 108, 36])


class Props:
    """One deck, drawn card by card as they are needed."""

    def __init__(self, seed: int) -> None:
        self._seed, dice = seed, Dice(seed)
        self._alphabet = draw_alphabet(dice)
        self._pips = {suit: draw_pip(suit, dice) for suit in SUIT_WORDS}
        self._back = draw_back(POKER_WIDTH, dice)
        self._faces: dict[tuple[Kind, Card | None, bool], Face] = {}

    def face(self, piece: Piece, blurred: bool) -> Face:
        key = piece.kind, piece.card, blurred
        if key not in self._faces:
            self._faces[key] = (
                Face(cv2.blur(self.face(piece, False).picture, (15, 15))) if blurred else self._draw(piece)
            )
        return self._faces[key]

    def _draw(self, piece: Piece) -> Face:
        if piece.kind is Kind.BACK:
            return self._back
        if piece.kind is Kind.MUG:
            return _mug()
        picture, card, dice = blank(POKER_WIDTH), piece.card, Dice(self._seed)
        if card is None:
            print_body(picture, 11, self._pips["D"], _BLACK, 30, dice)
            return Face(cut_out(picture))
        colour, pip = _RED if card.suit in "DH" else _BLACK, self._pips[card.suit]
        print_body(picture, card.rank, pip, colour, 50, Dice(self._seed, max(10, card.rank)))
        print_indices(picture, spell(RANK_NAMES[card.rank - 1], self._alphabet, dice), pip, colour, _INDEX)
        return Face(cut_out(picture))


@cache
def _mug() -> Face:
    picture = np.zeros((350, 350, 4), np.uint8)
    cv2.circle(picture, (175, 175), 172, (150, 110, 60, 255), -1, cv2.LINE_AA)
    cv2.circle(picture, (175, 175), 145, (25, 45, 75, 255), -1, cv2.LINE_AA)
    return Face(picture)


def draw_cloth(size: tuple[int, int], seed: int) -> Picture:
    """Green felt under a lamp."""
    (width, height), random = size, np.random.default_rng(seed)
    y, x = np.ogrid[-1 : 1 : height * 1j, -1 : 1 : width * 1j]
    nap = cv2.resize(random.normal(1, 0.025, (height // 3, width // 3)), size)
    light = (1.08 - 0.2 * (x * x + y * y)) * nap
    cloth: Picture = (light[..., None] * _FELT).astype(np.uint8)
    return cloth
