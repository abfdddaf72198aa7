"""What it means that a tabled card has gone: it was taken back, or it lies unseen. Melds only grow."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from scorekeeper.rules.cards import Card
from scorekeeper.rules.events import LayOff, Swap
from vision.tracking.table.events import CardId, Gone, Laid, TableCards
from vision.tracking.turns import prices
from vision.tracking.turns.copies import is_among_loose_cards
from vision.tracking.turns.hypothesis import Hypothesis
from vision.tracking.turns.plays import Play
from vision.tracking.turns.steps import TurnDraft

_VANISHED_MELD = prices.RARE
"""A meld that has just been laid is gone, and yet stands."""

_WITHDRAWN_LAY_OFF = prices.UNCOMMON
"""A legal lay-off is taken back."""


_RECENT_TURNS = 2
_SECOND_THOUGHT_SECONDS = 6.0


def after_gone(hypothesis: Hypothesis, event: Gone) -> Iterator[Hypothesis]:
    # Nobody goes out with a foul that they then pick up again.
    out_fairly = hypothesis.is_out and (
        len(hypothesis.shown) > 1 or not any(s.play.illegal for s in hypothesis.steps[-1:])
    )
    if out_fairly or hypothesis.gathering or event.among_many:
        may_move = not hypothesis.gathering and hypothesis.shows(event.card_id)
        yield replace(hypothesis, missing=(*hypothesis.missing, event)) if may_move else hypothesis
        return
    unseen = replace(hypothesis, missing=(*hypothesis.missing, event)) if event.certain else hypothesis
    for position, draft, play in _turns_backwards(hypothesis):
        if laid := next((each for each in draft.laid if each.card_id == event.card_id), None):
            recent = position >= len(hypothesis.steps) - _RECENT_TURNS
            meld = next((meld for meld in play.melds if _name(laid, play) in meld), ())
            soon = draft is hypothesis.open and event.seconds - laid.seconds < _SECOND_THOUGHT_SECONDS
            discarded = event.to_pile and soon
            if discarded or not _is_legal(laid, play):
                yield _without(hypothesis, position, draft, {event.card_id})
            elif recent and meld and event.certain and is_missing(meld, unseen):
                cards = {each.card_id for each in draft.laid if _name(each, play) in meld}
                yield _without(hypothesis, position, draft, cards)
                yield unseen.paying(_VANISHED_MELD)
            elif recent and event.certain and not meld:
                with_a_foul = _went_with_a_foul(laid, hypothesis)
                yield unseen.paying(_WITHDRAWN_LAY_OFF * with_a_foul)
                withdrawn = _without(hypothesis, position, draft, {event.card_id})
                yield withdrawn.paying(_WITHDRAWN_LAY_OFF * (not with_a_foul))
            else:
                yield unseen
            return
    yield unseen


def after_return(hypothesis: Hypothesis, event: Laid) -> Hypothesis | None:
    """The hypothesis, if this is a card that it has on the table still."""
    others = tuple(gone for gone in hypothesis.missing if gone.card_id != event.card_id)
    # A card that an arm brings back was truly away, so its meld stays in doubt.
    back = hypothesis if event.sides else replace(hypothesis, missing=others)
    if event.back_in_place and hypothesis.melded_among(TableCards.of(event)):
        return back
    melded = event.card in hypothesis.deal.melded or any(event.card in meld for meld in hypothesis.play.melds)
    # Elsewhere, it may be a wild card that was swapped, or a loser's card that only has this one's name.
    another = hypothesis.deal.rules.is_wild(event.card) or (
        hypothesis.is_out and is_among_loose_cards(event, hypothesis.deal)
    )
    if melded and others != hypothesis.missing and (event.back_in_place or not another):
        return back if event.back_in_place else hypothesis
    return replace(hypothesis, missing=others) if hypothesis.shows(event.card_id) else None


def without_stray(hypothesis: Hypothesis, event: Laid) -> Hypothesis | None:
    """The hypothesis with this card in no turn, unless a turn has made use of it."""
    for position, draft, play in _turns_backwards(hypothesis):
        if laid := next((each for each in draft.laid if each.card_id == event.card_id), None):
            if _name(laid, play) not in play.loose:
                return None
            return replace(
                _without(hypothesis, position, draft, {event.card_id}), taken_back=hypothesis.taken_back
            )
    return hypothesis


def is_missing(meld: tuple[Card, ...], hypothesis: Hypothesis) -> bool:
    """Whether every card of a meld has left its place. A wild one that was swapped is no longer of it."""
    swapped = {laid.replaces for _, draft, _ in _turns_backwards(hypothesis) for laid in draft.laid}
    missing = (
        gone
        for gone in hypothesis.missing
        if gone.card_id not in swapped and not hypothesis.shows(gone.card_id)
    )
    return Counter(card for gone in missing for card, _ in gone.guesses) >= Counter(meld)


def _turns_backwards(hypothesis: Hypothesis) -> Iterator[tuple[int, TurnDraft, Play]]:
    if hypothesis.open:
        yield len(hypothesis.steps), hypothesis.open, hypothesis.play
    for position, step in reversed(list(enumerate(hypothesis.steps))):
        if isinstance(step.cause, TurnDraft):
            yield position, step.cause, step.play


def _name(laid: Laid, play: Play) -> Card:
    return next((taken for read, taken, _ in play.renamed if read == laid.card), laid.card)


def _is_legal(laid: Laid, play: Play) -> bool:
    name = _name(laid, play)
    added: tuple[LayOff | Swap, ...] = (*play.lay_offs, *play.swaps)
    tabled = any(name in meld for meld in play.melds) or any(each.card == name for each in added)
    return tabled and not any(name in group for group in play.illegal)


def _went_with_a_foul(laid: Laid, hypothesis: Hypothesis) -> bool:
    """The rest of an illegal meld may pass for a lay-off, though it never lay by the meld that it fits."""
    return bool(hypothesis.taken_back) and not hypothesis.melded_among(laid.touches)


def _without(hypothesis: Hypothesis, position: int, draft: TurnDraft, cards: set[CardId]) -> Hypothesis:
    names = {each.card for each in draft.laid if each.card_id in cards}
    draft = replace(draft, laid=tuple(each for each in draft.laid if each.card_id not in cards))
    if position == len(hypothesis.steps):
        hypothesis = hypothesis.drafting(draft)
    elif position == len(hypothesis.steps) - 1 and not draft.discarded:
        hypothesis = hypothesis.reopened().drafting(replace(draft, closed=None, goes_out=None))
    else:
        hypothesis = hypothesis.rewritten(position, draft)
    missing = tuple(gone for gone in hypothesis.missing if gone.card_id not in cards)
    shown = hypothesis.shown if hypothesis.is_out else ()
    return replace(hypothesis, shown=shown, missing=missing, taken_back=hypothesis.taken_back | names)
