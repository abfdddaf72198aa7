"""Readings of cards that lie in overlapping rows, made with no picture."""

import numpy as np

from models.cards.labels import CARD_NAMES
from models.cards.reading import CardReading

_CARD = np.array([[0, 0], [100, 0], [100, 140], [0, 140]], float)


def laid_in_rows(names, cards_a_row, steps=(30, 60)):
    corners = (_CARD + np.multiply(divmod(place, cards_a_row)[::-1], steps) for place in range(len(names)))
    return [
        CardReading(outline, outline[:1] + 10, np.eye(52)[CARD_NAMES.index(name)], 0.99, 0.3)
        for name, outline in zip(names, corners, strict=True)
    ]
