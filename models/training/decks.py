"""Inventing cards, so that the nets learn what an index is and not one brand."""

import cv2
import numpy as np

from models.arrays import Picture, placed
from models.drawing import faces
from models.drawing.dice import Colour, Dice
from models.drawing.faces import HEIGHT, Face, IndexStyle
from models.drawing.ink import paint, sized, trimmed
from models.drawing.lettering import Alphabet, draw_alphabet, spell
from models.drawing.pips import draw_pip
from models.labels import OTHER_LETTERS, RANKS, SUITS
from models.training.art import Art, ArtDeck

_WIDTHS = (faces.POKER_WIDTH, faces.POKER_WIDTH, 240, faces.BRIDGE_WIDTH, 218)


def art_face(deck: ArtDeck, name: str, dice: Dice, width: int | None = None) -> Face:
    """A card of a drawn or photographed deck, with its own indices."""
    picture = sized(deck.pictures[name], width or dice.pick(_WIDTHS), HEIGHT)
    if deck.photographed:
        paper = np.percentile(picture[::6, ::6].reshape(-1, 3), 85, axis=0)
        picture = cv2.transform(picture, np.diag(dice.between(232, 258) / np.maximum(paper, 1)))
    card = faces.cut_out(picture, dice.between(140, 240))
    return Face(card, deck.corner(picture.shape[1]), name[:-1], name[-1])


class CardMaker:
    """Makes faces, jokers and backs, each in a style of its own."""

    def __init__(self, art: Art, dice: Dice) -> None:
        self._art, self._dice = art, dice
        self._photographed = [deck for deck in art.decks if deck.photographed]
        self._drawn = [deck for deck in art.decks if not deck.photographed]
        self._stroked = [draw_alphabet(dice) for _ in range(40)]

    def face(self) -> Face:
        dice = self._dice
        for decks, share in ((self._photographed, 0.3), (self._drawn, 0.1)):
            if decks and dice.chance(share):
                deck = dice.pick(decks)
                return art_face(deck, dice.pick(list(deck.pictures)), dice)
        value, suit, style = dice.whole(1, 13), dice.pick(SUITS), self._style()
        glyph = RANKS[value - 1]
        colour, pip = self._colour(suit), self.pip(suit)
        picture = self._body(value, suit, pip, colour, style)
        if glyph in "AJQK" and dice.chance(0.12):
            glyph = dice.pick(OTHER_LETTERS)
        corner = faces.print_indices(picture, self._rank(glyph), pip, colour, style)
        if dice.chance(0.25):
            self._wear(picture)
        return Face(faces.cut_out(picture, dice.between(130, 245)), corner, glyph, suit)

    def joker(self) -> Face:
        dice, width = self._dice, self._dice.pick(_WIDTHS)
        if self._art.jokers and dice.chance(0.4):
            return Face(faces.cut_out(sized(dice.pick(self._art.jokers), width, HEIGHT)))
        picture, alphabet = faces.blank(width), self.alphabet()
        colour, size = self._colour(dice.pick("HS")), dice.between(16, 32)
        faces.print_body(picture, 11, np.zeros((4, 4), np.uint8), colour, dice.between(45, 70), dice)
        for side in (picture, picture[::-1, ::-1]):
            for row, letter in enumerate("JOKER"):
                paint(side, sized(alphabet[letter], size * 0.8, size), (24, 28 + row * size * 1.15), colour)
        return Face(faces.cut_out(picture))

    def back(self) -> Face:
        dice, width = self._dice, self._dice.pick(_WIDTHS)
        if self._art.backs and dice.chance(0.5):
            picture = sized(dice.pick(self._art.backs), width, HEIGHT)
            if dice.chance(0.3):
                picture = np.ascontiguousarray(picture[..., dice.numpy.permutation(3)])
            return Face(faces.cut_out(picture), is_back=True)
        return faces.draw_back(width, dice, self.pip(dice.pick(SUITS)) if dice.chance(0.3) else None)

    def alphabet(self) -> Alphabet:
        fonts = self._art.alphabets
        return self._dice.pick(fonts if fonts and self._dice.chance(0.78) else self._stroked)

    def pip(self, suit: str) -> Picture:
        shapes = self._art.pips.get(suit)
        return self._dice.pick(shapes) if shapes and self._dice.chance(0.88) else draw_pip(suit, self._dice)

    def _style(self) -> IndexStyle:
        dice = self._dice
        height = dice.between(45, 68) if dice.chance(0.17) else dice.between(23, 43)
        width, suit_height = height * dice.between(0.48, 0.88), height * dice.between(0.55, 1.0)
        beside = dice.chance(0.05)
        return IndexStyle(
            rank_height=height,
            rank_width=width,
            suit_height=suit_height,
            suit_width=min(suit_height * dice.between(0.68, 1.05), width * 1.35),
            left=dice.between(5, 17),
            top=dice.between(9, 26),
            gap=height * dice.between(0.04, 0.3),
            all_four=not beside and dice.chance(0.35),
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
        mask = spell(glyph, self.alphabet(), dice)
        stretch = {"J": (0.65, 1.0), "10": (0.75, 1.1)}.get(
            glyph, (1.0, 1.2) if glyph in "AQK" else (0.9, 1.05)
        )
        mask = np.pad(sized(mask, mask.shape[1] * dice.between(*stretch), 100), 6)
        if glyph not in "AJK47" and dice.chance(0.35):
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
