"""From observations to the entries of a hand, and from one hand to the next."""

import math
from dataclasses import replace

import numpy as np

from scorekeeper.match.hand import Author, Hand
from scorekeeper.match.repairs import cards_in
from scorekeeper.rules.cards import Card
from scorekeeper.rules.deal import Phase
from scorekeeper.rules.events import Dealt
from scorekeeper.rules.games import game_of
from vision.observation import Observation
from vision.perception.plane import Plane
from vision.tracking.report import Amendment, Question, Report
from vision.tracking.sync.accusing import about_what_has_lain
from vision.tracking.sync.beginnings import TableNow, is_false_start, joined, opened
from vision.tracking.sync.followed_hand import FollowedHand
from vision.tracking.sync.memory import DAMAGED, Memory, StoredHand, recall
from vision.tracking.sync.notices import Notices, Trouble
from vision.tracking.sync.progress import HandProgress
from vision.tracking.table import sides, tuning
from vision.tracking.table.card_tracks import CardTrack, CardTracks
from vision.tracking.table.events import Away, TableEvent
from vision.tracking.table.leftovers import Leftovers
from vision.tracking.table.pace import Pace
from vision.tracking.table.pins import Pins
from vision.tracking.table.reaches import Reaches
from vision.tracking.table.recent_views import RecentViews
from vision.tracking.table.stored_table import restored_table, stored_table
from vision.tracking.table.upcard import (
    Opening,
    cut_cards,
    find_opening,
)
from vision.tracking.table.view import Move, Place, Projector, TableView, as_place, carried
from vision.tracking.turns.seating import Seats

_IDLE_LOOK_SECONDS, _BUSY_SECONDS = 0.3, 0.45
"""Once the cards in view have not changed for the second of these, the table is looked at only
as often as the first."""


_WAITING = Report(notices=(Trouble.OTHER_DEAL.value,))
_UNSTEADY = (Trouble.CAMERA_MOVES.value,)


class Tracker:
    """Give `update` each observation of one source, with the hand as it is stored.

    Whatever the players enter, correct or undo, it goes on from there. Its reports carry a memory with which
    another tracker takes up the hand as after an outage. Unless `resumable`, that holds only the seats.
    """

    def __init__(self, *, resumable: bool = True) -> None:
        self._resumable = resumable
        self._tracks, self._reaches, self._pins = CardTracks(), Reaches(), Pins()
        self._projector, self._recent, self._pace = Projector(), RecentViews(), Pace()
        self._notices: Notices | None = None
        self._plane: Plane | None = None
        self._following: FollowedHand | None = None
        self._opening: Opening | None = None
        self._memory = self._memory_at_start = Memory(Seats.unknown(0))
        self._remembered: object = None
        """Whatever `_memory` was last made from."""
        self._hand: Hand | None = None
        self._leftovers: Leftovers | None = None
        self._report = Report()
        self._cards: object = None
        self._changed_at = self._looked_at = self._back_at = -math.inf
        self._seconds: float | None = None
        self._clock_offset = 0.0
        """A source's clock starts at zero, and a hand that is taken up again must not go back in time."""

    @property
    def events(self) -> tuple[TableEvent, ...]:
        """What has been seen to happen in the hand being followed."""
        return self._following.table.events.all if self._following else ()

    def update(self, observation: Observation, hand: Hand) -> Report:
        if not game_of(hand.rules).by_camera:
            return Report(camera_memory=hand.camera_memory)
        if observation.unsteady:  # to the rest of the tracker, this is an outage
            return replace(
                self._report,
                amendment=None,
                next_deal=False,
                notices=_UNSTEADY,
                camera_memory=hand.camera_memory,
            )
        over = self._following is not None and self._following.best.is_out
        seen, restored = self._projector.view(observation, hand.rules.jokers > 0, over), False
        if self._hand is None or (hand.key, hand.seats) != (self._hand.key, self._hand.seats):
            restored = self._begin(hand, seen)
        if self._clock_offset:
            seen = replace(seen, seconds=seen.seconds + self._clock_offset)
        now, since = seen.seconds, self._seconds
        if since is not None and (restored or now - since > tuning.OUTAGE_SECONDS):
            self._come_back(Away(now, since, timed=not restored))
        self._seconds = now
        if self._plane is not None and (self._plane != seen.plane or observation.moved is not None):
            self._tracks.move(carry := carried(self._plane, seen.plane, observation.moved))
            self._move(carry)
            if observation.moved is not None:
                self._turn(sides.bearing(*carry(np.array([(0.0, 0.0), (0.0, -100.0)])).tolist()))
        self._plane = seen.plane
        self._recent.add(seen)
        self._tracks.rules = hand.rules
        self._tracks.update(seen)
        if bump := self._tracks.bump:
            self._move(bump.move)
            self._turn(bump.degrees)
        ends = self._reaches.update(seen)
        if since is not None and self._reaches.is_under_way:
            self._pace.note(now - since)
        if self._following:
            for end in ends:
                self._following.table.pile.note_reach(end)
        if seen.sightings != self._cards:
            self._cards, self._changed_at = seen.sightings, now
        idle = now - self._changed_at > _BUSY_SECONDS and now - self._looked_at < _IDLE_LOOK_SECONDS
        if not idle or ends or hand is not self._hand:
            self._looked_at = now
            self._report = self._finished(self._look(seen, hand), seen.plane)
            self._hand = hand
        return self._report

    def _move(self, move: Move) -> None:
        self._reaches.move(move)
        if self._following:
            self._following.table.pile.move(move)

    def _turn(self, degrees: float) -> None:
        self._reaches.turned_degrees += degrees
        self._memory = replace(self._memory, seats=self._memory.seats.turned(lambda side: side + degrees))

    def _come_back(self, away: Away) -> None:
        self._tracks.lose_sight()
        self._reaches.clear()
        self._recent.clear()
        self._back_at, self._cards = away.seconds, None
        if self._leftovers:
            self._leftovers.after_outage = True
        if self._following:
            self._following.table.resume(away)

    def _look(self, seen: TableView, hand: Hand) -> Report:
        following = self._following
        self._tracks.check_missing(seen)
        self._tracks.check_namesakes(seen.seconds)
        self._tracks.forget(
            seen.seconds, self._pins.tracks(self._tracks) | (following.table.tracks if following else set())
        )
        self._pins.update(hand, self._tracks, seen.seconds)
        if following:
            following.table.look(seen, self._tracks)
            heap = self._opening and self._opening.late
            missed = following.nameless and following.turns_seen > (0 if heap else 2)
            if missed and not self._memory.missed_a_deal:
                self._memory = replace(self._memory, missed_a_deal=True)
            if is_false_start(self._now(seen), following, hand, self._opening):
                self._following = None
                self._memory = replace(
                    self._memory_at_start, followed=None, missed_a_deal=self._memory.missed_a_deal
                )
                return Report(Amendment(0, (), ()))
        elif hand.deal.phase is not Phase.VOID:
            self._opening = None
            # An upcard that only the camera has named may have been a cut, or a card flashed in the deal.
            played = any(e.by is Author.PLAYER or not isinstance(e.event, Dealt) for e in hand.entries)
            begun = joined(self._now(seen), hand, self._memory) if played else self._opened(hand, seen)
            following = self._follow(begun)
            if following is None and played and self._table_is_in_sight(seen):
                return _WAITING
        cut = self._cut(following, seen.seconds)
        if following is None or self._notices is None:
            return Report(cut=cut)
        gone_unseen = following.table.clearing.for_good
        if gone_unseen and hand.reopened:
            return _WAITING
        following.watch_held_cards(seen, self._reaches.turned_degrees)
        report = following.report(hand, seen.seconds, bool(cut), self._pace.is_slow)
        report = about_what_has_lain(report, self._report, following.table.tracks, following.best)
        notices = () if following.is_being_mended else self._notices.update(following.best, seen)
        report = replace(report, cut=cut, notices=notices)
        self._remember(following, hand, report, seen)
        if not report.amendment and following.table.cleared and (opening := find_opening(self._tracks, seen)):
            if following.is_being_mended:
                return _WAITING
            # Until the hand is over, it may be its own pile, back in view, or a meld that was squared up.
            own = opening.late or following.table.clearing.is_left_over(opening.upcard)
            report = replace(report, next_deal=following.best.is_out or gone_unseen or not own)
        return report

    def _now(self, seen: TableView) -> TableNow:
        return TableNow(seen, self._tracks, self._reaches, self._recent)

    def _follow(self, following: FollowedHand | None) -> FollowedHand | None:
        self._following = following
        self._notices = Notices(following.table, self._reaches) if following else None
        return following

    def _remember(self, following: FollowedHand, hand: Hand, report: Report, seen: TableView) -> None:
        table, followed = following.table, None
        state = (
            table.told_events,
            following.progress.held_up,
            hand.entries,
            hand.pins,
            report.question,
            seen.plane,
        )
        if not (report.amendment or self._tracks.bump or (self._resumable and state != self._remembered)):
            return
        if self._resumable:
            entered = {card for entry in hand.entries for card in cards_in(entry.event)}
            stored = stored_table(
                table, self._opening, self._pins, self._reaches, seen.plane, seen.seconds, entered
            )
            followed = StoredHand(stored, following.progress)
        seats = self._in_picture(following.trusted_seats, table.pile.place, seen.plane)
        pixel = as_place(seen.plane.to_picture(np.array(table.pile.place)))
        self._memory = Memory(seats, hand.key, pixel, followed, False, self._memory.missed_a_deal)
        self._remembered = state

    def _cut(self, following: FollowedHand | None, seconds: float) -> tuple[Card, ...]:
        if self._leftovers or (following and (following.best.deal.melds or following.turns_seen)):
            return ()
        cards = cut_cards(self._tracks)
        # The upcard and the first card of a meld look like a cut too, but only for a moment.
        lasting = cards and seconds - cards[1].first_seen > tuning.CUT_SECONDS
        return tuple(track.card for track in cards) if lasting else ()

    def _in_picture(self, seats: Seats, pile: Place, plane: Plane) -> Seats:
        return seats.turned(lambda side: sides.in_picture(side + self._reaches.turned_degrees, pile, plane))

    def _finished(self, report: Report, plane: Plane) -> Report:
        seats = self._memory.seats
        if following := self._following:
            seats = self._in_picture(following.best.seats, following.table.pile.place, plane)
        resting = [track for track in self._tracks.visible if track.settled and track.credible]
        if self._following and self._following.table.pile.top:
            resting.append(self._following.table.pile.top)
        secret = self._tracks.secrets.lying.keys()
        resting = [track for track in resting if track.visible and secret.isdisjoint(track.ids)]
        outlines = plane.to_picture(np.array([track.outline for track in resting]).reshape(-1, 4, 2))
        asked = None
        if (question := report.question) and question.card:
            asked = self._pins.asking(question.key, question.card, question.card_id, self._tracks)
            if asked and question.card_id is not None and self._waits_for_a_picture(question, asked):
                report = replace(report, question=None)
        return replace(
            report,
            asked_about=plane.to_picture(asked.outline) if asked and asked in resting else None,
            shared_names=self._pins.shared_names(self._tracks),
            told=self._tracks.secrets.told_sightings,
            seat_degrees=seats.learned,
            camera_memory=self._memory.text,
            outlines=dict(zip([track.card for track in resting], outlines, strict=True)),
        )

    def _waits_for_a_picture(self, question: Question, asked: CardTrack) -> bool:
        """With no picture, the players might answer for another card. An arm over it soon moves on."""
        shown = self._report.question and self._report.question.key == question.key
        hidden = not asked.visible and asked.missing_since is None
        return hidden and not shown and self._looked_at - asked.last_seen < tuning.SLIDE_SECONDS

    def _begin(self, hand: Hand, seen: TableView) -> bool:
        """Turn to another hand. True if it is taken up from memory."""
        following, first = self._following, self._hand is None
        self._following, self._pins, self._leftovers, self._remembered = None, Pins(), None, None
        self._pace = Pace()
        for track in self._tracks.all:
            track.identity.told = None
        self._tracks.secrets.forget({card_id for track in self._tracks.all for card_id in track.ids})
        memory = recall(hand)
        last = memory.followed
        if last and hand.reopened and last.progress.shown.key != hand.key:
            memory = replace(memory, set_aside=not last.table.cleared)
        self._memory = self._memory_at_start = memory
        if last and self._take_up(last, hand, seen):
            return True
        if following and self._plane and not following.table.cleared:
            self._leftovers = Leftovers(((s.card, s.centre) for s in following.table.tracks), self._plane)
        elif first and last and not last.table.cleared:
            cards = ((track.read[0][0], as_place(np.mean(track.outline, 0))) for track in last.table.tracks)
            self._leftovers = Leftovers(cards, last.table.plane)
            self._leftovers.after_outage = True
        if first:
            self._back_at = seen.seconds
        return False

    def _take_up(self, last: StoredHand, hand: Hand, seen: TableView) -> bool:
        """Go on with the hand that is remembered, if this is it, or takes its place after an Undo."""
        progress, shown = last.progress, last.progress.shown
        afresh = not (hand.entries or hand.reopened or progress.beginning.tail.fixed)
        if self._memory.set_aside and afresh and (hand.seats, hand.dealer) == (shown.seats, shown.dealer):
            progress = HandProgress.new(progress.beginning, hand)
        elif shown.key != hand.key:
            return False
        try:
            table, opening, pins, tracks = restored_table(last.table, self._reaches, self._recent)
            self._follow(FollowedHand(table, progress))
        except DAMAGED:
            return False
        self._opening, self._pins, self._tracks, self._plane = opening, pins, tracks, last.table.plane
        self._seconds = last.table.seconds
        self._clock_offset = max(self._clock_offset, self._seconds + tuning.OUTAGE_SECONDS - seen.seconds)
        return True

    def _table_is_in_sight(self, seen: TableView) -> bool:
        """Whether the cards that lie there have had time to be listed."""
        return seen.seconds - self._tracks.started > tuning.COMEBACK_SECONDS / 2

    def _opened(self, hand: Hand, seen: TableView) -> FollowedHand | None:
        if leftovers := self._leftovers:
            if leftovers.are_among(self._tracks.visible, seen.plane):
                return None
            still = not self._reaches.travelling(seen.seconds - tuning.LOST_SECONDS, seen.seconds)
            if still and self._table_is_in_sight(seen):
                self._leftovers = None
        self._opening = opening = find_opening(self._tracks, seen)
        if opening is None:
            return None
        return opened(self._now(seen), hand, self._memory, opening, self._back_at)
