"""`rummycam check`: is this a legal meld, an opening, a contract or a show?"""

from argparse import Namespace

from rummycam.errors import UserError, complain
from rummycam.outcome_text import groups_text
from rummycam.rule_flags import dealt_with_cut, rules_in
from rummycam.score import names_a_photo
from scorekeeper.rules.cards import JOKER, Card, parse_cards, written
from scorekeeper.rules.deal import Deal
from scorekeeper.rules.games import game_of
from scorekeeper.rules.games.contract import contract_problem
from scorekeeper.rules.house_rules import HouseRules
from scorekeeper.rules.laid_meld import Meld
from scorekeeper.rules.melds import copies_problem, in_order, meld_problem
from scorekeeper.rules.opening import opening_worth
from scorekeeper.rules.refusal import Refusal

NOT_LEGAL = 1

_Cards = tuple[Card, ...]
_Answer = tuple[bool, str]
"""Whether the cards are what was asked, and the verdict in words."""


def check(arguments: Namespace) -> int:
    rules, text = rules_in(arguments), " ".join(arguments.cards)
    try:
        if arguments.cut is not None:
            legal, words = _show(text, dealt_with_cut(Deal.new(2, 0, rules), arguments.cut))
        elif arguments.opening or arguments.hand is not None:
            legal, words = _first_melds(text, arguments.hand, rules)
        else:
            legal, words = _meld(_cards_in(text, rules), rules)
    except Refusal as error:
        raise UserError(str(error)) from error
    print(words)
    return 0 if legal else NOT_LEGAL


def _cards_in(text: str, rules: HouseRules) -> _Cards:
    cards = parse_cards(text)
    if not cards:
        raise Refusal("no cards were given: write them like 7H 8H 9H")
    if JOKER in cards and not rules.jokers:
        raise Refusal("a joker is not a card in these rules: add --rule jokers=2")
    return cards


def _meld(cards: _Cards, rules: HouseRules) -> _Answer:
    if game_of(rules).end_of_hand(rules).cut and len(cards) == rules.deal:
        raise Refusal("to check a show, name the card that was cut, with --cut CARD")
    if problem := meld_problem(cards, rules):
        return False, f"{written(cards)}: not a legal meld: {problem.reason}"
    meld = Meld.laid(0, cards, rules)
    meanings = zip(meld.cards, meld.stands_for(rules), strict=True)
    wilds = dict.fromkeys(f"{card} for {' or '.join(map(str, faces))}" for card, faces in meanings if faces)
    either = len({reading.suit is None for reading in meld.readings}) > 1
    kind = "set or run" if either else meld.kind(rules)
    kind = f"{kind}, with {' and '.join(wilds)}" if wilds else kind
    return True, f"{written(meld.cards if wilds else in_order(cards, rules))}: {kind}"


def _first_melds(text: str, hand: int | None, rules: HouseRules) -> _Answer:
    game, cards = game_of(rules), _cards_in(text, rules)
    contract = game.contract(rules, (hand or 1) - 1)
    if hand is not None and contract is None:
        raise Refusal(f"--hand is no part of {game.title}: add --game contract")
    if contract and hand not in range(1, len(rules.contracts) + 1):
        raise Refusal(f"name a hand from 1 to {len(rules.contracts)}, with --hand N")
    melds = [meld for part in text.split(";") if (meld := parse_cards(part))]
    shown = "; ".join(map(written, melds))
    no = f"not the contract of hand {hand}" if contract else "does not open"
    if problem := copies_problem(cards, rules):
        return False, f"{shown}: {no}: {problem.reason}"
    for meld in melds:
        if problem := meld_problem(meld, rules):
            advice = ". Part the melds with semicolons" if len(melds) == 1 and len(meld) > 5 else ""
            return False, f"{shown}: {no}: {written(meld)} is not a legal meld: {problem.reason}{advice}"
    if contract:
        reason = contract_problem(melds, contract, rules)
        return not reason, f"{shown}: {no}: {reason}" if reason else f"{shown}: the contract of hand {hand}"
    worth = opening_worth((Meld.laid(0, meld, rules) for meld in melds), rules)
    if worth < rules.opening:
        return False, f"{shown}: worth {worth}: {no}, which takes {rules.opening}"
    return True, f"{shown}: worth {worth}: opens"


def _show(text: str, deal: Deal) -> _Answer:
    if names_a_photo(text):
        # Imported here, so that typed cards do not wait for OpenCV and ONNX Runtime.
        from rummycam.photo_cards import piles_in

        piles, warnings = piles_in(text, deal.rules)
        cards = tuple(card for pile in piles for card in pile)
        for warning in warnings:
            complain(warning)
    else:
        cards = _cards_in(text, deal.rules)
    judged = game_of(deal.rules).judged(deal, cards)
    assert judged is not None  # only a game with shows has a cut
    if problem := copies_problem(cards, deal.rules):
        return False, f"{written(cards)}: not a valid show: {problem.reason}"
    return judged.valid, f"{groups_text(judged.arrangement) or written(cards)}: {judged.words}"
