"""Decoding a video with PyAV, which leaves each frame unconverted until its picture is wanted."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

import av
import cv2
from av.video.reformatter import VideoReformatter

from models.arrays import Picture
from vision.sources.paced import FRAME_SECONDS, Film, Still

_TEXT_CODECS = ("ansi", "bintext", "idf", "xbin")
"""FFmpeg will play a text file, as a film of its letters."""

_PIXELS_A_SECOND = 1920 * 1080 * 15
"""One thread decodes about this much in the time that following it takes. More threads cost memory."""

_MOST_THREADS = 4

_TURNS = {90: cv2.ROTATE_90_COUNTERCLOCKWISE, 180: cv2.ROTATE_180, 270: cv2.ROTATE_90_CLOCKWISE}


class NotAVideo(Exception):
    """It cannot be opened, or holds no video. There is no message, since an address may hold a password."""


class Video:
    """An open file or web address. Close it, or play its `stills` once."""

    def __init__(self, address: str, timeout_seconds: float | None = None) -> None:
        options = {"tls_verify": "0"}  # certificates.py judges certificates in FFmpeg's place
        try:
            self._container = av.open(
                address, "r", container_options=options, metadata_errors="ignore", timeout=timeout_seconds
            )
        except av.FFmpegError:
            raise NotAVideo from None
        stream = self._container.streams.best("video")
        if not isinstance(stream, av.VideoStream) or not stream.codec_context or stream.name in _TEXT_CODECS:
            self.close()
            raise NotAVideo
        self._stream, rate = stream, float(stream.average_rate or 0)
        self._rate = rate if 0 < rate <= 240 else 30.0
        needed = math.ceil(stream.width * stream.height * self._rate / _PIXELS_A_SECOND)
        stream.thread_type, stream.thread_count = "AUTO", min(needed, os.cpu_count() or 1, _MOST_THREADS)

    @property
    def seconds(self) -> float | None:
        """The length that it claims, if it claims one."""
        return self._container.duration / av.time_base if self._container.duration else None

    def close(self) -> None:
        self._container.close()

    def stills(self, *, keys_only: bool = False) -> Film:
        """Yield about ten frames for each second of video, or only its key frames, and then close it."""
        self._stream.codec_context.skip_frame = "NONKEY" if keys_only else "DEFAULT"
        reformatter, last_slot = VideoReformatter(), -1
        try:
            for seconds, frame in self._timed():
                # The quarter keeps rounded timestamps of a ten-a-second film off the slots' edges.
                slot = math.floor(seconds / FRAME_SECONDS + 0.25)
                if slot > last_slot:
                    last_slot = slot
                    yield Still(seconds, partial(_upright, frame, reformatter))
        finally:
            self.close()

    def decoded(self) -> Iterator[av.VideoFrame]:
        """Yield every frame. Damage is stepped over, and a file that is cut off ends there."""
        with suppress(av.FFmpegError):
            for packet in self._container.demux(self._stream):
                with suppress(av.FFmpegError):
                    yield from self._stream.decode(packet)

    def _timed(self) -> Iterator[tuple[float, av.VideoFrame]]:
        """Yield each frame with its time, counting on from the last where a timestamp is useless."""
        seconds, last_stamp = 0.0, None
        for frame in self.decoded():
            stamp = frame.time or 0.0
            if last_stamp is not None:
                seconds += stamp - last_stamp if stamp > last_stamp else 1 / self._rate
            last_stamp = stamp
            yield round(seconds, 6), frame


def _upright(frame: av.VideoFrame, reformatter: VideoReformatter) -> Picture:
    """HDR is cut to eight bits as it is. Mapping its tones would take twenty times as long."""
    picture = reformatter.reformat(frame, format="bgr24").to_ndarray()
    turn = _TURNS.get(frame.rotation % 360)
    return picture if turn is None else cv2.rotate(picture, turn)
