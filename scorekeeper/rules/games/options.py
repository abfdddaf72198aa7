"""Each rule that a table may change: its key, its words and its values. `--rule` and the page read these."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from scorekeeper.rules.cards import RANK_NAMES
from scorekeeper.rules.contracts import CONTRACTS_WRITTEN, Contract, parse_contracts
from scorekeeper.rules.house_rules import ACE_POINTS, SPANS, EmptyStock, Naturals, Scoring, Values
from scorekeeper.rules.refusal import Refusal

Value = bool | int | str | tuple[Contract, ...] | None

_OTHER_SPELLINGS = {"true": "yes", "on": "yes", "false": "no", "off": "no"}


@dataclass(frozen=True)
class RuleChoice:
    value: Value
    word: str
    """As it is written after `--rule KEY=`."""
    label: str


_SWITCH = (RuleChoice(True, "yes", "Yes"), RuleChoice(False, "no", "No"))


@dataclass(frozen=True)
class Option:
    """`key` is a field of `HouseRules`. It takes one of `choices`, or a number in `span`."""

    key: str
    topic: str
    label: str
    choices: tuple[RuleChoice, ...] = _SWITCH
    span: range | None = None
    idle_with: Mapping[str, Value] = field(default_factory=dict)
    """While other rules have all these values, this one changes nothing, and the page leaves it out."""

    @property
    def words(self) -> str:
        """All that may be written for it."""
        numbers = [f"{self.span[0]} to {self.span[-1]}"] if self.span else []
        return ", ".join([*numbers, *(choice.word for choice in self.choices)])

    def value_of(self, text: str) -> Value:
        word = text.strip().lower()
        for choice in self.choices:
            if choice.word.lower() == _OTHER_SPELLINGS.get(word, word):
                return choice.value
        if word in map(str, self.span or ()):
            return int(word)
        raise Refusal(f"{self.key} cannot be {text[:40]!r}: choose from {self.words}")


class ContractList(Option):
    """The page draws it as a table that can be edited."""

    @property
    def words(self) -> str:
        return CONTRACTS_WRITTEN

    def value_of(self, text: str) -> Value:
        return parse_contracts(text)


def number(key: str, topic: str, label: str, **idle_with: Value) -> Option:
    return Option(key, topic, label, (), SPANS[key], idle_with)


def numbers(values: Iterable[int]) -> tuple[RuleChoice, ...]:
    return tuple(RuleChoice(value, str(value), str(value)) for value in values)


def named(labels: Mapping[str, str]) -> tuple[RuleChoice, ...]:
    return tuple(RuleChoice(value, str(value), label) for value, label in labels.items())


# The headings under which the page lists the rules.
POINTS = "Scoring"
CARDS = "The cards"
PLAY = "Play"

_NO_WILDS: dict[str, Value] = {"jokers": 0, "wild_rank": None}
_RANKS = tuple(RuleChoice(rank, name, name) for rank, name in enumerate(RANK_NAMES, 1))

SCORING = Option(
    "scoring",
    POINTS,
    "The losers' cards",
    named(
        {
            Scoring.COLLECT: "Go to the winner: highest wins",
            Scoring.PENALTY: "Count against them: lowest wins",
        }
    ),
)
KNOCKOUT = Option(
    "knockout", POINTS, "Knock-out: whoever reaches the total is out", idle_with={"scoring": Scoring.COLLECT}
)
BUY_IN = number("buy_in_points", POINTS, "Points added on buying back in", knockout=False)
UNOPENED = Option(
    "unopened_points",
    POINTS,
    "A loser who never opened pays",
    (RuleChoice(None, "cards", "For their cards"),),
    SPANS["unopened_points"],
)
OPENING = number("opening", PLAY, "The least that first melds must be worth")
ACE_WORTH = Option("ace_points", POINTS, "An ace counts", numbers(ACE_POINTS))
VALUES = Option(
    "values", POINTS, "Two to nine count", named({Values.FACE: "Their number", Values.SIMPLE: "5 each"})
)
DECKS = Option("decks", CARDS, "Decks", numbers(SPANS["decks"]))
JOKERS = number("jokers", CARDS, "Jokers, in all")
MAKE_UP = (
    DECKS,
    Option("repeat_suits", CARDS, "A set may repeat a suit", idle_with={"decks": 1}),
    JOKERS,
    Option("wild_rank", CARDS, "A wild rank", (RuleChoice(None, "none", "None"), *_RANKS)),
    number("wild_points", CARDS, "A wild card counts", **_NO_WILDS),
    Option(
        "naturals",
        CARDS,
        "A meld needs",
        named({Naturals.ONE: "One natural card", Naturals.MOST: "More natural than wild"}),
        idle_with=_NO_WILDS,
    ),
)
PACK = (
    *MAKE_UP,
    Option("deal", CARDS, "Cards dealt to each", (RuleChoice(None, "usual", "The usual"),), SPANS["deal"]),
)
SWAP_WILDS = Option("swap_wilds", PLAY, "A tabled wild card may be swapped for its card", idle_with=_NO_WILDS)
ACE_HIGH = Option("ace_high_too", PLAY, "Aces are high or low (Q-K-A is a run)")
TURNS = (
    Option("many_melds_to_go_out", PLAY, "Any number of melds on the turn that goes out"),
    Option("out_without_discard", PLAY, "A player may go out without a discard"),
    Option("discard_taken_card_to_go_out", PLAY, "The taken card may be discarded to go out"),
    Option("many_melds_a_turn", PLAY, "Any number of melds in every turn"),
    Option("meld_before_laying_off", PLAY, "Lay a meld of your own before laying off"),
)
EMPTY_STOCK = Option(
    "empty_stock",
    PLAY,
    "When the stock runs out",
    named(
        {
            EmptyStock.SHUFFLE: "Shuffle the discards",
            EmptyStock.TURN_OVER: "Turn them over",
            EmptyStock.END_HAND: "Void the hand",
        }
    ),
)
