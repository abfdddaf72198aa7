"""A table that a test plays on move by move, with a tracker keeping its hand."""

import math
import zlib
from dataclasses import replace

import numpy as np

from models.cards.labels import CARD_NAMES
from models.cards.reading import CardReading
from scorekeeper.match.hand import Answered, Hand
from scorekeeper.rules.events import Turn
from scorekeeper.rules.house_rules import USUAL
from vision.observation import Arm, Observation, Sighting
from vision.perception.plane import Plane
from vision.tracking.tracker import Tracker

SIZE = 1920, 1080
STOCK, PILE = (820, 540), (1060, 540)
SHOULDERS = (1060, -810), (2410, 540), (-270, 750)
MELD_PLACES = (
    (700, 200),
    (1400, 300),
    (250, 400),
    (700, 880),
    (1300, 850),
    (200, 850),
    (1150, 110),
    (850, 110),
)
CARD = np.array([(-75, -105), (75, -105), (75, 105), (-75, 105)], float)
PLANE = Plane.overhead(SIZE, 150)
FACE_DOWN = "back"
CLEAR = np.zeros((27, 48), bool)


def reading(name, place, exposed=1.0):
    """`name` may be "6H/8H", for a card that reads as either."""
    odds = np.full(52, 1e-6)
    indices = np.array([(-60, -75), (60, 75)])[: 1 + (exposed == 1)] + place
    if name == "JK":
        return CardReading(CARD + place, indices, odds / odds.sum(), 1.0, exposed, is_joker=True)
    for share, each in zip((1, 0.6), name.split("/"), strict=False):
        odds[CARD_NAMES.index(each)] = share
    odds /= odds.sum()
    return CardReading(CARD + place, indices, odds, float(odds.max()), exposed)


def id_of(card):
    return zlib.crc32(f"{card.name} {card.centre}".encode())


def plainly_lying(cards):
    return tuple(Sighting(*each) for each in enumerate(cards))


class Table:
    """The last seat deals, so seat 0 starts."""

    def __init__(self, upcard="KD", rules=USUAL, seats=3):
        self.hand, self.tracker, self.now = Hand("first", seats, seats - 1, rules), Tracker(), 0.0
        self.pile, self.rows, self.reports, self.thrown = [], {}, [], 0
        self.stock, self.held_up, self.watched = STOCK, 0, True
        self.lying = {}
        """The probability of lying of each card, by name, that does not plainly lie."""
        self.fan = ""
        """The cards that seat 1 holds where the camera can read them."""
        self.behind_a_shoulder = None
        """The number of a meld's place that the camera cannot see."""
        self.wait(8)
        if upcard:
            self.reach(seats - 1, PILE)
            self.pile.append((upcard, PILE))
            self.wait(2)

    @property
    def report(self):
        return self.reports[-1]

    @property
    def turns(self):
        """For example "0: 7H 8H 9H +10S > 2C"."""
        return [
            " ".join(
                [f"{turn.seat}:", *(f"={swap.card}" for swap in turn.swaps)]
                + [str(card) for meld in turn.melds for card in meld]
                + [f"+{lay.card}" for lay in turn.lay_offs]
                + [f"> {turn.discard or '?'}"] * turn.discarded
            )
            for turn in (entry.event for entry in self.hand.entries)
            if isinstance(turn, Turn)
        ]

    def wait(self, seconds, arms=(), blocked=CLEAR):
        top = self.pile[-1] if self.pile and blocked is CLEAR else (None, None)
        cards = [reading(*top)] if top[0] not in (None, FACE_DOWN) else []
        backs = (self.stock, top[1]) if top[0] == FACE_DOWN else (self.stock,)
        hidden = None if self.behind_a_shoulder is None else MELD_PLACES[self.behind_a_shoulder]
        if hidden:
            x, y = hidden
            blocked = blocked | (np.hypot(*(np.indices(CLEAR.shape) * 40 - [[[y]], [[x]]])) < 260)
        for (x, y), names in ((place, names) for place, names in self.rows.items() if place != hidden):
            last, shown = len(names) - 1, [each for each in enumerate(names) if each[1] != FACE_DOWN]
            cards += [reading(name, (x + 45 * n, y), 1 if n == last else 0.3) for n, name in shown]
        doubted = (self.lying.get(card.name, 1.0) for card in cards)
        listed = tuple(map(Sighting, map(id_of, cards), cards, doubted))
        for _ in range(round(seconds * 10)):
            self.now = round(self.now + 0.1, 1)
            if self.watched:
                self.see(
                    Observation(
                        self.now, SIZE, listed + self._fan(), backs, arms, blocked, PLANE, self.held_up
                    )
                )

    def _fan(self):
        cards = [reading(name, (1500 + 30 * n, 560), 0.3) for n, name in enumerate(self.fan.split())]
        return tuple(Sighting(id_of(card), card, 0.0) for card in cards)

    def see(self, seen):
        self.reports.append(self.tracker.update(seen, self.hand))
        self.hand = self.report.applied_to(self.hand)

    def reach(self, seat, place, hides=0.0):
        way = np.subtract(place, SHOULDERS[seat])
        tip = tuple(place - 35 * way / math.hypot(*way))
        self.wait(0.3 + hides, (Arm(SHOULDERS[seat], tip),), ~CLEAR if hides else CLEAR)

    def draw(self, seat):
        self.reach(seat, STOCK)
        self.wait(1.2)

    def take(self, seat):
        self.reach(seat, PILE, hides=0.1)
        self.pile.pop()
        self.wait(1.2)

    def discard(self, seat, name):
        self.reach(seat, PILE, hides=0.1)
        self.thrown += 1
        self.pile.append((name, (PILE[0] + 25 * math.cos(self.thrown), PILE[1] + 25 * math.sin(self.thrown))))
        self.wait(1.2)

    def lay(self, seat, names, row):
        self.reach(seat, MELD_PLACES[row])
        self.rows.setdefault(MELD_PLACES[row], []).extend(names.split())
        self.wait(1)

    def swap(self, seat, name, wild, row):
        self.reach(seat, MELD_PLACES[row])
        names = self.rows[MELD_PLACES[row]]
        names[names.index(wild)] = name
        self.wait(2.5)

    def pick_up(self, seat, row):
        self.reach(seat, MELD_PLACES[row])
        del self.rows[MELD_PLACES[row]]
        self.wait(2.5)

    def plain_turns(self, discards, first=0):
        for number, name in enumerate(discards.split()):
            self.draw(seat := (first + number) % self.hand.seats)
            self.discard(seat, name)

    def pin(self, pin):
        self.hand = replace(self.hand, pins=(*self.hand.pins, pin))
        self.wait(0.5)

    def answer(self, choice):
        self.pin(Answered(self.report.question.key, choice))

    def restart(self):
        self.tracker = Tracker()
        self.wait(3)


def go_rummy(table, second_row=1):
    table.draw(0)
    table.lay(0, "3H 4H 5H 6H", 0)
    table.lay(0, "JC JD JS", second_row)
    table.discard(0, "QC")


def show_hands(table, last="8C"):
    table.lay(1, "AC AD 2D 3D 4C 7S KS", 4)
    table.lay(2, f"2S 3S 4S 10H QH KH {last}", 5)
    table.wait(2)
