"""The flags with which a benchmark is told what to play."""

from argparse import ArgumentParser, Namespace

from scorekeeper.rules.games import GAMES, game_of
from scorekeeper.rules.games.choosing import chosen_rules
from scorekeeper.rules.house_rules import HouseRules
from scorekeeper.rules.refusal import Refusal


def add_game_flags(parser: ArgumentParser) -> None:
    games = [str(name) for name, game in GAMES.items() if game.by_camera]
    parser.add_argument("--game", choices=games)
    parser.add_argument("--preset", metavar="NAME", help="a set of rules, such as romme")
    parser.add_argument("--rule", action="append", default=[], metavar="KEY=VALUE", help="a house rule")
    parser.add_argument("--players", type=int, metavar="N", help="how many play")


def chosen(parser: ArgumentParser, arguments: Namespace, usual_players: int) -> tuple[HouseRules, int]:
    """The rules and the number of players. Exits with the reason if so many cannot play by them."""
    asked = GAMES.get(arguments.game)
    try:
        game = game_of(chosen_rules(asked, [], preset=arguments.preset))
        if not game.by_camera:
            raise Refusal(f"the camera cannot follow {game.title}")
        players = min(usual_players, game.seats[-1]) if arguments.players is None else arguments.players
        return chosen_rules(asked, arguments.rule, players, arguments.preset), players
    except Refusal as error:
        parser.error(str(error))
