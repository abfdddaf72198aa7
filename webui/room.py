"""Everything that one running rummycam holds, and its heartbeat."""

import secrets
from collections.abc import Callable
from contextlib import suppress

from scorekeeper.rules.refusal import Refusal
from vision.recording import Recorder
from webui.data_folder import DataFolder
from webui.live.camera import Camera
from webui.live.deck_in_use import Decks
from webui.live.letters import KeptLetters
from webui.live.recorded import RecordedGame
from webui.live.recording import LiveRecording
from webui.live.session import Session
from webui.live.vision_parts import VisionParts
from webui.network.adapters import network_addresses
from webui.network.host_key import host_key
from webui.network.phones import Phones
from webui.storage.album import Album
from webui.storage.archive import Archive
from webui.storage.bin import Bin
from webui.storage.decks import StoredDecks
from webui.storage.hand_recordings import HandRecordings

TICK_SECONDS = 0.2
"""The page polls four times a second, so a faster tick would not show."""


class Room:
    """Raises `TooNew` if the folder is a later version's."""

    def __init__(
        self,
        folder: DataFolder,
        vision_parts: VisionParts | None = None,
        recorder: Recorder | None = None,
        addresses: Callable[[], list[str]] = network_addresses,
    ) -> None:
        self.vision_parts = vision_parts or VisionParts()
        self.archive = Archive(folder)
        self.host_key = host_key(folder)
        self.opening_key = secrets.token_urlsafe()
        """Good once. The browser is opened with it, since other users can read a browser's command line."""
        self.album = Album(folder.pictures)
        self.session = Session(self.archive)
        self.letters = KeptLetters(self.session, self.vision_parts.letters)
        self.decks = Decks(StoredDecks(self.archive), self.session, self.vision_parts)
        self.hand_recordings = HandRecordings(folder.recordings)
        self.recording = LiveRecording(self.hand_recordings, self.archive, recorder)
        self.bin = Bin(self.archive, self.album, self.hand_recordings, self.decks.stored)
        self.camera = Camera(
            self.session, self.archive, self.vision_parts, self.album, self.decks, self.recording
        )
        self.phones = Phones(self.session, folder, addresses)
        self.recorded = RecordedGame(self.vision_parts, self.album, self.archive)
        self._shown: object = None

    @property
    def is_watching(self) -> bool:
        """Whether a sleep of the computer would interrupt a match or a recorded game."""
        progress = self.recorded.progress
        return self.camera.is_needed or bool(progress and not progress.done)

    def tick(self, now: float) -> None:
        """Call every `TICK_SECONDS`, with the time on a monotonic clock."""
        self.session.tick(now)
        self.archive.tick(now)
        if self.archive.was_overtaken():
            with self.session.paused():
                pass
        self.bin.tick(now)
        self.camera.tick()
        with suppress(Refusal):  # the page shows that phones have no address
            self.phones.tick(now)
        self.refresh()

    def refresh(self) -> None:
        """Give the page a new revision if anything outside the session has changed."""
        self.letters.store()
        archive = self.archive
        shown = (
            self.camera.status,
            archive.trouble,
            archive.damaged,
            archive.players,
            archive.groups,
            self.phones.open_addresses,
            self.phones.devices.joined,
            self.recorded.progress,
            self.recording.parts_begun,
        )
        if shown != self._shown:
            self._shown = shown
            self.session.touch()

    def close(self) -> None:
        self.camera.stop()
        self.recorded.close()
        self.phones.switch(False)
        self.archive.close()
