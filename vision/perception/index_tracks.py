"""Knowing each index by its pixels once it has been read, and measuring its sway to a fraction of a pixel."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from models.arrays import Floats, project
from models.cards.indices import IndexReading
from vision.detections import Stillness
from vision.perception.steady_frame import SteadyFrame

STILL_WIDTHS = 0.0015
"""An index that stays within this share of its card's width is still. On real video, lying cards move less
than 0.001 in a second, and cards in a hand that is braced on the table at least 0.002."""

_STILL_PIXELS = 0.1
"""Compression moves a still index by up to this much."""

_STILL_ERRORS = 4.0
"""A still index stays within this many times the error of measuring it."""

_IN_PLACE_GAPS = 0.2
"""An index that has crept farther than this is read again."""

_UNLIKE = 0.025
"""Largest shortfall from a perfect correlation for a patch to show the same index. An 8 and a 9 of one
suit differ by about three times as much."""

_UNLIKE_NOISES = 3.0
"""In a noisy picture, the shortfall may also be this many times what it is from one frame to the next."""

_MOST_UNLIKE = 0.2
"""Past this shortfall, a patch shows something else, however noisy the picture is."""

_CLEARER = 1.15
"""A frame that shows an index with this many times the contrast is better than the one that it was read in.
Glare, haze and a lens that is out of focus all take contrast away, and may leave the shape as it was."""

_COLUMNS, _ROWS = 10, 16

_ACROSS, _ALONG = np.meshgrid(np.linspace(-0.6, 0.6, 2 * _COLUMNS), np.linspace(-1.0, 1.0, 2 * _ROWS))
_GRID = np.array([_ACROSS.ravel(), _ALONG.ravel(), np.ones(_ACROSS.size)], np.float32)
"""Where a patch is sampled, in gaps across and along the index. Each of its cells averages four samples."""

_NUDGE_GAPS = 0.03
_NUDGES = np.array([(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)]) * _NUDGE_GAPS

_LIGHT = np.linalg.qr(
    np.vstack([np.ones(_ROWS * _COLUMNS), *np.indices((_ROWS, _COLUMNS)).reshape(2, -1)]).T
)[0].astype(np.float32)
"""An even change of light, and one that slopes across the patch. Both are taken out of it."""


class Alignment(NamedTuple):
    """How a known index shows in one frame."""

    shift: Floats
    """How far it is from where it was read, in gaps."""
    unlike: float
    """By how much its patch falls short of a perfect correlation."""
    contrast: float


class IndexTrack:
    """One index, since it was read in this place."""

    def __init__(self, reading: IndexReading, nudged: Floats, contrast: float, seconds: float) -> None:
        """`nudged` holds its patch at each of `_NUDGES`."""
        self.reading, self.pose = reading, _pose(reading)
        self.patch = nudged[0]
        slopes = np.array([nudged[1] - nudged[2], nudged[3] - nudged[4]]) / (2 * _NUDGE_GAPS)
        self.solver = np.linalg.solve(slopes @ slopes.T + 1e-3 * np.eye(2), slopes)
        """Turns a difference between patches into the shift that explains it."""
        self.shift = np.zeros(2)
        """How far it is from where it was read, in gaps."""
        self.in_view, self.last_seen = True, seconds
        self.hasty = False
        """It was named from one crop, as it was likely to be in a hand."""
        self._contrast = self._contrast_when_read = contrast
        self._first_seen = self._still_since = seconds
        self._resting_shift, self._noise = self.shift, 0.0
        self._gaps_per_error = math.sqrt(2 * float((self.solver**2).sum()) / len(self.patch))

    @property
    def stillness(self) -> Stillness:
        return Stillness(self.last_seen - self._still_since, self._still_since - self._first_seen)

    @property
    def shows_better(self) -> bool:
        """Whether the latest frame shows it better than any that it was read in."""
        return self._contrast > _CLEARER * self._contrast_when_read

    def rename(self, reading: IndexReading | None) -> None:
        """Take a careful reading from the latest frame, if that gave one."""
        self.reading, self.hasty = reading or self.reading, False
        self._contrast_when_read = self._contrast

    def take(self, found: Alignment, seconds: float, error_pixels: float) -> None:
        """Take in how its patch aligned with a new frame."""
        shift, unlike, self._contrast = found
        self.in_view = unlike < _UNLIKE + _UNLIKE_NOISES * self._noise and math.hypot(*shift) < _IN_PLACE_GAPS
        if not self.in_view:
            return
        self.shift, self.last_seen = shift, seconds
        if math.dist(shift, self._resting_shift) > self._tolerance(unlike, error_pixels):
            self._resting_shift, self._still_since = shift, seconds

    def has_stayed(self, found: Alignment) -> bool | None:
        """Whether it is just where it rested, by how it aligned with a new frame. None if it is hidden."""
        if found.unlike > _MOST_UNLIKE:
            return None
        return math.dist(found.shift, self._resting_shift) <= self._tolerance(found.unlike, 0.0)

    def look_back(self, found: Alignment, seconds: float, error_pixels: float) -> bool:
        """Take in how it aligned with the frame before the one that it was read in. True if it was there."""
        shift, unlike, _ = found
        if unlike > _MOST_UNLIKE or math.hypot(*shift) > _IN_PLACE_GAPS:
            return False
        self._first_seen, self._noise = seconds, min(unlike, (_MOST_UNLIKE - _UNLIKE) / _UNLIKE_NOISES)
        if math.hypot(*shift) <= self._tolerance(unlike, error_pixels):
            self._still_since = seconds
        return True

    def carry(self, moved: Floats) -> None:
        """Follow a change of anchor."""
        origin, *ends = project(moved, self.pose[2] + np.vstack([np.zeros(2), self.pose[:2]]))
        self.reading, self.pose = self.reading.moved(moved), np.vstack([ends - origin, origin])

    def _tolerance(self, unlike: float, error_pixels: float) -> float:
        """In gaps."""
        pixels = max(
            STILL_WIDTHS * self.reading.card_shape.width, _STILL_PIXELS, _STILL_ERRORS * error_pixels
        )
        return max(pixels / self.reading.gap, _STILL_ERRORS * self._gaps_per_error * math.sqrt(unlike))


def new_tracks(readings: Sequence[IndexReading], frame: SteadyFrame) -> list[IndexTrack]:
    if not readings:
        return []
    poses = np.array([_pose(reading) for reading in readings]).repeat(len(_NUDGES), axis=0)
    patches, contrasts = _patches(frame, poses, np.tile(_NUDGES, (len(readings), 1)))
    nudged = patches.reshape(len(readings), len(_NUDGES), -1)
    each_one = zip(readings, nudged, contrasts[:: len(_NUDGES)].tolist(), strict=True)
    return [IndexTrack(reading, own, contrast, frame.seconds) for reading, own, contrast in each_one]


def aligned(tracks: Sequence[IndexTrack], frame: SteadyFrame) -> list[Alignment]:
    if not tracks:
        return []
    poses, shifts = np.array([each.pose for each in tracks]), np.array([each.shift for each in tracks])
    known, solvers = np.array([each.patch for each in tracks]), np.array([each.solver for each in tracks])
    unlike, contrasts, rows = np.ones(len(tracks)), np.zeros(len(tracks)), np.arange(len(tracks))
    for _ in range(3):
        patches, contrasts[rows] = _patches(frame, poses[rows], shifts[rows])
        differences = known[rows] - patches
        steps = np.einsum("nij,nj->ni", solvers[rows], differences)
        unlike[rows] = np.einsum("nj,nj->n", differences, differences) / 2
        shifts[rows] += steps
        # Another step is worth taking only where the index has plainly moved, and is not plainly covered.
        rows = rows[(np.hypot(*steps.T) > _NUDGE_GAPS / 4) & (unlike[rows] < 3 * _MOST_UNLIKE)]
        if not len(rows):
            break
    return list(map(Alignment, shifts, unlike.tolist(), contrasts.tolist()))


def _pose(reading: IndexReading) -> Floats:
    """Rows: one gap across the index, one gap along it, and its centre."""
    x, y = reading.points[1] - reading.points[0]
    return np.array([(y, -x), (x, y), reading.centre])


def _patches(frame: SteadyFrame, poses: Floats, shifts: Floats) -> tuple[Floats, Floats]:
    """Each with the light taken out, and of length 1, and the length that it had, which is its contrast."""
    to_picture = np.zeros((len(poses), 3, 3))
    to_picture[:, :2], to_picture[:, 2, 2] = poses.transpose(0, 2, 1), 1
    to_picture[:, :2, 2] += (shifts[:, None] @ poses[:, :2])[:, 0]
    if frame.to_frame is not None:
        to_picture = frame.to_frame @ to_picture
    x, y, depth = to_picture.transpose(1, 0, 2).astype(np.float32) @ _GRID
    samples = cv2.remap(
        frame.picture, x / depth, y / depth, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
    )
    # Red ink and black are both dark in the green channel.
    green = samples[..., 1].astype(np.float32).reshape(-1, 2 * _COLUMNS)
    cells = cv2.resize(green, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA).reshape(len(poses), -1)
    patches = np.log(cells + 24)
    patches = patches - patches @ _LIGHT @ _LIGHT.T
    contrasts = np.linalg.norm(patches, axis=1)
    return patches / (contrasts[:, None] + 1e-6), contrasts
