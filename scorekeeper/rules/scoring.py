"""What a finished deal is worth, and whether its count can be trusted. Each game has its own answer."""

from scorekeeper.rules.deal import Deal
from scorekeeper.rules.games import game_of
from scorekeeper.rules.outcomes import Outcome, card_points

__all__ = ["Outcome", "card_points", "outcome"]


def outcome(deal: Deal) -> Outcome | None:
    """The score as counted so far; None until the hand has ended."""
    return game_of(deal.rules).outcome(deal)
