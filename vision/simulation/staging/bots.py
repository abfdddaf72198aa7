"""Bots that play one deal. They keep the rules, except where fate has them foul."""

from dataclasses import dataclass, replace

from scorekeeper.rules.cards import Card, without
from scorekeeper.rules.deal import cards_dealt
from scorekeeper.rules.events import DrawnFrom, Reshuffled, Swap, Turn
from scorekeeper.rules.house_rules import EmptyStock, HouseRules
from scorekeeper.rules.laid_meld import Meld
from scorekeeper.rules.melds import meld_problem
from vision.simulation.staging.tactics import (
    Cards,
    Plan,
    laid_off,
    melds_in,
    near_meld,
    opens,
    plan,
    promise,
    swap_in,
    way_out,
    way_to_open,
)
from vision.simulation.troubles import Fate

STALEMATE_TURNS = 70
"""A deal that lasts longer is thrown away and played afresh."""


@dataclass(frozen=True)
class Move:
    """A turn as its player knows it. `foul` is the offending group, if the turn `stands`."""

    turn: Turn
    kept: Cards
    stock_left: int
    troubles: tuple[str, ...] = ()
    foul: Cards = ()


@dataclass(frozen=True)
class PlayedDeal:
    dealer: int
    dealt: tuple[Cards, ...]
    upcard: Card
    steps: tuple[Move | Reshuffled, ...]
    left: tuple[Cards, ...]
    """What each seat holds at the end."""
    troubles: tuple[str, ...]


def play_game(seats: int, dealer: int, fate: Fate, rules: HouseRules) -> PlayedDeal:
    while not (game := _Bots(seats, dealer, fate, rules).play()):
        pass
    return game


class _Bots:
    def __init__(self, seats: int, dealer: int, fate: Fate, rules: HouseRules) -> None:
        self._seats, self._dealer, self._fate, self._rules = seats, dealer, fate, rules
        self._troubles: list[str] = []
        self._stock = fate.sample(rules.pack, len(rules.pack))
        sizes = [cards_dealt(seats, rules)] * seats
        sizes[fate.randrange(seats)] += self._rolls("extra_card")
        self._held = [tuple(self._stock.pop() for _ in range(size)) for size in sizes]
        self._pile = [self._stock.pop()]
        self._melds: list[Meld | None] = []
        self._opened: set[int] = set()
        self._hoard_turns = [fate.randint(4, 12) * self._rolls("hoarding") for _ in sizes]
        self._follows_rank = self._rolls("pile_triplet")

    def play(self) -> PlayedDeal | None:
        dealt, upcard, troubles = tuple(self._held), self._pile[0], tuple(self._troubles)
        steps: list[Move | Reshuffled] = []
        seat = self._dealer
        while all(self._held):
            if len(steps) > STALEMATE_TURNS:
                return None
            if not self._stock:
                if self._rules.empty_stock is EmptyStock.END_HAND:
                    break
                shuffles = self._rules.empty_stock is EmptyStock.SHUFFLE
                self._stock = self._fate.sample(self._pile, len(self._pile)) if shuffles else self._pile[::-1]
                self._pile = [self._stock.pop()]
                steps.append(Reshuffled(self._pile[0]))
                continue
            self._troubles = []
            # Between two players, a second turn running is not a slip that anybody makes.
            skips = self._seats > 2 and self._rolls("out_of_turn") if steps else self._rolls("wrong_starter")
            seat = (seat + 1 + skips) % self._seats
            steps.append(self._move(seat, skips))
        return PlayedDeal(self._dealer, dealt, upcard, tuple(steps), tuple(self._held), troubles)

    def _rolls(self, trouble: str) -> bool:
        if happens := self._fate.allows(trouble):
            self._troubles.append(trouble)
        return happens

    def _move(self, seat: int, out_of_turn: bool) -> Move:
        top, rules = self._pile[-1], self._rules
        if len(self._held[seat]) > 1 and self._rolls("throw_back"):
            turn = Turn(seat, DrawnFrom.DISCARD, discard=top, stands=True)
            return Move(turn, self._held[seat], len(self._stock), tuple(self._troubles), (top,))
        takes = self._wants(top, seat) or self._rolls("rethrow")
        cards = (*self._held[seat], (self._pile if takes else self._stock).pop())
        swaps, cards = ((), cards) if self._must_open(seat) else self._swapping(cards)
        (melds, lay_offs, left), foul = self._play(seat, cards, top if takes else None)
        others = tuple(card for card in left if card != top)
        discard = self._discard(others or left, left) if left else None
        if takes and discard is top and (len(left) > 1 or not rules.discard_taken_card_to_go_out):
            foul = foul or (top,)  # the bot has left itself no other card
        illegal = melds == (foul,) and meld_problem(foul, rules)
        self._melds += [None if illegal else Meld.laid(seat, meld, rules) for meld in melds]
        self._opened.update([seat] if melds else [])
        for lay in lay_offs:
            if meld := self._melds[lay.meld]:
                self._melds[lay.meld] = meld.with_lay_offs([lay], rules)
        self._pile += [discard] if discard else []
        self._held[seat] = without(left, [discard] if discard else [])
        source = DrawnFrom.DISCARD if takes else DrawnFrom.STOCK
        turn = Turn(seat, source, melds, lay_offs, discard, bool(discard), swaps=swaps)
        foul = foul or (turn.cards if out_of_turn else ())
        turn = replace(turn, stands=bool(foul))
        return Move(turn, self._held[seat], len(self._stock), tuple(self._troubles), foul)

    def _must_open(self, seat: int) -> bool:
        return self._rules.opening > 0 and seat not in self._opened

    def _wants(self, card: Card, seat: int) -> bool:
        rules, held = self._rules, self._held[seat]
        table = [] if self._must_open(seat) else self._melds
        if any(card in meld for meld in melds_in((*held, card), rules)) or swap_in((card,), table, rules):
            return card not in held
        return not rules.meld_before_laying_off and any(laid_off(card, meld, rules) for meld in table)

    def _swapping(self, cards: Cards) -> tuple[tuple[Swap, ...], Cards]:
        """One swap, if there is any to make, and the cards that are held after it."""
        swap = swap_in(cards, self._melds, self._rules)
        if not (
            swap and (meld := self._melds[swap.meld]) and (done := meld.swapping(swap.card, self._rules))
        ):
            return (), cards
        self._melds[swap.meld], wild = done
        return (swap,), (*without(cards, [swap.card]), wild)

    def _play(self, seat: int, cards: Cards, taken: Card | None) -> tuple[Plan, Cards]:
        """The play, and the meld in it that is a foul."""
        rules, out = self._rules, way_out(cards, self._melds, self._rules, seat in self._opened)
        if out is None:
            return self._ordinary_play(seat, cards)
        out = out if out[2] else self._keeping_a_discard(out)
        allowed = out[2] != (taken,) or rules.discard_taken_card_to_go_out
        allowed = allowed and (seat in self._opened or opens(out[0], rules))
        return (out if allowed and (out[2] or rules.out_without_discard) else ((), (), cards)), ()

    def _keeping_a_discard(self, out: Plan) -> Plan:
        melds, lay_offs, _ = out
        if not (lay_offs or len(melds[0]) > 3) or (
            self._rules.out_without_discard and self._rolls("no_discard")
        ):
            return out
        if lay_offs:
            return melds, lay_offs[:-1], (lay_offs[-1].card,)
        return (melds[0][:-1], *melds[1:]), (), melds[0][-1:]

    def _ordinary_play(self, seat: int, cards: Cards) -> tuple[Plan, Cards]:
        """A play that leaves at least two cards, and the meld in it that is a foul."""
        if self._hoard_turns[seat]:
            self._hoard_turns[seat] -= 1
            return ((), (), cards), ()
        if self._must_open(seat):
            return self._opening_play(cards)
        rules, opened = self._rules, seat in self._opened
        melds = tuple(melds_in(cards, rules)[:1])
        more = melds_in(without(cards, melds[0]), rules)[:1] if melds else []
        two = more and plan(cards, (melds[0], more[0]), self._melds, rules, opened)
        if two and len(two[2]) > 1 and (rules.many_melds_a_turn or self._rolls("second_meld")):
            return two, () if rules.many_melds_a_turn else more[0]
        careless = not melds and len(cards) > 4 and self._fate.allows("illegal_meld_stands")
        if careless and (bad := near_meld(cards, rules)):
            self._troubles.append("illegal_meld_stands")
            return ((bad,), (), without(cards, bad)), bad
        one = plan(cards, melds, self._melds, rules, opened)
        return (one if len(one[2]) > 1 else ((), (), cards)), ()

    def _opening_play(self, cards: Cards) -> tuple[Plan, Cards]:
        """The same for a bot with a minimum to reach. A careless one lays a meld that falls short."""
        if opening := way_to_open(cards, self._melds, self._rules):
            return opening, ()
        short = (meld for meld in melds_in(cards, self._rules) if not opens([meld], self._rules))
        meld = next((meld for meld in short if len(meld) + 1 < len(cards)), None)
        if meld and self._rolls("illegal_meld_stands"):
            return ((meld,), (), without(cards, meld)), meld
        return ((), (), cards), ()

    def _discard(self, allowed: Cards, held: Cards) -> Card:
        melded = {card for meld in melds_in(held, self._rules) for card in meld}
        rank = self._pile[-1].rank if self._follows_rank and self._pile else None
        return min(
            allowed,
            key=lambda card: (
                card in melded or self._rules.is_wild(card),
                card.rank != rank,
                promise(card, held) - card.rank / 10 + 1.5 * self._fate.random(),
            ),
        )
