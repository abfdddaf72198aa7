"""What a page can ask of the match, and the change that each request makes."""

from dataclasses import dataclass, replace
from typing import assert_never

from scorekeeper.match import recounts, repairs
from scorekeeper.match.changes import (
    Agreed,
    Banked,
    BoughtBack,
    Change,
    Confirmed,
    Corrected,
    Handicapped,
    Redealt,
    Redone,
    Seated,
    Undone,
)
from scorekeeper.match.going_out import gone_out
from scorekeeper.match.hand import Hand
from scorekeeper.match.match import Match, Result, Score
from scorekeeper.match.players import seating, spelled
from scorekeeper.match.seats import dealer_among
from scorekeeper.rules.cards import Card
from scorekeeper.rules.events import Event
from scorekeeper.rules.games import game_of
from scorekeeper.rules.goal import Goal, GoalKind
from scorekeeper.rules.house_rules import USUAL, HouseRules
from scorekeeper.rules.refusal import Refusal
from vision.tracking.report import Question
from webui.live.counting import Recount, recounted
from webui.live.overlay import CameraOverlay
from webui.live.sheet_edits import Correct, corrected


@dataclass(frozen=True)
class Start:
    players: tuple[str, ...]
    dealer: int | None = None
    goal: Goal | None = None
    rules: HouseRules = USUAL
    starts: tuple[Score, ...] = ()
    group: str = ""


@dataclass(frozen=True)
class Rematch:
    pass


@dataclass(frozen=True)
class Resume:
    match_id: str


@dataclass(frozen=True)
class Bank:
    """The tap confirms the hand, with whatever doubts the screen showed."""

    anyway: bool = False
    """Even if no hand can end so."""


@dataclass(frozen=True)
class Redeal:
    pass


@dataclass(frozen=True)
class Reseat:
    players: tuple[str, ...]
    dealer: int | None = None
    """With None, the deal passes on from whoever dealt last."""


@dataclass(frozen=True)
class GoOut:
    winner: int
    rummy: bool | None = None
    """With None, it follows the record."""


@dataclass(frozen=True)
class TurnUp:
    upcard: Card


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


Repair = GoOut | TurnUp | ChangeCard | Enter | Rewrite | Answer
Move = (
    Repair
    | Recount
    | Bank
    | Redeal
    | Reseat
    | Correct
    | Confirmed
    | Agreed
    | Handicapped
    | BoughtBack
    | Undone
    | Redone
)
Action = Start | Rematch | Resume | Move


_NOTHING = CameraOverlay()


def change_for(move: Move, match: Match, shown: CameraOverlay = _NOTHING, watched: bool = False) -> Change:
    """Raises `Refusal` if the move makes no sense now.

    `shown` is what the screen had beside the record, and `watched` says that a camera is following.
    """
    if isinstance(move, Repair | Recount | Bank | Redeal | Handicapped | Reseat) and match.finished:
        raise Refusal("the match is over")
    match move:
        case Undone() | Redone() | Confirmed():
            return move
        case BoughtBack(name):
            return BoughtBack(spelled(name, match.totals))
        case Agreed(goal, rules):
            _check_terms(match, goal, rules)
            return Agreed(goal, rules)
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
        case Bank(anyway):
            if match.hand.outcome is None:
                asked = game_of(match.hand.rules).end_of_hand(match.hand.rules).ender
                raise Refusal("nobody has gone out yet" if asked else "nothing has been counted yet")
            if match.hand.outcome.impossible and not anyway:
                raise Refusal(match.hand.outcome.impossible[0])
            return Banked(replace(match.result, waiting=False))
        case Redeal():
            return Banked(Result()) if match.under_way else Redealt()
        case Reseat(names, dealer):
            players = names if sorted(names) == sorted(match.players) else seating(names)
            if match.under_way and set(players) != set(match.players):
                raise Refusal("players can leave or join between hands: finish or redeal this one first")
            if out := [name for name in match.knocked_out if name in players and name not in match.players]:
                raise Refusal(f"{out[0]} is knocked out, and comes back by buying in")
            if dealer is None:
                return Seated(players, dealer_among(match, players), match.hand.dealer_is_a_guess)
            return Seated(players, dealer)
        case Correct(number, _, winner):
            if number not in range(len(match.sheet)):
                raise Refusal("there is no such hand on the sheet")
            move = replace(move, winner=winner and spelled(winner, match.totals))
            return Corrected(number, corrected(match.sheet[number], move))
        case _ if isinstance(move, Recount):
            return repairs.amendment(match.hand, recounted(match.hand, move))
        case _:
            return repairs.amendment(match.hand, _repaired(move, match.hand, shown, watched))


def _check_terms(match: Match, goal: Goal, rules: HouseRules) -> None:
    """A finished match can only be played on, by the same rules, to a goal that it has not reached."""
    game, now, would_end = game_of(match.hand.rules), match.hand.rules, replace(match, goal=goal).finished
    if match.finished and (rules != now or would_end):
        raise Refusal(
            "the match is over, and stays as it was played: edit a hand on its sheet, or start a new match"
        )
    if match.hands_played and game.end_of_hand(rules).scores_each != game.end_of_hand(now).scores_each:
        raise Refusal("hands are on the sheet already, so another way of scoring needs a new match")
    if match.under_way and would_end:
        raise Refusal("that would end the match in the middle of a hand: score or redeal it first")


def _repaired(repair: Repair, hand: Hand, shown: CameraOverlay, watched: bool) -> Hand:
    match repair:
        case GoOut(winner, rummy):
            return gone_out(hand, winner, rummy, shown.in_progress, watched)
        case TurnUp(upcard):
            return repairs.with_upcard(hand, upcard)
        case ChangeCard(seen, really, position):
            if position is None and seen in hand.deal.all_melded:  # entered while the picker was open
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
    """Apply an answer where the camera will not: in the players' own count, or while no camera watches."""
    chosen, count = next((choice for choice in question.choices if choice.key == key), None), hand.deal.count
    if chosen is None:
        return hand
    if chosen.adds:
        return recounts.with_cameras_cards(hand, chosen.adds)
    shown, really = question.choices[0].card, chosen.card
    if shown is None or really in (None, shown):
        return hand
    entered = shown in hand.deal.melded or shown in count.cards
    position = repairs.position_of(hand, shown) if entered else None
    if position is None or (watched and not (hand.count_is_tapped and shown in count.cards)):
        return hand
    return repairs.card_swapped(hand, shown, really, position)
