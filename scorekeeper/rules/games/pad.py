"""A score pad for any other game: one signed number for each player in each hand."""

from collections.abc import Iterator
from dataclasses import replace

from scorekeeper.rules.deal import Deal
from scorekeeper.rules.games import options
from scorekeeper.rules.games.protocol import MOST_POINTS_A_HAND, EndOfHandInputs, Game
from scorekeeper.rules.house_rules import GameName, HouseRules, Scoring
from scorekeeper.rules.outcomes import SOMEBODY_AWAITED, Ending, Outcome

_USUAL = HouseRules(game=GameName.PAD)
_WHO_WINS = options.named({Scoring.COLLECT: "The highest total", Scoring.PENALTY: "The lowest total"})


class ScorePad(Game):
    title = "Score pad"
    summary = "A score pad for any other game: a number for each player in each hand."
    seats = range(2, 9)
    usual = _USUAL
    presets = {"Highest wins": _USUAL, "Lowest wins": replace(_USUAL, scoring=Scoring.PENALTY)}  # noqa: RUF012
    options = (replace(options.SCORING, label="Who wins", choices=_WHO_WINS), options.KNOCKOUT)
    by_camera = False

    def target(self, players: int) -> int:
        return 100

    def deal_size(self, rules: HouseRules, players: int) -> None:
        return None

    def end_of_hand(self, rules: HouseRules) -> EndOfHandInputs:
        most = MOST_POINTS_A_HAND
        return EndOfHandInputs(
            None, "Points for this hand", -most, most, cards=False, everyone=True, scores_each=True
        )

    def outcome(self, deal: Deal) -> Outcome | None:
        """A player with no number scores nothing, with a warning."""
        numbers = dict(deal.count.numbers)
        if not numbers:
            return None
        scores = tuple(numbers.get(seat, 0) for seat in range(deal.seats))
        best = min(scores) if self.lowest_wins(deal.rules) else max(scores)
        ending = Ending.TIE if scores.count(best) > 1 else None
        awaited = tuple(seat for seat in range(deal.seats) if seat not in numbers)
        warnings = (SOMEBODY_AWAITED,) if awaited else ()
        return Outcome(scores.index(best), False, 0, None, warnings, scores, ending=ending, awaited=awaited)

    def explained(self, rules: HouseRules, players: int) -> Iterator[tuple[str, str]]:
        yield "Scoring", "After each hand, every player's points are written down. They may be negative."
