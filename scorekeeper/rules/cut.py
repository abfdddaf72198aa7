"""Cutting for first dealer."""

from collections.abc import Mapping
from typing import TypeVar

from scorekeeper.rules.cards import Card

T = TypeVar("T")


def lowest_in_cut(drawn: Mapping[T, Card]) -> list[T]:
    """Who drew lowest, aces low. One player deals; several draw again."""
    lowest = min(card.rank for card in drawn.values())
    return [player for player, card in drawn.items() if card.rank == lowest]
