"""The end of a hand as the page draws it: a row for each player's count, and how it was scored."""

from collections.abc import Iterator
from typing import Any

from scorekeeper.match.hand import Hand
from scorekeeper.match.recounts import counted_seats
from scorekeeper.match.repairs import cards_in
from scorekeeper.rules.events import Turn
from scorekeeper.rules.games import game_of
from scorekeeper.rules.games.five_hundred import low_ace_points
from scorekeeper.rules.outcomes import Outcome, Role, ScoredGroup, card_points
from scorekeeper.rules.referee import may_be_counted
from scorekeeper.storage.codec import encode
from webui.storage.album import Album
from webui.views.photo_view import card_views, photo_views


def outcome_view(hand: Hand, players: tuple[str, ...], album: Album) -> dict[str, Any] | None:
    """In a game that does not ask who ended the hand, there is always a count, if only an empty one."""
    if not may_be_counted(hand.deal):
        return None
    outcome, count = hand.outcome or Outcome(0, False, 0, None, (), awaited=(*range(hand.seats),)), hand.count
    shown = [entry for entry in hand.entries if set(cards_in(entry.event)) & set(count.cards)]
    counts = [entry for entry in shown if not isinstance(entry.event, Turn) and album.holds(entry.picture)]
    aces = {"low": low_ace_points(hand.rules), "high": hand.rules.ace_points, "places": outcome.open_aces}
    return {
        "begun": hand.outcome is not None,
        "winner": outcome.winner,
        "ender": hand.deal.winner,
        "rummy": outcome.rummy,
        "all_at_once": hand.deal.rummy,
        "double_is_open": hand.double_is_open,
        "declared": hand.deal.declared,
        "cards": card_views(count.items),
        "photos": photo_views(
            count.items, lambda name: f"/api/pictures/{name}" if album.holds(name) else None
        ),
        "rows": [_row(hand, outcome, seat) for seat in counted_seats(hand, hand.deal.winner)],
        "unowned": _row(hand, outcome, None),
        "awaited": outcome.awaited,
        "open_aces": aces,
        "most_held": _most_held(hand),
        "subtotal": outcome.subtotal,
        "points": outcome.points,
        "scores": [outcome.score_of(seat) for seat in range(hand.seats)],
        "ending": outcome.ending,
        "reckoning": outcome.reckoning,
        "arrangement": encode(outcome.arrangement),
        "impossible": outcome.impossible,
        "warnings": outcome.with_names(hand.warnings, players),
        "picture": counts[-1].picture if counts else None,
    }


def _row(hand: Hand, outcome: Outcome, seat: int | None) -> dict[str, Any]:
    groups, number = list(_groups(hand, outcome, seat)), dict[int | None, int](hand.count.numbers).get(seat)
    points = sum(group["points"] for group in groups) if number is None else number
    verdict = next((each for each in outcome.verdicts if each.seat == seat), None)
    return {
        "seat": seat,
        "number": number,
        "set_aside": dict[int | None, int](hand.count.set_aside).get(seat),
        "groups": groups,
        "points": verdict.points if verdict else points,
        "verdict": verdict and verdict.words,
        "mark": hand.count.mark_of(seat),
    }


def _groups(hand: Hand, outcome: Outcome, seat: int | None) -> Iterator[dict[str, Any]]:
    """The seat's cards as the game arranged them, and then the others as they lay, by their places."""
    items = hand.count.items
    seats = counted_seats(hand, hand.deal.winner)
    owners = (each.seat if each.seat in seats else None for each in items)
    left = [place for place, owner in enumerate(owners) if owner == seat and items[place].counted_as]

    def places_of(group: ScoredGroup) -> Iterator[int]:
        for card in group.cards:
            wanted = (card, group.role is Role.TABLED)
            for place in [place for place in left if (items[place].card, items[place].tabled) == wanted][:1]:
                left.remove(place)
                yield place

    for group in outcome.arrangement:
        if group.seat == seat and (places := list(places_of(group))):
            yield {"role": group.role, "places": places, "points": sum(group.points)}
    piles: dict[int | None, list[int]] = {}
    for place in left:
        piles.setdefault(items[place].pile if seat is None else None, []).append(place)
    for places in piles.values():
        points = sum(card_points(card, hand.rules) for place in places if (card := items[place].card))
        yield {"role": Role.HELD, "places": places, "points": points}


def _most_held(hand: Hand) -> int | None:
    """What the dearest cards that one player can be left with come to, where a number stands for those."""
    game, rules = game_of(hand.rules), hand.rules
    if game.end_of_hand(rules).lowest < 0:
        return None
    dearest = sorted((card_points(card, rules) for card in rules.pack), reverse=True)
    return sum(dearest[: game.deal_size(rules, hand.seats)])
