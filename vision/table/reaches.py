"""Following arms from frame to frame: where each reach ended, and who was near a card when."""

import cmath
import math
from collections import deque
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from vision.decoding.seats import degrees_apart
from vision.observation import Arm, Observation, Point
from vision.table import tuning

_LOST_SECONDS = 0.35
_OUTAGE_SECONDS = 2.5


@dataclass(frozen=True)
class Touch:
    """Where an arm was at one moment. `grip` is the centre of a card in its fingers."""

    seconds: float
    side: float
    grip: Point
    length: float


@dataclass
class _Track:
    latest: Touch
    farthest: Touch | None
    """The end of the reach under way; None while the arm draws back."""
    shortest: float


class Reaches:
    def __init__(self) -> None:
        self.turned_degrees = 0.0
        """How far the camera has been turned since the seats were learned."""
        self._tracks: list[_Track] = []
        self._ends: deque[Touch] = deque()
        self._history: deque[Observation] = deque()

    def update(self, seen: Observation, card_width: float) -> list[Touch]:
        """The reaches that have just ended."""
        self._history.append(seen)
        oldest = seen.seconds - tuning.HISTORY_SECONDS
        while self._history[0].seconds < oldest:
            self._history.popleft()
        while self._ends and self._ends[0].seconds < oldest:
            self._ends.popleft()
        ended = []
        touches = sorted((self._touch(arm, seen, card_width) for arm in seen.arms), key=lambda t: -t.length)
        for touch in touches:
            same = (
                t for t in self._tracks if degrees_apart(t.latest.side, touch.side) < tuning.SAME_ARM_DEGREES
            )
            track = min(same, key=lambda t: math.dist(t.latest.grip, touch.grip), default=None)
            if track is None:
                self._tracks.append(_Track(touch, touch, touch.length))
            elif track.latest.seconds < touch.seconds:
                ended += _advance(track, touch, tuning.TURN_BACK_WIDTHS * card_width)
        for track in [t for t in self._tracks if seen.seconds - t.latest.seconds > _LOST_SECONDS]:
            self._tracks.remove(track)
            ended += [track.farthest] if track.farthest else []
        self._ends.extend(ended)
        return ended

    def near(self, place: Point, radius: float, since: float, until: float) -> list[Touch]:
        """The reaches, ended or under way, that came within `radius` of a place between two times."""
        ends = [*self._ends, *(track.farthest for track in self._tracks if track.farthest)]
        return [end for end in ends if since <= end.seconds <= until and math.dist(end.grip, place) < radius]

    def busiest_side(self, since: float, until: float) -> float | None:
        """The side from which arms were moving for most of this time, if one clearly was."""
        looks = [seen for seen in self._history if since <= seen.seconds <= until]
        sides = [self._touch(arm, seen, 0).side for seen in looks for arm in seen.arms]
        groups = (
            [s for s in sides if degrees_apart(s, side) < tuning.SAME_ARM_DEGREES] for side in sides[::3]
        )
        most = max(groups, key=len, default=[])
        if len(most) < max(0.4 * len(looks), 0.6 * len(sides), 10):
            return None
        return math.degrees(cmath.phase(sum(cmath.rect(1, math.radians(side)) for side in most))) % 360

    def unbroken_view(self, since: float, until: float) -> list[Observation]:
        """What was seen between two times, or nothing if the camera was away for part of it."""
        looks = [seen for seen in self._history if since <= seen.seconds <= until]
        times = pairwise([since, *(seen.seconds for seen in looks), until])
        return looks if all(later - earlier < _OUTAGE_SECONDS for earlier, later in times) else []

    def hidden_since(self, points: list[list[float]], seconds: float) -> float:
        """When these points were last in clear view before a card was first seen there."""
        where, since = np.array(points), seconds
        for seen in reversed(self._history):
            if seen.seconds < seconds and seen.blocked_share(where) > 0.5:
                since = seen.seconds
            elif seen.seconds < since - _LOST_SECONDS:
                break
        return since

    def _touch(self, arm: Arm, seen: Observation, card_width: float) -> Touch:
        (entry_x, entry_y), (x, y) = arm.entry, arm.tip
        side = math.degrees(math.atan2(entry_x - seen.size[0] / 2, seen.size[1] / 2 - entry_y))
        length = max(1.0, math.dist(arm.entry, arm.tip))
        onward = tuning.GRIP_WIDTHS * card_width / length
        grip = x + (x - entry_x) * onward, y + (y - entry_y) * onward
        return Touch(seen.seconds, (side - self.turned_degrees) % 360, grip, length)


def _advance(track: _Track, touch: Touch, turn_back: float) -> list[Touch]:
    track.latest, end = touch, track.farthest
    if end is None:
        track.shortest = min(track.shortest, touch.length)
        if touch.length > track.shortest + turn_back:
            track.farthest = touch
    elif touch.length > end.length:
        track.farthest = touch
    elif math.dist(touch.grip, end.grip) > turn_back:
        track.farthest, track.shortest = None, touch.length
        return [end]
    return []
