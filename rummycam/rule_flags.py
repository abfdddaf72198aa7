"""`--game` and `--rule`, which several commands share."""

from argparse import ArgumentParser, Namespace

from rummycam.errors import UserError
from scorekeeper.games import GAMES
from scorekeeper.games.choosing import chosen_rules
from scorekeeper.house_rules import USUAL, HouseRules
from scorekeeper.refusal import Refusal


def add_rule_flags(parser: ArgumentParser) -> None:
    names = [name.value for name in GAMES]
    parser.add_argument("--game", choices=names, help=f"the game (default: {USUAL.game})")
    parser.add_argument(
        "--rule",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="a house rule, such as jokers=2; give any number. An unknown one lists the choices",
    )


def rules_in(arguments: Namespace, players: int | None = None) -> HouseRules:
    """The rules that the flags ask for. Raises `UserError`."""
    try:
        return chosen_rules(GAMES[arguments.game or USUAL.game], arguments.rule, players)
    except Refusal as error:
        raise UserError(str(error)) from None
