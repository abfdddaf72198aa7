"""The page, its snapshot, and the players' moves."""

from dataclasses import dataclass

from flask import Blueprint, Response, abort, redirect, render_template, request
from flask.typing import ResponseReturnValue

from scorekeeper.cards import Card
from webui.live.actions import Action
from webui.live.photo_count import SettleCard, card_at
from webui.network.access import is_host
from webui.room import Room
from webui.routes.messages import json_in
from webui.views.hand_view import cut_view
from webui.views.snapshot import Snapshots


@dataclass(frozen=True)
class Asked:
    """`match` is the id of the match that the page was showing, or empty if it showed none."""

    revision: int
    action: Action
    match: str | None = None


@dataclass(frozen=True)
class Cut:
    cards: tuple[Card, ...]


def blueprint(room: Room) -> Blueprint:
    routes, snapshots = Blueprint("table", __name__), Snapshots(room)

    def snapshot() -> Response:
        return Response(snapshots.latest(is_host(request)), mimetype="application/json")

    @routes.get("/")
    def page() -> ResponseReturnValue:
        return render_template("page.html")

    @routes.get("/tv")
    @routes.get("/tv/<_code>")
    def television(_code: str = "") -> ResponseReturnValue:
        return redirect("/#tv", 303)

    @routes.get("/api/state")
    def state() -> ResponseReturnValue:
        unchanged = request.args.get("since") == str(room.session.state.revision)
        return ("", 204) if unchanged else snapshot()

    @routes.post("/api/act")
    def act() -> ResponseReturnValue:
        asked = json_in(request, Asked)
        room.session.act(asked.action, asked.revision, asked.match, is_host(request))
        if isinstance(asked.action, SettleCard) and (shown := card_at(room.session.state.hand, asked.action)):
            room.letters.learn_from(shown)
        room.refresh()
        return snapshot()

    @routes.post("/api/hold")
    def hold() -> ResponseReturnValue:
        room.session.hold_countdown(request.args.get("match"))
        return {}

    @routes.post("/api/cut")
    def cut() -> ResponseReturnValue:
        return cut_view(json_in(request, Cut).cards) or abort(400, "a cut needs cards")

    @routes.get("/api/pictures/<path:name>")
    def picture(name: str) -> ResponseReturnValue:
        jpeg = room.album.jpeg(name) or abort(404, "that picture is no longer kept")
        return Response(jpeg, mimetype="image/jpeg", headers={"Cache-Control": "private, max-age=3600"})

    return routes
