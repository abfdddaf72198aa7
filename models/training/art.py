"""Loading an art folder. docs/internals/training.md gives its layout; every part of it is optional."""

import json
from dataclasses import dataclass, field
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from models.arrays import Picture
from models.cards.labels import CARD_NAMES, SUITS
from models.drawing.faces import HEIGHT, Corner
from models.drawing.ink import Box, shrunk_to, trimmed
from models.training.plan import TrainingError
from models.training.typefaces import Typeface, load_typeface

HELD_OUT = ("ahmad", "feliksh", "neoclassical")
"""Deck designs that training never sees, nor fonts, pips or backs named after them."""

HELD_OUT_TYPEFACES = ("Vollkorn", "LinLibertine", "LinBiolinum", "Play-", "Charis")
"""Typefaces that training never sees, by the start of their files' names."""

_LETTERS = {"kalkaran": {"J": "B", "Q": "D"}, "ahmad": {"A": "E", "J": "Kn", "Q": "D"}}
"""What these decks print for a rank. Any other deck says so under `letters` in its `deck.json`."""

_TRACED_FONT_WEIGHT = 5
"""Fonts traced from card indices are few, and closest to the real thing."""

_THING_PIXELS = 220
"""Photographed things are shrunk to about the size that scenes show them at, or they would alias."""


class ArtError(TrainingError):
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
    letters: dict[str, str] = field(default_factory=dict)
    """The letter printed for each rank that does not bear its English one."""

    def corner(self, width: int) -> Corner:
        """Say where the index lies on a face of this width."""
        rank, suit = (
            (left * width, top * HEIGHT, right * width, bottom * HEIGHT)
            for left, top, right, bottom in (self.rank_box, self.suit_box)
        )
        return Corner(rank, suit, self.all_four)


@dataclass(frozen=True)
class Art:
    """Everything that scenes may borrow. With no art, they draw it all."""

    decks: list[ArtDeck] = field(default_factory=list)
    typefaces: list[Typeface] = field(default_factory=list)
    pips: dict[str, list[Picture]] = field(default_factory=dict)
    jokers: list[Picture] = field(default_factory=list)
    backs: list[Picture] = field(default_factory=list)
    textures: list[Picture] = field(default_factory=list)
    hands: list[Picture] = field(default_factory=list)
    things: list[Picture] = field(default_factory=list)


def load_art(folder: Path | None, fonts: Path | None = None, things: Path | None = None) -> Art:
    """Return the art that training may use, with the typefaces and the cut-outs in the other two trees."""
    typefaces = load_typefaces(fonts) if fonts else []
    cut_outs = _load_things(things) if things else []
    if folder is None:
        return Art(typefaces=typefaces, things=cut_outs)
    if not folder.is_dir():
        raise ArtError(f"{folder}: there is no such art folder")

    def usable(pattern: str) -> list[Path]:
        paths = sorted(folder.glob(pattern))
        return [p for p in paths if not any(name in str(p.relative_to(folder)) for name in HELD_OUT)]

    for font in usable("fonts/*.ttf"):
        typefaces += [_typeface(font)] * (_TRACED_FONT_WEIGHT if "cardindex" in font.name else 1)
    art = Art(
        decks=[load_deck(path.parent) for path in usable("*decks/*/deck.json")],
        typefaces=typefaces,
        pips={s: [trimmed(load_picture(p)[..., 0]) for p in usable(f"pips/{s}/*.png")] for s in SUITS},
        jokers=[load_picture(path) for path in usable("decks/*/JOKER*.png")],
        backs=[load_picture(path) for path in usable("backs/*.png")],
        textures=[load_picture(path) for path in usable("textures/*.jpg")],
        hands=[_load_cut_out(path) for path in usable("hands/*.webp")],
        things=cut_outs,
    )
    if not (art.decks or art.typefaces or art.textures or art.backs or art.hands or any(art.pips.values())):
        raise ArtError(f"{folder}: holds no decks, fonts, pips, backs, textures or hands")
    return art


def art_summary(*folders: Path | None) -> list[int]:
    """Count the files in each folder. That tells other art from the same art in a new place."""
    return [sum(path.is_file() for path in folder.rglob("*")) if folder else 0 for folder in folders]


def load_typefaces(folder: Path, *, held_out: bool = False) -> list[Typeface]:
    """Load a tree's typefaces that have Cyrillic letters: those for training, or those held out."""
    paths = (p for p in sorted(folder.rglob("*.[ot]tf")) if p.name.startswith(HELD_OUT_TYPEFACES) == held_out)
    typefaces = [typeface for typeface in map(_typeface, paths) if typeface.has("JД")]
    if not typefaces:
        raise ArtError(f"{folder}: holds no {'held-out ' * held_out}fonts with Cyrillic letters")
    return typefaces


def load_deck(folder: Path) -> ArtDeck:
    """Load one deck. The courts in `non-english/` are left out unless their letters are known."""
    try:
        facts = json.loads((folder / "deck.json").read_bytes())
        rank_box, suit_box, corners = facts["rank_box"], facts["suit_box"], facts["corners"]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise ArtError(f"{folder / 'deck.json'}: needs corners, rank_box and suit_box") from error
    letters = facts.get("letters", _LETTERS.get(folder.name, {}))
    paths = folder.rglob("*") if letters else folder.glob("*")
    pictures = {path.stem: load_picture(path) for path in sorted(paths) if path.stem in CARD_NAMES}
    if not pictures:
        raise ArtError(f"{folder}: holds no pictures named like AS.png or 10H.jpg")
    photographed = folder.parent.name == "real-decks"
    return ArtDeck(
        folder.name, photographed, pictures, tuple(rank_box), tuple(suit_box), corners == 4, letters
    )


def load_picture(path: Path) -> Picture:
    """Return BGR pixels, with white for a clear background."""
    layer = _load_layer(path)
    flat = Image.alpha_composite(Image.new("RGBA", layer.size, "white"), layer)
    return cv2.cvtColor(np.asarray(flat), cv2.COLOR_RGBA2BGR)


def _load_cut_out(path: Path) -> Picture:
    return cv2.cvtColor(np.asarray(_load_layer(path)), cv2.COLOR_RGBA2BGRA)


def _load_layer(path: Path) -> Image.Image:
    try:
        with Image.open(path) as image:
            return image.convert("RGBA")
    except OSError as error:
        raise ArtError(f"{path}: cannot be read as a picture") from error


def _load_things(folder: Path) -> list[Picture]:
    """Load the cut-outs, except Tux Paint's people, which show hands, and its letters and suits."""
    paths = sorted(folder.rglob("*.png"))
    wanted = (path for path in paths if not {"people", "symbols"} & {*path.relative_to(folder).parts})
    things = [
        shrunk_to(thing, _THING_PIXELS) for thing in map(_load_cut_out, wanted) if not thing[..., 3].all()
    ]
    if not things:
        raise ArtError(f"{folder}: holds no PNG pictures with a clear background")
    return things


def _typeface(path: Path) -> Typeface:
    try:
        return load_typeface(path)
    except OSError as error:
        raise ArtError(f"{path}: cannot be read as a font") from error
