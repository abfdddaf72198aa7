"""The table that a match is acted out on, and the gestures that move things about it."""

import cmath
import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from scorekeeper.rules.cards import Card, without
from scorekeeper.rules.house_rules import HouseRules
from vision.simulation.script import HAND_RADIUS, ArmMove, Kind, Piece, Pose, Script, Stay
from vision.simulation.staging.spreads import Spread, room_for, turned
from vision.simulation.troubles import Fate
from vision.simulation.viewpoint import Viewpoint

GRIP_SECONDS = 0.15
"""Fingers stay on a card this long as they take it or let it go."""


def face(card: Card) -> Piece:
    return Piece(Kind.FACE, card)


@dataclass
class LaidMeld:
    """`pieces` run along the spread from place `low`. `ranks` are those of their places in the meld."""

    owner: int
    spread: Spread
    pieces: list[Piece]
    ranks: list[int]
    low: int = 0

    def poses(self, spare: int = 0) -> list[Pose]:
        """Where its cards belong, with room for `spare` more at each end."""
        return [self.spread.pose(self.low + place) for place in range(-spare, len(self.pieces) + spare)]


@dataclass
class Layout:
    """What lies where in the hand being played."""

    stock_pose: Pose
    pile_pose: Pose
    stock: Piece | None = None
    pile: list[Piece] = field(default_factory=list)
    melds: list[LaidMeld] = field(default_factory=list)
    held: list[Pose] = field(default_factory=list)
    """Where held cards hang over the frame's edge."""


class Holding(NamedTuple):
    """What a player holds from this time on."""

    seconds: float
    cards: tuple[Card, ...]
    shown: bool = False


class Table:
    """Each gesture starts at `now`, leaves `now` at its end, and returns when its fingers arrived."""

    def __init__(
        self,
        view: Viewpoint,
        directions: Sequence[complex],
        fate: Fate,
        room_fate: Fate,
        hands_rest: bool,
        rules: HouseRules,
    ) -> None:
        self.rules = rules
        self.room_fate, self._hands_rest = room_fate, hands_rest
        """The room's troubles have their own dice, so that they change little else in a seed's match."""
        self.holdings = [[Holding(0.0, ())] for _ in directions]
        self.script, self.fate, self.now = Script([], directions=directions), fate, 0.0
        self.seats, self.directions = len(directions), directions
        self.lying: dict[Piece, Stay] = {}
        self.layout = Layout(Pose(0), Pose(0))
        self._paces = [fate.uniform(0.85, 1.25) for _ in directions]
        self._layers = count()
        self.aim(view)

    def aim(self, view: Viewpoint) -> None:
        """Move the camera."""
        self.view, self.edges = view, [view.edge(direction) for direction in self.directions]
        self.script.views.append((self.now, view))

    def brings(self, trouble: str) -> bool:
        return self.fate.brings(trouble, self.now)

    def wait(self, least_seconds: float, most_seconds: float) -> None:
        self.now += self.fate.uniform(least_seconds, most_seconds)

    @contextmanager
    def meanwhile(self) -> Iterator[None]:
        """What is done inside holds nobody up."""
        now = self.now
        yield
        self.now = now

    def facing(self, seat: int) -> complex:
        """The turn of a card that this player lays down, roughly square to the table."""
        quarters = round(cmath.phase(self.directions[seat] / 1j) / (math.pi / 2))
        return turned(90 * quarters + self.fate.gauss(0, 4))

    def before(self, seat: int, inward: float, rightward: float = 0.0) -> complex:
        """A place this far in from where the player's side leaves the frame or the play area."""
        return self.edges[seat] - self.directions[seat] * complex(inward, rightward)

    def from_frame_edge(self, seat: int, inward: float) -> complex:
        direction = self.directions[seat]
        return self.view.to_the_rim().edge(direction) - direction * inward

    def resting_arm(self, seat: int, left: bool) -> tuple[complex, complex]:
        """The shoulder and the fingertips of a hand that lies on the table."""
        side = -1 if left else 1
        return self.before(seat, -4.5, 2.2 * side), self.before(seat, -0.2, 1.5 * side)

    def hold(self, seat: int, cards: Iterable[Card], shown: bool = False) -> None:
        """Note what a player holds from now on."""
        self.holdings[seat].append(Holding(self.now, tuple(sorted(cards)), shown))

    def taken(self, but: Collection[Piece] = ()) -> list[Pose]:
        """Where things lie, and the room that the stock and the pile need."""
        layout = self.layout
        ignored = {*but, *layout.pile[:-4]}
        poses = [stay.pose for piece, stay in self.lying.items() if piece not in ignored]
        poses += layout.held
        if layout.pile:
            poses += [layout.stock_pose, Pose(layout.pile_pose.at, layout.pile_pose.turn * 1.25)]
        return poses

    def room(self, poses: Sequence[Pose], wanted: complex, but: Collection[Piece] = ()) -> complex:
        return room_for(poses, wanted, self.taken(but), self.view)

    def free_pose(self, seat: int, inward: float) -> Pose:
        pose = Pose(0, self.facing(seat))
        return Pose(self.room([pose], self.before(seat, inward)), pose.turn)

    def rough(self, pose: Pose, widths: float = 0.012, degrees: float = 1.2) -> Pose:
        return Pose(pose.at + self.fate.scatter(widths), pose.turn * turned(self.fate.gauss(0, degrees)))

    def set_down(self, piece: Piece, pose: Pose, seconds: float, layer: float | None = None) -> None:
        self.lying[piece] = Stay(piece, pose, next(self._layers) if layer is None else layer, seconds)
        self.script.stays.append(self.lying[piece])

    def lift(self, piece: Piece, seconds: float) -> Stay:
        stay = self.lying.pop(piece)
        stay.end = seconds
        return stay

    def fly(self, piece: Piece, origin: Pose, goal: Pose, start: float, end: float) -> None:
        self.script.stays.append(Stay(piece, origin, next(self._layers), start, end, goal))

    def put(
        self, seat: int, pieces: Sequence[Piece], poses: Sequence[Pose], layer: float | None = None
    ) -> float:
        """Bring pieces from the player's own side and lay them down, the last on top."""
        self.hold(
            seat, without(self.holdings[seat][-1].cards, (piece.card for piece in pieces if piece.card))
        )
        shoulder, home = self._arm(seat)
        grip = self._grip(poses, shoulder)
        landed = self.now + self._travel_seconds(seat, grip)
        for piece, pose in zip(pieces, poses, strict=True):
            self.fly(piece, Pose(pose.at + home - grip, pose.turn * turned(12)), pose, self.now, landed)
            self.set_down(piece, pose, landed, layer)
        self._gesture(seat, shoulder, home, [(landed, grip), (landed + GRIP_SECONDS, grip)])
        return landed

    def take(self, seat: int, pieces: Sequence[Piece], at: float | None = None) -> float:
        """Carry pieces out of view. `at` is when the fingers arrive, if they are in a hurry."""
        shoulder, home = self._arm(seat)
        grip = self._grip([self.lying[piece].pose for piece in pieces], shoulder)
        arrived = self._arrival(seat, pieces, grip, at)
        lifted = arrived + GRIP_SECONDS
        self._gesture(seat, shoulder, home, [(arrived, grip), (lifted, grip)])
        for stay in self._lifted(pieces, lifted):
            self.fly(
                stay.piece, stay.pose, Pose(stay.pose.at + home - grip, stay.pose.turn), lifted, self.now
            )
        return arrived

    def slide(self, seat: int, pieces: Sequence[Piece], poses: Sequence[Pose]) -> float:
        """Push pieces along the table; they keep their order. Returns when they stop."""
        shoulder, home = self._arm(seat)
        grip = self._grip([self.lying[piece].pose for piece in pieces], shoulder)
        arrived, goal = self._arrival(seat, pieces, grip, None), self._grip(poses, shoulder)
        start = arrived + GRIP_SECONDS
        end = start + 0.4 + 0.12 * abs(goal - grip)
        goals = dict(zip(pieces, poses, strict=True))
        for stay in self._lifted(pieces, start):
            self.fly(stay.piece, stay.pose, goals[stay.piece], start, end)
            self.set_down(stay.piece, goals[stay.piece], end, stay.layer)
        path = [(arrived, grip), (start, grip), (end, goal), (end + GRIP_SECONDS, goal)]
        self._gesture(seat, shoulder, home, path)
        return end

    def hold_over(
        self, seat: int, place: complex, seconds: float, radius: float = HAND_RADIUS, at: float | None = None
    ) -> float:
        """Keep the palm over a place, from `at` if that is given."""
        shoulder, home = self._arm(seat)
        tip = place + radius * (place - shoulder) / abs(place - shoulder)
        arrived = self._arrival(seat, (), tip, at)
        self._gesture(seat, shoulder, home, [(arrived, tip), (arrived + seconds, tip)], radius)
        return arrived

    def wave(self, seat: int, places: Sequence[complex], seconds_each: float) -> None:
        """Move the fingertips from place to place."""
        shoulder, home = self._arm(seat)
        arrived = self.now + self._travel_seconds(seat, places[0])
        path = [(arrived + step * seconds_each, place) for step, place in enumerate(places)]
        self._gesture(seat, shoulder, home, path)

    def _arm(self, seat: int) -> tuple[complex, complex]:
        """A shoulder, and a place for the fingertips: where they rest, or else just out of view."""
        rightward = self.fate.gauss(0.6, 0.4)
        if self._hands_rest:
            return self.resting_arm(seat, left=False)
        return self.before(seat, -4.0, rightward), self.before(seat, -1.9, rightward)

    def _travel_seconds(self, seat: int, place: complex) -> float:
        return (0.38 + 0.045 * abs(place - self.edges[seat])) * self._paces[seat]

    def _grip(self, poses: Sequence[Pose], shoulder: complex) -> complex:
        middle = sum(pose.at for pose in poses) / len(poses)
        return middle + 0.15 * (shoulder - middle) / abs(shoulder - middle)

    def _arrival(self, seat: int, pieces: Sequence[Piece], grip: complex, at: float | None) -> float:
        travel_seconds = self._travel_seconds(seat, grip)
        arrived = max([at or self.now + travel_seconds, *(self.lying[piece].start for piece in pieces)])
        self.now = arrived - travel_seconds
        return arrived

    def _lifted(self, pieces: Sequence[Piece], seconds: float) -> list[Stay]:
        return sorted((self.lift(piece, seconds) for piece in pieces), key=lambda stay: stay.layer)

    def _gesture(
        self,
        seat: int,
        shoulder: complex,
        home: complex,
        path: list[tuple[float, complex]],
        radius: float = HAND_RADIUS,
    ) -> None:
        end = path[-1][0] + self._travel_seconds(seat, path[-1][1])
        self.script.reaches.append(ArmMove(seat, shoulder, ((self.now, home), *path, (end, home)), radius))
        self.now = end
