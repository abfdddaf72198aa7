import os
import subprocess
import sys

import pytest

from rummycam import check
from rummycam.arguments import parse_arguments
from rummycam.cli import main


def python(script, **options):
    return subprocess.run([sys.executable, "-c", script], stderr=subprocess.PIPE, text=True, **options)


@pytest.mark.parametrize(
    ("words", "status", "verdict"),
    [
        (["9H", "7H", "8H"], 0, "7H 8H 9H: run"),
        (["ts,th,10♦"], 0, "10D 10H 10S: set"),
        (["7h-8h", "-9h"], 0, "7H 8H 9H: run"),
        (["QS", "KS", "AS"], 1, "aces are low"),
        (["7H", "7H", "7S"], 1, "only one 7H"),
        (["7H"], 1, "at least three"),
    ],
)
def test_check_gives_a_verdict(capsys, words, status, verdict):
    assert main(["check", *words]) == status
    assert verdict in capsys.readouterr().out


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["check", "7H", "1X"], "'1X' is not a card"),
        (["check", ","], "no cards"),
        (["check"], "required: CARD"),
        (["deal"], "invalid choice: 'deal'"),
        (["--port", "70000"], "not a port"),
        (["demo", "--lan"], "unrecognized arguments: --lan"),
        (["replay", "game.mp4"], "--players is required"),
        (["export", "--data-dir", ""], "the path is empty"),
        (["export", "two\nlines"], r"two\nlines"),
        (["play", "rtsp://me:hunter2@127.0.0.1/live"], "rtsp://..."),
    ],
)
def test_bad_input_gets_one_line_and_status_2(capsys, words, cause):
    assert main(words) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert cause in err and "hunter2" not in err


def test_play_is_the_default_command():
    assert parse_arguments([]).command == "play"
    arguments = parse_arguments(["--source", "none", "--port", "8000"])
    assert (arguments.command, arguments.source, arguments.port) == ("play", "none", 8000)


def test_check_loads_nothing_heavy():
    done = python(
        "import sys, rummycam.cli; rummycam.cli.main(['check', '7H 8H 9H']);"
        "sys.exit(', '.join({'cv2', 'flask', 'numpy', 'onnxruntime'} & set(sys.modules)) or 0)"
    )
    assert (done.returncode, done.stderr) == (0, "")


def test_a_missing_libgl_says_what_to_install(tmp_path):
    (tmp_path / "cv2.py").write_text("raise ImportError('libGL.so.1: cannot open shared object file')")
    done = python(
        f"import sys; sys.path.insert(0, {str(tmp_path)!r}); import rummycam.cli;"
        "sys.exit(rummycam.cli.main(['read', 'table.jpg']))"
    )
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "apt install libgl1" in done.stderr


def test_ctrl_c_ends_quietly(monkeypatch, capsys):
    def interrupted(_):
        raise KeyboardInterrupt

    monkeypatch.setattr(check, "parse_cards", interrupted)
    assert main(["check", "7H"]) == 130
    assert capsys.readouterr() == ("", "")


@pytest.mark.skipif(os.name != "posix", reason="Windows reports a closed pipe as an invalid argument")
def test_a_closed_pipe_ends_quietly():
    reading, writing = os.pipe()
    os.close(reading)
    done = python("import sys, rummycam.cli; sys.exit(rummycam.cli.main(['check', '7H']))", stdout=writing)
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, "")
