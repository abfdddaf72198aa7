"""The record of one hand: its entries, who made them, and what the players told the camera."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property, reduce
from typing import Self

from scorekeeper.cards import Card
from scorekeeper.deal import Deal, after
from scorekeeper.events import Event
from scorekeeper.house_rules import USUAL, HouseRules
from scorekeeper.referee import contradiction
from scorekeeper.scoring import Outcome, outcome


class Author(StrEnum):
    CAMERA = "camera"
    PLAYER = "player"


@dataclass(frozen=True)
class Entry:
    """One line of the timeline. `doubts` are the camera's reasons not to vouch for it."""

    event: Event
    by: Author = Author.PLAYER
    at_seconds: float = 0.0
    doubts: tuple[str, ...] = ()
    picture: str = field(default="", compare=False, repr=False)
    """The name of a stored picture of its cards. It is no part of what the entry says."""


@dataclass(frozen=True)
class Misread:
    """The card that the camera takes for `seen` is `really` another, or is no part of play (None)."""

    seen: Card
    really: Card | None


@dataclass(frozen=True)
class Answered:
    """The players' choice for the question with this key."""

    question: str
    choice: str


Pin = Misread | Answered
"""Something the players said about the pixels. It holds until the hand ends."""


@dataclass(frozen=True)
class Hand:
    """`key` differs for every hand of every match, redeals included."""

    key: str
    seats: int
    dealer: int
    rules: HouseRules = USUAL
    entries: tuple[Entry, ...] = ()
    pins: tuple[Pin, ...] = ()
    camera_memory: str = ""
    """What the tracker wants back after a restart. It is carried over to the next hand."""

    @cached_property
    def deal(self) -> Deal:
        start = Deal.new(self.seats, self.dealer, self.rules)
        return reduce(after, (entry.event for entry in self.entries), start)

    @property
    def outcome(self) -> Outcome | None:
        return outcome(self.deal)

    @property
    def warnings(self) -> tuple[str, ...]:
        """Why the score needs a look before it is banked."""
        doubts = [doubt for entry in self.entries for doubt in entry.doubts]
        counted = self.outcome.warnings if self.outcome else ()
        return tuple(dict.fromkeys([*counted, *doubts, *self._contradictions()]))

    @property
    def sure(self) -> bool:
        return self.outcome is not None and not self.warnings

    def amended(self, keep: int, entries: tuple[Entry, ...]) -> Self:
        """This hand with everything after its first `keep` entries replaced."""
        return replace(self, entries=self.entries[:keep] + entries)

    def _contradictions(self) -> Iterator[str]:
        """Where a correction has made a later entry impossible."""
        deal, corrected = Deal.new(self.seats, self.dealer, self.rules), False
        for entry in self.entries:
            if corrected and (problem := contradiction(deal, entry.event)):
                yield f"the timeline does not add up: {problem.reason}"
            deal, corrected = after(deal, entry.event), corrected or entry.by is Author.PLAYER
