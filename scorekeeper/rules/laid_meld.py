"""A meld on the table, and what can be done to it. Once it is laid, its wild cards keep their places."""

from collections.abc import Sequence
from dataclasses import dataclass

from scorekeeper.rules.cards import JOKER, Card, without, written
from scorekeeper.rules.events import LayOff
from scorekeeper.rules.house_rules import HouseRules
from scorekeeper.rules.melds import MeldKind, Problem, lowest_first, meld_kind, meld_problem
from scorekeeper.rules.readings import MeldReading, extended, readings, readings_as_laid


@dataclass(frozen=True)
class Meld:
    owner: int
    cards: tuple[Card, ...]
    readings: tuple[MeldReading, ...] = ()
    """Those still open, if it is legal and holds a wild card. `cards` are in the order of the first."""

    @classmethod
    def laid(cls, owner: int, cards: tuple[Card, ...], rules: HouseRules, unordered: bool = False) -> "Meld":
        """A new meld, legal or not."""
        if rules.plain_pack or not any(map(rules.is_wild, cards)):
            return cls(owner, lowest_first(cards))
        found = readings(cards, rules) if unordered else readings_as_laid(cards, rules)
        return cls(owner, found[0].cards if found else lowest_first(cards), found)

    def kind(self, rules: HouseRules) -> MeldKind | None:
        if self.readings:
            return MeldKind.RUN if self.readings[0].suit else MeldKind.SET
        return meld_kind(self.cards, rules)

    def with_lay_offs(self, lay_offs: Sequence[LayOff], rules: HouseRules) -> "Meld":
        """Add these cards to the meld, whether they fit or not."""
        cards = (*self.cards, *(lay.card for lay in lay_offs))
        if not rules.plain_pack and any(map(rules.is_wild, cards)) and (found := self._with(lay_offs, rules)):
            return Meld(self.owner, found[0].cards, found)
        return Meld.laid(self.owner, cards, rules, unordered=True)

    def lay_off_problem(self, lay_offs: Sequence[LayOff], rules: HouseRules) -> Problem | None:
        """Why these cards cannot all be added; None if they can."""
        added = tuple(lay.card for lay in lay_offs)
        problem = meld_problem(self.cards + added, rules)
        if problem or rules.plain_pack or self._with(lay_offs, rules) or meld_problem(self.cards, rules):
            return problem
        if taken := [card for card in added if self.swapping(card, rules)]:
            return Problem(f"a wild card stands for {written(taken)} there", added)
        return Problem("a wild card keeps the place in which it was laid", added)

    def takes(self, rules: HouseRules) -> tuple[Card, ...]:
        """Each card that could be laid off on it."""
        cards = dict.fromkeys(rules.pack)
        return tuple(card for card in cards if not self.lay_off_problem([LayOff(card, 0)], rules))

    def stands_for(self, rules: HouseRules) -> tuple[tuple[Card, ...], ...]:
        """For each of `cards`, what it may stand for; nothing if it is only itself."""
        meanings: dict[Card, set[Card]] = {card: set() for card in self.cards}
        for reading in self.readings:
            for place, card in enumerate(reading.cards):
                meanings[card].update(reading.stands_for(place, rules))
        if len(self.readings) == 1:  # two jokers are told apart by their places
            return tuple(self.readings[0].stands_for(place, rules) for place in range(len(self.cards)))
        return tuple(tuple(sorted(meanings[card])) for card in self.cards)

    def swapping(self, card: Card, rules: HouseRules) -> tuple["Meld", Card] | None:
        """The meld with `card` in a wild card's place, and that wild card. None if none stands for it."""
        swapped = [each for reading in self.readings if (each := reading.swapping(card, rules))]
        if not swapped:
            return None
        wild = swapped[0][1]
        found = tuple(dict.fromkeys(reading for reading, taken in swapped if taken is wild))
        return Meld(
            self.owner, found[0].cards, found if any(map(rules.is_wild, found[0].cards)) else ()
        ), wild

    def with_swap(self, card: Card, rules: HouseRules) -> tuple["Meld", Card | None]:
        """Swap a card in, legally or not. A card that no wild one stands for still takes the place of one."""
        if swapped := self.swapping(card, rules):
            return swapped
        wild = JOKER if JOKER in self.cards else next(filter(rules.is_wild, self.cards), None)
        cards = (*without(self.cards, [wild] if wild else []), card)
        return Meld.laid(self.owner, cards, rules, unordered=True), wild

    def _with(self, lay_offs: Sequence[LayOff], rules: HouseRules) -> tuple[MeldReading, ...]:
        added = [(lay.card, lay.stands_for) for lay in lay_offs]
        return extended(self.readings or readings(self.cards, rules), added, rules)
