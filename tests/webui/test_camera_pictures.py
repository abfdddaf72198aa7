"""Every way by which the camera's pixels reach a page or the disk, and how long a check's verdict stands."""

from base64 import b64decode

import cv2
import numpy as np
import pytest

from models.cards.reader import Reader
from tests.models.layout import picture_of
from tests.scorekeeper.game_records import events
from tests.webui.stand_ins import outline, reading, table_picture, until
from vision.sources import CameraPreview
from webui.live.actions import Start

MAGENTA = 255, 0, 255
HELD = outline(0) + 15
"""It overlaps the first lying card, which is the ace of clubs."""


def decoded(picture):
    jpeg = b64decode(picture.partition(",")[2]) if isinstance(picture, str) else picture
    return cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)


def shows_the_held_card(picture):
    return bool((np.abs(picture.astype(int) - MAGENTA).max(-1) < 60).any())


@pytest.fixture
def watching(room, vision_parts):
    room.session.act(Start(("North", "East")))
    room.camera.choose("0")
    until(lambda: vision_parts.frame)


@pytest.mark.parametrize("known_to_be_held", [True, False])
def test_no_picture_shows_a_card_that_the_observer_blanks(
    watching, room, vision_parts, client, known_to_be_held
):
    vision_parts.held = [HELD] if known_to_be_held else []
    vision_parts.source.picture = cv2.fillPoly(table_picture(), [HELD.astype(np.int32)], MAGENTA)
    until(lambda: shows_the_held_card(vision_parts.frame.picture))
    vision_parts.see(room, events("East discard AC"))
    pictures = {
        "live": decoded(client.get("/api/camera/live").data),
        "check": decoded(client.post("/api/camera/check", json={}).json["picture"]),
        "preview": decoded(client.post("/api/camera/search").json["cameras"][0]["preview"]),
        "album": decoded(room.album.jpeg(room.session.state.hand.entries[-1].picture)),
    }
    vision_parts.read = lambda picture: pictures.update(lesson=picture) or []
    client.post("/api/decks/teach")
    client.post("/api/decks/teach/camera")
    leaks = [name for name, picture in pictures.items() if shows_the_held_card(picture)]
    assert leaks == ([] if known_to_be_held else ["live", "check", "preview", "album", "lesson"])


def test_there_is_no_picture_of_a_frame_that_could_not_be_observed(watching, room, vision_parts, client):
    vision_parts.fault = ZeroDivisionError()
    until(lambda: room.camera.status.trouble)
    assert client.get("/api/camera/live").status_code == 204


def test_no_card_can_be_read_in_the_preview_of_a_camera_that_is_not_watched(vision_parts, client):
    close_up, reader = picture_of(("5H", 300, 300), ("KS", 620, 300), scale=1.1), Reader()
    vision_parts.cameras = lambda _, pictures: [CameraPreview(1, "", "1", close_up)]
    preview = decoded(client.post("/api/camera/search").json["cameras"][0]["preview"])
    merely_small = cv2.resize(close_up, preview.shape[1::-1], interpolation=cv2.INTER_AREA)
    small, blurred = (reader.read(cv2.resize(picture, (900, 600))) for picture in (merely_small, preview))
    assert {card.name for card in small if card.sure} == {"5H", "KS"}
    assert not any(card.sure or card.name in ("5H", "KS") for card in blurred)


def test_the_check_asks_for_room_for_the_players_of_the_match_or_of_the_set_up(
    watching, vision_parts, client
):
    def findings(**asked):
        return " ".join(client.post("/api/camera/check", json=asked).json["findings"])

    vision_parts.readings = [reading("AS")]
    assert "2 players' melds" in findings()
    assert "5 players' melds" in findings(players=5)
    assert client.post("/api/camera/check", json={"players": 9}).status_code == 400


def test_a_picture_that_the_check_turns_over_is_watched_afresh_before_it_is_judged(
    watching, room, vision_parts, client
):
    vision_parts.glance = lambda picture: [reading("KS")] if np.array_equal(picture, table_picture()) else []
    room.session.configure(mirrored=True)
    until(lambda: not np.array_equal(vision_parts.frame.picture, table_picture()))
    verdict = client.post("/api/camera/check", json={}).json
    assert not room.session.state.settings.mirrored
    assert [text.partition(".")[0] for text in verdict["findings"]] == ["No card can be read"]
    room.tick(0)
    assert room.camera.status.check == verdict["check"]


@pytest.mark.parametrize("change", ["moved", "unplugged", "another camera"])
def test_a_verdict_stands_until_the_view_changes(watching, room, vision_parts, client, change):
    def standing():
        room.tick(0)
        return client.get("/api/state").json["page"]["camera"]["check"]

    assert client.post("/api/camera/check", json={}).json["check"] == standing() == 1
    if change == "moved":
        vision_parts.source.picture = np.roll(table_picture(), (35, 30), axis=(0, 1))
    elif change == "unplugged":
        vision_parts.source.trouble = "Camera 0 was unplugged."
    else:
        room.camera.choose("1")
    until(lambda: standing() is None)
    vision_parts.source.trouble, vision_parts.source.picture = None, table_picture()
    assert standing() is None
