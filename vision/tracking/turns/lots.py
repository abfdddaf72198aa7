"""Sorting the cards that are found after an outage into lots, and guessing who laid each."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from heapq import nsmallest

from scorekeeper.rules.cards import Card
from scorekeeper.rules.laid_meld import Meld
from scorekeeper.rules.melds import meld_problem
from vision.photos.groups import connected
from vision.tracking.table.acts import Laid
from vision.tracking.table.sides import mean_degrees
from vision.tracking.turns import costs
from vision.tracking.turns.copies import with_no_copy_left
from vision.tracking.turns.endings import lies_as_lay_off
from vision.tracking.turns.happenings import Unseen
from vision.tracking.turns.plays import Play, best_play
from vision.tracking.turns.story import Story

_MOST_TRIED, _MOST_KEPT = 150, 10
_LARGEST_FOUL = 5


class Kind(Enum):
    MELD = auto()
    LAY_OFF = auto()
    ADDED = auto()
    """A new meld's card, taken for a lay-off by someone else. The answer about the meld is not about it."""
    JUMBLE = auto()


class Elsewhere(Enum):
    """What a lot is, if it is no part of a turn."""

    COUNT = auto()
    NO_PART = auto()


Owner = int | Elsewhere


@dataclass(frozen=True)
class Lot:
    """Cards that one player laid at one go."""

    kind: Kind
    cards: tuple[Laid, ...]


def sortings(story: Story, gap: Unseen) -> Iterator[list[Lot]]:
    """The lots as they lie, and then with one card of a long meld as another player's lay-off."""
    yield (lots := _lots_of(story, gap))
    if gap.away.joined or not gap.lasted(costs.TURN_SECONDS):
        return
    for position, lot in enumerate(lots):
        for act in _outer_cards(lot, story) if lot.kind is Kind.MELD else ():
            rest = replace(lot, cards=tuple(other for other in lot.cards if other is not act))
            yield [*lots[:position], rest, *lots[position + 1 :], Lot(Kind.ADDED, (act,))]


def _outer_cards(meld: Lot, story: Story) -> list[Laid]:
    """Up to two cards that the meld can do without. Those that were once discarded come first, since the
    record may tell who took them."""
    deal, names = story.deal, [act.card for act in meld.cards]
    known = frozenset(place.card for place in deal.pile).union(*deal.known_held)
    spare = (a for n, a in enumerate(meld.cards) if not meld_problem(names[:n] + names[n + 1 :], deal.rules))
    return sorted(spare, key=lambda act: act.card not in known)[:2]


def _lots_of(story: Story, gap: Unseen) -> list[Lot]:
    deal, draft = story.deal, story.open
    new = (Meld.laid(draft.seat, cards, deal.rules) for cards in story.play.melds) if draft else ()
    melds = (*deal.melds, *new)
    known = with_no_copy_left(deal, (act.card for act in (draft.laid if draft else ())))
    laid = [act for act in gap.laid if act.card not in known or len(act.guesses) > 1]

    def touch(a: int, b: int) -> bool:
        return laid[a].card_id in laid[b].touches.ids or laid[b].card_id in laid[a].touches.ids

    lots = []
    for members in connected(len(laid), touch):
        cards = tuple(laid[member] for member in sorted(members))
        play = best_play(cards, melds, deal.rules)
        if play.loose or play.illegal or play.tabled != len(cards) or story.ends_by_knocking:
            lots.append(Lot(Kind.JUMBLE, cards))
            continue
        named = _by_name(cards, play)
        lots += [Lot(Kind.MELD, tuple(named[card].pop() for card in meld)) for meld in play.melds]
        lots += [Lot(Kind.LAY_OFF, (named[lay.card].pop(),)) for lay in play.lay_offs]
    return lots


def _by_name(cards: tuple[Laid, ...], play: Play) -> dict[Card, list[Laid]]:
    """Each card under the name that the play gives it. Two may have been read alike."""
    left, named = list(cards), defaultdict(list)
    for read, taken, _ in play.renamed:
        named[taken].append(next(act for act in left if act.card == read and taken in dict(act.guesses)))
        left.remove(named[taken][-1])
    for act in left:
        named[act.card].append(act)
    return named


def likely_owners(
    story: Story, gap: Unseen, lots: list[Lot], ended: bool
) -> list[tuple[float, tuple[Owner, ...]]]:
    """The likeliest owners of the lots, with their costs. `ended` supposes that somebody has gone out."""
    guesses: list[tuple[float, tuple[Owner, ...]]] = [(0.0, ())]
    for lot in lots:
        options = list(_owners(story, gap, lot, ended))
        longer = ((cost + more, (*owners, owner)) for cost, owners in guesses for owner, more in options)
        guesses = nsmallest(_MOST_TRIED, longer, key=lambda guess: guess[0])

    def promise(guess: tuple[float, tuple[Owner, ...]]) -> float:
        held = list(story.deal.held)
        if story.open:
            held[story.open.seat] -= story.play.tabled
        for lot, owner in zip(lots, guess[1], strict=True):
            if isinstance(owner, int):
                held[owner] -= len(lot.cards)
        return guess[0] + costs.MISCOUNT * (min(held) < -1 or (ended and min(held) > 0))

    return nsmallest(_MOST_KEPT, guesses, key=promise)


def _owners(story: Story, gap: Unseen, lot: Lot, ended: bool) -> Iterator[tuple[Owner, float]]:
    if lot.kind is Kind.ADDED:
        yield from ((seat, costs.ADDED_TO_NEW_MELD) for seat in range(story.deal.seats))
        return
    told = dict(gap.owners)
    if seats := {told[act.card] for act in lot.cards if act.card in told}:
        yield from ((seat, 0.0) for seat in seats if seat in range(story.deal.seats))
        return
    jumble, first = lot.kind is Kind.JUMBLE, lot.cards[0]
    if ended:
        on_meld = lot.kind is Kind.LAY_OFF and lies_as_lay_off(first, story)
        yield (
            Elsewhere.COUNT,
            costs.SHOWN_ON_MELD if on_meld else costs.HOARDED_MELD * (lot.kind is Kind.MELD),
        )
    phantom = costs.WEAK_PHANTOM if all(act.weak for act in lot.cards) else costs.PHANTOM
    yield Elsewhere.NO_PART, 0.0 if jumble and gap.away.joined else phantom
    if jumble and (ended or gap.away.joined or story.ends_by_knocking or len(lot.cards) > _LARGEST_FOUL):
        return
    for seat in range(story.deal.seats):
        if first.sides:
            yield seat, min(costs.PASSED_ACROSS, story.seats.cost(seat, first.sides))
        elif lot.kind is Kind.LAY_OFF:
            yield seat, 0.0
        else:
            apart = story.seats.degrees_from(seat, mean_degrees(act.lies_towards for act in lot.cards))
            yield seat, min(costs.MELD_ELSEWHERE, (apart / costs.MELD_DEGREES) ** 2 / 2)
