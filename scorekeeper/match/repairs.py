"""The players' changes to a hand. Each returns the mended hand, or raises `Refusal`."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import TypeVar

from scorekeeper.match.changes import Amended
from scorekeeper.match.hand import Answered, Author, Entry, Hand, Misread, Pin
from scorekeeper.rules.cards import Card, without
from scorekeeper.rules.count import Counted
from scorekeeper.rules.deal import Deal, Phase, cards_left
from scorekeeper.rules.events import Dealt, Event, LayOff, Reshuffled, Scored, Swap, Turn
from scorekeeper.rules.referee import apply, contradiction, fouls
from scorekeeper.rules.refusal import Refusal

NO_DOUBLE = Answered("double", "off")
"""If the players switch off the rummy double, the camera does not switch it on again."""

_OnMeld = TypeVar("_OnMeld", LayOff, Swap)


def amendment(before: Hand, after: Hand, by: Author = Author.PLAYER) -> Amended:
    """The shortest change that turns one hand into the other."""
    keep = 0
    for old, new in zip(before.entries, after.entries, strict=False):
        if old != new or old.picture != new.picture:
            break
        keep += 1
    photos = None if after.photos == before.photos else after.photos
    return Amended(keep, after.entries[keep:], after.pins, by, photos=photos)


def deal_before(hand: Hand, position: int) -> Deal:
    return hand.amended(position, ()).deal


def entered(hand: Hand, event: Event, position: int | None = None) -> Hand:
    """Insert a new entry at `position`, or else at the end."""
    position = len(hand.entries) if position is None else position
    if position not in range(len(hand.entries) + 1):
        raise Refusal("there is no such place in this hand")
    if isinstance(event, Turn) and deal_before(hand, position).phase is Phase.DEALING:
        hand, position = entered(hand, Dealt(None), position), position + 1
    deal = deal_before(hand, position)
    apply(deal, event)
    at_seconds = hand.entries[position - 1].at_seconds if position else 0.0
    later = _renumbered(hand.entries[position:], len(deal.melds), None, event)
    return hand.amended(position, (Entry(event, at_seconds=at_seconds), *later))


def rewritten(hand: Hand, position: int, event: Event) -> Hand:
    """Put one entry right. It becomes the players' own, and loses the camera's doubts."""
    old = _entry(hand, position)
    deal = deal_before(hand, position)
    apply(deal, event)
    later = _renumbered(hand.entries[position + 1 :], len(deal.melds), old.event, event)
    new = replace(old, event=event, by=Author.PLAYER, doubts=(), unruled=False)
    return hand.amended(position, (new, *later))


def edited(hand: Hand, position: int, event: Event) -> Hand:
    """Put one entry right, and tell the camera of any card that was changed or taken out."""
    was, now = cards_in(_entry(hand, position).event), cards_in(event)
    gone, new = without(was, now), without(now, was)
    hand = rewritten(hand, position, event)
    if len(gone) == len(new) == 1:
        return misread(hand, gone[0], new[0])
    for card in () if new else gone:
        hand = misread(hand, card, None)
    return hand


def removed(hand: Hand, position: int) -> Hand:
    old = _entry(hand, position)
    first_meld = len(deal_before(hand, position).melds)
    return hand.amended(position, _renumbered(hand.entries[position + 1 :], first_meld, old.event, None))


def card_changed(hand: Hand, seen: Card, really: Card | None, position: int | None = None) -> Hand:
    """Change or remove a card of the entry at `position`, and tell the camera.

    With no position the card is not entered yet, so only the camera is told.
    """
    return misread(hand if position is None else card_swapped(hand, seen, really, position), seen, really)


def card_swapped(hand: Hand, seen: Card, really: Card | None, position: int) -> Hand:
    """Change one card of an entry, even if that makes a foul, since a meld is mended one card at a time.

    Of two cards with that name, the first whose change makes no foul is changed.
    """
    event = _entry(hand, position).event
    if seen not in cards_in(event):
        raise Refusal(f"{seen} is not in that entry any more")
    deal, copies = deal_before(hand, position), cards_in(event).count(seen)
    fouled: list[Turn] = []
    for changed in (_swapped(event, seen, really, copy) for copy in range(copies)):
        if not (isinstance(changed, Turn) and _is_foul(deal, changed)):
            return rewritten(hand, position, changed)
        fouled.append(changed)
    hand = rewritten(hand, position, replace(fouled[0], stands=True))
    entry, *later = hand.entries[position:]
    return hand.amended(position, (replace(entry, unruled=True), *later))


def misread(hand: Hand, shown: Card, really: Card | None) -> Hand:
    """Tell the camera that the card shown is really another. Correcting a card twice leaves one pin."""
    misreads = [pin for pin in hand.pins if isinstance(pin, Misread)]
    seen = next((pin.seen for pin in misreads if pin.really == shown), shown)
    others = tuple(pin for pin in hand.pins if not (isinstance(pin, Misread) and pin.seen == seen))
    return replace(hand, pins=(*others, Misread(seen, really)))


def true_names(pins: Iterable[Pin]) -> dict[Card, Card | None]:
    """What each corrected card really is, by the name that the camera reads."""
    return {pin.seen: pin.really for pin in pins if isinstance(pin, Misread)}


def renamed_turn(turn: Turn, names: Mapping[Card, Card | None]) -> Turn:
    """Change some cards of a turn, or take them out (None).

    Of two cards with one name, the first is meant.
    """
    waiting = dict(names)
    return _renamed(turn, lambda card: waiting.pop(card, card))


def _renamed(turn: Turn, rename: Callable[[Card], Card | None]) -> Turn:
    melds = tuple(tuple(filter(None, map(rename, cards))) for cards in turn.melds)
    lay_offs = tuple(replace(lay, card=card) for lay in turn.lay_offs if (card := rename(lay.card)))
    swaps = tuple(replace(swap, card=card) for swap in turn.swaps if (card := rename(swap.card)))
    return replace(
        turn, melds=melds, lay_offs=lay_offs, swaps=swaps, discard=turn.discard and rename(turn.discard)
    )


def answered(hand: Hand, question: str, choice: str) -> Hand:
    others = tuple(pin for pin in hand.pins if not (isinstance(pin, Answered) and pin.question == question))
    return replace(hand, pins=(*others, Answered(question, choice)))


def count_position(hand: Hand) -> int | None:
    """Which entry the count comes from."""
    positions = [i for i, entry in enumerate(hand.entries) if isinstance(entry.event, Counted | Scored)]
    return positions[-1] if positions else None


def recounted(hand: Hand, count: Counted, keeps_doubts: bool = True) -> Hand:
    """Replace the count, keeping the camera's doubts about the old one if asked. `recounts` calls this."""
    apply(hand.deal, count)
    position = count_position(hand)
    if position != len(hand.entries) - 1:
        mended = entered(hand, count)
    else:
        old = hand.entries[-1]
        event = replace(old.event, count=count) if isinstance(old.event, Scored) else count
        new = replace(old, event=event, by=Author.PLAYER, doubts=old.doubts if keeps_doubts else ())
        mended = hand.amended(position, (new,))
    put_back = {Misread(card, None) for card in count.cards}
    return replace(mended, pins=tuple(pin for pin in hand.pins if pin not in put_back), photos=())


def with_upcard(hand: Hand, upcard: Card) -> Hand:
    """Name the card that was turned up at the deal, whether or not the deal has been entered."""
    if hand.entries and isinstance(hand.entries[0].event, Dealt):
        return edited(hand, 0, Dealt(upcard))
    return entered(hand, Dealt(upcard), 0)


def declared(hand: Hand, ending: Scored) -> Hand:
    """End the hand on the players' word."""
    hand = replace(hand, photos=())
    if hand.entries and isinstance(hand.entries[-1].event, Scored):
        apply(hand.deal, ending)
        said = replace(hand.entries[-1], event=ending, by=Author.PLAYER)
        return hand.amended(len(hand.entries) - 1, (said,))
    return entered(hand, ending)


def without_ending(hand: Hand) -> Hand:
    """Remove the last entries, as far as they name a winner or hold a count."""
    keep = len(hand.entries)
    while keep and isinstance(hand.entries[keep - 1].event, Counted | Scored):
        keep -= 1
    return hand.amended(keep, ())


def with_last_turn(hand: Hand, turn: Turn) -> Hand:
    """Enter the turn in progress as the one that ends the hand, if it can have been played.

    The turn stays the camera's, since it may have more of it to see.
    """
    deal = hand.deal
    last = replace(turn, discarded=cards_left(deal, replace(turn, discarded=False)) > 0)
    if deal.phase is not Phase.PLAYING or contradiction(deal, last):
        return hand
    just_enough = replace(deal, held=(len(last.tabled) + last.discarded - 1,) * deal.seats)
    last = replace(last, stands=any(fouls(just_enough, last)))
    return hand.amended(len(hand.entries), (Entry(last, Author.CAMERA, hand.entries[-1].at_seconds),))


def position_of(hand: Hand, card: Card) -> int | None:
    """The last entry that names a card."""
    named = [position for position, entry in enumerate(hand.entries) if card in cards_in(entry.event)]
    return named[-1] if named else None


def cards_in(event: Event) -> tuple[Card, ...]:
    """Every card that an event names."""
    match event:
        case Turn() | Counted():
            return event.cards
        case Scored():
            return event.count.cards
        case Dealt(upcard) | Reshuffled(upcard) if upcard:
            return (upcard,)
        case _:
            return ()


def _entry(hand: Hand, position: int) -> Entry:
    if position not in range(len(hand.entries)):
        raise Refusal("there is no such entry in this hand")
    return hand.entries[position]


def _is_foul(deal: Deal, turn: Turn) -> bool:
    try:
        apply(deal, turn)
    except Refusal:
        return True
    return False


def _swapped(event: Event, seen: Card, really: Card | None, copy: int) -> Event:
    """Change one of an event's cards of that name. `copy` says which, counting from 0."""
    names = iter([*[seen] * copy, really])

    def rename(card: Card) -> Card | None:
        return next(names, seen) if card is seen else card

    def recount(count: Counted) -> Counted:
        renamed = (
            replace(each, card=rename(card)) if (card := each.counted_as) else each for each in count.items
        )
        return replace(count, items=tuple(each for each in renamed if each.card or each.seen))

    match event:
        case Turn():
            return replace(_renamed(event, rename), stands=False)
        case Counted():
            return recount(event)
        case Scored():
            return replace(event, count=recount(event.count))
        case Dealt() | Reshuffled():
            return replace(event, upcard=really)
        case _:
            return event


def _renumbered(
    later: tuple[Entry, ...], first_meld: int, old: Event | None, new: Event | None
) -> tuple[Entry, ...]:
    """Later entries, their lay-offs and swaps still on the same melds after one turn's melds have changed."""
    was, now = (event.melds if isinstance(event, Turn) else () for event in (old, new))
    if len(was) == len(now):
        return later

    def moved(lay: _OnMeld) -> _OnMeld:
        own = lay.meld - first_meld
        if own < 0:
            return lay
        if own >= len(was):
            return replace(lay, meld=lay.meld + len(now) - len(was))
        for number, cards in enumerate(now):
            if set(cards) & set(was[own]):
                return replace(lay, meld=first_meld + number)
        raise Refusal(f"{lay.card} was laid off on that meld later: correct that turn first")

    def renumbered(turn: Turn) -> Turn:
        lay_offs = tuple(moved(lay) for lay in turn.lay_offs)
        return replace(turn, lay_offs=lay_offs, swaps=tuple(moved(swap) for swap in turn.swaps))

    return tuple(
        replace(entry, event=renumbered(entry.event)) if isinstance(entry.event, Turn) else entry
        for entry in later
    )
