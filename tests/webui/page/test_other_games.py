"""A whole match of Rommé, Kalooki, Indian Rummy and Contract Rummy at 360 pixels, shared and found again."""

# ruff: noqa: RUF001 - the page uses typographic quotes and signs

import io
import re

import pytest
from PIL import Image
from playwright.sync_api import expect

from scorekeeper.rules.cards import parse_card
from scorekeeper.rules.games import GAMES
from scorekeeper.rules.goal import Goal, GoalKind
from tests.scorekeeper.game_records import events
from tests.webui.page.looks import faults_of
from tests.webui.page.steps import (
    PHOTO,
    alerted,
    closed,
    headline,
    key_in,
    more_choices,
    numbers_are_read,
    tap,
    totals,
    visit_screen,
)
from tests.webui.page.test_count import TOO_SMALL
from tests.webui.page.test_games import add, start
from tests.webui.photographed import spread
from vision.hand_report import is_report
from webui.live.actions import Bank, GoOut, Start, TurnUp
from webui.live.counting import KeyIn

CLUB = "<b>Club</b> & co/1"


@pytest.fixture
def phone(visit):
    return visit(viewport={"width": 360, "height": 740}, refusals=[400])


def set_up(page, game, *names):
    start(page, game, *names)
    more_choices(page)
    page.get_by_label("Group, such as").fill(CLUB)


def share_and_find(page, game, *places):
    """`places` are the names and totals, from first to last."""
    headline(page, f"{places[0][0]} wins")
    tap(page, "Share the result")
    lines = [
        f"{place} {name}: {total}"
        for place, (name, total) in zip(("1st", "2nd", "3rd"), places, strict=False)
    ]
    text = page.get_by_label("The result as text").input_value()
    assert text.startswith(f"{game} · {CLUB}\n") and "\n".join(lines) in text and "Best hand: " in text
    with page.expect_download() as saved:
        tap(page, "Save the picture", role="link")
    picture = Image.open(io.BytesIO(saved.value.path().read_bytes())).convert("RGB")
    first_players_line = (0x1D, 0x6F, 0xB8)
    assert {colour: count for count, colour in picture.getcolors(1 << 24)}[first_players_line] > 2000
    assert faults_of(page, f"share-{game}", ["phone"]) == []
    tap(page, "Close")
    visit_screen(page, "See the season")
    expect(page.locator(".season [aria-pressed=true]")).to_have_text([CLUB, game, "This year"])
    expect(page.locator(".records tbody tr").first).to_contain_text(f"1. {places[0][0]}1 of 1")
    expect(page.locator(".evening a")).to_contain_text(f"{game} · {CLUB}")


@pytest.mark.parametrize(("game", "minimum", "joker"), [("Rommé", 40, 20), ("Kalooki", 51, 25)])
def test_a_game_with_an_opening_minimum(phone, game, minimum, joker):
    set_up(phone, game, "North", "East")
    phone.get_by_label("Points that end the match").fill("100")
    phone.get_by_text("House rules").click()
    tap(phone, "A flat charge", "Start the match")
    expect(phone.get_by_text(f"First melds must be worth {minimum}.")).to_be_visible()
    tap(phone, "East")
    add(phone, "North", "JK A")
    tap(phone, "Write down the scores", "North", "East: Never opened", "Write down the scores")
    share_and_find(phone, game, ("North", joker + 11), ("East", 100))


def test_the_button_scores_a_drop_that_is_on_its_way_and_leaves_one_player(phone, room):
    room.session.act(Start(("North", "East"), rules=GAMES["indian"].usual))
    room.session.act(TurnUp(parse_card("3S")))
    phone.reload()
    slow = []
    phone.route("**/api/act", lambda route: slow.append(route))
    tap(phone, "East: Drop", "Write down the scores")
    phone.unroute("**/api/act")  # which lets the held request go on
    totals(phone, 0, 20)


def test_an_indian_pool_with_a_hand_from_a_photo(phone, vision_parts, visit, url):
    set_up(phone, "Indian Rummy", "North", "East", "South")
    expect(phone.get_by_text("The camera cannot follow this game")).to_be_visible()
    tap(
        phone,
        "Pool 101",
        "Start the match",
        "South: Drop",
        "Name the cut card",
        "3 of spades",
        "East’s cards",
    )
    vision_parts.readings = spread("4H 5H 6H 9S 10S JK KC KD KS AS 2D 7C 8D")
    phone.locator(".dock").get_by_label("Photo").set_input_files(PHOTO)
    east = phone.locator(".count-row").nth(1)
    expect(east.locator(".chips small")).to_have_text(["Pure run", "Run", "Set", "Deadwood 27"])
    tap(phone, "North: Show")
    expect(phone.locator(".count-points")).to_have_text(["0", "27", "20"])
    assert faults_of(phone, "indian-count", ["phone"]) == [] == phone.evaluate(TOO_SMALL)
    tap(phone, "Write down the scores")
    totals(phone, 0, 27, 20)
    tap(phone, "East: Wrong show", "South: Middle drop", "Write down the scores", "East buys back in at 61")
    totals(phone, 0, 61, 60)
    tap(phone, "East: Middle drop", "South: Wrong show", "Write down the scores")
    share_and_find(phone, "Indian Rummy", ("North", 0), ("East", 101), ("South", 140))
    phone.locator(".evening a").click()
    tap(phone, "Open hand 1")
    expect(phone.locator(".review figcaption")).to_have_text(["Pure run", "Run", "Set", "Deadwood 27"])
    expect(phone.locator(".review .marked-photo img")).to_be_visible()
    television = visit(f"{url}#tv")
    expect(television.locator(".standing span")).to_have_text(["1st North", "2nd East", "3rd South"])


def test_a_double_tap_on_a_mark_leaves_it_on_and_undo_names_it(phone):
    set_up(phone, "Indian Rummy", "North", "East", "South")
    tap(phone, "Start the match", "North: Wrong show")
    wrong_show = phone.get_by_role("button", name="North: Wrong show")
    expect(wrong_show).to_have_attribute("aria-pressed", "true")
    place = wrong_show.bounding_box()
    phone.mouse.click(place["x"] + place["width"] / 2, place["y"] + place["height"] / 2)
    tap(phone, "Undo")
    alerted(phone, re.compile("Took back North.s wrong show"))


def test_a_photos_question_comes_into_view_on_a_small_phone(phone, vision_parts):
    set_up(phone, "Indian Rummy", "North", "East", "South", "West")
    tap(phone, "Start the match", "West’s cards")
    vision_parts.readings = spread("4H 5H 6H 9S 10S JK KC KD KS AS 2D? 7C 8D")
    phone.locator(".dock").get_by_label("Photo").set_input_files(PHOTO)
    expect(phone.locator(".questions p").first).to_be_in_viewport()


def test_the_checker_judges_thirteen_cards_as_a_show(phone, room, vision_parts):
    room.session.act(Start(("North", "East"), rules=GAMES["indian"].usual))
    room.session.act(TurnUp(parse_card("3S")))
    visit_screen(phone, "Checker")
    expect(phone.get_by_text("rules of Indian Rummy")).to_be_visible()
    for cards, verdict, last_group in (
        ("4H 5H 6H 9S 10S JK KC KD KS AS 2D 7C 8D", "Not a valid show, and it costs 27", "Deadwood 27"),
        ("2H 3H 4H 9S 10S 3D KC KD KS 7C 7D 7H 7S", "A valid show", "Set"),
    ):
        vision_parts.readings = spread(cards)
        phone.get_by_label("Check a photo").set_input_files(PHOTO)
        expect(phone.locator(".verdict .lead")).to_contain_text(verdict)
        expect(phone.locator(".verdict .card")).to_have_count(13)
        expect(phone.locator(".verdict figcaption").last).to_have_text(last_group)


def test_a_result_is_copied_and_handed_to_another_app(visit, room):
    for action in (Start(("Ann", "Bo"), goal=Goal(GoalKind.HANDS, 1)), GoOut(0), KeyIn(1, 12), Bank()):
        room.session.act(action)
    page = visit(permissions=["clipboard-read"])
    page.evaluate(
        """() => {
            navigator.canShare = () => true;
            navigator.share = async ({ text, files: [file] }) => {
                if (window.sent) throw new DOMException("", "NotAllowedError");
                window.sent = [text, file.type, file.size > 1000];
            };
        }"""
    )
    tap(page, "Share the result", "Copy the text")
    alerted(page, "The text is copied")
    text = page.evaluate("navigator.clipboard.readText()")
    assert "1st Ann: 12\n2nd Bo: 0" in text
    tap(page, "Send…")
    assert page.evaluate("window.sent") == [text, "image/png", True]
    tap(page, "Send…")
    alerted(page, "save the picture instead")


def test_contract_rummy_with_an_edited_list(phone, visit, url):
    set_up(phone, "Contract Rummy", "North", "East", "South")
    phone.get_by_text("House rules").click()
    phone.get_by_label("Hand 2: runs").select_option("2")
    assert faults_of(phone, "contracts", ["phone"]) == []
    tap(phone, *["Remove hand 3"] * 5, "Start the match")
    television = visit(f"{url}#tv")
    for contract in ("two sets of three", "one set of three and two runs of four"):
        for page in (phone, television):
            expect(page.locator(".contract")).to_contain_text(contract)
        tap(phone, "East")
        key_in(phone, North=30, South=45)
        tap(phone, "Write down the scores")
    share_and_find(phone, "Contract Rummy", ("East", 0), ("North", 60), ("South", 90))


def test_a_followed_hand_steps_through_its_turns(phone, room, vision_parts):
    room.session.act(Start(("North", "East")))
    room.camera.choose("0")
    record = """East meld 5H 6H 7H  discard 2C
        North lay-off 8H on 0  discard 4D
        East meld 3C 3D 3S 3H  meld JS QS KS  discard 9D
        count 2D"""
    vision_parts.see(room, events(record))
    with phone.expect_download() as saved:
        tap(phone, "Report this hand", role="link")
    assert (saved.value.suggested_filename, is_report(saved.value.path())) == ("rummycam-report.zip", True)
    room.session.act(Bank())
    visit_screen(phone, "Score")
    phone.get_by_role("cell", name="2").first.click()
    tap(phone, "Deal")
    for words, cards in (("East melded", 3), ("North laid off", 4), ("East melded", 11)):
        tap(phone, "Next")
        expect(phone.locator(".review .lead")).to_contain_text(words)
        expect(phone.locator(".review .card")).to_have_count(cards)
    assert faults_of(phone, "review", ["phone"]) == []
    tap(phone, "Next")
    with phone.expect_download() as saved:
        tap(phone, "Report this hand", role="link")
    assert is_report(saved.value.path())
    tap(phone, "Edit this hand")
    expect(phone.get_by_role("heading", name="Edit hand 1")).to_be_visible()


def test_an_added_result_starts_on_the_game_in_play_and_outlasts_a_reload_until_it_is_saved(phone, room):
    room.session.act(Start(("Ann", "Bo"), rules=GAMES["gin"].usual))
    phone.reload()
    visit_screen(phone, "History")
    visit_screen(phone, "Add a result")
    expect(phone.get_by_role("button", name="Gin", exact=True)).to_have_attribute("aria-pressed", "true")
    tap(phone, "Ann", "Bo")
    key_in(phone, **{"Ann ended on": 40, "Bo ended on": 125})
    numbers_are_read(phone)
    phone.reload()
    tap(phone, "Save the result")
    expect(phone.locator(".placings li")).to_have_text(["1stBo125", "2ndAnn40"])
    phone.reload()
    visit_screen(phone, "History")
    visit_screen(phone, "Add a result")
    expect(phone.get_by_label("Player 1")).to_have_value("")


def test_a_result_is_added_afterwards_and_a_match_is_given_another_date(phone, room):
    room.session.act(Start(("Ann", "Bo")))
    visit_screen(phone, "Score")
    tap(phone, "Group, date and note")
    phone.get_by_label("Date", exact=True).fill("2020-03-07")
    phone.get_by_label("Note", exact=True).fill("<i>At Bo’s</i>")
    tap(phone, "Save")
    closed(phone)
    visit_screen(phone, "History")
    visit_screen(phone, "Add a result")
    tap(phone, "Ann", "Bo", "Gin")
    key_in(phone, **{"Ann ended on": 40, "Bo ended on": "100+25"})
    phone.get_by_label("Date", exact=True).fill("2020-03-07")
    assert faults_of(phone, "add-result", ["phone"]) == []
    tap(phone, "Save the result")
    expect(phone.locator(".placings li")).to_have_text(["1stBo125", "2ndAnn40"])
    visit_screen(phone, "History")
    expect(phone.locator(".evening h3")).to_have_text([re.compile("March 7, 2020")])
    expect(phone.locator(".evening a", has_text="<i>At Bo’s</i>")).to_have_count(1)
    expect(phone.locator(".records thead")).not_to_contain_text("Rummies")
    assert faults_of(phone, "season", ["phone"]) == []
    phone.get_by_label("From").fill("2020-03-08")
    expect(phone.get_by_text("No match fits")).to_be_visible()
