"""Weighing the secret cards in private, and telling those that play has shown to be in it."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from vision.tracking.answers import Answers
from vision.tracking.showdown.count import Count
from vision.tracking.showdown.owners import spreads_of
from vision.tracking.sync.tails import EventKey, key_of
from vision.tracking.table.events import Laid, NewTop, TableEvent
from vision.tracking.table.secrets import Secrets
from vision.tracking.turns import prices
from vision.tracking.turns.hypothesis import Hypothesis
from vision.tracking.turns.inputs import SearchInput
from vision.tracking.turns.plays import passes_for_a_meld
from vision.tracking.turns.steps import Flaw, Step, TurnDraft

_PATIENCE_SECONDS = 1.0
"""Most cards plainly lie within this time of coming to rest, and need no weighing."""

_LONG_SPREAD = 7
"""Two melds that overlap may pass for one spread of fewer cards than this."""


class PrivateWeighing:
    """A second search, over every event. Nothing leaves it but the ids of the cards that may be told."""

    def __init__(self, secrets: Secrets) -> None:
        self._secrets = secrets
        self._weighed: tuple[TableEvent, ...] = ()

    def start_afresh(self) -> None:
        self._weighed = ()

    def news(
        self,
        events: Sequence[TableEvent],
        passed_over: Collection[EventKey],
        seconds: float,
        best: Hypothesis,
    ) -> tuple[TableEvent, ...]:
        """The events to search, each with its odds of being a held card's. Empty if nothing is to be learned.

        A secret card that no arm was seen to lay is taken to be held, unless it came after the `best` told
        hypothesis had ended.
        """
        lying = self._secrets.lying
        out_at = (best.last_turn.opened if best.last_turn else -math.inf) if best.is_out else math.inf
        secret = [event for event in events if isinstance(event, Laid | NewTop) and event.card_id in lying]
        odds: dict[TableEvent, TableEvent] = {
            event: _with_odds(event, lying[event.card_id])
            for event in secret
            if (event.sides or event.seconds > out_at) and key_of(event) not in passed_over
        }
        if all(seconds - event.seconds < _PATIENCE_SECONDS for event in odds):
            return ()
        held = set(secret) - odds.keys()
        weighed = tuple(odds.get(e, e) for e in events if e not in held and key_of(e) not in passed_over)
        is_news, self._weighed = weighed != self._weighed, weighed
        return weighed if is_news else ()

    def tell(
        self, inputs: Sequence[SearchInput], hypotheses: Sequence[Hypothesis], told: Sequence[Hypothesis]
    ) -> None:
        """Fans can lead the private search astray, so the `told` one too may find the hand over."""
        if is_surely_over(told) and not is_surely_over(hypotheses) and (last := told[0].last_turn):
            after = (
                e
                for e in inputs
                if isinstance(e, Laid) and e.held_nats and e.seconds > (last.closed or math.inf)
            )
            hypotheses = [replace(told[0], passed=(*told[0].passed, *after))]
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
    if best.called and best.is_out:
        return True
    rivals = (hypothesis for hypothesis in hypotheses if hypothesis.cost < best.cost + prices.CLEAR_LEAD)
    if not all(hypothesis.is_out for hypothesis in rivals):
        return False
    if _a_hand_is_laid_out(best):
        return True
    if any(Flaw.MISCOUNTED in step.flaws for step in best.steps):
        return False
    # The winner may still hold the cards of a foul, if they were a fan or were taken back. They may also
    # hold a wild card that they swapped out, since the one that seemed to be laid again may be the same.
    winning = (step for draft, step in best.turns if draft.seat == best.deal.winner)
    return not any(step.fouls or step.play.swaps for step in winning)


def _a_hand_is_laid_out(hypothesis: Hypothesis) -> bool:
    """Whether a spread plainly lies on the table that is far from any meld. No turn leaves one there."""
    plain = [e for e in hypothesis.shown if isinstance(e, Laid) and e.held_nats is None and not e.weak]
    spreads = (tuple(plain[position].card for position in spread) for spread in spreads_of(plain))
    rules = hypothesis.deal.rules
    return any(len(cards) >= _LONG_SPREAD and not passes_for_a_meld(cards, rules) for cards in spreads)


def _played(hypotheses: Sequence[Hypothesis], tops: Mapping[float, NewTop]) -> Iterator[Laid | NewTop]:
    """The cards of legal turns that another has followed, and all that a finished hand played or showed."""
    best = hypotheses[0]
    over = is_surely_over(hypotheses)
    for step in best.steps if over or best.open else best.steps[:-1]:
        if isinstance(step.cause, TurnDraft) and not (step.fouls or step.flaws):
            yield from (event for event in _tabled(step, step.cause) if over or event.sides)
            top = tops.get(step.cause.closed or math.inf)
            if top and step.cause.discard and (over or top.sides):
                yield top
    if over and len(held := Count(best, Answers({})).held_events) <= best.cards_to_show:
        yield from held


def _tabled(step: Step, draft: TurnDraft) -> Iterator[Laid]:
    return (event for event in draft.laid if event.card not in step.play.loose)


@lru_cache(maxsize=256)  # the same object for the same odds, so that the search does not go back without need
def _with_odds(event: Laid | NewTop, lying: float) -> Laid | NewTop:
    return replace(event, held_nats=-math.log(1 - lying))
