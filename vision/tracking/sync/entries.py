"""Writing the best hypothesis down as a hand's entries."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace

from scorekeeper.match.hand import Author, Entry, Hand
from scorekeeper.rules.events import DrawnFrom, Event, Scored, Turn
from vision.tracking.answers import Answers
from vision.tracking.doubts import About, ScoreDoubt, doubt_words
from vision.tracking.report import Amendment
from vision.tracking.showdown.count import Count
from vision.tracking.turns.hypothesis import Hypothesis
from vision.tracking.turns.steps import Step, TurnDraft


class TurnEntries:
    """Remembers when each turn was first shown as over, which later amendments do not move."""

    def __init__(self, shown: tuple[Entry, ...]) -> None:
        self._first_shown = {_identity(e.event, list(shown[:n])): e.at_seconds for n, e in enumerate(shown)}

    def rotate(self, by: int, seats: int) -> None:
        """The names have been moved round the table."""
        self._first_shown = {
            (seat if seat is None else (seat + by) % seats, rest): seconds
            for (seat, rest), seconds in self._first_shown.items()
        }

    def turns(
        self,
        hypothesis: Hypothesis,
        before: tuple[Entry, ...],
        of_steps: Sequence[list[ScoreDoubt]],
        seconds: float,
    ) -> list[Entry]:
        """The entries for a hypothesis's steps, each with its doubts."""
        entries = list(before)
        causes = [*(step.cause for step in hypothesis.steps), hypothesis.open]
        for step, following, doubts in zip(hypothesis.steps, causes[1:], of_steps, strict=True):
            for event in step.events:
                shown = self._time_shown(_identity(event, entries), step, seconds)
                words = doubt_words(doubts) if event is step.events[-1] else ()
                told = _as_told(event, step, following)
                entries.append(Entry(told, Author.CAMERA, shown, words))
        return entries[len(before) :]

    def _time_shown(self, identity: tuple[int | None, Hashable], step: Step, now: float) -> float:
        shown = self._first_shown.get(identity)
        # What was shown before this turn began was another turn like it, whose discard was taken back.
        if shown is None or (isinstance(step.cause, TurnDraft) and shown < step.cause.opened):
            shown = self._first_shown[identity] = now
        return shown


def _as_told(event: Event, step: Step, following: object) -> Event:
    """A discard is not named by a guess. Nor is one that was only glimpsed, and then taken: it may never have
    left the fingers."""
    if not (isinstance(step.cause, TurnDraft) and isinstance(event, Turn)):
        return event
    taken = isinstance(following, TurnDraft) and following.drew is DrawnFrom.DISCARD
    return replace(event, discard=None) if step.cause.unread or (step.cause.glimpsed and taken) else event


def count_entry(count: Count, said: tuple[Entry, ...], answers: Answers) -> Iterator[Entry]:
    """The count, once the losers have shown a card, unless the ending that the players `said` has it."""
    deal, shown, last = count.hypothesis.deal, count.hypothesis.shown, said[-1].event if said else None
    if not shown or (isinstance(last, Scored) and Counter(last.count.owned) == Counter(count.counted.owned)):
        return
    doubts = [ScoreDoubt(About.CARD, "a close solution scores otherwise")] if count.disputes else []
    event: Event = count.counted
    if not said and deal.winner is not None and answers.rummy_of(deal.winner) is (not deal.rummy):
        event = Scored(deal.winner, not deal.rummy, count.counted)
    yield Entry(event, Author.CAMERA, shown[-1].seconds, doubt_words(doubts))


def amendment(
    hand: Hand, wanted: tuple[Entry, ...], doubts: tuple[str, ...], dealer: int
) -> Amendment | None:
    """The least change that gives a hand these entries, doubts and dealer."""
    stored = hand.entries
    if (stored, hand.doubts, hand.dealer) == (wanted, doubts, dealer):
        return None
    keep = 0
    while keep < min(len(stored), len(wanted)) and stored[keep] == wanted[keep]:
        keep += 1
    return Amendment(
        keep,
        wanted[keep:],
        None if doubts == hand.doubts else doubts,
        None if dealer == hand.dealer else dealer,
    )


def _identity(event: Event, earlier: list[Entry]) -> tuple[int | None, Hashable]:
    """What makes a turn the same one after an amendment: its seat and its discard, and how many such
    came before. Unseen discards are all alike, so they go by the last discard that was seen."""
    turns = [entry.event for entry in earlier if isinstance(entry.event, Turn)]
    if not isinstance(event, Turn):
        return None, (event, len(turns))
    if event.discard:
        return event.seat, (
            event.discard,
            sum((t.seat, t.discard) == (event.seat, event.discard) for t in turns),
        )
    return event.seat, next((turn.discard for turn in reversed(turns) if turn.discard), None)
