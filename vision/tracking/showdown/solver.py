"""Giving each laid-out card a name, a role and an owner, in every game. The best few solutions are kept."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import product
from typing import NamedTuple

from scorekeeper.rules.cards import Card
from vision.tracking.answers import Answers
from vision.tracking.showdown.evidence import PLAIN_STRAY, LaidOut
from vision.tracking.showdown.oddities import Oddity, Record
from vision.tracking.showdown.owners import Owners, likely_owners, spreads_of
from vision.tracking.table.lookalikes import MISREADING_NATS, misreading_nats
from vision.tracking.turns.hypothesis import Hypothesis
from vision.tracking.turns.prices import OVERRULED, RARE, UNCOMMON

_KEPT_NATS = 6.0
"""A solution that costs this much more than the best is too unlikely to matter."""

_MOST_WEIGHED = 600
"""The budget for one count. Each solution takes under a tenth of a millisecond, but for those of Gin."""

_MOST_OWNERS = 6
"""How many ways of sharing out the cards are weighed, where that changes the score."""


class NotHeld(Enum):
    STRAY = auto()
    PLAYED = auto()


Roles = tuple[Card | NotHeld, ...]
"""For each laid-out card, the name under which it was left in a hand, or why it was not."""


class Solution(NamedTuple):
    cost: float
    roles: Roles
    owners: Owners
    oddities: tuple[Oddity, ...] = ()

    @property
    def owned(self) -> list[tuple[Card, int]]:
        pairs = zip(self.roles, self.owners, strict=True)
        return [(role, seat) for role, seat in pairs if isinstance(role, Card)]


class Solver:
    """It starts from the likeliest cards, and changes one at a time while that gives a better count."""

    def __init__(self, hypothesis: Hypothesis, cards: Sequence[LaidOut], answers: Answers) -> None:
        self._hypothesis, self._cards = hypothesis, cards
        self._events = tuple(card.event for card in cards)
        self._record = Record(hypothesis.deal, self._events, answers.sought_in_vain)
        self._expected, self._said_owners = hypothesis.cards_to_show, answers.owners
        self._prices = [_role_prices(card) for card in cards]
        self._weighed: dict[tuple[Roles, Owners], Solution] = {}

    def solutions(self, owners_matter: bool) -> list[Solution]:
        """Cheapest first."""
        roles = self._first_roles()
        counted = {position for position, role in enumerate(roles) if isinstance(role, Card)}
        sharings = likely_owners(self._hypothesis, self._events, counted, self._said_owners)
        self._owner_prices = {
            owners: cost for cost, owners in sharings[: _MOST_OWNERS if owners_matter else 1]
        }
        best, explored = min((self._weigh(roles, owners) for owners in self._owner_prices), key=_cost), None
        while best is not explored and len(self._weighed) < _MOST_WEIGHED:
            explored = best
            for roles in self._neighbours(explored):
                if len(self._weighed) < _MOST_WEIGHED:
                    best = min(best, self._weigh(roles, explored.owners), key=_cost)
            best = min(best, *(self._weigh(best.roles, owners) for owners in self._owner_prices), key=_cost)
        return sorted(
            (each for each in self._weighed.values() if each.cost < best.cost + _KEPT_NATS), key=_cost
        )

    def _first_roles(self) -> Roles:
        """Every plain card is counted, and the likeliest others up to the number that is held."""
        shown = {event.card_id for event in self._hypothesis.shown}
        likely = (card for card in self._cards if card.held < card.stray)
        ranked = sorted(likely, key=lambda card: (card.held - card.stray, card.event.card_id not in shown))
        held = {card.event for n, card in enumerate(ranked) if n < self._expected or card.stray > RARE}
        return tuple(event.card if event in held else NotHeld.STRAY for event in self._events)

    def _weigh(self, roles: Roles, owners: Owners) -> Solution:
        if (roles, owners) not in self._weighed:
            names = [role if isinstance(role, Card) else None for role in roles]
            surplus = len(roles) - roles.count(NotHeld.STRAY) - self._expected
            # Dropping a card must not excuse what a whole count lacks.
            whole = surplus == 0 or (surplus < 0 and self._hypothesis.has_whole_count)
            oddities = tuple(self._record.oddities(names, owners, whole))
            cost = self._owner_prices[owners] + _price_of_number(surplus)
            cost += sum(map(self._price, range(len(roles)), roles)) + sum(each.price for each in oddities)
            self._weighed[roles, owners] = Solution(cost, roles, owners, oddities)
        return self._weighed[roles, owners]

    def _price(self, position: int, role: Card | NotHeld) -> float:
        if (price := self._prices[position].get(role)) is None:
            assert isinstance(role, Card)
            return MISREADING_NATS + misreading_nats(role, self._events[position].card)
        return price

    def _neighbours(self, solution: Solution) -> Iterator[Roles]:
        """The likeliest come first, in case the budget runs out."""
        roles = solution.roles
        changes = {
            (position, role): price
            for position, prices in enumerate(self._prices)
            for role, price in prices.items()
            if price < PLAIN_STRAY
        }
        changes |= {change: self._price(*change) for change in self._mends(solution)}
        for position, role in sorted(changes, key=changes.__getitem__):
            yield (*roles[:position], role, *roles[position + 1 :])
            if isinstance(role, Card) and NotHeld.STRAY is roles[position]:
                yield from self._in_place_of_another(roles, position, role)
        if any(card.played < OVERRULED for card in self._cards):
            for spread in spreads_of(self._events):
                played = {position for position in spread if self._cards[position].played < OVERRULED}
                yield tuple(NotHeld.PLAYED if n in played else role for n, role in enumerate(roles))

    def _in_place_of_another(self, roles: Roles, position: int, name: Card) -> Iterator[Roles]:
        """Of two cards that may each be a stray, one may be counted and the other not."""
        for other, card in enumerate(self._cards):
            if card.stray <= UNCOMMON and isinstance(roles[other], Card):
                changed: dict[int, Card | NotHeld] = {position: name, other: NotHeld.STRAY}
                yield tuple(changed.get(n, role) for n, role in enumerate(roles))

    def _mends(self, solution: Solution) -> Iterator[tuple[int, Card | NotHeld]]:
        """The changes that could explain what is odd, or that could stand for a misreading it supposes."""
        names = [role if isinstance(role, Card) else None for role in solution.roles]
        oddities = list(solution.oddities)
        lacks_one = len(names) - solution.roles.count(NotHeld.STRAY) == self._expected - 1
        for position, role in enumerate(solution.roles):
            if role not in self._prices[position] or (role is NotHeld.STRAY and lacks_one):
                alike = (n for n, name in enumerate(names) if name is self._events[position].card)
                oddities.append(Oddity(0.0, [position, *alike], seen_twice=True))
        for oddity in oddities:
            roles: list[Card | NotHeld] = [NotHeld.STRAY] * oddity.seen_twice
            roles += oddity.wanted or self._record.unseen(names)
            open_to_doubt = (
                n for n in oddity.suspects if not (self._cards[n].held or self._cards[n].is_told)
            )
            yield from product(open_to_doubt, roles)


def _role_prices(card: LaidOut) -> dict[Card | NotHeld, float]:
    prices: dict[Card | NotHeld, float] = {name: card.held + nats for name, nats in card.names}
    return prices | {NotHeld.STRAY: card.stray, NotHeld.PLAYED: card.played}


def _price_of_number(surplus: int) -> float:
    """The first card that a count lacks is the dearest, since whatever hid it may hide more."""
    if surplus < 0:
        return RARE + UNCOMMON * (-surplus - 1)
    return RARE * surplus


def _cost(solution: Solution) -> float:
    return solution.cost
