"""What the training commands share: their flags, and how they end."""

import argparse
import os
from collections.abc import Callable
from pathlib import Path

from models.training.plan import TrainingError

_ENVIRONMENT = {
    # Each process is given one core, so its numerical libraries and Mesa must start no threads of their own.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "OPENCV_FOR_THREADS_NUM": "1",
    "LP_NUM_THREADS": "0",
    "ORT_DISABLE_TELEMETRY": "1",
}


def training_parser(module: str, description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog=f"python -m {module}", description=description)
    add = parser.add_argument
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    add("--art", type=Path, metavar="DIR", help="decks, fonts, textures and hands to draw with")
    add("--things", type=Path, metavar="DIR", help="cut-out photos of things that are not cards or hands")
    add("--work", type=Path, default=".training", metavar="DIR", help="keeps checkpoints and weights/")
    add("--rounds", type=_count, metavar="N", help="train for this many rounds, in place of the usual")
    add("--cores", type=_count, default=cores, metavar="N", help="use this many cores (default: all)")
    add("--trial", action="store_true", help="a few steps only, to check the set-up")
    return parser


def run_training(parser: argparse.ArgumentParser, train: Callable[[argparse.Namespace], Path]) -> int:
    """Set the environment, and then call `train`, which imports the packages that it needs."""
    os.environ.update(_ENVIRONMENT)
    try:
        weights = train(parser.parse_args())
    except ModuleNotFoundError as error:
        parser.exit(2, f'training needs {error.name}: run pip install ".[train]"\n')
    except (TrainingError, OSError) as error:
        parser.exit(2, f"{error}\n")
    except KeyboardInterrupt:
        parser.exit(130, "\nStopped. Run the same command to go on from the last checkpoint.\n")
    print(f"The weights are in {weights}")
    return 0


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("give a whole number of at least 1")
    return int(text)
