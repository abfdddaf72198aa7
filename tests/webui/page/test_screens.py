"""Every screen, on a phone and on a television."""

import pytest
from playwright.sync_api import expect

from scorekeeper.rules.cards import parse_card, parse_cards
from tests.scorekeeper.game_records import events, turn
from tests.webui.page.looks import SIZES, faults_of
from tests.webui.page.steps import more_choices, use_a_camera
from tests.webui.stand_ins import photo, reading, write_video
from vision.tracking.report import Choice, Foul, Question, Report
from webui.live.actions import Bank, GoOut, Start
from webui.live.counting import KeyIn
from webui.storage.settings import ScoringMode

DEVICES = {
    "phone": {"viewport": SIZES["phone"], "has_touch": True, "color_scheme": "dark"},
    "television": {"viewport": SIZES["television"], "color_scheme": "light"},
}

PLAY = """
    East   meld 7H 8H 9H  discard 2C
    South  takes  meld 2C 2D 2S  discard KD
    West   discard 4S
    North  meld 10C JC QC  lay-off 10H on 0  discard 5D
"""

FULL_TABLE = """
    East   meld AH 2H 3H 4H 5H  discard 2C
    South  meld 6D 6C 6S  discard KD
    West   meld 9S 10S JS QS  discard 4S
    Window meld 7C 8C 9C  discard 5D
    Door   meld 2D 3D 4D  lay-off 6H 7H on 0  discard 8S
    North  meld JH JC JD  discard QD
"""


class Looker:
    def __init__(self, page, device, sizes=tuple(SIZES)):
        self.page, self.device, self.sizes, self.faults = page, device, sizes, []

    def at(self, name, text):
        expect(self.page.get_by_text(text).first).to_be_visible()
        self.faults += faults_of(self.page, name, self.sizes)

    def press(self, name, role="button"):
        target = self.page.get_by_role(role, name=name).first
        target.tap() if self.device == "phone" else target.press("Enter")

    def scoreboard(self, name, text):
        self.page.evaluate("location.hash = 'tv'")
        self.at(name, text)
        self.page.go_back()

    def dialog(self, name, opener, text):
        self.press(opener)
        expect(self.page.get_by_role("dialog")).to_contain_text(text)
        self.at(name, text)
        self.page.keyboard.press("Escape")


@pytest.mark.parametrize("device", DEVICES)
def test_every_screen_fits_is_accessible_and_works_by_touch_or_keyboard(
    visit, room, vision_parts, device, tmp_path
):
    page = visit(**DEVICES[device])
    look = Looker(page, device, ["phone"] if device == "phone" else ["laptop", "television"])
    act = room.session.act
    look.at("set-up", "Let a camera follow")
    use_a_camera(page)
    look.at("set-up-camera", "Camera 1")
    look.press("Cut for dealer")
    look.press("Draw for us")
    look.at("cut", "lowest deals")
    page.keyboard.press("Escape")

    room.camera.choose("0")
    act(Start(("Ann", "Grandpa Bo", "Zoë 🎲", "Devendranath")))
    for winner, rummy, points in ((1, False, 12), (2, True, 9), (0, False, 17), (1, False, 7)):
        act(GoOut(winner, rummy))
        for loser in {0, 1, 2, 3} - {winner}:
            act(KeyIn(loser, points + loser))
        act(Bank())
    look.at("dealing", "7 cards each")
    vision_parts.see(room, events(PLAY))
    vision_parts.report = Report(in_progress=turn("East meld 5S 5H 5C"), seat_degrees=(0, 90, 180, 270))
    look.at("table", "Set…")
    look.scoreboard("scoreboard", "Discard")
    look.dialog("player", "Ann", "went out")
    look.dialog("picker", "Change the 8 of hearts", "the 8 really?")
    look.dialog("turn", "Correct entry 5", "Laid off")
    look.dialog("seats", "Seats", "As the camera sees it")
    look.press("Seats")
    look.dialog("name-and-start", "Name and starting score: Ann", "It is not a hand")
    page.keyboard.press("Escape")
    look.dialog("live", "Live picture", "Live picture")
    choices = (Choice("6", "6C"), Choice("8", "8C"))
    vision_parts.report = Report(
        question=Question("q", "Is this the 6 or the 8 of clubs?", choices, parse_card("6C")),
        fouls=(Foul("f", 1, parse_cards("QS KS AS"), "aces are low, so an ace cannot follow a king", 1),),
        notices=("A meld is cut by the edge of the picture.",),
    )
    look.at("asks", "Let it stand")
    vision_parts.report = Report()
    last = """East discard 3C
              South discard 3D
              West meld 3S 3H 3D meld 9D 10D JD QD discard 6S
              count AC 4C 8C AD 6D 5H KH 5S JS QS 9S"""
    vision_parts.see(room, events(last)[1:])
    look.at("hand-end", "goes rummy")
    look.press("Give")
    look.press("Score", "link")
    look.at("score", "Running totals")
    look.press("Open hand 5")
    look.at("open-hand", "which doubles the hand")
    look.dialog("edit-hand", "Edit this hand", "before doubling")
    look.press("Checker", "link")
    for card in ("7 of hearts", "8 of hearts", "9 of diamonds"):
        look.press(card)
    look.at("checker", "all one suit")
    look.press("Settings", "link")
    room.phones.switch(True)
    page.get_by_text("House rules").click()
    look.press("Check the seats")
    look.at("settings", "Cards are in view at")
    look.dialog("connect-television", "Connect a television", "Type this")
    look.press("Teach a deck", "link")
    vision_parts.readings = [reading("AS"), reading("2S", 1), reading("3S", 2), reading("JH", 9, 0.6)]
    page.locator("[type=file]").last.set_input_files(
        {"name": "a", "mimeType": "image/jpeg", "buffer": photo()}
    )
    look.at("teach", "Which card is this?")
    look.dialog("drop-lesson", "Drop this lesson", "goes to the bin")
    room.decks.drop_lesson()
    look.press("History", "link")
    look.at("history", "Put the deck back")
    page.get_by_role("link", name="Grandpa Bo", exact=True).click()
    look.at("record", "Latest matches")
    look.dialog("rename", "Rename", "past ones too")
    look.dialog("merge", "Merge…", "The same person as")
    look.press("History", "link")
    look.press("New match", "link")
    more_choices(page)
    look.at("regulars", "Ann starts on")
    look.dialog("put-aside", "Start the match", "is unfinished")
    look.press("History", "link")
    look.press("Score a recorded game", "link")
    look.at("recorded", "Who played?")
    page.get_by_label("Choose a video").set_input_files(write_video(tmp_path / "game.avi"))
    look.at("recorded-done", "No play was seen")

    room.camera.play_by(ScoringMode.TAPS)
    look.press("Table", "link")
    look.at("taps", "Who went out?")
    look.press("Ann")
    look.at("taps-count", "Still waiting for")
    look.press("Settings", "link")
    look.press("End it now")
    look.at("end-it-now", "is not on the sheet")
    look.press("Drop the hand and end")
    look.at("winner", "Rematch")

    room.camera.play_by(ScoringMode.CAMERA)
    act(Start(("W" * 40, "محمد", "美咲", "Bo", "👩‍👩‍👧", "Anne-Marie de la Tour")))
    vision_parts.see(room, events(FULL_TABLE))
    vision_parts.source.trouble = "Camera 0 has stopped sending pictures."
    look.at("six-players", "Not watching")
    look.scoreboard("scoreboard-six", "The camera is not watching")
    room.camera.choose("phone")
    look.dialog("let-phone-in", "Let the phone in", "will warn")
    link = room.phones.open_addresses[0].link(room.session.state.settings.secret, as_camera=True)
    page.close()
    look.page = visit(link, **DEVICES[device])
    look.at("phone-camera", "Watching the table")
    assert not look.faults


def test_the_guide_lights_one_step_and_brings_a_phones_code_into_view(visit):
    page = visit(viewport=SIZES["laptop"])
    use_a_camera(page)
    expect(page.locator(".guide .step")).to_have_count(3)
    colours = "steps => steps.map(step => getComputedStyle(step).backgroundColor)"
    present, second, third = page.locator(".guide .step").evaluate_all(colours)
    assert present != second == third
    page.get_by_role("button", name="A phone").click()
    expect(page.locator(".qr img")).to_be_in_viewport(ratio=1)
    expect(page.locator(".forewarning")).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize(("players", "unfolded"), [(4, ()), (8, ()), (2, ["House rules"])])
def test_the_start_button_covers_no_control(visit, url, room, players, unfolded):
    room.session.act(Start(tuple("ABCDEFGH"[:players])))
    page = visit(f"{url}#new", viewport=SIZES["laptop"])
    for summary in unfolded:
        page.get_by_text(summary).click()
    covered = """start => {
        scrollTo(0, 0);
        const over = start.getBoundingClientRect();
        return [...document.querySelectorAll(".paper button, .paper input")].filter(control => {
            const { left, right, top, bottom } = control.getBoundingClientRect();
            const meet = left < over.right && right > over.left && top < over.bottom && bottom > over.top;
            return meet && control.checkVisibility();
        }).map(control => control.outerHTML);
    }"""
    assert page.get_by_role("button", name="Start the match").evaluate(covered) == []
