"""Scoring a hand by the cards that the losers are left with."""

from collections.abc import Iterator
from dataclasses import replace

from scorekeeper.rules.cards import Card, lacking, written
from scorekeeper.rules.count import Counted, Mark
from scorekeeper.rules.deal import Deal, cards_dealt
from scorekeeper.rules.house_rules import Scoring
from scorekeeper.rules.outcomes import SOMEBODY_AWAITED, Outcome, SeatVerdict, card_points


def cards_left_scored(deal: Deal, most_held: int | None) -> Outcome | None:
    """`most_held` is the most cards that one loser can have, if there is such a limit."""
    if deal.winner is None:
        return None
    winner, flat, unopened = deal.winner, deal.rules.unopened_points, _unopened(deal)
    count = Counted(
        numbers=tuple((dict(deal.count.numbers) | dict.fromkeys(unopened, flat or 0)).items()),
        items=(each for each in deal.count.items if each.seat not in unopened),
    )
    deal, numbers = replace(deal, count=count), dict(count.numbers)
    subtotal = sum(card_points(card, deal.rules) for card in count.cards) + sum(numbers.values())
    showing = [seat for seat in range(deal.seats) if seat != winner and seat not in numbers]
    expected = None if deal.declared else sum(deal.held[seat] for seat in showing)
    awaited = _awaited(deal, showing, expected)
    doubts = (*_doubts(deal, showing, expected, awaited, most_held),)
    verdicts = tuple(SeatVerdict(seat, flat, "never opened") for seat in unopened)
    pooled = Outcome(winner, deal.rummy, subtotal, expected, doubts, awaited=awaited, verdicts=verdicts)
    if deal.rules.scoring is Scoring.PENALTY:
        return _charged(deal, pooled, showing)
    return pooled if flat is None else replace(_charged(deal, pooled, showing), scores=())


def _unopened(deal: Deal) -> list[int]:
    """The losers who pay the flat charge: by their word, by the record, or as they hold a whole deal."""
    if deal.rules.unopened_points is None:
        return []

    def never_opened(seat: int) -> bool:
        if deal.count.mark_of(seat) is Mark.NEVER_OPENED:
            return True
        if seat in dict(deal.count.numbers) or deal.has_tabled[seat]:
            return False
        return not deal.declared or len(deal.count.cards_of(seat)) == cards_dealt(deal.seats, deal.rules)

    return [seat for seat in range(deal.seats) if seat != deal.winner and never_opened(seat)]


def _awaited(deal: Deal, showing: list[int], expected: int | None) -> tuple[int, ...]:
    """Cards that have no owner may be anybody's, and a count that is whole lacks nobody's."""
    count = deal.count
    if expected is not None and len(count.cards) >= expected:
        return ()
    empty = tuple(seat for seat in showing if seat not in count.seats_given)
    unowned = len(count.cards_of(None) + count.cards_of(deal.winner))
    return () if unowned >= len(empty) else empty


def _doubts(
    deal: Deal, showing: list[int], expected: int | None, awaited: tuple[int, ...], most_held: int | None
) -> Iterator[str]:
    cards = deal.count.cards
    if expected is None:
        if awaited:
            yield SOMEBODY_AWAITED
        elif most_held and len(cards) > most_held * len(showing):
            yield "more cards are counted than the losers can hold"
        elif deal.count.numbers and deal.count.cards_of(None):
            yield "some cards have no owner: check that they are not in somebody's number too"
        return
    if len(cards) < expected:
        yield f"{len(cards)} of {expected} cards seen"
    elif len(cards) > expected:
        yield f"{len(cards)} cards counted, but the losers should hold {expected}"
    elif missing := lacking((card for seat in showing for card in deal.known_held[seat]), cards):
        yield f"{written(missing)} was taken from the discards but is not in the count"
    if buried := [card for card in cards if card in deal.all_buried]:
        yield f"{written(buried)} is counted but should be in the discard pile"


def _charged(deal: Deal, pooled: Outcome, showing: list[int]) -> Outcome:
    """Each loser pays for their own cards. If only one loser shows cards, they are all theirs."""
    held: dict[int | None, list[Card]] = {seat: [] for seat in (*range(deal.seats), None)}
    for card, seat in deal.count.owned:
        unsaid = seat is None or seat == deal.winner
        held[(showing[0] if len(showing) == 1 else None) if unsaid else seat].append(card)
    numbers, double = dict(deal.count.numbers), 2 if deal.rummy else 1
    scores = tuple(
        double * (sum(card_points(card, deal.rules) for card in held[seat]) + numbers.get(seat, 0))
        for seat in range(deal.seats)
    )
    impossible = (f"nobody is charged for {written(held[None])} yet: say whose",) if held[None] else ()
    warnings = (*pooled.warnings, *impossible) or tuple(_doubts_about_seats(deal, held, showing))
    awaited = pooled.awaited if impossible else tuple(seat for seat in showing if not held[seat])
    return replace(pooled, scores=scores, impossible=impossible, warnings=warnings, awaited=awaited)


def _doubts_about_seats(deal: Deal, held: dict[int | None, list[Card]], showing: list[int]) -> Iterator[str]:
    if any(held[seat] for seat, _ in deal.count.numbers):
        yield "a loser has both cards and a number, and is charged for both"
    elif not all(held[seat] for seat in showing):
        yield SOMEBODY_AWAITED
    elif deal.declared:
        return
    elif any(len(held[seat]) != deal.held[seat] for seat in showing):
        yield "a loser has more cards in the count than they should hold: check whose each is"
    elif taken := sorted(card for seat in showing for card in lacking(deal.known_held[seat], held[seat])):
        yield f"{written(taken)} was taken from the discards by another player than it is charged to"
