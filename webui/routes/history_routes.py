"""Past matches: listing, export, import, the backup, and recorded games."""

from collections.abc import Sequence
from dataclasses import fields, replace
from datetime import UTC, datetime

from flask import Blueprint, Response, request
from flask.typing import ResponseReturnValue

from scorekeeper.match.history import MissingMatch, SavedMatch, Season
from scorekeeper.rules.games import game_of
from scorekeeper.rules.refusal import Refusal
from scorekeeper.storage.codec import BadData, decode, encode, parse_json
from scorekeeper.storage.exchange import LARGEST_IMPORT_BYTES, as_csv, as_json, matches_in_json
from webui.limits import MATCHES_A_PAGE, VIDEO_BYTES
from webui.live.actions import Start
from webui.live.importing import import_matches
from webui.live.session import new_match
from webui.network.access import host_only
from webui.room import Room
from webui.routes.messages import body_of, bytes_in, file_name


def blueprint(room: Room) -> Blueprint:
    routes, archive = Blueprint("history", __name__, url_prefix="/api"), room.archive

    @routes.get("/history")
    @host_only
    def history() -> ResponseReturnValue:
        skip = min(max(0, request.args.get("skip", 0, int)), 10**9)
        asked = {field.name: request.args.get(field.name) or None for field in fields(Season)}
        season = decode(asked, Season)
        with archive.reading() as store:
            summaries, records = (
                store.summaries(skip, MATCHES_A_PAGE + 1, season=season),
                store.records(season),
            )
            if len(store.games(season)) > 1:
                records = [replace(record, average=None) for record in records]
            return {
                "matches": encode(summaries[:MATCHES_A_PAGE]),
                "more": len(summaries) > MATCHES_A_PAGE,
                "records": encode(records),
                "games": store.games(),
            }

    @routes.get("/export.csv")
    @host_only
    def export_csv() -> ResponseReturnValue:
        export = archive.export()
        # Without the byte-order mark, Excel takes UTF-8 for the local code page.
        return _download("\ufeff" + as_csv(export.matches, export.lacks), "text/csv", export.lacks)

    @routes.get("/export.json")
    @host_only
    def export_json() -> ResponseReturnValue:
        export = archive.export()
        return _download(as_json(export.matches, export.lacks), "application/json", export.lacks)

    @routes.post("/import")
    @host_only
    def import_file() -> ResponseReturnValue:
        try:
            matches = matches_in_json(bytes_in(request, LARGEST_IMPORT_BYTES))
            imported = import_matches(matches, room.session, archive)
        except BadData as error:
            raise Refusal(f"{file_name(request, 'the file')}: {error}") from None
        except MemoryError:
            raise Refusal(
                f"{file_name(request, 'the file')}: there is not enough memory to import it"
            ) from None
        return {"message": str(imported)}

    @routes.post("/backup/restore")
    @host_only
    def restore() -> ResponseReturnValue:
        with room.session.paused():
            imported, notes = archive.restore()
            room.session.adopt_settings(notes)
        room.decks.reload()
        room.camera.play_by(room.session.state.settings.way)
        return {"message": str(imported)}

    @routes.post("/backup/dismiss")
    @host_only
    def dismiss() -> ResponseReturnValue:
        archive.dismiss_damage()
        return {}

    @routes.post("/recorded")
    @host_only
    def follow_recorded() -> ResponseReturnValue:
        match = new_match(decode(parse_json(request.args.get("start", "")), Start))
        if not (game := game_of(match.hand.rules)).by_camera:
            raise Refusal(f"the camera cannot follow {game.title}")
        video, name = body_of(request, VIDEO_BYTES), file_name(request, "the video")
        room.recorded.follow(video, name, match, request.content_length or 0)
        return {}

    @routes.post("/recorded/save")
    @host_only
    def save_recorded() -> ResponseReturnValue:
        match = room.recorded.finished_match()
        with room.session.paused(), archive.changing() as store:
            store.take_in([SavedMatch(match, datetime.now(UTC))])
        room.recorded.clear(keep_pictures=True)
        return {"id": match.id}

    @routes.delete("/recorded")
    @host_only
    def discard_recorded() -> ResponseReturnValue:
        """Following it again may take an hour, so what was followed goes to the bin."""
        room.recorded.stop()
        try:
            match, now = room.recorded.finished_match(), datetime.now(UTC)
            with room.session.paused(), archive.changing() as store:
                store.take_in([SavedMatch(match, now)])
                store.bin(match.id, now)
        except Refusal:  # no play was seen, or nothing can be saved
            room.recorded.clear()
            return {"binned": False}
        room.recorded.clear(keep_pictures=True)
        return {"binned": True}

    return routes


def _download(text: str, kind: str, lacks: Sequence[MissingMatch]) -> Response:
    name = f"rummycam{'-incomplete' if lacks else ''}.{kind.partition('/')[2]}"
    return Response(text, mimetype=kind, headers={"Content-Disposition": f"attachment; filename={name}"})
