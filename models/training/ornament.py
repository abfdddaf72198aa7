"""Printed words and ornament. Real tables are full of both, and a net that never saw them finds jokers."""

from string import ascii_letters, ascii_lowercase, ascii_uppercase, digits

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from models.arrays import Floats, Picture, placed
from models.cards.labels import SUITS
from models.drawing.ink import paint, sized, trimmed
from models.drawing.pips import draw_pip
from models.drawing.rng import Colour, Rng
from models.training.art import Art
from models.training.typefaces import WORD_PIXELS

_CHARACTER_SETS = ascii_uppercase, ascii_uppercase, ascii_lowercase, ascii_letters + digits + "  .-$"
"""Capitals come twice as often, since they are the likest to a joker's word."""


def print_word(
    picture: Picture, centre: tuple[float, float], room: tuple[float, float], ink: Colour, art: Art, rng: Rng
) -> None:
    """Print random letters in place. They are as tall as `room`, and are squeezed if wider than it."""
    fonts = [typeface.font for typeface in art.typefaces if typeface.font]
    font = rng.pick(fonts) if fonts else ImageFont.load_default(WORD_PIXELS)
    characters, sheet = rng.pick(_CHARACTER_SETS), Image.new("L", (12 * WORD_PIXELS, 2 * WORD_PIXELS))
    ImageDraw.Draw(sheet).text(
        (6, 6), "".join(rng.pick(characters) for _ in range(rng.whole(3, 13))), 255, font
    )
    mask, (width, height) = trimmed(np.asarray(sheet)), room
    paint(picture, sized(mask, min(width, mask.shape[1] * height / len(mask)), height), centre, ink)


def ornament(width: int, height: int, art: Art, rng: Rng) -> Floats:
    """Return ink from 0 to 1: one motif, mirrored and repeated as on damask or a card's back."""
    if art.things:
        thing = rng.pick(art.things)
        grey, shape = cv2.cvtColor(thing, cv2.COLOR_BGRA2GRAY).astype(np.float32), thing[..., 3]
    else:
        shape = draw_pip(rng.pick(SUITS), rng)
        grey = cv2.resize(rng.numpy.uniform(0, 255, (16, 16)), shape.shape[::-1]).astype(np.float32)
    lines = np.clip(0.5 + (grey - cv2.blur(grey, (9, 9))) / rng.ratio(4, 40), 0, 1)
    motif = (shape / 255 * (lines if rng.chance(2 / 3) else 1)).astype(np.float32)
    view = placed(width / 2, height / 2, rng.pick([0, 45, 90]), rng.ratio(0.15, 1.1))
    return cv2.warpAffine(motif, view[:2], (width, height), borderMode=cv2.BORDER_REFLECT)
