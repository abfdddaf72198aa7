"""The count is solved from the table as it lies at the end, and is sure only if nothing close differs."""

import pytest

from tests.vision.scripted import MELD_PLACES, Table, go_rummy, show_hands
from vision.tracking.doubts import About, Cause


@pytest.fixture
def table():
    table = Table()
    table.plain_turns("2C 5D 9S")
    return table


def test_a_card_that_shows_for_a_moment_among_the_losers_is_not_counted(table):
    go_rummy(table)
    table.lay(1, "AC AD 2D 3D 4C 7S KS 10C", 4)
    table.rows[MELD_PLACES[4]].pop()
    table.wait(3)
    table.lay(2, "2S 3S 4S 10H QH KH 8C", 5)
    table.wait(2)
    assert table.hand.outcome.points == 150 and "10 of clubs" in table.report.question.text
    table.answer("no")
    assert table.hand.sure


def test_a_counted_card_that_the_players_confirm_overrules_the_pile(table):
    go_rummy(table)
    show_hands(table, last="9S")
    table.answer("9S")
    assert (table.hand.outcome.points, table.hand.sure) == (152, True)


def test_a_counted_card_is_kept_though_a_misread_meld_has_its_name(table):
    table.plain_turns("KC")
    table.draw(1)
    table.lay(1, "AH AS 8C", 3)
    table.discard(1, "6D")
    table.plain_turns("9D", first=2)
    go_rummy(table)
    table.lay(1, "AD 2D 7S KS", 4)
    table.lay(2, "2S 3S 4S 10H QH KH", 5)
    table.lay(2, "8C", 6)
    table.wait(3)
    assert table.hand.outcome.points == 134


@pytest.mark.parametrize(("choice", "points"), [("yes", 150), ("no", 132)])
def test_a_meld_that_may_have_been_played_unseen_is_asked_about(table, choice, points):
    table.behind_a_shoulder = 5
    table.plain_turns("KC 6D 9D")
    table.rows[MELD_PLACES[5]] = ["2S", "3S", "4S"]
    go_rummy(table)
    table.lay(1, "AC AD 2D 3D 4C 7S KS", 4)
    table.lay(2, "10H QH KH 8C", 6)
    table.behind_a_shoulder = None
    table.wait(3)
    assert not table.hand.sure and "left in somebody's hand" in table.report.question.text
    table.answer(choice)
    assert (table.hand.outcome.points, table.report.question) == (points, None)


@pytest.mark.parametrize(("choice", "points"), [("yes", 150), ("no", 75)])
def test_the_double_is_asked_about_if_the_winners_cards_may_have_lain_hidden(table, choice, points):
    table.behind_a_shoulder = 1
    table.plain_turns("KC 6D 9D")
    table.draw(0)
    table.lay(0, "3H 4H 5H 6H", 0)
    table.rows[MELD_PLACES[1]], table.behind_a_shoulder = ["JC", "JD", "JS"], None
    table.wait(2)
    table.discard(0, "QC")
    show_hands(table)
    assert About.DOUBLE in table.hand.warnings
    table.answer(choice)
    assert (table.hand.outcome.points, table.hand.sure) == (points, True)


@pytest.mark.parametrize(("every", "slow"), [(2, False), (3, True)])
def test_a_camera_that_is_too_slow_is_named_as_the_cause(every, slow):
    class SlowTable(Table):
        def see(self, seen):
            if round(seen.seconds * 10) % every == 0:
                super().see(seen)

    table = SlowTable()
    table.plain_turns("2C 5D 9S KC 6D 9D 7C 7D 8D 9C 10C 10D")
    go_rummy(table)
    show_hands(table)
    assert any(Cause.SLOW_CAMERA in warning for warning in table.hand.warnings) is slow


def test_the_double_is_asked_about_if_the_winners_only_meld_comes_down_again_in_the_last_turn(table):
    table.draw(0)
    table.lay(0, "JC JD JS", 1)
    table.discard(0, "KC")
    table.behind_a_shoulder = 1
    del table.rows[MELD_PLACES[1]]
    table.plain_turns("6D 9D", first=1)
    go_rummy(table, second_row=6)
    show_hands(table)
    assert About.DOUBLE in table.hand.warnings
