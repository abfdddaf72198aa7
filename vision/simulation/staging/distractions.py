"""What goes on between turns and changes no game: idle arms, tidying, a mug, and the camera's own faults."""

from dataclasses import replace

from vision.simulation.script import IN_THE_AIR, SPREAD_HAND_RADIUS, Kind, Piece, Pose, Spell
from vision.simulation.staging.gestures import Table, face
from vision.simulation.staging.melding import slide_meld, square_up
from vision.simulation.staging.spreads import Spread, room_for, turned
from vision.simulation.staging.tactics import Cards

_SPELL_SECONDS = {
    "refocus": (0.8, 2.5),
    "freeze": (1.5, 4.0),
    "dropped_frames": (1.0, 4.0),
    "exposure": (0.5, 2.0),
    "light_change": (0.3, 1.0),
    "glare": (3.0, 10.0),
}


def distract(table: Table, playing: int, held: list[Cards]) -> None:
    """Let things happen before and during this player's turn."""
    other = (playing + table.fate.randrange(1, table.seats)) % table.seats
    _tidy(table, table.fate.choice([playing, other]))
    _idle_arms(table, other, held[other])
    _camera_faults(table)


def _tidy(table: Table, seat: int) -> None:
    fate, layout = table.fate, table.layout
    if len(layout.pile) > 2 and table.brings("tidied_pile"):
        table.slide(seat, layout.pile, [table.rough(layout.pile_pose) for _ in layout.pile])
    if layout.stock and table.brings("moved_pile"):
        pieces, poses = [layout.stock, *layout.pile], [layout.stock_pose, layout.pile_pose]
        others = [stay.pose for piece, stay in table.lying.items() if piece not in pieces]
        shift = room_for(poses, (poses[0].at + poses[1].at) / 2 + fate.scatter(0.7), others, table.view)
        layout.stock_pose, layout.pile_pose = (Pose(pose.at + shift, pose.turn) for pose in poses)
        lying = [table.lying[piece].pose for piece in pieces]
        table.slide(seat, pieces, [Pose(pose.at + shift, pose.turn) for pose in lying])
    if not layout.melds:
        return
    meld = fate.choice(layout.melds)
    if table.brings("slid_meld"):
        slide_meld(table, meld.owner, meld, meld.spread.first.at + fate.scatter(0.9))
    elif table.brings("squared_meld"):
        square_up(table, meld)
    elif table.brings("mug"):
        with table.meanwhile():
            mug = Piece(Kind.MUG)
            pose = Pose(fate.choice(meld.poses()).at + fate.scatter(0.2))
            table.put(meld.owner, [mug], [pose], IN_THE_AIR)
            table.wait(4, 15)
            table.take(meld.owner, [mug])


def _idle_arms(table: Table, seat: int, held: Cards) -> None:
    fate, layout = table.fate, table.layout
    places = [meld.spread.pose(meld.low + 1).at for meld in layout.melds]
    with table.meanwhile():
        table.wait(0, 2)
        if places and table.brings("resting_arm"):
            meld = fate.choice(layout.melds)
            table.hold_over(meld.owner, meld.poses()[1].at, fate.uniform(4, 14), SPREAD_HAND_RADIUS)
        elif table.brings("hovering"):
            table.wave(seat, [table.before(seat, 2.5) + fate.scatter(0.7) for _ in range(4)], 0.7)
        elif table.brings("pointing"):
            place = fate.choice([*places, layout.pile_pose.at])
            table.wave(seat, [place + table.directions[seat] * 0.6] * 2, fate.uniform(0.4, 1.5))
        elif table.brings("reach_out_of_turn"):
            place = fate.choice([layout.stock_pose.at, layout.pile_pose.at])
            table.wave(seat, [place] * 2, fate.uniform(0.1, 0.5))
        elif table.brings("glimpse"):
            _glimpse(table, seat, held)


def _glimpse(table: Table, seat: int, held: Cards) -> None:
    """Held cards are nearer the lens than the table is, and never quite still."""
    fate, place = table.fate, table.before(seat, 0.9)
    pieces, wobbles = [face(card) for card in held[: fate.randint(2, 5)]], fate.randint(2, 7)
    start = table.hold_over(seat, table.before(seat, -0.1), 0.3 * wobbles)
    for wobble in range(wobbles):
        fan = Spread(table.rough(Pose(place, table.facing(seat) * 1.15), 0.06, 3), 0.2, turned(8))
        for number, piece in enumerate(pieces):
            table.set_down(piece, fan.pose(number - 1), start + 0.3 * wobble, IN_THE_AIR + number)
            table.lift(piece, start + 0.3 * (wobble + 1))


def _camera_faults(table: Table) -> None:
    fate, first_view = table.fate, table.script.views[0][1]
    for trouble, seconds in _SPELL_SECONDS.items():
        if fate.allows(trouble):
            start = table.now + fate.uniform(0, 3)
            at = fate.choice([stay.pose.at for stay in table.lying.values()]) + fate.scatter(0.4)
            table.script.spells.append(Spell(trouble, start, start + fate.uniform(*seconds), at))
            fate.log.append((start, trouble))
    if table.brings("bump"):
        zoom = table.view.zoom * turned(fate.gauss(0, 2.5))
        aim = first_view.aim - fate.scatter(0.025 * min(first_view.size)) / zoom
        table.script.spells.append(Spell("bump", table.now - 0.2, table.now + 0.1))
        table.aim(replace(table.view, zoom=zoom, aim=aim))
    elif table.brings("camera_turned"):
        table.script.spells.append(Spell("camera_turned", table.now, table.now + 1.5))
        table.aim(replace(table.view, zoom=table.view.zoom * turned(fate.choice([-20, 20, 180]))))
        table.wait(1.5, 3)
