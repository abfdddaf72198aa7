"""The score sheet, printed to PDF from a dark screen and read back."""

import subprocess

import cv2
from playwright.sync_api import expect

from scorekeeper.rules.goal import Goal, GoalKind
from webui.live.actions import Bank, GoOut, Start
from webui.live.counting import KeyIn

NAMES = ("Ann", "Grandpa Bo", "Zoë", "Devendranath")
HANDS = 40


def test_a_long_sheet_prints_whole_on_white_with_nothing_to_tap(visit, url, room, tools):
    room.session.act(Start(NAMES, goal=Goal(GoalKind.HANDS, HANDS)))
    for hand in range(HANDS):
        held = [KeyIn((hand + after) % 4, points) for after, points in ((1, 10 + hand), (2, 11), (3, 20))]
        for action in (GoOut(hand % 4), *held, Bank()):
            room.session.act(action)
    page, pdf = visit(f"{url}#score", color_scheme="dark"), tools / "sheet.pdf"
    expect(page.get_by_role("row")).to_have_count(HANDS + 2)
    page.pdf(path=pdf, format="A4", print_background=True)
    text = subprocess.check_output(["pdftotext", "-layout", pdf, "-"], text=True)
    totals = map(str, room.session.state.log.match.totals.values())
    assert {*map(str, range(41, 41 + HANDS)), *totals} <= set(text.split())
    assert text.count("Total") == 1
    assert all(name in text for name in NAMES)
    assert not any(control in text for control in ("Settings", "Print", "Edit"))
    subprocess.run(["pdftoppm", "-r", "60", "-singlefile", "-png", pdf, pdf.with_suffix("")], check=True)
    assert cv2.imread(str(pdf.with_suffix(".png"))).mean() > 235
