"""The end of a hand: going out unnoticed, the losers' cards, and gathering up."""

from collections.abc import Iterator
from dataclasses import replace

from scorekeeper.rules.cards import Card
from scorekeeper.rules.deal import Deal
from scorekeeper.rules.events import Resync
from scorekeeper.rules.house_rules import EmptyStock
from scorekeeper.rules.melds import meld_problem
from vision.tracking.table.events import (
    Laid,
    NewTop,
    Pushed,
    Swept,
)
from vision.tracking.turns import prices
from vision.tracking.turns.hypothesis import Hypothesis
from vision.tracking.turns.inputs import Ended
from vision.tracking.turns.steps import TurnDraft, play_of

_SWEPT_UNFINISHED = 2 * prices.NEARLY_IMPOSSIBLE
"""A table with melds is swept up though nobody has gone out."""

_OTHER_WINNER = prices.RARE
"""The turns are right though the players name another winner, as the names were at the wrong seats."""


_MOST_MISSED_CARDS = 5


def being_gathered(hypothesis: Hypothesis) -> Hypothesis:
    """Once the losers have shown cards, moving the pile or the melds turns up cards that nobody held."""
    return replace(hypothesis, gathering=True) if hypothesis.is_out and hypothesis.shown else hypothesis


def after_pushing(hypothesis: Hypothesis, event: Pushed) -> Hypothesis:
    """If a doubtful reading fills the count, a loser may only be spreading a hand to show its last card."""
    whole = sum(not each.weak for each in hypothesis.shown) >= hypothesis.cards_to_show
    gathered = whole or len(hypothesis.melded_among(event.cards)) > 2
    return being_gathered(hypothesis) if gathered else hypothesis


def after_sweeping(hypothesis: Hypothesis, event: Swept) -> Iterator[Hypothesis]:
    for told in (hypothesis, *(() if hypothesis.is_out else unnoticed_endings(hypothesis, event.seconds))):
        unseen = told.cards_to_show - len(told.shown)
        cost = prices.SURPLUS_CARD * min(max(unseen, 0), 2) if told.is_out else _SWEPT_UNFINISHED
        # With no meld on the table, it was a misdeal.
        due = told.is_out or (told.deal.melds and not _stock_may_be_spent(told.deal))
        yield replace(told, gathering=True, swept=True, paid=told.paid + cost * bool(due))


def _stock_may_be_spent(deal: Deal) -> bool:
    return deal.rules.empty_stock is EmptyStock.END_HAND and not deal.stock[0]


def unnoticed_endings(hypothesis: Hypothesis, seconds: float) -> Iterator[Hypothesis]:
    """The hypotheses in which somebody has gone out already, though that was not plain at the time."""
    if hypothesis.ends_by_knocking:
        return
    draft, last = hypothesis.open, hypothesis.last_turn
    ending = draft and (draft.laid or draft.at_pile)
    if draft and ending and hypothesis.deal.held[draft.seat] - hypothesis.play.tabled <= _MOST_MISSED_CARDS:
        cost = prices.HIDDEN_DISCARD if draft.at_pile else prices.MISSED_DISCARD
        yield hypothesis.then(replace(draft, closed=seconds, discarded=True, goes_out=True), cost)
    if last and hypothesis.deal.held[last.seat] <= _MOST_MISSED_CARDS and not (draft and draft.laid):
        yield hypothesis.drafting(None).rewritten(len(hypothesis.steps) - 1, replace(last, goes_out=True))


def ended_earlier(hypothesis: Hypothesis, position: int, draft: TurnDraft) -> Iterator[Hypothesis]:
    """A card has come to light that makes an earlier turn this draft. If its player then went out with it,
    the cards that seemed to be played since are the losers'."""
    later = [*(step.cause for step in hypothesis.steps[position + 1 :]), *filter(None, [hypothesis.open])]
    turns = [each for each in later if isinstance(each, TurnDraft) and not each.discard]
    deal = hypothesis.steps[position - 1].deal if position else hypothesis.start
    left = deal.held[draft.seat] + 1 - play_of(deal, draft).tabled
    if len(turns) < len(later) or left > 1:
        return
    refund = sum(step.cost for step in hypothesis.steps[position + 1 :])
    steps, paid = hypothesis.steps[: position + 1], hypothesis.paid - refund
    told = replace(hypothesis, steps=steps, open=None, shown=(), paid=paid).rewritten(
        position, replace(draft, discarded=left > 0 or draft.discard is not None)
    )
    for event in (*(event for turn in turns for event in turn.laid), *hypothesis.shown):
        told = with_shown(told, event, event.card, 0.0)
    if told.is_out:
        yield told


def after_ended(hypothesis: Hypothesis, event: Ended) -> Iterator[Hypothesis]:
    """The winner may still be laying cards, or be about to discard."""
    hypothesis = replace(hypothesis, called=True)
    if hypothesis.is_out:
        yield hypothesis.paying(_OTHER_WINNER * (hypothesis.deal.winner != event.winner))
        return
    if hypothesis.open and hypothesis.open.seat == event.winner:
        yield hypothesis.drafting(replace(hypothesis.open, goes_out=True))
    elif not hypothesis.open and hypothesis.deal.turn == event.winner:
        yield hypothesis.drafting(TurnDraft(event.winner, event.seconds, goes_out=True), prices.UNSEEN_DRAW)
    yield as_ended(hypothesis, event)


def as_ended(hypothesis: Hypothesis, event: Ended) -> Hypothesis:
    """The hypothesis with the winner out, whatever it had. Cards that others were laying are the losers'."""
    draft, last = hypothesis.open, hypothesis.last_turn
    if hypothesis.is_out:
        return hypothesis
    if draft and draft.seat == event.winner:
        discarded = hypothesis.play.tabled <= hypothesis.deal.held[draft.seat]
        return hypothesis.then(replace(draft, closed=event.seconds, discarded=discarded, goes_out=True))
    if last and last.seat == event.winner:
        hypothesis = hypothesis.drafting(None).rewritten(
            len(hypothesis.steps) - 1, replace(last, goes_out=True)
        )
    else:
        supposed = TurnDraft(event.winner, event.seconds, closed=event.seconds, discarded=True, goes_out=True)
        hypothesis = hypothesis.then(Resync(turn=event.winner)).then(supposed, prices.MISSED_TURN)
    for laid in draft.laid if draft else ():
        hypothesis = with_shown(hypothesis, laid, laid.card, 0.0)
    return hypothesis


def shown_by_winner(hypothesis: Hypothesis, event: Laid | NewTop) -> float:
    """The cost of a loser's card that the winner's arm laid. Cards laid at one go are one witness."""
    winner = hypothesis.deal.winner
    if winner is None or hypothesis.ends_by_knocking:
        return 0.0
    if not event.sides or any(other.sides == event.sides for other in hypothesis.shown):
        return 0.0
    losers = min(
        hypothesis.seats.cost(seat, event.sides) for seat in range(hypothesis.deal.seats) if seat != winner
    )
    return min(prices.PASSED_ACROSS, max(0.0, losers - hypothesis.seats.cost(winner, event.sides)))


def lies_as_lay_off(event: Laid, hypothesis: Hypothesis) -> bool:
    """Whether a card lies on a meld that it fits, and not among other loose cards."""
    deal, melded = hypothesis.deal, hypothesis.melded_among(event.overlaps)
    under = (meld for meld in deal.melds if not melded.isdisjoint(meld.cards))
    fits = any(not meld_problem([*meld.cards, event.card], deal.rules) for meld in under)
    return fits and len(event.overlaps.names - melded) < 2


def with_shown(hypothesis: Hypothesis, event: Laid | NewTop, card: Card, cost: float) -> Hypothesis:
    if card in hypothesis.deal.count.cards or any(
        other.card == card and NewTop in (type(event), type(other)) for other in hypothesis.shown
    ):
        return hypothesis
    copies = sum(other.card == card for other in hypothesis.shown)
    if hypothesis.has_whole_count and copies >= hypothesis.deal.rules.copies(card):
        return hypothesis  # it is being gathered up
    if isinstance(event, Laid) and lies_as_lay_off(event, hypothesis):
        cost += prices.SHOWN_ON_MELD
    told = hypothesis.having_taken(card, None)
    return replace(told, shown=(*hypothesis.shown, event), paid=told.paid + cost)
