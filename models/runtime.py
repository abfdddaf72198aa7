"""Opening the exported nets on ONNX Runtime."""

import os
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path

import numpy as np

from models.arrays import Floats

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime

_BATCH = 16


# One pool of working memory serves every net, since they run one after another.
onnxruntime.create_and_register_allocator(
    onnxruntime.OrtMemoryInfo(
        "Cpu", onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR, 0, onnxruntime.OrtMemType.DEFAULT
    ),
    onnxruntime.OrtArenaCfg({"arena_extend_strategy": 0}),
)


class WeightsError(RuntimeError):
    """A weights file is missing or damaged."""


def shipped_weights(name: str) -> Traversable:
    return files("models") / "weights" / f"{name}.onnx"


class Net:
    """One exported net, run on one thread. `folder` defaults to the shipped weights.

    A net that `keeps_memory` runs faster, but holds what its largest input needed for ever.
    """

    def __init__(self, name: str, folder: Path | None = None, *, keeps_memory: bool = True) -> None:
        source = folder / f"{name}.onnx" if folder else shipped_weights(name)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.enable_cpu_mem_arena = False
        options.add_session_config_entry("session.use_env_allocators", str(int(keeps_memory)))
        options.enable_mem_pattern = False  # it would be worked out, and kept, for every size of input
        try:
            self._session = onnxruntime.InferenceSession(
                source.read_bytes(), options, ["CPUExecutionProvider"]
            )
        except Exception as error:  # ONNX Runtime's errors share no narrower base
            raise WeightsError(f"{source}: these weights cannot be loaded; install rummycam again") from error

    def __call__(self, batch: Floats) -> list[Floats]:
        return list(self._session.run(None, {"pictures": batch}))

    def in_batches(self, crops: Floats) -> list[Floats]:
        """Run the net on any number of crops, in bounded memory."""
        parts = [self(crops[start : start + _BATCH]) for start in range(0, len(crops), _BATCH)]
        return [np.concatenate(outputs) for outputs in zip(*parts, strict=True)]
