"""A timeline of everything on and over the table. Both the renderer and the simulated reader play it."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Generic, NamedTuple, Protocol, TypeVar

from scorekeeper.rules.cards import Card
from vision.simulation.fans import Fan
from vision.simulation.viewpoint import Viewpoint

HALF_WIDTH, HALF_HEIGHT = 0.5, 0.7
MUG_RADIUS = 0.75

IN_THE_AIR = 1e6
"""A layer above everything that lies on the table."""

HAND_RADIUS, SPREAD_HAND_RADIUS = 0.58, 0.9
"""Half the width of a hand, with its fingers together or spread."""


class Pose(NamedTuple):
    """`turn` is the way that the card's top edge runs. It is longer than 1 for a card near the lens."""

    at: complex
    turn: complex = 1


class Kind(Enum):
    FACE = auto()
    BACK = auto()
    JOKER = auto()
    MUG = auto()


@dataclass(frozen=True, eq=False)
class Piece:
    """A thing, from when it is put on the table until it is picked up. The stock is one piece."""

    kind: Kind
    card: Card | None = None


def _eased(seconds: float, start: float, end: float) -> float:
    share = min(1.0, max(0.0, (seconds - start) / (end - start))) if end > start else 1.0
    return share * share * (3 - 2 * share)


@dataclass(eq=False)
class Stay:
    """A piece lying still, or moving if it has a `to`. It covers those of lower layers."""

    piece: Piece
    pose: Pose
    layer: float
    start: float
    end: float = math.inf
    to: Pose | None = None

    def pose_at(self, seconds: float) -> Pose:
        if self.to is None:
            return self.pose
        share, (at, turn) = _eased(seconds, self.start, self.end), self.pose
        return Pose(at + (self.to.at - at) * share, turn * (self.to.turn / turn) ** share)


@dataclass(frozen=True, eq=False)
class ArmMove:
    """An arm, from setting out to coming back. `path` holds times and places of its fingertips."""

    seat: int
    shoulder: complex
    path: tuple[tuple[float, complex], ...]
    radius: float = HAND_RADIUS
    left: bool | None = None
    """Which of the player's hands it is, in a match whose hands rest in view."""
    resting: bool = False
    """It fills the time between two reaches of that hand."""

    @property
    def start(self) -> float:
        return self.path[0][0]

    @property
    def end(self) -> float:
        return self.path[-1][0]

    def tip_at(self, seconds: float) -> complex:
        start, origin = self.path[0]
        for end, goal in self.path:
            if end > seconds:
                return origin + (goal - origin) * _eased(seconds, start, end)
            start, origin = end, goal
        return origin


@dataclass(frozen=True, eq=False)
class Spell:
    """A stretch of camera trouble, named as in `troubles`. Glare has a place."""

    trouble: str
    start: float
    end: float
    at: complex = 0


@dataclass
class Script:
    views: list[tuple[float, Viewpoint]]
    stays: list[Stay] = field(default_factory=list)
    reaches: list[ArmMove] = field(default_factory=list)
    spells: list[Spell] = field(default_factory=list)
    directions: Sequence[complex] = ()
    """The way to each seat from the middle of the table."""
    fans: list[Fan] = field(default_factory=list)
    heads: list[ArmMove] = field(default_factory=list)
    """People who lean in, as the part of the table that they hide."""
    palmed: set[Piece] = field(default_factory=set)
    """Cards that are carried under the hand, so never read on the move."""
    seconds: float = 0.0

    def view_at(self, seconds: float) -> Viewpoint:
        for start, view in reversed(self.views):
            if start <= seconds:
                return view
        return self.views[0][1]


class _Timed(Protocol):
    @property
    def start(self) -> float: ...

    @property
    def end(self) -> float: ...


T = TypeVar("T", bound=_Timed)


class Playhead(Generic[T]):
    """Finds what is going on at each of a rising series of times."""

    def __init__(self, items: Iterable[T]) -> None:
        self._coming = sorted(items, key=lambda item: item.start, reverse=True)
        self._current: tuple[T, ...] = ()
        self._changes_at = -math.inf

    def at(self, seconds: float) -> tuple[T, ...]:
        """The same tuple is returned for as long as nothing starts or ends."""
        if seconds >= self._changes_at:
            current = list(self._current)
            while self._coming and self._coming[-1].start <= seconds:
                current.append(self._coming.pop())
            self._current = tuple(item for item in current if item.end > seconds)
            next_start = self._coming[-1].start if self._coming else math.inf
            self._changes_at = min([next_start, *(item.end for item in self._current)])
        return self._current
