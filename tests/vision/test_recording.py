import gzip
from contextlib import closing
from dataclasses import replace
from itertools import islice, pairwise
from pathlib import Path

import numpy as np
import pytest

from scorekeeper.rules.house_rules import USUAL
from tests.vision.scripted import reading
from vision.follow import replay
from vision.observation import Sighting
from vision.playback import read_recording
from vision.recording import Recorder, RecordingError, is_recording
from vision.simulation.sensing.simulated_camera import SimulatedCamera
from vision.simulation.staging.staged_match import stage_match

MATCH = stage_match(4, chances={"held_fans": 1.0, "resting_hands": 1.0, "slant": 1.0})
GAME = list(islice(SimulatedCamera(MATCH).observations(), 600))


def record(path, observations=GAME):
    recorder = Recorder(path)
    for observation in observations:
        recorder.write(observation)
    return recorder


@pytest.fixture
def path(tmp_path):
    record(tmp_path / "game.rec").close()
    return tmp_path / "game.rec"


def test_what_is_read_back_is_what_was_seen(path):
    assert max(len(seen.cards) for seen in GAME) > 3 and any(seen.held for seen in GAME)
    assert all(arm.track is not None and arm.towards_seat for arm in GAME[-1].arms) and GAME[-1].arms
    for seen, read in zip(GAME, read_recording(path), strict=True):
        assert (read.seconds, read.size, read.backs, read.arms) == (
            seen.seconds,
            seen.size,
            seen.backs,
            seen.arms,
        )
        assert (read.plane, read.held) == (seen.plane, seen.held)
        assert np.array_equal(read.blocked, seen.blocked)
        for card, copy in zip(seen.cards, read.cards, strict=True):
            assert (copy.confidence, copy.exposed, copy.covered_by) == (
                card.confidence,
                card.exposed,
                card.covered_by,
            )
            for field in ("outline", "indices", "odds"):
                assert np.array_equal(getattr(copy, field), getattr(card, field).astype(np.float32))


def test_a_recording_of_version_1_gives_the_hand_that_was_played():
    """The first release recorded this from its simulator."""
    seen = list(read_recording(Path(__file__).parent / "released" / "version-1.rec"))
    assert len(seen) == 641
    (played,) = replay(seen, seats=3, dealer=0).hands
    assert (played.outcome.winner, played.outcome.subtotal, played.outcome.warnings) == (1, 93, ())


def test_a_recording_of_version_2_opens_with_no_jokers():
    """The second release recorded this from its simulator."""
    *_, last = read_recording(Path(__file__).parent / "released" / "version-2.rec")
    assert [card.name for card in last.cards] == ["2H", "3H", "4H", "7S", "AS"]
    assert (len(last.arms), round(last.plane.distance_mm), len(last.lying)) == (5, 1274, 5)


def test_a_recording_of_version_3_gives_the_hand_that_was_played_with_jokers():
    """The third release recorded this from its simulator."""
    seen = read_recording(Path(__file__).parent / "released" / "version-3.rec")
    (played,) = replay(seen, seats=3, dealer=2, rules=replace(USUAL, jokers=2)).hands
    assert (played.outcome.winner, played.outcome.subtotal, played.outcome.warnings) == (2, 58, ())
    assert sum("JK" in map(str, meld.cards) for meld in played.hand.deal.melds) == 2


def test_a_name_is_recorded_only_when_it_is_told_and_then_holds_for_earlier_frames(tmp_path):
    fan = tuple(
        Sighting(number, reading(name, (500, 400)), 0.6) for number, name in enumerate(["KD", "JK", "2C"])
    )
    frames = [replace(GAME[0], seconds=number / 10, sightings=fan) for number in range(3)]

    def names(*told):
        (tmp_path / "game.rec").unlink(missing_ok=True)
        with closing(Recorder(tmp_path / "game.rec")) as recorder:
            for seen, ids in zip(frames, [(), (), told], strict=True):
                recorder.write(seen, ids)
        return [each.reading.name for each in next(read_recording(tmp_path / "game.rec")).sightings]

    assert (names(0, 1), names()) == (["KD", "JK"], [])
    nameless = gzip.decompress((tmp_path / "game.rec").read_bytes())
    other = tuple(
        replace(each, reading=replace(each.reading, odds=each.reading.odds[::-1], is_joker=False))
        for each in fan
    )
    frames = [replace(seen, sightings=other) for seen in frames]
    names()
    assert gzip.decompress((tmp_path / "game.rec").read_bytes()) == nameless


def test_a_reading_that_did_not_change_is_still_one_object(path):
    def kept(observations):
        return [len(set(first.cards) & set(second.cards)) for first, second in pairwise(observations)]

    assert kept(read_recording(path)) == kept(GAME)


def test_a_minute_with_six_hands_in_view_takes_under_250_kilobytes(path):
    assert path.stat().st_size < 250_000


def test_a_crash_loses_at_most_a_second(tmp_path):
    recorder = record(tmp_path / "game.rec")
    assert list(read_recording(tmp_path / "game.rec"))[-1].seconds >= GAME[-1].seconds - 1
    recorder.close()


@pytest.mark.parametrize("share", [0.2, 0.5, 0.999])
def test_a_cut_off_file_gives_what_it_holds(path, share):
    path.write_bytes(path.read_bytes()[: round(path.stat().st_size * share)])
    times = [seen.seconds for seen in read_recording(path)]
    assert len(times) > len(GAME) * share / 2
    assert times == [seen.seconds for seen in GAME[: len(times)]]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"rummycam recording 5\n", "newer rummycam"),
        (b"rummycam recording one\n", "damaged at its start"),
        (b"rummycam recording 1\n[0,[8,8],[],[],[],null]\n", "damaged at its start"),
        (b'rummycam recording 1\n[4,[8,8],[],[],[],[1,1,"AA=="]]\n[5,[8,8],[3],[],[],null]\n', "after 4.0 s"),
        (b'rummycam recording 1\n[0,[8,8],[["AAAA",1,1,[]]],[],[],[1,1,"AA=="]]\n', "damaged"),
        (b'rummycam recording 2\n[0,[8,8],[],[],[],[1,1,"AA=="],[0,0,0,0,0],0]\n', "damaged"),
        (b"rummycam recording 1\n" + b"[" * 100_000, "damaged"),
        (b"a shopping list, compressed\n", "not a rummycam recording"),
    ],
    ids=range(8),
)
def test_other_faults_are_named(tmp_path, content, cause):
    (tmp_path / "bad.rec").write_bytes(gzip.compress(content))
    with pytest.raises(RecordingError, match=rf"bad\.rec: .*{cause}"):
        list(read_recording(tmp_path / "bad.rec"))


def test_no_file_is_overwritten(path, tmp_path):
    earlier = path.read_bytes()
    with pytest.raises(RecordingError, match="will not be overwritten"):
        Recorder(path)
    assert path.read_bytes() == earlier
    film = tmp_path / "film.mp4"
    film.write_bytes(b"the only copy")
    assert not is_recording(film)
    with pytest.raises(RecordingError, match="will not be overwritten"):
        Recorder(film)
    assert film.read_bytes() == b"the only copy"
    with pytest.raises(RecordingError, match="cannot write"):
        Recorder(tmp_path / "no folder" / "game.rec")
