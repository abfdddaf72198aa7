"""Watching the cards that lie away from the pile: melds, lay-offs and hands laid down."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

from models.arrays import overlap
from scorekeeper.rules.cards import Card
from scorekeeper.rules.house_rules import USUAL
from scorekeeper.rules.readings import SHORTEST_MELD
from vision.photos.groups import touching
from vision.tracking.table import tuning
from vision.tracking.table.bunches import bunch_of
from vision.tracking.table.card_tracks import CardTrack, CardTracks
from vision.tracking.table.events import Gone, Laid, NameSource, Pushed, TableCards, TableEvents, is_news
from vision.tracking.table.pile import PileWatch
from vision.tracking.table.reaches import Reaches
from vision.tracking.table.recent_views import RecentViews
from vision.tracking.table.sides import bearing
from vision.tracking.table.tuning import CARD_WIDTH_MM
from vision.tracking.table.twins import (
    HEAPED_SECONDS,
    NUDGED_MM,
    Kinship,
    kinship,
    may_be_spread,
    stayed_beside,
)
from vision.tracking.table.view import as_place

_NEAR_MM = 1.5 * CARD_WIDTH_MM
_MOST_TAKEN_BACK = 5

_SETTLED_NAME_SECONDS = 30.0
"""After this long, a surer reading of the same name is not worth searching the turns since then again."""

_SWAP_SECONDS = 5.0
"""A card that takes a wild one's place comes within this time of its going."""

_STAYED_SECONDS = 2.0
"""A wild card that is still seen this long after a card came beside it was not swapped."""


@dataclass(eq=False)
class WatchedCard:
    track: CardTrack
    event: Laid
    reported: bool = True
    """False for a card that lay there before the watching began."""
    moved_mm: float = 0.0
    gone: Gone | None = None
    left: bool = False
    """It has been gone for so long that, if it comes back, it is laid anew."""
    swapped_out: bool = False
    """It is a wild card whose place another has taken."""


class TabledWatch:
    """Adds an event for each card that comes to rest, is pushed about, or goes."""

    def __init__(self, events: TableEvents, pile: PileWatch, reaches: Reaches, recent: RecentViews) -> None:
        self.cards: list[WatchedCard] = []
        self._events, self._pile, self._reaches, self._recent = events, pile, reaches, recent
        self._placed: set[CardTrack] = set()
        self._rules = USUAL

    @property
    def lying(self) -> list[WatchedCard]:
        return [card for card in self.cards if not (card.left or card.swapped_out)]

    def accept(self, tracks: Iterable[CardTrack]) -> None:
        """Follow these cards without reporting them, as they were there before."""
        for track in tracks:
            event = Laid(track.first_seen, track.identity.id, track.guesses, (), track.first_seen)
            self.take_up(WatchedCard(track, event, reported=False))

    def take_up(self, card: WatchedCard) -> None:
        self._placed.add(card.track)
        self.cards.append(card)

    def update(self, tracks: CardTracks, seconds: float) -> None:
        self._rules = tracks.rules
        self._follow_arrivals(tracks, seconds)
        self._follow_names(seconds)
        self._follow_absences(seconds)
        if not self._rules.plain_pack:
            self._follow_swaps(seconds)

    def retract(self, card: WatchedCard) -> None:
        self.cards.remove(card)
        self._placed.discard(card.track)
        self._events.retract(card.event, *filter(None, [card.gone]))

    def wild_card_stayed(self, event: Laid) -> bool:
        """Whether a wild card near this one was seen in one place both before and after it came."""
        wild = (card.track for card in self.cards if self._rules.is_wild(card.event.card))
        return any(
            track.first_seen < event.seconds < track.last_seen - _STAYED_SECONDS
            and math.dist(track.centre, event.place or track.centre) < 2 * _NEAR_MM
            for track in wild
        )

    def _follow_arrivals(self, tracks: CardTracks, seconds: float) -> None:
        arrived, pushed = [], []
        for track in tracks.visible:
            if track in self._placed or not track.settled:
                continue
            missing = self._may_have_moved(track, tracks)
            if missing is None:
                continue
            card = self._moved_to(track, missing, tracks)
            distance = math.dist(card.track.centre, track.centre) if card else math.inf
            stayed = distance < 0.5 * CARD_WIDTH_MM
            if self._pile.holds(track) and not (card and stayed and not card.left):
                continue
            if card and not stayed and card.event.card_id in tracks.secrets.lying:
                self.retract(card)  # it was never shown to lie there, so it was in a hand until now
                card = None
            if card is None:
                self._part_from_twin(track, tracks)
                self.cards.append(card := WatchedCard(track, self._laid(track, seconds)))
            else:
                self._placed.discard(card.track)
                track.inherit(card.track.identity)
                if card.left:
                    card.event = self._laid(track, seconds, back_in_place=stayed)
                    card.gone, card.left, card.reported = None, False, True
                else:
                    card.moved_mm += distance
                    if distance > tuning.PUSHED_MM:
                        pushed.append(card)
                card.track = track
            self._placed.add(track)
            arrived.append(card)
        for card in arrived:
            self._find_neighbours(card)
        if pushed:
            laid = (self._with_neighbours(c, self._laid_now(c.track, seconds)) for c in pushed if c.reported)
            self._events.add(Pushed(seconds, _as_cards(pushed), tuple(laid)))

    def _part_from_twin(self, track: CardTrack, tracks: CardTracks) -> None:
        """A new card was taken for this one while a hand hid it. Now both show, so they are two."""
        for other in self.cards:
            if other.track.identity is track.identity and other.track.visible:
                track.start_afresh(tracks.new_id())
                other.track.start_afresh(other.track.identity.id)

    def _may_have_moved(self, to: CardTrack, tracks: CardTracks) -> list[WatchedCard] | None:
        """The cards out of view, less those that a new track is the twin of. None until that is known."""
        missing = [card for card in self.cards if not (card.track.visible or card.swapped_out)]
        if self._rules.plain_pack:
            return missing
        bunch = bunch_of(to, tracks.visible)
        known = self._known_among(bunch, missing)
        if len(bunch) > 2 * known:  # a hand that is laid out has a few twins of covered cards
            missing = [card for card in missing if may_be_spread(card.track, to, tracks.all)]
        near = [card for card in missing if math.dist(card.track.centre, to.centre) < 2 * _NEAR_MM]
        slid = self._known_among(bunch, near) >= max(SHORTEST_MELD, len(bunch) - 1)
        for card in [card for card in missing if card.event.card == to.card and not slid]:
            wild = self._rules.is_wild(to.card)
            if wild or self._rules.copies(to.card) > 1:
                kin = kinship(card.track, to, [each.track for each in self.neighbours(card)], wild)
                if kin is Kinship.TOO_EARLY_TO_TELL:
                    return None
                if kin is Kinship.ANOTHER:
                    missing.remove(card)
        return sorted(missing, key=lambda card: math.dist(card.track.centre, to.centre))

    def _known_among(self, bunch: list[CardTrack], missing: list[WatchedCard]) -> int:
        """How many of a bunch have been moved there, or have the name of one of these cards."""
        names = {card.event.card for card in missing}
        moved = {card.track for card in self.cards if card.moved_mm}
        return sum(track in moved or track.card in names for track in bunch)

    def neighbours(self, card: WatchedCard) -> list[WatchedCard]:
        own, touched = card.event.card_id, card.event.touches.ids
        return [each for each in self.lying if each.event.card_id in touched or own in each.event.touches.ids]

    def _moved_to(
        self, track: CardTrack, missing: list[WatchedCard], tracks: CardTracks
    ) -> WatchedCard | None:
        """The known card that this track shows in a new place.

        One that had lain alone for long is taken for a stray or a misreading, and not for this card.
        """
        for name, _ in track.guesses:
            for card in missing:
                near = math.dist(card.track.centre, track.centre) < _NEAR_MM
                if not _may_be_named(card, name, track, near):
                    continue
                if near:
                    return card
                slid = _just_went(card.track, track) and not card.track.weak
                old = card.reported and track.first_seen - card.event.seconds > tuning.REVISE_SECONDS
                corrected_long_ago = card.track.identity.told is not None and not slid
                followed = (slid and not old) or self._has_neighbours(card)
                if (
                    name == track.card
                    and followed
                    and not corrected_long_ago
                    and self._may_have_gone(card, track, tracks)
                ):
                    return card
        return None

    def _may_have_gone(self, card: WatchedCard, to: CardTrack, tracks: CardTracks) -> bool:
        """A card that is only hidden has not crossed the table, unless its neighbours came too."""
        seen_gone = card.track.missing_since is not None and not self._is_covered(card.track)
        if seen_gone or not self._has_neighbours(card):
            return True
        came_too = {each.card for each in tracks.visible if math.dist(each.centre, to.centre) < _NEAR_MM}
        touching_it = (
            other.event.card for other in self.cards if card.event.card_id in other.event.touches.ids
        )
        return not came_too.isdisjoint({*card.event.touches.names, *touching_it} - {to.card})

    def _has_neighbours(self, card: WatchedCard) -> bool:
        if card.event.touches.ids or not card.reported:
            return True
        return any(card.event.card_id in other.event.touches.ids for other in self.cards)

    def _laid(self, track: CardTrack, seconds: float, back_in_place: bool = False) -> Laid:
        event = replace(self._laid_now(track, seconds), back_in_place=back_in_place)
        self._events.add(event)
        return event

    def _laid_now(self, track: CardTrack, seconds: float) -> Laid:
        since = self._recent.hidden_since(track.indices, track.first_seen)
        earliest = min(since, track.first_seen - tuning.LISTED_SECONDS) - 1
        ends = self._reaches.near(track.centre, 1.3 * tuning.TOUCH_MM, earliest, track.first_seen + 0.3)
        # A hand that is found only as it lets go, or that lays a card just before it, makes no reach.
        ends = ends or self._recent.hands_on(track.reading.name, track.centre, earliest)
        return Laid(
            min(seconds, track.first_seen + 0.05),  # it is dated from when it came, not from when it settled
            track.identity.id,
            track.guesses,
            tuple(self._reaches.side(end, self._pile.place) for end in ends),
            since,
            weak=track.weak,
            near_pile=self._pile.is_near(track),
            naming=track.identity.naming,
            lies_towards=(bearing(self._pile.place, track.centre) - self._reaches.turned_degrees) % 360,
            place=track.centre,
            degrees=bearing(as_place(track.outline[0]), as_place(track.outline[3])) % 180,
        )

    def _find_neighbours(self, card: WatchedCard) -> None:
        # Sliding a meld about changes nothing that was settled. What no arm laid may have been in a hand.
        just_laid = card.event.seconds >= card.track.first_seen - tuning.SLIDE_SECONDS
        if not card.moved_mm or (just_laid and (card.event.sides or card.moved_mm < tuning.PUSHED_MM)):
            self._revise(card, self._with_neighbours(card, card.event))

    def _with_neighbours(self, card: WatchedCard, event: Laid) -> Laid:
        track = card.track
        near = [
            other
            for other in self.lying
            if other is not card and math.dist(other.track.centre, track.centre) < 2 * CARD_WIDTH_MM
        ]
        firm = [other for other in near if overlap(other.track.outline, track.outline) > tuning.FIRM_OVERLAP]
        beside = [other for other in near if touching(other.track.outline, track.outline)]
        return replace(event, overlaps=_as_cards(firm), touches=_as_cards(beside))

    def _follow_names(self, seconds: float) -> None:
        """Revise the events of the cards that later looks, or the players, name otherwise."""
        for card in self.cards:
            told, named = card.track.identity.told, (card.event.naming, card.event.card)
            taken_back = told is None and card.event.naming is NameSource.TOLD
            if taken_back or (told and named != (NameSource.TOLD, card.track.card)):
                self._rename(card)  # an answer, or its Undo, may come after the card has been swept up
        for card in self.lying:
            track = card.track
            # Later, fingers and other cards half cover it, and only a plain reading is worth more.
            recent = seconds - card.event.seconds < tuning.REVISE_SECONDS
            if track.identity.told == ():
                self.retract(card)
            elif recent and (original := self._original_of(card)):
                self.retract(card)
                if track.visible:
                    self._placed.add(track)
                    self._placed.discard(original.track)
                    track.identity.namesake = None
                    track.inherit(original.track.identity)
                    original.track = track
            elif self._has_new_name(card, seconds) and (recent or self._is_plain(track)):
                self._rename(card)
            elif card.event.weak and not track.weak and (recent or len(track.indices) > 1):
                self._revise(card, replace(card.event, weak=False))

    @staticmethod
    def _has_new_name(card: WatchedCard, seconds: float) -> bool:
        event, track = card.event, card.track
        if event.naming is not track.identity.naming:
            return True
        only_surer = event.card == track.card and seconds - event.seconds > _SETTLED_NAME_SECONDS
        return not only_surer and is_news(event.guesses, track.guesses)

    def _is_plain(self, track: CardTrack) -> bool:
        others = sum(card.event.card == track.card for card in self.lying if card.track is not track)
        taken = others >= self._rules.copies(track.card)
        return track.identity.naming is NameSource.CLASHING or (len(track.guesses) == 1 and not taken)

    def _original_of(self, card: WatchedCard) -> WatchedCard | None:
        """The known card that this one is, if the reader only split it in two for a moment."""
        track = card.track
        near = NUDGED_MM if self._rules.copies(track.read_as) > 1 else _NEAR_MM
        for other in () if track.identity.told else self.cards[: self.cards.index(card)]:
            if other.event.card == track.read_as and math.dist(other.track.centre, track.centre) < near:
                parted, lasted = sorted((track.last_seen, other.track.last_seen))
                if parted - track.first_seen < tuning.GLIMPSE_SECONDS < lasted - parted and not other.left:
                    return other
        return None

    def _rename(self, card: WatchedCard) -> None:
        self._revise(card, replace(card.event, guesses=card.track.guesses, naming=card.track.identity.naming))
        for other in self.cards:
            if card.event.card_id in other.event.touches.ids:
                overlaps, touches = (
                    _as_cards([each for each in self.cards if each.event.card_id in cards.ids])
                    for cards in (other.event.overlaps, other.event.touches)
                )
                self._revise(other, replace(other.event, overlaps=overlaps, touches=touches))

    def _revise(self, card: WatchedCard, revised: Laid) -> None:
        if vars(revised) != vars(card.event):
            self._events.revise(card.event, revised)
            card.event = revised

    def _follow_absences(self, seconds: float) -> None:
        for card in self.cards:
            track = card.track
            if card.left:
                if track.visible and track.reading.name == str(track.read_as):
                    track.first_seen, card.gone, card.left, card.reported = seconds, None, False, True
                    card.event = self._laid(track, seconds, back_in_place=True)
                    self._find_neighbours(card)
            elif track.visible:
                if card.gone:
                    self._events.retract(card.gone)
                    card.gone = None
            elif card.gone and card.gone.certain:
                new = track.last_seen - card.event.seconds < tuning.REVISE_SECONDS
                wait = tuning.SLIDE_SECONDS * (0.6 if new else 1)
                card.left = card.gone.to_pile or seconds - track.last_seen > wait
            elif (gone := self._gone(card, seconds)) and (gone.certain or card.gone is None):
                self._events.retract(*filter(None, [card.gone]))
                self._events.add(gone)
                card.gone = gone

    def _gone(self, card: WatchedCard, seconds: float) -> Gone | None:
        track, top, name = card.track, self._pile.top, card.event.card
        on_top = top and top.card == name and not top.weak and top.first_seen > track.last_seen
        if on_top and (
            self._rules.copies(name) == 1 or (track.missing_since and not self._is_covered(track))
        ):
            return Gone(track.last_seen + 0.06, card.event.card_id, card.event.guesses, to_pile=True)
        if track.missing_since is not None and track.gone(seconds) and not self._is_covered(track):
            missed = sum(
                seconds - (c.track.missing_since or -math.inf) < tuning.SLIDE_SECONDS for c in self.cards
            )
            many = missed > _MOST_TAKEN_BACK or self._pile.heap_is_gone
            return Gone(track.missing_since, card.event.card_id, card.event.guesses, among_many=many)
        if track.last_missed > track.last_seen and (fellow := self._gone_with(card)):
            return replace(fellow, card_id=card.event.card_id, guesses=card.event.guesses)
        if not card.moved_mm and track.is_fleeting and seconds - track.last_seen > tuning.GLIMPSE_SECONDS:
            return Gone(track.last_seen + 0.06, card.event.card_id, card.event.guesses, certain=False)
        return None

    def _gone_with(self, card: WatchedCard) -> Gone | None:
        """The going of a neighbour that was last seen when it was. Their place may soon be hidden again."""
        for other in self.neighbours(card):
            together = abs(other.track.last_seen - card.track.last_seen) < tuning.SETTLE_SECONDS
            if together and other.gone and other.gone.certain and not other.gone.to_pile:
                return other.gone
        return None

    def _follow_swaps(self, seconds: float) -> None:
        """Pair each wild card that has left its meld with the card that came nearest to its place."""
        for wild in (card for card in self.cards if self._rules.is_wild(card.event.card)):
            heir = next((card for card in self.cards if card.event.replaces == wild.event.card_id), None)
            if heir and wild.track.visible:
                self._revise(heir, replace(heir.event, replaces=None))
                heir = None
            elif not heir and wild.track.gone(seconds) and (heir := self._heir_of(wild)):
                self._revise(heir, replace(heir.event, replaces=wild.event.card_id))
            wild.swapped_out = heir is not None

    def _heir_of(self, wild: WatchedCard) -> WatchedCard | None:
        old = wild.track
        earliest, latest = old.last_seen - _SWAP_SECONDS, (old.missing_since or 0) + _SWAP_SECONDS
        came = [
            card
            for card in self.lying
            if max(earliest, wild.event.seconds + tuning.GLIMPSE_SECONDS) < card.event.seconds < latest
            and card.event.card != wild.event.card
            and card.event.replaces is None
            and math.dist(card.track.centre, old.centre) < 2 * CARD_WIDTH_MM
        ]
        if not (came and stayed_beside(old, [card.track for card in self.neighbours(wild)])):
            return None
        return min(came, key=lambda card: math.dist(card.track.centre, old.centre))

    def _is_covered(self, track: CardTrack) -> bool:
        later = (c.track for c in self.cards if c.track.visible and c.track.first_seen > track.first_seen)
        return any(overlap(other.outline, track.outline) > 0.1 for other in later)


def _may_be_named(card: WatchedCard, name: Card, new: CardTrack, near: bool) -> bool:
    """Whether a card out of view may be the one that a new track shows, by this guess at its name."""
    old = card.track
    if name in (card.event.card, old.read_as):
        # A second guess is too little to say that a card which has long been covered has come up.
        return name == new.card or new.card in dict(old.guesses) or _just_went(old, new)
    half_read = old.weak and old.last_seen - old.first_seen < HEAPED_SECONDS
    return near and half_read and name in dict(old.guesses)


def _just_went(old: CardTrack, new: CardTrack) -> bool:
    return new.first_seen - old.last_seen < tuning.SLIDE_SECONDS


def _as_cards(cards: list[WatchedCard]) -> TableCards:
    return TableCards(frozenset(c.event.card_id for c in cards), frozenset(c.event.card for c in cards))
