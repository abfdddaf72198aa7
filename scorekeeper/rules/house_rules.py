"""The points on which tables differ. docs/reference/rules.md explains each."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from scorekeeper.rules.cards import ACE, DECK, JOKER, KING, SUIT_WORDS, Card
from scorekeeper.rules.contracts import MOST_CONTRACTS, Contract
from scorekeeper.rules.refusal import Refusal

ACE_POINTS = (1, 10, 11, 15, 20)
ACE_POINTS_IN_500 = (1, 5, 10, 11, 15)
JOKERS_A_DECK = 4

SPANS = {
    "decks": range(1, 4),
    "jokers": range(13),
    "wild_rank": range(ACE, KING + 1),
    "wild_points": range(51),
    "deal": range(3, 16),
    "knock": range(11),
    "undercut_bonus": range(101),
    "gin_bonus": range(101),
    "big_gin_bonus": range(101),
    "game_bonus": range(1001),
    "box_bonus": range(101),
    "opening": range(61),
    "unopened_points": range(501),
    "buy_in_points": range(101),
    "first_drop": range(201),
    "middle_drop": range(201),
    "cap": range(1, 201),
}
"""What each rule that is a number may be."""


class GameName(StrEnum):
    RUMMY = "rummy"
    ROMME = "romme"
    KALOOKI = "kalooki"
    INDIAN = "indian"
    GIN = "gin"
    CONTRACT = "contract"
    FIVE_HUNDRED = "500"
    PAD = "pad"


class EmptyStock(StrEnum):
    """What happens when the stock runs out."""

    SHUFFLE = "shuffle"
    TURN_OVER = "turn_over"
    END_HAND = "end_hand"


class Scoring(StrEnum):
    COLLECT = "collect"
    """Points are won, and the highest total wins."""
    PENALTY = "penalty"
    """Points are charged, and the lowest total wins."""


class Naturals(StrEnum):
    """How many of a meld's cards must stand for themselves."""

    ONE = "one"
    MOST = "most"


class Values(StrEnum):
    FACE = "face"
    SIMPLE = "simple"
    """Two to nine count 5."""


class NextDealer(StrEnum):
    ALTERNATE = "alternate"
    WINNER = "winner"
    LOSER = "loser"


@dataclass(frozen=True)
class HouseRules:
    """The defaults are those of basic Rummy. Another game starts from its `usual` rules."""

    many_melds_to_go_out: bool = True
    out_without_discard: bool = True
    discard_taken_card_to_go_out: bool = True
    many_melds_a_turn: bool = False
    meld_before_laying_off: bool = False
    ace_high_too: bool = False
    ace_points: int = 1
    empty_stock: EmptyStock = EmptyStock.SHUFFLE
    game: GameName = GameName.RUMMY
    scoring: Scoring = Scoring.COLLECT
    knockout: bool = False
    decks: int = 1
    jokers: int = 0
    """In all the decks together."""
    wild_rank: int | None = None
    wild_points: int = 15
    naturals: Naturals = Naturals.ONE
    swap_wilds: bool = True
    repeat_suits: bool = True
    deal: int | None = None
    """Cards to each player. With None, it goes by the number of players."""
    values: Values = Values.FACE
    knock: int | None = None
    """The most deadwood to knock with. With None, melds are laid in play and nobody knocks."""
    oklahoma: bool = False
    spades_double: bool = False
    undercut_bonus: int = 25
    gin_bonus: int = 25
    big_gin_bonus: int = 31
    game_bonus: int = 100
    box_bonus: int = 25
    opening: int = 0
    """The least that a player's first melds must be worth."""
    unopened_points: int | None = None
    """The flat charge for a loser who never opened. With None, their cards are counted."""
    buy_in_points: int = 0
    ace_up_needs_gin: bool = True
    next_dealer: NextDealer = NextDealer.ALTERNATE
    first_drop: int = 20
    middle_drop: int = 40
    cap: int = 80
    contracts: tuple[Contract, ...] = ()
    """One for each hand, in a game that has them."""

    def __post_init__(self) -> None:
        *lower, highest = ACE_POINTS_IN_500 if self.game is GameName.FIVE_HUNDRED else ACE_POINTS
        if self.ace_points not in (*lower, highest):
            choices = f"{', '.join(map(str, lower))} or {highest}"
            raise Refusal(f"an ace is worth {choices} points, not {self.ace_points!r}")
        for key, span in SPANS.items():
            if (value := getattr(self, key)) is not None and value not in span:
                raise Refusal(f"{key} is from {span[0]} to {span[-1]}, not {value!r}")
        if self.jokers > JOKERS_A_DECK * self.decks:
            most = JOKERS_A_DECK * self.decks
            raise Refusal(
                f"each deck brings up to {JOKERS_A_DECK} jokers: play with 0 to {most}, or more decks"
            )
        if len(self.contracts) > MOST_CONTRACTS or (self.game is GameName.CONTRACT and not self.contracts):
            raise Refusal(f"the list of contracts has 1 to {MOST_CONTRACTS} hands")
        if self.knockout and self.scoring is not Scoring.PENALTY:
            raise Refusal("players are knocked out only where points count against them (scoring=penalty)")

    def __hash__(self) -> int:
        # The tracker's caches hash the rules millions of times, so a few fields stand for all.
        return self.decks + 4 * self.jokers + 64 * self.ace_high_too + 128 * (self.wild_rank or 0)

    @cached_property
    def plain_pack(self) -> bool:
        """One of each of the 52 cards, and none wild."""
        return self.decks == 1 and not self.jokers and self.wild_rank is None

    @cached_property
    def pack(self) -> tuple[Card, ...]:
        """Every card in play, as many times as it is there."""
        return DECK * self.decks + (JOKER,) * self.jokers

    @property
    def melds_come_first(self) -> bool:
        """Whether a player needs a meld of their own before laying off."""
        return self.meld_before_laying_off or self.opening > 0

    def copies(self, card: Card) -> int:
        return self.jokers if card is JOKER else self.decks if card.suit else self.decks * len(SUIT_WORDS)

    def is_wild(self, card: Card) -> bool:
        return card is JOKER or card.rank == self.wild_rank


USUAL = HouseRules()
BY_THE_BOOK = HouseRules(
    many_melds_to_go_out=False, out_without_discard=False, discard_taken_card_to_go_out=False
)
