from contextlib import closing

import pytest

from scorekeeper.match.history import SavedMatch
from scorekeeper.rules.cards import DECK
from scorekeeper.rules.games import outcome
from scorekeeper.rules.house_rules import BY_THE_BOOK, USUAL, EmptyStock, HouseRules
from scorekeeper.rules.outcomes import card_points
from scorekeeper.storage.store import Store
from tests.scorekeeper.game_records import EVENING, random_match

RULES = [
    USUAL,
    BY_THE_BOOK,
    HouseRules(many_melds_a_turn=True, ace_high_too=True, ace_points=15, empty_stock=EmptyStock.TURN_OVER),
    HouseRules(meld_before_laying_off=True, ace_points=11, empty_stock=EmptyStock.END_HAND),
]


def cards_are_conserved(table):
    deal = table.deal
    held = [card for cards in table.held for card in cards]
    assert sorted([*held, *table.stock, *table.pile, *deal.melded]) == list(DECK)
    assert deal.held == tuple(map(len, table.held))
    assert deal.stock == (len(table.stock), len(table.stock))
    assert [place.card for place in deal.pile] == table.pile
    assert all(known <= set(cards) for known, cards in zip(deal.known_held, table.held, strict=True))
    if deal.count.cards:
        assert outcome(deal).points == sum(card_points(card, deal.rules) for card in held) * (1 + deal.rummy)
        assert not outcome(deal).warnings


@pytest.mark.parametrize("seats", range(2, 7))
@pytest.mark.parametrize("rules", range(len(RULES)))
def test_cards_are_conserved_there_is_always_a_move_and_the_store_folds_back(seats, rules, tmp_path):
    changes, log = random_match(10 * seats + rules, seats, RULES[rules], look=cards_are_conserved)
    with closing(Store(tmp_path / "matches.sqlite")) as store:
        store.write([(changes, SavedMatch(log.match, EVENING))])
    with closing(Store(tmp_path / "matches.sqlite")) as store:
        assert store.log(log.match.id) == log
    assert len(log.match.sheet) >= 2
