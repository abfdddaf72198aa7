"""Noticing that a hand's cards have left the table."""

import math
from collections import deque

import numpy as np

from scorekeeper.rules.cards import Card
from scorekeeper.rules.house_rules import EmptyStock, HouseRules
from vision.tracking.table.card_tracks import CardTrack, CardTracks
from vision.tracking.table.events import Swept, TableEvents
from vision.tracking.table.pile import PileWatch
from vision.tracking.table.tabled import TabledWatch, WatchedCard
from vision.tracking.table.view import TableView

_CLEARED_SECONDS, _UNSEEN_CLEARED_SECONDS = 1.0, 3.0
"""How long the table must look empty: with the pile's place seen bare, and without."""

_CARDS_A_LEFTOVER = 5
"""One card in this many, up to two, may be left lying, or be lettering that is read as a card."""

_RECENT_DISCARDS = 3

_RESHUFFLED_CARDS = 15
"""A pile of this many that goes, from a table with no melds, has become the stock."""


class Clearing:
    def __init__(self, events: TableEvents, pile: PileWatch, tabled: TabledWatch) -> None:
        self.cleared = False
        self.for_good = False
        """The cards went while nobody watched, so none that is in view now is theirs, whatever its name."""
        self._events, self._pile, self._tabled = events, pile, tabled
        self.ours: set[Card] = set()
        self._played = 0
        """How many tabled cards were in view in the last few turns. The rest lie in squared melds."""
        self._discarded_at = deque([-math.inf] * _RECENT_DISCARDS, maxlen=_RECENT_DISCARDS)
        self._last_top: Card | None = None
        self._swept: Swept | None = None
        self._empty_since: float | None = None
        self._hidden_at = -math.inf
        """When the table was taken for swept, if the pile's place was out of sight then."""

    def count_in(self, cards: frozenset[Card]) -> None:
        """These were played before the watching began."""
        self.ours |= cards

    def found_cleared(self, seconds: float) -> None:
        if not self.cleared:
            self._events.add(Swept(seconds))
        self.cleared = self.for_good = True

    def is_left_over(self, track: CardTrack) -> bool:
        """Whether it is a card of this hand that lay there already when the table was taken for swept."""
        return bool(self._swept and track.first_seen < self._swept.seconds and track.card in self.ours)

    def update(self, seen: TableView, tracks: CardTracks) -> None:
        if self._empty_since is None:
            self.ours.update(card.event.card for card in self._tabled.cards if card.reported)
            self._played = sum(
                card.event.card in self.ours and self._shows(card) for card in self._tabled.cards
            )
        # An arm over the pile can make the table look empty, but no deal is as quick as a discard.
        if self._pile.top and seen.seconds - (self._empty_since or math.inf) < _CLEARED_SECONDS:
            self._last_top = self._pile.top.card
            if self._last_top not in self.ours:
                self._discarded_at.append(seen.seconds)
            self.ours.add(self._last_top)
        # The next deal's fans have many of these names, and must not bring the hand back.
        lying = (
            s for s in tracks.visible if s.settled and not s.weak and (s.plainly_lies or not self.cleared)
        )
        in_view = [s.card for s in lying if s.card in self.ours]
        leftovers = min(2, self._played // _CARDS_A_LEFTOVER)
        if self.cleared:
            goes_on = (
                len(in_view) > 2 or (not leftovers and self._last_top in in_view) or self._pile_is_back()
            )
        else:
            goes_on = len(in_view) > leftovers or self._pile_stays(in_view)
        if goes_on:
            self._events.retract(*filter(None, [self._swept]))  # the view was blocked
            self._swept, self._empty_since, self.cleared = None, None, False
        elif not self.cleared and self._looks_abandoned(seen, tracks.rules, many=leftovers > 0):
            self._empty_since = self._empty_since or seen.seconds
            wait = _UNSEEN_CLEARED_SECONDS if self._pile.bare_since is None else _CLEARED_SECONDS
            if seen.seconds - self._empty_since >= wait:
                self.cleared, self._swept = True, Swept(seen.seconds)
                self._events.add(self._swept)
                self._hidden_at = seen.seconds if self._pile.bare_since is None else -math.inf

    def _shows(self, card: WatchedCard) -> bool:
        """Whether it has been in view lately. If it was seen to go, play must not have gone on for long."""
        return card.track.last_seen > self._discarded_at[1 if card.left else 0]

    def _pile_stays(self, in_view: list[Card]) -> bool:
        return self._last_top in in_view and self._pile.top is not None and self._pile.top.visible

    def _pile_is_back(self) -> bool:
        """Whether a card tops it sooner than any deal could. It was then only hidden."""
        top = self._pile.top
        return bool(
            top
            and top.visible
            and top.plainly_lies
            and 0 < top.first_seen - self._hidden_at < _UNSEEN_CLEARED_SECONDS
        )

    def _looks_abandoned(self, seen: TableView, rules: HouseRules, many: bool) -> bool:
        """A bare pile alone is usual: after the upcard is taken, and in a reshuffle."""
        pile = self._pile
        played = [card for card in self._tabled.cards if card.event.card in self.ours]
        if many:
            return seen.blocked_share(np.array([card.track.centre for card in played] or [pile.place])) < 0.5
        # Writing on a score pad is weakly read as cards, and outlasts every hand.
        lying = [card for card in played if not (card.left or (card.track.weak and card.track.visible))]
        if any(card.track.missing_since is None for card in lying):
            return False
        stock_gone = pile.stock is None or pile.stock_missing_since is not None
        had_more = pile.heap_is_gone or pile.stock is not None or any(c.left for c in self._tabled.cards)
        reshuffled = len(self.ours) >= _RESHUFFLED_CARDS and rules.empty_stock is not EmptyStock.END_HAND
        return pile.bare_since is not None and stock_gone and had_more and not reshuffled
