"""Measure the reader on rendered scenes of deck designs that were held out of training."""

import argparse
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

import cv2

from models.arrays import Picture
from models.cards.alphabets import DeckLetters
from models.cards.reader import Reader
from models.cards.teaching import Teaching
from models.drawing.faces import Face
from models.drawing.rng import Rng
from models.runtime import WeightsError
from models.training.art import HELD_OUT, ArtDeck, ArtError, load_art, load_deck, load_typefaces
from models.training.trials import (
    EASY,
    WELL_LIT,
    Conditions,
    JokerMarks,
    ReadingScore,
    spread_scenes,
    table_scene,
    true_name,
)
from models.training.unseen import drawn_deck, foreign_courts, stroked_typeface, unseen_jokers

_PARTS = "overall", "letters", "jokers", "sweeps", "teaching"
_LIGHTS = {"well lit": WELL_LIT, "any light and blur": Conditions()}
_SWEEPS = {
    "index_pixels": (12, 16, 20, 24, 32, 64, 120),
    "tilt_degrees": (0, 30, 45, 60, 66),
    "blur_pixels": (0.5, 1.5, 2, 2.5, 3),
    "light": (0.08, 0.15, 0.3, 1.0, 1.6),
}


@dataclass(frozen=True)
class Evaluation:
    reader: Reader
    textures: list[Picture]
    scenes: int

    def marks(self, decks: list[ArtDeck], conditions: Conditions, scenes: int) -> ReadingScore:
        """Score the reader on scenes that the arguments fix.

        Each deck's letters are remembered, as in play.
        """
        marks, letters = ReadingScore(), [DeckLetters() for _ in decks]
        for number in range(scenes):
            scene = table_scene(decks[number % len(decks)], self.textures, conditions, Rng(number, 2))
            self.reader.letters = letters[number % len(decks)]
            readings = self.reader.read(scene.picture())
            self.reader.letters.notice(readings)
            marks.add(scene, readings)
        self.reader.letters = DeckLetters()
        return marks

    def letters(self, groups: dict[str, list[ArtDeck]]) -> Iterator[str]:
        yield "Aces and courts with other letters:"
        for (title, decks), (light, conditions) in product(groups.items(), _LIGHTS.items()):
            marks = self.marks(decks, conditions, max(1, self.scenes // 15))
            yield f"  {title}, {light}: {_scores(marks)}"

    def jokers(self, decks: list[ArtDeck], groups: dict[str, list[Face]]) -> Iterator[str]:
        yield "Jokers with a corner in view:"
        for (title, jokers), (light, conditions) in product(groups.items(), _LIGHTS.items()):
            marks = JokerMarks()
            for number in range(max(1, self.scenes // 25)):
                deck, joker = decks[number % len(decks)], jokers[number % len(jokers)]
                scene = table_scene(deck, self.textures, conditions, Rng(number, 5), joker)
                marks.add(scene, self.reader.read_all(scene.picture()))
            yield f"  {title}, {light}: {marks.found} of {marks.legible} found, {marks.false} false"

    def overall(self, decks: list[ArtDeck]) -> Iterator[str]:
        marks = self.marks(decks, Conditions(), self.scenes)
        yield f"Held-out decks: {', '.join(deck.name for deck in decks)}"
        yield f"{self.scenes} scenes: {_scores(marks)}"
        yield f"Which of two overlapping cards is on top: {marks.tops_right} of {marks.tops} right"
        confusions = (
            f"{truth} as {said} ({count})" for (truth, said), count in marks.confusions.most_common(8)
        )
        yield f"Commonest sure mistakes: {', '.join(confusions) or 'none'}"
        yield "Calibration:"
        for edge, count, confidence, right in marks.calibration():
            yield f"  confidence from {edge:<5}  {count:5} readings  mean {confidence:.4f}  right {right:.4f}"

    def sweeps(self, decks: list[ArtDeck]) -> Iterator[str]:
        for name, values in _SWEEPS.items():
            yield f"Sweep of {name}:"
            for value in values:
                marks = self.marks(decks, replace(EASY, **{name: value}), max(1, self.scenes // 20))
                yield f"  {value:<5} {_scores(marks)}"

    def teaching(self, deck: ArtDeck) -> str:
        """Teach the deck from one spread, answering truthfully, then read other scenes of it."""
        scenes = max(1, self.scenes // 10)
        before = self.marks([deck], Conditions(), scenes)
        teaching, asked, seconds = Teaching(self.reader), 0, 0.0
        truths: list[str | None] = []
        for scene in spread_scenes(deck, self.textures, Rng(3)):
            start = time.process_time()
            readings = teaching.add_view(scene.picture())
            seconds += time.process_time() - start
            truths += [true_name(scene, reading) for reading in readings]
        while questions := teaching.questions():
            teaching.answer(questions[0].id, truths[questions[0].id])
            asked += 1
        self.reader.deck = teaching.deck()
        after = self.marks([deck], Conditions(), scenes)
        self.reader.deck = None
        effort = f"  {deck.name}: {asked} questions, {seconds:.1f} s of reading"
        return f"{effort}\n    before {_scores(before)}\n    after  {_scores(after)}"


def _scores(marks: ReadingScore) -> str:
    wrong = f"{marks.confusions.total()} of {marks.sure} sure are wrong"
    return f"recall {marks.recall:.4f} of {marks.legible}, precision {marks.precision:.4f} ({wrong})"


def _held_out_decks(art: Path) -> list[ArtDeck]:
    folders = [path.parent for path in sorted(art.glob("*decks/*/deck.json")) if path.parent.name in HELD_OUT]
    if not folders:
        raise ArtError(f"{art}: holds none of the held-out decks ({', '.join(HELD_OUT)})")
    return [*map(load_deck, folders)]


def report(
    art: Path | None, fonts: Path | None, weights: Path | None, scenes: int, parts: list[str]
) -> Iterator[str]:
    decks = _held_out_decks(art) if art else [drawn_deck(number) for number in range(3)]
    bench = Evaluation(Reader(weights=weights), load_art(art).textures, scenes)
    typefaces = load_typefaces(fonts, held_out=True) if fonts else [stroked_typeface()]
    if "overall" in parts:
        yield from bench.overall(decks)
    if "letters" in parts:
        yield from bench.letters(foreign_courts(decks, typefaces))
    if "jokers" in parts:
        yield from bench.jokers(decks, unseen_jokers(art, typefaces))
    if "sweeps" in parts:
        yield from bench.sweeps(decks)
    if "teaching" in parts:
        yield "Teaching:"
        yield from map(bench.teaching, decks)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m models.training.evaluate", description=__doc__)
    parser.add_argument("--art", type=Path, metavar="DIR", help="without it, three decks are drawn")
    parser.add_argument(
        "--fonts", type=Path, metavar="DIR", help="as for training; the held-out ones are used"
    )
    parser.add_argument("--only", nargs="+", choices=_PARTS, default=list(_PARTS), help="measure these parts")
    parser.add_argument("--weights", type=Path, metavar="DIR", help="default: the shipped weights")
    parser.add_argument("--scenes", type=int, default=600, help="the other parts use fewer (default: 600)")
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    try:
        for line in report(
            arguments.art, arguments.fonts, arguments.weights, arguments.scenes, arguments.only
        ):
            print(line, flush=True)
    except (ArtError, WeightsError) as error:
        print(error, file=sys.stderr)
        sys.exit(2)


if __name__ == "__main__":
    main()
