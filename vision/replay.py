"""Following a whole recorded game, with the same tracker as live play and no look ahead."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

from models.arrays import Floats
from scorekeeper.events import Turn
from scorekeeper.hand import Answered, Hand
from scorekeeper.scoring import Outcome
from vision.observation import Observation
from vision.report import Foul, Question
from vision.tracker import Tracker


@dataclass(frozen=True)
class ReplayedHand:
    hand: Hand
    fouls: tuple[Foul, ...]
    last: bool = False
    """The video ended before another deal."""

    @property
    def outcome(self) -> Outcome | None:
        """None too if the video ended before any card could be counted."""
        return None if self.last and not self.hand.deal.count.cards else self.hand.outcome


@dataclass
class Replay:
    """Void deals, and those with no completed turn, are not among `hands`."""

    hands: list[ReplayedHand] = field(default_factory=list)
    questions: list[tuple[float, Question]] = field(default_factory=list)


def replay(
    observations: Iterable[Observation],
    seats: int,
    dealer: int,
    answer: Callable[[Question, Floats | None], str | None] | None = None,
) -> Replay:
    """`answer` is shown each question and the outline in its picture, and may give the key of a choice.

    Otherwise the tracker's best guess holds.
    """
    result, tracker, hand = Replay(), Tracker(), Hand("0", seats, dealer)
    fouls: tuple[Foul, ...] = ()
    asked: set[str] = set()
    for observation in observations:
        report = tracker.update(observation, hand)
        hand, fouls = report.applied_to(hand), report.fouls
        if (question := report.question) and question.key not in asked:
            asked.add(question.key)
            result.questions.append((observation.seconds, question))
            if answer and (choice := answer(question, report.asked_about)) is not None:
                hand = replace(hand, pins=(*hand.pins, Answered(question.key, choice)))
        if report.next_deal:
            if hand.outcome:
                result.hands.append(ReplayedHand(hand, fouls))
                dealer = (dealer + 1) % seats
            hand, fouls = Hand(str(int(hand.key) + 1), seats, dealer, camera_memory=hand.camera_memory), ()
            asked.clear()
    if any(isinstance(entry.event, Turn) for entry in hand.entries):
        result.hands.append(ReplayedHand(hand, fouls, last=True))
    return result
