"""Sorting the cards laid in one turn into new melds and lay-offs, legal or not."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product

from scorekeeper.rules.cards import DECK, Card
from scorekeeper.rules.events import LayOff, Swap
from scorekeeper.rules.house_rules import HouseRules
from scorekeeper.rules.laid_meld import Meld
from scorekeeper.rules.melds import lowest_first, meld_problem
from scorekeeper.rules.readings import SHORTEST_MELD, readings_as_laid
from vision.photos.groups import connected
from vision.tracking.table.events import Laid, overlap, touch
from vision.tracking.turns import prices
from vision.tracking.turns.meld_candidates import Copy, Group, kin, names_of

_PART_HIDDEN = prices.RARE
"""Two cards of a meld show, and its third is under glare, a hand or another card."""

_BESIDE = prices.COMMON
"""Cards of one meld only touch."""

_APART = prices.UNCOMMON
"""Cards of one meld do not even touch."""

_SPLIT = prices.COMMON
"""Cards overlap as a meld's do, and yet belong to different melds."""

_OTHER_NEIGHBOUR = prices.COMMON / 2
"""A lay-off touches a card that its meld lacks. Where melds share names, this tells which one it is on."""

_UNSEEN_SWAP = prices.UNCOMMON
"""A card is swapped for a wild one that was not seen to go."""

_WILD_HIDDEN = prices.UNCOMMON
"""A card is laid off just as a wild one disappears."""


_MOST_DOUBTFUL = 2

_MOST_GROUPS_TRIED = 500
"""For one turn. The ways of sorting its cards multiply with each wild card, twin and swap."""


@dataclass(frozen=True)
class Play:
    """`illegal` lists whole offending groups; their cards are among `melds` and `lay_offs` too.

    `loose` cards join nothing yet, like the first two of a meld.
    """

    cost: float = 0.0
    melds: tuple[tuple[Card, ...], ...] = ()
    lay_offs: tuple[LayOff, ...] = ()
    illegal: tuple[tuple[Card, ...], ...] = ()
    loose: tuple[Card, ...] = ()
    renamed: tuple[tuple[Card, Card, float], ...] = ()
    """(as read, as taken, cost) for each card that is taken for its second guess."""
    swaps: tuple[Swap, ...] = ()
    unordered: bool = False
    """A meld's wild card was not seen to lie in any one place of a run."""
    tangled: bool = False
    """There were too many ways to try, so the cards are taken just as they lie."""
    effort: int = 0
    """How many groups were tried to find it."""

    def __add__(self, other: "Play") -> "Play":
        return Play(
            self.cost + other.cost,
            self.melds + other.melds,
            self.lay_offs + other.lay_offs,
            self.illegal + other.illegal,
            self.loose + other.loose,
            self.renamed + other.renamed,
            self.swaps + other.swaps,
            self.unordered or other.unordered,
            self.tangled or other.tangled,
            self.effort + other.effort,
        )

    @property
    def tabled(self) -> int:
        return sum(map(len, self.melds)) + len(self.lay_offs)


NO_PLAY = Play()


class _OverBudget(Exception):
    pass


class _Budget:
    def __init__(self) -> None:
        self.spent = 0

    def spend(self) -> None:
        self.spent += 1
        if self.spent > _MOST_GROUPS_TRIED:
            raise _OverBudget


@lru_cache(maxsize=512)
def best_play(laid: tuple[Laid, ...], melds: tuple[Meld, ...], rules: HouseRules) -> Play:
    """The cheapest account of these cards, given the melds that were on the table before."""
    if len(laid) > SHORTEST_MELD and (apart := _meld_apart(laid, rules)):
        first = best_play(apart, melds, rules)
        if first.cost == 0 and len(first.melds) == 1 and not first.swaps:
            rest = tuple(event for event in laid if event not in apart)
            return first + best_play(
                rest, (*melds, Meld.laid(0, first.melds[0], rules, first.unordered)), rules
            )
    budget = _Budget()
    try:
        return replace(_cheapest_play(laid, melds, rules, budget), effort=budget.spent)
    except _OverBudget:
        events = _with_free_copies([(event.card, event) for event in laid], melds, rules)
        return replace(_Sorter(events, melds, rules, budget).as_they_lie(), tangled=True, effort=budget.spent)


def _meld_apart(laid: tuple[Laid, ...], rules: HouseRules) -> tuple[Laid, ...]:
    """Some of these cards that make a meld by themselves. They need no sorting with the rest.

    They must touch no other card, unless the turn is a long one, in which the melds crowd each other.
    """
    crowded = len(laid) > 2 * SHORTEST_MELD
    for members in connected(len(laid), lambda a, b: (overlap if crowded else touch)(laid[a], laid[b])):
        cards = tuple(laid[member] for member in sorted(members))
        neighbours = (n for card in cards for n in (card.overlaps if crowded else card.touches).ids)
        alone = {card.card_id for card in cards}.issuperset(neighbours)
        if alone and len(cards) < len(laid) and not meld_problem([card.card for card in cards], rules):
            return cards
    return ()


def _cheapest_play(
    laid: tuple[Laid, ...], melds: tuple[Meld, ...], rules: HouseRules, budget: _Budget
) -> Play:
    doubtful = sorted(
        (event for event in laid if len(event.guesses) > 1), key=lambda event: event.guesses[1][1]
    )
    options = [event.guesses if event in doubtful[:_MOST_DOUBTFUL] else event.guesses[:1] for event in laid]
    plays: list[Play] = []
    for names in product(*options):
        named = [(card, event) for (card, _), event in zip(names, laid, strict=True)]
        renamed = tuple(
            (a.card, card, nats) for (card, nats), a in zip(names, laid, strict=True) if card != a.card
        )
        naming = Play(sum(nats for _, nats in names), renamed=renamed)
        plays += (play + naming for play in _with_any_swaps(named, melds, rules, budget))
    return min(plays, key=lambda play: play.cost)


def _with_any_swaps(
    named: list[tuple[Card, Laid]],
    melds: tuple[Meld, ...],
    rules: HouseRules,
    budget: _Budget,
    first: int = 0,
) -> Iterator[Play]:
    """The best play with each choice of the cards, from the `first` on, that take a wild one's place."""
    budget.spend()
    events = _with_free_copies(named, melds, rules)
    twins = prices.STRAY * (len(named) - len(events))
    yield _Sorter(events, melds, rules, budget).best() + Play(twins + _ignored_swaps(named, melds, rules))
    for place, (card, event) in enumerate(named[first:], first):
        for number, meld in enumerate(melds):
            swapped = (
                meld.readings
                and not event.touches.names.isdisjoint(meld.cards)
                and meld.swapping(card, rules)
            )
            if swapped:
                cost = _UNSEEN_SWAP * (event.replaces is None) + _other_neighbours([event], meld, named)
                after = (*melds[:number], swapped[0], *melds[number + 1 :])
                rest = _with_any_swaps(named[:place] + named[place + 1 :], after, rules, budget, place)
                yield from (Play(cost, swaps=(Swap(card, number),)) + play for play in rest)


def _with_free_copies(
    named: list[tuple[Card, Laid]], melds: tuple[Meld, ...], rules: HouseRules
) -> dict[Copy, Laid]:
    """Each card as a copy that the pack still has. The latest to be laid have the first claim."""
    events, copies = {}, Counter(card for meld in melds for card in meld.cards)
    for card, event in reversed(named):
        if copies[card] < rules.copies(card):
            events[Copy(card, copies[card])] = event
            copies[card] += 1
    return events


def _ignored_swaps(named: list[tuple[Card, Laid]], melds: tuple[Meld, ...], rules: HouseRules) -> float:
    """The cost of the cards that came as a wild one went, and could have been swapped for it."""
    heirs = (card for card, event in named if event.replaces is not None)
    return _WILD_HIDDEN * sum(any(meld.swapping(card, rules) for meld in melds) for card in heirs)


def _other_neighbours(events: Iterable[Laid], meld: Meld, named: Iterable[tuple[Card, Laid]]) -> float:
    own = {*meld.cards, *(event.card for _, event in named)}
    return _OTHER_NEIGHBOUR * len({name for event in events for name in event.touches.names} - own)


class _Sorter:
    def __init__(
        self, events: dict[Copy, Laid], melds: tuple[Meld, ...], rules: HouseRules, budget: _Budget
    ) -> None:
        self._events, self._melds, self._rules, self._budget = events, melds, rules, budget
        self._best: dict[tuple[Group, frozenset[int]], Play] = {}

    def best(self, left: Group | None = None, extended: frozenset[int] = frozenset()) -> Play:
        """The cheapest play of the cards `left`, adding nothing more to the melds `extended`."""
        left = frozenset(self._events) if left is None else left
        if not left:
            return Play()
        if (left, extended) not in self._best:
            plays, first = [], min(left, key=lambda copy: (self._rules.is_wild(copy.card), copy))
            for cards, meld, part in self._parts(first, left, extended):
                split = any(self._overlap(a, b) for a in cards for b in left - cards)
                rest = self.best(left - cards, extended if meld is None else extended | {meld})
                plays.append(part + rest + Play(_SPLIT * (split + bool(part.melds and rest.melds))))
            self._best[left, extended] = min(plays, key=lambda play: play.cost)
        return self._best[left, extended]

    def as_they_lie(self) -> Play:
        """Each cluster as a meld, or else as lay-offs on one that it touches, or else as loose cards."""
        play = Play()
        for cluster in self._clusters(frozenset(self._events)):
            names, extended = names_of(cluster), {lay.meld for lay in play.lay_offs}
            near = (n for n, meld in enumerate(self._melds) if self._gap(cluster, meld.cards) < _APART)
            number = next((n for n in near if n not in extended and self._fits(names, self._melds[n])), None)
            if len(cluster) >= 3 and not meld_problem(names, self._rules):
                play += self._new_meld(cluster)
            elif number is not None:
                play += Play(lay_offs=_lay_offs(cluster, number))
            else:
                play += Play(_PART_HIDDEN * len(names), loose=names)
        return play

    def _parts(
        self, first: Copy, left: Group, extended: frozenset[int]
    ) -> Iterator[tuple[Group, int | None, Play]]:
        """Each group that the first card may belong to: its cards, the meld it joins, and its play."""
        cluster, rules = next(group for group in self._clusters(left) if first in group), self._rules
        for cards in kin(first, left, cluster, rules):
            self._budget.spend()
            names = names_of(cards)
            if len(cards) >= 3 and not meld_problem(names, rules):
                yield cards, None, self._new_meld(cards)
            for number, meld in enumerate(self._melds):
                if number not in extended and self._fits(names, meld):
                    cost = sum(self._gap(group, meld.cards) for group in self._clusters(cards))
                    # A card in a group of its own is not laid off from afar: that would hide a foul.
                    if cost < _APART or cluster <= cards:
                        yield (
                            cards,
                            number,
                            Play(cost + self._misplaced(cards, meld), lay_offs=_lay_offs(cards, number)),
                        )
        for cards in dict.fromkeys([cluster, frozenset([first])]):
            yield from ((cards, None, play) for play in self._bad_lay_offs(cards))
        names = names_of(cluster)
        illegal = len(cluster) >= 3 and meld_problem(names, rules) and passes_for_a_meld(names, rules)
        if illegal and self._laid_by_an_arm(cluster):
            yield (
                cluster,
                None,
                Play(prices.FOUL, melds=(lowest_first(names),), illegal=(lowest_first(names),)),
            )
        elif illegal and cluster in self._clusters(frozenset(self._events)):
            yield cluster, None, Play(prices.FOUL, loose=names)
        if len(cluster) == 2 and any(not meld_problem([*names, card], rules) for card in DECK):
            yield cluster, None, Play(_PART_HIDDEN, loose=names)
        attached = any(self._overlap(first, other) for other in self._events if other != first)
        event = self._events[first]
        on_meld = not (event.weak or attached) and any(
            event.overlaps.names.intersection(m.cards) for m in self._melds
        )
        yield frozenset([first]), None, Play(prices.STRAY + 2 * attached + 2.5 * on_meld, loose=(first.card,))

    def _new_meld(self, cards: Group) -> Play:
        names, own = names_of(cards), {event.card for event in self._events.values()}
        others = (meld.cards if self._rules.plain_pack else set(meld.cards) - own for meld in self._melds)
        cost = self._scatter(cards) + _SPLIT * any(self._gap(cards, each) == 0 for each in others)
        if not any(map(self._rules.is_wild, names)):
            return Play(cost, melds=(lowest_first(names),))
        as_laid = self._in_a_row(cards)
        readings = readings_as_laid(as_laid, self._rules)
        known = all(each.suit is None or each.cards in (as_laid, as_laid[::-1]) for each in readings)
        return Play(cost, melds=(readings[0].cards if len(readings) == 1 else as_laid,), unordered=not known)

    def _in_a_row(self, cards: Group) -> tuple[Card, ...]:
        """From one end to the other, as they lie."""
        places = {card: self._events[card].place or (0.0, 0.0) for card in sorted(cards)}
        end = max(
            places.values(), key=lambda place: sum(math.dist(place, other) for other in places.values())
        )
        return tuple(copy.card for copy in sorted(places, key=lambda card: math.dist(end, places[card])))

    def _fits(self, names: tuple[Card, ...], meld: Meld) -> bool:
        if meld_problem([*meld.cards, *names], self._rules):
            return False
        return not (meld.readings and meld.lay_off_problem([LayOff(card, 0) for card in names], self._rules))

    def _bad_lay_offs(self, cards: Group) -> Iterator[Play]:
        for number, meld in enumerate(self._melds if len(cards) < 3 else ()):
            if self._gap(cards, meld.cards) == 0:
                cost, lay_offs = self._misplaced(cards, meld), _lay_offs(cards, number)
                if meld_problem(meld.cards, self._rules):
                    yield Play(cost + _BESIDE, lay_offs=lay_offs)
                elif not self._fits(names_of(cards), meld) and self._laid_by_an_arm(cards):
                    yield Play(cost + prices.FOUL, lay_offs=lay_offs, illegal=(meld.cards + names_of(cards),))

    def _laid_by_an_arm(self, cards: Group) -> bool:
        """Others may be a fan whose hand is missed, so they are never a foul, which would name them."""
        return any(self._events[card].sides for card in cards)

    def _misplaced(self, cards: Group, meld: Meld) -> float:
        if self._rules.plain_pack:
            return 0.0
        named = ((copy.card, event) for copy, event in self._events.items())
        return _other_neighbours((self._events[card] for card in cards), meld, named)

    def _overlap(self, first: Copy, second: Copy) -> bool:
        return overlap(self._events[first], self._events[second])

    def _clusters(self, group: Group) -> list[Group]:
        cards = sorted(group)
        groups = connected(len(cards), lambda a, b: self._overlap(cards[a], cards[b]))
        return [frozenset(cards[member] for member in group) for group in groups]

    def _gap(self, cards: Group, others: Collection[Card]) -> float:
        """The cost of the distance from some cards of this turn to others."""
        events = [self._events[card] for card in cards]
        if any(not event.overlaps.names.isdisjoint(others) for event in events):
            return 0.0
        return _BESIDE if any(not event.touches.names.isdisjoint(others) for event in events) else _APART

    def _scatter(self, cards: Group) -> float:
        """The cost of a new meld's cards not lying together. Side by side is a usual way to lay them."""
        clusters = self._clusters(cards)
        gaps = (min(self._gap(c, names_of(cards - c)), self._gap(cards - c, names_of(c))) for c in clusters)
        return sum(sorted(gaps)[1:]) / 2 if len(clusters) > 1 else 0.0


def passes_for_a_meld(cards: tuple[Card, ...], rules: HouseRules) -> bool:
    """Any three cards may be laid by mistake. More are a foul only if most of them belong together."""
    naturals = [card for card in cards if not rules.is_wild(card)]
    if len(cards) == 3 or not naturals:
        return True
    alike = Counter(kind for card in naturals for kind in (card.rank, card.suit))
    ranks = {card.rank for card in cards}
    in_a_row = len(ranks) == len(cards) == max(ranks) - min(ranks) + 1
    return in_a_row or max(alike.values()) >= len(naturals) - 1


def _lay_offs(cards: Group, meld: int) -> tuple[LayOff, ...]:
    return tuple(LayOff(card, meld) for card in names_of(cards))
