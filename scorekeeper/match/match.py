"""A match: who plays, to what goal, the score sheet so far and the hand being played."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Self

from scorekeeper.match.hand import Hand
from scorekeeper.match.players import check_stored_name, check_stored_seating, seating
from scorekeeper.rules.count import Counted
from scorekeeper.rules.events import Event, Resync, Scored, Turn
from scorekeeper.rules.games import GAMES, game_of
from scorekeeper.rules.games.protocol import MOST_POINTS_A_HAND, Bonus
from scorekeeper.rules.goal import HIGHEST_GOAL, Goal, GoalKind
from scorekeeper.rules.house_rules import GameName, HouseRules
from scorekeeper.rules.outcomes import Ending
from scorekeeper.rules.refusal import Refusal

LONGEST_NOTE = 500
"""In characters. A note is shown whole in the list of matches."""


def suggested_goal(players: int, rules: HouseRules) -> Goal:
    if rules.contracts:
        return Goal(GoalKind.HANDS, len(rules.contracts))
    game = game_of(rules)
    fitting = (each.goal for each in game.other_goals if each.applies_to(rules))
    return next(fitting, Goal(GoalKind.TOTAL, game.target(players)))


@dataclass(frozen=True)
class Score:
    """Points for one player, or against them."""

    player: str
    points: int

    def __post_init__(self) -> None:
        if abs(self.points) > HIGHEST_GOAL:
            raise Refusal(f"a score is from -{HIGHEST_GOAL:,} to {HIGHEST_GOAL:,}")


@dataclass(frozen=True)
class BuyIn:
    """A player who was knocked out came back on `total`, when the sheet had so many `rows`."""

    player: str
    rows: int
    total: int
    out_at: int | None = None
    """The total that had put them out."""


@dataclass(frozen=True)
class Terms:
    """What a match is played to, and from."""

    goal: Goal
    starts: tuple[Score, ...] = ()


@dataclass(frozen=True)
class Result:
    """What was banked. `points` includes the double, and is never worked out again. No winner: void."""

    winner: str | None = None
    rummy: bool = False
    points: int = 0
    warnings: tuple[str, ...] = ()
    scores: tuple[Score, ...] = ()
    """What goes on the sheet, where that is anything but `points` to the winner."""
    ending: Ending | None = None
    waiting: bool = False
    """It is in doubt and nobody has confirmed it, so it is on the sheet but not in the totals."""

    def __post_init__(self) -> None:
        if self.points not in range(MOST_POINTS_A_HAND + 1):
            raise Refusal(f"a hand scores from 0 to {MOST_POINTS_A_HAND:,} points")
        if self.winner is None and (self.points or self.rummy):
            raise Refusal("a hand that nobody won scores nothing")

    def won_by(self, name: str) -> bool:
        return name == self.winner and self.ending is not Ending.TIE and not self.waiting


@dataclass(frozen=True)
class Row:
    """One line of the score sheet. Once `edited`, the result no longer follows from the hand."""

    players: tuple[str, ...]
    hand: Hand
    result: Result
    edited: bool = False

    def __post_init__(self) -> None:
        _check_table(self.players, self.hand)
        if self.result.winner is not None and self.result.winner not in self.players:
            raise Refusal("the winner must be one of those who played that hand")
        if any(score.player not in self.players for score in self.result.scores):
            raise Refusal("only those who played a hand can score in it")

    @property
    def scores(self) -> dict[str, int]:
        """What the row adds to the total of each who played the hand."""
        return dict.fromkeys(self.players, 0) if self.result.waiting else self.points

    @property
    def points(self) -> dict[str, int]:
        """The signed points of each, whether or not the row is in the totals."""
        result = self.result
        if result.scores:
            return {name: _sum_for(name, result.scores) for name in self.players}
        return {name: result.points if name == result.winner else 0 for name in self.players}

    @property
    def next_dealer(self) -> int:
        """The seat that deals next, if the same players stay."""
        winner = self.result.winner
        return self.hand.next_dealer(None if winner is None else self.players.index(winner))


@dataclass(frozen=True)
class Details:
    """What the players say about a match. With no `played_at`, it was played when it was started."""

    group: str = ""
    note: str = ""
    played_at: datetime | None = None

    def __post_init__(self) -> None:
        if self.group:
            check_stored_name(self.group)
        if len(self.note) > LONGEST_NOTE or any(unicodedata.category(letter) == "Cc" for letter in self.note):
            raise Refusal(f"a note is one line of at most {LONGEST_NOTE} characters")


NO_DETAILS = Details()


@dataclass(frozen=True)
class Match:
    """`players` are those at the table now, clockwise. Others stay on the sheet, but cannot win."""

    id: str
    started: datetime
    goal: Goal
    players: tuple[str, ...]
    hand: Hand
    sheet: tuple[Row, ...] = ()
    game: GameName = GameName.RUMMY
    starts: tuple[Score, ...] = ()
    """Points to start on, for a handicap or a latecomer. They are no hand."""
    first_terms: Terms | None = field(default=None, compare=False)
    """The terms of the first hand, if they have been changed since."""
    parted_from: str | None = None
    """The id of the match that this began as, if two copies of it were played on and both are kept."""
    buy_ins: tuple[BuyIn, ...] = ()
    lapsed_buy_ins: tuple[BuyIn, ...] = ()
    """Those that an edit of the sheet has made needless. Another edit may bring them back."""
    nobody_is_out: bool = False
    """The goal was changed to a number of hands that were still to be played, so everyone plays them."""
    details: Details = NO_DETAILS
    result_only: bool = False
    """It was played elsewhere and added afterwards. It has no hands, and its `starts` are its totals."""

    def __post_init__(self) -> None:
        if not all(re.fullmatch(r"[0-9a-f]{8,64}", id) for id in (self.id, self.parted_from or self.id)):
            raise Refusal("a match's id is 8 to 64 lower-case hexadecimal digits")
        _check_table(self.players, self.hand)
        if self.hand.rules.game is not self.game:
            raise Refusal(f"this is a match of {GAMES[self.game].title}: start a new one for another game")
        if self.result_only and self.sheet:
            raise Refusal("a result that was added afterwards has no hands")

    @classmethod
    def new(
        cls,
        id: str,
        started: datetime,
        names: Iterable[str],
        dealer: int | None,
        goal: Goal | None,
        rules: HouseRules,
    ) -> Self:
        """With no `goal`, the match is played to the one that its game suggests.

        With no `dealer`, the first name deals.
        """
        players = seating(names)
        fitted = game_of(rules).fitted(rules, len(players))
        hand = Hand(f"{id}-0", len(players), dealer or 0, fitted, dealer_is_a_guess=dealer is None)
        return cls(id, started, goal or suggested_goal(len(players), rules), players, hand, game=rules.game)

    @property
    def date(self) -> datetime:
        return self.details.played_at or self.started

    @cached_property
    def running_totals(self) -> tuple[Mapping[str, int], ...]:
        """Everyone's total at the start, and after each row of the sheet but before any buy-in there."""
        names = [*(name for row in self.sheet for name in row.players), *self.players]
        running = [{name: self.start_of(name) for name in dict.fromkeys(names)}]
        for number, row in enumerate(self.sheet):
            before, scores = self._bought_in(running[-1], number), row.scores
            running.append({name: total + scores.get(name, 0) for name, total in before.items()})
        return tuple(running)

    @property
    def played_totals(self) -> dict[str, int]:
        """The totals that decide the match, before its bonuses."""
        return self._bought_in(self.running_totals[-1], len(self.sheet))

    @property
    def bonuses(self) -> tuple[Bonus, ...]:
        """What the game adds once the match is over."""
        if self.result_only or not (winners := self.winners):
            return ()
        rows = [row.scores for row in self.sheet]
        scores = {name: tuple(row.get(name, 0) for row in rows) for name in self.players}
        return tuple(game_of(self.hand.rules).bonuses(self.hand.rules, winners, scores))

    @property
    def totals(self) -> dict[str, int]:
        """The total of everyone who has played, in order of joining."""
        totals = self.played_totals
        for bonus in self.bonuses:
            totals[bonus.player] += bonus.points
        return totals

    @property
    def lowest_wins(self) -> bool:
        return game_of(self.hand.rules).lowest_wins(self.hand.rules)

    @property
    def knocked_out(self) -> tuple[str, ...]:
        return self.knocked_out_by(len(self.sheet))

    @property
    def out_at(self) -> int | None:
        """The total that puts a player out. Ending a match early lets nobody back."""
        totals = (goal.number for goal in (self.goal, self.agreed.goal) if goal.kind is GoalKind.TOTAL)
        return next(totals, None) if self.hand.rules.knockout and not self.nobody_is_out else None

    def knocked_out_by(self, rows: int) -> tuple[str, ...]:
        """Whoever was out when the sheet had so many rows."""
        if (out_at := self.out_at) is None:
            return ()
        totals = self._bought_in(self.running_totals[rows], rows)
        return tuple(name for name, total in totals.items() if total >= out_at)

    def start_of(self, name: str) -> int:
        return _sum_for(name, self.starts)

    @property
    def agreed(self) -> Terms:
        """What a rematch is played to: not the goal of a match that was cut short or drawn out."""
        return self.first_terms or Terms(self.goal, self.starts)

    @property
    def hands_played(self) -> int:
        """Void hands do not count."""
        return sum(row.result.winner is not None for row in self.sheet)

    @property
    def winners(self) -> tuple[str, ...]:
        """Who won. It is empty until the goal is reached and no row waits, and names several in a tie."""
        if any(row.result.waiting for row in self.sheet):
            return ()
        totals = {name: total for name, total in self.played_totals.items() if name in self.players}
        if self.result_only:
            over = True
        elif self.goal.kind is GoalKind.HANDS:
            over = self.hands_played >= self.goal.number
        elif self.hand.rules.knockout:
            over = sum(total < self.goal.number for total in totals.values()) <= 1
        else:
            over = max(totals.values()) >= self.goal.number
        best = min(totals.values()) if self.lowest_wins else max(totals.values())
        return tuple(name for name in self.players if over and totals[name] == best)

    @property
    def finished(self) -> bool:
        return bool(self.winners)

    @property
    def under_way(self) -> bool:
        """Whether anything has been played or scored in the present hand."""
        return self.hand.under_way or self.hand.outcome is not None

    @property
    def result(self) -> Result:
        """What banking the present hand would write on the sheet. With a doubt, it waits there."""
        outcome = self.hand.outcome
        if outcome is None:
            return Result()
        scores = tuple(map(Score, self.players, outcome.scores))
        winner, warnings = self.players[outcome.winner], outcome.with_names(self.hand.warnings, self.players)
        return Result(winner, outcome.rummy, outcome.points, warnings, scores, outcome.ending, bool(warnings))

    def _bought_in(self, totals: Mapping[str, int], rows: int) -> dict[str, int]:
        bought = {buy_in.player: buy_in.total for buy_in in self.buy_ins if buy_in.rows == rows}
        return {name: bought.get(name, total) for name, total in totals.items()}


def _sum_for(name: str, scores: tuple[Score, ...]) -> int:
    return sum(score.points for score in scores if score.player == name)


def _check_table(players: tuple[str, ...], hand: Hand) -> None:
    check_stored_seating(players)
    if hand.seats != len(players):
        raise Refusal(f"the hand has {hand.seats} seats for {len(players)} players")
    if hand.dealer not in range(hand.seats):
        raise Refusal(f"the dealer must be one of the {hand.seats} players")
    for number, entry in enumerate(hand.entries, 1):
        if not _fits(entry.event, hand):
            raise Refusal(f"entry {number} of the hand does not fit a table of {hand.seats}")


def _fits(event: Event, hand: Hand) -> bool:
    """Whether the event can be folded at all, legal or not."""
    seats, pack = hand.seats, range(len(hand.rules.pack))
    match event:
        case Turn():
            return event.seat in range(seats) and all(event.melds)
        case Resync(turn, held):
            counts_fit = held is None or (len(held) == seats and all(count in pack for count in held))
            return counts_fit and (turn is None or turn in range(seats))
        case Counted(items=items, numbers=numbers, set_aside=set_aside, marks=marks):
            inputs, given = game_of(hand.rules).end_of_hand(hand.rules), (*numbers, *set_aside)
            named = [*(seat for seat, _ in given), *(each.seat for each in items if each.seat is not None)]
            named += (each.seat for each in marks)
            in_range = all(inputs.lowest <= points <= inputs.highest for _, points in numbers)
            suited = all(each.card.suit for each in items if each.card and (each.tabled or inputs.held_suits))
            return in_range and suited and all(seat in range(seats) for seat in named)
        case Scored(winner, _, count):
            return winner in range(seats) and _fits(count, hand)
        case _:
            return True
