"""The players' changes to a count. Each returns the mended hand, or raises `Refusal`.

A player has one count. Cards set their number aside until the cards have gone, and a number or a
mark takes the place of their cards.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace

from scorekeeper.match import repairs
from scorekeeper.match.hand import Hand
from scorekeeper.rules.cards import ACE, Card, rank_alone
from scorekeeper.rules.count import Counted, CountedCard, Mark, Origin
from scorekeeper.rules.events import Scored
from scorekeeper.rules.games import game_of
from scorekeeper.rules.games.protocol import EndOfHandInputs
from scorekeeper.rules.melds import copies_problem
from scorekeeper.rules.photographed import cards_in_photo
from scorekeeper.rules.photos import Photo
from scorekeeper.rules.referee import IllegalMove, apply, may_be_counted
from scorekeeper.rules.refusal import Refusal
from scorekeeper.rules.tally import tallied
from scorekeeper.rules.typed import parse_count

MOST_CARDS = 200
"""In one count, with those that are left out. Three decks and their jokers have 168."""


def with_cards(hand: Hand, cards: Sequence[Card], seat: int | None, tabled: bool = False) -> Hand:
    """Add cards that were tapped in."""
    _check_owner(hand, seat, tabled)
    added = (CountedCard(card, _owner(hand, seat), Origin.TAP, tabled=tabled) for card in cards)
    return _with_new(hand, hand.count, tuple(added))


def with_cameras_cards(hand: Hand, cards: Iterable[Card]) -> Hand:
    """Add cards that the camera sees. A rank that was tapped in is taken to be one of them, if it fits."""
    items = list(hand.count.items)
    for card in cards:
        names = [each.counted_as for each in items]
        if rank_alone(card) in names and rank_alone(card) is not card:
            place = names.index(rank_alone(card))
            items[place] = replace(items[place], card=card)
        elif names.count(card) < hand.rules.copies(card):
            items.append(CountedCard(card))
    return _counting(hand, replace(hand.count, items=tuple(items)))


def with_number(hand: Hand, seat: int, points: int | None) -> Hand:
    """Replace a player's whole count with a number, or with nothing if `points` is None."""
    _check_owner(hand, seat)
    count = _without(hand.count, seat)
    if points is not None:
        count = replace(count, numbers=(*count.numbers, (seat, points)))
    return _counting(hand, count)


def with_mark(hand: Hand, seat: int, mark: Mark | None) -> Hand:
    """Replace a player's whole count with a mark. Only one player can show, and that one keeps their cards.

    None takes a mark off.
    """
    _check_owner(hand, seat)
    count = _without(hand.count, seat)
    if mark in (None, Mark.SHOW):
        others = tuple(each for each in count.marks if each.mark is not mark)
        count = replace(count, items=hand.count.items, marks=others)
    if mark and mark not in _inputs(hand).marks:
        raise Refusal(f"nobody is marked {mark} by these rules")
    return _counting(hand, count.marking(seat, mark) if mark else count)


def with_typed(hand: Hand, seat: int, text: str) -> Hand:
    """Replace a player's whole count with typed text: a number, a sum, a mark or cards."""
    _check_owner(hand, seat)
    typed = parse_count(text, _inputs(hand))
    if isinstance(typed, int):
        return with_number(hand, seat, typed)
    if isinstance(typed, Mark):
        return with_mark(hand, seat, typed)
    others = _without(hand.count, seat)
    whole = others.tabling(typed.tabled, seat).adding(typed.held, seat)
    return _with_new(hand, others, whole.items[len(others.items) :])


def with_photo(
    hand: Hand, photo: Photo, seat: int | None, tabled: bool = False, replacing: bool = False
) -> Hand:
    """Add a photo's cards as one player's or, with no `seat`, as those of several.

    If `replacing`, they take the place of that player's cards, or of the whole count. A photo that is
    sent again takes its own place.
    """
    _check_owner(hand, seat, tabled)
    if not _inputs(hand).cards:
        raise Refusal("this game is scored by numbers, not by cards")
    count, seat = hand.count, _owner(hand, seat)
    if seat is None and replacing:
        count = replace(count, numbers=(), set_aside=(), marks=())
    elif seat is None and _all_have_numbers(hand, dict(count.numbers)):
        raise Refusal("every player has a number already: let the photo replace them, or say whose it is")
    number = 1 + max((each.seen.shot.number for each in count.items if each.seen), default=-1)
    new = [
        replace(each, seat=seat, tabled=tabled, pile=count.next_pile + (each.pile or 0))
        for each in cards_in_photo(photo, number)
    ]
    as_read = set(map(_as_read, new))

    def gives_way(old: CountedCard) -> bool:
        same_place = seat in (None, old.seat) and old.tabled == tabled
        return (same_place and replacing) or (_as_read(old) in as_read and (same_place or old.seat is None))

    kept, gone = _parted(count.items, gives_way)
    return _counting(hand, replace(count, items=(*kept, *_corrected_like(new, gone, replacing))))


def with_card_named(hand: Hand, place: int, card: Card | None) -> Hand:
    """Confirm the name of one counted card, give it another, or take it out if `card` is None."""
    items = list(hand.count.items)
    old = items[place]
    items[place : place + 1] = [replace(old, card=card, checked=True, low=None)] if card or old.seen else []
    if card and old.seen is None:
        _check_room(hand, items)
    by_camera = old.origin is Origin.CAMERA
    mended = _counting(hand, replace(hand.count, items=tuple(items)), keeps_doubts=not by_camera)
    return (
        repairs.misread(mended, old.card, card)
        if by_camera and old.card not in (None, card) and old.card
        else mended
    )


def with_cards_given(hand: Hand, places: Collection[int], seat: int, tabled: bool | None = None) -> Hand:
    """Give some counted cards to a player. `tabled` also moves them between the table and the hand."""
    _check_owner(hand, seat, bool(tabled))
    moved = (
        replace(each, seat=seat, tabled=each.tabled if tabled is None else tabled)
        if place in places
        else each
        for place, each in enumerate(hand.count.items)
    )
    return _counting(hand, replace(hand.count, items=tuple(moved)))


def with_ace_called(hand: Hand, place: int, low: bool) -> Hand:
    items = list(hand.count.items)
    ace = items[place]
    if not (ace.tabled and ace.card and ace.card.rank == ACE):
        raise Refusal("only a tabled ace is high or low")
    items[place] = replace(ace, low=low)
    return _counting(hand, replace(hand.count, items=tuple(items)))


def without_photo(hand: Hand, number: int) -> Hand:
    kept, gone = _parted(hand.count.items, lambda each: bool(each.seen and each.seen.shot.number == number))
    if not gone:
        raise Refusal("that photo is no longer in the count")
    return _counting(hand, replace(hand.count, items=kept))


def with_items(hand: Hand, items: Iterable[CountedCard]) -> Hand:
    return _counting(hand, replace(hand.count, items=tuple(items)))


def cleared(hand: Hand) -> Hand:
    return _counting(hand, Counted())


def with_winner(hand: Hand, winner: int, rummy: bool) -> Hand:
    """End the hand on the players' word. Whatever they had counted for the new winner is set aside.

    A count that is all the camera's is carried over as it is, so that the camera may go on with it.
    """
    count = hand.count if hand.outcome else Counted()
    carried = _one_each(count, hand, winner) if hand.count_is_tapped else count
    return repairs.declared(hand, Scored(winner, rummy, carried))


def counted_seats(hand: Hand, winner: int | None) -> list[int]:
    """The seats that give cards or a number at the end of the hand."""
    return [seat for seat in range(hand.seats) if _inputs(hand).everyone or seat != winner]


def _inputs(hand: Hand) -> EndOfHandInputs:
    return game_of(hand.rules).end_of_hand(hand.rules)


def _check_owner(hand: Hand, seat: int | None, tabled: bool = False) -> None:
    if not may_be_counted(hand.deal):
        raise Refusal("say who went out first")
    if seat is not None and seat not in range(hand.seats):
        raise Refusal("there is no such player")
    if seat is not None and seat not in counted_seats(hand, hand.deal.winner):
        raise Refusal("only the losers are counted, and not the winner")
    if tabled and (seat is None or not _inputs(hand).tabled):
        raise Refusal("tabled cards are one player's, in a game where they score")


def _owner(hand: Hand, seat: int | None) -> int | None:
    """Where one player alone is counted, every card is theirs."""
    seats = counted_seats(hand, hand.deal.winner)
    return seats[0] if len(seats) == 1 else seat


def _all_have_numbers(hand: Hand, numbers: Collection[int]) -> bool:
    return all(seat in numbers for seat in counted_seats(hand, hand.deal.winner))


def _parted(
    items: Iterable[CountedCard], goes: Callable[[CountedCard], bool]
) -> tuple[tuple[CountedCard, ...], tuple[CountedCard, ...]]:
    """Part the cards into those that stay and those that go."""
    return tuple(each for each in items if not goes(each)), tuple(filter(goes, items))


def _without(count: Counted, seat: int) -> Counted:
    numbers, set_aside = (
        tuple(pair for pair in pairs if pair[0] != seat) for pairs in (count.numbers, count.set_aside)
    )
    items = (each for each in count.items if each.seat != seat)
    marks = tuple(each for each in count.marks if each.seat != seat)
    return Counted(numbers=numbers, items=items, set_aside=set_aside, marks=marks)


def _with_new(hand: Hand, count: Counted, new: tuple[CountedCard, ...]) -> Hand:
    _check_room(hand, (*count.items, *new))
    return _counting(hand, replace(count, items=count.items + new))


def _check_room(hand: Hand, items: Iterable[CountedCard]) -> None:
    """A card too many is refused, unless the other may be a photo's misreading, which is then in doubt."""
    certain = [each for each in items if each.counted_as and (each.checked or each.seen is None)]
    if problem := copies_problem(Counted(items=certain).every_card, hand.rules):
        raise IllegalMove(problem)
    apply(hand.deal, Counted(items=certain))


def _as_read(each: CountedCard) -> object:
    return each.seen and (each.seen.read, each.seen.outline, each.seen.shot.picture)


def _corrected_like(
    new: list[CountedCard], gone: Sequence[CountedCard], replacing: bool
) -> list[CountedCard]:
    """The same photo keeps all that was said of it. In a new photo of the same cards, one that is misread
    alike is mended alike, with a doubt, since it may be another card that really has that name."""
    same = {_as_read(old): old for old in gone}
    mends = {old.seen.read: old.card for old in gone if old.seen and old.checked and old.seen.read}
    names, cards = {each.card for each in new}, []
    for each in new:
        if old := same.get(_as_read(each)):
            seat = old.seat if each.seat is None and not replacing else each.seat
            each = replace(each, card=old.card, checked=old.checked, seat=seat, low=old.low)
        elif each.card and each.card in mends and mends[each.card] not in names - {None}:
            each = replace(each, card=mends.pop(each.card))
        cards.append(each)
    return cards


def _counting(hand: Hand, count: Counted, keeps_doubts: bool = True) -> Hand:
    if len(count.items) > MOST_CARDS:
        raise Refusal(f"a count holds at most {MOST_CARDS} cards: remove a photo first")
    count = _one_each(count, hand, hand.deal.winner)
    from_camera = any(each.origin is Origin.CAMERA and each.counted_as for each in count.items)
    return repairs.recounted(hand, count, keeps_doubts and from_camera)


def _one_each(count: Counted, hand: Hand, winner: int | None) -> Counted:
    """Leave each counted seat with cards, a number or a mark, and set everything else aside."""
    seats = counted_seats(hand, winner)
    with_cards = {each.seat for each in count.items if each.card or not each.checked}
    given = dict((*count.set_aside, *count.numbers))
    numbers = {seat: points for seat, points in given.items() if seat in seats and seat not in with_cards}
    holders = [*seats, None] if len(numbers) < len(seats) else seats
    # The camera's cards lie on the table whoever went out, so the winner's only lose their owner.
    owned = (
        replace(each, seat=None) if each.origin is Origin.CAMERA and each.seat not in seats else each
        for each in count.items
    )
    items = [replace(each, set_aside=each.seat not in holders) for each in owned]
    marks = (each for each in count.marks if each.seat in seats and each.mark in _inputs(hand).marks)
    return Counted(
        marks=tuple(each for each in marks if each.mark is Mark.SHOW or each.seat not in with_cards),
        numbers=tuple(numbers.items()),
        items=tallied(items, hand.rules, hand.deal.in_melds.elements()),
        set_aside=tuple((seat, points) for seat, points in given.items() if seat not in numbers),
    )
