"""A recorded game and the live camera share one reader, and each reads by its own pack."""

import threading
from contextlib import closing
from dataclasses import replace

import cv2

from scorekeeper.rules.house_rules import HouseRules
from tests.models.layout import picture_of
from tests.webui.stand_ins import StillSource
from webui.live.actions import Start
from webui.live.vision_parts import VisionParts
from webui.room import Room

SIZE = 640, 360
TWINS = picture_of(("7D", 200, 180), ("7D", 440, 180), size=SIZE, scale=0.45)
FRAMES = 4
PATIENCE_SECONDS = 60


class TakingTurns(VisionParts):
    """Its observers are real. Before each frame of the video, the camera's has looked at two."""

    def __init__(self):
        super().__init__()
        self.sure = {"watcher": [], "recorded": []}
        self.looked, self.video_seen = threading.Condition(), threading.Event()

    def observer(self):
        observer, thread = super().observer(), threading.current_thread().name
        observe, live = observer.observe, self.sure["watcher"]

        def in_turn(frame):
            with self.looked:
                if thread == "recorded":
                    wanted = len(live) + 2
                    assert self.looked.wait_for(lambda: len(live) >= wanted, PATIENCE_SECONDS)
                seen = observe(frame)
                self.sure[thread].append(sum(each.reading.sure for each in seen.sightings))
                self.looked.notify_all()
            if len(self.sure["recorded"]) == FRAMES:
                self.video_seen.set()
            return seen

        observer.observe = in_turn
        return observer


def test_a_video_of_two_decks_and_a_camera_on_one_each_keep_their_own_number_of_copies(folder, tmp_path):
    writer = cv2.VideoWriter(str(tmp_path / "game.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 10, SIZE)
    for _ in range(FRAMES):
        writer.write(TWINS)
    writer.release()
    camera, parts = StillSource("Camera"), TakingTurns()
    camera.picture = TWINS
    with closing(Room(folder, parts)) as room, (tmp_path / "game.avi").open("rb") as video:
        room.session.act(Start(("Ann", "Bo"), rules=HouseRules(decks=2)))
        two_decks = replace(room.session.state.log.match, id="0" * 8)
        room.session.act(Start(("Ann", "Bo"), rules=HouseRules(decks=1)))
        room.camera.watch(camera)
        room.recorded.follow(video, "game.avi", two_decks)
        assert parts.video_seen.wait(PATIENCE_SECONDS)
    assert (set(parts.sure["watcher"]), set(parts.sure["recorded"])) == ({1}, {2})
