"""Decks, courts with other letters, and jokers, made of designs and typefaces that training never saw."""

from dataclasses import replace
from itertools import product
from pathlib import Path

from models.cards.labels import JOKER, RANKS, SUITS
from models.drawing import faces
from models.drawing.faces import HEIGHT, Corner, Face
from models.drawing.ink import sized
from models.drawing.lettering import draw_alphabet, spell
from models.drawing.pips import draw_pip
from models.drawing.rng import Rng
from models.training.art import ArtDeck, load_picture
from models.training.invented_decks import art_face, relettered
from models.training.jokers import draw_joker
from models.training.typefaces import Typeface

_ALPHABETS = "1 V D R", "A B D K", "A B V H", "E Kn D K", "T B Д K"
_BLACK, _RED = (25, 25, 25), (35, 30, 200)
_JOKERS_CORNER = Corner((8, 12, 34, 40), (8, 46, 34, 74), False)
"""What must show of a drawn joker for it to count as legible."""


def drawn_deck(number: int) -> ArtDeck:
    """Return a deck of strokes and shapes, for measuring with no art. Training draws others of its kind."""
    rng, style, pictures = Rng(number, 8), faces.IndexStyle(all_four=number % 2 == 1), {}
    alphabet = draw_alphabet(rng)
    for suit in SUITS:
        pip, colour = draw_pip(suit, rng), _RED if suit in "DH" else _BLACK
        for value, rank in enumerate(RANKS, 1):
            picture = pictures[rank + suit] = faces.blank(faces.POKER_WIDTH)
            faces.print_body(picture, value, pip, colour, 46, rng)
            corner = faces.print_indices(picture, spell(rank, alphabet, rng), pip, colour, style)
    rank_box, suit_box = (
        (left / faces.POKER_WIDTH, top / HEIGHT, right / faces.POKER_WIDTH, bottom / HEIGHT)
        for left, top, right, bottom in (corner.rank, corner.suit)
    )
    return ArtDeck(f"drawn {number + 1}", False, pictures, rank_box, suit_box, style.all_four)


def stroked_typeface() -> Typeface:
    return Typeface(draw_alphabet(Rng(8), rarer=True))


def foreign_courts(decks: list[ArtDeck], typefaces: list[Typeface]) -> dict[str, list[ArtDeck]]:
    """Return the aces and courts of the decks with other letters, and of the rest overprinted."""
    courts = [replace(d, pictures={n: p for n, p in d.pictures.items() if n[0] in "AJQK"}) for d in decks]
    upright, rng = [typeface for typeface in typefaces if not typeface.slanted], Rng(6)
    groups = {
        "as printed": [deck for deck in courts if deck.letters],
        "overprinted": [
            _overprinted(deck, dict(zip("AJQK", letters.split(), strict=True)), rng.pick(upright), rng)
            for letters, deck in product(_ALPHABETS, courts)
            if upright and not deck.letters
        ],
    }
    return {title: group for title, group in groups.items() if group}


def _overprinted(deck: ArtDeck, letters: dict[str, str], typeface: Typeface, rng: Rng) -> ArtDeck:
    pictures = {}
    for name, picture in deck.pictures.items():
        face, letter = art_face(deck, name, rng, picture.shape[1]), letters[name[0]]
        pictures[name] = relettered(face, letter, spell(letter, typeface.masks, rng), rng).picture[..., :3]
    return replace(deck, pictures=pictures, letters=letters)


def unseen_jokers(art: Path | None, typefaces: list[Typeface]) -> dict[str, list[Face]]:
    """Return the art's jokers, whose corners training never sees, and invented ones in these typefaces."""
    pictures, rng = map(load_picture, sorted(art.glob("decks/*/JOKER*.png")) if art else ()), Rng(7)
    drawn = [
        Face(faces.cut_out(sized(picture, faces.POKER_WIDTH, HEIGHT)), _JOKERS_CORNER, JOKER)
        for picture in pictures
    ]
    groups = {
        "the art's, with marked corners": [joker for joker in drawn if _is_marked(joker)],
        "the art's, with bare corners": [joker for joker in drawn if not _is_marked(joker)],
        "invented": [
            draw_joker(faces.POKER_WIDTH, typeface, rng.pick([_BLACK, _RED]), None, rng)
            for typeface in typefaces
        ],
    }
    return {title: group for title, group in groups.items() if group}


def _is_marked(joker: Face) -> bool:
    left, top, right, bottom = map(round, _JOKERS_CORNER.rank)
    return bool(joker.picture[top:bottom, left:right, :3].min() < 128)
