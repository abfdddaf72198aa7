"""Pictures of cards drawn in given places."""

import numpy as np

from models.arrays import placed
from models.cards.labels import RANKS
from models.drawing import faces
from models.drawing.lettering import draw_alphabet, spell
from models.drawing.pips import draw_pip
from models.drawing.placing import lay_card
from models.drawing.rng import Rng

STYLE = faces.IndexStyle()


def face(name, glyph=None, style=STYLE):
    rng, picture = Rng(1), faces.blank(faces.POKER_WIDTH)
    pip, colour = draw_pip(name[-1], rng), (35, 30, 200) if name[-1] in "DH" else (25, 25, 25)
    faces.print_body(picture, RANKS.index(name[:-1]) + 1, pip, colour, 46, rng)
    faces.print_indices(
        picture, spell(glyph or name[:-1], draw_alphabet(Rng(2), rarer=True), rng), pip, colour, style
    )
    return faces.Face(faces.cut_out(picture))


def picture_of(*cards, size=(900, 600), scale=0.6):
    """Each card is (name or face, x, y) with optional degrees, bottom card first."""
    picture = np.full((size[1], size[0], 3), (60, 105, 45), np.uint8)
    for card, x, y, *degrees in cards:
        drawn = face(card) if isinstance(card, str) else card
        where = placed(x, y, sum(degrees), scale) @ placed(-drawn.width / 2, -faces.HEIGHT / 2)
        lay_card(picture, drawn, where, tint=np.full(3, 0.88))
    return picture


def row(names, x, y, step=42):
    return [(name, x + step * number, y) for number, name in enumerate(names.split())]
