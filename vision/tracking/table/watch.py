"""Everything that watches the table during one hand, and the list of events that it keeps.

It knows nothing of turns or scores. Whoever reads the events never changes them.
"""

import math
from itertools import pairwise

from scorekeeper.rules.melds import meld_problem
from vision.tracking.table import tuning
from vision.tracking.table.card_tracks import CardTrack, CardTracks
from vision.tracking.table.clearing import Clearing
from vision.tracking.table.comeback import Comeback
from vision.tracking.table.events import Away, Laid, NewTop, PileMoved, Reach, TableEvent, TableEvents
from vision.tracking.table.pile import PileWatch
from vision.tracking.table.reaches import Reaches
from vision.tracking.table.recent_views import RecentViews
from vision.tracking.table.secrets import Secrets
from vision.tracking.table.sides import degrees_apart
from vision.tracking.table.tabled import TabledWatch, WatchedCard
from vision.tracking.table.view import Place, TableView

_QUICKEST_TURN_SECONDS = 2.0


class TableWatch:
    def __init__(
        self,
        place: Place,
        stock: Place | None,
        top: CardTrack | None,
        seconds: float,
        reaches: Reaches,
        recent: RecentViews,
        secrets: Secrets,
    ) -> None:
        self.events, self.secrets = TableEvents(), secrets
        self.pile = PileWatch(place, stock, top, self.events, reaches, seconds)
        self.tabled = TabledWatch(self.events, self.pile, reaches, recent)
        self.clearing = Clearing(self.events, self.pile, self.tabled)
        self._comeback: Comeback | None = None

    @property
    def cleared(self) -> bool:
        """None of this hand's cards is on the table any more."""
        return self.clearing.cleared

    @property
    def tracks(self) -> set[CardTrack]:
        return {card.track for card in self.tabled.cards}.union(self.pile.shown)

    @property
    def told_events(self) -> tuple[TableEvent, ...]:
        return self.secrets.told_events(self.events.all)

    @property
    def lying_events(self) -> list[TableEvent]:
        """The told events that put the tabled cards, and the top of the pile, where they lie."""
        top = self.pile.shown.get(self.pile.top) if self.pile.top else None
        laid = [card.event for card in self.tabled.lying if card.reported and card.gone is None]
        events: list[TableEvent] = [] if self.cleared else [*laid, *filter(None, [top])]
        return [told for event in events if (told := self.secrets.as_told(event, self.events.all))]

    def resume(self, away: Away) -> None:
        """After an outage, nothing is reported until the table is known to hold the same deal."""
        if self.cleared:
            self.clearing.found_cleared(away.seconds)
            return
        ours = [c.track for c in self.tabled.lying if c.event.card in self.clearing.ours and c.gone is None]
        lately = max((track.last_seen for track in ours), default=0.0) - tuning.HISTORY_SECONDS
        landmarks = [track for track in ours if not track.weak and track.last_seen > lately]
        self._comeback = Comeback(away, self.events, self.pile, landmarks)

    def look(self, seen: TableView, tracks: CardTracks) -> None:
        """Bring the events up to date."""
        if self.clearing.for_good:
            return
        if comeback := self._comeback:
            comeback.update(seen, tracks)
            if comeback.same_deal is False:
                self.events.retract(
                    *(event for event in self.events.all if event.seconds >= comeback.away.seconds)
                )
                self.clearing.found_cleared(seen.seconds)
            if not comeback.same_deal:
                return
        self.pile.tracks = tracks
        if not self.cleared:
            self._follow_discards()
            self._follow_moved_pile(seen, tracks)
        self.tabled.update(tracks, seen.seconds)
        self.pile.beside = {card.track for card in self.tabled.lying}
        self.pile.update(seen, tracks)
        self.clearing.update(seen, tracks)

    def hidden_for_long(self, seconds: float) -> Place | None:
        """Where the pile or most of a meld has been out of sight for so long that play may go unseen."""
        since = seconds - tuning.BLIND_SECONDS
        if self.pile.top and self.pile.top.last_seen < since and self.pile.top.missing_since is None:
            return self.pile.place
        hidden = [
            c.track for c in self.tabled.lying if c.track.last_seen < since and not c.track.missing_since
        ]
        return hidden[len(hidden) // 2].centre if len(hidden) > 2 else None

    def _follow_moved_pile(self, seen: TableView, tracks: CardTracks) -> None:
        top = self.pile.top
        if top and top.visible and top.exposed_since is not None and self.pile.is_central(top):
            return
        # Cards that lay beside the pile while it was in its place are no part of it. Nor is a discard that
        # has come in a meld.
        discards = self.pile.discards
        before = [
            card
            for card in self.tabled.lying
            if card.event.seconds + tuning.SLIDE_SECONDS * (card.event.card in discards) < self.pile.last_seen
            or sum(each.event.card not in discards for each in self.tabled.neighbours(card)) > 1
        ]
        if self.pile.follow_move(seen, tracks, {card.track: card.event.card for card in before}):
            self.events.add(PileMoved(seen.seconds))
            for card in self.tabled.lying:
                if card not in before and self.pile.holds(card.track):
                    self.tabled.retract(card)

    def _follow_discards(self) -> None:
        """Move the pile to cards beside it that came one on the other, turn by turn."""
        cards = self.tabled.cards
        if len(cards) < 2 or not (cards[-1].event.near_pile and cards[-1].event.overlaps.ids):
            return
        whole, events, top = _heap_under(cards), self.events.all, self.pile.top
        discarded_at = max(
            (e.seconds for e in events if isinstance(e, NewTop) and e.moved), default=-math.inf
        )
        # If the old pile has gone, it may lie under them.
        heap = whole if top and top.visible else [c for c in whole if c.event.seconds > discarded_at][-2:]
        if len(heap) < 2 or heap[0].event.seconds < discarded_at:
            return
        if not all(each.reported and each.event.near_pile for each in whole):
            return
        first, last = heap[0].event.seconds, heap[-1].event.seconds
        drawn = any(isinstance(e, Reach) and e.to_stock and first < e.seconds < last for e in events)
        is_meld = not meld_problem([card.event.card for card in whole], self.pile.tracks.rules)
        if (
            (drawn or len(heap) > 2)
            and _came_turn_by_turn([card.event for card in heap])
            and not (is_meld and heap != whole)
        ):
            for card in whole:
                self.tabled.retract(card)
                if card in heap or (card.event.sides and not card.event.weak):
                    self.pile.adopt(card.track, card.event.as_discard())


def _heap_under(cards: list[WatchedCard]) -> list[WatchedCard]:
    """The last card with those that it touches, and those that they touch, in the order that they came."""
    heap, touched = [cards[-1]], set(cards[-1].event.touches.ids)
    for card in reversed(cards[:-1]):
        if card.event.card_id in touched:
            heap.insert(0, card)
            touched |= card.event.touches.ids
    return heap


def _came_turn_by_turn(heap: list[Laid]) -> bool:
    """A meld that is laid card by card comes sooner, and from one side."""
    slowly = all(over.seconds - under.seconds > _QUICKEST_TURN_SECONDS for under, over in pairwise(heap))
    return slowly and not all(_from_one_side(under, over) for under, over in pairwise(heap))


def _from_one_side(first: Laid, second: Laid) -> bool:
    return any(degrees_apart(a, b) < tuning.SAME_ARM_DEGREES for a in first.sides for b in second.sides)
