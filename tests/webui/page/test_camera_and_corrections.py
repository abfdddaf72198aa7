"""The camera and the players on one hand, in Chromium, with the real tracker."""

# ruff: noqa: RUF001 - the page has a multiplication sign

import pytest
from playwright.sync_api import expect

from tests.webui.page.steps import alerted, headline, key_in, tap, totals
from tests.webui.scripted_hand import EASTS, SOUTHS


@pytest.fixture
def room(table):
    return table.server.room


def counted(page, text):
    expect(page.locator(".equation")).to_have_text(text)


def test_undo_after_the_next_deal_reopens_the_count_as_it_was_banked(table, visit):
    table.play(table.first_turns, table.next_deal)
    page = visit()
    totals(page, 176, 0, 0)
    for taken_back in ("the deal", "176 points to North"):
        tap(page, "Undo")
        alerted(page, f"Took back {taken_back}")
    table.wait(10)
    expect(page.locator(".notice")).to_contain_text("not on the table")
    counted(page, "88 × 2 = 176")
    totals(page, 0, 0, 0)
    tap(page, "Give North 176 points")
    totals(page, 176, 0, 0)


def test_end_the_hand_with_faint_cards_is_a_rummy(table, visit):
    table.play(table.first_turns, table.north_melds)
    page = visit()
    expect(page.locator(".card.faint")).to_have_count(7)
    tap(page, "End the hand", "North")
    headline(page, "North goes rummy!")
    table.play(table.north_discards, table.losers_show)
    counted(page, "88 × 2 = 176")
    expect(page.get_by_text("Every card is accounted for.")).to_be_visible()


def test_a_count_that_was_tapped_in_outlasts_the_cameras_return(table, visit):
    table.play(table.first_turns, table.south_plays)
    table.lose_camera()
    page = visit()
    tap(page, "End the hand", "North")
    tap(page, "Yes: a rummy, for double")
    headline(page, "North goes rummy!")
    key_in(page, East=EASTS, South=SOUTHS)
    counted(page, "88 × 2 = 176")
    table.play(table.north_melds, table.losers_show)
    table.screen.post("camera/choose", source="1")
    table.watched = True
    table.wait(8)
    counted(page, "88 × 2 = 176")
    table.next_deal()
    totals(page, 176, 0, 0)
