"""`rummycam inspect`: show what the camera makes of a video or a recording, with no game."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from typing import Any

import numpy as np

from models.arrays import Floats
from rummycam.errors import UserError
from rummycam.footage import Footage, is_same_file, plain_errors
from rummycam.inspection_text import as_text, likely
from rummycam.video_writer import VideoWriter
from vision.observation import Observation, Point
from vision.setup.drawing import inspection

_ANY_PACK = 4
"""No rules are known here, so a second card of one name is not doubted."""


def inspect(arguments: Namespace) -> int:
    if is_same_file(arguments.annotate, arguments.video):
        raise UserError(f"{arguments.annotate}: --annotate needs a file other than the one being inspected")
    with plain_errors(), ExitStack() as stack:
        # Lines that come to the terminal show the progress themselves.
        footage = Footage(arguments.video, show_progress=not sys.stdout.isatty(), decks=_ANY_PACK)
        observations = footage.observations
        if arguments.annotate:
            observations = _drawn(footage, stack.enter_context(VideoWriter(arguments.annotate)))
        for line in _as_json(observations) if arguments.json else as_text(observations):
            print(line, flush=True)
    return 0


def _drawn(footage: Footage, video: VideoWriter) -> Iterator[Observation]:
    for seen in footage.observations:
        video.write(inspection(footage.picture(seen), seen), seen.seconds)
        yield seen


def _as_json(observations: Iterable[Observation]) -> Iterator[str]:
    for seen in observations:
        frame: dict[str, Any] = {
            "at_seconds": round(seen.seconds, 3),
            "size": [int(side) for side in seen.size],
            "cards": [{"card": card.name, "at": _in_frame(card.indices[0], seen)} for card in likely(seen)],
            "held": int(seen.held),
            "arms": [
                {"from": _in_frame(arm.entry, seen), "tip": _in_frame(arm.tip, seen)} for arm in seen.arms
            ],
        }
        yield json.dumps(frame)


def _in_frame(point: Floats | Point, seen: Observation) -> list[int]:
    return [round(pixel) for pixel in seen.in_frame(np.array(point)).tolist()]
