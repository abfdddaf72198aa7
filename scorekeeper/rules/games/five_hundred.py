"""500 Rummy: everyone scores the cards that they tabled, less those that they still hold."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from scorekeeper.rules.cards import Card, written
from scorekeeper.rules.count import Counted
from scorekeeper.rules.deal import Deal
from scorekeeper.rules.games import options, rule_words
from scorekeeper.rules.games.protocol import MOST_POINTS_A_HAND, EndOfHandInputs, Game
from scorekeeper.rules.games.tabled import TabledCard, laid_out
from scorekeeper.rules.house_rules import ACE_POINTS_IN_500, GameName, HouseRules, Values
from scorekeeper.rules.melds import meld_problem
from scorekeeper.rules.outcomes import (
    SIMPLE_POINTS,
    SOMEBODY_AWAITED,
    Ending,
    Outcome,
    Role,
    ScoredGroup,
    card_points,
)
from scorekeeper.rules.readings import SHORTEST_MELD

_USUAL = HouseRules(game=GameName.FIVE_HUNDRED, jokers=2, ace_high_too=True, ace_points=15)
_MOST_PLAYERS_OF_ONE_DECK = 4

_PileOrder = tuple[bool, list[tuple[Card, str]]]


class FiveHundred(Game):
    title = "500 Rummy"
    summary = "500 Rummy: score what you table, less what you hold."
    seats = range(2, 9)
    usual = _USUAL
    presets = {"The usual": _USUAL, "Fives and tens": replace(_USUAL, values=Values.SIMPLE)}  # noqa: RUF012
    options = (
        options.VALUES,
        replace(options.ACE_WORTH, choices=options.numbers(ACE_POINTS_IN_500)),
        *options.PACK,
        options.ACE_HIGH,
    )
    by_camera = False

    def target(self, players: int) -> int:
        return 500

    def fewest_decks(self, players: int) -> int:
        return 1 if players <= _MOST_PLAYERS_OF_ONE_DECK else 2

    def deal_size(self, rules: HouseRules, players: int) -> int:
        return rules.deal or (13 if players == 2 else 7)

    def end_of_hand(self, rules: HouseRules) -> EndOfHandInputs:
        number, most = "Points for this hand", MOST_POINTS_A_HAND
        return EndOfHandInputs(
            None, number, -most, most, by_seat=True, everyone=True, tabled=True, scores_each=True
        )

    def outcome(self, deal: Deal) -> Outcome | None:
        count, rules, seats = deal.count, deal.rules, range(deal.seats)
        if deal.winner is None and not (count.cards or count.numbers or count.tabled):
            return None
        table, numbers = _Table(count, rules), dict(count.numbers)
        groups = list(table.groups())
        for seat in seats:
            if held := count.cards_of(seat):
                groups.append(
                    ScoredGroup(seat, Role.HELD, held, tuple(-card_points(card, rules) for card in held))
                )
        scores = tuple(
            numbers.get(seat, sum(sum(group.points) for group in groups if group.seat == seat))
            for seat in seats
        )
        impossible = misfits = tuple(table.misfits())
        if unowned := count.cards_of(None):
            impossible += (f"nobody is charged for {written(unowned)} yet: say whose",)
        showing, doubts = {group.seat for group in groups}, list(table.doubts())
        if showing & numbers.keys():
            doubts.append("a player has both cards and a number, and only the number counts")
        if awaited := tuple(seat for seat in seats if seat not in count.seats_given):
            doubts.append(SOMEBODY_AWAITED)
        if numbers and not showing & numbers.keys():  # the meld that they go on may be in a number
            impossible = tuple(text for text in impossible if text not in misfits)
            doubts += misfits
        best = scores.index(max(scores))
        ending = Ending.TIE if scores.count(scores[best]) > 1 else None
        warnings = (*impossible, *doubts)
        scored = Outcome(best, False, 0, None, warnings, scores, impossible, ending, tuple(groups))
        return replace(scored, awaited=awaited, open_aces=table.open_aces)

    def explained(self, rules: HouseRules, players: int) -> Iterator[tuple[str, str]]:
        yield from rule_words.pack_and_melds(rules, self.deal_size(rules, players))
        yield "A turn", "Draw from the stock, or take a discard with all those that lie on it."
        yield "A turn", "Lay any melds and lay-offs, and keep your lay-offs in front of you. Then discard."
        yield "Scoring", "Everyone scores the cards that they tabled, less the cards that they still hold."
        yield "Scoring", rule_words.card_values(rules)
        yield "Scoring", f"An ace at the low end of a run counts {low_ace_points(rules)}."


def low_ace_points(rules: HouseRules) -> int:
    return min(rules.ace_points, SIMPLE_POINTS if rules.values is Values.SIMPLE else 1)


class _Table:
    """Everyone's tabled cards, arranged. The search gets them in an order that no seat or tap has chosen."""

    def __init__(self, count: Counted, rules: HouseRules) -> None:
        self._rules = rules
        given = {
            place: TabledCard(card, each.seat, each.pile, each.low)
            for place, each in enumerate(count.items)
            if (card := each.counted_as) and each.tabled and each.seat is not None
        }
        self._given, piles = given, dict[tuple[int, int | None], list[int]]()
        for place in sorted(given, key=self._face):
            piles.setdefault((given[place].owner, given[place].pile), []).append(place)

        def pile_order(key: tuple[int, int | None]) -> _PileOrder:
            return key[1] is None, list(map(self._face, piles[key]))

        def player_order(seat: int) -> tuple[list[_PileOrder], list[Card]]:
            own = sorted(pile_order(key) for key in piles if key[0] == seat)
            return own, sorted(count.cards_of(seat))

        owners = sorted({seat for seat, _ in piles}, key=player_order)
        keys = sorted(piles, key=lambda key: (owners.index(key[0]), pile_order(key)))
        self._places = [place for key in keys for place in piles[key]]
        cards = (
            replace(given[place], owner=owners.index(key[0]), pile=None if key[1] is None else number)
            for number, key in enumerate(keys)
            for place in piles[key]
        )
        self._layout = laid_out(tuple(cards), rules)
        self._low_aces = self._in_count(self._layout.low_aces)
        matters = low_ace_points(rules) != rules.ace_points
        self.open_aces = tuple(sorted(self._in_count(self._layout.open_aces))) if matters else ()

    def groups(self) -> Iterator[ScoredGroup]:
        """Each player's share of each meld, and then what fits none."""
        melds = [share for meld in self._layout.melds for share in self._shares(meld)]
        for share in (*sorted(melds, key=min), *self._shares(self._layout.misfits)):
            cards = tuple(self._given[place].card for place in share)
            points = (
                low_ace_points(self._rules) if place in self._low_aces else card_points(card, self._rules)
                for place, card in zip(share, cards, strict=True)
            )
            yield ScoredGroup(self._given[share[0]].owner, Role.TABLED, cards, tuple(points))

    def misfits(self) -> Iterator[str]:
        for share in () if self._layout.gave_up else self._shares(self._layout.misfits):
            cards = [self._given[place].card for place in share]
            problem = meld_problem(cards, self._rules)
            if problem and len(cards) >= SHORTEST_MELD:
                yield f"{written(cards)} is not a meld: {problem.reason}"
            else:
                yield f"{written(cards)} is in no meld, and cannot be laid off on one"

    def doubts(self) -> Iterator[str]:
        if self._layout.gave_up:
            yield "the tabled cards can be arranged in too many ways to check that they are all in melds"
        for ace in sorted({self._given[place].card for place in self.open_aces}):
            yield f"{ace} could have been played high or low: check what it counts"

    def _face(self, place: int) -> tuple[Card, str]:
        return self._given[place].card, str(self._given[place].low)

    def _in_count(self, searched: Iterable[int]) -> list[int]:
        return [self._places[place] for place in searched]

    def _shares(self, searched: Iterable[int]) -> list[list[int]]:
        """Part some cards by their owners. The cards of a set stay in the order in which they were given."""
        places, shares = self._in_count(searched), dict[int, list[int]]()
        ranks = {self._given[place].card.rank for place in places}
        for place in sorted(places) if len(ranks) == 1 else places:
            shares.setdefault(self._given[place].owner, []).append(place)
        return list(shares.values())
