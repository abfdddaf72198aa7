"""Index candidates as the detector would hand them on, for training the two nets that follow it."""

import numpy as np

from models.arrays import Floats, Picture
from models.cards.index_detector import IndexDetector
from models.drawing.rng import Rng
from models.resizing import Reducible
from models.training.scenes import SIZE, Scene

_ON_THE_MARK_GAPS = 0.7
"""A guess that starts this near a joker's first mark has found it, wherever its second point lies."""


def gaps(points: Floats) -> Floats:
    """Return the distance from rank to suit of each index."""
    return np.asarray(np.linalg.norm(points[..., 0, :] - points[..., 1, :], axis=-1))


def jittered(points: Floats, rng: Rng, *, joker: bool = False) -> Floats:
    """Return an index's two points, off by about as much as the detector's are.

    A joker's second one marks no ink.
    """
    spread = (0.035 * gaps(points) + 0.35) * rng.ratio(0.5, 1.8)
    if joker:
        points = points[0] + (points - points[0]) * np.exp(rng.about(0.18))
        spread *= 1.5
    return np.asarray(points + rng.numpy.normal(0, spread, 2) + rng.numpy.normal(0, spread, (2, 2)))


def guessed(scene: Scene, picture: Picture, detector: IndexDetector, rng: Rng) -> tuple[Floats, list[Floats]]:
    """Return the labels of the jokers that the detector finds, with its own points, and then its false
    alarms.

    One pair of points at random is added to the false alarms.
    """
    scale = rng.pick([0.5, 0.5, 0.5, 0.3, 0.2, 0.7])
    guesses = list(detector.search(Reducible(picture), scale, 0.02)[0].points[:40])
    start = rng.numpy.uniform(0, SIZE, 2)
    guesses.append(np.array([start, start + rng.numpy.normal(0, 16, 2) + 1]))
    labels, jokers, false_alarms = scene.indices, [scene.indices[:0]], []
    true_gaps = gaps(labels["points"])
    for guess in guesses:
        misses = np.linalg.norm(labels["points"] - guess, axis=-1)
        if (misses.max(-1, initial=0) <= 0.6 * true_gaps + 1)[labels["suit"] >= 0].any():
            continue
        alike = abs(np.log(gaps(guess) / true_gaps + 1e-6)) < 0.85
        found = labels[(labels["suit"] < 0) & alike & (misses[:, 0] < _ON_THE_MARK_GAPS * true_gaps)][:1]
        if len(found):
            found["points"] = guess
            jokers.append(found)
        else:
            false_alarms.append(guess)
    return np.concatenate(jokers), false_alarms
