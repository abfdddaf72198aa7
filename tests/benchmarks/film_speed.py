"""What following a video costs, beside decoding it alone and beside YOLO11n."""

import json
import statistics
import subprocess
import sys
import time
from urllib.parse import urlencode
from urllib.request import Request, urlopen

import cv2
import numpy as np
import onnxruntime
import psutil

from tests.benchmarks.measuring import RUMMYCAM, cost_of, serving

_DECODE = """
import sys, cv2
cv2.setNumThreads(1)
film = cv2.VideoCapture(sys.argv[1], cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
while film.read()[0]:
    pass
"""

_EXPORT_YOLO = """
import models.training.detector_net  # keeps ultralytics offline
from ultralytics import YOLO
YOLO("yolo11n.yaml").export(format="onnx", imgsz=(736, 1280), simplify=False)
"""

_AS_A_PHONE_RECORDS = (
    *("-vf", "framerate=30,scale=3840:2160,noise=alls=3:allf=t,format=yuv420p10le"),
    *("-c:v", "libx265", "-preset", "ultrafast", "-b:v", "30M", "-x265-params", "log-level=none"),
    *("-color_primaries", "bt2020", "-color_trc", "arib-std-b67", "-colorspace", "bt2020nc"),
)

_PHONE_SECONDS = 3


def yolo_milliseconds(folder):
    """Return the CPU time of one run of YOLO11n at 1280 by 736, on one thread."""
    subprocess.run([sys.executable, "-c", _EXPORT_YOLO], cwd=folder, check=True, capture_output=True)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    yolo, times = onnxruntime.InferenceSession(folder / "yolo11n.onnx", options), []
    for _ in range(8):
        began = time.process_time()
        yolo.run(None, {"images": np.full((1, 3, 736, 1280), 0.5, np.float32)})
        times.append(1000 * (time.process_time() - began))
    return statistics.median(times)


def players_of(film):
    truth = film.with_suffix(".json")
    return ",".join(json.loads(truth.read_bytes())["players"]) if truth.exists() else "North,South"


def replays(folder, films):
    yolo, ours, theirs = yolo_milliseconds(folder), 0, 0
    print(f"YOLO11n at 1280 by 736: {yolo:.0f} ms")
    for film in films:
        decoding = cost_of(sys.executable, "-c", _DECODE, film).cpu_seconds
        cost = cost_of(*RUMMYCAM, "replay", film, "--players", players_of(film))
        frames = cv2.VideoCapture(str(film)).get(cv2.CAP_PROP_FRAME_COUNT)
        beyond = 1000 * (cost.cpu_seconds - decoding) / frames
        print(f"replay of {film.stem}: {cost}")
        print(f"  {cost.cpu_seconds / decoding:.2f} times decoding alone, which takes {decoding:.1f} s")
        print(f"  {beyond:.1f} ms a frame beyond decoding: {yolo / beyond:.1f} times as fast as YOLO11n")
        ours, theirs = ours + cost.cpu_seconds, theirs + decoding
    print(f"All films: {ours / theirs:.2f} times decoding alone")


def recorded_game(folder, film):
    """From the start of the upload to the last hand, as History's **Score a recorded game** does it."""
    with serving(folder / "recorded", "--source", "none") as (server, link):
        address, _, key = link.partition("?key=")
        headers = {"Authorization": f"Bearer {key}", "Content-Type": "application/octet-stream"}
        start = urlencode({"start": json.dumps({"players": players_of(film).split(",")})})

        def answer(path, body=None):
            with urlopen(Request(f"{address}api/{path}", body, headers)) as response:
                return json.load(response)

        began = time.monotonic()
        answer(f"recorded?{start}", film.read_bytes())
        while not (answer("state")["page"]["host"]["recorded"] or {}).get("done"):
            time.sleep(0.25)
        clock, cpu = time.monotonic() - began, sum(psutil.Process(server.pid).cpu_times()[:2])
    print(f"{film.stem} as a recorded game: {cpu:.1f} s of CPU, {clock:.1f} s by the clock")


def phone_video(folder, films):
    """A piece from the middle of play, enlarged, blended to 30 frames a second and given grain."""
    video = folder / "phone.mov"
    piece = "-ss", "40", "-t", str(_PHONE_SECONDS), "-i", films[0]
    subprocess.run(["ffmpeg", "-v", "error", *piece, *_AS_A_PHONE_RECORDS, video], check=True)
    cost = cost_of(*RUMMYCAM, "replay", video, "--players", players_of(films[0]))
    print(f"replay of {_PHONE_SECONDS} s of 4K HDR video in ten bits: {cost}")
