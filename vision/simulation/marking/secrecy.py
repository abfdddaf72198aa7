"""Checking that no held card gets out."""

import math
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import lru_cache

import numpy as np

from models.cards.reading import CardReading
from scorekeeper.rules.cards import Card
from vision.follow import Replay
from vision.observation import Observation
from vision.simulation.script import IN_THE_AIR, Script
from vision.simulation.sensing.simulated_camera import SimulatedCamera
from vision.simulation.truth import TrueHand


class SecrecyCheck:
    """Passes on a camera's observations, and notes the held cards that are taken plainly to lie."""

    def __init__(self, script: Script, camera: SimulatedCamera) -> None:
        self._script, self._camera = script, camera
        self._legible: list[tuple[float, set[str]]] = []
        self._read_lying: list[tuple[float, set[str]]] = []
        self._let_through: list[tuple[float, set[str]]] = []

    def observations(self, disguised: Collection[str] = ()) -> Iterator[Observation]:
        """The `disguised` cards are read as others for as long as they are held."""
        for seen in self._camera.observations():
            if not self._read_lying or self._read_lying[-1][1] != self._camera.lying_in_view:
                self._read_lying.append((seen.seconds, self._camera.lying_in_view))
            if held := self._camera.held_in_view:
                self._legible.append((seen.seconds, held))
                self._let_through.append((seen.seconds, held.intersection(card.name for card in seen.lying)))
            yield _with_disguises(seen, masked) if (masked := held.intersection(disguised)) else seen

    def legible(self, true: TrueHand) -> set[str]:
        """The cards that the camera could read while they were held."""
        return _during(self._legible, true.start_seconds, true.end_seconds)

    def let_through(self, true: TrueHand) -> set[str]:
        """Those of them that were taken plainly to lie, if only in one frame."""
        return _during(self._let_through, true.start_seconds, true.end_seconds)

    def named(self, true: TrueHand, game: Replay) -> set[str]:
        """Those that a turn, a count, a foul or a question named while they were held and the hand was on."""
        start, end, misreader = true.start_seconds, true.end_seconds, self._camera.misreader
        laid: dict[Card | None, float] = {}
        over = true.turns[-1][0] if true.hand.outcome else math.inf
        for stay in self._script.stays:
            if stay.layer < IN_THE_AIR and start <= stay.start < end:
                piece = stay.piece
                for guise in (piece.card, misreader.misread.get(piece), misreader.doubtful.get(piece)):
                    laid[guise] = min(stay.start, laid.get(guise, math.inf))
        return {
            str(card)
            for seconds, card in game.mentions
            if start <= seconds < min(laid.get(card, math.inf), over)
            and str(card) in _during(self._legible, start, seconds)
            # A lying card may be misread as one that happens to be held, and that gives nothing away.
            and str(card) not in _during(self._read_lying, start, seconds)
        }


def _with_disguises(seen: Observation, names: set[str]) -> Observation:
    sightings = (
        replace(each, reading=_disguised(each.reading)) if each.reading.name in names else each
        for each in seen.sightings
    )
    return replace(seen, sightings=tuple(sightings))


@lru_cache(maxsize=256)  # a reading that has not changed stays the same object
def _disguised(card: CardReading) -> CardReading:
    return replace(card, odds=np.roll(card.odds, len(card.odds) // 2 + 1), is_joker=False)


def _during(names: list[tuple[float, set[str]]], start: float, end: float) -> set[str]:
    return {name for seconds, some in names if start <= seconds < end for name in some}
