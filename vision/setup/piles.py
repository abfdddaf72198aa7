"""Telling the stock and the discard pile from the players' cards. Places are in millimetres on the table."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from models.arrays import Floats, depth_inside, overlap, project
from models.cards.reading import CardReading
from scorekeeper.rules.cards import parse_card
from scorekeeper.rules.house_rules import USUAL
from scorekeeper.rules.melds import meld_problem
from vision.observation import Observation
from vision.perception.plane import CARD_MM
from vision.photos.groups import connected
from vision.tracking.table.tuning import NEAR_PILE_MM, STOCK_MM

_LEAST_OVERLAP = 0.15
"""Cards of one pile or meld share this much of a card. A meld that touches the pile shares less."""

_MIDDLE_MM = 90.0
"""Cards this near to the middle of the view lie where the piles go, and not at a seat."""

_INMOST_SHARE = 0.6
"""The stock is no farther from the middle than this share of the next face-down pile's distance."""


@dataclass(frozen=True, eq=False)
class Pile:
    """Face-up cards that lie on one another: the discards, a meld, or a card alone."""

    cards: tuple[CardReading, ...]
    place: Floats

    @property
    def has_a_sure_card(self) -> bool:
        """If not, it may be a joker or the pack's card of rules, put aside."""
        return any(card.sure for card in self.cards)

    @property
    def is_a_heap(self) -> bool:
        """Whether it has several cards that are no meld."""
        return len(self.cards) > 1 and bool(
            meld_problem([parse_card(card.name) for card in self.cards], USUAL)
        )


@dataclass(frozen=True, eq=False)
class Piles:
    stock: Floats | None
    discards: Pile | None
    others: tuple[Pile, ...]

    @property
    def middle(self) -> Floats:
        """What the players sit round: the stock and the discards, or with no stock the middle of the view."""
        if self.stock is None:
            return np.zeros(2)
        return (self.stock + self.discards.place) / 2 if self.discards else self.stock


def piles_in(recent: Sequence[Observation]) -> Piles:
    """Those of the last observation. The earlier ones show a stock that an arm now hides."""
    cards, plane = recent[-1].cards, recent[-1].plane
    groups = connected(len(cards), lambda a, b: overlap(cards[a].outline, cards[b].outline) > _LEAST_OVERLAP)
    piles = [
        Pile(
            tuple(cards[n] for n in group), plane.to_table(np.mean([cards[n].centre for n in group], axis=0))
        )
        for group in groups
    ]
    stock = _stock(plane.to_table(_lasting_backs(recent)))
    discards = _discards(piles, stock)
    return Piles(stock, discards, tuple(pile for pile in piles if pile is not discards))


def _lasting_backs(recent: Sequence[Observation]) -> Floats:
    """Every face-down pile that was seen lately, in the pixels of the last observation."""
    backs = np.empty((0, 2))
    for seen, after in zip(recent, [*recent[1:], None], strict=True):
        backs = backs if seen.moved is None else project(seen.moved, backs)
        if after and len(after.backs) >= len(seen.backs):
            continue
        now = np.reshape(seen.backs, (-1, 2))
        apart = np.linalg.norm(seen.plane.to_table(backs)[:, None] - seen.plane.to_table(now), axis=-1)
        backs = np.concatenate([now, backs[(apart > CARD_MM[0]).all(1)]])
    return backs


def _stock(backs: Floats) -> Floats | None:
    """Hands that were dealt face down lie round the stock, so it must be clearly the inmost."""
    ranked: list[Floats] = sorted(backs, key=lambda back: math.hypot(*back))
    if not ranked or any(
        math.hypot(*ranked[0]) > _INMOST_SHARE * math.hypot(*next_) for next_ in ranked[1:2]
    ):
        return None
    return ranked[0]


def _discards(piles: Sequence[Pile], stock: Floats | None) -> Pile | None:
    """The pile beside the stock, or else one in the middle of the view or of the other cards."""
    middle = np.zeros(2) if stock is None else stock
    ranked = sorted(piles, key=lambda pile: math.dist(pile.place, middle))
    signs = (
        (pile for pile in ranked if math.dist(pile.place, middle) < STOCK_MM and pile.is_a_heap),
        (pile for pile in ranked if stock is not None and math.dist(pile.place, stock) < NEAR_PILE_MM),
        (pile for pile in ranked if math.hypot(*pile.place) < _MIDDLE_MM),
        (pile for pile in ranked if _is_surrounded(pile, piles)),
    )
    return next((pile for sign in signs for pile in sign), None)


def _is_surrounded(pile: Pile, piles: Sequence[Pile]) -> bool:
    others = np.array([other.place for other in piles if other is not pile], np.float32)
    return len(others) > 2 and depth_inside(cv2.convexHull(others)[:, 0], pile.place) > CARD_MM[0]
