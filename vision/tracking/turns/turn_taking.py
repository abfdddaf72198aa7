"""Whose turn an act may be part of, and the turns that must then have ended unseen."""

from collections.abc import Iterator
from dataclasses import replace

from scorekeeper.rules.events import DrawnFrom, Resync
from vision.tracking.turns import costs
from vision.tracking.turns.doubts import Doubt
from vision.tracking.turns.steps import Draft
from vision.tracking.turns.story import Story


def with_hidden_discard(story: Story, seconds: float) -> Story | None:
    """The story in which the open turn ended with a discard that nobody saw."""
    if story.open is None:
        return None
    cost = costs.HIDDEN_DISCARD if story.open.at_pile else costs.MISSED_DISCARD
    return story.then(replace(story.open, closed=seconds, discarded=True), cost)


def new_turns(story: Story, seconds: float, sides: tuple[float, ...]) -> Iterator[tuple[Story, Draft]]:
    """The turns that may begin with an act from these sides, and the story up to each."""
    if story.called:
        return
    story = with_hidden_discard(story, seconds) or story
    if story.is_out:
        if story.last_turn is None or story.gathering:
            return
        still_in = replace(story.last_turn, goes_out=False, discarded=True)
        story = replace(story, shown=()).rewritten(
            len(story.steps) - 1, still_in, costs.STRAY * len(story.shown)
        )
    deal, seats = story.deal, story.seats
    yield story, Draft(deal.turn, seconds)
    if seats.cost(deal.turn, sides) < 1:
        return
    for seat in range(deal.seats):
        if seat == deal.turn or seats.cost(seat, sides) >= 1:
            continue
        if not story.steps and len(deal.pile) == 1 and not deal.melds:
            if seats.votes[seat]:
                started = story if story.dealer_seen else story.then(Resync(turn=seat))
                yield started.paying(costs.WRONG_STARTER), Draft(seat, seconds, doubts=(Doubt.WRONG_STARTER,))
        elif seats.votes[seat]:
            yield story.paying(costs.OUT_OF_TURN), Draft(seat, seconds)
        if (seat - deal.turn) % deal.seats <= 2 and seats.cost(deal.turn, sides) > 2:
            skipped, no_time = story, too_soon(story, seconds - costs.HASTY_SECONDS)
            while skipped.deal.turn != seat:
                missed = Draft(
                    skipped.deal.turn, seconds, closed=seconds, discarded=True, doubts=(Doubt.MISSED_TURN,)
                )
                skipped = skipped.then(missed, costs.MISSED_TURN + costs.HASTY_TURN * no_time)
            yield skipped, Draft(seat, seconds)


def possible_turns(story: Story, seconds: float, sides: tuple[float, ...]) -> Iterator[tuple[Story, Draft]]:
    """The turns that a card played now may be part of: the open one, or one whose draw went unseen."""
    if story.open:
        yield story, story.open
        if sides and story.seats.cost(story.open.seat, sides) < 1:
            return
    for before, draft in new_turns(story, seconds, sides):
        yield (
            before.paying(costs.UNSEEN_DRAW),
            replace(draft, opened=seconds - costs.HASTY_SECONDS, drew=unseen_draw(before)),
        )


def unseen_draw(story: Story) -> DrawnFrom:
    """A discard that nobody saw, and that is not there now, was taken."""
    return DrawnFrom.DISCARD if story.last_turn and story.last_turn.discard is None else DrawnFrom.UNSEEN


def stock_draw(story: Story) -> DrawnFrom:
    return DrawnFrom.STOCK if story.deal.stock[1] else DrawnFrom.UNSEEN


def too_soon(story: Story, seconds: float) -> bool:
    """Whether nobody can have drawn and played between the last discard and this time."""
    last = story.last_turn
    return bool(
        not story.open and last and last.discard and seconds - (last.closed or 0) < costs.DRAW_SECONDS
    )
