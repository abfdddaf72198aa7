"""`python -m models.training`: render scenes, train the reader's three nets and export them."""

import argparse
import sys
from pathlib import Path

from models.training.command import run_training, training_parser


def _train(arguments: argparse.Namespace) -> Path:
    from models.training.course import TRIAL, Course, train

    return train(TRIAL if arguments.trial else Course(), arguments.art, arguments.work, arguments.keep)


def main() -> int:
    parser = training_parser("models.training", __doc__)
    parser.add_argument(
        "--keep",
        nargs="+",
        default=[],
        choices=["finder", "outliner"],
        help="use these nets as shipped, and train only the rest",
    )
    return run_training(parser, _train)


if __name__ == "__main__":
    sys.exit(main())
