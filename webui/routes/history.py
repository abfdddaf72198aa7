"""Past matches: listing, export, import, deleting, the backup, and recorded games."""

from datetime import UTC, datetime

from flask import Blueprint, Response, abort, request
from flask.typing import ResponseReturnValue

from scorekeeper.codec import BadData, decode, encode, parse_json
from scorekeeper.exchange import LARGEST_IMPORT_BYTES, as_csv, as_json, from_json
from scorekeeper.history import Saved
from scorekeeper.refusal import Refusal
from webui.limits import MATCHES_A_PAGE, VIDEO_BYTES
from webui.live.actions import Start
from webui.live.session import new_match
from webui.network.access import host_only
from webui.room import Room
from webui.routes.bodies import bytes_in, file_name
from webui.views.match_view import match_view


def blueprint(room: Room) -> Blueprint:
    routes, archive = Blueprint("history", __name__, url_prefix="/api"), room.archive

    @routes.get("/history")
    def history() -> ResponseReturnValue:
        skip = min(max(0, request.args.get("skip", 0, int)), 10**9)
        with archive.reading() as store:
            summaries, records = store.summaries(skip, MATCHES_A_PAGE + 1), store.records()
        more = len(summaries) > MATCHES_A_PAGE
        return {"matches": encode(summaries[:MATCHES_A_PAGE]), "more": more, "records": encode(records)}

    @routes.get("/matches/<match_id>")
    def stored(match_id: str) -> ResponseReturnValue:
        with archive.reading() as store:
            return match_view((store.log(match_id) or abort(404, "there is no such match")).match)

    @routes.delete("/matches/<match_id>")
    @host_only
    def delete(match_id: str) -> ResponseReturnValue:
        with archive.reading() as store:
            match = (store.log(match_id) or abort(404, "there is no such match")).match
        with room.session.paused():
            archive.delete(match.id)
        room.album.delete(match.id)
        return {}

    @routes.get("/export.csv")
    def export_csv() -> ResponseReturnValue:
        # Without the byte-order mark, Excel takes UTF-8 for the local code page.
        return _download("\ufeff" + as_csv(archive.everything()), "text/csv", "rummycam.csv")

    @routes.get("/export.json")
    def export_json() -> ResponseReturnValue:
        return _download(as_json(archive.everything()), "application/json", "rummycam.json")

    @routes.post("/import")
    @host_only
    def import_file() -> ResponseReturnValue:
        try:
            matches = from_json(bytes_in(request, LARGEST_IMPORT_BYTES))
        except BadData as error:
            raise Refusal(f"{file_name(request, 'the file')}: {error}") from None
        with room.session.paused():
            return {"message": str(archive.take_in(matches))}

    @routes.post("/backup/restore")
    @host_only
    def restore() -> ResponseReturnValue:
        with room.session.paused():
            return {"message": str(archive.restore())}

    @routes.post("/backup/dismiss")
    @host_only
    def dismiss() -> ResponseReturnValue:
        archive.dismiss_damage()
        return {}

    @routes.post("/recorded")
    @host_only
    def follow_recorded() -> ResponseReturnValue:
        match = new_match(decode(parse_json(request.args.get("start", "")), Start))
        request.max_content_length = VIDEO_BYTES
        room.recorded.follow(request.stream, file_name(request, "the video"), match)
        return {}

    @routes.post("/recorded/save")
    @host_only
    def save_recorded() -> ResponseReturnValue:
        match = room.recorded.finished_match()
        with room.session.paused():
            archive.take_in([Saved(match, datetime.now(UTC))])
        room.recorded.clear(keep_pictures=True)
        return {"id": match.id}

    @routes.delete("/recorded")
    @host_only
    def discard_recorded() -> ResponseReturnValue:
        room.recorded.clear()
        return {}

    return routes


def _download(text: str, kind: str, name: str) -> Response:
    return Response(text, mimetype=kind, headers={"Content-Disposition": f"attachment; filename={name}"})
