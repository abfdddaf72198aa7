"""Following a recorded game in the background, so that it can be saved as a match."""

import logging
import threading
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO

from scorekeeper.hand import Hand
from scorekeeper.match import HIGHEST_GOAL, Goal, GoalKind, Match
from scorekeeper.refusal import Refusal
from vision.follow import UnattendedMatch, follow
from vision.observation import Observation
from vision.report import Report
from vision.setup.mirror import unmirrored_frames
from vision.sources import SourceError, video_frames, video_seconds
from vision.viewing import Viewer
from webui.keeping.album import Album
from webui.live.photographer import Photographer
from webui.live.uploads import remove_leftovers, working_copy
from webui.live.vision_parts import VisionParts

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Progress:
    """`percent` is None where the video does not say how long it is."""

    match: Match
    percent: int | None = 0
    done: bool = False
    trouble: str | None = None


class RecordedGame:
    """One video at a time. The copy that is uploaded is removed as soon as it has been followed."""

    def __init__(self, vision_parts: VisionParts, album: Album) -> None:
        self.progress: Progress | None = None
        self._vision_parts, self._album = vision_parts, album
        self._busy, self._cancelled = threading.Lock(), threading.Event()
        self._thread: threading.Thread | None = None
        remove_leftovers()

    def follow(self, video: IO[bytes], name: str, match: Match) -> None:
        if self.progress or not self._busy.acquire(blocking=False):
            raise Refusal("one recorded game is here already: save or discard it first")
        try:
            with ExitStack() as stack:
                path = stack.enter_context(working_copy(video))
                video_frames(path)  # a file that cannot be played is refused here, by its cause
                seconds = video_seconds(path)
                copy = stack.pop_all()
            self._cancelled.clear()
            self.progress = Progress(replace(match, goal=Goal(GoalKind.HANDS, HIGHEST_GOAL)))
            arguments = (copy, path, seconds, self.progress.match)
            self._thread = threading.Thread(target=self._run, args=arguments, name="recorded", daemon=True)
            self._thread.start()
        except SourceError as error:
            raise Refusal(f"{name}: {str(error).partition('video: ')[2] or 'not a video'}") from None
        except OSError as error:
            raise Refusal(f"{name}: cannot keep a copy to work on: {error.strerror}") from None
        finally:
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
        if progress and not keep_pictures:
            self._album.delete(progress.match.id)

    def _run(self, copy: ExitStack, path: Path, seconds: float | None, match: Match) -> None:
        trouble = None
        with copy:
            try:
                self._vision_parts.reader().copies = match.hand.rules.decks
                viewer = Viewer(self._vision_parts.observer())
                game = _IllustratedMatch(match, self._album, viewer)
                try:
                    follow(self._observations(path, seconds, viewer, game), game, self._vision_parts.tracker)
                finally:
                    game.end()
                    match = game.match
            except Exception:  # the hands followed so far are still worth having
                _log.exception("following a recorded game failed")
                trouble = "The video could not be followed to its end."
        hands = max(1, match.hands_played + match.under_way)
        self.progress = Progress(replace(match, goal=Goal(GoalKind.HANDS, hands)), 100, True, trouble)

    def _observations(
        self, path: Path, seconds: float | None, viewer: Viewer, game: UnattendedMatch
    ) -> Iterator[Observation]:
        for frame in unmirrored_frames(path, self._vision_parts.reader()):
            if self._cancelled.is_set():
                return
            yield viewer.observe(frame)
            self.progress = Progress(
                game.match, min(99, int(100 * frame.seconds / seconds)) if seconds else None
            )


class _IllustratedMatch(UnattendedMatch):
    """Its entries get pictures, as in live play."""

    def __init__(self, match: Match, album: Album, viewer: Viewer) -> None:
        super().__init__(match)
        self._album, self._viewer = album, viewer

    def hear(self, seen: Observation, shown: Hand | None, report: Report) -> None:
        photographer = Photographer(self._album, self.match.id, self._viewer, report)
        super().hear(seen, shown, photographer.illustrated(self.hand))
