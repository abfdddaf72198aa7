"""What can happen to a match. A stored match is a list of these, which only ever grows."""

from dataclasses import dataclass, replace

from scorekeeper.match.hand import Author, Entry, Hand, Pin
from scorekeeper.match.match import Details, Match, Result
from scorekeeper.rules.goal import Goal
from scorekeeper.rules.house_rules import HouseRules
from scorekeeper.rules.photos import Photo

_FORMAT = 4
"""A change that can bring a player back names its format, since format 3 seated them otherwise."""


@dataclass(frozen=True)
class Began:
    """The match as it stood when it was started or imported, with the `history` that it came with."""

    match: Match
    history: tuple[str, ...] = ()


@dataclass(frozen=True)
class Continued:
    """An import brought this later state of the match. Unlike `Began`, it can be undone."""

    match: Match
    history: tuple[str, ...] = ()


@dataclass(frozen=True)
class Amended:
    """The present hand keeps its first `keep` entries, then has these. Its pins become `pins`."""

    keep: int
    entries: tuple[Entry, ...]
    pins: tuple[Pin, ...]
    by: Author = Author.PLAYER
    doubts: tuple[str, ...] | None = None
    """The hand's doubts from now on, if they change."""
    photos: tuple[Photo, ...] | None = None
    """Its photos of format 3 from now on, if they change."""
    dealer: int | None = None
    """Its dealer from now on, if the camera has mended the names."""

    def applied_to(self, hand: Hand) -> Hand:
        hand = hand if self.dealer is None else replace(hand, dealer=self.dealer)
        doubts = hand.doubts if self.doubts is None else self.doubts
        photos = hand.photos if self.photos is None else self.photos
        return replace(hand.amended(self.keep, self.entries), pins=self.pins, doubts=doubts, photos=photos)


@dataclass(frozen=True)
class Banked:
    """The hand goes on the sheet and the next begins. After a void hand the same dealer deals."""

    result: Result


@dataclass(frozen=True)
class Redealt:
    """A deal in which nothing was played is dropped, and leaves no line on the sheet."""


@dataclass(frozen=True)
class Seated:
    """The same players in other seats keep the hand; with a leaver or a joiner it starts afresh."""

    players: tuple[str, ...]
    dealer: int
    dealer_is_a_guess: bool = False


@dataclass(frozen=True)
class Agreed:
    """The goal, and the rules for this hand and later ones."""

    goal: Goal
    rules: HouseRules
    format: int = _FORMAT


@dataclass(frozen=True)
class Handicapped:
    """The player's starting score becomes `points`."""

    player: str
    points: int


@dataclass(frozen=True)
class BoughtBack:
    """A player who is knocked out comes back, on the highest total still playing."""

    player: str
    format: int = _FORMAT


@dataclass(frozen=True)
class Corrected:
    """A new result for a row of the sheet, counted from 0."""

    row: int
    result: Result
    format: int = _FORMAT


@dataclass(frozen=True)
class Confirmed:
    """A row that was waiting goes into the totals."""

    row: int


@dataclass(frozen=True)
class Described:
    """The match's group, note and date become these."""

    details: Details


@dataclass(frozen=True)
class Undone:
    pass


@dataclass(frozen=True)
class Redone:
    pass


Undoable = (
    Continued
    | Amended
    | Banked
    | Redealt
    | Seated
    | Agreed
    | Handicapped
    | BoughtBack
    | Corrected
    | Confirmed
    | Described
)
Change = Began | Undoable | Undone | Redone
