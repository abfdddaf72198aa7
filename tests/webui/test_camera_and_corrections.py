"""The camera and the players on one hand, through the real server, tracker and store."""

import json

import pytest

from scorekeeper.match.hand import OPEN_DOUBLE, OPEN_FOUL
from tests.webui.photographed import as_shown
from tests.webui.scripted_hand import EASTS, LOSERS_CARDS, SOUTHS
from vision.tracking.doubts import About, Cause

SURE_176 = [("North", 176, [])]
WAS_AWAY = f"{About.CARDS_MISSING}, since {Cause.AWAY}"
ASKED = "Is this the 9 of hearts or the 9 of spades?"


def melds(table):
    return [(" ".join(meld["cards"]), meld["firm"]) for meld in table.screen.get("state")["melds"]]


def answer(table, choice):
    table.screen.act("answer", question=table.shown["question"]["key"], choice=choice)


def edit_the_draw(table, position):
    was = table.shown["timeline"][position]["event"]
    table.screen.act("rewrite", position=position, was=was, event=was | {"drew": "unseen"})
    table.wait(2)


def make_a_foul(table):
    table.play(table.first_turns, table.east_melds)
    table.screen.act("change_card", seen="9S", really="9H")
    table.east_discards()
    table.wait(2)


# What a person entered stays


@pytest.mark.parametrize("restart", [False, True])
def test_a_camera_that_comes_back_leaves_a_tapped_count_alone(table, restart):
    table.play(table.first_turns, table.south_plays)
    table.lose_camera()
    table.screen.act("go_out", winner=0)
    table.screen.act("go_out", winner=0, rummy=True)
    table.screen.act("add_cards", cards=LOSERS_CARDS)
    tapped = table.shown["timeline"]
    table.play(table.north_melds, table.losers_show)
    table.watched = True
    table.restart() if restart else table.wait(3)
    table.wait(5)
    assert (table.shown["timeline"], table.shown["question"]) == (tapped, None)
    table.next_deal()
    assert table.banked == SURE_176


@pytest.mark.parametrize(("choice", "points"), [("add", 176), ("leave", 56)])
def test_the_camera_asks_before_it_adds_to_a_tapped_count(table, choice, points):
    table.play(table.first_turns, table.north_discards)
    table.screen.act("add_cards", cards=EASTS.split())
    table.lay(2, SOUTHS, 5)
    table.wait(3)
    assert table.shown["outcome"]["points"] == 56
    answer(table, choice)
    table.wait(3)
    assert (table.shown["outcome"]["points"], table.shown["question"]) == (points, None)


def test_the_cards_of_a_player_whose_number_was_keyed_in_are_not_offered(table):
    table.play(table.first_turns, table.north_discards)
    table.screen.act("key_in", seat=1, points=28)
    table.losers_show()
    table.wait(3)
    answer(table, "add")
    assert table.shown["outcome"]["points"] == 176


def test_correcting_a_counted_card_does_not_clear_doubts_about_the_hand(table):
    table.play(table.first_turns, table.north_discards)
    table.lay(1, "4D 4C/AC QC QS", 4)
    table.lay(2, "QH 9D 7H 10H 6H/8H 8D 10C", 5)
    table.screen.act("name_card", shown=as_shown(table.shown["outcome"], "4C"), really="AC")
    table.wait(3)
    assert table.shown["outcome"]["warnings"] == [About.CARD]
    answer(table, "8H")
    table.wait(1)
    assert (table.shown["outcome"]["points"], table.shown["outcome"]["warnings"]) == (174, [])


# A tap acts on what the screen showed


def test_the_camera_gives_each_loser_their_own_cards(table):
    table.play(table.first_turns, table.losers_show)
    assert [row["points"] for row in table.shown["outcome"]["rows"]] == [28, 60]


def test_ranks_that_were_tapped_in_are_not_counted_again_with_the_cameras_cards(table):
    table.play(table.first_turns, table.north_discards)
    table.screen.act("type_in", seat=1, text="4 4 Q Q")
    table.losers_show()
    table.wait(3)
    answer(table, "add")
    table.wait(1)
    assert (table.shown["outcome"]["points"], table.shown["outcome"]["warnings"]) == (176, [])


def test_undo_takes_back_the_correction_of_a_card_that_has_been_swept_up(table):
    table.play(table.first_turns, table.losers_show)
    table.screen.act("name_card", shown=as_shown(table.shown["outcome"], "4D"), really="KD")
    table.wait(2)
    table.pile, table.rows = [], {}
    table.wait(5)
    table.screen.act("undone")
    table.wait(3)
    assert table.shown["outcome"]["points"] == 176


@pytest.mark.parametrize(("rummy", "points"), [(True, 176), (False, 88)])
def test_the_double_is_asked_about_if_the_camera_was_lost_in_the_middle_of_a_turn(table, rummy, points):
    table.play(table.first_turns, table.south_plays)
    table.draw(0)
    table.lay(0, "3C 3H 3S", 7)
    table.lose_camera()
    table.screen.act("go_out", winner=0)
    for seat, number in ((1, 28), (2, 60)):
        table.screen.act("key_in", seat=seat, points=number)
    assert (table.shown["outcome"]["double_is_open"], OPEN_DOUBLE in table.shown["outcome"]["warnings"]) == (
        True,
        True,
    )
    outcome = table.screen.act("go_out", winner=0, rummy=rummy)["page"]["hand"]["outcome"]
    assert (outcome["points"], outcome["double_is_open"]) == (points, False)


def test_the_double_follows_the_record_when_someone_else_went_out(table):
    table.play(table.first_turns, table.losers_show)
    for winner, rummy, asked in ((1, False, False), (2, False, True), (0, True, False)):
        outcome = table.screen.act("go_out", winner=winner)["page"]["hand"]["outcome"]
        assert (outcome["rummy"], outcome["double_is_open"]) == (rummy, asked)
    table.wait(3)
    assert table.shown["outcome"]["points"] == 176


@pytest.mark.parametrize("watched", [True, False])
def test_end_the_hand_makes_the_faint_cards_the_winners_last_turn(table, watched):
    table.play(table.first_turns, table.north_melds)
    if not watched:
        table.lose_camera()
    outcome = table.screen.act("go_out", winner=0)["page"]["hand"]["outcome"]
    assert (outcome["rummy"], outcome["cards"]) == (True, [])
    assert melds(table) == [("7S 8S 9S 10S", True), ("3C 3H 3S", True), ("5C 5D 5H", True)]
    table.north_discards()
    assert table.screen.page["undo"] == "North going out"
    table.watched = True
    table.play(table.losers_show, table.next_deal)
    assert table.banked == SURE_176


def test_end_the_hand_before_the_last_turn_is_all_laid(table):
    table.play(table.first_turns, table.south_plays)
    table.draw(0)
    table.lay(0, "3C 3H 3S", 7)
    table.screen.act("go_out", winner=0)
    table.lay(0, "5C 5D 5H", 6)
    table.lay(0, "7S", 1)
    table.play(table.north_discards, table.next_deal)
    assert table.banked == SURE_176


@pytest.mark.parametrize("outage", [False, True])
def test_the_double_follows_from_a_last_turn_that_is_seen_after_end_the_hand(table, outage):
    table.play(table.first_turns, table.south_plays)
    if outage:
        table.lose_camera()
    table.screen.act("go_out", winner=0)
    table.play(table.north_melds, table.north_discards)
    table.watched = True
    table.wait(3)
    table.losers_show()
    assert table.shown["outcome"]["points"] == 176
    table.screen.act("go_out", winner=0, rummy=False)
    table.wait(3)
    assert table.shown["outcome"]["points"] == 88


def test_undo_walks_back_over_the_double_that_the_camera_put_on(table):
    table.play(table.first_turns, table.south_plays)
    table.screen.act("go_out", winner=0)
    table.play(table.north_melds, table.losers_show)
    for _ in range(6):
        if table.shown["outcome"]:
            table.screen.act("undone")
            table.wait(1)
    assert table.shown["outcome"] is None


def test_naming_another_winner_drops_what_the_camera_counted_for_the_first(table):
    table.play(table.first_turns, table.south_plays)
    table.screen.act("go_out", winner=1)
    table.play(table.north_melds, table.losers_show)
    table.screen.act("go_out", winner=0)
    table.wait(3)
    outcome = table.shown["outcome"]
    assert (outcome["points"], len(outcome["cards"])) == (176, len(LOSERS_CARDS))


def test_undoing_end_the_hand_lets_play_go_on(table):
    table.play(table.first_turns, table.east_melds)
    table.screen.act("go_out", winner=1)
    table.wait(2)
    table.screen.act("undone")
    table.play(table.east_discards, table.next_deal)
    assert table.banked == SURE_176


def test_the_turns_that_were_played_after_a_mistaken_end_the_hand_are_entered_once_it_is_undone(table):
    table.first_turns()
    table.screen.act("go_out", winner=1)
    table.play(table.east_melds, table.south_plays)
    while table.shown["outcome"]:
        table.screen.act("undone")
        table.wait(1)
    table.play(table.north_melds, table.losers_show)
    assert table.turns[-3:-1] == ["1: 8S 9S 10S > AH", "2: > AS"]
    table.next_deal()
    assert table.banked == SURE_176


def test_a_correction_holds_for_the_hidden_card_and_not_for_its_namesake_in_view(table):
    table.first_turns()
    table.draw(1)
    table.lay(1, "9C 9D 9H", 1)
    table.east_discards()
    table.behind_a_shoulder = 1
    table.wait(7)
    table.plain_turns("9H", first=2)
    table.screen.act("change_card", seen="9H", really="9S", position=8)
    table.wait(2)
    assert table.turns[-2:] == ["1: 9C 9D 9S > AH", "2: > 9H"]
    assert table.server.camera.report.shared_names == {"9H"}


def test_a_faint_card_is_changed_at_once_though_no_camera_watches(table):
    table.play(table.first_turns, table.east_melds)
    table.lose_camera()
    table.screen.act("change_card", seen="9S", really="9H")
    assert (melds(table), table.screen.page["undo"]) == ([("8S 9H 10S", False)], "9H for 9S")
    table.screen.act("undone")
    assert melds(table) == [("8S 9S 10S", False)]


def test_an_answer_changes_its_card_though_no_camera_watches(table):
    table.first_turns()
    table.take(1)
    table.lay(1, "8S 9H 10S", 1)
    table.east_discards()
    table.wait(2)
    table.lose_camera()
    assert table.shown["question"]["text"] == ASKED
    answer(table, "9S")
    assert (melds(table), table.shown["fouls"]) == ([("8S 9S 10S", True)], [])


# No card crosses from one deal to another


@pytest.mark.parametrize("restart", [False, True])
def test_a_hand_that_is_reopened_after_the_next_deal_waits_for_a_tap(table, restart):
    table.play(table.first_turns, table.next_deal)
    table.plain_turns("6C", first=1)
    while table.banked:
        table.screen.act("undone")
        table.wait(0.5)
    if restart:
        table.restart()
    table.plain_turns("10S", first=2)
    table.wait(10)
    assert (table.banked, table.shown["outcome"]["points"]) == ([], 176)
    assert "not on the table" in table.shown["notices"][0]
    table.screen.act("bank")
    table.wait(3)
    table.plain_turns("KD")
    assert (table.banked, table.turns) == (SURE_176, ["1: > 6C", "2: > 10S", "0: > KD"])


def test_the_next_deal_does_not_bank_a_hand_whose_count_was_undone_after_the_sweeping_up(table):
    table.play(table.first_turns, table.losers_show)
    table.pile, table.rows = [], {}
    table.wait(5)
    table.screen.act("undone")
    table.next_deal()
    assert table.banked == []
    table.screen.act("redone")
    table.wait(1)
    assert table.banked == SURE_176


def test_a_hand_that_was_banked_too_soon_is_counted_on_after_undo(table):
    table.play(table.first_turns, table.north_discards)
    table.lay(1, EASTS, 4)
    table.screen.act("bank")
    table.wait(2)
    table.screen.act("undone")
    table.lay(2, SOUTHS, 5)
    table.next_deal()
    assert table.banked == SURE_176


@pytest.mark.parametrize("restart", [False, True])
def test_an_outage_over_the_next_deal_adds_nothing_to_the_count(table, restart):
    table.play(table.first_turns, table.losers_show)
    table.lose_camera()
    table.next_deal()
    table.watched = True
    table.restart() if restart else table.wait(3)
    table.wait(3)
    assert (table.banked, table.shown["pile"]["top"]) == (SURE_176, "10D")


def test_a_banked_hands_cards_do_not_open_the_next_after_a_restart(table):
    table.play(table.first_turns, table.losers_show)
    table.screen.act("bank")
    table.wait(1)
    table.restart()
    table.wait(15)
    assert table.shown["timeline"] == []


# After a restart the page shows the same


def test_a_restart_with_the_top_discard_in_a_faint_meld(table):
    table.play(table.first_turns, table.east_melds)
    table.restart()
    table.play(table.east_discards, table.next_deal)
    assert table.banked == SURE_176


def test_the_page_is_the_same_after_a_restart_before_and_after_the_camera_is_back(table):
    make_a_foul(table)
    table.draw(2)
    table.lay(2, "QC QD QH", 3)
    table.wait(2)
    before = table.shown
    assert before["fouls"] and not before["melds"][-1]["firm"]
    table.server.kill_and_restart()
    for _ in range(30):
        assert table.shown == before
        table.wait(0.1)


def test_a_memory_that_cannot_be_read_costs_a_warning_and_not_the_hand(table):
    table.play(table.first_turns, table.east_melds)
    table.lose_camera()
    memory = json.loads(table.server.room.archive.notes["camera_memory"])
    memory["followed"]["table"]["top"] = 999
    table.server.room.archive.note({"camera_memory": json.dumps(memory).encode()})
    table.restart()
    table.play(table.east_discards, table.next_deal)
    assert table.banked == [("North", 176, [WAS_AWAY])]


def test_a_question_and_a_doubt_outlast_a_restart(table):
    table.play(table.first_turns, table.north_discards)
    table.lay(1, EASTS, 4)
    table.lay(2, "QH 9D 7H 10H 6H/8H 8D 10C", 5)
    table.wait(2)
    before = table.shown
    assert before["question"] and before["outcome"]["warnings"]
    table.server.kill_and_restart()
    for _ in range(30):
        assert table.shown == before
        table.wait(0.1)


@pytest.mark.parametrize("interruption", ["edit", "edit the foul's neighbour", "restart"])
def test_a_foul_stays_open_and_the_hand_doubtful(table, interruption):
    make_a_foul(table)
    table.south_plays()
    table.restart() if interruption == "restart" else edit_the_draw(table, 1 if interruption == "edit" else 9)
    table.play(table.north_melds, table.losers_show)
    assert ["8S", "9H", "10S"] in [foul["cards"] for foul in table.shown["fouls"]]
    assert OPEN_FOUL in table.shown["outcome"]["warnings"]


@pytest.mark.parametrize("interruption", ["edit", "restart"])
def test_a_foul_can_still_be_taken_back(table, interruption):
    make_a_foul(table)
    table.restart() if interruption == "restart" else edit_the_draw(table, 1)
    table.pick_up(1, 1)
    table.wait(2)
    assert (table.shown["fouls"], melds(table)) == ([], [])


def test_letting_a_foul_stand_ends_the_question_about_it(table):
    table.first_turns()
    table.take(1)
    table.lay(1, "8S 9H 10S", 1)
    table.east_discards()
    table.wait(2)
    assert table.shown["question"]["text"] == ASKED
    (foul,) = table.shown["fouls"]
    table.screen.act("answer", question=foul["key"], choice=foul["stand"])
    for _ in range(2):
        assert (table.shown["fouls"], table.shown["question"]) == ([], None)
        table.south_plays()
        table.wait(2)
    assert table.server.camera.report.question is None


# Undo and Redo


@pytest.mark.parametrize("restart", [False, True])
@pytest.mark.parametrize("redo", [False, True])
def test_an_undone_meld_is_offered_again_and_redo_outlasts_the_next_turn(table, redo, restart):
    table.play(table.first_turns, table.east_discards)
    table.screen.act("undone")
    table.restart() if restart else table.wait(3)
    assert melds(table) == [("8S 9S 10S", False)]
    assert "8S 9S 10S" in table.shown["question"]["text"]
    table.south_plays()
    assert table.screen.page["redo"] == "East's turn"
    if redo:
        table.screen.act("redone")
        table.wait(1)
    assert table.turns[-2:] == ["1: 8S 9S 10S > AH", "2: > AS"]
    table.play(table.north_melds, table.next_deal)
    assert table.banked == SURE_176


def test_an_undone_meld_stays_out_if_the_players_say_so(table):
    table.play(table.first_turns, table.east_discards)
    table.screen.act("undone")
    table.wait(1)
    answer(table, "no")
    table.south_plays()
    assert (melds(table), table.turns[-2:]) == ([], ["1: > AH", "2: > AS"])


def test_undo_walks_back_through_a_whole_hand_and_redo_forward(table):
    table.play(table.first_turns, table.losers_show)
    before, labels = table.shown, []
    while label := table.screen.page["undo"]:
        labels.append(label)
        table.screen.act("undone")
        table.wait(0.5)
        assert table.shown["notices"] == []
        if label == "the deal":
            break
    assert (labels[:3], labels[-1]) == (["the count", "North's turn", "South's turn"], "the deal")
    for _ in labels:
        table.screen.act("redone")
        table.wait(0.5)
    assert table.shown == before


# After an outage


@pytest.mark.parametrize("restart", [False, True])
def test_turns_that_were_played_unseen_are_entered_and_asked_about(table, restart):
    table.first_turns()
    table.lose_camera()
    table.play(table.east_melds, table.south_plays)
    table.watched = True
    table.restart() if restart else table.wait(3)
    table.wait(1)
    assert melds(table) == [("8S 9S 10S", True)]
    assert table.shown["question"]["text"] == "Who laid 8S 9S 10S while the camera was away?"
    answer(table, "1")
    table.play(table.north_melds, table.losers_show)
    assert table.turns[-3:-1] == ["1: 8S 9S 10S > ?", "2: > AS"]
    table.next_deal()
    # After a restart, with no card of this deal in sight, another might have been dealt meanwhile.
    assert table.banked == [("North", 176, [WAS_AWAY] * restart)]


def test_a_meld_laid_unseen_may_have_been_added_to_by_another_player(table):
    table.first_turns()
    table.lose_camera()
    table.play(table.east_melds, table.south_plays)
    table.draw(0)
    table.lay(0, "JS", 1)
    table.discard(0, "2H")
    table.watched = True
    table.wait(4)
    answer(table, "1")
    table.plain_turns("2D 2C", first=1)
    table.draw(0)
    table.lay(0, "3C 3H 3S", 7)
    table.lay(0, "5C 5D 5H", 6)
    table.play(table.north_discards, table.next_deal)
    assert table.banked == [("North", 88, [])]  # no rummy, since North had laid off before


def test_a_meld_laid_unseen_may_have_two_cards_that_are_read_alike(table):
    table.first_turns()
    table.lose_camera()
    table.draw(1)
    table.lay(1, "QC QD QD/QH", 1)
    table.east_discards()
    table.watched = True
    table.wait(3)
    assert melds(table) == [("QC QD QH", True)]


def test_a_hand_that_ended_unseen_is_scored_with_a_warning(table):
    table.play(table.first_turns, table.south_plays)
    table.lose_camera()
    table.play(table.north_melds, table.losers_show)
    table.watched = True
    table.wait(3)
    table.next_deal()
    ((winner, points, warnings),) = table.banked
    assert (winner, points) == ("North", 176)
    assert WAS_AWAY in warnings
