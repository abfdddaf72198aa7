"""The deck, and the other things that the renderer lays on the table."""

from functools import cache, lru_cache

import cv2
import numpy as np
from PIL import Image

from models.arrays import Picture, placed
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
from models.drawing.ink import paint, sized
from models.drawing.lettering import draw_alphabet, spell
from models.drawing.pips import draw_pip
from models.drawing.rng import Rng
from scorekeeper.rules.cards import JOKER, RANK_NAMES, SUIT_WORDS, Card
from vision.simulation.fans import fanned
from vision.simulation.script import Kind, Piece
from vision.simulation.viewpoint import similarity

_RED, _BLACK = (35, 30, 200), (28, 24, 24)
_INDEX = IndexStyle(rank_height=44, rank_width=28, suit_height=30, suit_width=27, left=10, top=14)

FAN_CORNERS = np.array([-1.9 - 1.8j, 1.9 - 1.8j, 1.9 + 0.5j, -1.9 + 0.5j])
"""Of a fan's sprite, in the fan's own plane."""

_FAN_PIXELS_A_WIDTH = POKER_WIDTH / 2
_FANS_KEPT = 12

_FACES_KEPT = 32
"""A face takes over a megabyte, and the cards in the players' fans are the ones that are drawn again."""


class Props:
    """One deck, drawn card by card as they are needed."""

    def __init__(self, seed: int) -> None:
        self._seed, rng = seed, Rng(seed)
        self._alphabet = draw_alphabet(rng)
        self._pips = {suit: draw_pip(suit, rng) for suit in SUIT_WORDS}
        self._back = draw_back(POKER_WIDTH, rng)
        self._face = lru_cache(_FACES_KEPT)(self._drawn)
        self.fan = lru_cache(_FANS_KEPT)(self._fan)

    def face(self, piece: Piece, blurred: bool) -> Face:
        return self._face(piece.kind, piece.card, blurred)

    def _drawn(self, kind: Kind, card: Card | None, blurred: bool) -> Face:
        if blurred:
            return Face(cv2.blur(self._face(kind, card, False).picture, (15, 15)))
        return self._draw(Piece(kind, card))

    def _fan(self, cards: tuple[Card, ...], faces_show: bool) -> Picture:
        """A BGRA sprite that spans `FAN_CORNERS`."""
        span = (FAN_CORNERS[2] - FAN_CORNERS[0]) * _FAN_PIXELS_A_WIDTH
        size = round(span.real), round(span.imag)
        fan = Image.new("RGBA", size, (200, 200, 200, 0))
        for card, middle, turn in zip(cards, *fanned(len(cards)), strict=True):
            sprite = self.face(Piece(Kind.FACE, card) if faces_show else Piece(Kind.BACK), False).half_size
            where = similarity((middle - FAN_CORNERS[0]) * _FAN_PIXELS_A_WIDTH, turn)
            matrix = where @ placed(-sprite.shape[1] / 2, -sprite.shape[0] / 2)
            fan.alpha_composite(
                Image.fromarray(cv2.warpAffine(sprite, matrix[:2], size, borderValue=(90, 90, 90, 0)))
            )
        return np.asarray(fan)

    def _draw(self, piece: Piece) -> Face:
        if piece.kind is Kind.BACK:
            return self._back
        if piece.kind is Kind.MUG:
            return _mug()
        picture, card, rng = blank(POKER_WIDTH), piece.card, Rng(self._seed)
        if card is None or card is JOKER:
            print_body(picture, 11, self._pips["D"], _BLACK, 50 if card else 30, rng)
            if card:
                _print_joker(picture, rng)
            return Face(cut_out(picture))
        colour, pip = _RED if card.suit in "DH" else _BLACK, self._pips[card.suit]
        print_body(picture, card.rank, pip, colour, 50, Rng(self._seed, max(10, card.rank)))
        print_indices(picture, spell(RANK_NAMES[card.rank - 1], self._alphabet, rng), pip, colour, _INDEX)
        return Face(cut_out(picture))


@lru_cache(maxsize=1)
def props_of(seed: int) -> Props:
    """A demo that is played again draws on the same deck, and so takes no more memory."""
    return Props(seed)


def _print_joker(picture: Picture, rng: Rng) -> None:
    """The word, down two corners."""
    alphabet = draw_alphabet(rng, rarer=True)
    for side in (picture[::-1, ::-1], picture):
        for place, letter in enumerate("JOKER"):
            paint(side, sized(alphabet[letter], 24, 28), (26, 28 + 32 * place), _BLACK)


@cache
def _mug() -> Face:
    picture = np.zeros((350, 350, 4), np.uint8)
    cv2.circle(picture, (175, 175), 172, (150, 110, 60, 255), -1, cv2.LINE_AA)
    cv2.circle(picture, (175, 175), 145, (25, 45, 75, 255), -1, cv2.LINE_AA)
    return Face(picture)
