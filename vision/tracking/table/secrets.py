"""The gate between seeing and telling. Every card is a secret until it passes here.

A card is told once it plainly lies. `telling.py` also tells those that play has moved on round,
and those that are shown when the hand is surely over. Entries, fouls, questions and the stored memory are
made from `told_events` alone, and a recording names only `told_sightings`.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace

from scorekeeper.rules.cards import Card
from vision.observation import Sighting
from vision.tracking.table.events import CardId, Gone, Laid, NewTop, Pushed, TableCards, TableEvent


class Secrets:
    def __init__(self) -> None:
        self.lying: dict[CardId, float] = {}
        """For each card that is still a secret, the highest probability so far that it lies on the table."""
        self.told_sightings: frozenset[int] = frozenset()
        """The ids of the sightings that have been told without plainly lying."""
        self._sightings: defaultdict[CardId, set[int]] = defaultdict(set)
        self._filtered: tuple[object, object, tuple[TableEvent, ...]] = None, None, ()
        self._scrubbed: dict[tuple[TableEvent, frozenset[CardId]], TableEvent] = {}

    def keep(self, card_id: CardId) -> None:
        """Every new card starts here."""
        self.lying[card_id] = 0.0

    def note(self, card_ids: Iterable[CardId], sighting: Sighting) -> None:
        """Take in a sighting of the card that has had these ids."""
        for card_id in self.lying.keys() & card_ids:
            if sighting.plainly_lies:
                del self.lying[card_id]
                self._sightings.pop(card_id, None)
            else:
                self.lying[card_id] = max(self.lying[card_id], sighting.lying)
                self._sightings[card_id].add(sighting.id)

    def tell(self, card_ids: Iterable[CardId], sightings: Iterable[int] = ()) -> None:
        told = self.lying.keys() & card_ids
        self.told_sightings = self.told_sightings.union(
            sightings, *(self._sightings.pop(n, ()) for n in told)
        )
        self.lying = {card_id: odds for card_id, odds in self.lying.items() if card_id not in told}

    def forget(self, keep: Collection[CardId]) -> None:
        """At a new hand, no event speaks of any other card."""
        self.lying = {card_id: odds for card_id, odds in self.lying.items() if card_id in keep}
        self._sightings = defaultdict(set, {n: self._sightings[n] for n in self.lying})
        self.told_sightings, self._scrubbed = frozenset(), {}

    def told_events(self, events: tuple[TableEvent, ...]) -> tuple[TableEvent, ...]:
        """These events with no trace of a secret. It is the same object for as long as it is the same."""
        if self._filtered[0] is not events or self._filtered[1] != self.lying.keys():
            told = tuple(filter(None, (self.as_told(event, events) for event in events)))
            self._filtered = events, set(self.lying), self._filtered[2] if told == self._filtered[2] else told
        return self._filtered[2]

    def as_told(self, event: TableEvent, events: tuple[TableEvent, ...]) -> TableEvent | None:
        """One of `events` without the secret cards that it touched. None if it is about one."""
        if isinstance(event, Laid | NewTop | Gone) and event.card_id in self.lying:
            return None
        laid = event.laid if isinstance(event, Pushed) else (event,) if isinstance(event, Laid) else ()
        named = (event.cards.ids if isinstance(event, Pushed) else frozenset()).union(
            *(a.touches.ids for a in laid)
        )
        if not (secret := frozenset(self.lying.keys() & named)):
            return event
        if (event, secret) not in self._scrubbed:
            names = {each.card_id: each.card for each in events if isinstance(each, Laid)}
            self._scrubbed[event, secret] = _without(event, secret, names)
        return self._scrubbed[event, secret]


def _without(event: TableEvent, secret: frozenset[CardId], names: dict[CardId, Card]) -> TableEvent:
    def others(cards: TableCards) -> TableCards:
        ids = cards.ids - secret
        # A card that lay there before the watching began has no event, and so is known only by its name.
        hidden = {names.get(card_id) for card_id in cards.ids & secret} - {
            names.get(card_id) for card_id in ids
        }
        known = {names[card_id] for card_id in ids if card_id in names}
        return TableCards(ids, frozenset(known) if None in hidden else cards.names - hidden)

    def laid(each: Laid) -> Laid:
        return replace(each, overlaps=others(each.overlaps), touches=others(each.touches))

    if isinstance(event, Pushed):
        return Pushed(
            event.seconds, others(event.cards), tuple(laid(a) for a in event.laid if a.card_id not in secret)
        )
    return laid(event) if isinstance(event, Laid) else event
