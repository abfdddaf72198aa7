"""Following each legible card from frame to frame, for as long as it stays in one place."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from models.arrays import Floats, project
from models.cards.reading import CardReading

_SAME_PLACE_WIDTHS = 0.06
"""A card whose index is read within this share of its width is in the same place."""

_SAME_PLACE_PIXELS = 2.0
"""The detector places an index no better than this."""

_SAME_OUTLINE_WIDTHS = 0.18
"""Two readings of one card have corners this near each other, on average."""

_SAME_GRIP_WIDTHS = 1.2
"""A card that is read this near to where it was is still in the same grip."""

_SAME_FAN_WIDTHS = 0.5
"""So is another card that is read this near."""

_UNSETTLED_SECONDS = 2.5
"""A card that does not plainly lie is remembered for this long. A fan that sways is read oftener."""

_LYING_SECONDS = 30.0
"""One that plainly lies is remembered for this long, since an arm may rest on it."""

_MOST_REMEMBERED = 120

_IDS = count()
"""One count serves every source, since a recording goes on when the camera is changed."""


class RestingCard:
    """One card, since it came to this place."""

    def __init__(self, card_id: int, card: CardReading, seconds: float) -> None:
        self.id, self.card, self._first = card_id, card, card
        self.since = self.last_seen = seconds
        self.lying = 0.0
        """The probability that it lies on the table, or 1 once it plainly does."""
        self.measured = False
        """Its outline has gone into the plane's fit."""
        self.still_seconds = 0.0
        self.swayed_here_seconds = 0.0
        self.carried_seconds = 0.0
        """For how long it had been read nearby, and not lying, when it came here."""
        self.fan_size = 0
        """A fan is one still when only some of its cards are legible, so this is the most that it has had."""
        self.fingers = 0.0
        """How near fingertips have been to its group of late, from 0 to 1."""

    @property
    def plainly_lies(self) -> bool:
        return self.lying == 1

    def shows(self, card: CardReading) -> bool:
        """Whether this reading is of the same card in the same place."""
        width = card.sides[0]
        if math.dist(card.centre.tolist(), self._first.centre.tolist()) > width:
            return False
        known = self._first.indices.tolist()
        moved = min(math.dist(own, other) for own in known for other in card.indices.tolist())
        if moved < max(_SAME_PLACE_WIDTHS * width, _SAME_PLACE_PIXELS):
            if card.name in (self._first.name, self.card.name) or _same_outline(card, self.card):
                self._first = card if len(card.indices) > len(known) else self._first
                return True
            return False
        # A hand may cover the one index that showed, and uncover the other.
        other_index = moved > width / 2 and card.name == self.card.name
        return self.plainly_lies and other_index and _same_outline(card, self.card)

    def carry(self, moved: Floats) -> None:
        self.card, self._first = carried_card(self.card, moved), carried_card(self._first, moved)


def carried_card(card: CardReading, moved: Floats) -> CardReading:
    return replace(card, outline=project(moved, card.outline), indices=project(moved, card.indices))


def _same_outline(first: CardReading, second: CardReading) -> bool:
    misses = np.linalg.norm(first.outline[:, None] - second.outline, axis=-1).min(1)
    return bool(misses.mean() < _SAME_OUTLINE_WIDTHS * first.sides[0])


class RestingCards:
    def __init__(self) -> None:
        self.remembered: list[RestingCard] = []
        """Those in view come first."""
        self._cards: Sequence[CardReading] = ()
        self._in_view: list[RestingCard] = []

    def update(self, cards: Sequence[CardReading], seconds: float) -> list[RestingCard]:
        """One for each card, in the same order."""
        if cards is not self._cards:
            self._cards, self._in_view = cards, self._matched(cards, seconds)
        for resting in self._in_view:
            resting.last_seen = seconds
        return self._in_view

    def _matched(self, cards: Sequence[CardReading], seconds: float) -> list[RestingCard]:
        unchanged = {id(resting.card.outline): resting for resting in self._in_view}
        found = [unchanged.pop(id(card.outline), None) for card in cards]
        taken = set(found)
        spare = [
            resting
            for resting in self.remembered[:_MOST_REMEMBERED]
            if resting not in taken
            and seconds - resting.last_seen < (_LYING_SECONDS if resting.plainly_lies else _UNSETTLED_SECONDS)
        ]
        found = [known or _taken_from(spare, card) for card, known in zip(cards, found, strict=True)]
        in_view = []
        for card, known in zip(cards, found, strict=True):
            in_view.append(resting := known or self._newly_at_rest(card, spare, seconds))
            resting.card = card
        self.remembered = in_view + spare
        return in_view

    def _newly_at_rest(self, card: CardReading, gone: list[RestingCard], seconds: float) -> RestingCard:
        """It has the history of a card that did not lie, and was just here or nearby under the same name."""
        resting, centre = RestingCard(next(_IDS), card, seconds), card.centre.tolist()
        for before in gone:
            reach = _SAME_GRIP_WIDTHS if before.card.name == card.name else _SAME_FAN_WIDTHS
            if (
                not before.plainly_lies
                and math.dist(before.card.centre.tolist(), centre) < reach * card.sides[0]
            ):
                carried = before.carried_seconds + seconds - before.since
                if carried > resting.carried_seconds:
                    resting.carried_seconds, resting.fingers = carried, before.fingers
        return resting


def _taken_from(spare: list[RestingCard], card: CardReading) -> RestingCard | None:
    """A card in a fan may pass just over one that lies, and must not take that one's place."""
    namesakes = [resting for resting in spare if resting.card.name == card.name]
    reach, centre = _SAME_GRIP_WIDTHS * card.sides[0], card.centre.tolist()
    held = any(
        not each.plainly_lies and math.dist(each.card.centre.tolist(), centre) < reach for each in namesakes
    )
    others = (each for each in spare if each not in namesakes and not (held and each.plainly_lies))
    resting = next((resting for resting in (*namesakes, *others) if resting.shows(card)), None)
    if resting:
        spare.remove(resting)
    return resting
