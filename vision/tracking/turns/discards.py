"""What a change on top of the pile may mean: a discard, a card taken, or a reshuffle."""

from collections.abc import Iterator
from dataclasses import replace

from scorekeeper.rules.cards import Card
from scorekeeper.rules.events import DrawnFrom, Reshuffled
from scorekeeper.rules.house_rules import EmptyStock
from vision.tracking.table import tuning
from vision.tracking.table.events import (
    NameSource,
    NewTop,
    NoTop,
)
from vision.tracking.turns import prices
from vision.tracking.turns.endings import being_gathered, shown_by_winner, with_shown
from vision.tracking.turns.gin import after_face_down, upcard_passed, with_late_discard
from vision.tracking.turns.hypothesis import Hypothesis
from vision.tracking.turns.steps import TurnDraft
from vision.tracking.turns.turn_taking import new_turns, possible_turns, stock_draw, with_hidden_discard

_TAKEN_BACK = prices.UNCOMMON
"""A player takes back their own discard."""

_PUT_BACK = prices.UNCOMMON
"""A player picks up the top discard, and puts it back."""

_NUDGED = prices.UNCOMMON
"""A buried card comes into view in another place than where it was covered."""

_TAKEN_BACK_UNSEEN = prices.RARE
"""A discard was swapped for another out of sight."""

_PLAY_WHILE_GATHERING = prices.COMMON
"""What looks like a discard comes while the cards are being gathered."""

_EARLY_RESHUFFLE = prices.NEARLY_IMPOSSIBLE
"""The pile is reshuffled though the stock should have cards."""

_UNSEEN_RESHUFFLE = prices.RARE
"""The pile is reshuffled, and was not seen to be picked up."""

_EARLY_GATHERING = prices.UNCOMMON
"""The pile is picked up though the stock should have cards."""

_TOSSED_ON_PILE = prices.UNCOMMON
"""A loser's card lands on the pile."""

_TWIN_IN_PLACE = prices.UNCOMMON
"""A discard lands just where its twin lies buried."""


NEARLY_EMPTY_STOCK = 2


def after_new_top(hypothesis: Hypothesis, event: NewTop) -> Iterator[Hypothesis]:
    yield _passed_over(hypothesis, event)
    for card, nats in event.guesses:
        told = hypothesis.paying(nats)
        depth = next(
            (depth for depth, place in enumerate(reversed(hypothesis.pile)) if place.card == card), None
        )
        if hypothesis.is_out:
            if hypothesis.swept or depth is not None or card in hypothesis.used_up:
                yield told
            elif hypothesis.gathering:
                yield told.paying(_PLAY_WHILE_GATHERING * all(card != each.card for each in hypothesis.shown))
            if hypothesis.ends_by_knocking and depth is None and not hypothesis.gathering:
                yield from with_late_discard(told, card)
            if not hypothesis.gathering and card not in hypothesis.used_up:
                yield with_shown(told, event, card, _TOSSED_ON_PILE + shown_by_winner(told, event))
        else:
            yield from _reshuffles(told, event, card, depth)
            if depth == 0:
                yield replace(told, gathering=False)
                if not (event.on_old_top and hypothesis.deal.rules.copies(card) > 1):
                    continue
            elif depth is None and not event.on_old_top and (named := told.having_uncovered(card)):
                yield from _takes(named, event.seconds, event.sides, 1)
            elif depth is not None or not event.moved:
                cost = _NUDGED * event.moved + prices.IMPOSSIBLE * event.on_old_top
                yield from _takes(told.paying(cost + (depth is None)), event.seconds, event.sides, depth or 1)
        if card in hypothesis.used_up:
            yield told.paying(prices.FOUL)
        else:
            in_its_place = prices.FOUL if hypothesis.deal.rules.copies(card) == 1 else _TWIN_IN_PLACE
            yield from _discards(
                told.paying(in_its_place * (depth is not None and not event.moved)), event, card
            )


def _passed_over(hypothesis: Hypothesis, event: NewTop) -> Hypothesis:
    """The card is no card, or is in a hand."""
    cost = min(prices.WEAK_PHANTOM if event.weak else prices.PHANTOM, event.held_nats or prices.PHANTOM)
    draft = hypothesis.open
    if cost == prices.PHANTOM and draft and draft.laid:
        draft = replace(draft, overdue=True)
    return hypothesis.drafting(draft, cost)


def _reshuffles(hypothesis: Hypothesis, event: NewTop, card: Card, depth: int | None) -> Iterator[Hypothesis]:
    deal = hypothesis.deal
    if event.on_old_top or len(deal.pile) < 4 or not (hypothesis.gathering or event.moved):
        return
    cost = 0.0 if hypothesis.gathering else _UNSEEN_RESHUFFLE + prices.IDLE_REACH * bool(hypothesis.open)
    cost += _EARLY_RESHUFFLE * (deal.stock[0] > NEARLY_EMPTY_STOCK)
    cost += prices.OVERRULED * (deal.rules.empty_stock is EmptyStock.END_HAND)
    if depth is None:
        cost += _NUDGED if any(place.card is None for place in deal.pile) else prices.FOUL
    if depth == 0:
        cost += prices.IDLE_REACH * (deal.stock[0] > 0)
    if hypothesis.open and hypothesis.open.laid:
        hypothesis = with_hidden_discard(hypothesis, event.seconds) or hypothesis
    if not hypothesis.is_out:
        yield hypothesis.then(Reshuffled(card), cost)


def _takes(
    hypothesis: Hypothesis, seconds: float, sides: tuple[float, ...], count: int
) -> Iterator[Hypothesis]:
    """The top `count` cards of the pile are gone. All but one must have been taken earlier, unseen."""
    for place in hypothesis.pile[-count:-1]:
        hypothesis = hypothesis.having_taken_that_one(place.card, None)
    draft = hypothesis.open
    if draft and draft.drew is not DrawnFrom.DISCARD:
        cost = prices.IDLE_REACH * (draft.drew is DrawnFrom.STOCK) + prices.LATE_CARD * bool(
            draft.laid and sides
        )
        yield hypothesis.crediting(replace(draft, drew=DrawnFrom.DISCARD, at_pile=False), sides, cost)
    if draft is None or draft.drew is DrawnFrom.DISCARD:
        for before, new in new_turns(hypothesis, seconds, sides):
            yield before.crediting(
                replace(new, drew=DrawnFrom.DISCARD),
                sides,
                prices.IDLE_REACH * (before.deal.pile != hypothesis.deal.pile),
            )
    yield from upcard_passed(hypothesis, seconds, sides)
    yield from taken_back(hypothesis, seconds, sides)


def taken_back(hypothesis: Hypothesis, seconds: float, sides: tuple[float, ...]) -> Iterator[Hypothesis]:
    """The last turn's player has picked their discard up again, and their turn goes on."""
    draft, last = hypothesis.open, hypothesis.last_turn
    if last and last.closed is not None and not (draft and (draft.laid or draft.drew is DrawnFrom.DISCARD)):
        late = seconds - last.closed > tuning.AFTERTHOUGHT_SECONDS
        again = hypothesis.reopened()
        assert again.open
        yield again.crediting(again.open, sides, _TAKEN_BACK * (1 + late) + prices.IDLE_REACH * bool(draft))


def _discards(hypothesis: Hypothesis, event: NewTop, card: Card) -> Iterator[Hypothesis]:
    draft, last = hypothesis.open, hypothesis.last_turn
    if draft and draft.drew is DrawnFrom.DISCARD and card == hypothesis.deal.top_discard:
        yield hypothesis.crediting(
            replace(draft, drew=DrawnFrom.UNSEEN, at_pile=False), event.sides, _PUT_BACK
        )
    for before, turn in possible_turns(hypothesis, event.seconds, event.sides):
        yield discarding(before, turn, event, card)
    if draft and (draft.laid or (draft.drew is DrawnFrom.DISCARD and hypothesis.deal.top_discard)):
        return
    if last and last.closed is not None and (last.discard is None or not event.on_old_top):
        # The last turn's discard is seen late, or was swapped out of sight.
        late = event.seconds - last.closed > tuning.AFTERTHOUGHT_SECONDS
        again = hypothesis.reopened().paying(_TAKEN_BACK_UNSEEN + _TAKEN_BACK * late if last.discard else 0.5)
        assert again.open
        yield discarding(again, again.open, event, card)
    elif not hypothesis.steps and hypothesis.pile and hypothesis.deal.top_discard is None:
        yield hypothesis.drafting(
            None, hypothesis.seats.cost((hypothesis.deal.turn - 1) % hypothesis.deal.seats, event.sides)
        )


def discarding(hypothesis: Hypothesis, draft: TurnDraft, event: NewTop, card: Card) -> Hypothesis:
    cost = prices.HASTY_TURN * (event.seconds - draft.opened < tuning.HASTY_SECONDS - 0.01)
    if (
        not hypothesis.open
        and hypothesis.last_turn
        and event.seconds - (hypothesis.last_turn.closed or 0) < tuning.HASTY_SECONDS
    ):
        cost += prices.HASTY_TURN * bool(hypothesis.last_turn.discard)
    never_hidden = draft.drew is DrawnFrom.STOCK and not draft.at_pile
    if never_hidden or (event.on_old_top and draft.drew is not DrawnFrom.DISCARD):
        draft = replace(draft, drew=stock_draw(hypothesis), left_top=hypothesis.deal.top_discard is not None)
    hypothesis = hypothesis.crediting(draft, event.sides, cost).having_taken(card, draft.seat)
    assert hypothesis.open
    others = tuple(other for other, nats in event.guesses if other != card and nats <= prices.CLOSE_CALL)
    closed = replace(hypothesis.open, closed=event.seconds, discard=card, discarded=True)
    unread = event.naming is NameSource.CLASHING and card != event.card
    return hypothesis.then(replace(closed, glimpsed=event.weak, unread=unread, other_names=others))


def after_no_top(hypothesis: Hypothesis, event: NoTop) -> Iterator[Hypothesis]:
    if hypothesis.is_out or not hypothesis.pile:
        yield being_gathered(hypothesis) if len(hypothesis.pile) > 1 and not event.face_down else hypothesis
        return
    yield hypothesis.paying(prices.FOUL)
    if event.face_down and hypothesis.ends_by_knocking:
        yield from after_face_down(hypothesis, event)
    elif event.face_down and hypothesis.open:
        ended = hypothesis.then(replace(hypothesis.open, closed=event.seconds, discarded=True))
        yield ended if ended.is_out else ended.paying(prices.FOUL)
    elif not event.face_down and len(hypothesis.pile) <= 3:
        yield from _takes(hypothesis, event.seconds, event.sides, len(hypothesis.pile))
    if len(hypothesis.pile) > 1:
        early = hypothesis.deal.stock[0] > NEARLY_EMPTY_STOCK
        yield replace(hypothesis.paying(_EARLY_GATHERING * early), gathering=True)
