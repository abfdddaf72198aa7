"""Loading an art folder. docs/training.md gives its layout; every part of it is optional."""

import json
from dataclasses import dataclass, field
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from models.arrays import Picture
from models.drawing.faces import HEIGHT, Corner
from models.drawing.ink import Box, trimmed
from models.drawing.lettering import Alphabet
from models.labels import CARD_NAMES, SUITS

HELD_OUT = ("ahmad", "feliksh", "neoclassical")
"""Deck designs that training never sees, nor fonts, pips or backs named after them."""

_CHARACTERS = "AJQK0123456789OERBDV"
_TRACED_FONT_WEIGHT = 5
"""Fonts traced from card indices are few, and closest to the real thing."""


class ArtError(ValueError):
    """The art folder cannot be used."""


@dataclass(frozen=True)
class ArtDeck:
    """Pictures of one deck design, by card name."""

    name: str
    photographed: bool
    pictures: dict[str, Picture]
    rank_box: Box
    suit_box: Box
    all_four: bool

    def corner(self, width: int) -> Corner:
        """Where the index lies on a face of this width."""
        rank, suit = (
            (left * width, top * HEIGHT, right * width, bottom * HEIGHT)
            for left, top, right, bottom in (self.rank_box, self.suit_box)
        )
        return Corner(rank, suit, self.all_four)


@dataclass(frozen=True)
class Art:
    """Everything that scenes may borrow. With no art, they draw it all."""

    decks: list[ArtDeck] = field(default_factory=list)
    alphabets: list[Alphabet] = field(default_factory=list)
    pips: dict[str, list[Picture]] = field(default_factory=dict)
    jokers: list[Picture] = field(default_factory=list)
    backs: list[Picture] = field(default_factory=list)
    textures: list[Picture] = field(default_factory=list)


def load_art(folder: Path | None) -> Art:
    """The art that training may use."""
    if folder is None:
        return Art()
    if not folder.is_dir():
        raise ArtError(f"{folder}: there is no such art folder")

    def usable(pattern: str) -> list[Path]:
        paths = sorted(folder.glob(pattern))
        return [p for p in paths if not any(name in str(p.relative_to(folder)) for name in HELD_OUT)]

    alphabets: list[Alphabet] = []
    for font in usable("fonts/*.ttf"):
        alphabets += [_alphabet(font)] * (_TRACED_FONT_WEIGHT if "cardindex" in font.name else 1)
    art = Art(
        decks=[load_deck(path.parent) for path in usable("*decks/*/deck.json")],
        alphabets=alphabets,
        pips={s: [trimmed(_picture(p)[..., 0]) for p in usable(f"pips/{s}/*.png")] for s in SUITS},
        jokers=[_picture(path) for path in usable("decks/*/JOKER*.png")],
        backs=[_picture(path) for path in usable("backs/*.png")],
        textures=[_picture(path) for path in usable("textures/*.jpg")],
    )
    if not (art.decks or art.alphabets or art.textures or art.backs or any(art.pips.values())):
        raise ArtError(f"{folder}: holds no decks, fonts, pips, backs or textures")
    return art


def load_deck(folder: Path, *, other_letters: bool = False) -> ArtDeck:
    """One deck. Courts marked with other letters are left out unless asked for."""
    paths = folder.rglob("*") if other_letters else folder.glob("*")
    pictures = {path.stem: _picture(path) for path in sorted(paths) if path.stem in CARD_NAMES}
    if not pictures:
        raise ArtError(f"{folder}: holds no pictures named like AS.png or 10H.jpg")
    try:
        facts = json.loads((folder / "deck.json").read_bytes())
        rank_box, suit_box, corners = facts["rank_box"], facts["suit_box"], facts["corners"]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise ArtError(f"{folder / 'deck.json'}: needs corners, rank_box and suit_box") from error
    photographed = folder.parent.name == "real-decks"
    return ArtDeck(folder.name, photographed, pictures, tuple(rank_box), tuple(suit_box), corners == 4)


def _picture(path: Path) -> Picture:
    try:
        with Image.open(path) as image:
            layer = image.convert("RGBA")
    except OSError as error:
        raise ArtError(f"{path}: cannot be read as a picture") from error
    flat = Image.alpha_composite(Image.new("RGBA", layer.size, "white"), layer)
    return cv2.cvtColor(np.asarray(flat), cv2.COLOR_RGBA2BGR)


def _alphabet(path: Path) -> Alphabet:
    try:
        font = ImageFont.truetype(path, 120)
    except OSError as error:
        raise ArtError(f"{path}: cannot be read as a font") from error
    masks = {}
    for character in _CHARACTERS:
        sheet = Image.new("L", (240, 240))
        ImageDraw.Draw(sheet).text((120, 120), character, 255, font, anchor="mm")
        masks[character] = trimmed(np.asarray(sheet))
    return masks
