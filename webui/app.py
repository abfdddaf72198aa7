"""The Flask app for one room."""

import mimetypes

from flask import Flask, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug import Response
from werkzeug.exceptions import ClientDisconnected, HTTPException, RequestEntityTooLarge

from scorekeeper.rules.referee import IllegalMove
from scorekeeper.rules.refusal import Refusal
from webui.limits import JSON_BYTES
from webui.live.deck_in_use import NameTaken
from webui.live.session import HostOnly, StaleRequest
from webui.network.access import HEADERS, HOW_TO_BE_HOST, AccessGuard, is_host, is_local
from webui.room import Room
from webui.routes import (
    bin_routes,
    camera_routes,
    deck_routes,
    history_routes,
    hosting_routes,
    match_routes,
    photo_routes,
    player_routes,
    rule_routes,
    table_routes,
)

_ROUTES = (
    table_routes,
    photo_routes,
    camera_routes,
    deck_routes,
    history_routes,
    match_routes,
    player_routes,
    rule_routes,
    bin_routes,
    hosting_routes,
)

# Windows takes these from its registry, where other programs often set them wrong.
mimetypes.add_type("text/javascript", ".js")
mimetypes.add_type("text/css", ".css")


def create_app(room: Room, gate: AccessGuard | None = None) -> Flask:
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = JSON_BYTES
    guard = gate or AccessGuard(room.host_key, room.phones, opening_key=room.opening_key)
    for routes in _ROUTES:
        app.register_blueprint(routes.blueprint(room))

    @app.before_request
    def admit() -> Response | None:
        return guard.admit(request, room.session.state.settings)

    @app.context_processor
    def advise() -> dict[str, str]:
        return {"advice": HOW_TO_BE_HOST if is_local(request) and not is_host(request) else ""}

    @app.after_request
    def protect(response: Response) -> Response:
        if request.method != "GET":
            room.refresh()
        response.headers.update(HEADERS)
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    @app.errorhandler(Refusal)
    def refuse(refusal: Refusal) -> ResponseReturnValue:
        body = {"error": str(refusal), "illegal": isinstance(refusal, IllegalMove)}
        if isinstance(refusal, NameTaken):
            body["taken"] = True
        return body, 409 if isinstance(refusal, StaleRequest) else 403 if isinstance(
            refusal, HostOnly
        ) else 400

    @app.errorhandler(HTTPException)
    def explain(error: HTTPException) -> ResponseReturnValue:
        text, status = error.description, error.code or 400
        if isinstance(error, RequestEntityTooLarge):
            text = f"that is too large: the limit here is {(request.max_content_length or 0) / 1e6:,g} MB"
        if isinstance(error, ClientDisconnected):
            text = "the upload broke off, so nothing was done with it: send it again"
        if request.path.startswith("/api/"):
            return {"error": text}, status
        return render_template("refused.html", text=text), status

    return app
