"""Keeping the table's plane: finding it, bettering it as cards come, and finding it again after a bump."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from models.reading import CardReading
from vision.observation import Observation
from vision.observing.clusters import Cluster, clusters
from vision.observing.fitting import Fit, fitted, is_whole, refitted
from vision.observing.plane import Plane
from vision.observing.resting import Resting

_USUAL_CARDS_ACROSS = 14
_MOST_SAMPLES, _SAMPLES_A_PLACE = 40, 3
_CHANGED_SHARE = 0.04
"""The tracker is given a new plane only if cards measure this much differently on it."""

_MOST_ADDED_COST, _AGREES = 6.0, 2.5
"""Cards are on one plane if it costs no more than the first to take them in, and they then misfit by
less than the second."""

_HOPELESS, _HOPELESS_AT_FIRST = 6.0, 14.0
"""Misfits that no bettering of the plane would mend. A plane with few cards may be far out."""

_JUST_SEEN_SECONDS = 8.0
_LEAST_CREDIT = 2
"""Cards that overturn the plane need this much."""

_LONE_CARD_SECONDS, _PILE_SECONDS, _FAN_SECONDS = 0.3, 1.0, 2.0
"""How long cards must keep still, and out of any hand, before a plane is founded on them."""


@dataclass(frozen=True)
class _Claim:
    """A cluster that is still and free, and the reasons to believe that it is on the table."""

    cluster: Cluster
    credit: int
    still_seconds: float
    plain: bool
    """It is an upcard beside its stock, or it lay on the table a moment ago."""

    @property
    def is_ripe(self) -> bool:
        if self.plain:
            return True
        if self.cluster.is_fan:
            # Hands can be missed, so a fan founds a plane only if it may be the discards.
            heap = self.credit >= _LEAST_CREDIT and not (
                self.cluster.is_orderly_fan or self.cluster.is_a_hand_of_cards
            )
            return heap and self.still_seconds >= _FAN_SECONDS
        return self.still_seconds >= (_LONE_CARD_SECONDS if self.cluster.is_lone_card else _PILE_SECONDS)


class Survey:
    """`fit` is None until a card is known to lie. Until then `plane` is a guess."""

    def __init__(self, size: tuple[int, int]) -> None:
        self.size, self.plane = size, Plane.overhead(size, max(size) / _USUAL_CARDS_ACROSS)
        self.fit: Fit | None = None
        self._shown: Fit | None = None
        self._samples: list[CardReading] = []

    def update(
        self, seen: Observation, in_view: list[Resting], misfits: list[Cluster], remembered: list[Resting]
    ) -> None:
        """`misfits` are still and free, but not on the plane. They are laid if a better plane has them."""
        now = seen.seconds
        whole = [each for each in in_view if each.lying and not each.measured and _is_sample(each.card)]
        if whole and self.fit:
            if _all_moved(in_view, remembered, now):
                self._start_afresh(in_view, remembered)
            self._add([each.card for each in whole])
            self._adopt(refitted(self.fit, self._samples))
            for each in whole:
                each.measured = True
        misfits = [cluster for cluster in misfits if any(map(_is_sample, cluster.cards))]
        due = [cluster for cluster in misfits if cluster.is_due(now)]
        taken_in = [self._taken_in(cluster) for cluster in due]
        if due and not any(taken_in):
            lying = list(clusters(in_view, lying=True))
            # Two piles that still lie where they did show that the plane is the table's.
            if len(lying) < 2:
                names = {each.card.name for each in _just_gone(in_view, remembered, now)}
                claims = [_claim(each, seen, names) for each in misfits]
                self._look_for_another(claims, [_claim(each, seen, set()) for each in lying], remembered)

    def _taken_in(self, cluster: Cluster) -> bool:
        """Far from the cards that it was fitted to, the plane may only be inexact."""
        if self.fit is None or cluster.is_a_hand_of_cards:
            return False
        hopeless = _HOPELESS_AT_FIRST if len(self._samples) <= 2 * _SAMPLES_A_PLACE else _HOPELESS
        if self.fit.misfits(cluster.cards)[0] > hopeless:
            return False
        wider = refitted(self.fit, self._samples + cluster.whole)
        if wider.cost - self.fit.cost > _MOST_ADDED_COST or wider.misfits(cluster.cards)[0] > _AGREES:
            return False
        self._add(cluster.whole)
        self._adopt(wider)
        return True

    def _look_for_another(self, claims: list[_Claim], lying: list[_Claim], remembered: list[Resting]) -> None:
        """The camera may have been moved, or the plane founded on cards that were in a hand."""
        leading = [claim for claim in claims if claim.is_ripe]
        if not leading:
            return
        first = max(leading, key=lambda claim: claim.credit)
        agreed, fit = [first], fitted(self.size, first.cluster.whole)
        others = (each for each in lying + claims if each.plain or not each.cluster.is_a_hand_of_cards)
        for claim in (each for each in others if each is not first and each.cluster.whole):
            wider = fitted(self.size, [card for each in (*agreed, claim) for card in each.cluster.whole])
            worst = max(wider.misfits(each.cluster.cards)[0] for each in (*agreed, claim))
            if wider.cost - fit.cost < _MOST_ADDED_COST and worst < _AGREES:
                agreed, fit = [*agreed, claim], wider
        credit = sum(claim.credit for claim in agreed)
        against = sum(claim.credit for claim in lying if claim not in agreed)
        if credit > against and (credit >= _LEAST_CREDIT or not self.fit):
            for each in remembered:
                each.lying = each.lying and any(each in claim.cluster.members for claim in agreed)
            self._samples = []
            self._add([card for claim in agreed for card in claim.cluster.whole])
            self._adopt(fit)

    def _start_afresh(self, in_view: list[Resting], remembered: list[Resting]) -> None:
        self._samples = []
        for each in remembered:
            each.lying = each.lying and each in in_view

    def _add(self, cards: Sequence[CardReading]) -> None:
        """Many cards land on the discards, and must not crowd out the few that show the rest of the table."""
        for card in cards:
            centre, height = card.centre.tolist(), card.sides[1]
            there = [old for old in self._samples if math.dist(old.centre.tolist(), centre) < height]
            if card not in there:
                stale = there[: 1 - _SAMPLES_A_PLACE]
                self._samples = [*(old for old in self._samples if old not in stale), card][-_MOST_SAMPLES:]

    def _adopt(self, fit: Fit) -> None:
        self.fit, outlines = fit, np.array([card.outline for card in self._samples])
        if (
            not self._shown
            or abs(self._shown.strains(outlines) - fit.strains(outlines)).max() > _CHANGED_SHARE
        ):
            self._shown, self.plane = fit, fit.plane


def _is_sample(card: CardReading) -> bool:
    return is_whole(card) and card.confidence > 0.8


def _just_gone(in_view: list[Resting], remembered: list[Resting], seconds: float) -> list[Resting]:
    recent = (each for each in remembered[len(in_view) :] if seconds - each.last_seen < _JUST_SEEN_SECONDS)
    return [each for each in recent if each.lying]


def _all_moved(in_view: list[Resting], remembered: list[Resting], seconds: float) -> bool:
    """Whether no card is where it was, and some that were lie elsewhere: the camera has been bumped."""
    lying = [each for each in in_view if each.lying]
    names = {each.card.name for each in _just_gone(in_view, remembered, seconds)}
    moved = sum(each.card.name in names for each in lying)
    return moved > 1 and all(seconds - each.since < 1 and not each.measured for each in lying)


def _claim(cluster: Cluster, seen: Observation, just_lying: set[str]) -> _Claim:
    known = all(
        card.name in just_lying for card in cluster.cards if card.confidence > 0.8 or card in cluster.whole
    )
    by_stock = cluster.beside_a_stock(seen)
    plain = known or (by_stock and cluster.is_lone_card)
    return _Claim(cluster, 1 + known + by_stock, cluster.still_seconds(seen.seconds), plain)
