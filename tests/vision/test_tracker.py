from dataclasses import replace

import pytest

from scorekeeper.match.hand import Answered, Author, Entry, Hand, Misread
from scorekeeper.rules.cards import parse_card, parse_cards
from scorekeeper.rules.events import Dealt, Turn
from scorekeeper.rules.house_rules import USUAL
from scorekeeper.rules.rulings import LET_IT_STAND
from tests.vision.scripted import MELD_PLACES, PILE, STOCK, Table, go_rummy, show_hands
from vision.tracking.doubts import About, Cause
from vision.tracking.table.events import NewTop
from vision.tracking.table.sides import degrees_apart
from vision.tracking.tracker import Tracker


@pytest.fixture
def table():
    """After one round, in which the seats were learned."""
    table = Table()
    table.plain_turns("2C 5D 9S")
    return table


FIRST_ROUND = ["0: > 2C", "1: > 5D", "2: > 9S"]


def test_the_upcard_opens_the_hand_and_discards_end_turns(table):
    assert table.hand.entries[0].event == Dealt(parse_card("KD"))
    assert table.turns == FIRST_ROUND
    assert max(map(degrees_apart, table.report.seat_degrees, (0, 90, 261))) < 3


def test_a_still_table_gives_no_events(table):
    before = len(table.reports)
    table.wait(120)
    assert not any(r.amendment or r.question or r.fouls for r in table.reports[before:])


def test_a_meld_laid_card_by_card_is_one_meld_and_provisional_until_the_discard(table):
    table.draw(0)
    for name in ("9H", "8H", "7H", "6H"):
        table.lay(0, name, 0)
    assert table.report.in_progress.melds == (parse_cards("6H 7H 8H 9H"),)
    assert table.turns == FIRST_ROUND
    table.discard(0, "QC")
    assert table.turns[3:] == ["0: 6H 7H 8H 9H > QC"]


def test_sliding_and_squaring_a_meld_give_no_events(table):
    table.draw(0)
    table.lay(0, "7H 8H 9H", 0)
    table.discard(0, "QC")
    entries = table.hand.entries
    table.rows = {MELD_PLACES[3]: ["7H", "8H", "9H"]}
    table.wait(5)
    table.rows = {MELD_PLACES[3]: ["9H"]}
    table.wait(5)
    assert table.hand.entries == entries


def test_two_lay_offs_at_once_and_one_just_after_the_discard(table):
    table.draw(0)
    table.lay(0, "5H 6H 7H", 0)
    table.discard(0, "QC")
    table.draw(1)
    table.lay(1, "8H 9H", 0)
    table.discard(1, "QD")
    table.lay(1, "10H", 0)
    table.plain_turns("AC", first=2)
    assert table.turns[4:] == ["1: +8H +9H +10H > QD", "2: > AC"]


def test_a_rummy_is_doubled_and_sure_only_once_every_card_is_counted(table):
    go_rummy(table)
    table.lay(1, "AC AD 2D 3D 4C 7S KS", 4)
    assert table.hand.warnings == ("7 of 14 cards seen",)
    table.lay(2, "2S 3S 4S 10H QH KH 8C", 5)
    assert (table.hand.outcome.winner, table.hand.outcome.points, table.hand.sure) == (0, 150, True)


def test_a_counted_card_in_doubt_is_asked_about_and_the_answer_sticks(table):
    go_rummy(table)
    show_hands(table, last="8C/6C")
    assert not table.hand.sure
    assert table.report.question.text == "Is this the 8 of clubs or the 6 of clubs?"
    table.answer("6C")
    table.wait(5)
    assert (table.hand.outcome.points, table.hand.sure, table.report.question) == (146, True, None)


def test_a_doubt_that_cannot_change_the_score_is_not_asked_about(table):
    go_rummy(table)
    show_hands(table, last="8C/8S")
    assert table.hand.sure and not table.report.question


def test_a_foul_is_named_once_and_costs_nothing_if_taken_back(table):
    table.draw(0)
    table.lay(0, "7H 8H 9D", 2)
    table.wait(3)
    (foul,) = table.report.fouls
    assert (foul.seat, set(foul.cards), foul.open) == (0, set(parse_cards("7H 8H 9D")), True)
    assert "one suit" in foul.reason
    table.pick_up(0, 2)
    table.discard(0, "AS")
    table.plain_turns("7C 7D", first=1)
    go_rummy(table)
    show_hands(table)
    assert [each.open for each in table.report.fouls] == [False]
    assert table.hand.outcome.rummy and table.hand.sure


def test_an_answer_names_the_card_asked_about_and_not_its_buried_namesake(table):
    table.plain_turns("6H 4D 10S")
    table.draw(0)
    table.lay(0, "6C 6D 8H/6H", 0)
    table.pin(Answered("card:6H:8H", "8H"))
    table.discard(0, "QC")
    assert table.turns[3] == "0: > 6H"
    assert table.turns[-1] == "0: 6C 6D 8H > QC"


@pytest.mark.parametrize("away_seconds", [None, 30])
def test_a_hand_whose_deal_was_not_seen_is_sure_only_once_the_seats_are_answered_for(away_seconds):
    table = Table(upcard=None)
    if away_seconds:
        table.now += away_seconds
    else:
        table.tracker = Tracker()
    table.discard(0, "2C")  # it covers the upcard, and passes for it
    table.plain_turns("5D 9S AS 7C 7D", first=1)
    go_rummy(table)
    show_hands(table)
    assert table.hand.outcome.winner != 0
    assert f"{About.SEATS}, since {Cause.AWAY}" in table.hand.warnings
    assert table.report.question.text == "Who went out?"
    table.answer("0")
    assert table.hand.outcome.winner == 0 and table.hand.sure


@pytest.mark.parametrize("discards_seen", [0, 1, 2])
def test_an_outage_in_a_matchs_first_turns_has_the_seats_asked_about(discards_seen):
    table, discards = Table(), ["2C", "5D", "9S", "AS", "7C", "7D"]
    table.plain_turns(" ".join(discards[:discards_seen]))
    table.restart()
    table.plain_turns(" ".join(discards[discards_seen:]), first=discards_seen)
    go_rummy(table)
    show_hands(table)
    assert table.hand.sure == (discards_seen == 2)
    if not table.hand.sure:
        assert table.report.question.text == "Who went out?"
        table.answer("0")
    assert table.hand.outcome.winner == 0 and table.hand.sure


def test_naming_who_made_a_discard_that_was_only_found_does_not_settle_the_seats():
    table = Table()
    table.watched = False
    table.plain_turns("2C 5D")
    table.watched = True
    table.wait(4)
    found = next(act for act in reversed(table.tracker.events) if isinstance(act, NewTop))
    table.pin(Answered(f"who:5D:{found.seconds!r}", "1"))
    table.plain_turns("9S AS 7C 7D", first=2)
    go_rummy(table)
    show_hands(table)
    assert f"{About.SEATS}, since {Cause.AWAY}" in table.hand.warnings


def test_a_foul_may_be_let_stand(table):
    table.draw(0)
    table.lay(0, "QS KS AS", 0)
    table.discard(0, "QC")
    table.pin(Answered(table.report.fouls[0].key, LET_IT_STAND))
    assert not table.report.fouls[0].open
    assert table.hand.deal.held == (4, 7, 7)


def test_a_withdrawn_meld_leaves_a_rummy_possible(table):
    table.draw(0)
    table.lay(0, "JC JD JS", 2)
    table.pick_up(0, 2)
    table.discard(0, "AS")
    assert table.hand.deal.has_tabled == (False, False, False)
    assert not table.report.fouls


def test_a_second_meld_is_a_foul_unless_the_turn_goes_out(table):
    table.draw(0)
    table.lay(0, "3H 4H 5H", 0)
    table.lay(0, "JC JD JS", 1)
    table.discard(0, "QC")
    assert ["only one new meld" in foul.reason for foul in table.report.fouls] == [True]


def test_throwing_back_the_taken_card_is_a_foul_only_if_the_turn_ends_there(table):
    table.take(0)
    table.discard(0, "9S")
    table.plain_turns("QC")
    assert table.turns[3:] == ["0: > QC"] and not table.report.fouls
    table.take(1)
    table.discard(1, "QC")
    table.plain_turns("AC 3C", first=2)
    assert [(foul.seat, foul.cards) for foul in table.report.fouls] == [(1, parse_cards("QC"))]


def test_a_discard_taken_back_is_replaced(table):
    table.plain_turns("QC")
    table.take(0)
    table.discard(0, "QD")
    table.plain_turns("AC", first=1)
    assert table.turns[3:] == ["0: > QD", "1: > AC"]


def test_a_discard_taken_back_is_replaced_though_the_card_under_it_went_unread(table):
    table.plain_turns("QC")
    table.reach(0, PILE)
    table.wait(1.6)
    table.pile.pop()
    table.discard(0, "QD")
    table.plain_turns("AC 7D", first=1)
    assert table.turns[3:] == ["0: > QD", "1: > AC", "2: > 7D"]
    assert not table.report.fouls


def test_a_discard_that_was_taken_back_and_is_made_a_round_later_has_the_later_time(table):
    table.plain_turns("QC")
    table.take(0)
    table.discard(0, "QD")
    table.plain_turns("AC 7D QC", first=1)
    assert table.turns[-1] == "0: > QC"
    times = [entry.at_seconds for entry in table.hand.entries]
    assert times == sorted(times)


def test_a_discard_that_was_never_seen_still_ends_a_turn(table):
    table.draw(0)
    table.reach(0, PILE, hides=1)
    table.reach(1, PILE, hides=0.5)
    table.wait(2)
    table.discard(1, "QD")
    assert table.turns[3:] == ["0: > ?", "1: > QD"]


def test_a_whole_missed_turn_is_caught_up_with_and_the_hand_is_not_sure(table):
    table.wait(4)
    table.plain_turns("QC AS 7C 7D 10S", first=1)
    go_rummy(table)
    show_hands(table)
    assert table.turns[3:5] == ["0: > ?", "1: > QC"]
    assert table.hand.outcome.points == 150 and not table.hand.sure


def test_a_turn_that_leaves_no_time_for_the_one_before_is_out_of_turn(table):
    table.plain_turns("QC AS 7C 7D", first=1)
    assert [(foul.seat, foul.reason) for foul in table.report.fouls] == [(1, "it is another player's turn")]


def test_an_unseen_discard_is_named_when_it_comes_to_light(table):
    table.draw(0)
    table.reach(0, PILE, hides=1.2)
    table.reach(1, STOCK, hides=1)
    table.discard(1, "QD")
    table.pile.insert(-1, ("7C", PILE))
    table.take(2)
    table.discard(2, "AS")
    assert table.turns[3:] == ["0: > 7C", "1: > QD", "2: > AS"]


def test_discards_that_land_beside_the_pile_move_it(table):
    table.draw(0)
    table.reach(0, beside := (PILE[0] + 170, PILE[1] + 60))
    table.pile = [("QC", beside)]
    table.wait(1.5)
    for seat, name in ((1, "AS"), (2, "7C")):
        table.draw(seat)
        table.wait(1.5)
        table.reach(seat, beside, hides=0.1)
        table.pile.append((name, (beside[0] + 12 * seat, beside[1])))
        table.wait(1.5)
    assert table.turns[3:] == ["0: > QC", "1: > AS", "2: > 7C"]


def test_an_illegal_lay_off_is_named_while_it_lies_there(table):
    table.draw(0)
    table.lay(0, "7H 8H 9H", 0)
    table.discard(0, "QC")
    table.draw(1)
    table.lay(1, "JH", 0)
    table.wait(3)
    assert [(foul.seat, foul.cards) for foul in table.report.fouls] == [(1, parse_cards("7H 8H 9H JH"))]


def test_a_counted_card_read_as_a_melded_one_is_asked_about(table):
    go_rummy(table)
    show_hands(table, last="6H")
    table.wait(2)
    assert not table.hand.sure
    x, y = MELD_PLACES[5]
    assert table.report.asked_about.mean(0) == pytest.approx((x + 6 * 45, y))
    table.answer("8H")
    assert table.hand.outcome.points == 150 and table.hand.sure


def test_a_hand_is_not_sure_if_an_answer_overturns_the_seats_of_earlier_hands(table):
    table.plain_turns("4D 10S AS")
    table.hand = Hand("second", 3, 1, camera_memory=table.hand.camera_memory, rules=USUAL)
    table.pile = []
    table.wait(4)
    table.pile = [("KC", PILE)]
    table.wait(2)
    table.plain_turns("2C 5D 9S 7D 7C 10S")
    card = table.report.question.card
    table.answer(str((int(next(turn[0] for turn in table.turns if turn.endswith(str(card)))) + 1) % 3))
    go_rummy(table)
    show_hands(table)
    assert About.SEATS in table.hand.warnings


def test_one_answer_settles_a_hand_that_the_wrong_player_started(table):
    table.hand = Hand("second", 3, 1, camera_memory=table.hand.camera_memory, rules=USUAL)
    table.pile = []
    table.wait(4)
    table.pile = [("KC", PILE)]
    table.wait(2)
    table.plain_turns("2C 5D 9S 7D 7C 10S")
    assert table.report.question.text.startswith("Who discarded")
    card = table.report.question.card
    table.answer(next(turn[0] for turn in table.turns if turn.endswith(str(card))))
    go_rummy(table)
    show_hands(table)
    assert table.hand.outcome.winner == 0 and table.hand.sure


def test_a_flickering_name_on_a_still_card_gives_no_event(table):
    place = table.pile[-1][1]
    for name in ("6S", "9S") * 10:
        table.pile[-1] = name, place
        table.wait(0.3)
    assert [turn.split(":")[0] for turn in table.turns] == ["0", "1", "2"]


@pytest.mark.parametrize("restart", [False, True])
def test_an_undone_discard_never_returns_but_its_meld_is_offered_again(table, restart):
    table.draw(0)
    table.lay(0, "7H 8H 9H", 0)
    table.discard(0, "QC")
    table.hand = table.hand.amended(4, ())
    if restart:
        table.restart()
    table.wait(10)
    table.rows = {MELD_PLACES[3]: ["7H", "8H", "9H"]}
    table.wait(3)
    assert (table.turns[3:], table.report.in_progress.melds) == ([], (parse_cards("7H 8H 9H"),))
    table.plain_turns("QD")
    assert table.turns[3:] == ["0: 7H 8H 9H > QD"]


@pytest.mark.parametrize("restart", [False, True])
def test_a_corrected_card_stays_corrected_while_the_misreading_keeps_arriving(table, restart):
    table.draw(0)
    table.lay(0, "7H 8H 6D", 0)
    table.pin(Misread(parse_card("6D"), parse_card("9H")))
    if restart:
        table.restart()
    table.discard(0, "QC")
    table.wait(5)
    assert table.turns[3:] == ["0: 7H 8H 9H > QC"] and not table.report.fouls


def test_a_move_entered_by_hand_is_not_entered_again(table):
    entered = Entry(Turn(0, melds=(parse_cards("7H 8H 9H"),), discard=parse_card("QC")), Author.PLAYER)
    table.hand = table.hand.amended(4, (entered,))
    table.draw(0)
    table.lay(0, "7H 8H 9H", 0)
    table.discard(0, "QC")
    table.plain_turns("QD", first=1)
    assert table.hand.entries[4] == entered
    assert table.turns[3:] == ["0: 7H 8H 9H > QC", "1: > QD"]


def test_a_restart_in_the_middle_of_a_turn_reaches_the_same_state():
    def played(restart):
        table = Table()
        table.plain_turns("2C 5D 9S")
        table.draw(0)
        table.lay(0, "3H 4H 5H 6H", 0)
        if restart:
            table.restart()
        table.lay(0, "JC JD JS", 1)
        table.discard(0, "QC")
        show_hands(table)
        return table.turns, table.hand.outcome, table.hand.sure

    assert played(restart=True) == played(restart=False)


def test_damaged_memory_is_forgotten(table):
    table.hand = replace(table.hand, camera_memory='{"degrees": 7')
    table.restart()
    table.plain_turns("QC")
    assert table.turns[3:] == ["0: > QC"]


def test_a_cut_is_reported_and_is_not_a_deal():
    table = Table(upcard=None)
    for row, name in enumerate(("9C", "2H", "KS")):
        table.rows[MELD_PLACES[row]] = [name]
        table.wait(1.5)
    assert table.report.cut == parse_cards("9C 2H KS")
    assert not table.hand.entries


def test_the_next_deal_is_announced_once_the_table_has_been_cleared(table):
    go_rummy(table)
    show_hands(table)
    table.pile, table.rows = [], {}
    table.wait(4)
    assert not table.report.next_deal
    table.pile.append(("6S", PILE))
    table.wait(2)
    assert table.report.next_deal and table.hand.outcome.points == 150


@pytest.mark.parametrize("left_lying", [[], ["JC"]])
def test_the_next_deal_is_announced_though_a_card_stays_or_the_stock_takes_the_piles_place(table, left_lying):
    go_rummy(table)
    show_hands(table)
    table.pile, table.rows, table.stock = [], {MELD_PLACES[1]: left_lying}, PILE
    table.wait(6)
    table.pile.append(("6S", STOCK))
    table.wait(2)
    assert table.report.next_deal and table.hand.outcome.points == 150 and table.hand.sure


def test_a_counted_card_read_as_one_in_the_pile_is_asked_about_with_the_cards_that_nobody_has_seen(table):
    go_rummy(table)
    show_hands(table, last="5D")
    names = [choice.key for choice in table.report.question.choices]
    assert names[0] == "5D" and not {"5H", "JD", "AD", "2D"} & set(names)
    table.answer("6D")
    assert table.hand.outcome.points == 146 and table.hand.sure


def test_a_counted_card_is_not_asked_about_if_its_second_guess_was_plainly_read_in_the_pile(table):
    go_rummy(table)
    show_hands(table, last="8D/5D")
    assert table.hand.sure and table.hand.outcome.points == 150


def test_two_counted_cards_of_one_name_are_two_cards_and_either_may_be_the_misread_one(table):
    go_rummy(table)
    table.lay(1, "AC AD 2D 3D 4C 7S KS", 4)
    table.lay(2, "2S 3S 4S 10H QH KH 7S", 5)
    table.wait(3)
    really = {MELD_PLACES[5][0] + 6 * 45: "7S", MELD_PLACES[4][0] + 5 * 45: "5S"}
    while table.report.question:
        table.answer(really.pop(round(table.report.asked_about.mean(0)[0])))
        table.wait(3)
    assert table.hand.outcome.points == 144 and table.hand.sure


def test_a_counted_card_is_not_dropped_when_its_neighbours_have_both_its_names(table):
    go_rummy(table)
    table.lay(1, "AC AD 2D 3D 4C 7S KS", 4)
    table.lay(2, "2S 3S 4S 10H 8C 8C/8S 8S", 5)
    table.wait(3)
    assert len(table.hand.deal.count.cards) == 14
    assert table.report.question and not table.hand.sure


def test_a_foul_that_is_taken_back_just_before_the_discard_stays_on_record(table):
    table.draw(0)
    table.lay(0, "7H 8H 9H", 0)
    table.discard(0, "QC")
    table.draw(1)
    table.lay(1, "2D", 0)
    table.wait(3)
    table.rows[MELD_PLACES[0]].pop()
    table.discard(1, "QD")
    table.wait(3)
    assert table.turns[-1] == "1: > QD"
    assert [(foul.seat, foul.open) for foul in table.report.fouls] == [(1, False)]


def test_a_start_by_the_wrong_player_is_a_foul_if_the_right_one_was_seen_to_deal(table):
    table.plain_turns("QC QD QS")
    table.hand = Hand("second", 3, 0, camera_memory=table.hand.camera_memory, rules=USUAL)
    table.pile = []
    table.wait(8)
    table.reach(0, PILE)
    table.pile = [("KC", PILE)]
    table.wait(2)
    table.plain_turns("2C 5D 9S 7D", first=2)
    assert [(foul.seat, foul.reason) for foul in table.report.fouls] == [(2, "it is another player's turn")]


def test_the_seats_are_asked_about_if_the_first_turn_of_a_match_showed_nothing():
    table = Table()
    table.draw(0)
    table.reach(0, PILE, hides=1.5)
    table.wait(1.2)
    table.plain_turns("2C 5H 9S QD", first=1)
    assert table.turns[0] == "0: > ?"
    assert table.report.question.key.startswith("who:")


def test_a_dealer_who_hardly_moves_still_shows_that_the_wrong_player_began():
    table = Table(upcard=None)
    for _ in range(4):
        table.reach(2, (500, 700))
        table.wait(0.5)
    table.pile.append(("KD", PILE))
    table.wait(2)
    table.plain_turns("2C 5H 9S QD 7D", first=1)
    assert table.report.question.key.startswith("who:")


@pytest.mark.parametrize("names", ["10H 5C 5D", "5C 10H 5D", "5C 5D 10H"])
def test_a_foul_is_taken_back_whole_though_one_of_its_cards_fits_a_meld(table, names):
    table.draw(0)
    table.lay(0, "7H 8H 9H", 0)
    table.discard(0, "QC")
    table.draw(1)
    table.lay(1, names, 3)
    table.wait(3)
    table.pick_up(1, 3)
    table.discard(1, "QD")
    table.wait(3)
    assert table.turns[-1] == "1: > QD"


def test_a_turn_with_too_many_ways_to_meld_is_taken_as_it_lies_and_doubted():
    table = Table(rules=replace(USUAL, decks=2, jokers=4, wild_rank=2, deal=13))
    table.draw(0)
    table.lay(0, "5C 5H JK 2C 2S 2D 2H JK", 0)
    table.wait(3)
    assert "Too many cards" in table.report.notices[0]
    table.lay(0, "6D 7D 2D", 1)
    table.lay(0, "9D 9S 9H", 2)
    table.wait(3)
    assert len(table.hand.deal.melds) == 3 and table.hand.deal.winner == 0
    assert any(Cause.CROWDED in doubt for doubt in table.hand.warnings)
