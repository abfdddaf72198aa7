"""The losers' cards: what to count, and which doubts about them change the score."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import lru_cache

from scorekeeper.rules.cards import DECK, Card
from scorekeeper.rules.count import Counted
from scorekeeper.rules.deal import Deal
from scorekeeper.rules.games import game_of
from scorekeeper.rules.outcomes import card_points
from vision.tracking.showdown.holders import Dispute, against_the_rules, scores_with, shared_out
from vision.tracking.table.events import CardId, Laid, Naming, NewTop
from vision.tracking.table.lookalikes import likeliest_first, misreading_nats
from vision.tracking.turns import prices
from vision.tracking.turns.copies import is_among_loose_cards, with_no_copy_left
from vision.tracking.turns.hypothesis import Hypothesis
from vision.tracking.turns.seating import Seats

MOST_NAMES = 6


@dataclass(frozen=True)
class DoubtfulCard:
    """A counted card that may be one of another value. `names` has the likeliest first."""

    event: Laid | NewTop
    names: tuple[Card, ...]


@dataclass(frozen=True)
class Count:
    counted: Counted
    doubtful: tuple[DoubtfulCard, ...]
    disputed: tuple[Dispute, ...] = ()
    named: tuple[tuple[Laid | NewTop, Card], ...] = ()
    """The name by which each shown card is counted."""

    @property
    def cards(self) -> tuple[Card, ...]:
        return self.counted.cards


def count_of(hypothesis: Hypothesis) -> Count:
    """The cards counted so far. One that is read as a card known to be elsewhere may be any card that
    is not."""
    return _count(hypothesis.deal, hypothesis.shown, hypothesis.seats, hypothesis.holders)


def count_by_seat(hypothesis: Hypothesis) -> Counted:
    """The cards counted so far, each with its likeliest holder, also where the game does not ask for one."""
    return _count(
        hypothesis.deal, hypothesis.shown, hypothesis.seats, hypothesis.holders, by_seat=True
    ).counted


@lru_cache(maxsize=32)  # it is asked for at every look while the cards lie there
def _count(
    deal: Deal,
    shown: tuple[Laid | NewTop, ...],
    seats: Seats,
    holders: tuple[tuple[CardId, int], ...],
    by_seat: bool = False,
) -> Count:
    cards, named = list(deal.count.cards), {}
    in_pile = (place.card for place in deal.pile if place.card and not place.perhaps_taken)
    elsewhere = with_no_copy_left(deal, [*in_pile, *cards, *(event.card for event in shown)])
    for event in sorted(shown, key=lambda event: (event.naming is not Naming.TOLD, len(event.guesses) > 1)):
        if names := _names(event, deal, with_no_copy_left(deal, cards), elsewhere):
            cards.append(names[0])
            named[event] = names
    first = {event: names[0] for event, names in named.items()}
    counted, disputed = Counted(tuple(cards), deal.count.numbers), tuple[Dispute, ...]()
    if (by_seat or game_of(deal.rules).end_of_hand(deal.rules).by_seat) and deal.winner is not None:
        counted, disputed = shared_out(deal, first, seats, holders)
    several = {event: names for event, names in named.items() if len(names) > 1}
    doubtful = (
        DoubtfulCard(event, names)
        for event, names in several.items()
        if _matters(names, deal, counted, alone=len(several) == 1)
    )
    return Count(counted, tuple(doubtful), disputed, tuple(first.items()))


def _matters(names: tuple[Card, ...], deal: Deal, counted: Counted, alone: bool) -> bool:
    """Whether the score depends on which of these a card is. In Gin that goes by the rest of both hands."""
    if deal.rules.knock is None:
        return len({card_points(card, deal.rules) for card in names}) > 1
    renamed = (((name if card is names[0] else card, seat) for card, seat in counted.owned) for name in names)
    return not alone or len({scores_with(deal, counted.with_owned(each)) for each in renamed}) > 1


def score_of(hypothesis: Hypothesis) -> tuple[int | None, bool, Hashable]:
    """Winner, rummy and the count's worth: what two hypotheses must share to score alike."""
    deal, counted = hypothesis.deal, count_of(hypothesis).counted
    if counted.owners:
        return deal.winner, deal.rummy and not hypothesis.ends_by_knocking, scores_with(deal, counted)
    return deal.winner, deal.rummy, sum(card_points(card, deal.rules) for card in counted.cards)


def by_the_deadwood(hypotheses: list[Hypothesis]) -> list[Hypothesis]:
    """Where the hypotheses differ on who knocked, those are dearer whose knocker may not have."""
    whole = [
        hypothesis
        for hypothesis in hypotheses
        if hypothesis.is_out and len(hypothesis.shown) >= sum(hypothesis.deal.held)
    ]
    if len({hypothesis.deal.winner for hypothesis in whole}) < 2:
        return hypotheses
    fouls = {
        id(hypothesis): against_the_rules(hypothesis.deal, count_of(hypothesis).counted)
        for hypothesis in whole
    }
    fewest = min(fouls.values())
    return [
        replace(hypothesis, paid=hypothesis.paid + fouls.get(id(hypothesis), fewest) - fewest)
        for hypothesis in hypotheses
    ]


def _names(
    event: Laid | NewTop, deal: Deal, taken: frozenset[Card], elsewhere: frozenset[Card]
) -> tuple[Card, ...]:
    """What a shown card may be, likeliest first. It has no name if it is a taken card seen again."""
    read = event.card
    if event.naming is Naming.TOLD:
        # If the name is taken, a melded card was misread, and a card of the same value stands in.
        alike = likeliest_first(read, (card for card in DECK if card.rank == read.rank))
        return tuple(card for card in (read, *alike) if card not in taken)[:1]
    guesses = event.guesses[:1] if event.naming is Naming.CLASHING else event.guesses
    nats = {
        card: cost + prices.MISREAD * (card in deal.all_buried) for card, cost in guesses if card not in taken
    }
    is_another = isinstance(event, Laid) and (
        read in event.touches.names or is_among_loose_cards(event, deal)
    )
    if not nats and event.naming is Naming.READ and not is_another:
        return ()
    # The pile's card of that name may be the misread one, so the pile rules out no close guess.
    close = [card for card, cost in guesses if cost <= prices.CLOSE_CALL]
    if min(nats.values(), default=prices.MISREAD) < prices.MISREAD:
        ranked = sorted(nats, key=nats.__getitem__)
        return tuple(c for c in ranked if c in close or nats[c] < nats[ranked[0]] + prices.DOUBTFUL_NAME)
    known_held = frozenset[Card]().union(*deal.known_held)
    for card in set(deal.rules.pack) - elsewhere - taken:
        nats[card] = misreading_nats(card, read) + prices.MISREAD * (card not in known_held)
    ranked = sorted(sorted(nats), key=nats.__getitem__)
    # The other card of this name may be the misread one.
    return tuple(dict.fromkeys([*ranked[: MOST_NAMES - len(close)], *close])) if ranked else ()
