"""How changes that were stored in format 3 moved seats and buy-ins.

Later changes of those matches name players by their seats, so these must go on folding as they did.
"""

from dataclasses import replace

from scorekeeper.match.hand import Hand
from scorekeeper.match.knockouts import still_in
from scorekeeper.match.match import Match


def reseated(before: Match, after: Match, new_key: str) -> Match:
    """Whoever came back sat after the nearest player who had sat before them in their own last hand."""
    out, table = after.knocked_out, list(after.players)
    for name in (name for name in before.knocked_out if name not in out and name not in table):
        sat = next((row.players for row in reversed(after.sheet) if name in row.players), (name,))
        earlier = [other for other in sat[: sat.index(name)] if other in table]
        table.insert(table.index(earlier[-1]) + 1 if earlier else 0, name)
    players = still_in(tuple(table), out)
    if players == after.players:
        return after
    dealer = table.index(after.players[after.hand.dealer])
    deals = next(name for name in table[dealer:] + table[:dealer] if name in players)
    hand = Hand(new_key, len(players), players.index(deals), after.hand.rules)
    return replace(after, players=players, hand=hand)


def without_limit(match: Match) -> Match:
    """The latest buy-in did not say which total had put the player out."""
    return replace(match, buy_ins=(*match.buy_ins[:-1], replace(match.buy_ins[-1], out_at=None)))


def with_buy_ins_redone(before: Match, after: Match, row: int) -> Match:
    """A buy-in that a correction made needless was forgotten."""
    redone = replace(after, buy_ins=tuple(each for each in after.buy_ins if each.rows <= row))
    for each in after.buy_ins[len(redone.buy_ins) :]:
        out, totals = redone.knocked_out_by(each.rows), redone.running_totals[each.rows]
        if each.player in out or totals[each.player] >= before.running_totals[each.rows][each.player]:
            table = after.sheet[each.rows].players if each.rows < len(after.sheet) else after.players
            playing = (totals[name] for name in table if name not in out and name != each.player)
            bought = replace(each, total=max(playing, default=each.total))
            redone = replace(redone, buy_ins=(*redone.buy_ins, bought))
    return redone
