"""Reading what a request holds, and writing pictures into answers."""

from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from shutil import copyfileobj
from tempfile import SpooledTemporaryFile
from typing import IO, TypeVar, cast

import cv2
from flask import Request, abort
from werkzeug.exceptions import RequestEntityTooLarge
from werkzeug.wsgi import LimitedStream

from models.arrays import Picture
from models.photo import PhotoError, decode_photo
from scorekeeper.rules.refusal import Refusal
from scorekeeper.storage.codec import BrokenRule, decode, parse_json
from webui.limits import JSON_BYTES, PHOTO_BYTES

T = TypeVar("T")


_SPOOLED_IN_MEMORY_BYTES = 8_000_000
"""A phone's usual photo stays in memory, and a larger upload waits on disk."""


def body_of(request: Request, most_bytes: int) -> IO[bytes]:
    """Reading it raises an HTTP error if it is too long, or shorter than its stated length."""
    # A body of unstated length is silently cut at the limit, so allow one byte more: reading on then fails.
    stated = request.content_length
    request.max_content_length = most_bytes + (stated is None)
    try:
        stream = request.stream
    finally:
        request.max_content_length = most_bytes
    return stream if stated is None else cast(IO[bytes], LimitedStream(stream, stated))


def bytes_in(request: Request, most_bytes: int) -> bytes:
    data = body_of(request, most_bytes).read()
    if len(data) > most_bytes:
        raise RequestEntityTooLarge
    return data


def json_in(request: Request, kind: type[T]) -> T:
    if not request.is_json:
        abort(415, "send JSON, with the content type application/json")
    try:
        value: T = decode(parse_json(bytes_in(request, JSON_BYTES)), kind)
    except BrokenRule as error:
        raise Refusal(error.problem) from None
    return value


@contextmanager
def spooled(request: Request, most_bytes: int) -> Iterator[IO[bytes]]:
    """The whole body, which waits on disk if it is large."""
    with SpooledTemporaryFile(_SPOOLED_IN_MEMORY_BYTES) as file:
        try:
            copyfileobj(body_of(request, most_bytes), file)
            file.seek(0)
        except OSError as error:
            raise Refusal(f"{file_name(request, 'the file')}: cannot keep a copy: {error.strerror}") from None
        yield file


def picture_in(request: Request, most_bytes: int = PHOTO_BYTES) -> Picture:
    return as_picture(request, bytes_in(request, most_bytes))


def as_picture(request: Request, body: bytes) -> Picture:
    try:
        return decode_photo(body, file_name(request, "the photo"))
    except PhotoError as error:
        raise Refusal(str(error)) from None


def file_name(request: Request, otherwise: str) -> str:
    """What the page calls an upload. It is used in messages only."""
    return request.args.get("name", "")[:200] or otherwise


def jpeg_of(picture: Picture, longest_side: int) -> bytes:
    height, width = picture.shape[:2]
    scale = min(1.0, longest_side / max(height, width))
    size = max(1, round(width * scale)), max(1, round(height * scale))
    return cv2.imencode(".jpg", cv2.resize(picture, size, interpolation=cv2.INTER_AREA))[1].tobytes()


def data_url(jpeg: bytes) -> str:
    return "data:image/jpeg;base64," + b64encode(jpeg).decode()
