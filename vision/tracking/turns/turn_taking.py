"""Whose turn an event may be part of, and the turns that must then have ended unseen."""

from collections.abc import Iterator
from dataclasses import replace

from scorekeeper.rules.events import DrawnFrom, Resync
from vision.tracking.table import tuning
from vision.tracking.turns import prices
from vision.tracking.turns.hypothesis import Hypothesis
from vision.tracking.turns.steps import Flaw, TurnDraft

_OUT_OF_TURN = prices.NEARLY_IMPOSSIBLE
"""Somebody plays out of turn."""

_JUMPED_IN = prices.RARE
"""The same, so soon after the last discard that no turn can have been missed."""

_WRONG_STARTER = prices.UNCOMMON
"""Another player starts than the one on the dealer's left."""

_DRAW_SECONDS = 2.2
"""Drawing a card and then laying one takes at least this long."""


def with_hidden_discard(hypothesis: Hypothesis, seconds: float) -> Hypothesis | None:
    """The hypothesis in which the open turn ended with a discard that nobody saw."""
    if hypothesis.open is None:
        return None
    cost = prices.HIDDEN_DISCARD if hypothesis.open.at_pile else prices.MISSED_DISCARD
    return hypothesis.then(replace(hypothesis.open, closed=seconds, discarded=True), cost)


def new_turns(
    hypothesis: Hypothesis, seconds: float, sides: tuple[float, ...]
) -> Iterator[tuple[Hypothesis, TurnDraft]]:
    """The turns that may begin with an event from these sides, and the hypothesis up to each."""
    if hypothesis.called:
        return
    hypothesis = with_hidden_discard(hypothesis, seconds) or hypothesis
    if hypothesis.is_out:
        if hypothesis.last_turn is None or hypothesis.gathering:
            return
        still_in = replace(hypothesis.last_turn, goes_out=False, discarded=True)
        hypothesis = replace(hypothesis, shown=()).rewritten(
            len(hypothesis.steps) - 1, still_in, prices.STRAY * len(hypothesis.shown)
        )
    deal, seats = hypothesis.deal, hypothesis.seats
    yield hypothesis, TurnDraft(deal.turn, seconds)
    if seats.cost(deal.turn, sides) < 1:
        return
    no_time = too_soon(hypothesis, seconds - tuning.HASTY_SECONDS)
    for seat in range(deal.seats):
        if seat == deal.turn or seats.cost(seat, sides) >= 1:
            continue
        if not hypothesis.steps and len(deal.pile) == 1 and not deal.melds:
            if seats.votes[seat]:
                started = hypothesis if hypothesis.dealer_seen else hypothesis.then(Resync(turn=seat))
                yield (
                    started.paying(_WRONG_STARTER),
                    TurnDraft(seat, seconds, flaws=(Flaw.WRONG_STARTER,)),
                )
        elif seats.votes[seat]:
            yield hypothesis.paying(_JUMPED_IN if no_time else _OUT_OF_TURN), TurnDraft(seat, seconds)
        if (seat - deal.turn) % deal.seats <= 2 and seats.cost(deal.turn, sides) > 2:
            skipped = hypothesis
            while skipped.deal.turn != seat:
                missed = TurnDraft(
                    skipped.deal.turn, seconds, closed=seconds, discarded=True, flaws=(Flaw.MISSED,)
                )
                skipped = skipped.then(missed, prices.MISSED_TURN + prices.HASTY_TURN * no_time)
            yield skipped, TurnDraft(seat, seconds)


def possible_turns(
    hypothesis: Hypothesis, seconds: float, sides: tuple[float, ...]
) -> Iterator[tuple[Hypothesis, TurnDraft]]:
    """The turns that a card played now may be part of: the open one, or one whose draw went unseen."""
    if hypothesis.open:
        yield hypothesis, hypothesis.open
        if sides and hypothesis.seats.cost(hypothesis.open.seat, sides) < 1:
            return
    for before, draft in new_turns(hypothesis, seconds, sides):
        yield (
            before.paying(prices.UNSEEN_DRAW),
            replace(draft, opened=seconds - tuning.HASTY_SECONDS, drew=unseen_draw(before)),
        )


def unseen_draw(hypothesis: Hypothesis) -> DrawnFrom:
    """A discard that nobody saw, and that is not there now, was taken."""
    return (
        DrawnFrom.DISCARD
        if hypothesis.last_turn and hypothesis.last_turn.discard is None
        else DrawnFrom.UNSEEN
    )


def stock_draw(hypothesis: Hypothesis) -> DrawnFrom:
    return DrawnFrom.STOCK if hypothesis.deal.stock[1] else DrawnFrom.UNSEEN


def too_soon(hypothesis: Hypothesis, seconds: float) -> bool:
    """Whether nobody can have drawn and played between the last discard and this time."""
    last = hypothesis.last_turn
    return bool(
        not hypothesis.open and last and last.discard and seconds - (last.closed or 0) < _DRAW_SECONDS
    )
