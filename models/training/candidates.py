"""Index candidates as the finder would hand them on, for training the two nets that follow it."""

from collections.abc import Iterator

import numpy as np

from models.arrays import Floats, Picture
from models.drawing.dice import Dice
from models.finder import Finder
from models.training.scenes import SIZE, Scene


def gaps(points: Floats) -> Floats:
    """The distance from rank to suit of each index."""
    return np.asarray(np.linalg.norm(points[..., 0, :] - points[..., 1, :], axis=-1))


def jittered(points: Floats, dice: Dice, *, joker: bool = False) -> Floats:
    """An index's two points, off by about as much as the finder's are. A joker's second one marks no ink."""
    spread = (0.035 * gaps(points) + 0.35) * dice.ratio(0.5, 1.8)
    if joker:
        points = points[0] + (points - points[0]) * np.exp(dice.about(0.13))
        spread *= 1.3
    return np.asarray(points + dice.numpy.normal(0, spread, 2) + dice.numpy.normal(0, spread, (2, 2)))


def false_alarms(scene: Scene, picture: Picture, finder: Finder, dice: Dice) -> Iterator[Floats]:
    """Points that the finder takes for an index where there is none, and one pair at random."""
    scale = dice.pick([0.5, 0.5, 0.5, 0.3, 0.2, 0.7])
    guesses = list(finder.search(picture, scale, 0.02)[0].points[:40])
    start = dice.numpy.uniform(0, SIZE, 2)
    guesses.append(np.array([start, start + dice.numpy.normal(0, 16, 2) + 1]))
    truth = scene.indices["points"]
    for guess in guesses:
        misses = np.linalg.norm(truth - guess, axis=-1).max(-1, initial=0)
        if (misses > 0.6 * gaps(truth) + 1).all():
            yield guess
