"""Whether a camera still has the same view: people may move in it, but not the camera or the light."""

import cv2
import numpy as np

from models.arrays import Picture

_SIZE, _LIGHT_SIZE = (160, 90), (16, 9)

_LEAST_EDGES_KEPT = 0.2
"""When the camera turns, nearly every edge moves. When people move, the table's and the cards' stay."""

_BETTER_SHIFTED = 1.5
"""The camera has slid if the edges fit this many times better elsewhere. A wood's grain may fit in both."""

_NOISE = 2.0
"""A slope of fewer grey levels a cell than this is no edge."""

_FEW_EDGES = 50.0
"""Counted as common to any two views, so that two blank ones are alike. A card's outline gives more."""

_LIGHT_FACTOR, _RELIT_SHARE = 1.6, 0.3
"""The light has changed when this share of the view is that many times brighter or darker."""


class Thumbnail:
    def __init__(self, picture: Picture) -> None:
        self._shape = picture.shape
        sampled = cv2.cvtColor(cv2.resize(picture, (4 * _SIZE[0], 4 * _SIZE[1])), cv2.COLOR_BGR2GRAY)
        grey = cv2.resize(sampled, _SIZE, interpolation=cv2.INTER_AREA)
        slopes = np.array(np.gradient(grey.astype(np.float32)))
        steepness = np.maximum(np.hypot(*slopes), _NOISE)
        # The root keeps a few bright edges, as of held cards, from outweighing all the others.
        self._edges = slopes / steepness * np.sqrt(steepness - _NOISE)
        self._light = np.log(cv2.resize(grey, _LIGHT_SIZE, interpolation=cv2.INTER_AREA) + 10.0)

    def is_same_view(self, other: "Thumbnail") -> bool:
        spectrum = (np.fft.rfft2(self._edges) * np.fft.rfft2(other._edges).conj()).sum(0)
        fit_by_shift = np.fft.irfft2(spectrum) + _FEW_EDGES
        perfect = np.sqrt(((self._edges**2).sum() + _FEW_EDGES) * ((other._edges**2).sum() + _FEW_EDGES))
        in_place = fit_by_shift[0, 0] > max(_LEAST_EDGES_KEPT * perfect, fit_by_shift.max() / _BETTER_SHIFTED)
        relit = np.mean(np.abs(self._light - other._light) > np.log(_LIGHT_FACTOR))
        return bool(self._shape == other._shape and in_place and relit < _RELIT_SHARE)
