"""The letters of one photo settle those of another."""

import cv2
import pytest

from models.cards.reader import Reader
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
