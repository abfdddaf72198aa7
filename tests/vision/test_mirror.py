"""Mirrored photos and videos."""

import cv2
import numpy as np
import pytest

from models.cards.reader import Reader
from scorekeeper.rules.cards import parse_cards
from tests.models.layout import picture_of, row
from tests.webui.stand_ins import reading as seen
from vision.photos.photo_reading import read_photo
from vision.setup.mirror import flipped, is_mirrored, reads_better, unmirrored_frames

TABLE = picture_of(*row("KS 7H 4D", 200, 200, step=150), size=(700, 400))


@pytest.fixture(scope="module")
def reader():
    return Reader()


@pytest.mark.parametrize("mirrored", [False, True])
def test_a_photo_reads_the_same_either_way_round(reader, mirrored):
    reading = read_photo(flipped(TABLE) if mirrored else TABLE, reader)
    assert (set(reading.counted), reading.warnings) == (set(parse_cards("KS 7H 4D")), ())
    assert reading.photo.mirrored == mirrored and np.array_equal(reading.picture, TABLE)


def test_a_frame_is_called_mirrored_only_by_its_cards(reader):
    pictures = TABLE, flipped(TABLE), picture_of()
    assert [is_mirrored(picture, reader) for picture in pictures] == [False, True, None]


def test_cards_that_read_both_ways_are_left_as_they_are(reader):
    assert not read_photo(
        picture_of(*row("AS 8H", 200, 200, step=150), size=(600, 400)), reader
    ).photo.mirrored


def test_of_two_ranks_that_one_card_reads_as_the_far_surer_wins():
    king, four = [seen("KS", confidence=0.9999)], [seen("4S", confidence=0.96)]
    assert reads_better(king, four) and not reads_better(four, king)
    assert not reads_better(king, [seen("KS", confidence=0.96)])


@pytest.mark.parametrize("mirrored", [False, True])
def test_a_video_is_turned_back_from_before_its_first_card(reader, tmp_path, mirrored):
    bare = picture_of(size=(700, 400))
    bare[:, :50] = 0
    writer = cv2.VideoWriter(str(tmp_path / "game.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 1, (700, 400))
    for picture in (bare, TABLE, TABLE):
        writer.write(flipped(picture) if mirrored else picture)
    writer.release()
    first, *later = unmirrored_frames(tmp_path / "game.avi", reader)
    assert first.picture[:, :40].max() < 20
    assert [cv2.absdiff(frame.picture, TABLE).mean() < 3 for frame in later] == [True, True]


def test_plain_tens_outweigh_the_less_sure_sixes_that_they_pass_for_in_a_mirror():
    tens, sixes = (
        [seen(rank + suit, confidence=confidence) for suit in "CDS"]
        for rank, confidence in (("10", 0.9999), ("6", 0.98))
    )
    assert reads_better(tens, sixes) and not reads_better(sixes, tens)
