"""What a page can ask of the match, and the change that each request makes."""

from dataclasses import dataclass, replace
from typing import assert_never

from scorekeeper import repairs
from scorekeeper.cards import Card
from scorekeeper.changes import (
    Agreed,
    Banked,
    Change,
    Corrected,
    Handicapped,
    Redealt,
    Redone,
    Seated,
    Undone,
)
from scorekeeper.events import Counted, Event
from scorekeeper.hand import Hand
from scorekeeper.house_rules import USUAL, HouseRules
from scorekeeper.match import Goal, GoalKind, Match, Result, Score
from scorekeeper.players import seating, spelled
from scorekeeper.refusal import Refusal
from vision.report import Question
from webui.live import photo_count
from webui.live.photo_count import PhotoRepair
from webui.live.sighting import Sighting


@dataclass(frozen=True)
class Start:
    players: tuple[str, ...]
    dealer: int = 0
    goal: Goal | None = None
    rules: HouseRules = USUAL
    starts: tuple[Score, ...] = ()


@dataclass(frozen=True)
class Rematch:
    pass


@dataclass(frozen=True)
class Resume:
    match_id: str


@dataclass(frozen=True)
class Bank:
    pass


@dataclass(frozen=True)
class Redeal:
    pass


@dataclass(frozen=True)
class Seat:
    players: tuple[str, ...]
    dealer: int


@dataclass(frozen=True)
class RowShown:
    winner: str | None
    points: int


@dataclass(frozen=True)
class Correct:
    """A new result for an old hand. `subtotal` is before any doubling, and `was` is what the player saw."""

    row: int
    winner: str | None
    rummy: bool = False
    subtotal: int = 0
    was: RowShown | None = None


@dataclass(frozen=True)
class GoOut:
    winner: int
    rummy: bool = False


@dataclass(frozen=True)
class Count:
    """Cards to add to the count."""

    cards: tuple[Card, ...]


@dataclass(frozen=True)
class KeyIn:
    """What one loser added up in hand; None takes the number away."""

    seat: int
    points: int | None


@dataclass(frozen=True)
class ChangeCard:
    seen: Card
    really: Card | None
    position: int | None = None


@dataclass(frozen=True)
class Enter:
    event: Event
    position: int | None = None


@dataclass(frozen=True)
class Rewrite:
    """`was` is the entry as the player saw it. With no `event` it is removed."""

    position: int
    was: Event
    event: Event | None


@dataclass(frozen=True)
class Answer:
    question: str
    choice: str


Repair = GoOut | Count | KeyIn | ChangeCard | Enter | Rewrite | Answer
Move = Repair | PhotoRepair | Bank | Redeal | Seat | Correct | Agreed | Handicapped | Undone | Redone
Action = Start | Rematch | Resume | Move


_NOTHING = Sighting()


def change_for(move: Move, match: Match, shown: Sighting = _NOTHING, watched: bool = False) -> Change:
    """Raises `Refusal` if the move makes no sense now.

    `shown` is what the screen had beside the record, and `watched` says that a camera is following.
    """
    if isinstance(move, Repair | PhotoRepair | Bank | Redeal | Handicapped) and match.finished:
        raise Refusal("the match is over")
    match move:
        case Undone() | Redone():
            return move
        case Agreed(goal):
            if match.under_way and not match.finished and replace(match, goal=goal).finished:
                raise Refusal("that would end the match in the middle of a hand: bank or redeal it first")
            return move
        case Handicapped(name, points):
            player = spelled(name, match.players)
            if player not in match.players:
                raise Refusal("only a player at the table can be given a starting score")
            total = match.totals[player] - match.start_of(player) + Score(player, points).points
            if match.goal.kind is GoalKind.TOTAL and total >= match.goal.number:
                most = points - (total - match.goal.number) - 1
                raise Refusal(
                    f"a starting score must leave {player} short of the goal of {match.goal.number}: "
                    f"give at most {most}"
                )
            return Handicapped(player, points)
        case Bank():
            if match.hand.outcome is None:
                raise Refusal("nobody has gone out yet")
            return Banked(match.result)
        case Redeal():
            return Banked(Result()) if match.under_way else Redealt()
        case Seat(names, dealer):
            players = names if sorted(names) == sorted(match.players) else seating(names)
            if match.finished and set(players) != set(match.players):
                raise Refusal("the match is over, so nobody can leave or join it")
            if match.under_way and set(players) != set(match.players):
                raise Refusal("players can leave or join between hands: finish or redeal this one first")
            return Seated(players, dealer)
        case Correct(row, winner, rummy, subtotal, was):
            rows = [RowShown(each.result.winner, each.result.points) for each in match.sheet]
            if was and rows[row : row + 1] != [was]:
                raise Refusal("that hand has changed since you opened it: close it and look again")
            winner = winner and spelled(winner, match.totals)
            return Corrected(row, Result(winner, rummy, subtotal * (2 if rummy else 1)))
        case _ if isinstance(move, PhotoRepair):
            return repairs.amendment(match.hand, photo_count.repaired(match.hand, move))
        case _:
            mended = _repaired(move, match.hand, shown, watched)
            return repairs.amendment(match.hand, photo_count.with_photos_in_step(match.hand, mended))


def _repaired(repair: Repair, hand: Hand, shown: Sighting, watched: bool) -> Hand:
    count, faint = hand.deal.count, shown.in_progress
    match repair:
        case GoOut(winner, rummy) if faint and faint.tabled and faint.seat == winner:
            return repairs.ended_with(hand, faint, rummy)
        case GoOut(winner, rummy):
            return repairs.declared(hand, winner, rummy)
        case Count(cards):
            return repairs.recounted(hand, replace(count, cards=count.cards + cards))
        case KeyIn(seat, points):
            others = tuple(number for number in count.numbers if number[0] != seat)
            own = () if points is None else ((seat, points),)
            return repairs.recounted(hand, Counted(count.cards, others + own))
        case ChangeCard(seen, really) if seen == really and photo_count.is_counted(hand, seen):
            return photo_count.confirmed(hand, seen)
        case ChangeCard(seen, really, position):
            if position is None and seen in hand.deal.melded:  # it was entered while the picker was open
                position = repairs.position_of(hand, seen)
            return repairs.card_changed(hand, seen, really, position)
        case Enter(event, position):
            return repairs.entered(hand, event, position)
        case Rewrite(position, was, event):
            if position not in range(len(hand.entries)) or hand.entries[position].event != was:
                raise Refusal("that entry has changed since you opened it: close it and look again")
            return repairs.edited(hand, position, event) if event else repairs.removed(hand, position)
        case Answer(question, choice):
            if shown.question and shown.question.key == question:
                hand = _with_answer(hand, shown.question, choice, watched)
            return repairs.answered(hand, question, choice)
        case _:
            assert_never(repair)


def _with_answer(hand: Hand, question: Question, key: str, watched: bool) -> Hand:
    """With what an answer changes where no camera will: in the players' own count, or while none watches."""
    chosen, count = next((choice for choice in question.choices if choice.key == key), None), hand.deal.count
    if chosen is None:
        return hand
    if added := tuple(card for card in chosen.adds if card not in count.cards):
        return repairs.recounted(hand, replace(count, cards=count.cards + added))
    shown, really = question.choices[0].card, chosen.card
    if shown is None or really in (None, shown):
        return hand
    entered = shown in hand.deal.melded or shown in count.cards
    position = repairs.position_of(hand, shown) if entered else None
    if position is None or (watched and not (hand.count_is_tapped and shown in count.cards)):
        return hand
    return repairs.card_swapped(hand, shown, really, position)
