"""Weighing the secret cards in private, and telling those that play has shown to be in it."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from vision.tracking.table.acts import Act, Laid, NewTop
from vision.tracking.table.secrets import Secrets
from vision.tracking.turns import costs
from vision.tracking.turns.decoder import Decoder
from vision.tracking.turns.doubts import Doubt
from vision.tracking.turns.happenings import Happening
from vision.tracking.turns.steps import Draft, Step
from vision.tracking.turns.story import Story

_PATIENCE_SECONDS = 1.0
"""Most cards plainly lie within this time of coming to rest, and need no weighing."""


class PrivateWeighing:
    """A second search, over every act. Nothing leaves it but the ids of the cards that may be told."""

    def __init__(self, start: Story, secrets: Secrets) -> None:
        self._decoder, self._secrets = Decoder(start), secrets

    def weighed(self, acts: Iterable[Act], seconds: float, best: Story) -> tuple[Act, ...] | None:
        """These acts, each with its odds of being a held card's. None if there is no secret to weigh.

        A secret card that no arm was seen to lay is taken to be held, unless it came after the `best` told
        story had ended.
        """
        lying, acts = self._secrets.lying, tuple(acts)
        out_at = (best.last_turn.opened if best.last_turn else -math.inf) if best.is_out else math.inf
        secret = [act for act in acts if isinstance(act, Laid | NewTop) and act.card_id in lying]
        odds: dict[Act, Act] = {
            act: _with_odds(act, lying[act.card_id]) for act in secret if act.sides or act.seconds > out_at
        }
        if all(seconds - act.seconds < _PATIENCE_SECONDS for act in odds):
            return None
        held = set(secret) - odds.keys()
        return tuple(odds.get(act, act) for act in acts if act not in held)

    def tell(self, happenings: tuple[Happening, ...], discarders: Mapping[float, int]) -> None:
        stories = self._decoder.stories(happenings, discarders)
        tops = {act.seconds: act for act in happenings if isinstance(act, NewTop)}
        played = {act.card_id: act for act in _played(stories, tops)}
        secret = self._secrets.lying.keys()
        # A fan may hold a meld, so cards that touch are told all together or not at all.
        loose = secret - played.keys()
        self._secrets.tell(
            n for n, act in played.items() if not (isinstance(act, Laid) and act.touches.ids & loose)
        )


def is_surely_over(stories: Sequence[Story]) -> bool:
    """Whether the winner's cards have all been seen to go, and no close story has the hand going on."""
    best = stories[0]
    if best.called:
        return True
    rivals = (story for story in stories if story.cost < best.cost + costs.CLEAR_LEAD)
    if not all(story.is_out for story in rivals) or any(Doubt.MISCOUNTED in s.doubts for s in best.steps):
        return False
    # The cards of a foul may have been a fan, or have been taken back, and then the winner still holds some.
    own = (
        step for step in best.steps if isinstance(step.cause, Draft) and step.cause.seat == best.deal.winner
    )
    return not any(step.fouls for step in own)


def _played(stories: Sequence[Story], tops: Mapping[float, NewTop]) -> Iterator[Laid | NewTop]:
    """The cards of legal turns that another has followed, and all that a finished hand played or showed."""
    best = stories[0]
    over = best.is_out and is_surely_over(stories)
    for step in best.steps if over or best.open else best.steps[:-1]:
        if isinstance(step.cause, Draft) and not (step.fouls or step.doubts):
            yield from (act for act in _tabled(step, step.cause) if over or act.sides)
            top = tops.get(step.cause.closed or math.inf)
            if top and step.cause.discard and (over or top.sides):
                yield top
    if over and len(best.shown) <= sum(best.deal.held):
        yield from best.shown


def _tabled(step: Step, draft: Draft) -> Iterator[Laid]:
    return (act for act in draft.laid if act.card not in step.play.loose)


@lru_cache(maxsize=256)  # the same object for the same odds, so that the search does not go back without need
def _with_odds(act: Laid | NewTop, lying: float) -> Laid | NewTop:
    return replace(act, held_nats=-math.log(1 - lying))
