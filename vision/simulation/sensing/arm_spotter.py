"""The arms that a simulated observer reports."""

from collections.abc import Iterable
from itertools import count
from typing import NamedTuple

from vision.observation import Arm
from vision.simulation.fans import Grip
from vision.simulation.script import ArmMove, Playhead, Script
from vision.simulation.staging.spreads import turned
from vision.simulation.troubles import Fate
from vision.simulation.viewpoint import MILLIMETRES_A_WIDTH, Viewpoint

JITTER_WIDTHS = 15 / MILLIMETRES_A_WIDTH
"""The root mean square of a followed hand's error, drawn afresh for each frame."""

SEAT_ERROR_DEGREES = 8.0
LOST_SECONDS = 0.6
"""A hand that is unseen for longer comes back with a new track number."""


class Fingertips(NamedTuple):
    reach: ArmMove
    place: complex
    height: float = 0.0


def fingertips(reaches: Iterable[ArmMove], grips: dict[int, Grip], seconds: float) -> list[Fingertips]:
    """Where each hand is. `grips` are by seat; a resting left hand is the one that holds the fan."""
    tips = []
    for reach in reaches:
        if reach.resting and reach.left and (grip := grips.get(reach.seat)):
            tips.append(Fingertips(reach, *grip.in_the_air(-0.8j)))
        else:
            tips.append(Fingertips(reach, reach.tip_at(seconds)))
    return tips


class ArmSpotter:
    """Decides at the start which reaches are `missed`, which seem to come from a `wrong` side, and what
    phantoms appear. Where hands rest in view they are also followed, with a track number and some jitter."""

    def __init__(self, script: Script, fate: Fate, room_fate: Fate) -> None:
        self.reaches = [reach for reach in script.reaches if not reach.resting]
        self.follows_hands = len(self.reaches) < len(script.reaches)
        self.missed: set[ArmMove] = set()
        self.wrong: dict[ArmMove, complex] = {}
        self._fate, phantoms = room_fate, []
        for reach in self.reaches:
            if fate.brings("arm_missed", reach.start):
                self.missed.add(reach)
            elif fate.brings("arm_wrong_side", reach.start):
                self.wrong[reach] = 1j ** fate.uniform(0.6, 3.4)
            if room_fate.brings("phantom_arm", reach.start):
                phantoms.append(self._phantom(reach))
        self._unheld = Playhead([fan for fan in script.fans if room_fate.brings("holder_missed", fan.start)])
        self._phantoms, self._numbers = Playhead(phantoms), count()
        self._tracks: dict[object, tuple[int, float]] = {}
        """Each hand's number, and when it was last reported."""
        self._frames_to_skip: dict[object, int] = {}
        errors = Fate("errors", {})
        self._errors = [
            (errors.scatter(JITTER_WIDTHS / 2**0.5), turned(errors.gauss(0, SEAT_ERROR_DEGREES)))
            for _ in range(256)
        ]

    def _phantom(self, reach: ArmMove) -> ArmMove:
        """A shadow or a sleeve, taken for a hand near where this one goes, from any side."""
        fate = self._fate
        start, tip = fate.uniform(reach.start, reach.end + 2), reach.path[1][1] + fate.scatter(1.2)
        path = (start, tip), (start + fate.uniform(0.1, 1.2), tip + fate.scatter(0.4))
        return ArmMove(reach.seat, reach.shoulder * turned(fate.uniform(0, 360)), path)

    def arms(self, view: Viewpoint, tips: Iterable[Fingertips], seconds: float) -> tuple[Arm, ...]:
        phantoms = fingertips(self._phantoms.at(seconds), {}, seconds)
        unheld = {fan.seat for fan in self._unheld.at(seconds)}
        found = (each for each in tips if not (each.height and each.reach.seat in unheld))
        arms = (
            self._arm(view, each, seconds) for each in (*found, *phantoms) if each.reach not in self.missed
        )
        return tuple(arm for arm in arms if arm)

    def _arm(self, view: Viewpoint, tips: Fingertips, seconds: float) -> Arm | None:
        reach, (width, height) = tips.reach, view.size
        jitter, askew = self._errors[self._fate.getrandbits(8)] if self.follows_hands else (0j, 1 + 0j)
        place, shoulder = tips.place + jitter, reach.shoulder * self.wrong.get(reach, 1)
        tip = view.pixel(place, tips.height)
        if not (0 < tip.real < width and 0 < tip.imag < height):
            return None
        behind = view.pixel(place + (shoulder - place) * askew)
        back = behind - tip
        across = ((width if back.real > 0 else 0) - tip.real) / (back.real or -1e-9)
        down = ((height if back.imag > 0 else 0) - tip.imag) / (back.imag or -1e-9)
        entry = tip + back * min(across, down)
        if not self.follows_hands:
            return Arm((entry.real, entry.imag), (tip.real, tip.imag))
        hand = reach if reach.left is None else (reach.seat, reach.left)
        if self._drops_out(hand):
            return None
        return Arm(
            (entry.real, entry.imag),
            (tip.real, tip.imag),
            self._track(hand, seconds),
            (behind.real, behind.imag),
        )

    def _drops_out(self, hand: object) -> bool:
        if self._frames_to_skip.get(hand):
            self._frames_to_skip[hand] -= 1
            return True
        if self._fate.allows("hand_dropout"):
            self._frames_to_skip[hand] = self._fate.randrange(2)
            if (0, "hand_dropout") not in self._fate.log:
                self._fate.log.append((0, "hand_dropout"))
            return True
        return False

    def _track(self, hand: object, seconds: float) -> int:
        known = self._tracks.get(hand)
        number = known[0] if known and seconds - known[1] <= LOST_SECONDS else next(self._numbers)
        self._tracks[hand] = number, seconds
        return number
