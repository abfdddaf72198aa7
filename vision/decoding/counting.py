"""The losers' cards: what to count, and which doubts about them change the score."""

from dataclasses import dataclass

from scorekeeper.cards import Card
from scorekeeper.scoring import card_points
from vision.decoding import costs
from vision.decoding.story import Story

_MOST_RIVALS = 3


@dataclass(frozen=True)
class Count:
    cards: tuple[Card, ...]
    doubtful: tuple[tuple[Card, ...], ...]
    """Each counted card that may be one of a different value, followed by its other names."""


def count_of(story: Story) -> Count:
    """The cards counted so far. A doubtful one is not taken for a card that is known to be elsewhere."""
    deal = story.deal
    cards, doubtful = list(deal.count.cards), []
    for act in sorted(story.shown, key=lambda act: len(act.guesses) > 1):
        taken = deal.melded.union(cards)
        free = [
            (card, nats + costs.TAKE_FOR_STOCK * (card in deal.buried))
            for card, nats in act.guesses
            if card not in taken
        ]
        free.sort(key=lambda guess: guess[1])
        if free:
            (card, best), points = free[0], card_points(free[0][0], deal.rules)
            cards.append(card)
            rivals = [other for other, nats in free[1:] if nats - best < costs.DOUBTFUL_NAME]
            if any(card_points(other, deal.rules) != points for other in rivals):
                doubtful.append((card, *rivals[:_MOST_RIVALS]))
    return Count(tuple(cards), tuple(doubtful))


def score_of(story: Story) -> tuple[int | None, bool, int]:
    """Winner, rummy and points before doubling: what two stories must share to score alike."""
    deal = story.deal
    return deal.winner, deal.rummy, sum(card_points(card, deal.rules) for card in count_of(story).cards)
