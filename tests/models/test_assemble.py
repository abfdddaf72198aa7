"""Putting indices together, from readings that are made by hand."""

import numpy as np

from models.assemble import assemble
from models.indices import IndexReading
from models.labels import PRINTS
from models.outliner import Outlining
from models.rectify import CARD_GRID, NAMER_WINDOW

CARD = np.array([(0, 0), (200, 0), (200, 280), (0, 280)], float)
TOP_LEFT = np.array([(18, 25), (18, 55)], float)


def index(name, shift=(0, 0), showing=1.0, *, turned=False):
    way = -1 if turned else 1
    points, corners = way * TOP_LEFT + shift, way * CARD + shift
    printed = np.full(len(PRINTS), 1e-6)
    printed[PRINTS.index(name)] = 1
    outlining = Outlining(
        corners=corners, grid_seen=np.full(len(CARD_GRID), showing), card_logit=5.0, error_pixels=2.0
    )
    crop = np.zeros((NAMER_WINDOW.height, NAMER_WINDOW.width, 3), np.uint8)
    return IndexReading(points, 0.9, printed / printed.sum(), 9.0, outlining, np.ones(4), crop)


def names(*indices):
    return sorted(card.name for card in assemble(indices, copies=2))


def test_one_index_cut_twice_is_one_card_but_the_next_in_a_fan_is_a_copy():
    first = index("5C", showing=0.1)
    assert names(first, index("5C", (14, 0), 0.1)) == ["5C"]
    assert names(first, index("5C", (30, 0))) == ["5C", "5C"]


def test_two_uncovered_cards_cannot_lie_in_one_place():
    def far_end(showing):
        return index("9C", (270, 300), showing, turned=True)

    assert names(index("9C"), far_end(1.0)) == ["9C"]
    assert names(index("9C"), far_end(0.4)) == ["9C", "9C"]


def test_a_joker_in_the_ink_of_an_uncovered_card_is_none():
    joker = index("JK", (40, 20))
    assert names(index("6C"), joker) == ["6C"]
    assert names(index("6C", showing=0.25), joker) == ["6C", "JK"]


def test_the_two_ends_of_a_long_card_are_one_card():
    assert names(index("2C", showing=0.8), index("2C", (200, 390), 0.8, turned=True)) == ["2C"]
