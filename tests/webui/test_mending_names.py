"""South deals, and the page was told otherwise or not at all. Any true word puts the names right."""

from contextlib import closing

import pytest

from tests.webui.lockstep import Lockstep
from tests.webui.scripted_hand import ScriptedHand
from vision.tracking.doubts import About, Cause

SURE_176 = [("North", 176, [])]


@pytest.fixture
def dealt_by(tmp_path):
    with closing(Lockstep(tmp_path)) as server:
        yield lambda dealer: ScriptedHand(server, dealer)


def answer(table, seat):
    table.screen.act("answer", question=table.shown["question"]["key"], choice=str(seat))
    table.wait(1)


def say_whose_turn(table, seat):
    table.screen.act("enter", event={"type": "resync", "turn": seat})


def test_with_no_dealer_chosen_one_answer_names_everyone_for_the_whole_match(dealt_by):
    table = dealt_by(None)
    table.first_turns()
    assert table.shown["question"]["text"] == "Who discarded the 8 of clubs?"
    answer(table, 0)
    assert (table.shown["dealer"], table.shown["turn"], table.shown["question"]) == (2, 1, None)
    table.play(table.east_melds, table.next_deal)
    table.plain_turns("2C 5D 9S 7D 7C", first=1)
    assert (table.banked, table.shown["turn"], table.shown["question"]) == (SURE_176, 0, None)


def test_with_no_dealer_chosen_and_no_answer_no_hand_is_sure(dealt_by):
    table = dealt_by(None)
    table.play(table.first_turns, table.losers_show)
    assert table.shown["outcome"]["warnings"] == [f"{About.SEATS}, since {Cause.NO_DEALER}"]
    assert table.shown["question"]["text"] == "Who went out?"
    table.next_deal()
    table.plain_turns("2C", first=1)
    assert table.shown["question"]["text"] == "Who discarded the 2 of clubs?"


def test_saying_who_went_out_mends_the_whole_hand(dealt_by):
    table = dealt_by(None)
    table.play(table.first_turns, table.losers_show)
    answer(table, 0)
    assert [row["points"] for row in table.shown["outcome"]["rows"]] == [28, 60]
    table.next_deal()
    assert table.banked == SURE_176


@pytest.mark.parametrize("restart", [False, True])
@pytest.mark.parametrize("dealer", [None, 0, 1])
def test_a_true_word_about_the_turn_mends_the_turns_before_it_too(dealt_by, dealer, restart):
    table = dealt_by(dealer)
    table.play(table.first_turns, table.east_discards)
    say_whose_turn(table, 2)
    table.restart() if restart else table.wait(1)
    table.play(table.south_plays, table.losers_show)
    assert "1: 8S 9S 10S > AH" in table.turns and not table.shown["fouls"]
    table.next_deal()
    assert (table.banked, table.shown["dealer"]) == (SURE_176, 0)


@pytest.mark.parametrize("dealer", [None, 2])
def test_a_word_about_a_turn_that_the_camera_missed_leaves_right_names_alone(dealt_by, dealer):
    table = dealt_by(dealer)
    if dealer is None:
        table.screen.act("reseat", players=["North", "East", "South"], dealer=2)
    table.play(table.first_turns, table.east_discards)
    table.wait(4)  # South's turn goes unseen
    say_whose_turn(table, 0)
    table.wait(1)
    table.play(table.north_melds, table.next_deal)
    assert table.banked == SURE_176


@pytest.mark.parametrize("dealer", [None, 0, 1])
def test_a_true_word_about_the_dealer_mends_the_names(dealt_by, dealer):
    table = dealt_by(dealer)
    table.play(table.first_turns, table.east_discards)
    table.screen.act("reseat", players=["North", "East", "South"], dealer=2)
    table.wait(1)
    assert (table.turns[-1], table.shown["question"]) == ("1: 8S 9S 10S > AH", None)
    table.play(table.south_plays, table.next_deal)
    assert table.banked == SURE_176


def test_undo_takes_back_a_wrong_answer_and_the_question_comes_again(dealt_by):
    table = dealt_by(None)
    table.first_turns()
    answer(table, 2)
    table.screen.act("undone")
    table.play(table.east_melds, table.east_discards)
    asked = table.shown["question"]["text"]
    answer(table, 1 if "ace of hearts" in asked else 0)
    table.play(table.south_plays, table.next_deal)
    assert table.banked == SURE_176


def test_a_restart_in_the_first_hand_does_not_forget_that_the_deal_was_seen(dealt_by):
    table = dealt_by(2)
    table.first_turns()
    table.restart()
    table.play(table.east_melds, table.next_deal)
    assert table.banked == SURE_176
