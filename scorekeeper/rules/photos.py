"""A photo as it was read: each card in it, and its doubt."""

from dataclasses import dataclass
from enum import StrEnum
from typing import assert_never

from scorekeeper.rules.cards import Card
from scorekeeper.rules.refusal import Refusal

Outline = tuple[tuple[int, int], ...]
NO_OUTLINE: Outline = ((0, 0),) * 4


def check_outline(outline: Outline) -> None:
    if len(outline) != len(NO_OUTLINE):
        raise Refusal("a card's outline has four corners")


class PhotoDoubt(StrEnum):
    """Why one card of a photo needs a look."""

    UNCLEAR = "unclear"
    LETTER = "letter"
    """It is clear, but its letter stands for different ranks in different decks."""
    UNKNOWN = "unknown"
    JOKER = "joker"
    """The rules have none."""
    COPY = "copy"
    """The photo shows more of this card than the rules have."""
    ELSEWHERE = "elsewhere"
    """Another photo shows it too, or the count has it already."""
    MENDED = "mended"
    """It took its name from a correction that was made to the photo that this one replaced."""


@dataclass(frozen=True)
class PhotoCard:
    """`read` is the reader's name for it, and `card` the players'. None is no name, or no card."""

    read: Card | None
    sure: bool
    card: Card | None
    pile: int = 0
    """Cards that lie together have one number."""
    outline: Outline = NO_OUTLINE
    """Its corners in the stored picture, from that of its index along a short side."""
    counted: bool = False
    doubt: PhotoDoubt | None = None
    settled: tuple[PhotoDoubt, ...] = ()
    """The doubts that the players have answered."""
    letter: str = ""
    """What is printed on it, if all that is in doubt is the rank that this stands for."""
    seat: int | None = None
    """In format 3, whom the players gave it to, if not the photo's player."""
    likely: tuple[Card, ...] = ()
    """The reader's likeliest names for it."""

    def __post_init__(self) -> None:
        check_outline(self.outline)


@dataclass(frozen=True)
class Photo:
    """Only format 3 set `seat`, `dropped` and `tabled`, since it stored photos beside the count."""

    cards: tuple[PhotoCard, ...]
    picture: str = ""
    size: tuple[int, int] = (1, 1)
    seat: int | None = None
    mirrored: bool = False
    distant: bool = False
    dropped: bool = False
    """It is out of the count, and is kept only for its corrections."""
    tabled: bool = False
    """It shows melds and lay-offs that score, and not cards that are held."""

    @property
    def piles(self) -> tuple[tuple[Card, ...], ...]:
        """The counted cards that lie together."""
        piles: dict[int, list[Card]] = {}
        for shown in self.cards:
            if shown.card and shown.counted:
                piles.setdefault(shown.pile, []).append(shown.card)
        return tuple(map(tuple, piles.values()))

    @property
    def warnings(self) -> tuple[str, ...]:
        return tuple(words for card in self.cards if (words := self.warning(card)))

    def warning(self, shown: PhotoCard) -> str | None:
        """The words for one card's doubt."""
        name, closer = shown.card or shown.read, ": move closer" if self.distant else ""
        match shown.doubt:
            case None:
                return None
            case PhotoDoubt.UNCLEAR:
                return f"the photo does not show {name} clearly{closer}"
            case PhotoDoubt.LETTER:
                return (
                    f"{shown.letter} is a jack in some decks and a queen in others, and is taken for {name}"
                )
            case PhotoDoubt.UNKNOWN:
                return f"a card in the photo could not be named, and is not counted{closer}"
            case PhotoDoubt.JOKER:
                return "a joker was seen and is not counted, since the rules have none"
            case PhotoDoubt.COPY if (alike := sum(other.card == name for other in self.cards)) > 2:
                return f"{alike} cards in the photo look like {name} and this one is not counted"
            case PhotoDoubt.COPY:
                return f"two cards in the photo look like {name} and the second was seen and is not counted"
            case PhotoDoubt.ELSEWHERE if shown.counted:
                return f"{name} is in the count already, and is counted again"
            case PhotoDoubt.ELSEWHERE:
                return f"{name} is in the count already, and is not counted again"
            case PhotoDoubt.MENDED if shown.card:
                return f"the photo reads {shown.read}, which was corrected to {shown.card} before"
            case PhotoDoubt.MENDED:
                return f"the photo reads {shown.read}, which was removed before and is not counted"
            case _:
                assert_never(shown.doubt)
