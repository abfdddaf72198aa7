"""`--game`, `--preset`, `--rule` and `--cut`, which several commands share."""

from argparse import ArgumentParser, Namespace

from rummycam.errors import UserError
from scorekeeper.rules.cards import parse_card
from scorekeeper.rules.deal import Deal, after
from scorekeeper.rules.events import Dealt
from scorekeeper.rules.games import GAMES, game_of
from scorekeeper.rules.games.choosing import chosen_rules
from scorekeeper.rules.house_rules import USUAL, HouseRules
from scorekeeper.rules.refusal import Refusal


def add_rule_flags(parser: ArgumentParser) -> None:
    names = [name.value for name in GAMES]
    parser.add_argument("--game", choices=names, help=f"the game (default: {USUAL.game})")
    parser.add_argument(
        "--preset", metavar="NAME", help="a set of rules, such as romme or kalooki, which --rule overrides"
    )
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
        return chosen_rules(GAMES.get(arguments.game), arguments.rule, players, arguments.preset)
    except Refusal as error:
        raise UserError(str(error)) from None


def dealt_with_cut(deal: Deal, cut: str) -> Deal:
    """Give the deal the card of `--cut`, whose suit does not matter. Raises `Refusal`."""
    game = game_of(deal.rules)
    if not game.end_of_hand(deal.rules).cut:
        raise Refusal(f"--cut is no part of {game.title}: add --game indian")
    return after(deal, Dealt(parse_card(cut, ranks_alone=True)))
