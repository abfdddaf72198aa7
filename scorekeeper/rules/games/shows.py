"""The cheapest way to arrange a hand of Indian Rummy.

The search takes each pure run in turn, and then melds the other cards, lowest first. Outside the pure
run one wild card is as good as another, so they are only counted.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import combinations

from scorekeeper.rules.cards import ACE, JOKER, KING, SUIT_WORDS, Card, without
from scorekeeper.rules.house_rules import HouseRules
from scorekeeper.rules.outcomes import Role, card_points
from scorekeeper.rules.readings import SHORTEST_MELD

NO_PURE_RUN = "no pure run"
NO_SECOND_RUN = "no second run"

_HIGH_ACE = KING + 1
_LONGEST_RUN = 2 * SHORTEST_MELD - 1
"""A longer run can be parted into two, which never costs more."""

Cards = tuple[Card, ...]
_Meld = tuple[Role, tuple[Card | None, ...]]
"""None holds the place of a wild card."""
_Plan = tuple[int, tuple[_Meld, ...]]
"""The points that are left, and the melds."""


@dataclass(frozen=True)
class Show:
    melds: tuple[tuple[Role, Cards], ...]
    loose: Cards
    """The cards in no meld that counts, wild ones included."""
    points: int
    """Before any cap."""
    lacks: str | None = None

    @property
    def is_valid(self) -> bool:
        return not (self.lacks or self.points)


@lru_cache(maxsize=256)
def cheapest_show(held: Cards, rules: HouseRules) -> Show:
    """`rules` name the wild rank. Wild cards count nothing in them."""
    held = tuple(sorted(held))

    def show(melds: Sequence[tuple[Role, Cards]], lacks: str | None = None) -> Show:
        loose = without(held, (card for _, cards in melds for card in cards))
        return Show(tuple(melds), loose, sum(card_points(card, rules) for card in loose), lacks)

    @cache
    def best(left: Cards, wilds: int, needs_run: bool, of_wild_rank: bool) -> _Plan | None:
        """A card `of_wild_rank` can stand for itself, and so make a run with two more wild cards."""
        if not left:
            if not needs_run:
                return 0, ()
            all_wild = Role.RUN, (None,) * SHORTEST_MELD
            return (0, (all_wild,)) if of_wild_rank and wilds >= SHORTEST_MELD else None
        plans = []
        for role, places in _melds_with_first(left):
            if (spare := wilds - places.count(None)) >= 0:
                rest = list(left)
                for card in filter(None, places):
                    rest.remove(card)
                if plan := best(tuple(rest), spare, needs_run and role is Role.SET, of_wild_rank):
                    plans.append((plan[0], ((role, places), *plan[1])))
        if plan := best(left[1:], wilds, needs_run, of_wild_rank):
            plans.append((plan[0] + card_points(left[0], rules), plan[1]))
        return min(plans, key=_cost, default=None)

    shows = [show([], NO_PURE_RUN)]
    for run in _pure_runs(held):
        others, pure = without(held, run), (Role.PURE_RUN, run)
        wilds = [card for card in others if rules.is_wild(card)]
        shows.append(show([pure], NO_SECOND_RUN))
        if plan := best(without(others, wilds), len(wilds), True, any(card is not JOKER for card in wilds)):
            shows.append(show([pure, *_with_wild_cards(plan[1], wilds)]))
    return min(shows, key=lambda each: (each.points, bool(each.lacks), len(each.melds)))


def _cost(plan: _Plan) -> tuple[int, int]:
    """Of two plans that leave as much, the one with fewer melds is easier to check by eye."""
    return plan[0], len(plan[1])


def _pure_runs(held: Cards) -> Iterator[Cards]:
    faces = set(held)
    for first in sorted(faces - {JOKER}):
        run: Cards = ()
        for rank in range(first.rank, min(first.rank + _LONGEST_RUN, _HIGH_ACE + 1)):
            if (card := Card(ACE if rank == _HIGH_ACE else rank, first.suit)) not in faces:
                break
            run += (card,)
            if len(run) >= SHORTEST_MELD:
                yield run


def _melds_with_first(cards: Cards) -> Iterator[_Meld]:
    """Yield each meld that holds the first card, with the fewest wild cards. Any ace must come first."""
    first = cards[0]
    others = [card for card in dict.fromkeys(cards) if card is not first]
    of_rank = [card for card in others if card.rank == first.rank]
    for size in range(1, len(SUIT_WORDS)):
        for some in combinations(of_rank, size):
            yield Role.SET, (first, *some, *[None] * (SHORTEST_MELD - 1 - size))
    for rank in (ACE, _HIGH_ACE) if first.rank == ACE else (first.rank,):
        near = [card for card in others if card.suit == first.suit and abs(card.rank - rank) < _LONGEST_RUN]
        for some in (some for size in range(len(near) + 1) for some in combinations(near, size)):
            placed = {rank: first} | {card.rank: card for card in some}
            length = max(SHORTEST_MELD, max(placed) - min(placed) + 1)
            lowest = min(*placed, _HIGH_ACE + 1 - length)
            yield Role.RUN, tuple(placed.get(place) for place in range(lowest, lowest + length))


def _with_wild_cards(melds: Sequence[_Meld], wilds: list[Card]) -> list[tuple[Role, Cards]]:
    """Fill the melds' gaps, and list runs first.

    A run of wild cards alone gets the last, which is no joker.
    """
    filled = [
        (
            Role.PURE_RUN if role is Role.RUN and all(places) else role,
            tuple(card or wilds.pop() for card in places),
        )
        for role, places in reversed(melds)
    ]
    filled.reverse()
    return sorted(filled, key=lambda meld: meld[0] is Role.SET)
