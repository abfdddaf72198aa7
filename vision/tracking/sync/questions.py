"""What to ask the players, when the likely hypotheses differ in a way that matters.

| Key | Question | Choices |
|---|---|---|
| `card:<card>:<other>` | Which card this is | two to six names |
| `card:<card>:<other>:twin` | The same, for the second card of one name | two to six names |
| `who:<card>:<seconds>` | Who made the discard seen at that time | seat numbers |
| `out:<seconds>` | Who went out at about that time | seat numbers, and `nobody` |
| `laid:<cards>` | Who laid these while the camera was away | seat numbers |
| `whose:<id>` | Whose the laid-out card with this id is, and those that came with it | seat numbers |
| `again:<seconds>` | Whether the cards of what was undone then are in play. It is in `offers` | `yes`, `no` |
| `add:<cards>` | Whether these belong in the players' own count. It is in `players_ending` | `leave`, `add` |
"""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from scorekeeper.match.hand import Hand
from scorekeeper.rules.cards import DECK, BadCard, Card, parse_cards, written
from scorekeeper.rules.games import game_of
from scorekeeper.rules.house_rules import HouseRules
from scorekeeper.rules.melds import meld_problem
from scorekeeper.rules.rulings import foul_key
from vision.tracking.doubts import Doubt
from vision.tracking.report import Choice, Question
from vision.tracking.showdown.counting import count_of
from vision.tracking.showdown.holders import Dispute
from vision.tracking.showdown.suspects import to_ask_about
from vision.tracking.table import tuning
from vision.tracking.table.events import CardId, Laid, Naming, NewTop
from vision.tracking.table.lookalikes import likeliest_first, misreading_nats
from vision.tracking.table.pins import card_question_key
from vision.tracking.turns import prices
from vision.tracking.turns.beam_search import discarder
from vision.tracking.turns.hypothesis import Hypothesis
from vision.tracking.turns.steps import TurnDraft

NOBODY = "nobody"

_LOOK_AGAIN_SECONDS = 1.5
_MOST_SPOKEN = 3


def next_question(
    hypotheses: list[Hypothesis], hand: Hand, answers: Mapping[str, str], quiet_seconds: float
) -> Question | None:
    """The most pressing question. `quiet_seconds` is how long the table has told nothing new."""
    if quiet_seconds < _LOOK_AGAIN_SECONDS:
        return None
    questions = _questions(hypotheses, answers, quiet_seconds)
    if hand.count_is_tapped:
        questions = (q for q in questions if q.choices[0].card in hand.deal.count.cards)
    return next((question for question in questions if question.key not in answers), None)


def named_owners(answers: Mapping[str, str]) -> dict[Card, int]:
    """The seat that the players named for each card that was laid unseen."""
    named: dict[Card, int] = {}
    for key, choice in answers.items():
        with suppress(BadCard, ValueError):
            if key.startswith("laid:"):
                named |= dict.fromkeys(parse_cards(key.removeprefix("laid:")), int(choice))
    return named


def named_holders(answers: Mapping[str, str]) -> tuple[tuple[CardId, int], ...]:
    """The seat that the players named for each laid-out card that they were asked about."""
    named = []
    for key, choice in answers.items():
        with suppress(ValueError):
            if key.startswith("whose:"):
                named.append((int(key.removeprefix("whose:")), int(choice)))
    return tuple(named)


def seats_question(hypothesis: Hypothesis) -> Question | None:
    """Who made the latest discard, of everyone at the table. The answer settles who sits where."""
    last = hypothesis.last_turn
    if last is None or last.discard is None or last.closed is None or last.closed == last.opened:
        return None
    return _who_discarded(last.discard, last.closed, range(hypothesis.deal.seats))


def named_discarders(answers: Mapping[str, str]) -> dict[float, int]:
    """The seat that the players named for the discard seen at each time."""
    named = {}
    for key, choice in answers.items():
        try:
            if key.startswith("who:"):
                named[float(key.rpartition(":")[2])] = int(choice)
        except ValueError:
            continue
    return named


def ending_key(hypothesis: Hypothesis) -> str | None:
    """The key of the question whether this hypothesis's ending is true."""
    last = hypothesis.last_turn
    return f"out:{last.opened!r}" if hypothesis.is_out and last else None


def _questions(
    hypotheses: list[Hypothesis], answers: Mapping[str, str], quiet_seconds: float
) -> Iterator[Question]:
    best = hypotheses[0]
    rivals = [hypothesis for hypothesis in hypotheses[1:] if hypothesis.cost < best.cost + prices.CLOSE_CALL]
    drafts = [step.cause for step in best.steps if isinstance(step.cause, TurnDraft)]
    for draft in (*drafts, *filter(None, [best.open])):
        for cards in draft.guessed:
            seats = [(draft.seat + later) % best.deal.seats for later in range(best.deal.seats)]
            text = f"Who laid {written(cards)} while the camera was away?"
            yield Question(
                f"laid:{written(cards)}", text, tuple(Choice(str(seat), seat=seat) for seat in seats)
            )
    # While cards are still being laid out, they may yet tell whose they are and who knocked.
    laid_out = len(best.shown) >= sum(best.deal.held) or quiet_seconds >= tuning.ASK_AFTER_SECONDS
    if not best.called and (laid_out or not best.ends_by_knocking) and (key := ending_key(best)):
        others = {
            s.deal.winner for s in hypotheses if s.is_out and s.cost < best.cost + prices.CLEAR_LEAD
        } - {best.deal.winner}
        if best.shown and (others or Doubt.MISCOUNTED in best.steps[-1].doubts):
            winners = [Choice(str(seat), seat=seat) for seat in [best.deal.winner, *others][:2]]
            ender = game_of(best.deal.rules).end_of_hand(best.deal.rules).ender
            assert ender
            yield Question(key, f"Who {ender.did}?", (*winners, Choice(NOBODY, "Nobody yet")))
    if best.is_out:
        told = {event.card for event in best.shown if event.naming is Naming.TOLD}
        count = count_of(best)
        for each in to_ask_about(best.deal, count):
            question = _which_card(each.event, each.names)
            yield replace(question, key=f"{question.key}:twin") if each.event.card in told else question
        if laid_out:
            yield from map(_whose, count.disputed)
    turns = [(step.cause, step.play) for step in best.steps if isinstance(step.cause, TurnDraft)]
    for draft, play in [(best.open, best.play), *turns[-2:]] if best.open else turns[-2:]:
        for read, taken, nats in play.renamed:
            if nats >= prices.BENT_NAME:
                yield _which_card(next(event for event in draft.laid if event.card == read), (taken, read))
    for draft, play in turns:
        for group in (each for each in play.illegal if foul_key(draft.seat, each) not in answers):
            yield from _misread_in(group, draft, best)
    last = best.last_turn
    if (
        last
        and last.discard
        and last.closed
        and last.closed != last.opened
        and quiet_seconds >= tuning.ASK_AFTER_SECONDS
        and not best.is_out
    ):
        named = dict.fromkeys(discarder(hypothesis, last.closed) for hypothesis in (best, *rivals))
        seats = [seat for seat in named if seat is not None]
        if len(seats) > 1:
            yield _who_discarded(last.discard, last.closed, seats[:3])


def _misread_in(group: tuple[Card, ...], draft: TurnDraft, hypothesis: Hypothesis) -> Iterator[Question]:
    """An illegal meld that the whole table has let lie is more likely a misreading than a foul."""
    deal = hypothesis.deal
    elsewhere, asked = deal.all_melded | deal.all_buried, []
    for event in (event for event in draft.laid if event.card in group and event.naming is not Naming.TOLD):
        if fitting := [card for card in _mending(group, event.card, deal.rules) if card not in elsewhere]:
            asked.append(
                (misreading_nats(fitting[0], event.card), _which_card(event, (event.card, *fitting[:2])))
            )
    return (question for _, question in sorted(asked, key=lambda each: each[0]))


@lru_cache(maxsize=64)
def _mending(group: tuple[Card, ...], card: Card, rules: HouseRules) -> list[Card]:
    """The cards that would make a meld of this group, in place of one of its own."""
    rest = [other for other in group if other != card]
    return likeliest_first(card, (other for other in DECK if not meld_problem([*rest, other], rules)))


def _who_discarded(card: Card, seconds: float, seats: Iterable[int]) -> Question:
    choices = tuple(Choice(str(seat), seat=seat) for seat in seats)
    return Question(f"who:{card}:{seconds!r}", f"Who discarded the {card.spoken}?", choices, card)


def _whose(dispute: Dispute) -> Question:
    first = dispute.events[0]
    text = f"Whose {'is' if len(dispute.cards) == 1 else 'are'} {written(sorted(dispute.cards))}?"
    choices = tuple(Choice(str(seat), seat=seat) for seat in dispute.seats)
    return Question(f"whose:{first.card_id}", text, choices, first.card, first.card_id)


def _which_card(event: Laid | NewTop, names: tuple[Card, ...]) -> Question:
    choices = tuple(Choice(str(name), name.spoken, card=name) for name in names)
    text = f"Is this the {' or the '.join(choice.label for choice in choices)}?"
    key = card_question_key(event.card, next(name for name in names if name != event.card))
    return Question(
        key, text if len(names) <= _MOST_SPOKEN else "Which card is this?", choices, event.card, event.card_id
    )
