"""A beam search over stories, which goes back only as far as the acts have changed."""

import math
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import replace

from scorekeeper.rules.events import Resync
from vision.tracking.table.acts import Laid, NewTop
from vision.tracking.turns import costs
from vision.tracking.turns.discards import NEARLY_EMPTY_STOCK
from vision.tracking.turns.explain import continuations
from vision.tracking.turns.happenings import Happening, Relaid, Unseen
from vision.tracking.turns.seating import Seats
from vision.tracking.turns.steps import Draft
from vision.tracking.turns.story import Story


class Decoder:
    def __init__(self, start: Story) -> None:
        self._start, self._search = start, _Search(start, {})

    def stories(self, acts: tuple[Happening, ...], discarders: Mapping[float, int]) -> list[Story]:
        """The best stories, cheapest first. `discarders` holds the seat that the players named for
        the discard seen at each time."""
        if discarders != self._search.discarders:
            searches = (_Search(start, discarders) for start in _starts(self._start))
            self._search = min(searches, key=lambda search: search.stories(acts)[0].cost)
        return self._search.stories(acts)

    def cost_before(self, seconds: float) -> float:
        """What the best story cost before the acts from this time on."""
        return self._search.cost_before(seconds)


def _starts(start: Story) -> Iterator[Story]:
    """An answer may show that the seats were learned wrongly, and that anyone may have started."""
    yield start
    deal = start.deal
    if len(deal.pile) == 1 and not deal.melds:
        afresh = replace(start, seats=Seats.unknown(deal.seats)).paying(costs.WRONG_SEATS)
        yield afresh
        yield from (afresh.then(Resync(turn=seat)) for seat in range(deal.seats) if seat != deal.turn)


class _Search:
    def __init__(self, start: Story, discarders: Mapping[float, int]) -> None:
        self.discarders = discarders
        self._acts: tuple[Happening, ...] = ()
        self._beams = [[start]]

    def stories(self, acts: tuple[Happening, ...]) -> list[Story]:
        if acts is not self._acts:
            same = 0
            while same < min(len(acts), len(self._acts)) and acts[same] is self._acts[same]:
                same += 1
            del self._beams[same + 1 :]
            self._acts = acts
            for act in acts[len(self._beams) - 1 :]:
                self._beams.append(self._advanced(self._beams[-1], act))
        return self._beams[-1]

    def cost_before(self, seconds: float) -> float:
        return self._beams[sum(act.seconds < seconds for act in self._acts)][0].cost

    def _advanced(self, beam: list[Story], act: Happening) -> list[Story]:
        stories: list[Story] = []
        least = math.inf
        for story in beam[: costs.BEAM_STORIES_OVER_A_GAP] if isinstance(act, Unseen) and act.laid else beam:
            # Only a card that completes a meld or the count can make a story cheaper.
            if (
                story.paid + (costs.FULL_COUNT if isinstance(act, Laid | Relaid) else 0)
                < least + costs.BEAM_NATS
            ):
                longer = list(continuations(story, act))
                stories += longer
                least = min(least, *(each.cost for each in longer))
        if isinstance(act, NewTop) and (seat := self.discarders.get(act.seconds)) is not None:
            stories = [s if discarder(s, act.seconds) == seat else s.paying(costs.OVERRULED) for s in stories]
        stories.sort(key=lambda story: story.cost)
        distinct: dict[Hashable, Story] = {}
        tallies: Counter[Hashable] = Counter()
        best_tally = _tally(stories[0])
        for story in stories:
            if story.cost > stories[0].cost + costs.BEAM_NATS or len(distinct) == costs.BEAM_STORIES:
                break
            tally = _tally(story)
            if tallies[tally] < costs.BEAM_STORIES_A_TALLY * (1 + (tally == best_tally)):
                tallies[tally] += distinct.setdefault(_situation(story), story) is story
        return list(distinct.values())


def discarder(story: Story, seconds: float) -> int | None:
    """The seat whose turn ended with the discard seen at this time."""
    drafts = (step.cause for step in story.steps if isinstance(step.cause, Draft))
    return next((draft.seat for draft in drafts if draft.closed == seconds and draft.discard), None)


def _tally(story: Story) -> Hashable:
    deal = story.deal
    return deal.held, story.open.seat if story.open else deal.turn, deal.stock[0] > NEARLY_EMPTY_STOCK


def _situation(story: Story) -> Hashable:
    """What the rest of the hand depends on. Of stories alike in this, only the cheapest matters."""
    deal, draft = story.deal, story.open
    turn = draft and (draft.seat, draft.drew, draft.laid, draft.at_pile)
    aside = story.shown, story.gathering, story.fan
    return _tally(story), deal.turn, deal.has_tabled, deal.rummy, deal.top_discard, turn, aside
