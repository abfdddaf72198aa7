"""The end of a hand: the losers show their cards, and somebody adds them up."""

from collections.abc import Sequence

from scorekeeper.rules.cards import Card
from scorekeeper.rules.games.deadwood import Arrangement, showdown
from scorekeeper.rules.house_rules import USUAL
from scorekeeper.rules.melds import meld_problem
from vision.simulation.script import Piece, Pose
from vision.simulation.staging.gestures import LaidMeld, Table, face
from vision.simulation.staging.melding import lay_meld, lay_off
from vision.simulation.staging.spreads import Spread, room_for, turned
from vision.simulation.staging.tactics import Cards


def show_cards(table: Table, left: Sequence[Cards]) -> dict[Piece, int]:
    """Returns the pieces that were shown and their seats, with `table.now` at when they may be swept up."""
    table.wait(0.6, 2)
    at_once, start, end = table.brings("tossed_at_once"), table.now, table.now
    shown: dict[Piece, int] = {}
    for seat in table.fate.sample(range(table.seats), table.seats):
        if left[seat]:
            table.now = start if at_once else table.now
            table.wait(0, 0.6)
            if table.brings("late_loser"):
                table.wait(4, 10)
            if table.room_fate.brings("shown_fan", table.now):
                table.hold(seat, left[seat], shown=True)
                table.now += table.room_fate.uniform(2, 8)
            shown |= dict.fromkeys(_show(table, seat, left[seat], list(shown)), seat)
            end = max(end, table.now)
    table.now = end
    _add_up(table, len(shown))
    return shown


def show_gin(table: Table, knocker: int, left: Sequence[Cards]) -> dict[Piece, int]:
    """The same for Gin. The knocker lays out first, and the defender lays off on any melds that lie apart."""
    own, other = showdown(tuple(sorted(left[knocker])), tuple(sorted(left[1 - knocker])))
    table.wait(0.3, 1.5)
    pieces, melds = _lay_out(table, knocker, own, [])
    table.wait(1, 4)
    if table.brings("late_loser"):
        table.wait(4, 10)
    shown = dict.fromkeys(pieces, knocker) | dict.fromkeys(
        _lay_out(table, 1 - knocker, other, melds)[0], 1 - knocker
    )
    _add_up(table, len(shown))
    return shown


def _lay_out(
    table: Table, seat: int, hand: Arrangement, theirs: list[LaidMeld]
) -> tuple[list[Piece], list[LaidMeld]]:
    melds = [] if table.brings("one_spread") else [lay_meld(table, seat, cards)[0] for cards in hand.melds]
    pieces = [piece for meld in melds for piece in meld.pieces]
    rest = [*hand.deadwood, *(card for cards in hand.melds for card in cards if not melds)]
    waiting = [card for cards in hand.lay_offs for card in cards]
    while fit := next(((c, meld) for c in waiting for meld in theirs if _fits(c, meld)), None):
        pieces.append(lay_off(table, seat, *fit)[0])
        waiting.remove(fit[0])
    return pieces + (_show(table, seat, (*rest, *waiting), []) if rest or waiting else []), melds


def _fits(card: Card, meld: LaidMeld) -> bool:
    return not meld_problem([card, *(piece.card for piece in meld.pieces if piece.card)], USUAL)


def _add_up(table: Table, cards: int) -> None:
    if table.brings("swept_early"):
        table.wait(0.6, 1.5)
    else:
        table.wait(3 + 0.15 * cards, 6 + 0.25 * cards)


def _show(table: Table, seat: int, cards: Cards, shown: list[Piece]) -> list[Piece]:
    fate, tossed = table.fate, table.brings("tossed")
    pieces = [face(card) for card in (fate.sample(cards, len(cards)) if tossed else sorted(cards))]
    turn = table.facing(seat) * turned(fate.gauss(0, 20 * tossed))
    spread = Spread(Pose(0, turn), fate.uniform(0.4, 0.55) if tossed else fate.uniform(0.27, 0.42))
    wanted, taken = table.before(seat, 1.3), table.taken()
    if table.layout.melds and table.brings("over_melds"):
        wanted = min((meld.poses()[1].at for meld in table.layout.melds), key=lambda at: abs(at - wanted))
        wanted += fate.scatter(0.5)
        taken = [table.layout.pile_pose, *(table.lying[piece].pose for piece in shown)]
    places = range(len(pieces))
    spread = spread.moved(room_for([spread.pose(place) for place in places], wanted, taken, table.view))
    roughness = (0.04, 4.0) if tossed else (0.012, 1.2)
    poses = [table.rough(spread.pose(place), *roughness) for place in places]
    if len(pieces) > 1 and table.brings("bunched"):
        table.put(seat, pieces, [table.rough(poses[len(poses) // 2], 0.12, 10) for _ in pieces])
        table.wait(0.5, 2.5)
        table.slide(seat, pieces, poses)
    else:
        table.put(seat, pieces, poses)
    return pieces
