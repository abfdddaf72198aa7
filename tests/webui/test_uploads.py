"""Uploads that break off, fall silent, or outlive their process, sent to a server of the test's own."""

import json
import os
import socket
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import quote, urlsplit

import pytest

from tests.webui.evening import evening
from tests.webui.stand_ins import photo, reading, until, write_video

RECORDED = "/api/recorded?start=" + quote(json.dumps({"players": ["North", "East"]}))


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    (tmp_path / "temporary").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "temporary"))
    return tmp_path / "temporary"


def begun(url, path, body, sent, seconds=20):
    connection = HTTPConnection(urlsplit(url).netloc, timeout=seconds)
    connection.request("POST", path, body[:sent], {"Content-Length": str(len(body))})
    return closing(connection)


def test_a_video_whose_upload_breaks_off_is_discarded(url, room, tmp_path, temporary):
    video = write_video(tmp_path / "game.avi").read_bytes()
    with begun(url, RECORDED, video, len(video) * 2 // 3) as connection:
        until(lambda: list(temporary.glob("*/video")))
        connection.sock.shutdown(socket.SHUT_RDWR)
    until(lambda: not list(temporary.iterdir()))
    assert room.recorded.progress is None


def test_a_body_that_is_shorter_than_it_says_is_refused(client):
    environ = {"CONTENT_LENGTH": str(len(photo()) + 1), "wsgi.input_terminated": True}
    response = client.post("/api/check-photo", data=photo(), environ_overrides=environ)
    assert (response.status_code, "broke off" in response.json["error"]) == (400, True)


def test_a_silent_upload_holds_up_no_other(url, eyes):
    eyes.readings = [reading("KS")]
    with begun(url, "/api/check-photo", photo(), 100):
        for _ in range(3):
            with begun(url, "/api/check-photo", photo(), None) as other:
                assert other.getresponse().status == 200


def test_a_silent_upload_is_dropped(url, monkeypatch):
    monkeypatch.setattr("webui.network.serving.SILENT_UPLOAD_SECONDS", 0.05, raising=False)
    with begun(url, "/api/check-photo", photo(), 100) as connection:
        assert "broke off" in json.load(connection.getresponse())["error"]


FOLLOWING = """
import sys, threading
from pathlib import Path
from tests.webui.evening import evening
from webui.data_folder import DataFolder
with evening(DataFolder(Path(sys.argv[1]))) as host:
    host.room.eyes.script = lambda *_: threading.Event().wait()
    print(host.client.post(sys.argv[2], data=Path(sys.argv[3]).read_bytes()).status_code, flush=True)
    threading.Event().wait()
"""


def test_the_copy_of_a_video_outlasts_a_kill_only_until_the_next_start(folder, tmp_path, temporary):
    command = [
        sys.executable,
        "-c",
        FOLLOWING,
        tmp_path / "other",
        RECORDED,
        write_video(tmp_path / "game.avi"),
    ]
    options = {"cwd": Path(__file__).parents[2], "env": os.environ | {"TMPDIR": str(temporary)}}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options) as process:
        try:
            assert process.stdout.readline() == "200\n"
            with evening(folder):
                assert list(temporary.glob("*/video"))
        finally:
            process.kill()
    with evening(folder):
        assert not list(temporary.iterdir())
