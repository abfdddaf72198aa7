"""Choosing, seeing and checking the camera, and frames from a browser that is the camera."""

from dataclasses import dataclass

from flask import Blueprint, Response, request
from flask.typing import ResponseReturnValue

from scorekeeper.rules.refusal import Refusal
from vision.photos.pictures import annotated
from vision.sources import CameraPreview
from vision.sources.live import Unavailable
from webui.limits import FRAME_BYTES
from webui.live.camera import BROWSER, PHONE
from webui.network.access import host_only, is_host
from webui.room import Room
from webui.routes.messages import data_url, jpeg_of, json_in, picture_in

PREVIEW_PIXELS = 320
"""The longest side of a camera's preview, which is drawn on a button."""

LIVE_PIXELS = 1280
"""The longest side of the live picture, at which a card's index can still be read."""


@dataclass(frozen=True)
class SourceRequest:
    source: str
    for_next_match: bool = False
    sender: str = ""
    """The page that chose. If the source is the browser, it and no other window is the camera."""


@dataclass(frozen=True)
class TrustRequest:
    fingerprint: str


@dataclass(frozen=True)
class CameraCheckRequest:
    """With `seats`, the check also looks for one card at each of that many."""

    seats: int | None = None
    players: int | None = None
    """How many need room for their melds, if not those of the match."""

    def __post_init__(self) -> None:
        if not {self.seats, self.players} <= {None, *range(2, 9)}:
            raise Refusal("a table has 2 to 8 seats")


def _unquoted(text: str) -> str:
    """Windows puts quotes round a path that is copied, and some terminals round one that is dropped."""
    text = text.strip()
    return text[1:-1].strip() if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'" else text


def _preview_view(preview: CameraPreview) -> dict[str, object]:
    picture = preview.picture
    return {
        "number": preview.number,
        "label": preview.label,
        "source": preview.spec,
        "preview": None if picture is None else data_url(jpeg_of(picture, PREVIEW_PIXELS)),
        "trouble": preview.trouble,
    }


def blueprint(room: Room) -> Blueprint:
    routes = Blueprint("camera", __name__, url_prefix="/api/camera")

    def listed(*, pictures: bool) -> dict[str, object]:
        return {"cameras": [_preview_view(preview) for preview in room.camera.previews(pictures=pictures)]}

    @routes.post("/list")
    @host_only
    def by_name() -> ResponseReturnValue:
        return listed(pictures=False)

    @routes.post("/search")
    @host_only
    def with_pictures() -> ResponseReturnValue:
        try:
            return listed(pictures=True)
        except Unavailable as error:
            return {"cameras": [], "trouble": str(error)}

    @routes.post("/trust")
    @host_only
    def trust() -> ResponseReturnValue:
        room.camera.trust(json_in(request, TrustRequest).fingerprint)
        return {}

    @routes.post("/choose")
    @host_only
    def choose() -> ResponseReturnValue:
        chosen = json_in(request, SourceRequest)
        source = _unquoted(chosen.source)
        if source == PHONE:
            room.phones.switch(True)
        room.camera.choose(source, for_next_match=chosen.for_next_match, sender=chosen.sender)
        return {}

    @routes.get("/live")
    @host_only
    def live() -> ResponseReturnValue:
        try:
            view = room.camera.view()
        except Refusal:
            return "", 204
        return Response(jpeg_of(annotated(view.picture, view.seen.cards), LIVE_PIXELS), mimetype="image/jpeg")

    @routes.post("/check")
    @host_only
    def check() -> ResponseReturnValue:
        asked = json_in(request, CameraCheckRequest)
        verdict = room.camera.check(asked.seats or asked.players, card_at_each_seat=bool(asked.seats))
        return {
            "check": verdict.number,
            "findings": [finding.text for finding in verdict.findings],
            "well_placed": all(finding.harmless for finding in verdict.findings),
            "seats": [{"name": name, "at": at} for name, at in verdict.seats],
            "picture": data_url(jpeg_of(verdict.picture, LIVE_PIXELS)),
        }

    @routes.post("/frame")
    def frame() -> ResponseReturnValue:
        posted_by, sender = BROWSER if is_host(request) else PHONE, request.args.get("sender", "")
        room.camera.push(posted_by, sender, lambda: picture_in(request, FRAME_BYTES))
        return {}

    return routes
