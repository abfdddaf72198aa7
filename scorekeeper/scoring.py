"""What a finished deal is worth, and whether its count can be trusted."""

from dataclasses import dataclass

from scorekeeper.cards import ACE, Card, written
from scorekeeper.deal import CARDS_DEALT, Deal
from scorekeeper.house_rules import USUAL, HouseRules


def card_points(card: Card, rules: HouseRules = USUAL) -> int:
    return rules.ace_points if card.rank == ACE else min(card.rank, 10)


@dataclass(frozen=True)
class Outcome:
    """`expected_cards` is how many cards the count should hold, where turns were followed."""

    winner: int
    rummy: bool
    subtotal: int
    expected_cards: int | None
    warnings: tuple[str, ...]

    @property
    def points(self) -> int:
        return self.subtotal * (2 if self.rummy else 1)


def outcome(deal: Deal) -> Outcome | None:
    """The score as counted so far; None until somebody has gone out."""
    if deal.winner is None:
        return None
    cards, numbers = deal.count.cards, dict(deal.count.numbers)
    subtotal = sum(card_points(card, deal.rules) for card in cards) + sum(numbers.values())
    showing = [seat for seat in range(deal.seats) if seat != deal.winner and seat not in numbers]
    expected, warnings = None, []
    if not deal.declared:
        expected = sum(deal.held[seat] for seat in showing)
        if len(cards) < expected:
            warnings.append(f"{len(cards)} of {expected} cards seen")
        elif len(cards) > expected:
            warnings.append(f"{len(cards)} cards counted, but the losers should hold {expected}")
        elif missing := sorted(
            card for seat in showing for card in deal.known_held[seat] if card not in cards
        ):
            warnings.append(f"{written(missing)} was taken from the discards but is not in the count")
        if buried := [card for card in cards if card in deal.buried]:
            warnings.append(f"{written(buried)} is counted but should be in the discard pile")
    elif len(cards) < len(showing):
        warnings.append("a loser has no cards or number in the count")
    elif len(cards) > CARDS_DEALT[deal.seats] * len(showing):
        warnings.append("more cards are counted than the losers can hold")
    return Outcome(deal.winner, deal.rummy, subtotal, expected, tuple(warnings))
