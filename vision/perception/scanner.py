"""Reading a part of the picture when it has come to rest, and knowing its cards by their pixels later."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress
from statistics import median

import cv2
import numpy as np

from models.arrays import Floats, Picture
from models.cards.assemble import assemble, is_ghost, without
from models.cards.index_detector import STRIDE, Candidates, merged
from models.cards.indices import IndexReading, pooled
from models.cards.labels import SURFACES
from models.cards.reader import Reader
from models.cards.reading import SURE, CardReading
from models.cards.rectify import Pyramid
from vision.detections import Stillness
from vision.perception.changed_tiles import Tiles
from vision.perception.index_tracks import Alignment, IndexTrack, aligned, new_tracks
from vision.perception.steady_frame import Box, SteadyFrame, carried

_BEST_GAP_PIXELS = 9.5
"""The distance from rank to suit at which the detector does best."""

_USUAL_PIXELS = 960
"""The longer side of the whole picture as the detector sees it, until the size of the cards is known."""

_LONGEST_PIXELS = 1920
"""It never sees the picture larger than this, which bounds its time and memory."""

_LARGEST_SCALE = 1.3
"""Enlarging a picture further shows the detector nothing new."""

_CONTEXT_PIXELS = 24
"""The detector needs this much of its picture round an index."""

_DETECTOR_FLOOR = 0.12

_LEAST_REAL = 0.3
"""A candidate that is less likely than this to be an index is dropped."""

_LEGIBLE = 0.7
"""The slivers of a fan that is seen edge on are read less clearly than this."""

_GHOST = 0.5
"""A fainter reading inside a sure card is its ink. A plainer one may be a discard that landed on it."""

_SAME_INDEX_GAPS = 0.3

_SETTLED_SECONDS = 0.5
"""An index that has kept still for this long is probably in no hand."""

_HIDDEN_SECONDS = 20.0
"""An index that has been out of sight for this long is forgotten."""


class Scanner:
    """`cards`, jokers included, and `surfaces` (row, column, surface) describe the latest frame."""

    def __init__(self, reader: Reader, size: tuple[int, int], tiles: tuple[int, ...]) -> None:
        self.copies = 1
        """How many of each card the pack holds."""
        self._reader, self._size = reader, size
        self._tile, self._last_tile = np.array(size) / tiles[::-1], np.array(tiles[::-1]) - 1
        self._tracks: list[IndexTrack] = []
        self._assembled: tuple[object, tuple[CardReading, ...], list[list[IndexTrack]]] = None, (), []
        self._lying: set[IndexTrack] = set()
        self._looks: tuple[SteadyFrame | None, list[Alignment]] = None, []
        self._frames: list[SteadyFrame] = []
        self._error_pixels = 0.0
        self._gap: float | None = None
        self.surfaces = np.zeros((2 * tiles[0], 2 * tiles[1], len(SURFACES)), np.float32)

    @property
    def knows_the_scale(self) -> bool:
        return self._gap is not None

    @property
    def scale(self) -> float:
        """The size at which the detector is shown the picture."""
        wanted = _BEST_GAP_PIXELS / self._gap if self._gap else _USUAL_PIXELS / max(self._size)
        return min(wanted, self.largest_scale)

    @property
    def largest_scale(self) -> float:
        return min(_LARGEST_SCALE, _LONGEST_PIXELS / max(self._size))

    @property
    def cards(self) -> tuple[CardReading, ...]:
        """The same object for as long as nothing changes."""
        in_view = [track for track in self._tracks if track.in_view]
        indices, pack = [track.reading for track in in_view], (self._reader.alphabets, self.copies)
        if self._assembled[0] != (indices, pack):
            read = assemble(indices, *pack)
            cards = tuple(without(read, lambda card: card.confidence < _GHOST and is_ghost(card, read)))
            by_place = {track.reading.centre.tobytes(): track for track in in_view}
            own = [[by_place[centre.tobytes()] for centre in card.indices] for card in cards]
            self._assembled = (indices, pack), cards, own
        return self._assembled[1]

    @property
    def legible(self) -> Tiles:
        """The tiles in which a legible index was last read."""
        return self._marked([track for track in self._tracks if track.reading.clarity > _LEGIBLE])

    def stillness(self) -> tuple[Stillness, ...]:
        """For each of `cards` as last asked for. One still index is enough: a shadow may be on the other."""
        return tuple(max(track.stillness for track in own) for own in self._assembled[2])

    def shows_a_still_camera(self, frame: SteadyFrame) -> bool:
        """Whether the cards that lie, or with none all cards, are just where they were in this new frame."""
        looks = self._aligned(frame)
        stayed = [
            track.has_stayed(look)
            for track, look in zip(self._tracks, looks, strict=True)
            if track in self._lying or not self._lying
        ]
        return stayed.count(True) > stayed.count(False) / 2

    def follow(self, frame: SteadyFrame, error_pixels: float) -> Tiles:
        """Find the known indices in a new frame. Returns the tiles where one is missing."""
        self._frames, self._error_pixels = [*self._frames[-1:], frame], error_pixels
        for track, look in zip(self._tracks, self._aligned(frame), strict=True):
            track.take(look, frame.seconds, error_pixels)
        self._tracks = [each for each in self._tracks if frame.seconds - each.last_seen < _HIDDEN_SECONDS]
        return self._marked([track for track in self._tracks if not track.in_view])

    def read(self, tiles: Tiles, astir: Tiles) -> None:
        """Bring everything in these tiles up to date. What is `astir` is likely held, and gets less care."""
        read_anew = tiles[self._tiles_of([track.reading.centre for track in self._tracks])]
        self._tracks = [
            track for track, anew in zip(self._tracks, read_anew, strict=True) if track.in_view or not anew
        ]
        in_view = [track for track in self._tracks if track.in_view]
        self._outline_again(self._overlapping(in_view, tiles))
        found = self._candidates(tiles, self.scale, update_surfaces=True)
        self._take(found.those(~self._near(found, in_view)), tiles, astir)

    def name_what_has_settled(self) -> None:
        """Give full care to still indices that were named in haste, or in a worse frame than this one."""
        due = (track for track in self._tracks if track.in_view and (track.hasty or track.shows_better))
        if settled := [track for track in due if track.stillness.still_seconds >= _SETTLED_SECONDS]:
            points = np.array([track.reading.points for track in settled])
            readings = self._named(Candidates(points, np.array([t.reading.found for t in settled])))
            by_track = {self._track_of(reading): reading for reading in readings}
            for track in settled:
                track.rename(by_track.get(track))

    def read_again(self, tiles: Tiles, scale: float) -> None:
        """Look at these tiles at another scale, for indices that were missed or are in doubt."""
        found = self._candidates(tiles, scale, update_surfaces=False)
        new = ~self._near(found, [t for t in self._tracks if t.in_view and t.reading.clarity >= 0.999])
        self._take(found.those(new), tiles, astir=np.zeros_like(tiles))

    def note_lying(self, lying: Sequence[CardReading]) -> None:
        """These cards plainly lie. Held ones are nearer to the lens, so only these set the scale."""
        places = {centre.tobytes() for card in lying for centre in card.indices}
        self._lying = {track for track in self._tracks if track.reading.centre.tobytes() in places}
        if gaps := [track.reading.gap for track in self._lying if track.reading.clarity >= SURE]:
            self._gap = median(gaps)

    def forget_the_scale(self) -> None:
        self._gap = None

    def carry(self, moved: Floats) -> None:
        """Follow a change of anchor."""
        for track in self._tracks:
            track.carry(moved)
        self._tracks = [t for t in self._tracks if (t.pose[2] >= 0).all() and (t.pose[2] < self._size).all()]
        self.surfaces = carried(self.surfaces, moved, self._size, 0)
        back = np.linalg.inv(moved)
        self._frames = [
            replace(frame, to_frame=back if frame.to_frame is None else frame.to_frame @ back)
            for frame in self._frames
        ]

    def _aligned(self, frame: SteadyFrame) -> list[Alignment]:
        if self._looks[0] is not frame:
            self._looks = frame, aligned(self._tracks, frame)
        return self._looks[1]

    def _outline_again(self, tracks: Sequence[IndexTrack]) -> None:
        """A card may be covered or uncovered while its index stays as it was."""
        if tracks:
            frame = self._frames[-1]
            indices = [frame.reading_in_frame(track.reading) for track in tracks]
            pyramid = Pyramid(frame.picture, np.array([index.points for index in indices]))
            for track, index in zip(tracks, self._reader.outlined_again(pyramid, indices), strict=True):
                track.reading = frame.steady_reading(index)

    def _track_of(self, reading: IndexReading) -> IndexTrack | None:
        return next((track for track in self._tracks if _is_same_index(track.reading, reading)), None)

    def _take(self, found: Candidates, tiles: Tiles, astir: Tiles) -> None:
        """Name these candidates, and follow those that are indices."""
        *earlier, frame = self._frames
        new = []
        for reading in self._named(found, astir):
            if (track := self._track_of(reading)) and track.in_view:
                track.reading = pooled([track.reading, reading])[0]
            else:
                new.append(reading)
                self._tracks = [each for each in self._tracks if each is not track]
        if not new:
            return
        tracks, places = new_tracks(new, frame), self._tiles_of([reading.centre for reading in new])
        for track, hasty in zip(tracks, astir[places].tolist(), strict=True):
            track.hasty = hasty
        at_rest = tiles[places]
        for before in earlier:
            looks = zip(tracks, aligned(tracks, before), strict=True)
            at_rest |= np.array(
                [t.look_back(look, before.seconds, self._error_pixels) for t, look in looks], bool
            )
        self._tracks += [track for track, kept in zip(tracks, at_rest, strict=True) if kept]

    def _named(self, found: Candidates, astir: Tiles | None = None) -> list[IndexReading]:
        if not len(found.points):
            return []
        frame, found = self._frames[-1], merged(found)
        hasty = () if astir is None else np.flatnonzero(astir[self._tiles_of(found.points.mean(1))]).tolist()
        found = Candidates(frame.in_frame(found.points), found.scores)
        readings = self._reader.read_indices(Pyramid(frame.picture, found.points), found, hasty)
        return [
            frame.steady_reading(each.within(frame.picture)) for each in readings if each.real > _LEAST_REAL
        ]

    def _candidates(self, tiles: Tiles, scale: float, update_surfaces: bool) -> Candidates:
        """What the detector sees in these tiles, and just round them."""
        context = math.ceil(_CONTEXT_PIXELS / scale / self._tile.min() - 0.25)
        beside = _grown(tiles, math.ceil(context / 2))
        points, scores = [], []
        for left, top, right, bottom in _boxes(_grown(tiles, context)):
            corner, end = (self._tile * [(left, top), (right, bottom)]).round().astype(int)
            width, height = np.maximum(((end - corner) * scale / STRIDE).round(), 1).astype(int) * STRIDE
            patch = self._frames[-1].cut((*corner.tolist(), *end.tolist()), (width, height))
            found, surfaces = self._reader.quick_detector.look(patch, _DETECTOR_FLOOR)
            points.append((found.points + 0.5) * (end - corner) / (width, height) - 0.5 + corner)
            scores.append(found.scores)
            if update_surfaces:
                window = self.surfaces[2 * top : 2 * bottom, 2 * left : 2 * right]
                fresh = tiles[top:bottom, left:right].repeat(2, 0).repeat(2, 1)
                window[fresh] = cv2.resize(np.ascontiguousarray(surfaces), window.shape[1::-1])[fresh]
        pairs = np.concatenate(points)
        wanted = beside[self._tiles_of(pairs.mean(1))] > 0
        return Candidates(pairs[wanted], np.concatenate(scores)[wanted])

    def _near(self, found: Candidates, tracks: Sequence[IndexTrack]) -> Tiles:
        """Which candidates are indices that are followed already."""
        known = np.array([track.reading.points for track in tracks]).reshape(-1, 2, 2)
        reach = _SAME_INDEX_GAPS * np.array([track.reading.gap for track in tracks])
        return np.asarray((np.abs(found.points[:, None] - known).max((2, 3)) < reach).any(1))

    def _overlapping(self, tracks: Sequence[IndexTrack], tiles: Tiles) -> list[IndexTrack]:
        """The tracks whose cards lie partly in these tiles."""
        corners = np.reshape([track.reading.card_shape.corners for track in tracks], (-1, 4, 2))
        touched = tiles[self._tiles_of(_OVER_THE_CARD @ corners)].reshape(-1, len(_OVER_THE_CARD)).any(1)
        return list(compress(tracks, np.asarray(touched)))

    def _marked(self, tracks: Sequence[IndexTrack]) -> Tiles:
        tiles = np.zeros(self._last_tile[::-1] + 1, bool)
        tiles[self._tiles_of([track.reading.centre for track in tracks])] = True
        return tiles

    def _tiles_of(self, places: Sequence[Floats] | Floats) -> tuple[Floats, Floats]:
        """Rows and columns."""
        tiles = (np.reshape(places, (-1, 2)) / self._tile).astype(int)
        columns, rows = np.minimum(np.maximum(tiles, 0), self._last_tile).T
        return rows, columns


_OVER_THE_CARD = np.array(
    [(u * v, (1 - u) * v, (1 - u) * (1 - v), u * (1 - v)) for u in (0.2, 0.5, 0.8) for v in (0.15, 0.5, 0.85)]
)
"""The weights of a card's corners that give nine points spread over it."""


def _is_same_index(first: IndexReading, second: IndexReading) -> bool:
    if math.dist(first.centre.tolist(), second.centre.tolist()) > first.gap:
        return False
    return bool(np.abs(first.points - second.points).max() < _SAME_INDEX_GAPS * min(first.gap, second.gap))


def _grown(tiles: Tiles, by: int) -> Picture:
    return cv2.dilate(tiles.view(np.uint8), np.ones((2 * by + 1,) * 2, np.uint8))


def _boxes(mask: Picture) -> Iterator[Box]:
    """Boxes that cover a mask, with no more area than the whole of it."""
    boxes = cv2.connectedComponentsWithStats(mask)[2][1:, :4]
    if (boxes[:, 2] * boxes[:, 3]).sum() > mask.size:
        boxes = np.array([cv2.boundingRect(mask)])
    return ((x, y, x + width, y + height) for x, y, width, height in boxes.tolist())
