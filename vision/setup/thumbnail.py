"""Whether a camera still has the same view and light. People may move in it."""

import cv2
import numpy as np

from models.arrays import Floats, Picture
from vision.perception.steady_frame import SteadyFrame

_SIZE, _LIGHT_SIZE = (160, 90), (16, 9)

_LEAST_EDGES_KEPT = 0.2
"""When the camera turns, nearly every edge moves. When people move, the table's and the cards' stay."""

_BETTER_SHIFTED = 1.5
"""The camera has slid if the edges fit this many times better elsewhere. A wood's grain may fit in both."""

_SLACK_CELLS = 3
"""A frame may be a little newer than the last measure of the camera's drift, and so be off by this much."""

_NOISE = 2.0
"""A slope of fewer grey levels a cell than this is no edge."""

_FEW_EDGES = 50.0
"""Counted as common to any two views, so that two blank ones are alike. A card's outline gives more."""

_LIGHT_FACTOR, _RELIT_SHARE = 1.6, 0.3
"""The light has changed when this share of the view is that many times brighter or darker."""


class Thumbnail:
    def __init__(self, picture: Picture, drift: Floats | None = None) -> None:
        """`drift` is taken out. It is the homography from the pixels of an earlier frame to this one's."""
        self._shape = picture.shape
        sampled = cv2.cvtColor(cv2.resize(picture, (4 * _SIZE[0], 4 * _SIZE[1])), cv2.COLOR_BGR2GRAY)
        grey = SteadyFrame(picture, 0, drift).steadied(
            cv2.resize(sampled, _SIZE, interpolation=cv2.INTER_AREA)
        )
        slopes = np.array(np.gradient(grey.astype(np.float32)))
        steepness = np.maximum(np.hypot(*slopes), _NOISE)
        # The root keeps a few bright edges, as of held cards, from outweighing all the others.
        self._edges = slopes / steepness * np.sqrt(steepness - _NOISE)
        self._light = np.log(cv2.resize(grey, _LIGHT_SIZE, interpolation=cv2.INTER_AREA) + 10.0)

    def is_same_view(self, other: "Thumbnail") -> bool:
        spectrum = (np.fft.rfft2(self._edges) * np.fft.rfft2(other._edges).conj()).sum(0)
        fit_by_shift = np.fft.irfft2(spectrum) + _FEW_EDGES
        perfect = np.sqrt(((self._edges**2).sum() + _FEW_EDGES) * ((other._edges**2).sum() + _FEW_EDGES))
        near = np.arange(-_SLACK_CELLS, _SLACK_CELLS + 1)
        fit = fit_by_shift[np.ix_(near, near)].max()
        in_place = fit > max(_LEAST_EDGES_KEPT * perfect, fit_by_shift.max() / _BETTER_SHIFTED)
        relit = np.mean(np.abs(self._light - other._light) > np.log(_LIGHT_FACTOR))
        return bool(self._shape == other._shape and in_place and relit < _RELIT_SHARE)
