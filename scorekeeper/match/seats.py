"""Who sits where and who deals, as the sheet tells it."""

from collections.abc import Collection, Sequence

from scorekeeper.match.match import Match
from scorekeeper.rules.house_rules import NextDealer


def in_their_seats(match: Match, names: Collection[str]) -> tuple[str, ...]:
    """These players in the order in which they sit, or last sat."""
    return tuple(name for name in _everyone(match, match.players) if name in names)


def dealer_among(match: Match, players: Sequence[str]) -> int:
    """Which of these deals the next hand, if they sit down in the place of the match's players.

    The deal passes on from whoever dealt last, unless the table has named another dealer.
    """
    dealer = match.players[match.hand.dealer]
    if match.sheet and dealer == next_dealer(match, match.players):
        return players.index(next_dealer(match, players))
    return players.index(_first_from(dealer, _with_missing(list(players), match.players), players))


def next_dealer(match: Match, players: Sequence[str]) -> str:
    """Who deals after the last row of the sheet. The dealer of a void hand deals again."""
    row, order = match.sheet[-1], _everyone(match, players)
    if row.hand.rules.next_dealer is not NextDealer.ALTERNATE:
        return _first_from(row.players[row.next_dealer], order, players)
    seat = order.index(row.players[row.hand.dealer]) + (row.result.winner is not None)
    return _first_from(order[seat % len(order)], order, players)


def _first_from(name: str, order: list[str], players: Collection[str]) -> str:
    seat = order.index(name)
    return next(other for other in order[seat:] + order[:seat] if other in players)


def _everyone(match: Match, players: Sequence[str]) -> list[str]:
    """The players, and between them all who have played."""
    order: list[str] = []
    for table in (*(row.players for row in match.sheet), players):
        order = _with_missing(list(table), order)
    return order


def _with_missing(order: list[str], table: Sequence[str]) -> list[str]:
    """Put each missing player of an earlier table into the order, beside their neighbour at that table."""
    for seat, name in enumerate(table):
        if name not in order and seat:
            order.insert(order.index(table[seat - 1]) + 1, name)
        elif name not in order:
            order.insert(next((order.index(other) for other in table if other in order), 0), name)
    return order
