"""What it means that a tabled card has gone: it was taken back, or it lies unseen. Melds only grow."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from scorekeeper.rules.cards import Card
from scorekeeper.rules.events import LayOff, Swap
from vision.tracking.table.acts import CardId, Gone, Laid, TableCards
from vision.tracking.turns import costs
from vision.tracking.turns.copies import is_among_loose_cards
from vision.tracking.turns.plays import Play
from vision.tracking.turns.steps import Draft
from vision.tracking.turns.story import Story

_RECENT_TURNS = 2
_SECOND_THOUGHT_SECONDS = 6.0


def after_gone(story: Story, act: Gone) -> Iterator[Story]:
    # Nobody goes out with a foul that they then pick up again.
    out_fairly = story.is_out and (len(story.shown) > 1 or not any(s.play.illegal for s in story.steps[-1:]))
    if out_fairly or story.gathering or act.among_many:
        has_twin = story.deal.rules.copies(act.card) > 1
        may_move = not story.gathering and has_twin and story.shows(act.card_id)
        yield replace(story, missing=(*story.missing, act)) if may_move else story
        return
    unseen = replace(story, missing=(*story.missing, act)) if act.certain else story
    for position, draft, play in _turns_backwards(story):
        if laid := next((each for each in draft.laid if each.card_id == act.card_id), None):
            recent = position >= len(story.steps) - _RECENT_TURNS
            meld = next((meld for meld in play.melds if _name(laid, play) in meld), ())
            discarded = act.to_pile and act.seconds - laid.seconds < _SECOND_THOUGHT_SECONDS
            if discarded or not _is_legal(laid, play):
                yield _without(story, position, draft, {act.card_id})
            elif recent and meld and act.certain and is_missing(meld, unseen):
                cards = {each.card_id for each in draft.laid if _name(each, play) in meld}
                yield _without(story, position, draft, cards)
                yield unseen.paying(costs.VANISHED_MELD)
            elif recent and act.certain and not meld:
                with_a_foul = _went_with_a_foul(laid, story)
                yield unseen.paying(costs.WITHDRAWN_LAY_OFF * with_a_foul)
                withdrawn = _without(story, position, draft, {act.card_id})
                yield withdrawn.paying(costs.WITHDRAWN_LAY_OFF * (not with_a_foul))
            else:
                yield unseen
            return
    yield unseen


def after_return(story: Story, act: Laid) -> Story | None:
    """The story, if this is a card that it has on the table still."""
    others = tuple(gone for gone in story.missing if gone.card_id != act.card_id)
    # A card that an arm brings back was truly away, so its meld stays in doubt.
    back = story if act.sides else replace(story, missing=others)
    if act.back_in_place and story.melded_among(TableCards.of(act)):
        return back
    melded = act.card in story.deal.melded or any(act.card in meld for meld in story.play.melds)
    # Elsewhere, it may be a wild card that was swapped, or a loser's card that only has this one's name.
    another = story.deal.rules.is_wild(act.card) or (story.is_out and is_among_loose_cards(act, story.deal))
    if melded and others != story.missing and (act.back_in_place or not another):
        return back if act.back_in_place else story
    if story.shows(act.card_id):
        return replace(story, missing=others)
    # A loser's card that has left its place is moved, and is not followed by its twin.
    moved = next((gone for gone in others if gone.card == act.card and story.shows(gone.card_id)), None)
    return replace(story, missing=tuple(gone for gone in others if gone is not moved)) if moved else None


def without_stray(story: Story, act: Laid) -> Story | None:
    """The story with this card in no turn, unless a turn has made use of it."""
    for position, draft, play in _turns_backwards(story):
        if laid := next((each for each in draft.laid if each.card_id == act.card_id), None):
            if _name(laid, play) not in play.loose:
                return None
            return replace(_without(story, position, draft, {act.card_id}), taken_back=story.taken_back)
    return story


def is_missing(meld: tuple[Card, ...], story: Story) -> bool:
    """Whether every card of a meld has left its place. A wild one that was swapped is no longer of it."""
    swapped = {laid.replaces for _, draft, _ in _turns_backwards(story) for laid in draft.laid}
    missing = (
        gone for gone in story.missing if gone.card_id not in swapped and not story.shows(gone.card_id)
    )
    return Counter(card for gone in missing for card, _ in gone.guesses) >= Counter(meld)


def _turns_backwards(story: Story) -> Iterator[tuple[int, Draft, Play]]:
    if story.open:
        yield len(story.steps), story.open, story.play
    for position, step in reversed(list(enumerate(story.steps))):
        if isinstance(step.cause, Draft):
            yield position, step.cause, step.play


def _name(laid: Laid, play: Play) -> Card:
    return next((taken for read, taken, _ in play.renamed if read == laid.card), laid.card)


def _is_legal(laid: Laid, play: Play) -> bool:
    name = _name(laid, play)
    added: tuple[LayOff | Swap, ...] = (*play.lay_offs, *play.swaps)
    tabled = any(name in meld for meld in play.melds) or any(each.card == name for each in added)
    return tabled and not any(name in group for group in play.illegal)


def _went_with_a_foul(laid: Laid, story: Story) -> bool:
    """The rest of an illegal meld may pass for a lay-off, though it never lay by the meld that it fits."""
    return bool(story.taken_back) and not story.melded_among(laid.touches)


def _without(story: Story, position: int, draft: Draft, cards: set[CardId]) -> Story:
    names = {each.card for each in draft.laid if each.card_id in cards}
    draft = replace(draft, laid=tuple(each for each in draft.laid if each.card_id not in cards))
    if position == len(story.steps):
        story = story.drafting(draft)
    elif position == len(story.steps) - 1 and not draft.discarded:
        story = story.reopened().drafting(replace(draft, closed=None, goes_out=None))
    else:
        story = story.rewritten(position, draft)
    missing = tuple(gone for gone in story.missing if gone.card_id not in cards)
    shown = story.shown if story.is_out else ()
    return replace(story, shown=shown, missing=missing, taken_back=story.taken_back | names)
