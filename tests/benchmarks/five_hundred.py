"""`python -m tests.benchmarks.five_hundred`: 2,000 legal tables of 500 Rummy against a brute force."""

from itertools import permutations
from random import Random

from scorekeeper.rules.count import Counted, CountedCard
from scorekeeper.rules.deal import Deal, after
from scorekeeper.rules.games import GAMES, outcome
from scorekeeper.rules.games.choosing import chosen_rules
from tests.scorekeeper.rules.five_hundred_oracle import every_score, legal_table

GAME = GAMES["500"]
TABLES = {"": 1400, "jokers=0": 200, "naturals=most": 200, "ace_high_too=no": 200}


def scored(hands, rules=GAME.usual):
    """Each player's tabled cards in one heap, as the keypad gives them."""
    items = [CountedCard(card, seat, tabled=True) for seat, hand in enumerate(hands) for card in hand]
    return outcome(after(Deal.new(len(hands), 0, rules), Counted(items=items)))


def heaps(groups, dice):
    hands = [[card for group in own for card in group] for own in groups]
    return [dice.sample(hand, len(hand)) for hand in hands]


def compare(words, tables):
    """Compare so many tables, in every order of the players. Returns how many have an ace to ask about."""
    rules, asked = chosen_rules(GAME, words.split()), 0
    for seed in range(tables):
        dice = Random(seed)
        hands = heaps(
            legal_table(dice, rules, dice.randint(2, 4), dice.randint(2, 4), dice.randint(1, 4)), dice
        )
        true, got = every_score(hands, rules), scored(hands, rules)
        assert (got.scores in true, bool(got.open_aces), got.impossible) == (True, len(true) > 1, ()), hands
        asked += len(true) > 1
        for order in permutations(range(len(hands))):
            again = scored([dice.sample(hands[seat], len(hands[seat])) for seat in order], rules)
            assert again.scores == tuple(got.scores[seat] for seat in order), hands
    return asked


if __name__ == "__main__":
    for words, tables in TABLES.items():
        print(f"{words or 'the usual rules'}: {tables} tables agree ({compare(words, tables)} ask)")
