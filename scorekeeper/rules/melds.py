"""Whether some cards are a meld, and if not, why not.

`readings` is the one judge: cards are a meld if they have a legal reading. The rest only explains a refusal.
"""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import lru_cache
from itertools import pairwise

from scorekeeper.rules.cards import ACE, JOKER, KING, Card, without, written
from scorekeeper.rules.house_rules import HouseRules, Naturals
from scorekeeper.rules.readings import SHORTEST_MELD, readings, readings_as_laid


class MeldKind(StrEnum):
    SET = "set"
    RUN = "run"


@dataclass(frozen=True)
class Problem:
    """Why something is against the rules, and the cards at fault."""

    reason: str
    cards: tuple[Card, ...] = ()


def meld_problem(cards: Collection[Card], rules: HouseRules) -> Problem | None:
    """Why these cards, in any order, are not a meld; None if they are one."""
    return _problem(tuple(cards), rules)


@lru_cache(maxsize=4096)  # the tracker asks about the same few groups again and again
def _problem(cards: tuple[Card, ...], rules: HouseRules) -> Problem | None:
    if problem := copies_problem(cards, rules):
        return problem
    if len(cards) < SHORTEST_MELD:
        return Problem("a meld needs at least three cards", cards)
    return None if readings(cards, rules) else _why_no_meld(cards, rules)


def _why_no_meld(cards: tuple[Card, ...], rules: HouseRules) -> Problem:
    """Explain why three or more cards, which the pack does hold, have no legal reading."""
    if rules.naturals is Naturals.MOST and readings(cards, replace(rules, naturals=Naturals.ONE)):
        return Problem("a meld needs more natural cards than wild ones", cards)
    naturals = tuple(card for card in cards if not rules.is_wild(card))
    if all(card is JOKER for card in cards):
        return Problem("a meld needs at least one natural card", cards)
    if len({card.rank for card in naturals}) <= 1:
        return Problem("a set has at most four cards, each of a different suit", cards)
    if len({card.suit for card in naturals}) == 1:
        if twice := without(naturals, set(naturals)):
            return Problem(f"a run has each card once, and {written(twice)} is there twice", twice)
        if naturals != cards:
            return _wild_run_problem(cards, naturals, rules)
        return _run_problem(sorted(cards), rules)
    return _mixed_problem(naturals)


def copies_problem(cards: Iterable[Card], rules: HouseRules) -> Problem | None:
    """Why the pack cannot have given all these cards; None if it can."""
    counts = Counter(cards)
    for rank in [card for card in counts if not card.suit]:
        counts[rank] = sum(count for card, count in counts.items() if card.rank == rank.rank)
    extra = tuple(card for card, count in counts.items() if count > rules.copies(card))
    if JOKER in extra:
        few = (
            f"only {rules.jokers} {'joker' if rules.jokers == 1 else 'jokers'}"
            if rules.jokers
            else "no jokers"
        )
        return Problem(f"these rules have {few}", (JOKER,))
    if ranks := [card for card in extra if not card.suit]:
        return Problem(f"these rules have only {rules.copies(ranks[0])} cards of rank {ranks[0]}", extra)
    few = "the deck has only one" if rules.decks == 1 else f"{rules.decks} decks have only {rules.decks} of"
    return Problem(f"{few} {written(extra)}", extra) if extra else None


def meld_kind(cards: Collection[Card], rules: HouseRules) -> MeldKind | None:
    """Set or run; None if the cards are not a meld. One natural card with wild ones is called a set."""
    if meld_problem(cards, rules):
        return None
    return MeldKind.RUN if readings(tuple(cards), rules)[0].suit else MeldKind.SET


def in_order(cards: Collection[Card], rules: HouseRules) -> tuple[Card, ...]:
    """The cards as a meld is written: lowest first, with any wild cards in their places."""
    if not rules.plain_pack and (found := readings_as_laid(tuple(cards), rules)):
        return found[0].cards
    return lowest_first(cards)


def lowest_first(cards: Collection[Card]) -> tuple[Card, ...]:
    """The cards sorted by their faces. An ace next to a king, with no two, comes last."""
    ranks = {card.rank for card in cards}
    ace_last = KING in ranks and 2 not in ranks
    return tuple(sorted(cards, key=lambda card: (ace_last and card.rank == ACE, card)))


def _mixed_problem(cards: tuple[Card, ...]) -> Problem:
    """Name the odd ones among natural cards that share neither one rank nor one suit."""
    ranks, suits = Counter(card.rank for card in cards), Counter(card.suit for card in cards)
    (rank, of_rank), (suit, of_suit) = ranks.most_common(1)[0], suits.most_common(1)[0]
    if of_rank > 1 and of_rank >= of_suit:
        odd = tuple(card for card in cards if card.rank != rank)
        return Problem(f"a set is all one rank, and {written(odd)} {_differs(odd)}", odd)
    if of_suit > 1:
        odd = tuple(card for card in cards if card.suit != suit)
        return Problem(f"a run is all one suit, and {written(odd)} {_differs(odd)}", odd)
    return Problem("these are neither all one rank (a set) nor all one suit (a run)", cards)


def _wild_run_problem(cards: tuple[Card, ...], naturals: tuple[Card, ...], rules: HouseRules) -> Problem:
    ranks = sorted(card.rank for card in naturals)
    round_the_corner = KING + 1 - max(above - below for below, above in pairwise(ranks))
    if len(cards) > KING:
        return Problem("a run has at most thirteen cards", cards)
    if round_the_corner > len(cards):
        return Problem("the run has more gaps than its wild cards can fill", cards)
    if readings(cards, replace(rules, ace_high_too=True)):
        return Problem("aces are low, so an ace cannot follow a king", cards)
    return Problem("a run cannot turn the corner from king through ace to two", cards)


def _differs(cards: tuple[Card, ...]) -> str:
    return "differs" if len(cards) == 1 else "differ"


def _run_problem(cards: list[Card], rules: HouseRules) -> Problem:
    """Explain why different natural cards of one suit, given lowest first, are no run."""
    ranks = [card.rank for card in cards]
    missing = [rank for rank in range(ranks[0], ranks[-1]) if rank not in ranks]
    if ranks[0] == ACE and ranks[-1] == KING and missing[-1] - missing[0] == len(missing) - 1:
        corner = "a run cannot turn the corner from king through ace to two"
        low = "aces are low, so an ace cannot follow a king"
        return Problem(corner if rules.ace_high_too else low, (cards[0],))
    # The player meant the shorter way round, even where that is from the king on to the ace.
    below, above = max(pairwise(ranks), key=lambda pair: pair[1] - pair[0])
    also = ""
    if above - below > ranks[0] + KING - ranks[-1]:
        missing = [rank for rank in (*range(above, KING + 1), *range(ACE, below)) if rank not in ranks]
        if below != ACE:
            also = ", and a run cannot turn the corner from king through ace to two"
        elif not rules.ace_high_too:
            also = ", and aces are low"
    gap = written(Card(rank, cards[0].suit) for rank in missing)
    return Problem(f"the run has a gap: it lacks {gap}{also}", tuple(cards))
