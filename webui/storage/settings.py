"""What the host has chosen, kept from one evening to the next."""

import json
import secrets
from contextlib import suppress
from dataclasses import dataclass, fields
from enum import StrEnum
from typing import Any

from models.cards.alphabets import Alphabet
from scorekeeper.rules.games import game_of
from scorekeeper.rules.goal import Goal
from scorekeeper.rules.house_rules import HouseRules
from scorekeeper.storage.codec import decode, encode, parse_json


class ScoringMode(StrEnum):
    """How hands are scored."""

    CAMERA = "camera"
    PHOTO = "photo"
    TAPS = "taps"


def modes_for(rules: HouseRules) -> list[ScoringMode]:
    """The first is used where the host has chosen one that the game lacks."""
    game = game_of(rules)
    possible = {
        ScoringMode.CAMERA: game.by_camera,
        ScoringMode.PHOTO: game.end_of_hand(rules).cards,
        ScoringMode.TAPS: True,
    }
    return [way for way in ScoringMode if possible[way]]


@dataclass(frozen=True)
class RuleSet:
    """Rules that a table has named. With no `goal`, the game suggests one."""

    name: str
    rules: HouseRules
    goal: Goal | None = None


@dataclass(frozen=True)
class Settings:
    way: ScoringMode = ScoringMode.CAMERA
    source: str | None = None
    """The camera or stream chosen on the page. A stream is named by its reference in `Streams`."""
    mirrored: bool = False
    auto_bank: bool = False
    deck: str | None = None
    alphabets: tuple[Alphabet, ...] = ()
    """Those that the deck in play may have, by the letters seen on it. Empty before any has been seen."""
    phones: bool = False
    """Whether phones are let in. It is not stored."""
    secret: str = ""
    """The code in the link by which a phone joins. It is not stored either, so each run has its own."""
    match_id: str | None = None
    """The match that is on the table. Empty once that has been deleted, and None before the first."""
    hints: bool = False
    rule_sets: tuple[RuleSet, ...] = ()

    def mode_for(self, rules: HouseRules) -> ScoringMode:
        ways = modes_for(rules)
        return self.way if self.way in ways else ways[0]


_STORED = tuple(field.name for field in fields(Settings) if field.name not in ("phones", "secret"))


def new_secret() -> str:
    return secrets.token_urlsafe(16)


def load_settings(note: bytes | None) -> Settings:
    """A setting that cannot be read costs only itself, and an item of a list only that item."""
    stored: Any = None
    with suppress(ValueError):
        stored = parse_json(note or b"{}")
    given = {name: stored[name] for name in _STORED if isinstance(stored, dict) and name in stored}
    for name, value in given.items():
        if isinstance(value, list):
            given[name] = [item for item in value if _reads(name, [item])]
    readable = {name: value for name, value in given.items() if _reads(name, value)}
    settings: Settings = decode(readable | {"secret": new_secret()}, Settings)
    return settings


def settings_note(settings: Settings) -> bytes:
    return json.dumps({name: value for name, value in encode(settings).items() if name in _STORED}).encode()


def _reads(name: str, value: Any) -> bool:
    try:
        decode({name: value}, Settings)
    except ValueError:
        return False
    return True
