"""Long turns and large hands, in which twins abound and cards are put down over others."""

from dataclasses import replace

from scorekeeper.match.hand import Answered
from scorekeeper.rules.games.choosing import chosen_rules
from tests.vision.scripted import MELD_PLACES, PILE, Table, go_rummy, show_hands
from vision.tracking.answers import Answers
from vision.tracking.showdown.count import Count
from vision.tracking.table.events import Pushed, TableCards
from vision.tracking.turns.endings import after_pushing


def two_decks(*words):
    return Table(rules=chosen_rules(None, ["decks=2", "deal=7", *words]))


def counted(table):
    return sorted(map(str, table.hand.deal.count.cards))


def test_twins_of_a_covered_meld_are_counted_when_they_come_among_other_cards():
    table = two_decks()
    go_rummy(table)
    table.wait(5)
    x, y = MELD_PLACES[1]
    del table.rows[x, y]
    table.rows[x - 100, y + 30] = (first := ["AC", "AD", "JC", "JD", "4C", "7S", "KS"])
    table.wait(2)
    table.lay(2, second := "2S 3S 4S 10H QH KH 8C", 5)
    table.wait(2)
    assert counted(table) == sorted([*first, *second.split()])


def test_a_hand_that_is_laid_across_the_pile_is_counted_whole():
    table = two_decks()
    go_rummy(table)
    table.pile.clear()
    table.rows[PILE[0] - 130, PILE[1]] = (first := ["AC", "AD", "2D", "3D", "4C", "7S", "KS"])
    table.wait(2)
    table.lay(2, second := "2S 3S 4S 10H QH KH 8C", 5)
    table.wait(2)
    assert counted(table) == sorted([*first, *second.split()])


def test_melds_that_crowd_each_other_in_one_long_turn_are_told_apart():
    table = Table(rules=chosen_rules(None, ["decks=2", "jokers=6", "deal=13", "many_melds_a_turn=yes"]))
    table.draw(0)
    for place, cards in enumerate(["7C 7H 7D 7S", "8D 8C JK", "KS/KD KS JK"]):
        table.reach(0, (300, 150 + 215 * place))
        table.rows[300, 150 + 215 * place] = cards.split()
        table.wait(1)
    table.discard(0, "QD")
    table.plain_turns("6C 10D", first=1)
    assert [len(meld.cards) for meld in table.hand.deal.melds] == [4, 3, 3]
    assert not table.hand.open_fouls


def test_each_of_two_twins_can_be_said_to_be_as_it_was_read():
    table = two_decks("jokers=4")
    table.draw(0)
    table.lay(0, "AD AH JK", 0)
    table.lay(0, "3H 4H 5H 6H", 1)
    table.discard(0, "QC")
    table.lay(1, first := "AD AD 2D 9D 4C 7S KS", 4)
    table.lay(2, second := "2S 3S 4S 10H QH KH 8C", 5)
    for _ in range(3):
        table.wait(2)
        if table.report.question:
            table.answer("AD")
    assert counted(table) == sorted(f"{first} {second}".split())


def test_cards_are_not_asked_about_one_after_another_for_a_discard_that_was_misread():
    table = Table()
    table.plain_turns("9C")
    table.take(1)
    table.discard(1, "5D")
    table.plain_turns("9S", first=2)
    go_rummy(table)
    table.lay(1, "AC 5C 6C 9D 4C 7C KC", 4)
    table.lay(2, "2S 3S 4S 9H QH KH 8C", 5)
    table.wait(2)
    asked = 0
    while question := table.report.question:
        table.answer(str(question.card))
        table.wait(2)
        asked += 1
    assert (asked, table.hand.sure) == (2, True)


def test_a_pile_that_is_pushed_aside_is_found_again_by_the_next_discards():
    table = Table()
    aside = PILE[0] + 40, PILE[1] + 260
    table.rows[aside] = ["8D"]
    table.wait(2)
    table.plain_turns("2C")
    table.pile.clear()
    del table.rows[aside]
    for number, name in enumerate(["5D", "9S", "KC", "6D"]):
        table.draw(seat := (1 + number) % 3)
        table.reach(seat, aside, hides=0.1)
        table.pile.append((name, (aside[0] + 20 * (number % 2), aside[1] + 8 * number)))
        table.wait(2)
    assert table.turns == ["0: > 2C", "1: > 5D", "2: > 9S", "0: > KC", "1: > 6D"]


def test_a_meld_that_is_fanned_wider_round_one_card_is_not_laid_again():
    table = two_decks()
    table.draw(0)
    table.lay(0, "KD KC KH KS", 0)
    table.discard(0, "QC")
    table.plain_turns("2C 9D", first=1)
    x, y = MELD_PLACES[0]
    table.reach(0, (x, y), hides=0.5)
    table.rows[x, y], table.rows[x + 75, y + 20] = ["KD"], ["KC", "KH", "KS"]
    table.wait(4)
    table.plain_turns("5D 6S")
    assert [len(meld.cards) for meld in table.hand.deal.melds] == [4]


def test_a_hand_that_is_held_out_and_then_laid_down_is_counted_once():
    table = two_decks()
    go_rummy(table)
    table.lay(1, cards := "AC AD 2D 3D 4C 7S KS", 4)
    once = table.tracker._following.best
    again = (replace(event, seconds=event.seconds + 10, card_id=event.card_id + 100) for event in once.shown)
    count = Count(replace(once, shown=(*once.shown, *again)), Answers({}))
    assert sorted(map(str, count.cards)) == sorted(cards.split())


def test_a_fan_of_the_next_deal_does_not_bring_back_a_hand_that_was_swept_up():
    table = two_decks()
    go_rummy(table)
    show_hands(table)
    table.rows, table.pile = {}, []
    table.wait(10)
    table.lying = dict.fromkeys(fan := ["2D", "3S", "7S", "QH"], 0.3)
    table.rows[MELD_PLACES[1]] = fan
    table.reach(0, PILE)
    table.pile.append(("9D", PILE))
    table.wait(3)
    assert table.report.next_deal


def test_a_doubtful_reading_that_fills_the_count_does_not_make_spreading_a_hand_the_gathering():
    table = Table()
    go_rummy(table)
    show_hands(table, last="")
    short = table.tracker._following.best
    ink = replace(short.shown[-1], card_id=100, weak=True)
    pushed = Pushed(table.now, TableCards.of(short.shown[0]), ())
    assert not after_pushing(replace(short, shown=(*short.shown, ink)), pushed).gathering
    assert after_pushing(replace(short, shown=(*short.shown, replace(ink, weak=False))), pushed).gathering


def test_a_muddled_turn_ends_at_a_discard_and_play_goes_on():
    table = Table(rules=chosen_rules(None, ["decks=2", "deal=13", "many_melds_a_turn=yes", "opening=40"]))
    table.plain_turns("2C 5D 9D")
    table.draw(0)
    for row, cards in enumerate(["7C 8C 9C", "JD 2S", "2H 9S"]):
        table.lay(0, cards, row)
    table.discard(0, "KS")
    table.plain_turns("6C 10D 5S 9H", first=1)
    assert table.turns[-3:] == ["2: > 10D", "0: > 5S", "1: > 9H"]


def test_a_card_that_the_players_vouch_for_before_and_after_it_was_moved_is_counted_once():
    table = two_decks()
    go_rummy(table)
    table.lay(2, second := "2S 3S 4S 10H QH KH 8C", 5)
    table.lay(1, "KS", 6)
    table.wait(4)
    table.lay(1, first := "AC AD 2D 3D 4C 7S KS", 4)
    table.wait(1)
    table.pick_up(1, 6)
    kings = {each.card_id for each in table.tracker.events if str(getattr(each, "card", "")) == "KS"}
    for card_id in kings:
        table.pin(Answered(f"held:{card_id}", "yes"))
    assert (len(kings), counted(table)) == (2, sorted(f"{first} {second}".split()))
