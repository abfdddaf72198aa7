"""The physical cards that came after the last turn, each with the prices of the roles that it may have."""

from collections.abc import Mapping
from dataclasses import dataclass

from scorekeeper.rules.cards import Card
from scorekeeper.rules.melds import meld_problem
from vision.tracking.table.events import CardId, Guesses, Laid, NameSource, NewTop
from vision.tracking.turns.copies import is_among_loose_cards
from vision.tracking.turns.endings import lies_as_lay_off
from vision.tracking.turns.hypothesis import Hypothesis
from vision.tracking.turns.laying import came_with
from vision.tracking.turns.prices import COMMON, NEARLY_IMPOSSIBLE, OVERRULED, RARE, UNCOMMON

PLAIN_STRAY = NEARLY_IMPOSSIBLE + COMMON
"""A card that is plainly read is nobody's. The losers' showing a card too many is likelier than this."""

_PASSING_SECONDS = 3.5
"""A card that leaves its place within this time may have been a misreading of one that was being spread."""


@dataclass(frozen=True)
class LaidOut:
    """Its being left in a hand is free, unless the players have said otherwise."""

    event: Laid | NewTop
    stray: float
    """The price of its being no new card: lettering, a card seen twice, or one turned up in the gathering."""
    played: float = OVERRULED
    """The price of its having been played unseen, so that its player holds one fewer."""
    held: float = 0.0

    @property
    def names(self) -> Guesses:
        """The reader's own guesses. The solver seeks others where it needs them."""
        return self.event.guesses[:1] if self.event.naming is NameSource.CLASHING else self.event.guesses

    @property
    def is_told(self) -> bool:
        return self.event.naming is NameSource.TOLD


def laid_out(hypothesis: Hypothesis, said_held: Mapping[CardId, bool]) -> tuple[LaidOut, ...]:
    """In the order that they came. A card that came twice is listed once."""
    passed = (event for event in hypothesis.passed if not _is_gathered(event, hypothesis))
    events = {event.card_id: event for event in (*passed, *hypothesis.shown)}
    cards = []
    for event in sorted(events.values(), key=lambda event: event.seconds):
        with_it = (event.card_id, *(event.overlaps.ids if isinstance(event, Laid) else ()))
        played = _played_price(event, hypothesis)
        # An answer about a meld that may have been played is about all its cards.
        said = next(
            (said_held[n] for n in with_it[: None if played < OVERRULED else 1] if n in said_held), None
        )
        if said is None:
            cards.append(
                LaidOut(event, min(_stray_price(event, hypothesis), event.held_nats or OVERRULED), played)
            )
        elif said:
            cards.append(LaidOut(event, OVERRULED))
        else:
            cards.append(LaidOut(event, 0.0, held=OVERRULED))
    return tuple(cards)


def _is_gathered(event: Laid, hypothesis: Hypothesis) -> bool:
    """Whether it came when the count was whole, and is a card of the table that has been moved."""
    earlier = [other for other in hypothesis.shown if other.seconds < event.seconds]
    if len(earlier) < hypothesis.cards_to_show or _came_in_a_spread(event, hypothesis):
        return False
    deal = hypothesis.deal
    return event.card in deal.melded.union((p.card for p in deal.pile), (other.card for other in earlier))


def _came_in_a_spread(event: Laid, hypothesis: Hypothesis) -> bool:
    return came_with(event, [each for each in hypothesis.shown if each.sides == event.sides != ()])


def _stray_price(event: Laid | NewTop, hypothesis: Hypothesis) -> float:
    if event.naming is NameSource.TOLD:
        return OVERRULED
    # A card that goes once they have all come is only being gathered up.
    until = max([event.seconds + _PASSING_SECONDS, *(each.seconds for each in hypothesis.shown)])
    went = any(gone.card_id == event.card_id and gone.seconds < until for gone in hypothesis.missing)
    if went or event.weak or isinstance(event, NewTop):
        return COMMON
    deal = hypothesis.deal
    own = [meld for meld in deal.melds if event.card in meld.cards]
    if not own or event.naming is NameSource.CLASHING or is_among_loose_cards(event, deal):
        return PLAIN_STRAY
    if event.card in hypothesis.used_up:
        return COMMON
    if _came_in_a_spread(event, hypothesis):
        return PLAIN_STRAY
    return COMMON if any(not event.touches.names.isdisjoint(meld.cards) for meld in own) else RARE


def _played_price(event: Laid | NewTop, hypothesis: Hypothesis) -> float:
    """It may have been played if it lies on the pile, by itself on a meld that it fits, or in a meld that
    nobody was seen to lay, in a place that had been hidden since before the last turn."""
    deal, last = hypothesis.deal, hypothesis.last_turn
    if hypothesis.ends_by_knocking:
        return OVERRULED
    if isinstance(event, NewTop):
        return UNCOMMON
    hidden = last and not event.sides and event.hidden_since < last.opened
    group: set[Card] = {event.card, *event.touches.names} - deal.all_melded
    if hidden and not meld_problem(group, deal.rules):
        return COMMON
    return UNCOMMON if lies_as_lay_off(event, hypothesis) else OVERRULED
