"""Counting how often each thing that the decoder pays for happens, by laying acts beside the truth."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from scorekeeper.rules.events import DrawnFrom, Turn
from vision.simulation.truth import TrueHand
from vision.tracking.table.acts import Act, Laid, NewTop, NoTop, PileHidden, Reach
from vision.tracking.table.sides import degrees_apart
from vision.tracking.turns import costs

Occasion = tuple[str, bool]
"""The name of a cost that might have been due, and whether it was."""

_NOTICED_SECONDS = 1.0
"""A card in clear view has been reported this long after it landed."""


@dataclass(frozen=True)
class _SeenTurn:
    """A true turn, with the acts from the end of the last one until its own discard has been noticed."""

    turn: Turn
    acts: list[Act]
    discard: NewTop | Laid | None


def in_play(true: TrueHand, troubles: Sequence[tuple[float, str]]) -> Iterator[Occasion]:
    """What the players did, which takes no camera to count."""
    start = true.start_seconds
    for number, (end, turn) in enumerate(true.turns):
        met, start = {name for at, name in troubles if start < at <= end}, end
        if number == 0:
            yield "WRONG_STARTER", "wrong_starter" in met
        else:
            yield "OUT_OF_TURN", "out_of_turn" in met
        yield "TAKEN_BACK", "taken_back" in met
        if turn.drew is DrawnFrom.DISCARD or "change_of_mind" in met:
            yield "PUT_BACK", "change_of_mind" in met
        if turn.drew is DrawnFrom.DISCARD:
            yield "THROWN_BACK", "throw_back" in met
        if turn.tabled:
            yield "LATE_CARD", "late_lay_off" in met


def in_sight(true: TrueHand, acts: Sequence[Act]) -> Iterator[Occasion]:
    """What the camera missed or mistook."""
    turns = list(_seen_turns(true, acts))
    if sum(seen.discard is not None for seen in turns) < len(turns) / 2:
        return  # no cost can mend a hand in which the pile was never found
    sides = _sides(turns)
    unseen_cards = Counter[int]()
    laid = {card for act in acts if isinstance(act, Laid) for card, _ in act.guesses}
    for number, seen in enumerate(turns):
        turn = seen.turn
        unseen_cards[turn.seat] += len(set(turn.tabled) - laid)
        if turn.seat in sides:
            yield from _of_the_arms(seen, sides[turn.seat])
            yield from _of_the_pile(seen, sides[turn.seat])
        if number and turns[number - 1].discard is None:
            yield "STOCK_AFTER_HIDDEN", turn.drew is DrawnFrom.STOCK
    yield from (("MISCOUNT", unseen_cards[seat] > 0) for seat in range(true.hand.seats))


def _seen_turns(true: TrueHand, acts: Sequence[Act]) -> Iterator[_SeenTurn]:
    after = true.hand.entries[0].at_seconds + _NOTICED_SECONDS
    for end, turn in true.turns:
        inside = [act for act in acts if after < act.seconds <= end + _NOTICED_SECONDS]
        cards = [act for act in inside if isinstance(act, NewTop | Laid)]
        discard = next((act for act in reversed(cards) if turn.discard in dict(act.guesses)), None)
        after = max(end + _NOTICED_SECONDS / 2, discard.seconds if discard else end)
        yield _SeenTurn(turn, [act for act in inside if act.seconds <= after], discard)


def _sides(turns: list[_SeenTurn]) -> dict[int, float]:
    """Each seat's side: that of the discard which most of its others agree with."""
    all_sides: dict[int, list[float]] = {}
    for seen in turns:
        all_sides.setdefault(seen.turn.seat, []).extend(seen.discard.sides if seen.discard else ())
    return {
        seat: min(sides, key=lambda side: sum(degrees_apart(side, other) for other in sides))
        for seat, sides in all_sides.items()
        if len(sides) > 2
    }


def _is_own(sides: tuple[float, ...], own: float) -> bool:
    return any(degrees_apart(side, own) < 2 * costs.SIDE_DEGREES for side in sides)


def _of_the_arms(seen: _SeenTurn, own: float) -> Iterator[Occasion]:
    if seen.discard and seen.discard.sides:
        yield "WRONG_SIDE", not _is_own(seen.discard.sides, own)
    for act in seen.acts:
        if isinstance(act, Laid) and act.sides and act.card in seen.turn.tabled:
            yield "PASSED_ACROSS", not _is_own(act.sides, own)
    yield "IDLE_REACH", any(isinstance(act, Reach) and not _is_own((act.side,), own) for act in seen.acts)


def _of_the_pile(seen: _SeenTurn, own: float) -> Iterator[Occasion]:
    reaches = [act for act in seen.acts if isinstance(act, Reach) and _is_own((act.side,), own)]
    changes = [act for act in seen.acts if isinstance(act, NewTop | NoTop) and act is not seen.discard]
    took = seen.turn.drew is DrawnFrom.DISCARD
    yield "UNSEEN_DRAW", not (reaches or changes)
    if not changes:
        yield "TAKE_FOR_STOCK" if any(reach.to_stock for reach in reaches) else "UNSEEN_TAKE", took
    elif took and isinstance(changes[0], NewTop):
        yield "NUDGED", changes[0].moved
    if seen.turn.discard:
        yield "MISSED_TURN", not (reaches or changes or seen.discard or seen.turn.tabled)
        at_pile = any(not r.to_stock for r in reaches) or any(isinstance(a, PileHidden) for a in seen.acts)
        yield "HIDDEN_DISCARD" if at_pile else "MISSED_DISCARD", seen.discard is None
    if seen.discard:
        yield "OFF_THE_PILE", isinstance(seen.discard, Laid)
