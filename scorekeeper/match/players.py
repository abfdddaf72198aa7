"""Players' names. A name is any text, and identifies its player within a match."""

import re
import unicodedata
from collections.abc import Callable, Iterable

from scorekeeper.rules.deal import CARDS_DEALT
from scorekeeper.rules.refusal import Refusal

LONGEST_NAME = 100
"""In code points. One emoji can take ten."""

_UNDRAWN = re.compile("[\u034f\u17b4\u17b5\u180b-\u180f\u2065\ufe00-\ufe0f\U000e0080-\U000e0fff]")
"""Unicode's default-ignorable code points, less the fillers below and those of category Cf."""
_FILLERS = re.compile("[\u115f\u1160\u2800\u3164\uffa0]")
"""Letters and symbols that are drawn as a space."""


def name_key(name: str) -> str:
    """A key that is equal for names that differ only in case, in how accents are encoded, or invisibly."""
    drawn = "".join(letter for letter in _UNDRAWN.sub("", name) if unicodedata.category(letter) != "Cf")
    folded = unicodedata.normalize("NFD", _FILLERS.sub(" ", drawn)).casefold()
    return " ".join(unicodedata.normalize("NFC", folded).split())


def tidy_name(text: str) -> str:
    """The name with its accents composed and its spaces evened out. Refuses what cannot be shown."""
    if not name_key(text):
        raise Refusal("a name cannot be empty")
    return _evened(text)


def seating(names: Iterable[str]) -> tuple[str, ...]:
    """Tidied names for one table: two to eight, all different."""
    players = tuple(map(tidy_name, names))
    _check_different(players, name_key)
    return players


def tidy_group(text: str) -> str:
    """The name of a group that matches are played in, such as a club. It is empty for none."""
    return _evened(text) if name_key(text) else ""


def check_stored_seating(players: tuple[str, ...]) -> None:
    """Check a stored table. This is milder than `seating`, since stored names may look blank or alike."""
    for name in players:
        check_stored_name(name)
    _check_different(players, str.casefold)


def check_stored_name(name: str) -> None:
    if _evened(name) != name:
        raise Refusal("a name has stray spaces or uncomposed accents")


def spelled(name: str, known: Iterable[str]) -> str:
    """The name as one of those `known` has it, if it is one of them."""
    alike = [other for other in known if name_key(other) == name_key(name)]
    return alike[0] if alike and name not in alike else name


def seat_of(name: str, players: tuple[str, ...]) -> int:
    """The seat of the player with this name, in any case."""
    wanted = spelled(tidy_name(name), players)
    if wanted not in players:
        raise Refusal(f"{wanted} is not one of the players: {', '.join(players)}")
    return players.index(wanted)


def _evened(text: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", text).split())
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name):
        raise Refusal("a name cannot hold control characters")
    if not name:
        raise Refusal("a name cannot be empty")
    if len(name) > LONGEST_NAME:
        raise Refusal(f"a name can have at most {LONGEST_NAME} characters")
    return name


def _check_different(players: tuple[str, ...], key: Callable[[str], str]) -> None:
    if len(players) not in CARDS_DEALT:
        raise Refusal(f"Rummy is for 2 to 8 players, not {len(players)}")
    keys = list(map(key, players))
    for seat, name in enumerate(players):
        if keys.index(keys[seat]) != seat:
            raise Refusal(f"two players are called {name}: give each a different name")
