"""The acts as stories read them: what an outage or an Undo left behind comes as one piece."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

from scorekeeper.rules.cards import Card
from vision.tracking.table import tuning
from vision.tracking.table.acts import Act, Away, CardId, Laid, NewTop, NoTop, Pushed
from vision.tracking.turns import costs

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
        seconds = self.away.seconds - self.away.since - costs.LAYING_SECONDS * len(self.laid)
        return max(0.0, seconds / costs.TURN_SECONDS) if self.away.timed else 0.0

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


Happening = Act | Unseen | Ended | Relaid

unseen = lru_cache(maxsize=64)(Unseen)
"""The same object for the same parts, so that the search does not go back without need."""


def bundled(acts: Iterable[Act], owners: Mapping[Card, int]) -> list[Happening]:
    """With each outage, and the cards that were found after it, made one `Unseen`, and with a `Relaid` for
    each card that was pushed."""
    acts = list(acts)
    happenings: list[Happening] = list(acts)
    for away in reversed([act for act in acts if isinstance(act, Away)]):
        soon = [a for a in happenings if away.since < a.seconds <= away.seconds + tuning.COMEBACK_SECONDS]
        found_by = away.seconds + tuning.LOST_SECONDS + tuning.LISTED_SECONDS
        laid = tuple(act for act in soon if isinstance(act, Laid) and act.hidden_since <= found_by)
        tops = () if away.top_stayed else _found_on_the_pile(soon)
        told = tuple((act.card, owners[act.card]) for act in laid if act.card in owners)
        whole = unseen(away, laid, tops, told)
        happenings = [whole if a is away else a for a in happenings if a not in laid and a not in tops]
    named = {act.card_id: act for act in acts if isinstance(act, Laid)}
    return [part for each in happenings for part in (each, *_relaid_in(each, named))]


def _relaid_in(happening: Happening, named: Mapping[CardId, Laid]) -> list[Relaid]:
    pushed = happening.laid if isinstance(happening, Pushed) else ()
    return [_relaid(act, happening.seconds, named[act.card_id]) for act in pushed if act.card_id in named]


@lru_cache(maxsize=256)
def _relaid(act: Laid, seconds: float, first: Laid) -> Relaid:
    """Later looks and answers revise only the `first` act of a card, so that one has its name."""
    return Relaid(replace(act, seconds=seconds, guesses=first.guesses, naming=first.naming, weak=first.weak))


def _found_on_the_pile(soon: list[Happening]) -> tuple[NewTop, ...]:
    tops: list[NewTop] = []
    for act in (act for act in soon if isinstance(act, NewTop | NoTop)):
        if (
            isinstance(act, NoTop)
            or act.sides
            or (tops and act.seconds > tops[0].seconds + _SAME_LOOK_SECONDS)
        ):
            break
        tops.append(act)
    return tuple(tops)
