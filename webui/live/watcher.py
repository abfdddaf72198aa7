"""The thread that watches one source and tells the session what it sees."""

import logging
import threading
import time
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from statistics import median

from models.arrays import Picture
from scorekeeper.match.hand import Hand
from scorekeeper.rules.games import game_of
from scorekeeper.rules.refusal import Refusal
from vision.follow import BEFORE_THE_MATCH, follow
from vision.observation import Observation
from vision.setup.mirror import MirrorWatch, flipped
from vision.sources import Source
from vision.sources.opening import is_film, is_slow
from vision.tracking.report import Report
from vision.viewing import NoView, View, Viewer
from webui.live.deck_in_use import Decks
from webui.live.overlay import overlay_of
from webui.live.photographer import Photographer
from webui.live.recording import LiveRecording
from webui.live.session import Session
from webui.live.vision_parts import VisionParts
from webui.storage.album import Album

SHORTEST_FRAME_SECONDS = 0.08
"""Just under a tenth, so that no frame of a ten-a-second film is dropped."""

RECOVERY_SECONDS = 1.0

_STOPPING_SECONDS = 5.0

RECENT_SECONDS = 5.0
"""How far back the camera check looks, so that a passing arm or a card being drawn does not sway it."""

SLOW = (
    "the camera is sending too few pictures to follow the game, so check each score: "
    "more light, a cable or a better Wi-Fi signal may help"
)

BEHIND = "this computer is too busy to follow the game, so check each score: closing other programs may help"

_LONGEST_WORK_SECONDS = 0.4
"""A hand comes and goes between frames that each take longer than this."""

_log = logging.getLogger(__name__)


class Watcher:
    """The listener of live play. It writes only into the match with `match_id`, and with None into none."""

    def __init__(
        self,
        source: Source,
        match_id: str | None,
        session: Session,
        vision_parts: VisionParts,
        album: Album,
        decks: Decks,
        recording: LiveRecording,
    ) -> None:
        self.source, self.match_id = source, match_id
        self.unblanked: Picture | None = None
        """The last frame as it came. It is for measuring only: what is shown or stored comes from `view`."""
        self.recent: tuple[Observation, ...] = ()
        self._session, self._vision_parts, self._album, self._decks = session, vision_parts, album, decks
        self._recording = recording
        self._viewer: Viewer | None = None
        self._fault: str | None = None
        self._tracking = False
        self._work_seconds: deque[float] = deque([0.0] * 15, maxlen=15)
        """How long each of the last frames took."""
        self._pictures = dict(session.state.overlay.pictures)
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._watch, name="watcher", daemon=True)
        self._thread.start()

    @property
    def trouble(self) -> str | None:
        """Why the table is not being watched."""
        if self.source.finished:
            return "The video has ended."
        if self._waits_for_match():
            return "The video will start with the match."
        return self.source.trouble or self._fault

    @property
    def hand(self) -> Hand | None:
        state = self._session.state
        hand = state.hand if state.log and state.log.match.id == self.match_id else None
        return hand if hand and game_of(hand.rules).by_camera else None

    @property
    def is_film_under_way(self) -> bool:
        return is_film(self.source) and self.unblanked is not None

    def view(self) -> View:
        """The last frame, with any mirroring undone and held cards blanked. Raises `NoView`."""
        if self._viewer is None:
            raise NoView
        return self._viewer.view()

    def hear(self, seen: Observation, shown: Hand | None, report: Report) -> None:
        if self._stopped.is_set():
            return
        self._recording.write(seen, report.told, self.match_id, shown)
        if self._viewer:
            self._viewer.tell(report.told)
        log = self._session.state.log
        if self._viewer and shown and log and not log.match.finished:
            report = self._illustrated(
                Photographer(self._album, log.match.id, self._viewer, report), report, shown
            )
        unique = [card for card in seen.cards if card.name not in report.shared_names]
        self._decks.notice(shown or BEFORE_THE_MATCH, unique)
        if is_slow(self.source):
            report = replace(report, notices=(SLOW, *report.notices))
        elif median(self._work_seconds) > _LONGEST_WORK_SECONDS and not is_film(self.source):  # a film waits
            report = replace(report, notices=(BEHIND, *report.notices))
        self._session.follow(shown, report, overlay_of(report, self._pictures))
        self._fault = None

    def stop(self) -> None:
        self._stopped.set()
        self.source.close()
        self._thread.join(_STOPPING_SECONDS)

    def _waits_for_match(self) -> bool:
        """A video would otherwise play its first hand while the names are being typed."""
        log = self._session.state.log
        unplayed = is_film(self.source) and self.unblanked is None
        return unplayed and (not log or log.match.finished or log.match.id != self.match_id)

    def _watch(self) -> None:
        while not self._stopped.is_set() and not self.source.finished:
            try:
                follow(self._observations(), self, self._vision_parts.tracker)
            except Exception as error:  # whatever went wrong, the page and the match must outlive it
                known = isinstance(error, Refusal)
                fault = f"{error}." if known else "Reading the table failed. It is starting again."
                if not known and fault != self._fault:
                    _log.exception("reading the table failed, and will start again")
                if self._tracking and self._fault and not known:  # it may be failing on what it remembers
                    self._session.forget_memory()
                self._fault = fault
                self._stopped.wait(RECOVERY_SECONDS)

    def _observations(self) -> Iterator[Observation]:
        """They end when the picture is turned over, since nothing then is where it was."""
        mirrored = self._session.state.settings.mirrored
        self.recent, self._tracking = (), False
        self._recording.break_off()
        recent: list[Observation] = []
        viewer = self._viewer = Viewer(observer := self._vision_parts.observer())
        mirror = MirrorWatch(self._vision_parts.reader())
        while not self._stopped.is_set() and not self.source.finished:
            if mirrored != self._session.state.settings.mirrored:
                return
            if self._waits_for_match():
                self._stopped.wait(SHORTEST_FRAME_SECONDS)
                continue
            frame = self.source.next_frame(0.25)
            if frame is None:
                continue
            observer.copies = (self.hand or BEFORE_THE_MATCH).rules.decks
            began, self.unblanked = time.monotonic(), frame.picture
            if mirror.is_due(frame.seconds):
                mirror.look(frame)
                if mirror.mirrored not in (None, mirrored):
                    self._session.configure(mirrored=not mirrored)
                    return
            seen = viewer.observe(replace(frame, picture=flipped(frame.picture)) if mirrored else frame)
            recent = [old for old in recent if seen.seconds - old.seconds <= RECENT_SECONDS] + [seen]
            self.recent = tuple(recent)
            self._tracking = True
            yield seen
            self._tracking = False
            self._work_seconds.append(time.monotonic() - began)
            self._stopped.wait(SHORTEST_FRAME_SECONDS - self._work_seconds[-1])

    def _illustrated(self, photographer: Photographer, report: Report, hand: Hand) -> Report:
        old, fouls = self._pictures, (foul for foul in report.fouls if foul.open)
        self._pictures = {foul.key: old.get(foul.key) or photographer.take(foul.cards) for foul in fouls}
        if question := report.question:
            self._pictures[question.key] = old.get(question.key) or photographer.take_asked()
        return photographer.illustrated(hand)
