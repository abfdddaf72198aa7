"""What the camera may do once the players have ended a hand: fill in the turns before, ask, and warn."""

from collections.abc import Iterator
from dataclasses import replace

from scorekeeper.match.hand import Author, Entry, Hand
from scorekeeper.match.repairs import NO_DOUBLE
from scorekeeper.rules.cards import Card, without, written
from scorekeeper.rules.count import Counted
from scorekeeper.rules.deal import after
from scorekeeper.rules.events import Resync, Scored, Turn
from scorekeeper.rules.outcomes import card_points
from scorekeeper.rules.referee import contradiction
from vision.tracking.answers import Answers, Topic
from vision.tracking.doubts import About, ScoreDoubt
from vision.tracking.report import Choice, Question
from vision.tracking.showdown.count import Count
from vision.tracking.turns.hypothesis import Hypothesis
from vision.tracking.turns.steps import Flaw, Step, TurnDraft

_ADD, _LEAVE = "add", "leave"


def led_up_to_ending(hypothesis: Hypothesis) -> Hypothesis:
    """Drop the steps that were only supposed to make the players' ending come true."""
    steps = list(hypothesis.steps)
    while steps and (isinstance(steps[-1].cause, Resync) or _is_supposed(steps[-1])):
        steps.pop()
    if steps and isinstance(turn := steps[-1].events[-1], Turn) and len(steps[-1].events) > 1:
        deal = steps[-2].deal if len(steps) > 1 else hypothesis.start
        if not contradiction(deal, turn):
            flaws = tuple(flaw for flaw in steps[-1].flaws if flaw is not Flaw.MISCOUNTED)
            steps[-1] = replace(steps[-1], events=(turn,), deal=after(deal, turn), flaws=flaws)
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


def ending_doubts(count: Count, hand: Hand, answers: Answers) -> Iterator[ScoreDoubt]:
    """Yield the doubts that remain when the players have ended the hand."""
    hypothesis, last = count.hypothesis, count.hypothesis.last_turn
    if hypothesis.deal.rummy and not hand.deal.rummy and last and last.laid:
        yield ScoreDoubt(About.DOUBLE, "the winner was seen to lay nothing before the last turn")
    if any(dispute.event.card in hand.deal.count.cards for dispute in count.disputes):
        yield ScoreDoubt(About.CARD, "a card of the players' count is in dispute")
    if not hand.count_is_tapped:
        by_tally = led_up_to_ending(hypothesis).deal.winner == hand.deal.winner
        if not by_tally and len(count.cards) != sum(hypothesis.deal.held):
            yield ScoreDoubt(About.CARDS_MISSING, "the count is not as large as the losers' hands")
    elif hand.deal.declared and left_out_question(count, hand, answers):
        yield ScoreDoubt(About.CARDS_MISSING, "cards lie on the table that are not in the players' count")


def left_out_question(count: Count, hand: Hand, answers: Answers) -> Question | None:
    """Whether to add the cards that lie on the table, if the players' count may lack any."""
    outcome, theirs = hand.outcome, hand.deal.count
    if outcome is None or len(theirs.numbers) == hand.seats - (not count.hypothesis.ends_by_knocking):
        return None
    if outcome.expected_cards is not None and len(theirs.cards) >= outcome.expected_cards:
        return None
    known = hand.deal.all_melded.union(count.weak_cards, answers.offered)
    others = without(count.cards, [*theirs.cards, *_keyed_in(count, theirs)])
    cards = tuple(sorted(card for card in others if card not in known))
    if not cards:
        return None
    them = "it" if len(cards) == 1 else "them"
    return Question(
        Topic.LEFT_OUT.key(written(cards)),
        f"The camera also sees {written(cards)}. Add {them} to your count?",
        (Choice(_LEAVE, f"Leave {them} out"), Choice(_ADD, f"Add {them}", adds=cards)),
    )


def _keyed_in(count: Count, theirs: Counted) -> Iterator[Card]:
    """The laid-out cards of the players who gave a number, unless they come to more than it."""
    for seat, number in theirs.numbers:
        cards = count.counted.cards_of(seat)
        if sum(card_points(card, count.hypothesis.deal.rules) for card in cards) <= number:
            yield from cards
