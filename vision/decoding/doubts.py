"""Reasons not to vouch for a score, and things to tell the table. `wording` puts them into words."""

from dataclasses import dataclass
from enum import Enum, auto


class Doubt(Enum):
    JOINED_LATE = auto()
    WAS_AWAY = auto()
    DEAL_UNSEEN = auto()
    OTHER_DEALER = auto()
    WRONG_STARTER = auto()
    MOVED_SEATS = auto()
    WRONG_SEAT = auto()
    MISSED_TURN = auto()
    MISCOUNTED = auto()
    LOOSE_CARD = auto()
    OPEN_FOUL = auto()
    VANISHED_MELD = auto()
    ODD_ENDING = auto()
    OTHER_SCORE = auto()
    PERHAPS_PLAYED = auto()
    DOUBTFUL_CARD = auto()


class Trouble(Enum):
    LOST_THREAD = auto()
    LOOSE_CARDS = auto()
    HIDDEN_TABLE = auto()
    CARDS_HELD_UP = auto()
    CARDS_UNSEEN = auto()


@dataclass(frozen=True)
class Notice:
    """`degrees` says where to look, clockwise from the top of the picture."""

    trouble: Trouble
    degrees: float | None = None
