"""Counting the losers' cards from photos, and the players' repairs to such a count."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import assert_never

from scorekeeper.cards import Card
from scorekeeper.events import Counted, Lot
from scorekeeper.games import game_of
from scorekeeper.hand import Hand
from scorekeeper.photos import Doubt, Photo, PhotoCard
from scorekeeper.referee import may_be_counted
from scorekeeper.refusal import Refusal
from scorekeeper.repairs import count_position, recounted
from vision.stills.tally import meaning_told, settled, tallied, with_letter

MOST_PHOTOS = 100
"""In one hand, replaced ones included."""

_Held = tuple[Card, int | None]
"""A counted card, and whose it is, if that is known."""


@dataclass(frozen=True)
class SettleCard:
    """The card at `place` in a photo is `card`, or is to be left out (None). It answers that card's doubt."""

    photo: int
    place: int
    card: Card | None


@dataclass(frozen=True)
class AssignPhoto:
    photo: int
    seat: int | None


@dataclass(frozen=True)
class DropPhoto:
    photo: int


@dataclass(frozen=True)
class ClearCount:
    pass


PhotoRepair = SettleCard | AssignPhoto | DropPhoto | ClearCount


def counted_from(hand: Hand, photo: Photo, replacing: bool = False) -> Hand:
    """With the photo's cards in the count, as they were mended in earlier photos.

    It replaces its loser's cards, or with no loser all the cards, if `replacing`.
    Sent again, it takes its own place, unless it is now said to be another loser's.
    """
    _check_loser(hand, photo.seat)
    if photo.tabled and (photo.seat is None or not game_of(hand.rules).asks(hand.rules).tabled):
        raise Refusal("tabled cards are photographed for one player, in a game where they score")
    if len(hand.photos) >= MOST_PHOTOS:
        raise Refusal(f"a hand can have at most {MOST_PHOTOS} photos: add the cards by taps")

    def is_replaced(seat: int | None, tabled: bool = False) -> bool:
        return replacing and photo.seat in (None, seat) and photo.tabled == tabled

    def is_sent_again(old: Photo) -> bool:
        return _is_same(old, photo) and _may_be_one(old.seat, photo.seat)

    kept = [
        _dropped(old) if is_replaced(old.seat, old.tabled) or is_sent_again(old) else old
        for old in hand.photos
    ]
    tapped = [(card, seat) for card, seat in _tapped(hand) if not is_replaced(seat)]
    lots = [lot for lot in _tapped_lots(hand) if not is_replaced(lot.seat, tabled=True)]
    photo = _with_mends(photo, hand.photos)
    return _counting(hand, [*kept, photo], _without(tapped, photo, hand), lots)


def repaired(hand: Hand, repair: PhotoRepair) -> Hand:
    if not may_be_counted(hand.deal):
        raise Refusal("nobody has gone out yet")
    if isinstance(repair, ClearCount):
        cleared = _recounted(hand, Counted())
        return replace(cleared, photos=tuple(map(_dropped, hand.photos)))
    photos, number = list(hand.photos), repair.photo
    if number not in range(len(photos)) or photos[number].dropped:
        raise Refusal("that photo is no longer in the count")
    match repair:
        case SettleCard(_, place, card):
            if place not in range(len(photos[number].cards)):
                raise Refusal("there is no such card in that photo")
            photos = _settled(photos, number, place, card)
        case AssignPhoto(_, seat):
            _check_loser(hand, seat)
            if seat is None and photos[number].tabled:
                raise Refusal("tabled cards are one player's")
            cards = tuple(replace(shown, seat=None) for shown in photos[number].cards)
            photos[number] = replace(photos[number], seat=seat, cards=cards)
        case DropPhoto():
            photos[number] = _dropped(photos[number])
        case _:
            assert_never(repair)
    return _counting(hand, photos, _tapped(hand), _tapped_lots(hand))


def recounted_in_photo(hand: Hand, was: _Held, now: _Held | None) -> Hand | None:
    """With one counted card changed, given to another seat, or left out. None if no photo gave it."""
    photos = list(hand.photos)
    for number, place in _places_of(photos, was[0]):
        photo, cards = photos[number], list(photos[number].cards)
        if photo.seat_of(cards[place]) != was[1]:
            continue
        if now and now[1] != was[1]:
            _check_loser(hand, now[1])
            cards[place] = replace(cards[place], seat=now[1])
            photos[number] = replace(photo, cards=tuple(cards))
        if now is None or now[0] is not was[0]:
            photos = _settled(photos, number, place, now[0] if now else None)
        return _counting(hand, photos, _tapped(hand), _tapped_lots(hand))
    return None


def with_letter_told(hand: Hand, letter: str, rank: str) -> Hand:
    """With the cards named that wait for the meaning of this letter."""
    photos = tuple(with_letter(photo, letter, rank) for photo in hand.photos)
    if not hand.outcome or photos == hand.photos:
        return hand
    return _counting(hand, photos, _tapped(hand), _tapped_lots(hand))


def card_at(hand: Hand | None, move: SettleCard) -> PhotoCard | None:
    """None if the hand has no such card any more."""
    photos = hand.photos[move.photo : move.photo + 1] if hand else ()
    return next((shown for photo in photos for shown in photo.cards[move.place :]), None)


def is_counted(hand: Hand, card: Card) -> bool:
    """Whether it is in the count from a photo."""
    return bool(_places_of(hand.photos, card))


def confirmed(hand: Hand, card: Card) -> Hand:
    """With the doubt about a card that `is_counted` answered."""
    return repaired(hand, SettleCard(*_places_of(hand.photos, card)[0], card))


def with_photos_in_step(before: Hand, after: Hand) -> Hand:
    """`after`, with a repair that knew nothing of the photos made in them too."""
    ends_alike = (after.deal.winner, after.deal.count) == (before.deal.winner, before.deal.count)
    if ends_alike or after.photos != before.photos or not _shown(before.photos):
        return after
    was, now = Counter(before.deal.count.cards), Counter(after.deal.count.cards)
    gone, new = list((was - now).elements()), list((now - was).elements())
    if after.outcome is None or (len(gone) > 1 and not now):
        return replace(after, photos=tuple(map(_dropped, before.photos)))
    winners = [photo for photo in before.photos if not _shows_cards(after, photo.seat)]
    photos = [_dropped(photo) if photo in winners else photo for photo in before.photos]
    really = new[0] if len(gone) == len(new) == 1 else None
    for card in gone:
        places = _places_of(photos, card)
        if len(places) > now[card]:
            photos = _settled(photos, *places[0], really)
    tapped = Counter(_tapped(replace(after, photos=tuple(photos)))) - Counter(_counted_in(winners))
    photos = [_less_edited_lots(photo, after.deal.count.tabled) for photo in photos]
    lots = _tapped_lots(replace(after, photos=tuple(photos)))
    return _counting(after, photos, list(tapped.elements()), lots)


def tallied_now(hand: Hand) -> tuple[Photo, ...]:
    """The photos as the next repair will count them. That differs from now if the rules have changed."""
    return _tallied(hand, hand.photos, _tapped(hand), _tapped_lots(hand))


def _check_loser(hand: Hand, seat: int | None) -> None:
    if not may_be_counted(hand.deal):
        raise Refusal("say who went out first")
    if not game_of(hand.rules).asks(hand.rules).cards:
        raise Refusal("this game is scored by numbers, not by cards")
    if not _shows_cards(hand, seat):
        raise Refusal("only a loser's cards are counted")


def _shows_cards(hand: Hand, seat: int | None) -> bool:
    """In some games whoever ended the hand has cards to count too."""
    everyone = game_of(hand.rules).asks(hand.rules).everyone
    return seat is None or (seat in range(hand.seats) and (everyone or seat != hand.deal.winner))


def _counting(hand: Hand, photos: Sequence[Photo], tapped: list[_Held], lots: list[Lot]) -> Hand:
    """With a count of these photos and these other cards. A loser's photo takes the place of their number."""
    photos = _tallied(hand, photos, tapped, lots)
    tabled = (*lots, *_lots_in(photos))
    held, count = tapped + _counted_in(photos), hand.deal.count
    newly = {photo.seat for photo in _shown(photos)} - {photo.seat for photo in _shown(hand.photos)}
    numbers = tuple((seat, points) for seat, points in count.numbers if seat not in newly)
    same = Counter(held) == Counter(count.owned) and (numbers, tabled) == (count.numbers, count.tabled)
    if not (same and hand.count_is_tapped):
        hand = _recounted(hand, replace(count.with_owned(held), numbers=numbers, tabled=tabled))
    entries, picture = list(hand.entries), next((photo.picture for photo in _shown(photos)[::-1]), "")
    if (position := count_position(hand)) is not None and (picture or _shown(hand.photos)):
        entries[position] = replace(entries[position], picture=picture)
    return replace(hand, entries=tuple(entries), photos=photos)


def _recounted(hand: Hand, count: Counted) -> Hand:
    """What is said about a photo says nothing about what the table's camera reads, so it makes no pin."""
    mended = recounted(hand, count)
    return replace(mended, pins=tuple(pin for pin in mended.pins if pin in hand.pins))


def _tallied(hand: Hand, photos: Sequence[Photo], tapped: list[_Held], lots: list[Lot]) -> tuple[Photo, ...]:
    melded = (card for meld in hand.deal.melds for card in meld.cards)
    others = [*(card for card, _ in tapped), *(card for lot in lots for card in lot.cards)]
    return tallied(photos, hand.rules, others, melded)


def _shown(photos: Iterable[Photo]) -> list[Photo]:
    return [photo for photo in photos if not photo.dropped]


def _counted_in(photos: Iterable[Photo]) -> list[_Held]:
    return [
        (shown.card, photo.seat_of(shown))
        for photo in _shown(photos)
        for shown in photo.cards
        if shown.card and shown.counted and not photo.tabled
    ]


def _lots_in(photos: Iterable[Photo]) -> list[Lot]:
    tabled = (photo for photo in _shown(photos) if photo.tabled)
    return [Lot(photo.seat, pile) for photo in tabled if photo.seat is not None for pile in photo.piles]


def _tapped_lots(hand: Hand) -> list[Lot]:
    return list((Counter(hand.deal.count.tabled) - Counter(_lots_in(hand.photos))).elements())


def _less_edited_lots(photo: Photo, lots: tuple[Lot, ...]) -> Photo:
    """A pile that the players have changed is theirs from then on, and no longer the photo's."""
    for number in {shown.pile for shown in photo.cards}:
        places = [place for place, shown in enumerate(photo.cards) if shown.pile == number]
        pile = replace(photo, cards=tuple(photo.cards[place] for place in places))
        for place in () if set(_lots_in([pile])) <= set(lots) else places:
            photo = settled(photo, place, None)
    return photo


def _tapped(hand: Hand) -> list[_Held]:
    """The count's cards that no photo gave: the players' own, and the camera's."""
    owned, given = Counter(hand.deal.count.owned), Counter(_counted_in(hand.photos))
    tapped = list((owned - given).elements())
    for card, _ in (given - owned).elements():  # an edit may have given it to another seat
        if same := [held for held in tapped if held[0] is card]:
            tapped.remove(same[0])
    return tapped


def _without(tapped: list[_Held], photo: Photo, hand: Hand) -> list[_Held]:
    """Where the rules have one of a card, a photo of one that was tapped in shows that very card."""
    shown = {each.card for each in photo.cards if each.card and hand.rules.copies(each.card) == 1}
    return [(card, seat) for card, seat in tapped if not (card in shown and _may_be_one(seat, photo.seat))]


def _may_be_one(seat: int | None, other: int | None) -> bool:
    return seat == other or None in (seat, other)


def _places_of(photos: Sequence[Photo], card: Card) -> list[tuple[int, int]]:
    """Each photo and place at which this card is counted, the doubtful ones first."""
    places = [
        (shown.doubt is None, number, place)
        for number, photo in enumerate(photos)
        for place, shown in enumerate(photo.cards)
        if shown.counted and shown.card == card and not (photo.dropped or photo.tabled)
    ]
    return [(number, place) for _, number, place in sorted(places)]


def _settled(photos: Sequence[Photo], number: int, place: int, card: Card | None) -> list[Photo]:
    """A card that the players have said is the same in two photos is mended in both."""
    mended, shown = list(photos), photos[number].cards[place]
    mended[number] = settled(photos[number], place, card)
    for other, photo in enumerate(photos):
        for twin_place, twin in enumerate(photo.cards):
            is_twin = twin.card == shown.card and Doubt.ELSEWHERE in twin.settled and not twin.counted
            if is_twin and shown.counted and card != shown.card:
                mended[other] = settled(mended[other], twin_place, card)
    told = meaning_told(mended[number].cards[place])
    return [with_letter(photo, *told) for photo in mended] if told else mended


def _dropped(photo: Photo) -> Photo:
    """It keeps its place, so that a tap on a later photo never lands on another."""
    mended = any(shown.settled for shown in photo.cards)
    return replace(photo, cards=photo.cards if mended else (), dropped=True)


def _is_same(first: Photo, second: Photo) -> bool:
    return _as_read(first) == _as_read(second)


def _as_read(photo: Photo) -> list[object]:
    return [(shown.read, shown.outline) for shown in photo.cards]


def _with_mends(photo: Photo, earlier: Sequence[Photo]) -> Photo:
    """The same photo keeps all that was said of it. In another, a card that is misread alike is mended."""
    if same := [old for old in earlier if _is_same(old, photo)]:
        return replace(photo, cards=tuple(map(_open_to_clashes, same[-1].cards)))
    alike = [old for old in earlier if _may_be_one(old.seat, photo.seat)]
    mends = {shown.read: shown for old in alike for shown in old.cards if shown.read and shown.settled}
    cards, read = list(photo.cards), {shown.read for shown in photo.cards}
    for place in sorted(range(len(cards)), key=lambda place: cards[place].sure):
        mend = mends.pop(name, None) if (name := cards[place].read) else None
        # If the photo shows the card that the other really was, this one is not that one.
        if mend and (mend.card in (None, name) or mend.card not in read):
            cards[place] = _mended_like(cards[place], mend)
    return replace(photo, cards=tuple(cards))


def _open_to_clashes(shown: PhotoCard) -> PhotoCard:
    """The other photos may have changed since it was said to be in one of them too."""
    return replace(shown, settled=tuple(doubt for doubt in shown.settled if doubt is not Doubt.ELSEWHERE))


def _mended_like(shown: PhotoCard, mend: PhotoCard) -> PhotoCard:
    """It may be another card that really has that name, so a changed name is a doubt until it is answered."""
    return replace(shown, card=mend.card, settled=(Doubt.UNCLEAR, Doubt.LETTER))
