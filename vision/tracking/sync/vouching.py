"""The doubts about who went out, the double and the count. `naming.py` has those about the seats."""

from collections.abc import Callable, Iterator, Sequence

from scorekeeper.rules.cards import Card
from scorekeeper.rules.deal import cards_dealt
from scorekeeper.rules.events import DrawnFrom
from vision.tracking.doubts import About, Cause, ScoreDoubt
from vision.tracking.showdown.count import Count
from vision.tracking.table.events import Laid, Pushed, TableEvent
from vision.tracking.turns.hypothesis import Hypothesis
from vision.tracking.turns.steps import Flaw, Step, TurnDraft
from vision.tracking.turns.withdrawals import is_missing

_OF_ANY_TURN = {
    Flaw.MISCOUNTED: ScoreDoubt(About.CARDS_MISSING, "a player played more cards than they held"),
    Flaw.UNWATCHED: ScoreDoubt(About.CARDS_MISSING, "cards were played in an outage", Cause.AWAY),
    Flaw.CROWDED: ScoreDoubt(About.CARDS_MISSING, "a turn's cards were taken as they lay", Cause.CROWDED),
    Flaw.WRONG_STARTER: ScoreDoubt(About.SEATS, "the player on the dealer's left did not start"),
    Flaw.SEATS_UNSEEN: ScoreDoubt(About.SEATS, "the first turns fell in an outage", Cause.AWAY),
}
_OF_THE_LAST_TURN = _OF_ANY_TURN | {
    Flaw.MISCOUNTED: ScoreDoubt(About.WINNER, "the winner's cards do not add up"),
}


def turn_doubts(step: Step) -> list[ScoreDoubt]:
    """They are stored with the turn's entry, so that correcting it clears them."""
    doubts = _OF_ANY_TURN if step.deal.winner is None else _OF_THE_LAST_TURN
    return [doubts[flaw] for flaw in step.flaws if flaw in doubts]


def winner_doubts(best: Hypothesis, rivals: Sequence[Hypothesis]) -> Iterator[ScoreDoubt]:
    last = best.last_turn
    if any(rival.deal.winner != best.deal.winner for rival in rivals):
        yield ScoreDoubt(About.WINNER, "a close hypothesis has another winner")
    if last and not (best.steps[-1].play.tabled or last.guessed or best.ends_by_knocking):
        yield ScoreDoubt(About.WINNER, "the winner tabled no card in the last turn")
    lost = [n for n, step in enumerate(reversed(best.steps)) if step.lost_the_turn]
    if len(lost) > 2 or (lost and lost[0] < best.deal.seats):
        yield ScoreDoubt(About.WINNER, "the order of the turns was lost near the end, or again and again")


def double_doubts(
    best: Hypothesis, rivals: Sequence[Hypothesis], events: Sequence[TableEvent]
) -> Iterator[ScoreDoubt]:
    last, seat = best.last_turn, best.deal.winner
    if last is None or seat is None or best.start.has_tabled[seat] or best.ends_by_knocking:
        return
    if any(rival.deal.winner == seat and rival.deal.rummy != best.deal.rummy for rival in rivals):
        yield ScoreDoubt(About.DOUBLE, "a close hypothesis differs on it")
    flaws, turns = best.steps[-1].flaws, best.turns
    if best.deal.rummy:
        own = [draft.closed or 0.0 for draft, _ in turns[:-1] if draft.seat == seat]
        if own and any(not card.sides and card.hidden_since < own[-1] for card in last.laid):
            yield ScoreDoubt(About.DOUBLE, "some of the winner's cards may have lain hidden for a round")
        if Flaw.MISCOUNTED in flaws:
            yield ScoreDoubt(About.DOUBLE, "the winner may have laid cards unseen")
        if any(Flaw.ROUND_UNWATCHED in step.flaws for step in best.steps):
            yield ScoreDoubt(About.DOUBLE, "the winner may have had two turns in an outage", Cause.AWAY)
        return
    first = next(n for n, (draft, step) in enumerate(turns) if draft.seat == seat and step.play.tabled)
    between = sum(draft.discard_was_watched for draft, _ in turns[first:-1])
    if between + (last.drew is not DrawnFrom.UNSEEN) < 2:
        yield ScoreDoubt(About.DOUBLE, "too little was seen between the winner's first cards and the last")
    elif best.steps[-1].play.tabled + last.discarded >= cards_dealt(best.deal.seats, best.deal.rules):
        if Flaw.MISCOUNTED in flaws:
            yield ScoreDoubt(About.DOUBLE, "the last turn has nearly a whole hand")
    elif any(is_missing(meld.cards, best) for meld in best.deal.melds if meld.owner == seat):
        yield ScoreDoubt(About.DOUBLE, "the winner's meld may have been taken back")
    elif _were_laid_again(
        [card for draft, _ in turns[:-1] if draft.seat == seat for card in draft.laid], last, events
    ):
        yield ScoreDoubt(About.DOUBLE, "most of the winner's earlier cards came again in the last turn")


def _were_laid_again(cards: Sequence[Laid], turn: TurnDraft, events: Sequence[TableEvent]) -> bool:
    """A meld that was picked up unseen, and is laid again, looks like one that is pushed across."""
    names: set[Card] = set()
    for event in (each for each in events if turn.opened <= each.seconds <= (turn.closed or 0.0)):
        names |= event.cards.names if isinstance(event, Pushed) else set()
        names |= {event.card} if isinstance(event, Laid) else set()
    return sum(card.card in names for card in cards) > len(cards) / 2


def number_doubts(
    count: Count, rivals: Sequence[Count], wild_card_stayed: Callable[[Laid], bool]
) -> Iterator[ScoreDoubt]:
    """Why a count may be wrong though it has as many cards as the losers should hold."""
    best = count.hypothesis
    if any(
        rival.hypothesis.deal.winner == best.deal.winner and rival.score != count.score for rival in rivals
    ):
        yield ScoreDoubt(About.CARDS_MISSING, "a close hypothesis counts other cards")
    if any(is_missing(meld.cards, best) for meld in best.deal.melds):
        yield ScoreDoubt(About.CARDS_MISSING, "a meld left the table before the hand was over")
    if not all(map(wild_card_stayed, _swappable_lay_offs(best))):
        yield ScoreDoubt(About.CARDS_MISSING, "a lay-off may have been a swap for a wild card")


def _swappable_lay_offs(hypothesis: Hypothesis) -> Iterator[Laid]:
    """The cards that were laid off on a meld whose wild card they could have been swapped for."""
    rules = hypothesis.deal.rules
    deals = (hypothesis.start, *(step.deal for step in hypothesis.steps))
    for before, step in zip(deals, hypothesis.steps, strict=False):
        if rules.swap_wilds and isinstance(step.cause, TurnDraft):
            unswapped = set(range(len(before.melds))) - {swap.meld for swap in step.play.swaps}
            onto_old = (each for each in step.play.lay_offs if each.meld in unswapped)
            cards = {each.card for each in onto_old if before.melds[each.meld].swapping(each.card, rules)}
            yield from (event for event in step.cause.laid if event.card in cards)
