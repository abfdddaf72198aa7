"""What a reach for the stock or the pile may mean."""

from collections.abc import Iterator
from dataclasses import replace

from scorekeeper.rules.events import DrawnFrom, Reshuffled
from scorekeeper.rules.house_rules import EmptyStock
from vision.tracking.table.acts import (
    Reach,
)
from vision.tracking.turns import costs
from vision.tracking.turns.story import Story
from vision.tracking.turns.turn_taking import new_turns, stock_draw, unseen_draw


def after_reach(story: Story, act: Reach) -> Iterator[Story]:
    sides, draft = (act.side,), story.open
    if story.gathering:
        yield story.paying(costs.PLAY_AFTER_OUT * (act.to_stock and story.is_out and not story.swept))
        return
    yield story.paying(costs.PLAY_AFTER_OUT * act.to_stock if story.is_out else costs.IDLE_REACH)
    if draft and (misfit := story.seats.cost(draft.seat, sides)) < costs.WRONG_SIDE:
        if not act.to_stock:
            yield story.crediting(replace(draft, at_pile=True), sides)
        elif draft.drew is DrawnFrom.UNSEEN and not draft.laid:
            yield story.crediting(replace(draft, drew=stock_draw(story), at_pile=False), sides, 0.5)
        else:
            yield story.crediting(draft, sides, costs.LATE_DRAW if draft.drew is DrawnFrom.UNSEEN else 1.0)
        if misfit < 0.5 and story.seats.votes[draft.seat] > 1:
            return
    for before, new in new_turns(story, act.seconds, sides):
        after_hidden = unseen_draw(before) is DrawnFrom.DISCARD
        if act.to_stock:
            cost = costs.STOCK_AFTER_HIDDEN * after_hidden + costs.EMPTY_STOCK * (not before.deal.stock[1])
            yield before.crediting(replace(new, drew=stock_draw(before)), sides, cost)
            refills = before.deal.rules.empty_stock is not EmptyStock.END_HAND
            if refills and not before.deal.stock[0] and len(before.deal.pile) > 3:
                # Many tables leave the top discard lying, and shuffle the rest.
                refilled = before.then(Reshuffled(before.deal.top_discard), costs.EMPTY_STOCK / 2)
                yield refilled.crediting(replace(new, drew=DrawnFrom.STOCK), sides)
        else:
            yield before.crediting(
                replace(new, drew=unseen_draw(before)), sides, 0.0 if after_hidden else 0.7
            )
