"""From observations to the entries of a hand, and from one hand to the next."""

import math
from dataclasses import replace

from scorekeeper.cards import Card
from scorekeeper.deal import Phase
from scorekeeper.events import Dealt, Turn
from scorekeeper.hand import Author, Entry, Hand
from vision.decoding.following import Following
from vision.decoding.memory import Memory, recall
from vision.decoding.seats import Seats
from vision.observation import Observation
from vision.report import Amendment, Report
from vision.table import tuning
from vision.table.opening import (
    Opening,
    cut_cards,
    find_opening,
    follows_a_deal,
    stock_beside,
    unlikeliness,
)
from vision.table.pins import Pins
from vision.table.reaches import Reaches
from vision.table.spots import Spot, Spots
from vision.table.witness import Witness

_IDLE_LOOK_SECONDS, _BUSY_SECONDS = 0.3, 0.45
"""Once the cards in view have not changed for the second of these, the table is looked at only
as often as the first."""

_JOINED_LATE = "the camera joined this hand after it had begun"
_WAS_AWAY = "cards were played while the camera was not watching"


class Tracker:
    """Give `update` each observation of one source, with the hand as it is stored.

    The tracker holds no game state that the hand does not: whatever the players enter, correct or
    undo, it goes on from there.
    """

    def __init__(self) -> None:
        self._spots, self._reaches, self._pins = Spots(), Reaches(), Pins()
        self._following: Following | None = None
        self._opening: Opening | None = None
        self._memory = self._memory_at_start = Memory(Seats.unknown(0))
        self._hand: Hand | None = None
        self._leftovers: frozenset[Card] = frozenset()
        self._missed_a_deal = False
        """A hand was under way before the seats were known, so the deal may have passed on uncounted."""
        self._report = Report()
        self._cards: object = None
        self._changed_at = self._looked_at = -math.inf

    def update(self, observation: Observation, hand: Hand) -> Report:
        now, following = observation.seconds, self._following
        self._spots.update(observation, secret=not (following and following.best.is_out))
        ends = self._reaches.update(observation, self._spots.card_width or observation.size[0] / 13)
        if following:
            following.witness.note_reaches(ends, self._spots.card_width)
        if (shift := self._spots.shift) is not None:
            self._reaches.turned_degrees += math.degrees(math.atan2(shift[1, 0], shift[0, 0]))
            if following:
                following.witness.pile.move(shift)
        if observation.cards is not self._cards:
            self._cards, self._changed_at = observation.cards, now
        idle = now - self._changed_at > _BUSY_SECONDS and now - self._looked_at < _IDLE_LOOK_SECONDS
        if not idle or ends or hand is not self._hand:
            self._looked_at = now
            self._report = self._look(observation, hand)
            self._hand = hand
        return self._report

    def _look(self, seen: Observation, hand: Hand) -> Report:
        if self._hand is None or (hand.key, hand.seats) != (self._hand.key, self._hand.seats):
            self._begin(hand)
        following = self._following
        self._spots.check_missing(seen)
        self._spots.check_namesakes(seen.seconds)
        self._spots.forget(seen.seconds, self._pins.spots | (following.witness.spots if following else set()))
        self._pins.update(hand.pins, self._spots, seen.seconds)
        if following:
            following.witness.look(seen, self._spots, self._reaches, following.best)
            heap = self._opening and self._opening.late
            self._missed_a_deal |= following.nameless and following.turns_seen > (0 if heap else 2)
            if self._false_start(following, hand, seen):
                self._following, self._memory = None, self._memory_at_start
                return self._finished(Report(Amendment(0, ())), hand)
        elif hand.deal.phase is not Phase.VOID:
            following = self._following = (
                self._resumed(hand, seen) if hand.entries else self._opened(hand, seen)
            )
        cut = self._cut(following, seen.seconds)
        if following is None:
            return self._finished(Report(cut=cut), hand)
        report = replace(following.report(hand, seen.seconds, in_doubt=bool(cut)), cut=cut)
        if report.amendment:
            self._memory = following.memory(hand)
        elif following.witness.cleared and (opening := find_opening(self._spots, seen)):
            # A heap may be this hand's own pile, back in view, unless the hand is over.
            report = replace(report, next_deal=following.best.is_out or not opening.late)
        return self._finished(report, hand)

    def _cut(self, following: Following | None, seconds: float) -> tuple[Card, ...]:
        if self._leftovers or (following and (following.best.deal.melds or following.turns_seen)):
            return ()
        cards = cut_cards(self._spots)
        # The upcard and the first card of a meld look like a cut too, but only for a moment.
        lasting = cards and seconds - cards[1].first_seen > tuning.CUT_SECONDS
        return tuple(spot.card for spot in cards) if lasting else ()

    def _finished(self, report: Report, hand: Hand) -> Report:
        seats = report.seat_degrees or self._memory.seats.learned
        turned = self._reaches.turned_degrees
        resting = [spot for spot in self._spots.visible if spot.settled and spot.credible]
        if self._following and self._following.witness.pile.top:
            resting.append(self._following.witness.pile.top)
        question = report.question
        asked = (
            question and question.card and self._pins.spot_named(question.card, [question.key], self._spots)
        )
        return replace(
            report,
            asked_about=asked.outline if asked and asked.visible and asked in resting else None,
            seat_degrees=tuple(None if side is None else (side + turned) % 360 for side in seats),
            camera_memory=self._memory.text,
            outlines={spot.card: spot.outline for spot in resting if spot.visible},
        )

    def _begin(self, hand: Hand) -> None:
        """Turn to another hand. The last one's cards may still be on the table."""
        self._leftovers = frozenset()
        if self._following and not self._following.witness.cleared:
            self._leftovers = frozenset(spot.card for spot in self._following.witness.spots)
        self._following, self._pins = None, Pins()
        self._memory = self._memory_at_start = recall(hand)
        for spot in self._spots.all:
            spot.told = None

    def _opened(self, hand: Hand, seen: Observation) -> Following | None:
        if sum(spot.card in self._leftovers for spot in self._spots.visible if not spot.weak) > 1:
            return None
        if not seen.arms:
            self._leftovers = frozenset()
        self._opening = opening = find_opening(self._spots, seen)
        if opening is None:
            return None
        witness = Witness(opening.upcard.centre, opening.stock, opening.upcard, seen.seconds)
        witness.tabled.accept(s for s in self._spots.visible if s.settled and not witness.pile.holds(s))
        dealt = Entry(Dealt(opening.upcard.card), Author.CAMERA, seen.seconds)
        seats, upcard = self._memory.seats, opening.upcard
        before = self._reaches.unbroken_view(upcard.first_seen - tuning.DEALING_SECONDS, upcard.first_seen)
        saw_deal = not (opening.late or self._missed_a_deal) and follows_a_deal(upcard, before)
        nameless = not (saw_deal or any(seats.votes))
        if saw_deal and not any(seats.votes):
            seats = seats.taught(hand.dealer, self._dealer_sides(upcard))
        return Following(hand, witness, seats, dealt, (_JOINED_LATE,) * opening.late, nameless)

    def _dealer_sides(self, upcard: Spot) -> tuple[float, ...]:
        """The first clue to who sits where: the arm that dealt, or else the one that turned the upcard."""
        turned = upcard.first_seen
        if (side := self._reaches.busiest_side(turned - tuning.DEALING_SECONDS, turned)) is not None:
            return (side,)
        ends = self._reaches.near(upcard.centre, tuning.TOUCH_WIDTHS * upcard.width, turned - 1, turned + 0.3)
        return tuple(end.side for end in ends[-1:])

    def _resumed(self, hand: Hand, seen: Observation) -> Following | None:
        """Find the pile of a hand that has entries already, and pick up what is new since."""
        deal, memory, self._opening = hand.deal, self._memory, None
        resting = [spot for spot in self._spots.visible if spot.settled and spot.credible]
        if seen.seconds - self._spots.started < 2 * tuning.SETTLE_SECONDS:
            return None
        discards = [spot for spot in resting if spot.card in deal.buried]
        top = next((spot for spot in discards if spot.card == deal.top_discard), None)
        opening = find_opening(self._spots, seen)
        place = top.centre if top else memory.pile or (opening.upcard.centre if opening else None)
        if place is None:
            return None
        witness = Witness(place, stock_beside(top, seen) if top else None, None, seen.seconds)
        known = memory.spent | deal.melded | set(deal.count.cards)
        heap = [spot for spot in resting if witness.pile.holds(spot)]
        uppermost = max(heap, key=lambda spot: spot.reading.exposed, default=None)
        witness.pile.accept([s for s in heap if s.card in known or s in discards], uppermost)
        witness.tabled.accept(spot for spot in resting if spot.card in known and spot not in heap)
        missed = memory.pile and uppermost and uppermost.card not in known and uppermost not in discards
        followed = any(e.by is Author.CAMERA and isinstance(e.event, Turn) for e in hand.entries)
        nameless = followed and not any(memory.seats.votes)
        return Following(hand, witness, memory.seats, doubts=(_WAS_AWAY,) * bool(missed), nameless=nameless)

    def _false_start(self, following: Following, hand: Hand, seen: Observation) -> bool:
        """Whether what was taken for the upcard was a cut, a stray, or a card flashed in the deal."""
        witness, started = following.witness, self._opening
        if (
            started is None
            or not following.is_camera_alone
            or any(e.by is Author.PLAYER for e in hand.entries)
        ):
            return False
        if following.best.deal.melds and not witness.cleared:
            return False
        if witness.cleared and following.turns_seen <= 2 and not following.best.is_out:
            return True
        pile = witness.pile
        stock_came_later = started.stock is None and pile.stock and pile.top is None
        if following.turns_seen or following.best.play.tabled:
            long_bare = seen.seconds - (pile.bare_since or seen.seconds) > tuning.DEALING_SECONDS
            return bool(stock_came_later and long_bare and following.turns_seen <= 2)
        if stock_came_later:
            return True
        other = find_opening(self._spots, seen)
        if other is None or pile.holds(other.upcard) or other.late:
            return False
        same_stock = other.stock and pile.stock and math.dist(other.stock, pile.stock) < other.upcard.width
        if pile.top is None and not same_stock:
            return other.stock is not None
        return unlikeliness(other, seen) < unlikeliness(replace(started, stock=pile.stock), seen) - 0.3
