"""Gin as RLCard and OpenSpiel score it. OpenSpiel comes with the `dev` extra."""

import random
from collections import Counter

from rlcard.games.gin_rummy.utils import melding, utils

from scorekeeper.rules.cards import DECK, written
from scorekeeper.rules.count import Counted
from scorekeeper.rules.deal import Deal, after
from scorekeeper.rules.events import Scored
from scorekeeper.rules.games import GAMES, outcome
from scorekeeper.rules.games.deadwood import least_deadwood
from scorekeeper.rules.outcomes import Role

RULES = GAMES["gin"].usual


def scored(knocker, defender):
    count = Counted().adding(knocker, 0).adding(defender, 1)
    return outcome(after(Deal.new(2, 0, RULES), Scored(0, False, count)))


def rlcard_deadwood(cards):
    hand = [utils.card_from_text(str(card).replace("10", "T")) for card in cards]
    clusters = melding.get_best_meld_clusters(hand)
    return utils.get_deadwood_count(hand, clusters[0] if clusters else [])


def endings(dice):
    """Hands that can knock. Both are drawn from a few ranks and suits, so melds overlap and cards lay off."""
    while True:
        ranks = dice.choice([5, 6, 7, 9, 13])
        low, suits = dice.randint(1, 14 - ranks), dice.sample("CDHS", 4 if ranks < 9 else dice.choice([3, 4]))
        near = [
            card for card in DECK if (low <= card.rank < low + ranks and card.suit in suits) or card.rank < 3
        ]
        cards = dice.sample(near, len(near))
        knocker = []
        for _ in range(dice.choice([2, 3, 3])):
            first, size = dice.choice(cards), dice.choice([3, 3, 4])
            run = [c for c in cards if c.suit == first.suit and first.rank <= c.rank < first.rank + size]
            meld = run if dice.random() < 0.6 else [c for c in cards if c.rank == first.rank][:size]
            knocker += [card for card in meld if card not in knocker]
        knocker = [*knocker, *(card for card in cards if card not in knocker)][:10]
        if least_deadwood(knocker)[0].points <= 10:
            yield knocker, [card for card in cards if card not in knocker][:10]


def openspiel_points(knocker, defender):
    """The knocker's points, by trying every way of ending the hand that OpenSpiel allows."""
    import pyspiel

    gin = pyspiel.gin_rummy

    def action(card):
        return "SCDH".index(card.suit) * 13 + card.rank - 1

    spare = next(card for card in reversed(DECK) if card not in knocker + defender)
    state = pyspiel.load_game("gin_rummy").new_initial_state()
    deal = map(action, [spare, *knocker[1:], *defender, knocker[0]])
    for move in (*deal, gin.DRAW_UPCARD_ACTION, gin.KNOCK_ACTION, action(spare)):
        state.apply_action_with_legality_check(move)

    def ends(state, player, seen):
        """Each state in which this player has finished."""
        if state.current_player() != player:
            yield state
            return
        key = (frozenset(state.layed_melds()[player]), frozenset(state.layoffs()), state.finished_layoffs())
        if key not in seen:
            seen.add(key)
            for move in state.legal_actions():
                yield from ends(state.child(move), player, seen)

    laid = list(ends(state, 0, set()))
    least = min(each.deadwood()[0] for each in laid)
    best = (each for each in laid if each.deadwood()[0] == least)
    return round(max(min(end.returns()[0] for end in ends(each, 1, set())) for each in best))


def compare(number, seed=0):
    """How many endings there were of each kind. Raises at one that an oracle scores differently."""
    tally = Counter()
    for _, (knocker, defender) in zip(range(number), endings(random.Random(seed)), strict=False):
        ours, shown = scored(knocker, defender), f"{written(knocker)} against {written(defender)}"
        for cards in (knocker, defender):
            assert least_deadwood(cards)[0].points == rlcard_deadwood(cards), shown
        deadwood = [sum(sum(g.points) for g in ours.arrangement if g.seat == seat) for seat in (0, 1)]
        tie = deadwood[0] == deadwood[1] > 0  # OpenSpiel gives nobody anything
        points = 0 if tie else ours.score_of(0) - ours.score_of(1)
        assert points == openspiel_points(knocker, defender), shown
        tally["tie" if tie else str(ours.ending)] += 1
        tally["with lay-offs"] += any(group.role is Role.LAID_OFF for group in ours.arrangement)
    return tally
