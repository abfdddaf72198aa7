import json
import os
import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import cv2
import numpy as np
import pytest

from rummycam.cli import main
from tests.models.layout import picture_of, row
from tests.webui.stand_ins import reading
from vision.observation import Arm, Observation, Sighting
from vision.perception.observer import Observer
from vision.perception.plane import Plane
from vision.playback import read_recording
from vision.recording import Recorder
from vision.sources import video_frames, video_seconds

SIZE = 640, 360
EMPTY = Observation(0.0, SIZE, (), (), (), np.zeros((2, 2), bool), Plane.overhead(SIZE, 60))


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    path = tmp_path_factory.mktemp("inspect") / "table.mp4"
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), 30, (900, 600))
    picture = picture_of(*row("7H 8H 9H", 380, 300))
    for _ in range(90):
        writer.write(picture)
    writer.release()
    return path


def recording(path, *observations):
    with closing(Recorder(path)) as recorder:
        for seen in observations:
            recorder.write(seen)
    return path


def inspected(capsys, *words):
    assert main(["inspect", *map(str, words)]) == 0
    return capsys.readouterr().out.splitlines()


def test_a_video_gives_ten_lines_a_second_and_its_recording_gives_the_same(video, tmp_path, capsys):
    lines = inspected(capsys, video, "--json")
    last = json.loads(lines[-1])
    assert 30 <= len(lines) <= 31
    assert list(last) == ["at_seconds", "size", "cards", "held", "arms"]
    assert (last["size"], last["held"], last["arms"]) == ([900, 600], 0, [])
    assert {card["card"] for card in last["cards"]} == {"7H", "8H", "9H"}
    assert all(290 < x < 560 and 180 < y < 420 for x, y in (card["at"] for card in last["cards"]))
    assert main(["replay", str(video), "--players", "A,B", "--record", str(tmp_path / "table.rec")]) == 0
    capsys.readouterr()
    assert inspected(capsys, tmp_path / "table.rec", "--json") == lines


def test_the_text_lists_changes_and_sums_up(video, capsys):
    lines = inspected(capsys, video)
    assert sum(line.endswith("7H 8H 9H") for line in lines) == 1
    assert any("degrees from overhead" in line for line in lines)


def test_the_annotated_video_is_as_long_and_is_drawn_on_the_blanked_picture(
    video, tmp_path, capsys, monkeypatch
):
    blanked = Observer.blanked
    monkeypatch.setattr(Observer, "blanked", lambda *arguments: blanked(*arguments) // 4)
    inspected(capsys, video, "--annotate", tmp_path / "seen.mp4")
    assert video_seconds(tmp_path / "seen.mp4") == pytest.approx(3, abs=0.11)
    *_, last = video_frames(tmp_path / "seen.mp4")
    assert np.median(last.picture[260:340, 420:500]) < 80, "the cards' white was darkened"
    assert [path.name for path in tmp_path.iterdir()] == ["seen.mp4"]


def test_a_recording_is_drawn_on_a_plain_ground_and_keeps_time(tmp_path, capsys):
    reaching = replace(EMPTY, seconds=1.9, arms=(Arm((0, 200), (300.4, 250)),))
    lines = inspected(
        capsys, recording(tmp_path / "a.rec", EMPTY, reaching), "--json", "--annotate", tmp_path / "a.mp4"
    )
    assert json.loads(lines[1])["arms"] == [{"from": [0, 200], "tip": [300, 250]}]
    frames = list(video_frames(tmp_path / "a.mp4"))
    assert [frame.picture[250, 300, 0] > 200 for frame in frames] == [False] * 19 + [True]


def test_a_card_that_may_be_held_is_neither_listed_nor_recorded_again(tmp_path, capsys):
    both = Sighting(0, reading("KD"), 0.9), Sighting(1, reading("2C", 9))
    with closing(Recorder(old := tmp_path / "old.rec")) as recorder:
        recorder.write(replace(EMPTY, sightings=both, held=1), told={0})
    frame = json.loads(inspected(capsys, old, "--json")[0])
    assert ([card["card"] for card in frame["cards"]], frame["held"]) == (["2C"], 1)
    assert main(["replay", str(old), "--players", "A,B", "--record", str(tmp_path / "new.rec")]) == 0
    assert [each.reading.name for each in next(read_recording(tmp_path / "new.rec")).sightings] == ["2C"]


def test_a_closed_pipe_ends_it_quietly(tmp_path):
    reading_end, writing_end = os.pipe()
    os.close(reading_end)
    command = [sys.executable, "-m", "rummycam", "inspect", recording(tmp_path / "a.rec", EMPTY), "--json"]
    ended = subprocess.run(command, stdout=writing_end, stderr=subprocess.PIPE)
    os.close(writing_end)
    assert (ended.returncode, ended.stderr) == (141, b"")


def test_the_annotated_video_overwrites_no_file(tmp_path, capsys):
    (other := tmp_path / "another game.mp4").write_bytes(b"the only copy")
    assert main(["inspect", str(recording(tmp_path / "a.rec", EMPTY)), "--annotate", str(other)]) == 2
    assert ("will not be overwritten" in capsys.readouterr().err, other.read_bytes()) == (
        True,
        b"the only copy",
    )
