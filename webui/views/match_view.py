"""A match as the page draws it: the goal, the sheet and the winners."""

from typing import Any

from scorekeeper.changes import (
    Agreed,
    Amended,
    Banked,
    Change,
    Continued,
    Corrected,
    Handicapped,
    Redealt,
    Seated,
)
from scorekeeper.codec import encode
from scorekeeper.events import Counted, Scored, Turn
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


def step_label(change: Change, match: Match) -> str:
    """What undo would take back, or redo put back."""
    match change:
        case Amended(entries=entries) if entries:
            event = entries[-1].event
            if len(entries) == 1 and isinstance(event, Turn) and event.seat < len(match.players):
                return f"{match.players[event.seat]}'s turn"
            return "the count" if isinstance(event, Counted | Scored) else "the last change"
        case Banked(result) if result.winner is not None:
            return f"{result.points} points to {result.winner}"
        case Banked() | Redealt():
            return "the redeal"
        case Seated():
            return "the seating"
        case Agreed():
            return "the change of goal or rules"
        case Handicapped(player):
            return f"{player}'s starting score"
        case Continued():
            return "the import"
        case Corrected():
            return "the edit of the score sheet"
        case _:
            return "the last change"


def _row_view(row: Row) -> dict[str, Any]:
    view: dict[str, Any] = encode(row.result)
    counted = () if row.edited or row.result.winner is None else row.hand.deal.count.cards
    view["scores"] = list(row.scores.values())
    return view | {"players": row.players, "dealer": row.players[row.hand.dealer], "counted": encode(counted)}
