"""The end of a hand of Gin: a card face down on the pile, or a hand that is simply laid out."""

from collections.abc import Iterator
from dataclasses import replace

from scorekeeper.rules.cards import Card
from vision.tracking.table.events import Laid, NoTop
from vision.tracking.turns import prices
from vision.tracking.turns.hypothesis import Hypothesis
from vision.tracking.turns.steps import TurnDraft
from vision.tracking.turns.turn_taking import possible_turns


def after_face_down(hypothesis: Hypothesis, event: NoTop) -> Iterator[Hypothesis]:
    for before, draft in possible_turns(hypothesis, event.seconds, event.sides):
        credited = before.crediting(draft, event.sides)
        assert credited.open
        yield credited.then(_knocking(credited.open, event.seconds))


def unannounced_knocks(hypothesis: Hypothesis, event: Laid) -> Iterator[Hypothesis]:
    """The hypotheses in which this card is the first of the knocker's, though none was seen face down."""
    armless, last = prices.ARMLESS_KNOCK * (not event.sides), hypothesis.last_turn

    def misfit(seat: int) -> float:
        return armless + hypothesis.seats.cost(seat, event.sides)

    for before, draft in possible_turns(hypothesis, event.seconds, event.sides):
        knock = _knocking(draft, event.seconds)
        yield before.then(knock, prices.OPEN_KNOCK + misfit(draft.seat))
        yield before.then(
            replace(knock, discarded=False), prices.OPEN_KNOCK + prices.BIG_GIN + misfit(draft.seat)
        )
    if last:
        cost = prices.OPEN_KNOCK + prices.IDLE_REACH * bool(hypothesis.open) + misfit(last.seat)
        yield hypothesis.drafting(None).rewritten(
            len(hypothesis.steps) - 1, replace(last, goes_out=True), cost
        )


def with_late_discard(hypothesis: Hypothesis, card: Card) -> Iterator[Hypothesis]:
    """The knocker laid out the hand first, and has discarded this card afterwards."""
    last = hypothesis.last_turn
    if last and last.discard is None and all(card != each.card for each in hypothesis.shown):
        yield hypothesis.rewritten(len(hypothesis.steps) - 1, replace(last, discard=card, discarded=True))


def _knocking(draft: TurnDraft, seconds: float) -> TurnDraft:
    return replace(draft, closed=seconds, discarded=True, goes_out=True)
