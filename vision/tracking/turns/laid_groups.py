"""Sorting the cards that are found after an outage into groups, and guessing who laid each."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from heapq import nsmallest

from scorekeeper.rules.cards import Card
from scorekeeper.rules.laid_meld import Meld
from scorekeeper.rules.melds import meld_problem
from vision.photos.groups import connected
from vision.tracking.table import tuning
from vision.tracking.table.events import Laid, touch
from vision.tracking.table.sides import mean_degrees
from vision.tracking.turns import prices
from vision.tracking.turns.copies import with_no_copy_left
from vision.tracking.turns.endings import lies_as_lay_off
from vision.tracking.turns.hypothesis import Hypothesis
from vision.tracking.turns.inputs import Unseen
from vision.tracking.turns.plays import Play, best_play

_MELD_ELSEWHERE = prices.UNCOMMON
"""A meld lies on another side of the table than its owner."""

_HOARDED_MELD = prices.COMMON
"""A loser shows cards that make a meld."""

_ADDED_TO_NEW_MELD = prices.COMMON
"""One player laid a meld and another added to it, both unseen."""

_MELD_DEGREES = 35.0
"""The standard deviation of a player's melds round their seat."""


_MOST_TRIED, _MOST_KEPT = 150, 10
_LARGEST_FOUL = 5


class GroupKind(Enum):
    MELD = auto()
    LAY_OFF = auto()
    ADDED = auto()
    """A new meld's card, taken for a lay-off by someone else. The answer about the meld is not about it."""
    JUMBLE = auto()


class Elsewhere(Enum):
    """What a group is, if it is no part of a turn."""

    COUNT = auto()
    NO_PART = auto()


Owner = int | Elsewhere


@dataclass(frozen=True)
class LaidGroup:
    """Cards that one player laid at one go."""

    kind: GroupKind
    cards: tuple[Laid, ...]


def sortings(hypothesis: Hypothesis, gap: Unseen) -> Iterator[list[LaidGroup]]:
    """The groups as they lie, and then with one card of a long meld as another player's lay-off."""
    yield (groups := _groups_of(hypothesis, gap))
    if gap.away.joined or not gap.lasted(tuning.TURN_SECONDS):
        return
    for position, group in enumerate(groups):
        for event in _outer_cards(group, hypothesis) if group.kind is GroupKind.MELD else ():
            rest = replace(group, cards=tuple(other for other in group.cards if other is not event))
            yield [*groups[:position], rest, *groups[position + 1 :], LaidGroup(GroupKind.ADDED, (event,))]


def _outer_cards(meld: LaidGroup, hypothesis: Hypothesis) -> list[Laid]:
    """Up to two cards that the meld can do without. Those that were once discarded come first, since the
    record may tell who took them."""
    deal, names = hypothesis.deal, [event.card for event in meld.cards]
    known = frozenset(place.card for place in deal.pile).union(*deal.known_held)
    spare = (a for n, a in enumerate(meld.cards) if not meld_problem(names[:n] + names[n + 1 :], deal.rules))
    return sorted(spare, key=lambda event: event.card not in known)[:2]


def _groups_of(hypothesis: Hypothesis, gap: Unseen) -> list[LaidGroup]:
    deal, draft = hypothesis.deal, hypothesis.open
    new = (Meld.laid(draft.seat, cards, deal.rules) for cards in hypothesis.play.melds) if draft else ()
    melds = (*deal.melds, *new)
    known = with_no_copy_left(deal, (event.card for event in (draft.laid if draft else ())))
    laid = [event for event in gap.laid if event.card not in known or len(event.guesses) > 1]

    groups = []
    for members in connected(len(laid), lambda a, b: touch(laid[a], laid[b])):
        cards = tuple(laid[member] for member in sorted(members))
        play = best_play(cards, melds, deal.rules)
        if play.loose or play.illegal or play.tabled != len(cards) or hypothesis.ends_by_knocking:
            groups.append(LaidGroup(GroupKind.JUMBLE, cards))
            continue
        named = _by_name(cards, play)
        groups += [
            LaidGroup(GroupKind.MELD, tuple(named[card].pop() for card in meld)) for meld in play.melds
        ]
        groups += [LaidGroup(GroupKind.LAY_OFF, (named[lay.card].pop(),)) for lay in play.lay_offs]
    return groups


def _by_name(cards: tuple[Laid, ...], play: Play) -> dict[Card, list[Laid]]:
    """Each card under the name that the play gives it. Two may have been read alike."""
    left, named = list(cards), defaultdict(list)
    for read, taken, _ in play.renamed:
        named[taken].append(
            next(event for event in left if event.card == read and taken in dict(event.guesses))
        )
        left.remove(named[taken][-1])
    for event in left:
        named[event.card].append(event)
    return named


def likely_owners(
    hypothesis: Hypothesis, gap: Unseen, groups: list[LaidGroup], ended: bool
) -> list[tuple[float, tuple[Owner, ...]]]:
    """The likeliest owners of the groups, with their costs. `ended` supposes that somebody has gone out."""
    guesses: list[tuple[float, tuple[Owner, ...]]] = [(0.0, ())]
    for group in groups:
        options = list(_owners(hypothesis, gap, group, ended))
        longer = ((cost + more, (*owners, owner)) for cost, owners in guesses for owner, more in options)
        guesses = nsmallest(_MOST_TRIED, longer, key=lambda guess: guess[0])

    def promise(guess: tuple[float, tuple[Owner, ...]]) -> float:
        held = list(hypothesis.deal.held)
        if hypothesis.open:
            held[hypothesis.open.seat] -= hypothesis.play.tabled
        for group, owner in zip(groups, guess[1], strict=True):
            if isinstance(owner, int):
                held[owner] -= len(group.cards)
        return guess[0] + prices.MISCOUNT * (min(held) < -1 or (ended and min(held) > 0))

    return nsmallest(_MOST_KEPT, guesses, key=promise)


def _owners(
    hypothesis: Hypothesis, gap: Unseen, group: LaidGroup, ended: bool
) -> Iterator[tuple[Owner, float]]:
    if group.kind is GroupKind.ADDED:
        yield from ((seat, _ADDED_TO_NEW_MELD) for seat in range(hypothesis.deal.seats))
        return
    told = dict(gap.owners)
    if seats := {told[event.card] for event in group.cards if event.card in told}:
        yield from ((seat, 0.0) for seat in seats if seat in range(hypothesis.deal.seats))
        return
    jumble, first = group.kind is GroupKind.JUMBLE, group.cards[0]
    if ended:
        on_meld = group.kind is GroupKind.LAY_OFF and lies_as_lay_off(first, hypothesis)
        yield (
            Elsewhere.COUNT,
            prices.SHOWN_ON_MELD if on_meld else _HOARDED_MELD * (group.kind is GroupKind.MELD),
        )
    phantom = prices.WEAK_PHANTOM if all(event.weak for event in group.cards) else prices.PHANTOM
    yield Elsewhere.NO_PART, 0.0 if jumble and gap.away.joined else phantom
    if jumble and (
        ended or gap.away.joined or hypothesis.ends_by_knocking or len(group.cards) > _LARGEST_FOUL
    ):
        return
    for seat in range(hypothesis.deal.seats):
        if first.sides:
            yield seat, min(prices.PASSED_ACROSS, hypothesis.seats.cost(seat, first.sides))
        elif group.kind is GroupKind.LAY_OFF:
            yield seat, 0.0
        else:
            apart = hypothesis.seats.degrees_from(
                seat, mean_degrees(event.lies_towards for event in group.cards)
            )
            yield seat, min(_MELD_ELSEWHERE, (apart / _MELD_DEGREES) ** 2 / 2)
