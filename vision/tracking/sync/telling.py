"""Weighing the secret cards in private, and telling those that play has shown to be in it."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from vision.tracking.doubts import Doubt
from vision.tracking.table.events import Laid, NewTop, TableEvent
from vision.tracking.table.secrets import Secrets
from vision.tracking.turns import prices
from vision.tracking.turns.beam_search import BeamSearch
from vision.tracking.turns.hypothesis import Hypothesis
from vision.tracking.turns.inputs import SearchInput
from vision.tracking.turns.steps import Step, TurnDraft

_PATIENCE_SECONDS = 1.0
"""Most cards plainly lie within this time of coming to rest, and need no weighing."""


class PrivateWeighing:
    """A second search, over every event. Nothing leaves it but the ids of the cards that may be told."""

    def __init__(self, start: Hypothesis, secrets: Secrets) -> None:
        self._beam, self._secrets = BeamSearch(start), secrets

    def weighed(
        self, events: Iterable[TableEvent], seconds: float, best: Hypothesis
    ) -> tuple[TableEvent, ...] | None:
        """These events, each with its odds of being a held card's. None if there is no secret to weigh.

        A secret card that no arm was seen to lay is taken to be held, unless it came after the `best` told
        hypothesis had ended.
        """
        lying, events = self._secrets.lying, tuple(events)
        out_at = (best.last_turn.opened if best.last_turn else -math.inf) if best.is_out else math.inf
        secret = [event for event in events if isinstance(event, Laid | NewTop) and event.card_id in lying]
        odds: dict[TableEvent, TableEvent] = {
            event: _with_odds(event, lying[event.card_id])
            for event in secret
            if event.sides or event.seconds > out_at
        }
        if all(seconds - event.seconds < _PATIENCE_SECONDS for event in odds):
            return None
        held = set(secret) - odds.keys()
        return tuple(odds.get(event, event) for event in events if event not in held)

    def tell(self, inputs: tuple[SearchInput, ...], discarders: Mapping[float, int]) -> None:
        hypotheses = self._beam.hypotheses(inputs, discarders)
        tops = {event.seconds: event for event in inputs if isinstance(event, NewTop)}
        played = {event.card_id: event for event in _played(hypotheses, tops)}
        secret = self._secrets.lying.keys()
        # A fan may hold a meld, so cards that touch are told all together or not at all.
        loose = secret - played.keys()
        self._secrets.tell(
            n for n, event in played.items() if not (isinstance(event, Laid) and event.touches.ids & loose)
        )


def is_surely_over(hypotheses: Sequence[Hypothesis]) -> bool:
    """Whether the winner's cards have all been seen to go, and no close hypothesis has the hand going on."""
    best = hypotheses[0]
    if best.called:
        return True
    rivals = (hypothesis for hypothesis in hypotheses if hypothesis.cost < best.cost + prices.CLEAR_LEAD)
    if not all(hypothesis.is_out for hypothesis in rivals) or any(
        Doubt.MISCOUNTED in s.doubts for s in best.steps
    ):
        return False
    # The cards of a foul may have been a fan, or have been taken back, and then the winner still holds some.
    own = (
        step
        for step in best.steps
        if isinstance(step.cause, TurnDraft) and step.cause.seat == best.deal.winner
    )
    return not any(step.fouls for step in own)


def _played(hypotheses: Sequence[Hypothesis], tops: Mapping[float, NewTop]) -> Iterator[Laid | NewTop]:
    """The cards of legal turns that another has followed, and all that a finished hand played or showed."""
    best = hypotheses[0]
    over = best.is_out and is_surely_over(hypotheses)
    for step in best.steps if over or best.open else best.steps[:-1]:
        if isinstance(step.cause, TurnDraft) and not (step.fouls or step.doubts):
            yield from (event for event in _tabled(step, step.cause) if over or event.sides)
            top = tops.get(step.cause.closed or math.inf)
            if top and step.cause.discard and (over or top.sides):
                yield top
    if over and len(best.shown) <= sum(best.deal.held):
        yield from best.shown


def _tabled(step: Step, draft: TurnDraft) -> Iterator[Laid]:
    return (event for event in draft.laid if event.card not in step.play.loose)


@lru_cache(maxsize=256)  # the same object for the same odds, so that the search does not go back without need
def _with_odds(event: Laid | NewTop, lying: float) -> Laid | NewTop:
    return replace(event, held_nats=-math.log(1 - lying))
