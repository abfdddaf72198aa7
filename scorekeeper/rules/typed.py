"""Numbers and counts as people type them. The page and the command line both ask here."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from scorekeeper.rules.cards import Card, parse_cards
from scorekeeper.rules.count import Mark
from scorekeeper.rules.games.protocol import EndOfHandInputs
from scorekeeper.rules.refusal import Refusal, quoted

LONGEST_TYPED = 1000
"""Room for three whole decks."""

_MOST_DIGITS = 9
"""A longer number is refused as too large, whatever the game."""

_MINUS = re.compile("[\u2010-\u2015\u2212\ufe63\uff0d]")
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}([, ][0-9]{3})+")
_NAMES_NO_CARD = re.compile(r"[0-9\s,.+\-]+")

Piles = Sequence[tuple[Card, ...]]


@dataclass(frozen=True)
class TypedCards:
    held: tuple[Card, ...] = ()
    tabled: tuple[tuple[Card, ...], ...] = ()
    """In the groups that semicolons part."""


def parse_number(text: str) -> int:
    """A whole number, or a sum such as 10+15+8. Whatever could mean two things raises `Refusal`."""
    _check_length(text)
    plain, shown = _plain(text), quoted(text.strip())
    if not plain:
        raise Refusal("type a number, such as 25")
    if not _NAMES_NO_CARD.fullmatch(plain):
        raise Refusal(f"{shown} is not a whole number: type one such as 25, or a sum such as 10+15")
    parts = re.split(r"([-+])", plain if plain[0] in "+-" else f"+{plain}")[1:]
    terms = (_term(term.strip(), shown) for term in parts[1::2])
    return sum(-term if sign == "-" else term for sign, term in zip(parts[::2], terms, strict=True))


def parse_count(
    text: str, inputs: EndOfHandInputs, piles_in: Callable[[str], Piles | None] = lambda _: None
) -> int | Mark | TypedCards:
    """One player's number, mark or cards. Where tabled cards score, a slash comes before those held.

    `piles_in` gives the cards of a part that names a photo, and None for any other.
    """
    _check_length(text)
    if not text.strip():
        return TypedCards()
    if (word := "-".join(_plain(text).lower().split())) in inputs.marks:
        return Mark(word)
    if not inputs.cards or _NAMES_NO_CARD.fullmatch(_plain(text)):
        return parse_number(text)

    def piles(part: str, suits_matter: bool) -> Piles:
        photographed = piles_in(part.strip())
        if photographed is not None:
            return photographed
        return [parse_cards(group, ranks_alone=not suits_matter) for group in part.split(";")]

    # A photo's path has slashes too, so a slash between spaces counts first.
    slash = " / " if " / " in f" {text} " else "/"
    tabled, _, held = f" {text} ".partition(slash) if inputs.tabled else ("", "", text)
    groups = tuple(filter(None, piles(tabled, suits_matter=True)))
    return TypedCards(tuple(card for pile in piles(held, inputs.held_suits) for card in pile), groups)


def _check_length(text: str) -> None:
    if len(text) > LONGEST_TYPED:
        raise Refusal(f"that is longer than {LONGEST_TYPED:,} characters")


def _plain(text: str) -> str:
    """Rewrite text with ASCII digits, signs and spaces. NFKC will not do, since it turns 5\u00b2 into 52."""
    digits = "".join(str(unicodedata.decimal(letter)) if letter.isdecimal() else letter for letter in text)
    return " ".join(_MINUS.sub("-", digits).replace("\uff0b", "+").split())


def _term(term: str, shown: str) -> int:
    if not term:
        raise Refusal(f"{shown} is not finished: a number must follow each + or -")
    if _THOUSANDS.fullmatch(term):
        term = re.sub("[, ]", "", term)
    if "." in term:
        raise Refusal(f"{shown} is not a whole number: leave out the point, or add up with +")
    if not term.isdecimal():
        raise Refusal(f"{shown} could be one number or several: type one whole number, or add up with +")
    if len(term) > _MOST_DIGITS:
        raise Refusal(f"{shown} is too large")
    return int(term)
