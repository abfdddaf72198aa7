"""Following a recorded game in the background, so that it can be saved as a match."""

import json
import logging
import shutil
import threading
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import IO

from scorekeeper.match.hand import Hand
from scorekeeper.match.match import Match
from scorekeeper.rules.goal import HIGHEST_GOAL, Goal, GoalKind
from scorekeeper.rules.refusal import Refusal
from scorekeeper.storage.codec import decode, encode, parse_json
from vision.follow import UnattendedMatch, follow
from vision.observation import Observation
from vision.setup.mirror import unmirrored_frames
from vision.sources import SourceError, video_frames, video_seconds
from vision.tracking.report import Report
from vision.viewing import Viewer
from webui.live.photographer import Photographer
from webui.live.vision_parts import VisionParts
from webui.storage.album import Album
from webui.storage.archive import Archive

_NOTE = "recorded_game"

_SPARE_BYTES = 250_000_000
"""A video must leave this much of the disk free, so that matches can still be saved."""

_MOST_CRASHES = 2
"""A video that rummycam has died on this often may be the cause, and is not followed again."""

_CLOSING_SECONDS = 2.0

_CUT_SHORT = "The video could not be followed to its end."

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Progress:
    """`percent` is None where the video does not say how long it is."""

    match: Match
    percent: int | None = 0
    done: bool = False
    trouble: str | None = None


@dataclass(frozen=True)
class _Job:
    """What is stored, so that the next start finds it. `start` is the match before its first deal."""

    start: Match
    progress: Progress
    crashes: int = 0
    """Counted as following begins, and taken back by a clean exit."""


class RecordedGame:
    """One video at a time. The work outlasts a restart, and the video goes once it has been followed."""

    def __init__(self, vision_parts: VisionParts, album: Album, archive: Archive) -> None:
        self.progress: Progress | None = None
        self._vision_parts, self._album, self._archive = vision_parts, album, archive
        self._video = archive.folder.recorded_video
        self._busy, self._cancelled = threading.Lock(), threading.Event()
        self._keeping, self._closed = threading.RLock(), False
        self._thread: threading.Thread | None = None
        self._job: _Job | None = None
        with suppress(ValueError):
            self._job = decode(parse_json(archive.notes.get(_NOTE, b"")), _Job)
        if (job := self._job) is None or job.progress.done:
            self.progress = job.progress if job else None
            self._remove_video()
        elif job.crashes < _MOST_CRASHES and self._video.exists():
            self._begin(job)
        else:
            self._finish(job.progress.match, _CUT_SHORT)

    def follow(self, video: IO[bytes], name: str, match: Match, size_bytes: int = 0) -> None:
        if self.progress or not self._busy.acquire(blocking=False):
            raise Refusal("one recorded game is here already: save or discard it first")
        try:
            self._keep_video(video, size_bytes, name)
            start = replace(match, goal=Goal(GoalKind.HANDS, HIGHEST_GOAL))
            self._begin(_Job(start, Progress(start)))
        finally:
            if not self.progress:
                self._remove_video()
            self._busy.release()

    def finished_match(self) -> Match:
        progress = self.progress
        if not (progress and progress.done):
            raise Refusal("the video has not been followed to its end yet")
        if not (progress.match.sheet or progress.match.under_way):
            raise Refusal("no play was seen in that video")
        return progress.match

    def stop(self) -> None:
        """End the video where it has got to."""
        self._cancelled.set()
        if self._thread:
            self._thread.join()

    def clear(self, *, keep_pictures: bool = False) -> None:
        self.stop()
        progress, self.progress = self.progress, None
        self._keep(None)
        if progress and not keep_pictures:
            self._album.delete(progress.match.id)

    def close(self) -> None:
        """A video that has not been followed to its end is followed again at the next start."""
        with self._keeping:
            if self._job and not self._job.progress.done:
                self._keep(replace(self._job, crashes=0))
            self._closed = True
        self._cancelled.set()
        if self._thread:
            self._thread.join(_CLOSING_SECONDS)

    def _keep_video(self, video: IO[bytes], size_bytes: int, name: str) -> None:
        """It goes in the data folder, since the system's temporary one may be in memory."""
        try:
            self._archive.folder.before_writing()
            self._video.parent.mkdir(mode=0o700, exist_ok=True)
            if size_bytes + _SPARE_BYTES > shutil.disk_usage(self._video.parent).free:
                raise Refusal(f"{name}: there is no room for a copy of it in {self._archive.folder.path}")
            with self._video.open("wb") as file:
                shutil.copyfileobj(video, file, 1 << 20)
            video_frames(self._video)  # a file that cannot be played is refused here, by its cause
        except SourceError as error:
            raise Refusal(f"{name}: {str(error).removeprefix(f'{self._video}: ')}") from None
        except OSError as error:
            raise Refusal(f"{name}: cannot keep a copy to work on: {error.strerror}") from None

    def _remove_video(self) -> None:
        shutil.rmtree(self._video.parent, ignore_errors=True)

    def _keep(self, job: _Job | None) -> None:
        with self._keeping:
            if not self._closed:
                self._job = job
                self._archive.note({_NOTE: json.dumps(encode(job)).encode() if job else None})

    def _begin(self, job: _Job) -> None:
        self._cancelled.clear()
        job = replace(job, crashes=job.crashes + 1)
        self._keep(job)
        self.progress = Progress(job.start)
        self._thread = threading.Thread(target=self._run, args=(job,), name="recorded", daemon=True)
        self._thread.start()

    def _run(self, job: _Job) -> None:
        match, trouble = job.start, None
        try:
            viewer = Viewer(observer := self._vision_parts.observer())
            observer.copies = match.hand.rules.decks
            game = _IllustratedMatch(match, self._album, viewer)
            try:
                follow(self._observations(job, viewer, game), game, self._vision_parts.tracker)
            finally:
                game.end()
                match = game.match
        except Exception:  # the hands followed so far are still worth having
            _log.exception("following a recorded game failed")
            trouble = _CUT_SHORT
        self._finish(match, trouble)

    def _finish(self, match: Match, trouble: str | None) -> None:
        hands = max(1, match.hands_played + match.under_way)
        progress = Progress(replace(match, goal=Goal(GoalKind.HANDS, hands)), 100, True, trouble)
        with self._keeping:
            if self._job and not self._closed:
                self._keep(replace(self._job, progress=progress))
                self._remove_video()
                self.progress = progress

    def _observations(self, job: _Job, viewer: Viewer, game: UnattendedMatch) -> Iterator[Observation]:
        seconds = video_seconds(self._video)
        for frame in unmirrored_frames(self._video, self._vision_parts.reader()):
            if self._cancelled.is_set():
                return
            yield viewer.observe(frame)
            percent = min(99, int(100 * frame.seconds / seconds)) if seconds else None
            self.progress = Progress(game.match, percent)
            if len(game.match.sheet) > len(job.progress.match.sheet):
                job = replace(job, progress=self.progress)
                self._keep(job)


class _IllustratedMatch(UnattendedMatch):
    """Its entries get pictures, as in live play."""

    def __init__(self, match: Match, album: Album, viewer: Viewer) -> None:
        super().__init__(match)
        self._album, self._viewer = album, viewer

    def hear(self, seen: Observation, shown: Hand | None, report: Report) -> None:
        self._viewer.tell(report.told)
        photographer = Photographer(self._album, self.match.id, self._viewer, report)
        super().hear(seen, shown, photographer.illustrated(self.hand))
