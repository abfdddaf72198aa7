"""`python -m models.training.people`: render rooms, train the people net and export it."""

import argparse
import sys
from pathlib import Path

from models.training.command import run_training, training_parser


def _train(arguments: argparse.Namespace) -> Path:
    from models.training.people.course import TRIAL, Course, train

    course = TRIAL if arguments.trial else Course()
    return train(course, arguments.art, arguments.things, arguments.bodies, arguments.work)


def main() -> int:
    parser = training_parser("models.training.people", __doc__)
    parser.add_argument("--bodies", type=Path, required=True, metavar="WHEEL", help="the wheel of anny 0.6.2")
    parser.add_argument(
        "--things", type=Path, metavar="DIR", help="cut-out photos of things that are not hands"
    )
    return run_training(parser, _train)


if __name__ == "__main__":
    sys.exit(main())
