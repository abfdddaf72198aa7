"""Offering again what was undone, for as long as its cards stay on the table."""

from collections.abc import Sequence
from dataclasses import replace

from scorekeeper.rules.cards import written
from scorekeeper.rules.events import Turn
from vision.tracking.answers import NO, YES, Answers, Topic
from vision.tracking.report import Choice, Question
from vision.tracking.sync.tails import Offer, key_of
from vision.tracking.table import tuning
from vision.tracking.table.events import Away, Laid, NewTop, Swept, TableEvent
from vision.tracking.turns.hypothesis import Hypothesis
from vision.tracking.turns.inputs import Unseen, unseen


class OfferedAgain:
    """To the hypotheses, undone turns are like turns that were played while the camera was away."""

    def __init__(self, offer: Offer) -> None:
        self._offer, self._key = offer, Topic.UNDONE.key(offer.seconds)
        self._away = Away(offer.seconds, offer.seconds - tuning.TURN_SECONDS)

    def waits(self, events: Sequence[TableEvent], answers: Answers) -> bool:
        """Nothing is entered until the players say so, or play another card in this deal."""
        if any(isinstance(event, Swept) and event.seconds <= self._offer.seconds for event in events):
            return True
        later = (event for event in events if event.seconds > self._offer.seconds)
        played = any(
            isinstance(event, Laid | Swept) or (isinstance(event, NewTop) and event.moved) for event in later
        )
        return not played and answers.to(self._key) != YES

    def as_unseen(self, events: Sequence[TableEvent], answers: Answers) -> Unseen:
        offered = [event for event in events if key_of(event) in self._offer.events]
        laid = tuple(event for event in offered if isinstance(event, Laid) and answers.to(self._key) != NO)
        tops = tuple(event for event in offered if isinstance(event, NewTop))
        return unseen(self._away, laid, tops, (), self._offer.turns)

    def question(self, lying: Sequence[TableEvent], answers: Answers) -> Question | None:
        cards = sorted(
            event.card for event in lying if isinstance(event, Laid) and key_of(event) in self._offer.events
        )
        if not cards or self._key in answers:
            return None
        text = f"What was undone is still on the table: {written(cards)}. Is it in play?"
        return Question(self._key, text, (Choice(YES, "Yes, put it back"), Choice(NO, "No, leave it out")))


def first_tabling(hypothesis: Hypothesis) -> Turn | None:
    """The first turn that laid cards, as if it were still being played."""
    turns = (event for step in hypothesis.steps for event in step.events if isinstance(event, Turn))
    first = next((turn for turn in turns if turn.tabled), None)
    return replace(first, discard=None, discarded=False, stands=False) if first else None
