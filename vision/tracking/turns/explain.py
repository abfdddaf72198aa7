"""Every way in which a story can go on to account for the next act."""

from collections.abc import Iterator
from dataclasses import replace
from typing import assert_never

from vision.tracking.table.acts import (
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
from vision.tracking.turns.discards import after_new_top, after_no_top
from vision.tracking.turns.draws import after_reach
from vision.tracking.turns.endings import after_ended, after_pushing, after_sweeping, being_gathered
from vision.tracking.turns.happenings import Ended, Happening, Relaid, Unseen
from vision.tracking.turns.laying import AT_ONCE_SECONDS, after_laid, after_relaid
from vision.tracking.turns.story import Story
from vision.tracking.turns.unseen_turns import after_unseen
from vision.tracking.turns.withdrawals import after_gone


def continuations(story: Story, act: Happening) -> Iterator[Story]:
    if story.fan and act.seconds - story.fan[-1].seconds >= AT_ONCE_SECONDS:
        story = replace(story, fan=())
    match act:
        case Reach():
            return after_reach(story, act)
        case NewTop():
            return after_new_top(story, act)
        case NoTop():
            return after_no_top(story, act)
        case Laid():
            return after_laid(story, act)
        case Gone():
            return after_gone(story, act)
        case Pushed():
            return iter([after_pushing(story, act)])
        case Relaid():
            return after_relaid(story, act.laid)
        case PileMoved():
            return iter([being_gathered(story)])
        case PileHidden():
            return iter([story.drafting(replace(story.open, at_pile=True)) if story.open else story])
        case Swept():
            return after_sweeping(story, act)
        case Unseen():
            return after_unseen(story, act)
        case Ended():
            return after_ended(story, act)
        case Away():  # it has been made part of an `Unseen`
            return iter([story])
        case _:
            assert_never(act)
