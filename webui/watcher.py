"""The thread that watches one source and tells the session what it sees."""

import logging
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, replace

import cv2

from models.arrays import Picture
from models.reading import CardReading
from scorekeeper.hand import Hand
from scorekeeper.refusal import Refusal
from vision.frame import Frame
from vision.observation import Observation
from vision.report import Report
from vision.sources import Source
from vision.sources.paced import PacedSource
from webui.album import Album
from webui.decks import Decks
from webui.eyes import Eyes
from webui.following import Photographer
from webui.session import Session
from webui.sighting import sighting_of

SHORTEST_FRAME_SECONDS = 0.08
"""Just under a tenth, so that no frame of a ten-a-second film is dropped."""

RECOVERY_SECONDS = 1.0

_BEFORE_THE_MATCH = Hand("set-up", seats=6, dealer=0)
"""Shown to a tracker of its own while there is no match, so that it can read a cut for dealer."""

_log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class View:
    """The last frame as it came, the same with any mirroring undone, and the cards read in that."""

    raw: Picture
    picture: Picture
    cards: tuple[CardReading, ...]


class Watcher:
    def __init__(
        self,
        source: Source,
        session: Session,
        eyes: Eyes,
        album: Album,
        decks: Decks,
        record: Callable[[Observation], None],
    ) -> None:
        self.source = source
        self.view: View | None = None
        self._session, self._eyes, self._album, self._decks, self._record = (
            session,
            eyes,
            album,
            decks,
            record,
        )
        self._fault: str | None = None
        self._pictures: dict[str, str] = {}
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

    def stop(self) -> None:
        self._stopped.set()
        self.source.close()
        self._thread.join(5)

    def _waits_for_match(self) -> bool:
        """A video would otherwise play its first hand while the names are being typed."""
        log = self._session.state.log
        return isinstance(self.source, PacedSource) and self.view is None and (not log or log.match.finished)

    def _watch(self) -> None:
        while self._waits_for_match() and not self._stopped.wait(SHORTEST_FRAME_SECONDS):
            pass
        while not self._stopped.is_set() and not self.source.finished:
            try:
                self._follow_until_mirrored_changes()
            except Exception as error:  # whatever went wrong, the page and the match must outlive it
                known = isinstance(error, Refusal)
                fault = f"{error}." if known else "Reading the table failed. It is starting again."
                if not known and fault != self._fault:
                    _log.exception("reading the table failed, and will start again")
                self._fault = fault
                self._stopped.wait(RECOVERY_SECONDS)

    def _follow_until_mirrored_changes(self) -> None:
        mirrored = self._session.state.settings.mirrored
        observer, tracker, table = self._eyes.observer(), self._eyes.tracker(), None
        while not self.source.finished and mirrored == self._session.state.settings.mirrored:
            frame = self.source.next_frame(0.25)
            if frame is None:
                continue
            began, raw = time.monotonic(), frame.picture
            frame = replace(frame, picture=cv2.flip(raw, 1)) if mirrored else frame
            observation = observer.observe(frame)
            self.view = View(raw, frame.picture, observation.cards)
            self._record(observation)
            state = self._session.state
            seats = state.hand.seats if state.hand else 0
            if table not in (None, seats):
                tracker = self._eyes.tracker()
            table = seats
            report = tracker.update(observation, state.hand or _BEFORE_THE_MATCH)
            if self._stopped.is_set():
                return
            if state.log and state.hand and not state.log.match.finished:
                report = self._illustrated(report, frame, state.log.match.id, state.hand)
            self._decks.notice(state.hand or _BEFORE_THE_MATCH, observation.cards)
            self._session.follow(state.hand, report, sighting_of(report, self._pictures))
            self._fault = None
            self._stopped.wait(SHORTEST_FRAME_SECONDS - (time.monotonic() - began))

    def _illustrated(self, report: Report, frame: Frame, match_id: str, hand: Hand) -> Report:
        photographer = Photographer(self._album, match_id, frame.picture, report)
        old, fouls = self._pictures, (foul for foul in report.fouls if foul.open)
        self._pictures = {foul.key: old.get(foul.key) or photographer.take(foul.cards) for foul in fouls}
        if question := report.question:
            self._pictures[question.key] = old.get(question.key) or photographer.take_asked()
        return photographer.illustrated(hand)
