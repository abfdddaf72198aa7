"""Following each legible card in the picture, to learn how long it has been still and out of any hand."""

import math
from collections.abc import Sequence

import numpy as np

from models.reading import CardReading

STILL_WIDTHS, STILL_PIXELS = 0.06, 2.0
"""An index that stays within the larger of these has not moved."""

_SAME_OUTLINE_WIDTHS = 0.18
_NEARBY_WIDTHS, _SAME_FAN_WIDTHS = 1.2, 0.5
"""A card this near to where it was is still in the same grip. So is another name within the second."""

_PENDING_SECONDS, _LYING_SECONDS = 1.0, 30.0
"""How long a card out of sight is remembered."""

_LONGEST_HELD_SECONDS = 10.0
_MOST_REMEMBERED = 120


class Resting:
    """One card, since it last moved."""

    def __init__(self, card: CardReading, seconds: float) -> None:
        self.card = card
        self.since = self.last_seen = seconds
        self.lying = False
        self.lying_since = seconds
        self.measured = False
        """Its outline has gone into the plane's fit."""
        self.touched_at = -math.inf
        """When it last seemed to be in a hand."""
        self.touched_seconds = 0.0
        """For how long it has seemed so, here or nearby."""
        self.looked_held = False
        """The people net has doubted it while it rested here, which one plain frame does not undo."""
        self.held_seconds = 0.0
        """For how long it has been withheld, here or nearby. Time spent lying wears this off."""
        self.carried_seconds = 0.0
        """What that had come to when it came to rest here."""
        self.retry_at = seconds
        """When to look for another plane on its account."""
        self._first = card

    def shows(self, card: CardReading) -> bool:
        """Whether this reading is of the same card in the same place."""
        width = card.sides[0]
        if math.dist(card.centre.tolist(), self._first.centre.tolist()) > width:
            return False
        known = self._first.indices.tolist()
        moved = min(math.dist(own, other) for own in known for other in card.indices.tolist())
        if moved < max(STILL_WIDTHS * width, STILL_PIXELS):
            if card.name in (self._first.name, self.card.name) or _same_outline(card, self.card):
                self._first = card if len(card.indices) > len(known) and self.lying else self._first
                return True
            return False
        # A hand may cover the one index that showed, and uncover the other.
        other_index = moved > width / 2
        return self.lying and other_index and card.name == self.card.name and _same_outline(card, self.card)


def _same_outline(first: CardReading, second: CardReading) -> bool:
    misses = np.linalg.norm(first.outline[:, None] - second.outline, axis=-1).min(1)
    return bool(misses.mean() < _SAME_OUTLINE_WIDTHS * first.sides[0])


class RestingCards:
    def __init__(self) -> None:
        self.remembered: list[Resting] = []
        self._cards: Sequence[CardReading] = ()
        self._in_view: list[Resting] = []

    def update(self, cards: Sequence[CardReading], seconds: float) -> list[Resting]:
        """One for each card, in the same order."""
        if cards is not self._cards:
            self._cards, self._in_view = cards, self._matched(cards, seconds)
        for resting in self._in_view:
            elapsed, resting.last_seen = min(seconds - resting.last_seen, 0.5), seconds
            resting.held_seconds += -elapsed if resting.lying else elapsed
            resting.held_seconds = min(max(resting.held_seconds, 0), _LONGEST_HELD_SECONDS)
        return self._in_view

    def _matched(self, cards: Sequence[CardReading], seconds: float) -> list[Resting]:
        unchanged = {id(resting.card.outline): resting for resting in self._in_view}
        found = [unchanged.pop(id(card.outline), None) for card in cards]
        taken = set(found)
        spare = [
            resting
            for resting in self.remembered[:_MOST_REMEMBERED]
            if resting not in taken
            and seconds - resting.last_seen < (_LYING_SECONDS if resting.lying else _PENDING_SECONDS)
        ]
        in_view = []
        found = [known or _taken_from(spare, card) for card, known in zip(cards, found, strict=True)]
        for card, known in zip(cards, found, strict=True):
            resting = known or _newly_at_rest(card, spare, seconds)
            resting.card = card
            in_view.append(resting)
        self.remembered = in_view + spare
        return in_view


def _taken_from(spare: list[Resting], card: CardReading) -> Resting | None:
    namesakes_first = sorted(spare, key=lambda resting: resting.card.name != card.name)
    resting = next((resting for resting in namesakes_first if resting.shows(card)), None)
    if resting:
        spare.remove(resting)
    return resting


def _newly_at_rest(card: CardReading, known: list[Resting], seconds: float) -> Resting:
    """It has the history of a withheld card that was just here, or nearby under the same name."""
    resting, centre = Resting(card, seconds), card.centre.tolist()

    def is_forerunner(before: Resting) -> bool:
        widths = math.dist(before.card.centre.tolist(), centre) / card.sides[0]
        if before.card.name == card.name:
            return widths < _NEARBY_WIDTHS
        return widths < _SAME_FAN_WIDTHS and not before.lying

    forerunners = (before for before in known if before.held_seconds and is_forerunner(before))
    if before := max(forerunners, key=lambda each: each.held_seconds, default=None):
        resting.touched_at, resting.touched_seconds = before.touched_at, before.touched_seconds
        resting.held_seconds = resting.carried_seconds = before.held_seconds
        resting.retry_at = min(before.retry_at, seconds + _PENDING_SECONDS)
    return resting
