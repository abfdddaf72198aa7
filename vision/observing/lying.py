"""Telling the cards that lie on the table from those that are held. It is decided here and nowhere else.

A card is held until it is shown to lie: it is still, no hand grips it, and its outline is a card's on
the table's plane. Then it lies for as long as it stays where it is.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import cv2
import numpy as np

from models.arrays import Floats
from models.reading import CardReading
from vision.observation import Observation
from vision.observing.clusters import Cluster, clusters
from vision.observing.resting import Resting, RestingCards
from vision.observing.survey import Survey

_STILL_SECONDS = 0.09
"""A card must be seen in one place in two frames at the least."""

_LET_GO_SHARE, _LET_GO_SECONDS = 0.3, 1.5
"""A hand can be missed for a moment, so what was gripped must be free for this share of as long."""

_BESIDE_A_HAND_SECONDS, _FAN_BESIDE_A_HAND_SECONDS = 1.0, 3.0
"""A hand may only be resting by cards that fit the plane closely and keep still for this long."""

_COVERED_SECONDS = 1.0
"""So must cards of which none shows whole."""

_IN_HAND, _NOT_IN_HAND = 0.5, 0.1
"""What the people net says of cards that it takes for held, and of those that it plainly does not."""

_FITS, _FITS_CLOSELY, _WILD = 3.0, 1.8, 6.0
"""Misfits, in errors: of a cluster, of one with a hand by it, and of one card among others that lie."""

_LEGIBLE = 0.5


class LyingCards:
    """Give `screened` each observation of one source, in order."""

    def __init__(self) -> None:
        self._resting = RestingCards()
        self._survey: Survey | None = None
        self._pending: tuple[object, list[Cluster]] = None, []
        self._listed: tuple[object, tuple[CardReading, ...]] = None, ()
        self._renumbered: dict[CardReading, CardReading] = {}
        self._blocked: tuple[object, object, Floats] = None, None, np.empty(0)
        self._seconds = -math.inf
        self.withheld: list[CardReading] = []
        """The readings that the last observation lost. They are for painting out, and must go no further."""

    def screened(self, seen: Observation, in_hand: Floats | None = None) -> Observation:
        """The same observation with its plane, and without the cards that are off the table.

        `in_hand` is the people net's map of held cards, where there are pixels to make one from.
        """
        if self._survey is None or self._survey.size != seen.size:
            self._survey, self._resting = Survey(seen.size), RestingCards()
        in_view = self._resting.update(seen.cards, seen.seconds)
        free = [cluster for cluster in self._clusters(seen, in_view) if self._is_free(cluster, seen, in_hand)]
        misfits = [cluster for cluster in free if not self._laid_if_free(cluster, in_view, seen.seconds)]
        self._survey.update(seen, in_view, misfits, self._resting.remembered)
        self._seconds = seen.seconds
        lying = tuple(resting.lying for resting in in_view)
        if self._listed[0] != (seen.cards, lying):
            self._list(seen.cards, lying)
        legible = [card for card in self.withheld if card.confidence >= _LEGIBLE]
        return replace(
            seen,
            cards=self._listed[1],
            blocked=self._blocked_by(legible, seen),
            plane=self._survey.plane,
            held=len(legible),
        )

    def _clusters(self, seen: Observation, in_view: list[Resting]) -> list[Cluster]:
        state = seen.cards, [resting.lying for resting in in_view]
        if self._pending[0] != state:
            self._pending = state, list(clusters(in_view, lying=False))
        return self._pending[1]

    def _is_free(self, cluster: Cluster, seen: Observation, in_hand: Floats | None) -> bool:
        """Whether a cluster is still and out of every hand. One by a hand may be laid here and now."""
        now, members = seen.seconds, cluster.members
        still_seconds = cluster.still_seconds(now)
        held = None if in_hand is None else cluster.share_of(in_hand, seen.size)
        gripped = held is not None and held > _IN_HAND
        if gripped or cluster.within_a_hands_reach(seen):
            for member in members:
                member.touched_at = now
                member.touched_seconds += min(now - self._seconds, 0.5)
        touched = max(member.touched_seconds for member in members)
        free_seconds = now - max(member.touched_at for member in members)
        if still_seconds < _STILL_SECONDS:
            return False
        if free_seconds > min(_LET_GO_SHARE * touched, _LET_GO_SECONDS):
            return True
        if gripped:
            return False
        if cluster.is_fan:
            if held is not None and held < _NOT_IN_HAND and still_seconds >= _FAN_BESIDE_A_HAND_SECONDS:
                self._laid(cluster, _FITS_CLOSELY, now)
        elif self._among_lying_cards(cluster):
            self._laid(cluster, _FITS, now)
        elif still_seconds >= _BESIDE_A_HAND_SECONDS:
            self._laid(cluster, _FITS_CLOSELY, now)
        return False

    def _laid_if_free(self, cluster: Cluster, in_view: list[Resting], seconds: float) -> bool:
        if cluster.whole:
            return self._laid(cluster, _FITS, seconds)
        # The outlines of covered cards say little, but whatever is under a lying card lies too.
        if all(any(in_view[over].lying for over in card.covered_by) for card in cluster.cards):
            for member in cluster.members:
                member.lying = seconds - member.since >= _STILL_SECONDS
            return True
        if self._among_lying_cards(cluster):
            return self._laid(cluster, _FITS, seconds)
        return cluster.still_seconds(seconds) >= _COVERED_SECONDS and self._laid(
            cluster, _FITS_CLOSELY, seconds
        )

    def _among_lying_cards(self, cluster: Cluster) -> bool:
        """A discard may be taken before the hand that laid it has left."""
        return any(cluster.overlaps(known.card) for known in self._resting.remembered if known.lying)

    def _laid(self, cluster: Cluster, most_misfit: float, seconds: float) -> bool:
        """Take a cluster's still cards for lying if it fits the plane, and say whether it does."""
        fit = self._survey and self._survey.fit
        if not fit:
            return False
        together, each = fit.misfits(cluster.cards)
        for member, misfit in zip(cluster.members, each.tolist(), strict=True):
            still = seconds - member.since >= _STILL_SECONDS
            member.lying = together < most_misfit and misfit < _WILD and still
        return together < most_misfit

    def _list(self, cards: tuple[CardReading, ...], lying: tuple[bool, ...]) -> None:
        """What has not changed stays the same object, which spares the tracker and a recording."""
        places = {old: new for new, old in enumerate(compress(range(len(cards)), lying))}
        renumbered = {}
        for card in compress(cards, lying):
            over = tuple(places[old] for old in card.covered_by if old in places)
            known = self._renumbered.get(card, card)
            renumbered[card] = known if known.covered_by == over else replace(card, covered_by=over)
        listed = tuple(renumbered.values())
        self._renumbered, self.withheld = renumbered, [card for card in cards if card not in renumbered]
        self._listed = (cards, lying), self._listed[1] if listed == self._listed[1] else listed

    def _blocked_by(self, cards: Sequence[CardReading], seen: Observation) -> Floats:
        """The grid, with the places of withheld cards blocked: one of them may be lying after all."""
        if not cards:
            return seen.blocked
        if self._blocked[0] is not seen.blocked or self._blocked[1] != cards:
            grid, cell = seen.blocked.astype(np.uint8), np.array(seen.size) / seen.blocked.shape[::-1]
            for outline in (np.array([card.outline for card in cards]) // cell).astype(np.int32):
                cv2.fillConvexPoly(grid, outline, 1)
            self._blocked = seen.blocked, cards, grid.view(bool)
        return self._blocked[2]
