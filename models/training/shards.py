"""Rendered scenes on disk, in numbered shards, so that an interrupted run loses little."""

import os
from pathlib import Path

import numpy as np

from models.training.art import Art
from models.training.scenes import Scene, training_scenes


def shard(folder: Path, number: int, count: int, art: Art) -> list[Scene]:
    """The scenes of one shard, rendered now unless they are on disk."""
    path = folder / f"scenes-{number:04d}.npz"
    if not path.exists():
        _write(path, list(training_scenes(art, count, number)))
    with np.load(path) as saved:
        jpegs = np.split(saved["jpegs"], saved["jpeg_ends"][:-1])
        indices = np.split(saved["indices"], saved["index_ends"][:-1])
        parts = zip(jpegs, indices, saved["surfaces"], strict=True)
        return [Scene(jpeg.tobytes(), rows, surfaces) for jpeg, rows, surfaces in parts]


def _write(path: Path, scenes: list[Scene]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f"partial-{os.getpid()}.npz")
    np.savez(
        partial,
        jpegs=np.frombuffer(b"".join(scene.jpeg for scene in scenes), np.uint8),
        jpeg_ends=np.cumsum([len(scene.jpeg) for scene in scenes]),
        indices=np.concatenate([scene.indices for scene in scenes]),
        index_ends=np.cumsum([len(scene.indices) for scene in scenes]),
        surfaces=np.array([scene.surfaces for scene in scenes]),
    )
    partial.replace(path)
