"""The file that "Report this hand" saves: one hand's recording, beside what the players made of that hand.

It holds no pixels and no players' names, and names only the cards that a recording does.
docs/reference/formats.md describes it.
"""

import json
import platform
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from importlib import metadata
from pathlib import Path
from typing import IO

from scorekeeper.match.hand import Hand
from scorekeeper.match.match import Match, Row
from scorekeeper.rules.goal import HIGHEST_GOAL, Goal, GoalKind
from scorekeeper.rules.refusal import Refusal
from scorekeeper.storage.codec import decode, decode_at, encode, parse_json
from vision.follow import Replay, ReplayedMatch, follow
from vision.playback import read_recording
from vision.recording import VERSION, RecordingError, is_recording

LARGEST_REPORT_BYTES = 50_000_000
"""Unpacked. It is over twice what the page keeps of one hand."""

_MOST_FILES = 100
"""It is twice as many parts as the page keeps of one hand."""

_CONTENTS, _MEMORY = "report.json", "memory"
_PACKAGES = ("rummycam", "opencv-python", "onnxruntime", "numpy")
_UNREADABLE = zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError


@dataclass(frozen=True)
class SeatScores:
    """How a hand came out, by seats. A void hand has no `winner`."""

    winner: int | None
    rummy: bool
    scores: tuple[int, ...]


@dataclass(frozen=True)
class HandReport:
    """`hand` is the record as the players left it: its entries say who made them, and it has their pins.

    Its `camera_memory` is what the tracker remembered when the recording began.
    """

    hand: Hand
    banked: SeatScores | None
    """What went on the score sheet, after any edit. None for a hand that was still in play."""
    versions: tuple[str, ...]

    def __post_init__(self) -> None:
        _match_of(self.hand)  # raises `Refusal` if the hand does not fit its table
        seats, banked = range(self.hand.seats), self.banked
        if banked and (len(banked.scores) != len(seats) or banked.winner not in (None, *seats)):
            raise Refusal("the banked scores do not fit the table")


def report_on(hand: Hand, row: Row | None, camera_memory: str) -> HandReport:
    """The report of a hand, with its `row` of the sheet if it has been banked."""
    banked = None
    if row:
        winner = None if row.result.winner is None else row.players.index(row.result.winner)
        banked = SeatScores(winner, row.result.rummy, tuple(row.points.values()))
    return HandReport(replace(hand, camera_memory=camera_memory), banked, tuple(_versions()))


def write_report(report: HandReport, parts: Sequence[Path], file: IO[bytes]) -> None:
    """Write the report with the parts of its recording, a piece at a time. Raises `OSError`."""
    contents = {"format": VERSION, **encode(report)}
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(_CONTENTS, json.dumps(contents, indent=1), zipfile.ZIP_DEFLATED)
        archive.writestr(_MEMORY, report.hand.camera_memory, zipfile.ZIP_DEFLATED)
        for number, part in enumerate(parts, 1):
            archive.write(part, f"{number}.rec")


def is_report(path: Path) -> bool:
    """Whether the file starts as a report does, whatever its name, and even if it is cut off."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                start = file.read(100)
            return start.startswith(b"PK") and _CONTENTS.encode() in start
    return False


def replay_report(path: Path) -> tuple[HandReport, Replay]:
    """The report, and what the tracker makes of its recording with no help but the dealer's seat.

    Each part gets a new tracker, as it did when it was played. Raises `RecordingError`.
    """
    with _unpacked(path) as (report, parts):
        unplayed = Hand(report.hand.key, report.hand.seats, report.hand.dealer, report.hand.rules)
        listener = ReplayedMatch(_match_of(unplayed), None, None)
        for part in filter(is_recording, parts):  # a kill may have left one empty
            try:
                follow(read_recording(part), listener)
            except RecordingError as error:
                raise RecordingError(f"{path}: {str(error).removeprefix(f'{part}: ')}") from error
    return report, listener.result()


def seat_names(seats: int) -> tuple[str, ...]:
    return tuple(f"Seat {seat + 1}" for seat in range(seats))


def _match_of(hand: Hand) -> Match:
    if hand.seats not in range(2, 9):
        raise Refusal(f"Rummy is for 2 to 8 players, not {hand.seats}")
    began, endless = datetime.fromtimestamp(0, UTC), Goal(GoalKind.TOTAL, HIGHEST_GOAL)
    return Match("0" * 8, began, endless, seat_names(hand.seats), hand, game=hand.rules.game)


def _versions() -> Iterator[str]:
    for package in _PACKAGES:
        with suppress(metadata.PackageNotFoundError):
            yield f"{package} {metadata.version(package)}"
    yield f"Python {platform.python_version()} on {platform.system()} {platform.machine()}"


@contextmanager
def _unpacked(path: Path) -> Iterator[tuple[HandReport, list[Path]]]:
    """The report, and the parts of its recording in a folder that lasts as long as the block."""
    with tempfile.TemporaryDirectory(prefix="rummycam-report-") as folder:
        try:
            with zipfile.ZipFile(path) as archive:
                files = archive.infolist()
                if len(files) > _MOST_FILES or sum(each.file_size for each in files) > LARGEST_REPORT_BYTES:
                    raise RecordingError(f"{path}: larger than any report of one hand")
                report, parts = _contents(archive), list[Path]()
                for packed in (each for each in files if each.filename.endswith(".rec")):
                    parts.append(Path(folder) / f"{len(parts)}.rec")
                    with archive.open(packed) as source, parts[-1].open("wb") as copy:
                        shutil.copyfileobj(source, copy)
        except (*_UNREADABLE, KeyError) as error:
            raise RecordingError(f"{path}: the report is cut off or damaged") from error
        except Refusal as error:
            raise RecordingError(f"{path}: {error}") from error
        yield report, parts


def _contents(archive: zipfile.ZipFile) -> HandReport:
    contents = parse_json(archive.read(_CONTENTS))
    if not isinstance(contents, dict):
        raise Refusal("not a rummycam report")
    if decode_at("format", contents.pop("format", None), int) > VERSION:
        raise Refusal("saved by a newer rummycam; update this one to replay it")
    report: HandReport = decode(contents, HandReport)
    memory = archive.read(_MEMORY).decode(errors="replace")
    return replace(report, hand=replace(report.hand, camera_memory=memory))
