"""What the page, the command line and the store ask of a game."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Protocol

from scorekeeper.rules.cards import Card
from scorekeeper.rules.contracts import Contract
from scorekeeper.rules.count import Mark
from scorekeeper.rules.deal import Deal, cards_dealt
from scorekeeper.rules.games.options import Option, Value
from scorekeeper.rules.goal import Goal
from scorekeeper.rules.house_rules import HouseRules, Scoring
from scorekeeper.rules.outcomes import Outcome, ScoredGroup
from scorekeeper.rules.refusal import Refusal

MOST_POINTS_HELD = 200
"""Above anything that one player can hold by the usual rules: eleven cards, four of them aces at 15."""
MOST_POINTS_A_HAND = 10_000
"""It leaves room for the score pad's games, such as Canasta."""


@dataclass(frozen=True)
class EndingWords:
    """The words for ending a hand."""

    does: str
    did: str
    all_at_once: str
    """What a deal's `rummy` is called. It is empty where going out in one turn is nothing special."""
    doubles: bool
    """Whether that doubles the hand."""


@dataclass(frozen=True)
class EndOfHandInputs:
    """What the end of a hand needs from the players."""

    ender: EndingWords | None
    """With None, nobody has to be named."""
    number: str
    """What a player's number is called. It is from `lowest` to `highest`."""
    lowest: int = 0
    highest: int = MOST_POINTS_HELD
    cards: bool = True
    by_seat: bool = False
    """It matters whose each card is."""
    everyone: bool = False
    """Whoever ended the hand gives cards or a number too."""
    tabled: bool = False
    upcard: bool = False
    scores_each: bool = False
    """Each player has a score of their own for a hand, and not the winner alone."""
    held_suits: bool = False
    """The suits of the cards that are held change the score."""
    cut: bool = False
    """A card is cut after the deal, and makes its rank wild. It is kept as the deal's `upcard`."""
    marks: tuple[Mark, ...] = ()
    """The words that a player may give in the place of cards or a number."""

    def number_problem(self, points: int) -> str | None:
        """Why one player cannot have this number; None if they can."""
        what = "a player's score is" if self.lowest < 0 else "a player's cards add up to"
        if self.lowest <= points <= self.highest:
            return None
        return f"{what} between {self.lowest:,} and {self.highest:,} points, not {points:,}"


@dataclass(frozen=True)
class Bonus:
    """Points that are added when the match is over."""

    player: str
    name: str
    points: int


@dataclass(frozen=True)
class GoalWhen:
    """A goal to suggest while the rules have all these values."""

    rules: Mapping[str, Value]
    goal: Goal

    def applies_to(self, rules: HouseRules) -> bool:
        return all(getattr(rules, key) == value for key, value in self.rules.items())


@dataclass(frozen=True)
class ShowVerdict:
    """The verdict on a whole hand that is held, and how it was arranged."""

    valid: bool
    words: str
    arrangement: tuple[ScoredGroup, ...] = ()


class Game(Protocol):
    """A game subclasses this, and so has the answers that most games give."""

    title: str
    summary: str
    seats: range
    usual: HouseRules
    presets: Mapping[str, HouseRules]
    options: tuple[Option, ...]
    """The rules that a table may change."""
    by_camera: bool
    """Whether its turns can be followed."""
    other_goals: tuple[GoalWhen, ...] = ()
    """The first that applies is suggested in the place of the `target`."""

    def target(self, players: int) -> int:
        """The total that is suggested."""

    def end_of_hand(self, rules: HouseRules) -> EndOfHandInputs: ...

    def outcome(self, deal: Deal) -> Outcome | None:
        """The score as counted so far; None until the hand has ended."""

    def explained(self, rules: HouseRules, players: int) -> Iterator[tuple[str, str]]:
        """The rules of one hand in plain words, each under its heading."""

    def reminder(self, deal: Deal) -> str | None:
        """What the table should keep in mind during this deal."""
        return None

    def contract(self, rules: HouseRules, hands_played: int) -> Contract | None:
        """What the next hand deals and asks for, in a game where each hand differs."""
        return None

    def meld_rules(self, deal: Deal) -> HouseRules:
        """The rules by which a meld is judged in this deal."""
        return deal.rules

    def judged(self, deal: Deal, held: Sequence[Card]) -> ShowVerdict | None:
        """Say whether these cards are a valid show. Returns None in a game that has no shows."""
        return None

    def fewest_decks(self, players: int) -> int:
        return 1

    def deal_size(self, rules: HouseRules, players: int) -> int | None:
        return cards_dealt(players, rules)

    def lowest_wins(self, rules: HouseRules) -> bool:
        return rules.scoring is Scoring.PENALTY

    def bonuses(
        self, rules: HouseRules, winners: tuple[str, ...], scores: Mapping[str, tuple[int, ...]]
    ) -> Iterator[Bonus]:
        """`scores` has each player's score for every hand that was not void."""
        return iter(())

    def fitted(self, rules: HouseRules, players: int) -> HouseRules:
        """The rules, with the decks that so many players need. Raises `Refusal` if they cannot play so."""
        if players not in self.seats:
            many = f"{self.seats[0]} to {self.seats[-1]}" if len(self.seats) > 1 else self.seats[0]
            raise Refusal(f"{self.title} is for {many} players, not {players}")
        keys = {option.key for option in self.options}
        for key in (field.name for field in fields(rules) if field.name not in keys):
            if getattr(rules, key) != getattr(self.usual, key):
                raise Refusal(f"{key} is no rule of {self.title}")
        if rules.decks < (decks := self.fewest_decks(players)):
            rules = replace(
                rules, decks=decks, jokers=rules.jokers + self.usual.jokers * (decks - rules.decks)
            )
        size = self.deal_size(rules, players) or 0
        if size * players + 1 >= len(rules.pack):
            most = (len(rules.pack) - 2) // players
            raise Refusal(
                f"a deal of {size} to {players} players leaves no stock: deal up to {most}, or add a deck"
            )
        return rules
