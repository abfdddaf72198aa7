"""Putting the names right on the page, in Chromium, when nobody chose a dealer."""

# ruff: noqa: RUF001 - the page has typographic quotes

from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.webui.lockstep import Lockstep
from tests.webui.page.steps import headline, tap, totals
from tests.webui.scripted_hand import ScriptedHand


@pytest.fixture
def table(tmp_path):
    with closing(Lockstep(tmp_path)) as server:
        yield ScriptedHand(server, dealer=None)


@pytest.fixture
def room(table):
    return table.server.room


def test_correcting_a_turn_that_is_really_wrong_gives_the_hand_to_the_right_player(table, visit):
    table.play(table.first_turns, table.east_discards)
    page = visit()
    headline(page, "North’s turn")
    page.get_by_role("region", name="South").locator(".plate").click()
    tap(page, "It is South’s turn")
    headline(page, "South’s turn")
    table.play(table.south_plays, table.losers_show)
    headline(page, "North goes rummy!")
    expect(page.get_by_text("Every card is accounted for.")).to_be_visible()
    tap(page, "Give North 176 points")
    totals(page, 176, 0, 0)
