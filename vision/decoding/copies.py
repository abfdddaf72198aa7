"""Which names are spoken for, in a pack that may hold several of each."""

from collections import Counter
from collections.abc import Iterable

from scorekeeper.cards import Card
from scorekeeper.deal import Deal


def with_no_copy_left(deal: Deal, others: Iterable[Card]) -> frozenset[Card]:
    """The names whose every copy is in a meld, or among these other cards."""
    if deal.rules.plain_pack:
        return deal.melded.union(others)
    seen = deal.in_melds + Counter(others)
    return frozenset(card for card, count in seen.items() if count >= deal.rules.copies(card))
