"""`rummycam check`: is this a legal meld?"""

from argparse import Namespace

from rummycam.errors import UserError
from rummycam.rule_flags import rules_in
from scorekeeper.cards import JOKER, BadCard, parse_cards, written
from scorekeeper.laid_meld import Meld
from scorekeeper.melds import in_order, meld_problem

NOT_A_MELD = 1


def check(arguments: Namespace) -> int:
    rules = rules_in(arguments)
    try:
        cards = parse_cards(" ".join(arguments.cards))
    except BadCard as error:
        raise UserError(str(error)) from error
    if not cards:
        raise UserError("no cards were given: write them like 7H 8H 9H")
    if JOKER in cards and not rules.jokers:
        raise UserError("a joker is not a card in these rules: add --rule jokers=2")
    if problem := meld_problem(cards, rules):
        print(f"{written(cards)}: not a legal meld: {problem.reason}")
        return NOT_A_MELD
    meld = Meld.laid(0, cards, rules)
    meanings = zip(meld.cards, meld.stands_for(rules), strict=True)
    wilds = dict.fromkeys(f"{card} for {' or '.join(map(str, faces))}" for card, faces in meanings if faces)
    either = len({reading.suit is None for reading in meld.readings}) > 1
    kind = "set or run" if either else meld.kind(rules)
    kind = f"{kind}, with {' and '.join(wilds)}" if wilds else kind
    print(f"{written(meld.cards if wilds else in_order(cards, rules))}: {kind}")
    return 0
