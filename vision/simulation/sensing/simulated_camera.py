"""A staged match as the camera and the reader would report it, with no pixels drawn."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count, takewhile

from models.cards.reading import CardReading
from vision.detections import Detections
from vision.observation import Observation
from vision.perception.lying import observed
from vision.simulation.fans import Fan
from vision.simulation.script import IN_THE_AIR, MUG_RADIUS, Piece, Playhead, Spell, Stay
from vision.simulation.sensing.arm_spotter import ArmSpotter, Fingertips, fingertips
from vision.simulation.sensing.cover import CoverGrid
from vision.simulation.sensing.fan_readout import FanLook, FanReadout
from vision.simulation.sensing.misreading import Misreader
from vision.simulation.sensing.readout import Readout
from vision.simulation.sensing.sway_meter import SwayMeter
from vision.simulation.staging.staged_match import StagedMatch
from vision.simulation.troubles import Fate
from vision.simulation.viewpoint import Viewpoint

CAUGHT_MOVING = 0.12
"""The share of frames in which a face-up card on the move is sharp enough to read."""

GLARE_RADIUS = 0.9
REREAD_SECONDS, NOISY_REREAD_SECONDS = 1.5, 0.4
"""How often one of the still cards is read afresh."""

SWAY_SECONDS = 0.2
"""A swaying fan has moved enough to be read afresh after this long."""

_BLINDING = {"refocus", "light_change", "bump", "camera_turned"}


class SimulatedCamera:
    """Run through `observations` or `detections` once. The attributes then say what the noise came to."""

    def __init__(self, match: StagedMatch, frames_per_second: float = 10.0) -> None:
        self._script = match.script
        self._fate = fate = Fate(f"camera {match.seed}", match.chances)
        room_fate = Fate(f"room camera {match.seed}", match.chances)
        room_fate.log = fate.log
        self.misreader = Misreader(match.script, fate)
        self.spotter = ArmSpotter(match.script, fate, room_fate)
        self._fans = FanReadout(self.misreader, room_fate)
        self._sway = SwayMeter(Fate(f"sway {match.seed}", match.chances))
        self.sources: list[Stay | Fan] = []
        """What each of the last cards is, or is in."""
        self.held_in_view: set[str] = set()
        """The names of the held cards in the last observation, but for any that a lying card was given."""
        self.lying_in_view: set[str] = set()
        """The names that the lying cards were given in it, rightly or not."""
        self._rate = frames_per_second / (2 if fate.brings("slow_camera", 0) else 1)
        self._reread_seconds = NOISY_REREAD_SECONDS if fate.brings("sensor_noise", 0) else REREAD_SECONDS
        self._cover = CoverGrid(match.script.views[0][1].size)
        self._cards = Readout(self.misreader, self._cover, fate, 4 if fate.brings("four_indices", 0) else 2)
        self.first_read: dict[Piece, float] = self._cards.first_read
        """When a whole index of each piece was first reported."""
        self.troubles, self.piece_at = fate.log, self._cards.piece_at

    def observations(self) -> Iterator[Observation]:
        return observed(self.detections())

    def detections(self) -> Iterator[Detections]:
        script, fate = self._script, self._fate
        resting = Playhead(stay for stay in script.stays if not stay.to)
        moving = Playhead(stay for stay in script.stays if stay.to)
        reaches, spells = Playhead(script.reaches), Playhead(script.spells)
        fans, heads = Playhead(script.fans), Playhead(script.heads)
        last: Detections | None = None
        last_scene, reread_at = None, 0.0
        for seconds in takewhile(script.seconds.__gt__, (frame / self._rate for frame in count())):
            now_spells = spells.at(seconds)
            troubles = {spell.trouble for spell in now_spells}
            if "dropped_frames" in troubles:
                continue
            if last and "freeze" in troubles:
                yield replace(last, seconds=seconds)
                continue
            view, still, flying = script.view_at(seconds), resting.at(seconds), moving.at(seconds)
            swayed_at = (seconds + 1e-6) // SWAY_SECONDS * SWAY_SECONDS
            grips = {fan: fan.grip_at(max(swayed_at, fan.start)) for fan in fans.at(seconds)}
            tips = fingertips(reaches.at(seconds), {fan.seat: grip for fan, grip in grips.items()}, seconds)
            people, looks = (
                tips + fingertips(heads.at(seconds), {}, seconds),
                self._fans.looks(view, grips, seconds),
            )
            scene = view, still, now_spells, people, looks, seconds if flying else None
            blind = not troubles.isdisjoint(_BLINDING)
            if changed := seconds >= reread_at:
                glitch = self._cards.read_one_afresh(seconds)
                reread_at = seconds + (fate.uniform(0.05, 0.3) if glitch else self._reread_seconds)
            if last is None or scene != last_scene:
                if len(flying) == 1 and self._caught(flying[0].piece):
                    still += (replace(flying[0], pose=flying[0].pose_at(seconds), to=None),)
                    flying = ()
                self._cards.lay_out(view, still, dim="exposure" in troubles)
                self._cover.fill(blind)
                self._cover_people(view, people, looks)
                self._cover_the_rest(view, flying, now_spells, seconds)
                blocked, changed = self._cover.blocked(), True
            if changed:
                lying, backs = self._cards.seen(seconds)
                cards = self._fans.joined(lying, () if blind else looks)
                held = [look.fan for look in (() if blind else looks) for _ in look.cards]
                self.sources = [*self._cards.stays, *held]
                self._note_held(cards, len(lying), still)
            arms = self.spotter.arms(view, tips, seconds)
            if last and arms == last.arms:
                arms = last.arms
            stillness = self._sway.measured(self.sources, view, seconds)
            last, last_scene = Detections(seconds, view.size, cards, backs, arms, blocked, stillness), scene
            yield last

    def _note_held(
        self, cards: tuple[CardReading, ...], first_in_a_fan: int, still: tuple[Stay, ...]
    ) -> None:
        self.held_in_view = {card.name for card in cards[first_in_a_fan:]}
        glimpsed = {str(stay.piece.card) for stay in still if stay.layer >= IN_THE_AIR and stay.piece.card}
        others = {card.name for card in cards[:first_in_a_fan]}
        self.held_in_view = (self.held_in_view - others) | (glimpsed & others)
        self.lying_in_view = others - glimpsed

    def _caught(self, piece: Piece) -> bool:
        return bool(piece.card) and piece not in self._script.palmed and self._fate.random() < CAUGHT_MOVING

    def _cover_people(self, view: Viewpoint, people: list[Fingertips], looks: tuple[FanLook, ...]) -> None:
        for each in people:
            self._cover.add_arm(view, *each)
        for look in looks:
            self._cover.add_shape(look.outline)

    def _cover_the_rest(
        self, view: Viewpoint, flying: tuple[Stay, ...], spells: tuple[Spell, ...], seconds: float
    ) -> None:
        for stay in flying:
            self._cover.add_card(view, stay.pose_at(seconds))
        for at in self._cards.mugs:
            self._cover.add_bar(view, at, at, MUG_RADIUS)
        for spell in spells:
            if spell.trouble == "glare":
                self._cover.add_bar(view, spell.at, spell.at, GLARE_RADIUS)
