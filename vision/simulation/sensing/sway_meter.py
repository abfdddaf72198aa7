"""How still a simulated camera finds each card, as `vision.perception.index_tracks` would from pixels."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from vision.detections import Stillness
from vision.simulation.fans import SHIFT_SECONDS, Fan
from vision.simulation.script import IN_THE_AIR, Stay
from vision.simulation.troubles import Fate
from vision.simulation.viewpoint import Viewpoint

SHORTEST_CALM_SECONDS = 0.05
LONGEST_CALM_SECONDS = 1.0
"""A real hand, even one that is braced on the table, has not been seen to keep still for longer than this."""

SETTLING_SECONDS = 0.0, 0.0, 0.1, 0.2
"""A card that has been let go of may creep for one of these times."""


@dataclass
class _Sway:
    first_seen: float
    still_since: float
    calm_seconds: float
    """How long it keeps still at a time."""


class SwayMeter:
    def __init__(self, fate: Fate) -> None:
        self._fate = fate
        self._sways: dict[object, _Sway] = {}
        self._view: Viewpoint | None = None

    def measured(
        self, sources: Sequence[Stay | Fan], view: Viewpoint, seconds: float
    ) -> tuple[Stillness, ...]:
        if view is not self._view:
            self._sways, self._view = {}, view
        return tuple(self._stillness(source, seconds) for source in sources)

    def _stillness(self, source: Stay | Fan, seconds: float) -> Stillness:
        key = (source.seat, source.grip) if isinstance(source, Fan) else source
        if (sway := self._sways.get(key)) is None:
            in_a_hand = source.sway > 0 if isinstance(source, Fan) else source.layer >= IN_THE_AIR
            calm = math.exp(
                self._fate.uniform(math.log(SHORTEST_CALM_SECONDS), math.log(LONGEST_CALM_SECONDS))
            )
            shifts = isinstance(source, Fan) and source.former_grip != source.grip
            at_rest = source.start + (SHIFT_SECONDS if shifts else self._fate.choice(SETTLING_SECONDS))
            sway = self._sways[key] = _Sway(seconds, max(seconds, at_rest), calm if in_a_hand else math.inf)
        if seconds - sway.still_since > sway.calm_seconds:
            sway.still_since = seconds
        since = min(sway.still_since, seconds)
        return Stillness(seconds - since, since - sway.first_seen)
