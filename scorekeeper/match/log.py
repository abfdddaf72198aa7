"""Folding a match's changes into its state, with what can be undone and redone."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from itertools import groupby
from typing import Any, assert_never

from scorekeeper.match import format_3
from scorekeeper.match.changes import (
    Agreed,
    Amended,
    Banked,
    Began,
    BoughtBack,
    Change,
    Confirmed,
    Continued,
    Corrected,
    Described,
    Handicapped,
    Redealt,
    Redone,
    Seated,
    Undoable,
    Undone,
)
from scorekeeper.match.hand import Author, Hand
from scorekeeper.match.knockouts import bought_back, reseated, with_buy_ins_redone
from scorekeeper.match.match import Match, Result, Row, Score, Terms
from scorekeeper.match.redo import with_later_entries
from scorekeeper.match.seats import next_dealer
from scorekeeper.rules.games import game_of
from scorekeeper.rules.goal import GoalKind
from scorekeeper.rules.refusal import Refusal


@dataclass(frozen=True)
class UndoStep:
    """A change, and the match on the far side of it."""

    change: Change
    match: Match
    made_on: Hand | None = field(default=None, compare=False)
    """The hand to which the change was first made."""
    undone: Hand | None = field(default=None, compare=False)
    """For a step to be redone, the hand as Undo left it."""


@dataclass(frozen=True)
class Log:
    """A match after `length` changes. The last of `past` is undone first; of `future`, redone first."""

    match: Match
    length: int = 1
    past: tuple[UndoStep, ...] = ()
    future: tuple[UndoStep, ...] = ()

    def then(self, change: Change) -> "Log":
        """The log with one more change. Raises `Refusal` if it cannot apply."""
        length = self.length + 1
        match change:
            case Began():
                return Log(change.match, length)
            case Undone():
                return self._undone()
            case Redone():
                return self._redone()
            case _:
                new_key = f"{self.match.id}-{length}"
                changed = _changed(self.match, change, new_key)
                if _is_of_format_3(change):
                    changed = format_3.reseated(self.match, changed, new_key)
                elif not isinstance(change, Amended | Continued | Described):
                    changed = reseated(self.match, changed, new_key)
        past = (*self.past, UndoStep(change, self.match, self.match.hand))
        if not (isinstance(change, Amended) and change.by is Author.CAMERA):
            return Log(changed, length, past)
        # The camera's second thoughts are no step of their own, or undo would seem to do nothing.
        entries = changed.hand.entries
        added = len(entries) > len(self.match.hand.entries) and not _ends_with_a_player(change)
        return Log(changed, length, past if added else self.past, self.future)

    def _undone(self) -> "Log":
        if not self.past:
            raise Refusal("there is nothing to undo")
        step, now = self.past[-1], self.match.hand
        match = step.match
        if now.reopened or match.hand.key != now.key:
            match = replace(match, hand=replace(match.hand, reopened=True))
        future = (*self.future, replace(step, match=self.match, undone=match.hand))
        return Log(match, self.length + 1, self.past[:-1], future)

    def _redone(self) -> "Log":
        if not self.future:
            raise Refusal("there is nothing to redo")
        step, now = self.future[-1], self.match.hand
        match = replace(step.match, hand=with_later_entries(step.match.hand, step.undone or now, now))
        past = (*self.past, replace(step, match=self.match, undone=None))
        return Log(match, self.length + 1, past, self.future[:-1])


def _is_of_format_3(change: Change) -> bool:
    return isinstance(change, Agreed | BoughtBack | Corrected) and change.format <= 3


def _ends_with_a_player(change: Amended) -> bool:
    """The camera has filled in what led up to the players' own ending."""
    return bool(change.entries) and change.entries[-1].by is Author.PLAYER


def folded(changes: Sequence[Change]) -> Log:
    if not changes or not isinstance(changes[0], Began):
        raise Refusal("the match has no beginning")
    return reduce(Log.then, changes[1:], Log(changes[0].match))


def final_match(changes: Sequence[Change]) -> Match:
    """The match that `folded` gives, found sooner by leaving out the steps that no Undo ever reached.

    Most changes add one entry to a hand, so each run of them is applied as one.
    """
    log, reached = folded(changes[:1]), _reached_by_undo(changes)
    runs = groupby(range(1, len(changes)), lambda n: isinstance(changes[n], Amended) and n not in reached)
    for joinable, numbers in runs:
        run = [changes[number] for number in numbers]
        if joinable:
            joined = _joined([change for change in run if isinstance(change, Amended)], log.match.hand)
            log = replace(log.then(joined), length=log.length + len(run))  # hands' keys are made from it
        else:
            log = reduce(Log.then, run, log)
    return log.match


def _reached_by_undo(changes: Sequence[Change]) -> set[int]:
    """The places of the changes that an Undo may have taken back. A few more than that do no harm."""
    reached, undos = set(), 0
    for number, change in reversed(list(enumerate(changes))):
        if isinstance(change, Undone):
            undos += 1
        elif undos and not isinstance(change, Redone):
            reached.add(number)
            undos -= not (isinstance(change, Amended) and change.by is Author.CAMERA)  # it may be no step
    return reached


def _joined(run: Sequence[Amended], hand: Hand) -> Amended:
    """One change that does to the hand what these do in turn. As the camera's, it clears nothing of Redo."""
    entries, latest = list(hand.entries), dict[str, Any]()
    for change in run:
        entries[change.keep :] = change.entries
        latest |= {name: value for name, value in vars(change).items() if value is not None}
    return replace(Amended(**latest), keep=0, entries=tuple(entries), by=Author.CAMERA)


def _first_terms(match: Match) -> Terms | None:
    """Until a hand has been scored, the table is still agreeing."""
    return match.agreed if match.hands_played else None


def _changed(before: Match, change: Undoable, new_key: str) -> Match:
    hand = before.hand
    match change:
        case Continued(match):
            return match
        case Amended():
            return replace(before, hand=change.applied_to(hand))
        case Banked(result):
            row = Row(before.players, hand, result)
            following = hand.followed_by(new_key, row.next_dealer)
            return replace(before, sheet=(*before.sheet, row), hand=following)
        case Redealt():
            return replace(before, hand=hand.followed_by(new_key, hand.dealer))
        case Seated(players, dealer, is_a_guess) if set(players) == set(before.players):
            return replace(
                before, players=players, hand=replace(hand, dealer=dealer, dealer_is_a_guess=is_a_guess)
            )
        case Seated(players, dealer, is_a_guess):
            rules = game_of(hand.rules).fitted(hand.rules, len(players))
            following = Hand(new_key, len(players), dealer, rules, dealer_is_a_guess=is_a_guess)
            return replace(before, players=players, hand=following)
        case Agreed():
            return _agreed(before, change)
        case Handicapped(player, points):
            others = tuple(score for score in before.starts if score.player != player)
            starts = (*others, Score(player, points)) if points else others
            return replace(before, starts=starts, first_terms=_first_terms(before))
        case BoughtBack(player):
            after = bought_back(before, player)
            return format_3.without_limit(after) if _is_of_format_3(change) else after
        case Corrected(number, result) if _is_of_format_3(change):
            return format_3.with_buy_ins_redone(before, _with_result(before, number, result), number)
        case Corrected(number, result):
            after = with_buy_ins_redone(before, _with_result(before, number, result), number)
            return _with_the_deal_passed(before, after)
        case Confirmed(number):
            row = _row(before, number)
            if not row.result.waiting:
                raise Refusal("that hand is in the totals already")
            result = replace(row.result, waiting=False, warnings=())
            return with_buy_ins_redone(before, _with_result(before, number, result, row.edited), number)
        case Described(details):
            return replace(before, details=details)
        case _:
            assert_never(change)


def _agreed(before: Match, change: Agreed) -> Match:
    goal, rules = change.goal, game_of(change.rules).fitted(change.rules, before.hand.seats)
    after = replace(
        before, goal=goal, hand=replace(before.hand, rules=rules), first_terms=_first_terms(before)
    )
    if goal.kind is GoalKind.TOTAL:
        return replace(after, nobody_is_out=False)
    plays_on = goal != before.goal and goal.number > before.hands_played and not before.finished
    return (
        replace(after, nobody_is_out=True)
        if plays_on and rules.knockout and not _is_of_format_3(change)
        else after
    )


def _row(match: Match, number: int) -> Row:
    if number not in range(len(match.sheet)):
        raise Refusal("there is no such hand on the sheet")
    return match.sheet[number]


def _with_result(match: Match, number: int, result: Result, edited: bool = True) -> Match:
    row = replace(_row(match, number), result=result, edited=edited)
    return replace(match, sheet=(*match.sheet[:number], row, *match.sheet[number + 1 :]))


def _with_the_deal_passed(before: Match, after: Match) -> Match:
    """Whether the last hand was void decides who deals next, until cards are dealt or a dealer is named."""
    hand, players = after.hand, after.players
    if hand.entries or players[hand.dealer] != next_dealer(before, players):
        return after
    return replace(after, hand=replace(hand, dealer=players.index(next_dealer(after, players))))
