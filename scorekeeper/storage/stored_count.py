"""A count as it is stored and exported. The formats before 4 had no `items`, `set_aside` or `marks`."""

from dataclasses import dataclass, replace
from typing import Self

from scorekeeper.rules.cards import CardOrRank
from scorekeeper.rules.count import Counted, CountedCard, Marked, Numbers, SeatCards
from scorekeeper.rules.refusal import Refusal


@dataclass(frozen=True)
class StoredCount:
    """`items` are written only where they say more than the plain lists, which sum them up for readers."""

    cards: tuple[CardOrRank, ...] = ()
    numbers: Numbers = ()
    owners: tuple[SeatCards, ...] = ()
    tabled: tuple[SeatCards, ...] = ()
    items: tuple[CountedCard, ...] = ()
    set_aside: Numbers = ()
    marks: tuple[Marked, ...] = ()

    @classmethod
    def of(cls, count: Counted) -> Self:
        plain = cls(count.cards, count.numbers, count.owners, count.tabled, (), count.set_aside, count.marks)
        return plain if plain.counted() == count else replace(plain, items=count.items)

    def counted(self) -> Counted:
        if self.items:
            count = Counted((), self.numbers, items=self.items, set_aside=self.set_aside, marks=self.marks)
            if (count.cards, count.owners, count.tabled) != (self.cards, self.owners, self.tabled):
                raise Refusal("a count's cards, owners and tabled cards do not agree with its items")
            return count
        claims = [(card, lot.seat) for lot in self.owners for card in lot.cards]
        items = []
        for card in self.cards:
            place = next((place for place, claim in enumerate(claims) if claim[0] is card), None)
            items.append(CountedCard(card, None if place is None else claims.pop(place)[1]))
        count = Counted((), self.numbers, items=items, set_aside=self.set_aside, marks=self.marks)
        for lot in self.tabled:
            count = count.tabling([lot.cards], lot.seat)
        return count
