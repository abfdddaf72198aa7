"""What a card laid on the table may be: part of a turn, a loser's card, or nothing at all."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from scorekeeper.rules.deal import Deal
from scorekeeper.rules.readings import SHORTEST_MELD
from vision.tracking.table import tuning
from vision.tracking.table.events import (
    Laid,
    NameSource,
    NewTop,
    TableCards,
)
from vision.tracking.turns import prices
from vision.tracking.turns.copies import is_among_loose_cards
from vision.tracking.turns.discards import discarding
from vision.tracking.turns.endings import ended_earlier, shown_by_winner, unnoticed_endings, with_shown
from vision.tracking.turns.gin import after_laid_out
from vision.tracking.turns.hypothesis import Hypothesis
from vision.tracking.turns.steps import TurnDraft, play_of
from vision.tracking.turns.turn_taking import possible_turns, too_soon
from vision.tracking.turns.withdrawals import after_return, without_stray

_OFF_THE_PILE = prices.RARE
"""A discard lies beside the place where the pile was."""

_VERY_LATE_CARD = prices.NEARLY_IMPOSSIBLE
"""A card is laid long after its turn's discard."""

_HIDDEN_CARD = prices.COMMON
"""A card of a turn that is over has been hidden since."""

_FAN = prices.UNCOMMON
"""A bunch of cards that no arm laid is in somebody's hand."""

_FAN_BY_ARM = prices.NEARLY_IMPOSSIBLE
"""A bunch of cards that an arm seemed to lay is in somebody's hand."""

_SEEN_AGAIN = prices.UNCOMMON
"""A card beside a meld with its name is that card again, and not its twin."""

_TWIN_SEEN_AGAIN = prices.RARE
"""A card away from the meld with its name is that card again."""


_MOST_UNEXPLAINED = 5
_FEWEST_IN_A_FAN, _FEWEST_IN_AN_ARMLESS_FAN = 4, 3


def after_laid(hypothesis: Hypothesis, event: Laid) -> Iterator[Hypothesis]:
    deal = hypothesis.deal
    if returned := after_return(hypothesis, event):
        yield returned
        return
    seen_again = (
        event.card in hypothesis.used_up and len(event.guesses) == 1 and event.naming is NameSource.READ
    )
    # Once every card has been shown, a melded name that comes again is a card that is being gathered up.
    in_a_spread = hypothesis.is_out and not hypothesis.has_whole_count and is_among_loose_cards(event, deal)
    if (seen_again and not in_a_spread) or (hypothesis.gathering and hypothesis.is_out):
        yield hypothesis.passing(event)
        return
    yield hypothesis.passing(event, min(_no_new_card(hypothesis, event), event.held_nats or prices.PHANTOM))
    if not hypothesis.is_out:
        yield from _in_a_fan(hypothesis, event)
        if came_with(event, hypothesis.fan):
            return
    if event.weak and not event.overlaps.ids and not hypothesis.is_out:
        hypothesis = hypothesis.paying(prices.WEAK_PHANTOM)
    if event.near_pile and not (hypothesis.is_out or event.weak or hypothesis.melded_among(event.overlaps)):
        if event.card in deal.buried:
            yield hypothesis.paying(_OFF_THE_PILE)
        cost = 0.0 if deal.top_discard in event.overlaps.names else _OFF_THE_PILE
        for before, draft in possible_turns(hypothesis, event.seconds, event.sides):
            yield discarding(before.paying(cost), draft, event.as_discard(), event.card)
    if hypothesis.ends_by_knocking:
        yield from after_laid_out(hypothesis, event)
        return
    yield from _added_to_earlier_turns(hypothesis, event)
    if hypothesis.is_out:
        yield with_shown(hypothesis, event, event.card, shown_by_winner(hypothesis, event))
    else:
        for ended in unnoticed_endings(hypothesis, event.seconds):
            yield with_shown(ended, event, event.card, shown_by_winner(ended, event))
    for before, draft in possible_turns(hypothesis, event.seconds, event.sides):
        if _has_room(before.deal, draft):
            cost = _side_cost(before, draft, event) + prices.HASTY_TURN * too_soon(hypothesis, event.seconds)
            laying = before.drafting(replace(draft, laid=(*draft.laid, event)), cost)
            laying = laying.having_taken(event.card, draft.seat)
            assert laying.open
            play = laying.play
            if play.tabled > laying.deal.held[draft.seat] and not play.illegal:
                yield laying.then(replace(laying.open, closed=event.seconds))
                laying = laying.paying(prices.MISCOUNT_A_CARD)
            yield laying


def after_relaid(hypothesis: Hypothesis, event: Laid) -> Iterator[Hypothesis]:
    """A card that no turn has used was in a hand when it was first seen, or was on its way."""
    deal, melded = hypothesis.deal, hypothesis.melded_among(TableCards.of(event))
    freed = None if melded else without_stray(hypothesis, event)
    if hypothesis.gathering or hypothesis.shows(event.card_id):
        yield hypothesis
    elif (
        melded
        and (hypothesis.is_out or deal.rules.copies(event.card) > 1)
        and is_among_loose_cards(event, deal)
    ):
        yield from after_laid(hypothesis, event)  # it may only share its name with a card that lies covered
    elif freed is None:
        yield hypothesis
    elif not hypothesis.is_out:
        yield hypothesis.paying(
            prices.WEAK_PHANTOM if event.weak or not event.sides else prices.IDLE_REACH + prices.STRAY
        )
        yield from after_laid(freed, event)
    elif (deal.all_melded | deal.all_buried).isdisjoint(card for card, _ in event.guesses):
        yield with_shown(hypothesis, event, event.card, 0.0)
        if freed is not hypothesis:
            yield from after_laid(freed, event)
    else:
        yield hypothesis


def _no_new_card(hypothesis: Hypothesis, event: Laid) -> float:
    """The cost of a reading that is nothing new: no card, a discard that has turned up, or a melded card."""
    deal, has_twins = hypothesis.deal, hypothesis.deal.rules.copies(event.card) > 1
    if event.weak:
        return prices.WEAK_PHANTOM
    if has_twins and came_with(
        event, tuple(each for each in hypothesis.shown if each.sides == event.sides != ())
    ):
        return prices.PHANTOM
    if (hypothesis.gathering or hypothesis.has_whole_count) and any(
        place.card == event.card for place in deal.pile
    ):
        return prices.WEAK_PHANTOM
    own = [meld for meld in deal.melds if event.card in meld.cards]
    if not (has_twins and own):
        return prices.PHANTOM
    beside = any(not event.touches.names.isdisjoint(meld.cards) for meld in own)
    return _SEEN_AGAIN if beside else _TWIN_SEEN_AGAIN


def _in_a_fan(hypothesis: Hypothesis, event: Laid) -> Iterator[Hypothesis]:
    """Held cards that were let through must still not be named. They come in a bunch, and are one mistake."""
    fewest = _FEWEST_IN_A_FAN if event.sides else _FEWEST_IN_AN_ARMLESS_FAN
    in_a_bunch = len(event.touches.names - hypothesis.melded_among(event.touches)) >= fewest - 1
    if came_with(event, hypothesis.fan):
        yield replace(hypothesis.passing(event), fan=(*hypothesis.fan, event))
    elif in_a_bunch and not (hypothesis.open and came_with(event, hypothesis.open.laid)):
        yield replace(hypothesis.passing(event, _FAN_BY_ARM if event.sides else _FAN), fan=(event,))


def came_with(event: Laid, others: Iterable[Laid | NewTop]) -> bool:
    at_once = (other for other in others if abs(event.seconds - other.seconds) < tuning.AT_ONCE_SECONDS)
    return any(other.card_id in event.touches.ids for other in at_once)


def _has_room(deal: Deal, draft: TurnDraft) -> bool:
    """Whether a turn may take another card: its player has one, and it is not a jumble already."""
    play = play_of(deal, draft)
    jumble = len(play.loose) + sum(len(meld) for meld in play.melds if meld in play.illegal)
    most = _MOST_UNEXPLAINED + SHORTEST_MELD * deal.rules.many_melds_a_turn
    return len(draft.laid) - len(play.swaps) <= deal.held[draft.seat] + 1 and jumble < most


def _side_cost(hypothesis: Hypothesis, draft: TurnDraft, event: Laid) -> float:
    """Cards laid at one go share one arm, so they are one witness."""
    together = bool(draft.laid) and draft.laid[-1].sides == event.sides
    if together or not event.sides:
        return 0.0
    # An arm that reaches sideways comes in away from its seat, and tells only if another seat fits better.
    fits = [hypothesis.seats.cost(seat, event.sides) for seat in range(hypothesis.deal.seats)]
    return min(prices.PASSED_ACROSS, fits[draft.seat] - min(fits))


def _added_to_earlier_turns(hypothesis: Hypothesis, event: Laid) -> Iterator[Hypothesis]:
    for position in reversed(range(len(hypothesis.steps))):
        step = hypothesis.steps[position]
        draft = step.cause
        if not isinstance(draft, TurnDraft) or draft.closed is None:
            continue
        unexplained = {*step.play.loose, *(card for group in step.play.illegal for card in group)}
        if len(unexplained) >= _MOST_UNEXPLAINED and not event.touches.names & unexplained:
            continue
        hidden = event.hidden_since < draft.closed and len(hypothesis.steps) - position <= 4
        if event.touches.names & unexplained or hidden:
            cost = _HIDDEN_CARD * (not (hidden and came_with(event, draft.laid)))  # a meld is hidden as one
        elif position == len(hypothesis.steps) - 1:
            soon = event.seconds - draft.closed < tuning.AFTERTHOUGHT_SECONDS
            cost = (prices.LATE_CARD if soon else _VERY_LATE_CARD) + prices.IDLE_REACH * bool(hypothesis.open)
        else:
            continue
        if hypothesis.is_out and not (
            event.touches.names & unexplained or hypothesis.melded_among(event.touches)
        ):
            continue
        amended = replace(draft, laid=(*draft.laid, event))
        paid = hypothesis.paying(cost + _side_cost(hypothesis, draft, event))
        told = paid.rewritten(position, amended).having_taken(event.card, draft.seat)
        yield told.drafting(None) if told.is_out else told
        if event.touches.names & unexplained:
            ended = ended_earlier(paid, position, amended)
            yield from (each.having_taken(event.card, draft.seat) for each in ended)
