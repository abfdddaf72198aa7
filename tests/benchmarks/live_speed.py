"""What a still table costs, through a real server and an MJPEG camera that this serves on the loopback."""

import itertools
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import cv2
import numpy as np
import psutil

from tests.benchmarks.measuring import serving
from tests.models.layout import picture_of, row

_RATE = 30

_SETTLING_SECONDS = 16
"""By then the cards have been read, and the table is at rest."""

_MEASURED_SECONDS = 20


def _jpegs():
    cards = [*row("4H 5H 6H 7H", 400, 300), *row("KS KD KC", 1300, 760), ("9C", 960, 540)]
    table, random = picture_of(*cards, size=(1920, 1080), scale=0.5), np.random.default_rng(0)
    noisy = (table + random.normal(0, 3, (1080, 1920, 1)).astype(np.float32) for _ in range(7))
    return [
        cv2.imencode(".jpg", cv2.convertScaleAbs(each), [cv2.IMWRITE_JPEG_QUALITY, 85])[1] for each in noisy
    ]


class _Camera(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
        self.end_headers()
        with suppress(ConnectionError):
            for jpeg in itertools.cycle(self.server.jpegs):
                time.sleep(-time.monotonic() % (1 / _RATE))
                part = b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%s\r\n"
                self.wfile.write(part % (len(jpeg), jpeg.tobytes()))
                self.server.sent += 1

    def log_message(self, *_):
        pass


@contextmanager
def _camera():
    with ThreadingHTTPServer(("127.0.0.1", 0), _Camera) as camera:
        camera.jpegs, camera.sent = _jpegs(), 0
        threading.Thread(target=camera.serve_forever).start()
        try:
            yield camera
        finally:
            camera.shutdown()


def still_table(folder):
    with _camera() as camera:
        flags = "--source", f"http://127.0.0.1:{camera.server_port}/", "--players", "North,South"
        with serving(folder / "still", *flags) as (server, _):
            process = psutil.Process(server.pid)
            time.sleep(_SETTLING_SECONDS)
            used, sent = sum(process.cpu_times()[:2]), camera.sent
            time.sleep(_MEASURED_SECONDS)
            share = (sum(process.cpu_times()[:2]) - used) / _MEASURED_SECONDS
            rate, megabytes = (camera.sent - sent) / _MEASURED_SECONDS, process.memory_info().rss / 1e6
    frames = f"{rate:.0f} frames a second of {len(camera.jpegs[0]) / 1000:.0f} kB"
    print(f"A still table in 1080p, at {frames}: {share:.1%} of a core, {megabytes:.0f} MB")
