"""What an outage does to the tie between the players' names and their seats."""

from collections.abc import Iterable, Sequence

from vision.tracking.table import tuning
from vision.tracking.table.events import Away, NewTop, TableEvent

_SEATING_DISCARDS = 2
"""Until this many have been seen, turns that were missed can move every name one seat round the table."""


def was_away_early(events: Sequence[TableEvent]) -> bool:
    """Whether an outage may have hidden one of a hand's first turns."""
    first = next((event for event in events if isinstance(event, Away) and not event.joined), None)
    if first is None:
        return False
    return (
        sum(isinstance(event, NewTop) and event.seconds <= first.since for event in events)
        < _SEATING_DISCARDS
    )


def any_seen_made(discard_times: Iterable[float], events: Sequence[TableEvent]) -> bool:
    """Whether any of these was seen being made. One that was only found after an outage shows no seat."""
    comebacks = [event.seconds for event in events if isinstance(event, Away)]
    armless = (event.seconds for event in events if isinstance(event, NewTop) and not event.sides)
    found = {at for at in armless if any(0 <= at - back <= tuning.COMEBACK_SECONDS for back in comebacks)}
    return any(seconds not in found for seconds in discard_times)
