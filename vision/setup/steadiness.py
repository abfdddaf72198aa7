"""Whether the camera keeps still enough to play under."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean, median

import numpy as np

from models.arrays import Floats, project
from vision.observation import Observation

_MOST_TIME_UNSTEADY = 0.3
"""Play stops while the camera cannot be followed. One bump costs less of the recent time than this."""

_FASTEST_VIEWS_A_SECOND = 0.08
"""In the picture's longer side. A faster camera may be followed, but it smears an index by a fifth of its
height in a thirtieth of a second, and its cards no longer seem to lie still."""


def moves_too_much(recent: Sequence[Observation]) -> bool:
    if recent[-1].unsteady or fmean(seen.unsteady for seen in recent) > _MOST_TIME_UNSTEADY:
        return True
    speeds = [_speed(before, seen) for before, seen in pairwise(recent) if seen.seconds > before.seconds]
    return bool(speeds) and median(speeds) > _FASTEST_VIEWS_A_SECOND


def motion(before: Observation, later: Sequence[Observation]) -> Floats:
    """The homography from one observation's frame to that of the last of those that followed it."""
    matrix = np.eye(3) if before.to_frame is None else np.linalg.inv(before.to_frame)
    for step in (*(seen.moved for seen in later), later[-1].to_frame):
        matrix = matrix if step is None else step @ matrix
    return matrix


def _speed(before: Observation, seen: Observation) -> float:
    places = np.array([(0.25, 0.25), (0.75, 0.75)]) * seen.size
    pixels = np.linalg.norm(project(motion(before, [seen]), places) - places, axis=1).max()
    return float(pixels / max(seen.size) / (seen.seconds - before.seconds))
