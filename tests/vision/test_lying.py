"""Cards are placed in three dimensions, and seen through the simulator's lens and not through `Plane`."""

import cmath
import math
from dataclasses import replace

import numpy as np
import pytest

from models.cards.labels import CARD_NAMES
from models.cards.reading import CardReading
from vision.detections import Detections, Stillness
from vision.observation import Arm
from vision.perception.lying import LyingCards
from vision.simulation.fans import Grip, fanned
from vision.simulation.viewpoint import MILLIMETRES_A_WIDTH, Viewpoint
from vision.tracking.table.view import LEAST_LYING_AFTERWARDS

SIZE = 1920, 1080
MARKS = np.array([-0.5 - 0.7j, 0.5 - 0.7j, 0.5 + 0.7j, -0.5 + 0.7j, -0.4 - 0.5j, 0.4 + 0.5j])
CLEAR = np.zeros((36, 64), bool)
STOCK, PILE = -0.9 + 0j, 0.9 + 0j
MELDS = {"7H 8H 9H": -3 - 2j, "KC KD KS": 2.5 - 2.5j, "2C 3C 4C": 3 + 2j, "5D 5H 5S": -3.5 + 2j}
HAND = "AC 6D JH 3S 9C QS 10D"


def camera(tilt=0, turn=0, barrel=0.0, distance=16.0):
    zoom = 95 * cmath.exp(1j * math.radians(turn))
    return Viewpoint(SIZE, zoom, complex(*SIZE) / 2, math.radians(tilt), distance, barrel=barrel)


def points(pixels):
    return np.column_stack([pixels.real, pixels.imag])


class Room:
    def __init__(self, view):
        self.view, self.judge, self.now = view, LyingCards(SIZE), 0.0
        self.noise = np.random.default_rng(0)
        self.listed, self.first_shown = set(), {}

    def read(self, names, pixels):
        """A row of cards, each under the next. Covered ones have rough outlines."""
        cards = []
        for place, (name, marks) in enumerate(zip(names, pixels, strict=True)):
            on_top = place == len(names) - 1
            outline = points(marks[:4]) + self.noise.normal(0, 0.8 if on_top else 3, (4, 2))
            odds = np.eye(52)[CARD_NAMES.index(name)]
            cards.append(
                CardReading(outline, points(marks[4 : 5 + on_top]), odds, 1.0, 1.0 if on_top else 0.3)
            )
        return cards

    def lying(self, names, at, height=0.0):
        names = names.split()
        return self.read(names, [self.view.pixel(at + 0.3 * n + MARKS, height) for n in range(len(names))])

    def fan(self, grip, names=HAND):
        middles, turns = fanned(len(names.split()))
        places = middles[:, None] + turns[:, None] * MARKS
        return self.read(names.split(), self.view.pixel(*grip.in_the_air(places)))

    def hand_at(self, place, height=0.0):
        tip = self.view.pixel(place, height)
        return Arm((tip.real, SIZE[1]), (tip.real, tip.imag), track=1)

    def show(self, seconds, *rows, arms=(), calm_seconds=math.inf):
        """The last row sways, and keeps still for only `calm_seconds` at a time."""
        cards = []
        for row in rows:
            first = len(cards)
            cards += [replace(card, covered_by=(first + n,)) for n, card in enumerate(row[:-1], 1)] + row[-1:]
        stock = self.view.pixel(STOCK)
        found = Detections(0, SIZE, tuple(cards), ((stock.real, stock.imag),), arms, CLEAR)
        places = [card.indices.tobytes() for card in cards]
        for _ in range(round(seconds * 10)):
            self.now += 0.1
            ages = [self.now - self.first_shown.setdefault(place, self.now) for place in places]
            calm = [math.inf] * (len(cards) - len(rows[-1])) + [calm_seconds] * len(rows[-1]) if rows else []
            stillness = tuple(
                Stillness(age % each, age - age % each) for age, each in zip(ages, calm, strict=True)
            )
            self.seen = self.judge.judged(replace(found, seconds=self.now, stillness=stillness))
            self.listed |= {card.name for card in self.seen.cards}
        return " ".join(card.name for card in self.seen.cards)

    def set_table(self):
        rows = [self.lying("QH", PILE)]
        self.show(2, *rows)
        for names, at in MELDS.items():
            rows.append(self.lying(names, at))
            self.show(2, *rows)
        return rows

    def scale_errors(self):
        """By what share distances across the table are wrong on the plane that was found."""
        places = np.array([PILE, *MELDS.values()])
        found = self.seen.plane.to_table(points(self.view.pixel(places))) @ (1, 1j)
        return abs(abs(found[1:] - found[0]) / abs(places[1:] - PILE) / MILLIMETRES_A_WIDTH - 1)


EVERYTHING = " ".join(["QH", *MELDS])
CAMERAS = [(0, 0, 0), (0, 30, 0.12), (25, 180, 0), (42, 100, 0.08), (55, 0, 0), (55, 200, 0.12)]


@pytest.mark.parametrize(("tilt", "turn", "barrel"), CAMERAS)
def test_the_plane_is_found_from_the_cards(tilt, turn, barrel):
    room = Room(camera(tilt, turn, barrel))
    assert room.show(0.1, *room.set_table()) == EVERYTHING
    assert room.seen.plane.tilt_degrees == pytest.approx(tilt, abs=4 if tilt else 12)
    assert room.scale_errors().max() < 0.1


@pytest.mark.parametrize(("tilt", "turn", "barrel"), CAMERAS)
def test_a_still_fan_is_told_by_its_shape_though_no_hand_is_found(tilt, turn, barrel):
    room = Room(camera(tilt, turn, barrel))
    fan = room.fan(Grip(-1 + 4j, 3.0, 1j, math.radians(40)))
    rows = room.set_table()
    assert room.show(20, *rows, fan) == EVERYTHING
    assert room.listed == set(EVERYTHING.split())
    assert room.seen.held == 7 and room.seen.blocked_share(np.array([fan[-1].centre])) == 1


def test_a_plane_that_was_founded_on_a_propped_fan_gives_way_to_the_upcard():
    room = Room(camera(30))
    fan = room.fan(Grip(-1 + 4j, 3.0, 1j, math.radians(40)))
    room.show(10, fan)
    assert room.show(4, fan, room.lying("QH", PILE)) == "QH"


@pytest.mark.parametrize("tilt", [0, 40])
@pytest.mark.parametrize(
    "cards",
    [
        lambda room: room.fan(Grip(2j, 0, 1j, math.pi / 2)),
        lambda room: room.lying("7H 8H 9H", 9.4),
        lambda room: [
            card for n, name in enumerate(HAND.split()) for card in room.lying(name, PILE + 0.1j**n)
        ],
    ],
    ids=["a fan", "a row at the edge", "a pile"],
)
def test_whatever_lies_there_first_is_seen(tilt, cards):
    room = Room(camera(tilt))
    row = cards(room)
    assert room.show(4, row).split() == [card.name for card in row]


@pytest.mark.parametrize("names", ["AC", "AC 6D JH", HAND])
@pytest.mark.parametrize("on_a_set_table", [False, True])
def test_cards_in_a_braced_hand_stay_secret_though_they_fit_the_plane_and_no_hand_is_found(
    names, on_a_set_table
):
    room = Room(camera())
    rows = room.set_table() if on_a_set_table else []
    room.show(
        30, *rows, room.fan(Grip(4j, 0, 1j, math.pi / 2), names), calm_seconds=0.5 if on_a_set_table else 1.0
    )
    assert room.listed.isdisjoint(names.split())


def test_a_fan_that_is_shown_flat_and_quite_still_is_held_until_it_is_laid_down():
    room = Room(camera())
    rows, grip = room.set_table(), Grip(4j, 1.0, 1j, math.pi / 2)
    fan, hand = room.fan(grip), room.hand_at(*grip.in_the_air(-0.8j))
    for _ in range(3):
        room.show(4, *rows, fan, arms=(hand,))
        room.show(0.5, *rows, fan)
    assert room.listed == set(EVERYTHING.split())
    laid = room.fan(grip._replace(place=-2 + 4j, height=0))
    room.show(3, *rows, laid)
    assert all(each.lying > 0.5 for each in room.seen.sightings)
    assert room.show(30, *rows, laid) == f"{EVERYTHING} {HAND}"


def test_a_moving_card_is_not_listed():
    room = Room(camera())
    rows = room.set_table()
    for step in range(20):
        assert room.show(0.1, *rows, room.lying("AC", -3 + 0.3 * step + 4j)) == EVERYTHING


def test_a_discard_is_listed_before_the_hand_has_left_and_a_meld_by_a_resting_hand_soon():
    room = Room(camera(30))
    _, *melds = room.set_table()
    discard, meld = room.lying("AC", PILE + 0.2), room.lying("JC JD JS", 4j)
    assert room.show(0.4, discard, *melds, arms=(room.hand_at(PILE),)).startswith("AC")
    assert room.show(2.5, discard, *melds, meld, arms=(room.hand_at(4j),)).endswith("JC JD JS")


def test_cards_tossed_beside_a_resting_hand_are_weighed_within_a_second():
    room = Room(camera())
    rows, fan = room.set_table(), room.fan(Grip(4j, 0, 1j, math.pi / 2), "AC 6D JH 3S")
    room.show(1, *rows, fan, arms=(room.hand_at(4.5j),))
    assert all(each.lying >= LEAST_LYING_AFTERWARDS for each in room.seen.sightings)


@pytest.mark.parametrize("after", [camera(44, 4), camera(20, 25, distance=12), camera(50, 180)])
def test_the_plane_is_found_again_after_a_move_that_could_not_be_followed(after):
    room = Room(camera(40))
    room.set_table()
    room.view = after
    room.show(0.5)
    rows = [room.lying("QH", PILE), *(room.lying(*meld) for meld in MELDS.items())]
    fan = room.fan(Grip(-1 + 4j, 3.0, 1j, math.radians(40)))
    assert room.show(2.5, *rows, fan) == EVERYTHING
    assert room.scale_errors().max() < 0.1


def test_a_game_that_is_joined_late_is_found_though_most_cards_are_held():
    room = Room(camera(43, 10))
    fans = [
        room.fan(Grip(at, 2.5, 1j, 0.6), names) for at, names in [(-3 + 4j, HAND), (3 + 4j, "2D 4D 8S JS")]
    ]
    rows = room.lying("QH", PILE), room.lying("7H 8H 9H", -3 - 2j)
    assert room.show(6, *fans, *rows) == "QH 7H 8H 9H"
    assert [card.covered_by for card in room.seen.cards] == [(), (2,), (3,), ()]
    assert len(room.listed) == 4


def test_what_has_not_changed_stays_the_same_object():
    room = Room(camera())
    cards = *room.fan(Grip(4j, 3.0, 1j, 0.6))[-1:], *room.set_table()[0]
    found = Detections(room.now, SIZE, cards, (), (), CLEAR, (Stillness(9.0),) * 2)
    *_, first, second = (
        room.judge.judged(replace(found, seconds=room.now + wait)) for wait in (0.1, 0.2, 0.3)
    )
    assert first.sightings is second.sightings and first.plane is second.plane
