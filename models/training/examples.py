"""Cutting rendered scenes into examples for the reader's three nets."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from models.arrays import Floats, Picture
from models.cards.index_detector import IndexDetector
from models.cards.labels import GLYPHS
from models.cards.rectify import CARD_GRID, CLASSIFIER_WINDOW, REGRESSOR_WINDOW, Pyramid, index_frame
from models.drawing.ink import sized
from models.drawing.rng import Rng
from models.training.art import load_art
from models.training.candidates import gaps, guessed, jittered
from models.training.round_files import Example
from models.training.scenes import SIZE, Scene, training_scenes

_MOST_INDICES = 64
"""A batch has room for this many indices in each scene. The detector is spared the rare scene with more."""

_SEARCHED_SHARE = 0.6
"""The detector is run on only this share of the scenes for its false alarms, since that is slow."""

_NOT_AN_INDEX = np.array([-1, -1, 0, 0])
"""The classifier's truth is a glyph, a suit, whether it is beside the rank, and whether it is an index."""

_BARELY_AN_INDEX = 0.5
"""The truth for one that is mostly covered: what is left of a 10 may be a perfect ace, but is never sure."""

_LOPSIDED = [GLYPHS.index(glyph) for glyph in (*"2345679JKBDER", "Kn")]
"""These ranks look different in a mirror. The classifier refuses them so, which gives a mirror away."""


class ReaderExamples:
    """The false alarms come from the detector in `weights`, or from the shipped one until that exists."""

    def __init__(self, art: Path | None, fonts: Path | None, things: Path | None, weights: Path) -> None:
        self._art, self._weights = load_art(art, fonts, things), weights

    def __call__(self, scenes: int, seed: int) -> dict[str, list[Example]]:
        rng, detector = (
            Rng(seed, 1),
            IndexDetector(self._weights if (self._weights / "detector.onnx").exists() else None),
        )
        examples: dict[str, list[Example]] = {"detector": [], "classifier": [], "regressor": []}
        for scene in training_scenes(self._art, scenes, seed):
            picture, labels = scene.picture(), scene.indices
            searched = rng.chance(_SEARCHED_SHARE)
            jokers, decoys = guessed(scene, picture, detector, rng) if searched else (labels[:0], [])
            pyramid, labels = Pyramid(picture), np.concatenate([labels, jokers])
            # Rendering a scene costs far more than cutting it, so each rank is cut twice, with new jitter.
            twice = np.repeat(labels, np.where(labels["suit"] < 0, 1, 2))
            examples["detector"] += _for_the_detector(scene, picture)
            examples["classifier"] += _for_the_classifier(twice, decoys, pyramid, rng)
            examples["regressor"] += _for_the_regressor(labels, decoys[::2], pyramid, rng)
        return examples


def _legible(labels: Floats) -> Floats:
    return np.asarray(labels[(labels["rank_seen"] > 0.6) & (labels["suit_seen"] > 0.45)])


def _for_the_detector(scene: Scene, picture: Picture) -> Iterator[Example]:
    """Yield the scene at half size. Its points are shares of the side, and NaN fills the spare rows."""
    legible, points = _legible(scene.indices), np.full((_MOST_INDICES, 2, 2), np.nan)
    if len(legible) <= _MOST_INDICES:
        points[: len(legible)] = (legible["points"] + 0.5) / SIZE
        yield sized(picture, SIZE / 2, SIZE / 2), scene.surfaces, points


def _for_the_classifier(
    labels: Floats, decoys: list[Floats], pyramid: Pyramid, rng: Rng
) -> Iterator[Example]:
    def cut(points: Floats, joker: bool = False) -> Picture:
        frame = index_frame(jittered(points, rng, joker=joker))
        frame[:, 0] *= np.exp(rng.about(0.09))
        return pyramid.cut(frame, CLASSIFIER_WINDOW)

    for label in labels[gaps(labels["points"]) > 5.5]:
        points, joker = label["points"], label["suit"] < 0
        name = label["glyph"], label["suit"], label["beside"]
        # Half-covered indices keep their true name, so that the classifier's doubt about them is honest.
        if label["rank_seen"] > 0.55 and label["suit_seen"] > 0.35:
            for _ in range(2 if label["rank_seen"] < 0.9 else 1):
                yield cut(points, joker), np.array([*name, 1])
            if not joker and rng.chance(0.03):
                yield cut(points[::-1]), _NOT_AN_INDEX
            if label["glyph"] in _LOPSIDED and not label["beside"] and rng.chance(0.03):
                yield cut(points)[:, ::-1], _NOT_AN_INDEX
        elif label["rank_seen"] > 0.35 and label["suit_seen"] > 0.15:
            yield cut(points, joker), np.array([*name, _BARELY_AN_INDEX])
        elif rng.chance(0.55):
            yield cut(points), _NOT_AN_INDEX
    for points in decoys:
        yield pyramid.cut(index_frame(points), CLASSIFIER_WINDOW), _NOT_AN_INDEX


def _for_the_regressor(labels: Floats, decoys: list[Floats], pyramid: Pyramid, rng: Rng) -> Iterator[Example]:
    """Yield crops, each with the card's corners, the grid in view, the index's side, and if it is a card."""
    for label in _legible(labels[gaps(labels["points"]) > 6]):
        frame = index_frame(jittered(label["points"], rng, joker=label["suit"] < 0), label["beside"])
        back = cv2.invertAffineTransform(frame)
        corners = label["corners"] @ back[:, :2].T + back[:, 2]
        truth = np.concatenate([corners.flatten(), label["grid_seen"], [label["on_right"], 1]])
        yield pyramid.cut(frame, REGRESSOR_WINDOW), truth
    for points in decoys:
        yield pyramid.cut(index_frame(points), REGRESSOR_WINDOW), np.zeros(8 + len(CARD_GRID) + 2)
