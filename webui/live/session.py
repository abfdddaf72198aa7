"""The one writer. Camera and players take turns here, and nothing is shown before it is stored."""

import math
import secrets
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from enum import StrEnum
from functools import reduce
from typing import Any, Protocol

from scorekeeper.match.changes import Banked, Began, Change, Handicapped, Undone
from scorekeeper.match.hand import OPEN_FOUL, Hand
from scorekeeper.match.knockouts import whole_table
from scorekeeper.match.log import Log, folded
from scorekeeper.match.match import Details, Match, Result
from scorekeeper.match.players import tidy_group
from scorekeeper.match.repairs import amendment
from scorekeeper.match.seats import dealer_among
from scorekeeper.rules.house_rules import HouseRules
from scorekeeper.rules.referee import may_be_counted
from scorekeeper.rules.refusal import Refusal
from scorekeeper.storage.database import StoreError
from vision.follow import changes_for
from vision.tracking.report import Report
from webui.live.actions import Action, Bank, Enter, Rematch, Reseat, Resume, Start, change_for
from webui.live.counting import AddCards, KeyIn, MarkSeat, TypeIn
from webui.live.overlay import CameraOverlay, load_overlay, overlay_note
from webui.live.staleness import Staleness
from webui.storage.archive import Archive
from webui.storage.settings import ScoringMode, Settings, load_settings, settings_note

COUNTDOWN_SECONDS = 10
"""It is long enough to read the score and reach for the screen."""

PHOTO_UNREAD = "a photo was still being read"
QUESTION_OPEN = "the camera's question was not answered"

# The names under which these are stored among the notes.
_SETTINGS = "settings"
_MEMORY = "camera_memory"
_OVERLAY = "sighting"


class StaleRequest(Refusal):
    """The request was based on a match that has changed since."""

    def __init__(self) -> None:
        super().__init__("the table changed just now: have a look, and try again")


class HostOnly(Refusal):
    """A phone asked for what only the host may do."""


class Demo(StrEnum):
    RUNNING = "running"
    LEFT = "left"
    """The host has asked for a real match."""


@dataclass(frozen=True)
class State:
    """Everything at one moment. `hand` is the match's, with the camera's memory, for the tracker."""

    revision: int
    settings: Settings
    log: Log | None = None
    hand: Hand | None = None
    overlay: CameraOverlay = field(default_factory=CameraOverlay)
    countdown: int | None = None
    rules_asked: HouseRules | None = None
    """What the command line asked for. Set-up offers it until a match has been started."""
    photos_awaited: tuple[str, ...] = ()
    """For each photo that is being sent or read, the key of its hand."""
    demo: Demo | None = None

    @property
    def awaits_photo(self) -> bool:
        return self.hand is not None and self.hand.key in self.photos_awaited


class TableCamera(Protocol):
    @property
    def follows(self) -> bool:
        """Whether it is writing into the match on the table."""

    def turn_to_match(self, new: bool) -> None:
        """Another match has been started, or resumed."""


def new_match(start: Start) -> Match:
    now = datetime.now(UTC).replace(microsecond=0)
    log = Log(Match.new(secrets.token_hex(8), now, start.players, start.dealer, start.goal, start.rules))
    for score in start.starts:
        log = log.then(change_for(Handicapped(score.player, score.points), log.match))
    return replace(log.match, details=Details(tidy_group(start.group)))


def _kept(memory: str, before: Log, after: Log) -> str:
    """What the camera remembers of one table is no use at a table with another number of seats."""
    return memory if after.match.hand.seats == before.match.hand.seats else ""


class Session:
    """`state` is replaced whole, so readers need no lock."""

    def __init__(self, archive: Archive) -> None:
        self._archive, self._lock = archive, threading.RLock()
        self.camera: TableCamera | None = None
        # Counting on from the clock makes every revision from before a restart stale.
        self.state = State(time.time_ns() // 1_000_000, load_settings(archive.notes.get(_SETTINGS)))
        self.state = replace(self.state, overlay=load_overlay(archive.notes.get(_OVERLAY)))
        self._staleness = Staleness(self.state.revision)
        self._bank_at: float | None = None
        self._held_hand: str | None = None
        self._reopen(self.state.settings.match_id)
        if self.state.settings.match_id is None:  # matches may have been imported into a new folder
            with suppress(StoreError), archive.reading() as store:
                self._reopen(store.last_unfinished())

    def act(
        self, action: Action, revision: int | None = None, match_id: str | None = None, by_host: bool = True
    ) -> None:
        """Do what a player asks. Raises `Refusal`.

        It is refused if the match has changed since `revision`, or is not the one with `match_id`. One
        player's count may be entered while another's has changed.
        """
        with self._lock:
            own_count = action.seat if isinstance(action, AddCards | KeyIn | TypeIn | MarkSeat) else None
            self._check_shown(revision, own_count)
            self._check_on_table(match_id)
            playing = self.state.log and not self.state.log.match.finished
            if playing and not by_host and isinstance(action, Start | Rematch):
                raise HostOnly("a match is being played, and only the host can put it aside")
            if not by_host and isinstance(action, Resume):
                raise HostOnly("only the host can resume a match")
            match action:
                case Start():
                    players, group = (
                        self._archive.spelled(action.players),
                        self._archive.spelled_group(action.group),
                    )
                    self._begin(new_match(replace(action, players=players, group=group)), "")
                case Rematch():
                    old = self._log().match
                    players = whole_table(old)
                    starts = tuple(score for score in old.agreed.starts if score.player in players)
                    start = Start(
                        players,
                        dealer_among(old, players),
                        old.agreed.goal,
                        old.hand.rules,
                        starts,
                        old.details.group,
                    )
                    new = new_match(start)
                    hand = replace(new.hand, dealer_is_a_guess=old.hand.dealer_is_a_guess)
                    self._begin(replace(new, hand=hand), self._memory() if players == old.players else "")
                case Reseat(names) if not set(names) <= set(self._log().match.players):
                    seat = replace(action, players=self._archive.spelled(names))
                    self._change(change_for(seat, self._log().match))
                case Resume(wanted):
                    log = self._archive.open(wanted)
                    if log is None:
                        raise Refusal("there is no such match")
                    if log.match.result_only:
                        raise Refusal("that is a result with no hands: change it in History")
                    self._store([], log, self._memory() if wanted == self.state.settings.match_id else "")
                case Bank() if self.state.awaits_photo:
                    raise Refusal("a photo is still being read: wait for its cards")
                case _:
                    match, watched = self._log().match, bool(self.camera and self.camera.follows)
                    self._change(change_for(action, match, self.state.overlay.as_shown(match.hand), watched))
                    if isinstance(action, Enter) and self._log().match.hand.deal.stock_is_spent:
                        self._change(Banked(Result()))
        # Outside the lock, since stopping a source waits for its thread.
        if self.camera and isinstance(action, Start | Rematch | Resume):
            self.camera.turn_to_match(new=not isinstance(action, Resume))

    def mend(
        self,
        hand_key: str,
        mend: Callable[[Hand], Hand],
        revision: int | None = None,
        seat: int | None = None,
    ) -> None:
        """Change the hand on the players' word, after slow work, if it is still being played.

        With a `revision`, the match, or else the count of that `seat`, must not have changed since.
        """
        with self._lock:
            self._check_shown(revision, seat)
            hand = self._log().match.hand
            if hand.key != hand_key:
                raise StaleRequest
            self._change(amendment(hand, mend(hand)))

    @contextmanager
    def reading_photo(self, hand_key: str) -> Iterator[str]:
        """The hand waits for a photo until the block ends. Gives the match's id."""
        with self._lock:
            match = self._log().match
            if not may_be_counted(match.hand.deal) or match.finished:
                raise Refusal("the match is over" if match.finished else "say who went out first")
            self._publish(photos_awaited=(*self.state.photos_awaited, hand_key), countdown=None)
        try:
            yield match.id
        finally:
            with self._lock:
                awaited = list(self.state.photos_awaited)
                awaited.remove(hand_key)
                self._publish(photos_awaited=tuple(awaited))

    def follow(self, shown: Hand | None, report: Report, overlay: CameraOverlay) -> None:
        """Take the tracker's report, unless the hand has changed since it was shown.

        A source that was shown no hand can only report a cut.
        """
        with self._lock:
            log = self.state.log
            if shown is None or log is None or log.match.finished:
                self.show(replace(self.state.overlay.lasting, cut=overlay.cut))
                return
            if shown is not self.state.hand:
                return
            changes = [
                Banked(self._with_open_doubts(change.result)) if isinstance(change, Banked) else change
                for change in changes_for(report, log.match)
            ]
            after = reduce(Log.then, changes, log)
            overlay = CameraOverlay() if report.next_deal else overlay.of(after.match.hand)
            if changes:
                self._store(changes, after, _kept(report.camera_memory, log, after), overlay)
                return
            if report.camera_memory != shown.camera_memory:
                self._archive.note(self._news(self.state.settings, report.camera_memory, overlay))
                self.state = replace(self.state, hand=replace(shown, camera_memory=report.camera_memory))
            self.show(overlay)

    def show(self, overlay: CameraOverlay) -> None:
        with self._lock:
            if overlay != self.state.overlay:
                if notes := self._news(self.state.settings, self._memory(), overlay):
                    self._archive.note(notes)
                self._publish(overlay=overlay)

    def forget_memory(self) -> None:
        """The tracker must do without what it has stored."""
        with self._lock:
            if self.state.log:
                self._store([], self.state.log, "")

    def configure(self, **choices: Any) -> None:
        """Change fields of `Settings`."""
        with self._lock:
            settings = replace(self.state.settings, **choices)
            self._archive.note({_SETTINGS: settings_note(settings)})
            self._publish(settings=settings)

    def offer_rules(self, rules: HouseRules) -> None:
        with self._lock:
            self._publish(rules_asked=rules)

    def set_demo(self, demo: Demo) -> None:
        with self._lock:
            self._publish(demo=demo)

    def touch(self) -> None:
        """Make every page draw again, since something outside the session has changed."""
        with self._lock:
            self._publish()

    def clear_table(self, match_id: str) -> None:
        """The match has been deleted. If it was on the table, none takes its place unasked."""
        if match_id == self.state.settings.match_id:
            self.configure(match_id="")

    def adopt_settings(self, notes: Mapping[str, bytes]) -> None:
        """Take a backup's settings, if they were lost and no match has been started since."""
        now, old = self.state.settings, load_settings(notes.get(_SETTINGS))
        if now.match_id is None:
            self.configure(**vars(replace(old, phones=now.phones, secret=now.secret)))

    def hold_countdown(self, match_id: str) -> None:
        """This hand waits for a tap."""
        with self._lock:
            self._check_on_table(match_id)
            self._held_hand = self._log().match.hand.key
            self._publish(countdown=None)

    def tick(self, now: float) -> None:
        """Count down to banking a sure hand."""
        with self._lock:
            if not self._may_bank_itself():
                self._bank_at = None
            elif self._bank_at is None:
                self._bank_at = now + COUNTDOWN_SECONDS
            elif now >= self._bank_at:
                self._change(Banked(self._log().match.result))
            left = None if self._bank_at is None else math.ceil(self._bank_at - now)
            if left != self.state.countdown:
                self._publish(countdown=left)

    @contextmanager
    def paused(self) -> Iterator[None]:
        """No move is made while the block changes stored matches, which are then read again."""
        with self._lock:
            try:
                yield
            finally:
                self._reopen(self.state.settings.match_id)

    def _may_bank_itself(self) -> bool:
        """Only a hand that the camera followed to its end can be known to be fully counted."""
        state = self.state
        if not (state.settings.auto_bank and state.log and state.hand):
            return False
        if state.settings.mode_for(state.hand.rules) is not ScoringMode.CAMERA:
            return False
        result = self._with_open_doubts(state.log.match.result)
        waits = (
            result.waiting
            or state.hand.open_fouls
            or state.hand.reopened
            or state.hand.key == self._held_hand
        )
        return result.winner is not None and not (
            waits or state.log.match.finished or state.hand.deal.declared
        )

    def _with_open_doubts(self, result: Result) -> Result:
        """A hand that nobody confirms waits if it has any doubt, in the record or on the screen."""
        if result.winner is None or self.state.hand is None:
            return result
        shown = self.state.overlay.as_shown(self.state.hand)
        open_now = {
            PHOTO_UNREAD: self.state.awaits_photo,
            QUESTION_OPEN: shown.question,
            OPEN_FOUL: shown.fouls,
        }
        doubts = result.warnings or tuple(words for words, applies in open_now.items() if applies)
        return replace(result, warnings=doubts, waiting=bool(doubts))

    def _check_shown(self, revision: int | None, seat: int | None) -> None:
        if revision is not None and (
            revision > self.state.revision or self._staleness.is_stale(revision, seat)
        ):
            raise StaleRequest

    def _check_on_table(self, match_id: str | None) -> None:
        if match_id is not None and match_id != (self.state.log.match.id if self.state.log else ""):
            raise StaleRequest

    def _log(self) -> Log:
        if self.state.log is None:
            raise Refusal("no match has been started")
        return self.state.log

    def _memory(self) -> str:
        return self._archive.notes.get(_MEMORY, b"").decode(errors="replace")

    def _reopen(self, match_id: str | None) -> None:
        log = None
        with suppress(StoreError):
            log = self._archive.open(match_id) if match_id else None
        if log:
            self._store([], log, self._memory() if match_id == self.state.settings.match_id else "")
        else:
            self._publish(log=None, hand=None, overlay=CameraOverlay(), countdown=None)
            self._staleness.note(None, None, self.state.revision)

    def _begin(self, match: Match, memory: str) -> None:
        self.state = replace(self.state, rules_asked=None)
        self._store([Began(match)], folded([Began(match)]), memory)

    def _change(self, change: Change) -> None:
        before = self._log()
        log = before.then(change)
        if isinstance(change, Undone):
            self._held_hand = log.match.hand.key
        self._store([change], log, _kept(self._memory(), before, log))

    def _store(
        self, changes: Sequence[Change], log: Log, memory: str, overlay: CameraOverlay | None = None
    ) -> None:
        state, match = self.state, log.match
        settings = replace(state.settings, match_id=match.id)
        if overlay is None:
            overlay = state.overlay if state.overlay.hand_key == match.hand.key else CameraOverlay()
        notes = self._news(settings, memory, overlay)
        if changes:
            self._archive.add(changes, match, notes)
        else:
            self._archive.note(notes)
        hand = replace(match.hand, camera_memory=memory)
        self._bank_at = None
        self._publish(settings=settings, log=log, hand=hand, overlay=overlay, countdown=None)
        self._staleness.note(state.log.match if state.log else None, match, self.state.revision)

    def _news(self, settings: Settings, memory: str, overlay: CameraOverlay) -> dict[str, bytes]:
        """The notes that these would change."""
        notes = {
            _SETTINGS: settings_note(settings),
            _MEMORY: memory.encode(),
            _OVERLAY: overlay_note(overlay),
        }
        return {name: note for name, note in notes.items() if note != self._archive.notes.get(name)}

    def _publish(self, **changed: Any) -> None:
        self.state = replace(self.state, revision=self.state.revision + 1, **changed)
