"""How people put cards down: rows, fans, columns, heaps and singles."""

from models.arrays import Floats, placed
from models.drawing.rng import Rng


def random_pile(rng: Rng) -> list[Floats]:
    """Say where each card's centre goes, bottom card first, in face pixels around the origin."""
    kind = rng.pick(["row"] * 5 + ["fan"] * 4 + ["column"] * 2 + ["heap"] * 4 + ["single"] * 4)
    count = rng.whole(3, 7)
    steps = [card - (count - 1) / 2 for card in range(count)]
    if kind == "row":
        pitch = rng.ratio(22, 120) * (-1 if rng.chance(0.12) else 1)
        return [placed(step * pitch + rng.about(4), rng.about(7), rng.about(2.5)) for step in steps]
    if kind == "fan":
        pivot, slide = rng.between(120, 420), rng.between(0, 18)
        degrees = rng.ratio(20, 80) * 57.3 / (pivot + 150)
        return [
            placed(step * slide, pivot, step * degrees + rng.about(1)) @ placed(40, -pivot) for step in steps
        ]
    if kind == "column":
        pitch = rng.between(65, 135)
        return [placed(rng.about(6), step * pitch, rng.about(2.5)) for step in steps]
    if kind == "heap":
        mess = rng.ratio(0.15, 1.6)
        return [placed(rng.about(26 * mess), rng.about(26 * mess), rng.about(20 * mess)) for _ in steps]
    return [placed(0, 0)]
