"""A match as the page draws it: the goal, the sheet and the winners."""

from typing import Any

from scorekeeper.codec import encode
from scorekeeper.history import standings
from scorekeeper.match import Match, Row


def match_view(match: Match) -> dict[str, Any]:
    return {
        "id": match.id,
        "started": encode(match.started),
        "goal": encode(match.goal),
        "rules": encode(match.hand.rules),
        "players": match.players,
        "standings": encode(standings(match)),
        "starts": encode(match.starts),
        "hands_played": match.hands_played,
        "winners": match.winners,
        "under_way": match.under_way,
        "sheet": [_row_view(row) for row in match.sheet],
    }


def _row_view(row: Row) -> dict[str, Any]:
    view: dict[str, Any] = encode(row.result)
    counted = () if row.edited or row.result.winner is None else row.hand.deal.count.cards
    view["scores"] = list(row.scores.values())
    return view | {"players": row.players, "dealer": row.players[row.hand.dealer], "counted": encode(counted)}
