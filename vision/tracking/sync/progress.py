"""How far the following of a hand has come, as values that can be stored."""

from dataclasses import dataclass, replace

from scorekeeper.match.hand import Hand
from vision.tracking.doubts import ScoreDoubt
from vision.tracking.report import Question
from vision.tracking.sync.tails import EditableTail, Entries
from vision.tracking.table.events import Laid
from vision.tracking.turns.inputs import Ended


@dataclass(frozen=True)
class Beginning:
    """What was known when the camera took up the hand."""

    tail: EditableTail
    doubts: tuple[ScoreDoubt, ...] = ()
    nameless: bool = False
    """The first deal went unseen, so nothing ties the players' names to their seats."""
    dealer_sides: tuple[float, ...] = ()
    """The arm that dealt, if it is all that is known of the seats, or the game is Gin."""
    warnings: tuple[str, ...] = ()
    """The doubts that the hand had already."""
    late: bool = False
    """Turns may have been played before the first that was seen."""

    @property
    def seats_known(self) -> bool:
        """Whether an earlier hand has tied the names to the sides."""
        return sum(self.tail.seats.votes) > 1

    def rotated(self, by: int) -> "Beginning":
        """Seats that an earlier hand knew stay, so that the hand can tell that they have changed."""
        return (
            self
            if self.seats_known
            else replace(self, tail=replace(self.tail, seats=self.tail.seats.rotated(by)))
        )


@dataclass(frozen=True)
class HandProgress:
    """With the table's events, this is all that it takes to go on after a restart."""

    beginning: Beginning
    tail: EditableTail
    shown: Hand
    """The hand as it was last shown, and the entries that the camera then wanted it to have."""
    proposed: Entries
    ended: Ended | None = None
    seats_question: Question | None = None
    held_up: tuple[Laid, ...] = ()
    """The losers' cards that were counted without being laid down."""

    @classmethod
    def new(cls, beginning: Beginning, hand: Hand) -> "HandProgress":
        fixed = beginning.tail.fixed
        return cls(beginning, beginning.tail, hand.amended(0, fixed), fixed)
