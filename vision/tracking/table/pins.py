"""Tying what the players said about a card to the physical card, wherever it goes."""

from collections.abc import Collection

from scorekeeper.match.hand import Answered, Misread, Pin
from scorekeeper.rules.cards import BadCard, Card, parse_card
from vision.tracking.table import tuning
from vision.tracking.table.acts import CardId
from vision.tracking.table.identity import Identity
from vision.tracking.table.spots import Spot, Spots

_RESTART_SECONDS = 4.0
"""After a restart, a pin waits this long for its card to be seen again."""


def card_question_key(card: Card, other: Card) -> str:
    return f"card:{card}:{other}"


def as_misread(pin: Pin) -> Misread | None:
    """An answer to "is this one card or another?" is a correction like any other."""
    if not isinstance(pin, Answered):
        return pin
    kind, _, rest = pin.question.partition(":")
    try:
        return Misread(parse_card(rest.partition(":")[0]), parse_card(pin.choice)) if kind == "card" else None
    except BadCard:
        return None


class Pins:
    """The misreadings that have been corrected in one hand."""

    def __init__(self) -> None:
        self._pins: tuple[Pin, ...] | None = None
        self._since: dict[Misread, float] = {}
        self.bound: dict[Misread, Identity] = {}
        self._asked: dict[str, Identity] = {}

    def asking(self, key: str, card: Card, card_id: CardId | None, spots: Spots) -> Spot | None:
        """The spot that a question is about. The answer will hold for that very card."""
        spot = _latest([spot for spot in spots.all if spot.identity.id == card_id])
        if spot:
            self._asked[key] = spot.identity
        return spot or self._spot_named(card, [key], spots)

    def spots(self, spots: Spots) -> set[Spot]:
        """The latest place of each corrected card."""
        return {spot for known in self.bound.values() if (spot := _place_of(known, spots))}

    def update(self, pins: tuple[Pin, ...], spots: Spots, seconds: float) -> None:
        if pins is not self._pins:
            self._pins = pins
            wanted = [misread for misread in map(as_misread, pins) if misread]
            self._since = {misread: self._since.get(misread, seconds) for misread in wanted}
            for misread in self.bound.keys() - self._since.keys():
                self.bound.pop(misread).told = None
        for misread, since in self._since.items():
            if known := self.bound.get(misread):
                old = _place_of(known, spots)
                if old and not old.visible and (new := _moved(old, spots, seconds)):
                    new.inherit(known)
            elif seconds - since < _RESTART_SECONDS:
                keys = [
                    pin.question for pin in pins if isinstance(pin, Answered) and as_misread(pin) == misread
                ]
                spot = self._spot_named(misread.seen, keys, spots)
                asked = (self._asked[key] for key in keys if key in self._asked)
                if known := next(asked, spot.identity if spot else None):
                    self.bind(misread, known)

    def bind(self, misread: Misread, known: Identity) -> None:
        self.bound[misread] = known
        known.told = ((misread.really, 0.0),) if misread.really else ()

    def _spot_named(self, card: Card, question_keys: Collection[str], spots: Spots) -> Spot | None:
        """The spot that is meant by this name.

        If a question offered it beside another, a spot that may be either comes before one that
        plainly is the first.
        """
        bound = self.bound.values()
        named = [s for s in spots.all if s.credible and s.identity not in bound and card in dict(s.guesses)]
        named += [s for s in self.spots(spots) if s.identity.told and s.card == card]
        asked = [s for s in named if any(card_question_key(card, c) in question_keys for c, _ in s.guesses)]
        return max(asked or named, key=lambda s: (s.card == card, s.last_seen, s.first_seen), default=None)


def _place_of(known: Identity, spots: Spots) -> Spot | None:
    return _latest([spot for spot in spots.all if spot.identity is known])


def _latest(spots: list[Spot]) -> Spot | None:
    return max(spots, key=lambda spot: spot.last_seen, default=None)


def _moved(old: Spot, spots: Spots, seconds: float) -> Spot | None:
    """The same misread card in a new place. Later, the card that it was taken for may turn up itself."""
    if seconds - old.last_seen > 2 * tuning.GONE_SECONDS:
        return None
    return next(
        (s for s in spots.visible if s.read_as == old.read_as and s.first_seen >= old.last_seen), None
    )
