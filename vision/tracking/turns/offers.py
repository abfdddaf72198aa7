"""Offering again what was undone, for as long as its cards stay on the table."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from scorekeeper.rules.cards import written
from scorekeeper.rules.events import Turn
from vision.tracking.report import Choice, Question
from vision.tracking.table.acts import Act, Away, Laid, NewTop, Swept
from vision.tracking.turns import costs
from vision.tracking.turns.happenings import Unseen, unseen
from vision.tracking.turns.story import Story
from vision.tracking.turns.stretches import Offer, key_of

_YES, _NO = "yes", "no"


class OfferedAgain:
    """To the stories, undone turns are like turns that were played while the camera was away."""

    def __init__(self, offer: Offer) -> None:
        self._offer, self._key = offer, f"again:{offer.seconds!r}"
        self._away = Away(offer.seconds, offer.seconds - costs.TURN_SECONDS)

    def waits(self, acts: Sequence[Act], answers: Mapping[str, str]) -> bool:
        """Nothing is entered until the players say so, or play another card in this deal."""
        if any(isinstance(act, Swept) and act.seconds <= self._offer.seconds for act in acts):
            return True
        later = (act for act in acts if act.seconds > self._offer.seconds)
        played = any(
            isinstance(act, Laid | Swept) or (isinstance(act, NewTop) and act.moved) for act in later
        )
        return not played and answers.get(self._key) != _YES

    def as_unseen(self, acts: Sequence[Act], answers: Mapping[str, str]) -> Unseen:
        offered = [act for act in acts if key_of(act) in self._offer.acts]
        laid = tuple(act for act in offered if isinstance(act, Laid) and answers.get(self._key) != _NO)
        tops = tuple(act for act in offered if isinstance(act, NewTop))
        return unseen(self._away, laid, tops, (), self._offer.turns)

    def question(self, lying: Sequence[Act], answers: Mapping[str, str]) -> Question | None:
        cards = sorted(act.card for act in lying if isinstance(act, Laid) and key_of(act) in self._offer.acts)
        if not cards or self._key in answers:
            return None
        text = f"What was undone is still on the table: {written(cards)}. Is it in play?"
        return Question(self._key, text, (Choice(_YES, "Yes, put it back"), Choice(_NO, "No, leave it out")))


def first_tabling(story: Story) -> Turn | None:
    """The first turn that laid cards, as if it were still being played."""
    turns = (event for step in story.steps for event in step.events if isinstance(event, Turn))
    first = next((turn for turn in turns if turn.tabled), None)
    return replace(first, discard=None, discarded=False, stands=False) if first else None
