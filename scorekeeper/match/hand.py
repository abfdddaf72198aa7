"""The record of one hand: its entries, who made them, and what the players told the camera."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import Self

from scorekeeper.rules.cards import Card
from scorekeeper.rules.count import Counted
from scorekeeper.rules.deal import Deal, Phase, after
from scorekeeper.rules.events import Event, Scored, Turn
from scorekeeper.rules.games import outcome
from scorekeeper.rules.house_rules import HouseRules, NextDealer
from scorekeeper.rules.outcomes import Outcome
from scorekeeper.rules.photographed import doubt_words, with_format_3_photos
from scorekeeper.rules.photos import Photo
from scorekeeper.rules.referee import contradiction
from scorekeeper.rules.rulings import LET_IT_STAND, foul_key, fouls_to_rule_on

OPEN_FOUL = "a foul was neither taken back nor allowed"
OPEN_DOUBLE = "the camera did not see whether this was a rummy, which scores double"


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
    unruled: bool = False
    """A player's correction has made its turn a foul, which is no ruling that the foul may stand."""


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

DOUBLE_ASKED = Answered("double", "asked")
"""The record cannot tell whether the hand is a rummy, and the players have not said yet."""


@dataclass(frozen=True)
class EnteredFoul:
    """A foul in the entry at `position`. It is open until it leaves the record, or is let stand."""

    key: str
    position: int
    seat: int
    cards: tuple[Card, ...]
    reason: str


@dataclass(frozen=True)
class Hand:
    """The record of one hand. `deal` is the state of the cards that follows from it.

    `key` differs for every hand of every match, redeals included.
    """

    key: str
    seats: int
    dealer: int
    rules: HouseRules
    entries: tuple[Entry, ...] = ()
    pins: tuple[Pin, ...] = ()
    camera_memory: str = ""
    """What the tracker wants back after a restart. It is carried over to the next hand."""
    doubts: tuple[str, ...] = ()
    """The camera's doubts about the whole hand, which the edit of one entry does not clear."""
    reopened: bool = field(default=False, compare=False)
    """Undo has brought it back after it was banked or redealt, so its cards may have left the table."""
    photos: tuple[Photo, ...] = ()
    """Format 3 stored the photos of a count here. The first change to the count moves them into it."""
    dealer_is_a_guess: bool = False
    """Nobody said who dealt the match's first hand, so the dealer tells nothing of who sits where."""

    def steps(self) -> Iterator[tuple[Deal, Entry, Deal]]:
        """Yield each entry, between the state of the deal before it and the state after it."""
        before = Deal.new(self.seats, self.dealer, self.rules)
        for entry in self.entries:
            following = after(before, entry.event)
            yield before, entry, following
            before = following

    @cached_property
    def deal(self) -> Deal:
        """The state of the deal after the last entry."""
        states = [state for _, _, state in self.steps()]
        return states[-1] if states else Deal.new(self.seats, self.dealer, self.rules)

    @cached_property
    def count(self) -> Counted:
        return with_format_3_photos(self.deal.count, self.photos) if self.photos else self.deal.count

    @property
    def double_is_open(self) -> bool:
        return DOUBLE_ASKED in self.pins and self.deal.winner is not None and not self.deal.rummy

    @property
    def outcome(self) -> Outcome | None:
        return outcome(self.deal)

    @property
    def under_way(self) -> bool:
        """Whether anything has been played or scored."""
        return any(isinstance(entry.event, Turn | Scored) for entry in self.entries)

    @property
    def warnings(self) -> tuple[str, ...]:
        """Why the score needs a look before it is banked."""
        doubts = [doubt for entry in self.entries for doubt in entry.doubts]
        counted = self.outcome.warnings if self.outcome else ()
        if self.outcome:
            doubts += doubt_words(self.count.items).values()
        if self.double_is_open:
            doubts.append(OPEN_DOUBLE)
        # Throwing back a taken card, the one foul of a single card, cannot change a score.
        if any(len(foul.cards) != 1 for foul in self.open_fouls):
            doubts.append(OPEN_FOUL)
        return tuple(dict.fromkeys([*counted, *doubts, *self.doubts, *self._contradictions()]))

    @cached_property
    def fouls(self) -> tuple[EnteredFoul, ...]:
        """The fouls that are the table's to rule on, since no player has entered them as allowed."""
        found = []
        for position, (deal, entry, _) in enumerate(self.steps()):
            turn = entry.event
            if isinstance(turn, Turn) and turn.stands and (entry.by is Author.CAMERA or entry.unruled):
                for problem in fouls_to_rule_on(deal, turn):
                    key = foul_key(turn.seat, problem.cards)
                    found.append(EnteredFoul(key, position, turn.seat, problem.cards, problem.reason))
        return tuple(found)

    @property
    def open_fouls(self) -> tuple[EnteredFoul, ...]:
        return tuple(foul for foul in self.fouls if Answered(foul.key, LET_IT_STAND) not in self.pins)

    @cached_property
    def count_is_tapped(self) -> bool:
        """Whether the players have made or changed the count. Naming the winner only carries it over."""
        tapped = False
        for deal, entry, _ in self.steps():
            event = entry.event
            recounts = isinstance(event, Counted) or (isinstance(event, Scored) and event.count != deal.count)
            tapped = (tapped and deal.phase is Phase.OUT) or (recounts and entry.by is Author.PLAYER)
        return tapped and self.deal.phase is Phase.OUT

    @property
    def sure(self) -> bool:
        return self.outcome is not None and not self.warnings

    def next_dealer(self, winner: int | None) -> int:
        """The seat that deals after this hand. With no `winner` it is void, and is dealt again."""
        if winner is None:
            return self.dealer
        if self.rules.next_dealer is NextDealer.WINNER:
            return winner
        return ((winner if self.rules.next_dealer is NextDealer.LOSER else self.dealer) + 1) % self.seats

    def followed_by(self, key: str, dealer: int) -> "Hand":
        """The next hand at the same table."""
        return Hand(key, self.seats, dealer, self.rules, dealer_is_a_guess=self.dealer_is_a_guess)

    def amended(self, keep: int, entries: tuple[Entry, ...]) -> Self:
        """This hand with everything after its first `keep` entries replaced."""
        return replace(self, entries=self.entries[:keep] + entries)

    def _contradictions(self) -> Iterator[str]:
        """Where a correction has made a later entry impossible."""
        corrected = False
        for deal, entry, _ in self.steps():
            if corrected and (problem := contradiction(deal, entry.event)):
                yield f"the timeline does not add up: {problem.reason}"
            corrected = corrected or entry.by is Author.PLAYER
