"""One stored match: its sheet, its hands, its group, note and date, and results that are added afterwards."""

from contextlib import ExitStack
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from tempfile import TemporaryFile

from flask import Blueprint, abort, request, send_file
from flask.typing import ResponseReturnValue

from scorekeeper.match.changes import Began, Change, Continued, Described
from scorekeeper.match.history import SavedMatch
from scorekeeper.match.log import Log
from scorekeeper.match.match import Details, Match, Score
from scorekeeper.rules.goal import Goal, GoalKind
from scorekeeper.rules.house_rules import USUAL, HouseRules
from scorekeeper.rules.refusal import Refusal
from scorekeeper.storage.store import Store
from vision.hand_report import report_on, write_report
from webui.live.actions import Start
from webui.live.session import new_match
from webui.network.access import host_only, is_host, refuse_guest
from webui.room import Room
from webui.routes.messages import json_in
from webui.views.hand_view import report_address
from webui.views.match_view import match_view
from webui.views.review_view import review_view


@dataclass(frozen=True)
class TypedDetails:
    group: str = ""
    note: str = ""
    played_at: datetime | None = None


@dataclass(frozen=True)
class AddedResult:
    """`totals` go with `players`. With an `id`, it takes the place of a result that was added before."""

    players: tuple[str, ...]
    totals: tuple[int, ...]
    rules: HouseRules = USUAL
    details: TypedDetails = TypedDetails()
    id: str | None = None


def blueprint(room: Room) -> Blueprint:
    routes, archive, session = Blueprint("matches", __name__, url_prefix="/api"), room.archive, room.session

    def tidied(typed: TypedDetails) -> Details:
        return Details(archive.spelled_group(typed.group), " ".join(typed.note.split()), typed.played_at)

    def shown(match_id: str) -> Match:
        """The match on the table is anyone's to see. A stored one, or a recorded game, is the host's."""
        log, recorded = session.state.log, room.recorded.progress
        if log and log.match.id == match_id:
            return log.match
        if not is_host(request):
            refuse_guest()
        if recorded and recorded.match.id == match_id:
            return recorded.match
        with archive.reading() as store:
            return _stored(store, match_id).match

    @routes.get("/matches/<match_id>")
    @host_only
    def stored(match_id: str) -> ResponseReturnValue:
        with archive.reading() as store:
            return match_view(_stored(store, match_id).match)

    @routes.get("/hand")
    def hand() -> ResponseReturnValue:
        number = request.args.get("row", type=int)
        if number is None:
            abort(400, "row is a line of the sheet, from 0")
        match = shown(request.args.get("match", ""))
        if number not in range(len(match.sheet)):
            abort(404, "there is no such hand on the sheet")
        recordings = room.hand_recordings if is_host(request) else None
        address = report_address(match.id, match.sheet[number].hand, recordings)
        return review_view(match, number, room.album) | {"report": address}

    @routes.get("/report")
    @host_only
    def report() -> ResponseReturnValue:
        """The hand is named by its key, so a tap that comes just as it is banked still gets that hand."""
        match, key = shown(request.args.get("match", "")), request.args.get("hand", "")
        row = next((row for row in match.sheet if row.hand.key == key), None)
        room.recording.flush()
        parts = room.hand_recordings.parts(match.id, key)
        if not parts or not (row or match.hand.key == key):
            abort(404, "no recording of that hand is kept")
        memory = room.hand_recordings.memory(match.id, key)
        with ExitStack() as stack:
            try:
                file = stack.enter_context(TemporaryFile())
                write_report(report_on(row.hand if row else match.hand, row, memory), parts, file)
                file.seek(0)
            except OSError as error:
                raise Refusal(f"the report cannot be written: {error.strerror}") from None
            stack.pop_all()  # the response closes the file
        return send_file(file, "application/zip", as_attachment=True, download_name="rummycam-report.zip")

    @routes.post("/matches/<match_id>/details")
    @host_only
    def describe(match_id: str) -> ResponseReturnValue:
        change = Described(tidied(json_in(request, TypedDetails)))
        with session.paused(), archive.changing() as store:
            _write(store, change, _stored(store, match_id).then(change).match)
        return {}

    @routes.post("/results")
    @host_only
    def add_result() -> ResponseReturnValue:
        asked = json_in(request, AddedResult)
        if len(asked.totals) != len(asked.players):
            raise Refusal("give a total for each player")
        match = new_match(Start(archive.spelled(asked.players), 0, Goal(GoalKind.HANDS, 1), asked.rules))
        totals = tuple(map(Score, match.players, asked.totals))
        match = replace(match, starts=totals, details=tidied(asked.details), result_only=True)
        with session.paused(), archive.changing() as store:
            if asked.id is None:
                _write(store, Began(match), match)
                return {"id": match.id}
            old = _stored(store, asked.id).match
            if not old.result_only:
                raise Refusal("that match has hands: edit them on its sheet")
            match = replace(match, id=old.id, started=old.started, parted_from=old.parted_from)
            _write(store, Continued(match), match)
        return {"id": match.id}

    return routes


def _stored(store: Store, match_id: str) -> Log:
    return store.log(match_id) or abort(404, "there is no such match")


def _write(store: Store, change: Change, match: Match) -> None:
    store.write([([change], SavedMatch(match, datetime.now(UTC)))])
