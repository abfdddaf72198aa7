"""Judging how likely each legible card is to lie. It reads no pixels, so the simulator uses it too."""

import math
from collections.abc import Iterable, Iterator, Sequence
from statistics import median_low

import cv2
import numpy as np

from models.arrays import Floats, sigmoid
from models.cards.reading import CardReading
from vision.detections import Detections, Stillness
from vision.observation import Observation, Sighting
from vision.perception.card_groups import LEGIBLE, CardGroup, card_groups
from vision.perception.lying_score import Cues, log_odds_of_lying
from vision.perception.plane_fit import is_whole
from vision.perception.plane_tracker import PlaneTracker
from vision.perception.resting import RestingCard, RestingCards

PLAIN_LOG_ODDS = 3.0
"""From these odds, 20 to 1, a card plainly lies. It then does for as long as it stays in its place."""

_HOPELESS_LOG_ODDS = -3.0
"""Below these a card is as good as held, and its fit to the plane is not worth working out."""

_UNATTENDED_SECONDS = 30.0
"""A hand that holds a fan may be missed, but seldom every hand at the table for this long."""

_FINGERS_SECONDS = 1.5
"""The nearness of fingertips is averaged over about this long, since a hand can be missed for a moment."""

_LIKELY_LYING = 0.7
"""A card that is less likely than this to lie is counted among the held ones."""

_HELD_SECONDS = 2.0
"""A fan is not legible in every frame, so its cards count as held for this long after they were."""

_JUST_SEEN_SECONDS = 8.0
"""Cards that lay this lately, and turn up on another plane, show that the camera has been moved."""

_RIVAL_SECONDS = 0.5
"""Groups that do not fit the plane are asked this often whether they show a better one."""


class LyingCards:
    """Give `judged` the detections of each frame of one source, in order."""

    def __init__(self, size: tuple[int, int]) -> None:
        self._resting, self._planes = RestingCards(), PlaneTracker(size)
        self._groups: tuple[object, list[CardGroup]] = None, []
        self._misfits: dict[tuple[CardGroup, object, bool], float | None] = {}
        self._sightings: tuple[Sighting, ...] = ()
        self._blocked: tuple[object, object, Floats] = None, None, np.empty(0)
        self._seconds = self._rivals_at = self._attended_at = -math.inf
        self._credit = 0.0
        """The most that any one group has spoken for the plane."""

    def judged(self, found: Detections) -> Observation:
        in_view = self._resting.update(found.cards, found.seconds)
        self._attended_at = found.seconds if found.arms else self._attended_at
        own = (Stillness(found.seconds - each.since) for each in in_view)
        for resting, stillness in zip(in_view, found.stillness or own, strict=True):
            resting.still_seconds, resting.swayed_here_seconds = stillness
        state = found.cards, [resting.plainly_lies for resting in in_view]
        if self._groups[0] != state:
            self._groups, self._misfits = (state, list(card_groups(in_view, lying=False))), {}
        # The likeliest group is judged first, since it may found the plane that the others must fit.
        cued = {group: self._cues(group, found) for group in self._groups[1]}
        best = {group: max(map(log_odds_of_lying, cues)) for group, cues in cued.items()}
        in_order = sorted(cued, key=lambda group: -best[group])
        misfits = [group for group in in_order if self._judge(group, cued[group], best[group], found)]
        if misfits and found.seconds - self._rivals_at >= _RIVAL_SECONDS:
            self._rivals_at = found.seconds
            self._weigh_another_plane(misfits, in_view, found)
        self._measure([each for each in in_view if each.plainly_lies and not each.measured])
        self._seconds = found.seconds
        return self._observation(found, in_view)

    def log_odds(self, card: RestingCard, cues: Cues) -> float:
        """Of this card's lying. The fitting of the score puts the truth in its place."""
        return log_odds_of_lying(cues)

    def _worth_a_misfit(self, best_odds: float) -> bool:
        return best_odds > _HOPELESS_LOG_ODDS

    def carry(self, moved: Floats) -> None:
        """Follow a change of anchor."""
        for resting in self._resting.remembered:
            resting.carry(moved)
        self._planes.carry(moved)

    def _cues(self, group: CardGroup, found: Detections) -> list[Cues]:
        """For each member, as if the group fitted the plane."""
        unattended = found.seconds - self._attended_at > _UNATTENDED_SECONDS
        nearness, members = group.nearness(found.arms), group.members
        if nearness < 1 and not unattended:
            nearness = max(nearness, group.hemmed_in(found.blocked, found.size))
        for each in members:
            if each.fan_size < len(members):
                each.fan_size = max(each.fan_size, group.fan_size)
            elapsed = min(found.seconds - self._seconds, _FINGERS_SECONDS)
            memory = min(found.seconds - each.since + each.carried_seconds + elapsed, _FINGERS_SECONDS)
            each.fingers += (nearness - each.fingers) * (elapsed / memory if memory else 1)
        swayed = median_low(each.swayed_here_seconds + each.carried_seconds for each in members)
        fingers = median_low(each.fingers for each in members)
        on_others = any(group.overlaps(each.card) for each in self._resting.remembered if each.plainly_lies)
        return [
            Cues(
                each.still_seconds, swayed, None, fingers, each.fan_size, on_others, unattended, len(members)
            )
            for each in members
        ]

    def _judge(self, group: CardGroup, cues: list[Cues], best_odds: float, found: Detections) -> bool:
        """Set its members' odds. True if only the plane keeps it from plainly lying."""
        would_lie = best_odds >= PLAIN_LOG_ODDS
        key = group, self._planes.fit, would_lie
        if key not in self._misfits and self._worth_a_misfit(best_odds):
            self._misfits[key] = (self._planes.least_misfit if would_lie else self._planes.misfit)(group)
        for member, own in zip(group.members, cues, strict=True):
            odds = self.log_odds(member, own._replace(misfit=self._misfits.get(key)))
            member.lying = 1.0 if odds >= PLAIN_LOG_ODDS else min(0.9, round(float(sigmoid(odds)), 1))
        if not any(member.plainly_lies for member in group.members):
            return would_lie and bool(group.samples)
        self._credit = max(self._credit, self._credit_of(group, found, set()))
        if self._planes.fit is None:
            self._planes.add(group.samples)
            for member in group.members:
                member.measured = member.card in group.samples
        return False

    def _measure(self, lying: list[RestingCard]) -> None:
        whole = [each for each in lying if is_whole(each.card) and each.card.confidence > 0.8]
        self._planes.add([each.card for each in whole])
        for each in whole:
            each.measured = True

    def _weigh_another_plane(
        self, misfits: list[CardGroup], in_view: list[RestingCard], found: Detections
    ) -> None:
        """The camera may have been moved unseen, or the plane founded on a fan that was propped up."""
        gone = self._resting.remembered[len(in_view) :]
        names = {
            each.card.name
            for each in gone
            if each.plainly_lies and found.seconds - each.last_seen < _JUST_SEEN_SECONDS
        }
        credits = {group: self._credit_of(group, found, names) for group in misfits}
        lying = {group: self._credit_of(group, found, set()) for group in card_groups(in_view, lying=True)}
        # The cards that showed the plane may only be hidden, but the best of cards can overturn it alone.
        if sum(credits.values()) <= (against := max(sum(lying.values()), self._credit - 0.5)):
            return
        agreed = self._planes.agreeing(sorted(misfits, key=lambda group: -credits[group]))
        if sum(credits[group] for group in agreed) > against:
            self._planes.start_afresh([card for group in agreed for card in group.samples])
            self._credit = max(self._credit_of(group, found, set()) for group in agreed)
            for each in self._resting.remembered:
                each.lying, each.measured = min(each.lying, 0.9), False

    @staticmethod
    def _credit_of(group: CardGroup, found: Detections, just_lying: set[str]) -> float:
        """How strongly a still group speaks for its plane. A fan says little, unless it lay before."""
        lay_before = bool(group.samples) and all(card.name in just_lying for card in group.samples)
        if group.fan_size > 2:
            return 0.5 + 2 * lay_before
        return 2 + group.is_beside_a_stock(found.backs) + 2 * lay_before

    def _observation(self, found: Detections, in_view: list[RestingCard]) -> Observation:
        """What has not changed stays the same object, which spares the tracker and a recording."""
        sightings = tuple(Sighting(each.id, each.card, each.lying) for each in in_view)
        self._sightings = self._sightings if sightings == self._sightings else sightings
        doubtful = [each.card for each in in_view if not each.plainly_lies and each.card.confidence > LEGIBLE]
        held = {
            each.card.name
            for each in self._resting.remembered
            if each.lying < _LIKELY_LYING
            and each.card.confidence > LEGIBLE
            and found.seconds - each.last_seen
            < _HELD_SECONDS * (each.swayed_here_seconds + each.carried_seconds > 1) + 1e-6
        }
        return Observation(
            found.seconds,
            found.size,
            self._sightings,
            found.backs,
            found.arms,
            self._blocked_by(doubtful, found),
            self._planes.plane,
            len(held),
        )

    def _blocked_by(self, cards: Sequence[CardReading], found: Detections) -> Floats:
        """The grid, with the places of these cards blocked: they hide what lies there, or are it."""
        if not cards:
            return found.blocked
        if self._blocked[0] is not found.blocked or self._blocked[1] != cards:
            grid, cell = found.blocked.astype(np.uint8), np.array(found.size) / found.blocked.shape[::-1]
            for outline in (np.array([card.outline for card in cards]) // cell).astype(np.int32):
                cv2.fillConvexPoly(grid, outline, 1)
            self._blocked = found.blocked, cards, grid.view(bool)
        return self._blocked[2]


def observed(detections: Iterable[Detections]) -> Iterator[Observation]:
    """Each of one source's detections, judged."""
    judge, size = None, None
    for found in detections:
        if judge is None or found.size != size:
            judge, size = LyingCards(found.size), found.size
        yield judge.judged(found)
