"""Reading the cards in a picture: find indices, name them, outline their cards, assemble."""

from pathlib import Path

import cv2
import numpy as np

from models.arrays import Floats, Picture, squeeze
from models.assemble import assemble, by_elimination
from models.finder import Finder, Found
from models.indices import IndexReading, pooled
from models.namer import Namer
from models.outliner import Outliner
from models.reading import CardReading
from models.rectify import Pyramid, index_frame
from models.taught import TaughtDeck

FINDER_FLOOR = 0.08
"""Weaker candidates than this are not worth naming."""

_LARGEST_SCALE, _SCALE_STEP = 1.3, 0.6
"""The finder sees indices over a range of four to one, so each is met at two scales or more."""

_LONGEST_SEARCH_PIXELS, _SHORTEST_SEARCH_PIXELS = 2600, 110
_LONGEST_STRETCHED_PIXELS = 4000
_SQUEEZED = 1.35
"""A view that squeezes a card by more than this is also read stretched back."""

_GLANCE_PIXELS = 1280, 560

_MOST_CANDIDATES = 800
"""Four indices on each of 52 cards, and room for false ones."""

_HOPELESS_LOGIT = -4.0

_REAL_WEIGHTS = np.array([0.7, 0.45, 0.6])
_REAL_BIAS = 0.3
"""How the log odds of namer, outliner and finder add up to those of a real index."""


class Reader:
    """`deck` is what has been taught, and may be replaced at any time."""

    def __init__(self, deck: TaughtDeck | None = None, weights: Path | None = None) -> None:
        self.deck = deck
        self._finder, self.quick_finder = Finder(weights), Finder(weights, quick=True)
        self._namer, self._outliner = Namer(weights), Outliner(weights)

    def read(self, picture: Picture) -> list[CardReading]:
        """Every card in a still, whatever its size."""
        indices = [index.within(picture) for index in self._at_every_scale(picture)]
        cards = assemble(pooled(indices))
        for stretch in _unsqueezings(cards):
            matrix, size = _fitted(stretch, picture)
            opened = cv2.warpAffine(picture, matrix[:2], size, borderMode=cv2.BORDER_REPLICATE)
            indices += [i.moved(np.linalg.inv(matrix)).within(picture) for i in self._at_every_scale(opened)]
            cards = assemble(pooled(indices))
        return by_elimination(cards)

    def _at_every_scale(self, picture: Picture) -> list[IndexReading]:
        pyramid = Pyramid(picture)
        finds = (self._finder.search(picture, scale, FINDER_FLOOR)[0] for scale in _scales(picture))
        return [index for found in finds for index in self.read_indices(pyramid, found)]

    def glance(self, picture: Picture) -> list[CardReading]:
        """The cards that quick looks at two scales show. Far cheaper than `read`, and less thorough."""
        scales = (min(1.3, pixels / max(picture.shape)) for pixels in _GLANCE_PIXELS)
        return assemble([index for scale in scales for index in self.read_at(picture, scale)])

    def read_at(self, picture: Picture, scale: float) -> list[IndexReading]:
        """The indices that a quick look at one scale shows."""
        return self.read_indices(Pyramid(picture), self.quick_finder.search(picture, scale, FINDER_FLOOR)[0])

    def read_indices(self, pyramid: Pyramid, found: Found) -> list[IndexReading]:
        """Name and outline the finder's candidates, leaving out those that are plainly nothing."""
        points = found.points[:_MOST_CANDIDATES]
        named = zip(points, found.scores, self._namer.name(pyramid, points), strict=False)
        kept = [
            (pair, score, naming) for pair, score, naming in named if naming.index_logit > _HOPELESS_LOGIT
        ]
        frames = [index_frame(pair, naming.beside) for pair, _, naming in kept]
        deck, indices = self.deck or TaughtDeck(), []
        for (pair, score, naming), outlining in zip(
            kept, self._outliner.outline(pyramid, frames), strict=True
        ):
            features = np.concatenate([naming.features, naming.glyphs])
            odds, familiarity = deck.odds(features, naming.suits)
            logits = np.array([naming.index_logit, outlining.card_logit, np.log(score / (1.001 - score))])
            real = float(_REAL_WEIGHTS @ logits + _REAL_BIAS + 0.1 * familiarity)
            indices.append(IndexReading(pair, float(score), odds, real, outlining, features))
        return indices


def _scales(picture: Picture) -> Floats:
    longest = max(picture.shape[:2])
    scales = min(_LARGEST_SCALE, _LONGEST_SEARCH_PIXELS / longest) * _SCALE_STEP ** np.arange(8)
    return np.asarray(scales[: max(1, int((scales * longest >= _SHORTEST_SEARCH_PIXELS).sum()))])


def _unsqueezings(cards: list[CardReading]) -> list[Floats]:
    """The 2x2 stretches under which a steep view is worth reading again."""
    whole = [card.outline for card in cards if card.sure and card.exposed > 0.7 and len(card.indices) > 1]
    if not whole:
        return [] if sum(card.sure for card in cards) > 2 else [np.diag([1, 1.9]), np.diag([1.9, 1])]
    amount, direction = max(map(squeeze, whole), key=lambda squeezed: squeezed[0])
    return [np.eye(2) + (min(amount, 2.6) - 1) * np.outer(direction, direction)] * (amount > _SQUEEZED)


def _fitted(stretch: Floats, picture: Picture) -> tuple[Floats, tuple[int, int]]:
    """The stretch as a 3x3 matrix that keeps the whole picture in a frame of bounded size."""
    height, width = picture.shape[:2]
    corners = np.array([(0, 0), (width, 0), (width, height), (0, height)]) @ stretch.T
    scale = min(1.0, _LONGEST_STRETCHED_PIXELS / np.ptp(corners, axis=0).max())
    size = np.ceil(scale * np.ptp(corners, axis=0)).astype(int)
    return np.vstack([scale * np.column_stack([stretch, -corners.min(0)]), (0, 0, 1)]), (
        int(size[0]),
        int(size[1]),
    )
