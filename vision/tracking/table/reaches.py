"""Following hands from frame to frame, to find where each reach ended.

A reach is a hand that travelled, other than back to its seat, and then dwelt or turned. A hand that
rests or fidgets makes none, and nor does one that is seen for a moment and goes nowhere.
"""

import math
from collections import deque
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

import numpy as np

from vision.tracking.table import tuning
from vision.tracking.table.sides import bearing, degrees_apart, mean_degrees, onward, side_of
from vision.tracking.table.view import HandInView, Move, Place, TableView, moved


@dataclass(frozen=True)
class Touch:
    """Where a hand was at one moment. Its arm runs from `tip` towards `arm_degrees`."""

    seconds: float
    tip: Place
    arm_degrees: float

    @cached_property
    def side(self) -> float:
        """Where its arm comes from, round the middle of the picture."""
        return side_of(self.tip, self.arm_degrees, (0, 0))

    @cached_property
    def grip(self) -> Place:
        """The centre of a card in its fingers."""
        return onward(self.tip, self.arm_degrees, -tuning.GRIP_MM)


def _moved(touches: Collection[Touch], move: Move) -> list[Touch]:
    lines = np.array([(touch.tip, onward(touch.tip, touch.arm_degrees, 100)) for touch in touches])
    return [
        Touch(touch.seconds, tuple(tip), bearing(tip, wrist))
        for touch, (tip, wrist) in zip(touches, move(lines.reshape(-1, 2, 2)).tolist(), strict=True)
    ]


class _Path:
    """One hand. It is under way from `start` while it has a `farthest` point, and else at rest there."""

    def __init__(self, touch: Touch, track: int | None) -> None:
        self.track, self.latest, self.start = track, touch, touch.tip
        self.farthest: Touch | None = None
        self._leg: list[Touch] = []
        self._appeared: Touch | None = touch
        if track is None:
            # Hands that nobody followed were listed only while they moved, so this one has come far.
            self.start = onward(touch.tip, touch.arm_degrees, tuning.SEATS_MM)
            self.farthest, self._leg, self._appeared = touch, [touch], None

    def advance(self, touch: Touch) -> Touch | None:
        """The end of a reach, if this step shows one."""
        elapsed, self.latest = touch.seconds - self.latest.seconds, touch
        if self.farthest is None:
            return self._rest(touch, elapsed)
        self._leg.append(touch)
        if math.dist(touch.tip, self.start) > math.dist(self.farthest.tip, self.start):
            self.farthest = touch
        elif math.dist(touch.tip, self.farthest.tip) > tuning.TURN_BACK_MM:
            end = self.stop()
            self._rest(touch, 0)
            return end
        dwelt = touch.seconds - self._at(self.farthest)[0].seconds >= tuning.DWELL_SECONDS
        return self.stop() if dwelt else None

    def end_so_far(self) -> Touch | None:
        """Where the reach under way would end if the hand turned now."""
        if self.farthest is None:
            return None
        end = self._steadied(self.farthest)
        homeward = degrees_apart(bearing(self.start, end.tip), end.arm_degrees) < tuning.HOMEWARD_DEGREES
        return None if homeward else end

    def stop(self) -> Touch | None:
        end = self.end_so_far()
        if self.farthest:
            self.start, self.farthest, self._leg = self._steadied(self.farthest).tip, None, []
        return end

    def move(self, move: Move) -> None:
        self.start = moved(self.start, move)
        self.latest, *self._leg = _moved([self.latest, *self._leg], move)
        self.farthest = self.farthest and _moved([self.farthest], move)[0]
        self._appeared = self._appeared and _moved([self._appeared], move)[0]

    def _rest(self, touch: Touch, elapsed: float) -> Touch | None:
        if math.dist(touch.tip, self.start) < tuning.TRAVEL_MM:
            (x, y), share = self.start, min(1.0, elapsed / tuning.DRIFT_SECONDS)
            self.start = x + (touch.tip[0] - x) * share, y + (touch.tip[1] - y) * share
            return None
        self.farthest, self._leg = touch, [touch]
        appeared, self._appeared = self._appeared, None
        # A quick hand may be found only as it stops. Its way home then shows that it had reached.
        if appeared and touch.seconds - appeared.seconds < tuning.DRIFT_SECONDS and not self.end_so_far():
            return appeared
        return None

    def _at(self, end: Touch) -> list[Touch]:
        return [touch for touch in self._leg if math.dist(touch.tip, end.tip) < tuning.DWELL_MM]

    def _steadied(self, end: Touch) -> Touch:
        there = self._at(end)
        tip = fmean([touch.tip[0] for touch in there]), fmean([touch.tip[1] for touch in there])
        return Touch(end.seconds, tip, mean_degrees(touch.arm_degrees for touch in there))


class Reaches:
    def __init__(self) -> None:
        self.turned_degrees = 0.0
        """How far the camera has been turned. Sides are given as they were before that."""
        self._paths: list[_Path] = []
        self._ends: deque[Touch] = deque()
        self._travelling: deque[Touch] = deque()

    def update(self, seen: TableView) -> list[Touch]:
        """The reaches that have just ended."""
        now, ends = seen.seconds, []
        for touches in (self._ends, self._travelling):
            while touches and touches[0].seconds < now - tuning.HISTORY_SECONDS:
                touches.popleft()
        tracks = {hand.track for hand in seen.hands if hand.track is not None}
        for hand in sorted(seen.hands, key=lambda hand: -math.dist(hand.tip, hand.towards_seat)):
            touch = Touch(now, hand.tip, bearing(hand.tip, hand.towards_seat))
            path = self._path_of(hand, touch, tracks)
            if path is None:
                self._paths.append(path := _Path(touch, hand.track))
            elif path.latest.seconds < now:
                path.track = hand.track
                ends.append(path.advance(touch))
            if path.farthest:
                self._travelling.append(touch)
        for path in [path for path in self._paths if now - path.latest.seconds > tuning.LOST_SECONDS]:
            ends.append(path.stop())
            if path.track is None or now - path.latest.seconds > tuning.FOUND_AGAIN_SECONDS:
                self._paths.remove(path)
        ended = [end for end in ends if end]
        self._ends.extend(ended)
        return ended

    @property
    def is_under_way(self) -> bool:
        return any(path.farthest for path in self._paths)

    def clear(self) -> None:
        """No hand from before an outage has anything to do with what is seen after it."""
        self._paths, self._ends, self._travelling = [], deque(), deque()

    def move(self, move: Move) -> None:
        for path in self._paths:
            path.move(move)
        self._ends = deque(_moved(self._ends, move))
        self._travelling = deque(_moved(self._travelling, move))

    def side(self, touch: Touch, pile: Place) -> float:
        return (side_of(touch.tip, touch.arm_degrees, pile) - self.turned_degrees) % 360

    def near(self, place: Place, radius: float, since: float, until: float) -> list[Touch]:
        """The reaches, ended or under way, that came within `radius` of a place between two times."""
        ends = [*self._ends, *filter(None, (path.end_so_far() for path in self._paths))]
        return [end for end in ends if since <= end.seconds <= until and math.dist(end.grip, place) < radius]

    def travelling(self, since: float, until: float) -> list[Touch]:
        """Each sight of a hand on its way somewhere between two times."""
        return [touch for touch in self._travelling if since <= touch.seconds <= until]

    def busiest_side(self, since: float, until: float, looks: int, pile: Place) -> float | None:
        """The side whose hands did most of the travelling in this many looks, if one clearly did.

        A dealer who flicks the cards out hardly travels, but then nobody else does at all.
        """
        sides = [self.side(touch, pile) for touch in self.travelling(since, until)]
        groups = (
            [s for s in sides if degrees_apart(s, side) < tuning.SAME_ARM_DEGREES] for side in sides[::3]
        )
        most = max(groups, key=len, default=[])
        share = 0.6 if len(most) >= 0.4 * looks else 0.8
        return mean_degrees(most) if len(most) >= max(share * len(sides), 10) else None

    def _path_of(self, hand: HandInView, touch: Touch, tracks: set[int]) -> _Path | None:
        """The path with this hand's number, or else the nearest from its side that no other hand has."""
        if hand.track is not None:
            for path in self._paths:
                if path.track == hand.track:
                    return path
        free = [path for path in self._paths if path.track not in tracks and _may_follow(path, touch)]
        return min(free, key=lambda path: math.dist(path.latest.tip, touch.tip), default=None)


def _may_follow(path: _Path, touch: Touch) -> bool:
    last = path.latest
    apart = degrees_apart(last.side, touch.side)
    if path.track is None:
        return apart < tuning.SAME_ARM_DEGREES
    within_reach = tuning.TRAVEL_MM + tuning.HAND_MM_A_SECOND * (touch.seconds - last.seconds)
    return apart < 2 * tuning.SAME_ARM_DEGREES and math.dist(last.tip, touch.tip) < within_reach
