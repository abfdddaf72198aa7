"""`rummycam score`: one hand, from each player's cards, a photo of them, or a number."""

import json
import re
from argparse import Namespace
from dataclasses import replace
from os.path import isfile

from rummycam.errors import UserError, complain, printable
from rummycam.outcome_text import outcome_lines
from rummycam.rule_flags import dealt_with_cut, rules_in
from scorekeeper.match.players import seat_of, seating
from scorekeeper.rules.cards import Card, parse_card
from scorekeeper.rules.count import Counted, Mark
from scorekeeper.rules.deal import Deal, after
from scorekeeper.rules.events import Dealt, Scored
from scorekeeper.rules.games import game_of, outcome
from scorekeeper.rules.games.tabled import TabledCard, laid_out
from scorekeeper.rules.house_rules import HouseRules
from scorekeeper.rules.melds import copies_problem
from scorekeeper.rules.referee import apply
from scorekeeper.rules.refusal import Refusal
from scorekeeper.rules.typed import parse_count

_Piles = list[tuple[Card, ...]]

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
        unpriced = (
            f"{players[each.seat]} has {each.words}" for each in scored.verdicts if each.points is None
        )
        raise UserError("; ".join([scored.impossible[0], *unpriced]))
    warnings = [*count.warnings, *scored.with_names(scored.warnings, players)]
    if arguments.json:
        points = {name: scored.score_of(seat) for seat, name in enumerate(players)}
        print(json.dumps({"points": points, "warnings": warnings}))
    else:
        for line in (*outcome_lines(deal, scored, players), *(f"Check: {warning}" for warning in warnings)):
            print(printable(line))
    return 0


def names_a_photo(text: str) -> bool:
    return bool(isfile(text) or _FILE_NAME.fullmatch(text))  # noqa: PTH113 - Path.is_file raises on long cards


def _parted(word: str) -> tuple[str, str]:
    name, equals, text = word.partition("=")
    if not equals:
        raise Refusal(f'{word[:40]!r} is no hand: write NAME=CARDS, as in South="KH 5D"')
    return name, text


def _ended(arguments: Namespace, players: tuple[str, ...], rules: HouseRules, count: Counted) -> Deal:
    game, deal = game_of(rules), Deal.new(len(players), 0, rules)
    inputs = game.end_of_hand(rules)
    if arguments.upcard is not None:
        deal = apply(deal, Dealt(parse_card(arguments.upcard)))
    if arguments.cut is not None:
        deal = dealt_with_cut(deal, arguments.cut)
    elif inputs.cut and (count.cards or deal.upcard):
        raise Refusal("name the card that was cut, with --cut CARD")
    if arguments.rummy and not (inputs.ender and inputs.ender.all_at_once):
        raise Refusal(f"--rummy is no part of {game.title}")
    if arguments.out is None:
        if inputs.ender:
            raise Refusal(f"say who {inputs.ender.did}, with --out NAME")
        return _counted(deal, count)
    ender = seat_of(arguments.out, players)
    if not inputs.everyone:
        if count.cards_of(ender):
            raise Refusal(f"{players[ender]} went out, and so holds no cards: write {players[ender]}=")
        count = replace(count, numbers=tuple(each for each in count.numbers if each != (ender, 0)))
    return _counted(apply(deal, Scored(ender, arguments.rummy)), count)


def _counted(deal: Deal, count: Counted) -> Deal:
    """Each player's melds score by themselves, so a card that two have tabled is only remarked on."""
    for seat in range(deal.seats):
        own = tuple(each for each in count.items if each.seat == seat or not each.tabled)
        apply(deal, replace(count, items=own))
    if problem := copies_problem((card for lot in count.tabled for card in lot.cards), deal.rules):
        complain(f"{problem.reason}, but it is scored for each player who tabled it")
    return after(deal, count)


class _Count:
    """The count as it is put together, with the doubts about its photos."""

    def __init__(self, rules: HouseRules) -> None:
        self.rules, self.counted = rules, Counted()
        self.warnings: list[str] = []
        self._inputs = game_of(rules).end_of_hand(rules)

    def add(self, seat: int, name: str, text: str) -> None:
        if self._inputs.tabled and isfile(text):  # noqa: PTH113 - Path.is_file raises on long cards
            self._add_one_photo(seat, name, text)
            return
        try:
            typed = parse_count(text, self._inputs, lambda part: self._photographed(name, part))
        except Refusal as error:
            raise Refusal(f"{name}: {error}") from None
        if isinstance(typed, int):
            self.counted = replace(self.counted, numbers=(*self.counted.numbers, (seat, typed)))
        elif isinstance(typed, Mark):
            self.counted = self.counted.marking(seat, typed)
        else:
            self.counted = self.counted.adding(typed.held, seat).tabling(typed.tabled, seat)

    def _add_one_photo(self, seat: int, name: str, path: str) -> None:
        piles = self._photographed(name, path) or []
        layouts = (laid_out(tuple(TabledCard(card, 0) for card in pile), self.rules) for pile in piles)
        melds = [pile for pile, layout in zip(piles, layouts, strict=True) if not layout.misfits]
        self.warnings.append(f"{name}: the photo's melds are taken as tabled, and its other cards as held")
        held = (card for pile in piles if pile not in melds for card in pile)
        self.counted = self.counted.adding(held, seat).tabling(melds, seat)

    def _photographed(self, name: str, text: str) -> _Piles | None:
        if not names_a_photo(text):
            return None
        # Imported here, so that typed cards do not wait for OpenCV and ONNX Runtime.
        from rummycam.photo_cards import piles_in

        piles, warnings = piles_in(text, self.rules)
        self.warnings += (f"{name}: {warning}" for warning in warnings)
        return piles
