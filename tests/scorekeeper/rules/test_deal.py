from dataclasses import replace

import pytest

from scorekeeper.rules.cards import parse_card, parse_cards, written
from scorekeeper.rules.count import Counted
from scorekeeper.rules.deal import Deal, Phase
from scorekeeper.rules.events import Dealt, Reshuffled, Resync, Scored, Turn, Voided
from scorekeeper.rules.games import outcome
from scorekeeper.rules.house_rules import BY_THE_BOOK, USUAL, EmptyStock, HouseRules
from scorekeeper.rules.referee import IllegalMove, apply
from tests.scorekeeper.game_records import played, turn

OPENING = "East meld 5H 6H 7H  discard 2C"
RUMMY = "East meld 5H 6H 7H 8H  meld 3C 3D 3S  discard 2C"


def refusal(deal, event):
    with pytest.raises(IllegalMove) as refused:
        apply(deal, turn(event) if isinstance(event, str) else event)
    return refused.value


def with_empty_stock(rules=USUAL):
    """North is to play. The pile is the king of clubs, cards that were not seen, and the two of clubs."""
    deal = played(seats=6, rules=rules)
    while deal.stock[0] > 1:
        deal = apply(deal, replace(turn("North discard ?"), seat=deal.turn))
    return apply(apply(deal, replace(turn("North discard 2C"), seat=deal.turn)), Resync(turn=0))


@pytest.mark.parametrize(
    ("seats", "held", "stock"), [(2, 10, 31), (3, 7, 30), (4, 7, 23), (5, 6, 21), (6, 6, 15)]
)
def test_the_deal(seats, held, stock):
    deal = played(seats=seats)
    assert (deal.held, deal.stock, deal.turn) == ((held,) * seats, (stock, stock), 1)


def test_play_goes_clockwise_from_the_dealers_left():
    assert Deal.new(4, 3, USUAL).turn == 0
    assert played("East discard 2C \n South discard 3C").turn == 0


@pytest.mark.parametrize(
    ("move", "reason", "cards"),
    [
        ("North discard 4D", "another player's turn", "4D"),
        ("South meld QS KS AS  discard 4D", "aces are low", "AS"),
        ("South meld 9S 9D 9C  meld 2S 3S 4S  discard 4D", "only one new meld", "2S 3S 4S"),
        ("South lay-off 9H on 0  discard 4D", "lacks 8H", "9H"),
        ("South lay-off 8H on 1  discard 4D", "no such meld", "8H"),
        ("South takes  discard 2C", "same turn", "2C"),
        ("South discard KC", "in the discard pile", "KC"),
        ("South discard 2C", "in the discard pile", "2C"),
        ("South discard 5H", "already in a meld", "5H"),
        ("South meld 9S 9D 9C  discard 9S", "only one 9S", "9S"),
        ("South meld 9S 9D 9C", "ends with a discard", "9S 9D 9C"),
        ("South meld AS 2S 3S 4S 5S 6S 7S 8S  discard 4D", "more cards", "AS 2S 3S 4S 5S 6S 7S 8S 4D"),
    ],
)
def test_a_refusal_names_its_reason_and_cards_and_changes_nothing(move, reason, cards):
    deal = played(OPENING)
    refused = refusal(deal, move)
    assert reason in refused.reason
    assert written(refused.cards) == cards
    assert deal == played(OPENING)


def test_several_cards_go_on_one_end_in_any_order():
    deal = played(f"{OPENING} \n South lay-off 3H 4H 8H on 0  discard 4D")
    assert written(deal.melds[0].cards) == "3H 4H 5H 6H 7H 8H"
    assert (deal.melds[0].owner, deal.held) == (1, (7, 4, 4))


def test_a_card_that_fits_two_melds_joins_the_one_it_is_laid_on():
    deal = played(f"{OPENING} \n South meld 8S 8D 8C  discard 4D \n North lay-off 8H on 1  discard 5D")
    assert [len(meld.cards) for meld in deal.melds] == [3, 4]


def test_a_taken_card_is_known_to_be_held_and_may_be_thrown_on_a_later_turn():
    record = "East takes  discard 2C \n South discard 3C \n North discard 4C"
    assert "another player holds" in refusal(played("East takes  discard 2C"), "South discard KC").reason
    assert played(f"{record} \n East discard KC").top_discard == parse_card("KC")


def test_after_an_unseen_draw_the_stock_is_a_range_until_the_card_turns_up():
    assert played("East unseen  discard 2C").stock == (29, 30)
    assert played("East unseen  meld KC KD KS  discard 2C").stock == (30, 30)


def test_a_foul_may_be_let_stand_but_not_an_impossibility():
    assert len(played("East stands  meld QS KS AS  discard 2C").melds) == 1
    assert "already in a meld" in refusal(played(OPENING), "South stands  discard 5H").reason


def test_a_rummy_scores_double_and_would_be_melds_count():
    scored = outcome(played(f"{RUMMY} \n count 9S 9D 9C AS JD QD KD 2D 4D 5D 6D 7D 8D 10D"))
    assert (scored.winner, scored.rummy, scored.subtotal, scored.points) == (1, True, 100, 200)
    assert not scored.warnings


@pytest.mark.parametrize("earlier", ["lay-off 8H on 0", "meld JS JD JC"])
def test_anything_tabled_earlier_forfeits_the_rummy(earlier):
    run = "meld 2S 3S 4S 5S" + (" 6S 7S" if "lay-off" in earlier else "")
    deal = played(f"""
        {OPENING}
        South {earlier}  discard 4D
        North discard 5D
        East  discard 6D
        South {run}  discard 7D""")
    assert (deal.winner, deal.rummy) == (2, False)


def test_nothing_is_played_before_the_deal_or_after_going_out():
    assert "not dealt" in refusal(Deal.new(3, 0, USUAL), "East discard 2C").reason
    assert "hand is over" in refusal(played(RUMMY), "South discard 9C").reason
    assert "already" in refusal(played(), Dealt(None)).reason
    assert "void" in refusal(apply(played(), Voided()), "East discard 2C").reason


@pytest.mark.parametrize(
    ("last_turn", "reason"),
    [
        (RUMMY, "only one new meld"),
        ("East meld 2H 3H 4H 5H 6H 7H 8H 9H", "kept to discard"),
        ("East takes  meld 2H 3H 4H 5H 6H 7H 8H  discard KC", "same turn"),
    ],
)
def test_the_turn_that_goes_out_is_relaxed_except_by_the_book(last_turn, reason):
    assert played(last_turn).phase is Phase.OUT
    assert reason in refusal(played(rules=BY_THE_BOOK), last_turn).reason


def test_house_rule_any_number_of_melds():
    deal = played("East meld 5H 6H 7H  meld 3C 3D 3S  discard 2C", rules=HouseRules(many_melds_a_turn=True))
    assert len(deal.melds) == 2


def test_house_rule_own_meld_first():
    deal = played(OPENING, rules=HouseRules(meld_before_laying_off=True))
    assert "of their own" in refusal(deal, "South lay-off 8H on 0  discard 4D").reason
    assert apply(deal, turn("South meld 9S 9D 9C  lay-off 8H on 0  discard 4D")).held[2] == 3


def test_house_rule_ace_high():
    assert played("East meld QS KS AS  discard 2C", rules=HouseRules(ace_high_too=True)).held[1] == 4


def test_a_reshuffle_needs_an_empty_stock_and_is_nobodys_turn():
    assert "not empty" in refusal(played(), Reshuffled(None)).reason
    empty = with_empty_stock()
    assert "reshuffle first" in refusal(empty, "North discard 9C").reason
    deal = apply(empty, Reshuffled(parse_card("2C")))
    assert (deal.turn, deal.stock, deal.top_discard) == (0, (15, 15), parse_card("2C"))


def test_house_rule_turn_the_pile_over():
    empty = with_empty_stock(HouseRules(empty_stock=EmptyStock.TURN_OVER))
    assert "bottom" in refusal(empty, Reshuffled(parse_card("2C"))).reason
    assert apply(empty, Reshuffled(parse_card("KC"))).stock == (15, 15)


def test_house_rule_an_empty_stock_ends_the_hand():
    empty = with_empty_stock(HouseRules(empty_stock=EmptyStock.END_HAND))
    assert "no score" in refusal(empty, Reshuffled(None)).reason
    assert outcome(apply(empty, Voided())) is None


@pytest.mark.parametrize(
    ("count", "warning"),
    [
        (Counted(parse_cards("9S 9D")), "2 of 14 cards seen"),
        (
            Counted(parse_cards("AS 2S 4S 5S 6S 7S 8S 9S"), ((0, 5),)),
            "8 cards counted, but the losers should hold 7",
        ),
        (
            Counted(parse_cards("AS 2S 4S 5S 6S 7S KC"), ((0, 5),)),
            "KC is counted but should be in the discard pile",
        ),
    ],
)
def test_a_count_that_does_not_fit_carries_a_warning(count, warning):
    assert outcome(apply(played(RUMMY), count)).warnings == (warning,)


def test_a_card_known_to_be_held_must_be_in_the_count():
    record = f"East discard 9C \n South takes  discard 4C \n North discard 5C \n {RUMMY}"
    deal = apply(played(record), Counted(parse_cards("AS 2S 4S 5S 6S 7S 8S"), ((0, 5),)))
    assert "9C was taken" in outcome(deal).warnings[0]


def test_numbers_are_mixed_with_cards_before_doubling():
    deal = apply(
        Deal.new(3, 0, USUAL), Scored(1, True, Counted((), ((0, 20),)).adding(parse_cards("KS 2D"), 2))
    )
    assert (outcome(deal).points, outcome(deal).warnings) == (64, ())


def test_cards_counted_on_top_of_every_losers_number_carry_a_warning():
    deal = apply(Deal.new(2, 0, USUAL), Scored(1, False, Counted(parse_cards("KS"), ((0, 10),))))
    assert outcome(deal).warnings == ("more cards are counted than the losers can hold",)


@pytest.mark.parametrize(
    ("event", "reason"),
    [
        (Counted(parse_cards("5H")), "in a meld"),
        (Counted(parse_cards("9S 9S")), "only one"),
        (Counted((), ((1, 5),)), "none for the winner"),
        (Counted((), ((0, -5),)), "between 0 and"),
        (Scored(3, False), "no such player"),
        (Resync(held=(7, 7)), "at least one card"),
        (Turn(9), "hand is over"),
    ],
)
def test_an_impossible_count_is_refused(event, reason):
    assert reason in refusal(played(RUMMY), event).reason


def test_a_player_dealt_one_card_too_many_has_not_gone_out_after_all():
    deal = apply(played(RUMMY), Resync(held=(7, 1, 7)))
    assert (deal.phase, deal.winner, deal.turn) == (Phase.PLAYING, None, 2)
