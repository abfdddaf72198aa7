"""Folding a match's changes into its state, with what can be undone and redone."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import assert_never

from scorekeeper.changes import (
    Agreed,
    Amended,
    Banked,
    Began,
    Change,
    Continued,
    Corrected,
    Handicapped,
    Redealt,
    Redone,
    Seated,
    Undoable,
    Undone,
)
from scorekeeper.hand import Author, Hand
from scorekeeper.match import Match, Row, Score, Terms
from scorekeeper.refusal import Refusal


@dataclass(frozen=True)
class Step:
    """A change, and the match on the far side of it."""

    change: Change
    match: Match


@dataclass(frozen=True)
class Log:
    """A match after `length` changes. The last of `past` is undone first; of `future`, redone first."""

    match: Match
    length: int = 1
    past: tuple[Step, ...] = ()
    future: tuple[Step, ...] = ()

    def then(self, change: Change) -> "Log":
        """The log with one more change. Raises `Refusal` if it cannot apply."""
        length = self.length + 1
        match change:
            case Began():
                return Log(change.match, length)
            case Undone():
                if not self.past:
                    raise Refusal("there is nothing to undo")
                step = self.past[-1]
                return Log(step.match, length, self.past[:-1], (*self.future, Step(step.change, self.match)))
            case Redone():
                if not self.future:
                    raise Refusal("there is nothing to redo")
                step = self.future[-1]
                return Log(step.match, length, (*self.past, Step(step.change, self.match)), self.future[:-1])
            case _:
                changed = _changed(self.match, change, f"{self.match.id}-{length}")
        # The camera's second thoughts are no step of their own, or undo would seem to do nothing.
        grew = len(changed.hand.entries) > len(self.match.hand.entries)
        if isinstance(change, Amended) and change.by is Author.CAMERA and not grew:
            return replace(self, match=changed, length=length)
        return Log(changed, length, (*self.past, Step(change, self.match)))


def folded(changes: Sequence[Change]) -> Log:
    if not changes or not isinstance(changes[0], Began):
        raise Refusal("the match has no beginning")
    return reduce(Log.then, changes[1:], Log(changes[0].match))


def _first_terms(match: Match) -> Terms | None:
    """Until a hand has been scored, the table is still agreeing."""
    return match.agreed if match.hands_played else None


def _changed(before: Match, change: Undoable, new_key: str) -> Match:
    hand = before.hand
    match change:
        case Continued(match):
            return match
        case Amended(keep, entries, pins):
            return replace(before, hand=replace(hand.amended(keep, entries), pins=pins))
        case Banked(result):
            dealer = (hand.dealer + (result.winner is not None)) % hand.seats
            sheet = (*before.sheet, Row(before.players, hand, result))
            return replace(before, sheet=sheet, hand=Hand(new_key, hand.seats, dealer, hand.rules))
        case Redealt():
            return replace(before, hand=Hand(new_key, hand.seats, hand.dealer, hand.rules))
        case Seated(players, dealer) if set(players) == set(before.players):
            return replace(before, players=players, hand=replace(hand, dealer=dealer))
        case Seated(players, dealer):
            return replace(before, players=players, hand=Hand(new_key, len(players), dealer, hand.rules))
        case Agreed(goal, rules):
            return replace(
                before, goal=goal, hand=replace(hand, rules=rules), first_terms=_first_terms(before)
            )
        case Handicapped(player, points):
            others = tuple(score for score in before.starts if score.player != player)
            starts = (*others, Score(player, points)) if points else others
            return replace(before, starts=starts, first_terms=_first_terms(before))
        case Corrected(number, result):
            if number not in range(len(before.sheet)):
                raise Refusal("there is no such hand on the sheet")
            row = replace(before.sheet[number], result=result, edited=True)
            return replace(before, sheet=(*before.sheet[:number], row, *before.sheet[number + 1 :]))
        case _:
            assert_never(change)
