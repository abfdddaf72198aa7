"""What the training commands share: their flags, and how they end."""

import argparse
from collections.abc import Callable
from pathlib import Path

from models.training.art import ArtError


class CourseError(ValueError):
    """The work folder holds a run with other settings."""


def training_parser(module: str, description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog=f"python -m {module}", description=description)
    parser.add_argument(
        "--art", type=Path, metavar="DIR", help="decks, fonts, textures and hands to draw with"
    )
    parser.add_argument(
        "--work",
        type=Path,
        default=Path(".training"),
        metavar="DIR",
        help="keeps scenes, the checkpoint and weights/; run again to resume (default: .training)",
    )
    parser.add_argument("--trial", action="store_true", help="a few steps only, to check the set-up")
    return parser


def run_training(parser: argparse.ArgumentParser, train: Callable[[argparse.Namespace], Path]) -> int:
    """`train` imports the training packages itself, so that a missing one is named plainly."""
    try:
        weights = train(parser.parse_args())
    except ModuleNotFoundError as error:
        parser.exit(2, f'training needs {error.name}: run pip install ".[train]"\n')
    except (ArtError, CourseError, OSError) as error:
        parser.exit(2, f"{error}\n")
    except KeyboardInterrupt:
        parser.exit(130, "\nStopped. Run the same command to go on from the last finished round.\n")
    print(f"The weights are in {weights}")
    return 0
