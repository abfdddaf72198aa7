"""The page's choice of camera is of that very device, through restarts and renumbering."""

from contextlib import closing

import pytest

from tests.vision.plugged_cameras import Computer, Macintosh, Plugged
from tests.webui.stand_ins import ScriptedVision, until
from webui.live.actions import Start
from webui.live.vision_parts import VisionParts
from webui.room import Room
from webui.storage.settings import ScoringMode


class RealCameras(ScriptedVision):
    open, cameras = VisionParts.open, VisionParts.cameras


@pytest.fixture
def vision_parts():
    return RealCameras()


@pytest.mark.parametrize("plugged_in_late", [False, True])
def test_the_next_start_opens_the_same_camera_or_none(monkeypatch, folder, plugged_in_late):
    table, lid = Plugged("C920", 128), Plugged("Integrated Camera", 64, "inside")
    computer = Computer(monkeypatch, *([] if plugged_in_late else [table, lid]))
    with closing(Room(folder, vision_parts := RealCameras())) as room:
        room.session.act(Start(("Ann", "Bo")))
        room.camera.choose("0")
        computer.plugged = [table, lid]
        until(lambda: vision_parts.frame)
        room.tick(0)
    computer.plugged = [lid]
    with closing(Room(folder, vision_parts := RealCameras())) as room:
        room.camera.play_by(ScoringMode.CAMERA)
        until(lambda: room.camera.status.trouble.startswith("C920 is not found"))
        computer.plugged = [lid, table]
        assert (until(lambda: vision_parts.frame).picture.shape[1], lid.opened) == (128, 0)


def test_the_watched_camera_shows_its_last_frame_even_in_trouble(monkeypatch, client, room, vision_parts):
    computer = Computer(monkeypatch, table := Plugged("C920", 128))
    (found,) = client.post("/api/camera/search").json["cameras"]
    for _ in range(2):
        vision_parts.frame = None
        client.post("/api/camera/choose", json={"source": found["source"]})
        until(lambda: client.get("/api/camera/live").status_code == 200)
    assert (computer.stopped_under_a_reader, table.opened) == (0, 3)
    table.busy = True
    computer.running.clear()
    until(lambda: room.camera.status.trouble)
    (found,) = client.post("/api/camera/search").json["cameras"]
    assert (found["label"], found["preview"][:15]) == (room.camera.status.label, "data:image/jpeg")


def test_a_search_says_that_macos_is_still_asking(monkeypatch, client):
    Macintosh(monkeypatch, Plugged("FaceTime HD Camera", 64), status=Macintosh.NOT_ASKED)
    assert "macOS is asking" in client.post("/api/camera/search").json["trouble"]
