"""Scenes of whole decks that training never saw, and marking a reader's answers on them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from models.arrays import Floats, Picture, depth_inside, placed
from models.cards.labels import JOKER, RANKS, SUITS
from models.cards.reading import LIKELY, CardReading
from models.drawing.faces import HEIGHT, Face
from models.drawing.rng import Rng
from models.training.art import ArtDeck
from models.training.candidates import gaps
from models.training.invented_decks import art_face
from models.training.layouts import random_pile
from models.training.scenes import Scene, SceneTable
from models.training.tables import draw_table

_SIZE = 768
_CONFIDENCE_EDGES = (0.5, 0.7, 0.9, 0.95, 0.99, 0.999)


@dataclass(frozen=True)
class Conditions:
    """What a scene is shot under. Whatever is None varies at random, as widely as in training."""

    index_pixels: float | None = None
    tilt_degrees: float | None = None
    blur_pixels: float | None = None
    light: float | None = None


EASY = Conditions(index_pixels=36, tilt_degrees=0, blur_pixels=0.7, light=1.0)
WELL_LIT = Conditions(blur_pixels=0.7, light=1.0)


def _card_pixels(deck: ArtDeck, index_pixels: float) -> float:
    return index_pixels / (deck.suit_box[3] - deck.rank_box[1])


def table_scene(
    deck: ArtDeck, textures: list[Picture], conditions: Conditions, rng: Rng, joker: Face | None = None
) -> Scene:
    """Lay piles of cards from one deck, with no card twice.

    A joker takes the place of one card in each pile.
    """
    card_pixels = _card_pixels(deck, conditions.index_pixels or rng.ratio(24, 70))
    tilt = rng.pick([0, rng.between(0, 60)]) if conditions.tilt_degrees is None else conditions.tilt_degrees
    stage, width = SceneTable(draw_table(_SIZE, textures, rng), card_pixels, tilt, rng), _width(deck)
    names = [str(name) for name in rng.numpy.permutation(sorted(deck.pictures))]
    reach = min(900, 0.36 * _SIZE * HEIGHT / card_pixels)
    for _ in range(4):
        where = placed(rng.between(-reach, reach), rng.between(-reach, reach), rng.between(0, 360))
        places = random_pile(rng)[: len(names)]
        jokers_place = rng.whole(0, len(places) - 1) if joker else None
        for number, place in enumerate(places):
            face = art_face(deck, names.pop(), rng, width)
            stage.lay(joker if joker and number == jokers_place else face, where @ place)
    return stage.scene(conditions.blur_pixels, conditions.light)


def spread_scenes(deck: ArtDeck, textures: list[Picture], rng: Rng) -> Iterator[Scene]:
    """Yield the whole deck laid out for teaching, six cards to a view."""
    names = sorted(deck.pictures)
    for start in range(0, len(names), 6):
        stage = SceneTable(draw_table(_SIZE, textures, rng), 0.27 * _SIZE, 0, rng)
        for slot, name in enumerate(names[start : start + 6]):
            where = placed(290 * (slot % 3 - 1), 390 * (slot // 3 - 0.5), rng.about(3))
            stage.lay(art_face(deck, name, rng, _width(deck)), where)
        yield stage.scene(EASY.blur_pixels, EASY.light)


def _width(deck: ArtDeck) -> int:
    height, width = next(iter(deck.pictures.values())).shape[:2]
    return round(float(width * HEIGHT / height))


def true_name(scene: Scene, reading: CardReading) -> str | None:
    """Return the card whose index lies where the reading's clearest index does, if any does."""
    labels = scene.indices
    misses = np.linalg.norm(labels["points"].mean(1) - reading.indices[0], axis=1) / gaps(labels["points"])
    # In a tight fan the nearest index is meant; in a squared heap, the one that shows.
    fits = misses + 0.3 * (2 - labels["rank_seen"] - labels["suit_seen"])
    return _name(labels[np.where(misses < 0.7, fits, np.inf).argmin()]) if (misses < 0.7).any() else None


def _name(label: Floats) -> str:
    return JOKER if label["suit"] < 0 else str(RANKS[label["rank"]] + SUITS[label["suit"]])


def _legible(labels: Floats) -> Floats:
    return np.asarray(labels[(labels["rank_seen"] > 0.9) & (labels["suit_seen"] > 0.9)])


def _joker_under(reading: CardReading, jokers: Floats) -> int | None:
    """Return the layer of the joker whose own mark was read. Failing that, of the top one that lies there."""
    shown = _legible(jokers)
    misses = np.linalg.norm(shown["points"].mean(1) - reading.indices[0], axis=1) / gaps(shown["points"])
    if (misses < 1).any():
        return int(shown["layer"][misses.argmin()])
    under = [int(each["layer"]) for each in jokers if depth_inside(each["corners"], reading.indices[0]) > 0]
    return max(under, default=None)


@dataclass
class JokerMarks:
    """A joker is found if a likely one is reported on it. One elsewhere, or a sure card on it, is false."""

    legible: int = 0
    found: int = 0
    false: int = 0

    def add(self, scene: Scene, readings: Sequence[CardReading]) -> None:
        jokers = scene.indices[scene.indices["suit"] < 0]
        legible, found = set(_legible(jokers)["layer"]), set()
        for reading in readings:
            if reading.is_joker and reading.confidence > LIKELY:
                layer = _joker_under(reading, jokers)
                found.add(layer)
                self.false += layer is None
            elif reading.sure:
                self.false += true_name(scene, reading) == JOKER
        self.legible += len(legible)
        self.found += len(legible & found)


@dataclass
class ReadingScore:
    """A card is legible when nine tenths of an index show. Reading a more covered one is no fault."""

    legible: int = 0
    found: int = 0
    sure: int = 0
    confusions: Counter[tuple[str, str]] = field(default_factory=Counter)
    """(true card or "nothing", card reported sure) for every sure mistake."""
    by_confidence: list[tuple[float, bool]] = field(default_factory=list)
    tops: int = 0
    tops_right: int = 0

    def add(self, scene: Scene, readings: Sequence[CardReading]) -> None:
        labels, legible = scene.indices, {_name(label) for label in _legible(scene.indices)}
        layers = {_name(label): int(label["layer"]) for label in labels}
        truths = [true_name(scene, reading) for reading in readings]
        right = [truth == reading.name for truth, reading in zip(truths, readings, strict=True)]
        self.legible += len(legible)
        self.found += len(legible & {r.name for r, ok in zip(readings, right, strict=True) if ok and r.sure})
        for reading, truth, ok in zip(readings, truths, right, strict=True):
            self.by_confidence.append((reading.confidence, ok))
            self.sure += reading.sure
            if reading.sure and not ok:
                self.confusions[truth or "nothing", reading.name] += 1
            for over in reading.covered_by:
                if ok and right[over]:
                    self.tops += 1
                    self.tops_right += layers[readings[over].name] > layers[reading.name]

    @property
    def recall(self) -> float:
        return self.found / max(1, self.legible)

    @property
    def precision(self) -> float:
        return 1 - self.confusions.total() / max(1, self.sure)

    def calibration(self) -> Iterator[tuple[float, int, float, float]]:
        """Yield each band of confidence: its lower edge, readings, mean confidence and share right."""
        confidences, right = np.array(self.by_confidence).reshape(-1, 2).T
        bands = np.digitize(confidences, _CONFIDENCE_EDGES)
        for band, edge in enumerate((0.0, *_CONFIDENCE_EDGES)):
            if (inside := bands == band).any():
                yield edge, int(inside.sum()), float(confidences[inside].mean()), float(right[inside].mean())
