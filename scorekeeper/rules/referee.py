"""Which events are legal, and why the others are not."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import assert_never

from scorekeeper.rules.cards import Card, without, written
from scorekeeper.rules.count import Counted
from scorekeeper.rules.deal import Deal, Phase, after, cards_left, melds_before_lay_offs
from scorekeeper.rules.events import Dealt, DrawnFrom, Event, Reshuffled, Resync, Scored, Turn, Voided
from scorekeeper.rules.games import game_of
from scorekeeper.rules.house_rules import EmptyStock
from scorekeeper.rules.melds import Problem, copies_problem, meld_problem
from scorekeeper.rules.opening import opening_worth
from scorekeeper.rules.refusal import Refusal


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
    if isinstance(event, Scored) or (isinstance(event, Counted) and may_be_counted(deal)):
        return next(_problems(deal, event), None)
    return None


def fouls(deal: Deal, turn: Turn) -> Iterator[Problem]:
    """The rules that a turn breaks. A table may let any of these stand."""
    rules, goes_out = deal.rules, cards_left(deal, turn) == 0
    if turn.seat != deal.turn and not _takes_the_refused_upcard(deal, turn):
        yield Problem("it is another player's turn", turn.cards)
    if rules.knock is not None and turn.tabled:
        yield Problem("nothing is laid down until somebody knocks", turn.tabled)
    if turn.swaps:
        yield from _swap_fouls(deal, turn)
    for cards in turn.melds:
        if problem := meld_problem(cards, rules):
            yield problem
    opens = bool(rules.opening and turn.melds) and not _owns_a_meld(deal, turn.seat)
    if opens:
        yield from _opening_fouls(deal, turn)
    any_number = opens or rules.many_melds_a_turn or (goes_out and rules.many_melds_to_go_out)
    if len(turn.melds) > 1 and not any_number:
        unless = ", unless the player goes out" if rules.many_melds_to_go_out else ""
        yield Problem(f"only one new meld may be laid in a turn{unless}", turn.melds[1])
    yield from _lay_off_fouls(deal, turn)
    if goes_out and not turn.discarded and not rules.out_without_discard:
        yield Problem("a card must be kept to discard", turn.tabled)
    thrown_back = turn.drew is DrawnFrom.DISCARD and turn.discard == deal.top_discard
    if turn.discard and thrown_back and not (goes_out and rules.discard_taken_card_to_go_out):
        yield Problem(
            "a card taken from the discard pile cannot be discarded in the same turn", (turn.discard,)
        )


def _takes_the_refused_upcard(deal: Deal, turn: Turn) -> bool:
    """In Gin the dealer may start by taking the upcard, if the other player does not want it."""
    return deal.opening and deal.rules.knock is not None and turn.drew is not DrawnFrom.STOCK


def _owns_a_meld(deal: Deal, seat: int) -> bool:
    return any(meld.owner == seat for meld in deal.melds)


def _opening_fouls(deal: Deal, turn: Turn) -> Iterator[Problem]:
    """Cards that are added to the new melds in the same turn count. A bad meld is a foul by itself."""
    rules, melds = deal.rules, after(deal, turn).melds[len(deal.melds) :]
    if not any(meld_problem(meld.cards, rules) for meld in melds):
        worth = opening_worth(melds, rules)
        if worth < rules.opening:
            reason = f"first melds must be worth {rules.opening}, and these are worth {worth}"
            yield Problem(reason, tuple(card for meld in melds for card in meld.cards))


def _swap_fouls(deal: Deal, turn: Turn) -> Iterator[Problem]:
    melds = dict(enumerate(deal.melds))
    for swap in turn.swaps:
        if not deal.rules.swap_wilds:
            yield Problem("by the house rules, a wild card stays in its meld", (swap.card,))
        elif meld := melds.get(swap.meld):
            if not meld.swapping(swap.card, deal.rules):
                yield Problem(f"no wild card in {written(meld.cards)} stands for {swap.card}", (swap.card,))
            melds[swap.meld] = meld.with_swap(swap.card, deal.rules)[0]


def _lay_off_fouls(deal: Deal, turn: Turn) -> Iterator[Problem]:
    if not turn.lay_offs:
        return
    if deal.rules.melds_come_first and not (turn.melds or _owns_a_meld(deal, turn.seat)):
        cards = tuple(lay.card for lay in turn.lay_offs)
        yield Problem("a player must lay a meld of their own before laying off", cards)
    for number, meld in enumerate(melds_before_lay_offs(deal, turn)[0]):
        lay_offs = [lay for lay in turn.lay_offs if lay.meld == number]
        if lay_offs and (problem := meld.lay_off_problem(lay_offs, deal.rules)):
            added = tuple(lay.card for lay in lay_offs)
            yield Problem(f"{written(added)} cannot go on {written(meld.cards)}: {problem.reason}", added)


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
            pack = len(deal.rules.pack)
            if held is not None and (len(held) != deal.seats or min(held) < 1 or sum(held) >= pack):
                yield Problem("give each player at least one card, and leave some in the deck")
        case Counted():
            if may_be_counted(deal):
                yield from _count_problems(deal, deal.winner, event)
            else:
                yield Problem("nobody has gone out yet")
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
    if problem := copies_problem(turn.cards, deal.rules):
        yield problem
    if again := _melded_already(deal, _from_the_hand(deal, turn)):
        yield Problem(f"{written(again)} is already in a meld", again)
    for swap in turn.swaps:
        if swap.meld not in range(len(deal.melds)) or not any(
            map(deal.rules.is_wild, deal.melds[swap.meld].cards)
        ):
            yield Problem(f"there is no wild card there to swap {swap.card} for", (swap.card,))
    if turn.knocks and deal.rules.knock is None:
        yield Problem("nobody knocks in this game")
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
    if left > 0 and not (turn.discarded or turn.knocks):
        yield Problem("a turn ends with a discard, unless the player goes out", turn.cards)


def _from_the_hand(deal: Deal, turn: Turn) -> tuple[Card, ...]:
    """The turn's cards, less the wild ones that its swaps took from the table."""
    return without(turn.cards, melds_before_lay_offs(deal, turn)[1]) if turn.swaps else turn.cards


def _melded_already(deal: Deal, cards: tuple[Card, ...]) -> tuple[Card, ...]:
    """The cards that nobody can hold, since the melds have every copy of them."""
    if deal.rules.plain_pack:
        return tuple(card for card in cards if card in deal.melded)
    counts = Counter(card for card in cards if card in deal.melded)
    return tuple(card for card in counts if counts[card] + deal.in_melds[card] > deal.rules.copies(card))


def _draw_problems(deal: Deal, turn: Turn) -> Iterator[Problem]:
    if deal.stock_is_spent:
        left = "empty" if deal.rules.knock is None else "down to two cards"
        yield Problem(f"the stock is {left}: the hand ends with no score")
    if turn.drew is DrawnFrom.STOCK and deal.stock[1] == 0:
        yield Problem("the stock is empty: reshuffle first")
    cards = _from_the_hand(deal, turn)
    drawn = None if turn.drew is DrawnFrom.STOCK else deal.top_discard
    if buried := tuple(card for card in cards if card in deal.all_buried and card != drawn):
        yield Problem(f"{written(buried)} is in the discard pile", buried)
    single = [card for card in cards if deal.rules.copies(card) == 1]
    for seat, known in enumerate(deal.known_held):
        if seat != turn.seat == deal.turn and (theirs := tuple(card for card in single if card in known)):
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


def may_be_counted(deal: Deal) -> bool:
    """Whether somebody has ended the hand, or the game does not ask who did."""
    return deal.winner is not None or game_of(deal.rules).end_of_hand(deal.rules).ender is None


def _count_problems(deal: Deal, winner: int | None, count: Counted) -> Iterator[Problem]:
    inputs = game_of(deal.rules).end_of_hand(deal.rules)
    if problem := copies_problem(count.every_card, deal.rules):
        yield problem
    if melded := _melded_already(deal, count.cards):
        yield Problem(f"{written(melded)} is in a meld, so nobody holds it", melded)
    if count.cards and not inputs.cards:
        yield Problem("this game is scored in numbers, not cards", count.cards)
    if count.tabled and not inputs.tabled:
        yield Problem("tabled cards score nothing in this game")
    for each in count.items:
        if each.seat is not None:
            yield from _seat_problems(deal, each.seat)
        if each.card and not each.card.suit and (each.tabled or inputs.held_suits):
            yield Problem(f"the suit of the {each.card.spoken} matters here", (each.card,))
    for marked in count.marks:
        yield from _seat_problems(deal, marked.seat)
        if marked.mark not in inputs.marks:
            yield Problem(f"nobody is marked {marked.mark} by these rules")
        elif marked.seat == winner and not inputs.everyone:
            yield Problem(f"the player who went out cannot be marked {marked.mark}")
    seats = [seat for seat, _ in count.numbers]
    for seat, points in count.numbers:
        yield from _seat_problems(deal, seat)
        if inputs.everyone and seats.count(seat) > 1:
            yield Problem("give at most one number for each player")
        elif not inputs.everyone and (seat == winner or seats.count(seat) > 1):
            yield Problem("give at most one number for each loser, and none for the winner")
        if reason := inputs.number_problem(points):
            yield Problem(reason)


def _phase_problems(deal: Deal) -> Iterator[Problem]:
    if deal.phase is not Phase.PLAYING:
        yield Problem("the cards are not dealt yet" if deal.phase is Phase.DEALING else "the hand is over")


def _seat_problems(deal: Deal, seat: int) -> Iterator[Problem]:
    if seat not in range(deal.seats):
        yield Problem("there is no such player")
