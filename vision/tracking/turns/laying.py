"""What a card laid on the table may be: part of a turn, a loser's card, or nothing at all."""

from collections.abc import Iterator
from dataclasses import replace

from scorekeeper.rules.deal import Deal
from vision.tracking.table.acts import (
    Laid,
    Naming,
    NewTop,
    TableCards,
)
from vision.tracking.turns import costs
from vision.tracking.turns.copies import is_among_loose_cards
from vision.tracking.turns.discards import discarding
from vision.tracking.turns.endings import shown_by_winner, unnoticed_endings, with_shown
from vision.tracking.turns.knocks import unannounced_knocks
from vision.tracking.turns.steps import Draft, play_of
from vision.tracking.turns.story import Story
from vision.tracking.turns.turn_taking import possible_turns, too_soon
from vision.tracking.turns.withdrawals import after_return, without_stray

_MOST_UNEXPLAINED = 5
_FEWEST_IN_A_FAN, _FEWEST_IN_AN_ARMLESS_FAN = 4, 3

AT_ONCE_SECONDS = 1.0
"""Cards that come within this time of each other came together."""


def after_laid(story: Story, act: Laid) -> Iterator[Story]:
    deal = story.deal
    if returned := after_return(story, act):
        yield returned
        return
    seen_again = act.card in story.used_up and len(act.guesses) == 1 and act.naming is Naming.READ
    # Once every card has been shown, a melded name that comes again is a card that is being gathered up.
    in_a_spread = story.is_out and len(story.shown) < sum(deal.held) and is_among_loose_cards(act, deal)
    if (seen_again and not in_a_spread) or (story.gathering and story.is_out):
        yield story
        return
    yield story.paying(min(_no_new_card(story, act), act.held_nats or costs.PHANTOM))
    if not story.is_out:
        yield from _in_a_fan(story, act)
        if _came_with(act, story.fan):
            return
    if act.weak and not act.overlaps.ids and not story.is_out:
        story = story.paying(costs.WEAK_PHANTOM)
    if act.near_pile and not (story.is_out or act.weak or story.melded_among(act.overlaps)):
        if act.card in deal.buried:
            yield story.paying(costs.OFF_THE_PILE)
        cost = 0.0 if deal.top_discard in act.overlaps.names else costs.OFF_THE_PILE
        for before, draft in possible_turns(story, act.seconds, act.sides):
            yield discarding(before.paying(cost), draft, act.as_discard(), act.card)
    if story.ends_by_knocking:
        for knocked in (story,) if story.is_out else unannounced_knocks(story, act):
            yield with_shown(knocked, act, act.card, 0.0)
        return
    yield from _added_to_earlier_turns(story, act)
    if story.is_out:
        yield with_shown(story, act, act.card, shown_by_winner(story, act))
    else:
        for ended in unnoticed_endings(story, act.seconds):
            yield with_shown(ended, act, act.card, shown_by_winner(ended, act))
    for before, draft in possible_turns(story, act.seconds, act.sides):
        if _has_room(before.deal, draft):
            cost = _side_cost(before, draft, act) + costs.HASTY_TURN * too_soon(story, act.seconds)
            laying = before.drafting(replace(draft, laid=(*draft.laid, act)), cost)
            laying = laying.having_taken(act.card, draft.seat)
            assert laying.open
            play = laying.play
            if play.tabled > laying.deal.held[draft.seat] and not play.illegal:
                yield laying.then(replace(laying.open, closed=act.seconds))
                laying = laying.paying(costs.MISCOUNT_A_CARD)
            yield laying


def after_relaid(story: Story, act: Laid) -> Iterator[Story]:
    """A card that no turn has used was in a hand when it was first seen, or was on its way."""
    deal, melded = story.deal, story.melded_among(TableCards.of(act))
    freed = None if melded else without_stray(story, act)
    if story.gathering or story.shows(act.card_id):
        yield story
    elif melded and (story.is_out or deal.rules.copies(act.card) > 1) and is_among_loose_cards(act, deal):
        yield from after_laid(story, act)  # it may only share its name with a card that lies covered
    elif freed is None:
        yield story
    elif not story.is_out:
        yield story.paying(
            costs.WEAK_PHANTOM if act.weak or not act.sides else costs.IDLE_REACH + costs.STRAY
        )
        yield from after_laid(freed, act)
    elif (deal.all_melded | deal.all_buried).isdisjoint(card for card, _ in act.guesses):
        yield with_shown(story, act, act.card, 0.0)
        if freed is not story:
            yield from after_laid(freed, act)
    else:
        yield story


def _no_new_card(story: Story, act: Laid) -> float:
    """The cost of a reading that is nothing new: no card, a discard that has turned up, or a melded card."""
    deal, has_twins = story.deal, story.deal.rules.copies(act.card) > 1
    if act.weak:
        return costs.WEAK_PHANTOM
    if has_twins and _came_with(act, tuple(each for each in story.shown if each.sides == act.sides != ())):
        return costs.PHANTOM
    all_shown = story.is_out and len(story.shown) >= sum(deal.held)
    if (story.gathering or all_shown) and any(place.card == act.card for place in deal.pile):
        return costs.WEAK_PHANTOM
    own = [meld for meld in deal.melds if act.card in meld.cards]
    if not (has_twins and own):
        return costs.PHANTOM
    beside = any(not act.touches.names.isdisjoint(meld.cards) for meld in own)
    return costs.SEEN_AGAIN if beside else costs.TWIN_SEEN_AGAIN


def _in_a_fan(story: Story, act: Laid) -> Iterator[Story]:
    """Held cards that were let through must still not be named. They come in a bunch, and are one mistake."""
    fewest = _FEWEST_IN_A_FAN if act.sides else _FEWEST_IN_AN_ARMLESS_FAN
    in_a_bunch = len(act.touches.names - story.melded_among(act.touches)) >= fewest - 1
    if _came_with(act, story.fan):
        yield replace(story, fan=(*story.fan, act))
    elif in_a_bunch and not (story.open and _came_with(act, story.open.laid)):
        yield replace(story.paying(costs.FAN_BY_ARM if act.sides else costs.FAN), fan=(act,))


def _came_with(act: Laid, others: tuple[Laid | NewTop, ...]) -> bool:
    at_once = (other for other in others if act.seconds - other.seconds < AT_ONCE_SECONDS)
    return any(other.card_id in act.touches.ids for other in at_once)


def _has_room(deal: Deal, draft: Draft) -> bool:
    """Whether a turn may take another card: its player has one, and it is not a jumble already."""
    play = play_of(deal, draft)
    jumble = len(play.loose) + sum(len(meld) for meld in play.melds if meld in play.illegal)
    return len(draft.laid) - len(play.swaps) <= deal.held[draft.seat] + 1 and jumble < _MOST_UNEXPLAINED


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
        if story.is_out and not (act.touches.names & unexplained or story.melded_among(act.touches)):
            continue
        amended = replace(draft, laid=(*draft.laid, act))
        told = story.rewritten(position, amended, cost + _side_cost(story, draft, act)).having_taken(
            act.card, draft.seat
        )
        yield told.drafting(None) if told.is_out else told
