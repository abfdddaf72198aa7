"""One module for each game. Everything else asks the `Game`, and never looks at its name."""

from scorekeeper.rules.deal import Deal
from scorekeeper.rules.games.basic import BasicRummy
from scorekeeper.rules.games.contract import ContractRummy
from scorekeeper.rules.games.five_hundred import FiveHundred
from scorekeeper.rules.games.gin import Gin
from scorekeeper.rules.games.indian import IndianRummy
from scorekeeper.rules.games.pad import ScorePad
from scorekeeper.rules.games.protocol import Game
from scorekeeper.rules.games.romme import Kalooki, Romme
from scorekeeper.rules.house_rules import GameName, HouseRules
from scorekeeper.rules.outcomes import Outcome

GAMES: dict[GameName, Game] = {
    game.usual.game: game
    for game in (
        BasicRummy(),
        Romme(),
        Kalooki(),
        IndianRummy(),
        Gin(),
        ContractRummy(),
        FiveHundred(),
        ScorePad(),
    )
}


def game_of(rules: HouseRules) -> Game:
    return GAMES[rules.game]


def outcome(deal: Deal) -> Outcome | None:
    """The score as counted so far, by the deal's own game; None until the hand has ended."""
    return game_of(deal.rules).outcome(deal)
