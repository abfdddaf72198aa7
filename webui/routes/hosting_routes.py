"""The host's settings, and the QR codes that let phones in."""

import io
from dataclasses import dataclass

import segno
from flask import Blueprint, Response, abort, request
from flask.typing import ResponseReturnValue

from webui.limits import INVITATION_MINUTES
from webui.network.access import host_only
from webui.room import Room
from webui.routes.messages import json_in
from webui.storage.settings import ScoringMode


@dataclass(frozen=True)
class SettingsRequest:
    """Whatever is left out stays as it is."""

    way: ScoringMode | None = None
    auto_bank: bool | None = None
    phones: bool | None = None
    for_next_match: bool = False
    hints: bool | None = None


def blueprint(room: Room) -> Blueprint:
    routes = Blueprint("hosting", __name__, url_prefix="/api")

    @routes.post("/settings")
    @host_only
    def settings() -> ResponseReturnValue:
        choices = json_in(request, SettingsRequest)
        if choices.phones is not None:
            room.phones.switch(choices.phones)
        if choices.way is not None:
            room.camera.play_by(choices.way, for_next_match=choices.for_next_match)
        if choices.auto_bank is not None:
            room.session.configure(auto_bank=choices.auto_bank)
        if choices.hints is not None:
            room.session.configure(hints=choices.hints)
        return {}

    @routes.post("/phones/renew")
    @host_only
    def renew() -> ResponseReturnValue:
        room.phones.shut_out(None)
        return {}

    @routes.delete("/devices/<device_id>")
    @host_only
    def shut_out(device_id: str) -> ResponseReturnValue:
        room.phones.shut_out(device_id)
        return {}

    @routes.post("/television/invite")
    @host_only
    def invite() -> ResponseReturnValue:
        room.phones.switch(True)
        return {"code": room.phones.invitation.issue(), "minutes": INVITATION_MINUTES}

    @routes.get("/phones/code.svg")
    @host_only
    def code() -> ResponseReturnValue:
        link = request.args.get("link", "")
        if not 0 < len(link.encode()) <= 200:
            abort(400, "a code needs a link of up to 200 characters")
        svg = io.BytesIO()
        segno.make_qr(link).save(svg, kind="svg", light="white", omitsize=True)
        return Response(svg.getvalue(), mimetype="image/svg+xml")

    return routes
