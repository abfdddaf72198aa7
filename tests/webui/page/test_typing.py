"""Typing into the count, in Chromium. Text is never dropped or bent."""

# ruff: noqa: RUF001 - the page uses typographic quotes

import pytest
from playwright.sync_api import expect

from tests.webui.page.steps import alerted, box, gives, headline, key_in, tap, totals
from tests.webui.stand_ins import until
from webui.live.actions import Start
from webui.live.counting import KeyIn
from webui.storage.settings import ScoringMode


@pytest.fixture
def page(visit, room):
    room.camera.play_by(ScoringMode.TAPS)
    room.session.act(Start(("Ann", "Bo", "Cy")))
    page = visit(refusals=(400, 409, "ERR_FAILED"))
    tap(page, "Ann")
    key_in(page, Cy=0, Bo=12)
    gives(page, 12)
    return page


def test_the_keyboard_alone_takes_a_sum_and_cards(page):
    tap(page, "Give Ann 12 points", "Ann")
    expect(box(page, "Bo")).to_be_focused()
    page.keyboard.type("10+15+8\nk q 5\n")
    gives(page, 33 + 25)
    page.keyboard.press("Enter")
    totals(page, 12 + 33 + 25, 0, 0)


@pytest.mark.parametrize("text", ["64,5", "9C-JC", "2500"])
def test_refused_text_stays_in_its_box_and_holds_up_the_hand(page, room, text):
    key_in(page, Bo=text)
    page.keyboard.press("Enter")
    alerted(page.locator(".count-row").first, "")
    box(page, "Cy").click()
    page.locator(".button.main").click()
    expect(page.locator(".result")).to_contain_text("cannot be counted")
    expect(box(page, "Bo")).to_have_value(text)
    until(lambda: room.session.state.hand.outcome.awaited == (1,))


def test_refused_text_outlasts_a_reload(page):
    key_in(page, Bo="64,5")
    alerted(page, "one number or several")
    page.reload()
    alerted(page, "one number or several")
    expect(box(page, "Bo")).to_have_value("64,5")


def test_a_number_typed_in_an_outage_hides_the_old_sum_and_is_stored_afterwards(page):
    page.route("**/api/**", lambda route: route.abort())
    key_in(page, Bo=30)
    alerted(page, "may not have been done")
    gives(page, "…")
    expect(page.locator(".notice")).to_contain_text("cannot be reached")
    page.unroute("**/api/**")
    tap(page, "Give Ann 30 points")
    totals(page, 30, 0, 0)


def test_enter_banks_only_a_total_that_has_been_shown(page, room):
    key_in(page, Bo=20)
    box(page, "Cy").focus()
    box(page, "Cy").evaluate(
        """box => {
            box.value = "5";
            box.dispatchEvent(new Event("input", { bubbles: true }));
            box.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true }));
        }"""
    )
    gives(page, 25)
    assert room.session.state.log.match.sheet == ()
    page.keyboard.press("Enter")
    totals(page, 25, 0, 0)


def test_a_loser_with_nothing_is_doubted_and_an_awaited_one_is_named(page):
    key_in(page, Cy="")
    expect(page.locator(".result")).to_contain_text("Still waiting for Cy")
    page.locator(".button.main").click()
    expect(page.get_by_role("dialog")).to_contain_text("Still waiting for Cy.")
    page.get_by_role("button", name="Go back to the count").click()
    key_in(page, Cy=0)
    expect(page.locator(".result")).to_contain_text("Cy has 0, but did not go out")


def test_a_number_from_another_screen_is_not_scored_unseen(page, room):
    page.route("**/api/state*", lambda route: route.fulfill(status=204))
    room.session.act(KeyIn(2, 40))
    key_in(page, Bo=20)
    page.keyboard.press("Enter")
    gives(page, 60)
    expect(box(page, "Cy")).to_have_value("40")
    assert room.session.state.log.match.sheet == ()


@pytest.mark.parametrize("refused", [False, True])
def test_the_button_scores_a_card_that_is_on_its_way_unless_that_is_refused(page, room, refused):
    slow = []
    tap(page, "Cy’s cards")
    page.route("**/api/act", lambda route: slow.append(route))
    page.locator(".keypad .rank").nth(4).click()
    page.locator(".button.main").click()
    if refused:
        room.session.act(KeyIn(2, 30))
    page.unroute("**/api/act")  # which lets the held request go on
    if refused:
        gives(page, 12 + 30)
    totals(page, 0 if refused else 12 + 5, 0, 0)


def test_undo_takes_back_the_typing_whether_or_not_it_was_stored(page):
    for text in ("21", "21+"):
        key_in(page, Bo=text)
        tap(page, "Undo")
        expect(box(page, "Bo")).to_have_value("12")
    page.wait_for_timeout(700)  # past the pause after which it would have been stored
    tap(page, "Give Ann 12 points")
    totals(page, 12, 0, 0)


def test_clearing_the_count_clears_a_refused_number(page):
    key_in(page, Bo=2500)
    alerted(page, "2,500")
    tap(page, "Clear the count")
    expect(box(page, "Bo")).to_have_value("")


def test_a_double_tap_on_undo_takes_back_one_step(page):
    undo = page.get_by_role("button", name="Undo").bounding_box()
    tap(page, "Undo")
    expect(box(page, "Bo")).to_have_value("")
    page.mouse.click(undo["x"] + undo["width"] / 2, undo["y"] + undo["height"] / 2)
    tap(page, "Redo")
    headline(page, "Ann goes out")
    expect(box(page, "Bo")).to_have_value("12")
