"""What is odd about a count, given the pack and the record, and which misreadings could explain it."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from scorekeeper.rules.cards import Card
from scorekeeper.rules.deal import Deal
from scorekeeper.rules.melds import meld_problem
from scorekeeper.rules.readings import SHORTEST_MELD
from vision.tracking.table.events import Laid, NewTop
from vision.tracking.table.lookalikes import MISREADING_NATS
from vision.tracking.turns.gin import odd_hands
from vision.tracking.turns.prices import COMMON, RARE, UNCOMMON

_ONE_TOO_MANY = 3 * MISREADING_NATS
"""The pack has no such card left. Any one misreading is likelier."""

_MOST_SOUGHT = 2
"""Once the players have said of this many cards that they are not a taken discard, the record is wrong."""


class Oddity(NamedTuple):
    price: float
    suspects: Collection[int]
    """The positions of the cards whose misreading could explain it."""
    wanted: Collection[Card] = ()
    """The names that such a card would have. With none, it may be any that nobody has seen."""
    seen_twice: bool = False
    """One of them may also be another card of its name, seen again."""


class Record:
    """What the turns say of the cards that the losers can hold."""

    def __init__(self, deal: Deal, events: tuple[Laid | NewTop, ...], sought: Counter[Card]) -> None:
        self._deal, self._events = deal, events
        self._tabled = deal.in_melds + Counter(deal.count.cards)
        self._buried = Counter(place.card for place in deal.pile if place.card and not place.perhaps_taken)
        taken = (known for known, held in zip(deal.known_held, deal.held, strict=True) if held)
        given_up = (card for card, times in sought.items() if times >= _MOST_SOUGHT)
        self._taken = frozenset[Card]().union(*taken).difference(deal.count.cards, given_up)

    def unseen(self, names: Sequence[Card | None]) -> list[Card]:
        """The names of which the pack has a copy that is not tabled, buried or among these."""
        seen, rules = self._tabled + self._buried + Counter(filter(None, names)), self._deal.rules
        return [card for card in dict.fromkeys(rules.pack) if seen[card] < rules.copies(card)]

    def oddities(
        self, names: Sequence[Card | None], owners: tuple[int, ...], whole: bool
    ) -> Iterator[Oddity]:
        """A card with no name is not counted. Until the count is `whole`, it cannot lack anything."""
        positions = defaultdict(list)
        for position, name in enumerate(names):
            if name:
                positions[name].append(position)
        for name, alike in positions.items():
            room = self._deal.rules.copies(name) - self._tabled[name]
            if len(alike) > room:
                yield Oddity(
                    (len(alike) - room) * self._price_of_one_more(name, len(alike) - room),
                    alike,
                    seen_twice=True,
                )
            elif len(alike) > room - self._buried[name]:
                yield Oddity(RARE, alike, seen_twice=True)  # the discard was misread, or was taken unseen
        if whole:
            counted = [position for position, name in enumerate(names) if name]
            # The discard was misread, or was never taken.
            yield from (Oddity(RARE, counted, [card]) for card in sorted(self._taken.difference(positions)))
            yield from (Oddity(*each) for each in odd_hands(self._deal, self._events, names, owners))

    def _price_of_one_more(self, name: Card, extra: int) -> float:
        """A melded card of that name may be the misread one, if its meld is illegal or a set of three."""
        deal = self._deal
        melds = [meld.cards for meld in deal.melds if name in meld.cards] if extra == 1 else []
        if any(meld_problem(cards, deal.rules) for cards in melds):
            return UNCOMMON
        short_set = any([card.rank for card in cards] == [name.rank] * SHORTEST_MELD for cards in melds)
        return MISREADING_NATS + COMMON if short_set else _ONE_TOO_MANY
