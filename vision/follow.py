"""The one loop that follows a source into a match, for live play, `replay` and a recorded game."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import reduce
from typing import Protocol

from models.arrays import Floats
from scorekeeper.match.changes import Amended, Banked, Change, Redealt
from scorekeeper.match.hand import Answered, Hand
from scorekeeper.match.log import Log
from scorekeeper.match.match import Match, Result
from scorekeeper.match.repairs import cards_in
from scorekeeper.rules.cards import Card
from scorekeeper.rules.goal import HIGHEST_GOAL, Goal, GoalKind
from scorekeeper.rules.house_rules import USUAL, HouseRules
from scorekeeper.rules.outcomes import Outcome
from vision.observation import Observation
from vision.recording import Recorder
from vision.tracking.report import Foul, Question, Report
from vision.tracking.tracker import Tracker

UNSEEN_END = "a new deal began before anyone was seen to go out"

BEFORE_THE_MATCH = Hand("set-up", seats=8, dealer=0, rules=USUAL)
"""Shown to a tracker of its own while there is no match, so that it can read a cut for dealer."""


class Listener(Protocol):
    """Whoever keeps the match."""

    @property
    def hand(self) -> Hand | None:
        """The hand being played, with the camera's memory: one object until it changes. None if no match."""

    def hear(self, seen: Observation, shown: Hand | None, report: Report) -> None:
        """Make the `changes_for` this report on the hand `shown`."""


def follow(
    observations: Iterable[Observation], listener: Listener, new_tracker: Callable[[], Tracker] = Tracker
) -> None:
    """Track each observation as it comes, with no look ahead. Another number of seats is another table."""
    tracker, table = None, None
    for seen in observations:
        hand = listener.hand
        seats = hand.seats if hand else None
        if tracker is None or seats != table:
            tracker, table = new_tracker(), seats
        listener.hear(seen, hand, tracker.update(seen, hand or BEFORE_THE_MATCH))


def changes_for(report: Report, match: Match) -> list[Change]:
    """A new deal banks the hand, voids it if nobody went out, and drops it if nothing was played."""
    changes: list[Change] = []
    if report.amendment:
        change = report.amendment.as_change(match.hand)
        if (amended := change.applied_to(match.hand)) != match.hand:
            changes.append(change)
            match = replace(match, hand=amended)
    if report.next_deal and match.hand.outcome:
        changes.append(Banked(match.result))
    elif report.next_deal and match.hand.deal.is_void:
        changes.append(Banked(Result()))
    elif report.next_deal:
        changes.append(Banked(Result(warnings=(UNSEEN_END,))) if match.under_way else Redealt())
    return changes


def final_outcome(hand: Hand) -> Outcome | None:
    """The outcome of the hand in which a video ends. There is none until a card has been counted."""
    return hand.outcome if hand.deal.count.cards else None


class UnattendedMatch:
    """A listener that keeps the match in memory, with nobody at the page to repair or bank it."""

    def __init__(self, match: Match) -> None:
        self._log, self.hand = Log(match), match.hand

    @property
    def match(self) -> Match:
        return self._log.match

    def hear(self, seen: Observation, shown: Hand | None, report: Report) -> None:
        self._change(changes_for(report, self.match), report.camera_memory)

    def end(self) -> None:
        """The video is over. Bank its last hand, or leave it open if it was cut off."""
        if final_outcome(self.hand):
            self._change([Banked(self.match.result)], self.hand.camera_memory)

    def _change(self, changes: list[Change], memory: str) -> None:
        if changes or memory != self.hand.camera_memory:
            self._log = reduce(Log.then, changes, self._log)
            self.hand = replace(self.match.hand, camera_memory=memory)


@dataclass(frozen=True)
class ReplayedHand:
    hand: Hand
    fouls: tuple[Foul, ...]
    last: bool = False
    """The video ended before another deal."""

    @property
    def outcome(self) -> Outcome | None:
        return final_outcome(self.hand) if self.last else self.hand.outcome


@dataclass
class Replay:
    """Void deals, and those with no completed turn, are not among `hands`."""

    hands: list[ReplayedHand] = field(default_factory=list)
    questions: list[tuple[float, Question]] = field(default_factory=list)
    mentions: list[tuple[float, Card]] = field(default_factory=list)
    """When an entry, a foul or a question first named each card of each hand, if only for a moment."""


Answer = Callable[[Question, Floats | None], str | None]


def replay(
    observations: Iterable[Observation],
    seats: int,
    dealer: int | None,
    answer: Answer | None = None,
    rules: HouseRules = USUAL,
    recorder: Recorder | None = None,
) -> Replay:
    """`answer` is shown each question and the outline in its picture, and may give the key of a choice.

    Otherwise the tracker's best guess holds.
    """
    names = [f"Seat {seat + 1}" for seat in range(seats)]
    endless = Goal(GoalKind.TOTAL, HIGHEST_GOAL)  # a video does not say what was agreed
    match = Match.new("0" * 8, datetime.fromtimestamp(0, UTC), names, dealer, endless, rules)
    listener = ReplayedMatch(match, answer, recorder)
    follow(observations, listener, lambda: Tracker(resumable=False))
    return listener.result()


class ReplayedMatch(UnattendedMatch):
    """Also keeps the fouls and questions that the page would have shown."""

    def __init__(self, match: Match, answer: Answer | None, recorder: Recorder | None) -> None:
        super().__init__(match)
        self._answer, self._recorder = answer, recorder
        self._fouls: dict[str, tuple[Foul, ...]] = {}
        self._mentions: dict[tuple[str, Card], float] = {}
        self._questions: dict[tuple[str, str], tuple[float, Question]] = {}

    def hear(self, seen: Observation, shown: Hand | None, report: Report) -> None:
        if self._recorder:
            self._recorder.write(seen, report.told)
        key, question = self.hand.key, report.question
        self._fouls[key] = report.fouls
        super().hear(seen, shown, report)
        named = [card for foul in report.fouls for card in foul.cards]
        named += [question.card] if question and question.card else []
        entries = self.hand.entries if report.amendment else ()
        for card in (*named, *(card for entry in entries for card in cards_in(entry.event))):
            self._mentions.setdefault((key, card), seen.seconds)
        if question and (key, question.key) not in self._questions:
            self._questions[key, question.key] = seen.seconds, question
            choice = self._answer(question, report.asked_about) if self._answer else None
            if choice is not None and self.hand.key == key:
                pins = (*self.hand.pins, Answered(question.key, choice))
                self._change([Amended(len(self.hand.entries), (), pins)], self.hand.camera_memory)

    def result(self) -> Replay:
        played = (row.hand for row in self.match.sheet if row.result != Result())
        hands = [ReplayedHand(hand, self._fouls[hand.key]) for hand in played]
        if self.match.under_way:
            hands.append(ReplayedHand(self.hand, self._fouls[self.hand.key], last=True))
        mentions = [(seconds, card) for (_, card), seconds in self._mentions.items()]
        return Replay(hands, list(self._questions.values()), mentions)
