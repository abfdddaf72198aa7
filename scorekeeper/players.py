"""Players' names. A name is any text, and identifies its player within a match."""

import unicodedata
from collections.abc import Iterable

from scorekeeper.deal import CARDS_DEALT
from scorekeeper.refusal import Refusal

LONGEST_NAME = 100
"""In code points. One emoji can take ten."""


def tidy_name(text: str) -> str:
    """The name with its accents composed and its spaces evened out. Refuses what cannot be shown."""
    name = " ".join(unicodedata.normalize("NFC", text).split())
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name):
        raise Refusal("a name cannot hold control characters")
    if all(unicodedata.category(letter) in ("Cf", "Zs") for letter in name):
        raise Refusal("a name cannot be empty")
    if len(name) > LONGEST_NAME:
        raise Refusal(f"a name can have at most {LONGEST_NAME} characters")
    return name


def seating(names: Iterable[str]) -> tuple[str, ...]:
    """Tidied names for one table: two to six, all different."""
    players = tuple(map(tidy_name, names))
    if len(players) not in CARDS_DEALT:
        raise Refusal(f"Rummy is for 2 to 6 players, not {len(players)}")
    folded = [name.casefold() for name in players]
    for seat, name in enumerate(players):
        if folded.index(folded[seat]) != seat:
            raise Refusal(f"two players are called {name}: give each a different name")
    return players


def seat_of(name: str, players: tuple[str, ...]) -> int:
    """The seat of the player with this name, in any case."""
    wanted = tidy_name(name)
    for seat, player in enumerate(players):
        if player.casefold() == wanted.casefold():
            return seat
    raise Refusal(f"{wanted} is not one of the players: {', '.join(players)}")
