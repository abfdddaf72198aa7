"""Watching the discard pile and the stock beside it."""

import math
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from scorekeeper.rules.cards import Card
from scorekeeper.rules.house_rules import HouseRules
from scorekeeper.rules.melds import meld_problem
from scorekeeper.rules.readings import SHORTEST_MELD
from vision.tracking.table import tuning
from vision.tracking.table.bunches import bunch_of
from vision.tracking.table.card_tracks import CardTrack, CardTracks
from vision.tracking.table.events import NewTop, NoTop, PileHidden, Reach, TableEvents, is_news
from vision.tracking.table.reaches import Reaches, Touch
from vision.tracking.table.tuning import CARD_WIDTH_MM
from vision.tracking.table.upcard import stock_beside
from vision.tracking.table.view import Move, Place, TableView, moved

_AROUND = np.array([(0, 0), (-1, -1), (-1, 1), (1, -1), (1, 1)]) * 0.3 * CARD_WIDTH_MM
_SAME_STOCK_MM = 43.0
_VERDICT_SECONDS = 0.7
"""A reach to the pile waits this long for the top to change before it is an event of its own."""


class PileWatch:
    """Adds an event whenever the top of the pile changes, or an arm reaches for the pile or the stock."""

    def __init__(
        self,
        place: Place,
        stock: Place | None,
        top: CardTrack | None,
        events: TableEvents,
        reaches: Reaches,
        seconds: float,
    ) -> None:
        self.place, self.stock, self.top = place, stock, top
        self.shown: dict[CardTrack, NewTop | None] = {top: None} if top else {}
        """Every track that has been on top, with the event that first reported it."""
        self.beside: Collection[CardTrack] = ()
        """The tracks known to lie away from the pile."""
        self.tracks = CardTracks()
        """All those of the table, as of the latest look."""
        self.bare_since: float | None = None
        self.stock_missing_since: float | None = None
        self.last_seen = seconds
        """When the top was last in view."""
        self._events, self._reaches, self._changed_at = events, reaches, seconds
        self.discards: set[Card] = {top.card} if top else set()
        """The names that have been on top, and were not seen to be taken."""
        self._face_down_since: float | None = None
        self._hidden_at: float | None = None
        self._waiting: list[Reach] = []
        self._idle: list[Reach] = []
        self.no_top: NoTop | None = None
        self._last_top: Card | None = None

    @property
    def heap_is_gone(self) -> bool:
        return self.bare_since is not None and len(self.discards) > 1

    def holds(self, track: CardTrack) -> bool:
        """Whether a card lies on the pile. One that did still does, however the pile drifts."""
        if self.is_central(track) and not track.on_pile:
            # The next card of a meld that touches the pile lies nearer to that meld.
            to_pile = math.dist(track.centre, self.place)
            track.on_pile = not self._came_in_a_row(track) and not any(
                0 < math.dist(s.centre, track.centre) < to_pile - 0.1 * CARD_WIDTH_MM for s in self.beside
            )
        elif not track.on_pile and track.most_exposed < tuning.ON_TOP_EXPOSED:
            # A buried card's outline is a guess, but its index sticks out of the heap.
            near = track.distance([list(self.place)]) < tuning.PILE_INDEX_MM
            return (
                near
                and self._was_on_top(track)
                and not (self._came_in_a_meld(track) or self._came_in_a_row(track))
            )
        return track.on_pile

    def _was_on_top(self, track: CardTrack) -> bool:
        return any(other.card == track.card for other in self.shown)

    def _came_in_a_row(self, track: CardTrack) -> bool:
        """On a crowded table, a meld or a loser's hand may be put down across the pile."""
        new = [each for each in bunch_of(track, self.tracks.visible) if not self._was_on_top(each)]
        if len(new) < SHORTEST_MELD:
            return False
        return not (
            all(map(self.is_central, new)) and meld_problem([each.card for each in new], self.tracks.rules)
        )

    def _came_in_a_meld(self, track: CardTrack) -> bool:
        """A discard that was taken may be laid against the pile, under a card that was never on it."""
        with_it = (
            s for s in track.covered_by if abs(s.first_seen - track.first_seen) < tuning.SETTLE_SECONDS
        )
        return any(not (s.on_pile or self.is_central(s) or self._was_on_top(s)) for s in with_it)

    def is_near(self, track: CardTrack) -> bool:
        places = [self.place, self.stock] if self.stock else [self.place]
        return any(math.dist(track.centre, place) < tuning.NEAR_PILE_MM for place in places)

    def adopt(self, track: CardTrack, event: NewTop) -> None:
        """Take a card that was thought to be tabled as the top, and its place as the pile's."""
        self.place, self.top, self.beside, track.on_pile = track.centre, track, (), True
        self.bare_since = self.no_top = None
        self.shown[track] = event
        self.discards.add(track.card)
        self._events.add(event)

    def accept(self, known: list[CardTrack], uppermost: CardTrack | None) -> None:
        """Take these cards as old news, after a restart."""
        self.shown.update(dict.fromkeys(known))
        self.discards.update(track.card for track in known)
        self.top = uppermost if uppermost in known else None

    def move(self, move: Move) -> None:
        self.place, self.stock = moved(self.place, move), self.stock and moved(self.stock, move)

    def note_reach(self, end: Touch) -> None:
        to_pile, to_stock = math.dist(end.grip, self.place), math.dist(end.grip, self.stock or (math.inf, 0))
        if min(to_pile, to_stock) < tuning.TOUCH_MM:
            reach = Reach(end.seconds, to_stock < to_pile, self._reaches.side(end, self.place))
            if reach.to_stock:
                self._events.add(reach)
            elif end.seconds > self._changed_at:
                self._waiting.append(reach)

    def update(self, seen: TableView, tracks: CardTracks) -> None:
        here = [s for s in tracks.visible if self.holds(s) and s.credible and s not in self.beside]
        self._follow_hiding(seen.seconds)
        self._follow_top([track for track in here if track.last_seen > track.first_seen], seen, tracks.rules)
        self._revise()
        if self.top and self.top.visible:
            self.last_seen = seen.seconds
        self._follow_stock(seen)
        covered = any(self.is_central(s) and s.credible and not s.on_pile for s in tracks.visible)
        self._follow_absence(bool(here) or covered, seen)
        while self._waiting and seen.seconds - self._waiting[0].seconds > _VERDICT_SECONDS:
            self._idle.append(self._waiting.pop(0))
            self._events.add(self._idle[-1])

    def follow_move(self, seen: TableView, tracks: CardTracks, tabled: dict[CardTrack, Card]) -> bool:
        """If the discards now lie somewhere else, take that as the pile's place. `tabled` are not of it."""
        uncovered = [track for track in tracks.visible if track.credible and track.exposed_since is not None]
        if any(self.is_central(track) for track in uncovered):
            return False
        twinless = {card for card in tabled.values() if tracks.rules.copies(card) == 1}
        discards = self.discards - twinless
        bare = self.bare_since is not None and seen.seconds - self.bare_since >= tuning.EMPTY_SECONDS
        face_down = self.no_top is not None and self.no_top.face_down
        bare |= face_down  # the stock may lie there now
        bare |= self.top in uncovered and self._clear(self.place, seen)  # it has slid a little way off
        tops = uncovered
        if tracks.rules.decks > 1 or face_down:
            # A meld may be made of the discards' twins, and a loser may show discards taken unseen.
            # So the top must be found.
            top = self.top.card if self.top else self._last_top
            tops = [track for track in uncovered if track.card == top or (bare and len(discards) == 1)]
        for track in tops:
            heap = [
                s
                for s in tracks.visible
                if s.credible and math.dist(s.centre, track.centre) < 0.6 * CARD_WIDTH_MM
            ]
            known = sum(other.card in discards and other not in tabled for other in heap)
            # One card alone may be the top, taken for a meld, unless it has left no pile behind
            # or the stock has gone with it.
            as_heap = known >= (1 if bare and len(discards) > 1 else 2) and len(heap) - known <= known // 2
            if tracks.rules.decks > 1 and not bare:
                as_heap = as_heap and known > 2 and bool(meld_problem([s.card for s in heap], tracks.rules))
            stock = stock_beside(track, seen) if self.stock_missing_since else None
            with_stock = bare and stock and known
            if (
                track.settled
                and track not in tabled
                and track.card not in twinless
                and (as_heap or with_stock)
            ):
                self.place, self.bare_since, self.beside = track.centre, None, ()
                self.stock = stock or self.stock
                buried = (other for other in heap if other not in uncovered and other.card in discards)
                self.shown = dict.fromkeys(buried) | self.shown
                return True
        return False

    def is_central(self, track: CardTrack) -> bool:
        return math.dist(track.centre, self.place) < tuning.PILE_MM

    def _follow_hiding(self, seconds: float) -> None:
        top = self.top
        if top and top.last_seen != self._hidden_at and seconds - top.last_seen >= tuning.HIDDEN_SECONDS:
            self._hidden_at = top.last_seen
            self._events.add(PileHidden(seconds))

    def _follow_top(self, here: list[CardTrack], seen: TableView, rules: HouseRules) -> None:
        old_top = self.top
        shown_cards = {track.card for track in self.shown}
        for track in sorted(here, key=lambda each: (each.first_seen, each.reading.exposed)):
            top = self.top
            twin_on_top = top and top.visible and track in top.covered_by and rules.copies(track.card) > 1
            if top and track is not top and track.card == top.card and not twin_on_top:
                if not top.visible:
                    track.inherit(top.identity)
                    self.shown[track], self.top = self.shown.pop(top, None), track
            elif track is not top and self._is_on_top(track, shown_cards):
                self._report(track, top is not None and top.visible, seen)
        if self.top and self.top is not old_top and self.top.most_exposed > tuning.ON_TOP_EXPOSED:
            self.place = (self.place[0] + self.top.centre[0]) / 2, (self.place[1] + self.top.centre[1]) / 2

    def _is_on_top(self, track: CardTrack, shown_cards: set[Card]) -> bool:
        top, exposed = self.top, track.reading.exposed
        if top and top.visible and top.reading.exposed > exposed - 0.15 and track not in top.covered_by:
            return False
        if track.exposed_since is not None:
            # While a new card is on its way down, an old one can pass for the top.
            is_old = track in self.shown or track.card in shown_cards
            steady = track.last_seen - track.exposed_since >= tuning.UNCOVERED_SECONDS * is_old
            if is_old and top and top.visible and top.reading.exposed > 0.6:
                return False
            return steady and not (top and top in track.covered_by)
        # A card that an arm or a still newer card covers is news only if its name is.
        under_old = any(other in self.shown or other.card in shown_cards for other in track.covered_by)
        is_new = track.first_seen >= self._changed_at - _VERDICT_SECONDS and track.card not in shown_cards
        return is_new and track.reading.sure and not under_old

    def _report(self, track: CardTrack, on_old_top: bool, seen: TableView) -> None:
        is_new = track not in self.shown
        weak = track.most_exposed < tuning.ON_TOP_EXPOSED
        sides = self._sides(track.first_seen if is_new else seen.seconds, seen)
        event = NewTop(
            seen.seconds,
            track.identity.id,
            track.guesses,
            sides,
            is_new,
            on_old_top,
            weak,
            track.identity.naming,
        )
        if self.no_top and track.card == self._last_top and seen.seconds - self.no_top.seconds < 2.5:
            self._events.retract(self.no_top)  # the pile was only being moved
        self._events.add(event)
        if self.top and not is_new and not on_old_top:
            del self.shown[self.top]
            self.discards.discard(self.top.card)
        elif self.no_top and not self.no_top.face_down and track.card != self._last_top:
            self.discards.clear()
        self.discards.add(track.card)
        self.shown[track] = self.shown.get(track) or event
        self.top, self.no_top = track, None

    def _sides(self, when: float, seen: TableView) -> tuple[float, ...]:
        """The arms that may have changed the top. Their reaches are then no events of their own."""
        ends = self._reaches.near(self.place, tuning.TOUCH_MM, self._changed_at, seen.seconds)
        if self.stock:
            ends = [e for e in ends if math.dist(e.grip, self.stock) > math.dist(e.grip, self.place)]
        latest = max((end.seconds for end in ends if end.seconds <= when + 0.15), default=when)
        ends = [end for end in ends if end.seconds > latest - 1]
        claimed = {end.seconds for end in ends}
        self._events.retract(*(reach for reach in self._idle if reach.seconds in claimed))
        self._waiting = [end for end in self._waiting if end.seconds not in claimed]
        self._idle.clear()
        self._changed_at = seen.seconds + 0.25
        return tuple(self._reaches.side(end, self.place) for end in ends)

    def _revise(self) -> None:
        if self.top and (event := self.shown.get(self.top)):
            weak = self.top.most_exposed < tuning.ON_TOP_EXPOSED
            if is_news(event.guesses, self.top.guesses) or event.weak != weak:
                revised = replace(event, guesses=self.top.guesses, weak=weak, naming=self.top.identity.naming)
                self.shown[self.top] = revised
                self._events.revise(event, revised)

    def _follow_stock(self, seen: TableView) -> None:
        beside = [b for b in seen.backs if tuning.ON_STOCK_MM < math.dist(b, self.place) < tuning.STOCK_MM]
        nearest = min(beside, key=lambda back: math.dist(back, self.stock or self.place), default=None)
        if nearest and math.dist(nearest, was := self.stock or nearest) < _SAME_STOCK_MM:
            # A card being drawn drags the middle of the stock along for a moment.
            self.stock = was[0] + (nearest[0] - was[0]) / 5, was[1] + (nearest[1] - was[1]) / 5
            self.stock_missing_since = None
        elif self.stock and not self._clear(self.stock, seen):
            self.stock_missing_since = None
        elif self.stock_missing_since is None:
            self.stock_missing_since = seen.seconds
        elif nearest and seen.seconds - self.stock_missing_since > 1 and self.bare_since is None:
            self.stock, self.stock_missing_since = nearest, None

    def _follow_absence(self, any_here: bool, seen: TableView) -> None:
        now, top_in_view = seen.seconds, self.top is not None and self.top.visible
        face_down = not top_in_view and any(
            math.dist(back, self.place) < 0.6 * CARD_WIDTH_MM for back in seen.backs
        )
        self._face_down_since = (self._face_down_since or now) if face_down else None
        if any_here or face_down:
            self.bare_since = None
        elif self.bare_since is None and self._clear(self.place, seen):
            self.bare_since = now
        if self.no_top or top_in_view:
            return
        if self._face_down_since is not None:
            over = now - self._face_down_since >= tuning.FACE_DOWN_SECONDS
        else:
            over = self.bare_since is not None and now - self.bare_since >= tuning.EMPTY_SECONDS
            over = over and self._clear(self.place, seen)
        if over:
            # A face-down card is dated from when it came, since a hand may be laid out straight after it.
            self.no_top = NoTop(self._face_down_since or now, self._sides(now, seen), face_down)
            self._events.add(self.no_top)
            # A lone card that comes back was picked up; a heap that does was moved.
            self._last_top = self.top.card if self.top and len(self.shown) > 1 else None
            self.top = None
            if not face_down:
                self.shown.clear()

    @staticmethod
    def _clear(place: Place, seen: TableView) -> bool:
        return seen.blocked_share(_AROUND + place) == 0
