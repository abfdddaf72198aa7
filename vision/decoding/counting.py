"""The losers' cards: what to count, and which doubts about them change the score."""

from dataclasses import dataclass

from scorekeeper.cards import DECK, Card
from scorekeeper.deal import Deal
from scorekeeper.scoring import card_points
from vision.decoding import costs
from vision.decoding.story import Story
from vision.table.acts import Laid, Naming, NewTop
from vision.table.lookalikes import likeliest_first, misreading_nats

_MOST_NAMES = 6


@dataclass(frozen=True)
class DoubtfulCard:
    """A counted card that may be one of another value. It is counted by the first of `names`."""

    act: Laid | NewTop
    names: tuple[Card, ...]


@dataclass(frozen=True)
class Count:
    cards: tuple[Card, ...]
    doubtful: tuple[DoubtfulCard, ...]


def count_of(story: Story) -> Count:
    """The cards counted so far. One that is read as a card known to be elsewhere may be any card that
    is not."""
    deal = story.deal
    cards, doubtful = list(deal.count.cards), []
    elsewhere = deal.melded.union(deal.buried, cards, (act.card for act in story.shown))
    for act in sorted(story.shown, key=lambda act: (act.naming is not Naming.TOLD, len(act.guesses) > 1)):
        names = _names(act, deal, deal.melded.union(cards), elsewhere)
        cards += names[:1]
        if len({card_points(card, deal.rules) for card in names}) > 1:
            doubtful.append(DoubtfulCard(act, names))
    return Count(tuple(cards), tuple(doubtful))


def score_of(story: Story) -> tuple[int | None, bool, int]:
    """Winner, rummy and points before doubling: what two stories must share to score alike."""
    deal = story.deal
    return deal.winner, deal.rummy, sum(card_points(card, deal.rules) for card in count_of(story).cards)


def _names(
    act: Laid | NewTop, deal: Deal, taken: frozenset[Card], elsewhere: frozenset[Card]
) -> tuple[Card, ...]:
    """What a shown card may be, likeliest first. It has no name if it is a taken card seen again."""
    read = act.card
    if act.naming is Naming.TOLD:
        # If the name is taken, a melded card was misread, and a card of the same value stands in.
        alike = likeliest_first(read, (card for card in DECK if card.rank == read.rank))
        return tuple(card for card in (read, *alike) if card not in taken)[:1]
    guesses = act.guesses[:1] if act.naming is Naming.CLASHING else act.guesses
    nats = {card: cost + costs.MISREAD * (card in deal.buried) for card, cost in guesses if card not in taken}
    lies_by_its_namesake = isinstance(act, Laid) and read in act.touches.names
    if not nats and act.naming is Naming.READ and not lies_by_its_namesake:
        return ()
    # The pile's card of that name may be the misread one, so the pile rules out no close guess.
    close = [card for card, cost in guesses if cost <= costs.CLOSE_CALL]
    if min(nats.values(), default=costs.MISREAD) < costs.MISREAD:
        ranked = sorted(nats, key=nats.__getitem__)
        return tuple(c for c in ranked if c in close or nats[c] < nats[ranked[0]] + costs.DOUBTFUL_NAME)
    known_held = frozenset[Card]().union(*deal.known_held)
    for card in set(DECK) - elsewhere - taken:
        nats[card] = misreading_nats(card, read) + costs.MISREAD * (card not in known_held)
    ranked = sorted(sorted(nats), key=nats.__getitem__)
    # The other card of this name may be the misread one.
    return tuple(dict.fromkeys([*ranked[: _MOST_NAMES - len(close)], *close])) if ranked else ()
