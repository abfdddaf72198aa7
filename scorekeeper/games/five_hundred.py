"""500 Rummy: everyone scores the cards that they tabled, less those that they still hold."""

from collections.abc import Iterator
from dataclasses import replace

from scorekeeper.cards import ACE, Card, written
from scorekeeper.deal import Deal
from scorekeeper.events import LayOff, Lot
from scorekeeper.games import options, rule_words
from scorekeeper.games.protocol import MOST_POINTS_A_HAND, Asks, Game
from scorekeeper.house_rules import ACE_POINTS_IN_500, GameName, HouseRules, Values
from scorekeeper.laid_meld import Meld
from scorekeeper.melds import meld_problem
from scorekeeper.outcomes import SIMPLE_POINTS, Ending, Group, Outcome, Role, card_points
from scorekeeper.readings import SHORTEST_MELD, Reading
from scorekeeper.readings import readings as readings_of

_USUAL = HouseRules(game=GameName.FIVE_HUNDRED, jokers=2, ace_high_too=True, ace_points=15)
_MOST_PLAYERS_OF_ONE_DECK = 4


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

    def asks(self, rules: HouseRules) -> Asks:
        number, most = "Tabled less held, instead of cards", MOST_POINTS_A_HAND
        return Asks(None, number, -most, most, by_seat=True, everyone=True, tabled=True, scores_each=True)

    def outcome(self, deal: Deal) -> Outcome | None:
        count, rules, seats = deal.count, deal.rules, range(deal.seats)
        if deal.winner is None and not (count.cards or count.numbers or count.tabled):
            return None
        table, numbers = _Table(count.tabled, rules), dict(count.numbers)
        groups = list(table.groups())
        for seat in seats:
            if held := count.cards_of(seat):
                groups.append(Group(seat, Role.HELD, held, tuple(-card_points(card, rules) for card in held)))
        scores = tuple(
            numbers.get(seat, sum(sum(group.points) for group in groups if group.seat == seat))
            for seat in seats
        )
        impossible = tuple(table.misfits)
        if unowned := count.cards_of(None):
            impossible += (f"nobody is charged for {written(unowned)} yet: say whose",)
        showing, doubts = {group.seat for group in groups}, list(table.doubts)
        if showing & numbers.keys():
            doubts.append("a player has both cards and a number, and only the number counts")
        if len(showing | numbers.keys()) < deal.seats:
            doubts.append("a player has no cards or number in the count")
        if numbers and not showing & numbers.keys():  # the meld that they go on may be in a number
            impossible = tuple(text for text in impossible if text not in table.misfits)
            doubts += table.misfits
        best = scores.index(max(scores))
        ending = Ending.TIE if scores.count(scores[best]) > 1 else None
        warnings = (*impossible, *doubts)
        return Outcome(best, False, 0, None, warnings, scores, impossible, ending, tuple(groups))

    def explained(self, rules: HouseRules, players: int) -> Iterator[tuple[str, str]]:
        yield from rule_words.pack_and_melds(rules, self.deal_size(rules, players))
        yield "A turn", "Draw from the stock, or take a discard with all those that lie on it."
        yield "A turn", "Lay any melds and lay-offs, and keep your lay-offs in front of you. Then discard."
        yield "Scoring", "Everyone scores the cards that they tabled, less the cards that they still hold."
        yield "Scoring", rule_words.card_values(rules)
        yield "Scoring", f"An ace at the low end of a run counts {_low_ace_points(rules)}."


def _low_ace_points(rules: HouseRules) -> int:
    return min(rules.ace_points, SIMPLE_POINTS if rules.values is Values.SIMPLE else 1)


def _is_low_in(reading: Reading, ace: Card) -> bool:
    return reading.rank == ACE and reading.suit == ace.suit and reading.cards[0] is ace


class _Table:
    """The melds, with each lay-off put on one that takes it. An ace's place decides what it counts."""

    def __init__(self, lots: tuple[Lot, ...], rules: HouseRules) -> None:
        self._lots, self._rules = lots, rules
        self.misfits: list[str] = []
        self.doubts: list[str] = []
        self._low_aces: set[tuple[int, Card]] = set()
        self._melds: list[Meld] = []
        waiting: list[tuple[int, Card]] = []
        for number, lot in enumerate(lots):
            if meld_problem(lot.cards, rules):
                waiting += ((number, card) for card in lot.cards)
            else:
                self._melds.append(Meld.laid(lot.seat, lot.cards, rules, unordered=True))
                self._low_aces |= {(number, c) for c in lot.cards if self._is_low(c, self._melds[-1])}
        while waiting and self._lay_one_off(waiting):
            pass
        for number in dict.fromkeys(number for number, _ in waiting):
            self.misfits.append(self._misfit(lots[number].cards, [c for n, c in waiting if n == number]))

    def groups(self) -> Iterator[Group]:
        for number, lot in enumerate(self._lots):
            low = _low_ace_points(self._rules)
            points = (
                low if (number, c) in self._low_aces else card_points(c, self._rules) for c in lot.cards
            )
            yield Group(lot.seat, Role.TABLED, lot.cards, tuple(points))

    def _is_low(self, card: Card, meld: Meld) -> bool:
        if card.rank != ACE or self._rules.is_wild(card):
            return False
        return all(_is_low_in(each, card) for each in meld.readings or readings_of(meld.cards, self._rules))

    def _lay_one_off(self, waiting: list[tuple[int, Card]]) -> bool:
        """Plain cards go first, and on runs before sets, since a longer run may take more. Aces go last."""
        is_wild = self._rules.is_wild
        for number, card in sorted(waiting, key=lambda each: (each[1].rank == ACE, is_wild(each[1]))):
            if grown := self._grown_by(card):
                waiting.remove((number, card))
                place = max(grown, key=lambda place: self._promise(grown[place], number, card, waiting))
                if len({self._is_low(card, meld) for meld in grown.values()}) > 1:
                    self.doubts.append(f"{card} could have been laid off high or low: check what it counts")
                if self._is_low(card, grown[place]):
                    self._low_aces.add((number, card))
                self._melds[place] = grown[place]
                return True
        return False

    def _grown_by(self, card: Card) -> dict[int, Meld]:
        """Each meld that takes the card, as it would then be."""
        lay, rules = [LayOff(card, 0)], self._rules
        fits = (
            (place, meld) for place, meld in enumerate(self._melds) if not meld.lay_off_problem(lay, rules)
        )
        return {place: meld.with_lay_offs(lay, rules) for place, meld in fits}

    def _promise(
        self, meld: Meld, number: int, card: Card, waiting: list[tuple[int, Card]]
    ) -> tuple[bool, ...]:
        """A meld is likelier if waiting cards fit it, or if the card was tabled with one of its cards."""
        opens = any(
            not meld.lay_off_problem([LayOff(other, 0)], self._rules) for _, other in waiting if other.rank
        )
        beside = any(other is not card and other in meld.cards for other in self._lots[number].cards)
        return opens, beside, not self._is_low(card, meld)

    def _misfit(self, cards: tuple[Card, ...], left: list[Card]) -> str:
        problem = meld_problem(cards, self._rules)
        if problem and len(left) >= SHORTEST_MELD:
            return f"{written(cards)} is not a meld: {problem.reason}"
        return f"{written(left)} is in no meld, and cannot be laid off on one"
