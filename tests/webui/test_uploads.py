"""Uploads that break off, fall silent or do not fit, sent to a server of the test's own."""

import json
import shutil
import socket
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from types import SimpleNamespace
from urllib.parse import quote, urlsplit

from tests.webui.evening import move_on
from tests.webui.stand_ins import photo, reading, until, write_video
from webui.live.actions import Start

RECORDED = "/api/recorded?start=" + quote(json.dumps({"players": ["North", "East"]}))


def begun(url, path, body, sent, key=""):
    connection = HTTPConnection(urlsplit(url).netloc, timeout=20)
    headers = {"Content-Length": str(len(body)), "Authorization": f"Bearer {key}"}
    connection.request("POST", path, body[:sent], headers)
    return closing(connection)


def test_a_video_goes_to_the_data_folder_and_is_discarded_if_it_breaks_off(url, room, folder, tmp_path):
    video = write_video(tmp_path / "game.avi").read_bytes()
    with begun(url, RECORDED, video, len(video) * 2 // 3, room.host_key) as connection:
        until(folder.recorded_video.exists)
        connection.sock.shutdown(socket.SHUT_RDWR)
    until(lambda: not folder.recorded_video.exists())
    assert room.recorded.progress is None


def test_a_body_that_is_shorter_than_it_says_is_refused(client):
    environ = {"CONTENT_LENGTH": str(len(photo()) + 1), "wsgi.input_terminated": True}
    response = client.post("/api/check-photo", data=photo(), environ_overrides=environ)
    assert (response.status_code, "broke off" in response.json["error"]) == (400, True)


def test_a_silent_upload_holds_up_no_other(url, vision_parts):
    vision_parts.readings = [reading("KS")]
    with begun(url, "/api/check-photo", photo(), 100):
        for _ in range(3):
            with begun(url, "/api/check-photo", photo(), None) as other:
                assert other.getresponse().status == 200


def test_a_silent_upload_is_dropped(url, monkeypatch):
    monkeypatch.setattr("webui.network.serving.SILENT_UPLOAD_SECONDS", 0.05, raising=False)
    with begun(url, "/api/check-photo", photo(), 100) as connection:
        assert "broke off" in json.load(connection.getresponse())["error"]


def test_no_number_of_silent_uploads_holds_up_the_state_or_a_tap(url, room, client):
    room.session.act(Start(("North", "East")))
    move = json.dumps(move_on(client.get("/api/state").json, "go_out", winner=0))
    with ExitStack() as stack:
        for _ in range(40):
            stack.enter_context(begun(url, "/api/check-photo", photo(), 100))
        page = stack.enter_context(closing(HTTPConnection(urlsplit(url).netloc, timeout=20)))
        page.request("GET", "/api/state")
        assert json.load(page.getresponse())["players"] == ["North", "East"]
        page.request("POST", "/api/act", move, {"Content-Type": "application/json"})
        assert json.load(page.getresponse())["page"]["hand"]["outcome"]


def test_a_video_that_would_fill_the_disk_is_refused(client, folder, tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=100_000_000))
    answer = client.post(RECORDED, data=write_video(tmp_path / "game.avi").read_bytes())
    assert ("no room" in answer.json["error"], folder.recorded_video.exists()) == (True, False)
