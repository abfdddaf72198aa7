"""Bots that play one deal of Gin."""

from scorekeeper.rules.cards import Card, without
from scorekeeper.rules.deal import STOCK_LEFT_IN_GIN, Deal, after, cards_dealt
from scorekeeper.rules.events import Dealt, DrawnFrom, Turn
from scorekeeper.rules.games.deadwood import least_deadwood
from scorekeeper.rules.games.gin import knock_limit
from scorekeeper.rules.house_rules import HouseRules
from vision.simulation.staging.bots import Move, PlayedDeal
from vision.simulation.staging.tactics import Cards, promise
from vision.simulation.troubles import Fate


def play_gin(dealer: int, fate: Fate, rules: HouseRules) -> PlayedDeal:
    stock = fate.sample(rules.pack, len(rules.pack))
    held = [tuple(stock.pop() for _ in range(cards_dealt(2, rules))) for _ in range(2)]
    dealt, pile, moves = tuple(held), [stock.pop()], list[Move]()
    upcard, limit = pile[0], knock_limit(after(Deal.new(2, dealer, rules), Dealt(pile[0])))
    patience = [fate.randint(4, 12) * fate.allows("hoarding") for _ in held]
    seat = dealer if _wants(upcard, held[dealer]) and not _wants(upcard, held[1 - dealer]) else 1 - dealer
    while len(stock) > STOCK_LEFT_IN_GIN and not (moves and moves[-1].turn.knocks):
        takes = _wants(top := pile[-1], held[seat])
        cards = (*held[seat], (pile if takes else stock).pop())
        discard = _discard(cards, top if takes else None, fate) if _deadwood(cards) else None
        held[seat] = without(cards, [discard] if discard else [])
        knocks = _deadwood(held[seat]) <= (limit if len(moves) // 2 >= patience[seat] else 0)
        source = DrawnFrom.DISCARD if takes else DrawnFrom.STOCK
        turn = Turn(seat, source, discard=discard, discarded=bool(discard), knocks=knocks)
        moves.append(Move(turn, held[seat], len(stock)))
        pile += [discard] if discard else []
        seat = 1 - seat
    return PlayedDeal(dealer, dealt, upcard, tuple(moves), tuple(held), ())


def _deadwood(cards: Cards) -> int:
    return least_deadwood(cards)[0].points


def _wants(card: Card, held: Cards) -> bool:
    """A card that makes or extends a meld, or is low enough to knock with."""
    loose = least_deadwood((*held, card))[0].deadwood
    return card not in loose or (len(loose) < 5 and card.rank + 4 < max(loose).rank)


def _discard(cards: Cards, taken: Card | None, fate: Fate) -> Card:
    loose = [card for card in least_deadwood(cards)[0].deadwood if card is not taken]
    if len(loose) > 4:
        return min(loose, key=lambda card: promise(card, tuple(loose)) - card.rank / 4 + fate.random())
    allowed = loose or [card for card in cards if card is not taken]
    return min(allowed, key=lambda card: _deadwood(without(cards, [card])))
