"""Finding, telling apart and opening the cameras of Windows, macOS and Linux, against stand-ins."""

from contextlib import ExitStack, closing
from types import SimpleNamespace

import cv2
import pytest

from tests.vision.plugged_cameras import Computer, Macintosh, Plugged
from tests.webui.stand_ins import until, write_video
from vision.sources import SourceError, cameras, capture, list_cameras, open_source, video_frames
from vision.sources.live import Unavailable


@pytest.fixture
def lid():
    return Plugged("Integrated Camera", 64, "inside")


@pytest.fixture
def table():
    return Plugged("C920", 128)


@pytest.fixture
def watch():
    with ExitStack() as stack:
        yield lambda spec: stack.enter_context(closing(open_source(spec)))


def width(source):
    return until(lambda: source.next_frame(1)).picture.shape[1]


def is_missing(source):
    until(lambda: "is not found" in (source.trouble or ""))
    source.next_frame(0)


def test_each_camera_is_listed_by_name_with_a_picture_or_its_trouble(monkeypatch, lid, table):
    Computer(monkeypatch, lid, Plugged("In a call", 32, busy=True), table)
    first, busy, last = list_cameras()
    assert (first.label, first.picture.shape[1], last.label, last.picture.shape[1]) == (
        lid.name,
        64,
        "C920",
        128,
    )
    assert (busy.picture, "no other program" in busy.trouble) == (None, True)


def test_missing_busy_and_denied_cameras_are_told_apart_on_linux(monkeypatch, tmp_path, watch):
    Computer(monkeypatch, Plugged("In a call", 32, busy=True), Plugged("Forbidden", 32))
    monkeypatch.setattr(cameras, "DEVICE_FOLDER", tmp_path)
    (tmp_path / "video0").touch()
    for spec, cause in (
        ("0", "Close any other program"),
        ("1", "video group"),
        ("5", "Camera 5 is not found"),
    ):
        source = watch(spec)
        until(lambda source=source: source.has_failed)
        assert cause in source.trouble


@pytest.mark.parametrize("renumbered", [False, True])
def test_looking_again_never_opens_the_number_that_is_being_read(monkeypatch, lid, table, watch, renumbered):
    computer = Computer(monkeypatch, table)
    source = watch("0")
    width(source)
    computer.plugged.insert(0 if renumbered else 1, lid)
    assert [each.label for each in list_cameras(source) if each.watched] == ["C920"]
    source.next_frame(0)
    assert (width(source), table.opened, computer.stopped_under_a_reader) == (128, 1, 0)


def test_an_unplugged_camera_is_waited_for_and_no_other_takes_its_place(monkeypatch, lid, table, watch):
    computer = Computer(monkeypatch, table, lid)
    source = watch("0")
    width(source)
    computer.plugged = [lid]
    is_missing(source)
    table.socket, computer.plugged = "port 2", [lid, table]
    assert (width(source), lid.opened, source.label) == (128, 0, "C920")


def test_of_two_of_a_kind_only_the_one_in_the_same_socket_is_opened(monkeypatch, table, watch):
    twin = Plugged("C920", 96, "port 2")
    computer = Computer(monkeypatch, table, twin)
    spec = list_cameras()[0].spec
    computer.plugged, twin.opened = [twin], 0
    source = watch(spec)
    is_missing(source)
    computer.plugged = [twin, table]
    assert (width(source), twin.opened, source.label) == (128, 0, "C920 (1)")


def test_a_mac_finds_a_replugged_camera_as_its_main_thread_listens(monkeypatch, table, watch):
    computer = Macintosh(monkeypatch)
    source = watch("0")
    computer.plugged = [table]
    is_missing(source)
    assert "start rummycam again, or choose This browser" in source.trouble
    computer.mac.listen()
    assert width(source) == 128


def test_a_mac_is_asked_once_from_the_main_thread_and_only_when_a_camera_is_wanted(monkeypatch, table, watch):
    computer = Macintosh(monkeypatch, table, status=Macintosh.NOT_ASKED)
    computer.mac.listen()
    assert computer.requests == 0
    with pytest.raises(Unavailable, match="macOS is asking"):
        list_cameras()
    source = watch("0")
    for _ in range(3):
        computer.mac.listen()
    assert (computer.prompts, table.opened) == (1, 0)
    computer.status = Macintosh.DENIED
    until(lambda: "System Settings" in source.trouble)
    computer.status = Macintosh.ALLOWED
    assert width(source) == 128


@pytest.mark.parametrize("before_4_13", [True, False])
def test_opencv_is_silenced_wherever_its_release_keeps_the_function(monkeypatch, before_4_13):
    levels = []
    logging = {"setLogLevel": levels.append}
    release = (
        logging | {"utils": object()}
        if before_4_13
        else {"utils": SimpleNamespace(logging=SimpleNamespace(**logging))}
    )
    monkeypatch.setattr(capture, "cv2", SimpleNamespace(VideoCapture=lambda *_: "opened", **release))
    assert (capture.open_capture("a.mp4", 0, {}), levels) == ("opened", [0])


def test_an_opencv_without_ffmpeg_is_named_as_the_cause(monkeypatch, tmp_path):
    film = write_video(tmp_path / "sound.avi")
    monkeypatch.setattr(cv2.videoio_registry, "hasBackend", lambda backend: backend != cv2.CAP_FFMPEG)
    assert list(video_frames(film))
    with pytest.raises(SourceError, match="no FFmpeg"):
        open_source("rtsp://127.0.0.1/table")


def test_a_camera_with_two_sensors_in_one_socket_opens_by_either(monkeypatch, watch):
    colour, infrared = Plugged("Logitech BRIO", 128), Plugged("Logitech BRIO", 34)
    computer = Computer(monkeypatch, colour, infrared)
    first, second = list_cameras(pictures=False)
    assert (first.label, second.label) == ("Logitech BRIO", "Logitech BRIO, sensor 2")
    computer.plugged.insert(0, Plugged("Integrated Camera", 64, "inside"))
    colour.socket = infrared.socket = "port 2"
    assert (width(watch(first.spec)), width(watch(second.spec))) == (128, 34)


def test_a_camera_whose_first_reads_are_empty_each_time_it_is_opened_is_waited_for(monkeypatch, watch):
    Macintosh(monkeypatch, slow := Plugged("FaceTime HD Camera", 64, empty_reads=3))
    assert (width(watch("0")), slow.opened) == (64, 1)


def test_a_camera_that_never_warms_up_is_said_to_give_no_picture(monkeypatch, watch):
    Computer(monkeypatch, Plugged("In a call", 64, empty_reads=10**9))
    monkeypatch.setattr(cameras, "WARM_UP_SECONDS", 0.1)
    source = watch("0")
    until(lambda: "gives no picture" in source.trouble)
