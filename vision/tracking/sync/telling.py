"""Weighing the secret cards in private, and telling those that play has shown to be in it."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from vision.tracking.answers import Answers
from vision.tracking.showdown.count import Count
from vision.tracking.showdown.held_up import on_the_table
from vision.tracking.showdown.owners import spreads_of
from vision.tracking.table.events import Gone, Laid, NewTop, TableEvent
from vision.tracking.table.secrets import Secrets
from vision.tracking.table.tuning import AT_ONCE_SECONDS
from vision.tracking.turns import prices
from vision.tracking.turns.hypothesis import Hypothesis
from vision.tracking.turns.inputs import SearchInput
from vision.tracking.turns.plays import passes_for_a_meld
from vision.tracking.turns.steps import Flaw, Step, TurnDraft
from vision.tracking.turns.withdrawals import is_missing

_PATIENCE_SECONDS = 1.0
"""Most cards plainly lie within this time of coming to rest, and need no weighing."""

_SECRET_LEAD = prices.RARE
"""A score can be mended, but a card that is given away cannot, so that takes a clearer lead."""

_LONG_SPREAD, _LOOSE_CARDS = 4, 7
"""Spreads of at least the first size that hold the second between them are no turn's mistakes."""


class PrivateWeighing:
    """A second search, over every event. Nothing leaves it but the ids of the cards that may be told."""

    def __init__(self, secrets: Secrets) -> None:
        self._secrets = secrets
        self._weighed: tuple[TableEvent, ...] = ()
        self._counted: object = None

    def start_afresh(self) -> None:
        self._weighed = ()

    def news(self, events: Sequence[TableEvent], seconds: float) -> tuple[TableEvent, ...]:
        """The events to search, each with its odds of being a held card's. Empty if nothing is to be learned.

        A secret card that no arm was seen to lay is taken to be held.
        """
        secret = self._with_their_odds(events)
        laid = {event: weighed for event, weighed in secret.items() if weighed.sides}
        if all(seconds - event.seconds < _PATIENCE_SECONDS for event in laid):
            return ()
        weighed = tuple(laid.get(event, event) for event in events if event in laid or event not in secret)
        is_news, self._weighed = weighed != self._weighed, weighed
        return weighed if is_news else ()

    def tell_the_turns(self, inputs: Sequence[SearchInput], hypotheses: Sequence[Hypothesis]) -> None:
        """These come of the private search."""
        tops = {event.seconds: event for event in inputs if isinstance(event, NewTop)}
        self._tell(_played(hypotheses, tops))

    def tell_the_count(
        self, events: Sequence[TableEvent], told: Sequence[Hypothesis], seconds: float
    ) -> None:
        """The `told` cards alone must show that the hand is over, or a fan would give itself away."""
        best = on_the_table(told[0])  # a card that passed for held up may lie there after all
        if not best.is_out or best.has_whole_count or best.swept or not is_surely_over(told):
            return
        since = (best.last_turn.closed or 0.0) - AT_ONCE_SECONDS if best.last_turn else -math.inf
        secret = self._with_their_odds(events).values()
        gone = {event.card_id for event in events if isinstance(event, Gone) and not event.certain}
        lain = (
            e for e in secret if since < e.seconds <= seconds - _PATIENCE_SECONDS and e.card_id not in gone
        )
        later = tuple(event for event in lain if isinstance(event, Laid))
        if later and (told, later) != self._counted:
            self._counted = told, later
            held = Count(replace(best, passed=(*best.passed, *later)), Answers({})).held_events
            self._tell(held if len(held) <= best.cards_to_show else ())

    def _with_their_odds(self, events: Sequence[TableEvent]) -> dict[TableEvent, Laid | NewTop]:
        lying = self._secrets.lying
        secret = (event for event in events if isinstance(event, Laid | NewTop) and event.card_id in lying)
        return {event: _with_odds(event, lying[event.card_id]) for event in secret}

    def _tell(self, events: Iterable[Laid | NewTop]) -> None:
        """A fan may hold a meld, so cards that touch are told all together or not at all."""
        played = {event.card_id: event for event in events}
        loose = self._secrets.lying.keys() - played.keys()
        self._secrets.tell(
            n for n, event in played.items() if not (isinstance(event, Laid) and event.touches.ids & loose)
        )


def is_surely_over(hypotheses: Sequence[Hypothesis]) -> bool:
    """Whether the winner's cards have all been seen to go, and no close hypothesis has the hand going on."""
    best = hypotheses[0]
    if best.called and best.is_out:
        return True
    lead = min((each.cost for each in hypotheses if not each.is_out), default=math.inf) - best.cost
    if lead < prices.CLEAR_LEAD:
        return False
    if _a_hand_is_laid_out(best):
        return True
    if lead < _SECRET_LEAD:
        return False
    if best.drawn_on or any(Flaw.MISCOUNTED in step.flaws for step in best.steps):
        return False
    if any(is_missing(meld.cards, best) for meld in best.deal.melds):  # it may have been tallied twice
        return False
    # The winner may still hold the cards of a foul, if they were a fan or were taken back. They may also
    # hold a wild card that they swapped out, since the one that seemed to be laid again may be the same.
    winning = [(draft, step) for draft, step in best.turns if draft.seat == best.deal.winner]
    if any(step.fouls or step.play.swaps for _, step in winning):
        return False
    # A meld that came from another side may have been another player's.
    melded = (
        (draft.seat, e)
        for draft, step in winning
        for e in draft.laid
        if any(e.card in m for m in step.play.melds)
    )
    return all(best.seats.cost(seat, event.sides) < prices.WRONG_SIDE for seat, event in melded)


def _a_hand_is_laid_out(hypothesis: Hypothesis) -> bool:
    """Whether long spreads that are far from any meld plainly lie on the table."""
    plain = [e for e in hypothesis.shown if isinstance(e, Laid) and e.held_nats is None and not e.weak]
    spreads = (tuple(plain[position].card for position in spread) for spread in spreads_of(plain))
    long = (cards for cards in spreads if len(cards) >= _LONG_SPREAD)
    rules = hypothesis.deal.rules
    return sum(len(cards) for cards in long if not passes_for_a_meld(cards, rules)) >= _LOOSE_CARDS


def _played(hypotheses: Sequence[Hypothesis], tops: Mapping[float, NewTop]) -> Iterator[Laid | NewTop]:
    """The cards of legal turns that another has followed, or that ended the hand."""
    best = hypotheses[0]
    over = is_surely_over(hypotheses)
    for step in best.steps if over or best.open else best.steps[:-1]:
        if isinstance(step.cause, TurnDraft) and not (step.fouls or step.flaws):
            yield from (event for event in _tabled(step, step.cause) if over or event.sides)
            top = tops.get(step.cause.closed or math.inf)
            if top and step.cause.discard and (over or top.sides):
                yield top


def _tabled(step: Step, draft: TurnDraft) -> Iterator[Laid]:
    return (event for event in draft.laid if event.card not in step.play.loose)


@lru_cache(maxsize=256)  # the same object for the same odds, so that the search does not go back without need
def _with_odds(event: Laid | NewTop, lying: float) -> Laid | NewTop:
    return replace(event, held_nats=-math.log(1 - lying))
