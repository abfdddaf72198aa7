"""The physical cards that came after the last turn, each with the prices of the roles that it may have."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from scorekeeper.rules.cards import Card
from scorekeeper.rules.melds import meld_problem
from scorekeeper.rules.readings import SHORTEST_MELD
from vision.tracking.table.events import CardId, Guesses, Laid, NameSource, NewTop, by_other_arms, touch
from vision.tracking.table.tuning import AT_ONCE_SECONDS, GONE_SECONDS, SLIDE_SECONDS
from vision.tracking.turns.copies import is_among_loose_cards, with_no_copy_left
from vision.tracking.turns.endings import lies_as_lay_off
from vision.tracking.turns.hypothesis import Hypothesis
from vision.tracking.turns.laying import came_with
from vision.tracking.turns.prices import COMMON, NEARLY_IMPOSSIBLE, OVERRULED, RARE, UNCOMMON

PLAIN_STRAY = NEARLY_IMPOSSIBLE + UNCOMMON
"""A card that is plainly read is nobody's. The losers' showing a card too many is likelier than this."""

_LISTED_TWICE = UNCOMMON + COMMON
"""A card that the players have vouched for is counted in another place already. A card too many is dearer."""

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
        vouched_for = said or (said is None and event.naming is NameSource.TOLD)
        # A card that was moved is counted in its new place, so an answer that it was held changes nothing.
        if said is not False and _was_moved(event, hypothesis):
            cards.append(LaidOut(event, 0.0, held=NEARLY_IMPOSSIBLE))
        elif vouched_for and _may_be_listed_twice(event, hypothesis):
            cards.append(LaidOut(event, _LISTED_TWICE))
        elif said is None:
            cards.append(
                LaidOut(event, min(_stray_price(event, hypothesis), event.held_nats or OVERRULED), played)
            )
        elif said:
            cards.append(LaidOut(event, OVERRULED))
        else:
            cards.append(LaidOut(event, 0.0, held=OVERRULED))
    return tuple(cards)


def _may_be_listed_twice(event: Laid | NewTop, hypothesis: Hypothesis) -> bool:
    """Whether it was only glimpsed, or has gone, and a card of its name came soon after.

    The players see one picture at a time, so they would say the same of both.
    """
    went_at = _went_at(event, hypothesis)
    if went_at is None and not event.weak:
        return False
    since = event.seconds if went_at is None else went_at - SLIDE_SECONDS
    until = (went_at or event.seconds) + SLIDE_SECONDS
    return _namesake_came(event, hypothesis, max(since, event.seconds), until)


def _was_moved(event: Laid | NewTop, hypothesis: Hypothesis) -> bool:
    """Whether the same arm laid a card of its name as it left its place, as in spreading a heap."""
    if _came_again_with_its_spread(event, hypothesis.shown):
        return event.naming is not NameSource.TOLD
    went_at = _went_at(event, hypothesis)
    if went_at is None or event.naming is NameSource.TOLD:
        return False
    since = max(event.seconds + AT_ONCE_SECONDS, went_at - GONE_SECONDS)
    return _namesake_came(event, hypothesis, since, went_at + SLIDE_SECONDS)


def _went_at(event: Laid | NewTop, hypothesis: Hypothesis) -> float | None:
    return next((gone.seconds for gone in hypothesis.missing if gone.card_id == event.card_id), None)


def _namesake_came(event: Laid | NewTop, hypothesis: Hypothesis, since: float, until: float) -> bool:
    """Whether a card with one of its names was laid out between these times, and not by another arm."""
    later = (each for each in hypothesis.shown if since < each.seconds < until)
    return any(each.card in dict(event.guesses) and not by_other_arms(each, event) for each in later)


def _came_again_with_its_spread(event: Laid | NewTop, shown: Sequence[Laid | NewTop]) -> bool:
    """A loser may lay a hand down, or hold it out, and then lay it elsewhere. No two hands are so alike."""

    def spread_of(card: Laid | NewTop) -> Counter[Card]:
        at_once = (each for each in shown if abs(each.seconds - card.seconds) < AT_ONCE_SECONDS)
        return Counter(each.card for each in at_once if not by_other_arms(each, card))

    twins = (e for e in shown if e.card == event.card and e.seconds > event.seconds + AT_ONCE_SECONDS)
    for twin in twins:
        own = spread_of(event)
        if (own & spread_of(twin)).total() >= max(SHORTEST_MELD + 1, own.total() - 1):
            return True
    return False


def _is_gathered(event: Laid, hypothesis: Hypothesis) -> bool:
    """Whether it came when the count was whole, and can only be a card of the table that has been moved."""
    earlier = [other for other in hypothesis.shown if other.seconds < event.seconds]
    if len(earlier) < hypothesis.cards_to_show or _came_in_a_spread(event, hypothesis):
        return False
    deal = hypothesis.deal
    seen = [*filter(None, (place.card for place in deal.pile)), *(other.card for other in earlier)]
    return event.card in with_no_copy_left(deal, seen)


def _came_in_a_spread(event: Laid, hypothesis: Hypothesis) -> bool:
    return came_with(event, [each for each in hypothesis.shown if each.sides == event.sides != ()])


def _stray_price(event: Laid | NewTop, hypothesis: Hypothesis) -> float:
    if event.naming is NameSource.TOLD:
        return OVERRULED
    # A card that goes once they have all come is only being gathered up.
    whole_at = max((each.seconds for each in hypothesis.shown[: hypothesis.cards_to_show]), default=math.inf)
    until = max(event.seconds + _PASSING_SECONDS, whole_at)
    went = any(gone.card_id == event.card_id and gone.seconds < until for gone in hypothesis.missing)
    goings = (gone.seconds for gone in hypothesis.missing if gone.seconds > whole_at + _PASSING_SECONDS)
    in_the_gathering = (
        hypothesis.has_whole_count and event.seconds > min(goings, default=math.inf) - GONE_SECONDS
    )
    if isinstance(event, NewTop) or in_the_gathering:
        return COMMON
    if went or event.weak:
        return UNCOMMON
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
    is by itself, in a place that had been hidden since before the last turn."""
    deal, last = hypothesis.deal, hypothesis.last_turn
    if hypothesis.ends_by_knocking:
        return OVERRULED
    if isinstance(event, NewTop):
        return UNCOMMON
    hidden = last and event.hidden_since < last.opened
    beside = (each.card for each in hypothesis.shown if isinstance(each, Laid) and touch(each, event))
    group = {event.card, *beside} - deal.all_melded
    if hidden and not meld_problem(group, deal.rules):
        return COMMON
    return UNCOMMON if lies_as_lay_off(event, hypothesis) else OVERRULED
