"""Everything that watches the table during one hand, and the list of acts that it keeps."""

from collections.abc import Collection

import numpy as np

from scorekeeper.cards import Card
from vision.decoding.story import Story
from vision.table import tuning
from vision.table.acts import Acts, NewTop, Reach, Swept
from vision.table.history import History
from vision.table.pile import PileWatch
from vision.table.reaches import Reaches, Touch
from vision.table.spots import Spot, Spots
from vision.table.tabled import Piece, TabledWatch
from vision.table.view import Place, TableView

_CLEARED_SECONDS, _UNSEEN_CLEARED_SECONDS = 1.0, 3.0
_SHOWDOWN_SECONDS = 20.0
_SECOND_THOUGHT_SECONDS = 6.0
_MOSTLY_CLEAR = 0.3
_PUSHED_WIDTHS = 0.8


class Witness:
    def __init__(self, place: Place, stock: Place | None, top: Spot | None, seconds: float) -> None:
        self.acts = Acts()
        self.pile = PileWatch(place, stock, top, self.acts, seconds)
        self.tabled = TabledWatch(self.acts)
        self.taken_back: set[Card] = set()
        """The cards that the last look found to have been picked up again."""
        self._vanished_meld = False
        """A whole meld was missing from clear view when play was last looked at."""
        self.cleared = False
        """None of this hand's cards is on the table any more."""
        self._swept: Swept | None = None
        self._empty_since: float | None = None
        self._moved_when_out: dict[Piece, float] | None = None

    @property
    def spots(self) -> set[Spot]:
        return self.tabled.spots.union(self.pile.shown)

    def meld_left_the_table(self, story: Story) -> bool:
        """Whether a whole meld is gone or was laid anew, so that it may have been taken back."""
        again = {piece.act.card for piece in self.tabled.pieces if piece.laid_again}
        return self._vanished_meld or any(again.issuperset(meld.cards) for meld in story.deal.melds)

    def note_reaches(self, ends: list[Touch], reaches: Reaches) -> None:
        for end in ends:
            self.pile.note_reach(end, reaches)

    def look(self, seen: TableView, spots: Spots, reaches: Reaches, history: History, story: Story) -> None:
        """Bring the acts up to date. `story` is the best one so far, which says what to expect."""
        self.taken_back = set()
        if self._swept is None:
            self._follow_moved_pile(seen, spots, story)
        if not (story.is_out and self._swept):
            self.tabled.follow(spots, self.pile, story.deal, reaches, history, seen.seconds)
        self.tabled.rename(seen.seconds)
        self.pile.beside = self.tabled.spots
        self.pile.update(seen, spots, reaches)
        # Nobody goes out with a foul that they then pick up again.
        out_fairly = story.is_out and (
            len(story.shown) > 1 or not any(s.play.illegal for s in story.steps[-1:])
        )
        if not out_fairly and self._swept is None:
            self._notice_withdrawals(story, seen.seconds)
        self._notice_sweeping(seen, spots, story)

    def _follow_moved_pile(self, seen: TableView, spots: Spots, story: Story) -> None:
        if not story.is_out and (self._follow_discards() or self.pile.follow_move(seen, spots, story)):
            for piece in list(self.tabled.pieces):
                if self.pile.holds(piece.spot) and piece.act.card not in story.deal.melded:
                    self.tabled.retract(piece)

    def _follow_discards(self) -> bool:
        """Move the pile to two cards beside it that came one on the other, with a draw between them."""
        if len(self.tabled.pieces) < 2 or not self.tabled.pieces[-1].act.near_pile:
            return False
        top = self.tabled.pieces[-1]
        under = next((p for p in self.tabled.pieces if top.act.overlaps == {p.act.card}), None)
        if under is None or under.act.touches or len(top.act.touches) > 1 or under.act not in self.acts.all:
            return False
        between = [act for act in self.acts.all if under.act.seconds < act.seconds < top.act.seconds]
        drawn = any(isinstance(act, Reach) and act.to_stock for act in between)
        if not drawn or any(isinstance(act, NewTop) and act.moved for act in between):
            return False
        for piece in (under, top):
            self.tabled.retract(piece)
            self.pile.adopt(piece.spot, piece.act.as_discard())
        return True

    def _notice_withdrawals(self, story: Story, seconds: float) -> None:
        """A card out of sight is taken back only if it is in no legal meld, or its whole new meld is gone.

        Otherwise it is under another card, a mug or an arm: melds only grow.
        """
        missing = [piece for piece in self.tabled.pieces if not piece.spot.visible]
        if not missing or (self.pile.bare_since is not None and len(story.pile) > 1):
            self._vanished_meld &= bool(missing)
            return
        legal = _legally_tabled(story)
        unexplained = [piece for piece in self.tabled.pieces if piece.act.card not in legal]
        if sum(seconds - p.spot.last_seen < _SHOWDOWN_SECONDS and not p.act.weak for p in unexplained) > 5:
            return  # so many are the losers' cards being swept up, not a move taken back
        lost = {piece for piece in missing if self.tabled.is_gone(piece, seconds)}
        self._vanished_meld = any(_taken_up(meld.cards, lost) for meld in story.deal.melds)
        recent = [story.play, *(step.play for step in story.steps[-2:])]
        withdrawn = {piece for play in recent for meld in play.melds for piece in _taken_up(meld, lost)}
        top = self.pile.top
        for piece in missing:
            card = piece.act.card
            discarded = top and top.card == card and not top.weak and top.first_seen > piece.spot.last_seen
            if card in legal:
                back = piece in withdrawn or (
                    discarded and seconds - piece.act.seconds < _SECOND_THOUGHT_SECONDS
                )
            else:
                back = discarded or piece in lost or piece in withdrawn or piece.was_a_glimpse(seconds)
            if back:
                self.taken_back.add(card)
                self.tabled.retract(piece)

    def _notice_sweeping(self, seen: TableView, spots: Spots, story: Story) -> None:
        now, deal = seen.seconds, story.deal
        ours = deal.melded.union(place.card for place in deal.pile if place.card)
        in_view = [spot for spot in spots.visible if spot.settled and not spot.weak and spot.card in ours]
        if story.is_out and len(in_view) <= (2 if self._swept else 1):
            in_view = []  # a card left lying, or lettering read as one, must not hold up the next deal
        if in_view and (
            not self.cleared or len(in_view) > 2 or (not story.is_out and in_view[0].card == deal.top_discard)
        ):
            as_they_lay = len(self.tabled.spots.intersection(in_view)) > 2
            if self.cleared and self._swept and (as_they_lay or not story.is_out):
                self.acts.retract(self._swept)  # the view was blocked, and the hand goes on
                self._swept = None
            self._empty_since, self.cleared = None, False
        elif self._looks_abandoned(story, seen):
            self._empty_since = self._empty_since or now
            wait = _UNSEEN_CLEARED_SECONDS if self.pile.bare_since is None else _CLEARED_SECONDS
            self.cleared |= now - self._empty_since >= wait
        if self._swept is None and (self.cleared or self._being_gathered(story, now)):
            self._swept = Swept(now)
            self.acts.add(self._swept)

    def _looks_abandoned(self, story: Story, seen: TableView) -> bool:
        """A bare pile is usual after the upcard is taken, and in a reshuffle."""
        deal = story.deal
        bare = self.pile.bare_since is not None
        if story.is_out:
            # The next stock may be put where the pile was, before that place has been seen bare.
            return (
                bare
                or seen.blocked_share(np.array([self.pile.place, *(s.centre for s in self.spots)]))
                < _MOSTLY_CLEAR
            )
        played = [
            piece
            for piece in self.tabled.pieces
            if piece.act in self.acts.all or piece.act.card in deal.melded
        ]
        if any(piece.spot.missing_since is None for piece in played):
            return False
        stock_gone = self.pile.stock is None or self.pile.stock_missing_since is not None
        return bool(deal.melds) or (
            bare and deal.stock[0] > 2 and stock_gone and (len(story.pile) > 1 or self.pile.stock is not None)
        )

    def _being_gathered(self, story: Story, seconds: float) -> bool:
        """Whether melds or the pile are being pushed together, which turns up cards that nobody held."""
        if not story.is_out:
            self._moved_when_out = None
            return False
        if self._moved_when_out is None:
            self._moved_when_out = {piece: piece.moved_widths for piece in self.tabled.pieces}
        pushed = [
            p for p in self.tabled.pieces if p.moved_widths - self._moved_when_out.get(p, 0) > _PUSHED_WIDTHS
        ]
        complete = len(story.shown) + len(story.deal.count.cards) >= sum(story.deal.held)
        bare = (
            self.pile.bare_since is not None
            and len(story.pile) > 1
            and seconds - self.pile.bare_since > tuning.EMPTY_SECONDS
        )
        return bool(story.shown) and (
            bare or (complete and bool(pushed)) or sum(p.act.card in story.deal.melded for p in pushed) > 2
        )


def _taken_up(meld: Collection[Card], lost: set[Piece]) -> list[Piece]:
    """A meld's pieces, if all are gone."""
    pieces = [piece for piece in lost if any(card in meld for card, _ in piece.act.guesses)]
    whole = {card for piece in pieces for card, _ in piece.act.guesses}.issuperset(meld)
    return pieces if whole else []


def _legally_tabled(story: Story) -> set[Card]:
    """The cards, as read, that lie in legal melds, those of the open turn included."""
    cards = set(story.start.melded)
    for play in (*(step.play for step in story.steps), story.play):
        laid = {*(card for meld in play.melds for card in meld), *(lay.card for lay in play.lay_offs)}
        cards |= laid.difference(*play.illegal).union(read for read, _, _ in play.renamed)
    return cards
