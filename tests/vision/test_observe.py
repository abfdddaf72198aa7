import cv2
import numpy as np
import pytest

from models.arrays import placed
from models.drawing.arms import draw_arm, fingertip_at
from models.drawing.faces import draw_back
from models.drawing.placing import lay
from models.drawing.rng import Rng
from models.reader import Reader
from scorekeeper.events import Turn
from scorekeeper.hand import Hand
from tests.models.layout import picture_of
from vision.frame import Frame
from vision.observing.observer import Observer
from vision.observing.stillness import Stillness
from vision.sources import video_frames
from vision.tracker import Tracker

SIZE = 1280, 720
STOCK = draw_back(250, Rng(1)), 500, 360
TABLE = picture_of(STOCK, ("KD", 700, 360), size=SIZE, scale=0.45)


def observe(pictures):
    observer = Observer(Reader())
    return [observer.observe(Frame(picture, number / 10)) for number, picture in enumerate(pictures)]


def names(seen):
    return [card.name for card in seen.cards if card.sure]


def test_noise_exposure_and_a_passing_shadow_change_nothing():
    noise = np.random.default_rng(0)

    def filmed(number):
        light = np.full(TABLE.shape[:2], 1 + 0.15 * np.sin(number / 3), np.float32)
        light *= 1 - 0.25 * np.exp(-(((np.arange(SIZE[0]) - 30 * number) / 300) ** 2))
        return (
            (TABLE * light[..., None] * 0.9 + noise.normal(0, 5, (*SIZE[::-1], 1)))
            .clip(0, 255)
            .astype(np.uint8)
        )

    for seen in observe(map(filmed, range(25)))[3:]:
        assert names(seen) == ["KD"] and not seen.arms
    assert seen.backs == (pytest.approx((500, 360), abs=15),)


def test_an_arm_is_traced_to_its_edge_and_blocks_what_it_covers():
    arm, pictures = draw_arm(Rng(3)), [TABLE] * 10
    for x in range(1150, 550, -70):
        pictures.append(TABLE.copy())
        lay(pictures[-1], arm, placed(x, 360, 0, 0.45) @ fingertip_at(0, 0, -90), 0.2, 15)
    seen = observe(pictures)[-1]
    (found,) = seen.arms
    assert found.entry == pytest.approx((1280, 360), abs=100)
    assert found.tip == pytest.approx((600, 360), abs=60)
    assert seen.blocked_share(np.array([(720, 360)])) == 1 and seen.blocked_share(np.array([(200, 100)])) == 0


def test_a_new_card_and_a_change_of_resolution_are_read_within_three_frames():
    more = picture_of(STOCK, ("KD", 700, 360), ("4C", 1000, 200), size=SIZE, scale=0.45)
    seen = observe([TABLE] * 3 + [more] * 3 + [cv2.resize(more, (1920, 1080))] * 3)
    assert [sorted(names(each)) for each in seen[2::3]] == [["KD"], ["4C", "KD"], ["4C", "KD"]]


@pytest.mark.parametrize("name", ["2C", "6C", "9C"])
def test_a_real_card_under_changing_light_keeps_one_name_and_gives_no_turn(shared, name):
    observer, tracker, hand, read = Observer(Reader()), Tracker(), Hand("clip", 2, 0), []
    for frame in video_frames(shared / "clips" / f"{name}.mp4"):
        seen = observer.observe(frame)
        report = tracker.update(seen, hand)
        hand = report.applied_to(hand)
        read.append(names(seen))
        assert not (report.fouls or report.question or report.in_progress)
    assert {card for cards in read for card in cards} == {name}
    assert read.count([name]) > 0.9 * len(read)
    assert not any(isinstance(entry.event, Turn) for entry in hand.entries)


def test_a_still_table_is_seldom_looked_at_and_a_fingertip_ends_that():
    stillness = Stillness()
    looks = [stillness.needs_a_look(Frame(TABLE, number / 10)) for number in range(200)]
    assert sum(looks[20:100]) == 16 and sum(looks[120:]) == 4
    touched = cv2.circle(TABLE.copy(), (20, 400), 20, (120, 150, 200), -1)
    assert stillness.needs_a_look(Frame(touched, 20.0))


def test_a_card_off_the_plane_is_counted_and_painted_out():
    near = picture_of(("4C", 300, 250), size=SIZE, scale=0.7)
    picture = TABLE.copy()
    picture[100:400, 180:420] = near[100:400, 180:420]
    observer = Observer(Reader())
    *_, seen = (observer.observe(Frame(each, n / 10)) for n, each in enumerate([TABLE] * 5 + [picture] * 30))
    assert (names(seen), seen.held) == (["KD"], 1)
    assert {card.name for card in Reader().read(picture)} == {"KD", "4C"}
    assert {card.name for card in Reader().read(observer.blanked(picture))} == {"KD"}
    assert np.ptp(observer.blanked(picture)[150:350, 240:360]) == 0
