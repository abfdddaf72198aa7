"""What the tracker tells whoever keeps the match."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from models.arrays import Floats
from scorekeeper.match.changes import Amended
from scorekeeper.match.hand import Author, Entry, Hand
from scorekeeper.rules.cards import Card
from scorekeeper.rules.events import Turn


@dataclass(frozen=True)
class Choice:
    """One answer to a question: a label, or else a seat to be shown by its player's name."""

    key: str
    label: str = ""
    seat: int | None = None
    card: Card | None = None
    """The name that it gives to the card in question."""
    adds: tuple[Card, ...] = ()
    """The cards that it adds to the players' own count."""


@dataclass(frozen=True)
class Question:
    """Answered by pinning `Answered(key, choice.key)`. The first choice holds meanwhile.

    `card` is the name of the one that it is about, and `card_id` says which of that name.
    """

    key: str
    text: str
    choices: tuple[Choice, ...]
    card: Card | None = None
    card_id: int | None = None


@dataclass(frozen=True)
class Foul:
    """A broken rule. `cards` is the whole offending group.

    It is `open` while it lies on the table. Pinning `Answered(key, LET_IT_STAND)` accepts it, and
    pinning a `Misread` or taking the cards back clears it.
    """

    key: str
    seat: int
    cards: tuple[Card, ...]
    reason: str
    at_seconds: float
    open: bool = True


@dataclass(frozen=True)
class Amendment:
    """Keep the hand's first `keep` entries, and replace the rest with these."""

    keep: int
    entries: tuple[Entry, ...]
    doubts: tuple[str, ...] | None = None
    """The doubts about the whole hand from now on, if they change."""
    dealer: int | None = None
    """The dealer, if the players' word has shown that it was another."""

    def as_change(self, hand: Hand) -> Amended:
        return Amended(self.keep, self.entries, hand.pins, Author.CAMERA, self.doubts, dealer=self.dealer)


@dataclass(frozen=True)
class Report:
    """The tracker's view of the hand that it was shown. It is stale once that hand has changed."""

    amendment: Amendment | None = None
    in_progress: Turn | None = None
    """The melds and lay-offs of the turn being played, which are not entered yet."""
    question: Question | None = None
    fouls: tuple[Foul, ...] = ()
    """Every foul of this hand so far."""
    notices: tuple[str, ...] = ()
    seat_degrees: tuple[float | None, ...] = ()
    """Where each seat was learned to be, clockwise from the top of the picture."""
    cut: tuple[Card, ...] = ()
    """Before a deal, the cards of what looks like a cut for dealer."""
    next_deal: bool = False
    """A new deal is on the table. Bank this hand, or void it if it has no winner, and start the next."""
    camera_memory: str = ""
    outlines: Mapping[Card, Floats] = field(default_factory=dict)
    """Where the cards at rest on the table are, in pixels. Stored pictures show nothing else."""
    asked_about: Floats | None = None
    """The outline of the one card that the question is about, if it is in view. Two may share a name."""
    shared_names: frozenset[str] = frozenset()
    """The corrected names that several cards have been read as. Nothing may be learned from those."""
    told: frozenset[int] = frozenset()
    """The ids of this hand's sightings that may be named, though they did not plainly lie."""

    def applied_to(self, hand: Hand) -> Hand:
        if self.amendment:
            hand = self.amendment.as_change(hand).applied_to(hand)
        same = self.camera_memory == hand.camera_memory
        return hand if same else replace(hand, camera_memory=self.camera_memory)
