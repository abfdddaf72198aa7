"""What the host has chosen, kept from one evening to the next."""

import json
import secrets
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum

from models.alphabets import Alphabet
from scorekeeper.codec import decode, encode, parse_json
from scorekeeper.games import game_of
from scorekeeper.house_rules import HouseRules
from scorekeeper.match import Goal


class Way(StrEnum):
    """How hands are scored."""

    CAMERA = "camera"
    PHOTO = "photo"
    TAPS = "taps"


def ways_for(rules: HouseRules) -> list[Way]:
    """The first is used where the host has chosen one that the game lacks."""
    game = game_of(rules)
    possible = {Way.CAMERA: game.by_camera, Way.PHOTO: game.asks(rules).cards, Way.TAPS: True}
    return [way for way in Way if possible[way]]


@dataclass(frozen=True)
class RuleSet:
    """Rules that a table has named. With no `goal`, the game suggests one."""

    name: str
    rules: HouseRules
    goal: Goal | None = None


@dataclass(frozen=True)
class Settings:
    way: Way = Way.CAMERA
    source: str | None = None
    """The camera or stream chosen on the page. It may hold a password, so it is never shown."""
    mirrored: bool = False
    auto_bank: bool = False
    deck: str | None = None
    alphabets: tuple[Alphabet, ...] = ()
    """Those that the deck in play may have, by the letters seen on it. Empty before any has been seen."""
    phones: bool = False
    """Turned off at a clean exit, so it outlives only a crash."""
    secret: str = ""
    match_id: str | None = None
    """The match that is on the table. Empty once that has been deleted, and None before the first."""
    hints: bool = True
    rule_sets: tuple[RuleSet, ...] = ()

    def way_for(self, rules: HouseRules) -> Way:
        ways = ways_for(rules)
        return self.way if self.way in ways else ways[0]


def new_secret() -> str:
    return secrets.token_urlsafe(16)


def load_settings(note: bytes | None) -> Settings:
    """Settings that cannot be read are no reason not to play."""
    settings = Settings()
    with suppress(ValueError):
        settings = decode(parse_json(note or b"{}"), Settings)
    return replace(settings, secret=settings.secret or new_secret())


def settings_note(settings: Settings) -> bytes:
    return json.dumps(encode(settings)).encode()
