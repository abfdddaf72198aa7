"""What to tell the table when the camera cannot see what it needs, and where they should look."""

import math
from collections.abc import Iterator

from vision.tracking.table.acts import CardId
from vision.tracking.table.reaches import Reaches
from vision.tracking.table.sides import bearing, degrees_apart, in_picture
from vision.tracking.table.view import Place, TableView
from vision.tracking.table.watch import TableWatch
from vision.tracking.turns.doubts import Doubt, Notice, Trouble
from vision.tracking.turns.steps import Draft
from vision.tracking.turns.story import Story

_SHOWING_SECONDS = 3.0
"""Losers who are laying their cards down do so within this time of each other."""

_HELD_UP_SECONDS = 2.0
"""A fan is not legible in every frame, so it counts as held up for this long after it was."""


class Notices:
    """Give `update` each view of one hand's table, with the best story."""

    def __init__(self, table: TableWatch, reaches: Reaches) -> None:
        self._table, self._reaches = table, reaches
        self._held_at = -math.inf

    def update(self, story: Story, seen: TableView) -> tuple[Notice, ...]:
        if seen.picture.held:
            self._held_at = seen.seconds
        if self._table.cleared or (story.is_out and story.gathering):
            return ()
        return tuple(self._after_going_out(story, seen) if story.is_out else self._in_play(story, seen))

    def _in_play(self, story: Story, seen: TableView) -> Iterator[Notice]:
        recent = story.steps[-2:]
        if any(step.doubts for step in recent):
            yield Notice(Trouble.LOST_THREAD)
        for step in recent:
            if len(step.play.loose) > 1 and isinstance(step.cause, Draft):
                loose = next((act for act in step.cause.laid if act.card in step.play.loose), None)
                place = self._places().get(loose.card_id) if loose else None
                yield Notice(Trouble.LOOSE_CARDS, place and _from_the_middle(place, seen))
                break
        if hidden := self._table.hidden_for_long(seen.seconds):
            yield Notice(Trouble.HIDDEN_TABLE, _from_the_middle(hidden, seen))

    def _after_going_out(self, story: Story, seen: TableView) -> Iterator[Notice]:
        deal, last = story.deal, story.last_turn
        latest = story.shown[-1].seconds if story.shown else last.closed if last else None
        if latest is None or seen.seconds - latest < _SHOWING_SECONDS or deal.declared:
            return
        short = len(story.shown) + len(deal.count.cards) < sum(deal.held) and not deal.count.numbers
        if short and seen.seconds - self._held_at < _HELD_UP_SECONDS:
            yield Notice(Trouble.CARDS_HELD_UP)
        elif short or (last and Doubt.MISCOUNTED in story.steps[-1].doubts):
            seat = last.seat if last and not short else self._shortest(story)
            hidden = self._table.hidden_for_long(seen.seconds)
            where = _from_the_middle(hidden, seen) if hidden else self._seat_in_picture(story, seat, seen)
            yield Notice(Trouble.CARDS_UNSEEN, where)

    def _shortest(self, story: Story) -> int:
        """The loser who has laid down the fewest of the cards that they should hold."""
        owed = {seat: held for seat, held in enumerate(story.deal.held) if held}
        places, pile = self._places(), self._table.pile.place
        for act in story.shown:
            if act.card_id in places:
                sides = act.sides or (bearing(pile, places[act.card_id]) - self._reaches.turned_degrees,)
                owed[min(owed, key=lambda seat: degrees_apart(story.seats.degrees[seat], sides[-1]))] -= 1
        return max(owed, key=owed.__getitem__)

    def _seat_in_picture(self, story: Story, seat: int, seen: TableView) -> float | None:
        if (side := story.seats.learned[seat]) is None:
            return None
        return in_picture(side + self._reaches.turned_degrees, self._table.pile.place, seen.plane)

    def _places(self) -> dict[CardId, Place]:
        return {card.act.card_id: card.spot.centre for card in self._table.tabled.cards}


def _from_the_middle(place: Place, seen: TableView) -> float:
    return in_picture(bearing((0, 0), place), (0, 0), seen.plane)
