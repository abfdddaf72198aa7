"""`rummycam score`: one hand, from each player's cards, a photo of them, or a number."""

import json
import re
from argparse import Namespace
from dataclasses import replace
from os.path import isfile

from rummycam.errors import UserError, complain, printable
from rummycam.outcome_text import outcome_lines
from rummycam.rule_flags import rules_in
from scorekeeper.cards import Card, parse_card, parse_cards
from scorekeeper.deal import Deal, after
from scorekeeper.events import Counted, Dealt, Lot, Scored
from scorekeeper.games import game_of
from scorekeeper.house_rules import HouseRules
from scorekeeper.melds import copies_problem, meld_problem
from scorekeeper.players import seat_of, seating
from scorekeeper.referee import apply
from scorekeeper.refusal import Refusal
from scorekeeper.scoring import outcome

_Piles = list[tuple[Card, ...]]

_NUMBER = re.compile(r"[-+]?[0-9]{1,9}")
_FILE_NAME = re.compile(r".*\.[A-Za-z]{3,4}")


def score(arguments: Namespace) -> int:
    try:
        names, texts = zip(*map(_parted, arguments.hands), strict=True)
        players = seating(names)
        count = _Count(rules_in(arguments, len(players)))
        for seat, text in enumerate(texts):
            count.add(seat, players[seat], text.strip())
        deal = _ended(arguments, players, count.rules, count.counted)
    except Refusal as error:
        raise UserError(str(error)) from None
    scored = outcome(deal)
    if scored is None:
        raise UserError("there is nothing to score: give a player's cards, or a number")
    if scored.impossible:
        raise UserError(scored.impossible[0])
    warnings = [*count.warnings, *scored.warnings]
    if arguments.json:
        points = {name: scored.score_of(seat) for seat, name in enumerate(players)}
        print(json.dumps({"points": points, "warnings": warnings}))
    else:
        for line in (*outcome_lines(deal, scored, players), *(f"Check: {warning}" for warning in warnings)):
            print(printable(line))
    return 0


def _parted(word: str) -> tuple[str, str]:
    name, equals, text = word.partition("=")
    if not equals:
        raise Refusal(f'{word[:40]!r} is no hand: write NAME=CARDS, as in South="KH 5D"')
    return name, text


def _ended(arguments: Namespace, players: tuple[str, ...], rules: HouseRules, count: Counted) -> Deal:
    game, deal = game_of(rules), Deal.new(len(players), 0, rules)
    asks = game.asks(rules)
    if arguments.upcard is not None:
        deal = apply(deal, Dealt(parse_card(arguments.upcard)))
    if asks.ender is None and arguments.rummy:
        raise Refusal(f"--rummy is no part of {game.title}")
    if arguments.out is None:
        if asks.ender:
            raise Refusal(f"say who {asks.ender.did}, with --out NAME")
        return _counted(deal, count)
    ender = seat_of(arguments.out, players)
    if not asks.everyone:
        if count.cards_of(ender):
            raise Refusal(f"{players[ender]} went out, and so holds no cards: write {players[ender]}=")
        count = replace(count, numbers=tuple(each for each in count.numbers if each != (ender, 0)))
    return _counted(apply(deal, Scored(ender, arguments.rummy)), count)


def _counted(deal: Deal, count: Counted) -> Deal:
    """Each player's melds score by themselves, so a card that two have tabled is only remarked on."""
    for seat in range(deal.seats):
        apply(deal, replace(count, tabled=tuple(lot for lot in count.tabled if lot.seat == seat)))
    if problem := copies_problem((card for lot in count.tabled for card in lot.cards), deal.rules):
        complain(f"{problem.reason}, but it is scored for each player who tabled it")
    return after(deal, count)


class _Count:
    """The count as it is put together, with the doubts about its photos."""

    def __init__(self, rules: HouseRules) -> None:
        self.rules, self.counted = rules, Counted()
        self.warnings: list[str] = []
        self._asks = game_of(rules).asks(rules)

    def add(self, seat: int, name: str, text: str) -> None:
        if _NUMBER.fullmatch(text):
            self.counted = replace(self.counted, numbers=(*self.counted.numbers, (seat, int(text))))
            return
        if text and not self._asks.cards:
            raise Refusal(f"{name}: {text[:40]!r} is not a whole number")
        tabled, held = (
            self._tabled_and_held(name, text) if self._asks.tabled else ([], self._piles(name, text))
        )
        count = self.counted.adding((card for pile in held for card in pile), seat)
        self.counted = replace(count, tabled=(*count.tabled, *(Lot(seat, pile) for pile in tabled if pile)))

    def _tabled_and_held(self, name: str, text: str) -> tuple[_Piles, _Piles]:
        if isfile(text):  # noqa: PTH113 - cards may be too long for a path, which Path.is_file raises on
            piles = self._piles(name, text)
            melds = [pile for pile in piles if not meld_problem(pile, self.rules)]
            self.warnings.append(
                f"{name}: the photo's melds are taken as tabled, and its other cards as held"
            )
            return melds, [pile for pile in piles if pile not in melds]
        # A photo's path has slashes too, so a slash between spaces counts first.
        tabled, _, held = f" {text} ".partition(" / " if " / " in f" {text} " else "/")
        return self._piles(name, tabled.strip()), self._piles(name, held.strip())

    def _piles(self, name: str, text: str) -> _Piles:
        if not (isfile(text) or _FILE_NAME.fullmatch(text)):  # noqa: PTH113
            return [parse_cards(part) for part in text.split(";")]
        # Imported here, so that typed cards do not wait for OpenCV and ONNX Runtime.
        from rummycam.photo_cards import piles_in

        piles, warnings = piles_in(text, self.rules)
        self.warnings += (f"{name}: {warning}" for warning in warnings)
        return piles
