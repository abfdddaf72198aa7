"""The melds on the table as the page draws them."""

from typing import Any

from scorekeeper.match.hand import Hand
from scorekeeper.rules.cards import Card, without
from scorekeeper.rules.deal import after
from scorekeeper.rules.events import Turn
from scorekeeper.rules.melds import meld_problem
from scorekeeper.storage.codec import encode

_Entered = list[tuple[Card, int]]
"""A meld's cards, each with the place in the timeline of the turn that laid it."""


def meld_views(hand: Hand, in_progress: Turn | None) -> list[dict[str, Any]]:
    """Every meld, with what the turn in progress has added. Those cards have no position yet."""
    deal, rules = after(hand.deal, in_progress) if in_progress else hand.deal, hand.rules
    entered, views = _entered(hand), []
    for number, meld in enumerate(deal.melds):
        if not meld.cards:
            continue
        problem = meld_problem(meld.cards, rules)
        positions = _positions(meld.cards, entered[number] if number < len(entered) else [])
        views.append(
            {
                "number": number,
                "owner": meld.owner,
                "cards": encode(meld.cards),
                "positions": positions,
                "firm": None not in positions,
                "kind": meld.kind(rules),
                "problem": problem and problem.reason,
                "takes": encode([card for card in meld.takes(rules) if card not in deal.all_melded]),
                "stands_for": [encode(cards) for cards in meld.stands_for(rules)],
            }
        )
    return views


def _entered(hand: Hand) -> list[_Entered]:
    """With several decks, a card's name does not say which turn laid it."""
    entered = list[_Entered]()
    for position, (_, _, deal) in enumerate(hand.steps()):
        entered += ([] for _ in deal.melds[len(entered) :])
        for meld, own in zip(deal.melds, entered, strict=True):
            own += ((card, position) for card in without(meld.cards, (card for card, _ in own)))
    return entered


def _positions(cards: tuple[Card, ...], entered: _Entered) -> list[int | None]:
    by_card: dict[Card, list[int]] = {card: [] for card in cards}
    for card, position in entered:
        by_card.get(card, []).append(position)
    return [by_card[card].pop(0) if by_card[card] else None for card in cards]
