"""`python -m tests.benchmarks.speed [FILM...]`: the cost beside YOLO11n, and beside decoding alone.

Everything runs on one thread, on Linux or macOS. It needs the `train` extra and `ffmpeg`.
docs/internals/figures.md has the results.
"""

import argparse
import contextlib
import io
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path
from urllib.request import urlopen

import cv2
import numpy as np
import onnxruntime

from models.cards.assemble import assemble
from models.cards.reader import Reader
from tests.benchmarks.demo_film import converted, rendered_film
from vision.frame import Frame
from vision.sources import video_frames
from webui.data_folder import DataFolder
from webui.live.actions import Start
from webui.room import TICK_SECONDS, Room

ONE_THREAD = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "OPENCV_FOR_THREADS_NUM": "1"}
RUMMYCAM = [sys.executable, "-m", "rummycam"]

DECODE = """
import sys, cv2
film = cv2.VideoCapture(sys.argv[1], cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
while film.read()[0]:
    pass
"""

EXPORT_YOLO = """
import models.training.detector_net  # keeps ultralytics offline
from ultralytics import YOLO
YOLO("yolo11n.yaml").export(format="onnx", imgsz=1280, dynamic=True, simplify=False)
"""

# A child starts with its parent's peak memory on record, so a small process stands between.
MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))
"""


def cost_of(*command):
    """The CPU seconds and the peak megabytes of a command."""
    printed = subprocess.check_output([sys.executable, "-c", MEASURE, *map(str, command)], env=ONE_THREAD)
    return tuple(map(float, printed.split()))


def milliseconds(work, pictures):
    """The median CPU time for a picture, after one to warm up."""
    times = []
    for picture in [pictures[0], *pictures]:
        began = time.process_time()
        work(picture)
        times.append(1000 * (time.process_time() - began))
    return statistics.median(times[1:])


def whole_frames(pictures, folder):
    subprocess.run([sys.executable, "-c", EXPORT_YOLO], cwd=folder, check=True, capture_output=True)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    yolo, reader = onnxruntime.InferenceSession(folder / "yolo11n.onnx", options), Reader()

    def detect(picture, rows):
        small = cv2.resize(picture, (1280, 720))
        padded = cv2.copyMakeBorder(small, 0, rows - 720, 0, 0, cv2.BORDER_CONSTANT)
        yolo.run(None, {"images": cv2.dnn.blobFromImage(padded, 1 / 255, swapRB=True)})

    def read(picture):
        return assemble(reader.read_at(picture, 960 / max(picture.shape)))

    ours, cards = milliseconds(read, pictures), statistics.median(len(read(each)) for each in pictures)
    print(f"One whole frame, with {cards:.0f} cards named and outlined: {ours:.1f} ms")
    for rows, how in ((1280, "as exported by default"), (736, "cut to the frame's shape")):
        theirs = milliseconds(lambda picture, rows=rows: detect(picture, rows), pictures)
        print(f"  YOLO11n at 1280x{rows}, {how}: {theirs:.0f} ms, {theirs / ours:.1f} times as long")


def players_of(film):
    truth = film.with_suffix(".json")
    return ",".join(json.loads(truth.read_bytes())["players"]) if truth.exists() else "North,South"


def replay(film, players):
    """The CPU seconds of a replay, and of decoding alone."""
    decoding = cost_of(sys.executable, "-c", DECODE, film)[0]
    seconds, megabytes = cost_of(*RUMMYCAM, "replay", film, "--players", players)
    times = f"{seconds:.1f} s, {seconds / decoding:.2f} times decoding alone"
    print(f"Replay of {film.stem}: {times}; {megabytes:.0f} MB")
    return seconds, decoding


def replays(films):
    ours, theirs = zip(*(replay(film, players_of(film)) for film in films), strict=True)
    print(f"All films: {sum(ours) / sum(theirs):.2f} times decoding alone")


def other_sources(film, folder):
    """The first minute. Frames that are blended or enlarged decode more cheaply than a camera's."""
    for name, change in (("at-30-fps", "framerate=30"), ("in-4K", "scale=3840:2160")):
        replay(
            converted(film, folder / f"{film.stem}-{name}.mp4", "-t", "60", "-vf", change), players_of(film)
        )


def ten_times_as_long(film, folder):
    longer = folder / "longer.mp4"
    subprocess.run(
        ["ffmpeg", "-v", "error", "-stream_loop", "9", "-i", film, "-c", "copy", longer], check=True
    )
    megabytes = cost_of(*RUMMYCAM, "replay", longer, "--players", players_of(film))[1]
    print(f"Replay of {film.stem} ten times over: {megabytes:.0f} MB")


class StillCamera:
    """Gives one table at 30 frames a second, with sensor noise, and costs nothing itself."""

    label, trouble, finished = "Still table", None, False

    def __init__(self, picture):
        noise = np.random.default_rng(0).normal(0, 3, (7, *picture.shape[:2], 1)).astype(np.float32)
        self._pictures = [cv2.convertScaleAbs(picture + each) for each in noise]

    def next_frame(self, timeout_seconds):
        time.sleep(-time.monotonic() % (1 / 30))
        now = time.monotonic()
        return Frame(self._pictures[round(now * 30) % len(self._pictures)], now)

    def close(self):
        self.finished = True


def still_table(picture, folder):
    with contextlib.closing(Room(DataFolder(folder / "still"))) as room:
        room.session.act(Start(("North", "South")))
        room.camera.watch(StillCamera(picture))
        for seconds in (12, 30):  # the first stretch is for reading the table
            began, used = time.monotonic(), time.process_time()
            while time.monotonic() < began + seconds:
                room.tick(time.monotonic())
                time.sleep(TICK_SECONDS)
        print(f"Live, with a still table: {(time.process_time() - used) / seconds:.1%} of a core")


def start(folder):
    times = []
    for _ in range(5):
        began = time.monotonic()
        command = [*RUMMYCAM, "play", "--no-browser", "--data-dir", folder / "start"]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
            url = re.search(r"http://[^?\s]+", io.TextIOWrapper(server.stdout).readline())[0].rstrip("/")
            for path in ("/", "/api/state"):
                with urlopen(url + path) as response:
                    response.read()
            times.append(time.monotonic() - began)
            server.terminate()
    print(f"From the command to the page and its state: {statistics.median(times):.2f} s")


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks.speed", description=__doc__)
    parser.add_argument(
        "films",
        type=Path,
        nargs="*",
        help="the first, in 1080p, supplies single frames (default: the demo)",
    )
    parser.add_argument("--quick", action="store_true", help="leave out the replays")
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    sys.stdout.reconfigure(line_buffering=True)
    with tempfile.TemporaryDirectory() as scratch:
        films = arguments.films or [rendered_film(Path(scratch))]
        first = films[0]
        pictures = [frame.picture for frame in islice(video_frames(first), 99, 2000, 100)]
        whole_frames(pictures, Path(scratch))
        still_table(pictures[len(pictures) * 2 // 3], Path(scratch))
        start(Path(scratch))
        if not arguments.quick:
            replays(films)
            other_sources(first, Path(scratch))
            ten_times_as_long(first, Path(scratch))


if __name__ == "__main__":
    main()
