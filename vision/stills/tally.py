"""Which cards of some photos count, and which doubt hangs on each."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from models.alphabets import ANY, ranks_of
from scorekeeper.cards import JOKER, RANK_NAMES, Card, parse_card
from scorekeeper.house_rules import HouseRules
from scorekeeper.photos import Doubt, Photo, PhotoCard


def tallied(
    photos: Sequence[Photo], rules: HouseRules, tapped: Iterable[Card] = (), melded: Iterable[Card] = ()
) -> tuple[Photo, ...]:
    """With `counted` and `doubt` worked out afresh. `tapped` are the count's cards that no photo gave.

    Where there are more of a card than the rules have, those of an earlier photo count, and the clearer.
    """
    before, on_table = Counter(tapped), Counter(melded)
    done = []
    for photo in photos:
        cards, here = list(photo.cards), Counter[Card]()
        for place in () if photo.dropped else sorted(range(len(cards)), key=lambda n: _is_unclear(cards[n])):
            shown = cards[place]
            counted, doubts = False, [] if shown.read else [Doubt.UNKNOWN]
            if card := shown.card:
                counted = here[card] + before[card] + on_table[card] < rules.copies(card)
                doubts = _clashes(card, rules, counted, here[card], before[card])
                here[card] += counted
            if shown.card and not shown.sure:
                doubts.append(Doubt.LETTER if shown.letter else Doubt.UNCLEAR)
            if shown.read and shown.card != shown.read:
                doubts.append(Doubt.MENDED)
            doubt = next((doubt for doubt in doubts if doubt not in shown.settled), None)
            cards[place] = replace(shown, counted=counted, doubt=doubt)
        before += here
        done.append(replace(photo, cards=tuple(cards)))
    return tuple(done)


def settled(photo: Photo, place: int, card: Card | None) -> Photo:
    """With the players' word on one card: the name that it has already, another, or None to leave it out."""
    shown = _named(photo.cards[place], card)
    photo = replace(photo, cards=(*photo.cards[:place], shown, *photo.cards[place + 1 :]))
    return with_letter(photo, *told) if (told := meaning_told(shown)) else photo


def meanings_of(shown: PhotoCard) -> tuple[Card, ...]:
    """The cards that it may be, if it waits for the meaning of its letter."""
    if not shown.card or shown.doubt is not Doubt.LETTER:
        return ()
    ranks = ranks_of(shown.letter, ANY)
    return tuple(parse_card(rank + shown.card.suit) for rank in RANK_NAMES if rank in ranks)


def meaning_told(shown: PhotoCard) -> tuple[str, str] | None:
    """Its letter and the rank that this stands for, if the players' word on a card says so."""
    rank = RANK_NAMES[shown.card.rank - 1] if shown.card and shown.card is not JOKER else ""
    is_told = Doubt.LETTER in shown.settled and rank in ranks_of(shown.letter, ANY)
    return (shown.letter, rank) if is_told else None


def with_letter(photo: Photo, letter: str, rank: str) -> Photo:
    """With every card that waits for the meaning of this letter named."""
    cards = list(photo.cards)
    for place, shown in enumerate(cards):
        if shown.card and shown.letter == letter and shown.doubt is Doubt.LETTER and not shown.settled:
            cards[place] = _named(shown, parse_card(rank + shown.card.suit))
    return replace(photo, cards=tuple(cards))


def _named(shown: PhotoCard, card: Card | None) -> PhotoCard:
    answered = [Doubt.UNCLEAR, Doubt.LETTER, Doubt.UNKNOWN, Doubt.MENDED]
    if card == shown.card:
        answered += [*shown.settled, shown.doubt or Doubt.UNCLEAR]
    return replace(shown, card=card, settled=tuple(dict.fromkeys(answered)))


def _is_unclear(shown: PhotoCard) -> bool:
    return not (shown.sure or shown.settled)


def _clashes(card: Card, rules: HouseRules, counted: bool, here: int, before: int) -> list[Doubt]:
    """A card that lies in a meld is left out with no doubt: the photo has only caught the table."""
    if not rules.copies(card):
        return [Doubt.JOKER]
    if here and not counted:
        return [Doubt.COPY]
    return [Doubt.ELSEWHERE] if before else []
