import gzip
import json
import os
import re
import signal
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, Request, build_opener

import pytest
import wakepy

from rummycam.awake import Awake
from rummycam.cli import main
from tests.webui.evening import move_on
from tests.webui.stand_ins import ScriptedVision
from webui.data_folder import DataFolder
from webui.live.actions import Start
from webui.room import Room

ROOT = Path(__file__).parents[2]


@contextmanager
def running(*words, **options):
    command = [sys.executable, "-m", "rummycam", *map(str, words), "--no-browser", "--port", "0"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=ROOT, **pipes, **options) as process:
        try:
            address = re.search(r"http://\S+", process.stdout.readline())
            assert address, process.stderr.read()
            yield process, address[0]
        finally:
            process.kill()


def ask(link, action=None):
    opener, (url, _, key) = build_opener(ProxyHandler({})), link.partition("?key=")
    opener.addheaders = [("Authorization", f"Bearer {key}")]
    with opener.open(f"{url}api/state") as response:
        state = json.load(response)
    if action is None:
        return state
    body = json.dumps(move_on(state, action["type"]) | {"action": action}).encode()
    with opener.open(Request(f"{url}api/act", body, {"Content-Type": "application/json"})) as response:
        return json.load(response)


@pytest.fixture
def refusal(tmp_path, capsys):
    def play(*words):
        assert (
            main(["play", "--no-browser", "--port", "0", "--data-dir", str(tmp_path), *map(str, words)]) == 2
        )
        out, err = capsys.readouterr()
        assert (out, err.count("\n")) == ("", 1)
        return err

    return play


def test_a_killed_match_resumes_mid_hand_and_a_second_copy_points_to_the_first(tmp_path, refusal, capsys):
    play = ("play", "--source", "none", "--data-dir", tmp_path)
    with running(*play, "--players", "Ann, Bo ,Zoë", "--dealer", "bo") as (_, url):
        assert url in refusal()
        for action in ({"type": "go_out", "winner": 2}, {"type": "key_in", "seat": 0, "points": 17}):
            before = ask(url, action)
        assert main(["export", "--data-dir", str(tmp_path)]) == 0
        assert ",Zoë,Bo,playing," in capsys.readouterr().out
    with running(*play) as (process, url):
        assert ask(url)["page"] == before["page"]
        assert ask(url, {"type": "bank"})["totals"] == {"Ann": 0, "Bo": 0, "Zoë": 17}
        if os.name == "posix":
            process.terminate()
            assert (process.wait(), process.stderr.read()) == (0, "")


def test_no_camera_opens_that_nobody_chose(tmp_path):
    with running("play", "--data-dir", tmp_path, "--players", "Ann,Bo") as (_, url):
        assert ask(url)["page"]["camera"]["trouble"] == "No camera is chosen."
    with running("play", "--data-dir", tmp_path) as (_, url):
        assert ask(url)["page"]["camera"]["trouble"] == "No camera is chosen."


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("--players", "Ann"), "2 to 8 players"),
        (("--players", "Ann,,Bo"), "cannot be empty"),
        (("--players", "Ann,ann"), "two players are called ann"),
        (("--players", "Ann,Bo", "--dealer", "Cy"), "Cy is not one of the players"),
        (("--dealer", "Ann"), "--dealer needs --players"),
        (("--players", "Ann,Bo", "--source", "missing.mp4"), "missing.mp4: no such file"),
        (("--players", "Ann,Bo", "--source", __file__), "not a video"),
        (("--data-dir", __file__), "not a folder"),
    ],
)
def test_bad_input_gets_one_line_and_starts_no_match(refusal, tmp_path, capsys, words, cause):
    assert cause in refusal(*words)
    main(["export", "--data-dir", str(tmp_path)])
    assert "Ann" not in capsys.readouterr().out


def test_a_busy_port_is_named(refusal):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port}" in refusal("--port", port)


def test_a_database_from_a_newer_version_is_refused_untouched(refusal, tmp_path):
    with closing(sqlite3.connect(tmp_path / "matches.sqlite")) as database:
        database.execute("PRAGMA user_version = 99")
    before = (tmp_path / "matches.sqlite").read_bytes()
    assert "newer rummycam" in refusal()
    assert (tmp_path / "matches.sqlite").read_bytes() == before


@pytest.mark.skipif(sys.platform != "linux", reason="the data folder is moved by Linux's variables")
def test_the_demo_starts_a_match_of_its_own_and_leaves_nothing_behind(tmp_path):
    homes = dict.fromkeys(("XDG_DATA_HOME", "TMPDIR"), str(tmp_path))
    with running("demo", env=os.environ | homes) as (process, url):
        state = ask(url)
        assert (len(state["players"]), state["page"]["camera"]["label"]) == (3, "Demo")
        process.terminate()
        assert (process.wait(), process.stderr.read()) == (0, "")
    assert not list(tmp_path.iterdir())


def test_leaving_the_demo_starts_rummycam_on_the_users_own_folder(tmp_path):
    homes = dict.fromkeys(("HOME", "USERPROFILE", "XDG_DATA_HOME", "TMPDIR"), str(tmp_path))
    with running("demo", env=os.environ | homes) as (process, link):
        url, _, key = link.partition("?key=")
        leaving = Request(f"{url}api/demo/leave", b"", {"Authorization": f"Bearer {key}"})
        build_opener(ProxyHandler({})).open(leaving).close()
        state = ask(re.search(r"http://\S+", process.stdout.readline())[0])
        assert (state["players"], state["page"]["demo"], bool(state["page"]["host"])) == ([], None, True)
        assert [file.parent.name for file in tmp_path.rglob("matches.sqlite")] == ["rummycam"]


def test_the_printed_link_has_the_hosts_key_which_lasts_and_can_be_set(tmp_path):
    play, links = ("play", "--source", "none", "--data-dir", tmp_path), []
    for environment in ({}, {}, {"RUMMYCAM_HOST_KEY": "sesame"}):
        with running(*play, env=os.environ | environment) as (_, link):
            links.append(link.partition("/?key=")[2])
            assert ask(link)["page"]["host"]
            assert ask(link.partition("?")[0])["page"]["host"] is None
    assert links == [(tmp_path / "host-key").read_text()] * 2 + ["sesame"]
    if os.name == "posix":
        assert {(tmp_path / name).stat().st_mode & 0o777 for name in ("host-key", "address")} == {0o600}


def test_a_mistyped_source_neither_empties_a_recording_nor_uses_up_its_name(refusal, tmp_path):
    recording = tmp_path / "game.rec"
    assert "no such file" in refusal("--source", "missing.mp4", "--record", recording)
    assert not recording.exists()
    recording.write_bytes(earlier := gzip.compress(b"rummycam recording 3\n"))
    assert "will not be overwritten" in refusal("--source", "missing.mp4", "--record", recording)
    assert recording.read_bytes() == earlier


STUCK = """
import sys, threading
from rummycam import cli, stopping
from webui.live.session import Session

def stuck(self, *_):
    with self._lock if sys.argv[1] == "holding the match" else threading.Lock():
        print("stuck", flush=True)
        threading.Event().wait()

Session.hold_countdown = stuck
stopping.TIDYING_SECONDS = 0.5 if sys.argv[1] == "holding the match" else 600
sys.exit(cli.main(["play", "--no-browser", "--port", "0", "--data-dir", sys.argv[2]]))
"""


@pytest.mark.skipif(os.name != "posix", reason="Windows cannot send Ctrl-C to one process")
@pytest.mark.parametrize("how", ["by itself", "holding the match"])
def test_a_request_that_never_ends_holds_up_neither_the_state_nor_ctrl_c(tmp_path, how):
    command = [sys.executable, "-c", STUCK, how, tmp_path]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as process:
        try:
            link = re.search(r"http://\S+", process.stdout.readline())[0]
            with closing(HTTPConnection(urlsplit(link).netloc)) as page:
                page.request("POST", "/api/hold")
                assert (process.stdout.readline(), ask(link)["players"]) == ("stuck\n", [])
                process.send_signal(signal.SIGINT)
                assert process.wait(60) == 0
        finally:
            process.kill()


def test_the_computer_is_kept_awake_only_while_a_match_is_watched(tmp_path, monkeypatch):
    monkeypatch.setenv("WAKEPY_FAKE_SUCCESS", "1")
    with closing(Room(DataFolder(tmp_path), ScriptedVision())) as room, closing(Awake()) as awake:

        def requests():
            awake.keep(room.is_watching)
            return [mode.name for mode in wakepy.global_modes() if mode.active]

        room.camera.choose("0")
        assert requests() == []
        room.session.act(Start(("Ann", "Bo")))
        room.vision_parts.source.trouble = "Camera 0 has stopped sending pictures."
        assert requests() == requests() == ["keep.running"]
        room.camera.stop()
        assert requests() == []


def test_a_system_that_will_not_stay_awake_stops_nothing(monkeypatch):
    monkeypatch.setenv("WAKEPY_FORCE_FAILURE", "1")
    with closing(Awake()) as awake:
        for _ in range(2):
            awake.keep(True)
        assert [mode.active for mode in wakepy.global_modes()] == [False]
