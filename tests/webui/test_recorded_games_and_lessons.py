"""A recorded game and a lesson outlast a quit, and a lesson makes a deck of its own."""

import json
import shutil
import threading

import cv2
import numpy as np
import pytest

from tests.scorekeeper.game_records import followed
from tests.webui.evening import Screen, evening
from tests.webui.page.steps import headline
from tests.webui.stand_ins import ScriptedVision, photo, reading, until, write_video
from tests.webui.test_import_and_recovery import follow_video, teach
from vision.tracking.report import Amendment, Report
from webui.data_folder import DataFolder
from webui.room import Room

ENTRIES = followed("East discard 2C").entries


def send_video(host, tmp_path):
    start = {"start": json.dumps({"players": ["North", "East", "South"]})}
    host.client.post("/api/recorded", query_string=start, data=write_video(tmp_path / "a.avi").read_bytes())


def test_a_followed_video_waits_to_be_saved_at_the_next_start(folder, tmp_path):
    with evening(folder) as host:
        follow_video(host, tmp_path, "East discard 2C")
        host.room.refresh()
        before, pictures = host.page["host"]["recorded"], list(folder.pictures.glob("*/*"))
    with evening(folder) as host:
        assert host.page["host"]["recorded"] == before
        assert list(folder.pictures.glob("*/*")) == pictures != []
        host.post("recorded/save")
    with evening(folder) as host:
        assert (host.sheets(), host.page["host"]["recorded"]) == ([[]], None)
    assert not folder.recorded_video.exists()


def test_a_video_that_is_being_followed_is_followed_again_at_the_next_start(folder, tmp_path, monkeypatch):
    monkeypatch.setattr("webui.live.recorded._CLOSING_SECONDS", 0)
    release, vision_parts = threading.Event(), ScriptedVision()
    with evening(folder) as host:
        host.room.vision_parts.script = lambda *_: release.wait() and Report()
        send_video(host, tmp_path)
    release.set()
    vision_parts.script = lambda _, hand: Report(None if hand.entries else Amendment(0, ENTRIES))
    room = Room(folder, vision_parts)
    until(lambda: room.recorded.progress.done)
    room.close()
    assert (room.recorded.progress.trouble, room.recorded.finished_match().under_way) == (None, True)
    assert not folder.recorded_video.exists()


def test_a_video_that_rummycam_keeps_dying_on_is_given_up(tmp_path):
    release, vision_parts, rooms = threading.Event(), ScriptedVision(), []
    vision_parts.script = lambda *_: release.wait() and Report()
    for run in range(3):
        if rooms:  # the files as a kill would leave them
            shutil.copytree(tmp_path / str(run - 1), tmp_path / str(run))
        rooms.append(Room(DataFolder(tmp_path / str(run)), vision_parts))
        if run == 0:
            send_video(Screen(rooms[0]), tmp_path)
    states = [(room.recorded.progress.done, bool(room.recorded.progress.trouble)) for room in rooms]
    release.set()
    for room in rooms:
        room.close()
    assert states == [(False, False), (False, False), (True, True)]


def test_an_open_lesson_is_there_at_the_next_start_with_its_question(folder):
    with evening(folder) as host:
        host.room.vision_parts.readings = [reading("AS"), reading("KH", 1, 0.6), reading("2C", 2, 0.6)]
        host.client.post("/api/decks/teach/photo", data=photo())
        before = host.post("decks/teach/answer", id=1, card="QH")
    with evening(folder) as host:
        assert host.post("decks/teach") == before
        assert (before["read"], before["left"]) == (["AS", "QH"], 1)
        host.post("decks/teach/save", name="Ours")
        assert host.room.vision_parts.deck.known == {"AS", "QH"}
    with evening(folder) as host:
        assert host.post("decks/teach")["read"] == []


def test_a_second_deck_is_neither_read_by_the_first_nor_holds_its_examples(room, vision_parts, monkeypatch):
    host, known = Screen(room), []
    monkeypatch.setattr(
        ScriptedVision, "read", lambda self, _: known.append(self.deck.known) or self.readings
    )
    for name, card in (("First", "AS"), ("Second", "KH")):
        teach(host, card)
        host.post("decks/teach/save", name=name)
    host.post("decks/forget", name="First")
    assert (vision_parts.deck.known, known) == ({"KH"}, [set(), set()])


def test_saving_twice_saves_once_with_no_error(room, visit, url):
    host = Screen(room)
    teach(host, "AS")
    page = visit(f"{url}#teach")
    page.get_by_text("1 of 52 read").wait_for()
    page.get_by_role("button", name="Save the deck").evaluate("it => { it.click(); it.click(); }")
    headline(page, "Settings")
    host.post("decks/teach/save", name="Our deck")
    assert (host.page["host"]["decks"], host.get("bin")["decks"]) == (["Our deck"], [])
    assert page.get_by_role("alert").count() == 0


def test_the_card_that_is_asked_about_has_a_ring_round_its_index(room, vision_parts):
    vision_parts.readings = [reading("AS"), reading("KH", 1, 0.6), reading("2C", 2)]
    Screen(room).client.post("/api/decks/teach/photo", data=photo())
    (question,) = room.decks.teaching().questions()
    blue, green, red = cv2.imdecode(np.frombuffer(question.jpeg, np.uint8), cv2.IMREAD_COLOR).T
    ring = np.argwhere((blue > 180) & (red > 180) & (green < 100))
    # The index is 8 pixels from the corner of a card of 60 by 75, which is shown with a margin of a tenth.
    assert ring.mean(0) == pytest.approx([(8 + 3) / 66 * 150, (8 + 3.75) / 82.5 * 210], abs=3)
