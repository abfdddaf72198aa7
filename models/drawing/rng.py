"""Seeded random choices, in the forms that drawing code needs."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np

T = TypeVar("T")

Colour = tuple[float, float, float]
"""Blue, green and red, from 0 to 255."""


class Rng:
    """A random generator; the same seed draws the same picture."""

    def __init__(self, *seed: int) -> None:
        self.numpy = np.random.default_rng(seed)

    def between(self, low: float, high: float) -> float:
        return low + (high - low) * self.numpy.random()

    def ratio(self, low: float, high: float) -> float:
        """Return a value that is evenly spread on a log scale, as sizes and gains are."""
        return float(low * (high / low) ** self.numpy.random())

    def whole(self, low: int, high: int) -> int:
        """Return a whole number from `low` to `high`, both included."""
        return low + int((high - low + 1) * self.numpy.random())

    def about(self, spread: float) -> float:
        return float(self.numpy.normal(0.0, spread))

    def chance(self, probability: float) -> bool:
        return self.numpy.random() < probability

    def pick(self, options: Sequence[T]) -> T:
        return options[self.whole(0, len(options) - 1)]

    def colour(self, low: float = 0, high: float = 255) -> Colour:
        return self.between(low, high), self.between(low, high), self.between(low, high)
