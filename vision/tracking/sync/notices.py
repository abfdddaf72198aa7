"""What to tell the table when the camera cannot see what it needs, and where they should look."""

import math
from collections.abc import Iterator
from enum import StrEnum

from vision.tracking.table.events import CardId
from vision.tracking.table.reaches import Reaches
from vision.tracking.table.sides import bearing, degrees_apart, in_picture
from vision.tracking.table.view import Place, TableView
from vision.tracking.table.watch import TableWatch
from vision.tracking.turns.hypothesis import Hypothesis
from vision.tracking.turns.steps import Flaw, TurnDraft

_SHOWING_SECONDS = 3.0
"""Losers who are laying their cards down do so within this time of each other."""

_HELD_UP_SECONDS = 2.0
"""A fan is not legible in every frame, so it counts as held up for this long after it was."""


_SIDES = "top", "top right", "right", "bottom right", "bottom", "bottom left", "left", "top left"


class Trouble(StrEnum):
    OTHER_DEAL = "This hand's cards are not on the table. Score or redeal it, and the camera goes on."
    LOST_THREAD = "The camera has lost the thread and is catching up. Check whose turn it is."
    LOOSE_CARDS = (
        "Some cards on the table are in no meld{where}. "
        "If a meld is partly hidden or out of view, spread it where the camera sees it."
    )
    HIDDEN_TABLE = "Something hides the cards{where}. The camera cannot see what is played there."
    CROWDED = "Too many cards came at once for the camera to sort them into melds. Check the last turn."
    CARDS_HELD_UP = "Some cards that are held up cannot be read. Lay them flat on the table, face up."
    CAMERA_MOVES = "The camera moves too much to follow the table. Stand it on something firm."
    CARDS_UNSEEN = (
        "Some cards have not been seen. Look for a meld or a loser's cards{where}, "
        "hidden or out of view, and spread them where the camera sees them."
    )

    def towards(self, degrees: float | None) -> str:
        """`degrees` says where to look, clockwise from the top of the picture."""
        side = None if degrees is None else _SIDES[round(degrees / 45) % len(_SIDES)]
        return self.value.format(where=f" towards the {side} of the picture" if side else "")


class Notices:
    """Give `update` each view of one hand's table, with the best hypothesis."""

    def __init__(self, table: TableWatch, reaches: Reaches) -> None:
        self._table, self._reaches = table, reaches
        self._held_at = -math.inf

    def update(self, hypothesis: Hypothesis, seen: TableView) -> tuple[str, ...]:
        if seen.picture.held:
            self._held_at = seen.seconds
        if self._table.cleared or (hypothesis.is_out and hypothesis.gathering):
            return ()
        return tuple(
            self._after_going_out(hypothesis, seen) if hypothesis.is_out else self._in_play(hypothesis, seen)
        )

    def _in_play(self, hypothesis: Hypothesis, seen: TableView) -> Iterator[str]:
        recent = hypothesis.steps[-2:]
        if hypothesis.play.tangled or any(Flaw.CROWDED in step.flaws for step in recent):
            yield Trouble.CROWDED.value
        elif any(step.flaws for step in recent):
            yield Trouble.LOST_THREAD.value
        for step in recent:
            if len(step.play.loose) > 1 and isinstance(step.cause, TurnDraft):
                loose = next((event for event in step.cause.laid if event.card in step.play.loose), None)
                place = self._places().get(loose.card_id) if loose else None
                yield Trouble.LOOSE_CARDS.towards(place and _from_the_middle(place, seen))
                break
        if hidden := self._table.hidden_for_long(seen.seconds):
            yield Trouble.HIDDEN_TABLE.towards(_from_the_middle(hidden, seen))

    def _after_going_out(self, hypothesis: Hypothesis, seen: TableView) -> Iterator[str]:
        deal, last = hypothesis.deal, hypothesis.last_turn
        latest = hypothesis.shown[-1].seconds if hypothesis.shown else last.closed if last else None
        if latest is None or seen.seconds - latest < _SHOWING_SECONDS or deal.declared:
            return
        short = not hypothesis.has_whole_count and not deal.count.numbers
        if short and seen.seconds - self._held_at < _HELD_UP_SECONDS:
            yield Trouble.CARDS_HELD_UP.value
        elif short or (last and Flaw.MISCOUNTED in hypothesis.steps[-1].flaws):
            seat = last.seat if last and not short else self._shortest(hypothesis)
            hidden = self._table.hidden_for_long(seen.seconds)
            where = (
                _from_the_middle(hidden, seen) if hidden else self._seat_in_picture(hypothesis, seat, seen)
            )
            yield Trouble.CARDS_UNSEEN.towards(where)

    def _shortest(self, hypothesis: Hypothesis) -> int:
        """The loser who has laid down the fewest of the cards that they should hold."""
        owed = {seat: held for seat, held in enumerate(hypothesis.deal.held) if held}
        places, pile = self._places(), self._table.pile.place
        for event in hypothesis.shown:
            if event.card_id in places:
                sides = event.sides or (bearing(pile, places[event.card_id]) - self._reaches.turned_degrees,)
                owed[
                    min(owed, key=lambda seat: degrees_apart(hypothesis.seats.degrees[seat], sides[-1]))
                ] -= 1
        return max(owed, key=owed.__getitem__)

    def _seat_in_picture(self, hypothesis: Hypothesis, seat: int, seen: TableView) -> float | None:
        if (side := hypothesis.seats.learned[seat]) is None:
            return None
        return in_picture(side + self._reaches.turned_degrees, self._table.pile.place, seen.plane)

    def _places(self) -> dict[CardId, Place]:
        return {card.event.card_id: card.track.centre for card in self._table.tabled.cards}


def _from_the_middle(place: Place, seen: TableView) -> float:
    return in_picture(bearing((0, 0), place), (0, 0), seen.plane)
