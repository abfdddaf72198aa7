"""The letters of one photo settle those of another."""

import cv2
import pytest

from models.cards.reader import Reader
from models.photo import PhotoError
from scorekeeper.rules.house_rules import USUAL
from tests.models.layout import face, picture_of
from vision.photos.photo_series import PhotoSeries


@pytest.mark.parametrize(("others", "said"), [("", []), ("R", ["JH"]), ("B", ["QH"])])
def test_a_lone_v_is_named_by_a_later_photo(tmp_path, others, said):
    paths = [str(tmp_path / f"{letter}.png") for letter in "V" + others]
    for path, letter in zip(paths, "V" + others, strict=True):
        cv2.imwrite(path, picture_of((face("JH", letter), 150, 150), size=(300, 300)))
    reading = PhotoSeries([*paths, "gone.jpg"], Reader(), USUAL).read(paths[0])
    assert len(reading.readings) == 1
    assert [card.name for card in reading.readings if card.sure] == said


def test_photos_that_are_read_at_once_come_in_order_with_their_errors(tmp_path):
    names = ["KS", "7H", None, "4D", "9C"]
    for name in filter(None, names):
        cv2.imwrite(str(tmp_path / f"{name}.png"), picture_of((name, 150, 150), size=(300, 300)))
    series = PhotoSeries([str(tmp_path / f"{name}.png") for name in names], Reader(), USUAL)
    said = [None if isinstance(each, PhotoError) else each.readings[0].name for each in series.readings()]
    assert said == names
