"""Fans held in full view for a minute, through the real reader, tracker, server and page."""

import logging
import re
import sqlite3
import threading
from base64 import b64decode
from contextlib import closing

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from scorekeeper.rules.cards import DECK, parse_card
from tests.vision.held_fans import WAYS, held_fans
from vision.playback import read_recording
from vision.recording import Recorder
from vision.simulation.demo import DEMO_PLAYERS
from webui.live.actions import Start
from webui.room import Room
from webui.routes.camera_routes import LIVE_PIXELS
from webui.routes.messages import jpeg_of

JPEG_START = b"\xff\xd8\xff"

HEAR_SPEECH = """() => {
    window.said = [];
    window.SpeechSynthesisUtterance = function (text) { this.text = text; };
    speechSynthesis.getVoices = () => [{ localService: true, lang: "en-GB" }];
    speechSynthesis.speak = ({ text }) => said.push(text);
}"""


class SteppedFilm:
    """Gives each frame only when told to, so that everything shown after it can be looked at."""

    label, trouble, finished = "Held fans", None, False

    def __init__(self):
        self._frame, self._out = None, False
        self._offered, self._followed = threading.Semaphore(0), threading.Semaphore(0)

    def show(self, frame):
        self._frame = frame
        self._offered.release()
        assert self._followed.acquire(timeout=120), "the frame was never followed"

    def next_frame(self, timeout_seconds):
        if self._out:
            self._followed.release()
        self._out = self._offered.acquire(timeout=timeout_seconds)
        return self._frame if self._out else None

    def close(self):
        self.finished = True


@pytest.fixture
def recorder(tmp_path):
    with closing(Recorder(tmp_path / "game.rec")) as recorder:
        yield recorder


@pytest.fixture
def room(folder, recorder):
    with closing(Room(folder, recorder=recorder, addresses=list)) as room:
        yield room


def named_in(*texts):
    text = " ".join(map(str, texts))
    return {card for card in DECK if re.search(rf"\b({card}|(?i:{card.spoken}))\b", text)}


@pytest.mark.parametrize("way", WAYS)
def test_no_card_of_a_fan_gets_out(
    way, visit, room, client, recorder, folder, tmp_path, caplog, capfd, monkeypatch
):
    def legible_in(*jpegs):
        pictures = (cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR) for jpeg in jpegs)
        readings = (card for picture in pictures for card in room.vision_parts.reader().read(picture))
        return {parse_card(card.name) for card in readings if card.confidence > 0.5}

    monkeypatch.setattr("webui.live.watcher.SHORTEST_FRAME_SECONDS", 0)
    caplog.set_level(logging.DEBUG)
    (frames, held), film = held_fans(way, seconds=60, frame_seconds=0.2), SteppedFilm()
    room.session.act(Start(DEMO_PLAYERS))
    room.camera.watch(film)
    page = visit()
    page.evaluate(HEAR_SPEECH)
    page.get_by_role("link", name="Settings").click()
    page.get_by_label("Speak the turn and the score").click()
    page.get_by_role("link", name="Table").click()

    states, live_pictures = set(), set()
    for number, frame in enumerate(frames):
        film.show(frame)
        states.add(client.get("/api/state").text)
        if number % 25 == 0:
            live_pictures.add(client.get("/api/camera/live").data)
    check = client.post("/api/camera/check", json={}).json
    client.post("/api/decks/teach")
    lesson = client.post("/api/decks/teach/camera").json
    room.camera.stop()
    recorder.close()
    recording = list(read_recording(tmp_path / "game.rec"))
    with closing(sqlite3.connect(folder.database)) as store:
        rows = [*store.execute("SELECT change FROM changes"), *store.execute("SELECT * FROM notes")]
    # The open lesson is stored too. Its pictures' bytes spell cards by chance, and it is searched below.
    rows = [value for row in rows for value in row if not (isinstance(value, bytes) and JPEG_START in value)]
    secret, speech = room.session.state.settings.secret, page.evaluate("said")

    # The fans are legible, and most of their cards still are at the size of the live picture.
    sure = {parse_card(card.name) for card in room.vision_parts.reader().read(frame.picture) if card.sure}
    assert sure >= held
    assert len(legible_in(jpeg_of(frame.picture, LIVE_PIXELS)) & held) > len(held) / 2

    with_the_upcard = {
        "state": named_in(*states),
        "store": named_in(str(rows).replace(secret, "")),
        "recording": {parse_card(each.reading.name) for seen in recording for each in seen.sightings},
        "stored pictures": legible_in(*(path.read_bytes() for path in folder.pictures.glob("*/*"))),
        "live picture": legible_in(*live_pictures),
        "lesson": named_in(lesson["read"]),
    }
    others = {
        "camera check": legible_in(b64decode(check["picture"].partition(",")[2]))
        | named_in(check["findings"]),
        "speech": named_in(*speech),
        "log": named_in(caplog.text, *capfd.readouterr()),
    }
    leaks = {place: cards & held for place, cards in (with_the_upcard | others).items()}
    assert {place: len(cards) for place, cards in leaks.items() if cards} == {}

    # Each search can find a card, and rummycam knew all along that the fans were there.
    upcard = room.session.state.hand.deal.top_discard
    expect(page.locator(".piles").get_by_role("img")).to_have_accessible_name(upcard.spoken)
    assert named_in(page.locator("body").aria_snapshot()) == {upcard}
    assert [place for place, cards in with_the_upcard.items() if upcard not in cards] == []
    assert speech
    assert all(seen.held for seen in recording if seen.seconds > frame.seconds - 59)
    assert any("someone's hand" in finding for finding in check["findings"])
