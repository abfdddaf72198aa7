"""The demo's room after the deal, where everyone holds a fan in full view and nothing else happens."""

import math
from dataclasses import replace

from vision.frame import Frame
from vision.simulation.demo import HABITS, PROPS_SEED, demo_match
from vision.simulation.drawing.renderer import Renderer

WAYS = {
    "swaying": lambda fan: replace(fan, sway=0.02),
    "propped quite still": lambda fan: replace(fan, sway=0.0),
    "flat and low": lambda fan: replace(
        fan, sway=0.005, grip=fan.grip._replace(height=0.3, recline=math.pi / 2)
    ),
}
"""The last is 2 cm over the table, and sways by as little as a hand that is braced on it."""


def held_fans(way, seconds=60.0, frame_seconds=0.1):
    """The frames, and every card in the fans."""
    match = demo_match({**HABITS, "tipped_fan": 1.0})
    script = match.script
    fans = [WAYS[way](next(fan for fan in script.fans if fan.seat == seat)) for seat in range(match.seats)]
    picked_up = max(fan.start for fan in fans)
    script.fans = [replace(fan, former_grip=fan.grip, end=math.inf) for fan in fans]
    stays = (stay for stay in script.stays if stay.start <= picked_up)
    script.stays = [replace(stay, end=math.inf) if stay.end > picked_up else stay for stay in stays]
    script.reaches = [
        replace(reach, path=((reach.start, reach.path[0][1]), (1e6, reach.path[0][1])))
        if reach.end > picked_up
        else reach
        for reach in script.reaches
        if reach.start <= picked_up
    ]
    renderer = Renderer(script, match.seats, PROPS_SEED)
    times = (number * frame_seconds for number in range(round((picked_up + seconds) / frame_seconds) + 1))
    return (Frame(renderer.picture(at), at) for at in times), frozenset(
        card for fan in fans for card in fan.cards
    )
