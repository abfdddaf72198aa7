"""Counting a hand from a photo, and the meld checker."""

import threading
from dataclasses import dataclass
from typing import Any

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from models.arrays import Picture
from models.reading import CardReading
from scorekeeper.cards import Card
from scorekeeper.codec import encode
from scorekeeper.house_rules import USUAL, HouseRules
from scorekeeper.melds import MeldKind, Problem, could_be_laid_off, in_order, meld_kind, meld_problem
from scorekeeper.refusal import Refusal
from vision.stills.groups import group_cards
from webui.limits import PHOTO_BYTES
from webui.live.photo_count import counted_from, likely_cards
from webui.room import Room
from webui.routes.bodies import as_picture, json_in, spooled


@dataclass(frozen=True)
class Tapped:
    cards: tuple[Card, ...]


def blueprint(room: Room) -> Blueprint:
    routes = Blueprint("photos", __name__)

    one_at_a_time = threading.Lock()

    def read_photo() -> tuple[Picture, list[CardReading]]:
        """One at a time, since a large photo takes much memory to decode. A slow upload holds up no other."""
        with spooled(request, PHOTO_BYTES) as body, one_at_a_time:
            picture = as_picture(request, body.read())
            return picture, likely_cards(room.eyes.reader().read(picture))

    def rules() -> HouseRules:
        hand = room.session.state.hand
        return hand.rules if hand else USUAL

    def verdict(cards: tuple[Card, ...], kind: MeldKind | None, problem: Problem | None) -> dict[str, Any]:
        takes = could_be_laid_off(cards, rules()) if kind else ()
        return {"cards": encode(cards), "kind": kind, "problem": encode(problem), "takes": encode(takes)}

    @routes.post("/api/check")
    def check() -> ResponseReturnValue:
        cards = in_order(json_in(request, Tapped).cards)
        return {"groups": [verdict(cards, meld_kind(cards, rules()), meld_problem(cards, rules()))]}

    @routes.post("/api/check-photo")
    def check_photo() -> ResponseReturnValue:
        groups = group_cards(read_photo()[1], rules())
        if not groups:
            raise Refusal("no card in that photo is clear enough: try closer, or in better light")
        return {"groups": [verdict(group.cards, group.kind, group.problem) for group in groups]}

    @routes.post("/api/count-photo")
    def count_photo() -> ResponseReturnValue:
        log = room.session.state.log
        if log is None or log.match.hand.outcome is None:
            raise Refusal("say who went out first")
        picture, cards = read_photo()
        name = room.album.take(log.match.id, picture, [card.outline for card in cards])
        room.session.mend(request.args.get("hand", ""), lambda hand: counted_from(hand, cards, name))
        return {}

    return routes
