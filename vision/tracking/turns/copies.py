"""Which names are spoken for, in a pack that may hold several of each."""

from collections import Counter
from collections.abc import Iterable

from scorekeeper.rules.cards import Card
from scorekeeper.rules.deal import Deal
from vision.tracking.table.events import Laid


def with_no_copy_left(deal: Deal, others: Iterable[Card]) -> frozenset[Card]:
    """The names whose every copy is in a meld, or among these other cards."""
    if deal.rules.plain_pack:
        return deal.melded.union(others)
    seen = deal.in_melds + Counter(others)
    return frozenset(card for card, count in seen.items() if count >= deal.rules.copies(card))


def is_among_loose_cards(event: Laid, deal: Deal) -> bool:
    """Whether an arm laid a card among loose ones, more than by a meld of its name."""
    touched = event.touches.names
    own = (len(touched.intersection(meld.cards)) for meld in deal.melds if event.card in meld.cards)
    loose = touched - deal.melded
    return bool(event.sides and event.overlaps.names & loose) and len(loose) > max(own, default=0)
