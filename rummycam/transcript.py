"""A replayed game, written out as JSON or for people."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from rummycam.outcome_text import outcome_lines
from scorekeeper.match.hand import Hand
from scorekeeper.rules.cards import Card, written
from scorekeeper.rules.deal import Phase
from scorekeeper.rules.events import Dealt, DrawnFrom, Turn
from vision.follow import Replay, ReplayedHand

_DRAWS = {DrawnFrom.STOCK: "draws", DrawnFrom.DISCARD: "takes the discard", DrawnFrom.UNSEEN: "draws unseen"}


def minutes(seconds: float) -> str:
    """For example "2:05"."""
    return f"{int(seconds) // 60}:{int(seconds) % 60:02}"


def as_json(game: Replay, players: Sequence[str]) -> dict[str, Any]:
    return {
        "players": list(players),
        "hands": [_hand_json(replayed, players) for replayed in _listed(game)],
        "totals": _totals(game, players),
        "questions": [{"at_seconds": round(at, 2), "text": asked.text} for at, asked in game.questions],
    }


def as_text(game: Replay, players: Sequence[str]) -> str:
    lines: list[str] = []
    for number, replayed in enumerate(_listed(game), 1):
        lines += [*_hand_lines(number, replayed, players), ""]
    if not lines:
        lines += ["No hand of Rummy was seen. The stock and the discard pile must be in view.", ""]
    if game.questions:
        lines.append("Questions that the page would have asked:")
        lines += [*(f"  {minutes(at):>5}  {asked.text}" for at, asked in game.questions), ""]
    totals = ", ".join(f"{name} {points}" for name, points in _totals(game, players).items())
    return "\n".join([*lines, f"Totals: {totals}"])


def _listed(game: Replay) -> list[ReplayedHand]:
    return [each for each in game.hands if each.hand.deal.phase is not Phase.VOID and turns_of(each.hand)]


def turns_of(hand: Hand) -> list[tuple[float, Turn]]:
    """Each turn of the hand, with its time in seconds."""
    return [(entry.at_seconds, entry.event) for entry in hand.entries if isinstance(entry.event, Turn)]


def _upcard(hand: Hand) -> Card | None:
    return next((entry.event.upcard for entry in hand.entries if isinstance(entry.event, Dealt)), None)


def _totals(game: Replay, players: Sequence[str]) -> dict[str, int]:
    totals = dict.fromkeys(players, 0)
    for replayed in _listed(game):
        if outcome := replayed.outcome:
            for seat, name in enumerate(players):
                totals[name] += outcome.score_of(seat)
    return totals


def _names(cards: Iterable[Card]) -> list[str]:
    return [str(card) for card in cards]


def _hand_json(replayed: ReplayedHand, players: Sequence[str]) -> dict[str, Any]:
    hand, outcome, upcard = replayed.hand, replayed.outcome, _upcard(replayed.hand)
    return {
        "dealer": players[hand.dealer],
        "upcard": str(upcard) if upcard else None,
        "turns": [
            {
                "player": players[turn.seat],
                "drew": turn.drew.value,
                "melds": [_names(meld) for meld in turn.melds],
                "laid_off": _names(lay.card for lay in turn.lay_offs),
                "discard": str(turn.discard) if turn.discard else None,
                "at_seconds": round(at, 2),
            }
            for at, turn in turns_of(hand)
        ],
        "fouls": [
            {
                "player": players[foul.seat],
                "cards": _names(foul.cards),
                "reason": foul.reason,
                "at_seconds": round(foul.at_seconds, 2),
            }
            for foul in replayed.fouls
        ],
        "winner": players[outcome.winner] if outcome else None,
        "rummy": outcome.rummy if outcome else False,
        "counted": _names(hand.deal.count.cards),
        "points": outcome.points if outcome else 0,
        "scores": {name: outcome.score_of(seat) if outcome else 0 for seat, name in enumerate(players)},
        "sure": hand.sure,
        "warnings": list(hand.warnings),
    }


def _hand_lines(number: int, replayed: ReplayedHand, players: Sequence[str]) -> Iterator[str]:
    hand, width = replayed.hand, max(map(len, players))
    yield f"Hand {number}: {players[hand.dealer]} deals, and the upcard is {_upcard(hand) or 'not seen'}"
    moves = [(at, turn.seat, turn_text(turn)) for at, turn in turns_of(hand)]
    moves += [(f.at_seconds, f.seat, f"FOUL with {written(f.cards)}: {f.reason}") for f in replayed.fouls]
    for at, seat, text in sorted(moves, key=lambda move: move[0]):
        yield f"  {minutes(at):>5}  {players[seat]:<{width}}  {text}"
    if outcome := replayed.outcome:
        yield from (f"  {line}" for line in outcome_lines(hand.deal, outcome, players))
    else:
        yield "  The hand was not seen to its end"
    yield from (f"  Check: {warning}" for warning in hand.warnings)


def turn_text(turn: Turn) -> str:
    acts = [_DRAWS[turn.drew], *(f"melds {written(meld)}" for meld in turn.melds)]
    if turn.swaps:
        acts.insert(1, f"swaps in {written(swap.card for swap in turn.swaps)}")
    if turn.lay_offs:
        acts.append(f"lays off {written(lay.card for lay in turn.lay_offs)}")
    if turn.discarded:
        acts.append(f"discards {turn.discard or 'unseen'}")
    return ", ".join([*acts, "knocks"] if turn.knocks else acts)
