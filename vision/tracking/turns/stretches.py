"""Who owns which entries: what is fixed once the players have changed a hand, and which acts are left."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce

from scorekeeper.match.hand import Author, Entry, Hand
from scorekeeper.match.repairs import cards_in
from scorekeeper.rules.cards import Card
from scorekeeper.rules.count import Counted
from scorekeeper.rules.deal import Deal, Phase, after
from scorekeeper.rules.events import Dealt, Scored, Turn
from vision.tracking.table.acts import Act, CardId, Laid, NewTop, Swept
from vision.tracking.turns import costs
from vision.tracking.turns.doubts import Doubt
from vision.tracking.turns.seating import Seats
from vision.tracking.turns.steps import Draft
from vision.tracking.turns.story import Story

Entries = tuple[Entry, ...]
ActKey = tuple[float, CardId | None]

UNSEEN_DEAL = Entry(Dealt(None), Author.CAMERA)

_MOST_KEPT = 100


def key_of(act: Act) -> ActKey:
    """What stays the same when an act is revised."""
    return act.seconds, act.card_id if isinstance(act, Laid | NewTop) else None


@dataclass(frozen=True)
class Offer:
    """What Undo took back at `seconds`, though its cards lay on the table. It waits until play goes on."""

    seconds: float
    turns: int
    acts: frozenset[ActKey]


@dataclass(frozen=True)
class Stretch:
    """The part of a hand after the `fixed` entries, which is all that the camera may amend."""

    fixed: Entries
    seats: Seats
    dealt: Entry = UNSEEN_DEAL
    """The camera's entry for the deal, if `fixed` has none."""
    dealer_seen: bool = False
    passed_over: frozenset[ActKey] = frozenset()
    """The acts that `fixed` has dealt with."""
    offer: Offer | None = None
    doubts: tuple[Doubt, ...] = ()
    """Those about `fixed`, which no later act can settle."""

    def opening(self, hand: Hand) -> Entries:
        return (self.dealt,) if self._deal(hand).phase is Phase.DEALING else ()

    def start(self, hand: Hand) -> Story:
        deal = reduce(after, (entry.event for entry in self.opening(hand)), self._deal(hand))
        return Story(deal, self.seats, dealer_seen=self.dealer_seen)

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
        return replace(hand, entries=self.fixed).deal


@dataclass(frozen=True)
class Seen:
    """What the camera had when the players changed the hand."""

    seconds: float
    proposed: Entries
    stories: Sequence[Story]
    acts: Sequence[Act]
    """Those that no fixed entry has dealt with."""
    lying: Sequence[Act]


class Stretches:
    """The `present` stretch, and those that the players cut short, to which Undo or Redo may return."""

    def __init__(self, present: Stretch) -> None:
        self.present = present
        self._former: list[tuple[Stretch, tuple[Entries, Entries]]] = []
        """Each with the entries that it had come to, as last shown and as last reported."""

    def holds(self, was: Hand, hand: Hand) -> bool:
        """Whether the present stretch goes on, as it does if the players change only the ending or a pin."""
        play, old_play = self.present.parts(hand.entries)[0], self.present.parts(was.entries)[0]
        same = play == old_play and len(hand.entries) == len(was.entries)
        cameras = hand.dealer == was.dealer and is_cameras_from(play, self.present.fixed)
        return cameras and (same or self._told(was, hand))

    def turn_to_another(self, was: Hand, hand: Hand, seen: Seen) -> None:
        stretch, same_dealer = self.present, hand.dealer == was.dealer
        fewer = len(hand.entries) < len(was.entries) and not self._told(was, hand)
        undone = fewer and _players_entries(was) == _players_entries(hand)
        if not same_dealer:
            self._former = []
        for position, (former, reached) in reversed(list(enumerate(self._former))):
            if not undone and any(is_cameras_from(hand.entries, entries) for entries in reached):
                self.present, self._former = former, self._former[:position]
                return
        if same_dealer:
            # The last report may have been written and undone again between two looks.
            self._former = [*self._former[-_MOST_KEPT:], (stretch, (was.entries, seen.proposed))]
        in_step = same_dealer and stretch.parts(was.entries)[0] == stretch.parts(seen.proposed)[0]
        if in_step and (edited := _after_edit(stretch, was, hand, seen)):
            self.present = edited
            return
        self.present = _after_takeover(stretch, hand, seen)
        if undone or stretch.offer:
            self.present = _offering(self.present, stretch, was, hand, seen)

    def _told(self, was: Hand, hand: Hand) -> bool:
        return self.present.said(hand) != self.present.said(was) or hand.pins != was.pins


def _players_entries(hand: Hand) -> int:
    return sum(entry.by is Author.PLAYER for entry in hand.entries)


def is_cameras_from(entries: Entries, start: Entries) -> bool:
    """Whether `entries` are `start`, and then only the camera's."""
    return entries[: len(start)] == start and all(e.by is Author.CAMERA for e in entries[len(start) :])


def _after_edit(stretch: Stretch, was: Hand, hand: Hand, seen: Seen) -> Stretch | None:
    """If one entry was put right in its place, it and those before it are fixed. Later ones stay open."""
    (old, _), (play, _) = stretch.parts(was.entries), stretch.parts(hand.entries)
    edited = [n for n, (a, b) in enumerate(zip(old, play, strict=False)) if a != b and b.by is Author.PLAYER]
    if len(old) != len(play) or not edited or stretch.offer:
        return None
    if edited[-1] < len(stretch.fixed):
        return replace(stretch, fixed=play[: len(stretch.fixed)])
    best, acts = seen.stories[0], seen.acts
    position, steps = len(stretch.fixed) + len(stretch.opening(hand)), 0
    while position <= edited[-1] and steps < len(best.steps):
        position, steps = position + len(best.steps[steps].events), steps + 1
    drafts = [step.cause for step in best.steps[:steps] if isinstance(step.cause, Draft)]
    if position != edited[-1] + 1 or any(draft.guessed or draft.closed == draft.opened for draft in drafts):
        return None
    if steps and not isinstance(best.steps[steps - 1].cause, Draft):
        return None
    until = max((draft.closed or 0.0 for draft in drafts), default=-1.0)
    used = {act for draft in drafts for act in draft.laid}
    later = {act for step in best.steps[steps:] if isinstance(step.cause, Draft) for act in step.cause.laid}
    over = (act for act in acts if act in used or (act.seconds <= until and act not in later))
    passed_over = stretch.passed_over.union(map(key_of, over))
    return replace(stretch, fixed=play[:position], seats=best.seats, passed_over=passed_over)


def _after_takeover(stretch: Stretch, hand: Hand, seen: Seen) -> Stretch:
    """All the play is fixed. Only the cards that no entry has used are left, and the sweeping up."""
    best, acts = seen.stories[0], seen.acts
    play, ending = stretch.parts(hand.entries)
    if any(isinstance(entry.event, Counted | Scored) for entry in stretch.fixed):
        play += ending
    pending: set[Act] = {*(best.open.laid if best.open else ()), *best.shown}
    if stretch.offer:
        pending |= {act for act in seen.lying if key_of(act) in stretch.offer.acts}
    pending |= {
        act for act in acts if isinstance(act, Swept) or (best.shown and act.seconds > best.shown[0].seconds)
    }
    doubts = {*stretch.doubts, *([Doubt.OTHER_SCORE] if _rummy_is_in_doubt(seen.stories) else [])}
    passed_over = frozenset(key_of(act) for act in acts if act not in pending) | stretch.passed_over
    if stretch.offer and play != hand.entries:
        # Redo has brought back the camera's count, which is written anew from its cards as more come.
        counted = (act for act in seen.lying if isinstance(act, Laid) and act.card in hand.deal.count.cards)
        passed_over -= stretch.offer.acts.intersection(map(key_of, counted))
    return Stretch(play, best.seats, passed_over=passed_over, doubts=tuple(doubts))


def _offering(stretch: Stretch, old: Stretch, was: Hand, hand: Hand, seen: Seen) -> Stretch:
    """`stretch`, with the cards in view that the hand has lost offered again."""
    lost = set(_cards(was.entries) - _cards(hand.entries))
    earlier = old.offer.acts if old.offer else frozenset()
    acts = frozenset(
        key_of(act)
        for act in seen.lying
        if isinstance(act, Laid | NewTop)
        and act.card not in hand.deal.melded.union(hand.deal.count.cards)
        and (
            not lost.isdisjoint(dict(act.guesses))
            or key_of(act) in earlier
            or key_of(act) not in stretch.passed_over
        )
    )
    turns = _turns(was.entries) - _turns(hand.entries)
    if old.offer and len(was.entries) <= len(old.fixed):
        turns += old.offer.turns
    return replace(
        stretch, offer=Offer(seen.seconds, max(0, turns), acts), passed_over=stretch.passed_over | acts
    )


def _cards(entries: Entries) -> Counter[Card]:
    return Counter(card for entry in entries for card in cards_in(entry.event))


def _turns(entries: Entries) -> int:
    return sum(isinstance(entry.event, Turn) for entry in entries)


def _rummy_is_in_doubt(stories: Sequence[Story]) -> bool:
    """Whether a close story has the same cards laid by other players."""
    best = stories[0].deal
    rivals = (story.deal for story in stories if story.cost < stories[0].cost + costs.CLEAR_LEAD)
    return any(deal.melded == best.melded and deal.has_tabled != best.has_tabled for deal in rivals)
