"""One simulated match through the tracker, marked against the truth."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import pairwise

from scorekeeper.match.hand import Hand
from scorekeeper.rules.cards import Card
from scorekeeper.rules.events import Turn
from vision.follow import Replay, ReplayedHand, replay
from vision.simulation.marking.answering import Onlooker
from vision.simulation.marking.secrecy import SecrecyCheck
from vision.simulation.sensing.simulated_camera import SimulatedCamera
from vision.simulation.staging.staged_match import StagedMatch
from vision.simulation.truth import TrueHand, timed_turns
from vision.tracking.report import Question


@dataclass(frozen=True)
class GradedHand:
    """`said` is None for a hand that the tracker missed, and `true` for one that it made up."""

    true: TrueHand | None
    said: ReplayedHand | None
    turns_right: int = 0
    count_misread: bool = False
    """A counted card was confidently misread, which only a player's look at the count can catch."""
    troubles: tuple[tuple[float, str], ...] = ()
    questions: tuple[tuple[float, Question, str | None], ...] = ()
    """Each with its time and the answer given."""
    held_legible: int = 0
    held_let_through: int = 0
    held_named: int = 0
    """See `SecrecyCheck`."""

    @property
    def exact(self) -> bool:
        """A void hand is exact if nobody is given anything for it."""
        said = score(self.said.hand) if self.said else None
        return self.true is not None and score(self.true.hand) == said

    @property
    def fouls(self) -> tuple[int, int, int]:
        """How many there were, how many of them were caught, and how many were invented."""
        real = Counter((foul.seat, frozenset(foul.cards)) for foul in (self.true.fouls if self.true else ()))
        said = Counter((foul.seat, frozenset(foul.cards)) for foul in (self.said.fouls if self.said else ()))
        return real.total(), (real & said).total(), (said - real).total()

    @property
    def sure(self) -> bool:
        return bool(self.said and self.said.hand.sure)


@dataclass(frozen=True)
class GradedMatch:
    hands: tuple[GradedHand, ...]
    noise: Counter[str]
    """How many discards, arms and cards there were, and how many of them the noise spoiled."""


def score(hand: Hand) -> tuple[int, bool, tuple[int, ...]] | None:
    """Winner, rummy and each seat's points."""
    outcome = hand.outcome
    return (
        (outcome.winner, outcome.rummy, tuple(map(outcome.score_of, range(hand.seats)))) if outcome else None
    )


def grade(match: StagedMatch, frames_per_second: float = 10.0) -> GradedMatch:
    camera, onlooker, secrecy, game = _followed(match, frames_per_second)
    troubles = sorted([*match.troubles, *camera.troubles])
    graded, unpaired = [], list(game.hands)
    for true in match.hands:
        start, end = true.start_seconds, true.end_seconds
        inside = [sum(start <= at < end for at, _ in timed_turns(each.hand)) for each in unpaired]
        said = unpaired.pop(inside.index(max(inside))) if any(inside) else None
        graded.append(
            GradedHand(
                true,
                said,
                _turns_right(true, said.hand, _unseen(true, camera)) if said else 0,
                any(piece in camera.misreader.misread for piece in true.counted),
                tuple((at, name) for at, name in troubles if at == 0 or start <= at < end),
                tuple((at, q, onlooker.answers[q.key]) for at, q in game.questions if start <= at < end),
                len(secrecy.legible(true)),
                len(secrecy.let_through(true)),
                len(_given_away(match, frames_per_second, true, secrecy.named(true, game))),
            )
        )
    return GradedMatch((*graded, *(GradedHand(None, said) for said in unpaired)), _noise(match, camera))


def _followed(
    match: StagedMatch, frames_per_second: float, disguised: Collection[str] = ()
) -> tuple[SimulatedCamera, Onlooker, SecrecyCheck, Replay]:
    camera = SimulatedCamera(match, frames_per_second)
    onlooker, secrecy = Onlooker(match, camera), SecrecyCheck(match.script, camera)
    observations = onlooker.watching(secrecy.observations(disguised))
    return (
        camera,
        onlooker,
        secrecy,
        replay(observations, match.seats, match.dealer, onlooker.answer, match.rules),
    )


def _given_away(match: StagedMatch, frames_per_second: float, true: TrueHand, named: set[str]) -> set[str]:
    """A guess at a lying card may hit on a held one. It is made just the same if that card is disguised."""
    if not named:
        return named
    *_, secrecy, game = _followed(match, frames_per_second, named)
    return named - secrecy.named(true, game)


def _unseen(true: TrueHand, camera: SimulatedCamera) -> list[Card | None]:
    """The discards that were not read before the next one landed."""
    never = true.end_seconds
    return [
        discard.piece.card
        for discard, following in pairwise(true.discards)
        if camera.first_read.get(discard.piece, never) > following.at_seconds
    ]


def _turns_right(true: TrueHand, said: Hand, unseen: list[Card | None]) -> int:
    """A discard that could not be seen need not be named."""
    face_down = true.discards and true.discards[-1].piece.card is None
    excused = {*unseen, true.turns[-1][1].discard if face_down else None}

    def move(turn: Turn) -> tuple[object, ...]:
        melds, laid_off = frozenset(map(frozenset, turn.melds)), frozenset(lay.card for lay in turn.lay_offs)
        swapped = frozenset(swap.card for swap in turn.swaps)
        return turn.seat, melds, laid_off, swapped, None if turn.discard in excused else turn.discard

    real, ours = ([move(turn) for _, turn in timed_turns(hand)] for hand in (true.hand, said))
    return sum(block.size for block in SequenceMatcher(None, real, ours, False).get_matching_blocks())


def _noise(match: StagedMatch, camera: SimulatedCamera) -> Counter[str]:
    return Counter(
        discards=sum(len(true.discards) for true in match.hands),
        unseen=sum(len(_unseen(true, camera)) for true in match.hands),
        arms=len(camera.spotter.reaches),
        misplaced=len(camera.spotter.missed) + len(camera.spotter.wrong),
        cards=len(camera.misreader.faces),
        doubtful=len(camera.misreader.doubtful),
        misread=len(camera.misreader.misread),
    )
