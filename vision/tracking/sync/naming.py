"""Which name sits on which side of the table.

The turns are followed by side. The names are one separate fact, known from a chosen dealer, an earlier hand
or a player's word. To mend them is to rotate them round the table.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from scorekeeper.match.hand import Author, Hand
from scorekeeper.match.repairs import deal_before
from scorekeeper.rules.events import DrawnFrom, Resync
from vision.tracking.answers import Answers
from vision.tracking.doubts import About, Cause, ScoreDoubt
from vision.tracking.sync.progress import Beginning
from vision.tracking.sync.tails import EditableTail, Rotation
from vision.tracking.table.events import Away, NewTop, TableEvent
from vision.tracking.turns import prices
from vision.tracking.turns.hypothesis import Hypothesis
from vision.tracking.turns.prices import COMMON, RARE, UNCOMMON

_SEATING_DISCARDS = 2
"""Until this many have been seen, turns that were missed can move every name one seat round the table."""


def after_a_word_on_the_turn(tail: EditableTail, hand: Hand, seats_known: bool) -> EditableTail:
    """If the players have just said whose turn it is, the camera had lost either the turn or the names.

    The next arms tell which.
    """
    last = tail.fixed[-1] if tail.fixed else None
    if not (last and last.by is Author.PLAYER and isinstance(last.event, Resync)) or last.event.turn is None:
        return tail
    slip = (last.event.turn - deal_before(hand, len(tail.fixed) - 1).turn) % hand.seats
    costs = {slip: UNCOMMON, 0: 0.0} if seats_known else {0: COMMON, slip: 0.0}
    dealers = ((by, (tail.dealer + by) % hand.seats) for by in range(hand.seats))
    rotations = tuple(Rotation(by, dealer, costs.get(by, RARE), ties_names=True) for by, dealer in dealers)
    return replace(tail, rotations=rotations)


def after_a_word_on_the_dealer(tail: EditableTail, hand: Hand, seats_known: bool) -> EditableTail:
    """The names were wrong, unless they are known from an earlier hand and the deal has passed oddly."""
    by, price = (hand.dealer - tail.dealer) % hand.seats, UNCOMMON if seats_known else -RARE
    rotations = Rotation(0, hand.dealer, max(0.0, -price)), Rotation(by, hand.dealer, max(0.0, price))
    return replace(tail, dealer=hand.dealer, dealer_seen=False, rotations=rotations)


def after_an_answer(
    tail: EditableTail, best: Hypothesis, slip: int, beginning: Beginning, hand: Hand
) -> EditableTail:
    """The players have named a turn's player, who sits `slip` seats on from the one that `best` has.

    It may have a turn too many or too few, so the rotations on either side are searched as well.
    """
    first = best.steps[0].cause if best.steps else None
    other_starter = first.turn if isinstance(first, Resync) and not tail.fixed else None
    dealer = tail.dealer if other_starter is None else other_starter - 1
    unknown = hand.dealer_is_a_guess or beginning.nameless or beginning.late
    price = RARE if beginning.seats_known else 0.0 if unknown else UNCOMMON
    turned = dict.fromkeys(by % hand.seats for by in (slip, 0, *((slip - 1, slip + 1) if unknown else ())))
    rotations = (Rotation(by, (dealer + by) % hand.seats, price * bool(by)) for by in turned)
    return replace(tail, rotations=tuple(rotations))


def is_decided(best: Hypothesis, rivals: Iterable[Hypothesis]) -> bool:
    """Whether the best of every other rotation is clearly dearer, or has come to the same names."""
    close = (rival for rival in rivals if rival.cost < best.cost + prices.CLEAR_LEAD)
    return all(best.seats.agree_with(rival.seats) for rival in close)


def are_tied_by_an_answer(answers: Answers, events: Sequence[TableEvent], best: Hypothesis) -> bool:
    """An answer about a discard ties a name to a side only if the arm that made it is from that name's seat.

    One about going out needs no arm, unless that turn was only found after an outage.
    """
    last = best.last_turn
    if best.is_out and last and last.closed in answers.turns and last.closed != last.opened:
        return True
    return any(cost < prices.WRONG_SIDE for cost in _costs_of_answers(answers, events, best))


def last_discard_shows_an_arm(events: Sequence[TableEvent], best: Hypothesis) -> bool:
    """If not, an answer about it would tie no name to a side, and the players would be asked twice.

    Until somebody has drawn from the stock, nothing is known to lie under the top. A card that is not seen
    to land on it may then be an old discard, which the arm has only uncovered.
    """
    closed = best.last_turn and best.last_turn.closed
    pile_grew = any(draft.drew is DrawnFrom.STOCK for draft, _ in best.turns)
    tops = (event for event in events if isinstance(event, NewTop) and event.seconds == closed)
    return any(top.sides and (top.on_old_top or pile_grew) for top in tops)


def answer_doubts(answers: Answers, events: Sequence[TableEvent], best: Hypothesis) -> Iterator[ScoreDoubt]:
    if any(cost >= prices.WRONG_SIDE for cost in _costs_of_answers(answers, events, best)):
        yield ScoreDoubt(About.SEATS, "the player who was named for a discard is seated away from its arm")


def _costs_of_answers(answers: Answers, events: Sequence[TableEvent], best: Hypothesis) -> list[float]:
    """For each discard whose player was named, the cost of crediting that seat with its arm."""
    said = answers.turns
    named = (event for event in events if isinstance(event, NewTop) and event.seconds in said)
    return [best.seats.cost(said[event.seconds], event.sides) for event in named if event.sides]


def seat_doubts(
    beginning: Beginning, tail: EditableTail, best: Hypothesis, events: Sequence[TableEvent], hand: Hand
) -> Iterator[ScoreDoubt]:
    """Those that a player's word about one turn settles."""
    first = best.turns[0][0] if best.turns else None
    # In Gin either player may take the upcard, so that turn does not show who is who.
    by_the_upcard = best.ends_by_knocking and first is not None and first.drew is not DrawnFrom.STOCK
    if tail.rotations:
        yield ScoreDoubt(About.SEATS, "the arms have not shown yet what the players' word means")
    elsewhere = best.seats.cost(tail.dealer, beginning.dealer_sides) >= prices.WRONG_SIDE
    if elsewhere and (by_the_upcard or not beginning.seats_known):
        yield ScoreDoubt(About.SEATS, "the upcard was not turned from the dealer's seat")
    if beginning.nameless:
        yield ScoreDoubt(About.SEATS, "the first deal was not seen", Cause.AWAY)
    if beginning.seats_known:
        return
    if hand.dealer_is_a_guess:
        yield ScoreDoubt(About.SEATS, "the first name deals by default", Cause.NO_DEALER)
    if beginning.late or _was_away_early(events):
        yield ScoreDoubt(About.SEATS, "the first turns may have been missed", Cause.AWAY)
    if any(step.lost_the_turn for step in best.steps[: 2 * hand.seats]):
        yield ScoreDoubt(About.SEATS, "the order of the turns was lost while the seats were being learned")
    started_plainly = first and (first.discard or first.laid) and not by_the_upcard
    if first and not tail.fixed and not (started_plainly and beginning.dealer_sides):
        yield ScoreDoubt(About.SEATS, "the first turn does not show who started")


def _was_away_early(events: Sequence[TableEvent]) -> bool:
    first = next((event for event in events if isinstance(event, Away) and not event.joined), None)
    if first is None:
        return False
    return (
        sum(isinstance(each, NewTop) and each.seconds <= first.since for each in events) < _SEATING_DISCARDS
    )
