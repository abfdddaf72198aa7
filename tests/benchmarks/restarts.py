"""A kill and a restart at every fifth second of a recorded game, one at a time, through the real server.

The screening of held cards starts afresh too, and finds its own plane. Nobody taps or answers.
"""

import argparse
import json
import math
import tempfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from models.cards.reader import Reader
from tests.benchmarks.demo_film import demo_truth
from tests.webui.lockstep import Lockstep
from vision.perception.observer import Observer
from vision.playback import read_recording
from vision.simulation.demo import demo_frames


def scores(observations, truth, restart_at):
    """The winner and points of each hand, and whether it is sure."""
    with tempfile.TemporaryDirectory() as scratch, closing(Lockstep(Path(scratch))) as server:
        server.start(truth["players"], truth["players"].index(truth["dealer"]))
        restarted = False
        for seen in observations:
            if seen.seconds >= restart_at and not restarted:
                server.kill_and_restart()
                restarted = True
            server.show(replace(seen, plane=None) if restarted else seen)
        results = [*(row.result for row in server.match.sheet), server.match.result]
    return [(each.winner, each.points, not each.warnings) for each in results if each.winner]


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks.restarts", description=__doc__)
    parser.add_argument("recording", type=Path, nargs="?", help="default: the demo's first hand")
    parser.add_argument(
        "truth", type=Path, nargs="?", help="JSON with players, dealer, and hands with winner and points"
    )
    parser.add_argument("--at", type=int, nargs="+", help="only these seconds")
    arguments = parser.parse_args()
    if arguments.truth:
        observations = list(read_recording(arguments.recording))
        truth = json.loads(arguments.truth.read_bytes())
    elif arguments.recording:
        parser.error("a recording needs its truth")
    else:
        observations, truth = list(map(Observer(Reader()).observe, demo_frames(1))), demo_truth()
    true = [(hand["winner"], hand["points"]) for hand in truth["hands"]]
    times = arguments.at or range(5, math.ceil(observations[-1].seconds), 5)
    exact = sure = 0
    for seconds in times:
        said = scores(observations, truth, seconds)
        right = [each[:2] for each in said] == true
        exact, sure = exact + right, sure + (right and all(each[2] for each in said))
        if not (right and all(each[2] for each in said)):
            print(f"at {seconds} s: {'true, with a warning' if right else f'WRONG: {said}'}", flush=True)
    print(f"{len(times)} restarts: {exact} true scores, {sure} of them with every hand sure")


if __name__ == "__main__":
    main()
