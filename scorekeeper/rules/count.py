"""The count at the end of a hand. Each player has cards or a number, and each card is stored once."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

from scorekeeper.rules.cards import Card, CardOrRank
from scorekeeper.rules.photos import NO_OUTLINE, Outline, PhotoDoubt, check_outline

Numbers = tuple[tuple[int, int], ...]
"""Pairs of a seat and its points."""


class Origin(StrEnum):
    CAMERA = "camera"
    PHOTO = "photo"
    TAP = "tap"
    """It was tapped or typed in."""


class Mark(StrEnum):
    """A word that a player may give in the place of cards or a number."""

    SHOW = "show"
    """The only one that cards may go with, to have it checked."""
    DROP = "drop"
    MIDDLE_DROP = "middle-drop"
    WRONG_SHOW = "wrong-show"
    NEVER_OPENED = "never-opened"


@dataclass(frozen=True)
class Marked:
    seat: int
    mark: Mark


@dataclass(frozen=True)
class Shot:
    """One photo. `number` tells it from the others of the count."""

    number: int = 0
    picture: str = ""
    size: tuple[int, int] = (1, 1)
    mirrored: bool = False
    distant: bool = False


@dataclass(frozen=True)
class SeenInPhoto:
    """What the reader made of one card of a photo. It never changes. `PhotoCard` explains the fields."""

    shot: Shot
    read: Card | None
    sure: bool
    outline: Outline = NO_OUTLINE
    likely: tuple[Card, ...] = ()
    letter: str = ""

    def __post_init__(self) -> None:
        check_outline(self.outline)


@dataclass(frozen=True)
class CountedCard:
    """`card` is None for one in a photo that could not be named, or that the players have taken out."""

    card: CardOrRank | None
    seat: int | None = None
    """Whose it is, if that is known."""
    origin: Origin = Origin.CAMERA
    seen: SeenInPhoto | None = None
    tabled: bool = False
    """It is a meld's or a lay-off's, in a game where those score. Otherwise it was left in hand."""
    pile: int | None = None
    """Cards that were given as lying together have one number."""
    checked: bool = False
    """The players have said what it is."""
    low: bool | None = None
    """For a tabled ace, the players' word on whether it is at the low end of a run."""
    set_aside: bool = False
    """It waits outside the count, as when its player is said to have gone out after all."""
    left_out: bool = False
    """The pack has no copy left for it. `tally` works out this and `doubt`."""
    doubt: PhotoDoubt | None = None

    @property
    def counted_as(self) -> Card | None:
        return None if self.set_aside or self.left_out else self.card


@dataclass(frozen=True)
class SeatCards:
    """Some cards of one seat."""

    seat: int
    cards: tuple[CardOrRank, ...]


@dataclass(frozen=True, init=False)
class Counted:
    """What the players were left with. `cards` is a short way to give `items` with no owner."""

    __match_args__ = ("cards",)

    items: tuple[CountedCard, ...] = ()
    numbers: Numbers = ()
    """For those who added up in hand."""
    set_aside: Numbers = ()
    """Numbers whose players have cards now, or went out. Each comes back when that stops being so."""
    marks: tuple[Marked, ...] = ()

    def __init__(
        self,
        cards: Iterable[Card] = (),
        numbers: Numbers = (),
        *,
        items: Iterable[CountedCard] = (),
        set_aside: Numbers = (),
        marks: tuple[Marked, ...] = (),
    ) -> None:
        object.__setattr__(self, "items", (*items, *map(CountedCard, cards)))
        object.__setattr__(self, "numbers", numbers)
        object.__setattr__(self, "set_aside", set_aside)
        object.__setattr__(self, "marks", marks)

    @cached_property
    def owned(self) -> tuple[tuple[Card, int | None], ...]:
        """Each card that is counted as held, with its seat."""
        return tuple(
            (card, each.seat) for each in self.items if (card := each.counted_as) and not each.tabled
        )

    @cached_property
    def cards(self) -> tuple[Card, ...]:
        """The cards that are counted as held."""
        return tuple(card for card, _ in self.owned)

    @property
    def owners(self) -> tuple[SeatCards, ...]:
        seats = sorted({seat for _, seat in self.owned if seat is not None})
        return tuple(SeatCards(seat, self.cards_of(seat)) for seat in seats)

    @property
    def tabled(self) -> tuple[SeatCards, ...]:
        """The tabled cards, as they were given together."""
        piles: dict[tuple[int, int | None], list[Card]] = {}
        for each in self.items:
            if (card := each.counted_as) and each.tabled and each.seat is not None:
                piles.setdefault((each.seat, each.pile), []).append(card)
        return tuple(SeatCards(seat, tuple(cards)) for (seat, _), cards in piles.items())

    @property
    def every_card(self) -> tuple[Card, ...]:
        """The cards that are counted, whether held or tabled."""
        return tuple(card for each in self.items if (card := each.counted_as))

    @property
    def seats_given(self) -> frozenset[int]:
        """The seats that have a number, a mark or a counted card."""
        with_cards = (each.seat for each in self.items if each.counted_as and each.seat is not None)
        return frozenset(with_cards).union(dict(self.numbers), (each.seat for each in self.marks))

    def mark_of(self, seat: int | None) -> Mark | None:
        return next((each.mark for each in self.marks if each.seat == seat), None)

    def marking(self, seat: int, mark: Mark) -> "Counted":
        return replace(self, marks=(*self.marks, Marked(seat, mark)))

    def cards_of(self, seat: int | None) -> tuple[Card, ...]:
        return tuple(card for card, owner in self.owned if owner == seat)

    def with_owned(self, owned: Iterable[tuple[Card, int | None]]) -> "Counted":
        """Replace all the count's cards with these, each given with its seat as the camera knows it."""
        return replace(self, items=tuple(CountedCard(card, seat) for card, seat in owned))

    def adding(
        self, cards: Iterable[Card], seat: int | None = None, origin: Origin = Origin.TAP
    ) -> "Counted":
        """Add cards that are held."""
        return replace(self, items=(*self.items, *(CountedCard(card, seat, origin) for card in cards)))

    def tabling(self, piles: Iterable[Iterable[Card]], seat: int) -> "Counted":
        """Add cards that are tabled, in the groups in which they were given."""
        numbered = enumerate(piles, self.next_pile)
        cards = (
            CountedCard(card, seat, Origin.TAP, tabled=True, pile=n) for n, pile in numbered for card in pile
        )
        return replace(self, items=(*self.items, *cards))

    @property
    def next_pile(self) -> int:
        return 1 + max((each.pile for each in self.items if each.pile is not None), default=-1)
