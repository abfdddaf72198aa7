"""The hand being played as the page draws it: the table, the timeline, the count and what is asked."""

from collections.abc import Iterator
from typing import Any

from scorekeeper.cards import Card
from scorekeeper.codec import encode
from scorekeeper.cut import lowest_in_cut
from scorekeeper.deal import Deal, after
from scorekeeper.events import Event, Turn
from scorekeeper.hand import Entry, Hand
from scorekeeper.melds import could_be_laid_off, in_order, meld_kind, meld_problem
from scorekeeper.referee import contradiction, fouls
from scorekeeper.repairs import cards_in, count_position, position_of
from scorekeeper.rulings import LET_IT_STAND
from scorekeeper.scoring import card_points
from webui.keeping.album import Album
from webui.live.sighting import Sighting
from webui.views.photo_view import counted_photos


def hand_view(hand: Hand, sighting: Sighting, album: Album) -> dict[str, Any]:
    deal = hand.deal
    pictures = {key: name for key, name in sighting.pictures if name}
    question = sighting.question
    top = deal.top_discard
    return {
        "key": hand.key,
        "phase": deal.phase,
        "dealer": hand.dealer,
        "turn": deal.turn,
        "held": deal.held,
        "can_go_rummy": [not tabled for tabled in deal.has_tabled],
        "stock": deal.stock,
        "pile": {"size": len(deal.pile), "top": encode(top), "position": top and position_of(hand, top)},
        "timeline": list(_timeline(hand, album)),
        "outcome": _outcome_view(hand, album),
        "question": question and encode(question) | {"picture": pictures.get(question.key)},
        "fouls": _foul_views(hand, sighting, album),
        "notices": sighting.notices,
        "seat_degrees": sighting.seat_degrees,
    }


def cut_view(cards: tuple[Card, ...]) -> dict[str, Any] | None:
    """A cut for dealer, and the positions of its lowest cards."""
    return {"cards": encode(cards), "lowest": lowest_in_cut(dict(enumerate(cards)))} if cards else None


def meld_views(hand: Hand, in_progress: Turn | None) -> list[dict[str, Any]]:
    """Every meld, with what the turn in progress has added. Those cards have no position yet."""
    deal = hand.deal
    piles = [(meld.owner, list(meld.cards)) for meld in deal.melds]
    if in_progress:
        piles += [(in_progress.seat, list(cards)) for cards in in_progress.melds]
        for lay in in_progress.lay_offs:
            if lay.meld in range(len(piles)):
                piles[lay.meld][1].append(lay.card)
    tabled = {card for _, cards in piles for card in cards}
    views = []
    for owner, pile in (each for each in piles if each[1]):
        cards, problem = in_order(pile), meld_problem(pile, hand.rules)
        views.append(
            {
                "owner": owner,
                "cards": encode(cards),
                "positions": [position_of(hand, card) if card in deal.melded else None for card in cards],
                "firm": deal.melded.issuperset(cards),
                "kind": meld_kind(cards, hand.rules),
                "problem": problem and problem.reason,
                "takes": encode([c for c in could_be_laid_off(cards, hand.rules) if c not in tabled]),
            }
        )
    return views


def _foul_views(hand: Hand, sighting: Sighting, album: Album) -> list[dict[str, Any]]:
    pictures = dict(sighting.pictures)
    fouls = {foul.key: encode(foul) | {"picture": None} for foul in sighting.fouls}
    for foul in hand.open_fouls:
        fouls[foul.key] = encode(foul) | {"picture": _picture(hand.entries[foul.position], album)}
    return [
        foul | {"picture": pictures.get(key) or foul["picture"], "stand": LET_IT_STAND}
        for key, foul in fouls.items()
    ]


def _picture(entry: Entry, album: Album) -> str | None:
    return entry.picture if album.holds(entry.picture) else None


def _timeline(hand: Hand, album: Album) -> Iterator[dict[str, Any]]:
    deal = Deal.new(hand.seats, hand.dealer, hand.rules)
    for entry in hand.entries:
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
        deal = after(deal, event)


def _outcome_view(hand: Hand, album: Album) -> dict[str, Any] | None:
    outcome, count, position = hand.outcome, hand.deal.count, count_position(hand)
    if outcome is None:
        return None
    shown = [entry for entry in hand.entries if set(cards_in(entry.event)) & set(count.cards)]
    counts = [entry for entry in shown if not isinstance(entry.event, Turn) and _picture(entry, album)]
    return {
        "winner": outcome.winner,
        "rummy": outcome.rummy,
        "declared": hand.deal.declared,
        "cards": [
            {"card": str(card), "points": card_points(card, hand.rules)} for card in sorted(count.cards)
        ],
        "numbers": count.numbers,
        "position": position,
        "expected_cards": outcome.expected_cards,
        "subtotal": outcome.subtotal,
        "points": outcome.points,
        "warnings": hand.warnings,
        "picture": counts[-1].picture if counts else None,
        "photos": counted_photos(hand, album),
    }
