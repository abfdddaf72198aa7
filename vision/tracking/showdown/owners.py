"""Whose each laid-out card may be: by the arm, the side of the table, and the number that each seat holds."""

from collections.abc import Collection, Mapping, Sequence
from heapq import nsmallest

from scorekeeper.rules.games import game_of
from vision.photos.groups import connected
from vision.tracking.table.events import CardId, Laid, NewTop, overlap
from vision.tracking.table.sides import degrees_apart, mean_degrees
from vision.tracking.turns.hypothesis import Hypothesis
from vision.tracking.turns.prices import COMMON, RARE, UNCOMMON

Owners = tuple[int, ...]
"""A seat for each laid-out card."""

_AT_ONE_GO_SECONDS = 1.5
"""Overlapping cards that come within this time of each other are one player's spread."""

_ALIGNED_DEGREES = 25.0
"""Cards that are turned further than this from each other are of two spreads, one thrown over the other."""

_SPREAD_DEGREES = 40.0
"""The standard deviation of laid-out cards round their holder's seat."""

_MOST_TRIED = 40
"""The width of the beam over spreads."""


def spreads_of(events: Sequence[Laid | NewTop]) -> list[list[int]]:
    """The positions of the cards that overlap, point one way, and came at one go."""

    def together(first: int, second: int) -> bool:
        a, b = events[first], events[second]
        if not (isinstance(a, Laid) and isinstance(b, Laid) and overlap(a, b)):
            return False
        aligned = degrees_apart(2 * a.degrees, 2 * b.degrees) / 2 < _ALIGNED_DEGREES
        return aligned and abs(a.seconds - b.seconds) < _AT_ONE_GO_SECONDS

    return sorted(map(sorted, connected(len(events), together)))


def likely_owners(
    hypothesis: Hypothesis,
    events: Sequence[Laid | NewTop],
    counted: Collection[int],
    said: Mapping[CardId, int],
) -> list[tuple[float, Owners]]:
    """Cheapest first. Only the cards at the `counted` positions take up room in a hand."""
    deal, spreads = hypothesis.deal, spreads_of(events)
    everyone = game_of(deal.rules).end_of_hand(deal.rules).everyone
    holders = [seat for seat in range(deal.seats) if everyone or seat != deal.winner]
    room = tuple(held - len(deal.count.cards_of(seat)) for seat, held in enumerate(deal.held))
    guesses: list[tuple[float, Owners, tuple[int, ...]]] = [(0.0, (), room)]
    for number, spread in enumerate(spreads):
        cards, size = [events[n] for n in spread], sum(n in counted for n in spread)
        told = [said[card.card_id] for card in cards if said.get(card.card_id) in holders]
        options = (
            [(told[-1], 0.0)] if told else [(seat, _misfit(cards, seat, hypothesis)) for seat in holders]
        )
        under = [n for n in range(number) if any(overlap(a, events[b]) for a in cards for b in spreads[n])]
        longer = []
        for cost, owners, room in guesses:
            for seat, misfit in options:
                surplus = UNCOMMON * max(0, size - max(0, room[seat]))
                # In Gin, a lay-off is put on the other player's cards.
                on_anothers = COMMON * (not everyone and any(owners[n] != seat for n in under))
                left = (*room[:seat], room[seat] - size, *room[seat + 1 :])
                longer.append((cost + misfit + surplus + on_anothers, (*owners, seat), left))
        guesses = nsmallest(_MOST_TRIED, longer)
    spread_of = sorted((position, number) for number, spread in enumerate(spreads) for position in spread)
    return [(cost, tuple(owners[number] for _, number in spread_of)) for cost, owners, _ in guesses]


def _misfit(spread: Sequence[Laid | NewTop], seat: int, hypothesis: Hypothesis) -> float:
    deal, seats = hypothesis.deal, hypothesis.seats
    cost = seats.cost(seat, tuple(side for event in spread for side in event.sides))
    if towards := [event.lies_towards for event in spread if isinstance(event, Laid)]:
        cost += min(UNCOMMON, (seats.degrees_from(seat, mean_degrees(towards)) / _SPREAD_DEGREES) ** 2 / 2)
    taken_by_another = deal.known_held[seat].symmetric_difference(hypothesis.taken_cards)
    singles = (event.card for event in spread if deal.rules.copies(event.card) == 1)
    return cost if taken_by_another.isdisjoint(singles) else cost + RARE
