"""How a finished match came out: everyone's place, and its best hand."""

from dataclasses import dataclass

from scorekeeper.match.match import Match


@dataclass(frozen=True)
class Placing:
    """Players who are level share a `place`."""

    place: int
    name: str
    total: int


@dataclass(frozen=True)
class BestHand:
    """`number` counts the hands that were not void, from 1."""

    number: int
    player: str
    points: int
    charged: bool
    """The points are what the other players were charged, and not what the player scored."""


def placings(match: Match) -> list[Placing]:
    """The winners first, and leavers last. Of two who were knocked out, the one who lasted is ahead."""
    winners, out, played = match.winners, match.knocked_out, match.played_totals

    def behind(name: str) -> tuple[bool, bool, bool, int, int]:
        rows = (number for number, row in enumerate(match.sheet) if name in row.players)
        lasted = max(rows, default=0) if name in out else 0
        left = name not in (*match.players, *out)
        return (
            name not in winners,
            left,
            name in out,
            -lasted,
            played[name] * (1 if match.lowest_wins else -1),
        )

    ranks, totals = {name: behind(name) for name in played if winners}, match.totals
    order = sorted(ranks.values())
    placed = (Placing(1 + order.index(rank), name, totals[name]) for name, rank in ranks.items())
    return sorted(placed, key=lambda each: each.place)


def best_hand(match: Match) -> BestHand | None:
    """The one that scored most for its winner or, where points count against, cost the others most."""
    scored, hands = (row for row in match.sheet if row.result.winner is not None), []
    for number, row in enumerate(scored, 1):
        for name in filter(row.result.won_by, row.players):
            own = row.scores[name]
            points = sum(row.scores.values()) - own if match.lowest_wins else own
            hands += [BestHand(number, name, points, match.lowest_wins)] if points > 0 else []
    return max(hands, key=lambda hand: hand.points, default=None)
