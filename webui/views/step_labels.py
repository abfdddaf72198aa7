"""The words for what Undo would take back, or Redo put back."""

from typing import assert_never

from scorekeeper.match.changes import (
    Agreed,
    Amended,
    Banked,
    BoughtBack,
    Confirmed,
    Continued,
    Corrected,
    Described,
    Handicapped,
    Redealt,
    Seated,
)
from scorekeeper.match.hand import Answered, Author, Hand
from scorekeeper.match.log import Log, UndoStep
from scorekeeper.match.repairs import amendment, cards_in, true_names
from scorekeeper.rules.cards import Card, without, written
from scorekeeper.rules.count import Counted, CountedCard, Mark
from scorekeeper.rules.events import Dealt, Event, Reshuffled, Resync, Scored, Turn, Voided
from scorekeeper.rules.referee import may_be_counted
from scorekeeper.rules.rulings import LET_IT_STAND

Players = tuple[str, ...]

_MOST_CARDS_NAMED = 3
"""A label that is about more cards gives their number."""

_MARK_WORDS = {
    Mark.SHOW: "show",
    Mark.DROP: "drop",
    Mark.MIDDLE_DROP: "middle drop",
    Mark.WRONG_SHOW: "wrong show",
    Mark.NEVER_OPENED: "charge for never opening",
}


def undo_label(log: Log) -> str | None:
    if not log.past:
        return None
    step = log.past[-1]
    return _label(step, step.match.hand, log.match.hand, log.match.players)


def redo_label(log: Log) -> str | None:
    if not log.future:
        return None
    step = log.future[-1]
    return _label(step, step.undone or log.match.hand, step.match.hand, log.match.players)


def _label(step: UndoStep, before: Hand, after: Hand, players: Players) -> str:
    """The camera's step takes its second thoughts with it, so it is named by the hands on either side."""
    match step.change:
        case Amended(by=Author.CAMERA):
            return _entered(before, after, players)
        case Amended() as change:
            before = step.made_on or before
            return _repair(before, change.applied_to(before), players)
        case Banked(result) if result.scores:
            return "the scores of the hand"
        case Banked(result) if result.winner is not None:
            return f"{result.points} points to {result.winner}"
        case Banked() | Redealt():
            return "the redeal"
        case Seated():
            return "the seating"
        case Agreed():
            return "the change of goal or rules"
        case Handicapped(player):
            return f"{player}'s starting score"
        case BoughtBack(player):
            return f"{player} buying back in"
        case Described():
            return "the change of group, note or date"
        case Continued():
            return "the import"
        case Confirmed(row):
            return f"the confirmation of line {row + 1} of the score sheet"
        case Corrected(row):
            return f"the edit of line {row + 1} of the score sheet"
        case _:
            return "the last change"


def _entered(before: Hand, after: Hand, players: Players) -> str:
    events = [entry.event for entry in after.entries[len(before.entries) :]]
    names = [event_label(event, players) for event in events if not isinstance(event, Resync)]
    *earlier, last = names or ["the camera's last entry"]
    return f"{', '.join(earlier)} and {last}" if earlier else last


def _repair(before: Hand, after: Hand, players: Players) -> str:
    keep, grown = amendment(before, after).keep, len(after.entries) - len(before.entries)
    old, new = ([entry.event for entry in hand.entries[keep:]] for hand in (before, after))
    if grown < 0:
        return f"the removal of {event_label(old[0], players)}"
    if ending := _ending(before, after, players):
        return ending
    if grown > 0:
        return event_label(new[grown - 1], players)
    if old:
        was, now = cards_in(old[0]), cards_in(new[0])
        return _swap(was, now) or f"the edit of {event_label(old[0], players)}"
    return _told(before, after)


def _ending(before: Hand, after: Hand, players: Players) -> str | None:
    """What changed in how the hand ends, unless that only follows from an edit of a turn."""
    was, now = before.deal, after.deal
    changed = amendment(before, after).entries
    edited_turn = len(after.entries) == len(before.entries) and changed and isinstance(changed[0].event, Turn)
    if (
        not may_be_counted(now)
        or edited_turn
        or not (changed and isinstance(changed[-1].event, Counted | Scored))
    ):
        return None
    if now.winner is not None and now.winner != was.winner:
        return f"{players[now.winner]} {'going out' if now.rules.knock is None else 'knocking'}"
    if now.rummy != was.rummy:
        return "the double" if now.rummy else "the removal of the double"
    return _recount(before.count, after.count, players)


def _recount(was: Counted, now: Counted, players: Players) -> str | None:
    old_shots, shots = ({each.seen.shot for each in count.items if each.seen} for count in (was, now))
    numbers, old_numbers = dict(now.numbers), dict(was.numbers)
    if shots - old_shots:
        return "the count from a photo"
    if len(was.items) + len(was.numbers) > 1 and not (now.items or now.numbers or old_shots):
        return "the clearing of the count"
    for seat, points in numbers.items():
        if points != dict((*was.numbers, *was.set_aside)).get(seat):
            return f"{players[seat]}'s {points}"
    if marked := next((each for each in now.marks if each not in was.marks), None):
        return f"{players[marked.seat]}'s {_MARK_WORDS[marked.mark]}"
    if old_shots - shots:
        return "the removal of a photo"
    if len(was.items) == len(now.items):
        labels = (_change_of_card(old, new, players) for old, new in zip(was.items, now.items, strict=True))
        if label := next(filter(None, labels), None):
            return label
    if added := without(now.every_card, was.every_card):
        return _swap(was.every_card, now.every_card) or f"{_some(added)} in the count"
    gone = [
        f"the removal of {players[seat]}'s {old}" for seat, old in old_numbers.items() if seat not in numbers
    ]
    return next(iter(gone), _swap(was.every_card, now.every_card))


def _change_of_card(old: CountedCard, new: CountedCard, players: Players) -> str | None:
    if new.card is not old.card:
        if old.card is None:
            return f"{new.card} in the count"
        return f"{new.card} for {old.card}" if new.card else f"the removal of {old.card}"
    if new.seat is not None and (new.seat, new.tabled) != (old.seat, old.tabled):
        return f"giving {new.card or 'a card'} to {players[new.seat]}"
    if new.low != old.low:
        return f"{new.card} as a {'low' if new.low else 'high'} ace"
    if new.checked != old.checked:
        return f"the confirmation of {new.card}" if new.card else "leaving out a card"
    return None


def _swap(was: tuple[Card, ...], now: tuple[Card, ...]) -> str | None:
    gone, new = without(was, now), without(now, was)
    if len(gone) == len(new) == 1:
        return f"{new[0]} for {gone[0]}"
    return f"the removal of {_some(gone)}" if gone and not new else None


def _told(before: Hand, after: Hand) -> str:
    """A change to the pins alone."""
    old_names = true_names(before.pins)
    for seen, really in true_names(after.pins).items():
        if really != (shown := old_names.get(seen, seen)):
            return f"{really} for {shown or seen}" if really else f"the removal of {shown}"
    last = after.pins[-1] if after.pins else None
    if isinstance(last, Answered):
        return "letting the foul stand" if last.choice == LET_IT_STAND else "the answer to the question"
    return f"the confirmation of {last.really}" if last and last.really else "the last change"


def _some(cards: tuple[Card, ...]) -> str:
    return written(cards) if len(cards) <= _MOST_CARDS_NAMED else f"{len(cards)} cards"


def event_label(event: Event, players: Players) -> str:
    match event:
        case Turn(seat):
            return f"{players[seat]}'s turn"
        case Dealt():
            return "the deal"
        case Reshuffled():
            return "the reshuffle"
        case Resync(turn):
            return "the change of cards held" if turn is None else f"the turn passing to {players[turn]}"
        case Counted():
            return "the count"
        case Scored(winner):
            return f"{players[winner]} going out"
        case Voided():
            return "the void hand"
        case _:
            assert_never(event)
