"""The events as hypotheses read them: what an outage or an Undo left behind comes as one piece."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

from scorekeeper.rules.cards import Card
from vision.tracking.table import tuning
from vision.tracking.table.events import Away, CardId, Laid, NewTop, NoTop, Pushed, TableEvent

_LAYING_SECONDS = 1.0
"""A turn takes this much longer for each card that is laid."""


_SAME_LOOK_SECONDS = 1.0
"""The cards of a pile that comes back into view are all reported within this time."""


@dataclass(frozen=True, eq=False)
class Unseen:
    """Turns that the record lacks, and the cards that they left on the table and on the pile."""

    away: Away
    laid: tuple[Laid, ...]
    tops: tuple[NewTop, ...]
    owners: tuple[tuple[Card, int], ...] = ()
    """Who laid a card, where the players have said."""
    undone: int | None = None
    """How many turns they were, if they were seen and then undone."""

    @property
    def seconds(self) -> float:
        return self.away.seconds

    @property
    def likely_turns(self) -> float:
        if self.undone is not None:
            return self.undone
        seconds = self.away.seconds - self.away.since - _LAYING_SECONDS * len(self.laid)
        return max(0.0, seconds / tuning.TURN_SECONDS) if self.away.timed else 0.0

    def lasted(self, seconds: float) -> bool:
        """Whether the table may have gone unseen for this long."""
        return self.undone is None and (not self.away.timed or self.away.seconds - self.away.since > seconds)


@dataclass(frozen=True, eq=False)
class Ended:
    """The players have said that this seat went out."""

    seconds: float
    winner: int


@dataclass(frozen=True, eq=False)
class Relaid:
    """One card of a `Pushed`. If no turn has used it, it was in a hand before and is played only now."""

    laid: Laid

    @property
    def seconds(self) -> float:
        return self.laid.seconds


SearchInput = TableEvent | Unseen | Ended | Relaid

unseen = lru_cache(maxsize=64)(Unseen)
"""The same object for the same parts, so that the search does not go back without need."""


def bundled(events: Iterable[TableEvent], owners: Mapping[Card, int]) -> list[SearchInput]:
    """With each outage, and the cards that were found after it, made one `Unseen`, and with a `Relaid` for
    each card that was pushed."""
    events = list(events)
    inputs: list[SearchInput] = list(events)
    for away in reversed([event for event in events if isinstance(event, Away)]):
        soon = [a for a in inputs if away.since < a.seconds <= away.seconds + tuning.COMEBACK_SECONDS]
        found_by = away.seconds + tuning.LOST_SECONDS + tuning.LISTED_SECONDS
        laid = tuple(event for event in soon if isinstance(event, Laid) and event.hidden_since <= found_by)
        tops = () if away.top_stayed else _found_on_the_pile(soon)
        told = tuple((event.card, owners[event.card]) for event in laid if event.card in owners)
        whole = unseen(away, laid, tops, told)
        inputs = [whole if a is away else a for a in inputs if a not in laid and a not in tops]
    named = {event.card_id: event for event in events if isinstance(event, Laid)}
    return [part for each in inputs for part in (each, *_relaid_in(each, named))]


def with_ending(inputs: list[SearchInput], ended: Ended) -> list[SearchInput]:
    """What an outage hid had happened before the players spoke."""
    times = (item.away.since if isinstance(item, Unseen) else item.seconds for item in inputs)
    place = max((n + 1 for n, seconds in enumerate(times) if seconds <= ended.seconds), default=0)
    return [*inputs[:place], ended, *inputs[place:]]


def _relaid_in(item: SearchInput, named: Mapping[CardId, Laid]) -> list[Relaid]:
    pushed = item.laid if isinstance(item, Pushed) else ()
    return [_relaid(event, item.seconds, named[event.card_id]) for event in pushed if event.card_id in named]


@lru_cache(maxsize=256)
def _relaid(event: Laid, seconds: float, first: Laid) -> Relaid:
    """Later looks and answers revise only the `first` event of a card, so that one has its name."""
    return Relaid(
        replace(event, seconds=seconds, guesses=first.guesses, naming=first.naming, weak=first.weak)
    )


def _found_on_the_pile(soon: list[SearchInput]) -> tuple[NewTop, ...]:
    tops: list[NewTop] = []
    for event in (event for event in soon if isinstance(event, NewTop | NoTop)):
        if (
            isinstance(event, NoTop)
            or event.sides
            or (tops and event.seconds > tops[0].seconds + _SAME_LOOK_SECONDS)
        ):
            break
        tops.append(event)
    return tuple(tops)
