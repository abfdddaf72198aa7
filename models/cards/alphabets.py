"""The letters that decks print on their aces and courts, and settling which of them one deck uses."""

from collections.abc import Iterable
from enum import StrEnum
from functools import cache

import numpy as np

from models.arrays import Floats
from models.cards.labels import GLYPHS, JOKER, NUMBERS, RANKS, STRANGE, SUITS
from models.cards.reading import CardReading


class Alphabet(StrEnum):
    ENGLISH = "english"
    FRENCH = "french"
    GERMAN = "german"
    DUTCH = "dutch"
    SCANDINAVIAN = "scandinavian"
    RUSSIAN = "russian"


Alphabets = frozenset[Alphabet]
"""The alphabets that a deck may still have."""

ANY: Alphabets = frozenset(Alphabet)

LETTERS = {
    Alphabet.ENGLISH: {"A": "A", "J": "J", "Q": "Q", "K": "K"},
    Alphabet.FRENCH: {"1": "A", "A": "A", "V": "J", "D": "Q", "R": "K"},
    Alphabet.GERMAN: {"A": "A", "B": "J", "D": "Q", "K": "K"},
    Alphabet.DUTCH: {"A": "A", "B": "J", "V": "Q", "H": "K"},
    Alphabet.SCANDINAVIAN: {"E": "A", "A": "A", "B": "J", "Kn": "J", "D": "Q", "K": "K"},
    Alphabet.RUSSIAN: {"T": "A", "A": "A", "B": "J", "Д": "Q", "K": "K"},
}
"""The rank that each letter stands for."""

_UNLIKELY = 0.25
"""A joker, or a foreign letter in a deck that may be English, is this much rarer than it was in training."""

_OUT_OF_PLACE = 0.06
"""A letter that the deck should lack is this much rarer than it was in training."""

_PLAINLY_A_CARD = 0.95


class DeckLetters:
    """What is remembered of the alphabet of the deck in play. `possible` may be set at any time."""

    def __init__(self, possible: Alphabets = ANY) -> None:
        self.possible = possible

    def notice(self, readings: Iterable[CardReading]) -> None:
        """Learn from one picture. Letters that do not fit reopen the question, and settle nothing."""
        shown = shown_by(readings)
        self.possible = self.possible & shown or self.possible | shown

    def told(self, letter: str, rank: str) -> None:
        """Take in a player's word on what a letter stands for."""
        self.possible = narrowed(self.possible, taught_by([(letter, rank)]))


def shown_by(readings: Iterable[CardReading]) -> Alphabets:
    """Return the alphabets that have most of the letters plainly read on these cards."""
    letters = {card.letter for card in readings if card.real > _PLAINLY_A_CARD}
    return _best({alphabet: len(letters & own.keys()) for alphabet, own in LETTERS.items()})


def taught_by(examples: Iterable[tuple[str, str]]) -> Alphabets:
    """Return the alphabets that agree with most of these pairs of a letter and the rank it was said to be."""
    pairs = set(examples)
    return _best({alphabet: len(pairs & own.items()) for alphabet, own in LETTERS.items()})


def _best(fits: dict[Alphabet, int]) -> Alphabets:
    return frozenset(alphabet for alphabet, fit in fits.items() if fit == max(fits.values()))


def narrowed(known: Alphabets, newer: Alphabets) -> Alphabets:
    """Return the alphabets that both allow. If that is nothing, the deck has been changed for another."""
    return known & newer or newer


def ranks_of(letter: str, alphabets: Alphabets) -> set[str]:
    """Return what a letter may stand for."""
    return {LETTERS[alphabet][letter] for alphabet in alphabets if letter in LETTERS[alphabet]}


def ambiguous_letter(alphabets: Alphabets) -> str | None:
    """Return a letter that such a deck surely has, and that means different things in different decks."""
    shared = set.intersection(*(set(LETTERS[alphabet]) for alphabet in alphabets))
    return next((letter for letter in sorted(shared) if len(ranks_of(letter, ANY)) > 1), None)


def agreed(doubted: Alphabets, others: Iterable[Alphabets]) -> Alphabets:
    """Return what is left of `doubted` by other pictures.

    Those that cannot be of the same deck have no say.
    """
    return doubted.intersection(*(shown for shown in others if shown & doubted)) or doubted


def glyph_odds(printed: Floats, alphabets: Alphabets) -> Floats:
    """Return the probability of each of `GLYPHS` in such a deck, from `printed`, a vector over `PRINTS`."""
    odds = np.append(printed[:-1].reshape(-1, len(SUITS)).sum(1), printed[-1]) * _meanings(alphabets).sum(1)
    return np.asarray(odds / odds.sum())


def meant(printed: Floats, alphabets: Alphabets) -> Floats:
    """Return the probabilities of `CARD_NAMES`, then of a card with no known name, then of a joker."""
    table = _meanings(alphabets)
    by_suit = table[:-1].T @ printed[:-1].reshape(-1, len(SUITS))
    odds = np.append(by_suit[:-1], (by_suit[-1].sum(), table[-1].sum() * printed[-1]))
    return np.asarray(odds / odds.sum())


@cache
def _meanings(alphabets: Alphabets) -> Floats:
    """For each glyph, the weight of each rank. The last column is for none."""
    table = np.zeros((len(GLYPHS), len(RANKS) + 1))
    for row, glyph in enumerate(GLYPHS):
        if glyph in NUMBERS:
            table[row, RANKS.index(glyph)] = 1
        elif ranks := ranks_of(glyph, alphabets):
            weight = _UNLIKELY if Alphabet.ENGLISH in alphabets and glyph not in RANKS else 1
            table[row, [RANKS.index(rank) for rank in ranks]] = weight / len(ranks)
        else:
            table[row, -1] = _UNLIKELY if glyph in (JOKER, STRANGE) else _OUT_OF_PLACE
    return table
