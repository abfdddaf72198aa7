"""How a hand was scored, written out for people."""

from collections.abc import Iterable, Iterator, Sequence

from scorekeeper.rules.cards import written
from scorekeeper.rules.deal import Deal
from scorekeeper.rules.games import game_of
from scorekeeper.rules.outcomes import Outcome, Role, ScoredGroup

_COUNTED = Role.DEADWOOD, Role.TABLED, Role.HELD


def groups_text(groups: Iterable[ScoredGroup]) -> str:
    return "; ".join(
        f"{group.role} {written(group.cards)}" + (f" ({sum(group.points)})" if group.role in _COUNTED else "")
        for group in groups
    )


def outcome_lines(deal: Deal, outcome: Outcome, players: Sequence[str]) -> Iterator[str]:
    ender, winner = game_of(deal.rules).end_of_hand(deal.rules).ender, players[outcome.winner]
    if not (outcome.scores or outcome.arrangement or outcome.ending or outcome.verdicts):
        double = f" ({outcome.subtotal} x 2 for a rummy)" if outcome.rummy else ""
        added_up = f"{sum(points for _, points in deal.count.numbers)} points" if deal.count.numbers else ""
        counted = " and ".join(filter(None, (written(deal.count.cards), added_up))) or "no cards"
        yield f"{winner} {ender.does if ender else 'wins'} and scores {outcome.points}{double} for {counted}"
        return
    if ender and deal.winner is not None:
        yield f"{players[deal.winner]} {ender.does}{' with a rummy' if outcome.rummy else ''}"
    verdicts = {each.seat: each.words for each in outcome.verdicts}
    for seat, name in enumerate(players):
        groups = groups_text(group for group in outcome.arrangement if group.seat == seat)
        if shown := ": ".join(
            filter(None, (groups or written(deal.count.cards_of(seat)), verdicts.get(seat)))
        ):
            yield f"{name}: {shown}"
    if outcome.scores:
        yield "Scores: " + ", ".join(f"{name} {outcome.score_of(seat)}" for seat, name in enumerate(players))
    elif outcome.ending:
        yield f"{winner} scores {outcome.points} ({outcome.reckoning})"
    else:
        yield f"{winner} scores {outcome.points}"
