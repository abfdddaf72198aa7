"""What the camera may do once the players have ended a hand: fill in the turns before, ask, and warn."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from scorekeeper.match.hand import Author, Entry, Hand
from scorekeeper.match.repairs import NO_DOUBLE
from scorekeeper.rules.cards import Card, without, written
from scorekeeper.rules.count import Counted
from scorekeeper.rules.deal import after
from scorekeeper.rules.events import Resync, Scored, Turn
from scorekeeper.rules.outcomes import card_points
from scorekeeper.rules.referee import contradiction
from vision.tracking.doubts import Doubt
from vision.tracking.report import Choice, Question
from vision.tracking.showdown.counting import count_by_seat, count_of
from vision.tracking.turns.hypothesis import Hypothesis
from vision.tracking.turns.steps import Step, TurnDraft

_ADD, _LEAVE = "add", "leave"


def led_up_to_ending(hypothesis: Hypothesis) -> Hypothesis:
    """A hypothesis that the players have ended, without what it only supposes to make their word come true."""
    steps = list(hypothesis.steps)
    while steps and (isinstance(steps[-1].cause, Resync) or _is_supposed(steps[-1])):
        steps.pop()
    if steps and isinstance(turn := steps[-1].events[-1], Turn) and len(steps[-1].events) > 1:
        deal = steps[-2].deal if len(steps) > 1 else hypothesis.start
        if not contradiction(deal, turn):
            doubts = tuple(doubt for doubt in steps[-1].doubts if doubt is not Doubt.MISCOUNTED)
            steps[-1] = replace(steps[-1], events=(turn,), deal=after(deal, turn), doubts=doubts)
    return replace(hypothesis, steps=tuple(steps))


def _is_supposed(step: Step) -> bool:
    draft = step.cause
    return isinstance(draft, TurnDraft) and bool(draft.goes_out) and not (draft.laid or draft.discard)


def double_entry(told: Hypothesis, hand: Hand, said: tuple[Entry, ...]) -> Iterator[Entry]:
    """The double, if the players named the winner before the turn that `told` shows to be a rummy."""
    last = said[-1].event if said else None
    if not isinstance(last, Scored) or last.rummy or NO_DOUBLE in hand.pins:
        return
    if told.deal.rummy and told.deal.winner == last.winner:
        yield Entry(replace(last, rummy=True), Author.CAMERA, said[-1].at_seconds)


def ending_doubts(hypothesis: Hypothesis, hand: Hand, answers: Mapping[str, str]) -> Iterator[Doubt]:
    """Those that the record alone does not show."""
    count, last = count_of(hypothesis), hypothesis.last_turn
    if hypothesis.deal.rummy and not hand.deal.rummy and last and last.laid:
        yield Doubt.PERHAPS_RUMMY
    if any(each.names[0] in hand.deal.count.cards for each in count.doubtful):
        yield Doubt.DOUBTFUL_CARD
    if not hand.count_is_tapped:
        by_tally = led_up_to_ending(hypothesis).deal.winner == hand.deal.winner
        if not by_tally and len(count.cards) != sum(hypothesis.deal.held):
            yield Doubt.ODD_COUNT
    elif hand.deal.declared and left_out_question(hypothesis, hand, answers):
        yield Doubt.CARDS_LEFT_OUT


def left_out_question(hypothesis: Hypothesis, hand: Hand, answers: Mapping[str, str]) -> Question | None:
    """Whether to add the cards that lie on the table, if the count may lack any."""
    outcome, count = hand.outcome, hand.deal.count
    if (
        outcome is None
        or not hypothesis.is_out
        or len(count.numbers) == hand.seats - (not hypothesis.ends_by_knocking)
    ):
        return None
    if outcome.expected_cards is not None and len(count.cards) >= outcome.expected_cards:
        return None
    asked = {name for key in answers if key.startswith("add:") for name in key.removeprefix("add:").split()}
    known = hand.deal.all_melded.union(event.card for event in hypothesis.shown if event.weak)
    others = without(count_of(hypothesis).cards, [*count.cards, *_keyed_in(hypothesis, count)])
    cards = tuple(sorted(card for card in others if card not in known and str(card) not in asked))
    if not cards:
        return None
    them = "it" if len(cards) == 1 else "them"
    return Question(
        f"add:{written(cards)}",
        f"The camera also sees {written(cards)}. Add {them} to your count?",
        (Choice(_LEAVE, f"Leave {them} out"), Choice(_ADD, f"Add {them}", adds=cards)),
    )


def _keyed_in(hypothesis: Hypothesis, count: Counted) -> Iterator[Card]:
    """The laid-out cards of the players who gave a number, unless they come to more than it."""
    for seat, number in count.numbers:
        cards = count_by_seat(hypothesis).cards_of(seat)
        if sum(card_points(card, hypothesis.deal.rules) for card in cards) <= number:
            yield from cards
