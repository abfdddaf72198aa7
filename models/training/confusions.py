"""Count which ranks and suits the reader takes for which, on rendered scenes that are hard to read.

The simulator draws its misreadings from these counts.
"""

import argparse
import json
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import cv2

from models.cards.labels import RANKS, SUITS
from models.cards.reader import Reader
from models.cards.reading import LIKELY
from models.drawing.rng import Rng
from models.runtime import WeightsError
from models.training.art import ArtError, load_art, load_deck
from models.training.trials import Conditions, table_scene, true_name

SHIPPED = Path(__file__).parents[1] / "confusions.json"


def hard_conditions(rng: Rng) -> Conditions:
    """Small print and enough blur that the reader still finds most indices, but often errs."""
    index_pixels = rng.ratio(16, 30)
    return Conditions(index_pixels=index_pixels, blur_pixels=index_pixels * rng.between(0.06, 0.1))


def readings(reader: Reader, art: Path, scenes: int) -> Iterator[tuple[str, str]]:
    """Yield the true name and the reader's, for each card read that has a whole index in view."""
    folders = [path.parent for path in sorted(art.glob("*decks/*/deck.json"))]
    textures = load_art(art).textures
    for place, folder in enumerate(folders):
        deck = load_deck(folder)
        for number in range(place, scenes, len(folders)):
            rng = Rng(number, 4)
            scene = table_scene(deck, textures, hard_conditions(rng), rng)
            labels = scene.indices
            whole = labels[(labels["rank_seen"] > 0.9) & (labels["suit_seen"] > 0.9)]
            legible = {RANKS[label["rank"]] + SUITS[label["suit"]] for label in whole}
            for reading in reader.read(scene.picture()):
                if reading.confidence >= LIKELY and (truth := true_name(scene, reading)) in legible:
                    yield str(truth), reading.name


def counted(pairs: Counter[tuple[str, str]]) -> dict[str, dict[str, object]]:
    """Count the wrong readings of each kind, and what was said for each true rank and suit."""
    ways: Counter[str] = Counter()
    ranks = {rank: Counter[str]() for rank in RANKS}
    suits = {suit: Counter[str]() for suit in SUITS}
    for (truth, said), count in pairs.items():
        wrong = []
        if truth[:-1] != said[:-1]:
            wrong.append("rank")
            ranks[truth[:-1]][said[:-1]] += count
        if truth[-1] != said[-1]:
            wrong.append("suit")
            suits[truth[-1]][said[-1]] += count
        ways[" and ".join(wrong) or "nothing"] += count
    return {
        "wrong": dict(ways.most_common()),
        "ranks": {rank: dict(row.most_common()) for rank, row in ranks.items()},
        "suits": {suit: dict(row.most_common()) for suit, row in suits.items()},
    }


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m models.training.confusions", description=__doc__)
    parser.add_argument("--art", type=Path, required=True, metavar="DIR")
    parser.add_argument("--scenes", type=int, default=400, help="default: 400")
    parser.add_argument(
        "--out", type=Path, default=SHIPPED, metavar="FILE", help="default: the shipped counts"
    )
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    try:
        pairs = Counter(readings(Reader(), arguments.art, arguments.scenes))
        counts = counted(pairs)
        if not all([*counts["ranks"].values(), *counts["suits"].values()]):
            raise ArtError(f"{arguments.art}: some rank or suit was never misread; ask for more --scenes")
        arguments.out.write_text(json.dumps(counts, indent=1) + "\n")
    except (ArtError, WeightsError, OSError) as error:
        print(error, file=sys.stderr)
        sys.exit(2)
    print(f"{pairs.total()} readings. Wrong: {counts['wrong']}")


if __name__ == "__main__":
    main()
