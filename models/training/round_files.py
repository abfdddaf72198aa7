"""A round's examples on their way from a renderer to a trainer. A pipe would hold up both."""

from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path

import numpy as np

from models.arrays import Floats

Example = tuple[Floats, ...]
"""A picture, and then the arrays that hold the truth about it."""

ExampleMaker = Callable[[int, int], Mapping[str, Sequence[Example]]]
"""Takes a number of scenes and a seed, and gives the examples that those scenes yield for each net."""


class RoundWriter:
    """Renders a round, and leaves a file in `folder` for each of the nets."""

    def __init__(self, build: Callable[[], ExampleMaker], scenes: int, nets: Collection[str], folder: Path):
        self._make, self._scenes, self._nets, self._folder = build(), scenes, nets, folder

    def __call__(self, number: int) -> None:
        examples = self._make(self._scenes, number)
        for net in self._nets:
            columns = [np.array(column) for column in zip(*examples[net], strict=True)]
            compact = [column if column.dtype == np.uint8 else column.astype("f4") for column in columns]
            np.savez(self._folder / f"{net}-{number}.npz", *compact)


def take_round(folder: Path, net: str, number: int) -> list[Floats]:
    """Return one array for each part of the examples, and delete their file."""
    path = folder / f"{net}-{number}.npz"
    with np.load(path) as saved:
        columns = [saved[name] for name in saved.files]
    path.unlink()
    return columns
