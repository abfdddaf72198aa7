"""The newest examples, kept on the device that learns from them."""

import torch
from torch import Tensor

from models.arrays import Floats


class ExamplePool:
    """Holds as many examples as fit in `size_bytes`. The oldest make room for new ones."""

    def __init__(self, size_bytes: int, device: str) -> None:
        self._size_bytes, self._device, self._added = size_bytes, device, 0
        self._columns: list[Tensor] = []

    def add(self, columns: list[Floats]) -> None:
        """Add examples. `columns` has one array for each part of the examples."""
        room = self._size_bytes // sum(column[0].nbytes for column in columns)
        parts = [torch.from_numpy(column[-room:]).to(self._device) for column in columns]
        self._columns = self._columns or [part.new_empty(room, *part.shape[1:]) for part in parts]
        rows = (self._added + torch.arange(len(parts[0]), device=self._device)) % room
        for column, part in zip(self._columns, parts, strict=True):
            column[rows] = part
        self._added += len(rows)

    def batch(self, size: int) -> list[Tensor]:
        """Return copies of examples that are picked at random."""
        rows = torch.randint(min(self._added, len(self._columns[0])), (size,), device=self._device)
        return [column[rows] for column in self._columns]
