"""What the camera check says and draws."""

from dataclasses import replace
from itertools import combinations

import cv2
import numpy as np
import pytest

from models.arrays import placed
from models.cards.reader import Reader
from models.cards.reading import ReadingDoubt
from tests.models.layout import picture_of, row
from vision.frame import Frame
from vision.observation import Arm, Observation, Sighting
from vision.perception.observer import Observer
from vision.perception.plane import Plane
from vision.perception.resting import carried_card
from vision.setup.camera_check import check_camera
from vision.setup.drawing import survey
from vision.setup.seats import Seating
from vision.setup.standing_check import StandingCheck
from vision.setup.thumbnail import Thumbnail

SIZE = 1400, 900
CARD_SCALE = 0.42
"""A card is then about 150 pixels tall, and the picture shows about 80 by 50 cm."""

MELD, DISCARDS = row("7H 8H 9H", 620, 150, step=32), [("KS", 770, 440, 15), ("4D", 800, 460, -10)]
GOOD = picture_of(*MELD, *DISCARDS, ("2C", 300, 700, 30), size=SIZE, scale=CARD_SCALE)
BARE = picture_of(size=SIZE)
CLEAR = np.zeros((9, 14), bool)
TWO = Seating(2)


@pytest.fixture(scope="module")
def reader():
    return Reader()


def watched(reader, pictures):
    """What live play makes of these pictures, at five a second."""
    observer = Observer(reader)
    return [observer.observe(Frame(picture, number / 5)) for number, picture in enumerate(pictures)]


def check_of(reader, picture, seating=TWO):
    return check_camera(watched(reader, [picture] * 25), picture, seating)


@pytest.fixture(scope="module")
def good(reader):
    return watched(reader, [GOOD] * 25)[-1]


def lasting(*observations):
    """These observations, spread over five seconds. One alone is there throughout."""
    many = observations * (10 if len(observations) == 1 else 1)
    return [replace(seen, seconds=5 * number / len(many)) for number, seen in enumerate(many)]


def showing(seen, cards, lying=1.0):
    return replace(seen, sightings=tuple(Sighting(n, card, lying) for n, card in enumerate(cards)))


@pytest.fixture
def table(good):
    """Builds an overhead view, a millimetre to a pixel, with cards and backs placed from its middle."""

    def build(cards, backs=(), size=(900, 600)):
        card, middle = good.cards[0], np.divide(size, 2)
        upright = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (30.5, 44)
        laid = [replace(card, outline=upright + middle + place, covered_by=()) for place in cards]
        places = tuple(tuple(middle + place) for place in backs)
        return showing(Observation(0.0, size, (), places, (), CLEAR, Plane.overhead(size, 61)), laid)

    return build


def codes(check):
    return [finding.code for finding in check.findings]


def about_the_room(seen, seating, *later):
    """The check of a view that `table` built, less what it says of the picture, which is not that view's."""
    check = check_camera(lasting(seen, *later), np.full((*seen.size[::-1], 3), 200, np.uint8), seating)
    return replace(check, findings=tuple(f for f in check.findings if f.code not in ("far", "focus")))


def places_of(check):
    return [tuple((seat.spots.mean(0) - np.divide(check.seen.size, 2)).round()) for seat in check.seats]


def lit(picture, columns, gain, added=0):
    picture = picture.astype(float)
    picture[:, columns] = picture[:, columns] * gain + added
    return picture.clip(0, 255).astype(np.uint8)


def on_cloth(cloth):
    return np.where((BARE == GOOD).all(-1, keepdims=True), cloth, GOOD).astype(np.uint8)


CHECKERED = (np.indices(SIZE[::-1]) // 40).sum(0)[..., None] % 2 * 190 + 8

VIEWS = {
    "good": (GOOD, []),
    "black cloth": (on_cloth(10), []),
    "checkered cloth": (on_cloth(CHECKERED), []),
    "far": (cv2.resize(GOOD, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), ["far"]),
    "dim": (GOOD // 4, ["dim"]),
    "dark": (GOOD // 6, ["dark"]),
    "black": (np.zeros_like(GOOD), ["dark"]),
    "a third in shade": (lit(GOOD, slice(0, 480), 0.06), ["partly_dark"]),
    "shade with no card in it": (lit(GOOD, slice(950, None), 0.06), ["partly_dark"]),
    "glare on the cloth": (cv2.circle(GOOD.copy(), (900, 720), 75, (255, 255, 255), -1), ["glare"]),
    "glare that burns the cards out": (lit(GOOD, slice(100, 1300), 1, 240), ["glare"]),
    "blurred": (cv2.GaussianBlur(GOOD, (0, 0), 2.1), ["focus"]),
    "empty": (BARE, ["no_cards"]),
}


@pytest.mark.parametrize("view", VIEWS)
def test_the_check_names_what_is_wrong_with_the_picture(reader, view):
    picture, wanted = VIEWS[view]
    assert codes(check_of(reader, picture)) == wanted


@pytest.mark.parametrize(
    ("window", "wanted"),
    [(np.s_[50:650, 170:1230], "close"), (np.s_[300:600, 500:1000], "close"), (np.s_[150:], "cut")],
    ids=["the middle of the table", "only the piles", "a meld half out of view"],
)
def test_a_view_that_misses_melds_is_told_to_raise_the_camera(reader, window, wanted):
    check = check_of(reader, np.ascontiguousarray(GOOD[window]))
    assert codes(check) == [wanted]
    assert all("Raise the camera" in fault.text for fault in check.faults)


@pytest.mark.parametrize(
    ("size", "players", "wanted"),
    [((640, 420), 4, []), ((640, 420), 6, ["close"]), ((880, 490), 8, []), ((1200, 360), 2, ["close"])],
)
def test_more_players_need_more_table_before_any_seat_is_known(table, size, players, wanted):
    assert codes(about_the_room(table([(0, 0)], size=size), Seating(players))) == wanted


def test_a_stock_at_the_edge_leaves_no_room_for_the_players_round_it(table):
    assert codes(about_the_room(table([(50, 220)], [(-50, 220)]), Seating(4))) == ["off_centre"]
    assert codes(about_the_room(table([(50, 60)], [(-50, 60)]), Seating(4))) == []


def test_the_edge_is_that_of_the_frame_wherever_the_camera_has_drifted(table):
    seen = table([(0, 0), (0, -240)])
    assert codes(about_the_room(seen, TWO)) == []
    assert codes(about_the_room(replace(seen, to_frame=placed(0, -35)), TWO)) == ["cut"]


def test_a_camera_that_cannot_be_followed_is_told_to_stand_still_but_one_bump_is_forgiven(good):
    shaken = replace(good, unsteady=True)
    assert codes(check_camera(lasting(*[shaken] * 5, *[good] * 5), GOOD, TWO)) == ["unsteady"]
    assert codes(check_camera(lasting(*[good] * 9, shaken), GOOD, TWO)) == ["unsteady"]
    assert codes(check_camera(lasting(shaken, *[good] * 9), GOOD, TWO)) == []


def test_a_first_glimpse_is_not_enough_for_a_good_verdict(good):
    assert codes(check_camera([good], GOOD, TWO)) == ["too_soon"]


@pytest.mark.parametrize(
    ("change", "wanted"),
    [({"confidence": 0.6}, ["unsure"]), ({"confidence": 0.6, "doubt": ReadingDoubt.LETTER}, [])],
)
def test_the_cards_must_be_read_surely(good, change, wanted):
    seen = showing(good, [replace(card, **change) for card in good.cards])
    assert codes(check_camera(lasting(seen), GOOD, TWO)) == wanted


def test_a_doubtful_card_that_was_put_aside_is_no_fault(good):
    aside = replace(carried_card(good.cards[0], placed(*(20 - good.cards[0].centre))), confidence=0.5)
    assert codes(check_camera(lasting(showing(good, [*good.cards, aside])), GOOD, TWO)) == []


@pytest.mark.parametrize(("confidence", "far"), [(0.99, False), (0.6, True)])
def test_smallish_cards_are_too_far_only_if_they_read_badly(good, confidence, far):
    cards = [
        replace(card, outline=card.outline * 105 / card.sides[1], confidence=confidence)
        for card in good.cards
    ]
    assert ("far" in codes(check_camera(lasting(showing(good, cards)), GOOD, TWO))) == far


@pytest.mark.parametrize(("degrees", "wanted"), [(43, []), (55, []), (62, ["steep"])])
def test_the_angle_is_the_planes(good, degrees, wanted):
    leaning = replace(good, plane=replace(good.plane, lean=(0, -np.radians(degrees))))
    assert codes(check_camera(lasting(leaning), GOOD, TWO)) == wanted


def test_it_says_when_it_sees_into_a_hand_but_not_when_a_card_is_drawn(good):
    assert codes(check_camera(lasting(*[replace(good, held=7)] * 8, good, good), GOOD, TWO)) == ["held"]
    assert codes(check_camera(lasting(*[good] * 8, *[replace(good, held=1)] * 2), GOOD, TWO)) == []


def test_cards_that_do_not_plainly_lie_are_neither_judged_nor_drawn(good):
    check = check_camera(lasting(replace(showing(good, good.cards, lying=0.9), held=3)), GOOD, TWO)
    assert codes(check) == ["none_lying", "held"]
    assert np.array_equal(survey(BARE, check.seen, check.seats), survey(BARE, showing(check.seen, []), []))


PILE, STOCK = (50, 0), (-50, 0)
TOP, RIGHT, BOTTOM, LEFT = (0, -210), (250, 0), (0, 210), (-250, 0)


@pytest.mark.parametrize(
    ("cards", "backs", "players"),
    [
        ([TOP, BOTTOM, PILE], [STOCK], 2),
        ([TOP, BOTTOM, PILE], [STOCK], 3),
        ([TOP, BOTTOM, PILE], [], 3),
        ([TOP, PILE], [STOCK], 2),
        ([TOP, PILE], [], 2),
        ([PILE], [STOCK], 2),
        ([TOP, RIGHT, BOTTOM, LEFT, PILE], [], 5),
        ([TOP, RIGHT, BOTTOM, LEFT], [STOCK], 4),
        ([TOP, BOTTOM], [(80, -210), (80, 210)], 2),
    ],
)
def test_the_discard_pile_is_no_seat(table, cards, backs, players):
    check = about_the_room(table(cards, backs), Seating(players, card_at_each=True))
    seats = set(cards) - {PILE}
    assert set(places_of(check)) == seats
    said = [finding.text.partition(".")[0] for finding in check.findings]
    assert said == [f"Cards are in view at {len(seats)} of {players} seats"] * (len(seats) < players)


def test_an_untidy_discard_pile_is_no_seat_even_where_a_meld_lies_nearer_to_the_stock(reader):
    picture = picture_of(*row("3C 3D 3H", 560, 640, step=32), *DISCARDS, size=SIZE, scale=CARD_SCALE)
    recent = [replace(seen, backs=((560, 450),)) for seen in watched(reader, [picture] * 25)]
    check = check_camera(recent, picture, Seating(2, card_at_each=True))
    assert "1 of 2 seats" in check.findings[0].text
    assert [seat.spots.mean(0)[1] for seat in check.seats] == [pytest.approx(640, abs=15)]


def test_a_stock_that_an_arm_now_hides_still_shows_which_card_is_the_discard(table):
    seen = table([(190, 0), TOP], [(90, 0)])
    check = about_the_room(seen, Seating(2, card_at_each=True), *[replace(seen, backs=())] * 9)
    assert places_of(check) == [TOP]


def test_two_melds_of_one_player_are_one_seat(table):
    seen = table([(-80, -190), (80, -190), PILE], [STOCK])
    assert len(about_the_room(seen, Seating(2, card_at_each=True)).seats) == 1


@pytest.mark.parametrize("card_at_each", [False, True])
def test_there_are_never_more_seats_than_players(table, card_at_each):
    arms = tuple(Arm((450 + 2 * x, 300 + 2 * y), (450 + x, 300 + y)) for x, y in (TOP, RIGHT, BOTTOM, LEFT))
    seen = replace(table([TOP, RIGHT, BOTTOM, LEFT, PILE], [STOCK]), arms=arms)
    assert [len(about_the_room(seen, Seating(n, (), card_at_each)).seats) for n in (2, 3, 5)] == [2, 3, 4]


def test_seats_are_those_learned_and_those_that_hands_come_from(table):
    seen = table([PILE], [STOCK])
    reaching = replace(seen, arms=(Arm((900, 300), (600, 300)), Arm((0, 300), (300, 300))))
    passing = replace(seen, arms=(Arm((450, 0), (450, 200)),))
    check = about_the_room(reaching, Seating(3, (None, 270, None)), *[reaching] * 5, passing)
    assert ([seat.number for seat in check.seats], places_of(check)) == ([1, None], [(-170, 0), (170, 0)])


@pytest.mark.parametrize("learned", [(0, 90, 180, 270), (0, 60, 120, 180, 240, 300), (0, 40, 180)])
def test_no_two_seats_rooms_overlap(table, learned):
    seats = about_the_room(table([PILE]), Seating(len(learned), learned)).seats
    rooms = [seat.room.astype(np.float32) for seat in seats]
    assert [cv2.contourArea(room) > 100 * 90 for room in rooms] == [True] * len(learned)
    assert not any(cv2.intersectConvexConvex(first, second)[0] for first, second in combinations(rooms, 2))


def test_room_for_melds_that_is_out_of_frame_or_hidden_is_named_and_drawn(table):
    shoulder = CLEAR.copy()
    shoulder[:, :5] = True
    stock_near_the_bottom = replace(table([(50, 140)], [(-50, 140)]), blocked=shoulder)
    check = about_the_room(stock_near_the_bottom, Seating(3, (0, 180, 270)))
    assert [finding.text.partition(".")[0] for finding in check.findings] == [
        "The room for melds at the bottom runs out of the picture",
        "The room for melds at the bottom left is hidden",
    ]
    drawn = survey(np.zeros((600, 900, 3), np.uint8), check.seen, check.seats).astype(int)
    margin = (drawn.shape[1] - 900) // 2

    def redness(x, y):
        patch = drawn[y + margin - 10 : y + margin + 10, x + margin - 10 : x + margin + 10]
        return (patch[..., 2] - patch[..., 1]).max()

    assert min(redness(350, 625), redness(100, 100)) > 30 > max(redness(700, 625), redness(700, 100))


def test_an_arm_that_passes_is_no_blind_spot(table):
    seen = table([PILE])
    assert codes(about_the_room(seen, Seating(2, (0, 180)), *[seen] * 3, replace(seen, blocked=~CLEAR))) == []


def test_the_grid_follows_the_plane(table):
    seen = table([PILE])
    plane = replace(seen.plane, lean=(0.3, -0.7), barrel=0.1)
    drawn = survey(np.zeros((600, 900, 3), np.uint8), replace(seen, plane=plane), [])
    margin = (drawn.shape[1] - 900) // 2

    def inked(*millimetres):
        x, y = (plane.to_picture(np.array(millimetres)) + margin).round().astype(int)
        return drawn[y - 2 : y + 3, x - 2 : x + 3].any()

    assert all([inked(200, 150), inked(-250, -200)])
    assert not any([inked(250, 150), inked(-250, -150)])


def verdict_outlasts(reader, later):
    """Whether a good verdict still stands after live play has been shown these pictures too."""
    pictures = [GOOD] * 25 + later
    seen = watched(reader, pictures)
    check = check_camera(seen[:25], GOOD, TWO)
    assert not check.faults
    standing = StandingCheck(check, GOOD, TWO)
    return all(standing.holds(seen[n - 24 : n + 1], pictures[n]) for n in range(25, len(pictures)))


@pytest.mark.parametrize("blur", [1.2, 2.1, 8])
def test_a_verdict_goes_when_the_focus_goes(reader, blur):
    assert not verdict_outlasts(reader, [cv2.GaussianBlur(GOOD, (0, 0), blur)] * 10)


def drifted(right, down):
    return cv2.warpAffine(GOOD, placed(right, down)[:2], SIZE, borderMode=cv2.BORDER_REPLICATE)


def test_a_verdict_outlasts_a_drift_that_is_followed_until_a_meld_is_cut(reader):
    assert verdict_outlasts(reader, [drifted(4 * step, step) for step in range(35)])
    assert not verdict_outlasts(reader, [drifted(0, -4 * step) for step in range(35)])


def holds_after(good, later):
    """Whether a good verdict stands at each of these observations, which come a second apart."""
    recent = lasting(good)
    standing = StandingCheck(check_camera(recent, GOOD, TWO), GOOD, TWO)
    seen = recent + [replace(each, seconds=6 + number) for number, each in enumerate(later)]
    return [standing.holds(seen[: len(recent) + 1 + number], GOOD) for number in range(len(later))]


def test_a_verdict_goes_when_the_camera_starts_to_shake(good):
    assert holds_after(good, [good, *[replace(good, unsteady=True)] * 2]) == [True, True, False]


def test_a_verdict_outlasts_an_arm_over_the_cards_but_not_for_ever(good):
    covered = replace(showing(good, []), arms=(Arm((0, 450), (780, 450)),))
    assert holds_after(good, [good, *[covered] * 6]) == [True] * 6 + [False]


def noisy(picture, seed):
    return (picture + np.random.default_rng(seed).normal(0, 6, picture.shape)).clip(0, 255).astype(np.uint8)


@pytest.mark.parametrize(
    ("before", "after", "same"),
    [
        (GOOD, lit(GOOD, slice(None), 1.2), True),
        (GOOD, cv2.line(GOOD.copy(), SIZE, (800, 500), (140, 160, 210), 120), True),
        (BARE // 8, BARE // 8, True),
        (GOOD, np.roll(GOOD, 70, axis=1), False),
        (GOOD, np.roll(GOOD, 70, axis=0), False),
        (GOOD, lit(GOOD, slice(0, 700), 0.06), False),
        (BARE // 8, BARE, False),
    ],
    ids=["exposure", "an arm", "still dark", "panned", "tipped", "a lamp off", "a lamp on"],
)
def test_the_view_changes_with_the_camera_and_the_light_but_not_with_people(before, after, same):
    assert Thumbnail(noisy(before, 1)).is_same_view(Thumbnail(noisy(after, 2))) == same
