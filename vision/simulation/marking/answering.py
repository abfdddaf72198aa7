"""A player who answers the tracker's questions truthfully."""

from collections import Counter
from collections.abc import Iterable, Iterator

from models.arrays import Floats
from scorekeeper.rules.cards import Card, parse_card, parse_cards
from vision.observation import Observation
from vision.simulation.script import Piece
from vision.simulation.sensing.simulated_camera import SimulatedCamera
from vision.simulation.staging.staged_match import StagedMatch
from vision.simulation.truth import TrueHand
from vision.tracking.answers import NO, NOBODY, YES, Topic
from vision.tracking.report import Question


class Onlooker:
    """Knows only what has happened by the last observation that passed through `watching`."""

    def __init__(self, match: StagedMatch, camera: SimulatedCamera) -> None:
        self.answers: dict[str, str | None] = {}
        self._match, self._camera, self._misreader, self._now = match, camera, camera.misreader, 0.0

    def watching(self, observations: Iterable[Observation]) -> Iterator[Observation]:
        for observation in observations:
            self._now = observation.seconds
            yield observation

    def answer(self, question: Question, pictured: Floats | None) -> str | None:
        """The key of the true choice; None if the truth is not among the choices."""
        true = next((hand for hand in reversed(self._match.hands) if hand.start_seconds <= self._now), None)
        if true is None:
            return None
        topic, parts = Topic.of(question.key)
        piece = None if pictured is None else self._camera.piece_at(pictured)
        outcome = true.hand.outcome if self._now >= true.turns[-1][0] else None
        truth: object
        match topic:
            case Topic.CARD:
                truth = piece.card if piece else self._which(true, set(map(parse_card, parts[:2])))
            case Topic.HELD | Topic.OWNER:
                alike = (
                    [piece]
                    if piece
                    else [each for each in true.counted if question.card in self._guises(each)]
                )
                seat = next((true.counted[each] for each in alike if each in true.counted), None)
                truth = seat if topic == Topic.OWNER else NO if seat is None else YES
            case Topic.TURN if parts[0]:
                truth = self._who_discarded(true, parse_card(parts[0]), float(parts[-1]))
            case Topic.TURN | Topic.WINNER:
                truth = true.hand.deal.winner if outcome else NOBODY
            case Topic.DOUBLE:
                truth = outcome and (YES if outcome.rummy else NO)
            case Topic.LAID_UNSEEN:
                truth = _who_laid_most(true, parse_cards(parts[0]))
            case _:
                raise ValueError(f"the onlooker has not learned to answer {question.key!r}")
        self.answers[question.key] = (
            str(truth) if str(truth) in {choice.key for choice in question.choices} else None
        )
        return self.answers[question.key]

    def _guises(self, piece: Piece) -> set[Card | None]:
        return {piece.card, self._misreader.misread.get(piece), self._misreader.doubtful.get(piece)}

    def _which(self, true: TrueHand, cards: set[Card]) -> str | None:
        """With no picture: the piece that looks like both cards, or else the latest that looks like one."""
        laid = self._misreader.faces
        pieces = [piece for piece, at in laid.items() if true.start_seconds <= at <= self._now]
        likeness = {piece: len(cards & self._guises(piece)) for piece in pieces}
        shown = max(pieces, key=lambda piece: (likeness[piece], laid[piece]), default=None)
        return str(shown.card) if shown and likeness[shown] else None

    def _who_discarded(self, true: TrueHand, card: Card, seconds: float) -> str | None:
        made = [each for each in true.discards if each.at_seconds <= self._now]
        alike = [each for each in made if card in self._guises(each.piece)]
        return str(min(alike, key=lambda each: abs(each.at_seconds - seconds)).seat) if alike else None


def _who_laid_most(true: TrueHand, cards: Iterable[Card]) -> str | None:
    seats = Counter(turn.seat for card in cards for _, turn in true.turns if card in turn.tabled)
    return str(seats.most_common()[0][0]) if seats else None
