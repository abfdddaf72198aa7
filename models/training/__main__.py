"""`python -m models.training`: render scenes, train the reader's three nets and export them."""

import argparse
import sys
from pathlib import Path

from models.training.command import run_training, training_parser


def _train(arguments: argparse.Namespace) -> Path:
    from models.training.course import REFINING, TRIAL, Course, train

    course = TRIAL if arguments.trial else REFINING if arguments.start else Course()
    return train(
        course, arguments.art, arguments.work, arguments.keep, fonts=arguments.fonts, start=arguments.start
    )


def main() -> int:
    parser = training_parser("models.training", __doc__)
    parser.add_argument(
        "--keep",
        nargs="+",
        default=[],
        choices=["finder", "outliner"],
        help="use these nets as shipped, and train only the rest",
    )
    parser.add_argument(
        "--fonts", type=Path, metavar="DIR", help="more typefaces, for the letters that the art's own lack"
    )
    parser.add_argument(
        "--start",
        type=Path,
        metavar="DIR",
        help="refine the exported nets in this folder, in a much shorter course",
    )
    return run_training(parser, _train)


if __name__ == "__main__":
    sys.exit(main())
