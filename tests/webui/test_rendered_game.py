"""From rendered frames, through the real reader and tracker, to the doubled score in Chromium."""

import os
import threading
from itertools import cycle
from pathlib import Path

import cv2
import pytest
from playwright.sync_api import expect

from scorekeeper.rules.cards import parse_card
from tests.webui.stand_ins import until
from vision.frame import Frame
from vision.simulation.demo import DEMO_DEALER, DEMO_PLAYERS, demo_match
from vision.simulation.drawing.renderer import Renderer
from webui.live.actions import Start
from webui.live.vision_parts import VisionParts


class UnhurriedFilm:
    """Five frames a second of the demo, each drawn when it is asked for, so that none is dropped."""

    label, trouble, finished = "Rendered game", None, False

    def __init__(self, match):
        self.picture_at = Renderer(match.script, match.seats, 5).picture
        self._seconds = self._pause_at = 0.0
        self._playing = threading.Event()

    def play_to(self, seconds):
        self._pause_at = seconds
        self._playing.set()
        until(lambda: not self._playing.is_set(), 600)

    def next_frame(self, timeout_seconds):
        if not self._playing.wait(timeout_seconds):
            return None
        if self._seconds >= self._pause_at:
            self._playing.clear()
            return None
        self._seconds += 0.2
        return Frame(self.picture_at(self._seconds), self._seconds)

    def close(self):
        self.finished = True


@pytest.fixture
def vision_parts():
    return VisionParts()


def keep_picture(page, name):
    if folder := os.environ.get("RUMMYCAM_SCREENSHOTS"):
        page.screenshot(path=Path(folder) / f"{name}.png")


def test_the_demos_first_hand_is_shown_live_through_to_its_doubled_score(visit, room, monkeypatch):
    monkeypatch.setattr("webui.live.watcher.SHORTEST_FRAME_SECONDS", 0)
    match = demo_match()
    truth, film = match.hands[0].hand, UnhurriedFilm(match)
    outcome, winner = truth.outcome, DEMO_PLAYERS[truth.outcome.winner]
    room.session.act(Start(DEMO_PLAYERS, DEMO_PLAYERS.index(DEMO_DEALER)))
    room.camera.watch(film)
    page = visit(viewport={"width": 1440, "height": 810})

    film.play_to(truth.entries[-3].at_seconds + 2)
    table = truth.amended(len(truth.entries) - 2, ()).deal
    expect(page.get_by_role("heading", level=1)).to_contain_text(DEMO_PLAYERS[table.turn])
    expect(page.locator(".meld .valid")).to_have_count(len(table.melds))
    expect(page.locator(".piles").get_by_role("img")).to_have_accessible_name(table.top_discard.spoken)
    keep_picture(page, "table")

    film.play_to(truth.entries[-1].at_seconds + 2)
    expect(page.get_by_role("heading", level=1)).to_have_text(f"{winner} goes rummy!")
    expect(page.locator(".count-sheet .chip")).to_have_count(len(truth.deal.count.cards))
    expect(page.get_by_text("Every card is accounted for")).to_be_visible()
    expect(page.get_by_alt_text("The cards that were counted")).to_be_visible()
    keep_picture(page, "hand-end")
    page.get_by_role("button", name=f"Give {winner} {2 * outcome.subtotal} points").click()
    expect(page.locator(".last-hand")).to_have_text(f"Last hand: {outcome.points} to {winner}, a rummy")


def test_the_meld_checker_reads_a_rendered_photo(client):
    match = demo_match()
    at_seconds, first = match.hands[0].turns[0]
    photo = cv2.imencode(".jpg", UnhurriedFilm(match).picture_at(at_seconds + 1))[1].tobytes()
    groups = client.post("/api/check-photo", data=photo).json["groups"]
    assert (set(first.melds[0]), "set") in [(set(map(parse_card, g["cards"])), g["kind"]) for g in groups]


def test_the_camera_check_turns_a_mirrored_picture_back(client, room):
    match = demo_match()
    picture = UnhurriedFilm(match).picture_at(match.hands[0].turns[4][0] + 1)
    client.post("/api/camera/choose", json={"source": "browser"})
    qualities = cycle((93, 95))  # a picture that repeats exactly is dropped as frozen

    def checked():
        mirrored = cv2.imencode(".jpg", cv2.flip(picture, 1), (cv2.IMWRITE_JPEG_QUALITY, next(qualities)))[1]
        client.post("/api/camera/frame", data=mirrored.tobytes())
        return client.post("/api/camera/check", json={"seats": 6}).json.get("findings")

    findings = until(checked)
    assert ("mirrored" in findings[0], "of 6 seats" in findings[-1]) == (True, True)
    assert room.session.state.settings.mirrored
