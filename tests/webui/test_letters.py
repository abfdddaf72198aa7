"""The question whether V is a jack or a queen."""

from dataclasses import replace

from playwright.sync_api import expect

from models.cards.alphabets import Alphabet
from tests.webui.evening import Screen, evening
from tests.webui.page.steps import tap, visit_screen
from tests.webui.stand_ins import reading


def see(room, letter):
    room.vision_parts.letters.notice([replace(reading("JH"), letter=letter)])
    room.refresh()


def test_it_is_asked_once_and_remembered_the_next_evening(folder):
    with evening(folder) as host:
        assert host.page["letter"] is None
        see(host.room, "V")
        assert host.page["letter"] == {"letter": "V", "ranks": ["J", "Q"], "means": None}
        host.post("decks/letter", 400, letter="V", rank="K")
        host.post("decks/letter", letter="V", rank="Q")
    with evening(folder) as host:
        see(host.room, "V")
        assert (host.page["letter"]["means"], host.room.vision_parts.letters.possible) == (
            "Q",
            {Alphabet.DUTCH},
        )


def test_another_letter_answers_it(room):
    see(room, "V")
    see(room, "R")
    assert Screen(room).page["letter"]["means"] == "J"


def test_one_tap_answers_it_and_settings_changes_the_answer(visit, room):
    Screen(room).post("settings", way="taps")
    Screen(room).start()
    see(room, "V")
    page = visit()
    tap(page, "A jack")
    expect(page.get_by_text("What is V in this deck?")).to_have_count(0)
    visit_screen(page, "Settings")
    tap(page, "A queen")
    expect(page.get_by_role("button", name="A queen")).to_have_attribute("aria-pressed", "true")
    assert room.vision_parts.letters.possible == {Alphabet.DUTCH}
