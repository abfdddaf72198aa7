"""Inventing cards, so that the nets learn what an index is and not one brand."""

from dataclasses import replace

import cv2
import numpy as np

from models.arrays import Picture, placed
from models.cards.labels import RANKS, STRANGE, SUITS
from models.drawing import faces
from models.drawing.faces import HEIGHT, Face, IndexStyle
from models.drawing.ink import paint, sized, trimmed
from models.drawing.lettering import Alphabet, draw_alphabet, spell
from models.drawing.pips import draw_pip
from models.drawing.rng import Colour, Rng
from models.training.art import Art, ArtDeck
from models.training.jokers import draw_joker, star
from models.training.ornament import ornament, print_word
from models.training.typefaces import STRANGE_LETTERS, Typeface

_WIDTHS = (faces.POKER_WIDTH, faces.POKER_WIDTH, 240, faces.BRIDGE_WIDTH, 218)
_OTHER_LETTERS = {
    "A": ("1", "1", "1", "E", "E", "T", "T"),
    "J": ("B", "B", "B", "V", "V", "Kn", "Kn"),
    "Q": ("D", "D", "D", "D", "V", "Д", "Д"),
    "K": ("R", "R", "R", "H", "H", STRANGE),
}
"""What may be printed for each rank, each about as often as it should be practised."""


def art_face(deck: ArtDeck, name: str, rng: Rng, width: int | None = None) -> Face:
    """Return a card of a drawn or photographed deck, with its own indices."""
    picture = sized(deck.pictures[name], width or rng.pick(_WIDTHS), HEIGHT)
    if deck.photographed:
        paper = np.percentile(picture[::6, ::6].reshape(-1, 3), 85, axis=0)
        picture = cv2.transform(picture, np.diag(rng.between(232, 258) / np.maximum(paper, 1)))
    card = faces.cut_out(picture, rng.between(140, 240))
    rank = name[:-1]
    return Face(card, deck.corner(picture.shape[1]), deck.letters.get(rank, rank), name[-1], stands_for=rank)


def relettered(face: Face, glyph: str, mask: Picture, rng: Rng) -> Face:
    """Return the same card with another letter, 100 pixels tall in `mask`, printed over each of its ranks."""
    assert face.corner is not None
    picture, (left, top, right, bottom) = face.picture.copy(), face.corner.rank
    height = (bottom - top) * rng.between(0.8, 0.95)
    width = min(height * rng.between(0.65, 0.95), right - left + 2) * mask.shape[1] / 70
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

    def __init__(self, art: Art, rng: Rng) -> None:
        self._art, self._rng = art, rng
        self._photographed = [deck for deck in art.decks if deck.photographed]
        self._drawn = [deck for deck in art.decks if not deck.photographed]
        self._stroked = [Typeface(draw_alphabet(rng, rarer=True)) for _ in range(40)]

    def face(self) -> Face:
        rng = self._rng
        for decks, share in ((self._photographed, 0.25), (self._drawn, 0.08)):
            if decks and rng.chance(share):
                deck = rng.pick(decks)
                return art_face(deck, rng.pick(list(deck.pictures)), rng)
        rank = glyph = rng.pick(RANKS)
        if rng.chance(0.36):
            rank = rng.pick("AJQK")
            glyph = rng.pick(_OTHER_LETTERS[rank])
        suit, style = rng.pick(SUITS), self._style()
        # English ranks are overprinted too, or the patch would give the other letters away.
        if rng.chance(0.16) and (decks := [d for d in self._photographed if rank + suit in d.pictures]):
            return relettered(art_face(rng.pick(decks), rank + suit, rng), glyph, self._rank(glyph), rng)
        colour, pip = self._colour(suit), self.pip(suit)
        picture = self._body(RANKS.index(rank) + 1, suit, pip, colour, style)
        if rank in "JQK" and rng.chance(0.35):
            self._pip_by_the_index(picture, pip, colour, style)
        corner = faces.print_indices(picture, self._rank(glyph), pip, colour, style)
        if rng.chance(0.25):
            self._wear(picture)
        return Face(faces.cut_out(picture, rng.between(130, 245)), corner, glyph, suit, stands_for=rank)

    def joker(self) -> Face:
        rng, art = self._rng, self._art
        figures = art.jokers
        if self._drawn and rng.chance(0.4):
            deck = rng.pick(self._drawn + self._photographed)
            figures = [picture for name, picture in deck.pictures.items() if name[0] in "JQK"]
        fonts = [font for font in art.typefaces if font.has("JOKER")]
        typeface = rng.pick(fonts if fonts and rng.chance(0.85) else self._stroked)
        colour = rng.colour(0, 200) if rng.chance(0.15) else self._colour(rng.pick("HSS"))
        figure = rng.pick(figures) if figures and rng.chance(0.85) else None
        return draw_joker(rng.pick(_WIDTHS), typeface, colour, figure, rng)

    def back(self) -> Face:
        rng, width = self._rng, self._rng.pick(_WIDTHS)
        if rng.chance(0.45):
            return self._ornamented_back(width)
        if self._art.backs and rng.chance(0.5):
            picture = sized(rng.pick(self._art.backs), width, HEIGHT)
            if rng.chance(0.3):
                picture = np.ascontiguousarray(picture[..., rng.numpy.permutation(3)])
            return Face(faces.cut_out(picture), is_back=True)
        motif = rng.pick([self.pip(rng.pick(SUITS)), star(rng)])
        return faces.draw_back(width, rng, motif if rng.chance(0.4) else None)

    def alphabet(self, needed: str = "") -> Alphabet:
        """Return an upright alphabet that has these characters."""
        fonts = [font for font in self._art.typefaces if font.has(needed) and not font.slanted]
        # The art's own fonts are the likest to indices, but they have few characters.
        if self._rng.chance(0.7):
            fonts = [font for font in fonts if not font.has("Д")] or fonts
        return self._rng.pick(fonts if fonts and self._rng.chance(0.8) else self._stroked).masks

    def pip(self, suit: str) -> Picture:
        shapes = self._art.pips.get(suit)
        return self._rng.pick(shapes) if shapes and self._rng.chance(0.88) else draw_pip(suit, self._rng)

    def _ornamented_back(self, width: int) -> Face:
        rng = self._rng
        ground = rng.pick([(40, 35, 180), (150, 70, 25), (110, 60, 40), rng.colour(0, 200)])
        ink = ornament(width, HEIGHT, self._art, rng)[..., None]
        picture = (245 * ink + np.array(ground) * (1 - ink)).astype(np.uint8)
        for _ in range(rng.whole(0, 3)):
            inset, colour = rng.whole(14, 50), rng.pick([(245, 245, 245), ground])
            cv2.rectangle(picture, (inset, inset), (width - inset, HEIGHT - inset), colour, rng.whole(1, 5))
        cv2.rectangle(picture, (0, 0), (width - 1, HEIGHT - 1), (250, 250, 250), rng.whole(14, 40))
        return Face(faces.cut_out(picture), is_back=True)

    def _style(self) -> IndexStyle:
        rng = self._rng
        height = rng.between(45, 68) if rng.chance(0.17) else rng.between(21, 43)
        width, suit_height = height * rng.between(0.48, 0.98), height * rng.between(0.48, 1.0)
        beside = rng.chance(0.05)
        return IndexStyle(
            rank_height=height,
            rank_width=width,
            suit_height=suit_height,
            suit_width=min(suit_height * rng.between(0.68, 1.05), width * 1.35),
            left=rng.between(5, 19),
            top=rng.between(9, 26),
            gap=height * rng.between(0.04, 0.3),
            all_four=not beside and rng.chance(0.42),
            beside=beside,
        )

    def _colour(self, suit: str) -> Colour:
        between = self._rng.between
        if suit in "CD" and self._rng.chance(0.07):
            if suit == "C":
                return between(20, 80), between(100, 160), between(0, 50)
            return self._rng.pick([(between(160, 230), between(50, 120), 20), (10, between(110, 160), 240)])
        if suit in "DH":
            return between(10, 85), between(10, 65), between(150, 245)
        return (between(5, 55),) * 3

    def _rank(self, glyph: str) -> Picture:
        rng = self._rng
        if glyph == STRANGE:
            alphabet = self.alphabet("W")
            mask = spell(
                rng.pick([letter for letter in STRANGE_LETTERS if letter in alphabet]), alphabet, rng
            )
        else:
            mask = spell(glyph, self.alphabet(glyph), rng)
        stretch = {"J": (0.65, 1.0), "10": (0.75, 1.1)}.get(
            glyph, (0.9, 1.05) if glyph.isdigit() else (0.95, 1.2)
        )
        mask = np.pad(sized(mask, mask.shape[1] * rng.between(*stretch), 100), 6)
        if glyph not in "AJK47VHT1Д" and rng.chance(0.35):
            mask = _boxier(mask, rng.between(0.1, 0.4))
        if rng.chance(0.5):
            mask = _reproportioned(mask, rng)
        ink = float(mask.mean()) / 255
        spread = rng.whole(0, 8 if ink < 0.26 else 4 if ink < 0.36 else 0)
        if spread > 1:
            mask = cv2.dilate(mask, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (spread, spread)))
        elif ink > 0.46:
            mask = cv2.erode(mask, np.ones((2, 3), np.uint8))
        return trimmed(mask)

    def _body(self, value: int, suit: str, pip: Picture, colour: Colour, style: IndexStyle) -> Picture:
        rng, width = self._rng, self._rng.pick(_WIDTHS)
        margin, picture = style.left + style.column + rng.between(-3, 9), faces.blank(width)
        name = RANKS[value - 1] + suit
        decks = [deck for deck in self._drawn if name in deck.pictures]
        if decks and rng.chance(0.9 if value > 10 else 0.45):
            deck = rng.pick(decks)
            picture = sized(deck.pictures[name], width, HEIGHT)
            paper = np.median(picture[20:-20:8, 6:10].reshape(-1, 3), axis=0)
            picture = cv2.transform(picture, np.diag(255 / np.maximum(paper, 180)))
            corner = deck.corner(width)
            right, bottom = round(max(corner.rank[2], corner.suit[2])) + 3, round(corner.suit[3]) + 3
            for side in (picture, picture[::-1, ::-1]):
                side[:bottom, :right] = side[:7] = side[:, :7] = 255
            scale = min(1.04, (width - 2 * margin) / (width - 80) * rng.between(0.9, 1.08))
            shrink = placed(width / 2, HEIGHT / 2, 0, scale) @ placed(-width / 2, -HEIGHT / 2)
            picture = cv2.warpAffine(picture, shrink[:2], (width, HEIGHT), borderValue=(255,) * 3)
        else:
            faces.print_body(picture, value, pip, colour, margin, rng)
        if rng.chance(0.2):
            left, top = round(margin), round(style.top + rng.between(0, 0.6) * style.rank_height)
            if rng.chance(0.5):
                panel = picture[top : HEIGHT - top, left : width - left]
                panel[:] = panel * np.array([rng.between(0.6, 0.92), rng.between(0.9, 1), 1], np.float32)
            cv2.rectangle(picture, (left, top), (width - left, HEIGHT - top), rng.colour(0, 160), 1)
        if rng.chance(0.5 if value == 1 else 0.04):  # the maker's name
            room = max(40, width - 2 * (style.left + style.column + 6))
            for _ in range(rng.whole(1, 3)):
                centre = width / 2, rng.pick([rng.between(25, 90), rng.between(250, 325)])
                print_word(picture, centre, (room, rng.ratio(7, 26)), colour, self._art, rng)
        return picture

    def _pip_by_the_index(self, picture: Picture, pip: Picture, colour: Colour, style: IndexStyle) -> None:
        """Print a large pip hard by the letter and a frame through the index, as continental courts have."""
        rng, size = self._rng, self._rng.between(36, 54)
        x, y = style.left + style.column / 2, style.top + style.rank_height * rng.between(0, 0.6)
        centre = x + style.column / 2 + size / 2 + rng.between(1, 9), y + size / 2
        for side in (picture[::-1, ::-1], picture):
            side[: round(y + size * 1.2), : round(centre[0] + size / 2)] = 255
            paint(side, sized(pip, size, size * 1.12), centre, colour)
        if rng.chance(0.7):
            far = round(picture.shape[1] - x), round(HEIGHT - y + 6)
            cv2.rectangle(picture, (round(x), round(y - 6)), far, rng.colour(0, 120), 1)

    def _wear(self, picture: Picture) -> None:
        """Rub ink off in patches, and add the shading of a bowed card and a crease."""
        rng, size = self._rng, picture.shape[1::-1]
        rubbed = cv2.resize(rng.numpy.uniform(-90, 110, (30, 22)).clip(0).astype(np.uint8), size)
        bowed = cv2.resize(rng.numpy.uniform(195, 255, (3, 2)).astype(np.uint8), size)
        np.maximum(picture, rubbed[..., None], out=picture)
        cv2.multiply(picture, cv2.cvtColor(bowed, cv2.COLOR_GRAY2BGR), picture, 1 / 255)
        cv2.line(picture, (0, rng.whole(0, 200)), (rng.whole(20, 250), 0), (205, 208, 212), 1, cv2.LINE_AA)


def _boxier(mask: Picture, amount: float) -> Picture:
    """Push a round character toward the squarish outline of printed indices."""
    height, width = mask.shape
    x, y = np.meshgrid(
        np.linspace(-1, 1, width, dtype=np.float32), np.linspace(-1, 1, height, dtype=np.float32)
    )
    from_x = (1 + x * (1 - amount / 2 * y * y)) * (width - 1) / 2
    from_y = (1 + y * (1 - amount / 2 * x * x)) * (height - 1) / 2
    return cv2.remap(mask, from_x, from_y, cv2.INTER_LINEAR)


def _reproportioned(mask: Picture, rng: Rng) -> Picture:
    """Move a character's waist and bowls a little, as one type founder's differ from another's."""
    height, width = mask.shape
    knots = rng.numpy.normal(0, (0.03 * width, 0.025 * height), (4, 3, 2)).astype(np.float32)
    knots[[0, -1], :, 1] = knots[:, [0, -1], 0] = 0
    places = np.dstack(np.meshgrid(np.arange(width), np.arange(height))).astype(np.float32)
    places += cv2.resize(knots, (width, height), interpolation=cv2.INTER_CUBIC)
    return cv2.remap(mask, places[..., 0], places[..., 1], cv2.INTER_LINEAR)
