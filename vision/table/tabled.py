"""Watching the cards that lie away from the pile: melds, lay-offs and hands laid down."""

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

from models.arrays import overlap
from scorekeeper.cards import Card
from scorekeeper.deal import Deal, Phase
from vision.stills.groups import touching
from vision.table import tuning
from vision.table.acts import Acts, Laid, is_news
from vision.table.history import History
from vision.table.pile import PileWatch
from vision.table.reaches import Reaches
from vision.table.spots import Spot, Spots
from vision.table.tuning import CARD_WIDTH_MM


@dataclass(eq=False)
class Piece:
    """A physical card, followed from place to place by its name."""

    spot: Spot
    act: Laid
    moved_widths: float = 0.0
    laid_again: bool = False
    """It was out of sight for long during play, and came back in another place."""

    def was_a_glimpse(self, seconds: float) -> bool:
        """Whether it showed for a moment, and has not been seen since."""
        spot = self.spot
        shown, since = spot.last_seen - spot.first_seen, seconds - spot.last_seen
        return not self.moved_widths and shown < tuning.GLIMPSE_SECONDS < since


class TabledWatch:
    """Adds one act for each card that comes to rest. Sliding it about adds nothing."""

    def __init__(self, acts: Acts) -> None:
        self.pieces: list[Piece] = []
        self._acts = acts
        self._placed: set[Spot] = set()

    @property
    def spots(self) -> set[Spot]:
        return {piece.spot for piece in self.pieces}

    def accept(self, spots: Iterable[Spot]) -> None:
        """Follow these cards without reporting them, as they were there before."""
        for spot in spots:
            self._placed.add(spot)
            self.pieces.append(
                Piece(
                    spot, Laid(spot.first_seen, spot.guesses, (), spot.first_seen, frozenset(), frozenset())
                )
            )

    def follow(
        self,
        spots: Spots,
        pile: PileWatch,
        deal: Deal,
        reaches: Reaches,
        history: History,
        seconds: float,
    ) -> None:
        arrived = [spot for spot in spots.visible if spot.settled and spot not in self._placed]
        moved = []
        for spot in arrived:
            piece = self._moved_to(spot, deal.melded)
            if pile.holds(spot) and not (
                piece and math.dist(piece.spot.centre, spot.centre) < 0.5 * CARD_WIDTH_MM
            ):
                continue
            self._placed.add(spot)
            if piece:
                self._placed.discard(piece.spot)
                widths = math.dist(piece.spot.centre, spot.centre) / CARD_WIDTH_MM
                away = spot.first_seen - piece.spot.last_seen > tuning.SLIDE_SECONDS
                piece.laid_again |= away and widths > 0.5 and deal.phase is Phase.PLAYING
                piece.moved_widths += widths
                spot.inherit(piece.spot)
                piece.spot = spot
            else:
                piece = self._new_piece(spot, pile, reaches, history, seconds)
            moved.append(piece)
        for piece in moved:
            self._revise(piece, **self._neighbours(piece))

    def rename(self, seconds: float) -> None:
        """Revise the acts of the cards that later looks, or the players, name otherwise."""
        for piece in list(self.pieces):
            # Later, fingers and other cards half cover it, and only a plain reading is worth more.
            recent = seconds - piece.act.seconds < tuning.REVISE_SECONDS
            if piece.spot.told == ():
                self.retract(piece)
            elif original := self._original_of(piece, seconds):
                self.retract(piece)
                self._placed.add(piece.spot)
                if piece.spot.visible:
                    self._placed.discard(original.spot)
                    original.spot, piece.spot.namesake = piece.spot, None
            elif is_news(piece.act.guesses, piece.spot.guesses) and (recent or self._is_plain(piece.spot)):
                self._rename(piece)
            elif piece.act.weak and not piece.spot.weak and (recent or len(piece.spot.indices) > 1):
                self._revise(piece, weak=False)

    def retract(self, piece: Piece) -> None:
        self.pieces.remove(piece)
        self._placed.discard(piece.spot)
        self._acts.retract(piece.act)

    def is_gone(self, piece: Piece, seconds: float) -> bool:
        """Whether a card has left the table, as opposed to being covered by one laid since."""
        spot = piece.spot
        later = (
            other.spot
            for other in self.pieces
            if other.spot.visible and other.spot.first_seen > spot.first_seen
        )
        return spot.gone(seconds) and not any(overlap(other.outline, spot.outline) > 0.1 for other in later)

    def _is_plain(self, spot: Spot) -> bool:
        taken = any(piece.act.card == spot.card for piece in self.pieces if piece.spot is not spot)
        return bool(spot.told) or (len(spot.guesses) == 1 and not taken)

    def _original_of(self, piece: Piece, seconds: float) -> Piece | None:
        """The known card that this piece is, if the reader only split it in two for a moment."""
        spot = piece.spot
        if seconds - piece.act.seconds > tuning.REVISE_SECONDS or spot.told:
            return None
        for other in self.pieces[: self.pieces.index(piece)]:
            if (
                other.act.card == spot.read_as
                and math.dist(other.spot.centre, spot.centre) < 1.5 * CARD_WIDTH_MM
            ):
                parted, lasted = sorted((spot.last_seen, other.spot.last_seen))
                if parted - spot.first_seen < tuning.GLIMPSE_SECONDS < lasted - parted:
                    return other
        return None

    def _moved_to(self, spot: Spot, melded: Collection[Card]) -> Piece | None:
        """The known card that this spot shows in a new place.

        Only a melded card can turn up far away after a long time, or after long lying alone. Any
        other has been played afresh, or the old one was a misreading.
        """
        missing = [piece for piece in self.pieces if not piece.spot.visible]
        for card, _ in spot.guesses:
            for piece in missing:
                near = math.dist(piece.spot.centre, spot.centre) < 1.5 * CARD_WIDTH_MM
                slid = spot.first_seen - piece.spot.last_seen < tuning.SLIDE_SECONDS and not piece.spot.weak
                alone = not piece.act.touches and piece.act in self._acts.all
                stray = alone and spot.first_seen - piece.act.seconds > tuning.REVISE_SECONDS
                same = near or (card == spot.card and ((slid and not stray) or card in melded))
                if same and card in (piece.act.card, piece.spot.read_as):
                    return piece
        return None

    def _new_piece(
        self, spot: Spot, pile: PileWatch, reaches: Reaches, history: History, seconds: float
    ) -> Piece:
        since = history.hidden_since(spot.indices, spot.first_seen)
        ends = reaches.near(spot.centre, 1.3 * tuning.TOUCH_MM, since - 1, spot.first_seen + 0.3)
        # A card that took long to settle is still dated from when it arrived.
        act = Laid(
            min(seconds, spot.first_seen + 0.05),
            spot.guesses,
            tuple(reaches.side(e, pile.place) for e in ends),
            since,
            frozenset(),
            frozenset(),
            spot.weak,
            pile.is_near(spot),
        )
        self.pieces.append(Piece(spot, act))
        self._acts.add(act)
        return self.pieces[-1]

    def _neighbours(self, piece: Piece) -> dict[str, frozenset[Card]]:
        spot = piece.spot
        near = [
            p
            for p in self.pieces
            if p is not piece and math.dist(p.spot.centre, spot.centre) < 2 * CARD_WIDTH_MM
        ]
        firm = {p.act.card for p in near if overlap(p.spot.outline, spot.outline) > tuning.FIRM_OVERLAP}
        beside = {p.act.card for p in near if touching(p.spot.outline, spot.outline)}
        if piece.moved_widths and piece.act.seconds < spot.first_seen - 4 * tuning.GONE_SECONDS:
            return {}  # sliding a meld about changes nothing that was settled
        return {"overlaps": frozenset(firm), "touches": frozenset(beside)}

    def _revise(self, piece: Piece, **changes: object) -> None:
        if any(getattr(piece.act, name) != value for name, value in changes.items()):
            revised = replace(piece.act, **changes)  # type: ignore[arg-type]
            self._acts.revise(piece.act, revised)
            piece.act = revised

    def _rename(self, piece: Piece) -> None:
        old, new = piece.act.card, piece.spot.card
        self._revise(piece, guesses=piece.spot.guesses)
        for other in self.pieces:
            if old in other.act.touches and old != new:
                overlaps, touches = (
                    frozenset(new if c == old else c for c in cards)
                    for cards in (other.act.overlaps, other.act.touches)
                )
                self._revise(other, overlaps=overlaps, touches=touches)
