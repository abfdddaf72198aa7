"""A match as the page draws it: the goal, the sheet and the winners."""

from collections.abc import Iterator
from typing import Any

from scorekeeper.match.history import standings
from scorekeeper.match.knockouts import buy_in_total, whole_table
from scorekeeper.match.match import Match
from scorekeeper.match.placings import best_hand, placings
from scorekeeper.rules.games import game_of
from scorekeeper.rules.outcomes import Ending
from scorekeeper.storage.codec import encode, every_rule


def match_view(match: Match) -> dict[str, Any]:
    rules = match.hand.rules
    return {
        "id": match.id,
        "started": encode(match.date),
        "details": encode(match.details),
        "result_only": match.result_only,
        "placings": encode(placings(match)),
        "best_hand": encode(best_hand(match)) if match.finished else None,
        "goal": encode(match.goal),
        "first_goal": encode(match.agreed.goal),
        "rules": every_rule(rules),
        "asks": encode(game_of(rules).end_of_hand(rules)),
        "lowest_wins": match.lowest_wins,
        "players": match.players,
        "table": whole_table(match),
        "knocked_out": match.knocked_out,
        "buy_in_total": buy_in_total(match),
        "buy_ins": encode(match.buy_ins),
        "bonuses": encode(match.bonuses),
        "lines": [list(_line(match, name)) for name in match.totals],
        "standings": encode(standings(match)),
        "starts": encode(match.starts),
        "hands_played": match.hands_played,
        "winners": match.winners,
        "under_way": match.under_way,
        "sheet": [_row_view(match, number) for number in range(len(match.sheet))],
    }


def _line(match: Match, name: str) -> Iterator[tuple[int, int]]:
    """Yield a player's points on the chart: the hands played and their total, at each change."""
    hands = 0
    yield hands, match.start_of(name)
    for rows, row in enumerate(match.sheet, 1):
        hands += row.result.winner is not None
        if row.result.winner is not None and name not in match.knocked_out_by(rows - 1):
            yield hands, match.running_totals[rows][name]
        yield from ((hands, each.total) for each in match.buy_ins if (each.player, each.rows) == (name, rows))


def _row_view(match: Match, number: int) -> dict[str, Any]:
    row = match.sheet[number]
    view: dict[str, Any] = encode(row.result)
    counted = () if row.edited or row.result.winner is None else row.hand.deal.count.cards
    arranged = row.hand.outcome if counted and row.result.ending not in (None, Ending.TIE) else None
    view["scores"] = list(row.points.values())
    view["waiting"] = row.result.waiting
    view["arrangement"] = encode(arranged.arrangement) if arranged else []
    view["out"] = match.knocked_out_by(number)
    return view | {"players": row.players, "dealer": row.players[row.hand.dealer], "counted": encode(counted)}
