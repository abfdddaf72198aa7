"""What `inspect` saw, written for people: a line whenever it changes, then a summary."""

import math
from collections.abc import Iterable, Iterator
from statistics import median

from models.cards.reading import CardReading
from rummycam.transcript import minutes
from scorekeeper.rules.cards import parse_card
from vision.observation import Observation


def likely(seen: Observation) -> list[CardReading]:
    """The lying cards, without readings that are more probably wrong than right."""
    return [card for card in seen.cards if card.confidence > 0.5]


def as_text(observations: Iterable[Observation]) -> Iterator[str]:
    """At most one line for each second."""
    summary, last_line, last_second = _Summary(), "", -math.inf
    for seen in observations:
        if not summary.frames:
            yield " Time  Hands  Held  On the table (? marks a doubtful name)"
        summary.add(seen)
        cards = sorted(likely(seen), key=lambda card: parse_card(card.name))
        names = " ".join(card.name if card.sure else f"{card.name}?" for card in cards)
        line = f"{len(seen.arms):>5}  {seen.held:>4}  {names or '-'}"
        if line != last_line and int(seen.seconds) > last_second:
            last_line, last_second = line, int(seen.seconds)
            yield f"{minutes(seen.seconds):>5}  {line}"
    yield from summary.lines()


class _Summary:
    def __init__(self) -> None:
        self.frames = self._with_hands = self._with_held = 0
        self._last: Observation | None = None
        self._tilts: list[float] = []
        self._card_pixels: list[float] = []

    def add(self, seen: Observation) -> None:
        self._last = seen
        self.frames += 1
        self._with_hands += bool(seen.arms)
        self._with_held += bool(seen.held)
        if seen.plane and (cards := likely(seen)):
            self._tilts.append(seen.plane.tilt_degrees)
            self._card_pixels.append(median(card.sides[1] for card in cards))

    def lines(self) -> Iterator[str]:
        if self._last is None:
            yield "The recording holds no frames."
            return
        width, height = self._last.size
        yield ""
        yield f"Looked at {self.frames} frames of {width} by {height}, up to {minutes(self._last.seconds)}."
        if self._tilts:
            yield (
                f"The camera is {median(self._tilts):.0f} degrees from overhead, "
                f"and a card is about {median(self._card_pixels):.0f} pixels tall."
            )
        else:
            yield "No card was seen lying face up on the table."
        yield f"Hands are over the table in {self._with_hands / self.frames:.0%} of the frames."
        if self._with_held:
            share = self._with_held / self.frames
            yield f"Cards off the table are legible in {share:.0%} of them. Those are not listed."
