"""What a player does and sees on the page, for the tests in Chromium."""

import re

from playwright.sync_api import expect

from tests.webui.stand_ins import photo

NAMES = ("North", "East", "South")
PHOTO = {"name": "table.jpg", "mimeType": "image/jpeg", "buffer": photo()}
RUMMY = "East meld 5H 6H 7H 8H  meld 3C 3D 3S  discard 2C"
COUNT = "count 9S 9D 9C AS JD QD KD 2D 4D 5D 6D 7D 8D 10D"


def tap(page, *names, role="button"):
    """Each in the open dialog, if there is one."""
    for name in names:
        inside = page.locator("dialog[open], #app:not(:has(~ dialog[open]))")
        inside.get_by_role(role, name=name, exact=isinstance(name, str)).first.click()


def visit_screen(page, name):
    tap(page, name, role="link")


def headline(page, text):
    expect(page.get_by_role("heading", level=1)).to_have_text(text)


def totals(page, *numbers):
    expect(page.locator(".standings li > b")).to_have_text(list(map(str, numbers)))


def alerted(page, text):
    expect(page.get_by_role("alert").filter(has_text=text)).to_be_visible()


def closed(page):
    expect(page.get_by_role("dialog")).to_be_hidden()


def box(page, name):
    inside = page.locator("dialog[open], #app:not(:has(~ dialog[open]))")
    return inside.get_by_role("textbox", name=name)


def key_in(page, **numbers):
    for name, number in numbers.items():
        box(page, name).fill(str(number))


def numbers_are_read(page):
    page.evaluate("import('/static/js/number_fields.js').then(fields => fields.numbersAreRead())")


def gives(page, points):
    expect(page.locator(".button.main")).to_have_text(re.compile(f" {points} points?$"))


def more_choices(page):
    page.get_by_text("and other choices").click()


def use_a_camera(page):
    page.get_by_label("Let a camera follow the game").click()


def set_up(page, names, hands):
    for seat, name in enumerate(names, 1):
        if seat > 2:
            tap(page, "Add a player")
        page.get_by_label(f"Player {seat}").fill(name)
    more_choices(page)
    tap(page, "A number of hands")
    page.get_by_label("Hands to play").fill(str(hands))
