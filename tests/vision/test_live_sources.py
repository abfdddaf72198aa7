"""Cameras and streams, against stand-ins that fail as real ones do. Time is passed in."""

import queue
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import cv2
import numpy as np
import pytest

from vision.sources import PushedSource, SourceError, open_source
from vision.sources.clock import SleeplessClock
from vision.sources.live import Connection, Device, LiveSource, Unavailable

PATIENCE_SECONDS = 20
RANDOM = np.random.default_rng(0)


def picture(height=48, width=64, brightest=255):
    return RANDOM.integers(0, brightest, (height, width, 3), np.uint8)


class Clock:
    now = 100.0

    def __call__(self):
        return self.now


class Webcam:
    """Each open and each read blocks until the test says how it ends."""

    def __init__(self):
        self.calls, self.waiting, self.released = queue.Queue(), None, 0
        self.clock, self.decoded = Clock(), 0
        device = Device("Camera 0", self.connect, refused="in use", lost="gone")
        self.source = LiveSource(device, self.clock, retry_seconds=0)
        self.await_call()

    def connect(self):
        if refusal := self.call("open"):
            raise Unavailable(refusal)
        return Connection(self.grab, self.picture, self.release)

    def grab(self):
        result = self.call("read")
        if isinstance(result, Exception):
            raise result
        self.grabbed = result
        return result is not None

    def picture(self):
        self.decoded += 1
        return self.grabbed

    def release(self):
        self.released += 1

    def call(self, name):
        answer = queue.Queue()
        self.calls.put((name, answer))
        return answer.get()

    def await_call(self):
        self.waiting, self.answer = self.calls.get(timeout=PATIENCE_SECONDS)

    def ends(self, name, result=None, after_seconds=0.1):
        assert self.waiting == name
        self.clock.now += after_seconds
        self.answer.put(result)
        self.await_call()

    def works(self):
        self.ends("open")
        self.ends("read", picture())
        assert self.source.trouble is None
        assert self.source.next_frame(0) is not None


@pytest.fixture
def webcam():
    return Webcam()


def test_a_camera_that_is_slow_to_open_blocks_nobody_and_says_so(webcam):
    webcam.clock.now += 20
    assert webcam.source.next_frame(0) is None
    assert "Opening Camera 0" in webcam.source.trouble
    webcam.works()


def test_only_the_newest_frame_is_given_and_only_once(webcam):
    webcam.works()
    newest = picture()
    webcam.ends("read", picture())
    webcam.ends("read", newest)
    assert webcam.source.next_frame(0).picture is newest
    assert webcam.source.next_frame(0) is None


def decoded_in(webcam, pictures, rate):
    before = webcam.decoded
    for each in pictures:
        webcam.ends("read", each, after_seconds=1 / rate)
    return webcam.decoded - before


@pytest.mark.parametrize("rate", [5, 10, 15, 30])
def test_about_ten_frames_a_second_are_decoded_while_the_table_changes(webcam, rate):
    webcam.works()
    assert 3 * min(rate, 10) <= decoded_in(webcam, (picture() for _ in range(3 * rate)), rate) <= 34


@pytest.mark.parametrize("rate", [5, 30])
def test_a_still_table_is_seldom_decoded_until_it_stirs_and_its_camera_is_not_slow(webcam, rate):
    def still(seconds):
        return (100 + picture(brightest=4) for _ in range(seconds * rate))

    webcam.works()
    decoded_in(webcam, still(4), rate)
    assert 9 <= decoded_in(webcam, still(4), rate) <= 11
    assert (webcam.source.is_slow, webcam.source.trouble) == (False, None)
    assert decoded_in(webcam, (picture() for _ in range(2 * rate)), rate) >= 0.7 * 2 * min(rate, 10)


@pytest.mark.parametrize("failure", [None, cv2.error("select() timeout")])
def test_an_unplugged_camera_is_let_go_and_opened_again(webcam, failure):
    webcam.works()
    webcam.ends("read", failure)
    assert (webcam.source.trouble, webcam.released) == ("gone", 1)
    webcam.ends("open", "There is no camera 0")
    assert webcam.source.trouble == "There is no camera 0"
    webcam.works()


def test_an_error_that_nobody_foresaw_does_not_end_the_retries(webcam):
    webcam.works()
    webcam.ends("read", AttributeError("rtsp://me:hunter2@camera"))
    assert webcam.source.trouble == "Camera 0 failed with AttributeError. Run rummycam doctor."
    webcam.works()


def test_a_busy_camera_opens_but_gives_nothing(webcam):
    webcam.ends("open")
    webcam.ends("read", None)
    assert webcam.source.trouble == "in use"
    webcam.works()


def test_a_read_that_never_returns_is_reported_then_abandoned(webcam):
    webcam.works()
    webcam.clock.now += 2.9
    assert webcam.source.trouble == "gone"
    webcam.clock.now += 3600
    assert webcam.source.next_frame(0) is None
    webcam.await_call()
    webcam.works()


def test_a_camera_that_repeats_its_last_frame_is_reported_and_opened_again(webcam):
    webcam.works()
    last = picture()
    for _ in range(4):
        webcam.ends("read", last.copy(), after_seconds=0.7)
    assert "frozen" in webcam.source.trouble
    webcam.works()


def test_a_change_of_resolution_is_followed_and_time_goes_on(webcam):
    webcam.works()
    webcam.ends("read", picture())
    before = webcam.source.next_frame(0)
    webcam.ends("read", picture(72, 128))
    after = webcam.source.next_frame(0)
    assert after.picture.shape == (72, 128, 3)
    assert after.seconds > before.seconds
    assert webcam.source.trouble is None


def test_closing_does_not_wait_for_a_stuck_camera(webcam):
    webcam.works()
    webcam.source.close()
    assert webcam.source.finished
    assert webcam.source.next_frame(PATIENCE_SECONDS) is None


def test_black_pictures_are_reported_and_dropped_but_dim_ones_are_not():
    clock = Clock()
    source = PushedSource(clock=clock)
    source.push(picture(brightest=60))
    assert source.next_frame(0) is not None
    source.push(picture(brightest=12))
    assert source.trouble is None
    clock.now += 1.5
    source.push(picture(brightest=12))
    assert "black" in source.trouble
    assert source.next_frame(0) is None
    source.push(picture())
    assert source.trouble is None


def test_a_browser_that_stops_sending_is_reported():
    clock = Clock()
    source = PushedSource(clock=clock)
    assert "first picture" in source.trouble
    source.push(picture())
    clock.now += 2.9
    assert "stopped sending" in source.trouble


def test_a_sleep_of_the_computer_is_a_gap_between_frames_and_time_never_goes_back():
    monotonic, time_of_day = Clock(), Clock()
    source, stamps = PushedSource(clock=SleeplessClock(monotonic, time_of_day)), []
    for by_the_time_of_day in (0.1, 600.1, 0.1, -3600):
        monotonic.now += 0.1
        time_of_day.now += by_the_time_of_day
        source.push(picture())
        stamps.append(source.next_frame(0).seconds)
    assert stamps == pytest.approx([0.1, 600.2, 600.3, 600.4])


@pytest.mark.parametrize(("gaps", "slow"), [([1] * 5, True), ([0.2] * 5, False), ([0.1] * 4 + [9], False)])
def test_a_source_is_slow_if_most_of_its_pictures_are_late(gaps, slow):
    clock = Clock()
    source = PushedSource(clock=clock)
    for gap in (0, *gaps):
        clock.now += gap
        source.push(picture())
    assert source.is_slow == slow


@pytest.mark.parametrize(
    "spec",
    [
        "rtsp://me:hunter2/x@127.0.0.1/live",
        "rtsp://me:hunter2@127.0.0.1:port/",
        "rtsp://me:hunter2@",
        "srt://127.0.0.1:9000?passphrase=hunter2",
        "rtps://me:hunter2@127.0.0.1/",
        "me:hunter2@127.0.0.1/live",
        "http://[::1/?password=hunter2",
        "",
    ],
)
def test_a_malformed_address_is_refused_without_repeating_its_password(spec):
    with pytest.raises(SourceError) as refusal:
        open_source(spec)
    assert "hunter2" not in str(refusal.value)


class ShortStream(BaseHTTPRequestHandler):
    """Sends some JPEGs and hangs up. Each connection has pictures of another width."""

    def do_GET(self):
        self.server.connections += 1
        if "refuse" in self.path:
            self.send_error(401)
            return
        self.send_response(200)
        self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
        self.end_headers()
        jpegs = (cv2.imencode(".jpg", picture(width=64 * self.server.connections))[1] for _ in range(30))
        part = b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%s\r\n"
        self.wfile.write(b"".join(part % (len(jpeg), jpeg.tobytes()) for jpeg in jpegs))

    def log_message(self, *_):
        pass


@pytest.fixture
def address():
    with ThreadingHTTPServer(("127.0.0.1", 0), ShortStream) as server:
        server.connections = 0
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_real_stream_is_read_and_picked_up_again_after_it_drops(address):
    source = open_source(f"http://me:hunter2@{address}/video?key=hunter2")
    try:
        assert source.label == f"http://{address}"
        widths = [source.next_frame(PATIENCE_SECONDS).picture.shape[1]]
        while widths[-1] == widths[0]:
            widths.append(source.next_frame(PATIENCE_SECONDS).picture.shape[1])
        assert widths[-1] > widths[0]
    finally:
        source.close()


def test_a_refused_stream_leaves_no_password_in_any_log(address):
    script = f"""
from vision.sources.streams import Unavailable, stream
try:
    stream("http://me:hunter2@{address}/refuse?key=hunter2").connect()
except Unavailable as error:
    print(error)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert done.stdout.startswith(f"http://{address} cannot be reached")
    assert done.stderr == ""
