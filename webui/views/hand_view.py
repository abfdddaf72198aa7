"""The hand being played as the page draws it: the table, the timeline, the count and what is asked."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import urlencode

from scorekeeper.match.hand import Entry, Hand
from scorekeeper.match.match import Match
from scorekeeper.match.repairs import position_of
from scorekeeper.rules.cards import Card
from scorekeeper.rules.cut import lowest_in_cut
from scorekeeper.rules.events import Event, Turn
from scorekeeper.rules.games import game_of
from scorekeeper.rules.referee import contradiction, fouls
from scorekeeper.rules.rulings import LET_IT_STAND
from scorekeeper.storage.codec import encode
from webui.live.overlay import CameraOverlay
from webui.storage.album import Album
from webui.storage.hand_recordings import HandRecordings
from webui.views.count_view import outcome_view


def hand_view(match: Match, overlay: CameraOverlay, album: Album) -> dict[str, Any]:
    hand, players = match.hand, match.players
    deal, game = hand.deal, game_of(hand.rules)
    contract = game.contract(hand.rules, match.hands_played)
    pictures = {key: name for key, name in overlay.pictures if name}
    question = overlay.question
    top = deal.top_discard
    return {
        "key": hand.key,
        "phase": deal.phase,
        "dealer": hand.dealer,
        "dealer_is_a_guess": hand.dealer_is_a_guess,
        "turn": deal.turn,
        "held": deal.held,
        "can_go_rummy": [not tabled for tabled in deal.has_tabled],
        "stock": deal.stock,
        "pile": {"size": len(deal.pile), "top": encode(top), "position": top and position_of(hand, top)},
        "timeline": list(timeline_view(hand, album)),
        "outcome": outcome_view(hand, players, album),
        "void": deal.is_void,
        "upcard": encode(deal.upcard),
        "deal_size": contract.deal if contract else game.deal_size(hand.rules, hand.seats),
        "contract": contract and str(contract),
        "reminder": game.reminder(deal),
        "question": question and encode(question) | {"picture": pictures.get(question.key)},
        "fouls": _foul_views(hand, overlay, album),
        "notices": overlay.notices,
        "seat_degrees": overlay.seat_degrees,
    }


def report_address(match_id: str, hand: Hand, recordings: HandRecordings | None) -> str | None:
    """Where the hand's report can be fetched, if its recording is among these."""
    kept = recordings and recordings.parts(match_id, hand.key)
    return f"/api/report?{urlencode({'match': match_id, 'hand': hand.key})}" if kept else None


def cut_view(cards: tuple[Card, ...]) -> dict[str, Any] | None:
    """A cut for dealer, and the positions of its lowest cards."""
    return {"cards": encode(cards), "lowest": lowest_in_cut(dict(enumerate(cards)))} if cards else None


def _foul_views(hand: Hand, overlay: CameraOverlay, album: Album) -> list[dict[str, Any]]:
    pictures = dict(overlay.pictures)
    fouls = {foul.key: encode(foul) | {"picture": None} for foul in overlay.fouls}
    for foul in hand.open_fouls:
        fouls[foul.key] = encode(foul) | {"picture": _picture(hand.entries[foul.position], album)}
    return [
        foul | {"picture": pictures.get(key) or foul["picture"], "stand": LET_IT_STAND}
        for key, foul in fouls.items()
    ]


def _picture(entry: Entry, album: Album) -> str | None:
    return entry.picture if album.holds(entry.picture) else None


def timeline_view(hand: Hand, album: Album) -> Iterator[dict[str, Any]]:
    for deal, entry, _ in hand.steps():
        event = entry.event
        problem = contradiction(deal, event)
        if problem is None and isinstance(event, Turn) and event.stands:
            problem = next(fouls(deal, event), None)
        yield {
            "event": encode(event, Event),
            "by": entry.by,
            "notes": [*entry.doubts, *([problem.reason] if problem else [])],
            "picture": _picture(entry, album),
            "melds_before": len(deal.melds),
        }
