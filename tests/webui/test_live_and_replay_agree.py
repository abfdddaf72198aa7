"""Live play, `replay` and a recorded game on the page make the same match of the same reports."""

from functools import reduce
from io import BytesIO

import pytest

from rummycam.transcript import as_json
from scorekeeper.match.changes import Confirmed
from scorekeeper.match.log import Log
from tests.scorekeeper.game_records import followed
from tests.webui.stand_ins import ScriptedVision, table_picture, until, write_video
from vision.follow import replay
from vision.frame import Frame
from vision.tracking.report import Amendment, Report
from webui.live.actions import Start
from webui.live.session import new_match

START = Start(("North", "East", "South"))
OUT = "East meld 5H 6H 7H 8H  meld 3C 3D 3S  discard 2C"
NEXT_DEAL = Report(next_deal=True)


def entered(record):
    return Report(Amendment(0, followed(record).entries))


GAMES = {
    "banked by the next deal": ([entered(f"{OUT} \n count KD"), NEXT_DEAL], 20, False),
    "after a void deal": (
        [entered("East discard 2C"), NEXT_DEAL, entered(f"{OUT} \n count KD"), NEXT_DEAL],
        20,
        False,
    ),
    "cut off in play": ([entered("East discard 2C")], 0, True),
    "cut off before any card is shown": ([entered(OUT)], 0, True),
}


def script(reports):
    remaining = iter(reports)
    return lambda *_: next(remaining, Report())


def replayed(reports, monkeypatch):
    vision_parts = ScriptedVision()
    vision_parts.script = script(reports)
    monkeypatch.setattr(
        "vision.tracking.tracker.Tracker.update", lambda _, seen, hand: vision_parts.update(seen, hand)
    )
    return as_json(
        replay([vision_parts.observe(Frame(table_picture(), n)) for n in range(5)], 3, 0), START.players
    )


def recorded(reports, room, vision_parts, tmp_path):
    vision_parts.script = script(reports)
    room.recorded.follow(BytesIO(write_video(tmp_path / "game.avi").read_bytes()), "game", new_match(START))
    until(lambda: room.recorded.progress.done)
    return room.recorded.finished_match()


def confirmed(match):
    """Only one card of each count is seen, so every scored hand waits."""
    rows = (Confirmed(number) for number, row in enumerate(match.sheet) if row.result.winner)
    return reduce(Log.then, rows, Log(match)).match


@pytest.mark.parametrize("game", GAMES)
def test_the_three_agree(room, vision_parts, tmp_path, monkeypatch, game):
    reports, points, left_open = GAMES[game]
    saved, printed = recorded(reports, room, vision_parts, tmp_path), replayed(reports, monkeypatch)
    room.session.act(START)
    vision_parts.script = script(reports)
    room.camera.choose("0")
    until(lambda: vision_parts.source.seconds > 0.1 * (len(reports) + 1))
    live = room.session.state.log.match
    assert (
        confirmed(live).totals
        == confirmed(saved).totals
        == printed["totals"]
        == {"North": 0, "East": points, "South": 0}
    )
    assert [row.result for row in live.sheet] == [row.result for row in saved.sheet]
    assert live.under_way == saved.under_way == (printed["hands"][-1]["winner"] is None) == left_open
    assert (saved.finished, confirmed(saved).finished) == (False, not left_open)


def test_a_video_that_ends_on_the_count_is_scored(room, vision_parts, tmp_path, monkeypatch):
    reports = [entered(f"{OUT} \n count KD")]
    saved = confirmed(recorded(reports, room, vision_parts, tmp_path))
    assert saved.totals == replayed(reports, monkeypatch)["totals"] == {"North": 0, "East": 20, "South": 0}
    assert saved.winners == ("East",)
