"""Deleting a match, and taking a match or a deck out of the bin again."""

from dataclasses import dataclass
from datetime import UTC, datetime

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue

from scorekeeper.storage.codec import encode
from webui.network.access import host_only
from webui.room import Room
from webui.routes.messages import json_in
from webui.storage.bin import goes_at


@dataclass(frozen=True)
class RestoreRequest:
    id: str


def blueprint(room: Room) -> Blueprint:
    routes, archive = Blueprint("bin", __name__, url_prefix="/api"), room.archive

    @routes.delete("/matches/<match_id>")
    @host_only
    def delete(match_id: str) -> ResponseReturnValue:
        with room.session.paused(), archive.changing() as store:
            if not store.changes(match_id):
                abort(404, "there is no such match")
            store.bin(match_id, datetime.now(UTC))
            room.session.clear_table(match_id)
        return {}

    @routes.get("/bin")
    @host_only
    def contents() -> ResponseReturnValue:
        with archive.reading() as store:
            matches = store.in_bin()
        return {
            "matches": [encode(m) | {"goes": encode(goes_at(m.binned))} for m in matches if m.binned],
            "decks": [
                {"id": d.id, "name": d.name, "goes": encode(goes_at(d.since))}
                for d in room.decks.stored.in_bin
            ],
        }

    @routes.post("/bin/match")
    @host_only
    def restore_match() -> ResponseReturnValue:
        match_id = json_in(request, RestoreRequest).id
        with room.session.paused(), archive.changing() as store:
            store.bin(match_id, None)
        return {}

    @routes.post("/bin/deck")
    @host_only
    def restore_deck() -> ResponseReturnValue:
        return {"name": room.decks.restore(json_in(request, RestoreRequest).id)}

    return routes
