"""The points on which tables differ. docs/rules.md explains each."""

from dataclasses import dataclass
from enum import StrEnum

ACE_POINTS = (1, 11, 15)


class EmptyStock(StrEnum):
    """What happens when the stock runs out."""

    SHUFFLE = "shuffle"
    TURN_OVER = "turn_over"
    END_HAND = "end_hand"


@dataclass(frozen=True)
class HouseRules:
    many_melds_to_go_out: bool = True
    out_without_discard: bool = True
    discard_taken_card_to_go_out: bool = True
    many_melds_a_turn: bool = False
    meld_before_laying_off: bool = False
    ace_high_too: bool = False
    ace_points: int = 1
    empty_stock: EmptyStock = EmptyStock.SHUFFLE

    def __post_init__(self) -> None:
        if self.ace_points not in ACE_POINTS:
            raise ValueError(f"an ace is worth 1, 11 or 15 points, not {self.ace_points!r}")


USUAL = HouseRules()
BY_THE_BOOK = HouseRules(
    many_melds_to_go_out=False, out_without_discard=False, discard_taken_card_to_go_out=False
)
