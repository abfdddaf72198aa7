"""Which source is watched, and for which match. No camera is watched that nobody chose."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count

from models.arrays import Picture
from scorekeeper.rules.games import game_of
from scorekeeper.rules.refusal import Refusal
from scorekeeper.storage.store import match_note
from vision.observation import Observation
from vision.photos.pictures import illegible
from vision.setup.camera_check import check_camera, settled
from vision.setup.drawing import place_in_survey, survey
from vision.setup.findings import MIRRORED, Finding
from vision.setup.mirror import flipped, is_mirrored
from vision.setup.seats import Seating
from vision.setup.standing_check import StandingCheck
from vision.sources import CameraPreview, PushedSource, Source, SourceError
from vision.sources.cameras import CameraSource
from vision.sources.live import LiveSource
from vision.sources.opening import camera_in, is_film
from vision.sources.streams import trusting
from vision.viewing import NoView, View
from webui.live.deck_in_use import Decks
from webui.live.overlay import CameraOverlay
from webui.live.recording import LiveRecording
from webui.live.session import Session
from webui.live.vision_parts import VisionParts
from webui.live.watcher import SHORTEST_FRAME_SECONDS, Watcher
from webui.storage.album import Album
from webui.storage.archive import Archive
from webui.storage.settings import ScoringMode

BROWSER, PHONE = "browser", "phone"
"""The sources whose frames are posted, by the host's page and by a phone."""

SENDER_SECONDS = 2.0
"""Another page may take over as the camera after this much silence."""

CLAIM_SECONDS = 10.0
"""A window does not open its camera unasked until the last has been silent this long. That one may only be
busy, or waiting for permission."""

_SOURCE = "source"
"""The note in which a match keeps its camera or stream. It is empty if there is none to open again."""

_LONGEST_CHECK_SECONDS = 12.0
"""A check waits this long at most for a camera that has only just started to be watched for long enough."""

_STALLED_SECONDS = 3.0
"""It stops waiting when no frame has been observed for this long."""

_FEWEST_PLAYERS = 2

_NO_PICTURE = "there is no picture from the camera yet"


@dataclass(frozen=True)
class CameraStatus:
    label: str | None
    posted_by: str | None
    trouble: str | None
    recording_trouble: str | None
    check: int | None = None
    """The number of the last check, for as long as its verdict stands."""
    for_next_match: bool = False
    sender: str | None = None
    """The page that is the camera."""
    untrusted: str | None = None
    """The fingerprint of a stream's certificate, which the host may trust."""


@dataclass(frozen=True, eq=False)
class CameraVerdict:
    number: int
    findings: tuple[Finding, ...]
    picture: Picture
    seats: tuple[tuple[str | None, tuple[float, float]], ...]
    """Who sits at each, if that is known, and where in the picture to say so."""


@dataclass(frozen=True)
class _Checked:
    number: int
    watcher: Watcher
    standing: StandingCheck


class Camera:
    def __init__(
        self,
        session: Session,
        archive: Archive,
        vision_parts: VisionParts,
        album: Album,
        decks: Decks,
        recording: LiveRecording,
    ) -> None:
        self._session, self._vision_parts, self._album, self._decks = session, vision_parts, album, decks
        self._archive, self._lock = archive, threading.RLock()
        self._recording = recording
        self._watcher: Watcher | None = None
        self._spec: str | None = None
        """What the watcher's source was opened from, as it is stored, unless it is a film."""
        self._refused: str | None = None
        self._sender = ("", 0.0)
        """The page that is the camera, and when it was last heard."""
        self._checked: _Checked | None = None
        self._check_numbers = count(1)
        session.camera = self

    @property
    def follows(self) -> bool:
        watcher = self._watcher
        return bool(watcher and watcher.hand and not watcher.trouble)

    @property
    def is_needed(self) -> bool:
        """Whether a match is being watched, even if the pictures have stopped for a moment."""
        watcher, log = self._watcher, self._session.state.log
        return bool(
            watcher and watcher.hand and not watcher.source.finished and log and not log.match.finished
        )

    @property
    def status(self) -> CameraStatus:
        watcher = self._watcher
        if watcher is None:
            wanted = self._session.state.settings.way is ScoringMode.CAMERA
            trouble = (self._refused or "No camera is chosen.") if wanted else None
            return CameraStatus(None, None, trouble, self._recording.trouble)
        posted_by = self._spec if self._spec in (BROWSER, PHONE) else None
        checked = self._checked
        check = checked.number if checked else None
        elsewhere = self._match_id is not None and watcher.match_id != self._match_id
        label, sender = watcher.source.label, self._sender_within(CLAIM_SECONDS) if posted_by else None
        untrusted = watcher.source.untrusted if isinstance(watcher.source, LiveSource) else None
        return CameraStatus(
            label, posted_by, watcher.trouble, self._recording.trouble, check, elsewhere, sender, untrusted
        )

    def view(self) -> View:
        """The picture with held cards blanked. Raises `Refusal` if there is none."""
        watcher = self._watcher
        if watcher and not watcher.source.trouble:
            with suppress(NoView):
                return watcher.view()
        raise Refusal(self.status.trouble or _NO_PICTURE)

    def check(self, players: int | None = None, *, card_at_each_seat: bool = False) -> CameraVerdict:
        """Undo any mirroring, and judge the view for this many players, or for those of the match.

        It takes a few seconds if the camera has only just started. Raises `Refusal` if there is no picture.
        """
        watcher, view = self._watcher, self.view()
        if watcher is None or (frame := watcher.unblanked) is None:
            raise Refusal(_NO_PICTURE)
        mirrored, stale = is_mirrored(frame, self._vision_parts.reader()), None
        if mirrored not in (None, self._session.state.settings.mirrored):
            self._session.configure(mirrored=mirrored)
            stale = view.seen
        recent, view, picture = _settled_observations(watcher, stale), self.view(), self._upright(watcher)
        if not recent or picture is None or picture.shape[1::-1] != recent[-1].size:
            raise Refusal(_NO_PICTURE)
        state = self._session.state
        names = state.log.match.players if state.log and watcher.match_id == self._match_id else ()
        learned = state.overlay.seat_degrees if names and players in (None, len(names)) else ()
        seating = Seating(players or len(names) or _FEWEST_PLAYERS, learned, card_at_each_seat)
        check, number = check_camera(recent, picture, seating), next(self._check_numbers)
        self._checked = _Checked(number, watcher, StandingCheck(check, picture, seating))
        labels = tuple(
            (
                None if seat.number is None else names[seat.number],
                place_in_survey(seat.label_at, view.picture),
            )
            for seat in check.seats
        )
        findings = (MIRRORED, *check.findings) if state.settings.mirrored else check.findings
        return CameraVerdict(number, findings, survey(view.picture, check.seen, check.seats), labels)

    def tick(self) -> None:
        """The last verdict stands only while the same camera is watched, and what was judged still holds."""
        self._remember_which_camera()
        if checked := self._checked:
            watcher = checked.watcher
            picture = self._upright(watcher) if watcher is self._watcher and not watcher.trouble else None
            holds = picture is not None and checked.standing.holds(watcher.recent, picture)
            if not holds and checked is self._checked:
                self._checked = None

    def choose(
        self, spec: str, *, remember: bool = True, for_next_match: bool = False, sender: str = ""
    ) -> None:
        """Watch this source. Raises `Refusal`, and changes nothing, if it cannot be a source.

        With `remember`, later matches are offered it too. `sender` is the page that chose it.
        """
        with self._lock:
            if camera_in(spec) is not None:
                self.stop()  # on Windows, letting go of a camera stops it for whoever has opened it since
            source = self._open(spec)
            # A video that was opened again would start over, and be scored twice.
            lasting = None if is_film(source) else self._archive.streams.to_store(spec)
            if isinstance(source, CameraSource):
                lasting = source.spec
            another = self._chosen_before() not in (spec, lasting or spec)
            self._sender = (sender if spec == BROWSER else "", time.monotonic())
            self.stop()
            if another:  # between the two watchers, since each may change this setting
                self._session.configure(mirrored=False)
            self._start(source, lasting, None if for_next_match else self._match_id)
            if remember:
                self._session.configure(source=lasting)

    def trust(self, fingerprint: str) -> None:
        """Accept the certificate that keeps the stream from opening, now and whenever it is opened again."""
        with self._lock:
            status, remembered = self.status, self._spec == self._session.state.settings.source
            address = self._archive.streams.to_open(self._spec or "")
            if not address or fingerprint != status.untrusted:
                raise Refusal("the camera has changed just now: have a look, and try again")
            self.choose(
                trusting(address, fingerprint), remember=remembered, for_next_match=status.for_next_match
            )

    def watch(self, source: Source) -> None:
        with self._lock:
            self._start(source, None, self._match_id)

    def play_by(self, way: ScoringMode, *, for_next_match: bool = False) -> None:
        with self._lock:
            self._session.configure(way=way)
            if way is not ScoringMode.CAMERA:
                self.stop()
                self._session.show(CameraOverlay())
            elif self._watcher is None and for_next_match:
                self._reopen(self._session.state.settings.source or self._chosen_before(), None)
            elif self._watcher is None and self._can_follow_the_game:
                self._reopen(self._chosen_before(), self._match_id)

    def turn_to_match(self, new: bool) -> None:
        """A new match takes the camera that its set-up showed, and a resumed one takes its own."""
        with self._lock:
            watcher, match_id = self._watcher, self._match_id
            if match_id is None or (watcher and watcher.match_id == match_id):
                return
            if not self._can_follow_the_game:
                self.stop()
                return
            own = self._archive.notes.get(match_note(match_id, _SOURCE), b"").decode(errors="replace") or None
            if watcher and not watcher.is_film_under_way and (new or (own and own == self._spec)):
                watcher.match_id = match_id
                self._keep_with_match(self._spec)
                return
            self.stop()
            self._keep_with_match(own)
            if self._session.state.settings.way is ScoringMode.CAMERA:
                self._reopen(own, match_id)

    def previews(self, *, pictures: bool) -> list[CameraPreview]:
        """List the cameras. For `pictures`, each is opened, which is slow and may raise `Unavailable`.

        Only the camera in use can be blanked, so the rest are blurred.
        """
        watcher, previews = self._watcher, []
        for preview in self._vision_parts.cameras(watcher.source if watcher else None, pictures=pictures):
            picture = None if preview.picture is None else illegible(preview.picture)
            if watcher and preview.watched:
                with suppress(NoView):
                    picture = watcher.view().picture
            previews.append(replace(preview, picture=picture))
        return previews

    def push(self, posted_by: str, sender: str, picture: Callable[[], Picture]) -> None:
        """Take a frame from a page. It is decoded only if that page is the camera."""
        watcher, present = self._watcher, self._sender_within(SENDER_SECONDS)
        if watcher is None or self._spec != posted_by or not isinstance(watcher.source, PushedSource):
            raise Refusal("this page is not the camera: the host chooses that in Settings")
        if present and sender != present:
            raise Refusal("another page is the camera just now")
        self._sender = (sender, time.monotonic())
        watcher.source.push(picture())

    def stop(self) -> None:
        with self._lock:
            watcher, self._watcher, self._spec, self._refused = self._watcher, None, None, None
            if watcher:
                watcher.stop()
                self._recording.break_off()
                self._session.show(self._session.state.overlay.lasting)

    @property
    def _match_id(self) -> str | None:
        log = self._session.state.log
        return log.match.id if log else None

    @property
    def _can_follow_the_game(self) -> bool:
        hand = self._session.state.hand
        return hand is None or game_of(hand.rules).by_camera

    def _upright(self, watcher: Watcher) -> Picture | None:
        """The last frame, the way round that it is observed. It is unblanked, and only for measuring."""
        frame = watcher.unblanked
        return flipped(frame) if frame is not None and self._session.state.settings.mirrored else frame

    def _sender_within(self, seconds: float) -> str | None:
        sender, heard_at = self._sender
        return sender if sender and time.monotonic() - heard_at < seconds else None

    def _remember_which_camera(self) -> None:
        """Once it is known what was opened, a camera is stored as itself, and a film is not stored."""
        watcher = self._watcher
        if watcher is None or not (isinstance(watcher.source, CameraSource) or is_film(watcher.source)):
            return
        lasting = watcher.source.spec if isinstance(watcher.source, CameraSource) else None
        if lasting == self._spec:
            return
        with self._lock:
            if watcher is self._watcher:
                as_chosen, self._spec = self._spec, lasting
                if self._session.state.settings.source == as_chosen:
                    self._session.configure(source=self._spec)
                if watcher.match_id == self._match_id:
                    self._keep_with_match(self._spec)

    def _chosen_before(self) -> str | None:
        """The source of the match on the table. Before a match, it is the last one chosen on the page."""
        state = self._session.state
        note = self._archive.notes.get(match_note(state.log.match.id, _SOURCE)) if state.log else None
        if state.log and note is not None and (note or not state.log.match.finished):
            return note.decode(errors="replace") or None
        return state.settings.source

    def _keep_with_match(self, spec: str | None) -> None:
        if match_id := self._match_id:
            self._archive.note({match_note(match_id, _SOURCE): (spec or "").encode()})

    def _start(self, source: Source, spec: str | None, match_id: str | None) -> None:
        self.stop()
        self._session.configure(way=ScoringMode.CAMERA)
        self._spec = spec
        if match_id:
            self._keep_with_match(spec)
        self._watcher = Watcher(
            source, match_id, self._session, self._vision_parts, self._album, self._decks, self._recording
        )

    def _reopen(self, spec: str | None, match_id: str | None) -> None:
        try:
            if spec is not None and (address := self._archive.streams.to_open(spec)):
                self._start(self._open(address), spec, match_id)
        except Refusal as refusal:
            self._refused = str(refusal)

    def _open(self, spec: str) -> Source:
        if spec == BROWSER:
            return PushedSource("This browser's camera")
        if spec == PHONE:
            return PushedSource("A phone's camera", waiting="Waiting for a phone to send its picture.")
        try:
            return self._vision_parts.open(spec)
        except SourceError as error:
            raise Refusal(str(error)) from None


def _settled_observations(watcher: Watcher, stale: Observation | None) -> tuple[Observation, ...]:
    """Wait until the recent observations span long enough to judge, or no more are coming.

    Those that were made with `stale` are of a picture that has been turned over since, and do not count.
    """
    began = heard_at = time.monotonic()
    before = None
    while True:
        latest, now = watcher.recent, time.monotonic()
        recent = () if stale and latest and latest[0].seconds <= stale.seconds else latest
        heard_at, before = heard_at if latest is before else now, latest
        given_up = (
            watcher.trouble or now - heard_at > _STALLED_SECONDS or now - began > _LONGEST_CHECK_SECONDS
        )
        if settled(recent) or given_up:
            return recent
        time.sleep(SHORTEST_FRAME_SECONDS)
