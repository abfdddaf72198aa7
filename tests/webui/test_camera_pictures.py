"""Every way by which the camera's pixels reach a page or the disk, and how long a check's verdict stands."""

from base64 import b64decode

import cv2
import numpy as np
import pytest

from models.reader import Reader
from tests.models.layout import picture_of
from tests.scorekeeper.records import events
from tests.webui.stand_ins import outline, table_picture, until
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
def watching(room, eyes):
    room.session.act(Start(("North", "East")))
    room.camera.choose("0")
    until(lambda: eyes.frame)


@pytest.mark.parametrize("known_to_be_held", [True, False])
def test_no_picture_shows_a_card_that_the_observer_blanks(watching, room, eyes, client, known_to_be_held):
    eyes.held = [HELD] if known_to_be_held else []
    eyes.source.picture = cv2.fillPoly(table_picture(), [HELD.astype(np.int32)], MAGENTA)
    until(lambda: shows_the_held_card(eyes.frame.picture))
    eyes.see(room, events("East discard AC"))
    pictures = {
        "live": decoded(client.get("/api/camera/live").data),
        "check": decoded(client.post("/api/camera/check", json={}).json["picture"]),
        "preview": decoded(client.post("/api/camera/search").json["cameras"][0]["preview"]),
        "album": decoded(room.album.jpeg(room.session.state.hand.entries[-1].picture)),
    }
    eyes.read = lambda picture: pictures.update(lesson=picture) or []
    client.post("/api/decks/teach")
    client.post("/api/decks/teach/camera")
    leaks = [name for name, picture in pictures.items() if shows_the_held_card(picture)]
    assert leaks == ([] if known_to_be_held else ["live", "check", "preview", "album", "lesson"])


def test_there_is_no_picture_of_a_frame_that_could_not_be_observed(watching, room, eyes, client):
    eyes.fault = ZeroDivisionError()
    until(lambda: room.camera.status.trouble)
    assert client.get("/api/camera/live").status_code == 204


def test_no_card_can_be_read_in_the_preview_of_a_camera_that_is_not_watched(eyes, client):
    close_up, reader = picture_of(("5H", 300, 300), ("KS", 620, 300), scale=1.1), Reader()
    eyes.cameras = lambda _: [CameraPreview(1, "", "1", close_up)]
    preview = decoded(client.post("/api/camera/search").json["cameras"][0]["preview"])
    merely_small = cv2.resize(close_up, preview.shape[1::-1], interpolation=cv2.INTER_AREA)
    names = [
        {card.name for card in reader.read(cv2.resize(picture, (900, 600))) if card.confidence > 0.3}
        for picture in (merely_small, preview)
    ]
    assert names == [{"5H", "KS"}, set()]


@pytest.mark.parametrize("change", ["moved", "unplugged", "another camera"])
def test_a_verdict_stands_until_the_view_changes(watching, room, eyes, client, change):
    def standing():
        room.tick(0)
        return client.get("/api/state").json["page"]["camera"]["check"]

    assert client.post("/api/camera/check", json={}).json["check"] == standing() == 1
    if change == "moved":
        eyes.source.picture = np.roll(table_picture(), (35, 30), axis=(0, 1))
    elif change == "unplugged":
        eyes.source.trouble = "Camera 0 was unplugged."
    else:
        room.camera.choose("1")
    until(lambda: standing() is None)
    eyes.source.trouble, eyes.source.picture = None, table_picture()
    assert standing() is None
