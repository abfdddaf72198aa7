"""Counting from photos and checking them, in Chromium, on a phone."""

# ruff: noqa: RUF001 - the page uses typographic quotes

import pytest
from playwright.sync_api import expect

from scorekeeper.match.changes import Agreed
from scorekeeper.rules.house_rules import HouseRules
from tests.webui.page.steps import NAMES, PHOTO, alerted, closed, gives, tap, totals, visit_screen
from tests.webui.page.test_screens import DEVICES, Looker
from tests.webui.photographed import spread
from webui.live.actions import GoOut, Start
from webui.storage.settings import ScoringMode


@pytest.fixture
def page(visit, room):
    room.camera.play_by(ScoringMode.TAPS)
    room.session.act(Start(NAMES))
    room.session.act(GoOut(0))
    return visit(**DEVICES["phone"])


def send(page, vision_parts, names, label=None):
    """To the count, or else by the buttons with this label."""
    vision_parts.readings = spread(names)
    if label:
        page.get_by_role("group", name=label).get_by_label("Choose a photo").set_input_files(PHOTO)
    else:
        page.get_by_label("Gallery").last.set_input_files(PHOTO)


def test_each_doubt_shows_its_own_crop_and_goes_with_one_tap(page, vision_parts):
    look, doubts = Looker(page, "phone"), page.locator(".doubt-line")
    send(page, vision_parts, "KS 2D? 7S? JK ??")
    expect(doubts.locator(".crop image")).to_have_count(4)
    assert len({crop.get_attribute("transform") for crop in doubts.locator(".crop g").all()}) == 4
    expect(page.locator(".marked-photo path.doubted")).to_have_count(4)
    expect(doubts.filter(has_text="7 clearly").locator(".card-button")).to_have_count(3)
    look.at("photo-doubts", "A joker was seen and is not counted")
    tap(page, "Leave it out: the 2 of diamonds")
    gives(page, 17)
    expect(doubts).to_have_count(3)
    tap(page, "It is the 7 of spades", "Leave it out: the joker")
    expect(doubts).to_have_count(1)
    tap(page, "Another card: the unnamed card", "4 of clubs")
    expect(doubts).to_have_count(0)
    tap(page, "Give North 21 points")
    totals(page, 21, 0, 0)
    assert not look.faults


def test_each_player_has_their_own_photo_and_a_mended_card_stays_mended(page, vision_parts):
    look, rows = Looker(page, "phone"), page.locator(".count-points")
    tap(page, "East’s cards")
    send(page, vision_parts, "10D 9C")
    gives(page, 19)
    tap(page, "East’s cards", "Change the 9 of clubs", "8 of spades", "South’s cards")
    send(page, vision_parts, "5H 10D")
    expect(rows).to_have_text(["18", "5"])
    look.at("two-photos", "is in the count already")
    tap(page, "Leave it out: the 10 of diamonds", "East’s cards")
    send(page, vision_parts, "10D 9C")
    look.at("photo-again", "What does the photo show?")
    tap(page, "All of East’s cards, afresh")
    expect(rows).to_have_text(["18", "5"])
    tap(page, "Whose cards?", "East")
    closed(page)
    expect(rows).to_have_text(["23"])
    tap(page, "Clear the count")
    gives(page, 0)
    expect(page.locator(".marked-photo")).to_have_count(0)
    assert not look.faults


def test_the_checker_judges_again_after_a_correction_or_a_change_of_rules(page, vision_parts, room):
    look, match = Looker(page, "phone"), room.session.state.log.match
    visit_screen(page, "Checker")
    send(page, vision_parts, "QS KS KS", "Check a photo")
    look.at("checked-photo", "the second was seen and is not counted")
    expect(page.locator(".verdict")).to_contain_text("Cannot tell yet")
    tap(page, "Another card: the king of spades", "ace of spades")
    expect(page.locator(".verdict")).to_contain_text("Aces are low")
    expect(page.locator(".rules-used")).to_contain_text("Q-K-A is not")
    expect(page.locator(".doubt-line")).to_have_count(0)
    room.session.act(Agreed(match.goal, HouseRules(ace_high_too=True)))
    expect(page.locator(".verdict")).to_contain_text("A run:")
    expect(page.locator(".rules-used")).to_contain_text("An ace is high or low")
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


def test_a_second_tap_answers_no_other_doubt_and_removes_no_other_photo(page, vision_parts):
    send(page, vision_parts, "2D? 7S?")
    assert pauses_taps(page, "Leave it out: the 2 of diamonds", ".photos")
    send(page, vision_parts, "5H")
    tap(page, "Only the cards of East and South")
    expect(page.locator(".marked-photo")).to_have_count(2)
    assert pauses_taps(page, "Remove this photo", ".photos")
    assert pauses_taps(page, "Clear the count", ".photos")
    visit_screen(page, "Checker")
    send(page, vision_parts, "2D? 7S?", "Check a photo")
    assert pauses_taps(page, "It is the 2 of diamonds", ".photos")


def test_teaching_says_when_it_read_nothing_and_a_second_tap_names_no_other_card(page, vision_parts):
    page.evaluate("location.hash = 'teach'")
    send(page, vision_parts, "", "Read a photo")
    alerted(page, "No new card was read")
    send(page, vision_parts, "2D? 7S?", "Read a photo")
    assert pauses_taps(page, "2 of diamonds", ".deck-marks")


@pytest.mark.parametrize("rank", ["jack", "queen"])
def test_one_tap_says_what_every_v_is(page, vision_parts, rank):
    send(page, vision_parts, "VH VS")
    tap(page, f"It is the {rank} of hearts")
    expect(page.locator(".count-summary").get_by_role("img", name=f"{rank} of spades")).to_be_visible()
    expect(page.locator(".doubt-line")).to_have_count(0)


def test_one_tap_counts_a_card_that_only_reads_like_one_that_was_removed(page, vision_parts):
    send(page, vision_parts, "KS 4D?")
    tap(page, "Leave it out: the 4 of diamonds")
    gives(page, 10)
    send(page, vision_parts, "4D 5S")
    tap(page, "Everybody’s cards, afresh")
    gives(page, 5)
    tap(page, "It is the 4 of diamonds")
    gives(page, 9)
    expect(page.locator(".doubt-line")).to_have_count(0)


def test_a_name_is_in_the_middle_of_a_card_that_no_other_covers(page, vision_parts):
    vision_parts.readings = spread("KS 2D 3D 4D 5D 6D 7D")[::6]
    page.get_by_label("Gallery").set_input_files(PHOTO)
    name, card = (page.locator(f".marked-photo {part}").first.bounding_box() for part in (".name", "path"))
    assert name["x"] + name["width"] / 2 == pytest.approx(card["x"] + card["width"] / 2, abs=3)


def test_the_checkers_clear_button_shares_a_line_with_its_heading(page):
    visit_screen(page, "Checker")
    heading = page.get_by_role("heading", name="Is it a meld?").bounding_box()
    clear = page.get_by_role("button", name="Clear").bounding_box()
    assert clear["y"] < heading["y"] + heading["height"] / 2 < clear["y"] + clear["height"]
