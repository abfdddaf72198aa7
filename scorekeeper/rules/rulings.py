"""Fouls as the table is asked to rule on them: each once, with its whole offending group."""

from collections.abc import Iterable

from scorekeeper.rules.cards import Card, written
from scorekeeper.rules.deal import Deal
from scorekeeper.rules.events import Turn
from scorekeeper.rules.melds import Problem, meld_problem
from scorekeeper.rules.referee import fouls

LET_IT_STAND = "stand"


def foul_key(seat: int, cards: Iterable[Card]) -> str:
    """The question that `LET_IT_STAND` answers."""
    return f"foul:{seat}:{written(sorted(cards))}"


def fouls_to_rule_on(deal: Deal, turn: Turn) -> tuple[Problem, ...]:
    """A bad lay-off is named with its meld. A lay-off on a meld that was a foul already is not named."""
    found: dict[frozenset[Card], Problem] = {}
    for problem in fouls(deal, turn):
        group = next(
            (meld for meld in turn.melds if meld_problem(meld, deal.rules) == problem), problem.cards
        )
        for number, meld in enumerate(deal.melds):
            lay_offs = [lay for lay in turn.lay_offs if lay.meld == number]
            added = tuple(lay.card for lay in lay_offs)
            if added and added == problem.cards and meld.lay_off_problem(lay_offs, deal.rules):
                group = () if meld_problem(meld.cards, deal.rules) else meld.cards + added
        if group or not problem.cards:
            found.setdefault(frozenset(group), Problem(problem.reason, group))
    return tuple(found.values())
