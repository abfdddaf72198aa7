"""Count how often each thing that the decoder pays for happens in simulated matches, and store the counts."""

import argparse
import json
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path

from scorekeeper.match.hand import Hand
from scorekeeper.match.match import Match
from vision.follow import UnattendedMatch, follow
from vision.observation import Observation
from vision.simulation.marking.occasions import Occasion, in_play, in_sight
from vision.simulation.sensing.simulated_camera import SimulatedCamera
from vision.simulation.staging.staged_match import StagedMatch, stage_match
from vision.simulation.troubles import USUAL, times
from vision.tracking.report import Report
from vision.tracking.table.acts import Act
from vision.tracking.tracker import Tracker
from vision.tracking.turns import costs

FIRST_SEED = 50_000
"""Far from the seeds of the benchmark."""

CHANCES = {**times(2), **{name: USUAL[name] for name in ("slant", "held_fans", "resting_hands")}}
"""Real tables are rougher than simulated ones, and too high a cost does more harm than too low a one."""

_PLAYED_A_WATCHED_HAND = 8


class _ActKeeper(UnattendedMatch):
    """Keeps the acts of each hand, as they last stood."""

    def __init__(self, staged: StagedMatch) -> None:
        names = [f"Seat {seat + 1}" for seat in range(staged.seats)]
        super().__init__(
            Match.new(
                "0" * 8,
                datetime.fromtimestamp(0, UTC),
                names,
                staged.dealer,
                None,
                staged.hands[0].hand.rules,
            )
        )
        self.tracker = Tracker()
        self.acts: dict[str, tuple[Act, ...]] = {}

    def new_tracker(self) -> Tracker:
        return self.tracker

    def hear(self, seen: Observation, shown: Hand | None, report: Report) -> None:
        self.acts[self.hand.key] = self.tracker.acts
        super().hear(seen, shown, report)


def occasions(watched_hands: int) -> Iterator[Occasion]:
    """Hands that no camera watches are cheap, so the players' own slips are counted in more of them."""
    for number in range(watched_hands * _PLAYED_A_WATCHED_HAND):
        staged = stage_match(FIRST_SEED + number, 2 + number % 5, 1, CHANCES)
        (true,) = staged.hands
        yield from in_play(true, staged.troubles)
        if number < watched_hands:
            camera, keeper = SimulatedCamera(staged), _ActKeeper(staged)
            follow(camera.observations(), keeper, keeper.new_tracker)
            yield from in_sight(true, max(keeper.acts.values(), key=len))
            yield from (("MISREAD", piece in camera.misreader.misread) for piece in camera.misreader.faces)


def counted(all_occasions: Iterable[Occasion]) -> dict[str, tuple[int, int]]:
    """For each cost, how often it was due and on how many occasions."""
    tally = Counter(all_occasions)
    names = sorted({name for name, _ in tally})
    return {name: (tally[name, True], tally[name, True] + tally[name, False]) for name in names}


def main(words: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m vision.simulation.fit_costs", description=__doc__)
    parser.add_argument("--hands", type=int, default=80, help="to watch (default: 80)")
    parser.add_argument("--out", type=Path, default=costs.COUNTS_FILE, help="default: the decoder's own file")
    arguments = parser.parse_args(words)
    counts = counted(occasions(arguments.hands))
    if missing := sorted(costs.COUNTS.keys() - counts.keys()):
        parser.error(f"too few hands: there was no occasion for {', '.join(missing)}")
    rows = (f"  {json.dumps(name)}: {json.dumps(count)}" for name, count in counts.items())
    arguments.out.write_text("{\n" + ",\n".join(rows) + "\n}\n")
    for name, (due, occasion_count) in counts.items():
        print(f"{name:<20}{due:>5} of {occasion_count:<6}{costs.nats(due, occasion_count):>5.1f} nats")


if __name__ == "__main__":
    main()
