"""The end of a hand as the page draws it: the count, and how it was scored."""

from typing import Any

from scorekeeper.codec import encode
from scorekeeper.events import Turn
from scorekeeper.hand import Hand
from scorekeeper.outcomes import Outcome
from scorekeeper.referee import may_be_counted
from scorekeeper.repairs import cards_in, count_position
from scorekeeper.scoring import card_points
from webui.keeping.album import Album
from webui.views.photo_view import counted_photos

_NOTHING_YET = Outcome(0, False, 0, None, ())


def outcome_view(hand: Hand, album: Album) -> dict[str, Any] | None:
    """In a game that does not ask who ended the hand, there is always a count, if only an empty one."""
    if not may_be_counted(hand.deal):
        return None
    outcome, count = hand.outcome or _NOTHING_YET, hand.deal.count
    shown = [entry for entry in hand.entries if set(cards_in(entry.event)) & set(count.cards)]
    counts = [entry for entry in shown if not isinstance(entry.event, Turn) and album.holds(entry.picture)]
    return {
        "begun": hand.outcome is not None,
        "winner": outcome.winner,
        "ender": hand.deal.winner,
        "rummy": outcome.rummy,
        "all_at_once": hand.deal.rummy,
        "declared": hand.deal.declared,
        "cards": [
            {"card": str(card), "points": card_points(card, hand.rules), "seat": seat}
            for card, seat in sorted(count.owned, key=lambda owned: owned[0])
        ],
        "numbers": count.numbers,
        "position": count_position(hand),
        "expected_cards": outcome.expected_cards,
        "subtotal": outcome.subtotal,
        "points": outcome.points,
        "scores": [outcome.score_of(seat) for seat in range(hand.seats)],
        "ending": outcome.ending,
        "reckoning": outcome.reckoning,
        "arrangement": encode(outcome.arrangement),
        "impossible": bool(outcome.impossible),
        "warnings": hand.warnings,
        "picture": counts[-1].picture if counts else None,
        "photos": counted_photos(hand, album),
    }
