"""Telling a mirrored picture or video, as from a phone's front camera, by which way round its cards read."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from math import fsum, log
from pathlib import Path

import cv2

from models.arrays import Picture
from models.cards.reader import Reader
from models.cards.reading import CardReading
from vision.frame import Frame
from vision.sources.video import video_film, video_frames
from vision.thumbnails import differ, thumbnail_of

_LOPSIDED_RANKS = frozenset("2345679JK")
"""The reader refuses these in a mirror, so each sure one speaks for the way round that it is read."""

_OTHER_RANK_WEIGHT = 0.4
"""An ace, eight, ten or queen reads both ways, and is what a mirrored rank is most often taken for."""

_PLAIN_LEAD = 3
"""With this many sure cards of those ranks, a picture is plainly the right way round."""

_NAMES_A_DOUBT = 2
"""Each doubtful card may be a mirrored one, and takes this many more sure ones to outweigh it."""

_LEAD_IN_A_VIDEO = 1.5
"""A video can wait for a second card, since the first may be a misreading."""

_LEAST_DOUBT = 1e-6

_SURER_TIMES = 20
"""The mirror image of a photo must be this much surer of the cards that differ."""

_FIRST_WAIT_SECONDS = 1.0
"""A video is looked at again after this long. The wait doubles, since a table may stay bare for long."""

_LONGEST_WAIT_SECONDS = 8.0

_SEARCH_SECONDS = 180.0
"""How far into a file to look for cards: past the shuffle, the deal and the first turns."""


def flipped(picture: Picture) -> Picture:
    return cv2.flip(picture, 1)


def reads_better(these: Sequence[CardReading], those: Sequence[CardReading]) -> bool:
    """Whether one reading of a picture beats that of its mirror image."""
    # One rank may pass for another in a mirror, but less surely.
    differing = _sure_names(these) ^ _sure_names(those)
    return _certainty(these, differing) - _certainty(those, differing) > log(_SURER_TIMES)


def is_mirrored(picture: Picture, reader: Reader) -> bool | None:
    """None if no card can be read either way round."""
    # The game may be going on, and a thorough reading would starve its observer.
    as_is, in_mirror = reader.glance(picture), reader.glance(flipped(picture))
    return reads_better(in_mirror, as_is) if _sure_names([*as_is, *in_mirror]) else None


def is_plainly_unmirrored(cards: Sequence[CardReading]) -> bool:
    """Whether the mirror image is not worth reading."""
    doubtful = sum(not card.sure for card in cards)
    return sum(map(_is_lopsided, _sure_names(cards))) >= _PLAIN_LEAD + _NAMES_A_DOUBT * doubtful


def _sure_names(cards: Iterable[CardReading]) -> set[str]:
    return {card.name for card in cards if card.sure and not card.is_joker}


def _certainty(cards: Sequence[CardReading], names: set[str]) -> float:
    """How plainly these names are read, in nats."""
    best = (max((card.confidence for card in cards if card.name == name), default=0.0) for name in names)
    return fsum(-log(max(1 - confidence, _LEAST_DOUBT)) for confidence in best)


def _is_lopsided(name: str) -> bool:
    return name[:-1] in _LOPSIDED_RANKS


def _evidence(names: Iterable[str]) -> float:
    return fsum(1.0 if _is_lopsided(name) else _OTHER_RANK_WEIGHT for name in names)


class MirrorWatch:
    """Looks at a video both ways round now and then, until its cards have shown which is right."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._as_is: set[str] = set()
        self._in_mirror: set[str] = set()
        self._thumbnail: Picture | None = None
        self._due_seconds, self._wait_seconds = 0.0, _FIRST_WAIT_SECONDS

    @property
    def mirrored(self) -> bool | None:
        """None while it is too early to say."""
        lead = _evidence(self._in_mirror) - _evidence(self._as_is)
        return lead > 0 if abs(lead) > _LEAD_IN_A_VIDEO else None

    def is_due(self, seconds: float) -> bool:
        return self.mirrored is None and seconds >= self._due_seconds

    def look(self, frame: Frame) -> None:
        if differ(thumbnail := thumbnail_of(frame.picture), self._thumbnail):  # the same would tell no more
            self._thumbnail, as_is = thumbnail, self._reader.glance(frame.picture)
            self._as_is.update(_sure_names(as_is))
            if not is_plainly_unmirrored(as_is):
                self._in_mirror.update(_sure_names(self._reader.glance(flipped(frame.picture))))
        self._due_seconds = frame.seconds + self._wait_seconds
        self._wait_seconds = min(2 * self._wait_seconds, _LONGEST_WAIT_SECONDS)


def unmirrored_frames(path: Path, reader: Reader) -> Iterator[Frame]:
    """`video_frames`, turned back from the first if the video is mirrored. Raises `SourceError` at once."""
    return _turned_back(video_frames(path), path, reader)


def _turned_back(frames: Iterable[Frame], path: Path, reader: Reader) -> Iterator[Frame]:
    mirrored = _video_is_mirrored(path, reader)
    for frame in frames:
        yield replace(frame, picture=flipped(frame.picture)) if mirrored else frame


def _video_is_mirrored(path: Path, reader: Reader) -> bool:
    """Its key frames nearly always tell, but a short video may have only one."""
    for keys_only in (True, False):
        watch = MirrorWatch(reader)
        for still in takewhile(
            lambda each: each.seconds <= _SEARCH_SECONDS, video_film(path, keys_only=keys_only)
        ):
            if watch.is_due(still.seconds):
                watch.look(Frame(still.picture(), still.seconds))
            if watch.mirrored is not None:
                return watch.mirrored
    return False
