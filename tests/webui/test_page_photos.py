"""Counting from photos and checking them, in Chromium, on a phone."""

# ruff: noqa: RUF001 - the page uses typographic quotes

import pytest
from playwright.sync_api import expect

from tests.webui.photographed import spread
from tests.webui.test_page import NAMES, PHOTO, alerted, closed, tap, totals, visit_screen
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


TAPS_ARE_PAUSED = """selector => {
    const before = document.querySelector(selector).innerHTML;
    window.paused = new Promise(found => {
        const look = () => {
            if (document.querySelector(selector)?.innerHTML === before) return;
            setTimeout(() => found(getComputedStyle(document.querySelector("main")).pointerEvents));
        };
        new MutationObserver(look).observe(document.body, { subtree: true, childList: true });
    }).then(events => events === "none");
}"""


def pauses_taps(page, name, changing):
    """Whether the page ignores taps just as this one changes the part that `changing` selects."""
    page.get_by_role("button", name=name).first.click(trial=True)
    page.evaluate(TAPS_ARE_PAUSED, changing)
    tap(page, name)
    return page.evaluate("paused")


def test_a_second_tap_answers_no_other_doubt_and_removes_no_other_photo(page, eyes):
    send(page, eyes, "2D? 7S?")
    assert pauses_taps(page, "Remove it: the 2 of diamonds", ".photos")
    send(page, eyes, "5H")
    tap(page, "Add to the count")
    assert pauses_taps(page, "Remove this photo", ".photos")
    assert pauses_taps(page, "Clear the count", ".photos")
    visit_screen(page, "Checker")
    send(page, eyes, "2D? 7S?", "Check a photo")
    assert pauses_taps(page, "Keep it: the 2 of diamonds", ".photos")


def test_teaching_says_when_it_read_nothing_and_a_second_tap_names_no_other_card(page, eyes):
    page.evaluate("location.hash = 'teach'")
    send(page, eyes, "", "Read a photo")
    alerted(page, "No new card was read")
    send(page, eyes, "2D? 7S?", "Read a photo")
    assert pauses_taps(page, "2 of diamonds", ".deck-marks")


@pytest.mark.parametrize("rank", ["jack", "queen"])
def test_one_tap_says_what_every_v_is(page, eyes, rank):
    send(page, eyes, "VH VS")
    tap(page, f"A {rank}: the {rank} of hearts")
    expect(page.get_by_role("button", name=f"In the photo: {rank} of spades", exact=True)).to_be_visible()
    expect(page.locator(".doubt-line")).to_be_hidden()


def test_one_tap_counts_a_card_that_only_reads_like_one_that_was_removed(page, eyes):
    send(page, eyes, "KS 4D?")
    tap(page, "Remove it: the 4 of diamonds")
    send(page, eyes, "4D 5S")
    tap(page, "Add to the count")
    points(page, 15)
    tap(page, "It is the 4 of diamonds")
    points(page, 19)
    expect(page.locator(".doubt-line")).to_be_hidden()


def test_a_name_is_in_the_middle_of_a_card_that_no_other_covers(page, eyes):
    eyes.readings = spread("KS 2D 3D 4D 5D 6D 7D")[::6]
    page.get_by_label("Choose a photo").set_input_files(PHOTO)
    name, card = (page.locator(f".marked-photo {part}").first.bounding_box() for part in (".name", "path"))
    assert name["x"] + name["width"] / 2 == pytest.approx(card["x"] + card["width"] / 2, abs=3)


def test_the_checkers_clear_button_shares_a_line_with_its_heading(page):
    visit_screen(page, "Checker")
    heading = page.get_by_role("heading", name="Is it a meld?").bounding_box()
    clear = page.get_by_role("button", name="Clear").bounding_box()
    assert clear["y"] < heading["y"] + heading["height"] / 2 < clear["y"] + clear["height"]
