"""Whether the camera keeps still enough to play under."""

from collections.abc import Sequence
from statistics import fmean

import numpy as np

from models.arrays import Floats
from vision.observation import Observation

_MOST_TIME_UNSTEADY = 0.3
"""Play stops while the camera cannot be followed. One bump costs less of the recent time than this."""


def moves_too_much(recent: Sequence[Observation]) -> bool:
    return recent[-1].unsteady or fmean(seen.unsteady for seen in recent) > _MOST_TIME_UNSTEADY


def motion(before: Observation, later: Sequence[Observation]) -> Floats:
    """The homography from one observation's frame to that of the last of those that followed it."""
    matrix = np.eye(3) if before.to_frame is None else np.linalg.inv(before.to_frame)
    for step in (*(seen.moved for seen in later), later[-1].to_frame):
        matrix = matrix if step is None else step @ matrix
    return matrix
