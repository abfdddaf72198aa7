"""On the page, in Chromium: what keeps a tap from losing work, and players as people."""

# ruff: noqa: RUF001 - the page uses typographic quotes

import re

import pytest
from playwright.sync_api import expect

from scorekeeper.storage.database import StoreDamaged
from scorekeeper.storage.store import Store
from tests.webui.evening import Screen
from tests.webui.page.steps import (
    PHOTO,
    alerted,
    closed,
    headline,
    more_choices,
    numbers_are_read,
    tap,
    totals,
    visit_screen,
)
from tests.webui.stand_ins import reading, until


@pytest.fixture
def other(room):
    """Another screen."""
    screen = Screen(room)
    screen.post("settings", way="taps")
    return screen


WHAT_A_TAP_WOULD_HIT = """heading => new Promise(found => {
    const look = () => {
        if (!document.querySelector("h1").textContent.includes(heading)) return;
        const hit = [...document.querySelectorAll(".felt .button")].filter(button => {
            const { x, y, width, height } = button.getBoundingClientRect();
            return button.contains(document.elementFromPoint(x + width / 2, y + height / 2));
        });
        found(hit.map(button => button.textContent));
    };
    new MutationObserver(look).observe(document.body, { subtree: true, childList: true });
})"""


def test_a_second_tap_finds_nothing_to_land_on(visit, other):
    other.start(hands=2)
    other.count("North", 9)
    page = visit()
    for name, heading in (("^Give", "Who went out?"), ("^East$", "East goes out"), ("^Give", "North wins")):
        if heading == "North wins":
            tap(page, "0")
        page.evaluate(f"heading => {{ window.hit = ({WHAT_A_TAP_WOULD_HIT})(heading); }}", heading)
        tap(page, re.compile(name))
        assert page.evaluate("hit") == []
    tap(page, "Rematch")
    totals(page, 0, 0)


def test_an_editor_closes_when_another_match_takes_the_table(visit, url, other):
    other.start()
    other.win("North", 30)
    page = visit(f"{url}#score")
    tap(page, "Edit hand 1")
    expect(page.get_by_role("dialog")).to_be_visible()
    other.start(("West", "North"))
    closed(page)
    alerted(page, "The last match is put aside")


@pytest.mark.parametrize(
    ("choice", "winner"), [("Write down 60 for East and end", "East"), ("Drop the hand and end", "North")]
)
def test_ending_the_match_offers_to_bank_or_drop_the_hand(visit, url, other, choice, winner):
    other.start()
    other.win("North", 30)
    other.count("East", 60)
    page = visit(f"{url}#settings")
    tap(page, "End it now")
    expect(page.get_by_role("dialog")).to_contain_text("has counted 60 for East")
    tap(page, choice)
    headline(page, f"{winner} wins")


def test_the_chart_prints_dark_to_the_highest_total_with_every_line_different(visit, url, other):
    other.start([*"ABCDEF"], total=100)
    other.win("A", 20)
    other.act("reseat", players=[*"GBCDEF"], dealer=0)
    other.count("G", 190)
    other.act("go_out", winner=0, rummy=True)
    other.act("bank")
    page = visit(f"{url}#score", color_scheme="dark")
    headline(page, "Score sheet")
    page.emulate_media(media="print")
    styles = (
        "lines => lines.map(line => [getComputedStyle(line).stroke, getComputedStyle(line).strokeDasharray])"
    )
    lines = page.locator(".chart > svg polyline").evaluate_all(styles)
    assert len({dashes for _, dashes in lines}) == 7
    assert all(max(map(int, re.findall(r"\d+", colour))) <= 160 for colour, _ in lines)
    assert page.locator(".chart text", has_text="380").bounding_box()["height"] >= 12


def test_history_follows_another_screen(visit, url, other):
    other.start()
    page = visit(f"{url}#history")
    expect(page.locator(".matches .results")).to_have_text("North 0East 0")
    other.win("East", 17)
    expect(page.locator(".matches .results")).to_have_text("North 0East 17")


def test_the_host_is_asked_before_a_new_match_and_regulars_take_one_tap(visit, url, other):
    other.start(("West", "South"))
    playing = other.start()
    page = visit(f"{url}#new")
    tap(page, "Start the match")
    expect(page.get_by_role("dialog")).to_contain_text("The match of North and East is unfinished")
    assert other.page["match"]["id"] == playing
    tap(page, "Cancel", "East", "West", "South")
    more_choices(page)
    page.get_by_label("South starts on").fill("30")
    tap(page, "Start the match", "Put it aside")
    headline(page, "Who went out?")
    assert other.totals == {"North": 0, "West": 0, "South": 30}
    visit_screen(page, "Score")
    expect(page.get_by_role("row").nth(1)).to_have_text("Start––30")


def test_a_player_is_renamed_given_a_start_merged_and_parted_again(visit, other):
    other.start(("Nora", "South"))
    other.start(("Nroth", "East"))
    other.win("Nroth", 35)
    page = visit()
    tap(page, "Seats", "Name and starting score: Nroth")
    page.get_by_label("Name", exact=True).fill("North")
    tap(page, "Rename", "Name and starting score: East")
    page.get_by_label("Starting score", exact=True).fill("-5")
    tap(page, "Set it")
    totals(page, 35, "\N{MINUS SIGN}5")
    tap(page, "Name and starting score: North")
    visit_screen(page, "Their record")
    tap(page, "Merge…", "Nora", "Merge them")
    headline(page, "Nora")
    expect(page.locator(".matches li")).to_have_count(2)
    tap(page, "Part them again")
    expect(page.locator(".matches li")).to_have_count(1)


def test_a_deleted_match_is_put_back_from_the_bin(visit, url, other):
    id = other.start()
    other.win("North", 30)
    page = visit(f"{url}#match/{id}")
    tap(page, "Delete")
    expect(page.get_by_role("dialog")).to_contain_text("North and East, with its 1 hand, goes to the bin")
    tap(page, "Delete the match", "Put the match back")
    expect(page.get_by_role("link", name="North 30")).to_be_visible()


def test_a_lesson_outlasts_a_reload_and_asks_before_it_takes_a_decks_name(visit, url, other, vision_parts):
    page = visit(refusals=[400])
    for card in ("AS", "KH"):
        other.post("decks/use", name=None)
        vision_parts.readings = [reading(card)]
        page.goto(f"{url}#teach")
        page.get_by_label("Read a photo").set_input_files(PHOTO)
        expect(page.get_by_text("1 of 52 read")).to_be_visible()
        page.reload()
        expect(page.get_by_text("1 of 52 read")).to_be_visible()
        tap(page, "Save the deck", *(["Add to it"] if card == "KH" else []))
        headline(page, "Settings")
    assert vision_parts.deck.known == {"AS", "KH"}
    other.room.archive.note({"deck:Our deck": b"PK"})
    other.room.session.touch()
    visit_screen(page, "History")
    expect(page.locator(".notice")).to_contain_text("This taught deck is damaged")


def test_an_open_editor_does_not_save_over_a_hand_that_has_changed(visit, url, other):
    other.start()
    other.win("North", 9)
    page = visit(f"{url}#score", refusals=[400])
    tap(page, "Edit hand 1")
    other.act("undone")
    other.win("East", 50)
    expect(page.get_by_role("row", include_hidden=True).last).to_contain_text("50")
    tap(page, "Save 9 for North")
    alerted(page, "has changed since you opened it")
    assert other.totals == {"North": 0, "East": 50}


def test_set_up_follows_a_rename_and_keeps_what_was_typed(visit, url, other):
    other.start(("North", "East", "South", "West"), hands=1)
    other.win("North", 9)
    page = visit(f"{url}#new")
    more_choices(page)
    page.get_by_label("West starts on").fill("15")
    page.get_by_label("Player 4").fill("Wes")
    page.get_by_role("button", name="Remove seat 2").dblclick()
    other.post("player/rename", id=other.id_of("North"), name="Mama")
    expect(page.get_by_label("Player 1")).to_have_value("Mama")
    tap(page, "Start the match")
    totals(page, 0, 0, 15)
    assert other.totals == {"Mama": 0, "South": 0, "Wes": 15}


def test_a_starting_score_that_is_still_being_read_stays_with_its_player_when_a_seat_goes(visit, url, other):
    other.start(("North", "East", "South", "West"), hands=1)
    other.win("North", 9)
    page, slow = visit(f"{url}#new"), []
    page.route("**/api/number?*", lambda route: slow.append(route))
    more_choices(page)
    page.get_by_label("South starts on").fill("15")
    page.get_by_role("button", name="Remove seat 2").dblclick()
    page.unroute("**/api/number?*")  # which lets the held request go on
    expect(page.get_by_label("Player 2")).to_have_value("South")
    tap(page, "Start the match")
    totals(page, 0, 15, 0)
    assert slow


def test_set_up_outlasts_a_reload_but_not_another_match(visit, url, other):
    page = visit(f"{url}#new")
    page.get_by_label("Player 1").fill("Ann")
    page.get_by_label("Player 2").fill("Bo")
    more_choices(page)
    page.get_by_label("Bo starts on").fill("15")
    numbers_are_read(page)
    page.reload()
    expect(page.get_by_label("Player 1")).to_have_value("Ann")
    tap(page, "Start the match")
    totals(page, 0, 15)
    other.start(("North", "East"), hands=1)
    page.goto("about:blank")
    page.goto(f"{url}#new")
    expect(page.get_by_label("Player 1")).to_have_value("North")


def test_a_rename_asks_before_it_changes_past_matches_and_keeps_a_typed_starting_score(visit, other):
    other.start(hands=1)
    other.win("North", 9)
    other.start()
    page = visit()
    tap(page, "Seats", "Name and starting score: North")
    page.get_by_label("Starting score", exact=True).fill("10")
    page.get_by_label("Name", exact=True).fill("Gran")
    tap(page, "Rename")
    expect(page.get_by_text("in past matches too")).to_be_visible()
    assert other.totals == {"North": 10, "East": 0}
    tap(page, "Rename everywhere")
    expect(page.locator(".seating")).to_contain_text("Gran")


def test_doing_without_the_backup_is_confirmed_first(visit, room, other, monkeypatch):
    def damaged_once(*_):
        monkeypatch.undo()
        raise StoreDamaged("it is damaged")

    other.start()
    page = visit()
    until(room.archive.folder.backup.exists)
    monkeypatch.setattr(Store, "write", damaged_once)
    other.count("North", 9)
    tap(page, "Carry on without it")
    expect(page.get_by_text("will not offer the backup again")).to_be_visible()
    assert other.page["host"]["damaged"]
    tap(page, "Do without it")
    expect(page.locator(".notice")).to_have_count(0)
