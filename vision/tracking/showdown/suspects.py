"""Finding the counted card whose misreading would explain a count that does not make sense."""

import math
from collections.abc import Iterator, Mapping
from functools import lru_cache

from scorekeeper.rules.cards import Card
from scorekeeper.rules.deal import Deal
from scorekeeper.rules.games.deadwood import least_deadwood
from scorekeeper.rules.games.gin import MOST_CARDS_ARRANGED, knock_limit
from scorekeeper.rules.melds import meld_problem
from scorekeeper.rules.readings import SHORTEST_MELD
from vision.photos.groups import connected
from vision.tracking.showdown.counting import MOST_NAMES, Count, DoubtfulCard
from vision.tracking.showdown.holders import Shown, overlap
from vision.tracking.table.events import Naming
from vision.tracking.table.lookalikes import misreading_nats
from vision.tracking.turns import prices
from vision.tracking.turns.copies import with_no_copy_left

_MOST_ASKED = 3
"""After this many answers, a count that is still odd has another cause."""


@lru_cache(maxsize=4)
def to_ask_about(deal: Deal, count: Count) -> tuple[DoubtfulCard, ...]:
    """The count's doubtful cards or, if it has none, the likeliest suspect.

    Once every card lies there, the choices are the names that make the most sense of the rest.
    """
    names = dict(count.named)
    if len(names) != sum(deal.held):
        return count.doubtful
    sense = _Sense(deal, count)
    if count.doubtful:
        return tuple(
            each if set(each.names) <= dict(each.event.guesses).keys() else sense.rechosen(each)
            for each in count.doubtful
        )
    untold = [event for event in names if event.naming is not Naming.TOLD]
    if len(names) - len(untold) >= _MOST_ASKED or not sense.oddness(names):
        return ()
    mending = {event: nats for event in untold if (nats := sense.mending(event))}
    if not mending:
        return ()
    suspect = max(mending, key=lambda event: sum(math.exp(-nats) for nats in mending[event].values()))
    others = sorted(mending[suspect], key=mending[suspect].__getitem__)
    return (DoubtfulCard(suspect, (names[suspect], *others[: MOST_NAMES - 1])),)


class _Sense:
    """How odd a whole count would be with other names for its cards."""

    def __init__(self, deal: Deal, count: Count) -> None:
        self._deal, self._names = deal, dict(count.named)
        in_pile = (place.card for place in deal.pile if place.card and not place.perhaps_taken)
        self._elsewhere = [*in_pile, *count.cards]
        self._hands: dict[int, list[Shown]] = {}
        if deal.rules.knock is not None:
            seats = dict(count.counted.owned)
            for seat in range(deal.seats):
                self._hands[seat] = [event for event, name in count.named if seats[name] == seat]
        self._groups = [list(self._own_groups(hand)) for hand in self._hands.values()]

    def oddness(self, names: Mapping[Shown, Card]) -> float:
        deal = self._deal
        taken = (known for seat, known in enumerate(deal.known_held) if deal.held[seat])
        nats = prices.MISREAD * len(frozenset[Card]().union(*taken).difference(names.values()))
        if deal.winner in self._hands:
            own = frozenset(names[event] for event in self._hands[deal.winner])
            nats += prices.FOUL * (_deadwood(own) > knock_limit(deal))
        for groups in self._groups:
            # A hand that is laid out meld by meld has its deadwood in one group.
            odd = [group for group in groups if meld_problem([names[event] for event in group], deal.rules)]
            nats += (
                prices.BROKEN_MELD
                * min(len(odd) - 1, sum(len(group) >= SHORTEST_MELD for group in odd))
                * bool(odd)
            )
        return nats

    def mending(self, event: Shown) -> dict[Card, float]:
        """The cost of each other name that would make the count less odd."""
        now, unseen = self.oddness(self._names), self._unseen(event, self._elsewhere)
        return {card: nats + odd for card, nats, odd in unseen if odd < now}

    def rechosen(self, doubtful: DoubtfulCard) -> DoubtfulCard:
        """For a card that is read as one that lies elsewhere. The other may be the misread one."""
        event, elsewhere = doubtful.event, list(self._elsewhere)
        elsewhere.remove(self._names[event])
        nats = {card: nats + odd for card, nats, odd in self._unseen(event, elsewhere)}
        guessed = [card for card, cost in event.guesses if cost <= prices.CLOSE_CALL]
        kept = {place: card for place, card in enumerate(doubtful.names) if card in guessed}
        names = sorted((card for card in nats if card not in guessed), key=nats.__getitem__)
        for place, card in kept.items():
            names.insert(place, card)
        return DoubtfulCard(event, tuple(names[:MOST_NAMES]))

    def _unseen(self, event: Shown, elsewhere: list[Card]) -> Iterator[tuple[Card, float, float]]:
        """Each card that this may be, with the cost of such a misreading and the count's oddness then."""
        taken = with_no_copy_left(self._deal, elsewhere) | {event.card}
        for card in sorted(set(self._deal.rules.pack) - taken):
            yield card, misreading_nats(card, event.card), self.oddness({**self._names, event: card})

    def _own_groups(self, hand: list[Shown]) -> Iterator[list[Shown]]:
        """The groups in which one player's cards lie, but for lay-offs on the other's."""
        theirs = [event for event in self._names if event not in hand]
        for members in connected(len(hand), lambda a, b: overlap(hand[a], hand[b])):
            group = [hand[member] for member in members]
            if len(group) >= SHORTEST_MELD or not any(overlap(a, b) for a in group for b in theirs):
                yield group


@lru_cache(maxsize=512)
def _deadwood(cards: frozenset[Card]) -> int:
    """Of no more cards than the count arranges."""
    return least_deadwood(sorted(cards)[:MOST_CARDS_ARRANGED])[0].points
