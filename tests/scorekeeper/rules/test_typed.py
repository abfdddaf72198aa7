"""Numbers and cards as people type them."""

import pytest

from scorekeeper.rules.cards import parse_cards, written
from scorekeeper.rules.games import GAMES
from scorekeeper.rules.refusal import Refusal
from scorekeeper.rules.typed import parse_count, parse_number


def typed(text, game="rummy"):
    count = parse_count(text, GAMES[game].end_of_hand(GAMES[game].usual))
    return count if isinstance(count, int) else " / ".join(map(written, (*count.tabled, count.held)))


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("10+15+8", 33),
        (" 10 + 15 ", 25),
        ("120-35", 85),
        ("1,250", 1250),
        ("1 250", 1250),
        ("1\u202f250+1,000", 2250),
        ("\u22125", -5),
        ("20\u201330", -10),
        ("\u2014 7", -7),
        ("+40", 40),
        ("05", 5),
        ("\uff11\uff12", 12),
        ("\u0663\u0665", 35),
    ],
)
def test_numbers_and_sums(text, number):
    assert parse_number(text) == typed(text) == typed(text, "pad") == number


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("64,5", "one number or several"),
        ("10 5", "one number or several"),
        ("0,250", "one number or several"),
        ("7.5", "not a whole number"),
        ("1.250", "not a whole number"),
        ("5\u00b2", "not a whole number"),
        ("1e3", "not a whole number"),
        ("10+", "not finished"),
        ("5--3", "not finished"),
        ("9" * 30, "too large"),
        ("1+" * 600, "longer than"),
        ("", "type a number"),
    ],
    ids=lambda value: value[:12],
)
def test_what_could_mean_two_numbers_is_refused(text, reason):
    with pytest.raises(Refusal, match=reason):
        parse_number(text)


@pytest.mark.parametrize(
    ("text", "cards"),
    [
        ("SA S2 S3", "AS 2S 3S"),
        ("♠7 ♠8 ♠9", "7S 8S 9S"),
        ("7 of hearts, Queen of Spades, ten clubs", "7H QS 10C"),
        ("h10 joker", "10H JK"),
        ("7c-7d-7s", "7C 7D 7S"),
        ("7H-8H-9H", "7H 8H 9H"),
        ("7H-8H", "7H 8H"),
        ("KH-AH", "KH AH"),
        ("9C-JD", "9C JD"),
        ("9C..JC 2D", "9C 10C JC 2D"),
        ("qh … ah", "QH KH AH"),
        ("K Q 5", "K Q 5"),
        ("k+q+5", "K Q 5"),
        ("king 5H", "K 5H"),
    ],
)
def test_cards(text, cards):
    assert typed(text) == cards


@pytest.mark.parametrize(
    ("text", "game", "reason"),
    [
        ("9C-JC", "rummy", "9C..JC for the run"),
        ("KD jc \u2013 9c", "rummy", "9C..JC for the run"),
        ("9-K", "rummy", "two cards or a run"),
        ("9C..JD", "rummy", "not a run"),
        ("JC..9C", "rummy", "not a run"),
        ("10 5", "rummy", "one number or several"),
        ("QJK", "rummy", "not a card"),
        ("K Q 5", "gin", "suit matters"),
        ("K K K / 5", "500", "suit matters"),
        ("KH", "pad", "not a whole number"),
    ],
)
def test_what_could_mean_two_hands_is_refused(text, game, reason):
    with pytest.raises(Refusal, match=reason):
        typed(text, game)


def test_in_500_only_the_tabled_cards_need_suits():
    assert typed("AH..3H; KS KD KC / 9 K", "500") == "AH 2H 3H / KS KD KC / 9 K"


def test_a_meld_is_never_read_without_suits():
    with pytest.raises(Refusal, match="suit matters"):
        parse_cards("7 8 9")
