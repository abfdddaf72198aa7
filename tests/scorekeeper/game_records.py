"""Game records in the players' words, and a bot that plays random legal matches with real cards."""

import random
import re
from datetime import UTC, datetime
from itertools import combinations

from scorekeeper.match.changes import Amended, Banked, Began
from scorekeeper.match.hand import Author, Entry, Hand
from scorekeeper.match.log import Log
from scorekeeper.match.match import Match
from scorekeeper.rules.cards import parse_card, parse_cards, without
from scorekeeper.rules.count import Counted
from scorekeeper.rules.deal import CARDS_DEALT, Deal
from scorekeeper.rules.events import Dealt, DrawnFrom, LayOff, Reshuffled, Turn, Voided
from scorekeeper.rules.goal import Goal, GoalKind
from scorekeeper.rules.house_rules import USUAL, EmptyStock
from scorekeeper.rules.melds import meld_problem
from scorekeeper.rules.referee import IllegalMove, apply

NAMES = ("North", "East", "South", "West", "Window", "Door")
EVENING = datetime(2026, 1, 31, 20, 15, tzinfo=UTC)


def turn(line):
    """Like "East takes  meld 7H 8H 9H  lay-off 10H on 0  discard 2C". "discard ?" was not seen."""
    name, _, rest = line.strip().partition(" ")
    parts = re.findall(r"(meld|lay-off|discard) ((?:[0-9AJQK?]\w* ?|on )+)", rest)
    discards = [cards.strip() for word, cards in parts if word == "discard"]
    lay_offs = [cards.split(" on ") for word, cards in parts if word == "lay-off"]
    return Turn(
        NAMES.index(name),
        DrawnFrom.DISCARD if "takes" in rest else DrawnFrom.UNSEEN if "unseen" in rest else DrawnFrom.STOCK,
        tuple(parse_cards(cards) for word, cards in parts if word == "meld"),
        tuple(LayOff(card, int(meld)) for cards, meld in lay_offs for card in parse_cards(cards)),
        parse_card(discards[0]) if discards and discards != ["?"] else None,
        bool(discards),
        "stands" in rest,
    )


def events(record, upcard="KC"):
    lines = [line.strip() for line in record.strip().splitlines() if line.strip()]
    return [
        Dealt(parse_card(upcard)),
        *(Counted(parse_cards(line[6:])) if line.startswith("count") else turn(line) for line in lines),
    ]


def played(record="", seats=3, rules=USUAL):
    """North deals, and the king of clubs is turned up."""
    deal = Deal.new(seats, 0, rules)
    for event in events(record):
        deal = apply(deal, event)
    return deal


def followed(record, seats=3):
    """A hand as the camera would have entered it."""
    return Hand(
        "hand", seats, 0, entries=tuple(Entry(event, Author.CAMERA) for event in events(record)), rules=USUAL
    )


def new_match(seats=3, goal=None, rules=USUAL, id="0123456789abcdef"):
    return Match.new(id, EVENING, (*NAMES, "Fire", "Clock")[:seats], 0, goal, rules)


class Table:
    """One deal with every card's place known, which the engine never is told."""

    def __init__(self, dice, seats, dealer, rules):
        self.dice, self.rules = dice, rules
        self.stock = dice.sample(rules.pack, len(rules.pack))
        self.held = [[self.stock.pop() for _ in range(CARDS_DEALT[seats])] for _ in range(seats)]
        self.pile, self.deal = [self.stock.pop()], Deal.new(seats, dealer, rules)

    def events(self, most_turns=150):
        yield self._accept(Dealt(self.pile[0]))
        for _ in range(most_turns):
            if not self.stock and self.rules.empty_stock is EmptyStock.END_HAND:
                break
            if not self.stock and len(self.pile) > 1:
                self.stock = self.pile[::-1]
                if self.rules.empty_stock is EmptyStock.SHUFFLE:
                    self.dice.shuffle(self.stock)
                self.pile = [self.stock.pop()]
                yield self._accept(Reshuffled(self.pile[0]))
            yield self._play()
            if self.deal.winner is not None:
                yield self._accept(Counted(tuple(card for cards in self.held for card in cards)))
                return
        yield self._accept(Voided())

    def _accept(self, event):
        self.deal = apply(self.deal, event)
        return event

    def _play(self):
        seat, takes = self.deal.turn, not self.stock or self.dice.random() < 0.3
        held = self.held[seat]
        takes = takes and not (self.stock and self.pile[-1] in held)  # it might leave only twins to discard
        held.append((self.pile if takes else self.stock).pop())
        for move in self._moves(seat, DrawnFrom.DISCARD if takes else DrawnFrom.STOCK, held):
            try:
                self._accept(move)
            except IllegalMove:
                continue
            held[:] = without(held, move.cards)
            self.pile += [move.discard] if move.discard else []
            return move
        raise AssertionError(f"no legal move with {held} in {self.deal}")

    def _discards(self, cards):
        return cards

    def _moves(self, seat, drew, held):
        """The greediest first, ending with a bare discard."""
        left, melds, lay_offs = self.dice.sample(held, len(held)), [], []
        while meld := next((c for c in combinations(left, 3) if not meld_problem(c, self.rules)), None):
            melds.append(meld)
            left = list(without(left, meld))
        table = [list(meld.cards) for meld in self.deal.melds]
        for card in left:
            fits = [n for n, cards in enumerate(table) if not meld_problem([*cards, card], self.rules)]
            if fits:
                table[fits[0]].append(card)
                lay_offs.append(LayOff(card, fits[0]))
        for laid, added in ((melds, lay_offs), (melds[:1], lay_offs), (melds[:1], []), ([], [])):
            tabled = Turn(seat, drew, tuple(laid), tuple(added)).tabled
            for discard in self._discards(without(held, tabled)) or [None]:
                yield Turn(seat, drew, tuple(laid), tuple(added), discard, discard is not None)


class KeenTable(Table):
    """Its players keep the cards that go together, so a hand takes about as many turns as a real one."""

    def _discards(self, cards):
        def partners(card):
            near = (
                other for other in cards if other.suit == card.suit and 0 < abs(other.rank - card.rank) < 3
            )
            return sum(other.rank == card.rank for other in cards) + len(list(near))

        return sorted(cards, key=partners) if self.dice.random() < 0.9 else cards


def random_match(seed, seats, rules=USUAL, hands=2, look=lambda table: None, table_type=Table):
    """The changes of a whole match, and the log that they lead to. `look` sees the table after each event."""
    dice = random.Random(seed)
    changes = [Began(new_match(seats, Goal(GoalKind.HANDS, hands), rules, f"{seed:016x}"))]
    log = Log(changes[0].match)
    while not log.match.finished and len(log.match.sheet) < 2 * hands:
        table = table_type(dice, seats, log.match.hand.dealer, rules)
        for keep, event in enumerate(table.events()):
            look(table)
            changes.append(Amended(keep, (Entry(event, Author.CAMERA, keep * 4.5),), (), Author.CAMERA))
            log = log.then(changes[-1])
        changes.append(Banked(log.match.result))
        log = log.then(changes[-1])
    return changes, log
