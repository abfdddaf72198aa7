"""The count of one hypothesis: its best solution, and the cards on which close ones score otherwise."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from scorekeeper.rules.cards import DECK, Card
from scorekeeper.rules.count import Counted
from scorekeeper.rules.games import game_of, outcome
from scorekeeper.rules.outcomes import card_points
from vision.tracking.answers import Answers
from vision.tracking.showdown.evidence import laid_out
from vision.tracking.showdown.owners import spreads_of
from vision.tracking.showdown.solver import NotHeld, Solution, Solver
from vision.tracking.table.events import Laid, NewTop
from vision.tracking.table.lookalikes import likeliest_first
from vision.tracking.turns.hypothesis import Hypothesis

_MOST_RISK = 0.03
"""A count is sure if the solutions that score otherwise have less than this share of the probability."""

_MOST_SCORED = 60
"""Scoring a hand of Gin takes a search of its own, so only this many solutions are compared."""

_MOST_NAMES = 6
"""No more names than this are offered for one card."""


@dataclass(frozen=True)
class WhichCard:
    event: Laid | NewTop
    names: tuple[Card, ...]
    """The one that is counted comes first, and then the likeliest."""


@dataclass(frozen=True)
class WhetherHeld:
    event: Laid | NewTop
    is_counted: bool


@dataclass(frozen=True)
class WhoseCards:
    event: Laid | NewTop
    cards: tuple[Card, ...]
    """That card's whole spread."""
    seats: tuple[int, ...]
    """The one that is charged comes first."""


Dispute = WhichCard | WhetherHeld | WhoseCards


class Count:
    """The hypothesis must have a winner."""

    def __init__(self, hypothesis: Hypothesis, answers: Answers) -> None:
        self.hypothesis, self._deal = hypothesis, hypothesis.deal
        self._cards = cards = laid_out(hypothesis, answers.held)
        self._events = [card.event for card in cards]
        self._asks = game_of(self._deal.rules).end_of_hand(self._deal.rules)
        self.owners_matter = self._asks.by_seat
        self.best, *self._rivals = Solver(hypothesis, cards, answers).solutions(self.owners_matter)

    @cached_property
    def counted(self) -> Counted:
        return self._counted(self.best)

    @property
    def cards(self) -> tuple[Card, ...]:
        return self.counted.cards

    @property
    def is_whole(self) -> bool:
        return len(self.cards) >= sum(self._deal.held)

    @property
    def mended(self) -> Hypothesis:
        """A sure count overrules the record on which discards were taken."""
        hypothesis, cards = self.hypothesis, set(self.cards)
        if len(self.cards) == sum(self._deal.held) and not self.disputes:
            for card in sorted((hypothesis.taken_cards - cards) | (self._deal.all_buried & cards)):
                hypothesis = hypothesis.with_draw_unseen(card)
        return hypothesis

    @property
    def held_events(self) -> list[Laid | NewTop]:
        """Those of the cards that are counted."""
        return [
            event for event, role in zip(self._events, self.best.roles, strict=True) if isinstance(role, Card)
        ]

    @property
    def weak_cards(self) -> list[Card]:
        return [event.card for event in self._events if event.weak]

    @cached_property
    def score(self) -> Hashable:
        """What two counts must share to score alike, apart from the winner and the double."""
        return self._score(self.best)

    @cached_property
    def disputes(self) -> tuple[Dispute, ...]:
        """The one that does most to decide the score comes first. There are none if the count is sure."""
        rivals = [(rival, math.exp(self.best.cost - rival.cost)) for rival in self._rivals[:_MOST_SCORED]]
        risks = [(rival, odds) for rival, odds in rivals if self._score(rival) != self.score]
        weights: defaultdict[Dispute, float] = defaultdict(float, dict.fromkeys(self._guessed_names(), 1.0))
        if sum(odds for _, odds in risks) < _MOST_RISK * (1 + sum(odds for _, odds in rivals)):
            return tuple(weights)
        for rival, odds in risks:
            for dispute in self._differences(rival):
                weights[dispute] += odds
        return tuple(sorted(weights, key=lambda dispute: -weights[dispute]))

    def _guessed_names(self) -> Iterator[WhichCard]:
        """A name that the reader never gave is asked about, however well the record speaks for it."""
        for position, (card, role) in enumerate(zip(self._cards, self.best.roles, strict=True)):
            if isinstance(role, Card) and role not in dict(card.names):
                yield WhichCard(card.event, self._names_at(position))

    def _differences(self, rival: Solution) -> Iterator[Dispute]:
        best = self.best
        for position, (ours, theirs) in enumerate(zip(best.roles, rival.roles, strict=True)):
            if isinstance(ours, Card) != isinstance(theirs, Card):
                yield WhetherHeld(self._events[position], isinstance(ours, Card))
            elif isinstance(ours, Card) and ours != theirs:
                yield WhichCard(self._events[position], self._names_at(position))
        for spread in spreads_of(self._events) if best.owners != rival.owners else ():
            first = spread[0]
            cards = tuple(sorted(role for n in spread if isinstance(role := best.roles[n], Card)))
            if cards and best.owners[first] != rival.owners[first]:
                holders = (
                    s for s in range(self._deal.seats) if self._asks.everyone or s != self._deal.winner
                )
                seats = dict.fromkeys([*(each.owners[first] for each in (best, *self._rivals)), *holders])
                yield WhoseCards(self._events[first], cards, tuple(seats))

    def _names_at(self, position: int) -> tuple[Card, ...]:
        """The name as read is always offered, since another card may be the misread one."""
        roles = dict.fromkeys(solution.roles[position] for solution in (self.best, *self._rivals))
        names = [role for role in roles if not isinstance(role, NotHeld)][:_MOST_NAMES]
        read = self._events[position].card
        return tuple(names) if read in names else (*names[: _MOST_NAMES - 1], read)

    def _counted(self, solution: Solution) -> Counted:
        deal, owned = self._deal, solution.owned
        taken = deal.all_melded.union(card for card, _ in owned)
        for position, (card, seat) in enumerate(owned):
            if card in deal.all_melded:  # the melded one is misread, and a card of the same rank stands in
                alike = (other for other in DECK if other.rank == card.rank and other not in taken)
                owned[position] = [*likeliest_first(card, alike), card][0], seat
        return deal.count.with_owned([*deal.count.owned, *owned])

    def _score(self, solution: Solution) -> Hashable:
        deal = self._deal
        if not self.owners_matter:
            return sum(card_points(card, deal.rules) for card, _ in solution.owned)
        scored = outcome(replace(deal, count=self._counted(solution), rummy=False))
        return scored and tuple(map(scored.score_of, range(deal.seats)))
