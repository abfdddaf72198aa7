"""Which source is open, and which match it may write into."""

from contextlib import closing

import pytest

from tests.scorekeeper.game_records import events, followed
from tests.webui.evening import Screen
from tests.webui.page.steps import headline, tap
from tests.webui.stand_ins import ScriptedVision, until, write_video
from vision.tracking.report import Amendment, Report
from webui.room import Room

PLAYERS = "North", "East", "South"
ENTRIES = followed("East discard 2C").entries


@pytest.fixture
def host(room):
    return Screen(room)


@pytest.fixture
def film(tmp_path):
    return str(write_video(tmp_path / "a game.avi"))


def enter_a_turn(_, hand):
    return Report(None if hand.entries else Amendment(0, ENTRIES))


def label_after_a_restart(folder):
    with closing(Room(folder, ScriptedVision())) as again:
        again.camera.play_by(again.session.state.settings.way)
        return again.camera.status.label


def test_a_film_that_is_chosen_at_set_up_waits_for_the_new_match(host, room, vision_parts, film, visit, url):
    old, vision_parts.script = host.start(PLAYERS), enter_a_turn
    page = visit(f"{url}#new")
    page.get_by_label("Let a camera follow the game").click()
    tap(page, "An address…")
    page.get_by_label("Address or path").fill(f'"{film}"')
    tap(page, "Watch it")
    until(lambda: room.camera.status.label)
    assert room.camera.status.trouble == "The video will start with the match."
    tap(page, "Start the match", "Put it aside")
    headline(page, "South\N{RIGHT SINGLE QUOTATION MARK}s turn")
    with room.archive.reading() as store:
        assert store.log(old).length == 1


def test_a_camera_that_is_chosen_at_set_up_writes_only_into_the_new_match(host, room, vision_parts):
    host.start(PLAYERS)
    vision_parts.script = enter_a_turn
    host.post("camera/choose", source="1", for_next_match=True)
    until(lambda: vision_parts.source.seconds > 0.3)
    assert (host.page["hand"]["timeline"], host.page["camera"]["for_next_match"]) == ([], True)
    host.start(PLAYERS)
    until(lambda: host.page["hand"]["timeline"])


def test_a_film_that_has_begun_stays_with_its_match(host, room, vision_parts, film):
    host.start(PLAYERS)
    host.post("camera/choose", source=film)
    until(lambda: vision_parts.hand)
    host.start(PLAYERS)
    assert room.camera.status.trouble == "No camera is chosen."


def test_a_resumed_match_gets_its_own_camera_or_none(host, room, vision_parts):
    unwatched, first = host.start(PLAYERS), host.start(PLAYERS)
    host.post("camera/choose", source="0")
    host.post("camera/choose", source="1", for_next_match=True)
    host.start(PLAYERS)
    host.act("resume", match_id=first)
    assert room.camera.status.label == "Camera 0"
    vision_parts.see(room, events(""))
    host.act("resume", match_id=unwatched)
    assert (room.camera.status.label, vision_parts.source.finished) == (None, True)


@pytest.mark.parametrize("on_the_page", [True, False])
def test_a_restart_opens_the_matchs_camera_and_after_a_film_none(host, room, folder, film, on_the_page):
    host.post("camera/choose", source="0")
    host.start(PLAYERS)
    room.camera.choose("1", remember=on_the_page)
    assert label_after_a_restart(folder) == "Camera 1"
    room.camera.choose(film, remember=on_the_page)
    assert label_after_a_restart(folder) is None


@pytest.mark.parametrize("quoted", ['"{}"', " '{}' "])
def test_quotes_round_a_path_are_ignored(host, room, film, quoted):
    host.post("camera/choose", source=quoted.format(film))
    assert room.camera.status.label == "a game.avi"
