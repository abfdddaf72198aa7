"""Between the camera and the match."""

from contextlib import closing
from dataclasses import replace

import cv2
import numpy as np
import pytest

from scorekeeper.match.changes import Undone
from scorekeeper.match.hand import Author, Entry
from scorekeeper.rules.cards import parse_card, parse_cards
from scorekeeper.rules.count import Counted
from scorekeeper.rules.refusal import Refusal
from tests.scorekeeper.game_records import events, turn
from tests.webui.stand_ins import ScriptedVision, outline, reading, table_picture, until, write_video
from vision.playback import read_recording
from vision.recording import Recorder
from vision.tracking.report import Amendment, Choice, Question, Report
from webui.live.actions import Bank, ChangeCard, GoOut, Redeal, Start
from webui.live.counting import KeyIn
from webui.live.overlay import CameraOverlay
from webui.live.session import COUNTDOWN_SECONDS
from webui.room import Room
from webui.storage.album import Album
from webui.storage.settings import ScoringMode

START = Start(("North", "East", "South"))
RUMMY = "East meld 5H 6H 7H 8H  meld 3C 3D 3S  discard 2C"
COUNT = "count 9S 9D 9C AS JD QD KD 2D 4D 5D 6D 7D 8D 10D"


@pytest.fixture
def session(room):
    room.session.act(START)
    room.camera.choose("0")
    return room.session


def sheet(session):
    return [row.result for row in session.state.log.match.sheet]


def trouble(client, room):
    room.refresh()
    return client.get("/api/state").json["page"]["camera"]["trouble"]


def test_a_report_on_a_hand_that_has_changed_is_dropped(session):
    shown = session.state.hand
    session.act(GoOut(0))
    before = session.state.log
    session.follow(
        shown, Report(Amendment(0, (Entry(turn("East discard 2C"), Author.CAMERA),))), CameraOverlay()
    )
    assert session.state.log is before


def test_a_new_deal_banks_the_hand_with_its_warnings(session, room, vision_parts):
    vision_parts.see(room, events(f"{RUMMY} \n count KD"))
    vision_parts.say(room, Report(next_deal=True))
    assert [(r.winner, r.points, r.warnings) for r in sheet(session)] == [
        ("East", 20, ("1 of 14 cards seen",))
    ]
    assert session.state.hand.dealer == 1


def test_a_new_deal_voids_a_hand_that_nobody_won_and_drops_one_that_was_not_played(
    session, room, vision_parts
):
    for record in ("", "East discard 2C"):
        vision_parts.see(room, events(record))
        vision_parts.say(room, Report(next_deal=True))
    assert [(result.winner, len(result.warnings)) for result in sheet(session)] == [(None, 1)]
    assert session.state.hand.dealer == 0


def test_the_hand_its_pins_its_undo_and_the_cameras_memory_outlast_a_restart(
    session, room, vision_parts, folder
):
    vision_parts.see(room, events("East discard 2C"))
    session.act(ChangeCard(parse_card("2C"), parse_card("2S"), 1))
    vision_parts.report = Report(camera_memory="seats")
    until(lambda: session.state.hand.camera_memory)
    with closing(Room(folder, ScriptedVision())) as again:  # the first was never closed, as after a kill
        assert (again.session.state.hand, again.session.state.log) == (session.state.hand, session.state.log)
        assert again.session.state.hand.entries[1].picture
        again.session.act(Redeal())
        assert again.session.state.hand.camera_memory == "seats"


def test_a_sure_hand_banks_itself_after_the_countdown_but_not_again_after_undo(session, room, vision_parts):
    session.configure(auto_bank=True)
    vision_parts.see(room, events(f"{RUMMY} \n {COUNT}"))
    session.tick(100)
    session.tick(100 + COUNTDOWN_SECONDS - 1)
    assert (session.state.countdown, sheet(session)) == (1, [])
    session.tick(100 + COUNTDOWN_SECONDS)
    assert sheet(session)[0].points == 200
    session.act(Undone())
    session.tick(200)
    assert session.state.countdown is None


@pytest.mark.parametrize("why", ["setting", "doubt", "question", "held", "declared"])
def test_nothing_else_banks_itself(session, room, vision_parts, why):
    session.configure(auto_bank=why != "setting")
    if why == "declared":
        for action in (GoOut(0), KeyIn(1, 5), KeyIn(2, 5)):
            session.act(action)
    else:
        vision_parts.see(room, events(f"{RUMMY} \n {COUNT}"), doubts=("glare",) * (why == "doubt"))
    if why == "question":
        vision_parts.report = Report(question=Question("q", "Which?", (Choice("a", "A"),)))
        until(lambda: session.state.overlay.question)
    if why == "held":
        session.hold_countdown(session.state.log.match.id)
    session.tick(0)
    session.tick(1000)
    assert (session.state.countdown, sheet(session)) == (None, [])


def test_the_picture_of_the_count_is_kept_once_the_cards_are_swept_up(session, room, vision_parts):
    vision_parts.see(room, events(f"{RUMMY} \n count KD QD"))
    before = session.state.hand.entries[-1].picture
    vision_parts.in_view = ()
    vision_parts.say(room, Report(Amendment(2, (Entry(Counted(parse_cards("KD QD JD")), Author.CAMERA),))))
    assert session.state.hand.entries[-1].picture == before != ""


def test_stored_pictures_show_only_their_cards_and_the_oldest_are_pruned(tmp_path):
    album, picture = Album(tmp_path, most_bytes=9000), table_picture()
    names = [
        album.take("0" * 8, picture + np.uint8(n), [outline(0), outline(1) + np.array([5, 30]), outline(12)])
        for n in range(9)
    ]
    assert sum(path.stat().st_size for path in tmp_path.glob("*/*")) <= 9000
    assert (album.holds(names[0]), album.holds(names[-1])) == (False, True)
    stored = cv2.imdecode(np.frombuffer(album.jpeg(names[-1]), np.uint8), cv2.IMREAD_COLOR)
    assert stored[5:20, 70:105].max() < 70 < stored[5:70, 5:55].min()
    assert stored.shape[1] < 250, "cards far apart are shown side by side"


def test_the_page_is_told_why_the_camera_is_not_watching_and_it_catches_up(
    session, room, vision_parts, client
):
    vision_parts.source.trouble = "Camera 0 was unplugged."
    assert trouble(client, room) == "Camera 0 was unplugged."
    assert client.get("/api/camera/live").status_code == 204
    vision_parts.source.trouble = None
    vision_parts.see(room, events("East discard 2C"))
    assert (trouble(client, room), client.get("/api/camera/live").mimetype) == (None, "image/jpeg")


def test_an_exception_in_the_vision_thread_leaves_taps_working_and_heals(
    session, room, vision_parts, client, act
):
    vision_parts.fault = ZeroDivisionError()
    assert "starting again" in until(lambda: trouble(client, room))
    act("redeal")
    vision_parts.fault = None
    until(lambda: not trouble(client, room))
    vision_parts.see(room, events("East discard 2C"))
    assert session.state.hand.deal.turn == 2


def test_a_tracker_that_keeps_failing_is_started_without_its_memory(session, room, vision_parts, monkeypatch):
    monkeypatch.setattr("webui.live.watcher.RECOVERY_SECONDS", 0)
    vision_parts.see(room, events("East discard 2C"))
    vision_parts.report = Report(camera_memory="bad")
    until(lambda: session.state.hand.camera_memory)
    vision_parts.script = lambda _, hand: 1 / 0 if hand.camera_memory else Report(notices=("well again",))
    until(lambda: session.state.overlay.notices)
    assert len(session.state.hand.entries) == 2


def test_playing_without_the_camera_lets_go_of_it_until_it_is_wanted_again(session, room, vision_parts):
    first = vision_parts.source
    room.camera.play_by(ScoringMode.PHOTO)
    assert (first.finished, room.camera.status.trouble) == (True, None)
    room.camera.play_by(ScoringMode.CAMERA)
    assert (vision_parts.source is first, room.camera.status.label) == (False, "Camera 0")


def test_a_source_that_cannot_be_opened_leaves_the_camera_as_it_was(session, room, tmp_path):
    with pytest.raises(Refusal, match=r"missing\.mp4"):
        room.camera.choose(str(tmp_path / "missing.mp4"))
    assert (room.camera.status.label, room.camera.status.trouble) == ("Camera 0", None)


def test_a_video_waits_for_the_match_and_says_when_it_has_ended(room, vision_parts, tmp_path):
    room.camera.choose(str(write_video(tmp_path / "game.avi")))
    assert room.camera.status.trouble == "The video will start with the match."
    room.session.act(START)
    until(lambda: room.camera.status.trouble == "The video has ended.")
    assert vision_parts.hand.seats == 3


def test_a_video_does_not_start_over_by_itself(room, tmp_path):
    room.camera.choose(str(write_video(tmp_path / "game.avi")))
    assert room.session.state.settings.source is None
    room.camera.play_by(ScoringMode.TAPS)
    room.camera.play_by(ScoringMode.CAMERA)
    assert room.camera.status.trouble == "No camera is chosen."


def test_the_trackers_notices_reach_the_page(session, vision_parts, client):
    vision_parts.report = Report(notices=("lay your cards down",))
    assert until(lambda: client.get("/api/state").json["page"]["hand"]["notices"]) == ["lay your cards down"]


def test_a_mirrored_picture_is_turned_back(session, vision_parts):
    session.configure(mirrored=True)
    assert until(
        lambda: vision_parts.frame and np.array_equal(vision_parts.frame.picture, table_picture()[:, ::-1])
    )


def test_observations_are_recorded(folder, vision_parts, tmp_path):
    vision_parts.readings = [reading("KD")]
    with (
        closing(Recorder(tmp_path / "game")) as recorder,
        closing(Room(folder, vision_parts, recorder)) as room,
    ):
        room.camera.choose("0")
        until(lambda: vision_parts.hand)
    assert next(read_recording(tmp_path / "game")).cards[0].name == "KD"


@pytest.mark.parametrize(
    ("turn", "ending", "learned"),
    [
        ("discard 2C", [GoOut(0), Bank()], {"2S"}),
        ("discard 2C", [Undone(), GoOut(0), Bank()], set()),
        ("discard 2C", [Redeal()], set()),
        ("meld 2C 3C 4C  discard KD", [GoOut(0), Bank()], set()),
    ],
)
def test_a_correction_teaches_the_deck_only_if_it_held_up_in_a_scored_hand(
    session, room, vision_parts, turn, ending, learned
):
    vision_parts.readings = [reading("2C")]
    vision_parts.see(room, events(f"East {turn}"))
    for action in [ChangeCard(parse_card("2C"), parse_card("2S"), 1), *ending]:
        session.act(action)
        vision_parts.say(
            room, replace(vision_parts.report, camera_memory=session.state.hand.camera_memory + ".")
        )
    assert (room.decks.stored.names, vision_parts.deck.known) == (["Our deck"] * len(learned), learned)


def test_a_camera_whose_cards_read_only_in_a_mirror_is_turned_back_unasked(room, vision_parts):
    mirror_image = table_picture()[:, ::-1]
    vision_parts.glance = lambda picture: (
        [reading("KS"), reading("7H")] * np.array_equal(picture, mirror_image)
    )
    room.camera.choose("0")
    assert until(lambda: vision_parts.frame and np.array_equal(vision_parts.frame.picture, mirror_image))
    assert until(lambda: room.session.state.settings.mirrored)
