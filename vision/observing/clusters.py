"""Cards that overlap in the picture, and the signs that they are in someone's hand."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from models.arrays import Floats, depth_inside
from models.reading import CardReading
from vision.observation import Observation
from vision.observing.fitting import is_whole
from vision.observing.resting import Resting

LEGIBLE = 0.4
"""A less confident reading may be no card at all. A second card with one name has at most 0.5."""

_FINGERS_WIDTHS = 0.5
"""Fingertips this near a card may hold it."""

_LET_GO_SHARE, _LET_GO_SECONDS = 0.3, 1.5
"""A hand can be missed for a moment, so what was gripped must be free for this share of as long."""

_STOCK_WIDTHS = 0.7, 3.5
_FAN_STEP_DEGREES, _FAN_WIDTHS = 4.0, 1.1
"""The cards of a fan turn by more than the first from one to the next, and keep within the second."""

_ORDERLY, _USUAL_MELD = 0.8, 4

_OVER_THE_CARD = np.array(
    [(u * v, (1 - u) * v, (1 - u) * (1 - v), u * (1 - v)) for u in (0.2, 0.8) for v in (0.2, 0.8)]
)


@dataclass(frozen=True, eq=False)
class Cluster:
    members: list[Resting]

    @cached_property
    def cards(self) -> list[CardReading]:
        return [member.card for member in self.members]

    @cached_property
    def whole(self) -> list[CardReading]:
        """The cards whose outlines can be trusted."""
        return [card for card in self.cards if is_whole(card) and card.confidence > LEGIBLE]

    @cached_property
    def legible(self) -> int:
        return sum(card.confidence > LEGIBLE for card in self.cards)

    @property
    def is_lone_card(self) -> bool:
        return self.legible == 1 and bool(self.whole)

    @cached_property
    def is_fan(self) -> bool:
        """Whether the cards are close together and turned. A heap of discards can be so too."""
        if self.legible < 2:
            return False
        centres, degrees = self._poses
        tight = np.linalg.norm(centres, axis=1).max() < _FAN_WIDTHS * self._width
        return bool(tight and np.ptp(degrees) > _FAN_STEP_DEGREES * min(self.legible - 1, 4))

    @cached_property
    def is_orderly_fan(self) -> bool:
        """Whether each card is turned the more, the farther along it is, as no heap's are."""
        if self.legible < 3 or not self.is_fan:
            return False
        centres, degrees = self._poses
        along = centres @ np.linalg.svd(centres)[2][0]
        return bool(abs(np.corrcoef(along, degrees)[0, 1]) > _ORDERLY)

    @property
    def is_a_hand_of_cards(self) -> bool:
        """Whether it is a fan of more cards than most melds have."""
        return self.legible > _USUAL_MELD and self.is_fan

    @cached_property
    def _poses(self) -> tuple[Floats, Floats]:
        """The centre and the angle of each legible card, from their means."""
        outlines = self._outlines[[card.confidence > LEGIBLE for card in self.cards]]
        # Squared, so that a card turned half round points the same way.
        ways = ((outlines[:, 2:] - outlines[:, :2]).sum(1) @ (1, 1j)) ** 2
        centres = outlines.mean(1)
        return centres - centres.mean(0), np.degrees(np.angle(ways * ways.sum().conjugate())) / 2

    def still_seconds(self, now: float) -> float:
        """How long most of the cards have kept still."""
        return now - sorted(member.since for member in self.members)[len(self.members) // 2]

    @cached_property
    def carried_seconds(self) -> float:
        """How long most of the cards had been withheld when they came to rest."""
        return sorted(member.carried_seconds for member in self.members)[len(self.members) // 2]

    def is_due(self, now: float) -> bool:
        """Whether to look for another plane on its account. Each look puts off the next for longer."""
        if all(now < member.retry_at for member in self.members):
            return False
        for member in self.members:
            member.retry_at = now + max(0.15, (now - member.since + member.carried_seconds) / 3)
        return True

    def touch(self, now: float, elapsed: float) -> None:
        for member in self.members:
            member.touched_at = now
            member.touched_seconds += elapsed

    @property
    def has_looked_held(self) -> bool:
        return 2 * sum(member.looked_held for member in self.members) > len(self.members)

    def note_looking_held(self) -> None:
        for member in self.members:
            member.looked_held = True

    def is_let_go(self, now: float) -> bool:
        touched = max(member.touched_seconds for member in self.members)
        free_seconds = now - max(member.touched_at for member in self.members)
        return free_seconds > min(_LET_GO_SHARE * touched, _LET_GO_SECONDS)

    def lay(self, chosen: Sequence[bool], still_since: float) -> None:
        for member, is_chosen in zip(self.members, chosen, strict=True):
            member.lying = is_chosen and member.since <= still_since
            member.lying_since = still_since

    def within_a_hands_reach(self, seen: Observation) -> bool:
        """Whether fingertips are at these cards, or could be, just outside the picture."""
        (left, top), (right, bottom) = self._box
        if min(left, top, seen.size[0] - right, seen.size[1] - bottom) < 0:
            return True
        reach = _FINGERS_WIDTHS * self._width
        return any(
            depth_inside(card.outline, np.array((x, y))) > -reach
            for x, y in (arm.tip for arm in seen.arms)
            if left - reach < x < right + reach and top - reach < y < bottom + reach
            for card in self.cards
        )

    def share_of(self, mask: Floats, size: tuple[int, int]) -> float:
        """The mean, over these cards, of a grid of numbers that spans the picture."""
        cells = np.array(mask.shape[::-1])
        columns, rows = (_OVER_THE_CARD @ self._outlines * cells / size).clip(0, cells - 1).astype(int).T
        return float(mask[rows, columns].mean())

    def beside_a_stock(self, seen: Observation) -> bool:
        least, most = (widths * self._width for widths in _STOCK_WIDTHS)
        return any(least < math.dist(card.centre, back) < most for card in self.whole for back in seen.backs)

    def overlaps(self, card: CardReading) -> bool:
        centre = card.centre.tolist()
        return any(math.dist(own.centre.tolist(), centre) < 0.8 * self._width for own in self.cards)

    @cached_property
    def _outlines(self) -> Floats:
        return np.array([card.outline for card in self.cards])

    @cached_property
    def _box(self) -> list[list[float]]:
        return [self._outlines.min((0, 1)).tolist(), self._outlines.max((0, 1)).tolist()]

    @cached_property
    def _width(self) -> float:
        return max(self.cards, key=lambda card: card.confidence + card.exposed).sides[0]


def clusters(in_view: Sequence[Resting], *, lying: bool) -> Iterator[Cluster]:
    """The cards that are known to lie, or the others, joined where one covers another."""
    joined = {place: {place} for place, resting in enumerate(in_view) if resting.lying == lying}
    for place in joined:
        for over in in_view[place].card.covered_by:
            if over in joined and joined[over] is not joined[place]:
                both = joined[place] | joined[over]
                joined.update(dict.fromkeys(both, both))
    for place, places in joined.items():
        if place == min(places):
            yield Cluster([in_view[each] for each in sorted(places)])
