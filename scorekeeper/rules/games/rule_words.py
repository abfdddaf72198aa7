"""Rules that several games share, in plain words."""

from collections.abc import Iterator

from scorekeeper.rules.cards import RANK_NAMES
from scorekeeper.rules.house_rules import HouseRules, Naturals, Values
from scorekeeper.rules.readings import SHORTEST_MELD, has_no_upper_size

_DECKS = {1: "One deck", 2: "Two decks", 3: "Three decks"}
_SIZES = {3: "three", 4: "four"}
_RANKS = {"A": "ace", "J": "jack", "Q": "queen", "K": "king"}


def has_wilds(rules: HouseRules) -> bool:
    return bool(rules.jokers or rules.wild_rank)


def pack_and_melds(
    rules: HouseRules, size: int | None, shortest_run: int = SHORTEST_MELD
) -> Iterator[tuple[str, str]]:
    """Yield the rules on cards and melds. `size` is the deal, or None where each hand has its own."""
    jokers = {0: "no jokers", 1: "one joker"}.get(rules.jokers, f"{rules.jokers} jokers")
    yield "The cards", f"{_DECKS[rules.decks]}, with {jokers}."
    dealt = f"{size} cards" if size else "the hand's cards"
    yield "The cards", f"Each player is dealt {dealt}, and one is turned up to start the discard pile."
    if has_no_upper_size(rules):
        yield "Melds", "A set is three or more cards of one rank. It may repeat a suit."
    else:
        yield "Melds", "A set is three or four cards of one rank, each of a different suit."
    yield "Melds", f"A run is {_SIZES[shortest_run]} or more cards in sequence in one suit."
    if rules.ace_high_too:
        yield "Melds", "An ace is high or low: A-2-3 and Q-K-A are runs, but K-A-2 is not."
    else:
        yield "Melds", "Aces are low: A-2-3 is a run, and Q-K-A is not."
    if rules.jokers:
        yield "Wild cards", "A joker stands for any card."
    if rules.wild_rank:
        name = RANK_NAMES[rules.wild_rank - 1]
        yield "Wild cards", f"Every {_RANKS.get(name, name)} is wild. It may also stand for itself."
    if has_wilds(rules):
        most = rules.naturals is Naturals.MOST
        needs = "more natural cards than wild ones" if most else "at least one natural card"
        yield (
            "Wild cards",
            f"A meld needs {needs}. In a run, a wild card keeps the place in which it was laid.",
        )


def card_values(rules: HouseRules) -> str:
    low = "two to nine 5, a ten 10" if rules.values is Values.SIMPLE else "the rest their number"
    wild = f" A wild card counts {rules.wild_points}." if has_wilds(rules) else ""
    return f"Jack, queen and king count 10, an ace {rules.ace_points}, and {low}.{wild}"
