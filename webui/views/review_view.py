"""A hand of the sheet, to be gone through again: the table after each entry, and then the count."""

from typing import Any

from scorekeeper.match.match import Match
from scorekeeper.match.repairs import cards_in
from scorekeeper.rules.count import Counted
from scorekeeper.rules.deal import Deal
from scorekeeper.rules.events import Scored, Turn
from scorekeeper.rules.games import game_of
from scorekeeper.rules.melds import meld_problem
from scorekeeper.storage.codec import encode
from webui.storage.album import Album
from webui.views.count_view import outcome_view
from webui.views.hand_view import timeline_view


def review_view(match: Match, number: int, album: Album) -> dict[str, Any]:
    """It shows no more than the table did, so it names no card that was only held."""
    row = match.sheet[number]
    hand, game = row.hand, game_of(row.hand.rules)
    steps = []
    for (_, entry, deal), line in zip(hand.steps(), timeline_view(hand, album), strict=True):
        if not isinstance(entry.event, Counted | Scored):
            shown = {"table": _table(deal), "played": encode(cards_in(entry.event))}
            steps.append(line | shown | {"seconds": entry.at_seconds - hand.entries[0].at_seconds})
    played_before = sum(earlier.result.winner is not None for earlier in match.sheet[:number])
    contract = game.contract(hand.rules, played_before)
    return {
        "asks": encode(game.end_of_hand(hand.rules)),
        "edited": row.edited,
        "upcard": encode(hand.deal.upcard),
        "contract": contract and str(contract),
        "steps": steps if any(isinstance(entry.event, Turn) for entry in hand.entries) else [],
        "outcome": outcome_view(hand, row.players, album) if hand.outcome else None,
    }


def _table(deal: Deal) -> dict[str, Any]:
    melds = (
        {
            "owner": meld.owner,
            "cards": encode(meld.cards),
            "problem": (problem := meld_problem(meld.cards, deal.rules)) and problem.reason,
            "stands_for": [encode(cards) for cards in meld.stands_for(deal.rules)],
        }
        for meld in deal.melds
        if meld.cards
    )
    return {"held": deal.held, "top": encode(deal.top_discard), "stock": deal.stock, "melds": list(melds)}
