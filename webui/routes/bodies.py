"""Reading what a request holds, and writing pictures into answers."""

from base64 import b64encode
from typing import TypeVar

import cv2
from flask import Request, abort
from werkzeug.exceptions import RequestEntityTooLarge

from models.arrays import Picture
from models.photo import PhotoError, decode_photo
from scorekeeper.codec import BadData, decode, parse_json
from scorekeeper.refusal import Refusal
from webui.limits import JSON_BYTES, PHOTO_BYTES

T = TypeVar("T")


def bytes_in(request: Request, most_bytes: int) -> bytes:
    # A body of unstated length is silently cut at the limit, so allow one byte more and look.
    request.max_content_length = most_bytes + 1
    try:
        data = request.get_data()
    finally:
        request.max_content_length = most_bytes
    if len(data) > most_bytes:
        raise RequestEntityTooLarge
    return data


def json_in(request: Request, kind: type[T]) -> T:
    if not request.is_json:
        abort(415, "send JSON, with the content type application/json")
    try:
        text = bytes_in(request, JSON_BYTES).decode()
    except UnicodeDecodeError:
        raise BadData("the JSON is not UTF-8") from None
    value: T = decode(parse_json(text), kind)
    return value


def picture_in(request: Request, most_bytes: int = PHOTO_BYTES) -> Picture:
    try:
        return decode_photo(bytes_in(request, most_bytes), file_name(request, "the photo"))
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
