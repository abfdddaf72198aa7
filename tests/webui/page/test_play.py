"""Playing on the page, in Chromium."""

# ruff: noqa: RUF001 - the page uses typographic quotes and dashes

import json
import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from scorekeeper.match.hand import Answered, Misread
from scorekeeper.rules.cards import parse_card, parse_cards
from scorekeeper.rules.goal import Goal, GoalKind
from scorekeeper.rules.rulings import LET_IT_STAND
from scorekeeper.storage.database import StoreDamaged, StoreError
from scorekeeper.storage.store import Store
from tests.scorekeeper.game_records import events, followed, turn
from tests.webui.page.steps import (
    COUNT,
    NAMES,
    PHOTO,
    RUMMY,
    alerted,
    box,
    closed,
    headline,
    key_in,
    set_up,
    tap,
    totals,
    use_a_camera,
    visit_screen,
)
from tests.webui.stand_ins import reading, until, write_video
from vision.tracking.report import Amendment, Choice, Foul, Question, Report
from webui.live.actions import Bank, GoOut, Start
from webui.live.counting import KeyIn
from webui.storage.settings import ScoringMode


@pytest.fixture
def watched(room, vision_parts, visit):
    room.session.act(Start(NAMES))
    room.camera.choose("0")
    vision_parts.see(room, events("East meld 5H 6H 7H  discard 2C \n South discard 4D"))
    return visit(refusals=[400])


def test_a_match_by_taps_with_awkward_names_a_tie_and_a_rematch(visit):
    ann, bo = '<img src=x> "Ann"', "__proto__"
    page = visit(refusals=[400])
    set_up(page, (ann, ann), 2)
    tap(page, "Start the match")
    alerted(page, "Two players are called")
    page.get_by_label("Player 2").fill(bo)
    tap(page, "Start the match")
    headline(page, "Who went out?")
    tap(page, ann, f"{bo}’s cards", "king", "2")
    page.get_by_role("switch").click()
    expect(page.locator(".equation")).to_have_text("12 × 2 = 24")
    tap(page, f"Give {ann} 24 points", bo)
    box(page, ann).fill("24")
    tap(page, re.compile("^Give"))
    headline(page, f"{ann} and {bo} share the win")
    tap(page, "One more hand", bo)
    box(page, ann).fill("3")
    tap(page, re.compile("^Give"))
    headline(page, f"{bo} wins")
    totals(page, 24, 27)
    tap(page, "Rematch")
    totals(page, 0, 0)
    visit_screen(page, "History")
    expect(page.get_by_role("row").filter(has_text=bo)).to_have_text(f"1. {bo}1 of 1270")
    assert not page.locator("img").count()


def test_a_match_by_photos_mixed_with_numbers(visit, vision_parts):
    page = visit()
    set_up(page, NAMES, 2)
    tap(page, "Start the match")
    headline(page, "Who went out?")
    tap(page, "East")
    vision_parts.readings = [reading("KS"), reading("6C", 1, 0.6)]
    page.get_by_label("Photo of all cards").set_input_files(PHOTO)
    expect(page.locator(".questions")).to_contain_text("The photo does not show 6 clearly")
    expect(page.get_by_alt_text("The cards in the photo")).to_have_js_property("complete", True)
    tap(page, "Another card: the 6 of clubs", "8 of clubs")
    expect(page.locator(".questions")).to_be_hidden()
    tap(page, "Give East 18 points", "South")
    key_in(page, North=20)
    page.get_by_label("Photo of all cards").set_input_files(PHOTO)
    tap(page, "Only the cards of East", "Leave it out: the 6 of clubs", "Give South 30 points")
    headline(page, "South wins")
    totals(page, 0, 18, 30)


def test_a_match_by_camera_with_a_phone_in_step(visit, room, vision_parts, monkeypatch):
    monkeypatch.setattr("webui.live.session.COUNTDOWN_SECONDS", 1000)
    page = visit()
    set_up(page, NAMES, 2)
    use_a_camera(page)
    tap(page, "Camera 1")
    expect(page.get_by_alt_text("The table, with the cards outlined")).to_be_visible()
    tap(page, "Check the camera")
    expect(page.locator(".warnings")).to_contain_text("No card can be read")
    vision_parts.report = Report(cut=parse_cards("9S 2D KH"))
    tap(page, "South", "Cut for dealer", "North", "Start the match")
    vision_parts.report = Report()
    headline(page, "North deals")
    visit_screen(page, "Settings")
    page.get_by_label("Let phones on this network join").click()
    phone = visit(page.locator(".qr code").inner_text(), {"width": 360, "height": 740})
    page.get_by_label("Score a sure hand by itself").click()
    visit_screen(page, "Table")

    vision_parts.see(room, events(""))
    vision_parts.report = Report(in_progress=turn("East meld 5H 6H 7H"))
    for screen in (page, phone):
        headline(screen, "East’s turn")
        expect(screen.get_by_role("region", name="East").locator(".card.faint")).to_have_count(3)
    expect(phone.get_by_role("button", name="Live picture")).to_have_count(0)
    vision_parts.report = Report()
    vision_parts.see(room, events(RUMMY)[1:])
    expect(phone.get_by_text("North and South: lay your cards face up")).to_be_visible()
    expect(page.locator(".result")).to_contain_text("Still waiting for North and South")
    vision_parts.see(room, events(COUNT)[1:])
    tap(page, re.compile("^Wait"))
    headline(phone, "East goes rummy!")
    tap(phone, "Give East 200 points")
    totals(page, 0, 200, 0)

    vision_parts.see(room, events(f"{RUMMY.replace('East', 'South')} \n count KD"))
    vision_parts.say(room, Report(next_deal=True))
    expect(page.get_by_text("Hand 2 is not in the totals yet")).to_be_visible()
    tap(phone, "Give South 20 points")
    headline(page, "East wins")


def test_repairs_in_two_taps(watched, room):
    room.session.configure(hints=True)
    page = watched
    expect(page.locator(".meld figcaption")).to_have_text("Runtakes 48")
    tap(page, "Change the 7 of hearts", "7 of diamonds")
    expect(page.locator(".meld figcaption")).to_have_text("A run is all one suit, and 7 differs.")
    assert room.session.state.hand.pins == (Misread(parse_card("7H"), parse_card("7D")),)
    tap(page, "Undo")
    alerted(page, "Took back")
    expect(page.locator(".meld .valid")).to_be_visible()
    tap(page, "Redo")
    expect(page.locator(".meld .invalid")).to_be_visible()
    tap(page, re.compile("^South"), "One card more")
    expect(page.get_by_text("Holds 8 cards")).to_be_visible()
    tap(page, "It is South’s turn")
    headline(page, "South’s turn")
    tap(page, "Seats", "Rotate clockwise")
    headline(page, "East’s turn")
    tap(page, "Reverse", "Close")
    headline(page, "North’s turn")
    tap(page, "End the hand", "North")
    headline(page, "North goes out")
    tap(page, "Someone else went out", "East")
    headline(page, "East goes out")
    closed(page)
    tap(page, "Redeal", "Void this hand")
    headline(page, "South deals")
    totals(page, 0, 0, 0)


def test_the_players_double_goes_to_another_winner_unless_they_had_melded(watched, room):
    room.session.act(GoOut(0, rummy=True))
    for name, ending in (("North", "rummy!"), ("South", "rummy!"), ("East", "out")):
        tap(watched, "Someone else went out", name)
        closed(watched)
        headline(watched, f"{name} goes {ending}")


def test_opening_an_old_match_asks_before_it_takes_the_table(visit, url, room):
    room.session.act(Start(("Old", "Older")))
    old = room.session.state.log.match.id
    room.session.act(Start(NAMES))
    page = visit(f"{url}#match/{old}")
    tap(page, "Resume")
    expect(page.get_by_text("Put the match in play aside?")).to_be_visible()
    assert room.session.state.log.match.players == NAMES
    tap(page, "Put it aside")
    headline(page, "Old deals")
    closed(page)


def test_the_timeline_is_corrected_and_a_missed_turn_added(watched, room):
    page = watched
    expect(page.get_by_alt_text("The cards of entry 2")).to_be_visible()
    tap(page, "Correct entry 3", "Add a lay-off", "9 of hearts", "Save")
    alerted(page.get_by_role("dialog"), "the run has a gap")
    tap(page, "Change the 9 of hearts", "8 of hearts", "Save")
    closed(page)
    tap(
        page, "Add a turn", "Add a meld", "queen of spades", "king of spades", "ace of spades", "Meld 3 cards"
    )
    tap(page, "Choose the card", "9 of clubs", "Save", "Save, and let the foul stand")
    closed(page)
    tap(page, "Correct entry 1", "king of diamonds")
    closed(page)
    record = """East meld 5H 6H 7H  discard 2C
                South lay-off 8H on 0  discard 4D
                North stands  meld QS KS AS  discard 9C"""
    assert [entry.event for entry in room.session.state.hand.entries] == events(record, upcard="KD")
    tap(page, "Correct entry 4", "Remove this entry")
    headline(page, "North’s turn")


def test_a_foul_chimes_once_and_may_stand_and_a_question_is_answered(watched, room, vision_parts):
    page = watched
    page.evaluate("() => { window.chimes = 0; OscillatorNode.prototype.stop = () => chimes++; }")
    tap(page, "Live picture")
    expect(page.get_by_alt_text("The table, with the cards outlined")).to_be_visible()
    tap(page, "Close")
    assert page.evaluate("chimes") == 0
    vision_parts.report = Report(fouls=(Foul("f", 0, parse_cards("QS KS AS"), "aces are low", 9.0),))
    alerted(page, "North: aces are low")
    question = Question("q", "Whose turn was that?", (Choice("0", seat=0), Choice("2", seat=2)))
    vision_parts.report = replace(vision_parts.report, question=question)
    tap(page, "South")
    expect(page.get_by_text(question.text)).to_be_hidden()
    tap(page, "Let it stand")
    expect(page.get_by_role("alert")).to_be_hidden()
    assert room.session.state.hand.pins == (Answered("q", "2"), Answered("f", LET_IT_STAND))
    assert page.evaluate("chimes") == 1


def test_the_turn_and_the_score_are_spoken_by_a_local_voice_if_wanted(watched, room, vision_parts):
    page = watched
    page.evaluate("""() => {
        window.said = [];
        window.SpeechSynthesisUtterance = function (text) { this.text = text; };
        speechSynthesis.getVoices = () => [{ localService: true, lang: "en-GB" }];
        speechSynthesis.speak = ({ text }) => said.push(text);
    }""")
    visit_screen(page, "Settings")
    page.get_by_label("Speak the turn and the score").click()
    visit_screen(page, "Table")
    vision_parts.see(room, [turn("North discard 9C")])
    headline(page, "East’s turn")
    tap(page, "End the hand", "East", "Give East 0 points", "Count 0 for North and South")
    headline(page, "East deals")
    assert page.evaluate("said") == [
        "Speaking is on.",
        "East's turn.",
        "East goes out.",
        "East scores 0. North 0, East 0, South 0.",
    ]


def test_changes_in_the_middle_of_a_match_and_its_history(visit, room):
    room.camera.play_by(ScoringMode.TAPS)
    for action in (Start(NAMES, goal=Goal(GoalKind.TOTAL, 50)), GoOut(1), KeyIn(0, 20), KeyIn(2, 10), Bank()):
        room.session.act(action)
    page = visit()
    tap(page, "Seats", "South leaves")
    expect(page.locator(".seating li")).to_have_count(2)
    page.get_by_label("Someone joins").fill("West")
    tap(page, "Join")
    expect(page.locator(".seating li")).to_have_count(3)
    tap(page, "Close")
    visit_screen(page, "Settings")
    page.get_by_text("House rules").click()
    tap(page, "15")
    visit_screen(page, "Table")
    tap(page, "West", "0", "Next", "East’s cards", "ace", "ace", "Give West 30 points")
    totals(page, 0, 30, 0, 30)
    visit_screen(page, "Score")
    expect(page.get_by_role("row")).to_have_text(
        ["HandNorthEastSouthleftWest", "1–30–away", "2––away30", "Total030030"]
    )
    tap(page, "Edit hand 1", "North")
    page.get_by_role("switch").click()
    tap(page, "Save 60 for North")
    expect(page.get_by_text("Won by North")).to_be_visible()
    page.emulate_media(media="print")
    expect(page.locator(".button:visible, .edit .icon:visible")).to_have_count(0)
    expect(page.get_by_role("table")).to_be_visible()
    page.emulate_media(media="screen")

    visit_screen(page, "History")
    with page.expect_download() as download:
        visit_screen(page, "Export JSON")
    assert json.loads(download.value.path().read_text())["matches"][0]["winners"] == ["North"]
    visit_screen(page, re.compile("North 60"))
    tap(page, "Delete", "Delete the match")
    expect(page.get_by_text("Matches appear here")).to_be_visible()
    page.get_by_label("Import JSON").set_input_files(download.value.path())
    expect(page.get_by_role("link", name="North 60")).to_be_visible()


def test_the_meld_checker_takes_keys_taps_and_a_photo(visit, vision_parts):
    page = visit()
    visit_screen(page, "Checker")
    page.get_by_role("button", name="queen of spades").focus()
    for key in ("Enter", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    tap(page, "ace of spades")
    expect(page.locator(".verdict")).to_contain_text("Aces are low")
    vision_parts.readings = [reading(name, place) for place, name in enumerate(("7S", "7H", "7D"))]
    page.get_by_label("Check a photo").set_input_files(PHOTO)
    expect(page.locator(".verdict")).to_contain_text("A set")


def test_a_deck_is_taught_used_and_forgotten(visit, url, room, vision_parts):
    room.camera.choose("0")
    vision_parts.readings = [reading("AS"), reading("KH", 9, 0.6)]
    page = visit(f"{url}#teach")
    expect(page.get_by_alt_text("The table, with the cards outlined")).to_be_visible()
    tap(page, "Read the table", "Another card…", "queen of hearts")
    expect(page.get_by_text("2 of 52 read")).to_be_visible()
    tap(page, "ace of spades: read. Look again", "Another card…", "ace of clubs")
    expect(page.get_by_role("button", name="ace of clubs: read")).to_be_visible()
    page.get_by_label("The deck’s name").fill("Oma’s")
    tap(page, "Save the deck")
    expect(page.get_by_role("button", name="Oma’s", pressed=True)).to_be_visible()
    assert vision_parts.deck.known == {"AC", "QH"}
    tap(page, "Forget Oma’s", "Forget it")
    closed(page)
    assert (room.decks.stored.names, vision_parts.deck.known) == ([], set())


@pytest.mark.parametrize("device", ["This browser", "A phone"])
def test_a_browser_is_the_camera(visit, room, vision_parts, device):
    page = visit(refusals=[400])
    use_a_camera(page)
    tap(page, device)
    if device == "A phone":
        expect(page.get_by_text("made its own certificate")).to_be_visible()
        phone = visit(page.locator(".qr code").inner_text())
        expect(phone.get_by_text("Watching the table")).to_be_visible()
        assert phone.url.startswith("https://")
    expect(page.get_by_alt_text("The table, with the cards outlined")).to_be_visible()
    assert vision_parts.frame.picture.shape[1] >= 1280


def test_a_recorded_game_is_followed_and_saved(visit, url, vision_parts, tmp_path):
    entries = followed(f"{RUMMY} \n {COUNT}").entries
    vision_parts.script = lambda _, hand: Report(None if hand.entries else Amendment(0, entries))
    page = visit(f"{url}#recorded", refusals=[400])
    tap(page, "Add a player")
    for seat, name in enumerate(NAMES, 1):
        page.get_by_label(f"Player {seat}").fill(name)
    page.get_by_label("Choose a video").set_input_files({**PHOTO, "name": "notes.mp4", "buffer": b"notes"})
    alerted(page, "notes.mp4: not a video")
    page.get_by_label("Choose a video").set_input_files(PHOTO)
    alerted(page, "table.jpg: this is a single picture, not a video")
    page.get_by_label("Choose a video").set_input_files(write_video(tmp_path / "game.avi"))
    expect(page.get_by_role("progressbar")).to_have_js_property("value", 100)
    tap(page, "Save as a match")
    expect(page.get_by_text("Won by East")).to_be_visible()
    expect(page.get_by_role("row").last).to_have_text("Total02000")


def test_the_cameras_verdict_goes_when_the_screen_is_left_or_the_camera_is_lost(visit, room, vision_parts):
    room.session.act(Start(NAMES))
    room.camera.choose("0")
    page = visit()
    verdict, survey = page.locator(".warnings"), page.locator(".survey img")
    visit_screen(page, "Settings")
    expect(page.get_by_alt_text("The table, with the cards outlined")).to_be_visible()
    tap(page, "Check the camera")
    expect(survey).to_be_visible()
    visit_screen(page, "Table")
    headline(page, "North deals")
    visit_screen(page, "Settings")
    headline(page, "Settings")
    expect(verdict.or_(survey)).to_have_count(0)
    tap(page, "Check the camera")
    expect(verdict).to_contain_text("No card can be read")
    vision_parts.source.trouble = "Camera 0 was unplugged."
    expect(page.get_by_text("The view has changed since the last check.")).to_be_visible()
    expect(verdict.or_(survey)).to_have_count(0)


def test_the_trackers_notices_are_shown_in_play_and_at_the_count(visit, room, vision_parts):
    room.session.act(Start(NAMES))
    room.camera.choose("0")
    page = visit()
    for record, notice in (("", "Look behind South."), (RUMMY, "Lay your cards down.")):
        vision_parts.see(room, events(record)[bool(record) :])
        vision_parts.report = Report(notices=(notice,))
        expect(page.locator(".notice")).to_have_text(notice)
    headline(page, "East goes rummy!")


def test_the_page_says_when_the_camera_or_the_server_is_gone_and_recovers(visit, room, vision_parts):
    room.session.act(Start(NAMES))
    room.camera.choose("0")
    page = visit(refusals=["ERR_INTERNET_DISCONNECTED"])
    vision_parts.source.trouble = "Camera 0 was unplugged."
    expect(page.get_by_text("Not watching. Camera 0 was unplugged. Taps still work.")).to_be_visible()
    page.context.set_offline(True)
    alerted(page, "cannot be reached")
    vision_parts.source.trouble = None
    vision_parts.see(room, events(""))
    page.context.set_offline(False)
    headline(page, "East’s turn")
    expect(page.locator(".notice")).to_have_count(0)


def test_the_page_warns_of_a_full_disk_and_offers_the_backup_of_a_damaged_database(visit, room, monkeypatch):
    def fail_with(error):
        def write(*_):
            if error is StoreDamaged:
                monkeypatch.undo()
            raise error("the disk is full")

        monkeypatch.setattr(Store, "write", write)

    room.camera.play_by(ScoringMode.TAPS)
    room.session.act(Start(NAMES))
    page = visit()
    until(room.archive.folder.backup.exists)
    fail_with(StoreError)
    tap(page, "East")
    alerted(page, "Nothing is being saved. The disk is full.")
    fail_with(StoreDamaged)
    tap(page, "Restore the last backup")
    expect(page.locator(".notice")).to_have_count(0)
    headline(page, "East goes out")
