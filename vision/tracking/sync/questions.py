"""What to ask the players, when the likely hypotheses or counts differ in a way that matters."""

from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from typing import assert_never

from scorekeeper.rules.cards import DECK, Card, written
from scorekeeper.rules.games import game_of
from scorekeeper.rules.house_rules import HouseRules
from scorekeeper.rules.melds import meld_problem
from scorekeeper.rules.rulings import foul_key
from vision.tracking.answers import NO, NOBODY, YES, Answers, Topic
from vision.tracking.doubts import About
from vision.tracking.report import Choice, Question
from vision.tracking.showdown.count import Count, Dispute, WhetherHeld, WhichCard, WhoseCards
from vision.tracking.table.events import Laid, NameSource, NewTop
from vision.tracking.table.lookalikes import likeliest_first, misreading_nats
from vision.tracking.turns import prices
from vision.tracking.turns.hypothesis import Hypothesis
from vision.tracking.turns.steps import TurnDraft

_MOST_SPOKEN = 3
"""A question spells out no more names than this."""

_BENT_NAME_NATS = 2.5
"""A meld that is legal only by a name this much less likely than the best is asked about."""


def questions(
    hypotheses: list[Hypothesis], count: Count | None, doubts: Collection[About], answers: Answers, idle: bool
) -> Iterator[Question]:
    """The most pressing comes first. If the table is `idle`, nothing more is going to settle it."""
    best = hypotheses[0]
    for draft in filter(None, [*(draft for draft, _ in best.turns), best.open]):
        for cards in draft.guessed:
            seats = ((draft.seat + later) % best.deal.seats for later in range(best.deal.seats))
            text = f"Who laid {written(cards)} while the camera was away?"
            yield Question(Topic.LAID_UNSEEN.key(written(cards)), text, _seats(seats))
    # While cards are still being laid out, they may yet tell what the others are and who went out.
    if count and best.shown and (count.is_whole or idle):
        if not best.called:
            yield from _about_the_ending(hypotheses, doubts)
        yield from (_about_the_count(dispute, answers) for dispute in count.disputes)
    turns = [(draft, step.play) for draft, step in best.turns]
    for draft, play in [(best.open, best.play), *turns[-2:]] if best.open else turns[-2:]:
        for read, taken, _ in (each for each in play.renamed if each[2] >= _BENT_NAME_NATS):
            yield _which_card(next(event for event in draft.laid if event.card == read), (taken, read))
    for draft, play in turns:
        for group in (each for each in play.illegal if foul_key(draft.seat, each) not in answers):
            yield from _misread_in(group, draft, best)
    last = best.last_turn
    if idle and last and _is_known_by_its_discard(last, best) and not best.is_out:
        close = (each for each in hypotheses if each.cost < best.cost + prices.CLOSE_CALL)
        named = dict.fromkeys(each.seat_of_turn(last.closed) for each in close)
        if len(seats_named := [seat for seat in named if seat is not None]) > 1:
            yield _whose_turn(best, last, seats_named[:_MOST_SPOKEN])


def seats_question(best: Hypothesis) -> Question | None:
    """Whose the latest turn was, of everyone at the table. The answer settles who sits where."""
    last = best.last_turn
    watched = last and (_is_known_by_its_discard(last, best) or (best.is_out and last.closed != last.opened))
    return _whose_turn(best, last, range(best.deal.seats)) if last and watched else None


def _is_known_by_its_discard(turn: TurnDraft, best: Hypothesis) -> bool:
    """Of a card that has been discarded twice, the players might answer for the other time."""
    return turn.discard_was_watched and sum(draft.discard == turn.discard for draft, _ in best.turns) == 1


def winner_key(hypothesis: Hypothesis) -> str:
    last = hypothesis.last_turn
    return Topic.WINNER.key(last.opened if last and hypothesis.is_out else None)


def _about_the_ending(hypotheses: list[Hypothesis], doubts: Collection[About]) -> Iterator[Question]:
    best = hypotheses[0]
    if About.WINNER in doubts:
        winners = dict.fromkeys(each.deal.winner for each in hypotheses)
        seats = [seat for seat in winners if seat is not None][:_MOST_SPOKEN]
        yield Question(winner_key(best), _who_went_out(best), (*_seats(seats), Choice(NOBODY, "Nobody yet")))
    if About.DOUBLE in doubts:
        choices = Choice(NO, "No, they had laid cards before"), Choice(YES, "Yes, double the points")
        text = "Was that a rummy, with every card laid in one turn?"
        yield Question(Topic.DOUBLE.key(best.deal.winner), text, choices[:: -1 if best.deal.rummy else 1])


def _about_the_count(dispute: Dispute, answers: Answers) -> Question:
    event = dispute.event
    match dispute:
        case WhichCard(_, names):
            twins = sum(misread.seen == event.card for misread in answers.misreadings.values())
            return _which_card(event, names, *[twins] * bool(twins))
        case WhetherHeld(_, is_counted):
            text = f"Was this {event.card.spoken} left in somebody's hand?"
            choices = (Choice(NO, "No, leave it out"), Choice(YES, "Yes, count it"))[
                :: -1 if is_counted else 1
            ]
            return Question(Topic.HELD.key(event.card_id), text, choices, event.card, event.card_id)
        case WhoseCards(_, cards, seats):
            text = f"Whose {'is' if len(cards) == 1 else 'are'} {written(cards)}?"
            return Question(Topic.OWNER.key(event.card_id), text, _seats(seats), event.card, event.card_id)
        case _:
            assert_never(dispute)


def _misread_in(group: tuple[Card, ...], draft: TurnDraft, hypothesis: Hypothesis) -> Iterator[Question]:
    """An illegal meld that the whole table has let lie is more likely a misreading than a foul."""
    deal = hypothesis.deal
    elsewhere, asked = deal.all_melded | deal.all_buried, []
    for event in (each for each in draft.laid if each.card in group and each.naming is not NameSource.TOLD):
        if fitting := [card for card in _mending(group, event.card, deal.rules) if card not in elsewhere]:
            question = _which_card(event, (event.card, *fitting[: _MOST_SPOKEN - 1]))
            asked.append((misreading_nats(fitting[0], event.card), question))
    return (question for _, question in sorted(asked, key=lambda each: each[0]))


@lru_cache(maxsize=64)
def _mending(group: tuple[Card, ...], card: Card, rules: HouseRules) -> list[Card]:
    """The cards that would make a meld of this group, in place of one of its own."""
    rest = [other for other in group if other != card]
    return likeliest_first(card, (other for other in DECK if not meld_problem([*rest, other], rules)))


def _seats(seats: Iterable[int]) -> tuple[Choice, ...]:
    return tuple(Choice(str(seat), seat=seat) for seat in seats)


def _who_went_out(hypothesis: Hypothesis) -> str:
    rules = hypothesis.deal.rules
    ender = game_of(rules).end_of_hand(rules).ender
    assert ender
    return f"Who {ender.did}?"


def _whose_turn(best: Hypothesis, turn: TurnDraft, seats: Iterable[int]) -> Question:
    card = None if best.is_out else turn.discard
    text = f"Who discarded the {card.spoken}?" if card else _who_went_out(best)
    return Question(Topic.TURN.key(card or "", turn.closed), text, _seats(seats), card)


def _which_card(event: Laid | NewTop, names: tuple[Card, ...], *apart: int) -> Question:
    """`apart` tells the key from those of other cards that were read alike."""
    choices = tuple(Choice(str(name), name.spoken, card=name) for name in names)
    spelled = f"Is this the {' or the '.join(choice.label for choice in choices)}?"
    key = Topic.CARD.key(event.card, next(name for name in names if name != event.card), *apart)
    text = spelled if len(names) <= _MOST_SPOKEN else "Which card is this?"
    return Question(key, text, choices, event.card, event.card_id)
