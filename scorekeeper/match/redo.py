"""Putting back an undone change when the camera has made entries since."""

from dataclasses import replace

from scorekeeper.match.hand import Author, Hand
from scorekeeper.match.repairs import amendment
from scorekeeper.rules.count import Counted
from scorekeeper.rules.deal import Deal, Phase
from scorekeeper.rules.events import Dealt, Event, Reshuffled, Turn
from scorekeeper.rules.referee import contradiction


def with_later_entries(redone: Hand, undone: Hand, now: Hand) -> Hand:
    """Add to the `redone` hand what the camera has entered since Undo left the hand as `undone`.

    Whatever repeats the redone entries, or cannot follow them, is left out.
    """
    if redone.key != now.key or len(now.entries) <= len(undone.entries):
        return redone
    keep = amendment(undone, now).keep
    put_back = [entry.event for entry in redone.entries[keep:]]
    for entry in now.entries[keep:]:
        event = entry.event
        if isinstance(event, Turn):
            event = _on_the_same_melds(event, now.deal, redone.deal)
        if entry.by is Author.CAMERA and _is_news(event, put_back, redone):
            redone = redone.amended(len(redone.entries), (replace(entry, event=event),))
    return redone


def _is_news(event: Event, put_back: list[Event], hand: Hand) -> bool:
    deal = hand.deal
    if contradiction(deal, event):
        return False
    match event:
        case Dealt():
            return deal.phase is Phase.DEALING
        case Turn(discard=None):
            return event.seat == deal.turn
        case Turn():
            turns = (other for other in put_back if isinstance(other, Turn))
            return all((event.seat, event.discard) != (other.seat, other.discard) for other in turns)
        case Reshuffled():
            return deal.phase is Phase.PLAYING and event not in put_back
        case Counted():
            return deal.phase is Phase.OUT and not (hand.count_is_tapped or event == deal.count)
        case _:
            return False


def _on_the_same_melds(turn: Turn, was: Deal, deal: Deal) -> Turn:
    """Melds that are put back change the numbers of later ones."""
    melds = [*(meld.cards for meld in deal.melds), *turn.melds]

    def renumbered(number: int) -> int:
        cards = set(was.melds[number].cards) if number in range(len(was.melds)) else set()
        shared = [len(cards.intersection(meld)) for meld in melds]
        return shared.index(max(shared)) if any(shared) else number

    lay_offs = tuple(replace(lay, meld=renumbered(lay.meld)) for lay in turn.lay_offs)
    swaps = tuple(replace(swap, meld=renumbered(swap.meld)) for swap in turn.swaps)
    return replace(turn, lay_offs=lay_offs, swaps=swaps)
