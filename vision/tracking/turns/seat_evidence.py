"""What an outage does to the tie between the players' names and their seats."""

from collections.abc import Iterable, Sequence

from vision.tracking.table import tuning
from vision.tracking.table.acts import Act, Away, NewTop

_SEATING_DISCARDS = 2
"""Until this many have been seen, turns that were missed can move every name one seat round the table."""


def was_away_early(acts: Sequence[Act]) -> bool:
    """Whether an outage may have hidden one of a hand's first turns."""
    first = next((act for act in acts if isinstance(act, Away) and not act.joined), None)
    if first is None:
        return False
    return sum(isinstance(act, NewTop) and act.seconds <= first.since for act in acts) < _SEATING_DISCARDS


def any_seen_made(discard_times: Iterable[float], acts: Sequence[Act]) -> bool:
    """Whether any of these was seen being made. One that was only found after an outage shows no seat."""
    comebacks = [act.seconds for act in acts if isinstance(act, Away)]
    armless = (act.seconds for act in acts if isinstance(act, NewTop) and not act.sides)
    found = {at for at in armless if any(0 <= at - back <= tuning.COMEBACK_SECONDS for back in comebacks)}
    return any(seconds not in found for seconds in discard_times)
