"""Play simulated matches through the tracker, answering its questions truthfully, and print the figures."""

import argparse
import math
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path

from scorekeeper.rules import house_rules
from scorekeeper.rules.games import game_of
from scorekeeper.rules.house_rules import HouseRules
from vision.simulation.game_flags import add_game_flags, chosen
from vision.simulation.marking.comparison import side_by_side
from vision.simulation.marking.figures import Figures
from vision.simulation.marking.grading import GradedMatch, grade
from vision.simulation.marking.results import store
from vision.simulation.staging.staged_match import stage_match
from vision.simulation.troubles import USUAL, Chances, times

HANDS_A_MATCH = 4

_MOST_PLAYERS = 6

_ALWAYS_A_ROOM = {"held_fans": 1.0, "resting_hands": 1.0}


def play(
    seed: int,
    chances: Chances,
    frames_per_second: float,
    rules: HouseRules = house_rules.USUAL,
    players: int | None = None,
) -> GradedMatch:
    """Unless the number of `players` is given, the seed sets it: from 2 to 6, if the game seats so many."""
    seats = players or min(2 + seed % (_MOST_PLAYERS - 1), game_of(rules).seats[-1])
    try:
        return grade(stage_match(seed, seats, HANDS_A_MATCH, chances, rules=rules), frames_per_second)
    except Exception as error:
        error.add_note(f"in the match with seed {seed}")
        raise


def main(words: list[str] | None = None) -> None:
    arguments = _parser().parse_args(words)
    rules, _ = chosen(_parser(), arguments, _MOST_PLAYERS)
    names = [name for name in arguments.only or USUAL if name not in arguments.without]
    chances = {
        **times(arguments.noise, {name: USUAL[name] for name in names}),
        **(_ALWAYS_A_ROOM if arguments.room else {}),
        **dict(arguments.chance),
    }
    one = partial(
        play, chances=chances, frames_per_second=arguments.fps, rules=rules, players=arguments.players
    )
    if arguments.show is not None:
        for number, hand in enumerate(one(arguments.show).hands, 1):
            print(f"\nHand {number}: {'exact' if hand.exact else 'WRONG'}", *side_by_side(hand), sep="\n")
        return
    seeds = range(arguments.seed, arguments.seed + math.ceil(arguments.hands / HANDS_A_MATCH))
    figures = Figures()
    for seed, match in zip(seeds, _played(one, seeds, arguments.jobs), strict=True):
        figures.add(seed, match)
        if arguments.store:
            store(arguments.store, seed, match)
        if sys.stderr.isatty():
            print(f"{figures.sums['hands']} hands", end="\r", file=sys.stderr)
    print(*figures.lines(), sep="\n")


def _played(one: Callable[[int], GradedMatch], seeds: range, jobs: int) -> Iterator[GradedMatch]:
    if jobs == 1:
        yield from map(one, seeds)
        return
    with ProcessPoolExecutor(jobs) as pool:
        yield from pool.map(one, seeds)


def _above_zero(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be 1 or more")
    return int(text)


def _troubles(text: str) -> list[str]:
    if unknown := [name for name in text.split(",") if name not in USUAL]:
        raise argparse.ArgumentTypeError(f"{unknown[0]!r} is not in vision/simulation/troubles.py")
    return text.split(",")


def _chance(text: str) -> tuple[str, float]:
    name, _, chance = text.partition("=")
    return _troubles(name)[0], float(chance)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m vision.simulation.benchmark", description=__doc__)
    add = parser.add_argument
    add("--hands", type=_above_zero, default=2000, help=f"in matches of {HANDS_A_MATCH} (default: 2000)")
    add("--noise", type=float, default=1.0, help="multiplies the chance of every trouble (default: 1)")
    add("--seed", type=int, default=0, help="of the first match; the others count on from it")
    add("--show", type=int, metavar="SEED", help="print one match, truth and tracker side by side")
    add("--room", action="store_true", help="have the players' hands and fans in view in every match")
    add("--only", type=_troubles, metavar="A,B", help="allow just these troubles")
    add("--without", type=_troubles, default=[], metavar="A,B", help="switch these troubles off")
    add("--chance", type=_chance, action="append", default=[], metavar="A=0.5", help="set a trouble's chance")
    add("--fps", type=_above_zero, default=10, help="observations a second (default: 10)")
    add("--jobs", type=_above_zero, default=1, help="processes to use (default: 1)")
    add("--store", type=Path, metavar="FILE", help="add a row for each hand to this CSV file")
    add_game_flags(parser)
    return parser


if __name__ == "__main__":
    with suppress(BrokenPipeError, KeyboardInterrupt):
        main()
