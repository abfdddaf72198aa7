"""The Flask app for one room."""

import mimetypes

from flask import Flask, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug import Response
from werkzeug.exceptions import ClientDisconnected, HTTPException, RequestEntityTooLarge

from scorekeeper.referee import IllegalMove
from scorekeeper.refusal import Refusal
from webui.keeping.decks import NameTaken
from webui.limits import JSON_BYTES
from webui.live.session import HostsAlone, Stale
from webui.network.access import HEADERS, Gate
from webui.room import Room
from webui.routes import bin, camera, decks, history, hosting, photos, players, rules, table

# Windows takes these from its registry, where other programs often set them wrong.
mimetypes.add_type("text/javascript", ".js")
mimetypes.add_type("text/css", ".css")


def create_app(room: Room, gate: Gate | None = None) -> Flask:
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = JSON_BYTES
    doorkeeper = gate or Gate()
    for routes in (table, photos, camera, decks, history, players, rules, bin, hosting):
        app.register_blueprint(routes.blueprint(room))

    @app.before_request
    def admit() -> Response | None:
        return doorkeeper.admit(request, room.session.state.settings, room.phones.invitation)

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
        return body, 409 if isinstance(refusal, Stale) else 403 if isinstance(refusal, HostsAlone) else 400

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
