"""What the camera shows beside the record: faint cards, a question and notices."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from scorekeeper.match.hand import Answered, EnteredFoul, Hand, Pin
from scorekeeper.match.repairs import renamed_turn, true_names
from scorekeeper.rules.cards import Card
from scorekeeper.rules.deal import Phase
from scorekeeper.rules.events import Turn
from scorekeeper.rules.rulings import LET_IT_STAND
from scorekeeper.storage.codec import decode, encode, parse_json
from vision.tracking.report import Foul, Question, Report

_DEGREES_SHOWN = 10
"""Finer steps would redraw every page each time a seat's estimate moved."""


@dataclass(frozen=True)
class CameraOverlay:
    in_progress: Turn | None = None
    question: Question | None = None
    fouls: tuple[Foul, ...] = ()
    """Those of the turn in progress. The others follow from the hand's entries."""
    notices: tuple[str, ...] = ()
    seat_degrees: tuple[int | None, ...] = ()
    cut: tuple[Card, ...] = ()
    pictures: tuple[tuple[str, str], ...] = ()
    """The key of the question or of a foul, and the name of its picture."""
    hand_key: str = ""
    pins: tuple[Pin, ...] = ()
    """The hand that it is of, and what the players had said by then."""

    @property
    def lasting(self) -> "CameraOverlay":
        """The part that stays on the page while no camera watches, and is stored."""
        return replace(self, notices=(), cut=())

    def of(self, hand: Hand) -> "CameraOverlay":
        """Tie the overlay to the hand that was just reported on, and drop the fouls entered there."""
        entered = {foul.key for foul in hand.open_fouls}
        fouls = tuple(foul for foul in self.fouls if foul.key not in entered)
        return replace(self, fouls=fouls, hand_key=hand.key, pins=hand.pins)

    def as_shown(self, hand: Hand) -> "CameraOverlay":
        """The overlay with whatever the players have said since, so that no tap waits for the camera."""
        answers = {pin.question: pin.choice for pin in hand.pins if isinstance(pin, Answered)}
        renamed = self._renamed_since(hand, answers)
        turn = self.in_progress and renamed_turn(self.in_progress, renamed)
        if turn and (hand.deal.phase is Phase.OUT or hand.deal.all_melded.intersection(turn.tabled)):
            turn = None
        fouls = (
            foul for foul in self.fouls if foul.key not in answers and renamed.keys().isdisjoint(foul.cards)
        )
        question = self.question
        if question and question.choices and question.card_id is not None:
            every_foul: list[Foul | EnteredFoul] = [*self.fouls, *hand.fouls]
            allowed = any(question.card in f.cards and answers.get(f.key) == LET_IT_STAND for f in every_foul)
            if {question.card, question.choices[0].card} & renamed.keys() or (allowed and not hand.outcome):
                question = None
        if question and question.key in answers:
            question = None
        return replace(self, in_progress=turn, question=question, fouls=tuple(fouls))

    def _renamed_since(self, hand: Hand, answers: Mapping[str, str]) -> dict[Card, Card | None]:
        """The cards that the players have corrected since, by a tap or by answering the question."""
        was, now = true_names(self.pins), true_names(hand.pins)
        names = {was.get(seen, seen): now.get(seen, seen) for seen in was | now}
        if question := self.question:
            for choice in question.choices:
                if choice.card and choice.key == answers.get(question.key):
                    names[question.choices[0].card] = choice.card
        return {old: new for old, new in names.items() if old and old != new}


def overlay_of(report: Report, pictures: dict[str, str]) -> CameraOverlay:
    degrees = tuple(
        None if exact is None else round(exact / _DEGREES_SHOWN) * _DEGREES_SHOWN
        for exact in report.seat_degrees
    )
    fouls = tuple(foul for foul in report.fouls if foul.open)
    return CameraOverlay(
        report.in_progress, report.question, fouls, report.notices, degrees, report.cut, (*pictures.items(),)
    )


def overlay_note(overlay: CameraOverlay) -> bytes:
    return json.dumps(encode(overlay.lasting)).encode()


def load_overlay(note: bytes | None) -> CameraOverlay:
    """One that cannot be read is only waited for again."""
    overlay = CameraOverlay()
    with suppress(ValueError):
        overlay = decode(parse_json(note or b"{}"), CameraOverlay)
    return overlay
