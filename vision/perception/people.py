"""The people in the picture: each hand, followed for its whole visit, and what they hide."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import count

import cv2
import numpy as np

from models.arrays import Floats, Picture, middle
from models.people.detector import PLAIN, FoundHand, FoundPeople, Maps, PeopleDetector, people_in
from vision.observation import Arm, Point
from vision.perception.people_maps import PeopleMaps, changed
from vision.perception.relighting import relit
from vision.perception.steady_frame import carried

_FAINT = 0.3
"""A hand with this score stays in view."""

_LIKELY = 0.45
"""A hand with this score starts a track when it is seen twice. A plain one starts at once."""

_KEPT_SECONDS = 0.8
"""A missed hand keeps its number for this long."""

_BRIDGED_SECONDS = 0.25
"""It is listed for this long, if it may still be there."""

_LENGTHS_A_SECOND = 7.0
"""A hand moves no faster than this."""

_JITTER_LENGTHS = 0.7
"""The net may place a resting hand this far from where it did before."""

_RESTING_LENGTHS = 0.12
"""Fingertips that seem to move less than this are at rest, and are averaged over time."""

_SHADOW_DIMMING = -0.15
"""A shadow lowers the log brightness by more than this."""

_EVEN = 0.05
"""Most of a shadow is within this of its usual dimming."""

_TABLE_SECONDS = 1.5
"""Where there is nobody, what is there becomes the remembered picture this soon."""

_PERSON_SECONDS = 40.0
"""Where there is somebody, it takes this long."""

_STIRRED_PIXELS = 6
"""A hand differs from the remembered picture in this many pixels at least."""

_PAUSE_SECONDS = 0.4
"""While nothing moves, the hands and the remembered picture are brought up to date this often."""


@dataclass(frozen=True, eq=False)
class PeopleSeen:
    arms: tuple[Arm, ...]
    person: Floats
    """A map that spans the picture, of the probability that a person is there."""


class People:
    """Give `look` each frame of one source, reduced to `models.people.detector.input_size`."""

    def __init__(
        self, detector: PeopleDetector, small: Picture, size: tuple[int, int], seconds: float
    ) -> None:
        self._maps, self._seconds = PeopleMaps(detector), seconds
        self._remembered: Floats = small.astype(np.float32)
        self._hands = HandTracks(small.shape[1::-1], size)
        self._last: PeopleSeen | None = None

    def look(self, small: Picture, seconds: float) -> PeopleSeen:
        due = not 0 <= seconds - self._seconds < _PAUSE_SECONDS - 0.01
        if (windows := self._maps.stale(small, seconds, self._hands.longest)) or due or self._last is None:
            now = small.astype(np.float32)
            self._remembered = relit(self._remembered, now)
            maps = self._maps.renewed(small, cv2.convertScaleAbs(self._remembered), windows, seconds)
            self._last = self._found(maps, now, seconds)
        return self._last

    def carry(self, moved: Floats, size: tuple[int, int]) -> None:
        """Follow a change of anchor."""
        self._remembered = carried(self._remembered, moved, size)
        self._maps.forget()

    def _found(self, maps: Maps, now: Floats, seconds: float) -> PeopleSeen:
        found, elapsed = people_in(maps, _FAINT), min(abs(seconds - self._seconds), 1.0)
        self._seconds = seconds
        near = cv2.dilate((found.person > 0.3).view(np.uint8), np.ones((3, 3), np.uint8))
        someone = cv2.resize(near, now.shape[1::-1], interpolation=cv2.INTER_NEAREST)
        cv2.accumulateWeighted(now, self._remembered, elapsed / _TABLE_SECONDS, 1 - someone)
        cv2.accumulateWeighted(now, self._remembered, elapsed / _PERSON_SECONDS, someone)
        arms = self._hands.update(
            found, seconds, lambda hand: self._is_shadow(hand, now) or self._is_a_thing(hand, now)
        )
        return PeopleSeen(arms, found.person)

    def _is_a_thing(self, hand: FoundHand, now: Floats) -> bool:
        """What has been just as it is for as long as it is remembered is no hand, whatever it looks like."""
        window = _round(hand, 0.5)
        return cv2.countNonZero(changed(now[window], self._remembered[window])) < _STIRRED_PIXELS

    def _is_shadow(self, hand: FoundHand, now: Floats) -> bool:
        """A shadow dims the table evenly, and keeps its colour and its pattern. A hand replaces them."""
        window = _round(hand, 1 / 8)
        dimming = np.log((now[window] + 4) / (self._remembered[window] + 4))
        usual = middle(dimming.ravel())
        return bool(usual < _SHADOW_DIMMING and np.quantile(abs(dimming - usual), 0.75) < _EVEN)


def _round(hand: FoundHand, lengths: float) -> tuple[slice, slice]:
    """The rows and columns within this many of a hand's lengths of its centre."""
    reach, (x, y) = max(2, round(hand.length * lengths)), hand.centre.astype(int)
    return slice(max(y - reach, 0), y + reach), slice(max(x - reach, 0), x + reach)


class _Track:
    def __init__(self, hand: FoundHand, number: int, seconds: float) -> None:
        self.hand, self.number, self.seen_at = hand, number, seconds
        self.confirmed, self._may_be_there = hand.score >= PLAIN, True
        self.tip, self.outward, self.seatward = hand.tip, hand.outward, hand.seatward

    def miss(self, hand: FoundHand, seconds: float) -> float:
        """How unlike this hand a found one is. From 1 up it is another."""
        length = max(hand.length, self.hand.length)
        reach = length * (_JITTER_LENGTHS + _LENGTHS_A_SECOND * min(seconds - self.seen_at, 0.3))
        moved = math.dist(hand.centre.tolist(), self.hand.centre.tolist()) / reach
        return moved if moved >= 1 else moved + 0.5 * (1 - float(_unit(hand.seatward) @ _unit(self.seatward)))

    def is_listed(self, found: FoundPeople, seconds: float) -> bool:
        """A missed hand is listed while it may still be there. Once it cannot be, it must be seen again."""
        if seconds != self.seen_at and self._may_be_there:
            moved_on = any(math.dist(hand.centre, self.hand.centre) < 2 * hand.length for hand in found.hands)
            recent = seconds - self.seen_at < _BRIDGED_SECONDS
            self._may_be_there = recent and found.is_person(self.hand.centre) and not moved_on
        return self.confirmed and self._may_be_there

    def take(self, hand: FoundHand, seconds: float) -> None:
        self.confirmed |= hand.score >= PLAIN or min(hand.score, self.hand.score) >= _LIKELY
        resting = math.dist(hand.tip, self.tip) < _RESTING_LENGTHS * hand.length
        self.tip = self.tip + (0.4 if resting else 1) * (hand.tip - self.tip)
        # The net gives a short vector where it is unsure of the way, so that counts for less.
        self.outward, self.seatward = (
            (self.outward + 2 * hand.outward) / 3,
            (self.seatward + hand.seatward) / 2,
        )
        self.hand, self.seen_at, self._may_be_there = hand, seconds, True


class HandTracks:
    """Turns the hands found in a picture of size `small` into the arms of a frame of size `full`."""

    def __init__(self, small: tuple[int, ...], full: tuple[int, int]) -> None:
        self._size, self._enlarge = np.array(small), np.array(full) / small
        self._tracks: list[_Track] = []
        self._numbers = count()

    @property
    def longest(self) -> float:
        """The length of the longest hand that is followed, in pixels of the small picture."""
        return max((track.hand.length for track in self._tracks), default=0.0)

    def update(
        self, found: FoundPeople, seconds: float, is_false: Callable[[FoundHand], bool] = lambda _: False
    ) -> tuple[Arm, ...]:
        """A hand that `is_false` starts no track. It ends none, as a shadow may fall on a resting hand."""
        hands = found.hands
        tracks = [track for track in self._tracks if 0 <= seconds - track.seen_at < _KEPT_SECONDS]
        pairs = sorted(
            ((t.miss(hand, seconds), t, hand) for t in tracks for hand in hands), key=lambda p: p[0]
        )
        taken: list[object] = []
        for miss, track, hand in pairs:
            if miss < 1 and track not in taken and hand not in taken:
                doubted = not track.confirmed and is_false(hand)
                track.take(replace(hand, score=_FAINT) if doubted else hand, seconds)
                taken += [track, hand]
        new = (hand for hand in hands if hand not in taken and hand.score >= _LIKELY and not is_false(hand))
        self._tracks = tracks + [_Track(hand, next(self._numbers), seconds) for hand in new]
        return tuple(self._arm(track) for track in self._tracks if track.is_listed(found, seconds))

    def _arm(self, track: _Track) -> Arm:
        centre, way = np.minimum(np.maximum(track.hand.centre, 0), self._size), _unit(track.outward) + 1e-9
        entry = centre + way * min((((way > 0) * self._size - centre) / way).tolist())
        towards_seat = track.tip + track.hand.length / 2 * _unit(track.seatward)
        return Arm(self._point(entry), self._point(track.tip), track.number, self._point(towards_seat))

    def _point(self, place: Floats) -> Point:
        x, y = (place * self._enlarge).tolist()
        return round(x, 1), round(y, 1)


def _unit(vector: Floats) -> Floats:
    return vector / (math.hypot(*vector) + 1e-9)
