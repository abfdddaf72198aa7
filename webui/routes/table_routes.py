"""The page, its snapshot, and the players' moves."""

from dataclasses import dataclass

from flask import Blueprint, Response, abort, redirect, render_template, request
from flask.typing import ResponseReturnValue

from scorekeeper.rules.cards import Card
from scorekeeper.rules.refusal import Refusal
from scorekeeper.rules.typed import parse_number
from webui.live.actions import Action
from webui.live.counting import NameCard, photographed_card
from webui.live.session import Demo
from webui.network.access import host_only, is_host
from webui.room import Room
from webui.routes.messages import json_in
from webui.views.hand_view import cut_view
from webui.views.snapshot import Snapshots


@dataclass(frozen=True)
class ActionRequest:
    """`match` is the id of the match that the page was showing, or empty if it showed none."""

    revision: int
    match: str
    action: Action


@dataclass(frozen=True)
class CutRequest:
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
        asked = json_in(request, ActionRequest)
        room.session.act(asked.action, asked.revision, asked.match, is_host(request))
        if isinstance(asked.action, NameCard) and (
            shown := photographed_card(room.session.state.hand, asked.action)
        ):
            room.letters.learn_from(shown)
        room.refresh()
        return snapshot()

    @routes.post("/api/hold")
    def hold() -> ResponseReturnValue:
        room.session.hold_countdown(request.args.get("match", ""))
        return {}

    @routes.get("/api/number")
    def number() -> ResponseReturnValue:
        """It is asked while somebody types, so text that is no number yet is no error."""
        try:
            return {"number": parse_number(request.args.get("text", ""))}
        except Refusal as refusal:
            return {"problem": str(refusal)}

    @routes.post("/api/demo/leave")
    @host_only
    def leave_demo() -> ResponseReturnValue:
        if room.session.state.demo is None:
            raise Refusal("this is no demo")
        room.session.set_demo(Demo.LEFT)
        return snapshot()

    @routes.post("/api/cut")
    def cut() -> ResponseReturnValue:
        return cut_view(json_in(request, CutRequest).cards) or abort(400, "a cut needs cards")

    @routes.get("/api/pictures/<path:name>")
    def picture(name: str) -> ResponseReturnValue:
        jpeg = room.album.jpeg(name) or abort(404, "that picture is no longer kept")
        return Response(jpeg, mimetype="image/jpeg", headers={"Cache-Control": "private, max-age=3600"})

    return routes
