"""Watching the cards that lie away from the pile: melds, lay-offs and hands laid down."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

from models.arrays import overlap
from scorekeeper.rules.cards import Card
from scorekeeper.rules.house_rules import USUAL
from vision.photos.groups import touching
from vision.tracking.table import tuning
from vision.tracking.table.acts import Acts, Gone, Laid, Naming, Pushed, TableCards, is_news
from vision.tracking.table.pile import PileWatch
from vision.tracking.table.reaches import Reaches
from vision.tracking.table.recent_views import RecentViews
from vision.tracking.table.sides import bearing
from vision.tracking.table.spots import Spot, Spots
from vision.tracking.table.tuning import CARD_WIDTH_MM
from vision.tracking.table.twins import HEAPED_SECONDS, NUDGED_MM, Kinship, kinship, stayed_beside

_NEAR_MM = 1.5 * CARD_WIDTH_MM
_MOST_TAKEN_BACK = 5

_SWAP_SECONDS = 5.0
"""A card that takes a wild one's place comes within this time of its going."""

_STAYED_SECONDS = 2.0
"""A wild card that is still seen this long after a card came beside it was not swapped."""


@dataclass(eq=False)
class TabledCard:
    spot: Spot
    act: Laid
    reported: bool = True
    """False for a card that lay there before the watching began."""
    moved_mm: float = 0.0
    gone: Gone | None = None
    left: bool = False
    """It has been gone for so long that, if it comes back, it is laid anew."""
    swapped_out: bool = False
    """It is a wild card whose place another has taken."""


class TabledWatch:
    """Adds an act for each card that comes to rest, is pushed about, or goes."""

    def __init__(self, acts: Acts, pile: PileWatch, reaches: Reaches, recent: RecentViews) -> None:
        self.cards: list[TabledCard] = []
        self._acts, self._pile, self._reaches, self._recent = acts, pile, reaches, recent
        self._placed: set[Spot] = set()
        self._rules = USUAL

    @property
    def lying(self) -> list[TabledCard]:
        return [card for card in self.cards if not (card.left or card.swapped_out)]

    def accept(self, spots: Iterable[Spot]) -> None:
        """Follow these cards without reporting them, as they were there before."""
        for spot in spots:
            act = Laid(spot.first_seen, spot.identity.id, spot.guesses, (), spot.first_seen)
            self.take_up(TabledCard(spot, act, reported=False))

    def take_up(self, card: TabledCard) -> None:
        self._placed.add(card.spot)
        self.cards.append(card)

    def update(self, spots: Spots, seconds: float) -> None:
        self._rules = spots.rules
        self._follow_arrivals(spots, seconds)
        self._follow_names(seconds)
        self._follow_absences(seconds)
        if not self._rules.plain_pack:
            self._follow_swaps(seconds)

    def retract(self, card: TabledCard) -> None:
        self.cards.remove(card)
        self._placed.discard(card.spot)
        self._acts.retract(card.act, *filter(None, [card.gone]))

    def wild_card_stayed(self, act: Laid) -> bool:
        """Whether a wild card near this one was seen in one place both before and after it came."""
        wild = (card.spot for card in self.cards if self._rules.is_wild(card.act.card))
        return any(
            spot.first_seen < act.seconds < spot.last_seen - _STAYED_SECONDS
            and math.dist(spot.centre, act.place or spot.centre) < 2 * _NEAR_MM
            for spot in wild
        )

    def _follow_arrivals(self, spots: Spots, seconds: float) -> None:
        arrived, pushed = [], []
        for spot in spots.visible:
            if spot in self._placed or not spot.settled:
                continue
            missing = self._may_have_moved(spot)
            if missing is None:
                continue
            card = self._moved_to(spot, missing, spots)
            distance = math.dist(card.spot.centre, spot.centre) if card else math.inf
            stayed = distance < 0.5 * CARD_WIDTH_MM
            if self._pile.holds(spot) and not (card and stayed and not card.left):
                continue
            if card is None:
                self._part_from_twin(spot, spots)
                self.cards.append(card := TabledCard(spot, self._laid(spot, seconds)))
            else:
                self._placed.discard(card.spot)
                spot.inherit(card.spot.identity)
                if card.left:
                    card.act = self._laid(spot, seconds, back_in_place=stayed)
                    card.gone, card.left, card.reported = None, False, True
                else:
                    card.moved_mm += distance
                    if distance > tuning.PUSHED_MM:
                        pushed.append(card)
                card.spot = spot
            self._placed.add(spot)
            arrived.append(card)
        for card in arrived:
            self._find_neighbours(card)
        if pushed:
            laid = (self._with_neighbours(c, self._laid_now(c.spot, seconds)) for c in pushed if c.reported)
            self._acts.add(Pushed(seconds, _as_cards(pushed), tuple(laid)))

    def _part_from_twin(self, spot: Spot, spots: Spots) -> None:
        """A new card was taken for this one while a hand hid it. Now both show, so they are two."""
        for other in self.cards:
            if other.spot.identity is spot.identity and other.spot.visible:
                spot.start_afresh(spots.new_id())
                other.spot.start_afresh(other.spot.identity.id)

    def _may_have_moved(self, to: Spot) -> list[TabledCard] | None:
        """The cards out of view, less those that a new spot is only the twin of. None until that is known."""
        missing = [card for card in self.cards if not (card.spot.visible or card.swapped_out)]
        if self._rules.plain_pack:
            return missing
        for card in [card for card in missing if card.act.card == to.card]:
            wild = self._rules.is_wild(to.card)
            if wild or self._rules.copies(to.card) > 1:
                kin = kinship(card.spot, to, [each.spot for each in self._neighbours(card)], wild)
                if kin is Kinship.TOO_EARLY_TO_TELL:
                    return None
                if kin is Kinship.ANOTHER:
                    missing.remove(card)
        return sorted(missing, key=lambda card: math.dist(card.spot.centre, to.centre))

    def _neighbours(self, card: TabledCard) -> list[TabledCard]:
        own, touched = card.act.card_id, card.act.touches.ids
        return [each for each in self.lying if each.act.card_id in touched or own in each.act.touches.ids]

    def _moved_to(self, spot: Spot, missing: list[TabledCard], spots: Spots) -> TabledCard | None:
        """The known card that this spot shows in a new place.

        One that had lain alone for long is taken for a stray or a misreading, and not for this card.
        """
        for name, _ in spot.guesses:
            for card in missing:
                near = math.dist(card.spot.centre, spot.centre) < _NEAR_MM
                if not _may_be_named(card, name, spot, near):
                    continue
                if near:
                    return card
                slid = _just_went(card.spot, spot) and not card.spot.weak
                old = card.reported and spot.first_seen - card.act.seconds > tuning.REVISE_SECONDS
                corrected_long_ago = card.spot.identity.told is not None and not slid
                followed = (slid and not old) or self._has_neighbours(card)
                if (
                    name == spot.card
                    and followed
                    and not corrected_long_ago
                    and self._may_have_gone(card, spot, spots)
                ):
                    return card
        return None

    def _may_have_gone(self, card: TabledCard, to: Spot, spots: Spots) -> bool:
        """A card that is only hidden has not crossed the table, unless its neighbours came too."""
        seen_gone = card.spot.missing_since is not None and not self._is_covered(card.spot)
        if seen_gone or not self._has_neighbours(card):
            return True
        came_too = {each.card for each in spots.visible if math.dist(each.centre, to.centre) < _NEAR_MM}
        touching_it = (other.act.card for other in self.cards if card.act.card_id in other.act.touches.ids)
        return not came_too.isdisjoint({*card.act.touches.names, *touching_it} - {to.card})

    def _has_neighbours(self, card: TabledCard) -> bool:
        if card.act.touches.ids or not card.reported:
            return True
        return any(card.act.card_id in other.act.touches.ids for other in self.cards)

    def _laid(self, spot: Spot, seconds: float, back_in_place: bool = False) -> Laid:
        act = replace(self._laid_now(spot, seconds), back_in_place=back_in_place)
        self._acts.add(act)
        return act

    def _laid_now(self, spot: Spot, seconds: float) -> Laid:
        since = self._recent.hidden_since(spot.indices, spot.first_seen)
        earliest = min(since, spot.first_seen - tuning.LISTED_SECONDS) - 1
        ends = self._reaches.near(spot.centre, 1.3 * tuning.TOUCH_MM, earliest, spot.first_seen + 0.3)
        # A hand that is found only as it lets go, or that lays a card just before it, makes no reach.
        ends = ends or self._recent.hands_on(spot.reading.name, spot.centre, earliest)
        return Laid(
            min(seconds, spot.first_seen + 0.05),  # it is dated from when it came, not from when it settled
            spot.identity.id,
            spot.guesses,
            tuple(self._reaches.side(end, self._pile.place) for end in ends),
            since,
            weak=spot.weak,
            near_pile=self._pile.is_near(spot),
            naming=spot.identity.naming,
            lies_towards=(bearing(self._pile.place, spot.centre) - self._reaches.turned_degrees) % 360,
            place=spot.centre,
        )

    def _find_neighbours(self, card: TabledCard) -> None:
        # Sliding a meld about changes nothing that was settled. What no arm laid may have been in a hand.
        just_laid = card.act.seconds >= card.spot.first_seen - tuning.SLIDE_SECONDS
        if not card.moved_mm or (just_laid and (card.act.sides or card.moved_mm < tuning.PUSHED_MM)):
            self._revise(card, self._with_neighbours(card, card.act))

    def _with_neighbours(self, card: TabledCard, act: Laid) -> Laid:
        spot = card.spot
        near = [
            other
            for other in self.lying
            if other is not card and math.dist(other.spot.centre, spot.centre) < 2 * CARD_WIDTH_MM
        ]
        firm = [other for other in near if overlap(other.spot.outline, spot.outline) > tuning.FIRM_OVERLAP]
        beside = [other for other in near if touching(other.spot.outline, spot.outline)]
        return replace(act, overlaps=_as_cards(firm), touches=_as_cards(beside))

    def _follow_names(self, seconds: float) -> None:
        """Revise the acts of the cards that later looks, or the players, name otherwise."""
        for card in self.cards:
            told, named = card.spot.identity.told, (card.act.naming, card.act.card)
            taken_back = told is None and card.act.naming is Naming.TOLD
            if taken_back or (told and named != (Naming.TOLD, card.spot.card)):
                self._rename(card)  # an answer, or its Undo, may come after the card has been swept up
        for card in self.lying:
            spot = card.spot
            # Later, fingers and other cards half cover it, and only a plain reading is worth more.
            recent = seconds - card.act.seconds < tuning.REVISE_SECONDS
            if spot.identity.told == ():
                self.retract(card)
            elif recent and (original := self._original_of(card)):
                self.retract(card)
                if spot.visible:
                    self._placed.add(spot)
                    self._placed.discard(original.spot)
                    spot.identity.namesake = None
                    spot.inherit(original.spot.identity)
                    original.spot = spot
            elif self._has_new_name(card) and (recent or self._is_plain(spot)):
                self._rename(card)
            elif card.act.weak and not spot.weak and (recent or len(spot.indices) > 1):
                self._revise(card, replace(card.act, weak=False))

    @staticmethod
    def _has_new_name(card: TabledCard) -> bool:
        return (
            is_news(card.act.guesses, card.spot.guesses) or card.act.naming is not card.spot.identity.naming
        )

    def _is_plain(self, spot: Spot) -> bool:
        others = sum(card.act.card == spot.card for card in self.lying if card.spot is not spot)
        taken = others >= self._rules.copies(spot.card)
        return spot.identity.naming is Naming.CLASHING or (len(spot.guesses) == 1 and not taken)

    def _original_of(self, card: TabledCard) -> TabledCard | None:
        """The known card that this one is, if the reader only split it in two for a moment."""
        spot = card.spot
        near = NUDGED_MM if self._rules.copies(spot.read_as) > 1 else _NEAR_MM
        for other in () if spot.identity.told else self.cards[: self.cards.index(card)]:
            if other.act.card == spot.read_as and math.dist(other.spot.centre, spot.centre) < near:
                parted, lasted = sorted((spot.last_seen, other.spot.last_seen))
                if parted - spot.first_seen < tuning.GLIMPSE_SECONDS < lasted - parted and not other.left:
                    return other
        return None

    def _rename(self, card: TabledCard) -> None:
        self._revise(card, replace(card.act, guesses=card.spot.guesses, naming=card.spot.identity.naming))
        for other in self.cards:
            if card.act.card_id in other.act.touches.ids:
                overlaps, touches = (
                    _as_cards([each for each in self.cards if each.act.card_id in cards.ids])
                    for cards in (other.act.overlaps, other.act.touches)
                )
                self._revise(other, replace(other.act, overlaps=overlaps, touches=touches))

    def _revise(self, card: TabledCard, revised: Laid) -> None:
        if vars(revised) != vars(card.act):
            self._acts.revise(card.act, revised)
            card.act = revised

    def _follow_absences(self, seconds: float) -> None:
        for card in self.cards:
            spot = card.spot
            if card.left:
                if spot.visible and spot.reading.name == str(spot.read_as):
                    spot.first_seen, card.gone, card.left, card.reported = seconds, None, False, True
                    card.act = self._laid(spot, seconds, back_in_place=True)
                    self._find_neighbours(card)
            elif spot.visible:
                if card.gone:
                    self._acts.retract(card.gone)
                    card.gone = None
            elif card.gone and card.gone.certain:
                new = spot.last_seen - card.act.seconds < tuning.REVISE_SECONDS
                wait = tuning.SLIDE_SECONDS * (0.6 if new else 1)
                card.left = card.gone.to_pile or seconds - spot.last_seen > wait
            elif (gone := self._gone(card, seconds)) and (gone.certain or card.gone is None):
                self._acts.retract(*filter(None, [card.gone]))
                self._acts.add(gone)
                card.gone = gone

    def _gone(self, card: TabledCard, seconds: float) -> Gone | None:
        spot, top, name = card.spot, self._pile.top, card.act.card
        on_top = top and top.card == name and not top.weak and top.first_seen > spot.last_seen
        if on_top and (self._rules.copies(name) == 1 or (spot.missing_since and not self._is_covered(spot))):
            return Gone(spot.last_seen + 0.06, card.act.card_id, card.act.guesses, to_pile=True)
        if spot.missing_since is not None and spot.gone(seconds) and not self._is_covered(spot):
            missed = sum(
                seconds - (c.spot.missing_since or -math.inf) < tuning.SLIDE_SECONDS for c in self.cards
            )
            many = missed > _MOST_TAKEN_BACK or self._pile.heap_is_gone
            return Gone(spot.missing_since, card.act.card_id, card.act.guesses, among_many=many)
        if spot.last_missed > spot.last_seen and (fellow := self._gone_with(card)):
            return replace(fellow, card_id=card.act.card_id, guesses=card.act.guesses)
        if not card.moved_mm and spot.is_fleeting and seconds - spot.last_seen > tuning.GLIMPSE_SECONDS:
            return Gone(spot.last_seen + 0.06, card.act.card_id, card.act.guesses, certain=False)
        return None

    def _gone_with(self, card: TabledCard) -> Gone | None:
        """The going of a neighbour that was last seen when it was. Their place may soon be hidden again."""
        for other in self._neighbours(card):
            together = abs(other.spot.last_seen - card.spot.last_seen) < tuning.SETTLE_SECONDS
            if together and other.gone and other.gone.certain and not other.gone.to_pile:
                return other.gone
        return None

    def _follow_swaps(self, seconds: float) -> None:
        """Pair each wild card that has left its meld with the card that came nearest to its place."""
        for wild in (card for card in self.cards if self._rules.is_wild(card.act.card)):
            heir = next((card for card in self.cards if card.act.replaces == wild.act.card_id), None)
            if heir and wild.spot.visible:
                self._revise(heir, replace(heir.act, replaces=None))
                heir = None
            elif not heir and wild.spot.gone(seconds) and (heir := self._heir_of(wild)):
                self._revise(heir, replace(heir.act, replaces=wild.act.card_id))
            wild.swapped_out = heir is not None

    def _heir_of(self, wild: TabledCard) -> TabledCard | None:
        old = wild.spot
        earliest, latest = old.last_seen - _SWAP_SECONDS, (old.missing_since or 0) + _SWAP_SECONDS
        came = [
            card
            for card in self.lying
            if max(earliest, wild.act.seconds + tuning.GLIMPSE_SECONDS) < card.act.seconds < latest
            and card.act.card != wild.act.card
            and card.act.replaces is None
            and math.dist(card.spot.centre, old.centre) < 2 * CARD_WIDTH_MM
        ]
        if not (came and stayed_beside(old, [card.spot for card in self._neighbours(wild)])):
            return None
        return min(came, key=lambda card: math.dist(card.spot.centre, old.centre))

    def _is_covered(self, spot: Spot) -> bool:
        later = (c.spot for c in self.cards if c.spot.visible and c.spot.first_seen > spot.first_seen)
        return any(overlap(other.outline, spot.outline) > 0.1 for other in later)


def _may_be_named(card: TabledCard, name: Card, new: Spot, near: bool) -> bool:
    """Whether a card out of view may be the one that a new spot shows, by this guess at its name."""
    old = card.spot
    if name in (card.act.card, old.read_as):
        # A second guess is too little to say that a card which has long been covered has come up.
        return name == new.card or new.card in dict(old.guesses) or _just_went(old, new)
    half_read = old.weak and old.last_seen - old.first_seen < HEAPED_SECONDS
    return near and half_read and name in dict(old.guesses)


def _just_went(old: Spot, new: Spot) -> bool:
    return new.first_seen - old.last_seen < tuning.SLIDE_SECONDS


def _as_cards(cards: list[TabledCard]) -> TableCards:
    return TableCards(frozenset(c.act.card_id for c in cards), frozenset(c.act.card for c in cards))
