"""The players' answers. A question's key is stored with its answer, and is written and read only here."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from typing import Self, TypeVar

from scorekeeper.match.hand import Answered, Misread, Pin
from scorekeeper.rules.cards import BadCard, Card, parse_card, parse_cards

YES, NO, NOBODY = "yes", "no", "nobody"

T = TypeVar("T")


class Topic(StrEnum):
    """What a question asks. Each says which parts follow it in the key."""

    CARD = "card"
    """Which card this is. The parts are its name as read, and another."""
    HELD = "held"
    """Whether the card with this id was left in a hand."""
    OWNER = "whose"
    """Whose the laid-out card with this id is, with those that came with it."""
    TURN = "who"
    """Whose turn ended with this card, at this time. A turn that goes out has no card in its key."""
    WINNER = "out"
    """Who went out, in the turn that began at this time."""
    DOUBLE = "rummy"
    """Whether this seat went rummy."""
    LAID_UNSEEN = "laid"
    """Who laid these cards while the camera was away."""
    UNDONE = "again"
    """Whether what was undone at this time is in play."""
    LEFT_OUT = "add"
    """Whether these cards belong in the players' own count."""

    def key(self, *parts: object) -> str:
        return ":".join([self, *map(str, parts)])

    @staticmethod
    def of(key: str) -> tuple[str, list[str]]:
        """A key's topic and its parts."""
        topic, *parts = key.split(":")
        return topic, parts


@dataclass(frozen=True)
class Answers:
    """An answer that cannot be read is passed over."""

    choices: dict[str, str]

    @classmethod
    def among(cls, pins: Iterable[Pin]) -> Self:
        return cls({pin.question: pin.choice for pin in pins if isinstance(pin, Answered)})

    def __contains__(self, key: str) -> bool:
        return key in self.choices

    def to(self, key: str) -> str | None:
        return self.choices.get(key)

    @property
    def misreadings(self) -> dict[str, Misread]:
        """By the keys of their questions. Twins may be put right alike."""
        return dict(self._read(Topic.CARD, lambda parts, said: Misread(*map(parse_card, (parts[0], said)))))

    @property
    def sought_in_vain(self) -> Counter[Card]:
        """How often each name has been offered for a card that was then said to be as read."""
        offered = self._values(Topic.CARD, lambda parts, said: (parse_card(parts[1]), said == parts[0]))
        return Counter(card for card, as_read in offered if as_read)

    @property
    def turns(self) -> dict[float, int]:
        """The seat of the turn that ended at each time."""
        return dict(self._values(Topic.TURN, lambda parts, said: (float(parts[-1]), int(said))))

    @property
    def winner(self) -> int | None:
        return [None, *self._values(Topic.WINNER, lambda _, said: int(said))][-1]

    @property
    def laid_unseen(self) -> dict[Card, int]:
        groups = self._values(Topic.LAID_UNSEEN, lambda parts, said: (parse_cards(parts[0]), int(said)))
        return {card: seat for cards, seat in groups for card in cards}

    @property
    def owners(self) -> dict[int, int]:
        """The seat of each laid-out card, by its id."""
        return dict(self._values(Topic.OWNER, lambda parts, said: (int(parts[0]), int(said))))

    @property
    def held(self) -> dict[int, bool]:
        """Whether each card was left in a hand, by its id."""
        return dict(self._values(Topic.HELD, lambda parts, said: (int(parts[0]), said == YES)))

    @property
    def offered(self) -> set[Card]:
        """The cards that the players have been asked to add to their own count."""
        groups = self._values(Topic.LEFT_OUT, lambda parts, _: parse_cards(parts[0]))
        return {card for cards in groups for card in cards}

    def rummy_of(self, seat: int | None) -> bool | None:
        said = self.to(Topic.DOUBLE.key(seat))
        return None if said is None else said == YES

    def _values(self, topic: Topic, read: Callable[[list[str], str], T]) -> list[T]:
        return [value for _, value in self._read(topic, read)]

    def _read(self, topic: Topic, read: Callable[[list[str], str], T]) -> Iterator[tuple[str, T]]:
        for key, said in self.choices.items():
            asked, parts = Topic.of(key)
            with suppress(BadCard, ValueError, IndexError):
                if asked == topic and parts:
                    yield key, read(parts, said)
