"""Renaming a count's photographed cards, once the players have said what a letter of their deck means."""

from scorekeeper.match import recounts
from scorekeeper.match.hand import Hand
from vision.photos.tally import with_letter


def with_letter_told(hand: Hand, letter: str, rank: str) -> Hand:
    items = with_letter(hand.count.items, letter, rank)
    return recounts.with_items(hand, items) if hand.outcome and items != hand.count.items else hand
