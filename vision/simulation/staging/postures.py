"""What the players' bodies do round the moves of a staged match: hold fans, rest their hands and lean in."""

import math
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vision.simulation.fans import FAN_MIDDLE, FAN_RADIUS, SHIFT_SECONDS, Fan, Grip
from vision.simulation.script import IN_THE_AIR, ArmMove
from vision.simulation.staging.gestures import Table
from vision.simulation.staging.spreads import turned
from vision.simulation.viewpoint import MILLIMETRES_A_WIDTH

LOWEST_FAN, HIGHEST_FAN = 60 / MILLIMETRES_A_WIDTH, 300 / MILLIMETRES_A_WIDTH
HEAD_RADIUS = 2.0
"""How much of the table a head hides, being nearer the lens."""

_GRIP_TRIES = 10
_LONG_REACH_SECONDS = 6.0
"""A hand that stays out this long is not the one that plays."""


def add_fans(table: Table, all_the_time: bool) -> None:
    """Put the held cards in the air: either `all_the_time`, or only when a loser shows them."""
    script = table.script
    lying = [stay for stay in script.stays if not stay.to and stay.layer < IN_THE_AIR]
    starts, ends = np.array([(stay.start, stay.end) for stay in lying]).T
    places = np.array([stay.pose.at for stay in lying])
    for seat, holdings in enumerate(table.holdings):
        last: Fan | None = None
        for now, following in pairwise(sorted(holdings, key=lambda holding: holding.seconds)):
            start, end = now.seconds, following.seconds
            if end <= start:
                continue
            if not now.cards or not (all_the_time or now.shown):
                last = None
                continue
            in_play = places[(starts < end) & (ends > start)]
            if now.shown:
                grip, sway = _shown_grip(table, seat), _sway(table, start)
            elif last and (end - start < SHIFT_SECONDS or _keeps_grip(table, last.grip, start, in_play)):
                grip, sway = last.grip, last.sway
            else:
                grip, sway = _new_grip(table, seat, start, in_play), _sway(table, start)
            last = Fan(seat, now.cards, start, end, grip, last.grip if last else grip, sway)
            script.fans.append(last)


def _keeps_grip(table: Table, grip: Grip, seconds: float, in_play: NDArray[Any]) -> bool:
    return table.room_fate.random() < 0.7 and _clearance(table, grip, seconds, in_play) > 0


def _sway(table: Table, seconds: float) -> float:
    return 0.0 if table.room_fate.brings("still_fan", seconds) else table.room_fate.uniform(0.02, 0.1)


def _shown_grip(table: Table, seat: int) -> Grip:
    """Low over the table and nearly flat, where a meld might lie."""
    fate = table.room_fate
    place = table.before(seat, fate.uniform(0, 1), fate.gauss(0, 0.5))
    facing = table.directions[seat] * turned(fate.gauss(0, 15))
    return Grip(place, fate.uniform(LOWEST_FAN, 2.5), facing, math.radians(fate.uniform(60, 88)))


def _new_grip(table: Table, seat: int, seconds: float, in_play: NDArray[Any]) -> Grip:
    """One that hides no card from the camera if that can be helped, unless fate has it do so."""
    fate = table.room_fate
    degrees = (60, 82) if fate.brings("tipped_fan", seconds) else (10, 50)
    anywhere, tried = fate.brings("fan_in_the_way", seconds), []
    for _ in range(_GRIP_TRIES):
        grip = Grip(
            table.before(seat, fate.uniform(-1.9, -0.6), fate.uniform(-1.3, -0.2)),
            fate.triangular(LOWEST_FAN, HIGHEST_FAN, LOWEST_FAN),
            table.directions[seat] * turned(fate.gauss(0, 12)),
            math.radians(fate.uniform(*degrees)),
        )
        clearance = _clearance(table, grip, seconds, in_play)
        if anywhere or clearance > 0:
            return grip
        tried.append((clearance, grip))
    return max(tried, key=lambda each: each[0])[1]


def _clearance(table: Table, grip: Grip, seconds: float, in_play: NDArray[Any]) -> float:
    """The gap that the camera sees between a fan and the nearest of these cards."""
    view, (place, height) = table.script.view_at(seconds), grip.in_the_air(FAN_MIDDLE)
    hidden = view.behind(place, height)
    radius = FAN_RADIUS * view.depth(hidden) / view.depth(place, height)
    return float(abs(in_play - hidden).min(initial=math.inf)) - radius - 0.8


def add_leaning(table: Table) -> None:
    """Now and then a head and shoulders follow an arm in over the table."""
    fate = table.room_fate
    for reach in table.script.reaches:
        if fate.brings("leaning_in", reach.start):
            chest, rightward = table.before(reach.seat, -4.5), fate.gauss(0, 1)
            away, over = (
                table.before(reach.seat, -1.5),
                table.before(reach.seat, fate.uniform(1.5, 4), rightward),
            )
            arrived = reach.start + 0.8
            left = arrived + fate.uniform(0.5, 5)
            path = (reach.start, away), (arrived, over), (left, over), (left + 0.8, away)
            table.script.heads.append(ArmMove(reach.seat, chest, path, HEAD_RADIUS))


def add_resting_hands(table: Table) -> None:
    """Give each reach to one of its player's two hands, which lie on the table between reaches."""
    script, reaches = table.script, []
    for seat in range(table.seats):
        own: dict[bool, list[ArmMove]] = {False: [], True: []}
        for reach in sorted(
            (each for each in script.reaches if each.seat == seat), key=lambda each: each.start
        ):
            free = [left for left, made in own.items() if not made or made[-1].end <= reach.start + 1e-6]
            if not free:
                reaches.append(reach)  # The staging asks for three hands at once, rarely and briefly.
            else:
                own[free[-1] if reach.end - reach.start > _LONG_REACH_SECONDS else free[0]].append(reach)
        for left, made in own.items():
            reaches += _one_hand(table, seat, left, made)
    script.reaches = reaches


def _one_hand(table: Table, seat: int, left: bool, made: list[ArmMove]) -> list[ArmMove]:
    shoulder, home = table.resting_arm(seat, left)
    whole, free_at = [], 0.0

    def rest(until: float) -> None:
        path = [(free_at, home), (until, home)]
        if until - free_at > 4 and table.room_fate.brings("fidgeting", free_at):
            start, near = table.room_fate.uniform(free_at, until - 4), home + table.room_fate.scatter(0.4)
            path[1:1] = [(start, home), (start + 0.8, near), (until - 1, near)]
        whole.append(ArmMove(seat, shoulder, tuple(path), left=left, resting=True))

    for reach in made:
        if reach.start > free_at:
            rest(reach.start)
        path = (reach.start, home), *reach.path[1:-1], (reach.end, home)
        whole.append(replace(reach, shoulder=shoulder, path=path, left=left))
        free_at = reach.end
    rest(max(free_at, table.script.seconds))
    return whole
