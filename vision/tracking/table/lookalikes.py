"""What a card may really be when it has been read as one that lies elsewhere."""

import json
import math
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import Any

from scorekeeper.rules.cards import DECK, JOKER, RANK_NAMES, Card
from vision.tracking.table import tuning
from vision.tracking.table.events import Guesses

_CONFUSIONS: dict[str, Any] = json.loads(files("models").joinpath("confusions.json").read_bytes())
"""The reader's mistakes, as `python -m models.training.confusions` counted them."""

MISREADING_NATS = 6.0
"""About one sure reading in 400 is of another card, in rendered scenes that are dim, blurred or steep."""

_UNMET = 2
"""Every mistake is counted this many times more, since a family's deck brings others."""

_MOST_LOOKALIKES = 6


@cache
def misreading_nats(true: Card, read: Card) -> float:
    """Minus the log of the share of a card's misreadings that give this name."""
    if JOKER in (true, read):
        return math.log(len(DECK))  # these have not been counted
    rank, read_rank = RANK_NAMES[true.rank - 1], RANK_NAMES[read.rank - 1]
    ways = {way: count for way, count in _CONFUSIONS["wrong"].items() if way != "nothing"}
    wrong = [
        way for way, differs in (("rank", rank != read_rank), ("suit", true.suit != read.suit)) if differs
    ]
    share = _share(ways, " and ".join(wrong), len(ways))
    if "rank" in wrong:
        share *= _share(_CONFUSIONS["ranks"][rank], read_rank, len(RANK_NAMES) - 1)
    if "suit" in wrong:
        share *= _share(_CONFUSIONS["suits"][true.suit], read.suit, 3)
    return -math.log(share)


def likeliest_first(read: Card, cards: Iterable[Card]) -> list[Card]:
    """These cards, in the order of how often the reader takes them for this one."""
    return sorted((card for card in cards if card != read), key=lambda card: misreading_nats(card, read))


@cache
def with_lookalikes(guesses: Guesses) -> Guesses:
    """The reader's guesses. If it had no second one, the cards that it most often takes for its first."""
    if len(guesses) > 1 and guesses[1][1] < tuning.SECOND_GUESS_NATS:
        return guesses
    (read, _), nats = guesses[0], dict(guesses)
    for card in likeliest_first(read, DECK)[:_MOST_LOOKALIKES]:
        nats[card] = min(nats.get(card, math.inf), round(misreading_nats(card, read) * 2) / 2)
    return tuple(sorted(nats.items(), key=lambda guess: guess[1]))


def _share(counts: dict[str, int], name: str, kinds: int) -> float:
    return (counts.get(name, 0) + _UNMET) / (sum(counts.values()) + _UNMET * kinds)
