"""One turn as the tracker pieces it together, and the events that it comes to."""

from dataclasses import dataclass, replace
from enum import Enum, auto

from scorekeeper.rules.cards import Card
from scorekeeper.rules.deal import Deal, Phase, after, cards_left
from scorekeeper.rules.events import DrawnFrom, Event, Reshuffled, Resync, Turn
from scorekeeper.rules.melds import Problem
from scorekeeper.rules.readings import SHORTEST_MELD
from scorekeeper.rules.referee import fouls
from scorekeeper.rules.rulings import fouls_to_rule_on
from vision.tracking.table.events import Laid
from vision.tracking.turns import prices
from vision.tracking.turns.plays import NO_PLAY, Play, best_play

_SLIP = prices.UNCOMMON
"""A player discards the card just taken, or opens with too little. Neither bends a name, so each costs less
than other fouls."""


class Flaw(Enum):
    """What had to be supposed to make a turn fit."""

    MISSED = auto()
    """Nothing of it was seen."""
    WRONG_SEAT = auto()
    """Its arms came from another side of the table."""
    WRONG_STARTER = auto()
    MISCOUNTED = auto()
    """The tally of cards held was bent."""
    CROWDED = auto()
    """There were too many ways of melding its cards to try them all."""
    UNWATCHED = auto()
    """Its cards came in an outage, and may be another player's or another deal's."""
    ROUND_UNWATCHED = auto()
    """The hand ended in an outage that was long enough for a player to have two turns."""
    SEATS_UNSEEN = auto()
    """It fell in an outage, before the seats were learned."""


@dataclass(frozen=True, slots=True)
class TurnDraft:
    """A turn's events so far."""

    seat: int
    opened: float
    drew: DrawnFrom = DrawnFrom.UNSEEN
    left_top: bool = False
    """The old top of the pile was seen to stay there."""
    laid: tuple[Laid, ...] = ()
    at_pile: bool = False
    """The player has reached for the pile since drawing."""
    overdue: bool = False
    """A card that plainly lay on the pile was not taken for its discard, so it is unlikely to go on."""
    closed: float | None = None
    discard: Card | None = None
    discarded: bool = False
    glimpsed: bool = False
    """No more than a corner of the discard was seen."""
    unread: bool = False
    """The discard's name is only that of a card which looks like the one that was read."""
    other_names: tuple[Card, ...] = ()
    """What the discard may about as well have been."""
    goes_out: bool | None = None
    """Overrules the tally of cards held, if set. In Gin, it is a knock."""
    arms_for: int = 0
    arms_against: int = 0
    flaws: tuple[Flaw, ...] = ()
    guessed: tuple[tuple[Card, ...], ...] = ()
    """Melds and lay-offs that nobody saw being laid, and that may be another player's."""

    @property
    def discard_was_watched(self) -> bool:
        """One that was only found after an outage takes no time."""
        return self.discard is not None and self.closed != self.opened


@dataclass(frozen=True, slots=True)
class Step:
    """A finished turn, a reshuffle or a change of starter, with the deal after it."""

    cause: TurnDraft | Reshuffled | Resync
    events: tuple[Event, ...]
    deal: Deal
    cost: float = 0.0
    play: Play = NO_PLAY
    fouls: tuple[Problem, ...] = ()
    flaws: tuple[Flaw, ...] = ()
    slips: bool = False
    """It discards the card just taken, or opens with too little."""

    @property
    def lost_the_turn(self) -> bool:
        return Flaw.MISSED in self.flaws or Flaw.WRONG_SEAT in self.flaws


def play_of(deal: Deal, draft: TurnDraft) -> Play:
    return best_play(draft.laid, deal.melds, deal.rules) if draft.laid else NO_PLAY


def turn_of(deal: Deal, draft: TurnDraft) -> Turn:
    play = play_of(deal, draft)
    knocks = deal.rules.knock is not None and bool(draft.goes_out)
    played = play.melds, play.lay_offs, draft.discard, draft.discarded
    return Turn(draft.seat, draft.drew, *played, swaps=play.swaps, unordered=play.unordered, knocks=knocks)


def settled(deal: Deal, cause: TurnDraft | Reshuffled | Resync) -> Step:
    """What follows from a cause. The tally of cards held gives way if the turn does not fit it."""
    if not isinstance(cause, TurnDraft):
        return Step(cause, (cause,), after(deal, cause))
    play, turn = play_of(deal, cause), turn_of(deal, cause)
    cost, flaws, events = play.cost, cause.flaws, []
    if play.tangled:
        flaws = (*flaws, Flaw.CROWDED)
    if deal.phase is not Phase.PLAYING:
        cost += prices.OVERRULED
    left = cards_left(deal, turn)
    goes_out = (left <= 0 or not cause.discarded) if cause.goes_out is None else cause.goes_out
    if error := left if goes_out and not turn.knocks else min(0, left - 1):
        # A last card that was laid unseen leaves its player none to begin the turn with.
        own = max(0 if goes_out else 1, deal.held[turn.seat] - error)
        held = (*deal.held[: turn.seat], own, *deal.held[turn.seat + 1 :])
        events.append(Resync(held=held))
        deal = after(deal, events[0])
        # The play has paid already for a meld that shows only two cards, and that explains the tally.
        part_hidden = len(play.loose) == SHORTEST_MELD - 1 <= error <= SHORTEST_MELD
        cost += prices.MISCOUNT * (not part_hidden) + prices.MISCOUNT_A_CARD * min(abs(error), 3)
        flaws = (*flaws, Flaw.MISCOUNTED)
    if cause.arms_against >= 2 and not cause.arms_for:
        flaws = (*flaws, Flaw.WRONG_SEAT)
    problems = fouls_to_rule_on(deal, turn)
    thrown_back = turn.seat == deal.turn and any(problem.cards == (turn.discard,) for problem in problems)
    opens = bool(play.melds and deal.rules.opening) and not (play.illegal or deal.has_tabled[turn.seat])
    too_low = opens and len(problems) > (turn.seat != deal.turn) + thrown_back
    paid_for = len(play.illegal) + (turn.seat != deal.turn) + thrown_back + too_low
    cost += _SLIP * (thrown_back + too_low) + prices.FOUL * max(0, len(problems) - paid_for)
    if next(fouls(deal, turn), None):
        turn = replace(turn, stands=True)
    return Step(
        cause, (*events, turn), after(deal, turn), cost, play, problems, flaws, thrown_back or too_low
    )
