"""Telling the cards that lie on the table from those that are held. It is decided here and nowhere else.

A card is held until it is shown to lie: it is still, no hand grips it, and its outline is a card's on
the table's plane. Then it lies for as long as it stays where it is.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

import cv2
import numpy as np

from models.arrays import Floats
from models.reading import CardReading
from vision.observation import Joker, Observation
from vision.observing.clusters import LEGIBLE, Cluster, clusters
from vision.observing.resting import Resting, RestingCards
from vision.observing.survey import Survey

_STILL_SECONDS = 0.09
"""A card must be seen in one place in two frames at the least."""

_FAN_SECONDS, _DOUBTFUL_SECONDS, _BY_A_HAND_SECONDS, _CARRIED_STILL_SECONDS = 0.6, 1.0, 2.0, 3.0
"""A hand sways, so these wait: any fan, cards that may be in a hand, cards that stay by fingertips, and
those that plainly were in a hand."""

_LOOSE_FIT_WAITS = 2.5
"""Cards that had to wait must fit the plane closely, or wait this many times as long, free of any hand."""

_PILE_SECONDS = 1.5
"""A card that has lain this long vouches for those that land on it. One let through by mistake moves on."""

_CARRIED_SECONDS = 1.0
"""Cards that were withheld this long before they came to rest are probably still in the same hand."""

_IN_HAND, _PERHAPS_IN_HAND, _NOT_IN_HAND = 0.5, 0.25, 0.1
"""What the people net says of cards that are held, that are if a hand is by them, and that plainly lie."""

_FITS, _FAN_FITS, _FITS_CLOSELY, _FITS_EXACTLY, _WILD = 3.0, 2.3, 1.8, 0.8, 6.0
"""Misfits, in errors: of a cluster, of a fan, of one that may be in a hand, of one that seems to be, and of
one card among others."""

_FEW = 3


class _Trial(NamedTuple):
    """For how long cards must keep still, and how well they must then fit the plane."""

    seconds: float
    misfit: float = _FITS_CLOSELY


_AT_ONCE, _NEVER = _Trial(0, _FITS), _Trial(math.inf)


class LyingCards:
    """Give `screened` each observation of one source, in order."""

    def __init__(self) -> None:
        self._resting = RestingCards()
        self._survey: Survey | None = None
        self._pending: tuple[object, list[Cluster]] = None, []
        self._listed: tuple[object, tuple[CardReading, ...]] = None, ()
        self._jokers: tuple[Joker, ...] = ()
        self._renumbered: dict[CardReading, CardReading] = {}
        self._blocked: tuple[object, object, Floats] = None, None, np.empty(0)
        self._seconds = -math.inf
        self.withheld: list[CardReading] = []
        """The readings that the last observation lost. They are for painting out, and must go no further."""

    def screened(self, seen: Observation, in_hand: Floats | None = None) -> Observation:
        """The same observation with its plane, its jokers apart, and nothing that is off the table.

        `in_hand` is the people net's map of held cards, where there are pixels to make one from.
        """
        if self._survey is None or self._survey.size != seen.size:
            self._survey, self._resting = Survey(seen.size), RestingCards()
        in_view = self._resting.update(seen.cards, seen.seconds)
        misfits = [
            each for each in self._clusters(seen, in_view) if self._judge(each, seen, in_hand, in_view)
        ]
        self._survey.update(seen, in_view, misfits, self._resting.remembered)
        self._seconds = seen.seconds
        lying = tuple(resting.lying for resting in in_view)
        if self._listed[0] != (seen.cards, lying):
            self._list(seen.cards, lying)
        legible = [card for card in self.withheld if card.confidence > LEGIBLE]
        return replace(
            seen,
            cards=self._listed[1],
            blocked=self._blocked_by(legible, seen),
            plane=self._survey.plane,
            held=len(legible),
            jokers=self._jokers,
        )

    def _clusters(self, seen: Observation, in_view: list[Resting]) -> list[Cluster]:
        state = seen.cards, [resting.lying for resting in in_view]
        if self._pending[0] != state:
            self._pending = state, list(clusters(in_view, lying=False))
        return self._pending[1]

    def _judge(
        self, cluster: Cluster, seen: Observation, in_hand: Floats | None, in_view: list[Resting]
    ) -> bool:
        """Lay a cluster's cards if they are shown to lie. True if only the plane stands in the way."""
        now, held = seen.seconds, None if in_hand is None else cluster.share_of(in_hand, seen.size)
        gripped = held is not None and held > _IN_HAND
        if gripped or cluster.within_a_hands_reach(seen):
            cluster.touch(now, min(now - self._seconds, 0.5))
        if held is not None and held > _NOT_IN_HAND and cluster.still_seconds(now) > _FAN_SECONDS:
            cluster.note_looking_held()
        if gripped or cluster.still_seconds(now) < _STILL_SECONDS:
            return False
        free, carried = cluster.is_let_go(now), cluster.carried_seconds > _CARRIED_SECONDS
        if not carried and not cluster.whole and _all_under_lying_cards(cluster, in_view):
            cluster.lay([True] * len(cluster.members), now - _STILL_SECONDS)
            return False
        trial, still = self._trial(cluster, free, carried, held), cluster.still_seconds(now)
        if still < trial.seconds:
            return False
        patient = free and not (carried and cluster.is_fan) and still >= _LOOSE_FIT_WAITS * trial.seconds
        loosely = _FAN_FITS if trial.seconds and cluster.is_fan else _FITS
        fit = self._survey and self._survey.fit
        together, each = fit.misfits(cluster.cards) if fit else (math.inf, np.empty(0))
        if together < (loosely if patient else trial.misfit):
            cluster.lay((each < _WILD).tolist(), now - _STILL_SECONDS)
        # Few cards leave the plane free to bend, so nothing that may be held has a say in it.
        suspect = (carried and fit is not None) or (held is not None and held > _NOT_IN_HAND)
        return free and together >= loosely and not suspect

    def _trial(self, cluster: Cluster, free: bool, carried: bool, held: float | None) -> _Trial:
        # A discard may be taken before the hand that laid it has left, and the pile can look like a fan.
        if not carried and cluster.legible <= _FEW and any(map(cluster.overlaps, self._long_lying())):
            return _AT_ONCE
        looks_held = held is not None and held > _PERHAPS_IN_HAND
        if not cluster.is_fan and (free or not (carried or looks_held)):
            return _AT_ONCE if free and cluster.whole and not carried else _Trial(_DOUBTFUL_SECONDS)
        vouched_for = held is not None and held <= _NOT_IN_HAND and not cluster.has_looked_held
        as_if_held = cluster.is_a_hand_of_cards and cluster.is_orderly_fan and not vouched_for
        if not (free or vouched_for):
            # The hand may only rest beside them.
            doubted_fan = held is not None and cluster.is_fan
            hopeless = looks_held or as_if_held or doubted_fan or not cluster.whole
            return _NEVER if hopeless else _Trial(_BY_A_HAND_SECONDS, _FITS_EXACTLY)
        # The hand may be missed for any length of time, so the net's word on the cards counts by itself.
        if (looks_held and cluster.is_a_hand_of_cards) or (as_if_held and (held or 0) > _NOT_IN_HAND):
            return _NEVER
        if carried or looks_held or as_if_held:
            return _Trial(_CARRIED_STILL_SECONDS)
        return _Trial(_FAN_SECONDS if free else _DOUBTFUL_SECONDS)

    def _long_lying(self) -> Iterator[CardReading]:
        lying = (each for each in self._resting.remembered if each.lying)
        return (each.card for each in lying if each.last_seen - each.lying_since > _PILE_SECONDS)

    def _list(self, cards: tuple[CardReading, ...], lying: tuple[bool, ...]) -> None:
        """What has not changed stays the same object, which spares the tracker and a recording."""
        order = sorted(compress(range(len(cards)), lying), key=lambda old: cards[old].is_joker)
        places, renumbered = {old: new for new, old in enumerate(order)}, {}
        plain = [old for old in order if not cards[old].is_joker]
        for card in (cards[old] for old in order):
            over = tuple(places[old] for old in card.covered_by if old in (order if card.is_joker else plain))
            known = self._renumbered.get(card, card)
            renumbered[card] = known if known.covered_by == over else replace(card, covered_by=over)
        listed = tuple(renumbered[cards[old]] for old in plain)
        self._jokers = tuple(
            Joker(
                renumbered[cards[joker]],
                tuple(places[old] for old in plain if joker in cards[old].covered_by),
            )
            for joker in order[len(plain) :]
        )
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


def _all_under_lying_cards(cluster: Cluster, in_view: list[Resting]) -> bool:
    """The outlines of covered cards say little, but whatever is under a lying card lies too."""
    return all(any(in_view[over].lying for over in card.covered_by) for card in cluster.cards)
