"""Reading the cards in a picture: find indices, name them, outline their cards, assemble."""

from collections.abc import Collection, Sequence
from copy import copy
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from models.arrays import Floats, Picture, squeeze
from models.cards.alphabets import ANY, Alphabets, DeckLetters, meant, narrowed, shown_by
from models.cards.assemble import assemble, by_elimination, is_ghost, without
from models.cards.face_print import court_logit, is_blank
from models.cards.index_classifier import IndexClassifier
from models.cards.index_detector import STRIDE, Candidates, IndexDetector
from models.cards.indices import IndexReading, pooled
from models.cards.labels import NUMBERS, PRINTS
from models.cards.outline_regressor import OutlineRegressor
from models.cards.reading import CardReading
from models.cards.recognition import Recognition
from models.cards.rectify import Pyramid, index_frame
from models.cards.taught import TaughtDeck, familiarity
from models.cards.unread import unread_faces
from models.resizing import Reducible

DETECTOR_FLOOR = 0.08
"""Weaker candidates than this are not worth naming."""

_LARGEST_SCALE = 1.3
"""Enlarging a picture further shows the detector nothing new."""

_SCALE_STEP = 0.6
"""The detector sees indices over a range of four to one, so each is met at two scales or more."""

_LONGEST_SEARCH_PIXELS = 2600
"""The detector never sees a picture longer than this, which bounds its time and memory."""

_SHORTEST_SEARCH_PIXELS = 110
"""At this length, an index that fills the picture is small enough to be found."""

_THOROUGH_PIXELS = 900
"""A picture is searched up to this length at least, at which even small cards show on the map of faces."""

_LARGE_GAP_PIXELS = 13.0
"""The detector finds indices of half this size, so a finer scale is needed only for far smaller cards."""

_LONGEST_STRETCHED_PIXELS = 4000

_SQUEEZED = 1.35
"""A view that squeezes a card by more than this is also read stretched back."""

_GLANCE_PIXELS = 1280, 560

_MOST_CANDIDATES = 800
"""Four indices on each of 52 cards, and room for false ones."""

_HOPELESS_LOGIT = -4.0

_REAL_WEIGHTS = np.array([0.7, 0.45, 0.6])
_REAL_BIAS = 0.3
"""How the log odds of classifier, regressor and detector add up to those of a real index."""

_FACE_LOGIT = 0.0
"""The face is looked at only under a candidate that is more likely an index than not."""

_TAUGHT_COSINE = 0.75
"""An index this like a taught example shows that card. Different cards hardly ever reach it."""

_UNTAUGHT = TaughtDeck()


class Reader:
    """`deck` is what has been taught, and `letters` what is remembered of its alphabet. Each may be replaced
    at any time, and reading changes neither. The pack's `copies` of each card come with each call.
    """

    def __init__(self, deck: TaughtDeck | None = None, weights: Path | None = None) -> None:
        self.deck, self.letters = deck, DeckLetters()
        self._detector, self.quick_detector = IndexDetector(weights), IndexDetector(weights, quick=True)
        self._classifier, self._regressor = IndexClassifier(weights), OutlineRegressor(weights)
        self._recognition = Recognition(_UNTAUGHT, self._classifier.net)

    @property
    def alphabets(self) -> Alphabets:
        """The alphabets that the deck may have, by what was taught and what has been seen since."""
        return narrowed((self.deck or _UNTAUGHT).alphabets, self.letters.possible)

    def with_alphabets(self, possible: Alphabets) -> "Reader":
        """Return a reader with the same nets and deck, and its own memory of the letters."""
        reader = copy(self)
        reader.letters = DeckLetters(possible)
        return reader

    def read(self, picture: Picture) -> list[CardReading]:
        """Return the cards in a still of any size, leaving out jokers."""
        return _without_jokers(self._read(picture, 1))

    def read_all(self, picture: Picture, copies: int = 1) -> list[CardReading]:
        """Return the cards that `read` does, and also jokers and faces with no legible index."""
        cards = self._read(picture, copies)
        return cards + unread_faces(picture, cards, self._detector)

    def _read(self, picture: Picture, copies: int) -> list[CardReading]:
        indices = [index.within(picture) for index in self._at_every_scale(picture)]
        cards = self._assembled(pooled(indices), copies)
        for stretch in _unsqueezings(cards):
            matrix, size = _fitted(stretch, picture)
            opened = cv2.warpAffine(picture, matrix[:2], size, borderMode=cv2.BORDER_REPLICATE)
            indices += [i.moved(np.linalg.inv(matrix)).within(picture) for i in self._at_every_scale(opened)]
            cards = self._assembled(pooled(indices), copies)
        return by_elimination(without(cards, lambda card: is_ghost(card, cards)), copies)

    def _assembled(self, indices: Sequence[IndexReading], copies: int) -> list[CardReading]:
        """Assemble the cards. The letters in the picture itself have the last word on the alphabet."""
        known = self.alphabets
        cards = assemble(indices, known, copies)
        alphabets = narrowed(known, shown_by(cards))
        return cards if alphabets == known else assemble(indices, alphabets, copies)

    def _at_every_scale(self, picture: Picture) -> list[IndexReading]:
        """Search from coarse to fine, until a finer look could show nothing more."""
        pyramid, source, indices = Pyramid(picture), Reducible(picture), []
        for scale in _scales(picture)[::-1]:
            found, surfaces = self._detector.search(source, scale, DETECTOR_FLOOR)
            indices += self.read_indices(pyramid, found)
            if scale * max(picture.shape) >= _THOROUGH_PIXELS and _show_all(indices, surfaces[..., 0], scale):
                break
        return indices

    def glance(self, picture: Picture) -> list[CardReading]:
        """Return the cards that quick looks at two scales show.

        It is cheaper than `read`, and less thorough.
        """
        scales = (min(1.3, pixels / max(picture.shape)) for pixels in _GLANCE_PIXELS)
        indices = [index for scale in scales for index in self.read_at(picture, scale)]
        return _without_jokers(self._assembled(indices, 1))

    def read_at(self, picture: Picture, scale: float) -> list[IndexReading]:
        """Return the indices that a quick look at one scale shows."""
        found = self.quick_detector.search(Reducible(picture), scale, DETECTOR_FLOOR)[0]
        return self.read_indices(Pyramid(picture, found.points), found)

    def read_indices(
        self, pyramid: Pyramid, found: Candidates, hasty: Collection[int] = ()
    ) -> list[IndexReading]:
        """Name and outline the detector's candidates, leaving out those that are plainly nothing.

        Those whose positions are in `hasty` are named from one crop, which is quicker and less exact.
        """
        points = found.points[:_MOST_CANDIDATES]
        candidates = zip(points, found.scores, self._classifier.name(pyramid, points, hasty), strict=False)
        kept = [(pair, score, said) for pair, score, said in candidates if said.index_logit > _HOPELESS_LOGIT]
        shapes = self._regressor.outline(pyramid, [index_frame(pair, said.beside) for pair, _, said in kept])
        likenesses = self._recognising().likenesses([said for _, _, said in kept])
        indices = []
        for (pair, score, said), shape, likeness in zip(kept, shapes, likenesses, strict=True):
            logits = np.array([said.index_logit, shape.card_logit, np.log(score / (1.001 - score))])
            real = float(_REAL_WEIGHTS @ logits + _REAL_BIAS)
            if likeness is not None:
                real += 0.1 * float(familiarity(meant(said.printed, ANY), likeness).max())
            index = IndexReading(
                pair, float(score), said.printed, real, shape, said.features, said.crop, said.beside, likeness
            )
            indices.append(_with_its_face(index, pyramid))
        return indices

    def outlined_again(self, pyramid: Pyramid, indices: Sequence[IndexReading]) -> list[IndexReading]:
        """Return the same indices, with their cards' shapes and faces as they are in this picture."""
        shapes = self._regressor.outline(pyramid, [index_frame(each.points, each.beside) for each in indices])
        return [
            _with_its_face(replace(index, card_shape=shape, court_logit=None), pyramid)
            for index, shape in zip(indices, shapes, strict=True)
        ]

    def _recognising(self) -> Recognition:
        deck = self.deck or _UNTAUGHT
        if self._recognition.deck is not deck:
            self._recognition = Recognition(deck, self._classifier.net)
        return self._recognition


def _with_its_face(index: IndexReading, pyramid: Pyramid) -> IndexReading:
    """Add what the card's face shows, unless a taught example has settled which card it is."""
    if index.real_logit <= _FACE_LOGIT:
        return index
    if index.is_joker:
        return replace(index, on_blank_paper=is_blank(pyramid, index.card_shape, index.crop))
    glyph = PRINTS[index.plainest][:-1]
    if glyph not in NUMBERS or (index.likeness is not None and index.likeness[index.best] > _TAUGHT_COSINE):
        return index
    logit = court_logit(pyramid, index.card_shape, index.crop, int(glyph))
    return index if logit is None else replace(index, court_logit=logit)


def _without_jokers(cards: Sequence[CardReading]) -> list[CardReading]:
    return without(cards, lambda card: card.is_joker)


def _scales(picture: Picture) -> Floats:
    longest = max(picture.shape[:2])
    scales = min(_LARGEST_SCALE, _LONGEST_SEARCH_PIXELS / longest) * _SCALE_STEP ** np.arange(8)
    return np.asarray(scales[: max(1, int((scales * longest >= _SHORTEST_SEARCH_PIXELS).sum()))])


def _show_all(indices: Sequence[IndexReading], faces: Floats, scale: float) -> bool:
    """Say whether these indices are all large at this scale, and their cards cover the map of `faces`."""
    real = [index for index in indices if index.real > 0.5]
    if not real or min(index.gap for index in real) * scale < _LARGE_GAP_PIXELS:
        return False
    left = (faces > 0.5).astype(np.uint8)
    for shape in (index.card_shape for index in real):
        outline = (shape.centre + 1.15 * (shape.corners - shape.centre)) * scale / STRIDE - 0.5
        cv2.fillConvexPoly(left, cv2.convexHull(outline.round().astype(np.int32)), 0)
    return not cv2.erode(left, np.ones((2, 2), np.uint8)).any()


def _unsqueezings(cards: list[CardReading]) -> list[Floats]:
    """Return the 2x2 stretches under which a steep view is worth reading again."""
    whole = [card.outline for card in cards if card.sure and card.exposed > 0.7 and len(card.indices) > 1]
    if not whole:
        return [] if sum(card.sure for card in cards) > 2 else [np.diag([1, 1.9]), np.diag([1.9, 1])]
    amount, direction = max(map(squeeze, whole), key=lambda squeezed: squeezed[0])
    if amount <= _SQUEEZED:
        return []
    return [np.eye(2) + (min(amount, 2.6) - 1) * np.outer(direction, direction)]


def _fitted(stretch: Floats, picture: Picture) -> tuple[Floats, tuple[int, int]]:
    """Return the stretch as a 3x3 matrix that keeps the whole picture in a frame of bounded size."""
    height, width = picture.shape[:2]
    corners = np.array([(0, 0), (width, 0), (width, height), (0, height)]) @ stretch.T
    scale = min(1.0, _LONGEST_STRETCHED_PIXELS / np.ptp(corners, axis=0).max())
    size = np.ceil(scale * np.ptp(corners, axis=0)).astype(int)
    return np.vstack([scale * np.column_stack([stretch, -corners.min(0)]), (0, 0, 1)]), (
        int(size[0]),
        int(size[1]),
    )
