"""Everything that watches the table during one hand, and the list of acts that it keeps.

It knows nothing of turns or scores. Whoever reads the acts never changes them.
"""

from itertools import pairwise

from vision.tracking.table import tuning
from vision.tracking.table.acts import Act, Acts, Away, Laid, NewTop, PileMoved, Reach
from vision.tracking.table.clearing import Clearing
from vision.tracking.table.comeback import Comeback
from vision.tracking.table.pile import PileWatch
from vision.tracking.table.reaches import Reaches
from vision.tracking.table.recent_views import RecentViews
from vision.tracking.table.secrets import Secrets
from vision.tracking.table.sides import degrees_apart
from vision.tracking.table.spots import Spot, Spots
from vision.tracking.table.tabled import TabledCard, TabledWatch
from vision.tracking.table.view import Place, TableView

_QUICKEST_TURN_SECONDS = 2.0


class TableWatch:
    def __init__(
        self,
        place: Place,
        stock: Place | None,
        top: Spot | None,
        seconds: float,
        reaches: Reaches,
        recent: RecentViews,
        secrets: Secrets,
    ) -> None:
        self.acts, self.secrets = Acts(), secrets
        self.pile = PileWatch(place, stock, top, self.acts, reaches, seconds)
        self.tabled = TabledWatch(self.acts, self.pile, reaches, recent)
        self.clearing = Clearing(self.acts, self.pile, self.tabled)
        self._comeback: Comeback | None = None

    @property
    def cleared(self) -> bool:
        """None of this hand's cards is on the table any more."""
        return self.clearing.cleared

    @property
    def spots(self) -> set[Spot]:
        return {card.spot for card in self.tabled.cards}.union(self.pile.shown)

    @property
    def told_acts(self) -> tuple[Act, ...]:
        return self.secrets.told_acts(self.acts.all)

    @property
    def lying_acts(self) -> list[Act]:
        """The told acts that put the tabled cards, and the top of the pile, where they lie."""
        top = self.pile.shown.get(self.pile.top) if self.pile.top else None
        laid = [card.act for card in self.tabled.lying if card.reported and card.gone is None]
        acts: list[Act] = [] if self.cleared else [*laid, *filter(None, [top])]
        return [told for act in acts if (told := self.secrets.as_told(act, self.acts.all))]

    def resume(self, away: Away) -> None:
        """After an outage, nothing is reported until the table is known to hold the same deal."""
        if self.cleared:
            self.clearing.found_cleared(away.seconds)
            return
        ours = [c.spot for c in self.tabled.lying if c.act.card in self.clearing.ours and c.gone is None]
        lately = max((spot.last_seen for spot in ours), default=0.0) - tuning.HISTORY_SECONDS
        landmarks = [spot for spot in ours if not spot.weak and spot.last_seen > lately]
        self._comeback = Comeback(away, self.acts, self.pile, landmarks)

    def look(self, seen: TableView, spots: Spots) -> None:
        """Bring the acts up to date."""
        if self.clearing.for_good:
            return
        if comeback := self._comeback:
            comeback.update(seen, spots)
            if comeback.same_deal is False:
                self.acts.retract(*(act for act in self.acts.all if act.seconds >= comeback.away.seconds))
                self.clearing.found_cleared(seen.seconds)
            if not comeback.same_deal:
                return
        if not self.cleared:
            self._follow_discards()
            self._follow_moved_pile(seen, spots)
        self.tabled.update(spots, seen.seconds)
        self.pile.beside = {card.spot for card in self.tabled.lying}
        self.pile.update(seen, spots)
        self.clearing.update(seen, spots)

    def hidden_for_long(self, seconds: float) -> Place | None:
        """Where the pile or most of a meld has been out of sight for so long that play may go unseen."""
        since = seconds - tuning.BLIND_SECONDS
        if self.pile.top and self.pile.top.last_seen < since and self.pile.top.missing_since is None:
            return self.pile.place
        hidden = [c.spot for c in self.tabled.lying if c.spot.last_seen < since and not c.spot.missing_since]
        return hidden[len(hidden) // 2].centre if len(hidden) > 2 else None

    def _follow_moved_pile(self, seen: TableView, spots: Spots) -> None:
        top = self.pile.top
        if top and top.visible and top.exposed_since is not None and self.pile.is_central(top):
            return
        # Cards that lay beside the pile while it was in its place are no part of it. Nor is a discard that
        # has come in a meld.
        before = [
            card
            for card in self.tabled.lying
            if card.act.seconds < self.pile.last_seen or len(card.act.touches.names - self.pile.discards) > 1
        ]
        if self.pile.follow_move(seen, spots, {card.spot: card.act.card for card in before}):
            self.acts.add(PileMoved(seen.seconds))
            for card in self.tabled.lying:
                if card not in before and self.pile.holds(card.spot):
                    self.tabled.retract(card)

    def _follow_discards(self) -> None:
        """Move the pile to cards beside it that came one on the other, turn by turn."""
        cards = self.tabled.cards
        if len(cards) < 2 or not (cards[-1].act.near_pile and cards[-1].act.overlaps.ids):
            return
        heap = _heap_under(cards)
        if not all(each.reported and each.act.near_pile for each in heap) or len(heap) < 2:
            return
        if not _came_turn_by_turn([card.act for card in heap]):
            return
        between = [act for act in self.acts.all if heap[0].act.seconds < act.seconds < heap[-1].act.seconds]
        drawn = len(heap) > 2 or any(isinstance(act, Reach) and act.to_stock for act in between)
        if drawn and not any(isinstance(act, NewTop) and act.moved for act in between):
            for card in heap:
                self.tabled.retract(card)
                self.pile.adopt(card.spot, card.act.as_discard())


def _heap_under(cards: list[TabledCard]) -> list[TabledCard]:
    """The last card with those that it touches, and those that they touch, in the order that they came."""
    heap, touched = [cards[-1]], set(cards[-1].act.touches.ids)
    for card in reversed(cards[:-1]):
        if card.act.card_id in touched:
            heap.insert(0, card)
            touched |= card.act.touches.ids
    return heap


def _came_turn_by_turn(heap: list[Laid]) -> bool:
    """A meld that is laid card by card comes sooner, and from one side."""
    slowly = all(over.seconds - under.seconds > _QUICKEST_TURN_SECONDS for under, over in pairwise(heap))
    return slowly and not all(_from_one_side(under, over) for under, over in pairwise(heap))


def _from_one_side(first: Laid, second: Laid) -> bool:
    return any(degrees_apart(a, b) < tuning.SAME_ARM_DEGREES for a in first.sides for b in second.sides)
