"""Inventing cards, so that the nets learn what an index is and not one brand."""

from dataclasses import replace

import cv2
import numpy as np

from models.arrays import Picture, placed
from models.drawing import faces
from models.drawing.dice import Colour, Dice
from models.drawing.faces import HEIGHT, Face, IndexStyle
from models.drawing.ink import paint, sized, trimmed
from models.drawing.lettering import Alphabet, draw_alphabet, spell
from models.drawing.pips import draw_pip
from models.labels import RANKS, STRANGE, SUITS
from models.training.art import Art, ArtDeck
from models.training.jokers import draw_joker, star
from models.training.typefaces import STRANGE_LETTERS, Typeface

_WIDTHS = (faces.POKER_WIDTH, faces.POKER_WIDTH, 240, faces.BRIDGE_WIDTH, 218)
_OTHER_LETTERS = {
    "A": ("1", "1", "1", "E", "E", "T", "T"),
    "J": ("B", "B", "B", "V", "V", "Kn", "Kn"),
    "Q": ("D", "D", "D", "D", "V", "Д", "Д"),
    "K": ("R", "R", "R", "H", "H", STRANGE),
}
"""What may be printed for each rank, each about as often as it should be practised."""


def art_face(deck: ArtDeck, name: str, dice: Dice, width: int | None = None) -> Face:
    """A card of a drawn or photographed deck, with its own indices."""
    picture = sized(deck.pictures[name], width or dice.pick(_WIDTHS), HEIGHT)
    if deck.photographed:
        paper = np.percentile(picture[::6, ::6].reshape(-1, 3), 85, axis=0)
        picture = cv2.transform(picture, np.diag(dice.between(232, 258) / np.maximum(paper, 1)))
    card = faces.cut_out(picture, dice.between(140, 240))
    rank = name[:-1]
    return Face(card, deck.corner(picture.shape[1]), deck.letters.get(rank, rank), name[-1], stands_for=rank)


def relettered(face: Face, glyph: str, mask: Picture, dice: Dice) -> Face:
    """The same card with another letter, 100 pixels tall in `mask`, printed over each of its ranks."""
    assert face.corner is not None
    picture, (left, top, right, bottom) = face.picture.copy(), face.corner.rank
    height = (bottom - top) * dice.between(0.8, 0.95)
    width = min(height * dice.between(0.65, 0.95), right - left + 2) * mask.shape[1] / 70
    letter = sized(mask, min(width, right - left + 8), height)
    for side in (picture[::-1, ::-1, :3], picture[..., :3]):
        for x in (left, face.width - right) if face.corner.all_four else (left,):
            rows = slice(max(2, round(top) - 6), round(bottom) + 1)
            patch = side[rows, max(2, round(x) - 4) : min(face.width - 2, round(x + right - left) + 4)]
            pixels = patch.reshape(-1, 3)
            by_lightness = pixels[pixels.sum(1).argsort()]
            patch[:] = by_lightness[len(pixels) * 4 // 5 :].mean(0)
            ink = tuple(by_lightness[: len(pixels) // 16].mean(0))
            paint(side, letter, (x + (right - left) / 2, (top + bottom) / 2), ink)
    return replace(face, picture=picture, glyph=glyph)


class CardMaker:
    """Makes faces, jokers and backs, each in a style of its own."""

    def __init__(self, art: Art, dice: Dice) -> None:
        self._art, self._dice = art, dice
        self._photographed = [deck for deck in art.decks if deck.photographed]
        self._drawn = [deck for deck in art.decks if not deck.photographed]
        self._stroked = [Typeface(draw_alphabet(dice, rarer=True)) for _ in range(40)]

    def face(self) -> Face:
        dice = self._dice
        for decks, share in ((self._photographed, 0.25), (self._drawn, 0.08)):
            if decks and dice.chance(share):
                deck = dice.pick(decks)
                return art_face(deck, dice.pick(list(deck.pictures)), dice)
        rank = glyph = dice.pick(RANKS)
        if dice.chance(0.36):
            rank = dice.pick("AJQK")
            glyph = dice.pick(_OTHER_LETTERS[rank])
        suit, style = dice.pick(SUITS), self._style()
        # English ranks are overprinted too, or the patch would give the other letters away.
        if dice.chance(0.16) and (decks := [d for d in self._photographed if rank + suit in d.pictures]):
            return relettered(art_face(dice.pick(decks), rank + suit, dice), glyph, self._rank(glyph), dice)
        colour, pip = self._colour(suit), self.pip(suit)
        picture = self._body(RANKS.index(rank) + 1, suit, pip, colour, style)
        if rank in "JQK" and dice.chance(0.35):
            self._pip_by_the_index(picture, pip, colour, style)
        corner = faces.print_indices(picture, self._rank(glyph), pip, colour, style)
        if dice.chance(0.25):
            self._wear(picture)
        return Face(faces.cut_out(picture, dice.between(130, 245)), corner, glyph, suit, stands_for=rank)

    def joker(self) -> Face:
        dice, art = self._dice, self._art
        figures = art.jokers
        if self._drawn and dice.chance(0.4):
            deck = dice.pick(self._drawn + self._photographed)
            figures = [picture for name, picture in deck.pictures.items() if name[0] in "JQK"]
        fonts = [font for font in art.typefaces if font.has("JOKER")]
        typeface = dice.pick(fonts if fonts and dice.chance(0.85) else self._stroked)
        colour = dice.colour(0, 200) if dice.chance(0.15) else self._colour(dice.pick("HSS"))
        figure = dice.pick(figures) if figures and dice.chance(0.85) else None
        return draw_joker(dice.pick(_WIDTHS), typeface, colour, figure, dice)

    def back(self) -> Face:
        dice, width = self._dice, self._dice.pick(_WIDTHS)
        if self._art.backs and dice.chance(0.5):
            picture = sized(dice.pick(self._art.backs), width, HEIGHT)
            if dice.chance(0.3):
                picture = np.ascontiguousarray(picture[..., dice.numpy.permutation(3)])
            return Face(faces.cut_out(picture), is_back=True)
        motif = dice.pick([self.pip(dice.pick(SUITS)), star(dice)])
        return faces.draw_back(width, dice, motif if dice.chance(0.4) else None)

    def alphabet(self, needed: str = "") -> Alphabet:
        """An upright alphabet that has these characters."""
        fonts = [font for font in self._art.typefaces if font.has(needed) and not font.slanted]
        # The art's own fonts are the likest to indices, but they have few characters.
        if self._dice.chance(0.7):
            fonts = [font for font in fonts if not font.has("Д")] or fonts
        return self._dice.pick(fonts if fonts and self._dice.chance(0.8) else self._stroked).masks

    def pip(self, suit: str) -> Picture:
        shapes = self._art.pips.get(suit)
        return self._dice.pick(shapes) if shapes and self._dice.chance(0.88) else draw_pip(suit, self._dice)

    def _style(self) -> IndexStyle:
        dice = self._dice
        height = dice.between(45, 68) if dice.chance(0.17) else dice.between(21, 43)
        width, suit_height = height * dice.between(0.48, 0.98), height * dice.between(0.48, 1.0)
        beside = dice.chance(0.05)
        return IndexStyle(
            rank_height=height,
            rank_width=width,
            suit_height=suit_height,
            suit_width=min(suit_height * dice.between(0.68, 1.05), width * 1.35),
            left=dice.between(5, 19),
            top=dice.between(9, 26),
            gap=height * dice.between(0.04, 0.3),
            all_four=not beside and dice.chance(0.42),
            beside=beside,
        )

    def _colour(self, suit: str) -> Colour:
        between = self._dice.between
        if suit in "CD" and self._dice.chance(0.07):
            if suit == "C":
                return between(20, 80), between(100, 160), between(0, 50)
            return self._dice.pick([(between(160, 230), between(50, 120), 20), (10, between(110, 160), 240)])
        if suit in "DH":
            return between(10, 85), between(10, 65), between(150, 245)
        return (between(5, 55),) * 3

    def _rank(self, glyph: str) -> Picture:
        dice = self._dice
        if glyph == STRANGE:
            alphabet = self.alphabet("W")
            mask = spell(
                dice.pick([letter for letter in STRANGE_LETTERS if letter in alphabet]), alphabet, dice
            )
        else:
            mask = spell(glyph, self.alphabet(glyph), dice)
        stretch = {"J": (0.65, 1.0), "10": (0.75, 1.1)}.get(
            glyph, (0.9, 1.05) if glyph.isdigit() else (0.95, 1.2)
        )
        mask = np.pad(sized(mask, mask.shape[1] * dice.between(*stretch), 100), 6)
        if glyph not in "AJK47VHT1Д" and dice.chance(0.35):
            mask = _boxier(mask, dice.between(0.1, 0.4))
        if dice.chance(0.5):
            mask = _reproportioned(mask, dice)
        ink = float(mask.mean()) / 255
        spread = dice.whole(0, 8 if ink < 0.26 else 4 if ink < 0.36 else 0)
        if spread > 1:
            mask = cv2.dilate(mask, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (spread, spread)))
        elif ink > 0.46:
            mask = cv2.erode(mask, np.ones((2, 3), np.uint8))
        return trimmed(mask)

    def _body(self, value: int, suit: str, pip: Picture, colour: Colour, style: IndexStyle) -> Picture:
        dice, width = self._dice, self._dice.pick(_WIDTHS)
        margin, picture = style.left + style.column + dice.between(-3, 9), faces.blank(width)
        name = RANKS[value - 1] + suit
        decks = [deck for deck in self._drawn if name in deck.pictures]
        if decks and dice.chance(0.9 if value > 10 else 0.45):
            deck = dice.pick(decks)
            picture = sized(deck.pictures[name], width, HEIGHT)
            paper = np.median(picture[20:-20:8, 6:10].reshape(-1, 3), axis=0)
            picture = cv2.transform(picture, np.diag(255 / np.maximum(paper, 180)))
            corner = deck.corner(width)
            right, bottom = round(max(corner.rank[2], corner.suit[2])) + 3, round(corner.suit[3]) + 3
            for side in (picture, picture[::-1, ::-1]):
                side[:bottom, :right] = side[:7] = side[:, :7] = 255
            scale = min(1.04, (width - 2 * margin) / (width - 80) * dice.between(0.9, 1.08))
            shrink = placed(width / 2, HEIGHT / 2, 0, scale) @ placed(-width / 2, -HEIGHT / 2)
            picture = cv2.warpAffine(picture, shrink[:2], (width, HEIGHT), borderValue=(255,) * 3)
        else:
            faces.print_body(picture, value, pip, colour, margin, dice)
        if dice.chance(0.2):
            left, top = round(margin), round(style.top + dice.between(0, 0.6) * style.rank_height)
            if dice.chance(0.5):
                panel = picture[top : HEIGHT - top, left : width - left]
                panel[:] = panel * np.array([dice.between(0.6, 0.92), dice.between(0.9, 1), 1], np.float32)
            cv2.rectangle(picture, (left, top), (width - left, HEIGHT - top), dice.colour(0, 160), 1)
        return picture

    def _pip_by_the_index(self, picture: Picture, pip: Picture, colour: Colour, style: IndexStyle) -> None:
        """Continental courts have a large pip hard by the letter, and a frame that runs through the index."""
        dice, size = self._dice, self._dice.between(36, 54)
        x, y = style.left + style.column / 2, style.top + style.rank_height * dice.between(0, 0.6)
        centre = x + style.column / 2 + size / 2 + dice.between(1, 9), y + size / 2
        for side in (picture[::-1, ::-1], picture):
            side[: round(y + size * 1.2), : round(centre[0] + size / 2)] = 255
            paint(side, sized(pip, size, size * 1.12), centre, colour)
        if dice.chance(0.7):
            far = round(picture.shape[1] - x), round(HEIGHT - y + 6)
            cv2.rectangle(picture, (round(x), round(y - 6)), far, dice.colour(0, 120), 1)

    def _wear(self, picture: Picture) -> None:
        """Rub ink off in patches, and add the shading of a bowed card and a crease."""
        dice, size = self._dice, picture.shape[1::-1]
        rubbed = cv2.resize(dice.numpy.uniform(-90, 110, (30, 22)).clip(0).astype(np.uint8), size)
        bowed = cv2.resize(dice.numpy.uniform(195, 255, (3, 2)).astype(np.uint8), size)
        np.maximum(picture, rubbed[..., None], out=picture)
        cv2.multiply(picture, cv2.cvtColor(bowed, cv2.COLOR_GRAY2BGR), picture, 1 / 255)
        cv2.line(picture, (0, dice.whole(0, 200)), (dice.whole(20, 250), 0), (205, 208, 212), 1, cv2.LINE_AA)


def _boxier(mask: Picture, amount: float) -> Picture:
    """Push a round character toward the squarish outline of printed indices."""
    height, width = mask.shape
    x, y = np.meshgrid(
        np.linspace(-1, 1, width, dtype=np.float32), np.linspace(-1, 1, height, dtype=np.float32)
    )
    from_x = (1 + x * (1 - amount / 2 * y * y)) * (width - 1) / 2
    from_y = (1 + y * (1 - amount / 2 * x * x)) * (height - 1) / 2
    return cv2.remap(mask, from_x, from_y, cv2.INTER_LINEAR)


def _reproportioned(mask: Picture, dice: Dice) -> Picture:
    """Move a character's waist and bowls a little, as one type founder's differ from another's."""
    height, width = mask.shape
    knots = dice.numpy.normal(0, (0.03 * width, 0.025 * height), (4, 3, 2)).astype(np.float32)
    knots[[0, -1], :, 1] = knots[:, [0, -1], 0] = 0
    places = np.dstack(np.meshgrid(np.arange(width), np.arange(height))).astype(np.float32)
    places += cv2.resize(knots, (width, height), interpolation=cv2.INTER_CUBIC)
    return cv2.remap(mask, places[..., 0], places[..., 1], cv2.INTER_LINEAR)
