"""Reasons not to vouch for a score, and things to tell the table. `wording` puts them into words."""

from dataclasses import dataclass
from enum import Enum, StrEnum, auto


class Doubt(StrEnum):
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
    VANISHED_MELD = auto()
    ODD_ENDING = auto()
    OTHER_SCORE = auto()
    PERHAPS_PLAYED = auto()
    DOUBTFUL_CARD = auto()
    SEATS_UNSEEN = auto()
    PERHAPS_RUMMY = auto()
    ODD_COUNT = auto()
    CARDS_LEFT_OUT = auto()
    DOUBTFUL_OWNER = auto()
    DOUBTFUL_UPCARD = auto()
    PERHAPS_MISREAD = auto()
    PERHAPS_SWAPPED = auto()
    CROWDED = auto()


class Trouble(Enum):
    LOST_THREAD = auto()
    LOOSE_CARDS = auto()
    HIDDEN_TABLE = auto()
    CARDS_HELD_UP = auto()
    CARDS_UNSEEN = auto()
    OTHER_DEAL = auto()
    CAMERA_MOVES = auto()


@dataclass(frozen=True)
class Notice:
    """`degrees` says where to look, clockwise from the top of the picture."""

    trouble: Trouble
    degrees: float | None = None
