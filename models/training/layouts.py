"""How people put cards down: rows, fans, columns, heaps and singles."""

from models.arrays import Floats, placed
from models.drawing.dice import Dice


def random_pile(dice: Dice) -> list[Floats]:
    """Where each card's centre goes, bottom card first, in face pixels around the origin."""
    kind = dice.pick(["row"] * 5 + ["fan"] * 4 + ["column"] * 2 + ["heap"] * 4 + ["single"] * 4)
    count = dice.whole(3, 7)
    steps = [card - (count - 1) / 2 for card in range(count)]
    if kind == "row":
        pitch = dice.ratio(22, 120) * (-1 if dice.chance(0.12) else 1)
        return [placed(step * pitch + dice.about(4), dice.about(7), dice.about(2.5)) for step in steps]
    if kind == "fan":
        pivot, slide = dice.between(120, 420), dice.between(0, 18)
        degrees = dice.ratio(20, 80) * 57.3 / (pivot + 150)
        return [
            placed(step * slide, pivot, step * degrees + dice.about(1)) @ placed(40, -pivot) for step in steps
        ]
    if kind == "column":
        pitch = dice.between(65, 135)
        return [placed(dice.about(6), step * pitch, dice.about(2.5)) for step in steps]
    if kind == "heap":
        mess = dice.ratio(0.15, 1.6)
        return [placed(dice.about(26 * mess), dice.about(26 * mess), dice.about(20 * mess)) for _ in steps]
    return [placed(0, 0)]
