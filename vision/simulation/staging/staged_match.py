"""A whole match between bots, acted out on a table under a camera."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from scorekeeper.match.hand import Entry, Hand
from scorekeeper.rules import house_rules
from scorekeeper.rules.count import Counted
from scorekeeper.rules.deal import cards_dealt
from scorekeeper.rules.events import Dealt, Resync
from scorekeeper.rules.games import game_of
from scorekeeper.rules.house_rules import HouseRules
from vision.simulation.script import IN_THE_AIR, Kind, Piece, Pose, Script
from vision.simulation.staging.bots import play_game
from vision.simulation.staging.dealing import deal, open_match, sweep_up
from vision.simulation.staging.gestures import Table
from vision.simulation.staging.gin_bots import play_gin
from vision.simulation.staging.mounting import close_view, slanted_view, wide_view
from vision.simulation.staging.postures import add_fans, add_leaning, add_resting_hands
from vision.simulation.staging.showdown import show_cards, show_gin
from vision.simulation.staging.spreads import Spread, turned
from vision.simulation.staging.turns import Turns
from vision.simulation.troubles import USUAL, Chances, Fate
from vision.simulation.truth import TrueHand
from vision.simulation.viewpoint import Viewpoint


@dataclass(frozen=True)
class StagedMatch:
    seed: int
    chances: Chances
    seats: int
    dealer: int
    script: Script
    hands: tuple[TrueHand, ...]
    troubles: tuple[tuple[float, str], ...]
    """What the players and the camera did, and when. Troubles of the whole match are at time 0."""

    @property
    def rules(self) -> HouseRules:
        return self.hands[0].hand.rules


def stage_match(
    seed: int,
    seats: int = 3,
    hands: int = 1,
    chances: Chances = USUAL,
    view: Viewpoint | None = None,
    seating: Sequence[complex] = (),
    rules: HouseRules = house_rules.USUAL,
) -> StagedMatch:
    """The same arguments give the same match. With `chances={}` play is orderly and the camera overhead.

    Fate chooses the `view`, and the way to each seat, unless they are given.
    """
    fate, room_fate = Fate(seed, chances), Fate(f"room {seed}", chances)
    close, directions = view or close_view(seats, fate), _directions(seats, fate)
    fans = room_fate.brings("held_fans", 0)
    hands_rest = room_fate.brings("resting_hands", 0) or fans  # a fan is in view with the hand that holds it
    if view is None and room_fate.brings("slant", 0):
        view = slanted_view(close, seating or directions, room_fate)
    elif view is None and hands_rest:
        view = wide_view(close, seats)
    rules = game_of(rules).fitted(rules, seats)
    table = Table(view or close, seating or directions, fate, room_fate, hands_rest, rules)
    dealer = fate.randrange(seats)
    habits = {name for name in ("held_in_view", "hands_in_view") if table.brings(name)}
    open_match(table, dealer)
    played: list[TrueHand] = []
    due = dealer
    for number in range(hands):
        again = 0 < number == hands - 1 and table.brings("wrong_dealer")
        played.append(_stage_hand(table, (due - again) % seats, habits))
        hand = played[-1].hand
        due = hand.next_dealer(hand.outcome.winner if hand.outcome else None)
    table.script.seconds = table.now + 2
    add_fans(table, all_the_time=fans)
    add_leaning(table)
    if hands_rest:
        add_resting_hands(table)
    troubles = tuple(sorted(fate.log + room_fate.log))
    return StagedMatch(seed, chances, seats, dealer, table.script, tuple(played), troubles)


def _directions(seats: int, fate: Fate) -> list[complex]:
    first, step = fate.choice([0, 90, 180, 270]), 360 / seats * (-1 if fate.brings("anticlockwise", 0) else 1)
    return [turned(first + step * (seat + fate.uniform(-0.12, 0.12))) for seat in range(seats)]


def _stage_hand(table: Table, dealer: int, habits: set[str]) -> TrueHand:
    start, rules, fate = table.now, table.rules, table.fate
    game = (
        play_game(table.seats, dealer, fate, rules) if rules.knock is None else play_gin(dealer, fate, rules)
    )
    table.fate.log += [(start, trouble) for trouble in game.troubles]
    entries = [Entry(Dealt(game.upcard), at_seconds=deal(table, game))]
    sizes = tuple(map(len, game.dealt))
    if max(sizes) > cards_dealt(table.seats, rules):
        entries.append(Entry(Resync(held=sizes), at_seconds=entries[0].at_seconds))
    if "held_in_view" in habits:
        table.layout.held = [pose for seat in range(table.seats) for pose in _held_fan(table, seat)]
    play_start, turns = table.now, Turns(table, game)
    turns.act()
    _lounge(table, "hands_in_view" in habits, play_start)
    hand = Hand(f"true-{start:.1f}", table.seats, dealer, rules, (*entries, *turns.entries))
    if (winner := hand.deal.winner) is None:
        counted = {}
        table.wait(2, 5)
    else:
        counted = show_cards(table, game.left) if rules.knock is None else show_gin(table, winner, game.left)
        by_seat = game_of(rules).end_of_hand(rules).by_seat
        owned = ((card, seat if by_seat else None) for seat, cards in enumerate(game.left) for card in cards)
        hand = hand.amended(len(hand.entries), (Entry(Counted().with_owned(owned), at_seconds=table.now),))
    sweep_up(table, (dealer + 1) % table.seats)
    return TrueHand(hand, tuple(turns.fouls), tuple(turns.discards), counted, start, table.now)


def _lounge(table: Table, hands_in_view: bool, start: float) -> None:
    """Add what the players' other hands were doing from `start` until now."""
    end = table.now
    for number, pose in enumerate(table.layout.held):
        piece = Piece(Kind.BACK)
        table.set_down(piece, pose, start, IN_THE_AIR + number)
        table.lift(piece, end)
    table.layout.held = []
    for seat in range(table.seats if hands_in_view else 0):
        with table.meanwhile():
            table.now = start
            while table.now < end - 3:
                place = table.before(seat, table.fate.uniform(-0.2, 0.7), -1.8)
                table.hold_over(seat, place, min(table.fate.uniform(5, 30), end - table.now))


def _held_fan(table: Table, seat: int) -> Iterator[Pose]:
    view = table.view.to_the_rim()
    place = view.edge(table.directions[seat] * turned(16))
    outward = view.outward(place)
    fan = Spread(Pose(place + 0.3 * outward, outward / 1j), 0.2, turned(11))
    return (fan.pose(number) for number in range(-2, 3))
