"""`rummycam check`: is this a legal meld?"""

from argparse import Namespace

from rummycam.errors import UserError
from scorekeeper.cards import BadCard, parse_cards, written
from scorekeeper.melds import in_order, meld_kind, meld_problem

NOT_A_MELD = 1


def check(arguments: Namespace) -> int:
    try:
        cards = parse_cards(" ".join(arguments.cards))
    except BadCard as error:
        raise UserError(str(error)) from error
    if not cards:
        raise UserError("no cards were given: write them like 7H 8H 9H")
    if problem := meld_problem(cards):
        print(f"{written(cards)}: not a legal meld: {problem.reason}")
        return NOT_A_MELD
    print(f"{written(in_order(cards))}: {meld_kind(cards)}")
    return 0
