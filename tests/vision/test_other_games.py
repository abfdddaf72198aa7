"""The tracker under other rules than the usual: penalty scoring, several decks, wild cards and Gin."""

from dataclasses import replace
from datetime import UTC, datetime

import pytest

from scorekeeper.match.changes import Banked
from scorekeeper.match.match import Match, Result
from scorekeeper.rules.cards import written
from scorekeeper.rules.deal import Deal
from scorekeeper.rules.games import GAMES
from scorekeeper.rules.games.choosing import chosen_rules
from scorekeeper.rules.outcomes import Ending
from scorekeeper.rules.referee import apply
from tests.vision.scripted import FACE_DOWN, MELD_PLACES, PILE, STOCK, Table, go_rummy, show_hands
from vision.follow import changes_for
from vision.simulation.marking.grading import grade
from vision.simulation.staging.staged_match import stage_match
from vision.tracking.doubts import About
from vision.tracking.report import Report


def rules(words="", game="rummy"):
    return chosen_rules(GAMES[game], words.split())


def scores(table):
    return [table.hand.outcome.score_of(seat) for seat in range(table.hand.seats)]


def test_each_loser_is_charged_their_own_cards():
    table = Table(rules=rules("scoring=penalty"))
    go_rummy(table)
    show_hands(table)
    assert scores(table) == [0, 56, 94] and table.hand.sure


def test_cards_that_nobody_was_seen_to_lay_between_two_losers_are_asked_about():
    table = Table(rules=rules("scoring=penalty"))
    go_rummy(table)
    table.rows[950, 900] = ["AC", "AD", "2D", "3D", "4C", "7S", "KS"]
    table.rows[850, 160] = ["2S", "3S", "4S", "10H", "QH", "KH", "8C"]
    table.wait(4)
    assert not table.hand.sure and table.report.question.text.startswith("Whose are ")
    table.answer("2" if "KS" in table.report.question.text else "1")
    assert scores(table) == [0, 94, 56] and table.hand.sure


def test_another_deal_size_is_tallied():
    table = Table(rules=rules("deal=3"))
    table.draw(0)
    table.lay(0, "3H 4H 5H", 0)
    table.discard(0, "QC")
    table.lay(1, "AC 7S KS", 4)
    table.lay(2, "2S 10H 8C", 5)
    assert scores(table) == [76, 0, 0] and table.hand.sure


def test_twins_are_two_cards_in_a_meld_on_the_pile_and_in_the_count():
    table = Table(rules=rules("decks=2"))
    table.plain_turns("7S 9D 2C")
    table.draw(0)
    table.lay(0, "7S 7S 7H 7D", 0)
    table.lay(0, "JC JD JS", 1)
    table.discard(0, "9D")
    table.lay(1, "AC AC 2D 3D 4C 7H KS", 4)
    table.lay(2, "2S 3S 4S 10H JD KS 2C", 5)
    table.wait(2)
    assert table.turns[-1] == "0: 7D 7H 7S 7S JC JD JS > 9D"
    assert scores(table) == [138, 0, 0] and table.hand.sure and not table.report.question


def test_a_heap_that_is_spread_gives_no_twins():
    table = Table(rules=rules("decks=2"))
    go_rummy(table)
    table.lay(1, "AC AD 2D 3D 4C 7S KS", 4)
    table.lay(2, "2S 3S", 5)
    table.reach(2, MELD_PLACES[5])
    table.rows[MELD_PLACES[5]] = ["2S", "4S", "3S", "10H", "QH", "KH", "8C"]
    table.wait(5)
    assert scores(table) == [150, 0, 0] and table.hand.sure


def test_a_losers_card_that_passes_for_its_melded_twin_is_not_left_out_in_silence():
    table = Table(rules=rules("decks=2"))
    go_rummy(table)
    table.lay(1, "AC AD 2D 3D 4C 7S KS", 4)
    table.lay(2, "JS 3S 4S 10H QH KH 8C 2S", 1)
    table.wait(4)
    assert table.hand.warnings == ("15 cards counted, but the losers should hold 14",)
    assert "JS" in map(str, table.hand.deal.count.cards) and not table.hand.sure


def test_a_joker_stands_for_the_card_whose_place_it_takes():
    table = Table(rules=rules("jokers=2"))
    table.draw(0)
    table.lay(0, "JK 8H 9H", 0)
    table.discard(0, "QC")
    (meld,) = table.hand.deal.melds
    assert [written(each) for each in meld.stands_for(table.hand.rules)] == ["7H", "", ""]


def test_a_joker_that_is_set_aside_is_no_card_of_the_usual_game():
    table = Table()
    table.draw(0)
    table.lay(0, "JK", 3)
    table.discard(0, "QC")
    assert table.turns == ["0: > QC"]
    assert all(str(getattr(act, "card", "")) != "JK" for act in table.tracker.events)


@pytest.mark.parametrize(("words", "wild"), [("jokers=1", "JK"), ("wild_rank=2", "2C")])
@pytest.mark.parametrize(("meld", "card"), [("7H {} 9H", "8H"), ("7H 7S {}", "7D")])
def test_a_swap_is_followed_and_its_wild_card_is_used_again(words, wild, meld, card):
    table = Table(rules=rules(words))
    table.draw(0)
    table.lay(0, meld.format(wild), 0)
    table.discard(0, "QC")
    table.draw(1)
    table.swap(1, card, wild, 0)
    table.lay(1, f"4S 4D {wild}", 1)
    table.discard(1, "KS")
    assert table.turns[1] == f"1: ={card} 4D 4S {wild} > KS"
    assert table.hand.deal.held == (4, 4, 7) and not table.report.fouls


def seven_laid_beside_a_joker():
    table = Table(rules=rules("jokers=2"))
    table.draw(0)
    table.lay(0, "7H 7S JK", 0)
    table.discard(0, "QC")
    table.draw(1)
    table.lay(1, "7D", 0)
    return table


def test_a_card_beside_a_joker_that_stays_is_a_lay_off():
    table = seven_laid_beside_a_joker()
    table.discard(1, "KS")
    assert table.turns[1] == "1: +7D > KS"


@pytest.mark.parametrize("stays_in_view", [True, False])
def test_a_lay_off_that_could_be_a_swap_is_sure_only_if_the_joker_was_seen_to_stay(stays_in_view):
    table = seven_laid_beside_a_joker()
    table.behind_a_shoulder = None if stays_in_view else 0
    table.discard(1, "KS")
    table.plain_turns("2C", first=2)
    table.draw(0)
    table.lay(0, "3H 4H 5H 6H", 1)
    table.discard(0, "9D")
    table.lay(1, "AC AD 2D 3D 4C 8S", 4)
    table.lay(2, "2S 3S 4S 10H QH KH 8C", 5)
    table.wait(2)
    assert (About.CARDS_MISSING in table.hand.warnings) is not stays_in_view


def test_a_swap_is_a_foul_where_wild_cards_stay_and_outlasts_a_restart():
    table = Table(rules=rules("jokers=2 swap_wilds=no"))
    table.draw(0)
    table.lay(0, "7H JK 9H", 0)
    table.discard(0, "QC")
    table.draw(1)
    table.swap(1, "8H", "JK", 0)
    table.discard(1, "KS")
    table.restart()
    table.plain_turns("3D", first=2)
    assert table.turns[1:] == ["1: =8H > KS", "2: > 3D"]
    assert [foul.reason for foul in table.report.fouls] == [
        "by the house rules, a wild card stays in its meld"
    ]


def gin(words="", upcard="5S"):
    table = Table(upcard, rules(words, "gin"), seats=2)
    table.plain_turns("QH 9D")
    table.draw(0)
    return table


def lay_out(table, last="3S AS"):
    table.lay(0, "7H 8H 9H", 0)
    table.lay(0, f"KS KD KC 2C 2D {last}", 6)


def test_a_face_down_knock_is_scored_with_the_lay_offs_as_the_defenders():
    table = gin()
    table.discard(0, FACE_DOWN)
    lay_out(table)
    table.lay(1, "KH 4C 5C 6C QD QS 9C 3D", 4)
    table.lay(1, "10H", 0)
    table.lay(1, "JH", 0)
    assert scores(table) == [24, 0] and table.hand.sure


def test_a_knock_with_its_discard_face_up_may_be_undercut():
    table = gin()
    table.discard(0, "JD")
    lay_out(table)
    table.lay(1, "10H KH 4C 5C 6C QD QS QC 5D 3D", 4)
    assert scores(table) == [0, 25] and table.hand.sure


def test_a_discard_that_follows_the_laid_out_hand_is_not_counted():
    table = gin()
    lay_out(table, "2S 2H")
    table.discard(0, "JD")
    table.lay(1, "10H KH 4C 5C 6C QD QS QC AD 3D", 4)
    assert scores(table) == [49, 0] and table.hand.sure and table.turns[-1] == "0: > JD"


def test_eleven_cards_with_no_discard_are_big_gin():
    table = gin()
    lay_out(table, "2S 2H 6H")
    table.lay(1, "10H KH 4C 5C 6C QD QS QC AD 3D", 4)
    assert table.hand.outcome.ending is Ending.BIG_GIN and scores(table) == [55, 0] and table.hand.sure


@pytest.mark.parametrize(
    ("knocker", "defender", "read", "really"),
    [
        ("7H 8D 9H KS KD KC 2C 2D 3S AS", "4C 5C 6C 10H JH KH QD QS 9C 3D", "8D", "8H"),
        ("7H 8H 9H KS KD KC 2C 2D 3S AS", "4C 5C 6S, 10H JH KH QD QS 9C 3D", "6S", "6C"),
    ],
    ids=["the knock is too high", "a lot is no meld"],
)
def test_the_card_whose_misreading_would_explain_an_odd_hand_is_asked_about(knocker, defender, read, really):
    table = gin()
    table.discard(0, FACE_DOWN)
    table.lay(0, knocker, 0)
    for row, lot in enumerate(defender.split(","), 4):
        table.lay(1, lot, row)
    table.wait(2)
    assert not table.hand.sure and table.report.question.key == f"card:{read}:{really}"
    table.answer(really)
    assert scores(table) == [24, 0] and table.hand.sure


def test_a_card_that_was_taken_and_is_not_in_the_count_is_looked_for():
    table = Table("8S")
    table.plain_turns("8H")
    table.take(1)
    table.discard(1, "9D")
    table.plain_turns("2C", first=2)
    go_rummy(table)
    table.lay(1, "AC AD 2D 3D 4C 7S 6D", 4)
    table.lay(2, "2S 3S 4S 10H QH KH 8D", 5)
    table.wait(2)
    assert not table.hand.sure and table.report.question.key == "card:KH:8H"
    table.answer("8H")
    assert table.hand.sure and table.hand.outcome.points == 138


def test_a_meld_that_is_laid_straight_after_the_knock_is_the_knockers():
    table = gin()
    table.reach(0, PILE, hides=0.1)
    table.pile.append((FACE_DOWN, PILE))
    table.wait(0.2)
    table.rows[MELD_PLACES[0]] = ["7H", "8H", "9H"]
    table.wait(2)
    table.lay(0, "KS KD KC 2C 2D 3S AS", 6)
    table.lay(1, "10H JH KH 4C 5C 6C QD QS 9C 3D", 4)
    assert scores(table) == [24, 0] and table.hand.sure


def test_the_next_upcard_is_no_late_discard_of_a_big_gin():
    table = gin()
    lay_out(table, "2S 2H 6H")
    table.lay(1, "10H KH 4C 5C 6C QD QS QC AD 3D", 4)
    table.pile, table.rows = [], {}
    table.wait(8)
    table.pile.append(("7C", PILE))
    table.wait(3)
    assert table.report.next_deal and scores(table) == [55, 0]


def test_a_cut_for_dealer_is_no_hand_of_gin():
    table = Table(upcard="10H", rules=rules(game="gin"), seats=2)
    table.draw(0)
    table.lay(0, "6H", 0)
    table.pile, table.rows, table.stock = [], {}, MELD_PLACES[5]
    table.wait(10)
    table.stock = STOCK
    table.reach(1, PILE)
    table.pile.append(("7C", PILE))
    table.wait(3)
    assert not any(report.next_deal for report in table.reports)
    assert [str(entry.event.upcard) for entry in table.hand.entries] == ["7C"]


def test_a_knock_above_oklahomas_upcard_is_not_vouched_for():
    table = gin("oklahoma=yes")
    table.discard(0, FACE_DOWN)
    lay_out(table)
    table.lay(1, "10H JH KH 4C 5C 6C QD QS 9C 3D", 4)
    assert table.hand.warnings[0] == "a knock takes deadwood of at most 5, and the least deadwood is 8"


def test_the_dealer_may_take_an_upcard_that_was_passed():
    table = Table(rules=rules(game="gin"), seats=2)
    table.take(1)
    table.discard(1, "QH")
    table.plain_turns("9D 3C 4D")
    assert table.turns == ["1: > QH", "0: > 9D", "1: > 3C", "0: > 4D"] and not table.report.fouls


def test_a_fan_that_is_let_through_is_no_knock():
    table = gin()
    table.discard(0, "JD")
    table.rows[MELD_PLACES[4]] = ["10H", "JH", "KH", "4C", "5C", "6C", "QD", "QS", "9C", "3D"]
    table.wait(4)
    assert table.hand.outcome is None


def test_the_camera_keeps_out_of_a_game_that_it_cannot_follow():
    table = Table(rules=rules(game="500"))
    go_rummy(table)
    assert not table.hand.entries


def test_a_hand_whose_stock_ran_out_is_void_with_no_warning():
    staged = stage_match(0, 4, 1, {}, rules=rules("deal=12 empty_stock=end_hand"))
    true = staged.hands[0].hand
    match = replace(Match.new("0" * 8, datetime.now(UTC), "ABCD", 0, None, true.rules), hand=true)
    assert true.outcome is None
    assert changes_for(Report(next_deal=True), match) == [Banked(Result())]


GAMES_PLAYED = [
    ("rummy", 3, "scoring=penalty decks=2 jokers=4"),
    ("rummy", 8, "decks=2 wild_rank=2 naturals=most ace_high_too=yes"),
    ("rummy", 4, "deal=12 empty_stock=end_hand many_melds_a_turn=yes out_without_discard=no"),
    ("gin", 2, "oklahoma=yes"),
]


@pytest.mark.parametrize(("game", "seats", "words"), GAMES_PLAYED)
def test_the_bots_keep_the_rules_and_their_orderly_play_is_followed_exactly(game, seats, words):
    match = stage_match(0, seats, 1 + ("end_hand" in words), {}, rules=rules(words, game))
    for graded in grade(match, 5).hands:
        true = graded.true.hand
        deal = Deal.new(true.seats, true.dealer, true.rules)
        for entry in true.entries:
            deal = apply(deal, entry.event)
        assert graded.exact and graded.sure == (true.outcome is not None)


@pytest.mark.parametrize("dealers_chair", [0, 1])
def test_gin_that_starts_with_the_upcard_asks_who_is_who_if_the_other_chair_dealt(dealers_chair):
    table = gin()
    table.discard(0, "2C")
    table.plain_turns("3C 4D 8S", first=1)
    table.hand = replace(table.hand, key="second", dealer=0, entries=())
    table.pile = []
    table.wait(8)
    table.reach(dealers_chair, PILE)
    table.pile = [("KC", PILE)]
    table.wait(2)
    table.take(0)
    table.discard(0, "JD")
    table.plain_turns("2H 5D 9S 7D", first=1)
    question = table.report.question
    assert bool(question and question.key.startswith("who:")) == (dealers_chair == 1)
