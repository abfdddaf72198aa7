"""A whole match of each game on the page, on a phone 360 pixels wide."""

# ruff: noqa: RUF001 - the page uses typographic quotes and signs

import re

import pytest
from playwright.sync_api import expect

from scorekeeper.rules.cards import SUIT_WORDS, parse_cards
from scorekeeper.rules.house_rules import HouseRules, Scoring
from tests.scorekeeper.game_records import NAMES, events
from tests.webui.page.looks import PICTURES, faults_of
from tests.webui.page.steps import (
    PHOTO,
    box,
    closed,
    headline,
    key_in,
    more_choices,
    tap,
    totals,
    visit_screen,
)
from tests.webui.photographed import spread
from tests.webui.test_held_cards import HEAR_SPEECH
from webui.live.actions import Enter, GoOut, Start
from webui.live.counting import AddCards
from webui.storage.settings import ScoringMode


@pytest.fixture
def phone(visit):
    return visit(viewport={"width": 360, "height": 740}, refusals=[400])


def start(page, game, *names):
    tap(page, game)
    for seat, name in enumerate(names, 1):
        if seat > 2:
            tap(page, "Add a player")
        page.get_by_label(f"Player {seat}").fill(name)


def add(page, name, cards, side=None):
    """By the keypad, with a tap on each card's suit where the keypad has suits."""
    tap(page, f"{name}’s cards", *([side] if side else []))
    for card in parse_cards(cards, ranks_alone=True):
        tap(page, *([SUIT_WORDS[card.suit]] if card.suit in SUIT_WORDS else []), card.spoken)
    tap(page, "Hide the keypad")


def fits(page, name):
    if PICTURES:
        assert faults_of(page, f"games-{name}") == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 360, name


def test_rummy_with_named_house_rules_a_knock_out_and_a_buy_in(phone):
    start(phone, "Rummy", "North", "East", "South")
    more_choices(phone)
    phone.get_by_text("House rules").click()
    tap(phone, "Count against them: lowest wins")
    phone.get_by_label("Knock-out").click()
    phone.get_by_role("group", name="Decks").get_by_role("button", name="2").click()
    phone.get_by_label("Jokers, in all").fill("2")
    phone.get_by_label("Points that put a player out").fill("50")
    tap(phone, "Name these rules")
    phone.get_by_label("A name for these rules").fill("Granny’s")
    tap(phone, "Keep these rules")
    closed(phone)
    fits(phone, "set-up")
    tap(phone, "Gin", "Granny’s", "Start the match")
    headline(phone, "Who went out?")
    tap(phone, "North")
    add(phone, "East", "Q Q JK K 5 2")
    tap(phone, "East’s cards", "Change the 2", "It is South’s")
    expect(phone.locator(".count-points")).to_have_text(["50", "2"])
    fits(phone, "penalty")
    tap(phone, "Write down the scores")
    expect(phone.locator(".standings")).to_contain_text("East (out)")
    fits(phone, "out")
    tap(phone, "East buys back in at 2")
    totals(phone, 0, 2, 2)
    tap(phone, "South")
    key_in(phone, North=60, East=70)
    tap(phone, "Write down the scores")
    headline(phone, "South wins")
    visit_screen(phone, "Score")
    expect(phone.locator(".sheet")).to_contain_text("East bought back in at 2.")
    fits(phone, "penalty-sheet")
    visit_screen(phone, "Our rules")
    expect(phone.locator(".rule-book")).to_contain_text("Two decks, with 2 jokers.")
    fits(phone, "rules")
    phone.emulate_media(media="print")
    expect(phone.get_by_role("button", name="Print")).to_be_hidden()
    expect(phone.get_by_text("Whoever reaches 50 is out")).to_be_visible()
    phone.emulate_media(media="screen")
    phone.evaluate("location.hash = 'new'")
    expect(phone.get_by_text("Out at 50")).to_be_visible()


def test_a_large_table_sees_the_decks_and_jokers_that_it_will_play_with(room, phone):
    start(phone, "500 Rummy", *NAMES)
    phone.get_by_text("House rules").click()
    decks = phone.get_by_role("group", name="Decks").get_by_role("button")
    expect(decks).to_have_text(["2", "3"])
    expect(phone.get_by_label("Jokers, in all")).to_have_value("4")
    phone.get_by_label("Jokers, in all").fill("0")
    tap(phone, "Start the match")
    headline(phone, "Hand 1")
    assert (room.session.state.hand.rules.decks, room.session.state.hand.rules.jokers) == (2, 0)
    visit_screen(phone, "Settings")
    phone.get_by_text("House rules").click()
    expect(decks).to_have_text(["2", "3"])


def test_the_tap_after_typing_a_rule_lands_where_it_was_aimed(phone):
    phone.get_by_text("House rules").click()
    phone.get_by_label("Jokers, in all").fill("2")
    tap(phone, "Void the hand")
    expect(phone.get_by_role("button", name="Void the hand")).to_have_attribute("aria-pressed", "true")


def test_gin_shows_the_arrangement_that_was_scored_and_its_bonuses(phone, vision_parts):
    start(phone, "Gin", "North", "South")
    tap(phone, "Start the match")
    headline(phone, "Who knocked?")
    tap(phone, "North")
    vision_parts.readings = spread("7H 8H 9H KS KD KC 2C 2D 3S AS")
    tap(phone, "North’s cards")
    phone.get_by_label("Photo").set_input_files(PHOTO)
    expect(phone.locator(".count-summary .chips")).to_have_count(3)
    add(phone, "South", "10H JH KH 4C 5C 6C QD QS 9C 3D")
    roles = ["Meld", "Meld", "Deadwood 8", "Meld", "Laid off", "Deadwood 32"]
    expect(phone.locator(".count-summary small")).to_have_text(roles)
    fits(phone, "gin")
    tap(phone, "Give North 24 points", "North")
    key_in(phone, North=0, South=51)
    tap(phone, "Give North 76 points")
    headline(phone, "North wins")
    totals(phone, 100 + 200 + 50, 0)
    visit_screen(phone, "Score")
    expect(phone.get_by_role("row", name="Shutout bonus")).to_contain_text("200")
    fits(phone, "gin-sheet")
    tap(phone, "Edit hand 1")
    expect(phone.locator("dialog .arrangement figcaption")).to_have_text(roles)


def test_500_offers_no_camera_and_scores_below_nought(phone):
    start(phone, "500 Rummy", "North", "South")
    expect(phone.get_by_role("heading", name="The camera")).to_have_count(0)
    tap(phone, "Start the match")
    headline(phone, "Hand 1")
    phone.evaluate(HEAR_SPEECH)
    visit_screen(phone, "Settings")
    phone.get_by_label("Speak the turn and the score").click()
    visit_screen(phone, "Table")
    add(phone, "North", "5D 6D 7D")
    add(phone, "North", "K Q 9", "Cards left in hand")
    add(phone, "South", "AS AD AC")
    expect(phone.locator(".count-points")).to_have_text(["−11", "45"])
    expect(phone.get_by_text("Not watching")).to_have_count(0)
    fits(phone, "500")
    tap(phone, "Write down the scores")
    totals(phone, "−11", 45)
    key_in(phone, North=-30, South=460)
    tap(phone, "Write down the scores")
    headline(phone, "South wins")
    totals(phone, "−41", 505)
    assert phone.evaluate("said")[-1] == (
        "This hand: North minus 30, South 460. Totals: North minus 41, South 505. The match goes to South."
    )
    fits(phone, "500-winner")
    visit_screen(phone, "History")
    expect(phone.get_by_text("500 Rummy")).to_be_visible()
    fits(phone, "history")


def test_cards_of_no_owner_are_given_to_a_player_with_one_tap(room, phone):
    room.session.act(Start(NAMES, rules=HouseRules(scoring=Scoring.PENALTY)))
    room.session.act(GoOut(0))
    room.session.act(AddCards(parse_cards("KS 2H 5C")))
    expect(phone.get_by_text("Whose are these?")).to_be_visible()
    fits(phone, "whose")
    tap(phone, "South’s")
    expect(phone.locator(".count-points")).to_have_text(["17"])


def test_scoring_a_long_count_brings_the_totals_into_view(room, phone):
    room.session.configure(way=ScoringMode.TAPS)
    room.session.act(Start(NAMES, rules=HouseRules(scoring=Scoring.PENALTY)))
    room.session.act(GoOut(0))
    key_in(phone, **dict.fromkeys(NAMES[1:], 5))
    tap(phone, "Write down the scores")
    headline(phone, "Who went out?")
    expect(phone.locator(".standings")).to_be_in_viewport(ratio=1)


def test_a_score_pad_for_eight_with_a_hand_corrected(phone):
    names = ["Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal"]
    start(phone, "Score pad", *names)
    tap(phone, "Start the match")
    key_in(phone, Ann=-5, Bo=60, Hal=70)
    fits(phone, "pad")
    tap(phone, "Write down the scores")
    tap(phone, "Count 0 for Cy, Di, Ed, Flo and Gus")
    totals(phone, "−5", 60, 0, 0, 0, 0, 0, 70)
    expect(box(phone, "Hal")).to_have_value("")
    visit_screen(phone, "Score")
    fits(phone, "pad-sheet")
    expect(phone.get_by_role("button", name="Open hand 1")).to_be_in_viewport(ratio=1)
    tap(phone, "Open hand 1", "Edit this hand")
    key_in(phone, Bo=160)
    tap(phone, "Save the scores")
    closed(phone)
    visit_screen(phone, "Table")
    headline(phone, "Bo wins")


def test_a_wild_card_is_swapped_by_taps_and_hints_are_switched_off(room, phone):
    room.session.act(Start(("North", "East", "South"), rules=HouseRules(jokers=2)))
    room.session.configure(hints=True)
    for event in events("East meld 7H JK 9H discard 2C \n South discard 4D"):
        room.session.act(Enter(event))
    expect(phone.locator(".wild").get_by_role("img", name="8 of hearts")).to_be_visible()
    fits(phone, "wild")
    tap(phone, "Swap", "South swapped it last turn")
    expect(phone.locator(".meld").get_by_role("button", name="Change the 8 of hearts")).to_be_visible()
    expect(phone.locator(".takes")).to_be_visible()
    visit_screen(phone, "Settings")
    phone.get_by_label("Show where a card would fit").click()
    visit_screen(phone, "Table")
    expect(phone.locator(".meld")).to_have_text(re.compile("Run$"))
