"""Opening the exported nets on ONNX Runtime."""

import os
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path

from models.arrays import Floats

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime


class WeightsError(RuntimeError):
    """A weights file is missing or damaged."""


def shipped_weights(name: str) -> Traversable:
    return files("models") / "weights" / f"{name}.onnx"


class Net:
    """One exported net, run on one thread. `folder` defaults to the shipped weights."""

    def __init__(self, name: str, folder: Path | None = None) -> None:
        source = folder / f"{name}.onnx" if folder else shipped_weights(name)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        # Input sizes vary from call to call, and the arena would keep the largest for ever.
        options.enable_cpu_mem_arena = False
        try:
            self._session = onnxruntime.InferenceSession(
                source.read_bytes(), options, ["CPUExecutionProvider"]
            )
        except Exception as error:  # ONNX Runtime's errors share no narrower base
            raise WeightsError(f"{source}: these weights cannot be loaded; install rummycam again") from error

    def __call__(self, batch: Floats) -> list[Floats]:
        return list(self._session.run(None, {"pictures": batch}))
