"""Who owns which entries: what is fixed once the players have changed a hand, and which events are left."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce

from scorekeeper.match.hand import Author, Entry, Hand
from scorekeeper.match.repairs import cards_in
from scorekeeper.rules.cards import Card
from scorekeeper.rules.count import Counted
from scorekeeper.rules.deal import Deal, Phase, after
from scorekeeper.rules.events import Dealt, Resync, Scored, Turn
from vision.tracking.doubts import About, ScoreDoubt
from vision.tracking.table.events import CardId, Laid, NewTop, Swept, TableEvent
from vision.tracking.turns import prices
from vision.tracking.turns.hypothesis import Hypothesis
from vision.tracking.turns.seating import Seats, rotated
from vision.tracking.turns.steps import TurnDraft

Entries = tuple[Entry, ...]
EventKey = tuple[float, CardId | None]

UNSEEN_DEAL = Entry(Dealt(None), Author.CAMERA)

_MOST_KEPT = 100
"""Redo finds the camera's part of no more tails than this."""

_LAID_BY_OTHERS = ScoreDoubt(About.DOUBLE, "a close hypothesis had the same cards laid by other players")


def key_of(event: TableEvent) -> EventKey:
    """What stays the same when an event is revised."""
    return event.seconds, event.card_id if isinstance(event, Laid | NewTop) else None


@dataclass(frozen=True)
class Offer:
    """What Undo took back at `seconds`, though its cards lay on the table. It waits until play goes on."""

    seconds: float
    turns: int
    events: frozenset[EventKey]


@dataclass(frozen=True)
class Rotation:
    """One way of mending the names: each turn goes to the seat that is `by` places on."""

    by: int
    dealer: int
    price: float
    ties_names: bool = False
    """It comes of a word about a turn, which ties a name to a side."""


@dataclass(frozen=True)
class EditableTail:
    """The part of a hand after the `fixed` entries, which is all that the camera may amend."""

    fixed: Entries
    dealer: int
    seats: Seats
    dealt: Entry = UNSEEN_DEAL
    """The camera's entry for the deal, if `fixed` has none."""
    dealer_seen: bool = False
    passed_over: frozenset[EventKey] = frozenset()
    """The events that `fixed` has dealt with."""
    offer: Offer | None = None
    doubts: tuple[ScoreDoubt, ...] = ()
    """Those about `fixed`, which no later event can settle."""
    rotations: tuple[Rotation, ...] = ()
    """What the players' last word may mean, until the arms tell."""
    names_told: bool = False

    def still_open(self, events: Sequence[TableEvent]) -> Sequence[TableEvent]:
        """Those that no fixed entry has dealt with."""
        return (
            [event for event in events if key_of(event) not in self.passed_over]
            if self.passed_over
            else events
        )

    def opening(self, hand: Hand) -> Entries:
        return (self.dealt,) if self._deal(hand).phase is Phase.DEALING else ()

    def starts(self, hand: Hand) -> list[Hypothesis]:
        """One for each of the `rotations`, or else just one."""
        if self.rotations:
            return [self.rotated(each).starts(hand)[0].paying(each.price) for each in self.rotations]
        deal = reduce(after, (entry.event for entry in self.opening(hand)), self._deal(hand))
        return [Hypothesis(deal, self.seats, dealer_seen=self.dealer_seen)]

    def rotated(self, rotation: Rotation) -> "EditableTail":
        return replace(
            self,
            fixed=tuple(_rotated(entry, rotation.by, len(self.seats.votes)) for entry in self.fixed),
            dealer=rotation.dealer,
            seats=self.seats.rotated(rotation.by),
            rotations=(),
            names_told=self.names_told or rotation.ties_names,
        )

    def parts(self, entries: Entries) -> tuple[Entries, Entries]:
        """The play, and the ending: who was said to go out, and the count."""
        least = len(self.fixed) if entries[: len(self.fixed)] == self.fixed else 0
        end = len(entries)
        while end > least and isinstance(entries[end - 1].event, Counted | Scored):
            end -= 1
        return entries[:end], entries[end:]

    def said(self, hand: Hand) -> Entries:
        """The ending, up to the last entry of it that a player made."""
        ending = self.parts(hand.entries)[1]
        own = [position for position, entry in enumerate(ending) if entry.by is Author.PLAYER]
        return ending[: own[-1] + 1] if own else ()

    def _deal(self, hand: Hand) -> Deal:
        return replace(hand, dealer=self.dealer, entries=self.fixed).deal


@dataclass(frozen=True)
class Seen:
    """What the camera had when the players changed the hand."""

    seconds: float
    proposed: Entries
    hypotheses: Sequence[Hypothesis]
    events: Sequence[TableEvent]
    """Those that no fixed entry has dealt with."""
    lying: Sequence[TableEvent]


class Tails:
    """The `present` tail, and those that the players cut short, to which Undo or Redo may return."""

    def __init__(self, present: EditableTail) -> None:
        self.present = present
        self._former: list[tuple[EditableTail, tuple[Entries, Entries]]] = []
        """Each with the entries that it had come to, as last shown and as last reported."""

    def settle_on(self, rotation: Rotation) -> None:
        self.present = self.present.rotated(rotation)
        if rotation.by:
            self._former = []

    def holds(self, was: Hand, hand: Hand) -> bool:
        """Whether the present tail goes on, as it does if the players change only the ending or a pin."""
        play, old_play = self.present.parts(hand.entries)[0], self.present.parts(was.entries)[0]
        same = play == old_play and len(hand.entries) == len(was.entries)
        cameras = is_cameras_from(play, self.present.fixed)
        return cameras and (same or self._told(was, hand))

    def turn_to_another(self, was: Hand, hand: Hand, seen: Seen) -> None:
        tail, same_dealer = self.present, hand.dealer == was.dealer
        fewer = len(hand.entries) < len(was.entries) and not self._told(was, hand)
        undone = fewer and _players_entries(was) == _players_entries(hand)
        if not same_dealer:
            self._former = []
        if not undone and (position := self._returned_to(was, hand)) is not None:
            self.present, self._former = self._former[position][0], self._former[:position]
            return
        if same_dealer:
            # The last report may have been written and undone again between two looks.
            self._former = [*self._former[-_MOST_KEPT:], (tail, (was.entries, seen.proposed))]
        in_step = same_dealer and tail.parts(was.entries)[0] == tail.parts(seen.proposed)[0]
        if in_step and (edited := _after_edit(tail, was, hand, seen)):
            self.present = edited
            return
        self.present = _after_takeover(tail, hand, seen)
        if not same_dealer:  # Undo or Redo has moved the names
            self.present = replace(self.present, seats=self.present.seats.rotated(hand.dealer - tail.dealer))
        if undone or tail.offer:
            self.present = _offering(self.present, tail, was, hand, seen)

    def _returned_to(self, was: Hand, hand: Hand) -> int | None:
        """The former tail that Redo has brought back, or that was cut short under an ending now undone."""
        endings = {entry for entry in was.entries if entry.by is Author.PLAYER} - set(hand.entries)
        for position, (former, (shown, _)) in enumerate(self._former):
            if endings.intersection(former.parts(shown)[1]) and is_cameras_from(hand.entries, former.fixed):
                return position
        for position, (_, reached) in reversed(list(enumerate(self._former))):
            if any(is_cameras_from(hand.entries, entries) for entries in reached):
                return position
        return None

    def _told(self, was: Hand, hand: Hand) -> bool:
        return self.present.said(hand) != self.present.said(was) or hand.pins != was.pins


def _rotated(entry: Entry, by: int, seats: int) -> Entry:
    """A player's own word on whose turn it is stays."""
    match entry.event:
        case Turn(seat):
            return replace(entry, event=replace(entry.event, seat=(seat + by) % seats))
        case Resync(turn, held):
            turn = turn if turn is None or entry.by is Author.PLAYER else (turn + by) % seats
            return replace(entry, event=Resync(turn, held and rotated(held, by)))
        case _:
            return entry


def _players_entries(hand: Hand) -> int:
    return sum(entry.by is Author.PLAYER for entry in hand.entries)


def is_cameras_from(entries: Entries, start: Entries) -> bool:
    """Whether `entries` are `start`, and then only the camera's."""
    return entries[: len(start)] == start and all(e.by is Author.CAMERA for e in entries[len(start) :])


def _after_edit(tail: EditableTail, was: Hand, hand: Hand, seen: Seen) -> EditableTail | None:
    """If one entry was put right in its place, it and those before it are fixed. Later ones stay open."""
    (old, _), (play, _) = tail.parts(was.entries), tail.parts(hand.entries)
    edited = [n for n, (a, b) in enumerate(zip(old, play, strict=False)) if a != b and b.by is Author.PLAYER]
    if len(old) != len(play) or not edited or tail.offer:
        return None
    if edited[-1] < len(tail.fixed):
        return replace(tail, fixed=play[: len(tail.fixed)])
    best, events = seen.hypotheses[0], seen.events
    position, steps = len(tail.fixed) + len(tail.opening(hand)), 0
    while position <= edited[-1] and steps < len(best.steps):
        position, steps = position + len(best.steps[steps].events), steps + 1
    drafts = [step.cause for step in best.steps[:steps] if isinstance(step.cause, TurnDraft)]
    if position != edited[-1] + 1 or any(draft.guessed or draft.closed == draft.opened for draft in drafts):
        return None
    if steps and not isinstance(best.steps[steps - 1].cause, TurnDraft):
        return None
    until = max((draft.closed or 0.0 for draft in drafts), default=-1.0)
    used = {event for draft in drafts for event in draft.laid}
    later = {
        event for step in best.steps[steps:] if isinstance(step.cause, TurnDraft) for event in step.cause.laid
    }
    over = (event for event in events if event in used or (event.seconds <= until and event not in later))
    passed_over = tail.passed_over.union(map(key_of, over))
    return replace(tail, fixed=play[:position], seats=best.seats, passed_over=passed_over)


def _after_takeover(tail: EditableTail, hand: Hand, seen: Seen) -> EditableTail:
    """All the play is fixed. Only the cards that no entry has used are left, and the sweeping up."""
    best, events = seen.hypotheses[0], seen.events
    play, ending = tail.parts(hand.entries)
    if any(isinstance(entry.event, Counted | Scored) for entry in tail.fixed):
        play += ending
    pending: set[TableEvent] = {*(best.open.laid if best.open else ()), *best.shown}
    if tail.offer:
        pending |= {event for event in seen.lying if key_of(event) in tail.offer.events}
    pending |= {
        event
        for event in events
        if isinstance(event, Swept) or (best.shown and event.seconds > best.shown[0].seconds)
    }
    doubts = {*tail.doubts, *([_LAID_BY_OTHERS] if _rummy_is_in_doubt(seen.hypotheses) else [])}
    passed_over = frozenset(key_of(event) for event in events if event not in pending) | tail.passed_over
    if tail.offer and play != hand.entries:
        # Redo has brought back the camera's count, which is written anew from its cards as more come.
        counted = (
            event for event in seen.lying if isinstance(event, Laid) and event.card in hand.deal.count.cards
        )
        passed_over -= tail.offer.events.intersection(map(key_of, counted))
    return EditableTail(
        play,
        hand.dealer,
        best.seats,
        passed_over=passed_over,
        doubts=tuple(doubts),
        names_told=tail.names_told,
    )


def _offering(tail: EditableTail, old: EditableTail, was: Hand, hand: Hand, seen: Seen) -> EditableTail:
    """`tail`, with the cards in view that the hand has lost offered again."""
    lost = set(_cards(was.entries) - _cards(hand.entries))
    earlier = old.offer.events if old.offer else frozenset()
    events = frozenset(
        key_of(event)
        for event in seen.lying
        if isinstance(event, Laid | NewTop)
        and event.card not in hand.deal.melded.union(hand.deal.count.cards)
        and (
            not lost.isdisjoint(dict(event.guesses))
            or key_of(event) in earlier
            or key_of(event) not in tail.passed_over
        )
    )
    turns = _turns(was.entries) - _turns(hand.entries)
    if old.offer and len(was.entries) <= len(old.fixed):
        turns += old.offer.turns
    return replace(
        tail, offer=Offer(seen.seconds, max(0, turns), events), passed_over=tail.passed_over | events
    )


def _cards(entries: Entries) -> Counter[Card]:
    return Counter(card for entry in entries for card in cards_in(entry.event))


def _turns(entries: Entries) -> int:
    return sum(isinstance(entry.event, Turn) for entry in entries)


def _rummy_is_in_doubt(hypotheses: Sequence[Hypothesis]) -> bool:
    """Whether a close hypothesis has the same cards laid by other players."""
    best = hypotheses[0].deal
    rivals = (
        hypothesis.deal
        for hypothesis in hypotheses
        if hypothesis.cost < hypotheses[0].cost + prices.CLEAR_LEAD
    )
    return any(deal.melded == best.melded and deal.has_tabled != best.has_tabled for deal in rivals)
