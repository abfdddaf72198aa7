"""The five things that the camera may be unsure of, and the words in which the players are told."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum

_log = logging.getLogger(__name__)


class About(StrEnum):
    SEATS = "the camera is not sure who sits where"
    WINNER = "the camera is not sure who went out"
    DOUBLE = "the camera is not sure whether this was a rummy"
    CARD = "the camera is not sure of a card"
    CARDS_MISSING = "the camera is not sure that it has the right number of cards"


class Cause(StrEnum):
    """What the players can put right before the next hand."""

    NO_DEALER = "nobody said who dealt first"
    AWAY = "it missed part of the hand"
    SLOW_CAMERA = "it gets too few pictures a second"
    CROWDED = "too many cards came at once"


@dataclass(frozen=True)
class ScoreDoubt:
    about: About
    reason: str = field(compare=False)
    """It goes to the debug log alone, and names no card."""
    cause: Cause | None = None


def doubt_words(doubts: Iterable[ScoreDoubt]) -> tuple[str, ...]:
    """One warning for each thing in doubt, with its cause if it has one."""
    causes: dict[About, Cause | None] = {}
    for doubt in doubts:
        _log.debug("%s: %s", doubt.about, doubt.reason)
        causes[doubt.about] = causes.get(doubt.about) or doubt.cause
    return tuple(f"{about}, since {cause}" if cause else str(about) for about, cause in causes.items())
