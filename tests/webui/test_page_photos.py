"""Counting from photos and checking them, in Chromium, on a phone."""

# ruff: noqa: RUF001 - the page uses typographic quotes

import pytest
from playwright.sync_api import expect

from tests.webui.photographed import spread
from tests.webui.test_page import NAMES, PHOTO, closed, tap, totals, visit_screen
from tests.webui.test_screens import DEVICES, Looker
from webui.live.actions import GoOut, Start


@pytest.fixture
def page(visit, room):
    room.session.act(Start(NAMES))
    room.session.act(GoOut(0))
    return visit(**DEVICES["phone"])


def send(page, eyes, names, label="Count from a photo"):
    eyes.readings = spread(names)
    page.get_by_role("group", name=label).get_by_label("Choose a photo").set_input_files(PHOTO)


def points(page, number):
    expect(page.locator(".equation b")).to_have_text(str(number))


def test_each_doubt_is_marked_on_its_card_and_goes_with_one_tap(page, eyes):
    look, doubts = Looker(page, "phone"), page.locator(".doubt-line")
    send(page, eyes, "KS 2D? 7S? JK ??")
    expect(doubts).to_have_count(4)
    expect(page.locator(".marked-photo path")).to_have_count(5)
    expect(page.locator(".marked-photo path.doubted")).to_have_count(4)
    look.at("photo-doubts", "A joker was seen and is not counted")
    tap(page, "Remove it: the 2 of diamonds")
    points(page, 17)
    expect(doubts).to_have_count(3)
    tap(page, "Keep it: the 7 of spades", "Leave it out: the joker")
    expect(doubts).to_have_count(1)
    tap(page, "In the photo: an unnamed card, in doubt, not counted", "4 of clubs")
    expect(page.locator(".warnings")).to_be_hidden()
    tap(page, "Bank 21 for North")
    totals(page, 21, 0, 0)
    assert not look.faults


def test_a_second_photo_adds_or_replaces_and_a_mended_card_stays_mended(page, eyes):
    look = Looker(page, "phone")
    send(page, eyes, "10D 9C")
    tap(page, "In the photo: 9 of clubs", "8 of spades")
    points(page, 18)
    send(page, eyes, "5H 10D")
    look.at("photo-again", "Add or replace?")
    tap(page, "South", "Add to the count")
    points(page, 23)
    look.at("two-photos", "was in the count before this photo")
    send(page, eyes, "10D 9C")
    tap(page, "Replace the count")
    points(page, 18)
    expect(page.locator(".marked-photo")).to_have_count(1)
    tap(page, "Whose cards?", "East")
    closed(page)
    expect(page.get_by_role("button", name="East’s cards")).to_be_visible()
    tap(page, "Clear the count")
    points(page, 0)
    expect(page.locator(".marked-photo")).to_be_hidden()
    assert not look.faults


def test_the_checker_shows_the_photo_and_judges_it_again_after_a_correction(page, eyes):
    look = Looker(page, "phone")
    visit_screen(page, "Checker")
    send(page, eyes, "7S 7H 7H", "Check a photo")
    look.at("checked-photo", "the second was seen and is not counted")
    expect(page.locator(".verdict")).to_contain_text("Cannot tell yet")
    tap(page, "Change it: the 7 of hearts", "7 of diamonds")
    expect(page.locator(".verdict")).to_contain_text("A set")
    expect(page.locator(".doubt-line")).to_be_hidden()
    expect(page.get_by_alt_text("The cards in the photo")).to_be_visible()
    tap(page, "Clear")
    expect(page.locator(".marked-photo")).to_be_hidden()
    assert not look.faults
