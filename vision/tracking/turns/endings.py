"""The end of a hand: going out unnoticed, the losers' cards, and gathering up."""

from collections.abc import Iterator
from dataclasses import replace

from scorekeeper.rules.cards import Card
from scorekeeper.rules.deal import Deal
from scorekeeper.rules.events import Resync
from scorekeeper.rules.house_rules import EmptyStock
from scorekeeper.rules.melds import meld_problem
from vision.tracking.table.acts import (
    Laid,
    NewTop,
    Pushed,
    Swept,
)
from vision.tracking.turns import costs
from vision.tracking.turns.happenings import Ended
from vision.tracking.turns.steps import Draft
from vision.tracking.turns.story import Story

_MOST_MISSED_CARDS = 5


def being_gathered(story: Story) -> Story:
    """Once the losers have shown cards, moving the pile or the melds turns up cards that nobody held."""
    return replace(story, gathering=True) if story.is_out and story.shown else story


def after_pushing(story: Story, act: Pushed) -> Story:
    complete = len(story.shown) + len(story.deal.count.cards) >= sum(story.deal.held)
    return being_gathered(story) if complete or len(story.melded_among(act.cards)) > 2 else story


def after_sweeping(story: Story, act: Swept) -> Iterator[Story]:
    for told in (story, *(() if story.is_out else unnoticed_endings(story, act.seconds))):
        unseen = sum(told.deal.held) - len(told.shown) - len(told.deal.count.cards)
        cost = costs.SURPLUS_CARD * min(max(unseen, 0), 2) if told.is_out else costs.SWEPT_UNFINISHED
        # With no meld on the table, it was a misdeal.
        due = told.is_out or (told.deal.melds and not _stock_may_be_spent(told.deal))
        yield replace(told, gathering=True, swept=True, paid=told.paid + cost * bool(due))


def _stock_may_be_spent(deal: Deal) -> bool:
    return deal.rules.empty_stock is EmptyStock.END_HAND and not deal.stock[0]


def unnoticed_endings(story: Story, seconds: float) -> Iterator[Story]:
    """The stories in which somebody has gone out already, though that was not plain at the time."""
    if story.ends_by_knocking:
        return
    draft, last = story.open, story.last_turn
    ending = draft and (draft.laid or draft.at_pile)
    if draft and ending and story.deal.held[draft.seat] - story.play.tabled <= _MOST_MISSED_CARDS:
        cost = costs.HIDDEN_DISCARD if draft.at_pile else costs.MISSED_DISCARD
        yield story.then(replace(draft, closed=seconds, discarded=True, goes_out=True), cost)
    if last and story.deal.held[last.seat] <= _MOST_MISSED_CARDS and not (draft and draft.laid):
        yield story.drafting(None).rewritten(len(story.steps) - 1, replace(last, goes_out=True))


def after_ended(story: Story, act: Ended) -> Iterator[Story]:
    """The winner may still be laying cards, or be about to discard."""
    story = replace(story, called=True)
    if story.is_out:
        yield story.paying(costs.OTHER_WINNER * (story.deal.winner != act.winner))
        return
    if story.open and story.open.seat == act.winner:
        yield story.drafting(replace(story.open, goes_out=True))
    elif not story.open and story.deal.turn == act.winner:
        yield story.drafting(Draft(act.winner, act.seconds, goes_out=True), costs.UNSEEN_DRAW)
    yield as_ended(story, act)


def as_ended(story: Story, act: Ended) -> Story:
    """The story with the winner out, whatever it had. Cards that others were laying are the losers'."""
    draft, last = story.open, story.last_turn
    if story.is_out:
        return story
    if draft and draft.seat == act.winner:
        discarded = story.play.tabled <= story.deal.held[draft.seat]
        return story.then(replace(draft, closed=act.seconds, discarded=discarded, goes_out=True))
    if last and last.seat == act.winner:
        story = story.drafting(None).rewritten(len(story.steps) - 1, replace(last, goes_out=True))
    else:
        supposed = Draft(act.winner, act.seconds, closed=act.seconds, discarded=True, goes_out=True)
        story = story.then(Resync(turn=act.winner)).then(supposed, costs.MISSED_TURN)
    for laid in draft.laid if draft else ():
        story = with_shown(story, laid, laid.card, 0.0)
    return story


def shown_by_winner(story: Story, act: Laid | NewTop) -> float:
    """The cost of a loser's card that the winner's arm laid. Cards laid at one go are one witness."""
    winner = story.deal.winner
    if winner is None or story.ends_by_knocking:
        return 0.0
    if not act.sides or any(other.sides == act.sides for other in story.shown):
        return 0.0
    losers = min(story.seats.cost(seat, act.sides) for seat in range(story.deal.seats) if seat != winner)
    return min(costs.PASSED_ACROSS, max(0.0, losers - story.seats.cost(winner, act.sides)))


def lies_as_lay_off(act: Laid, story: Story) -> bool:
    """Whether a card lies on a meld that it fits, and not among other loose cards."""
    deal, melded = story.deal, story.melded_among(act.overlaps)
    under = (meld for meld in deal.melds if not melded.isdisjoint(meld.cards))
    fits = any(not meld_problem([*meld.cards, act.card], deal.rules) for meld in under)
    return fits and len(act.overlaps.names - melded) < 2


def with_shown(story: Story, act: Laid | NewTop, card: Card, cost: float) -> Story:
    if card in story.deal.count.cards or any(
        other.card == card and NewTop in (type(act), type(other)) for other in story.shown
    ):
        return story
    all_shown = len(story.shown) >= sum(story.deal.held)
    if all_shown and sum(other.card == card for other in story.shown) >= story.deal.rules.copies(card):
        return story  # it is being gathered up
    if isinstance(act, Laid) and lies_as_lay_off(act, story):
        cost += costs.SHOWN_ON_MELD
    told = story.having_taken(card, None)
    return replace(told, shown=(*story.shown, act), paid=told.paid + cost)
