"""`python -m tests.benchmarks.speed`: the time and the memory of everything that a user waits for.

It draws its own films and photos. It runs on Linux or macOS, and needs the `test` and `train` extras,
Chromium and `ffmpeg`. RUMMYCAM_CHECKOUT names another clone to measure, except in the last three parts.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from functools import cache
from pathlib import Path
from urllib.request import urlopen

from tests.benchmarks import film_speed, live_speed, photo_speed, server, slowed
from tests.benchmarks.demo_film import rendered_film
from tests.benchmarks.measuring import RUMMYCAM, cost_of, serving

_COMMANDS = ("--help",), ("check", "7H", "8H", "9H"), ("score", "--out", "North", "North=", "South=KS 4D AC")

_MEMORY_MINUTES = 10


def starts(folder):
    for words in _COMMANDS:
        print(f"{words[0]}: {sorted(cost_of(*RUMMYCAM, *words) for _ in range(5))[2]}")
    times = []
    for _ in range(3):
        began = time.monotonic()
        with serving(folder / "start", "--source", "none") as (_, link):
            for path in ("", "api/state"):
                with urlopen(link.partition("?")[0] + path) as response:
                    response.read()
            times.append(time.monotonic() - began)
    print(f"play, until the page has its state: {statistics.median(times):.2f} s by the clock")


def memory():
    subprocess.run(
        [sys.executable, "-m", "tests.benchmarks.endurance", "memory", str(_MEMORY_MINUTES)], check=True
    )


def main():
    @cache
    def films():
        return [film.absolute() for film in arguments.films] or [rendered_film(folder)]

    parts = {
        "start": lambda: starts(folder),
        "read": lambda: photo_speed.on_the_command_line(folder),
        "photo": lambda: photo_speed.on_the_page(folder),
        "still": lambda: live_speed.still_table(folder),
        "replay": lambda: film_speed.replays(folder, films()),
        "recorded": lambda: film_speed.recorded_game(folder, films()[0]),
        "phone": lambda: film_speed.phone_video(folder, films()),
        "slowed": lambda: [slowed.play(film, times) for times in (4, 8) for film in films()],
        "memory": memory,
        "server": lambda: server.main([]),
    }
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks.speed", description=__doc__)
    parser.add_argument(
        "films", type=Path, nargs="*", help="each with its truth beside it (default: the demo)"
    )
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts), help="run only these parts")
    arguments = parser.parse_args()
    sys.stdout.reconfigure(line_buffering=True)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name in arguments.only:
            print(f"\n{name}")
            parts[name]()


if __name__ == "__main__":
    main()
