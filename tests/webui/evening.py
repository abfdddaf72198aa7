"""An evening's play through the routes alone, as any page or program would make it."""

import json
import signal
from contextlib import closing, contextmanager

import pytest
from flask.testing import FlaskClient

from tests.webui.stand_ins import ScriptedVision
from webui.app import create_app
from webui.network.serving import GUEST
from webui.room import Room


def hosted_app(room):
    """Its test clients bring the host's key, unless they are marked as coming from the network."""

    class Client(FlaskClient):
        def open(self, *args, **kwargs):
            key = "" if self.environ_base.get(GUEST) else f"Bearer {room.host_key}"
            self.environ_base["HTTP_AUTHORIZATION"] = key
            return super().open(*args, **kwargs)

    app = create_app(room)
    app.test_client_class = Client
    return app


def guest_of(app):
    """A client on the network, with no key."""
    guest = FlaskClient(app)
    guest.environ_base[GUEST] = True
    return guest


def move_on(state, kind, **fields):
    """The request for a move, as a page that shows this snapshot makes it."""
    match = state["page"]["match"]
    if kind == "correct" and match and fields.get("row") in range(len(match["sheet"])):
        fields["was"] = {key: match["sheet"][fields["row"]][key] for key in ("winner", "points", "scores")}
    action = {"type": kind, **fields}
    return {"revision": state["revision"], "match": match["id"] if match else "", "action": action}


class Screen:
    """One page. Each move is based on what it has just fetched."""

    def __init__(self, room, client=None):
        self.room, self.client = room, client or hosted_app(room).test_client()

    def get(self, path):
        response = self.client.get(f"/api/{path}")
        assert response.status_code == 200, response.json
        return response.json

    def post(self, path, status=200, **fields):
        response = self.client.post(f"/api/{path}", json=fields)
        assert response.status_code == status, response.json
        return response.json

    def act(self, kind, status=200, **fields):
        return self.post("act", status, **move_on(self.get("state"), kind, **fields))

    def start(self, players=("North", "East"), total=None, hands=None, **fields):
        goal = {"kind": "hands", "number": hands} if hands else {"kind": "total", "number": total or 1000}
        return self.act("start", players=players, goal=goal, **fields)["page"]["match"]["id"]

    def count(self, name, points):
        players = self.get("state")["players"]
        winner = [player.casefold() for player in players].index(name.casefold())
        self.act("go_out", winner=winner)
        self.act("key_in", seat=(winner + 1) % len(players), points=points)

    def win(self, name, points):
        self.count(name, points)
        return self.act("bank")

    @property
    def page(self):
        return self.get("state")["page"]

    @property
    def totals(self):
        return self.get("state")["totals"]

    def id_of(self, name):
        return next(person["id"] for person in self.page["people"] if person["name"] == name)

    def export(self):
        return self.client.get("/api/export.json").data

    def take_in(self, export):
        response = self.client.post("/api/import", data=export)
        assert response.status_code == 200, response.json
        return response.json["message"]

    def sheets(self):
        """The points of each hand of each stored match."""
        return sorted(points_of(match) for match in json.loads(self.export())["matches"])


def points_of(match):
    return [row["result"]["points"] for row in match["sheet"]]


@contextmanager
def evening(folder):
    with closing(Room(folder, ScriptedVision())) as room:
        yield Screen(room)


@contextmanager
def full_disk():
    resource = pytest.importorskip("resource", reason="this system cannot limit the size of files")
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
