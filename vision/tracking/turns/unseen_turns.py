"""The turns that must have been played while the camera was away, given how the table lies now."""

from collections.abc import Iterator
from dataclasses import replace

from scorekeeper.rules.events import Reshuffled
from scorekeeper.rules.house_rules import EmptyStock
from vision.tracking.table.acts import Laid
from vision.tracking.turns import costs
from vision.tracking.turns.copies import with_no_copy_left
from vision.tracking.turns.discards import after_new_top
from vision.tracking.turns.doubts import Doubt
from vision.tracking.turns.endings import with_shown
from vision.tracking.turns.happenings import Unseen
from vision.tracking.turns.lots import Elsewhere, Kind, Lot, Owner, likely_owners, sortings
from vision.tracking.turns.steps import Draft
from vision.tracking.turns.story import Story

_MOST_MISPLACED = 10
_QUICKEST_TURN_SECONDS = 2.5
_QUICKEST_HAND_SECONDS = 20.0
"""A hand cannot end and the next be dealt in less time than this."""


def after_unseen(story: Story, gap: Unseen) -> Iterator[Story]:
    if story.is_out:
        yield _with_the_rest_of_the_count(story, gap)
        return
    yield story.paying(costs.OVERRULED)
    for lots in sortings(story, gap):
        yield from _with_lots(story, gap, lots)


def _with_lots(story: Story, gap: Unseen, lots: list[Lot]) -> Iterator[Story]:
    for ended in (False, True) if lots and not gap.away.joined else (False,):
        for cost, owners in likely_owners(story, gap, lots, ended):
            counted = [lot for lot, owner in zip(lots, owners, strict=True) if owner is Elsewhere.COUNT]
            if ended and not counted:
                continue
            for turns in range(ended, _most_turns(story, gap) + 1):
                drafts = _drafts(story, gap, lots, owners, turns)
                if drafts and not (ended and drafts[-1].laid):
                    shown = [act for lot in counted for act in lot.cards]
                    yield from _told(story.paying(cost), gap, drafts, shown)


def _with_the_rest_of_the_count(story: Story, gap: Unseen) -> Story:
    """Once the count is whole, further cards have only been turned up in the sweeping."""
    whole = len(story.shown) + len(story.deal.count.cards) >= sum(story.deal.held)
    for act in () if whole or story.gathering else gap.laid:
        if act.card not in story.deal.all_melded or len(act.guesses) > 1:
            story = with_shown(story, act, act.card, 0.0)
    return story


def _most_turns(story: Story, gap: Unseen) -> int:
    seats, away = story.deal.seats, gap.away
    if gap.undone is not None:
        return gap.undone
    if not away.timed:
        return seats + 1
    return min(seats + 3, int((away.seconds - away.since) / _QUICKEST_TURN_SECONDS) + 1)


def _drafts(story: Story, gap: Unseen, lots: list[Lot], owners: tuple[Owner, ...], turns: int) -> list[Draft]:
    """This many turns, and the one that follows them. There are none if an owner has no turn."""
    first, seats = story.open or Draft(story.deal.turn, gap.away.since), story.deal.seats
    drafts = [first, *(Draft((first.seat + n) % seats, gap.away.since) for n in range(1, turns + 1))]
    melds = [0] * seats
    melds[first.seat] = len(story.play.melds)
    told = dict(gap.owners)
    for lot, owner in zip(lots, owners, strict=True):
        if not isinstance(owner, int):
            continue
        own = [position for position, draft in enumerate(drafts) if draft.seat == owner]
        if not own:
            return []
        # One meld a turn, unless they are all the player's cards, which were more likely held for a rummy.
        cards = sum(len(each.cards) for each, seat in zip(lots, owners, strict=True) if seat == owner)
        on_new_cards = any(act.card_id in lot.cards[0].touches.ids for act in gap.laid)
        last = cards >= story.deal.held[owner] or (lot.kind is not Kind.MELD and on_new_cards)
        position = own[-1] if last else own[min(melds[owner] * (lot.kind is Kind.MELD), len(own) - 1)]
        melds[owner] += lot.kind is Kind.MELD
        draft = replace(drafts[position], laid=(*drafts[position].laid, *lot.cards))
        settled = lot.kind is Kind.ADDED or any(act.card in told for act in lot.cards)
        if turns and gap.lasted(costs.TURN_SECONDS) and not settled:
            # No answer could make sure of a hand that was joined late, so nothing is asked there.
            guessed = () if gap.away.joined else (*draft.guessed, tuple(act.card for act in lot.cards))
            draft = replace(draft, guessed=guessed, doubts=(Doubt.WAS_AWAY,))
        drafts[position] = draft
    return drafts


def _told(story: Story, gap: Unseen, drafts: list[Draft], shown: list[Laid]) -> Iterator[Story]:
    *closed, following = drafts
    held = list(story.deal.held)
    for position, draft in enumerate(closed):
        held[draft.seat] -= len(draft.laid)
        closed[position] = replace(draft, closed=gap.away.since, discarded=held[draft.seat] >= 0)
    discards = [position for position, draft in enumerate(closed) if draft.discarded]
    known = with_no_copy_left(story.deal, (place.card for place in story.pile if place.card))
    in_pile = known | {place.card for place in story.pile[-1:]}
    news = [top for top in gap.tops if top.card not in in_pile and (top.moved or story.deal.rules.decks == 1)]
    top = gap.tops[-1] if gap.tops else None
    if top and top in news and discards:
        closed[discards[-1]], top = replace(closed[discards[-1]], discard=top.card), None
    elif top and top in news and gap.undone is None:
        story, top = story.paying(costs.WEAK_PHANTOM if top.weak else costs.PHANTOM), None
    if discards and (doubts := _doubts(story, gap, bool(shown) or min(held) <= 0)):
        closed[0] = replace(closed[0], doubts=(*closed[0].doubts, *doubts))
    if shown:
        closed[-1] = replace(closed[-1], goes_out=True)
        story = story.paying(costs.SHOWN_ELSEWHERE * min(_misplaced(shown, held, story), _MOST_MISPLACED))
    story = story.paying(_cost_of_turns(gap, len(discards), len(news)))
    starts = [story]
    refills = story.deal.rules.empty_stock is not EmptyStock.END_HAND
    if refills and discards and story.deal.stock[0] < len(closed) and len(story.pile) > 3:
        starts.append(story.then(Reshuffled(None), costs.RESHUFFLED_UNSEEN))
    for start in starts:
        told = _played(start, closed, following, shown)
        if told and top and gap.undone is None:
            yield from after_new_top(told, top)
        elif told:
            yield told


def _played(story: Story, closed: list[Draft], following: Draft, shown: list[Laid]) -> Story | None:
    """None if somebody would have gone out before the last of the turns."""
    was_open = story.open is not None
    for draft in (*closed, following):
        if draft is following and not (draft.laid or (was_open and not closed)):
            break
        if story.is_out:
            return None
        story = story.drafting(replace(draft, at_pile=True))
        for card in (*(act.card for act in draft.laid), *filter(None, [draft.discard])):
            story = story.having_taken(card, draft.seat)
        if story.open and draft is not following:
            story = story.then(story.open)
    for act in shown:
        story = with_shown(story, act, act.card, 0.0)
    return story


def _misplaced(shown: list[Laid], held: list[int], story: Story) -> int:
    """By how many cards those that lie before each seat differ from what it should hold."""
    seats = range(story.deal.seats)
    nearest = [min(seats, key=lambda seat: story.seats.degrees_from(seat, act.lies_towards)) for act in shown]
    return sum(abs(nearest.count(seat) - max(0, held[seat])) for seat in seats)


def _cost_of_turns(gap: Unseen, discards: int, new_on_pile: int) -> float:
    more = costs.ODD_TURN_COUNT * (discards - gap.likely_turns)
    cost = max(more, min(-more, costs.NO_SIGN_OF_TURNS - 1))  # a table may pause for any time
    if gap.undone is not None or gap.away.joined:
        return cost + costs.WEAK_PHANTOM * (new_on_pile > discards)
    if discards and gap.away.top_stayed:
        return cost + costs.PHANTOM
    if discards and not gap.tops:
        return cost + costs.NO_SIGN_OF_TURNS
    return cost + costs.WEAK_PHANTOM * max(0, new_on_pile - max(1, discards))


def _doubts(story: Story, gap: Unseen, ended: bool) -> tuple[Doubt, ...]:
    """Those that no answer about a lot removes."""
    doubts = []
    perhaps_another_deal = not gap.away.anchored and gap.lasted(_QUICKEST_HAND_SECONDS)
    time_for_two_turns = gap.lasted(_QUICKEST_TURN_SECONDS * (story.deal.seats + 1))  # so perhaps no rummy
    if perhaps_another_deal or (ended and time_for_two_turns):
        doubts.append(Doubt.WAS_AWAY)
    if gap.lasted(costs.TURN_SECONDS) and sum(map(bool, story.seats.votes)) < story.deal.seats - 1:
        doubts.append(Doubt.SEATS_UNSEEN)
    return tuple(doubts)
