import cv2
import numpy as np
import pytest

from models.arrays import placed
from models.cards.reader import Reader
from models.drawing.arms import draw_arm, fingertip_at
from models.drawing.faces import draw_back
from models.drawing.placing import lay
from models.drawing.rng import Rng
from scorekeeper.match.hand import Hand
from scorekeeper.rules.events import Turn
from scorekeeper.rules.house_rules import USUAL
from tests.models.layout import picture_of
from vision.frame import Frame
from vision.perception.idle_frames import IdleFrames
from vision.perception.observer import Observer
from vision.sources import video_frames
from vision.tracking.tracker import Tracker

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

    for seen in observe(map(filmed, range(35)))[16:]:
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


def test_a_new_card_is_read_as_soon_as_it_is_still_and_a_change_of_resolution_is_followed():
    more = picture_of(STOCK, ("KD", 700, 360), ("4C", 1000, 200), size=SIZE, scale=0.45)
    seen = observe([TABLE] * 20 + [more] * 2 + [cv2.resize(more, (1920, 1080))] * 20)
    assert sorted(each.reading.name for each in seen[21].sightings) == ["4C", "KD"]
    assert sorted(names(seen[-1])) == ["4C", "KD"]


def test_a_card_that_lands_just_on_its_lookalike_is_read_afresh():
    eight, nine = (picture_of(STOCK, (name, 700, 360), size=SIZE, scale=0.45) for name in ("8H", "9H"))
    assert names(observe([eight] * 20 + [nine] * 10)[-1]) == ["9H"]


def test_a_second_copy_is_listed_and_a_thing_that_never_moves_is_no_arm():
    picture = picture_of(("6S", 400, 200), ("6S", 400, 500), size=SIZE, scale=0.45)
    lay(picture, draw_arm(Rng(3)), placed(900, 360, 0, 0.45) @ fingertip_at(0, 0, -90), 0.2, 15)
    seen = observe([picture] * 25)
    assert [card.name for card in seen[-1].cards] == ["6S", "6S"] and not any(each.arms for each in seen)


@pytest.mark.parametrize("name", ["2C", "6C", "9C"])
def test_a_real_card_under_changing_light_keeps_one_name_and_gives_no_turn(shared, name):
    observer, tracker, hand, read = Observer(Reader()), Tracker(), Hand("clip", 2, 0, USUAL), []
    for frame in video_frames(shared / "clips" / f"{name}.mp4"):
        seen = observer.observe(frame)
        report = tracker.update(seen, hand)
        hand = report.applied_to(hand)
        read.append(names(seen))
        assert not (report.fouls or report.question or report.in_progress)
    assert {card for cards in read for card in cards} == {name}
    assert read.count([name]) > 0.75 * len(read)
    assert not any(isinstance(entry.event, Turn) for entry in hand.entries)


def test_a_still_table_is_seldom_looked_at_and_a_fingertip_ends_that():
    idle = IdleFrames()
    looks = [idle.needs_a_look(Frame(TABLE, number / 10)) for number in range(200)]
    assert sum(looks[20:100]) == 16 and sum(looks[120:]) == 4
    touched = cv2.circle(TABLE.copy(), (20, 400), 20, (120, 150, 200), -1)
    assert idle.needs_a_look(Frame(touched, 20.0))


def on_wood(*cards):
    """With a grain, by which the camera's motion can be measured."""
    grain = cv2.GaussianBlur(np.random.default_rng(1).normal(0, 90, SIZE[::-1]), (0, 0), 4)
    picture = picture_of(*cards, size=SIZE, scale=0.45)
    return (picture + grain[..., None] * (picture == picture_of(size=SIZE)).all(2, keepdims=True)).astype(
        np.uint8
    )


def filmed_from(picture, x, y, degrees=0.0):
    return cv2.warpAffine(picture, placed(x, y, degrees)[:2], SIZE, borderMode=cv2.BORDER_REFLECT)


def swaying(background, card, pixels, number):
    """The card goes round a circle of this radius, once in two seconds."""
    x, y = pixels * np.cos(number * np.pi / 10), pixels * np.sin(number * np.pi / 10)
    picture = background.copy()
    picture[100:300, 200:400] = filmed_from(card, x, y)[100:300, 200:400]
    return picture


@pytest.mark.parametrize(("pixels", "lies"), [(0, True), (0.3, False)])
def test_a_sway_of_a_third_of_a_pixel_tells_a_held_card_from_one_that_lies(pixels, lies):
    card = picture_of(("4C", 300, 200), size=SIZE, scale=0.45)
    seen = observe([TABLE] * 20 + [swaying(TABLE, card, pixels, number) for number in range(50)])
    assert any("4C" in names(each) for each in seen) == lies and seen[-1].held == (not lies)


def test_a_wobbling_camera_is_followed_and_its_cards_keep_their_places():
    table = on_wood(STOCK, ("KD", 700, 360), ("7H", 900, 200), ("8H", 930, 200))
    moves = [(25 * np.sin(n / 9), 18 * np.cos(n / 6), 1.5 * np.sin(n / 14)) for n in range(70)]
    seen = observe(filmed_from(table, *move) for move in moves)
    for each, move in list(zip(seen, moves, strict=True))[25:]:
        assert sorted(names(each)) == ["7H", "8H", "KD"] and not each.unsteady
        king = next(card for card in each.cards if card.name == "KD")
        assert each.in_frame(king.centre) == pytest.approx((placed(*move) @ (700, 360, 1))[:2], abs=4)
    assert len({sighting.id for each in seen[25:] for sighting in each.sightings}) == 3


def test_a_camera_that_is_carried_off_says_how_its_places_have_changed():
    table = on_wood(STOCK, ("KD", 700, 360))
    seen = observe([table] * 20 + [filmed_from(table, 12 * min(n, 20), 0) for n in range(40)])
    moves = [each.moved for each in seen if each.moved is not None]
    assert sum(move[0, 2] for move in moves) == pytest.approx(240, abs=4)
    assert all(names(each) == ["KD"] for each in seen[20:]) and seen[-1].to_frame is None


def test_a_camera_that_is_waved_about_is_named_as_the_trouble():
    table, jerks = on_wood(STOCK, ("KD", 700, 360)), np.random.default_rng(0).uniform(-1, 1, (25, 3))
    seen = observe(
        [table] * 20 + [filmed_from(table, *jerk * (200, 200, 40)) for jerk in jerks] + [table] * 40
    )
    tracker, hand = Tracker(), Hand("waved", 2, 0, USUAL)
    notices = [tracker.update(each, hand).notices for each in seen]
    assert "camera moves too much" in notices[44][0] and not notices[19] and not notices[-1]
    assert names(seen[-1]) == ["KD"]


@pytest.mark.parametrize(("pixels", "unsteady"), [(3, False), (25, True)])
def test_a_camera_may_drift_but_not_swing_even_if_it_could_be_followed(pixels, unsteady):
    table = on_wood(STOCK, ("KD", 700, 360))
    seen = observe([table] * 5 + [filmed_from(table, pixels * (n % 2), 0, 0) for n in range(20)])
    assert seen[-1].unsteady == unsteady


def test_a_card_off_the_plane_is_counted_and_painted_out():
    near = picture_of(("4C", 300, 250), size=SIZE, scale=0.85)
    table = picture_of(("KD", 700, 360), ("7S", 150, 600), ("2H", 1100, 150), size=SIZE, scale=0.45)
    picture = table.copy()
    picture[80:420, 180:420] = near[80:420, 180:420]
    observer = Observer(Reader())
    *_, seen = (observer.observe(Frame(each, n / 10)) for n, each in enumerate([table] * 20 + [picture] * 50))
    lying = {"KD", "7S", "2H"}
    assert (set(names(seen)), seen.held) == (lying, 1)
    assert {card.name for card in Reader().read(picture)} == lying | {"4C"}
    assert {card.name for card in Reader().read(observer.blanked())} == lying
    assert np.ptp(observer.blanked()[150:350, 240:360]) == 0


@pytest.mark.parametrize("from_the_start", [False, True])
def test_a_card_held_too_close_to_be_read_is_wholly_painted_out(from_the_start):
    observer, bare = Observer(Reader()), picture_of(size=SIZE)
    for number in range(70):
        close = picture_of(("QH", 250 + 5 * np.sin(number / 3), 400), size=SIZE, scale=1.9)
        card = (close != bare).any(2) & (from_the_start or number >= 25)
        observer.observe(Frame(np.where(card[..., None], cv2.blur(close, (45, 45)), TABLE), number / 10))
        assert (observer.blanked()[card] == 128).all()
    assert np.array_equal(observer.blanked()[300:420, 660:1200], TABLE[300:420, 660:1200])
