"""Whose each laid-out card is, in the games where that changes the score."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from heapq import nsmallest

from scorekeeper.rules.cards import Card
from scorekeeper.rules.count import Counted
from scorekeeper.rules.deal import Deal
from scorekeeper.rules.games import game_of, outcome
from vision.photos.groups import connected
from vision.tracking.table.events import CardId, Laid, NewTop
from vision.tracking.table.sides import mean_degrees
from vision.tracking.turns import prices
from vision.tracking.turns.seating import Seats

Shown = Laid | NewTop
Spread = tuple[Shown, ...]
"""Cards that overlap, and came at one go."""

_AT_ONE_GO_SECONDS = 1.5
_MOST_TRIED, _MOST_SCORED = 60, 6


@dataclass(frozen=True)
class Dispute:
    """A spread that may be another player's. It is charged to the first of `seats`."""

    events: Spread
    cards: tuple[Card, ...]
    seats: tuple[int, ...]


def shared_out(
    deal: Deal, names: Mapping[Shown, Card], seats: Seats, told: tuple[tuple[CardId, int], ...]
) -> tuple[Counted, tuple[Dispute, ...]]:
    """The count with a seat for each card, and the spreads that a close rival gives to somebody else."""
    spreads = _spreads(sorted(names, key=lambda event: event.seconds))
    everyone = game_of(deal.rules).end_of_hand(deal.rules).everyone
    holders = [seat for seat in range(deal.seats) if everyone or seat != deal.winner]
    guesses: list[tuple[float, tuple[int, ...]]] = [(0.0, ())]
    for number, spread in enumerate(spreads):
        said = [seat for card_id, seat in told if any(event.card_id == card_id for event in spread)]
        options = [(seat, 0.0) for seat in said[-1:] if seat in holders] or [
            (seat, _misfit(spread, seat, seats) + _taken_by_another(spread, names, seat, deal))
            for seat in holders
        ]
        under = [n for n in range(number) if any(overlap(a, b) for a in spread for b in spreads[n])]
        longer = []
        for cost, owners in guesses:
            for seat, misfit in options:
                own = sum(len(each) for each, owner in zip(spreads, owners, strict=False) if owner == seat)
                room = max(0, deal.held[seat] - own - len(deal.count.cards_of(seat)))
                surplus = prices.WRONG_NUMBER_SHOWN * max(0, len(spread) - room)
                # In Gin, a lay-off is put on the other player's cards.
                apart = prices.ONE_SPREAD * (not everyone and any(owners[n] != seat for n in under))
                longer.append((cost + misfit + surplus + apart, (*owners, seat)))
        guesses = nsmallest(_MOST_TRIED, longer)

    def count(owners: tuple[int, ...]) -> Counted:
        owned = ((names[event], seat) for each, seat in zip(spreads, owners, strict=True) for event in each)
        return deal.count.with_owned([*deal.count.owned, *owned])

    close = [guess for guess in guesses[:_MOST_SCORED] if guess[0] < guesses[0][0] + 2 * prices.FOUL]
    (least, best), *others = sorted((cost + against_the_rules(deal, count(o)), o) for cost, o in close)
    scores = scores_with(deal, count(best))
    rivals = [
        o for cost, o in others if cost < least + prices.CLEAR_LEAD and scores_with(deal, count(o)) != scores
    ]
    disputes = (
        Dispute(
            spread,
            tuple(names[event] for event in spread),
            tuple(dict.fromkeys([best[n], *(rival[n] for rival in rivals), *holders])),
        )
        for n, spread in enumerate(spreads)
        if any(rival[n] != best[n] for rival in rivals)
    )
    return count(best), tuple(disputes)


def scores_with(deal: Deal, counted: Counted) -> Hashable:
    scored = outcome(replace(deal, count=counted))
    return scored and tuple(map(scored.score_of, range(deal.seats)))


def against_the_rules(deal: Deal, counted: Counted) -> float:
    scored = outcome(replace(deal, count=counted))
    return prices.FOUL if scored and scored.impossible else 0.0


def _spreads(events: list[Shown]) -> list[Spread]:
    def together(first: int, second: int) -> bool:
        a, b = events[first], events[second]
        return abs(a.seconds - b.seconds) < _AT_ONE_GO_SECONDS and overlap(a, b)

    groups = sorted(map(sorted, connected(len(events), together)))
    return [tuple(events[member] for member in group) for group in groups]


def overlap(a: Shown, b: Shown) -> bool:
    if not (isinstance(a, Laid) and isinstance(b, Laid)):
        return False
    return a.card_id in b.overlaps.ids or b.card_id in a.overlaps.ids


def _misfit(spread: Spread, seat: int, seats: Seats) -> float:
    """By the arm that laid the cards, and by the side of the table on which they lie."""
    sides = tuple(side for event in spread for side in event.sides)
    cost = seats.cost(seat, sides)
    if towards := [event.lies_towards for event in spread if isinstance(event, Laid)]:
        apart = seats.degrees_from(seat, mean_degrees(towards))
        cost += min(prices.SHOWN_AWAY, (apart / prices.SHOWN_DEGREES) ** 2 / 2)
    return cost


def _taken_by_another(spread: Spread, names: Mapping[Shown, Card], seat: int, deal: Deal) -> float:
    theirs = frozenset[Card]().union(*deal.known_held) - deal.known_held[seat]
    single = (names[event] for event in spread if deal.rules.copies(names[event]) == 1)
    return 0.0 if theirs.isdisjoint(single) else prices.NAME_CLASH
