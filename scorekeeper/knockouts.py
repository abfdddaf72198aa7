"""Who sits at the table when reaching the total puts a player out."""

from collections.abc import Iterable
from dataclasses import replace

from scorekeeper.hand import Hand
from scorekeeper.match import BuyIn, Match
from scorekeeper.refusal import Refusal


def reseated(before: Match, after: Match, new_key: str) -> Match:
    """`after`, less those who are out and with those who no longer are. The last two keep their seats."""
    out = after.knocked_out
    table = with_seats_back(after, (name for name in before.knocked_out if name not in out))
    staying = tuple(name for name in table if name not in out)
    players = staying if len(staying) > 1 else table
    if players == after.players:
        return after
    if after.under_way:
        raise Refusal("that would change who is playing in the middle of a hand: bank or redeal it first")
    dealer = table.index(after.players[after.hand.dealer])
    deals = next(name for name in table[dealer:] + table[:dealer] if name in players)
    return replace(
        after, players=players, hand=Hand(new_key, len(players), players.index(deals), after.hand.rules)
    )


def with_seats_back(match: Match, names: Iterable[str]) -> tuple[str, ...]:
    """The players, with each of these after the nearest one who sat before them in their last hand."""
    table = list(match.players)
    for name in (name for name in names if name not in table):
        sat = next((row.players for row in reversed(match.sheet) if name in row.players), (name,))
        before = [other for other in sat[: sat.index(name)] if other in table]
        table.insert(table.index(before[-1]) + 1 if before else 0, name)
    return tuple(table)


def buy_in_total(match: Match) -> int | None:
    """The highest total still playing. None once the match is over."""
    return None if match.finished else max(match.played_totals[name] for name in match.players)


def bought_back(match: Match, player: str) -> Match:
    total = buy_in_total(match)
    if total is None or player not in match.knocked_out:
        raise Refusal("only a player who is knocked out can buy back in, and only while the match goes on")
    return replace(match, buy_ins=(*match.buy_ins, BuyIn(player, len(match.sheet), total)))


def with_buy_ins_redone(before: Match, after: Match, row: int) -> Match:
    """`after`, in which `row` is corrected, with each later buy-in at its new total, or gone if needless."""
    redone = replace(after, buy_ins=tuple(each for each in after.buy_ins if each.rows <= row))
    for each in after.buy_ins[len(redone.buy_ins) :]:
        out = redone.knocked_out_by(each.rows)
        was, now = (match.running_totals[each.rows][each.player] for match in (before, redone))
        if each.player not in out and now < was:
            continue
        table = after.sheet[each.rows].players if each.rows < len(after.sheet) else after.players
        totals = redone.running_totals[each.rows]
        playing = (totals[name] for name in table if name not in out and name != each.player)
        bought = replace(each, total=max(playing, default=each.total))
        redone = replace(redone, buy_ins=(*redone.buy_ins, bought))
    return redone
