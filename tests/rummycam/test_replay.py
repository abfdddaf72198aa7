import json
from contextlib import closing
from itertools import takewhile

import cv2
import pytest

from rummycam.cli import main
from rummycam.transcript import as_json, as_text
from scorekeeper.match.hand import Entry
from scorekeeper.rules.cards import parse_cards
from scorekeeper.rules.events import Voided
from vision.follow import Replay, ReplayedHand
from vision.recording import Recorder
from vision.simulation.demo import DEMO_PLAYERS, demo_frames, demo_match
from vision.simulation.sensing.simulated_camera import SimulatedCamera
from vision.tracking.report import Foul, Question

MATCH = demo_match()
TRUE = MATCH.hands[0]
PLAYERS = ["--players", ",".join(DEMO_PLAYERS)]


def replayed(capsys, *words):
    assert main(["replay", *map(str, words), *PLAYERS, "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def moves(hand):
    return [(turn["player"], [*map(sorted, turn["melds"])], turn["discard"]) for turn in hand["turns"]]


def truth():
    return as_json(Replay([ReplayedHand(TRUE.hand, ())]), DEMO_PLAYERS)


def test_a_recording_replays_to_the_true_score(tmp_path, capsys):
    with closing(Recorder(tmp_path / "game.rec")) as recorder:
        for seen in takewhile(
            lambda seen: seen.seconds < TRUE.end_seconds, SimulatedCamera(MATCH).observations()
        ):
            recorder.write(seen)
    game = replayed(capsys, tmp_path / "game.rec", "--dealer", "north")
    assert game["totals"] == {"North": 48, "East": 0, "West": 0}
    assert moves(game["hands"][0]) == moves(truth()["hands"][0])


def test_a_cut_off_video_gives_its_turns_and_its_recording_gives_the_same(tmp_path, capsys):
    video, start = tmp_path / "game.mp4", TRUE.hand.entries[0].at_seconds - 3
    writer = cv2.VideoWriter(str(video), cv2.VideoWriter.fourcc(*"mp4v"), 10, (1920, 1080))
    for frame in takewhile(lambda frame: frame.seconds < TRUE.turns[0][0] + 4, demo_frames()):
        if frame.seconds > start:
            writer.write(frame.picture)
    writer.release()
    game = replayed(capsys, video, "--record", tmp_path / "game.rec")
    (hand,) = game["hands"]
    assert (hand["winner"], hand["points"], hand["sure"]) == (None, 0, False)
    assert moves(hand) == moves(truth()["hands"][0])[:1]
    assert replayed(capsys, tmp_path / "game.rec") == game


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["gone.mp4", *PLAYERS], "gone.mp4: no such file"),
        (["notes.mp4", *PLAYERS], "notes.mp4: not a video"),
        (["notes.mp4", "--players", "North"], "2 to 8 players"),
        (["notes.mp4", "--players", "North,north"], "two players are called"),
        (["notes.mp4", *PLAYERS, "--dealer", "South"], "South is not one of the players"),
        (["notes.mp4", *PLAYERS, "--record", "notes.mp4"], "other than the one being replayed"),
    ],
)
def test_bad_input_gets_one_line(tmp_path, monkeypatch, capfd, words, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.mp4").write_text("North 12, East 40")
    assert main(["replay", *words, "--json"]) == 2
    out, err = capfd.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert cause in err


def game_with_a_foul_a_question_and_a_void_deal():
    foul = Foul("key", 1, parse_cards("QS KS AS"), "aces are low", 40.004)
    void = TRUE.hand.amended(3, (Entry(Voided()),))
    hands = [ReplayedHand(void, ()), ReplayedHand(TRUE.hand, (foul,))]
    return Replay(hands, [(61.5, Question("key", "Who went out?", ()))])


def test_a_hand_cut_off_before_its_count_has_no_winner():
    uncounted = TRUE.hand.amended(len(TRUE.hand.entries) - 1, ())
    assert uncounted.outcome
    (hand,) = as_json(Replay([ReplayedHand(uncounted, (), last=True)]), DEMO_PLAYERS)["hands"]
    assert (hand["winner"], hand["points"], hand["sure"]) == (None, 0, False)


def test_json_has_the_documented_shape():
    game = json.loads(json.dumps(as_json(game_with_a_foul_a_question_and_a_void_deal(), DEMO_PLAYERS)))
    (hand,) = game["hands"]
    assert (hand["dealer"], hand["winner"], hand["rummy"], hand["sure"]) == ("North", "North", True, True)
    assert list(hand["turns"][0]) == ["player", "drew", "melds", "laid_off", "discard", "at_seconds"]
    assert hand["fouls"] == [
        {"player": "East", "cards": ["QS", "KS", "AS"], "reason": "aces are low", "at_seconds": 40.0}
    ]
    assert game["questions"] == [{"at_seconds": 61.5, "text": "Who went out?"}]


def test_text_tells_the_game():
    lines = as_text(game_with_a_foul_a_question_and_a_void_deal(), DEMO_PLAYERS).splitlines()
    assert lines[0] == "Hand 1: North deals, and the upcard is 4C"
    assert "   0:40  East   FOUL with QS KS AS: aces are low" in lines
    assert any(line.startswith("  North goes out and scores 48 (24 x 2 for a rummy)") for line in lines)
    assert lines[-1] == "Totals: North 48, East 0, West 0"
    assert as_text(Replay(), DEMO_PLAYERS).startswith("No hand of Rummy was seen")
