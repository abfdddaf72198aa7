"""Putting indices together, from readings that are made by hand."""

from dataclasses import replace

import numpy as np

from models.cards.assemble import assemble
from models.cards.indices import IndexReading
from models.cards.labels import PRINTS
from models.cards.outline_regressor import CardShape
from models.cards.reading import LIKELY, SURE
from models.cards.rectify import CARD_GRID, CLASSIFIER_WINDOW

CARD = np.array([(0, 0), (200, 0), (200, 280), (0, 280)], float)
TOP_LEFT = np.array([(18, 25), (18, 55)], float)


def index(name, shift=(0, 0), showing=1.0, *, turned=False):
    way = -1 if turned else 1
    points, corners = way * TOP_LEFT + shift, way * CARD + shift
    printed = np.full(len(PRINTS), 1e-6)
    printed[PRINTS.index(name)] = 1
    card_shape = CardShape(
        corners=corners, grid_seen=np.full(len(CARD_GRID), showing), card_logit=5.0, error_pixels=2.0
    )
    crop = np.zeros((CLASSIFIER_WINDOW.height, CLASSIFIER_WINDOW.width, 3), np.uint8)
    return IndexReading(points, 0.9, printed / printed.sum(), 9.0, card_shape, np.ones(4), crop)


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


def test_a_lone_index_of_a_pips_size_is_unsure_but_one_of_the_decks_size_is_sure():
    cards = index("7S", showing=0.5), index("9H", (110, 60))

    def third_card(times):
        lone = index("JS", (60, 130), 0.2)
        lone = replace(lone, points=lone.centre + times * (lone.points - lone.centre), real_logit=6.0)
        *others, third = assemble([*cards, lone])
        assert [other.sure for other in others] == [True, True]
        return third

    assert third_card(1.0).sure
    assert LIKELY < third_card(1.6).confidence < SURE


def test_a_jokers_mark_needs_an_outline_that_is_known_and_shaped_like_its_neighbours():
    card, mark = index("6C"), replace(index("JK", (300, 0)), real_logit=2.0)
    mark = replace(mark, card_shape=replace(mark.card_shape, error_pixels=8.0))
    vague = replace(mark, card_shape=replace(mark.card_shape, error_pixels=40.0))
    narrow = replace(mark, card_shape=replace(mark.card_shape, corners=CARD * (0.45, 1.2) + (300, 0)))
    assert [names(card, each) for each in (mark, vague, narrow)] == [["6C", "JK"], ["6C"], ["6C"]]
