"""Which events are legal, and why the others are not."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import assert_never

from scorekeeper.cards import DECK, Card, written
from scorekeeper.deal import Deal, Phase, after, cards_left
from scorekeeper.events import Counted, Dealt, Event, Reshuffled, Resync, Scored, Source, Turn, Voided
from scorekeeper.house_rules import EmptyStock
from scorekeeper.melds import Problem, meld_problem
from scorekeeper.refusal import Refusal

MOST_POINTS_HELD = 200
"""Above anything that one player can hold: eleven cards, four of them aces at 15."""


class IllegalMove(Refusal):
    """A refused event, with the reason and the cards at fault."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem.reason)
        self.reason, self.cards = problem.reason, problem.cards


def apply(deal: Deal, event: Event) -> Deal:
    """The state after a legal event. Raises `IllegalMove` otherwise; `deal` never changes."""
    for problem in _problems(deal, event):
        raise IllegalMove(problem)
    return after(deal, event)


def contradiction(deal: Deal, event: Event) -> Problem | None:
    """Why this event cannot have happened, whatever the table allows; None if it can have."""
    if isinstance(event, Turn):
        dealt = replace(deal, phase=Phase.PLAYING) if deal.phase is Phase.DEALING else deal
        return next(_impossibilities(dealt, event), None)
    if isinstance(event, Scored) or (isinstance(event, Counted) and deal.winner is not None):
        return next(_problems(deal, event), None)
    return None


def fouls(deal: Deal, turn: Turn) -> Iterator[Problem]:
    """The rules that a turn breaks. A table may let any of these stand."""
    rules, goes_out = deal.rules, cards_left(deal, turn) == 0
    if turn.seat != deal.turn:
        yield Problem("it is another player's turn", turn.cards)
    for cards in turn.melds:
        if problem := meld_problem(cards, rules):
            yield problem
    if len(turn.melds) > 1 and not (rules.many_melds_a_turn or (goes_out and rules.many_melds_to_go_out)):
        unless = ", unless the player goes out" if rules.many_melds_to_go_out else ""
        yield Problem(f"only one new meld may be laid in a turn{unless}", turn.melds[1])
    yield from _lay_off_fouls(deal, turn)
    if goes_out and not turn.discarded and not rules.out_without_discard:
        yield Problem("a card must be kept to discard", turn.tabled)
    thrown_back = turn.drew is Source.DISCARD and turn.discard == deal.top_discard
    if turn.discard and thrown_back and not (goes_out and rules.discard_taken_card_to_go_out):
        yield Problem(
            "a card taken from the discard pile cannot be discarded in the same turn", (turn.discard,)
        )


def _lay_off_fouls(deal: Deal, turn: Turn) -> Iterator[Problem]:
    owns_meld = turn.melds or any(meld.owner == turn.seat for meld in deal.melds)
    if turn.lay_offs and deal.rules.meld_before_laying_off and not owns_meld:
        cards = tuple(lay.card for lay in turn.lay_offs)
        yield Problem("a player must lay a meld of their own before laying off", cards)
    for number, cards in enumerate([*(meld.cards for meld in deal.melds), *turn.melds]):
        added = tuple(lay.card for lay in turn.lay_offs if lay.meld == number)
        if added and (problem := meld_problem(cards + added, deal.rules)):
            yield Problem(f"{written(added)} cannot go on {written(cards)}: {problem.reason}", added)


def _problems(deal: Deal, event: Event) -> Iterator[Problem]:
    if deal.phase is Phase.VOID:
        yield Problem("this hand is void")
    match event:
        case Dealt():
            if deal.phase is not Phase.DEALING:
                yield Problem("the cards have been dealt already")
        case Turn():
            yield from _impossibilities(deal, event)
            if not event.stands:
                yield from _draw_problems(deal, event)
                yield from fouls(deal, event)
        case Reshuffled(upcard):
            yield from _reshuffle_problems(deal, upcard)
        case Resync(turn, held):
            if turn is not None:
                yield from _seat_problems(deal, turn)
            if held is not None and (len(held) != deal.seats or min(held) < 1 or sum(held) >= len(DECK)):
                yield Problem("give each player at least one card, and leave some in the deck")
        case Counted():
            if deal.winner is None:
                yield Problem("nobody has gone out yet")
            else:
                yield from _count_problems(deal, deal.winner, event)
        case Scored(winner, _, count):
            yield from _seat_problems(deal, winner)
            yield from _count_problems(deal, winner, count)
        case Voided():
            pass
        case _:
            assert_never(event)


def _impossibilities(deal: Deal, turn: Turn) -> Iterator[Problem]:
    """What cannot have happened, whatever the table allows."""
    yield from _phase_problems(deal)
    yield from _seat_problems(deal, turn.seat)
    yield from _repeats(turn.cards)
    if again := tuple(card for card in turn.cards if card in deal.melded):
        yield Problem(f"{written(again)} is already in a meld", again)
    if not all(turn.melds):
        yield Problem("a meld needs at least three cards")
    if lost := tuple(
        lay.card for lay in turn.lay_offs if lay.meld not in range(len(deal.melds) + len(turn.melds))
    ):
        yield Problem(f"there is no such meld to lay {written(lost)} off on", lost)
    if turn.discard and not turn.discarded:
        yield Problem("a turn with no discard cannot name one", (turn.discard,))
    left = cards_left(deal, turn)
    if left < 0:
        yield Problem(
            f"that is more cards than the player holds, which is {deal.held[turn.seat] + 1}", turn.cards
        )
    if left > 0 and not turn.discarded:
        yield Problem("a turn ends with a discard, unless the player goes out", turn.cards)


def _draw_problems(deal: Deal, turn: Turn) -> Iterator[Problem]:
    if turn.drew is Source.STOCK and deal.stock[1] == 0:
        ends = deal.rules.empty_stock is EmptyStock.END_HAND
        yield Problem("the stock is empty: " + ("the hand ends with no score" if ends else "reshuffle first"))
    drawn = None if turn.drew is Source.STOCK else deal.top_discard
    if buried := tuple(card for card in turn.cards if card in deal.buried and card != drawn):
        yield Problem(f"{written(buried)} is in the discard pile", buried)
    for seat, known in enumerate(deal.known_held):
        if seat != turn.seat == deal.turn and (theirs := tuple(card for card in turn.cards if card in known)):
            yield Problem(f"another player holds {written(theirs)}", theirs)


def _reshuffle_problems(deal: Deal, upcard: Card | None) -> Iterator[Problem]:
    yield from _phase_problems(deal)
    if deal.stock[0] > 0:
        yield Problem("the stock is not empty yet")
    if deal.rules.empty_stock is EmptyStock.END_HAND:
        yield Problem("by the house rules, an empty stock ends the hand with no score")
    places = list(deal.pile)
    if deal.rules.empty_stock is EmptyStock.TURN_OVER:
        first_certain = next((i for i, place in enumerate(places) if not place.perhaps_taken), len(places))
        places = places[: first_certain + 1]
    if upcard and not any(place.card in (upcard, None) for place in places):
        where = "at the bottom of" if deal.rules.empty_stock is EmptyStock.TURN_OVER else "in"
        yield Problem(f"{upcard} was not {where} the discard pile", (upcard,))


def _count_problems(deal: Deal, winner: int, count: Counted) -> Iterator[Problem]:
    yield from _repeats(count.cards)
    if melded := tuple(card for card in count.cards if card in deal.melded):
        yield Problem(f"{written(melded)} is in a meld, so nobody holds it", melded)
    seats = [seat for seat, _ in count.numbers]
    for seat, points in count.numbers:
        yield from _seat_problems(deal, seat)
        if seat == winner or seats.count(seat) > 1:
            yield Problem("give at most one number for each loser, and none for the winner")
        if points not in range(MOST_POINTS_HELD + 1):
            yield Problem(f"a player's cards add up to between 0 and {MOST_POINTS_HELD} points, not {points}")


def _phase_problems(deal: Deal) -> Iterator[Problem]:
    if deal.phase is not Phase.PLAYING:
        yield Problem("the cards are not dealt yet" if deal.phase is Phase.DEALING else "the hand is over")


def _seat_problems(deal: Deal, seat: int) -> Iterator[Problem]:
    if seat not in range(deal.seats):
        yield Problem("there is no such player")


def _repeats(cards: tuple[Card, ...]) -> Iterator[Problem]:
    if twice := tuple(card for card, count in Counter(cards).items() if count > 1):
        yield Problem(f"the deck has only one {written(twice)}", twice)
