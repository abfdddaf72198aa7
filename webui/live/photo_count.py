"""Counting the losers' cards from one photo."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from models.reading import LIKELY, CardReading
from scorekeeper.cards import parse_card
from scorekeeper.hand import Hand
from scorekeeper.refusal import Refusal
from scorekeeper.repairs import recounted


def likely_cards(readings: Sequence[CardReading]) -> list[CardReading]:
    likely = [reading for reading in readings if reading.confidence > LIKELY]
    if not likely:
        raise Refusal("no cards could be read in that photo: spread them face up, with their corners showing")
    return likely


def counted_from(hand: Hand, readings: Sequence[CardReading], picture: str) -> Hand:
    """With the photo's cards added to the count. A doubtful one goes in by its best name, with a warning."""
    count, names = hand.deal.count, Counter(reading.name for reading in readings)
    seen = sorted(map(parse_card, names))
    new = [card for card in seen if card not in count.cards and card not in hand.deal.melded]
    doubts = [f"the photo does not show {reading.name} clearly" for reading in readings if not reading.sure]
    doubts += [f"two cards in the photo look like {name}" for name, times in names.items() if times > 1]
    hand = recounted(hand, replace(count, cards=(*count.cards, *new)))
    last = hand.entries[-1]
    last = replace(last, picture=picture, doubts=tuple(dict.fromkeys([*last.doubts, *doubts])))
    return hand.amended(len(hand.entries) - 1, (last,))
