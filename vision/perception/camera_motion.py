"""Measuring how the camera has moved, on the table's texture and the cards that lie on it."""

import math

import cv2
import numpy as np
from numpy.typing import NDArray

from models.arrays import Floats, Picture, placed, project
from vision.perception.steady_frame import carried, on_grid

_MOST_LANDMARKS = 70

_LANDMARK_SPACING_CELLS = 26
"""Landmarks are kept this far apart, so that no one thing in the picture has most of them."""

_LEAST_CORNER = 0.0004
"""Smallest corner strength of a landmark. Sensor noise on a plain table stays under it."""

_FEWEST_LANDMARKS = 6
"""With fewer, nothing can be measured, and the camera is taken to stand still."""

_LEAST_SHARE = 0.25
"""This share of the landmarks must agree on a move. People can cover or be the rest."""

_AGREES_CELLS = 0.4
"""Largest miss of a landmark that agrees with a move."""

_SMALLEST_MOVE_CELLS = 0.02
"""A smaller move is the error of measuring, which would only add sway to cards that have none."""

_GAIN_AT_REST = 0.45
"""A camera at rest is taken to have moved if that shrinks the landmarks' misses to this share."""

_GAIN_WHILE_MOVING = 0.8
"""The same for a camera that was moving already."""

_RENEW_SECONDS = 2.0
"""Landmarks are chosen afresh this often, since cards come and go."""

_MOVING_SECONDS = 1.0
"""The camera counts as moving for this long after it last did."""

_LOST_MEMORY_SECONDS = 1.5
"""The share of frames that were lost or smeared is an average over about this long."""

_MOST_LOST = 0.35
"""A bump or a passing head loses the table for a frame or two. Past this share, the camera is unsteady."""

_FASTEST_VIEWS_A_SECOND = 0.08
"""In the picture's longer side. A faster camera may be followed, but it smears an index by a fifth of its
height in a thirtieth of a second, and its cards no longer seem to lie still."""

_FARTHEST_SHARE = 0.06
"""A view that has moved by this share of its longer side, or has come to rest, becomes the new anchor."""

_STIFFNESS = np.diag([1e-4] * 2 + [0.003] * 4 + [0.03] * 2)
"""Holds the fit's stretch and perspective near none where the landmarks are too close together to tell."""


class CameraMotion:
    """Give `follow` the contrast picture of each frame that is looked at. Its cells are the unit here."""

    def __init__(self, size: tuple[int, int], contrast: Picture, seconds: float) -> None:
        self._size, self._key = size, contrast
        self._from_steady = np.eye(3)
        self._landmarks: Floats = np.empty((0, 2), np.float32)
        self._proven = np.empty(0, bool)
        """Which landmarks have been found again. The others may be noise."""
        self._seconds, self._moved_at, self._lost_share = seconds, -math.inf, 0.0
        self.error_pixels = 0.0
        """How far a place on the table may seem to move, after the camera's motion has been taken out."""
        self.lost = False
        """The last frame could not be tied to the one before."""
        self._renew(contrast, seconds)

    @property
    def to_frame(self) -> Floats | None:
        """The homography from steady pixels to the last frame's. None if they are the same."""
        if np.array_equal(self._from_steady, np.eye(3)):
            return None
        return on_grid(self._from_steady, self._key.shape[::-1], np.broadcast_to(0, self._size[::-1]))

    @property
    def moving(self) -> bool:
        return self._seconds - self._moved_at < _MOVING_SECONDS

    @property
    def unsteady(self) -> bool:
        """Whether the camera moves too much to be followed."""
        return self._lost_share > _MOST_LOST

    @property
    def needs_an_anchor(self) -> bool:
        if self.to_frame is None:
            return False
        return self._views_moved(np.eye(3), 0.0) > (_FARTHEST_SHARE if self.moving else 0)

    def anchor(self, contrast: Picture) -> None:
        """Make the last frame's pixels the steady ones."""
        self._from_steady = np.eye(3)
        self._renew(contrast, self._seconds)

    def stay(self, contrast: Picture, seconds: float) -> None:
        """In place of `follow`, when the camera is known not to have moved."""
        self.error_pixels *= self.moving
        self._advance(contrast, seconds, lost=False)

    def follow(self, contrast: Picture, seconds: float, people: Picture, doubtful_cards: Picture) -> None:
        """The masks span the steady picture. What they cover may move by itself, so it has no say."""
        on_people, before = self._under(people), self._from_steady
        usable = ~(on_people | self._under(doubtful_cards))
        if (usable & self._proven).sum() < _FEWEST_LANDMARKS and not people.any():
            usable = ~on_people  # on a plain table with nobody by, the cards are all there is to go by
        needed = max(_FEWEST_LANDMARKS, _LEAST_SHARE * (usable & self._proven).sum())
        followed = usable.sum() >= needed and any(
            self._fit(contrast, guess(contrast), usable, needed, seconds)
            for guess in (lambda _: self._from_steady, self._slid)
        )
        lost = not followed and (usable & self._proven).sum() >= 2 * _FEWEST_LANDMARKS
        smeared = self._views_moved(before, 0.25) > _FASTEST_VIEWS_A_SECOND * abs(seconds - self._seconds)
        self._advance(contrast, seconds, lost, smeared)

    def _views_moved(self, before: Floats, inset: float) -> float:
        """How far the view has moved since `before`, at four places this share in from its corners."""
        size = self._key.shape[::-1]
        places = (inset + (1 - 2 * inset) * np.array([(0, 0), (1, 0), (1, 1), (0, 1)])) * size
        return float(np.abs(project(self._from_steady, places) - project(before, places)).max() / max(size))

    def _advance(self, contrast: Picture, seconds: float, lost: bool, smeared: bool = False) -> None:
        self.lost = lost
        weight = min(1.0, abs(seconds - self._seconds) / _LOST_MEMORY_SECONDS, 0.2)
        self._lost_share += weight * ((lost or smeared) - self._lost_share)
        self._seconds = seconds
        if self.lost or abs(seconds - self._renewed_at) > _RENEW_SECONDS:
            self._renew(contrast, seconds)

    def _renew(self, contrast: Picture, seconds: float) -> None:
        textured = self._proven.sum() >= 2 * _FEWEST_LANDMARKS
        self._renewed_at = seconds
        self._key = carried(contrast, np.linalg.inv(self._from_steady), contrast.shape[::-1], 128)
        inside = np.zeros_like(contrast)
        inside[8:-8, 8:-8] = 1
        corners, strengths = cv2.goodFeaturesToTrackWithQuality(
            self._key, _MOST_LANDMARKS, 1e-3, _LANDMARK_SPACING_CELLS, inside, blockSize=7
        )
        found = np.empty((0, 1, 2), np.float32) if corners is None else corners
        self._landmarks = found[:, 0][np.ravel(strengths if len(found) else []) > _LEAST_CORNER]
        # A table that had landmarks a moment ago has them still, so losing them at once is a real loss.
        self._proven = np.full(len(self._landmarks), textured)

    def _under(self, mask: Picture) -> NDArray[np.bool_]:
        columns, rows = (self._landmarks * mask.shape[::-1] / self._key.shape[::-1]).astype(int).T
        return np.asarray(mask[rows, columns] > 0)

    def _slid(self, contrast: Picture) -> Floats:
        """A rough guess at a move that is too sudden for the landmarks to be found near their places."""
        before = carried(self._key, self._from_steady, self._key.shape[::-1], 128)
        halves = (cv2.pyrDown(picture).astype(np.float32) - 128 for picture in (before, contrast))
        (x, y), _ = cv2.phaseCorrelate(*halves)
        return np.asarray(placed(2 * x, 2 * y) @ self._from_steady)

    def _fit(
        self, contrast: Picture, guess: Floats, usable: NDArray[np.bool_], needed: float, seconds: float
    ) -> bool:
        """Find the landmarks near where `guess` puts them, and take up the move that they agree on."""
        expected = project(guess, self._landmarks[usable]).astype(np.float32)
        places, found = _found_again(self._key, contrast, self._landmarks[usable], expected)
        misses = np.hypot(*(places - expected).T)
        # A camera that stays put is likelier than one that moves with whatever else is moving.
        agreeing, jump = found & (misses < _AGREES_CELLS), np.eye(3)
        if agreeing.sum() < needed <= found.sum():
            rough, _ = cv2.estimateAffinePartial2D(expected[found], places[found], ransacReprojThreshold=1.0)
            jump = jump if rough is None else np.vstack([rough, (0, 0, 1)])
            agreeing = found & (np.hypot(*(places - project(jump, expected)).T) < 1)
        if agreeing.sum() < needed:
            return False
        self._proven[np.flatnonzero(usable)[agreeing]] = True
        stayed = _steadiest(places[found] - project(self._from_steady, self._landmarks[usable][found]))
        if stayed > _SMALLEST_MOVE_CELLS:
            before = project(jump, expected[found])
            step = _small_homography(before, places[found], agreeing[found])
            left = _steadiest(places[found] - project(step, before))
            if left < stayed * (_GAIN_WHILE_MOVING if self.moving else _GAIN_AT_REST):
                moved = step @ jump @ guess
                self._from_steady, self._moved_at, stayed = moved / moved[2, 2], seconds, left
        moving = seconds - self._moved_at < _MOVING_SECONDS
        self.error_pixels = stayed * self._size[0] / contrast.shape[1] * moving
        return True


def _steadiest(misses: Floats) -> float:
    """The miss of the landmarks that fit best. A camera that moves moves these too, and a shadow does not."""
    return float(np.sort(np.hypot(*misses.T))[int(_LEAST_SHARE * len(misses))])


def _found_again(
    key: Picture, contrast: Picture, landmarks: Floats, expected: Floats
) -> tuple[Floats, NDArray[np.bool_]]:
    places, status, _ = cv2.calcOpticalFlowPyrLK(
        key,
        contrast,
        landmarks,
        expected.copy(),
        winSize=(13, 13),
        maxLevel=2,
        criteria=(cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 10, 0.01),
        flags=cv2.OPTFLOW_USE_INITIAL_FLOW,
    )
    return places, status.ravel() > 0


def _small_homography(before: Floats, after: Floats, agreeing: NDArray[np.bool_]) -> Floats:
    """The homography near the identity that most of these points follow."""
    middle, unit = before.mean(0), 200.0
    (x, y), shifts = ((before - middle) / unit).T, after - before
    zero, one = np.zeros_like(x), np.ones_like(x)
    terms = np.array(
        [(one, zero, x, y, zero, zero, -x * x, -x * y), (zero, one, zero, zero, x, y, -x * y, -y * y)]
    ).transpose(2, 0, 1)
    rows, weights = terms.reshape(-1, 8), agreeing.astype(float)
    for _ in range(4):
        weighed = rows.T * weights.repeat(2)
        numbers = np.linalg.solve(weighed @ rows + _STIFFNESS, weighed @ shifts.ravel())
        misses = np.hypot(*(shifts - terms @ numbers).T)
        spread = float(np.median(misses[agreeing]))
        weights = 1 / (1 + (misses / (2 * spread + 1e-3)) ** 2) ** 2
    right, down, a, b, c, d, g, h = numbers / unit
    to_units = np.array([(1, 0, -middle[0]), (0, 1, -middle[1]), (0, 0, unit)])
    step = np.array([(1 + a, b, right), (c, 1 + d, down), (g, h, 1)])
    return np.asarray(np.linalg.inv(to_units) @ step @ to_units)
