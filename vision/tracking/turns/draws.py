"""What a reach for the stock or the pile may mean."""

from collections.abc import Iterator
from dataclasses import replace

from scorekeeper.rules.events import DrawnFrom, Reshuffled
from scorekeeper.rules.house_rules import EmptyStock
from vision.tracking.table.events import (
    Reach,
)
from vision.tracking.turns import prices
from vision.tracking.turns.discards import taken_back
from vision.tracking.turns.hypothesis import Hypothesis
from vision.tracking.turns.turn_taking import new_turns, stock_draw, unseen_draw

_LATE_DRAW = prices.COMMON
"""A player lays cards first and draws afterwards."""

_EMPTY_STOCK = prices.UNCOMMON
"""A player draws from a stock that should have run out."""

_PLAY_AFTER_OUT = prices.COMMON
"""Somebody reaches for the stock after the hand is over."""


def after_reach(hypothesis: Hypothesis, event: Reach) -> Iterator[Hypothesis]:
    sides, draft = (event.side,), hypothesis.open
    if hypothesis.gathering:
        yield hypothesis.paying(
            _PLAY_AFTER_OUT * (event.to_stock and hypothesis.is_out and not hypothesis.swept)
        )
        return
    if hypothesis.is_out and event.to_stock:
        yield replace(
            hypothesis.paying(_PLAY_AFTER_OUT), drawn_on=hypothesis.drawn_on or not hypothesis.shown
        )
    else:
        yield hypothesis.paying(prices.IDLE_REACH * (not hypothesis.is_out))
    if draft and (misfit := hypothesis.seats.cost(draft.seat, sides)) < prices.WRONG_SIDE:
        if not event.to_stock:
            yield hypothesis.crediting(replace(draft, at_pile=True), sides)
        elif draft.drew is DrawnFrom.UNSEEN and not draft.laid:
            yield hypothesis.crediting(replace(draft, drew=stock_draw(hypothesis), at_pile=False), sides, 0.5)
        else:
            yield hypothesis.crediting(draft, sides, _LATE_DRAW if draft.drew is DrawnFrom.UNSEEN else 1.0)
        if misfit < 0.5 and hypothesis.seats.votes[draft.seat] > 1:
            return
    last = hypothesis.last_turn
    if (
        last
        and not (draft or event.to_stock or hypothesis.is_out)
        and hypothesis.seats.cost(last.seat, sides) < 1
    ):
        yield from taken_back(hypothesis, event.seconds, sides)  # the card under it may go unread
    for before, new in new_turns(hypothesis, event.seconds, sides):
        after_hidden = unseen_draw(before) is DrawnFrom.DISCARD
        if event.to_stock:
            cost = _EMPTY_STOCK * (not before.deal.stock[1])
            yield before.crediting(replace(new, drew=stock_draw(before)), sides, cost)
            refills = before.deal.rules.empty_stock is not EmptyStock.END_HAND
            if refills and not before.deal.stock[0] and len(before.deal.pile) > 3:
                # Many tables leave the top discard lying, and shuffle the rest.
                refilled = before.then(Reshuffled(before.deal.top_discard), _EMPTY_STOCK / 2)
                yield refilled.crediting(replace(new, drew=DrawnFrom.STOCK), sides)
        else:
            yield before.crediting(
                replace(new, drew=unseen_draw(before)), sides, 0.0 if after_hidden else 0.7
            )
