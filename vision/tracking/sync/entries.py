"""Writing the best hypothesis down as a hand's entries, with every reason not to be sure of it."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace

from scorekeeper.match.hand import Author, Entry, Hand
from scorekeeper.rules.events import DrawnFrom, Event, Scored, Turn
from scorekeeper.rules.melds import meld_problem
from vision.tracking.doubts import Doubt
from vision.tracking.report import Amendment
from vision.tracking.showdown.counting import count_by_seat, count_of, score_of
from vision.tracking.showdown.suspects import to_ask_about
from vision.tracking.sync.wording import doubt_words
from vision.tracking.table.events import Laid, Naming, NewTop, TableEvent
from vision.tracking.turns import prices
from vision.tracking.turns.endings import lies_as_lay_off
from vision.tracking.turns.hypothesis import Hypothesis
from vision.tracking.turns.laying import AT_ONCE_SECONDS
from vision.tracking.turns.steps import Step, TurnDraft


class TurnEntries:
    """Remembers when each turn was first shown as over, which later amendments do not move."""

    def __init__(self, shown: tuple[Entry, ...]) -> None:
        self._first_shown = {_identity(e.event, list(shown[:n])): e.at_seconds for n, e in enumerate(shown)}

    def turns(
        self,
        hypothesis: Hypothesis,
        before: tuple[Entry, ...],
        confirmed: bool,
        settled: set[Doubt],
        seconds: float,
    ) -> list[Entry]:
        """The entries for a hypothesis's steps. `confirmed` says that the players have named its winner, and
        `settled` holds the doubts that their other answers have removed."""
        entries = list(before)
        causes = [*(step.cause for step in hypothesis.steps), hypothesis.open]
        for step, following in zip(hypothesis.steps, causes[1:], strict=True):
            doubts = tuple(doubt for doubt in step.doubts if doubt not in settled)
            # Their word settles who went out, but not whether it was a rummy.
            if confirmed and step is hypothesis.steps[-1] and not _may_be_rummy(hypothesis):
                doubts = tuple(doubt for doubt in doubts if doubt is not Doubt.MISCOUNTED)
            for event in step.events:
                shown = self._first_shown.setdefault(_identity(event, entries), seconds)
                words = doubt_words(doubts) if event is step.events[-1] else ()
                told = _as_told(event, step, following)
                entries.append(Entry(told, Author.CAMERA, shown, words))
        return entries[len(before) :]


def _may_be_rummy(hypothesis: Hypothesis) -> bool:
    """Also if the winner's cards came in two turns running, with no draw seen to part them."""
    seat, last = hypothesis.deal.winner, hypothesis.last_turn
    if hypothesis.deal.rummy or seat is None or last is None or last.drew is not DrawnFrom.UNSEEN:
        return hypothesis.deal.rummy
    own = [step for step in hypothesis.steps if isinstance(step.cause, TurnDraft) and step.cause.seat == seat]
    return not (hypothesis.start.has_tabled[seat] or any(step.play.tabled for step in own[:-2]))


def _as_told(event: Event, step: Step, following: object) -> Event:
    """A discard that was only glimpsed, and then taken, is not named: it may never have left the fingers."""
    glimpsed = isinstance(step.cause, TurnDraft) and step.cause.glimpsed
    taken = isinstance(following, TurnDraft) and following.drew is DrawnFrom.DISCARD
    return replace(event, discard=None) if glimpsed and taken and isinstance(event, Turn) else event


def count_entry(hypothesis: Hypothesis, said: tuple[Entry, ...]) -> Iterator[Entry]:
    """The count, once the losers have shown a card, unless the ending that the players `said` has it."""
    if hypothesis.is_out and hypothesis.shown:
        count, counted = count_of(hypothesis), count_by_seat(hypothesis)
        last = said[-1].event if said else None
        if not (isinstance(last, Scored) and Counter(last.count.owned) == Counter(counted.owned)):
            doubts = [Doubt.DOUBTFUL_CARD] if count.doubtful else []
            doubts += [Doubt.PERHAPS_MISREAD] if not doubts and to_ask_about(hypothesis.deal, count) else []
            doubts += [Doubt.DOUBTFUL_OWNER] if count.disputed else []
            yield Entry(counted, Author.CAMERA, hypothesis.shown[-1].seconds, doubt_words(doubts))


def count_doubts(hypotheses: list[Hypothesis], tapped: bool) -> Iterator[Doubt]:
    """Those that the correction of one card does not settle. A `tapped` count's sum is not in doubt."""
    best, parts = hypotheses[0], 2 if tapped else 3
    rivals = (
        s for s in hypotheses if s.cost < best.cost + prices.CLEAR_LEAD and len(s.shown) == len(best.shown)
    )
    if best.shown and any(score_of(rival)[:parts] != score_of(best)[:parts] for rival in rivals):
        yield Doubt.OTHER_SCORE
    if len(count_of(best).doubtful) > 1 or any(
        event.weak and event.naming is not Naming.TOLD for event in best.shown
    ):
        yield Doubt.DOUBTFUL_CARD
    if any(_may_have_been_played(event, best) for event in best.shown):
        yield Doubt.PERHAPS_PLAYED
    if _tabled_only_just_before(best):
        yield Doubt.WAS_AWAY
    if any(_has_loose_card(step) for step in best.steps):
        yield Doubt.LOOSE_CARD


def _tabled_only_just_before(hypothesis: Hypothesis) -> bool:
    """Whether the winning turn began in an outage which also hid all that the winner had laid before.
    Those cards may be that turn's, and the hand a rummy."""
    last, seat = hypothesis.last_turn, hypothesis.deal.winner
    if last is None or seat is None or hypothesis.start.has_tabled[seat]:
        return False
    tabling = (step.cause for step in hypothesis.steps[:-1] if step.play.tabled)
    earlier = [draft for draft in tabling if isinstance(draft, TurnDraft) and draft.seat == seat]
    return bool(earlier) and all(draft.closed == last.opened for draft in earlier)


def leaves_out_a_card(hypothesis: Hypothesis, events: Iterable[TableEvent]) -> bool:
    """Whether the count lacks a plain card that came in one spread with counted ones."""
    shown = {event.card_id: event for event in hypothesis.shown}
    others = (
        event for event in events if isinstance(event, Laid) and not (event.weak or event.card_id in shown)
    )
    return any(
        abs(event.seconds - shown[under].seconds) < AT_ONCE_SECONDS
        and event.sides == shown[under].sides != ()
        for event in others
        for under in event.overlaps.ids.intersection(shown)
    )


def swappable_lay_offs(hypothesis: Hypothesis) -> Iterator[Laid]:
    """The cards that were laid off on a meld whose wild card they could have been swapped for."""
    rules = hypothesis.deal.rules
    deals = (hypothesis.start, *(step.deal for step in hypothesis.steps))
    for before, step in zip(deals, hypothesis.steps, strict=False):
        if rules.swap_wilds and isinstance(step.cause, TurnDraft):
            unswapped = set(range(len(before.melds))) - {swap.meld for swap in step.play.swaps}
            onto_old = (each for each in step.play.lay_offs if each.meld in unswapped)
            cards = {each.card for each in onto_old if before.melds[each.meld].swapping(each.card, rules)}
            yield from (event for event in step.cause.laid if event.card in cards)


def _may_have_been_played(event: Laid | NewTop, hypothesis: Hypothesis) -> bool:
    """Whether a counted card lies on the pile, by itself on a meld that it fits, or in a meld that
    nobody was seen to lay, in a place that had been hidden since before the last turn."""
    if isinstance(event, NewTop):
        return True
    deal, last = hypothesis.deal, hypothesis.last_turn
    hidden = last and not (event.sides or hypothesis.ends_by_knocking) and event.hidden_since < last.opened
    if hidden and not meld_problem({event.card, *event.touches.names} - deal.all_melded, deal.rules):
        return True
    return lies_as_lay_off(event, hypothesis)


def _has_loose_card(step: Step) -> bool:
    laid = step.cause.laid if isinstance(step.cause, TurnDraft) else ()
    # What came with no arm, and lies by itself, is lettering or a stray that was noticed late.
    return any(a.card in step.play.loose and not a.weak and (a.sides or a.touches.ids) for a in laid)


def amendment(hand: Hand, wanted: tuple[Entry, ...], doubts: tuple[str, ...]) -> Amendment | None:
    """The least change that gives a hand these entries and doubts."""
    stored = hand.entries
    if stored == wanted and doubts == hand.doubts:
        return None
    keep = 0
    while keep < min(len(stored), len(wanted)) and stored[keep] == wanted[keep]:
        keep += 1
    return Amendment(keep, wanted[keep:], None if doubts == hand.doubts else doubts)


def _identity(event: Event, earlier: list[Entry]) -> Hashable:
    """What makes a turn the same one after an amendment: its seat and its discard, and how many such
    came before. Unseen discards are all alike, so they go by the last discard that was seen."""
    turns = [entry.event for entry in earlier if isinstance(entry.event, Turn)]
    if not isinstance(event, Turn):
        return event, len(turns)
    if event.discard:
        return (
            event.seat,
            event.discard,
            sum((t.seat, t.discard) == (event.seat, event.discard) for t in turns),
        )
    return event.seat, next((turn.discard for turn in reversed(turns) if turn.discard), None)
