"""From a frame to an observation, in one pass: steady it, read what has settled, and judge what lies."""

from collections.abc import Callable, Collection
from dataclasses import replace
from statistics import median

import cv2
import numpy as np

from models.arrays import Floats, Picture
from models.cards.reader import Reader
from models.cards.reading import CardReading
from models.people.detector import PeopleDetector, input_size
from models.resizing import Reducible, shrunk
from vision.detections import Detections
from vision.frame import Frame
from vision.observation import Observation
from vision.perception.camera_motion import CameraMotion
from vision.perception.changed_tiles import ChangedTiles, brightness_of, contrast_of, small_size
from vision.perception.idle_frames import IdleFrames
from vision.perception.known_table import PAINT, KnownTable
from vision.perception.lying import LyingCards
from vision.perception.people import People
from vision.perception.reading_schedule import ReadingSchedule
from vision.perception.scanner import Scanner
from vision.perception.steady_frame import SteadyFrame
from vision.perception.surfaces import free_backs, under, unread_faces

_USUAL_CARDS_ACROSS = 12.5
"""Until a card is read, the picture's longer side is taken for this many times the root of a card's area."""


class Observer:
    """Follows the frames of one source."""

    def __init__(
        self, reader: Reader, new_judge: Callable[[tuple[int, int]], LyingCards] = LyingCards
    ) -> None:
        cv2.setNumThreads(1)  # on pictures this small, more threads only add to the CPU time
        self._reader, self._people_detector, self._idle = reader, PeopleDetector(), IdleFrames()
        self.copies = 1
        """How many of each card the pack holds. It may be changed between frames."""
        self._new_judge = new_judge
        self._stages: _Stages | None = None
        self._seen: Observation | None = None

    def observe(self, frame: Frame) -> Observation:
        stages, last = self._stages, self._seen
        size = frame.picture.shape[1], frame.picture.shape[0]
        if stages is None or stages.size != size:
            stages, last = _Stages(self._reader, self._people_detector, self._new_judge(size), frame), None
        stages.scanner.copies = self.copies
        if self._idle.needs_a_look(frame, stages.is_busy) or last is None:
            self._stages, self._seen = stages, stages.look(frame)
        else:
            self._seen = replace(last, seconds=frame.seconds, moved=None)
        if last is None or self._seen.sightings is not last.sightings:
            # Never a held card: asking about its letter would betray it.
            self._reader.letters.notice(self._seen.cards)
        return self._seen

    def blanked(self, told: Collection[int] = ()) -> Picture:
        """The last picture looked at, steadied. It shows only the table, and what lies or is told."""
        assert self._stages and self._seen
        shown = (replace(each, lying=1.0) if each.id in told else each for each in self._seen.sightings)
        return self._stages.blanked(replace(self._seen, sightings=tuple(shown)))


class _Stages:
    """They follow frames of one size."""

    def __init__(
        self, reader: Reader, people_detector: PeopleDetector, judge: LyingCards, frame: Frame
    ) -> None:
        self._frame = SteadyFrame(frame.picture, frame.seconds)
        self.size = size = self._frame.size
        small = shrunk(frame.picture, small_size(size))
        contrast = contrast_of(brightness := brightness_of(small))
        self._camera = CameraMotion(size, contrast, frame.seconds)
        self._changes = ChangedTiles(brightness, contrast, frame.seconds)
        self._people = People(people_detector, shrunk(frame.picture, input_size(*size)), size, frame.seconds)
        self.scanner = Scanner(reader, size, self._changes.changed.shape)
        self._schedule = ReadingSchedule(self.scanner, self._changes, size)
        self._judge, self._table = judge, KnownTable()
        self._person: Picture = np.zeros(self.scanner.surfaces.shape[:2], np.uint8)
        self._under_read = self._under_doubtful = self._under_lying = self._person
        self._cards: tuple[CardReading, ...] = ()
        self._sightings: object = None
        self._card_area = (max(size) / _USUAL_CARDS_ACROSS) ** 2
        self._undecided = False

    @property
    def is_busy(self) -> bool:
        """Whether the next frame is worth a look even if it shows no change."""
        return self._undecided or self._schedule.is_busy or self.scanner.cards is not self._cards

    def look(self, frame: Frame) -> Observation:
        reduced = Reducible(frame.picture)
        small, brightness, contrast, moved = self._steadied(frame, reduced.to(small_size(self.size)))
        self._changes.update(brightness, contrast, frame.seconds)
        people = self._people.look(self._frame.steadied(reduced.to(input_size(*self.size))), frame.seconds)
        self._person = (cv2.resize(people.person, self._person.shape[::-1]) > 0.5).view(np.uint8)
        missing = self.scanner.follow(self._frame, self._camera.error_pixels)
        self._schedule.read(frame.seconds, missing, _tiles(self._person), _tiles(self._under_lying))
        self._note_cards(self.scanner.cards)
        faces, backs = self.scanner.surfaces[..., 0], self.scanner.surfaces[..., 1]
        self._table.update(small, self._person, faces, frame.seconds)
        blocked = cv2.dilate(self._person, np.ones((3, 3), np.uint8)) | unread_faces(faces, self._under_read)
        blocked |= self._schedule.unread.repeat(2, 0).repeat(2, 1)
        if self._frame.to_frame is not None:
            blocked |= self._frame.steadied(np.zeros_like(blocked), outside=1)
        found = Detections(
            frame.seconds,
            self.size,
            self._cards,
            free_backs(np.ascontiguousarray(backs), self._person, self.size, self._card_area),
            people.arms,
            blocked.view(bool),
            self.scanner.stillness(),
        )
        seen = self._judge.judged(found)
        self._note_judgement(seen, found)
        return replace(seen, to_frame=self._frame.to_frame, moved=moved, unsteady=self._camera.unsteady)

    def blanked(self, seen: Observation) -> Picture:
        picture = self._frame.steadied(self._frame.picture, outside=PAINT)
        return self._table.blanked(picture, seen, self.scanner.surfaces[..., 0], self._schedule.unread)

    def _steadied(self, frame: Frame, small: Picture) -> tuple[Picture, Picture, Picture, Floats | None]:
        """The small picture, its brightness and its contrast in steady pixels, and any change of those."""
        contrast, moved = contrast_of(brightness := brightness_of(small)), None
        self._frame = SteadyFrame(frame.picture, frame.seconds, self._camera.to_frame)
        if self.scanner.shows_a_still_camera(self._frame):
            self._camera.stay(contrast, frame.seconds)
        else:
            self._camera.follow(contrast, frame.seconds, self._person, self._under_doubtful)
        if self._camera.lost:
            self.scanner.forget_the_scale()
        if self._camera.needs_an_anchor and (moved := self._camera.to_frame) is not None:
            self._camera.anchor(contrast)
            self.scanner.carry(moved)
            self._judge.carry(moved)
            for stage in (self._changes, self._people, self._table):
                stage.carry(moved, self.size)
        if self._camera.moving or moved is not None:
            self._frame = SteadyFrame(frame.picture, frame.seconds, self._camera.to_frame)
        steadied = self._frame.steadied
        return steadied(small), steadied(brightness), steadied(contrast, outside=128), moved

    def _note_cards(self, cards: tuple[CardReading, ...]) -> None:
        if cards is not self._cards:
            read = (card for card in cards if card.confidence > 0.5 and not card.is_joker)
            self._cards, self._under_read = cards, under(read, self.size, self._person.shape)

    def _note_judgement(self, seen: Observation, found: Detections) -> None:
        pairs = zip(seen.sightings, found.stillness or (), strict=True)
        self._undecided = any(not each.plainly_lies and sum(stillness) < 3 for each, stillness in pairs)
        if seen.sightings is self._sightings:
            return
        self._sightings = seen.sightings
        doubtful = (each.reading for each in seen.sightings if not each.plainly_lies)
        self._under_doubtful = under(doubtful, self.size, self._person.shape)
        self._under_lying = cv2.dilate(
            under(seen.lying, self.size, self._person.shape), np.ones((5, 5), np.uint8)
        )
        self.scanner.note_lying(seen.cards)
        if areas := [card.area for card in seen.cards if card.sure and len(card.indices) > 1]:
            self._card_area = median(areas)


def _tiles(cells: Picture) -> Picture:
    """The tiles of which every cell is set."""
    return np.asarray(cells[::2, ::2] & cells[1::2, ::2] & cells[::2, 1::2] & cells[1::2, 1::2] > 0)
