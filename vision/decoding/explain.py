"""Every way in which a story can go on to account for the next act."""

from collections.abc import Iterator
from dataclasses import replace
from typing import assert_never

from scorekeeper.cards import Card
from scorekeeper.deal import Deal
from scorekeeper.events import Reshuffled, Resync, Source
from vision.decoding import costs
from vision.decoding.doubts import Doubt
from vision.decoding.plays import lies_as_lay_off
from vision.decoding.steps import Draft, play_of
from vision.decoding.story import Story
from vision.decoding.withdrawals import after_gone, after_return
from vision.table.acts import (
    Act,
    Gone,
    Laid,
    Naming,
    NewTop,
    NoTop,
    PileHidden,
    PileMoved,
    Pushed,
    Reach,
    Swept,
)

NEARLY_EMPTY_STOCK = 2
_MOST_UNEXPLAINED = 5
_MOST_MISSED_CARDS = 5


def continuations(story: Story, act: Act) -> Iterator[Story]:
    match act:
        case Reach():
            return _after_reach(story, act)
        case NewTop():
            return _after_new_top(story, act)
        case NoTop():
            return _after_no_top(story, act)
        case Laid():
            return _after_laid(story, act)
        case Gone():
            return after_gone(story, act)
        case Pushed():
            return iter([_gathered(story) if _pushed_together(story, act) else story])
        case PileMoved():
            return iter([_gathered(story)])
        case PileHidden():
            return iter([story.drafting(replace(story.open, at_pile=True)) if story.open else story])
        case Swept():
            return _after_sweeping(story, act)
        case _:
            assert_never(act)


def _gathered(story: Story) -> Story:
    """Once the losers have shown cards, moving the pile or the melds turns up cards that nobody held."""
    return replace(story, gathering=True) if story.is_out and story.shown else story


def _pushed_together(story: Story, act: Pushed) -> bool:
    complete = len(story.shown) + len(story.deal.count.cards) >= sum(story.deal.held)
    return complete or len(act.cards.names & story.deal.melded) > 2


def _hidden_discard(story: Story, seconds: float) -> Story | None:
    """The story in which the open turn ended with a discard that nobody saw."""
    if story.open is None:
        return None
    cost = costs.HIDDEN_DISCARD if story.open.at_pile else costs.MISSED_DISCARD
    return story.then(replace(story.open, closed=seconds, discarded=True), cost)


def _new_turns(story: Story, seconds: float, sides: tuple[float, ...]) -> Iterator[tuple[Story, Draft]]:
    """The turns that may begin with an act from these sides, and the story up to each."""
    story = _hidden_discard(story, seconds) or story
    if story.is_out:
        if story.last_turn is None or story.gathering:
            return
        still_in = replace(story.last_turn, goes_out=False, discarded=True)
        story = replace(story, shown=()).rewritten(
            len(story.steps) - 1, still_in, costs.STRAY * len(story.shown)
        )
    deal, seats = story.deal, story.seats
    yield story, Draft(deal.turn, seconds)
    if seats.cost(deal.turn, sides) < 1:
        return
    for seat in range(deal.seats):
        if seat == deal.turn or seats.cost(seat, sides) >= 1:
            continue
        if not story.steps and len(deal.pile) == 1 and not deal.melds:
            if seats.votes[seat]:
                started = story if story.dealer_seen else story.then(Resync(turn=seat))
                yield started.paying(costs.WRONG_STARTER), Draft(seat, seconds, doubts=(Doubt.WRONG_STARTER,))
        elif seats.votes[seat]:
            yield story.paying(costs.OUT_OF_TURN), Draft(seat, seconds)
        if (seat - deal.turn) % deal.seats <= 2 and seats.cost(deal.turn, sides) > 2:
            skipped, no_time = story, _too_soon(story, seconds - costs.HASTY_SECONDS)
            while skipped.deal.turn != seat:
                missed = Draft(
                    skipped.deal.turn, seconds, closed=seconds, discarded=True, doubts=(Doubt.MISSED_TURN,)
                )
                skipped = skipped.then(missed, costs.MISSED_TURN + costs.HASTY_TURN * no_time)
            yield skipped, Draft(seat, seconds)


def _turns(story: Story, seconds: float, sides: tuple[float, ...]) -> Iterator[tuple[Story, Draft]]:
    """The turns that a card played now may be part of: the open one, or one whose draw went unseen."""
    if story.open:
        yield story, story.open
        if sides and story.seats.cost(story.open.seat, sides) < 1:
            return
    for before, draft in _new_turns(story, seconds, sides):
        yield (
            before.paying(costs.UNSEEN_DRAW),
            replace(draft, opened=seconds - costs.HASTY_SECONDS, drew=_unseen_draw(before)),
        )


def _unseen_draw(story: Story) -> Source:
    """A discard that nobody saw, and that is not there now, was taken."""
    return Source.DISCARD if story.last_turn and story.last_turn.discard is None else Source.UNSEEN


def _after_reach(story: Story, act: Reach) -> Iterator[Story]:
    sides, draft = (act.side,), story.open
    if story.gathering:
        yield story.paying(costs.PLAY_AFTER_OUT * (act.to_stock and story.is_out and not story.swept))
        return
    yield story.paying(costs.PLAY_AFTER_OUT * act.to_stock if story.is_out else costs.IDLE_REACH)
    if draft and (misfit := story.seats.cost(draft.seat, sides)) < costs.WRONG_SIDE:
        if not act.to_stock:
            yield story.crediting(replace(draft, at_pile=True), sides)
        elif draft.drew is Source.UNSEEN and not draft.laid:
            yield story.crediting(replace(draft, drew=_stock_draw(story), at_pile=False), sides, 0.5)
        else:
            yield story.crediting(draft, sides, costs.LATE_DRAW if draft.drew is Source.UNSEEN else 1.0)
        if misfit < 0.5 and story.seats.votes[draft.seat] > 1:
            return
    for before, new in _new_turns(story, act.seconds, sides):
        after_hidden = _unseen_draw(before) is Source.DISCARD
        if act.to_stock:
            cost = costs.STOCK_AFTER_HIDDEN * after_hidden + costs.EMPTY_STOCK * (not before.deal.stock[1])
            yield before.crediting(replace(new, drew=_stock_draw(before)), sides, cost)
            if not before.deal.stock[0] and len(before.deal.pile) > 3:
                # Many tables leave the top discard lying, and shuffle the rest.
                refilled = before.then(Reshuffled(before.deal.top_discard), costs.EMPTY_STOCK / 2)
                yield refilled.crediting(replace(new, drew=Source.STOCK), sides)
        else:
            yield before.crediting(
                replace(new, drew=_unseen_draw(before)), sides, 0.0 if after_hidden else 0.7
            )


def _stock_draw(story: Story) -> Source:
    return Source.STOCK if story.deal.stock[1] else Source.UNSEEN


def _after_new_top(story: Story, act: NewTop) -> Iterator[Story]:
    yield story.paying(costs.WEAK_PHANTOM if act.weak else costs.PHANTOM)
    for card, nats in act.guesses:
        told = story.paying(nats)
        depth = next((depth for depth, place in enumerate(reversed(story.pile)) if place.card == card), None)
        if story.is_out:
            if story.swept or depth is not None or card in story.deal.melded:
                yield told
            elif story.gathering:
                yield told.paying(costs.PLAY_WHILE_GATHERING * all(card != each.card for each in story.shown))
            if not story.gathering and card not in story.deal.melded:
                yield _shown(told, act, card, costs.TOSSED_ON_PILE + _shown_by_winner(told, act))
        else:
            yield from _reshuffles(told, act, card, depth)
            if depth == 0:
                yield replace(told, gathering=False)
                continue
            if depth is None and not act.on_old_top and (named := told.having_uncovered(card)):
                yield from _takes(named, act.seconds, act.sides, 1)
            elif depth is not None or not act.moved:
                cost = costs.NUDGED * act.moved + costs.IMPOSSIBLE * act.on_old_top
                yield from _takes(told.paying(cost + (depth is None)), act.seconds, act.sides, depth or 1)
        if card in story.deal.melded:
            yield told.paying(costs.FOUL)
        else:
            yield from _discards(told.paying(costs.FOUL * (depth is not None and not act.moved)), act, card)


def _reshuffles(story: Story, act: NewTop, card: Card, depth: int | None) -> Iterator[Story]:
    deal = story.deal
    if act.on_old_top or len(deal.pile) < 4 or not (story.gathering or act.moved):
        return
    cost = 0.0 if story.gathering else costs.UNSEEN_RESHUFFLE + costs.IDLE_REACH * bool(story.open)
    cost += costs.EARLY_RESHUFFLE * (deal.stock[0] > NEARLY_EMPTY_STOCK)
    if depth is None:
        cost += costs.NUDGED if any(place.card is None for place in deal.pile) else costs.FOUL
    if depth == 0:
        cost += costs.IDLE_REACH * (deal.stock[0] > 0)
    if story.open and story.open.laid:
        story = _hidden_discard(story, act.seconds) or story
    if not story.is_out:
        yield story.then(Reshuffled(card), cost)


def _takes(story: Story, seconds: float, sides: tuple[float, ...], count: int) -> Iterator[Story]:
    """The top `count` cards of the pile are gone. All but one must have been taken earlier, unseen."""
    for place in story.pile[-count:-1]:
        story = story.having_taken(place.card, None)
    draft, last = story.open, story.last_turn
    if draft and draft.drew is not Source.DISCARD:
        cost = costs.IDLE_REACH * (draft.drew is Source.STOCK) + costs.LATE_CARD * bool(draft.laid and sides)
        yield story.crediting(replace(draft, drew=Source.DISCARD, at_pile=False), sides, cost)
    if draft is None or draft.drew is Source.DISCARD:
        for before, new in _new_turns(story, seconds, sides):
            yield before.crediting(
                replace(new, drew=Source.DISCARD),
                sides,
                costs.IDLE_REACH * (before.deal.pile != story.deal.pile),
            )
    if last and last.closed is not None and not (draft and (draft.laid or draft.drew is Source.DISCARD)):
        late = seconds - last.closed > costs.AFTERTHOUGHT_SECONDS
        again = story.reopened()
        assert again.open
        yield again.crediting(
            again.open, sides, costs.TAKEN_BACK * (1 + late) + costs.IDLE_REACH * bool(draft)
        )


def _discards(story: Story, act: NewTop, card: Card) -> Iterator[Story]:
    draft, last = story.open, story.last_turn
    if draft and draft.drew is Source.DISCARD and card == story.deal.top_discard:
        yield story.crediting(replace(draft, drew=Source.UNSEEN, at_pile=False), act.sides, costs.PUT_BACK)
    for before, turn in _turns(story, act.seconds, act.sides):
        yield _discarding(before, turn, act, card)
    if draft and (draft.laid or (draft.drew is Source.DISCARD and story.deal.top_discard)):
        return
    if last and last.closed is not None and (last.discard is None or not act.on_old_top):
        # The last turn's discard is seen late, or was swapped out of sight.
        late = act.seconds - last.closed > costs.AFTERTHOUGHT_SECONDS
        again = story.reopened().paying(
            costs.TAKEN_BACK_UNSEEN + costs.TAKEN_BACK * late if last.discard else 0.5
        )
        assert again.open
        yield _discarding(again, again.open, act, card)
    elif not story.steps and story.pile and story.deal.top_discard is None:
        yield story.drafting(None, story.seats.cost((story.deal.turn - 1) % story.deal.seats, act.sides))


def _discarding(story: Story, draft: Draft, act: NewTop, card: Card) -> Story:
    cost = costs.HASTY_TURN * (act.seconds - draft.opened < costs.HASTY_SECONDS - 0.01)
    if (
        not story.open
        and story.last_turn
        and act.seconds - (story.last_turn.closed or 0) < costs.HASTY_SECONDS
    ):
        cost += costs.HASTY_TURN * bool(story.last_turn.discard)
    never_hidden = draft.drew is Source.STOCK and not draft.at_pile
    if never_hidden or (act.on_old_top and draft.drew is not Source.DISCARD):
        draft = replace(draft, drew=_stock_draw(story), left_top=story.deal.top_discard is not None)
    story = story.crediting(draft, act.sides, cost).having_taken(card, draft.seat)
    assert story.open
    others = tuple(other for other, nats in act.guesses if other != card and nats <= costs.CLOSE_CALL)
    return story.then(
        replace(story.open, closed=act.seconds, discard=card, discarded=True, other_names=others)
    )


def _after_no_top(story: Story, act: NoTop) -> Iterator[Story]:
    if story.is_out or not story.pile:
        yield _gathered(story) if len(story.pile) > 1 and not act.face_down else story
        return
    yield story.paying(costs.FOUL)
    if act.face_down and story.open:
        ended = story.then(replace(story.open, closed=act.seconds, discarded=True))
        yield ended if ended.is_out else ended.paying(costs.FOUL)
    elif not act.face_down and len(story.pile) <= 3:
        yield from _takes(story, act.seconds, act.sides, len(story.pile))
    if len(story.pile) > 1:
        early = story.deal.stock[0] > NEARLY_EMPTY_STOCK
        yield replace(story.paying(costs.EARLY_GATHERING * early), gathering=True)


def _after_laid(story: Story, act: Laid) -> Iterator[Story]:
    deal = story.deal
    if returned := after_return(story, act):
        yield returned
        return
    seen_again = act.card in deal.melded and len(act.guesses) == 1 and act.naming is Naming.READ
    if seen_again or (story.gathering and story.is_out):
        yield story
        return
    all_shown = story.is_out and len(story.shown) >= sum(deal.held)
    turned_up = (story.gathering or all_shown) and any(place.card == act.card for place in deal.pile)
    yield story.paying(costs.WEAK_PHANTOM if act.weak or turned_up else costs.PHANTOM)
    if act.weak and not act.overlaps.ids and not story.is_out:
        story = story.paying(costs.WEAK_PHANTOM)
    if act.near_pile and not (story.is_out or act.weak or act.overlaps.names & deal.melded):
        if act.card in deal.buried:
            yield story.paying(costs.OFF_THE_PILE)
        cost = 0.0 if deal.top_discard in act.overlaps.names else costs.OFF_THE_PILE
        for before, draft in _turns(story, act.seconds, act.sides):
            yield _discarding(before.paying(cost), draft, act.as_discard(), act.card)
    yield from _added_to_earlier_turns(story, act)
    if story.is_out:
        yield _shown(story, act, act.card, _shown_by_winner(story, act))
    else:
        for ended in _endings(story, act.seconds):
            yield _shown(ended, act, act.card, _shown_by_winner(ended, act))
    for before, draft in _turns(story, act.seconds, act.sides):
        if _has_room(before.deal, draft):
            cost = _side_cost(before, draft, act) + costs.HASTY_TURN * _too_soon(story, act.seconds)
            laying = before.drafting(replace(draft, laid=(*draft.laid, act)), cost)
            laying = laying.having_taken(act.card, draft.seat)
            assert laying.open
            play = laying.play
            if play.tabled > laying.deal.held[draft.seat] and not play.illegal:
                yield laying.then(replace(laying.open, closed=act.seconds))
                laying = laying.paying(costs.MISCOUNT_A_CARD)
            yield laying


def _too_soon(story: Story, seconds: float) -> bool:
    """Whether nobody can have drawn and played between the last discard and this time."""
    last = story.last_turn
    return bool(
        not story.open and last and last.discard and seconds - (last.closed or 0) < costs.DRAW_SECONDS
    )


def _has_room(deal: Deal, draft: Draft) -> bool:
    """Whether a turn may take another card: its player has one, and it is not a jumble already."""
    play = play_of(deal, draft)
    jumble = len(play.loose) + sum(len(meld) for meld in play.melds if meld in play.illegal)
    return len(draft.laid) <= deal.held[draft.seat] + 1 and jumble < _MOST_UNEXPLAINED


def _side_cost(story: Story, draft: Draft, act: Laid) -> float:
    """Cards laid at one go share one arm, so they are one witness."""
    together = bool(draft.laid) and draft.laid[-1].sides == act.sides
    if together or not act.sides:
        return 0.0
    # An arm that reaches sideways comes in away from its seat, and tells only if another seat fits better.
    fits = [story.seats.cost(seat, act.sides) for seat in range(story.deal.seats)]
    return min(costs.PASSED_ACROSS, fits[draft.seat] - min(fits))


def _added_to_earlier_turns(story: Story, act: Laid) -> Iterator[Story]:
    for position in reversed(range(len(story.steps))):
        step = story.steps[position]
        draft = step.cause
        if not isinstance(draft, Draft) or draft.closed is None:
            continue
        unexplained = {*step.play.loose, *(card for group in step.play.illegal for card in group)}
        if len(unexplained) >= _MOST_UNEXPLAINED and not act.touches.names & unexplained:
            continue
        if act.touches.names & unexplained or (
            act.hidden_since < draft.closed and len(story.steps) - position <= 4
        ):
            cost = costs.HIDDEN_CARD
        elif position == len(story.steps) - 1:
            soon = act.seconds - draft.closed < costs.AFTERTHOUGHT_SECONDS
            cost = (costs.LATE_CARD if soon else costs.VERY_LATE_CARD) + costs.IDLE_REACH * bool(story.open)
        else:
            continue
        if story.is_out and not act.touches.names & (unexplained | story.deal.melded):
            continue
        amended = replace(draft, laid=(*draft.laid, act))
        told = story.rewritten(position, amended, cost + _side_cost(story, draft, act)).having_taken(
            act.card, draft.seat
        )
        yield told.drafting(None) if told.is_out else told


def _after_sweeping(story: Story, act: Swept) -> Iterator[Story]:
    for told in (story, *(() if story.is_out else _endings(story, act.seconds))):
        unseen = sum(told.deal.held) - len(told.shown) - len(told.deal.count.cards)
        cost = costs.SURPLUS_CARD * min(max(unseen, 0), 2) if told.is_out else costs.SWEPT_UNFINISHED
        # With no meld on the table, it was a misdeal.
        yield replace(
            told, gathering=True, swept=True, paid=told.paid + cost * bool(told.is_out or told.deal.melds)
        )


def _endings(story: Story, seconds: float) -> Iterator[Story]:
    """The stories in which somebody has gone out already, though that was not plain at the time."""
    draft, last = story.open, story.last_turn
    ending = draft and (draft.laid or draft.at_pile)
    if draft and ending and story.deal.held[draft.seat] - story.play.tabled <= _MOST_MISSED_CARDS:
        cost = costs.HIDDEN_DISCARD if draft.at_pile else costs.MISSED_DISCARD
        yield story.then(replace(draft, closed=seconds, discarded=True, goes_out=True), cost)
    if last and story.deal.held[last.seat] <= _MOST_MISSED_CARDS and not (draft and draft.laid):
        yield story.drafting(None).rewritten(len(story.steps) - 1, replace(last, goes_out=True))


def _shown_by_winner(story: Story, act: Laid | NewTop) -> float:
    """The cost of a loser's card that the winner's arm laid. Cards laid at one go are one witness."""
    winner = story.deal.winner
    if winner is None or not act.sides or any(other.sides == act.sides for other in story.shown):
        return 0.0
    losers = min(story.seats.cost(seat, act.sides) for seat in range(story.deal.seats) if seat != winner)
    return min(costs.PASSED_ACROSS, max(0.0, losers - story.seats.cost(winner, act.sides)))


def _shown(story: Story, act: Laid | NewTop, card: Card, cost: float) -> Story:
    if card in story.deal.count.cards or any(
        other.card == card and NewTop in (type(act), type(other)) for other in story.shown
    ):
        return story
    if isinstance(act, Laid) and lies_as_lay_off(act, story.deal):
        cost += costs.SHOWN_ON_MELD
    told = story.having_taken(card, None)
    return replace(told, shown=(*story.shown, act), paid=told.paid + cost)
