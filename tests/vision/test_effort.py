"""The nets are spent on what has changed. Their inputs are counted, and no time is measured."""

from collections import Counter

import cv2
import numpy as np
import pytest

from models.arrays import placed
from models.cards.reader import Reader
from models.cards.rectify import CLASSIFIER_WINDOW
from models.drawing.arms import draw_arm, fingertip_at
from models.drawing.faces import Face
from models.drawing.placing import lay
from models.drawing.rng import Rng
from models.people.detector import PeopleDetector, input_size, people_in
from models.resizing import shrunk
from models.runtime import Net
from tests.models.layout import face, picture_of, row
from vision.frame import Frame
from vision.perception.observer import Observer
from vision.perception.people_maps import PeopleMaps

SIZE = 1280, 720
ARM = draw_arm(Rng(3))


@pytest.fixture
def spent(monkeypatch):
    """Counts the classifier's crops, and the detector's looks and pixels."""
    spent, run = Counter(), Net.__call__

    def counted(net, batch):
        if batch.shape[2:] == (CLASSIFIER_WINDOW.height, CLASSIFIER_WINDOW.width):
            spent.update(crops=len(batch))
        elif batch.shape[-1] == 3:
            spent.update(looks=1, pixels=batch.size // 3)
        return run(net, batch)

    monkeypatch.setattr(Net, "__call__", counted)
    return spent


def test_the_people_net_sees_only_the_arm_that_moved_and_finds_what_it_would_in_the_whole():
    def with_arms(x):
        picture = picture_of(size=SIZE)
        for place, degrees in (((x, 200), -90), ((250, 560), 90)):
            lay(picture, ARM, placed(*place, 0, 0.45) @ fingertip_at(0, 0, degrees), 0.2, 15)
        return shrunk(picture, input_size(*SIZE))

    detector, bare = PeopleDetector(), shrunk(picture_of(size=SIZE), input_size(*SIZE))
    maps, before, after = PeopleMaps(detector), with_arms(1080), with_arms(980)
    maps.renewed(before, bare, maps.stale(before, 0, 0), 0)
    assert maps.stale(cv2.convertScaleAbs(before, alpha=0.8), 0.1, 40) == []
    ((left, top, right, bottom),) = windows = maps.stale(after, 0.2, 40)
    assert (right - left) * (bottom - top) < after[..., 0].size / 3
    patched, whole = (
        np.array(sorted(hand.tip.tolist() for hand in people_in(each, 0.45).hands))
        for each in (maps.renewed(after, bare, windows, 0.2), detector.maps(after, bare))
    )
    assert len(whole) == 2 and patched == pytest.approx(whole, abs=3)
    assert maps.stale(after, 0.3, 40) == []
    assert maps.stale(after, 9, 40) == [(0, 0, *input_size(*SIZE))]


def test_illegible_print_that_sways_is_seldom_read_and_a_card_in_its_place_is_read_at_once(spent):
    scribbled = face("KS").picture.copy()
    scribbled[..., :3] = 240
    for y in range(30, 330, 40):
        cv2.line(scribbled, (20, y), (220, y + 15), (20, 20, 20, 255), 6)
    pad, observer = Face(scribbled), Observer(Reader())
    lying = ("KD", 100, 100), ("4C", 540, 260)  # they show that it is not the camera that sways
    for number in range(130):
        if number == 50:
            spent.clear()
        picture = picture_of(*lying, (pad, 320, 180 + 0.6 * np.sin(number / 2)), size=(640, 360), scale=0.4)
        observer.observe(Frame(cv2.convertScaleAbs(picture, alpha=1 - 0.3 * (number // 15 % 2)), number / 10))
    assert 0 < spent["looks"] <= 5  # in eight seconds
    laid = picture_of(*lying, ("9C", 320, 180), size=(640, 360), scale=0.4)
    seen = [observer.observe(Frame(laid, 13 + number / 10)) for number in range(2)][-1]
    assert {each.reading.name for each in seen.sightings} == {"KD", "4C", "9C"}


def test_a_photo_of_large_cards_is_not_searched_finely_unless_small_ones_lie_there_too(spent):
    reader, large = Reader(), row("KS 7H 4D", 500, 700, step=450)
    picture = picture_of(*large, size=(2400, 1600), scale=1.7)
    assert {card.name for card in reader.read(picture) if card.sure} == {"KS", "7H", "4D"}
    assert spent["pixels"] < 2400 * 1600 / 2
    picture[1200:, 1800:] = picture_of(("9C", 300, 200), size=(600, 400), scale=0.3)
    assert {card.name for card in reader.read(picture) if card.sure} == {"KS", "7H", "4D", "9C"}


@pytest.mark.parametrize("upright", [False, True])
def test_a_picture_that_is_searched_in_strips_gives_each_index_once(upright):
    cards = [(name, 60 + 83 * n, 100 + 130 * (n % 4)) for n, name in enumerate(["KS", "7H", "4D"] * 5)]
    picture = picture_of(*cards, size=(1300, 600), scale=0.28)
    picture = np.ascontiguousarray(np.rot90(picture)) if upright else picture
    detector = Reader().quick_detector
    (found, faces), (whole, whole_faces) = detector.look(picture, 0.5), detector._look_once(picture, 0.5)
    assert len(found.points) == len(whole.points) == 30
    assert np.abs(found.points[:, None] - whole.points).max((2, 3)).min(1).max() < 0.5
    assert np.abs(faces - whole_faces).mean() < 0.01


def test_a_card_that_was_read_through_a_haze_is_read_again_as_the_haze_lifts(spent):
    observer, clear = Observer(Reader()), picture_of(("9C", 600, 360), size=SIZE, scale=0.45)

    def crops_while(hazes, start):
        spent.clear()
        for number, haze in enumerate(hazes, start):
            seen = observer.observe(
                Frame(cv2.addWeighted(clear, 1 - haze, clear, 0, 220 * haze), number / 10)
            )
        assert [card.name for card in seen.cards] == ["9C"]
        return spent["crops"], seen.cards[0].crops.std()

    _, hazy = crops_while([0.3] * 40, 0)
    assert crops_while([0.3] * 20, 40) == (0, hazy)
    assert crops_while(np.linspace(0.3, -0.1, 130).clip(0), 60)[1] > hazy
    assert crops_while([0.0] * 40, 190)[0] == 0
