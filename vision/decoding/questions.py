"""What to ask the players, when the likely stories differ in a way that matters.

| Key | Question | Choices |
|---|---|---|
| `card:<card>:<other>` | Which card this is | two to four names |
| `who:<card>:<seconds>` | Who made the discard seen at that time | seat numbers |
| `out:<seconds>` | Who went out at about that time | seat numbers, and `nobody` |
"""

from collections.abc import Iterable, Iterator, Mapping

from scorekeeper.cards import DECK, Card
from scorekeeper.melds import meld_problem
from vision.decoding import costs
from vision.decoding.counting import count_of
from vision.decoding.decoder import discarder
from vision.decoding.doubts import Doubt
from vision.decoding.story import Story
from vision.report import Choice, Question
from vision.table import tuning
from vision.table.pins import card_question_key

NOBODY = "nobody"

_LOOK_AGAIN_SECONDS = 1.5


def next_question(stories: list[Story], answers: Mapping[str, str], quiet_seconds: float) -> Question | None:
    """The most pressing question. `quiet_seconds` is how long the table has told nothing new."""
    if quiet_seconds < _LOOK_AGAIN_SECONDS:
        return None
    return next((q for q in _questions(stories, quiet_seconds) if q.key not in answers), None)


def seats_question(story: Story) -> Question | None:
    """Who made the latest discard, of everyone at the table. The answer settles who sits where."""
    last = story.last_turn
    if last is None or last.discard is None or last.closed is None:
        return None
    return _who_discarded(last.discard, last.closed, range(story.deal.seats))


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


def ending_key(story: Story) -> str | None:
    """The key of the question whether this story's ending is true."""
    last = story.last_turn
    return f"out:{last.opened!r}" if story.is_out and last else None


def _questions(stories: list[Story], quiet_seconds: float) -> Iterator[Question]:
    best = stories[0]
    rivals = [story for story in stories[1:] if story.cost < best.cost + costs.CLOSE_CALL]
    if key := ending_key(best):
        others = {s.deal.winner for s in stories if s.is_out and s.cost < best.cost + costs.CLEAR_LEAD} - {
            best.deal.winner
        }
        if best.shown and (others or Doubt.MISCOUNTED in best.steps[-1].doubts):
            winners = [Choice(str(seat), seat=seat) for seat in [best.deal.winner, *others][:2]]
            yield Question(key, "Who went out?", (*winners, Choice(NOBODY, "Nobody yet")))
    if best.is_out:
        yield from (_which_card(*names) for names in count_of(best).doubtful)
    for play in (best.play, *(step.play for step in best.steps[-2:])):
        yield from (_which_card(taken, read) for read, taken, nats in play.renamed if nats >= costs.BENT_NAME)
    for step in best.steps[-2:]:
        for group in step.play.illegal:
            yield from _misread_in(group, best)
    last = best.last_turn
    if (
        last
        and last.discard
        and last.closed
        and quiet_seconds >= tuning.ASK_AFTER_SECONDS
        and not best.is_out
    ):
        named = dict.fromkeys(discarder(story, last.closed) for story in (best, *rivals))
        seats = [seat for seat in named if seat is not None]
        if len(seats) > 1:
            yield _who_discarded(last.discard, last.closed, seats[:3])


def _misread_in(group: tuple[Card, ...], story: Story) -> Iterator[Question]:
    """An illegal meld that the whole table has let lie is more likely a misreading than a foul."""
    deal = story.deal
    elsewhere = deal.melded | deal.buried
    for card in group:
        rest = [other for other in group if other != card]
        alike = (other for other in DECK if other.rank == card.rank or other.suit == card.suit)
        fitting = [c for c in alike if c not in elsewhere and not meld_problem([*rest, c], deal.rules)]
        if fitting:
            yield _which_card(card, *fitting[:2])


def _who_discarded(card: Card, seconds: float, seats: Iterable[int]) -> Question:
    choices = tuple(Choice(str(seat), seat=seat) for seat in seats)
    return Question(f"who:{card}:{seconds!r}", f"Who discarded the {card.spoken}?", choices, card)


def _which_card(card: Card, *others: Card) -> Question:
    choices = tuple(Choice(str(each), each.spoken) for each in (card, *others))
    text = f"Is this the {' or the '.join(choice.label for choice in choices)}?"
    return Question(card_question_key(card, others[0]), text, choices, card)
