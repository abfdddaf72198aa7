"""Each player's page, and renaming and merging players."""

from dataclasses import dataclass

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from scorekeeper.match.history import PlayerRecord
from scorekeeper.storage.codec import encode
from webui.limits import MATCHES_A_PAGE
from webui.network.access import host_only, is_host, refuse_guest
from webui.room import Room
from webui.routes.messages import json_in


@dataclass(frozen=True)
class RenameRequest:
    id: str
    name: str


@dataclass(frozen=True)
class MergeRequest:
    id: str
    into: str


@dataclass(frozen=True)
class SeparateRequest:
    id: str


def blueprint(room: Room) -> Blueprint:
    routes, archive = Blueprint("players", __name__, url_prefix="/api/player"), room.archive

    @routes.get("")
    @host_only
    def page() -> ResponseReturnValue:
        with archive.reading() as store:
            player = store.player(request.args.get("id", ""))
            id, name = player.id, player.name
            record = next(
                (r for r in store.records() if r.id == id), PlayerRecord(name, 0, 0, None, 0, 0, id)
            )
            return {
                "record": encode(record),
                "rivals": encode(store.rivalries(id)),
                "matches": encode(store.summaries(0, MATCHES_A_PAGE, id)),
                "merged": encode(store.merged_into(id)),
            }

    @routes.post("/rename")
    def rename() -> ResponseReturnValue:
        asked = json_in(request, RenameRequest)
        with room.session.paused(), archive.changing() as store:
            # A phone may mend a name only while that changes no match but the one on the table.
            played = [match.id for match in store.summaries(0, 2, asked.id)]
            if not is_host(request) and played != [room.session.state.settings.match_id]:
                refuse_guest()
            store.rename(asked.id, asked.name)
        return {}

    @routes.post("/merge")
    @host_only
    def merge() -> ResponseReturnValue:
        asked = json_in(request, MergeRequest)
        with room.session.paused(), archive.changing() as store:
            store.merge(asked.id, asked.into)
        return {}

    @routes.post("/separate")
    @host_only
    def separate() -> ResponseReturnValue:
        asked = json_in(request, SeparateRequest)
        with room.session.paused(), archive.changing() as store:
            store.separate(asked.id)
        return {}

    return routes
