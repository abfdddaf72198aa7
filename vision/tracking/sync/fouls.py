"""Which fouls to name: each once, and only when it has lain there long enough to be meant."""

from dataclasses import replace

from scorekeeper.match.hand import Hand
from scorekeeper.rules.cards import DECK, Card
from scorekeeper.rules.house_rules import HouseRules
from scorekeeper.rules.melds import Problem, meld_problem
from scorekeeper.rules.rulings import LET_IT_STAND, foul_key, fouls_to_rule_on
from vision.tracking.answers import Answers
from vision.tracking.report import Foul
from vision.tracking.table import tuning
from vision.tracking.table.tabled import TabledWatch
from vision.tracking.turns.hypothesis import Hypothesis
from vision.tracking.turns.steps import TurnDraft, turn_of


class NamedFouls:
    def __init__(self, tabled: TabledWatch) -> None:
        self._tabled = tabled
        self._current: dict[str, Foul] = {}
        self._past: dict[str, Foul] = {}
        self._named: dict[str, Foul] = {}
        """Also those that the best hypothesis has dropped."""

    def update(
        self, hypothesis: Hypothesis | None, hand: Hand, answers: Answers, seconds: float
    ) -> tuple[Foul, ...]:
        """Every foul of the hand. One that a later look explains away is dropped, unlike one taken back.

        With no hypothesis, there are only the fouls of the hand's entries.
        """
        entered = {foul.key for foul in hand.open_fouls} if self._past else ()
        self._past = {key: replace(foul, open=key in entered) for key, foul in self._past.items()}
        if hypothesis is None:
            return tuple(self._past.values())
        current = {}
        for seat, problem in _fouls_in(hypothesis, seconds):
            key = foul_key(seat, problem.cards)
            first_named = self._named[key].at_seconds if key in self._named else seconds
            current[key] = Foul(
                key, seat, problem.cards, problem.reason, first_named, answers.to(key) != LET_IT_STAND
            )
        self._current, self._named = current, self._named | current
        self._past = {key: foul for key, foul in self._past.items() if key not in current}
        if dropped := self._named.keys() - current.keys() - self._past.keys():
            unseen = (
                card.event for card in self._tabled.cards if not (card.track.visible or card.event.weak)
            )
            gone = {event.card for event in unseen} - hypothesis.deal.melded
            taken_back = (key for key in dropped if gone.intersection(self._named[key].cards))
            self._past |= {key: replace(self._named[key], open=False) for key in taken_back}
        return tuple(sorted((self._past | current).values(), key=lambda foul: foul.at_seconds))

    def close(self) -> None:
        """Keep the fouls named so far, now that the players have taken over their turns."""
        self._past |= {key: replace(foul, open=False) for key, foul in self._current.items()}


def _fouls_in(hypothesis: Hypothesis, seconds: float) -> list[tuple[int, Problem]]:
    found = [(draft.seat, problem) for draft, step in hypothesis.turns for problem in step.fouls]
    draft, play = hypothesis.open, hypothesis.play
    if draft and play.illegal and not _may_be_on_its_way(draft, play.illegal, hypothesis.deal.rules, seconds):
        problems = fouls_to_rule_on(hypothesis.deal, turn_of(hypothesis.deal, draft))
        found += [
            (draft.seat, problem)
            for problem in problems
            if any(set(problem.cards) >= set(g) for g in play.illegal)
        ]
    return found


def _may_be_on_its_way(
    draft: TurnDraft, illegal: tuple[tuple[Card, ...], ...], rules: HouseRules, seconds: float
) -> bool:
    """A meld that is laid card by card may lack one for a moment, or seem part of the one that it touches."""
    if seconds - draft.laid[-1].seconds >= tuning.FOUL_SECONDS:
        return False
    return rules.many_melds_a_turn or any(
        not meld_problem([*group, card], rules) for group in illegal for card in DECK
    )
