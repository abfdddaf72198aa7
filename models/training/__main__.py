"""`python -m models.training`: render scenes, train the three nets and export them."""

import argparse
import sys
from pathlib import Path

from models.training.art import ArtError


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m models.training", description=__doc__)
    parser.add_argument("--art", type=Path, metavar="DIR", help="decks, fonts and textures to draw with")
    parser.add_argument(
        "--work",
        type=Path,
        default=Path(".training"),
        metavar="DIR",
        help="keeps scenes, the checkpoint and weights/; run again to resume (default: .training)",
    )
    parser.add_argument(
        "--keep",
        nargs="+",
        default=[],
        choices=["finder", "outliner"],
        help="use these nets as shipped, and train only the rest",
    )
    parser.add_argument("--trial", action="store_true", help="a few steps only, to check the set-up")
    arguments = parser.parse_args()
    try:
        from models.training.course import TRIAL, Course, CourseError, train
    except ModuleNotFoundError as error:
        parser.exit(2, f'training needs {error.name}: run pip install ".[train]"\n')
    course = TRIAL if arguments.trial else Course()
    try:
        weights = train(course, arguments.art, arguments.work, arguments.keep)
    except (ArtError, CourseError, OSError) as error:
        parser.exit(2, f"{error}\n")
    except KeyboardInterrupt:
        parser.exit(130, "\nStopped. Run the same command to go on from the last finished round.\n")
    print(f"The weights are in {weights}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
