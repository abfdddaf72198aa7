"""Tying what the players said about a card to the physical card, wherever it goes."""

from collections.abc import Collection

from scorekeeper.match.hand import Misread, Pin
from scorekeeper.rules.cards import Card
from vision.tracking.answers import Answers, Topic
from vision.tracking.table import tuning
from vision.tracking.table.card_tracks import CardTrack, CardTracks
from vision.tracking.table.events import CardId
from vision.tracking.table.identity import Identity

_RESTART_SECONDS = 4.0
"""After a restart, a pin waits this long for its card to be seen again."""


class Pins:
    """The misreadings that have been corrected in one hand."""

    def __init__(self) -> None:
        self._pins: tuple[Pin, ...] | None = None
        self._since: dict[Misread, float] = {}
        self.bound: dict[Misread, Identity] = {}
        self._question_keys: dict[Misread, str] = {}
        self._asked: dict[str, Identity] = {}

    def asking(self, key: str, card: Card, card_id: CardId | None, tracks: CardTracks) -> CardTrack | None:
        """The track that a question is about. The answer will hold for that very card."""
        track = _latest([track for track in tracks.all if track.identity.id == card_id])
        if track:
            self._asked[key] = track.identity
        return track or self._track_named(card, [key], tracks)

    def tracks(self, tracks: CardTracks) -> set[CardTrack]:
        """The latest place of each corrected card."""
        return {track for known in self.bound.values() if (track := _place_of(known, tracks))}

    def update(self, pins: tuple[Pin, ...], tracks: CardTracks, seconds: float) -> None:
        if pins is not self._pins:
            self._pins = pins
            self._question_keys = Answers.among(pins).misreadings
            wanted = [*(pin for pin in pins if isinstance(pin, Misread)), *self._question_keys]
            self._since = {misread: self._since.get(misread, seconds) for misread in wanted}
            for misread in self.bound.keys() - self._since.keys():
                self.bound.pop(misread).told = None
        for misread, since in self._since.items():
            if known := self.bound.get(misread):
                old = _place_of(known, tracks)
                if old and not old.visible and (new := _moved(old, tracks, seconds)):
                    new.inherit(known)
            elif seconds - since < _RESTART_SECONDS:
                keys = [key for key in [self._question_keys.get(misread)] if key]
                track = self._track_named(misread.seen, keys, tracks)
                asked = (self._asked[key] for key in keys if key in self._asked)
                if known := next(asked, track.identity if track else None):
                    self.bind(misread, known)

    def bind(self, misread: Misread, known: Identity) -> None:
        self.bound[misread] = known
        known.told = ((misread.really, 0.0),) if misread.really else ()

    def _track_named(
        self, card: Card, question_keys: Collection[str], tracks: CardTracks
    ) -> CardTrack | None:
        """The track that is meant by this name.

        If a question offered it beside another, a track that may be either comes before one that
        plainly is the first.
        """
        bound = self.bound.values()
        named = [s for s in tracks.all if s.credible and s.identity not in bound and card in dict(s.guesses)]
        named += [s for s in self.tracks(tracks) if s.identity.told and s.card == card]
        asked = [s for s in named if any(Topic.CARD.key(card, c) in question_keys for c, _ in s.guesses)]
        return max(asked or named, key=lambda s: (s.card == card, s.last_seen, s.first_seen), default=None)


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
