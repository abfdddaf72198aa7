"""Counting a hand from a photo, and the meld checker."""

import threading
from dataclasses import dataclass, replace
from typing import Any

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue

from scorekeeper.cards import Card
from scorekeeper.codec import encode
from scorekeeper.house_rules import USUAL, HouseRules
from scorekeeper.laid_meld import Meld
from scorekeeper.melds import MeldKind, Problem, in_order, meld_kind, meld_problem
from scorekeeper.photos import Photo
from scorekeeper.referee import may_be_counted
from scorekeeper.refusal import Refusal
from vision.stills.groups import groups_in
from vision.stills.photo_reading import read_photo
from vision.stills.pictures import Cutout
from vision.stills.tally import settled, tallied
from webui.keeping.montage import pictured
from webui.limits import PHOTO_BYTES
from webui.live.photo_count import counted_from
from webui.room import Room
from webui.routes.messages import as_picture, data_url, json_in, spooled
from webui.views.photo_view import photo_view

_NO_CARDS = (
    "no cards could be read in that photo: spread them face up, with their corners showing, and move closer"
)


@dataclass(frozen=True)
class Tapped:
    cards: tuple[Card, ...]


@dataclass(frozen=True)
class Settling:
    """The checker stores nothing, so the page sends back what was `read`, with its word on one card."""

    read: Photo
    place: int
    card: Card | None


def blueprint(room: Room) -> Blueprint:
    routes = Blueprint("photos", __name__)

    one_at_a_time = threading.Lock()

    def sent_photo() -> tuple[Photo, Cutout]:
        """One at a time, since a large photo takes much memory to decode. A slow upload holds up no other."""
        with spooled(request, PHOTO_BYTES) as body, one_at_a_time:
            reading = read_photo(as_picture(request, body.read()), room.eyes.reader(), rules())
            if not reading.readings:
                raise Refusal(_NO_CARDS)
            room.eyes.letters.notice(reading.readings)
            return pictured(reading)

    def rules() -> HouseRules:
        hand = room.session.state.hand
        return hand.rules if hand else USUAL

    def verdict(cards: tuple[Card, ...], kind: MeldKind | None, problem: Problem | None) -> dict[str, Any]:
        meld = Meld.laid(0, cards, rules())
        return {
            "cards": encode(meld.cards if meld.readings else cards),
            "kind": kind,
            "problem": encode(problem),
            "takes": encode(meld.takes(rules()) if kind else ()),
            "stands_for": [encode(faces) for faces in meld.stands_for(rules())],
        }

    def checked(photo: Photo, source: str | None) -> dict[str, Any]:
        groups = [
            verdict(group.cards, group.kind, group.problem) | {"doubtful": group.doubtful}
            for group in groups_in(photo, rules())
        ]
        view = photo_view(photo, source)
        return {"groups": groups, "warnings": photo.warnings, "photo": view, "read": encode(photo)}

    @routes.post("/api/check")
    def check() -> ResponseReturnValue:
        cards = in_order(json_in(request, Tapped).cards, rules())
        return {"groups": [verdict(cards, meld_kind(cards, rules()), meld_problem(cards, rules()))]}

    @routes.post("/api/check-photo")
    def check_photo() -> ResponseReturnValue:
        photo, cutout = sent_photo()
        return checked(photo, data_url(cutout.jpeg))

    @routes.post("/api/check-photo/card")
    def settle_checked_card() -> ResponseReturnValue:
        asked = json_in(request, Settling)
        if asked.place not in range(len(asked.read.cards)):
            raise Refusal("there is no such card in that photo")
        [photo] = tallied([settled(asked.read, asked.place, asked.card)], rules())
        room.letters.learn_from(photo.cards[asked.place])
        return checked(photo, None)

    @routes.post("/api/count-photo")
    def count_photo() -> ResponseReturnValue:
        log = room.session.state.log
        if log is None or not may_be_counted(log.match.hand.deal):
            raise Refusal("say who went out first")
        seat, mode = request.args.get("seat", type=int), request.args.get("mode", "add")
        if mode not in ("add", "replace") or (seat is None and "seat" in request.args):
            abort(400, "mode is add or replace, and seat is a player's number, from 0")
        photo, cutout = sent_photo()
        photo = replace(
            photo, picture=room.album.keep(log.match.id, cutout), seat=seat, tabled="tabled" in request.args
        )
        room.session.mend(
            request.args.get("hand", ""), lambda hand: counted_from(hand, photo, mode == "replace")
        )
        return {}

    return routes
