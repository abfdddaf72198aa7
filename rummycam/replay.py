"""`rummycam replay`: follow a recorded game."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

from models.reader import Reader
from models.runtime import WeightsError
from rummycam.errors import UserError
from rummycam.transcript import as_json, as_text, minutes
from scorekeeper.players import seat_of, seating
from scorekeeper.refusal import Refusal
from vision.follow import replay as follow
from vision.observation import Observation
from vision.observing.observer import Observer
from vision.recording import Recorder, RecordingError, is_recording, read_recording
from vision.sources import SourceError, video_frames, video_seconds


def replay(arguments: Namespace) -> int:
    video, record = arguments.video, arguments.record
    if record and record.exists() and video.exists() and record.samefile(video):
        raise UserError(f"{record}: --record needs a file other than the one being replayed")
    try:
        players = seating(arguments.players.split(","))
        dealer = 0 if arguments.dealer is None else seat_of(arguments.dealer, players)
        observations = read_recording(video) if is_recording(video) else _watched(video)
        game = follow(_recorded(observations, record) if record else observations, len(players), dealer)
    except (Refusal, SourceError, RecordingError, WeightsError) as error:
        raise UserError(str(error)) from error
    print(json.dumps(as_json(game, players)) if arguments.json else as_text(game, players))
    return 0


def _watched(video: Path) -> Iterator[Observation]:
    frames, observer = video_frames(video), Observer(Reader())
    observations = (observer.observe(frame) for frame in frames)
    return _with_progress(observations, video_seconds(video)) if sys.stderr.isatty() else observations


def _with_progress(
    observations: Iterable[Observation], length_seconds: float | None
) -> Iterator[Observation]:
    length, line = f" of {minutes(length_seconds)}" if length_seconds else "", ""
    try:
        for observation in observations:
            if line != (line := f"Watching: {minutes(observation.seconds)}{length}"):
                print(line, end="\r", file=sys.stderr, flush=True)
            yield observation
    finally:
        print(" " * len(line), end="\r", file=sys.stderr)


def _recorded(observations: Iterable[Observation], path: Path) -> Iterator[Observation]:
    with closing(Recorder(path)) as recorder:
        for observation in observations:
            recorder.write(observation)
            yield observation
