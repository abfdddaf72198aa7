"""What the tracker stores with a hand, to go on from there after a restart."""

import json
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial

from cattrs import BaseValidationError
from cattrs.preconf.json import make_converter
from cattrs.strategies import configure_tagged_union

from scorekeeper.match.hand import Entry, Hand
from scorekeeper.rules.cards import Card, parse_card
from scorekeeper.storage.codec import decode, encode
from vision.observation import Point
from vision.tracking.sync.progress import HandProgress
from vision.tracking.table.events import TableEvent
from vision.tracking.table.stored_table import StoredTable
from vision.tracking.turns.seating import Seats

DAMAGED = (BaseValidationError, ValueError, KeyError, TypeError, IndexError, OverflowError)

_converter = make_converter()
_converter.register_unstructure_hook(Card, str)
_converter.register_structure_hook(Card, lambda text, _: parse_card(text))
for _kind in (Entry, Hand):
    _converter.register_unstructure_hook(_kind, partial(encode, kind=_kind))
    _converter.register_structure_hook(_kind, decode)
configure_tagged_union(TableEvent, _converter)


@dataclass(frozen=True)
class StoredHand:
    table: StoredTable
    progress: HandProgress


@dataclass(frozen=True)
class Memory:
    """`seats` and `pile` are as the picture shows them, since the plane is fitted anew after a restart."""

    seats: Seats
    hand_key: str = ""
    pile: Point | None = None
    followed: StoredHand | None = None
    """The last hand that was followed, which need not be the one with `hand_key`."""
    set_aside: bool = False
    """That hand is still being played, while Undo has brought back an earlier one."""
    missed_a_deal: bool = False
    """A hand was under way before the seats were known, so the deal may have passed on uncounted."""

    @cached_property
    def text(self) -> str:
        stored = {
            "degrees": [round(side) for side in self.seats.degrees],
            "votes": self.seats.votes,
            "hand": self.hand_key,
            "pile": self.pile and [round(value) for value in self.pile],
            "followed": self.followed and _converter.unstructure(self.followed),
            "set_aside": self.set_aside,
            "missed_a_deal": self.missed_a_deal,
        }
        return json.dumps(stored, separators=(",", ":"))


def recall(hand: Hand) -> Memory:
    """The memory stored with a hand. What is damaged or belongs to another table is forgotten."""
    try:
        stored = json.loads(hand.camera_memory)
        seats = Seats(tuple(map(float, stored["degrees"])), tuple(max(0, int(v)) for v in stored["votes"]))
        if not len(seats.degrees) == len(seats.votes) == hand.seats:
            return Memory(Seats.unknown(hand.seats))
        followed = None
        with suppress(*DAMAGED):
            followed = _converter.structure(stored["followed"], StoredHand)
        flags = bool(stored.get("set_aside")), bool(stored.get("missed_a_deal"))
        if stored["hand"] != hand.key:
            return Memory(seats.loosened(), "", None, followed, *flags)
        pile = stored["pile"] and (float(stored["pile"][0]), float(stored["pile"][1]))
        return Memory(seats, hand.key, pile or None, followed, *flags)
    except DAMAGED:
        return Memory(Seats.unknown(hand.seats))
