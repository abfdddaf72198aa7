"""Acting out melds and lay-offs."""

from dataclasses import replace

import numpy as np

from scorekeeper.rules.cards import ACE, KING, Card
from vision.simulation.script import Piece, Pose
from vision.simulation.staging.gestures import LaidMeld, Table, face
from vision.simulation.staging.spreads import Spread, gap, turned, until_touching
from vision.simulation.staging.tactics import Cards, ranks_in

SQUARED_STEP = 0.03


def lay_meld(table: Table, seat: int, cards: Cards) -> tuple[LaidMeld, float]:
    """Returns the meld, and when its last card came to rest."""
    way = -1 if table.brings("descending") else 1
    pieces = [face(card) for card in cards[::way]]
    meld = LaidMeld(seat, _spread(table, seat), pieces, ranks_in(cards, table.rules)[::way])
    meld.spread = meld.spread.moved(table.room(meld.poses(spare=1), table.before(seat, 1.7)))
    if table.brings("touching"):
        meld.spread = meld.spread.moved(until_touching(meld.poses(), table.taken()))
    elif table.brings("cut_by_edge"):
        meld.spread = meld.spread.moved(table.from_frame_edge(seat, 0.25) - meld.spread.pose(1).at)
    elif table.brings("out_of_view"):
        meld.spread = meld.spread.moved(table.from_frame_edge(seat, -1.5) - meld.spread.pose(1).at)
    poses = [table.rough(pose) for pose in meld.poses()]
    if not table.brings("card_by_card"):
        return meld, table.put(seat, pieces, poses)
    for piece, pose in zip(pieces, poses, strict=True):
        landed = table.put(seat, [piece], [pose])
        table.wait(0, 0.9)
    return meld, landed


def _spread(table: Table, seat: int) -> Spread:
    fate, turn = table.fate, table.facing(seat)
    if table.brings("askew"):
        turn *= turned(fate.uniform(-35, 35))
    if table.brings("column"):
        return Spread(Pose(0, turn), 1j * fate.uniform(0.42, 0.55))
    if table.brings("fan"):
        degrees = fate.uniform(6, 11)
        return Spread(Pose(0, turn * turned(-degrees)), fate.uniform(0.2, 0.3), turned(degrees))
    return Spread(Pose(0, turn), fate.uniform(0.26, 0.5) * (-1 if table.brings("leftward") else 1))


def lay_off(
    table: Table, seat: int, card: Card, meld: LaidMeld, stands_for: Card | None = None
) -> tuple[Piece, float]:
    """Returns the card's piece, and when it came to rest."""
    piece = face(card)
    first, last, rank = meld.ranks[0], meld.ranks[-1], (stands_for or card).rank
    if table.rules.is_wild(card) and not stands_for:
        rank = last
    elif rank == ACE and table.rules.ace_high_too and max(first, last) == KING:
        rank = KING + 1
    at_bottom = abs(rank - first) < abs(rank - last)
    place = meld.low - 1 if at_bottom else meld.low + len(meld.pieces)
    _spread_out(table, seat, meld)
    pose = meld.spread.pose(place)
    in_view = table.view.inset(np.array([meld.spread.first.at, pose.at])) > 0.6
    if gap(pose, table.taken(but=meld.pieces)) < -0.2 or (in_view[0] and not in_view[1]):
        slide_meld(table, seat, meld, meld.spread.first.at)
    pose, layer = table.rough(meld.spread.pose(place)), None
    if at_bottom and not table.brings("covering_lay_off"):
        layer = min(table.lying[each].layer for each in meld.pieces) - 0.01
    if seat != meld.owner and table.brings("passed_across"):
        table.put(seat, [piece], [table.free_pose(meld.owner, 2.8)], layer)
        landed = table.slide(meld.owner, [piece], [pose])
    else:
        landed = table.put(seat, [piece], [pose], layer)
    meld.pieces.insert(0 if at_bottom else len(meld.pieces), piece)
    meld.ranks.insert(0 if at_bottom else len(meld.ranks), rank)
    meld.low -= at_bottom
    return piece, landed


def swap_wild(table: Table, seat: int, card: Card, meld: LaidMeld) -> float:
    """Put a card in the place of the wild one that stands for it. Returns when it came to rest."""
    _spread_out(table, seat, meld)
    wilds = (n for n, piece in enumerate(meld.pieces) if piece.card and table.rules.is_wild(piece.card))
    place = min(wilds, key=lambda n: (meld.ranks[n] - card.rank) % KING)
    wild, piece = meld.pieces[place], face(card)
    pose, layer = table.lying[wild].pose, table.lying[wild].layer
    table.take(seat, [wild])
    table.wait(0, 0.8)
    meld.pieces[place] = piece
    return table.put(seat, [piece], [table.rough(pose, 0.025, 2)], layer)


def _spread_out(table: Table, seat: int, meld: LaidMeld) -> None:
    if abs(meld.spread.step) < 2 * SQUARED_STEP:
        meld.spread = replace(meld.spread, step=meld.spread.step * 0.4 / SQUARED_STEP)
        slide_meld(table, seat, meld, meld.spread.first.at)


def take_off(table: Table, seat: int, piece: Piece, meld: LaidMeld) -> None:
    """Take back the last lay-off."""
    table.take(seat, [piece])
    meld.low += piece is meld.pieces[0]
    del meld.ranks[meld.pieces.index(piece)]
    meld.pieces.remove(piece)


def slide_meld(table: Table, seat: int, meld: LaidMeld, wanted: complex) -> None:
    meld.spread = meld.spread.moved(table.room(meld.poses(spare=1), wanted, but=meld.pieces))
    table.slide(seat, meld.pieces, [table.rough(pose) for pose in meld.poses()])


def square_up(table: Table, meld: LaidMeld) -> None:
    """Push a meld together, so that only its top card shows until the next lay-off."""
    step = meld.spread.step
    meld.spread = replace(meld.spread, step=SQUARED_STEP * step / abs(step), bend=1)
    table.slide(meld.owner, meld.pieces, meld.poses())
