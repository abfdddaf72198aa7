"""Live play of films on a slower computer, through the real reader and server. Nobody taps or answers.

The clock runs on by a multiple of the CPU time that each frame took, its decoding included. The frames that
a camera would have delivered meanwhile are lost.
"""

import argparse
import json
import math
import tempfile
import time
from pathlib import Path

from models.cards.reader import Reader
from tests.benchmarks.demo_film import rendered_film
from tests.benchmarks.restarts import scores
from vision.frame import Frame
from vision.perception.observer import Observer
from vision.sources.paced import FRAME_SECONDS
from vision.sources.video import video_film


def slowed_observations(film, times, looked_at):
    """The time of each frame that is observed is added to `looked_at`."""
    observer, clock, used = Observer(Reader()), 0.0, time.process_time()
    for still in video_film(film):
        if still.seconds + FRAME_SECONDS > clock:  # it is the newest frame
            looked_at.append(still.seconds)
            yield observer.observe(Frame(still.picture(), still.seconds))
            used, before = time.process_time(), used
            clock = max(clock, still.seconds) + times * (used - before)


def play(film, times):
    truth, looked_at = json.loads(film.with_suffix(".json").read_bytes()), []
    said = scores(slowed_observations(film, times, looked_at), truth, math.inf)
    exact = [each[:2] for each in said] == [(h["winner"], h["points"]) for h in truth["hands"]]
    verdict = "exact" if exact else f"WRONG: {said}"
    sure = "sure" if all(each[2] for each in said) else "with a warning"
    rate = len(looked_at) / looked_at[-1]
    print(
        f"{film.stem}, {times:g} times slower: {verdict}, {sure}, at {rate:.1f} frames a second", flush=True
    )


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks.slowed", description=__doc__)
    parser.add_argument(
        "films", type=Path, nargs="*", help="each with its truth beside it, as JSON (default: the demo)"
    )
    parser.add_argument("--times", type=float, default=4, help="how much slower (default: 4)")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for film in arguments.films or [rendered_film(Path(scratch))]:
            play(film, arguments.times)


if __name__ == "__main__":
    main()
