"""The tracker's slowest frames: `python -m tests.benchmarks.slowest_frame` and the arguments of `replay`."""

import sys
import time
from unittest.mock import patch

from rummycam.cli import main as rummycam
from vision.tracking.tracker import Tracker


def main():
    update, frames = Tracker.update, []

    def timed(tracker, observation, hand):
        began = time.thread_time()
        report = update(tracker, observation, hand)
        frames.append((time.thread_time() - began, observation.seconds))
        return report

    with patch.object(Tracker, "update", timed):
        status = rummycam(["replay", *sys.argv[1:]])
    print(
        f"\nThe tracker took {sum(took for took, _ in frames):.1f} s for {len(frames)} frames. The slowest:"
    )
    for took, at in sorted(frames, reverse=True)[:5]:
        print(f"  {took:.3f} s, at {at:.1f} s")
    return status


if __name__ == "__main__":
    sys.exit(main())
