"""The turns that must have been played while the camera was away, given how the table lies now."""

from collections.abc import Iterator
from dataclasses import replace

from scorekeeper.rules.events import Reshuffled
from scorekeeper.rules.house_rules import EmptyStock
from vision.tracking.table import tuning
from vision.tracking.table.events import Laid
from vision.tracking.turns import prices
from vision.tracking.turns.copies import with_no_copy_left
from vision.tracking.turns.discards import after_new_top
from vision.tracking.turns.endings import with_shown
from vision.tracking.turns.hypothesis import Hypothesis
from vision.tracking.turns.inputs import Unseen
from vision.tracking.turns.laid_groups import Elsewhere, GroupKind, LaidGroup, Owner, likely_owners, sortings
from vision.tracking.turns.steps import Flaw, TurnDraft

_ODD_TURN_COUNT = prices.COMMON / 2
"""An outage hid one turn more, or fewer, than its length suggests."""

_NO_SIGN_OF_TURNS = prices.UNCOMMON
"""Discards were made, though the pile has not been seen to have changed."""

_SHOWN_ELSEWHERE = prices.COMMON / 2
"""One card more, or fewer, lies before a seat than it should hold."""

_RESHUFFLED_UNSEEN = prices.COMMON
"""The pile was reshuffled in an outage."""


_MOST_MISPLACED = 10
_QUICKEST_TURN_SECONDS = 2.5
_QUICKEST_HAND_SECONDS = 20.0
"""A hand cannot end and the next be dealt in less time than this."""


def after_unseen(hypothesis: Hypothesis, gap: Unseen) -> Iterator[Hypothesis]:
    if hypothesis.is_out:
        yield _with_the_rest_of_the_count(hypothesis, gap)
        return
    yield hypothesis.paying(prices.OVERRULED)
    for groups in sortings(hypothesis, gap):
        yield from _with_groups(hypothesis, gap, groups)


def _with_groups(hypothesis: Hypothesis, gap: Unseen, groups: list[LaidGroup]) -> Iterator[Hypothesis]:
    for ended in (False, True) if groups and not gap.away.joined else (False,):
        for cost, owners in likely_owners(hypothesis, gap, groups, ended):
            counted = [group for group, owner in zip(groups, owners, strict=True) if owner is Elsewhere.COUNT]
            if ended and not counted:
                continue
            for turns in range(ended, _most_turns(hypothesis, gap) + 1):
                drafts = _drafts(hypothesis, gap, groups, owners, turns)
                if drafts and not (ended and drafts[-1].laid):
                    shown = [event for group in counted for event in group.cards]
                    yield from _told(hypothesis.paying(cost), gap, drafts, shown)


def _with_the_rest_of_the_count(hypothesis: Hypothesis, gap: Unseen) -> Hypothesis:
    """Once the count is whole, further cards have only been turned up in the sweeping."""
    for event in () if hypothesis.has_whole_count or hypothesis.gathering else gap.laid:
        if event.card not in hypothesis.deal.all_melded or len(event.guesses) > 1:
            hypothesis = with_shown(hypothesis, event, event.card, 0.0)
    return hypothesis


def _most_turns(hypothesis: Hypothesis, gap: Unseen) -> int:
    seats, away = hypothesis.deal.seats, gap.away
    if gap.undone is not None:
        return gap.undone
    if not away.timed:
        return seats + 1
    return min(seats + 3, int((away.seconds - away.since) / _QUICKEST_TURN_SECONDS) + 1)


def _drafts(
    hypothesis: Hypothesis, gap: Unseen, groups: list[LaidGroup], owners: tuple[Owner, ...], turns: int
) -> list[TurnDraft]:
    """This many turns, and the one that follows them. There are none if an owner has no turn."""
    first, seats = hypothesis.open or TurnDraft(hypothesis.deal.turn, gap.away.since), hypothesis.deal.seats
    drafts = [first, *(TurnDraft((first.seat + n) % seats, gap.away.since) for n in range(1, turns + 1))]
    melds = [0] * seats
    melds[first.seat] = len(hypothesis.play.melds)
    told = dict(gap.owners)
    for group, owner in zip(groups, owners, strict=True):
        if not isinstance(owner, int):
            continue
        own = [position for position, draft in enumerate(drafts) if draft.seat == owner]
        if not own:
            return []
        # One meld a turn, unless they are all the player's cards, which were more likely held for a rummy.
        cards = sum(len(each.cards) for each, seat in zip(groups, owners, strict=True) if seat == owner)
        on_new_cards = any(event.card_id in group.cards[0].touches.ids for event in gap.laid)
        last = cards >= hypothesis.deal.held[owner] or (group.kind is not GroupKind.MELD and on_new_cards)
        position = own[-1] if last else own[min(melds[owner] * (group.kind is GroupKind.MELD), len(own) - 1)]
        melds[owner] += group.kind is GroupKind.MELD
        draft = replace(drafts[position], laid=(*drafts[position].laid, *group.cards))
        settled = group.kind is GroupKind.ADDED or any(event.card in told for event in group.cards)
        if turns and gap.lasted(tuning.TURN_SECONDS) and not settled:
            # No answer could make sure of a hand that was joined late, so nothing is asked there.
            guessed = () if gap.away.joined else (*draft.guessed, tuple(event.card for event in group.cards))
            draft = replace(draft, guessed=guessed, flaws=(Flaw.UNWATCHED,))
        drafts[position] = draft
    return drafts


def _told(
    hypothesis: Hypothesis, gap: Unseen, drafts: list[TurnDraft], shown: list[Laid]
) -> Iterator[Hypothesis]:
    *closed, following = drafts
    held = list(hypothesis.deal.held)
    for position, draft in enumerate(closed):
        held[draft.seat] -= len(draft.laid)
        closed[position] = replace(draft, closed=gap.away.since, discarded=held[draft.seat] >= 0)
    discards = [position for position, draft in enumerate(closed) if draft.discarded]
    known = with_no_copy_left(hypothesis.deal, (place.card for place in hypothesis.pile if place.card))
    in_pile = known | {place.card for place in hypothesis.pile[-1:]}
    news = [
        top for top in gap.tops if top.card not in in_pile and (top.moved or hypothesis.deal.rules.decks == 1)
    ]
    top = gap.tops[-1] if gap.tops else None
    if top and top in news and discards:
        closed[discards[-1]], top = replace(closed[discards[-1]], discard=top.card), None
    elif top and top in news and gap.undone is None:
        hypothesis, top = hypothesis.paying(prices.WEAK_PHANTOM if top.weak else prices.PHANTOM), None
    if discards and (flaws := _flaws(hypothesis, gap, bool(shown) or min(held) <= 0)):
        closed[0] = replace(closed[0], flaws=(*closed[0].flaws, *flaws))
    if shown:
        closed[-1] = replace(closed[-1], goes_out=True)
        hypothesis = hypothesis.paying(
            _SHOWN_ELSEWHERE * min(_misplaced(shown, held, hypothesis), _MOST_MISPLACED)
        )
    hypothesis = hypothesis.paying(_cost_of_turns(gap, len(discards), len(news)))
    starts = [hypothesis]
    refills = hypothesis.deal.rules.empty_stock is not EmptyStock.END_HAND
    if refills and discards and hypothesis.deal.stock[0] < len(closed) and len(hypothesis.pile) > 3:
        starts.append(hypothesis.then(Reshuffled(None), _RESHUFFLED_UNSEEN))
    for start in starts:
        told = _played(start, closed, following, shown)
        if told and top and gap.undone is None:
            yield from after_new_top(told, top)
        elif told:
            yield told


def _played(
    hypothesis: Hypothesis, closed: list[TurnDraft], following: TurnDraft, shown: list[Laid]
) -> Hypothesis | None:
    """None if somebody would have gone out before the last of the turns."""
    was_open = hypothesis.open is not None
    for draft in (*closed, following):
        if draft is following and not (draft.laid or (was_open and not closed)):
            break
        if hypothesis.is_out:
            return None
        hypothesis = hypothesis.drafting(replace(draft, at_pile=True))
        for card in (*(event.card for event in draft.laid), *filter(None, [draft.discard])):
            hypothesis = hypothesis.having_taken(card, draft.seat)
        if hypothesis.open and draft is not following:
            hypothesis = hypothesis.then(hypothesis.open)
    for event in shown:
        hypothesis = with_shown(hypothesis, event, event.card, 0.0)
    return hypothesis


def _misplaced(shown: list[Laid], held: list[int], hypothesis: Hypothesis) -> int:
    """By how many cards those that lie before each seat differ from what it should hold."""
    seats = range(hypothesis.deal.seats)
    nearest = [
        min(seats, key=lambda seat: hypothesis.seats.degrees_from(seat, event.lies_towards))
        for event in shown
    ]
    return sum(abs(nearest.count(seat) - max(0, held[seat])) for seat in seats)


def _cost_of_turns(gap: Unseen, discards: int, new_on_pile: int) -> float:
    more = _ODD_TURN_COUNT * (discards - gap.likely_turns)
    cost = max(more, min(-more, _NO_SIGN_OF_TURNS - 1))  # a table may pause for any time
    if gap.undone is not None or gap.away.joined:
        return cost + prices.WEAK_PHANTOM * (new_on_pile > discards)
    if discards and gap.away.top_stayed:
        return cost + prices.PHANTOM
    if discards and not gap.tops:
        return cost + _NO_SIGN_OF_TURNS
    return cost + prices.WEAK_PHANTOM * max(0, new_on_pile - max(1, discards))


def _flaws(hypothesis: Hypothesis, gap: Unseen, ended: bool) -> tuple[Flaw, ...]:
    """Those that no answer about a group removes."""
    flaws = []
    perhaps_another_deal = not gap.away.anchored and gap.lasted(_QUICKEST_HAND_SECONDS)
    time_for_two_turns = gap.lasted(_QUICKEST_TURN_SECONDS * (hypothesis.deal.seats + 1))
    if perhaps_another_deal:
        flaws.append(Flaw.UNWATCHED)
    if ended and time_for_two_turns:
        flaws.append(Flaw.ROUND_UNWATCHED)
    if gap.lasted(tuning.TURN_SECONDS) and sum(map(bool, hypothesis.seats.votes)) < hypothesis.deal.seats - 1:
        flaws.append(Flaw.SEATS_UNSEEN)
    return tuple(flaws)
