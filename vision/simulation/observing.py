"""A staged match as the camera and the reader would report it, with no pixels drawn."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count, takewhile

from vision.observation import Observation
from vision.simulation.match import StagedMatch
from vision.simulation.misreading import Misreader
from vision.simulation.readout import Readout
from vision.simulation.script import MUG_RADIUS, Piece, Playhead, Spell, Stay
from vision.simulation.shroud import ArmSpotter, Shroud
from vision.simulation.troubles import Fate
from vision.simulation.view import View

CAUGHT_MOVING = 0.12
"""The share of frames in which a face-up card on the move is sharp enough to read."""

GLARE_RADIUS = 0.9
REREAD_SECONDS, NOISY_REREAD_SECONDS = 1.5, 0.4
"""How often one of the still cards is read afresh."""

_BLINDING = {"refocus", "light_change", "bump", "camera_turned"}


class SimulatedCamera:
    """`observations` may be run through once. After that, the attributes say what the noise came to."""

    def __init__(self, match: StagedMatch, frames_per_second: float = 10.0) -> None:
        self._script = match.script
        self._fate = fate = Fate(f"camera {match.seed}", match.chances)
        self.misreader, self.spotter = Misreader(match.script, fate), ArmSpotter(match.script, fate)
        self._rate = frames_per_second / (2 if fate.brings("slow_camera", 0) else 1)
        self._reread_seconds = NOISY_REREAD_SECONDS if fate.brings("sensor_noise", 0) else REREAD_SECONDS
        self._shroud = Shroud(match.script.views[0][1].size)
        self._cards = Readout(self.misreader, self._shroud, fate, 4 if fate.brings("four_indices", 0) else 2)
        self.first_read: dict[Piece, float] = self._cards.first_read
        """When a whole index of each piece was first reported."""
        self.troubles, self.piece_at = fate.log, self._cards.piece_at

    def observations(self) -> Iterator[Observation]:
        script, fate = self._script, self._fate
        resting = Playhead(stay for stay in script.stays if not stay.to)
        moving = Playhead(stay for stay in script.stays if stay.to)
        reaches, spells = Playhead(script.reaches), Playhead(script.spells)
        last: Observation | None = None
        last_scene, reread_at = None, 0.0
        for seconds in takewhile(script.seconds.__gt__, (frame / self._rate for frame in count())):
            now_spells = spells.at(seconds)
            troubles = {spell.trouble for spell in now_spells}
            if "dropped_frames" in troubles:
                continue
            view, still, flying = script.view_at(seconds), resting.at(seconds), moving.at(seconds)
            tips = [(reach, reach.tip_at(seconds)) for reach in reaches.at(seconds)]
            scene = view, still, now_spells, tips, seconds if flying else None
            if last and "freeze" in troubles:
                yield Observation(seconds, last.size, last.cards, last.backs, last.arms, last.blocked)
                continue
            if changed := seconds >= reread_at:
                glitch = self._cards.read_one_afresh(seconds)
                reread_at = seconds + (fate.uniform(0.05, 0.3) if glitch else self._reread_seconds)
            if last is None or scene != last_scene:
                if len(flying) == 1 and self._caught(flying[0].piece):
                    still += (replace(flying[0], pose=flying[0].pose_at(seconds), to=None),)
                    flying = ()
                self._cards.lay_out(view, still, dim="exposure" in troubles)
                self._shroud.fill(not troubles.isdisjoint(_BLINDING))
                for reach, tip in tips:
                    self._shroud.add_arm(view, reach, tip)
                self._add_the_rest(view, flying, now_spells, seconds)
                arms, blocked, changed = self.spotter.arms(view, tips), self._shroud.blocked(), True
            else:
                arms, blocked = last.arms, last.blocked
            cards, backs = self._cards.seen(seconds) if changed or not last else (last.cards, last.backs)
            last, last_scene = Observation(seconds, view.size, cards, backs, arms, blocked), scene
            yield last

    def _caught(self, piece: Piece) -> bool:
        return bool(piece.card) and piece not in self._script.palmed and self._fate.random() < CAUGHT_MOVING

    def _add_the_rest(
        self, view: View, flying: tuple[Stay, ...], spells: tuple[Spell, ...], seconds: float
    ) -> None:
        for stay in flying:
            self._shroud.add_card(view, stay.pose_at(seconds))
        for at in self._cards.mugs:
            self._shroud.add_bar(view, at, at, MUG_RADIUS)
        for spell in spells:
            if spell.trouble == "glare":
                self._shroud.add_bar(view, spell.at, spell.at, GLARE_RADIUS)
