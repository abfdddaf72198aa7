"""The `--players` and `--dealer` flags."""

import re
import unicodedata

from rummycam.errors import UserError
from scorekeeper.deal import CARDS_DEALT


def seated(players: str, dealer: str | None) -> tuple[tuple[str, ...], int]:
    """The names in clockwise order, and the first dealer's seat."""
    names = tuple(name for part in re.split("[,\uff0c]", players) if (name := _tidy(part)))
    folded = [name.casefold() for name in names]
    if len(names) not in CARDS_DEALT:
        raise UserError(f"--players needs 2 to 6 names parted by commas, like Ann,Bo, but got {len(names)}")
    for name in names:
        if folded.count(name.casefold()) > 1:
            raise UserError(f"--players names {name} twice: give each player a name of their own")
    if dealer is None:
        return names, 0
    if _tidy(dealer).casefold() not in folded:
        raise UserError(f"--dealer {dealer} is not one of the players: {', '.join(names)}")
    return names, folded.index(_tidy(dealer).casefold())


def _tidy(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split())
