"""What the camera sees just now. It is shown, but never stored."""

from dataclasses import dataclass

from scorekeeper.cards import Card
from scorekeeper.events import Turn
from vision.report import Foul, Question, Report

_DEGREES_SHOWN = 10
"""Finer steps would redraw every page each time a seat's estimate moved."""


@dataclass(frozen=True)
class Sighting:
    in_progress: Turn | None = None
    question: Question | None = None
    fouls: tuple[Foul, ...] = ()
    notices: tuple[str, ...] = ()
    seat_degrees: tuple[int | None, ...] = ()
    cut: tuple[Card, ...] = ()
    pictures: tuple[tuple[str, str], ...] = ()
    """The key of the question or of a foul, and the name of its picture."""


def sighting_of(report: Report, pictures: dict[str, str]) -> Sighting:
    degrees = tuple(
        None if exact is None else round(exact / _DEGREES_SHOWN) * _DEGREES_SHOWN
        for exact in report.seat_degrees
    )
    fouls = tuple(foul for foul in report.fouls if foul.open)
    return Sighting(
        report.in_progress, report.question, fouls, report.notices, degrees, report.cut, (*pictures.items(),)
    )
