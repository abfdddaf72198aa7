"""Recording what the camera reads: for each hand, so that it can be reported, and for `--record`."""

import threading
from collections import deque
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from scorekeeper.match.hand import Hand
from scorekeeper.rules.readings import SHORTEST_MELD
from vision.observation import Observation
from vision.recording import Recorder, RecordingError
from webui.storage.archive import Archive
from webui.storage.hand_recordings import HandRecordings

_LEAD_IN_FRAMES = 600
"""A minute of play. A hand begins once its upcard is seen, and its recording should show the deal too."""

_FRAMES_BETWEEN_SIZE_CHECKS = 100
"""About ten seconds of play, which adds too little to a recording to matter."""


class LiveRecording:
    """The watcher's thread writes, and any other may `flush`.

    A hand's recording is a convenience, so one that cannot be written is done without. If `--record` fails,
    `trouble` says why.
    """

    def __init__(self, hands: HandRecordings, archive: Archive, whole_game: Recorder | None) -> None:
        self.trouble: str | None = None
        self.parts_begun = 0
        """It rises when there may be another hand to report."""
        self._hand_key: str | None = None
        """The hand that was last shown to the tracker."""
        self._hands, self._archive, self._whole_game = hands, archive, whole_game
        self._lock = threading.RLock()
        self._part: tuple[Path, Recorder] | None = None
        self._frames = 0
        self._lead_in: deque[tuple[Observation, Collection[int]]] = deque(maxlen=_LEAD_IN_FRAMES)
        """What was seen since the last hand's cards left the table."""

    def write(
        self, seen: Observation, told: Collection[int], match_id: str | None, hand: Hand | None
    ) -> None:
        """Record one observation, which was shown to the tracker with this hand of this match."""
        with self._lock:
            self._write_whole_game(seen, told)
            try:
                if (key := hand.key if hand else None) != self._hand_key:
                    self._end_part()
                    self._hand_key = key
                    if hand and match_id and not self._archive.trouble:
                        self._begin_part(match_id, hand)
                self._write_part(seen, told)
            except (OSError, RecordingError):
                self._end_part()
            if len(seen.cards) >= SHORTEST_MELD:
                self._lead_in.clear()
            else:
                self._lead_in.append((seen, told))

    def break_off(self) -> None:
        """The camera has stopped or starts afresh, so later observations do not follow on from these."""
        with self._lock:
            self._end_part()
            self._hand_key = None
            self._lead_in.clear()
            if self._whole_game:
                self._whole_game.forget_secrets()

    def flush(self) -> None:
        with self._lock, suppress(RecordingError):
            if self._part:
                self._part[1].flush()

    def _write_whole_game(self, seen: Observation, told: Collection[int]) -> None:
        try:
            if self._whole_game:
                self._whole_game.write(seen, told)
        except RecordingError as error:
            self._whole_game, self.trouble = None, str(error)

    def _begin_part(self, match_id: str, hand: Hand) -> None:
        if path := self._hands.new_part(match_id, hand.key, hand.camera_memory):
            self._part = path, Recorder(path)
            self.parts_begun += 1
            for seen, told in self._lead_in:
                self._write_part(seen, told)

    def _write_part(self, seen: Observation, told: Collection[int]) -> None:
        if self._part:
            path, recorder = self._part
            recorder.write(seen, told)
            self._frames += 1
            if self._frames % _FRAMES_BETWEEN_SIZE_CHECKS == 0 and self._hands.is_full(path):
                self._end_part()

    def _end_part(self) -> None:
        part, self._part = self._part, None
        with suppress(RecordingError):
            if part:
                part[1].close()
