"""The end of a hand of Gin: a card face down on the pile, or a hand that is simply laid out."""

from collections.abc import Iterator
from dataclasses import replace

from scorekeeper.rules.cards import Card
from vision.tracking.table.acts import Laid, NoTop
from vision.tracking.turns import costs
from vision.tracking.turns.steps import Draft
from vision.tracking.turns.story import Story
from vision.tracking.turns.turn_taking import possible_turns


def after_face_down(story: Story, act: NoTop) -> Iterator[Story]:
    for before, draft in possible_turns(story, act.seconds, act.sides):
        credited = before.crediting(draft, act.sides)
        assert credited.open
        yield credited.then(_knocking(credited.open, act.seconds))


def unannounced_knocks(story: Story, act: Laid) -> Iterator[Story]:
    """The stories in which this card is the first of the knocker's, though none was seen face down."""
    armless, last = costs.ARMLESS_KNOCK * (not act.sides), story.last_turn

    def misfit(seat: int) -> float:
        return armless + story.seats.cost(seat, act.sides)

    for before, draft in possible_turns(story, act.seconds, act.sides):
        knock = _knocking(draft, act.seconds)
        yield before.then(knock, costs.OPEN_KNOCK + misfit(draft.seat))
        yield before.then(
            replace(knock, discarded=False), costs.OPEN_KNOCK + costs.BIG_GIN + misfit(draft.seat)
        )
    if last:
        cost = costs.OPEN_KNOCK + costs.IDLE_REACH * bool(story.open) + misfit(last.seat)
        yield story.drafting(None).rewritten(len(story.steps) - 1, replace(last, goes_out=True), cost)


def with_late_discard(story: Story, card: Card) -> Iterator[Story]:
    """The knocker laid out the hand first, and has discarded this card afterwards."""
    last = story.last_turn
    if last and last.discard is None and all(card != each.card for each in story.shown):
        yield story.rewritten(len(story.steps) - 1, replace(last, discard=card, discarded=True))


def _knocking(draft: Draft, seconds: float) -> Draft:
    return replace(draft, closed=seconds, discarded=True, goes_out=True)
