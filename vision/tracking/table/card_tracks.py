"""Memory of where cards lie: readings matched by place, with their evidence averaged over time."""

import math
from collections import Counter, deque
from collections.abc import Iterable
from itertools import count

import numpy as np

from models.arrays import Floats
from models.cards.reading import SURE, CardReading
from scorekeeper.rules.cards import Card
from scorekeeper.rules.house_rules import USUAL
from vision.perception.plane import Plane
from vision.tracking.table import tuning
from vision.tracking.table.events import CardId, Guesses
from vision.tracking.table.identity import Identity, odds_of
from vision.tracking.table.secrets import Secrets
from vision.tracking.table.shifts import Bump, shift_of_piles, shift_with_stock
from vision.tracking.table.tuning import CARD_WIDTH_MM
from vision.tracking.table.view import Move, Place, TableView, as_place, carried, moved


class CardTrack:
    """One card in one place. A card that moves becomes a new track."""

    def __init__(self, reading: CardReading, seconds: float, card_id: CardId) -> None:
        self.identity = Identity(card_id, odds_of(reading))
        self.ids = {card_id}
        """Every id that it has had."""
        self.plain_seconds = 0.0
        """For how long it has been seen plainly to lie."""
        self.plainly_lies = False
        self.first_seen = self.last_seen = seconds
        self.visible, self.settled = True, False
        self.on_pile = False
        self.exposed_since: float | None = None
        """Since when it has been read as uncovered, with no break."""
        self.missing_since: float | None = None
        self.last_missed = -math.inf
        """When its place was last in clear view without it."""
        self.covered_by: list[CardTrack] = []
        self.indices: list[list[float]] = []
        self.real = 0.0
        self.most_exposed = -1.0
        self._pixels: Floats | None = None
        self.take(reading)

    def take(self, reading: CardReading) -> None:
        """Weigh a new reading of this card."""
        self.reading, odds = reading, odds_of(reading)
        self.identity.weigh(odds, reading.confidence**3)
        self.real = max(self.real, reading.confidence / float(odds.max()))
        if reading.exposed >= self.most_exposed - 0.1:
            self.most_exposed = max(self.most_exposed, reading.exposed)
            self._place(reading.outline)
        for point in reading.indices.tolist():
            # A card's indices are at its corners. One that is nearer is a neighbour's, read in a blur.
            if len(self.indices) < 4 and self.distance([point]) > CARD_WIDTH_MM / 2:
                self.indices.append(point)
        best = self.identity.best_odds
        # A card that lies on its own shows two indices. Writing on a score pad shows one.
        lone_index = len(self.indices) < 2 and not reading.covered_by and self.real < 0.995
        self.weak = lone_index or self.real < SURE or best * self.real < 0.45

    def reread(self, reading: CardReading) -> None:
        if _is_glimpse(reading) and self.credible and not _alike(self, reading):
            self.reading = reading  # a half-covered index says nothing against a whole one
        else:
            self.take(reading)

    def start_afresh(self, card_id: CardId) -> None:
        """Forget what was learned of its name, which was mixed up with another card's."""
        self.identity = Identity(card_id, odds_of(self.reading))
        self.ids.add(card_id)
        self.take(self.reading)

    def inherit(self, known: Identity) -> None:
        """This is a card that lay somewhere else before."""
        if known is not self.identity:
            known.absorb(self.identity)
            self.identity = known
            self.ids.add(known.id)
            self.take(self.reading)

    @property
    def guesses(self) -> Guesses:
        return self.identity.guesses

    @property
    def card(self) -> Card:
        told = self.identity.told
        return told[0][0] if told else self.identity.read_as

    @property
    def read_as(self) -> Card:
        return self.identity.read_as

    @property
    def credible(self) -> bool:
        return self.real >= tuning.LEAST_REAL and self.identity.told != ()

    @property
    def is_fleeting(self) -> bool:
        return self.last_seen - self.first_seen < tuning.GLIMPSE_SECONDS

    def gone(self, seconds: float) -> bool:
        return self.missing_since is not None and seconds - self.missing_since >= tuning.GONE_SECONDS

    def distance(self, points: Iterable[list[float]]) -> float:
        """From the nearest of these points to the nearest index."""
        return min((math.dist(own, point) for point in points for own in self.indices), default=math.inf)

    def pixels(self, plane: Plane) -> Floats:
        """Where the picture shows its indices."""
        if self._pixels is None or len(self._pixels) != len(self.indices):
            self._pixels = plane.to_picture(np.array(self.indices))
        return self._pixels

    def move(self, move: Move) -> None:
        self._pixels = None
        self._place(move(self.outline))
        self.indices = move(np.array(self.indices)).tolist()

    def _place(self, outline: Floats) -> None:
        x, y = outline.sum(0).tolist()
        self.outline = outline
        self.centre: Place = x / 4, y / 4


class CardTracks:
    """Every track of the table. `bump` is set for one update when the camera has moved."""

    def __init__(self, remembered: Iterable[CardTrack] = (), first_id: CardId = 0) -> None:
        self.all = list(remembered)
        self.visible: list[CardTrack] = []
        self.rules = USUAL
        """They say how many cards may share a name, and which are wild."""
        self.started = math.inf
        self.secrets = Secrets()
        self._sightings: object = None
        self._ids = count(first_id)
        self._recent: deque[TableView] = deque(maxlen=3)
        self.bump: Bump | None = None
        self._steady_plane: Plane | None = None
        """The plane as it was when a card was last seen in its old place."""
        self._cards: tuple[CardReading, ...] = ()
        self._backs: tuple[Place, ...] = ()
        self._shared_since: dict[CardTrack, float] = {}

    def update(self, seen: TableView) -> None:
        self.bump, self.started = None, min(self.started, seen.seconds)
        if seen.cards is not self._cards:
            self._cards = seen.cards
            self._match(seen)
        if seen.sightings is not self._sightings:
            self._sightings = seen.sightings
            pairs = zip(seen.cards, seen.sightings, strict=True)
            sightings = (each for card, each in pairs if card.confidence >= tuning.LEAST_CONFIDENCE)
            for track, sighting in zip(self.visible, sightings, strict=True):
                track.plainly_lies = sighting.plainly_lies
                self.secrets.note(track.ids, sighting)
        previous = self._recent[-1].seconds if self._recent else seen.seconds
        self._recent.append(seen)
        for track in self.visible:
            broken = track.exposed_since is None or track.last_seen < previous
            track.plain_seconds += (seen.seconds - previous) * track.plainly_lies
            track.last_seen = seen.seconds
            if track.reading.exposed <= tuning.ON_TOP_EXPOSED:
                track.exposed_since = None
            elif broken:
                track.exposed_since = seen.seconds
            if not track.settled and track.credible:
                track.settled = seen.seconds - track.first_seen >= tuning.SETTLE_SECONDS

    def lose_sight(self) -> None:
        """After an outage, no track is in view until it is read again."""
        for track in self.all:
            track.visible, track.missing_since, track.exposed_since = False, None, None
        self.visible, self.started, self._cards = [], math.inf, ()
        self._sightings = None
        self._recent.clear()

    def new_id(self) -> CardId:
        self.secrets.keep(card_id := next(self._ids))
        self._sightings = None
        return card_id

    def move(self, move: Move) -> None:
        for track in self.all:
            track.move(move)
        self._backs = tuple(moved(back, move) for back in self._backs)

    def check_missing(self, seen: TableView) -> None:
        """Note which of the tracks that are not in view should be."""
        for track in self.all:
            if not track.visible and not track.gone(seen.seconds):
                if seen.picture.blocked_share(track.pixels(seen.plane)) > 0.5:
                    track.missing_since = None
                else:
                    track.last_missed = seen.seconds
                    track.missing_since = seen.seconds if track.missing_since is None else track.missing_since

    def check_namesakes(self, seconds: float) -> None:
        """Mark the latest card of a name that too many in view have had for longer than a flicker.

        If the players have named that one, it is another.
        """
        named: Counter[Card] = Counter()
        shared_since = {}
        for track in sorted(self.visible, key=lambda each: (not each.identity.told, each.first_seen)):
            if not track.settled or track.weak:
                continue
            named[card := track.card] += 1
            if named[card] > self.rules.copies(card):
                shared_since[track] = self._shared_since.get(track, seconds)
                if seconds - shared_since[track] >= tuning.NAMESAKE_SECONDS:
                    track.identity.namesake = track.card
        self._shared_since = shared_since

    def forget(self, seconds: float, keep: set[CardTrack]) -> None:
        """Drop the tracks that are out of view and that nothing waits for."""
        self.all = [
            track for track in self.all if track in keep or seconds - track.last_seen < tuning.GONE_SECONDS
        ]

    def _match(self, seen: TableView) -> None:
        readings = [card for card in seen.cards if card.confidence >= tuning.LEAST_CONFIDENCE]
        unchanged = {id(track.reading): track for track in self.visible}
        matched = {id(card): unchanged[id(card)] for card in readings if id(card) in unchanged}
        self._match_by_place(seen, readings, matched)
        if bump := self._bump(seen, readings, matched):
            self.bump, self._steady_plane = bump, seen.plane
            self.move(bump.move)
            self._match_by_place(seen, readings, matched)
        for track in self.visible:
            track.visible = False
        for card in readings:
            if id(card) not in matched:
                matched[id(card)] = CardTrack(card, seen.seconds, self.new_id())
                self.all.append(matched[id(card)])
        self.visible = [matched[id(card)] for card in readings]
        for track, card in zip(self.visible, readings, strict=True):
            track.visible, track.missing_since = True, None
            over = (matched.get(id(seen.cards[position])) for position in card.covered_by)
            track.covered_by = [other for other in over if other and other.credible]

    def _match_by_place(
        self, seen: TableView, readings: list[CardReading], matched: dict[int, CardTrack]
    ) -> None:
        taken = set(matched.values())
        # A reading that differs only in what covers it is the same track, and needs no search.
        known = {id(track.reading.outline): track for track in self.visible if track not in taken}
        for card in readings:
            if id(card) in matched:
                continue
            if (same := known.pop(id(card.outline), None)) and same not in taken:
                matched[id(card)] = same
                taken.add(same)
                same.reread(card)
                continue
            x, y = card.centre.tolist()
            near = (s for s in self.all if abs(s.centre[0] - x) + abs(s.centre[1] - y) < 2 * CARD_WIDTH_MM)
            fits = [(self._miss(track, card, seen), track) for track in near if track not in taken]
            miss, track = min(fits, key=lambda fit: fit[0], default=(1, None))
            if track and miss < 1:
                matched[id(card)] = track
                taken.add(track)
                track.reread(card)

    def _miss(self, track: CardTrack, card: CardReading, seen: TableView) -> float:
        """How badly a reading fits a track; under 1 it is the same card in the same place."""
        points = card.indices.tolist()
        miss = track.distance(points) / (tuning.SAME_PLACE_MM)
        if miss >= 1:
            return miss
        if card.name == str(track.read_as):
            return 0.1 + miss / 10
        if _is_glimpse(card):
            # Another card may have come to the place of one that has gone, or that only passed through.
            replaced = track.gone(seen.seconds) or (track.is_fleeting and not track.visible)
            return math.inf if replaced and not _alike(track, card) else 0.5 + miss / 2
        # A discard can land exactly on the last, so another name is a misreading only if nothing came near.
        same_ink = all(track.distance([point]) < tuning.SAME_INK_MM for point in points[:2])
        if same_ink and math.dist(track.centre, card.centre) < 2 * tuning.SAME_PLACE_MM:
            if track.visible and all(_left_alone(track, each) for each in (*self._recent, seen)):
                return 0.0
            if _alike(track, card) and not card.sure:
                return 0.3
        return math.inf

    def _bump(
        self, seen: TableView, readings: list[CardReading], matched: dict[int, CardTrack]
    ) -> Bump | None:
        """The move of a bumped camera: nothing is where it was, and separate piles moved alike."""
        if any(track.settled for track in matched.values()):
            self._backs, self._steady_plane = seen.backs or self._backs, seen.plane
            return None
        lately = (s for s in self.all if seen.seconds - (s.missing_since or math.inf) < tuning.BUMP_SECONDS)
        known = {str(track.read_as): track for track in lately if track.settled}
        again = [card for card in readings if card.sure and card.name in known]
        if not self.rules.plain_pack:
            copies = Counter(card.name for card in again)
            again = [card for card in again if copies[card.name] == 1]
        # A plane fitted since the bump distorts the old picture, which only its own plane shows truly.
        back = carried(seen.plane, self._steady_plane or seen.plane)
        pairs = [(back(known[card.name].outline), card.outline) for card in again]
        shift = shift_of_piles(pairs)
        whole = [pair for pair, card in zip(pairs, again, strict=True) if card.exposed > 0.9]
        if shift is None and whole and not _hand_near(as_place(whole[0][1].mean(0)), seen):
            shift = shift_with_stock(whole[0], [moved(each, back) for each in self._backs], seen.backs)
        return None if shift is None else Bump(back, shift)


def _hand_near(place: Place, seen: TableView) -> bool:
    return any(math.dist(hand.tip, place) < 1.5 * CARD_WIDTH_MM for hand in seen.hands)


def _left_alone(track: CardTrack, seen: TableView) -> bool:
    return not _hand_near(track.centre, seen) and seen.blocked_share(track.outline) == 0


def _is_glimpse(card: CardReading) -> bool:
    return card.exposed < 0.6 and not card.sure


def _alike(track: CardTrack, card: CardReading) -> bool:
    return float(np.sqrt(track.identity.odds) @ np.sqrt(odds_of(card))) > 0.25
