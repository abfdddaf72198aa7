"""What was seen to happen on the table, before anyone says whose turn it was.

A side is where an arm came from, as in `vision.tracking.table.sides`.
"""

from dataclasses import dataclass
from enum import StrEnum, auto

from scorekeeper.rules.cards import Card
from vision.tracking.table.sides import degrees_apart
from vision.tracking.table.tuning import GUESS_NATS, SAME_ARM_DEGREES

CardId = int
"""Which physical card it is. Its name is only evidence about it."""

Guesses = tuple[tuple[Card, float], ...]
"""The names that a card may have, best first, each with its cost in nats against the best."""


class NameSource(StrEnum):
    """Where a card's guesses come from."""

    READ = auto()
    CLASHING = auto()
    """Another card in view has the same name, so the guesses go on with the cards that look alike."""
    TOLD = auto()


def is_news(old: Guesses, new: Guesses) -> bool:
    """Whether the evidence has changed enough to be worth explaining the hand again."""
    if old == new:
        return False
    before, now = dict(old), dict(new)
    change = max(abs(before.get(card, GUESS_NATS) - now.get(card, GUESS_NATS)) for card in before | now)
    return change > 1.5 or len(new) == 1


@dataclass(frozen=True)
class TableCards:
    """Some physical cards, and the names that they are read as."""

    ids: frozenset[CardId] = frozenset()
    names: frozenset[Card] = frozenset()

    @classmethod
    def of(cls, event: "Laid") -> "TableCards":
        return cls(frozenset([event.card_id]), frozenset([event.card]))


_NO_CARDS = TableCards()


@dataclass(frozen=True, eq=False)
class Reach:
    """An arm went to the stock, or to the pile without changing its top."""

    seconds: float
    to_stock: bool
    side: float


@dataclass(frozen=True, eq=False)
class NewTop:
    """Another card is on top of the pile: a discard, or the one that a taken card uncovered."""

    seconds: float
    card_id: CardId
    guesses: Guesses
    sides: tuple[float, ...]
    moved: bool
    """No card of this name lay in just this place before."""
    on_old_top: bool
    """The previous top still shows beneath it."""
    weak: bool
    """Only a corner of it has been seen."""
    naming: NameSource = NameSource.READ
    held_nats: float | None = None
    """The cost of taking it for a card in a hand. None if it plainly lies."""

    @property
    def card(self) -> Card:
        return self.guesses[0][0]


@dataclass(frozen=True, eq=False)
class NoTop:
    """The pile's place is bare, or a card lies face down on it."""

    seconds: float
    sides: tuple[float, ...]
    face_down: bool


@dataclass(frozen=True, eq=False)
class Laid:
    """A card came to rest away from the pile."""

    seconds: float
    card_id: CardId
    guesses: Guesses
    sides: tuple[float, ...]
    hidden_since: float
    """Its place has been out of sight since this time, so it may have been laid that early."""
    overlaps: TableCards = _NO_CARDS
    touches: TableCards = _NO_CARDS
    weak: bool = False
    """It may be no card at all, or a passing misreading of another."""
    near_pile: bool = False
    """It may be a discard that missed the pile, or that lies where the pile has been moved to."""
    back_in_place: bool = False
    """It lay just here before it went."""
    naming: NameSource = NameSource.READ
    lies_towards: float = 0.0
    """The side of the pile on which it lies."""
    place: tuple[float, float] | None = None
    """Where it came to rest, which tells the order of a run."""
    degrees: float = 0.0
    """The way that it points, from 0 to 180. Neighbours in one spread point much the same way."""
    replaces: CardId | None = None
    """The wild card that left its meld as this one joined it."""
    held_nats: float | None = None
    """The cost of taking it for a card in a hand. None if it plainly lies."""

    @property
    def card(self) -> Card:
        return self.guesses[0][0]

    def as_discard(self) -> NewTop:
        return NewTop(
            self.seconds, self.card_id, self.guesses, self.sides, moved=True, on_old_top=False, weak=False
        )


def touch(first: Laid, second: Laid) -> bool:
    return first.card_id in second.touches.ids or second.card_id in first.touches.ids


def by_other_arms(first: Laid | NewTop, second: Laid | NewTop) -> bool:
    """Whether both were seen to be laid, and from different sides."""
    apart = (degrees_apart(one, other) for one in first.sides for other in second.sides)
    return min(apart, default=0.0) > 1.5 * SAME_ARM_DEGREES


def overlap(first: Laid | NewTop, second: Laid | NewTop) -> bool:
    if not (isinstance(first, Laid) and isinstance(second, Laid)):
        return False
    return first.card_id in second.overlaps.ids or second.card_id in first.overlaps.ids


@dataclass(frozen=True, eq=False)
class Gone:
    """A card that was laid is not in its place, and no other card covers that."""

    seconds: float
    card_id: CardId
    guesses: Guesses
    certain: bool = True
    """If not, it showed only for a moment, and its place has not been in clear view since."""
    to_pile: bool = False
    """A card of its name has come on top of the pile."""
    among_many: bool = False
    """More cards went with it than anyone takes back."""

    @property
    def card(self) -> Card:
        return self.guesses[0][0]


@dataclass(frozen=True, eq=False)
class Pushed:
    """Tabled cards were slid to another place. `laid` has each as if it had been laid there."""

    seconds: float
    cards: TableCards
    laid: tuple[Laid, ...] = ()


@dataclass(frozen=True, eq=False)
class PileMoved:
    """The discards lie somewhere else."""

    seconds: float


@dataclass(frozen=True, eq=False)
class PileHidden:
    """The top of the pile was out of sight for long enough to hide a discard."""

    seconds: float


@dataclass(frozen=True, eq=False)
class Swept:
    """The cards have left the table."""

    seconds: float


@dataclass(frozen=True, eq=False)
class Away:
    """The camera is back, having seen nothing since `since`. Unless `timed`, it may have been longer."""

    seconds: float
    since: float
    timed: bool = True
    joined: bool = False
    """Nothing of this hand's table was known before."""
    anchored: bool = False
    """Cards of this deal have been seen again."""
    top_stayed: bool = False


TableEvent = Reach | NewTop | NoTop | Laid | Gone | Pushed | PileMoved | PileHidden | Swept | Away


class TableEvents:
    """The events of one hand in order of time. A later look may revise or retract one."""

    def __init__(self) -> None:
        self.all: tuple[TableEvent, ...] = ()

    def add(self, event: TableEvent) -> None:
        self.all = tuple(sorted((*self.all, event), key=lambda each: each.seconds))

    def revise(self, old: TableEvent, new: TableEvent) -> None:
        if old in self.all:
            self.all = tuple(new if event is old else event for event in self.all)

    def retract(self, *gone: TableEvent) -> None:
        if any(event in self.all for event in gone):
            self.all = tuple(event for event in self.all if event not in gone)
