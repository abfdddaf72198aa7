"""Tying what the players said about a card to the physical card, wherever it goes."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from scorekeeper.match.hand import Hand, Misread, Pin
from scorekeeper.rules.cards import Card
from vision.tracking.answers import Answers, Topic
from vision.tracking.table import tuning
from vision.tracking.table.card_tracks import CardTrack, CardTracks
from vision.tracking.table.events import CardId
from vision.tracking.table.identity import Identity

_RESTART_SECONDS = 4.0
"""After a restart, a pin waits this long for its card to be seen again."""


class Correction(NamedTuple):
    misread: Misread
    earlier: int
    """How many other cards have been put right in just the same way."""


class Pins:
    """The misreadings that have been corrected in one hand."""

    def __init__(self) -> None:
        self._pins: tuple[Pin, ...] | None = None
        self._since: dict[Correction, float] = {}
        self.bound: dict[Correction, Identity] = {}
        self._question_keys: dict[Correction, str] = {}
        self._asked: dict[str, Identity] = {}

    def asking(self, key: str, card: Card, card_id: CardId | None, tracks: CardTracks) -> CardTrack | None:
        """The track that a question is about. The answer will hold for that very card."""
        track = _latest([track for track in tracks.all if track.identity.id == card_id])
        if track:
            self._asked[key] = track.identity
        return track or max(self._named(card, key, tracks), key=_when, default=None)

    def tracks(self, tracks: CardTracks) -> set[CardTrack]:
        """The latest place of each corrected card."""
        return {track for known in self.bound.values() if (track := _place_of(known, tracks))}

    def shared_names(self, tracks: CardTracks) -> frozenset[str]:
        """The corrected names under which more than one physical card has been read."""
        cards = (
            {track.identity: track.read_as for track in tracks.all if track.credible} if self._since else {}
        )
        read = Counter(cards.values())
        return frozenset(str(misread.seen) for misread, _ in self._since if read[misread.seen] > 1)

    def update(self, hand: Hand, tracks: CardTracks, seconds: float) -> None:
        if (pins := hand.pins) is not self._pins:
            self._pins, answered = pins, Answers.among(pins).misreadings
            tapped = [pin for pin in pins if isinstance(pin, Misread)]
            wanted = _numbered([*tapped, *answered.values()])
            self._question_keys = dict(zip(wanted[len(tapped) :], answered, strict=True))
            self._since = {correction: self._since.get(correction, seconds) for correction in wanted}
            for correction in self.bound.keys() - self._since.keys():
                self.bound.pop(correction).told = None
        for correction, since in self._since.items():
            if known := self.bound.get(correction):
                old = _place_of(known, tracks)
                if old and not old.visible and (new := _moved(old, tracks, seconds)):
                    new.inherit(known)
            elif seconds - since < _RESTART_SECONDS:
                misread, key = correction.misread, self._question_keys.get(correction, "")
                track = _meant(self._named(misread.seen, key, tracks), misread, hand)
                if known := self._asked.get(key, track.identity if track else None):
                    self._bind(correction, known)

    def restore(self, pinned: Sequence[tuple[Misread, Identity]]) -> None:
        corrections = _numbered([misread for misread, _ in pinned])
        for correction, (_, known) in zip(corrections, pinned, strict=True):
            self._bind(correction, known)

    def _bind(self, correction: Correction, known: Identity) -> None:
        self.bound[correction], really = known, correction.misread.really
        known.told = ((really, 0.0),) if really else ()

    def _named(self, card: Card, question_key: str, tracks: CardTracks) -> list[CardTrack]:
        """The tracks that may be meant by this name.

        If a question offered it beside another, a track that may be either comes before one that
        plainly is the first.
        """
        bound = self.bound.values()
        named = [s for s in tracks.all if s.credible and s.identity not in bound and card in dict(s.guesses)]
        named += [s for s in self.tracks(tracks) if s.identity.told and s.card == card]
        asked = [s for s in named if any(Topic.CARD.key(card, c) == question_key for c, _ in s.guesses)]
        return [s for s in asked or named if s.card == card] or asked or named


def _numbered(misreadings: Sequence[Misread]) -> list[Correction]:
    return [Correction(misread, misreadings[:n].count(misread)) for n, misread in enumerate(misreadings)]


def _meant(named: list[CardTrack], misread: Misread, hand: Hand) -> CardTrack | None:
    """Of several cards of one name, it is the one that lies where the hand now has its correction."""
    if misread.really in hand.deal.melded:
        named = [track for track in named if not track.on_pile] or named
        return min(named, key=lambda track: track.first_seen, default=None)
    if any(place.card is misread.really is not None for place in hand.deal.pile):
        named = [track for track in named if track.on_pile] or named
    return max(named, key=_when, default=None)


def _when(track: CardTrack) -> tuple[float, float]:
    return track.last_seen, track.first_seen


def _place_of(known: Identity, tracks: CardTracks) -> CardTrack | None:
    return _latest([track for track in tracks.all if track.identity is known])


def _latest(tracks: list[CardTrack]) -> CardTrack | None:
    return max(tracks, key=lambda track: track.last_seen, default=None)


def _moved(old: CardTrack, tracks: CardTracks, seconds: float) -> CardTrack | None:
    """The same misread card in a new place. Later, the card that it was taken for may turn up itself."""
    if seconds - old.last_seen > 2 * tuning.GONE_SECONDS:
        return None
    return next(
        (s for s in tracks.visible if s.read_as == old.read_as and s.first_seen >= old.last_seen), None
    )
