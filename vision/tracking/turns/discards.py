"""What a change on top of the pile may mean: a discard, a card taken, or a reshuffle."""

from collections.abc import Iterator
from dataclasses import replace

from scorekeeper.rules.cards import Card
from scorekeeper.rules.events import DrawnFrom, Reshuffled
from scorekeeper.rules.house_rules import EmptyStock
from vision.tracking.table.acts import (
    NewTop,
    NoTop,
)
from vision.tracking.turns import costs
from vision.tracking.turns.endings import being_gathered, shown_by_winner, with_shown
from vision.tracking.turns.knocks import after_face_down, with_late_discard
from vision.tracking.turns.steps import Draft
from vision.tracking.turns.story import Story
from vision.tracking.turns.turn_taking import new_turns, possible_turns, stock_draw, with_hidden_discard

NEARLY_EMPTY_STOCK = 2


def after_new_top(story: Story, act: NewTop) -> Iterator[Story]:
    yield story.paying(min(costs.WEAK_PHANTOM if act.weak else costs.PHANTOM, act.held_nats or costs.PHANTOM))
    for card, nats in act.guesses:
        told = story.paying(nats)
        depth = next((depth for depth, place in enumerate(reversed(story.pile)) if place.card == card), None)
        if story.is_out:
            if story.swept or depth is not None or card in story.used_up:
                yield told
            elif story.gathering:
                yield told.paying(costs.PLAY_WHILE_GATHERING * all(card != each.card for each in story.shown))
            if story.ends_by_knocking and depth is None and not story.gathering:
                yield from with_late_discard(told, card)
            if not story.gathering and card not in story.used_up:
                yield with_shown(told, act, card, costs.TOSSED_ON_PILE + shown_by_winner(told, act))
        else:
            yield from _reshuffles(told, act, card, depth)
            if depth == 0:
                yield replace(told, gathering=False)
                if not (act.on_old_top and story.deal.rules.copies(card) > 1):
                    continue
            elif depth is None and not act.on_old_top and (named := told.having_uncovered(card)):
                yield from _takes(named, act.seconds, act.sides, 1)
            elif depth is not None or not act.moved:
                cost = costs.NUDGED * act.moved + costs.IMPOSSIBLE * act.on_old_top
                yield from _takes(told.paying(cost + (depth is None)), act.seconds, act.sides, depth or 1)
        if card in story.used_up:
            yield told.paying(costs.FOUL)
        else:
            in_its_place = costs.FOUL if story.deal.rules.copies(card) == 1 else costs.TWIN_IN_PLACE
            yield from _discards(told.paying(in_its_place * (depth is not None and not act.moved)), act, card)


def _reshuffles(story: Story, act: NewTop, card: Card, depth: int | None) -> Iterator[Story]:
    deal = story.deal
    if act.on_old_top or len(deal.pile) < 4 or not (story.gathering or act.moved):
        return
    cost = 0.0 if story.gathering else costs.UNSEEN_RESHUFFLE + costs.IDLE_REACH * bool(story.open)
    cost += costs.EARLY_RESHUFFLE * (deal.stock[0] > NEARLY_EMPTY_STOCK)
    cost += costs.OVERRULED * (deal.rules.empty_stock is EmptyStock.END_HAND)
    if depth is None:
        cost += costs.NUDGED if any(place.card is None for place in deal.pile) else costs.FOUL
    if depth == 0:
        cost += costs.IDLE_REACH * (deal.stock[0] > 0)
    if story.open and story.open.laid:
        story = with_hidden_discard(story, act.seconds) or story
    if not story.is_out:
        yield story.then(Reshuffled(card), cost)


def _takes(story: Story, seconds: float, sides: tuple[float, ...], count: int) -> Iterator[Story]:
    """The top `count` cards of the pile are gone. All but one must have been taken earlier, unseen."""
    for place in story.pile[-count:-1]:
        story = story.having_taken_that_one(place.card, None)
    draft, last = story.open, story.last_turn
    if draft and draft.drew is not DrawnFrom.DISCARD:
        cost = costs.IDLE_REACH * (draft.drew is DrawnFrom.STOCK) + costs.LATE_CARD * bool(
            draft.laid and sides
        )
        yield story.crediting(replace(draft, drew=DrawnFrom.DISCARD, at_pile=False), sides, cost)
    if draft is None or draft.drew is DrawnFrom.DISCARD:
        for before, new in new_turns(story, seconds, sides):
            yield before.crediting(
                replace(new, drew=DrawnFrom.DISCARD),
                sides,
                costs.IDLE_REACH * (before.deal.pile != story.deal.pile),
            )
    if story.ends_by_knocking and story.deal.opening and not story.steps:
        cost = costs.UPCARD_PASSED + costs.IDLE_REACH * bool(draft)
        yield story.crediting(Draft(story.deal.dealer, seconds, DrawnFrom.DISCARD), sides, cost)
    if last and last.closed is not None and not (draft and (draft.laid or draft.drew is DrawnFrom.DISCARD)):
        late = seconds - last.closed > costs.AFTERTHOUGHT_SECONDS
        again = story.reopened()
        assert again.open
        yield again.crediting(
            again.open, sides, costs.TAKEN_BACK * (1 + late) + costs.IDLE_REACH * bool(draft)
        )


def _discards(story: Story, act: NewTop, card: Card) -> Iterator[Story]:
    draft, last = story.open, story.last_turn
    if draft and draft.drew is DrawnFrom.DISCARD and card == story.deal.top_discard:
        yield story.crediting(replace(draft, drew=DrawnFrom.UNSEEN, at_pile=False), act.sides, costs.PUT_BACK)
    for before, turn in possible_turns(story, act.seconds, act.sides):
        yield discarding(before, turn, act, card)
    if draft and (draft.laid or (draft.drew is DrawnFrom.DISCARD and story.deal.top_discard)):
        return
    if last and last.closed is not None and (last.discard is None or not act.on_old_top):
        # The last turn's discard is seen late, or was swapped out of sight.
        late = act.seconds - last.closed > costs.AFTERTHOUGHT_SECONDS
        again = story.reopened().paying(
            costs.TAKEN_BACK_UNSEEN + costs.TAKEN_BACK * late if last.discard else 0.5
        )
        assert again.open
        yield discarding(again, again.open, act, card)
    elif not story.steps and story.pile and story.deal.top_discard is None:
        yield story.drafting(None, story.seats.cost((story.deal.turn - 1) % story.deal.seats, act.sides))


def discarding(story: Story, draft: Draft, act: NewTop, card: Card) -> Story:
    cost = costs.HASTY_TURN * (act.seconds - draft.opened < costs.HASTY_SECONDS - 0.01)
    if (
        not story.open
        and story.last_turn
        and act.seconds - (story.last_turn.closed or 0) < costs.HASTY_SECONDS
    ):
        cost += costs.HASTY_TURN * bool(story.last_turn.discard)
    never_hidden = draft.drew is DrawnFrom.STOCK and not draft.at_pile
    if never_hidden or (act.on_old_top and draft.drew is not DrawnFrom.DISCARD):
        draft = replace(draft, drew=stock_draw(story), left_top=story.deal.top_discard is not None)
    story = story.crediting(draft, act.sides, cost).having_taken(card, draft.seat)
    assert story.open
    others = tuple(other for other, nats in act.guesses if other != card and nats <= costs.CLOSE_CALL)
    closed = replace(story.open, closed=act.seconds, discard=card, discarded=True)
    return story.then(replace(closed, glimpsed=act.weak, other_names=others))


def after_no_top(story: Story, act: NoTop) -> Iterator[Story]:
    if story.is_out or not story.pile:
        yield being_gathered(story) if len(story.pile) > 1 and not act.face_down else story
        return
    yield story.paying(costs.FOUL)
    if act.face_down and story.ends_by_knocking:
        yield from after_face_down(story, act)
    elif act.face_down and story.open:
        ended = story.then(replace(story.open, closed=act.seconds, discarded=True))
        yield ended if ended.is_out else ended.paying(costs.FOUL)
    elif not act.face_down and len(story.pile) <= 3:
        yield from _takes(story, act.seconds, act.sides, len(story.pile))
    if len(story.pile) > 1:
        early = story.deal.stock[0] > NEARLY_EMPTY_STOCK
        yield replace(story.paying(costs.EARLY_GATHERING * early), gathering=True)
