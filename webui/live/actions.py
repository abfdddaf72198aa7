"""What a page can ask of the match, and the change that each request makes."""

from dataclasses import dataclass, replace
from typing import assert_never

from scorekeeper import repairs
from scorekeeper.cards import Card
from scorekeeper.changes import (
    Agreed,
    Banked,
    BoughtBack,
    Change,
    Corrected,
    Handicapped,
    Redealt,
    Redone,
    Seated,
    Undone,
)
from scorekeeper.events import Event, Lot
from scorekeeper.games import game_of
from scorekeeper.hand import Hand
from scorekeeper.house_rules import USUAL, HouseRules
from scorekeeper.match import Goal, GoalKind, Match, Result, Row, Score
from scorekeeper.outcomes import Ending
from scorekeeper.players import seating, spelled
from scorekeeper.refusal import Refusal
from vision.report import Question
from webui.live import photo_count
from webui.live.overlay import CameraOverlay
from webui.live.photo_count import PhotoRepair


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
    anyway: bool = False
    """Even if no hand can end so."""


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
    scores: tuple[int, ...] | None = None


@dataclass(frozen=True)
class Correct:
    """A new result for an old hand. `subtotal` is before any doubling, and `was` is what the player saw.

    Where each player has a score of their own, `scores` has them, by seat and after any doubling.
    """

    row: int
    winner: str | None
    rummy: bool = False
    subtotal: int = 0
    was: RowShown | None = None
    scores: tuple[int, ...] = ()


@dataclass(frozen=True)
class GoOut:
    winner: int
    rummy: bool = False


@dataclass(frozen=True)
class Count:
    """Cards to add to the count, and whose they are."""

    cards: tuple[Card, ...]
    seat: int | None = None


@dataclass(frozen=True)
class RecountCard:
    """The `card` that is counted for `seat` is `really` another, or none, and belongs `to` this seat."""

    card: Card
    seat: int | None
    really: Card | None
    to: int | None


@dataclass(frozen=True)
class TableCards:
    """A meld or some lay-offs that score for a seat, in the place of the cards that `was` there."""

    seat: int
    cards: tuple[Card, ...]
    was: tuple[Card, ...] = ()


@dataclass(frozen=True)
class TurnUp:
    upcard: Card


@dataclass(frozen=True)
class KeyIn:
    """What one player added up in hand; None takes the number away."""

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


Repair = GoOut | Count | RecountCard | TableCards | TurnUp | KeyIn | ChangeCard | Enter | Rewrite | Answer
Move = (
    Repair
    | PhotoRepair
    | Bank
    | Redeal
    | Seat
    | Correct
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
    if isinstance(move, Repair | PhotoRepair | Bank | Redeal | Handicapped) and match.finished:
        raise Refusal("the match is over")
    match move:
        case Undone() | Redone():
            return move
        case BoughtBack(name):
            return BoughtBack(spelled(name, match.totals))
        case Agreed(goal, rules):
            game, now = game_of(match.hand.rules), match.hand.rules
            if match.hands_played and game.asks(rules).scores_each != game.asks(now).scores_each:
                raise Refusal("hands are on the sheet already, so another way of scoring needs a new match")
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
        case Bank(anyway):
            if match.hand.outcome is None:
                asked = game_of(match.hand.rules).asks(match.hand.rules).ender
                raise Refusal("nobody has gone out yet" if asked else "nothing has been counted yet")
            if match.hand.outcome.impossible and not anyway:
                raise Refusal(match.hand.outcome.impossible[0])
            return Banked(match.result)
        case Redeal():
            return Banked(Result()) if match.under_way else Redealt()
        case Seat(names, dealer):
            players = names if sorted(names) == sorted(match.players) else seating(names)
            if match.finished and set(players) != set(match.players):
                raise Refusal("the match is over, so nobody can leave or join it")
            if match.under_way and set(players) != set(match.players):
                raise Refusal("players can leave or join between hands: finish or redeal this one first")
            if out := [name for name in match.knocked_out if name in players and name not in match.players]:
                raise Refusal(f"{out[0]} is knocked out, and comes back by buying in")
            return Seated(players, dealer)
        case Correct(number, winner):
            if number not in range(len(match.sheet)):
                raise Refusal("there is no such hand on the sheet")
            move = replace(move, winner=winner and spelled(winner, match.totals))
            return Corrected(number, _corrected(match.sheet[number], move))
        case RecountCard(card, seat, really, to) if in_photo := photo_count.recounted_in_photo(
            match.hand, (card, seat), (really, to) if really else None
        ):
            return repairs.amendment(match.hand, in_photo)
        case _ if isinstance(move, PhotoRepair):
            return repairs.amendment(match.hand, photo_count.repaired(match.hand, move))
        case _:
            mended = _repaired(move, match.hand, shown, watched)
            return repairs.amendment(match.hand, photo_count.with_photos_in_step(match.hand, mended))


def _corrected(row: Row, asked: Correct) -> Result:
    old, game = row.result, game_of(row.hand.rules)
    shown = [RowShown(old.winner, old.points, scores) for scores in (None, tuple(row.scores.values()))]
    if asked.was and asked.was not in shown:
        raise Refusal("that hand has changed since you opened it: close it and look again")
    asks = game.asks(row.hand.rules)
    rummy = asked.rummy and bool(asks.ender and asks.ender.doubles)
    if asked.winner is None or not asks.scores_each:
        ending = old.ending if asked.winner == old.winner else None
        return Result(asked.winner, rummy, asked.subtotal * (2 if rummy else 1), ending=ending)
    if len(asked.scores) != len(row.players):
        raise Refusal("give a score for each player of that hand")
    scores = tuple(map(Score, row.players, asked.scores))
    if asks.ender:
        return Result(asked.winner, rummy, max(0, sum(asked.scores)), scores=scores)
    best = min(asked.scores) if game.lowest_wins(row.hand.rules) else max(asked.scores)
    tie = Ending.TIE if asked.scores.count(best) > 1 else None
    return Result(row.players[asked.scores.index(best)], scores=scores, ending=tie)


def _repaired(repair: Repair, hand: Hand, shown: CameraOverlay, watched: bool) -> Hand:
    count, faint = hand.deal.count, shown.in_progress
    match repair:
        case GoOut(winner, rummy) if faint and faint.tabled and faint.seat == winner:
            return repairs.ended_with(hand, faint, rummy)
        case GoOut(winner, rummy) if watched and _counted_for_another(hand, winner):
            return repairs.declared(repairs.without_ending(hand), winner, rummy)
        case GoOut(winner, rummy):
            return repairs.declared(hand, winner, rummy)
        case Count(cards, seat):
            return repairs.recounted(hand, count.adding(cards, seat))
        case RecountCard(card, seat, really, to):
            return repairs.with_counted_card(hand, (card, seat), (really, to) if really else None)
        case TableCards(seat, cards, was):
            return repairs.with_tabled(hand, Lot(seat, was), Lot(seat, cards))
        case TurnUp(upcard):
            return repairs.with_upcard(hand, upcard)
        case KeyIn(seat, points):
            others = tuple(number for number in count.numbers if number[0] != seat)
            own = () if points is None else ((seat, points),)
            return repairs.recounted(hand, replace(count, numbers=others + own))
        case ChangeCard(seen, really) if seen == really and photo_count.is_counted(hand, seen):
            return photo_count.confirmed(hand, seen)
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


def _counted_for_another(hand: Hand, winner: int) -> bool:
    """Whether the count is what the camera made of the table on the word that somebody else went out."""
    return hand.deal.declared and hand.deal.winner != winner and not hand.count_is_tapped


def _with_answer(hand: Hand, question: Question, key: str, watched: bool) -> Hand:
    """With what an answer changes where no camera will: in the players' own count, or while none watches."""
    chosen, count = next((choice for choice in question.choices if choice.key == key), None), hand.deal.count
    if chosen is None:
        return hand
    if added := tuple(card for card in chosen.adds if count.cards.count(card) < hand.rules.copies(card)):
        return repairs.recounted(hand, replace(count, cards=count.cards + added))
    shown, really = question.choices[0].card, chosen.card
    if shown is None or really in (None, shown):
        return hand
    entered = shown in hand.deal.melded or shown in count.cards
    position = repairs.position_of(hand, shown) if entered else None
    if position is None or (watched and not (hand.count_is_tapped and shown in count.cards)):
        return hand
    return repairs.card_swapped(hand, shown, really, position)
