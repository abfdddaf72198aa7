"""Font files as masks of the characters that cards bear."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from models.arrays import Picture
from models.drawing.ink import trimmed
from models.drawing.lettering import Alphabet

STRANGE_LETTERS = "CFGLMNPUWXYZ"
"""These letters are of no known alphabet. The classifier learns not to take them for ranks."""

RUSSIAN_JOKER = "ДЖОКЕР"

WORD_PIXELS = 40
"""Words are written at this size, which is a little more than a scene ever shows."""

_CHARACTERS = "AJQK0123456789OERBDVHTnSjoker$" + STRANGE_LETTERS + RUSSIAN_JOKER
_IN_NO_FONT = "\uffff"


@dataclass(frozen=True)
class Typeface:
    masks: Alphabet
    slanted: bool = False
    font: ImageFont.FreeTypeFont | None = None
    """The font itself, at a size for writing words, if it is a text font and not one for indices alone."""

    def has(self, characters: str) -> bool:
        return all(character in self.masks for character in characters)


def load_typeface(path: Path) -> Typeface:
    """Load the characters that the font has. Raises `OSError` if the file is no font."""
    font = ImageFont.truetype(path, 120)

    def printed(character: str) -> Picture:
        sheet = Image.new("L", (240, 240))
        ImageDraw.Draw(sheet).text((120, 120), character, 255, font, anchor="mm")
        return trimmed(np.asarray(sheet)).copy()

    missing, style = printed(_IN_NO_FONT), str(font.getname()[1]).lower()
    masks = {character: printed(character) for character in _CHARACTERS}
    present = {key: mask for key, mask in masks.items() if mask.any() and not np.array_equal(mask, missing)}
    return Typeface(
        present,
        slanted=any(word in style for word in ("italic", "oblique", "slanted")),
        font=font.font_variant(size=WORD_PIXELS) if "Д" in present else None,
    )
