"""One module for each game. Everything else asks the `Game`, and never looks at its name."""

from scorekeeper.games.basic import BasicRummy
from scorekeeper.games.contract import ContractRummy
from scorekeeper.games.five_hundred import FiveHundred
from scorekeeper.games.gin import Gin
from scorekeeper.games.indian import IndianRummy
from scorekeeper.games.pad import ScorePad
from scorekeeper.games.protocol import Game
from scorekeeper.games.romme import Kalooki, Romme
from scorekeeper.house_rules import GameName, HouseRules

__all__ = ["GAMES", "Game", "game_of"]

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
