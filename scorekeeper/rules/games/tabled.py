"""Finding the melds that everyone's tabled cards make together, in 500 Rummy.

A meld was laid as three cards of one player, and anybody may have laid off on it since. Which meld a
card is in changes nothing but what an ace counts.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import combinations

from scorekeeper.rules.cards import ACE, JOKER, KING, SUIT_WORDS, Card
from scorekeeper.rules.house_rules import HouseRules, Naturals
from scorekeeper.rules.readings import SHORTEST_MELD, MeldReading, has_no_upper_size, is_legal, readings

MOST_STEPS = 30_000
"""For one search: about a third of a second. Several decks in unsorted heaps can need more."""

_MOST_MISFITS_SOUGHT = 3
"""Past this many cards that fit nowhere, it is no longer asked whether fewer would do."""

Places = tuple[int, ...]
_Left = frozenset[int]


@dataclass(frozen=True)
class TabledCard:
    card: Card
    owner: int
    pile: int | None = None
    """Cards that were given together have one number. If they are a meld, they were laid as one."""
    low: bool | None = None
    """The players' word on an ace."""


@dataclass(frozen=True)
class TabledMelds:
    """Every card is named by its place in what was given."""

    melds: tuple[Places, ...] = ()
    low_aces: frozenset[int] = frozenset()
    misfits: Places = ()
    open_aces: Places = ()
    """Those that count otherwise in another legal arrangement."""
    gave_up: bool = False
    """There were too many ways to try, so the misfits may fit after all, and every ace is open."""


@dataclass(frozen=True)
class _Meld:
    """A set of `rank`, or with a `suit` a run from `rank` upwards."""

    places: Places
    rank: int
    suit: str | None = None


class _OutOfStepsError(Exception):
    pass


@lru_cache(maxsize=256)
def laid_out(cards: tuple[TabledCard, ...], rules: HouseRules) -> TabledMelds:
    """A legal arrangement if there is one, or else one with few misfits.

    The piles and the words on aces are kept to, unless no arrangement can keep to them.
    """
    loose = tuple(replace(each, pile=None) for each in cards)
    uncalled = (tuple(replace(each, low=None) for each in given) for given in (cards, loose))
    gave_up = False
    for given in dict.fromkeys((cards, loose, *uncalled)):
        try:
            if layout := _MeldSearch(given, rules).legal():
                return layout
        except _OutOfStepsError:
            gave_up = True
    layout = _MeldSearch(cards, rules).nearest()
    if not gave_up:
        return layout
    aces = [
        place for place, each in enumerate(cards) if each.card.rank == ACE and not rules.is_wild(each.card)
    ]
    low = layout.low_aces.union(place for place in aces if cards[place].low)
    unsaid = tuple(place for place in aces if cards[place].low is None)
    return replace(layout, low_aces=low, open_aces=unsaid, gave_up=True)


class _MeldSearch:
    """Takes one card at a time, the hardest to place first, and tries each meld that it could be in."""

    def __init__(self, cards: Sequence[TabledCard], rules: HouseRules) -> None:
        self._cards, self._rules, self._steps = cards, rules, 0
        self._all = frozenset(range(len(cards)))
        self._wilds = frozenset(place for place in self._all if rules.is_wild(cards[place].card))
        self._aces = frozenset(place for place in self._all - self._wilds if cards[place].card.rank == ACE)
        self._laid: dict[int, list[_Meld]] = {}
        """For each card of a pile that is a meld, the ways to read that pile."""
        for pile in {each.pile for each in cards} - {None}:
            places = [place for place, each in enumerate(cards) if each.pile == pile]
            ways = readings(tuple(cards[place].card for place in places), rules)
            self._laid |= {place: [self._placed(way, places) for way in ways] for place in places if ways}
        self._laid_melds = list(
            dict.fromkeys(way for place in sorted(self._laid) for way in self._laid[place])
        )
        self._loose = sorted(self._all - self._laid.keys())
        self._loose_wilds = self._wilds.intersection(self._loose)
        self._order = sorted(self._all - self._loose_wilds, key=self._urgency)
        self._failed: dict[object, int] = {}
        self._not_scored_as: list[int] | None = None

    def legal(self) -> TabledMelds | None:
        if (layout := self._arranged(self._all, 0)) is None:
            return None
        uncalled = [place for place in sorted(self._aces) if self._cards[place].low is None]
        self._not_scored_as, self._steps = self._owners(layout.low_aces), 0
        try:
            other = self._arranged(self._all, 0) if uncalled else None
        except _OutOfStepsError:
            return replace(layout, open_aces=tuple(uncalled))
        return replace(layout, open_aces=tuple(sorted(layout.low_aces ^ other.low_aces))) if other else layout

    def nearest(self) -> TabledMelds:
        layout = TabledMelds()
        with suppress(_OutOfStepsError):
            hopeless = [
                place for place in self._order if next(self._melds_with(place, self._all), None) is None
            ]
            hopeful = self._all.difference(hopeless)
            layout = self._arranged(hopeful, len(hopeful)) or layout
            for most in range(_MOST_MISFITS_SOUGHT + 1):
                if closer := self._arranged(hopeful, most):
                    layout = closer
                    break
        return replace(layout, misfits=tuple(sorted(self._all.difference(*layout.melds))))

    def _urgency(self, place: int) -> tuple[bool, bool, int, int]:
        """A pile that is a meld always fits, so it waits for the cards that may be laid off on it."""
        return place not in self._aces, place in self._laid, self._cards[place].card.rank, place

    def _placed(self, reading: MeldReading, places: list[int]) -> _Meld:
        free, ordered = list(places), []
        for card in reading.cards:
            ordered.append(next(place for place in free if self._cards[place].card is card))
            free.remove(ordered[-1])
        return _Meld(tuple(ordered), reading.rank, reading.suit)

    def _arranged(self, left: _Left, most_misfits: int) -> TabledMelds | None:
        self._failed = {}
        melds = self._solved(left, 0, frozenset(), most_misfits)
        if melds is None:
            return None
        spare = sorted(self._loose_wilds.intersection(left).difference(*(meld.places for meld in melds)))
        grown = []
        for meld in melds:
            room = self._room(meld)
            grown.append((*meld.places, *spare[:room]))
            del spare[:room]
        return TabledMelds(tuple(grown), frozenset(ace for meld in melds for ace in self._low_aces(meld)))

    def _solved(self, left: _Left, room: int, low: frozenset[int], misfits: int) -> tuple[_Meld, ...] | None:
        """Melds for the cards `left`, less some `misfits`. Those laid so far have `room` for wild cards."""
        deciding = not self._aces.isdisjoint(left)
        if not deciding and self._owners(low) == self._not_scored_as:
            return None
        state = (left, misfits, low if deciding else None)
        wilds = len(self._loose_wilds & left)
        room = min(room, wilds)
        if self._failed.get(state, -1) >= room:
            return None
        waiting = [place for place in self._order if place in left]
        needy = self._need_wild_cards(waiting)
        if self._fewest_wild_cards(needy, wilds) > wilds + misfits:
            return None
        first = next(iter(needy or waiting), None)
        if first is None and len(left) <= room + misfits:
            return ()
        # With only wild cards left, one that has a rank of its own may yet stand for itself.
        starts = [p for p in sorted(left) if self._cards[p].card is not JOKER] if first is None else [first]
        for meld in (meld for start in starts for meld in self._melds_with(start, left)):
            lower = low.union(self._low_aces(meld))
            rest = self._solved(left.difference(meld.places), room + self._room(meld), lower, misfits)
            if rest is not None:
                return (meld, *rest)
        if misfits and first is not None and first not in self._laid:
            rest = self._solved(left - {first}, room, low, misfits - 1)
            if rest is not None:
                return rest
        self._failed[state] = room
        return None

    def _need_wild_cards(self, waiting: list[int]) -> list[int]:
        """The loose cards that no meld takes without a loose wild card. They show a wrong start first."""
        self._step()
        owners: defaultdict[tuple[int, str], list[int]] = defaultdict(list)
        starts: set[tuple[int, str | None]] = set()
        for place in waiting:
            each = self._cards[place]
            if place in self._laid:
                starts.update(_spots(self._laid[place]))
                continue
            owners[each.card.rank, each.card.suit].append(each.owner)
            if each.card.rank == ACE and self._rules.ace_high_too:
                owners[KING + 1, each.card.suit].append(each.owner)
        in_sets = Counter((rank, owner) for (rank, _), some in owners.items() for owner in some)
        starts.update((rank, None) for (rank, _), count in in_sets.items() if count >= SHORTEST_MELD)
        for (rank, suit), some in owners.items():
            if set(some).intersection(*(owners.get((rank + step, suit), ()) for step in (1, 2))):
                starts.add((rank, suit))
        for step in (1, -1):
            for rank, suit in sorted(owners, reverse=step < 0):
                if (rank - step, suit) in starts:
                    starts.add((rank, suit))

        def fits(card: Card) -> bool:
            ranks = (ACE, KING + 1) if card.rank == ACE else (card.rank,)
            return (card.rank, None) in starts or any((rank, card.suit) in starts for rank in ranks)

        return [place for place in waiting if place not in self._laid and not fits(self._cards[place].card)]

    def _fewest_wild_cards(self, needy: list[int], wilds: int) -> int:
        """Cards that share neither rank nor suit are in different melds, so each takes its own."""
        apart: list[Card] = []
        for card in (self._cards[place].card for place in needy):
            if not wilds or all(card.rank != other.rank and card.suit != other.suit for other in apart):
                apart.append(card)
        return len(apart)

    def _melds_with(self, place: int, left: _Left) -> Iterator[_Meld]:
        """Yield each meld that a card could be in. A needless wild card is left out, to be added later."""
        card = self._cards[place].card
        ranks = (KING + 1, ACE) if card.rank == ACE and self._rules.ace_high_too else (card.rank,)
        alone = [_Meld((place,), card.rank), *(_Meld((place,), rank, card.suit) for rank in ranks)]
        for seed in sorted(self._laid.get(place, alone), key=lambda meld: bool(self._low_aces(meld))):
            others = left.difference(seed.places)
            grown = self._runs(seed, seed.suit, others) if seed.suit else self._sets(seed, others)
            yield from (meld for meld in grown if self._could_be_laid(meld))

    def _sets(self, seed: _Meld, left: _Left) -> Iterator[_Meld]:
        piles = (
            m.places
            for m in self._laid_melds
            if (m.rank, m.suit) == (seed.rank, None) and m.places[0] in left
        )
        same = [place for place in self._loose if place in left and self._cards[place].card.rank == seed.rank]
        wilds = sorted(self._loose_wilds.intersection(left).difference(same))
        most = len(same) if has_no_upper_size(self._rules) else len(SUIT_WORDS) - 1
        for pile in ((),) if seed.places[0] in self._laid else (*piles, ()):
            for more in (some for size in range(most, -1, -1) for some in self._choices(same, size)):
                places = (*seed.places, *pile, *more)
                if self._has_core(replace(seed, places=places)):
                    yield replace(seed, places=places)
                    continue
                for added in (some for size in (1, 2) for some in self._choices(wilds, size)):
                    if len({self._cards[place].owner for place in added}) == 1:
                        yield replace(seed, places=(*places, *added))

    def _runs(self, seed: _Meld, suit: str, left: _Left) -> Iterator[_Meld]:
        for below in self._ends(suit, seed.rank - 1, -1, left):
            for above in self._ends(suit, seed.rank + len(seed.places), 1, left.difference(below)):
                run = _Meld((*below[::-1], *seed.places, *above), seed.rank - len(below), suit)
                if len(run.places) <= KING and not self._has_idle_end(run):
                    yield run

    def _ends(self, suit: str, rank: int, step: int, left: _Left, wilds: int = 0) -> Iterator[Places]:
        """Yield each way to extend a run outwards from `rank`, when its last so many cards are wild."""
        self._step()
        may_stop = wilds < SHORTEST_MELD
        if not ACE <= rank <= KING + self._rules.ace_high_too:
            yield from [()] * may_stop
            return
        for places in self._next_cards(suit, rank, step, left):
            rests = self._ends(suit, rank + step * len(places), step, left.difference(places))
            yield from ((*places, *rest) for rest in rests)
        yield from [()] * may_stop
        face, spare = _face(rank, suit), sorted(self._loose_wilds & left)
        beyond = range(rank + step, rank + step * (len(spare) + 1), step)
        if wilds < SHORTEST_MELD - 1 or any(self._next_cards(suit, far, step, left) for far in beyond):
            for wild in self._choices([place for place in spare if self._cards[place].card is not face], 1):
                rests = self._ends(suit, rank + step, step, left.difference(wild), wilds + 1)
                yield from ((*wild, *rest) for rest in rests)

    def _next_cards(self, suit: str, rank: int, step: int, left: _Left) -> list[Places]:
        """The cards that stand for this rank, and the piles that begin there."""
        if not ACE <= rank <= KING + self._rules.ace_high_too:
            return []
        face = _face(rank, suit)
        same = [place for place in self._loose if self._cards[place].card is face and place in left]
        piles = (
            meld.places[::step]
            for meld in self._laid_melds
            if meld.suit == suit
            and meld.places[0] in left
            and rank == meld.rank + (step < 0) * (len(meld.places) - 1)
        )
        return [*self._choices(same, 1), *piles]

    def _choices(self, places: list[int], size: int) -> Iterator[Places]:
        """Two copies that one player has are as good as each other."""
        tried = set()
        for chosen in combinations(places, size):
            self._step()
            alike = tuple((self._cards[p].card, self._cards[p].owner, self._cards[p].low) for p in chosen)
            if alike not in tried:
                tried.add(alike)
                yield chosen

    def _could_be_laid(self, meld: _Meld) -> bool:
        self._step()
        piles = {self._cards[place].pile for place in meld.places if place in self._laid}
        low = self._low_aces(meld)
        heeded = all(
            self._cards[ace].low in (None, ace in low) for ace in self._aces.intersection(meld.places)
        )
        return (
            heeded and len(piles) <= 1 and self._has_core(meld) and is_legal(self._reading(meld), self._rules)
        )

    def _has_core(self, meld: _Meld) -> bool:
        """Whether one player has three of its cards that are a meld by themselves."""
        owners = [self._cards[place].owner for place in meld.places]
        natural = self._stand_for_themselves(meld)
        if meld.suit:
            cores = [list(range(start, start + SHORTEST_MELD)) for start in range(len(owners) - 2)]
        else:
            cores = [[n for n, owner in enumerate(owners) if owner == own] for own in set(owners)]
        needed = 2 if self._rules.naturals is Naturals.MOST else 1
        return any(
            len(core) >= SHORTEST_MELD
            and len({owners[n] for n in core}) == 1
            and sum(natural[n] for n in core) >= needed
            for core in cores
        )

    def _has_idle_end(self, run: _Meld) -> bool:
        natural = self._stand_for_themselves(run)
        shorter = {0: _Meld(run.places[1:], run.rank + 1, run.suit), -1: replace(run, places=run.places[:-1])}
        return any(
            run.places[end] in self._loose_wilds and not natural[end] and self._has_core(rest)
            for end, rest in shorter.items()
        )

    def _stand_for_themselves(self, meld: _Meld) -> list[bool]:
        cards = [self._cards[place].card for place in meld.places]
        if meld.suit:
            return [card is _face(rank, meld.suit) for rank, card in enumerate(cards, meld.rank)]
        return [card.rank == meld.rank for card in cards]

    def _reading(self, meld: _Meld) -> MeldReading:
        return MeldReading(tuple(self._cards[place].card for place in meld.places), meld.rank, meld.suit)

    def _room(self, meld: _Meld) -> int:
        """How many more wild cards it could take."""
        size = len(meld.places)
        longest = (
            KING if meld.suit else len(self._cards) if has_no_upper_size(self._rules) else len(SUIT_WORDS)
        )
        if self._rules.naturals is Naturals.MOST:
            longest = min(longest, 2 * sum(self._stand_for_themselves(meld)) - 1)
        return longest - size

    def _low_aces(self, meld: _Meld) -> Places:
        return meld.places[:1] if meld.suit and meld.rank == ACE and meld.places[0] in self._aces else ()

    def _owners(self, places: frozenset[int]) -> list[int]:
        return sorted(self._cards[place].owner for place in places)

    def _step(self) -> None:
        self._steps += 1
        if self._steps > MOST_STEPS:
            raise _OutOfStepsError


def _spots(melds: list[_Meld]) -> Iterator[tuple[int, str | None]]:
    """The rank of each set, and the ends of each run."""
    for meld in melds:
        yield meld.rank, meld.suit
        if meld.suit:
            yield meld.rank + len(meld.places) - 1, meld.suit


def _face(rank: int, suit: str) -> Card:
    return Card(ACE if rank > KING else rank, suit)
