"""The game that `rummycam demo` shows. `python -m vision.simulation.demo FILE.mp4` writes it as a video."""

import argparse
import math
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import cv2

from scorekeeper.rules.house_rules import HouseRules
from vision.frame import Frame
from vision.simulation.drawing.renderer import Renderer
from vision.simulation.staging.spreads import turned
from vision.simulation.staging.staged_match import StagedMatch, stage_match
from vision.simulation.troubles import Chances
from vision.simulation.viewpoint import Viewpoint
from vision.sources import Source
from vision.sources.paced import FRAME_SECONDS, Film, PacedSource, Still

DEMO_PLAYERS = ("North", "East", "West")
DEMO_DEALER = "North"

_HANDS = 5
HABITS = {
    "hoarding": 0.35,
    "card_by_card": 0.25,
    "fan": 0.3,
    "held_fans": 1.0,
    "tipped_fan": 0.5,
    "still_fan": 0.6,
    "resting_hands": 1.0,
}
_VIEW = Viewpoint(
    (1920, 1080), zoom=76, middle=960 + 540j, tilt=math.radians(28), distance=30, aim=-2.1j, play_radius=4.7
)
_SEATING = turned(-90), turned(8), turned(172)

_GAME_SEED = 7740
"""Chosen for its first hand: short, with early melds and a lay-off, and won by a rummy."""

PROPS_SEED = 5


def demo_match(chances: Chances = HABITS) -> StagedMatch:
    """The truth of the demo: a room, seen from its empty south side. The seats are as in `DEMO_PLAYERS`."""
    return stage_match(_GAME_SEED, len(DEMO_PLAYERS), _HANDS, chances, _VIEW, _SEATING)


def staged_in_the_room(seed: int, seats: int, rules: HouseRules) -> StagedMatch:
    """One hand of any game, with the demo's camera and habits."""
    sides = {2: _SEATING[1:], len(_SEATING): _SEATING}
    return stage_match(seed, seats, 1, HABITS, _VIEW, sides.get(seats, ()), rules)


def demo_source(speed: float = 1.0) -> Source:
    return PacedSource(demo_film(), "Demo", speed)


def demo_frames(hands: int = _HANDS) -> Iterator[Frame]:
    """Ten frames a second, until this many hands have been played and swept up."""
    return (Frame(still.picture(), still.seconds) for still in demo_film(hands))


def write_demo_video(path: Path, hands: int = _HANDS) -> None:
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), 1 / FRAME_SECONDS, _VIEW.size)
    if not writer.isOpened():
        raise OSError(f"{path}: cannot write a video here; give a name that ends in .mp4")
    try:
        for frame in demo_frames(hands):
            writer.write(frame.picture)
    finally:
        writer.release()


def demo_film(hands: int = _HANDS) -> Film:
    match = demo_match()
    renderer = Renderer(match.script, match.seats, PROPS_SEED)
    for number in range(round(match.hands[hands - 1].end_seconds / FRAME_SECONDS) + 1):
        seconds = round(number * FRAME_SECONDS, 3)
        yield Still(seconds, partial(renderer.picture, seconds))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m vision.simulation.demo", description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--hands", type=int, choices=range(1, _HANDS + 1), default=_HANDS)
    arguments = parser.parse_args()
    try:
        write_demo_video(arguments.file, arguments.hands)
    except OSError as error:
        parser.exit(2, f"{error}\n")
    print(f"rummycam replay {arguments.file} --players {','.join(DEMO_PLAYERS)} --dealer {DEMO_DEALER}")


if __name__ == "__main__":
    main()
