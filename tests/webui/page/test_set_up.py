"""The way in: set-up and the demo, in Chromium."""

import pytest
from playwright.sync_api import expect

from scorekeeper.rules.goal import Goal, GoalKind
from scorekeeper.rules.house_rules import HouseRules, Scoring
from tests.webui.page.steps import alerted, headline, more_choices, tap
from tests.webui.stand_ins import until
from webui.live.actions import Start
from webui.live.session import Demo
from webui.storage.settings import RuleSet

KNOCKOUT = HouseRules(scoring=Scoring.PENALTY, knockout=True)


def name_two(page):
    for seat, name in enumerate(("Ann", "Bo"), 1):
        page.get_by_label(f"Player {seat}").fill(name)


def test_names_alone_start_a_match_with_no_camera_and_no_hints(visit, room):
    page = visit()
    expect(page.get_by_role("switch")).to_have_count(1)
    expect(page.get_by_role("textbox")).to_have_count(2)
    name_two(page)
    tap(page, "Start the match")
    headline(page, "Who went out?")
    assert (room.camera.status.label, room.session.state.settings.hints) == (None, False)


def test_a_camera_is_offered_only_if_there_is_one(visit):
    page = visit()
    page.add_init_script("navigator.mediaDevices.enumerateDevices = async () => []")
    page.reload()
    more_choices(page)
    expect(page.get_by_role("switch")).to_have_count(0)
    tap(page, "Use a phone or a network camera")
    expect(page.get_by_role("button", name="A phone", exact=True)).to_be_visible()


def test_a_new_match_is_offered_the_last_ones_goal(visit, url, room):
    room.session.act(Start(("Ann", "Bo", "Cy"), 0, Goal(GoalKind.TOTAL, 101), KNOCKOUT))
    expect(visit(f"{url}#new").get_by_text("Out at 101")).to_be_visible()


def test_of_two_named_sets_that_differ_in_their_goal_one_is_lit(visit, room):
    sets = (
        RuleSet(name, KNOCKOUT, Goal(GoalKind.TOTAL, goal)) for name, goal in (("Short", 51), ("Long", 201))
    )
    room.session.configure(rule_sets=tuple(sets))
    page = visit()
    for name in ("Short", "Long"):
        tap(page, name)
        expect(
            page.get_by_role("group", name="Named rules").get_by_role("button", pressed=True)
        ).to_have_text(name)


@pytest.mark.parametrize(
    ("text", "reason"), [("500", "type a number from 0 to 100"), ("2.5", "'2.5' is not a whole")]
)
def test_a_rule_out_of_range_is_refused_by_its_label(visit, room, text, reason):
    page = visit()
    name_two(page)
    tap(page, "Gin")
    page.get_by_text("House rules").click()
    page.get_by_label("Gin bonus", exact=True).fill(text)
    tap(page, "Start the match")
    alerted(page.locator("form"), f"Gin bonus: {reason}")
    expect(page.get_by_label("Gin bonus", exact=True)).to_have_value(text)
    assert room.session.state.log is None


def test_the_demo_says_so_shows_the_picture_and_leads_on(visit, room):
    room.session.act(Start(("Ann", "Bo")))
    room.session.set_demo(Demo.RUNNING)
    room.camera.choose("0")
    page = visit()
    expect(page.get_by_text("This is a demo.")).to_be_in_viewport()
    expect(page.get_by_alt_text("The table, with the cards outlined")).to_be_in_viewport()
    tap(page, "Play a real match")
    expect(page.get_by_text("The demo has ended")).to_be_visible()
    until(lambda: room.session.state.demo is Demo.LEFT)
