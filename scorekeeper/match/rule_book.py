"""A table's rules in plain words: the game's own, and how the match is won."""

from collections.abc import Iterator

from scorekeeper.rules.games import game_of
from scorekeeper.rules.goal import Goal, GoalKind
from scorekeeper.rules.house_rules import HouseRules, NextDealer

_NEXT_DEALER = {
    NextDealer.ALTERNATE: "The deal passes clockwise.",
    NextDealer.WINNER: "The winner of a hand deals the next.",
    NextDealer.LOSER: "The loser of a hand deals the next.",
}


def rule_book(rules: HouseRules, players: int, goal: Goal) -> dict[str, list[str]]:
    """The rules as sentences, under their headings. Raises `Refusal` if so many cannot play by them."""
    game, book = game_of(rules), dict[str, list[str]]()
    for heading, sentence in game.explained(game.fitted(rules, players), players):
        book.setdefault(heading, []).append(sentence)
    return book | {"The match": list(_match(rules, goal))}


def _match(rules: HouseRules, goal: Goal) -> Iterator[str]:
    best = "lowest" if game_of(rules).lowest_wins(rules) else "highest"
    if goal.kind is GoalKind.HANDS:
        yield f"After {goal.number} {'hand' if goal.number == 1 else 'hands'}, the {best} total wins."
    elif rules.knockout:
        yield f"Whoever reaches {goal.number} is out, and the last one in wins."
        more = f", plus {rules.buy_in_points}" if rules.buy_in_points else ""
        yield f"Until then, a player who is out may buy back in at the highest total still playing{more}."
    else:
        yield f"Play ends when anyone reaches {goal.number}, and the {best} total wins."
    yield f"{_NEXT_DEALER[rules.next_dealer]} After a void hand, the same dealer deals again."
