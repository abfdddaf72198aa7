"""Numbers that are typed into the count but not yet stored, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.webui.test_page import alerted, headline, tap, totals
from tests.webui.test_page_games import key_in
from tests.webui.test_page_ownership import counted
from webui.keeping.settings import Way
from webui.live.actions import Start


@pytest.fixture
def page(visit, room):
    room.camera.play_by(Way.TAPS)
    room.session.act(Start(("Ann", "Bo")))
    page = visit(refusals=(400, "ERR_FAILED"))
    tap(page, "Ann")
    key_in(page, Bo=12)
    counted(page, "12 points")
    return page


def field(page):
    return page.get_by_role("spinbutton", name="Bo")


def test_a_number_typed_in_an_outage_hides_the_old_sum_and_is_stored_afterwards(page):
    page.route("**/api/**", lambda route: route.abort())
    key_in(page, Bo=30)
    alerted(page, "may not have been done")
    counted(page, "… points")
    expect(page.get_by_role("button", name="Bank 12")).to_have_count(0)
    expect(page.locator(".notice")).to_contain_text("cannot be reached")
    page.unroute("**/api/**")
    tap(page, "Bank 30 for Ann")
    totals(page, 30, 0)


@pytest.mark.parametrize("text", ["21", "2500"])
def test_undo_takes_back_the_typing_whether_or_not_it_was_stored(page, text):
    key_in(page, Bo=text)
    tap(page, "Undo")
    expect(field(page)).to_have_value("12")
    page.wait_for_timeout(800)  # past the pause after which it would have been stored
    tap(page, "Bank 12 for Ann")
    totals(page, 12, 0)


def test_clearing_the_count_clears_a_refused_number(page):
    tap(page, "Add cards", "ace of spades", "Add 1 card")
    key_in(page, Bo=2500)
    alerted(page, "2500")
    tap(page, "Clear the count")
    expect(field(page)).to_have_value("")


def test_a_double_tap_on_undo_takes_back_one_step(page):
    box = page.get_by_role("button", name="Undo").bounding_box()
    tap(page, "Undo")
    expect(field(page)).to_have_value("")
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    tap(page, "Redo")
    headline(page, "Ann goes out")
    expect(field(page)).to_have_value("12")
