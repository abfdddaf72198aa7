"""Every way in which a hypothesis can go on to account for the next event."""

from collections.abc import Iterator
from dataclasses import replace
from typing import assert_never

from vision.tracking.table.events import (
    Away,
    Gone,
    Laid,
    NewTop,
    NoTop,
    PileHidden,
    PileMoved,
    Pushed,
    Reach,
    Swept,
)
from vision.tracking.table.tuning import AT_ONCE_SECONDS
from vision.tracking.turns.discards import after_new_top, after_no_top
from vision.tracking.turns.draws import after_reach
from vision.tracking.turns.endings import after_ended, after_pushing, after_sweeping, being_gathered
from vision.tracking.turns.hypothesis import Hypothesis
from vision.tracking.turns.inputs import Ended, Relaid, SearchInput, Unseen
from vision.tracking.turns.laying import after_laid, after_relaid
from vision.tracking.turns.unseen_turns import after_unseen
from vision.tracking.turns.withdrawals import after_gone


def continuations(hypothesis: Hypothesis, event: SearchInput) -> Iterator[Hypothesis]:
    if hypothesis.fan and event.seconds - hypothesis.fan[-1].seconds >= AT_ONCE_SECONDS:
        hypothesis = replace(hypothesis, fan=())
    match event:
        case Reach():
            return after_reach(hypothesis, event)
        case NewTop():
            return after_new_top(hypothesis, event)
        case NoTop():
            return after_no_top(hypothesis, event)
        case Laid():
            return after_laid(hypothesis, event)
        case Gone():
            return after_gone(hypothesis, event)
        case Pushed():
            return iter([after_pushing(hypothesis, event)])
        case Relaid():
            return after_relaid(hypothesis, event.laid)
        case PileMoved():
            return iter([being_gathered(hypothesis)])
        case PileHidden():
            return iter(
                [
                    hypothesis.drafting(replace(hypothesis.open, at_pile=True))
                    if hypothesis.open
                    else hypothesis
                ]
            )
        case Swept():
            return after_sweeping(hypothesis, event)
        case Unseen():
            return after_unseen(hypothesis, event)
        case Ended():
            return after_ended(hypothesis, event)
        case Away():  # it has been made part of an `Unseen`
            return iter([hypothesis])
        case _:
            assert_never(event)
