"""A beam search over hypotheses, which goes back only as far as the events have changed."""

import math
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import replace

from scorekeeper.rules.events import Resync
from vision.tracking.table.events import Laid, NewTop
from vision.tracking.turns import prices
from vision.tracking.turns.discards import NEARLY_EMPTY_STOCK
from vision.tracking.turns.explain import continuations
from vision.tracking.turns.hypothesis import Hypothesis
from vision.tracking.turns.inputs import Relaid, SearchInput, Unseen
from vision.tracking.turns.seating import Seats
from vision.tracking.turns.steps import TurnDraft


class BeamSearch:
    def __init__(self, start: Hypothesis) -> None:
        self._start, self._search = start, _Search(start, {})

    def hypotheses(
        self, events: tuple[SearchInput, ...], discarders: Mapping[float, int]
    ) -> list[Hypothesis]:
        """The best hypotheses, cheapest first. `discarders` holds the seat that the players named for
        the discard seen at each time."""
        if discarders != self._search.discarders:
            searches = (_Search(start, discarders) for start in _starts(self._start))
            self._search = min(searches, key=lambda search: search.hypotheses(events)[0].cost)
        return self._search.hypotheses(events)

    def cost_before(self, seconds: float) -> float:
        """What the best hypothesis cost before the events from this time on."""
        return self._search.cost_before(seconds)


def _starts(start: Hypothesis) -> Iterator[Hypothesis]:
    """An answer may show that the seats were learned wrongly, and that anyone may have started."""
    yield start
    deal = start.deal
    if len(deal.pile) == 1 and not deal.melds:
        afresh = replace(start, seats=Seats.unknown(deal.seats)).paying(prices.WRONG_SEATS)
        yield afresh
        yield from (afresh.then(Resync(turn=seat)) for seat in range(deal.seats) if seat != deal.turn)


class _Search:
    def __init__(self, start: Hypothesis, discarders: Mapping[float, int]) -> None:
        self.discarders = discarders
        self._events: tuple[SearchInput, ...] = ()
        self._beams = [[start]]

    def hypotheses(self, events: tuple[SearchInput, ...]) -> list[Hypothesis]:
        if events is not self._events:
            same = 0
            while same < min(len(events), len(self._events)) and events[same] is self._events[same]:
                same += 1
            del self._beams[same + 1 :]
            self._events = events
            for event in events[len(self._beams) - 1 :]:
                self._beams.append(self._advanced(self._beams[-1], event))
        return self._beams[-1]

    def cost_before(self, seconds: float) -> float:
        return self._beams[sum(event.seconds < seconds for event in self._events)][0].cost

    def _advanced(self, beam: list[Hypothesis], event: SearchInput) -> list[Hypothesis]:
        hypotheses: list[Hypothesis] = []
        least = math.inf
        for hypothesis in (
            beam[: prices.BEAM_HYPOTHESES_OVER_A_GAP] if isinstance(event, Unseen) and event.laid else beam
        ):
            # Only a card that completes a meld or the count can make a hypothesis cheaper.
            if (
                hypothesis.paid + (prices.FULL_COUNT if isinstance(event, Laid | Relaid) else 0)
                < least + prices.BEAM_NATS
            ):
                longer = list(continuations(hypothesis, event))
                hypotheses += longer
                least = min(least, *(each.cost for each in longer))
        if isinstance(event, NewTop) and (seat := self.discarders.get(event.seconds)) is not None:
            hypotheses = [
                s if discarder(s, event.seconds) == seat else s.paying(prices.OVERRULED) for s in hypotheses
            ]
        hypotheses.sort(key=lambda hypothesis: hypothesis.cost)
        distinct: dict[Hashable, Hypothesis] = {}
        tallies: Counter[Hashable] = Counter()
        best_tally = _tally(hypotheses[0])
        for hypothesis in hypotheses:
            if (
                hypothesis.cost > hypotheses[0].cost + prices.BEAM_NATS
                or len(distinct) == prices.BEAM_HYPOTHESES
            ):
                break
            tally = _tally(hypothesis)
            if tallies[tally] < prices.BEAM_HYPOTHESES_A_TALLY * (1 + (tally == best_tally)):
                tallies[tally] += distinct.setdefault(_situation(hypothesis), hypothesis) is hypothesis
        return list(distinct.values())


def discarder(hypothesis: Hypothesis, seconds: float) -> int | None:
    """The seat whose turn ended with the discard seen at this time."""
    drafts = (step.cause for step in hypothesis.steps if isinstance(step.cause, TurnDraft))
    return next((draft.seat for draft in drafts if draft.closed == seconds and draft.discard), None)


def _tally(hypothesis: Hypothesis) -> Hashable:
    deal = hypothesis.deal
    return (
        deal.held,
        hypothesis.open.seat if hypothesis.open else deal.turn,
        deal.stock[0] > NEARLY_EMPTY_STOCK,
    )


def _situation(hypothesis: Hypothesis) -> Hashable:
    """What the rest of the hand depends on. Of hypotheses alike in this, only the cheapest matters."""
    deal, draft = hypothesis.deal, hypothesis.open
    turn = draft and (draft.seat, draft.drew, draft.laid, draft.at_pile)
    aside = hypothesis.shown, hypothesis.gathering, hypothesis.fan
    return _tally(hypothesis), deal.turn, deal.has_tabled, deal.rummy, deal.top_discard, turn, aside
