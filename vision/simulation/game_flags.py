"""The flags with which a benchmark is told what to play."""

from argparse import ArgumentParser, Namespace

from scorekeeper.games import GAMES
from scorekeeper.games.choosing import chosen_rules
from scorekeeper.house_rules import GameName, HouseRules
from scorekeeper.refusal import Refusal


def add_game_flags(parser: ArgumentParser) -> None:
    games = [str(name) for name, game in GAMES.items() if game.by_camera]
    parser.add_argument("--game", choices=games, default=str(GameName.RUMMY))
    parser.add_argument("--rule", action="append", default=[], metavar="KEY=VALUE", help="a house rule")
    parser.add_argument("--players", type=int, metavar="N", help="how many play")


def chosen(parser: ArgumentParser, arguments: Namespace, usual_players: int) -> tuple[HouseRules, int]:
    """The rules and the number of players. Exits with the reason if so many cannot play by them."""
    game = GAMES[GameName(arguments.game)]
    players = min(usual_players, game.seats[-1]) if arguments.players is None else arguments.players
    try:
        return chosen_rules(game, arguments.rule, players), players
    except Refusal as error:
        parser.error(str(error))
