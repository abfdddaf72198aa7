"""Tying what the players said about a card to the physical card, wherever it goes."""

from scorekeeper.cards import BadCard, Card, parse_card
from scorekeeper.hand import Answered, Misread, Pin
from vision.tracking import tuning
from vision.tracking.spots import Spot, Spots

_RESTART_SECONDS = 4.0
"""After a restart, a pin waits this long for its card to be seen again."""


def card_question_key(card: Card, other: Card) -> str:
    return f"card:{card}:{other}"


class Pins:
    """The misreadings that have been corrected in one hand."""

    def __init__(self) -> None:
        self._pins: tuple[Pin, ...] = ()
        self._since: dict[Misread, float] = {}
        self._bound: dict[Misread, Spot] = {}

    @property
    def spots(self) -> set[Spot]:
        return set(self._bound.values())

    def update(self, pins: tuple[Pin, ...], spots: Spots, seconds: float) -> None:
        if pins is not self._pins:
            self._pins = pins
            wanted = [misread for misread in map(_as_misread, pins) if misread]
            self._since = {misread: self._since.get(misread, seconds) for misread in wanted}
            for misread in self._bound.keys() - self._since.keys():
                self._bound.pop(misread).told = None
        for misread, since in self._since.items():
            old = self._bound.get(misread)
            if old is None and seconds - since < _RESTART_SECONDS:
                named = [
                    s
                    for s in spots.all
                    if s.credible and s not in self.spots and any(c == misread.seen for c, _ in s.guesses)
                ]
                named += [s for s in self.spots if s.told and s.card == misread.seen]
                asked = [s for s in named if self._was_asked_about(s, misread)]
                new = max(
                    asked or named,
                    key=lambda s: (s.card == misread.seen, s.last_seen, s.first_seen),
                    default=None,
                )
            elif old and not old.visible:
                new = _moved(old, spots, seconds)
            else:
                continue
            if new:
                self._bound[misread] = new
                new.told = old.told if old else ((misread.really, 0.0),) if misread.really else ()

    def _was_asked_about(self, spot: Spot, misread: Misread) -> bool:
        """Whether a spot may have either name in the question. A card that plainly has one is another."""
        keys = {card_question_key(misread.seen, other) for other, _ in spot.guesses}
        return any(isinstance(pin, Answered) and pin.question in keys for pin in self._pins)


def _moved(old: Spot, spots: Spots, seconds: float) -> Spot | None:
    """The same misread card in a new place. Later, the card that it was taken for may turn up itself."""
    if seconds - old.last_seen > 2 * tuning.GONE_SECONDS:
        return None
    return next(
        (s for s in spots.visible if s.read_as == old.read_as and s.first_seen >= old.last_seen), None
    )


def _as_misread(pin: Pin) -> Misread | None:
    """An answer to "is this one card or another?" is a correction like any other."""
    if not isinstance(pin, Answered):
        return pin
    kind, _, rest = pin.question.partition(":")
    try:
        return Misread(parse_card(rest.partition(":")[0]), parse_card(pin.choice)) if kind == "card" else None
    except BadCard:
        return None
