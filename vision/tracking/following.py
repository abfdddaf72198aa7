"""Following one hand: from the best story to entries, without touching what the players entered."""

from functools import reduce

from scorekeeper.cards import Card
from scorekeeper.deal import Phase, after
from scorekeeper.events import Counted, Event, Turn
from scorekeeper.hand import Answered, Author, Entry, Hand
from vision.observation import Observation
from vision.questions import NOBODY, ending_key, named_discarders, next_question
from vision.report import Amendment, Report
from vision.tracking import costs
from vision.tracking.acts import Act, Laid
from vision.tracking.counting import count_of, score_of
from vision.tracking.decoder import Decoder
from vision.tracking.fouls import FoulBook
from vision.tracking.memory import Memory
from vision.tracking.seats import Seats
from vision.tracking.steps import MISCOUNTED, Draft, turn_of
from vision.tracking.story import Story
from vision.tracking.witness import Witness

_OTHER_SCORE = "the turns can also be read in a way that gives another score"
_DOUBTFUL_CARD = "a counted card is hard to read"
_OPEN_FOUL = "a foul was neither taken back nor allowed"
_VANISHED_MELD = "a meld left the table before the hand was over"
_LOST_THREAD = "The camera has lost the thread and is catching up. Check whose turn it is."
_LOOSE_CARDS = "Some cards on the table are in no meld. If a meld is partly hidden or out of view, spread it where the camera sees it."


class Following:
    """`opening` holds the entries that the camera puts before its story: the deal, if it saw it."""

    def __init__(
        self,
        hand: Hand,
        witness: Witness,
        seats: Seats,
        opening: tuple[Entry, ...],
        doubts: tuple[str, ...] = (),
    ) -> None:
        self.witness = witness
        self.doubts = doubts
        self._fouls = FoulBook()
        self._ends_shown: dict[tuple[object, ...], float] = {}
        self._acts: tuple[Act, ...] = ()
        self._changed_at = 0.0
        self._restart(hand, seats, opening)

    @property
    def best(self) -> Story:
        return self._stories[0]

    @property
    def turns_seen(self) -> int:
        """How many turns have shown a card, the players' own entries included."""
        return sum(isinstance(entry.event, Turn) and bool(entry.event.cards) for entry in self._proposed)

    @property
    def fixed(self) -> int:
        """How many of the hand's entries the camera may not change."""
        return len(self._fixed)

    def report(self, hand: Hand, seen: Observation) -> Report:
        now = seen.seconds
        if hand.entries not in (self._proposed, self._shown) or (hand.rules, hand.dealer) != self._terms:
            self._defer_to_players(hand)
        self._shown = hand.entries
        answers = {pin.question: pin.choice for pin in hand.pins if isinstance(pin, Answered)}
        acts = self.witness.acts.all
        if acts is not self._acts:
            self._acts, self._changed_at = acts, now
        stories = self._decoder.stories(acts, named_discarders(answers))
        changed = stories is not self._decoded or answers != self._answers
        if changed:
            self._decoded, self._answers = stories, answers
            self._stories = sorted(
                (_heeding(story, answers) for story in stories), key=lambda story: story.cost
            )
        best = self.best
        fouls = self._fouls.update(best, answers, self.witness.taken_back, now)
        if changed:
            self._proposed = (
                *self._fixed,
                *self._opening,
                *self._entries(any(foul.open for foul in fouls), now),
            )
        in_progress = turn_of(best.deal, best.open) if best.open and best.play.tabled else None
        return Report(
            amendment=amendment(hand.entries, self._proposed),
            in_progress=in_progress,
            question=next_question(self._stories, answers, now - self._changed_at),
            fouls=fouls,
            notices=self._notices(),
            seat_degrees=best.seats.learned,
        )

    def memory(self, hand: Hand) -> Memory:
        pending = self.best.open.laid if self.best.open else ()
        spent = {piece.act.card for piece in self.witness.tabled.pieces if piece.act not in pending}
        top = self.witness.pile.top
        return Memory(
            self.best.seats,
            hand.key,
            self.witness.pile.place,
            frozenset(spent | ({top.card} if top else set())),
        )

    def _restart(self, hand: Hand, seats: Seats, opening: tuple[Entry, ...]) -> None:
        self._fixed, self._opening, self._terms = hand.entries, opening, (hand.rules, hand.dealer)
        self._shown = self._proposed = hand.entries
        start = Story(reduce(after, (entry.event for entry in opening), hand.deal), seats)
        self._decoder, self._stories = Decoder(start), [start]
        self._decoded: list[Story] = []
        self._answers: dict[str, str] = {}

    def _defer_to_players(self, hand: Hand) -> None:
        """Take the hand as it now stands, and go on with only the cards that no entry has used.

        The acts behind an undone or corrected entry are dropped here, so they never come back.
        """
        best = self.best
        used = {
            card
            for step in best.steps
            for event in step.events
            if isinstance(event, Turn)
            for card in event.tabled
        }
        used.update(card for step in best.steps for card, _, _ in step.play.renamed)
        pending = [*(best.open.laid if best.open else ())]
        if hand.deal.phase is Phase.OUT and not best.is_out:
            pending = [act for act in self._acts if isinstance(act, Laid) and act.card not in used]
        self.witness.acts.retract(*(act for act in self._acts if act not in pending))
        self._fouls.close()
        self.doubts = ()
        self._restart(hand, best.seats, ())

    def _entries(self, open_foul: bool, seconds: float) -> list[Entry]:
        best, entries = self.best, []
        confirmed = self._answers.get(ending_key(best) or "") == str(best.deal.winner)
        for step in best.steps:
            doubts = step.doubts
            if confirmed and step is best.steps[-1] and not best.deal.rummy:
                doubts = tuple(doubt for doubt in doubts if doubt != MISCOUNTED)
            for event in step.events:
                own = (*doubts, *self.doubts) if event is step.events[-1] else ()
                entries.append(Entry(event, Author.CAMERA, self._first_shown(event, entries, seconds), own))
        if best.is_out and best.shown:
            count, doubts = count_of(best), ()
            rivals = (story for story in self._stories[1:] if story.cost < best.cost + costs.CLEAR_LEAD)
            doubts += (_OTHER_SCORE,) * any(
                score_of(story) != score_of(best)
                for story in rivals
                if story.is_out and len(story.shown) == len(best.shown)
            )
            doubts += (_DOUBTFUL_CARD,) * bool(count.doubtful) + (_OPEN_FOUL,) * open_foul
            doubts += (_VANISHED_MELD,) * self.witness.vanished_meld
            counted = Counted(count.cards, best.deal.count.numbers)
            entries.append(Entry(counted, Author.CAMERA, best.shown[-1].seconds, doubts))
        return entries

    def _first_shown(self, event: Event, earlier: list[Entry], seconds: float) -> float:
        """When the page first showed this turn as over. A later card added to it does not move that."""

        def mark(each: Event) -> tuple[int, Card | None] | Event:
            return (each.seat, each.discard) if isinstance(each, Turn) else each

        before = [entry.event for entry in (*self._fixed, *earlier)]
        # Unseen discards are all alike, so they are told apart by the discard before.
        context = next((e.discard for e in reversed(before) if isinstance(e, Turn) and e.discard), None)
        key = (
            mark(event),
            sum(mark(each) == mark(event) for each in before),
            None if getattr(event, "discard", None) else context,
        )
        return self._ends_shown.setdefault(key, seconds)

    def _notices(self) -> tuple[str, ...]:
        recent = [] if self.best.is_out else self.best.steps[-2:]
        lost = any(step.doubts for step in recent if isinstance(step.cause, Draft))
        return (_LOST_THREAD,) * lost + (_LOOSE_CARDS,) * any(len(step.play.loose) > 1 for step in recent)


def amendment(stored: tuple[Entry, ...], wanted: tuple[Entry, ...]) -> Amendment | None:
    """The least change from one list of entries to another."""
    if stored == wanted:
        return None
    keep = next(
        (n for n, pair in enumerate(zip(stored, wanted, strict=False)) if pair[0] != pair[1]),
        min(len(stored), len(wanted)),
    )
    return Amendment(keep, wanted[keep:])


def _heeding(story: Story, answers: dict[str, str]) -> Story:
    """The story, made dear if the players have said that it ends otherwise."""
    said = [choice for key, choice in answers.items() if key.startswith("out:") and choice != NOBODY]
    denied = answers.get(ending_key(story) or "") == NOBODY
    return story.paying(costs.OVERRULED) if denied or (said and said[-1] != str(story.deal.winner)) else story
