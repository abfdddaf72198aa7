"""From observations to the entries of a hand, and from one hand to the next."""

import math
from dataclasses import replace

import numpy as np

from scorekeeper.cards import Card
from scorekeeper.deal import Phase
from scorekeeper.events import Dealt, Turn
from scorekeeper.hand import Author, Entry, Hand
from vision.decoding.doubts import Doubt
from vision.decoding.followed_hand import FollowedHand
from vision.decoding.memory import Memory, recall
from vision.decoding.notices import Notices
from vision.decoding.seating import Seats
from vision.decoding.wording import notice_words
from vision.observation import Observation
from vision.observing.plane import Plane
from vision.report import Amendment, Report
from vision.table import sides, tuning
from vision.table.acts import Act
from vision.table.pins import Pins
from vision.table.reaches import Reaches
from vision.table.recent_views import RecentViews
from vision.table.spots import Spot, Spots
from vision.table.upcard import (
    Opening,
    cut_cards,
    find_opening,
    follows_a_deal,
    stock_beside,
    unlikeliness,
)
from vision.table.view import Move, Place, Projector, TableView, as_place, carried
from vision.table.watch import TableWatch

_IDLE_LOOK_SECONDS, _BUSY_SECONDS = 0.3, 0.45
"""Once the cards in view have not changed for the second of these, the table is looked at only
as often as the first."""

_CLEARLY_NEARER_MM = 18.0


class Tracker:
    """Give `update` each observation of one source, with the hand as it is stored.

    The tracker holds no game state that the hand does not: whatever the players enter, correct or
    undo, it goes on from there.
    """

    def __init__(self) -> None:
        self._spots, self._reaches, self._pins = Spots(), Reaches(), Pins()
        self._projector, self._recent = Projector(), RecentViews()
        self._notices: Notices | None = None
        self._plane: Plane | None = None
        self._following: FollowedHand | None = None
        self._opening: Opening | None = None
        self._memory = self._memory_at_start = Memory(Seats.unknown(0))
        self._hand: Hand | None = None
        self._leftovers: frozenset[Card] = frozenset()
        self._missed_a_deal = False
        """A hand was under way before the seats were known, so the deal may have passed on uncounted."""
        self._report = Report()
        self._cards: object = None
        self._changed_at = self._looked_at = -math.inf

    @property
    def acts(self) -> tuple[Act, ...]:
        """What has been seen to happen in the hand being followed."""
        return self._following.table.acts.all if self._following else ()

    def update(self, observation: Observation, hand: Hand) -> Report:
        seen, now = self._projector.view(observation), observation.seconds
        if self._plane is not None and self._plane != seen.plane:
            self._spots.move(carry := carried(self._plane, seen.plane))
            self._move(carry)
        self._plane = seen.plane
        self._recent.add(seen)
        self._spots.update(seen)
        if bump := self._spots.bump:
            self._move(bump.move)
            self._reaches.turned_degrees += bump.degrees
            self._memory = replace(self._memory, seats=self._memory.seats.turned(lambda s: s + bump.degrees))
        ends = self._reaches.update(seen)
        if self._following:
            for end in ends:
                self._following.table.pile.note_reach(end)
        if seen.cards is not self._cards:
            self._cards, self._changed_at = seen.cards, now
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

    def _look(self, seen: TableView, hand: Hand) -> Report:
        if self._hand is None or (hand.key, hand.seats) != (self._hand.key, self._hand.seats):
            self._begin(hand)
        following = self._following
        self._spots.check_missing(seen)
        self._spots.check_namesakes(seen.seconds)
        self._spots.forget(
            seen.seconds, self._pins.spots(self._spots) | (following.table.spots if following else set())
        )
        self._pins.update(hand.pins, self._spots, seen.seconds)
        if following:
            following.table.look(seen, self._spots)
            heap = self._opening and self._opening.late
            self._missed_a_deal |= following.nameless and following.turns_seen > (0 if heap else 2)
            if self._false_start(following, hand, seen):
                self._following, self._memory = None, self._memory_at_start
                return Report(Amendment(0, ()))
        elif hand.deal.phase is not Phase.VOID:
            following = self._following = (
                self._resumed(hand, seen) if hand.entries else self._opened(hand, seen)
            )
            self._notices = Notices(following.table, self._reaches) if following else None
        cut = self._cut(following, seen.seconds)
        if following is None or self._notices is None:
            return Report(cut=cut)
        report = following.report(hand, seen.seconds, in_doubt=bool(cut))
        notices = self._notices.update(following.best, seen)
        report = replace(report, cut=cut, notices=tuple(map(notice_words, notices)))
        if report.amendment or self._spots.bump:
            place = following.table.pile.place
            seats = self._in_picture(following.trusted_seats, place, seen.plane)
            pixel = as_place(seen.plane.to_picture(np.array(place)))
            self._memory = Memory(seats, hand.key, pixel, following.spent)
        elif following.table.cleared and (opening := find_opening(self._spots, seen)):
            # A heap may be this hand's own pile, back in view, unless the hand is over.
            report = replace(report, next_deal=following.best.is_out or not opening.late)
        return report

    def _cut(self, following: FollowedHand | None, seconds: float) -> tuple[Card, ...]:
        if self._leftovers or (following and (following.best.deal.melds or following.turns_seen)):
            return ()
        cards = cut_cards(self._spots)
        # The upcard and the first card of a meld look like a cut too, but only for a moment.
        lasting = cards and seconds - cards[1].first_seen > tuning.CUT_SECONDS
        return tuple(spot.card for spot in cards) if lasting else ()

    def _in_picture(self, seats: Seats, pile: Place, plane: Plane) -> Seats:
        return seats.turned(lambda side: sides.in_picture(side + self._reaches.turned_degrees, pile, plane))

    def _remembered_seats(self, pile: Place, plane: Plane) -> Seats:
        turned = self._reaches.turned_degrees
        return self._memory.seats.turned(lambda degrees: sides.on_table(degrees, pile, plane) - turned)

    def _finished(self, report: Report, plane: Plane) -> Report:
        seats = self._memory.seats
        if following := self._following:
            seats = self._in_picture(following.best.seats, following.table.pile.place, plane)
        resting = [spot for spot in self._spots.visible if spot.settled and spot.credible]
        if self._following and self._following.table.pile.top:
            resting.append(self._following.table.pile.top)
        resting = [spot for spot in resting if spot.visible]
        outlines = plane.to_picture(np.array([spot.outline for spot in resting]).reshape(-1, 4, 2))
        asked = None
        if (question := report.question) and question.card:
            asked = self._pins.asking(question.key, question.card, question.card_id, self._spots)
        return replace(
            report,
            asked_about=plane.to_picture(asked.outline) if asked and asked in resting else None,
            seat_degrees=seats.learned,
            camera_memory=self._memory.text,
            outlines=dict(zip([spot.card for spot in resting], outlines, strict=True)),
        )

    def _begin(self, hand: Hand) -> None:
        """Turn to another hand. The last one's cards may still be on the table."""
        self._leftovers = frozenset()
        if self._following and not self._following.table.cleared:
            self._leftovers = frozenset(spot.card for spot in self._following.table.spots)
        self._following, self._pins = None, Pins()
        self._memory = self._memory_at_start = recall(hand)
        for spot in self._spots.all:
            spot.identity.told = None

    def _opened(self, hand: Hand, seen: TableView) -> FollowedHand | None:
        if sum(spot.card in self._leftovers for spot in self._spots.visible if not spot.weak) > 1:
            return None
        if not self._reaches.travelling(seen.seconds - tuning.LOST_SECONDS, seen.seconds):
            self._leftovers = frozenset()
        self._opening = opening = find_opening(self._spots, seen)
        if opening is None:
            return None
        table = TableWatch(
            opening.upcard.centre, opening.stock, opening.upcard, seen.seconds, self._reaches, self._recent
        )
        table.tabled.accept(s for s in self._spots.visible if s.settled and not table.pile.holds(s))
        dealt = Entry(Dealt(opening.upcard.card), Author.CAMERA, seen.seconds)
        seats, upcard = self._remembered_seats(opening.upcard.centre, seen.plane), opening.upcard
        before = self._recent.unbroken(upcard.first_seen - tuning.DEALING_SECONDS, upcard.first_seen)
        saw_deal = not (opening.late or self._missed_a_deal) and follows_a_deal(upcard, before, self._reaches)
        nameless = not (saw_deal or any(seats.votes))
        dealer_sides = self._dealer_sides(upcard, len(before)) if saw_deal else ()
        doubts = (Doubt.JOINED_LATE,) if opening.late else ()
        return FollowedHand(hand, table, seats, dealt, doubts, nameless, dealer_sides)

    def _dealer_sides(self, upcard: Spot, looks: int) -> tuple[float, ...]:
        """The first clue to who sits where: the arm that dealt, or else the one that turned the upcard."""
        turned = upcard.first_seen
        if (
            side := self._reaches.busiest_side(turned - tuning.DEALING_SECONDS, turned, looks, upcard.centre)
        ) is not None:
            return (side,)
        ends = self._reaches.near(
            upcard.centre, tuning.TOUCH_MM, turned - 1 - tuning.LISTED_SECONDS, turned + 0.3
        )
        return tuple(self._reaches.side(end, upcard.centre) for end in ends[-1:])

    def _resumed(self, hand: Hand, seen: TableView) -> FollowedHand | None:
        """Find the pile of a hand that has entries already, and pick up what is new since."""
        deal, memory, self._opening = hand.deal, self._memory, None
        resting = [spot for spot in self._spots.visible if spot.settled and spot.credible]
        if seen.seconds - self._spots.started < 2 * tuning.SETTLE_SECONDS:
            return None
        discards = [spot for spot in resting if spot.card in deal.buried]
        top = next((spot for spot in discards if spot.card == deal.top_discard), None)
        opening = find_opening(self._spots, seen)
        stored = memory.pile and as_place(seen.plane.to_table(np.array(memory.pile)))
        place = top.centre if top else stored or (opening.upcard.centre if opening else None)
        if place is None:
            return None
        table = TableWatch(
            place, stock_beside(top, seen) if top else None, None, seen.seconds, self._reaches, self._recent
        )
        known = memory.spent | deal.melded | set(deal.count.cards)
        heap = [spot for spot in resting if table.pile.holds(spot)]
        uppermost = max(heap, key=lambda spot: spot.reading.exposed, default=None)
        table.pile.accept([s for s in heap if s.card in known or s in discards], uppermost)
        table.tabled.accept(spot for spot in resting if spot.card in known and spot not in heap)
        table.clearing.count_in(deal.melded | deal.buried)
        missed = memory.pile and uppermost and uppermost.card not in known and uppermost not in discards
        followed = any(e.by is Author.CAMERA and isinstance(e.event, Turn) for e in hand.entries)
        nameless = followed and not any(memory.seats.votes)
        return FollowedHand(
            hand,
            table,
            self._remembered_seats(place, seen.plane),
            doubts=(Doubt.WAS_AWAY,) if missed else (),
            nameless=nameless,
        )

    def _false_start(self, following: FollowedHand, hand: Hand, seen: TableView) -> bool:
        """Whether what was taken for the upcard was a cut, a stray, or a card flashed in the deal."""
        table, started = following.table, self._opening
        if (
            started is None
            or not following.is_camera_alone
            or any(e.by is Author.PLAYER for e in hand.entries)
        ):
            return False
        if following.best.deal.melds and not table.cleared:
            return False
        if table.cleared and following.turns_seen <= 2 and not following.best.is_out:
            return True
        pile = table.pile
        stock_came_later = started.stock is None and pile.stock and pile.top is None
        if following.turns_seen or following.best.play.tabled:
            long_bare = seen.seconds - (pile.bare_since or seen.seconds) > tuning.DEALING_SECONDS
            return bool(stock_came_later and long_bare and following.turns_seen <= 2)
        if stock_came_later:
            return True
        other = find_opening(self._spots, seen)
        if other is None or pile.holds(other.upcard) or other.late:
            return False
        same_stock = other.stock and pile.stock and math.dist(other.stock, pile.stock) < tuning.CARD_WIDTH_MM
        if pile.top is None and not same_stock:
            return other.stock is not None
        return unlikeliness(other) < unlikeliness(replace(started, stock=pile.stock)) - _CLEARLY_NEARER_MM
