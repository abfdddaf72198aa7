"""Cards are placed in three dimensions, and seen through the simulator's lens and not through `Plane`."""

import cmath
import math
from dataclasses import replace

import numpy as np
import pytest

from models.labels import CARD_NAMES
from models.reading import CardReading
from vision.observation import Arm, Observation
from vision.observing.lying import LyingCards
from vision.simulation.fans import Grip, fanned
from vision.simulation.viewpoint import MILLIMETRES_A_WIDTH, View

SIZE = 1920, 1080
MARKS = np.array([-0.5 - 0.7j, 0.5 - 0.7j, 0.5 + 0.7j, -0.5 + 0.7j, -0.4 - 0.5j, 0.4 + 0.5j])
CLEAR = np.zeros((36, 64), bool)
STOCK, PILE = -0.9 + 0j, 0.9 + 0j
MELDS = {"7H 8H 9H": -3 - 2j, "KC KD KS": 2.5 - 2.5j, "2C 3C 4C": 3 + 2j, "5D 5H 5S": -3.5 + 2j}
HAND = "AC 6D JH 3S 9C QS 10D"


def camera(tilt=0, turn=0, barrel=0.0, distance=16.0):
    zoom = 95 * cmath.exp(1j * math.radians(turn))
    return View(SIZE, zoom, complex(*SIZE) / 2, math.radians(tilt), distance, barrel=barrel)


def points(pixels):
    return np.column_stack([pixels.real, pixels.imag])


class Room:
    def __init__(self, view):
        self.view, self.screen, self.now = view, LyingCards(), 0.0
        self.noise = np.random.default_rng(0)
        self.listed = set()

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

    def show(self, seconds, *rows, arms=(), in_hand=None):
        cards = []
        for row in rows:
            first = len(cards)
            cards += [replace(card, covered_by=(first + n,)) for n, card in enumerate(row[:-1], 1)] + row[-1:]
        stock = self.view.pixel(STOCK)
        raw = Observation(0, SIZE, tuple(cards), ((stock.real, stock.imag),), arms, CLEAR)
        for _ in range(round(seconds * 10)):
            self.now += 0.1
            self.seen = self.screen.screened(replace(raw, seconds=self.now), in_hand)
            self.listed |= {card.name for card in self.seen.cards}
        return " ".join(card.name for card in self.seen.cards)

    def set_table(self):
        rows = [self.lying("QH", PILE)]
        self.show(1, *rows)
        for names, at in MELDS.items():
            rows.append(self.lying(names, at))
            self.show(1, *rows)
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
    assert room.show(5, fan) == "" and room.seen.held == 7
    rows = room.set_table()
    assert room.show(20, *rows, fan) == EVERYTHING
    assert room.listed == set(EVERYTHING.split())
    assert room.seen.held == 7 and room.seen.blocked_share(np.array([fan[-1].centre])) == 1


def test_a_fan_shown_flat_is_held_until_it_is_laid_down():
    room = Room(camera())
    rows, grip = room.set_table(), Grip(4j, 0.5, 1j, math.pi / 2)
    assert room.show(10, *rows, room.fan(grip), arms=(room.hand_at(grip.place, 0.5),)) == EVERYTHING
    assert room.show(2, *rows, room.fan(grip._replace(place=1 + 4j, height=0))) == EVERYTHING
    assert room.show(2, *rows, room.fan(grip._replace(place=1 + 4j, height=0))) == f"{EVERYTHING} {HAND}"


def test_a_hand_that_is_missed_for_a_moment_gives_nothing_away():
    room = Room(camera())
    rows, grip = room.set_table(), Grip(4j, 0.3, 1j, math.pi / 2)
    fan, hand = room.fan(grip), room.hand_at(grip.place, 0.3)
    for _ in range(3):
        room.show(4, *rows, fan, arms=(hand,))
        room.show(1, *rows, fan)
    assert room.listed == set(EVERYTHING.split())


def test_the_net_can_tell_that_a_card_of_the_right_shape_is_held():
    room = Room(camera())
    rows, card = room.set_table(), room.lying("AC", 4j, height=0.3)
    held = np.zeros((40, 64), np.float32)
    held[28:, 25:40] = 0.9
    assert room.show(10, *rows, card, in_hand=held) == EVERYTHING
    assert room.show(2, *rows, card, in_hand=0 * held) == f"{EVERYTHING} AC"


def test_a_moving_card_is_not_listed():
    room = Room(camera())
    rows = room.set_table()
    for step in range(20):
        assert room.show(0.1, *rows, room.lying("AC", -3 + 0.3 * step + 4j)) == EVERYTHING


def test_a_discard_is_listed_before_the_hand_has_left_and_a_meld_by_a_resting_hand_soon():
    room = Room(camera(30))
    _, *melds = room.set_table()
    discard, meld = room.lying("AC", PILE + 0.2), room.lying("JC JD JS", 4j)
    assert room.show(0.2, discard, *melds, arms=(room.hand_at(PILE),)).startswith("AC")
    assert "JC" not in room.show(0.5, discard, *melds, meld, arms=(room.hand_at(4j),))
    assert room.show(1, discard, *melds, meld, arms=(room.hand_at(4j),)).endswith("JC JD JS")


@pytest.mark.parametrize("after", [camera(44, 4), camera(20, 25, distance=12), camera(50, 180)])
def test_the_plane_is_found_again_after_a_bump(after):
    room = Room(camera(40))
    room.set_table()
    room.view = after
    room.show(0.5)
    rows = [room.lying("QH", PILE), *(room.lying(*meld) for meld in MELDS.items())]
    fan = room.fan(Grip(-1 + 4j, 3.0, 1j, math.radians(40)))
    assert room.show(0.5, *rows, fan) == EVERYTHING
    assert room.scale_errors().max() < 0.1


def test_a_game_that_is_joined_late_is_found_though_most_cards_are_held():
    room = Room(camera(43, 10))
    fans = [
        room.fan(Grip(at, 2.5, 1j, 0.6), names) for at, names in [(-3 + 4j, HAND), (3 + 4j, "2D 4D 8S JS")]
    ]
    rows = room.lying("QH", PILE), room.lying("7H 8H 9H", -3 - 2j)
    assert room.show(2, *fans, *rows) == "QH 7H 8H 9H"
    assert [card.covered_by for card in room.seen.cards] == [(), (2,), (3,), ()]
    assert len(room.listed) == 4


def test_what_has_not_changed_stays_the_same_object():
    room = Room(camera())
    rows = room.set_table()
    room.show(1, room.fan(Grip(4j, 3.0, 1j, 0.6)), *rows)
    raw = Observation(room.now, SIZE, (*room.screen.withheld[-1:], *rows[0]), (), (), CLEAR)
    first, second = (room.screen.screened(replace(raw, seconds=room.now + wait)) for wait in (0.1, 0.2))
    assert first.cards is second.cards and first.blocked is second.blocked and first.plane is second.plane


def test_a_last_card_that_is_lowered_in_the_hand_stays_secret():
    room = Room(camera())
    rows, hand = room.set_table(), (room.hand_at(4j),)
    room.show(3, *rows, room.lying("AC", 4j, height=4), arms=(room.hand_at(4j, 4),))
    room.show(0.1, *rows, room.lying("AC", 4.6j, height=1.5), arms=hand)
    assert room.show(10, *rows, room.lying("AC", 4.2j, height=0.3), arms=hand) == EVERYTHING


def test_cards_tossed_on_the_table_lie_though_a_hand_rests_on_them():
    room = Room(camera())
    rows, grip = room.set_table(), Grip(4j, 0, 1j, math.pi / 2)
    nothing_held = np.zeros((40, 64), np.float32)
    shown = room.show(1.2, *rows, room.fan(grip), arms=(room.hand_at(3.5j),), in_hand=nothing_held)
    assert shown == f"{EVERYTHING} {HAND}"


def test_cards_tossed_beside_a_resting_hand_lie_once_they_have_kept_still_on_the_plane():
    room = Room(camera())
    rows, hand = room.set_table(), (room.hand_at(3.5j),)
    low, flat = (room.fan(Grip(4j, height, 1j, math.pi / 2), "AC 6D JH") for height in (0.7, 0))
    assert room.show(6, *rows, low, arms=hand) == EVERYTHING
    room.show(2, *rows)
    assert room.show(1.5, *rows, flat, arms=hand) == EVERYTHING
    assert room.show(1, *rows, flat, arms=hand) == f"{EVERYTHING} AC 6D JH"


def test_a_whole_hand_that_turns_up_in_an_orderly_fan_waits_as_if_it_had_been_carried():
    room = Room(camera())
    rows, fan = room.set_table(), room.fan(Grip(4j, 0, 1j, math.pi / 2))
    assert room.show(2.5, *rows, fan) == EVERYTHING
    assert room.show(4, *rows, fan, in_hand=held_map(0.15)) == EVERYTHING


def test_a_card_that_was_let_through_for_a_moment_does_not_vouch_for_others():
    room = Room(camera())
    rows = room.set_table()
    assert room.show(0.3, *rows, room.lying("AC", 4j)) == f"{EVERYTHING} AC"
    fan = room.fan(Grip(4.8j, 0.3, 1j, math.pi / 2), "6D JH 3S")
    assert room.show(3, *rows, fan, arms=(room.hand_at(4.8j, 0.3),), in_hand=held_map(0.2)) == EVERYTHING


def held_map(share):
    return np.full((40, 64), share, np.float32)


def test_a_low_flat_fan_that_half_looks_held_stays_secret_though_its_hand_is_missed():
    room = Room(camera())
    rows, fan = room.set_table(), room.fan(Grip(4j, 0, 1j, math.pi / 2))
    assert room.show(10, *rows, fan, in_hand=held_map(0.4)) == EVERYTHING


def test_a_fan_in_the_fingers_is_not_given_away_by_a_moment_of_not_looking_held():
    room = Room(camera())
    rows, fan = room.set_table(), room.fan(Grip(4j, 0, 1j, math.pi / 2), "AC 6D JH")
    for seconds, share in (4, 0.15), (1, 0.05):
        assert (
            room.show(seconds, *rows, fan, arms=(room.hand_at(3.5j),), in_hand=held_map(share)) == EVERYTHING
        )
    assert room.show(4, *rows, fan, in_hand=held_map(0.05)) == f"{EVERYTHING} AC 6D JH"
