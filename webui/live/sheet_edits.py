"""A player's edit of a row of the score sheet. It must pass the checks that a count does."""

from dataclasses import dataclass

from scorekeeper.match.match import Result, Row, Score
from scorekeeper.rules.games import game_of
from scorekeeper.rules.outcomes import Ending
from scorekeeper.rules.refusal import Refusal


@dataclass(frozen=True)
class RowShown:
    winner: str | None
    points: int
    scores: tuple[int, ...]


@dataclass(frozen=True)
class Correct:
    """A new result for an old hand. `subtotal` is before any doubling, and `was` is what the player saw.

    Where each player has a score of their own, `scores` has them, by seat and after any doubling.
    """

    row: int
    was: RowShown
    winner: str | None
    rummy: bool = False
    subtotal: int = 0
    scores: tuple[int, ...] = ()


def corrected(row: Row, asked: Correct) -> Result:
    old, game = row.result, game_of(row.hand.rules)
    if asked.was != RowShown(old.winner, old.points, tuple(row.points.values())):
        raise Refusal("that hand has changed since you opened it: close it and look again")
    inputs = game.end_of_hand(row.hand.rules)
    rummy = asked.rummy and bool(inputs.ender and inputs.ender.doubles)
    double = 2 if rummy else 1
    if asked.winner is None or not inputs.scores_each:
        ending = old.ending if asked.winner == old.winner else None
        return Result(asked.winner, rummy, asked.subtotal * double, ending=ending)
    if len(asked.scores) != len(row.players):
        raise Refusal("give a score for each player of that hand")
    for name, points in zip(row.players, asked.scores, strict=True):
        if points and inputs.ender and name == asked.winner:
            raise Refusal(f"{name} went out, and so is charged nothing")
        if points % double:
            raise Refusal(f"{name}: a rummy doubles every charge, so {points} cannot be one")
        if problem := inputs.number_problem(points // double):
            raise Refusal(f"{name}: {problem}")
    scores = tuple(map(Score, row.players, asked.scores))
    if inputs.ender:
        return Result(asked.winner, rummy, sum(asked.scores), scores=scores)
    best = min(asked.scores) if game.lowest_wins(row.hand.rules) else max(asked.scores)
    tie = Ending.TIE if asked.scores.count(best) > 1 else None
    return Result(row.players[asked.scores.index(best)], scores=scores, ending=tie)
