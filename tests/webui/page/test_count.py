"""The end of a hand on a small phone, in Chromium: how few taps it takes, and that all is in reach."""

# ruff: noqa: RUF001 - the page uses typographic quotes and signs

import re

import pytest
from playwright.sync_api import expect

from scorekeeper.rules.games import GAMES
from scorekeeper.rules.house_rules import HouseRules, Scoring
from tests.scorekeeper.game_records import NAMES, events
from tests.webui.page.looks import faults_of
from tests.webui.page.steps import PHOTO, alerted, box, closed, headline, tap, totals, visit_screen
from tests.webui.photographed import spread
from tests.webui.stand_ins import until
from vision.tracking.report import Report
from webui.live.actions import Bank, GoOut, Reseat, Start
from webui.live.counting import KeyIn, TypeIn
from webui.storage.settings import ScoringMode

FOUR = "North", "East", "South", "West"
SMALL_PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
RUMMY = "East meld 5H 6H 7H 8H  meld 3C 3D 3S  discard 2C"
COUNT = "count 9S 9D 9C AS JD QD KD 2D 4D 5D 6D 7D 8D 10D AC AD AH 2S 2H 4C 4S"

TOO_SMALL = """() => [...document.querySelectorAll("button, a, input, select, summary")]
    .map(each => each.matches("[type=checkbox], [type=file]") ? each.closest("label") : each)
    .filter(each => each.checkVisibility() && (!dialog.open || dialog.contains(each)))
    .filter(each => Math.min(each.getBoundingClientRect().width, each.getBoundingClientRect().height) < 43.9)
    .map(each => each.outerHTML.slice(0, 150))"""

UNCOVERED = """target => {
    const { x, y, width, height } = target.getBoundingClientRect();
    const corners = [[x + width / 2, y + 2], [x + width / 2, y + height - 2]];
    return corners.every(at => target.closest("button, label").contains(document.elementFromPoint(...at)));
}"""


class Finger:
    """Counts its taps, and never scrolls."""

    def __init__(self, page):
        self.page, self.taps = page, 0

    def reach(self, target):
        self.page.wait_for_function(UNCOVERED, arg=target.element_handle())
        self.taps += 1
        return target

    def tap(self, *names):
        for name in names:
            self.reach(self.page.get_by_role("button", name=name, exact=True)).tap()


@pytest.fixture
def phone(visit, room):
    room.camera.play_by(ScoringMode.TAPS)
    room.session.act(Start(FOUR))
    return visit(**SMALL_PHONE, refusals=[400, 409])


def main_button(page):
    return page.locator(".button.main")


def status(page, text):
    expect(page.locator(".result")).to_contain_text(text)


def test_by_camera_it_takes_one_tap(phone, room, vision_parts):
    room.camera.choose("0")
    vision_parts.see(room, events(f"{RUMMY} \n {COUNT}"))
    status(phone, "Every card is accounted for")
    expect(phone.locator(".keypad")).to_have_count(0)
    assert phone.evaluate(TOO_SMALL) == []
    finger = Finger(phone)
    finger.tap("Give East 230 points")
    totals(phone, 0, 230, 0, 0)
    assert finger.taps == 1


def test_by_one_photo_it_takes_three_taps(phone, vision_parts):
    vision_parts.readings, finger = spread("KS 2D 7H 9C 4S"), Finger(phone)
    finger.tap("North")
    with phone.expect_file_chooser() as chooser:
        finger.reach(phone.get_by_label("Photo of all cards")).tap()
    chooser.value.set_files(PHOTO)
    finger.tap("Give North 32 points")
    totals(phone, 32, 0, 0, 0)
    assert finger.taps == 3


@pytest.mark.parametrize(
    ("digits", "button", "numbers"),
    [
        ("223517", "Give North 74 points", [22, 35, 17]),
        ("22357", "22 + 35 + 7 64 points", [22, 35, 7]),
        ("51223", "5 + 12 + 23 40 points", [5, 12, 23]),
        ("91230", "9 + 12 + 30 51 points", [9, 12, 30]),
    ],
)
def test_by_numbers_it_takes_two_taps_and_the_digits(phone, room, digits, button, numbers):
    finger = Finger(phone)
    finger.tap("North", *digits)
    assert phone.evaluate(TOO_SMALL) == [] == faults_of(phone, f"count-{digits}", ["phone"])
    finger.tap(button)
    totals(phone, sum(numbers), 0, 0, 0)
    assert finger.taps == 2 + len(digits)
    counted = room.session.state.log.match.sheet[0].hand.count.numbers
    assert dict(counted) == dict(enumerate(numbers, 1))


def test_digits_that_ran_together_are_never_banked_unasked_and_next_parts_them(phone, room):
    room.session.act(Start((*FOUR, "Zoë")))
    expect(phone.get_by_role("button", name="Zoë")).to_be_visible()
    tap(phone, "North", *"5122334", "Done", "Give North 110 points", "5 + 12 + 23 + 34 74 points")
    totals(phone, 74, 0, 0, 0, 0)
    tap(phone, "East", "5", "Next", "4", "Next", *"1223", "Give East 44 points")
    totals(phone, 74, 44, 0, 0, 0)


def test_by_cards_it_takes_one_tap_for_each_and_five_more(phone):
    finger = Finger(phone)
    finger.tap("North", "East’s cards", "king", "5", "5", "Next", "ace", "Next", "10", "queen")
    finger.tap("Give North 41 points")
    totals(phone, 41, 0, 0, 0)
    assert finger.taps == 6 + 5


def test_the_keypad_adds_up_rubs_out_and_replaces(phone):
    tap(phone, "North", "1", "0", "Plus", "1", "5", "Plus", "9", "Rub out", "8", "Next", "4", "Next")
    expect(phone.locator(".count-row").first).to_contain_text("10+15+8 = 33")
    expect(box(phone, "East")).to_have_value("33")
    box(phone, "South").tap()
    tap(phone, "6", "West’s cards", "king", "2", "Rub out", "Give North 49 points")
    totals(phone, 49, 0, 0, 0)


@pytest.mark.parametrize(
    ("rules", "seats", "count"),
    [
        (HouseRules(), 8, "K Q 5 4 3 2"),
        (HouseRules(scoring=Scoring.PENALTY, jokers=2), 4, "K Q 5"),
        (GAMES["gin"].presets["Oklahoma"], 2, "7H 8H 9H KS KD KC 2C 2D 3S AS"),
        (GAMES["500"].usual, 8, "AH 2H 3H KS KD KC / 9 J"),
        (GAMES["pad"].usual, 8, "-120"),
    ],
    ids=["rummy", "penalty", "gin", "500", "pad"],
)
def test_in_every_game_the_button_needs_no_scroll_and_nothing_is_too_small(phone, room, rules, seats, count):
    names, inputs = (*NAMES, "Grandmother Devendranath", "Zoë")[:seats], GAMES[rules.game].end_of_hand(rules)
    for action in (Start(names, rules=rules), *([GoOut(0)] if inputs.ender else []), TypeIn(1, count)):
        room.session.act(action)
    phone.reload()  # so that the pad opens for a player who is still awaited
    expect(phone.locator(".count-row.awaited")).to_have_count(seats - 1 - (not inputs.everyone))
    assert phone.locator(".count-name").evaluate_all("all => all.every(e => e.scrollWidth <= e.clientWidth)")
    for opener in ("Hide the keypad", *(["East’s cards"] if inputs.cards else []), None):
        for top in (0, 9999):
            phone.evaluate("top => scrollTo(0, top)", top)
            Finger(phone).reach(main_button(phone))
        assert phone.evaluate(TOO_SMALL) == []
        if opener:
            tap(phone, opener)
    assert faults_of(phone, f"count-{rules.game}-{rules.scoring}") == []


def test_no_card_of_a_meld_or_of_the_picker_is_too_small(phone, room, vision_parts):
    room.camera.choose("0")
    vision_parts.see(room, events("East meld 3H 4H 5H 6H 7H 8H  discard 2C"))
    expect(phone.locator(".meld button")).to_have_count(6)
    for button in phone.locator(".meld button").all():
        button.scroll_into_view_if_needed()
        Finger(phone).reach(button)
    assert phone.evaluate(TOO_SMALL) == []
    tap(phone, "Change the 4 of hearts")
    expect(phone.locator(".deck-grid")).to_be_visible()
    assert phone.evaluate(TOO_SMALL) == []


def test_a_missing_player_is_named_and_scores_nothing_only_if_the_table_says_so(phone):
    tap(phone, "North", "1", "2")
    status(phone, "Still waiting for South and West")
    tap(
        phone,
        "Give North 12 points",
        "Go back to the count",
        "3",
        "0",
        "Give North 42 points",
        "Count 0 for West",
    )
    totals(phone, 42, 0, 0, 0)


def test_the_button_waits_for_a_photo_that_is_on_its_way(phone, room, vision_parts):
    for action in (GoOut(0), KeyIn(1, 5), KeyIn(2, 5), KeyIn(3, 5)):
        room.session.act(action)
    vision_parts.readings, held = spread("KS"), []
    phone.route("**/api/count-photo*", lambda route: held.append(route))
    tap(phone, "West’s cards")
    phone.locator(".dock").get_by_label("Photo").set_input_files(PHOTO)
    expect(main_button(phone)).to_be_disabled()
    while not held:
        status(phone, "Reading the photo")
    held[0].continue_()
    expect(phone.get_by_text("These cards count in the place of 5.")).to_be_visible()
    tap(phone, "Give North 20 points")
    totals(phone, 20, 0, 0, 0)


def test_opening_a_counted_card_stops_the_countdown(phone, room, vision_parts, monkeypatch):
    monkeypatch.setattr("webui.live.session.COUNTDOWN_SECONDS", 1000)
    room.session.configure(auto_bank=True)
    room.camera.choose("0")
    vision_parts.see(room, events(f"{RUMMY} \n {COUNT}"))
    status(phone, "Wait (")
    tap(phone, "The losers’ cards", "Change the 9 of spades")
    until(lambda: room.session.state.countdown is None)
    room.session.tick(10**9)
    assert room.session.state.log.match.sheet == ()


def test_a_doubtful_hand_shows_outside_the_totals_until_one_tap(phone, room, vision_parts):
    room.camera.choose("0")
    vision_parts.see(room, events(f"{RUMMY} \n count KD QD JD"))
    status(phone, "3 of 21 cards seen")
    vision_parts.say(room, Report(next_deal=True))
    expect(phone.get_by_text("Hand 1 is not in the totals yet")).to_be_in_viewport()
    totals(phone, 0, 0, 0, 0)
    visit_screen(phone, "Score")
    expect(phone.get_by_role("row").nth(1)).to_have_text("1–(60)Rummy––")
    assert faults_of(phone, "waiting-hand") == []
    tap(phone, "Give East 60 points")
    expect(phone.get_by_role("row").last).to_have_text("Total06000")


def test_an_ace_is_asked_about_and_one_tap_settles_it(phone, room):
    room.session.act(Start(FOUR[:3], rules=GAMES["500"].usual))
    for seat, text in enumerate(["2C 2D 2S AC AD AS 4H 5H 6H", "AH 2H / K", "3H / 9"]):
        room.session.act(TypeIn(seat, text))
    phone.reload()  # or the pad may have opened for North, in the moment before the cards came
    tap(phone, "Yes: 1 point")
    expect(phone.locator(".count-points")).to_have_text(["66", "−7", "−6"])
    expect(phone.locator(".questions")).to_have_count(0)


def test_cards_from_another_screen_show_their_points_and_leave_the_number_pad_where_it_is(phone, room):
    room.session.act(GoOut(1))
    expect(box(phone, "North")).to_be_focused()
    room.session.act(TypeIn(0, "KS 4D"))
    expect(phone.locator(".count-row").first).to_contain_text("These cards come to 14.")
    expect(box(phone, "North")).to_be_focused()
    assert faults_of(phone, "count-from-elsewhere", ["phone"]) == []


def test_a_sheet_of_eight_shows_whole_numbers_and_who_has_left(phone, room):
    names = "Ann", "Bo", "Christabel", "Di", "Ed", "Flo", "Gus", "Hal"
    goal = room.session.state.log.match.goal
    for action in (
        Start(names, 0, goal, GAMES["pad"].usual),
        *(KeyIn(n, 138) for n in range(8)),
        Bank(),
        Reseat(names[1:]),
    ):
        room.session.act(action)
    visit_screen(phone, "Score")
    expect(phone.get_by_role("columnheader").nth(1)).to_have_text("Annleft")
    for cell in phone.get_by_role("cell", name="138").all():
        cell.scroll_into_view_if_needed()
        expect(cell).to_be_in_viewport(ratio=0.99)
    assert phone.locator(".scrolls").evaluate("box => box.scrollWidth <= box.clientWidth")
    phone.emulate_media(media="print")
    assert phone.locator(".sheet th bdi").nth(2).evaluate("name => name.getClientRects().length") == 1
    expect(phone.locator(".paper:has(.chart)")).to_have_css("break-inside", "avoid")


def test_an_edit_takes_a_sum_and_keeps_what_it_refuses(phone, room):
    for action in (Start(FOUR[:2], rules=GAMES["pad"].usual), KeyIn(0, 5), KeyIn(1, 5), Bank()):
        room.session.act(action)
    visit_screen(phone, "Score")
    tap(phone, "Edit hand 1")
    for text, reason in (("64,5", "one number or several"), ("50 000", "to 10000")):
        box(phone, "East").fill(text)
        tap(phone, "Save the scores")
        alerted(phone.locator("dialog form"), reason)
        expect(phone.get_by_role("alert")).to_have_count(1)
        expect(box(phone, "East")).to_have_value(text)
    box(phone, "East").fill("120-35")
    tap(phone, "Save the scores")
    closed(phone)
    expect(phone.get_by_role("row").last).to_have_text("Total585")


def test_big_gin_is_offered_only_for_a_nought(phone, room):
    room.session.act(Start(FOUR[:2], rules=GAMES["gin"].usual))
    headline(phone, "Who knocked?")
    tap(phone, "North", "0", "Next", "2", "0")
    phone.get_by_label("Big gin").click()
    expect(main_button(phone)).to_have_text("Give North 51 points")
    box(phone, "North").fill("5")
    expect(phone.get_by_label("Big gin")).to_have_count(0)
    tap(phone, "Give North 15 points")
    headline(phone, "Who knocked?")
    expect(phone.locator(".last-hand")).to_have_text(re.compile("by knock$"))
