"""What the tracker stores with a hand, to go on from there after a restart."""

import json
from dataclasses import dataclass
from functools import cached_property

from scorekeeper.cards import Card, parse_cards, written
from scorekeeper.hand import Hand
from vision.decoding.seating import Seats
from vision.observation import Point


@dataclass(frozen=True)
class Memory:
    """`seats` and `pile` are as the picture shows them, since the plane is fitted anew after a restart.

    `spent` are the cards in view that have been dealt with, even if a player undid their move.
    """

    seats: Seats
    hand_key: str = ""
    pile: Point | None = None
    spent: frozenset[Card] = frozenset()

    @cached_property
    def text(self) -> str:
        return json.dumps(
            {
                "degrees": [round(side) for side in self.seats.degrees],
                "votes": self.seats.votes,
                "hand": self.hand_key,
                "pile": self.pile and [round(value) for value in self.pile],
                "spent": written(sorted(self.spent)),
            }
        )


def recall(hand: Hand) -> Memory:
    """The memory stored with a hand. What is damaged or belongs to another table is forgotten."""
    try:
        stored = json.loads(hand.camera_memory)
        seats = Seats(tuple(map(float, stored["degrees"])), tuple(max(0, int(v)) for v in stored["votes"]))
        if not len(seats.degrees) == len(seats.votes) == hand.seats:
            return Memory(Seats.unknown(hand.seats))
        if stored["hand"] != hand.key:
            return Memory(seats.loosened())
        pile = stored["pile"] and (float(stored["pile"][0]), float(stored["pile"][1]))
        return Memory(seats, hand.key, pile or None, frozenset(parse_cards(stored["spent"])))
    except (ValueError, KeyError, TypeError, IndexError, OverflowError):
        return Memory(Seats.unknown(hand.seats))
