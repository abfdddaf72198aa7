"""Who sits at the table when reaching the total puts a player out, and what buying back in costs."""

from dataclasses import replace

from scorekeeper.match.hand import Hand
from scorekeeper.match.match import BuyIn, Match
from scorekeeper.match.seats import dealer_among, in_their_seats
from scorekeeper.rules.refusal import Refusal


def reseated(before: Match, after: Match, new_key: str) -> Match:
    """Unseat whoever is out after a change, and seat whoever no longer is. The last two keep their seats.

    Whoever turns out to be out in the middle of a hand plays it to its end.
    """
    out = after.knocked_out
    table = in_their_seats(after, {*after.players, *(name for name in before.knocked_out if name not in out)})
    players = still_in(table, out)
    if players == after.players or (after.under_way and table == after.players):
        return after
    if after.under_way:
        raise Refusal("that would change who is playing in the middle of a hand: score or redeal it first")
    hand = Hand(new_key, len(players), dealer_among(after, players), after.hand.rules)
    return replace(after, players=players, hand=hand)


def still_in(table: tuple[str, ...], out: tuple[str, ...]) -> tuple[str, ...]:
    staying = tuple(name for name in table if name not in out)
    return staying if len(staying) > 1 else table


def whole_table(match: Match) -> tuple[str, ...]:
    """The players, and those who are knocked out."""
    return in_their_seats(match, {*match.players, *match.knocked_out})


def buy_in_total(match: Match) -> int | None:
    """The highest total still playing, and `buy_in_points`, which are the same for all who return together.

    None once the match is over, or if that would put the player out again.
    """
    returned = {each.player for each in match.buy_ins if each.rows == len(match.sheet)}
    totals = (
        match.played_totals[name] + (0 if name in returned else match.hand.rules.buy_in_points)
        for name in match.players
        if name not in match.knocked_out
    )
    total = None if match.finished else max(totals, default=None)
    return None if total is not None and match.out_at and total >= match.out_at else total


def bought_back(match: Match, player: str) -> Match:
    if match.finished or player not in match.knocked_out:
        raise Refusal("only a player who is knocked out can buy back in, and only while the match goes on")
    if (total := buy_in_total(match)) is None:
        raise Refusal(f"buying back in would put {player} on {match.out_at} or more, which is out")
    return replace(match, buy_ins=(*match.buy_ins, BuyIn(player, len(match.sheet), total, match.out_at)))


def with_buy_ins_redone(before: Match, after: Match, row: int) -> Match:
    """Price each buy-in after `row` again, now that the row has changed.

    One that has become needless lapses, and holds again if the player turns out to have been out after all.
    """
    every = sorted((*after.buy_ins, *after.lapsed_buy_ins), key=lambda each: (each.rows, each.player))
    earlier = (
        tuple(each for each in some if each.rows <= row) for some in (after.buy_ins, after.lapsed_buy_ins)
    )
    redone = replace(after, buy_ins=next(earlier), lapsed_buy_ins=next(earlier))
    for each in (each for each in every if each.rows > row):
        if each.out_at is None:  # format 3 did not store it
            was = before.running_totals[each.rows][each.player]
            each = replace(each, out_at=min(was, before.out_at or was))
        if redone.running_totals[each.rows][each.player] < (each.out_at or 0):
            redone = replace(redone, lapsed_buy_ins=(*redone.lapsed_buy_ins, each))
        else:
            redone = with_buy_in_repriced(redone, each)
    return redone


def with_buy_in_repriced(match: Match, buy_in: BuyIn) -> Match:
    """Add a buy-in at the price of its time. Its player has played on, so the price never puts them out."""
    then = match.sheet[buy_in.rows] if buy_in.rows < len(match.sheet) else match
    totals, out = match.running_totals[buy_in.rows], match.knocked_out_by(buy_in.rows)
    returned = {each.player for each in match.buy_ins if each.rows == buy_in.rows}
    if playing := [totals[name] for name in then.players if name not in (*out, *returned, buy_in.player)]:
        room = max(0, (buy_in.out_at or 0) - 1 - max(playing))
        buy_in = replace(buy_in, total=max(playing) + min(then.hand.rules.buy_in_points, room))
    return replace(match, buy_ins=(*match.buy_ins, buy_in))
