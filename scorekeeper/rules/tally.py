"""Which cards of a count the pack has room for, and which doubt hangs on each."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from scorekeeper.rules.cards import Card, rank_alone
from scorekeeper.rules.count import CountedCard
from scorekeeper.rules.house_rules import HouseRules
from scorekeeper.rules.photos import PhotoDoubt


def tallied(
    cards: Sequence[CountedCard], rules: HouseRules, melded: Iterable[Card] = ()
) -> tuple[CountedCard, ...]:
    """Work out afresh which cards are `left_out`, and the `doubt` about each.

    Where there are more of a card than the pack has, the players' word counts first, then an earlier
    photo, then the clearer card.
    """
    used = Counter(name for card in melded for name in _names(card))
    counted: list[CountedCard] = []
    done = list(cards)
    for place in sorted(range(len(cards)), key=lambda place: _precedence(cards[place])):
        each, card = cards[place], cards[place].card
        if each.set_aside or card is None:
            done[place] = replace(each, left_out=False, doubt=None if each.set_aside else _unread(each))
            continue
        has_room = all(used[name] < rules.copies(name) for name in _names(card))
        doubt = _clash(each, card, counted, rules, has_room) or (_unread(each) if has_room else None)
        done[place] = replace(each, left_out=not has_room, doubt=doubt)
        if has_room:
            used.update(_names(card))
            counted.append(each)
    return tuple(done)


def _names(card: Card) -> set[Card]:
    """A card uses up one of its rank too, since others may be given by their rank alone."""
    return {card, rank_alone(card)}


def _precedence(each: CountedCard) -> tuple[bool, int, bool]:
    seen = each.seen
    return (True, seen.shot.number, not seen.sure) if seen and not each.checked else (False, 0, False)


def _unread(each: CountedCard) -> PhotoDoubt | None:
    seen = each.seen
    if seen is None or each.checked:
        return None
    if each.card is not seen.read:
        return PhotoDoubt.MENDED
    if seen.read is None:
        return PhotoDoubt.UNKNOWN
    return None if seen.sure else PhotoDoubt.LETTER if seen.letter else PhotoDoubt.UNCLEAR


def _clash(
    each: CountedCard, card: Card, counted: list[CountedCard], rules: HouseRules, has_room: bool
) -> PhotoDoubt | None:
    """A photographed card that lies in a meld is left out with no doubt: the photo only caught the table."""
    if not rules.copies(card):
        return PhotoDoubt.JOKER
    twins = [other for other in counted if other.card in _names(card) or rank_alone(card) is card]
    shot = each.seen and each.seen.shot
    elsewhere = [other for other in twins if not (other.seen and other.seen.shot == shot)]
    if has_room:
        again = shot and not each.checked and any(other.card is card for other in elsewhere)
        return PhotoDoubt.ELSEWHERE if again else None
    if not twins and each.seen and not each.checked:
        return None
    return PhotoDoubt.COPY if len(elsewhere) < len(twins) else PhotoDoubt.ELSEWHERE
