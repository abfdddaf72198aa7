"""What the host has chosen, kept from one evening to the next."""

import json
import secrets
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum

from models.alphabets import Alphabet
from scorekeeper.codec import decode, encode, parse_json


class Way(StrEnum):
    """How hands are scored."""

    CAMERA = "camera"
    PHOTO = "photo"
    TAPS = "taps"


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
