"""Where the players sit, as learned from the sides that their arms come from."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from typing import Self, TypeVar

from vision.tracking.table.sides import degrees_apart
from vision.tracking.turns import prices

_NEW_SEAT = prices.COMMON / 2
"""An arm comes from a seat that has not been learned."""

_SEAT_OUT_OF_ORDER = prices.COMMON
"""A new seat does not lie clockwise between its neighbours."""

_SIDE_DEGREES = 17.0
"""The standard deviation of one player's arms round their seat."""


_MOST_VOTES, _SETTLED_VOTES = 8, 4
"""From the second on, a seat stays put for the rest of the hand: a slip in the turns must not move it."""

_SAME_SEAT_DEGREES = 2 * _SIDE_DEGREES

T = TypeVar("T")


def rotated(by_seat: tuple[T, ...], by: int) -> tuple[T, ...]:
    return tuple(by_seat[(seat - by) % len(by_seat)] for seat in range(len(by_seat)))


@dataclass(frozen=True, slots=True)
class Seats:
    """A side for each seat, and how many more arms have agreed with it than not."""

    degrees: tuple[float, ...]
    votes: tuple[int, ...]

    @classmethod
    def unknown(cls, count: int) -> Self:
        return cls((0.0,) * count, (0,) * count)

    @property
    def learned(self) -> tuple[float | None, ...]:
        return tuple(side if votes else None for side, votes in zip(self.degrees, self.votes, strict=True))

    def turned(self, turn: Callable[[float], float]) -> "Seats":
        return Seats(tuple(turn(side) % 360 for side in self.degrees), self.votes)

    def rotated(self, by: int) -> "Seats":
        """With each side given to the seat that is this many places on."""
        return Seats(rotated(self.degrees, by), rotated(self.votes, by))

    def loosened(self) -> "Seats":
        """These seats at the start of another hand, when people may have moved."""
        return Seats(self.degrees, tuple(min(votes, _SETTLED_VOTES - 1) for votes in self.votes))

    def overturn(self, earlier: "Seats") -> bool:
        """Whether several seats that were well known then are somewhere else now."""
        known = (seat for seat, votes in enumerate(earlier.votes) if votes > 1 and self.votes[seat])
        moves = (degrees_apart(self.degrees[seat], earlier.degrees[seat]) for seat in known)
        return sum(degrees > _SAME_SEAT_DEGREES for degrees in moves) > 1

    def agree_with(self, other: "Seats") -> bool:
        """Whether both know two seats or more, and no side has a different seat in each."""
        ours, theirs = (
            [(n, side) for n, side in enumerate(s.learned) if side is not None] for s in (self, other)
        )
        pairs = product(ours, theirs)
        alike = ((a == b) == (degrees_apart(x, y) < _SAME_SEAT_DEGREES) for (a, x), (b, y) in pairs)
        return min(len(ours), len(theirs)) > 1 and all(alike)

    def is_seat_of(self, seat: int, sides: tuple[float, ...]) -> bool:
        """Whether one of these arms plainly came from a seat that is well known."""
        near = (degrees_apart(side, self.degrees[seat]) < _SIDE_DEGREES for side in sides)
        return self.votes[seat] > 1 and any(near)

    def cost(self, seat: int, sides: tuple[float, ...]) -> float:
        """The cost of crediting a seat with an event that one of these arms did."""
        return min((self._cost(seat, side) for side in sides), default=0.0)

    def degrees_from(self, seat: int, side: float) -> float:
        """How far round the table a side is from a seat. One that is not known is taken to be halfway."""
        return degrees_apart(side, self.degrees[seat]) if self.votes[seat] else 180 / len(self.votes)

    def taught(self, seat: int, sides: tuple[float, ...]) -> "Seats":
        """These seats, after crediting one with an event."""
        if not sides or (len(sides) > 1 and not self.votes[seat]):
            return self
        known, votes = self.degrees[seat], self.votes[seat]
        side = min(sides, key=lambda each: degrees_apart(each, known))
        if votes and degrees_apart(side, known) < _SAME_SEAT_DEGREES:
            side = (known + ((side - known + 180) % 360 - 180) / (votes + 1)) % 360
            votes = min(votes + 1, _MOST_VOTES)
        elif votes > 1:
            side, votes = known, votes - (votes < _SETTLED_VOTES)
        else:
            votes = 1
        return Seats(
            (*self.degrees[:seat], side, *self.degrees[seat + 1 :]),
            (*self.votes[:seat], votes, *self.votes[seat + 1 :]),
        )

    def _cost(self, seat: int, side: float) -> float:
        if self.votes[seat]:
            return min(prices.WRONG_SIDE, (degrees_apart(side, self.degrees[seat]) / _SIDE_DEGREES) ** 2 / 2)
        count = len(self.votes)
        others = [other % count for other in range(seat + 1, seat + count) if self.votes[other % count]]
        if not others:
            return _NEW_SEAT
        nearest = min(degrees_apart(side, self.degrees[other]) for other in others)
        crowded = prices.WRONG_SIDE * max(0.0, 1 - nearest / _SAME_SEAT_DEGREES)
        # Seats go clockwise, so this one lies in the gap between its learned neighbours.
        before, after = others[-1], others[0]
        gap = (self.degrees[after] - self.degrees[before]) % 360 or 360
        along = (side - self.degrees[before]) % 360
        expected = gap * ((seat - before) % count) / ((after - before) % count or count)
        misfit = _SEAT_OUT_OF_ORDER if along > gap else min(1.0, ((along - expected) * count / 250) ** 2 / 2)
        return min(prices.WRONG_SIDE, _NEW_SEAT + max(crowded, misfit))
