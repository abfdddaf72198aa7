"""A beam search over hypotheses, which goes back only as far as the events have changed."""

import math
from collections import Counter, deque
from collections.abc import Hashable, Mapping, Sequence
from itertools import takewhile
from operator import attrgetter, eq

from vision.tracking.table.events import Laid, NewTop
from vision.tracking.turns import prices
from vision.tracking.turns.discards import NEARLY_EMPTY_STOCK
from vision.tracking.turns.explain import continuations
from vision.tracking.turns.hypothesis import Hypothesis
from vision.tracking.turns.inputs import Relaid, SearchInput, Unseen

_BEAM_NATS = 11.0
"""A hypothesis that costs this much more than the best is dropped."""

_BEAM_WIDTH = 20
"""A beam five times as wide mended none of the hands that went wrong."""

_MOST_OF_A_TALLY = 2
"""Few hypotheses may share a tally of cards held and a turn, so that rivals live until the table tells."""

_WIDTH_OVER_A_GAP = 4
"""Each hypothesis can go on in hundreds of ways if cards were laid while the camera was away."""

_MOST_GROUPS_TRIED = 400
"""Once this many groups of cards have been tried as melds for one event, dearer hypotheses are dropped."""

_PATHS_KEPT = 3
"""The told events and the secret ones are searched in turn, and mostly begin alike."""

_Input = tuple[SearchInput, int | None]
"""With the seat whose turn it ended, if the players have said."""

_COST = attrgetter("cost")


class BeamSearch:
    def __init__(self, start: Hypothesis) -> None:
        self._paths: deque[tuple[list[_Input], list[list[Hypothesis]]]] = deque(
            [([], [[start]])], _PATHS_KEPT
        )

    def hypotheses(self, inputs: Sequence[SearchInput], turns: Mapping[float, int]) -> list[Hypothesis]:
        """The best hypotheses, cheapest first.

        `turns` holds the seat that the players named for the turn that ended at each time.
        """
        wanted = [(item, turns.get(item.seconds)) for item in inputs]
        shared = ((sum(takewhile(bool, map(eq, wanted, path[0]))), path) for path in self._paths)
        same, (_, beams) = max(shared, key=lambda each: each[0])
        beams = beams[: same + 1]
        for item, seat in wanted[same:]:
            beams.append(_advanced(beams[-1], item, seat))
        others = [path for path in self._paths if path[0] != wanted[: len(path[0])]]
        self._paths = deque([*others, (wanted, beams)], _PATHS_KEPT)
        return beams[-1]


def _advanced(beam: list[Hypothesis], item: SearchInput, seat: int | None) -> list[Hypothesis]:
    hypotheses: list[Hypothesis] = []
    least = math.inf
    efforts: dict[int, int] = {}
    # Only a card that completes a meld or the count can make a hypothesis cheaper.
    gain = prices.FULL_COUNT if isinstance(item, Laid | Relaid) else 0
    for hypothesis in beam[:_WIDTH_OVER_A_GAP] if isinstance(item, Unseen) and item.laid else beam:
        if hypothesis.paid + gain < least + _BEAM_NATS and sum(efforts.values()) < _MOST_GROUPS_TRIED:
            longer = [_heeding(each, item, seat) for each in continuations(hypothesis, item)]
            hypotheses += longer
            least = min(least, *map(_COST, longer))
            efforts |= {id(play): play.effort for each in longer if (play := each.play).effort}
    hypotheses.sort(key=_COST)
    distinct: dict[Hashable, Hypothesis] = {}
    tallies: Counter[Hashable] = Counter()
    best_tally = _tally(hypotheses[0])
    for hypothesis in hypotheses:
        if hypothesis.cost > least + _BEAM_NATS or len(distinct) == _BEAM_WIDTH:
            break
        tally = _tally(hypothesis)
        if tallies[tally] < _MOST_OF_A_TALLY * (1 + (tally == best_tally)):
            tallies[tally] += distinct.setdefault((tally, _situation(hypothesis)), hypothesis) is hypothesis
    return list(distinct.values())


def _heeding(hypothesis: Hypothesis, item: SearchInput, seat: int | None) -> Hypothesis:
    """Several cards may be laid at one time, so only a discard is known to be the one that ended the turn."""
    if seat is None:
        return hypothesis
    allowed = (seat,) if isinstance(item, NewTop) else (seat, None)
    return hypothesis.paying(prices.OVERRULED * (hypothesis.seat_of_turn(item.seconds) not in allowed))


def _tally(hypothesis: Hypothesis) -> Hashable:
    deal, draft = hypothesis.deal, hypothesis.open
    # A meld that was hidden when its turn ended comes to light card by card, and is loose until the third.
    loose = len(hypothesis.steps[-1].play.loose) if hypothesis.steps else 0
    return deal.held, draft.seat if draft else deal.turn, deal.stock[0] > NEARLY_EMPTY_STOCK, loose


def _situation(hypothesis: Hypothesis) -> Hashable:
    """What else the rest of the hand depends on. Of hypotheses alike in this, only the cheapest matters."""
    deal, draft = hypothesis.deal, hypothesis.open
    turn = draft and (draft.seat, draft.drew, draft.laid, draft.at_pile)
    aside = hypothesis.shown, hypothesis.gathering, hypothesis.fan
    return deal.turn, deal.has_tabled, deal.rummy, deal.top_discard, turn, aside
