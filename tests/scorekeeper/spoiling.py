"""Spoiling JSON data at random."""


def mutated(value, dice):
    """A copy of JSON data with one value somewhere replaced or removed."""
    if not (value and isinstance(value, list | dict)) or dice.random() < 0.05:
        return dice.choice(
            [None, True, -1, 0, 1, 5, 99, 2**70, 1.5, float("nan"), "", "7H", "x", [], [[]], {}]
        )
    copy = value.copy()
    key = dice.choice(list(copy) if isinstance(copy, dict) else range(len(copy)))
    if dice.random() < 0.05:
        del copy[key]
    else:
        copy[key] = mutated(copy[key], dice)
    return copy
