"""Bots that play one deal. They keep the rules, except where fate has them foul."""

from dataclasses import dataclass, replace

from scorekeeper.cards import DECK, Card
from scorekeeper.deal import CARDS_DEALT
from scorekeeper.events import Reshuffled, Source, Turn
from vision.simulation.staging.tactics import (
    Cards,
    Plan,
    extended,
    fits,
    melds_in,
    near_meld,
    plan,
    promise,
    way_out,
    without,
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
class Game:
    dealer: int
    dealt: tuple[Cards, ...]
    upcard: Card
    steps: tuple[Move | Reshuffled, ...]
    left: tuple[Cards, ...]
    """What each seat holds at the end."""
    troubles: tuple[str, ...]


def play_game(seats: int, dealer: int, fate: Fate) -> Game:
    while not (game := _Bots(seats, dealer, fate).play()):
        pass
    return game


class _Bots:
    def __init__(self, seats: int, dealer: int, fate: Fate) -> None:
        self._seats, self._dealer, self._fate = seats, dealer, fate
        self._troubles: list[str] = []
        self._stock = fate.sample(DECK, len(DECK))
        sizes = [CARDS_DEALT[seats]] * seats
        sizes[fate.randrange(seats)] += self._rolls("extra_card")
        self._held = [tuple(self._stock.pop() for _ in range(size)) for size in sizes]
        self._pile = [self._stock.pop()]
        self._melds: list[Cards] = []
        self._hoard_turns = [fate.randint(4, 12) * self._rolls("hoarding") for _ in sizes]
        self._follows_rank = self._rolls("pile_triplet")

    def play(self) -> Game | None:
        dealt, upcard, troubles = tuple(self._held), self._pile[0], tuple(self._troubles)
        steps: list[Move | Reshuffled] = []
        seat = self._dealer
        while all(self._held):
            if len(steps) > STALEMATE_TURNS:
                return None
            if not self._stock:
                self._stock = self._fate.sample(self._pile, len(self._pile))
                self._pile = [self._stock.pop()]
                steps.append(Reshuffled(self._pile[0]))
                continue
            self._troubles = []
            # Between two players, a second turn running is not a slip that anybody makes.
            skips = self._seats > 2 and self._rolls("out_of_turn") if steps else self._rolls("wrong_starter")
            seat = (seat + 1 + skips) % self._seats
            steps.append(self._move(seat, skips))
        return Game(self._dealer, dealt, upcard, tuple(steps), tuple(self._held), troubles)

    def _rolls(self, trouble: str) -> bool:
        if happens := self._fate.allows(trouble):
            self._troubles.append(trouble)
        return happens

    def _move(self, seat: int, out_of_turn: bool) -> Move:
        top = self._pile[-1]
        if len(self._held[seat]) > 1 and self._rolls("throw_back"):
            turn = Turn(seat, Source.DISCARD, discard=top, stands=True)
            return Move(turn, self._held[seat], len(self._stock), tuple(self._troubles), (top,))
        takes = self._wants(top, self._held[seat]) or self._rolls("rethrow")
        cards = (*self._held[seat], (self._pile if takes else self._stock).pop())
        foul: Cards = ()
        if out := way_out(cards, self._melds):
            melds, lay_offs, left = out if out[2] else self._keeping_a_discard(out)
        else:
            (melds, lay_offs, left), foul = self._ordinary_play(seat, cards)
        discard = self._discard(without(left, [top]) or left, left) if left else None
        self._melds += [() if meld == foul and len(melds) == 1 else meld for meld in melds]
        for lay in lay_offs:
            self._melds[lay.meld] = extended(self._melds[lay.meld], lay.card)
        self._pile += [discard] if discard else []
        self._held[seat] = tuple(card for card in left if card != discard)
        turn = Turn(seat, Source.DISCARD if takes else Source.STOCK, melds, lay_offs, discard, bool(discard))
        foul = foul or (turn.cards if out_of_turn else ())
        turn = replace(turn, stands=bool(foul))
        return Move(turn, self._held[seat], len(self._stock), tuple(self._troubles), foul)

    def _wants(self, card: Card, held: Cards) -> bool:
        melds = melds_in((*held, card))
        return any(card in meld for meld in melds) or any(fits(card, meld) for meld in self._melds)

    def _keeping_a_discard(self, out: Plan) -> Plan:
        melds, lay_offs, _ = out
        if not (lay_offs or len(melds[0]) > 3) or self._rolls("no_discard"):
            return out
        if lay_offs:
            return melds, lay_offs[:-1], (lay_offs[-1].card,)
        return (melds[0][:-1], *melds[1:]), (), melds[0][-1:]

    def _ordinary_play(self, seat: int, cards: Cards) -> tuple[Plan, Cards]:
        """A play that leaves at least two cards, and the meld in it that is a foul."""
        if self._hoard_turns[seat]:
            self._hoard_turns[seat] -= 1
            return ((), (), cards), ()
        melds = tuple(melds_in(cards)[:1])
        if melds and (more := melds_in(without(cards, melds[0]))) and self._rolls("second_meld"):
            return plan(cards, (melds[0], more[0]), self._melds), more[0]
        careless = not melds and len(cards) > 4 and self._fate.allows("illegal_meld_stands")
        if careless and (bad := near_meld(cards)):
            self._troubles.append("illegal_meld_stands")
            return ((bad,), (), without(cards, bad)), bad
        return plan(cards, melds, self._melds), ()

    def _discard(self, allowed: Cards, held: Cards) -> Card:
        melded = {card for meld in melds_in(held) for card in meld}
        rank = self._pile[-1].rank if self._follows_rank and self._pile else None
        return min(
            allowed,
            key=lambda card: (
                card in melded,
                card.rank != rank,
                promise(card, held) - card.rank / 10 + 1.5 * self._fate.random(),
            ),
        )
