"""Sorting the cards laid in one turn into new melds and lay-offs, legal or not."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, product

from scorekeeper.cards import DECK, Card
from scorekeeper.deal import Deal, Meld
from scorekeeper.events import LayOff
from scorekeeper.house_rules import HouseRules
from scorekeeper.melds import in_order, meld_problem
from vision.decoding import costs
from vision.stills.groups import connected
from vision.table.acts import Laid

_MOST_DOUBTFUL = 2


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

    def __add__(self, other: "Play") -> "Play":
        return Play(
            self.cost + other.cost,
            self.melds + other.melds,
            self.lay_offs + other.lay_offs,
            self.illegal + other.illegal,
            self.loose + other.loose,
            self.renamed + other.renamed,
        )

    @property
    def tabled(self) -> int:
        return sum(map(len, self.melds)) + len(self.lay_offs)


NO_PLAY = Play()


@lru_cache(maxsize=512)
def best_play(laid: tuple[Laid, ...], melds: tuple[Meld, ...], rules: HouseRules) -> Play:
    """The cheapest account of these cards, given the melds that were on the table before."""
    melded = {card for meld in melds for card in meld.cards}
    doubtful = sorted((act for act in laid if len(act.guesses) > 1), key=lambda act: act.guesses[1][1])
    options = [act.guesses if act in doubtful[:_MOST_DOUBTFUL] else act.guesses[:1] for act in laid]
    plays = []
    for names in product(*options):
        acts = {card: act for (card, _), act in zip(names, laid, strict=True) if card not in melded}
        renamed = tuple(
            (a.card, card, nats) for (card, nats), a in zip(names, laid, strict=True) if card != a.card
        )
        twins = costs.STRAY * (len(laid) - len(acts))
        plays.append(
            _Sorter(acts, melds, rules).best() + Play(sum(n for _, n in names) + twins, renamed=renamed)
        )
    return min(plays, key=lambda play: play.cost)


def lies_as_lay_off(act: Laid, deal: Deal) -> bool:
    """Whether a card lies on a meld that it fits, and not among other loose cards."""
    under = (meld for meld in deal.melds if act.overlaps.names.intersection(meld.cards))
    fits = any(not meld_problem([*meld.cards, act.card], deal.rules) for meld in under)
    return fits and len(act.overlaps.names - deal.melded) < 2


class _Sorter:
    def __init__(self, acts: dict[Card, Laid], melds: tuple[Meld, ...], rules: HouseRules) -> None:
        self._acts, self._melds, self._rules = acts, melds, rules
        self._best: dict[tuple[frozenset[Card], frozenset[int]], Play] = {}

    def best(self, left: frozenset[Card] | None = None, extended: frozenset[int] = frozenset()) -> Play:
        """The cheapest play of the cards `left`, adding nothing more to the melds `extended`."""
        left = frozenset(self._acts) if left is None else left
        if not left:
            return Play()
        if (left, extended) not in self._best:
            plays = []
            for cards, meld, part in self._parts(min(left), left, extended):
                split = any(self._overlap(a, b) for a in cards for b in left - cards)
                rest = self.best(left - cards, extended if meld is None else extended | {meld})
                plays.append(part + rest + Play(costs.SPLIT * (split + bool(part.melds and rest.melds))))
            self._best[left, extended] = min(plays, key=lambda play: play.cost)
        return self._best[left, extended]

    def _parts(
        self, first: Card, left: frozenset[Card], extended: frozenset[int]
    ) -> Iterator[tuple[frozenset[Card], int | None, Play]]:
        """Each group that the first card may belong to: its cards, the meld it joins, and its play."""
        cluster = next(group for group in self._clusters(sorted(left)) if first in group)
        for cards in self._kin(first, left):
            if len(cards) >= 3 and not meld_problem(cards, self._rules):
                crowded = any(self._gap(cards, meld.cards) == 0 for meld in self._melds)
                yield (
                    cards,
                    None,
                    Play(self._scatter(cards) + costs.SPLIT * crowded, melds=(in_order(cards),)),
                )
            for number, meld in enumerate(self._melds):
                fits = number not in extended and not meld_problem([*meld.cards, *cards], self._rules)
                if fits:
                    cost = sum(self._gap(group, meld.cards) for group in self._clusters(sorted(cards)))
                    # A card in a group of its own is not laid off from afar: that would hide a foul.
                    if cost < costs.APART or cluster <= cards:
                        yield cards, number, Play(cost, lay_offs=_lay_offs(cards, number))
        for cards in {cluster, frozenset([first])}:
            for number, meld in enumerate(self._melds):
                if self._gap(cards, meld.cards) == 0 and len(cards) < 3:
                    if meld_problem(meld.cards, self._rules):
                        yield cards, None, Play(costs.BESIDE, lay_offs=_lay_offs(cards, number))
                    elif meld_problem([*meld.cards, *cards], self._rules):
                        group = (*meld.cards, *sorted(cards))
                        yield (
                            cards,
                            None,
                            Play(costs.FOUL, lay_offs=_lay_offs(cards, number), illegal=(group,)),
                        )
        if len(cluster) >= 3 and meld_problem(cluster, self._rules) and _passes_for_a_meld(cluster):
            unseen = all(_turned_up_unseen(self._acts[card]) for card in cluster)
            cost = costs.FOUL + costs.UNSEEN_FOUL * unseen
            yield cluster, None, Play(cost, melds=(in_order(cluster),), illegal=(in_order(cluster),))
        if len(cluster) == 2 and any(not meld_problem([*cluster, card], self._rules) for card in DECK):
            yield cluster, None, Play(costs.PART_HIDDEN, loose=tuple(sorted(cluster)))
        attached = any(self._overlap(first, other) for other in self._acts if other != first)
        act = self._acts[first]
        on_meld = not (act.weak or attached) and any(
            act.overlaps.names.intersection(m.cards) for m in self._melds
        )
        yield frozenset([first]), None, Play(costs.STRAY + 2 * attached + 2.5 * on_meld, loose=(first,))

    def _kin(self, first: Card, left: frozenset[Card]) -> Iterator[frozenset[Card]]:
        """The subsets with the first card that are all one rank, or all one suit and could lie in a run."""
        same_rank = [card for card in left if card.rank == first.rank and card != first]
        for size in range(1, len(same_rank) + 1):
            yield from (frozenset([first, *others]) for others in combinations(same_rank, size))
        same_suit = sorted(card for card in left if card.suit == first.suit)
        yield from (frozenset(same_suit[:end]) for end in range(1, len(same_suit) + 1))
        if self._rules.ace_high_too and first.rank == 1:
            yield from (frozenset([first, *same_suit[start:]]) for start in range(2, len(same_suit)))

    def _overlap(self, first: Card, second: Card) -> bool:
        a, b = self._acts[first], self._acts[second]
        return a.card_id in b.overlaps.ids or b.card_id in a.overlaps.ids

    def _clusters(self, cards: list[Card]) -> list[frozenset[Card]]:
        groups = connected(len(cards), lambda a, b: self._overlap(cards[a], cards[b]))
        return [frozenset(cards[member] for member in group) for group in groups]

    def _gap(self, cards: frozenset[Card], others: tuple[Card, ...] | frozenset[Card]) -> float:
        """The cost of the distance from some cards of this turn to others."""
        acts = [self._acts[card] for card in cards]
        if any(not act.overlaps.names.isdisjoint(others) for act in acts):
            return 0.0
        return costs.BESIDE if any(not act.touches.names.isdisjoint(others) for act in acts) else costs.APART

    def _scatter(self, cards: frozenset[Card]) -> float:
        """The cost of a new meld's cards not lying together. Side by side is a usual way to lay them."""
        clusters = self._clusters(sorted(cards))
        gaps = sorted(min(self._gap(c, cards - c), self._gap(cards - c, c)) for c in clusters)
        return sum(gaps[1:]) / 2 if len(clusters) > 1 else 0.0


def _passes_for_a_meld(cards: frozenset[Card]) -> bool:
    """Any three cards may be laid by mistake. More are a foul only if most of them belong together."""
    alike = Counter(kind for card in cards for kind in (card.rank, card.suit))
    ranks = {card.rank for card in cards}
    in_a_row = len(ranks) == len(cards) == max(ranks) - min(ranks) + 1
    return len(cards) == 3 or in_a_row or max(alike.values()) >= len(cards) - 1


def _turned_up_unseen(act: Laid) -> bool:
    """Whether no arm laid a card, and its place was never clear, as with a fan that has been held there."""
    return not act.sides and act.hidden_since == -math.inf


def _lay_offs(cards: frozenset[Card], meld: int) -> tuple[LayOff, ...]:
    return tuple(LayOff(card, meld) for card in sorted(cards))
