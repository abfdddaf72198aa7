"""Counting a hand from a photo, and the meld checker."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue

from scorekeeper.match.recounts import MOST_CARDS, with_photo
from scorekeeper.rules.cards import Card
from scorekeeper.rules.count import CountedCard
from scorekeeper.rules.games import game_of
from scorekeeper.rules.house_rules import USUAL, HouseRules
from scorekeeper.rules.laid_meld import Meld
from scorekeeper.rules.melds import MeldKind, Problem, copies_problem, in_order, meld_kind, meld_problem
from scorekeeper.rules.photographed import cards_in_photo, photo_card, photo_of
from scorekeeper.rules.photos import Photo
from scorekeeper.rules.refusal import Refusal
from scorekeeper.rules.tally import tallied
from scorekeeper.storage.codec import encode
from vision.photos.groups import groups_in
from vision.photos.photo_reading import read_photo
from vision.photos.pictures import Cutout
from vision.photos.tally import meaning_told, with_letter
from webui.limits import PHOTO_BYTES
from webui.room import Room
from webui.routes.messages import as_picture, data_url, json_in, spooled
from webui.storage.montage import pictured
from webui.views.photo_view import card_views, photo_views

_NO_CARDS = (
    "no cards could be read in that photo: spread them face up, with their corners showing, and move closer"
)


@dataclass(frozen=True)
class CheckCardsRequest:
    cards: tuple[Card, ...]


@dataclass(frozen=True)
class RecheckPhotoRequest:
    """The checker stores nothing, so the page sends back what was `read`, perhaps with its word on a card."""

    read: tuple[CountedCard, ...]
    place: int | None = None
    card: Card | None = None


def blueprint(room: Room) -> Blueprint:
    routes = Blueprint("photos", __name__)

    one_at_a_time = threading.Lock()

    def sent_photo() -> tuple[Photo, Cutout]:
        """One at a time, since a large photo takes much memory to decode. A slow upload holds up no other."""
        with spooled(request, PHOTO_BYTES) as body, one_at_a_time:
            reading = read_photo(as_picture(request, body.read()), room.vision_parts.reader(), rules())
            if not reading.readings:
                raise Refusal(_NO_CARDS)
            room.vision_parts.letters.notice(reading.readings)
            return pictured(reading)

    def rules() -> HouseRules:
        hand = room.session.state.hand
        return game_of(hand.rules).meld_rules(hand.deal) if hand else USUAL

    def whole_hand(cards: Sequence[Card]) -> Any:
        """The verdict on as many cards as are dealt, in a game where a hand is shown whole."""
        hand = room.session.state.hand
        if hand is None or len(cards) != hand.rules.deal or copies_problem(cards, hand.rules):
            return None
        return encode(game_of(hand.rules).judged(hand.deal, cards))

    def verdict(cards: tuple[Card, ...], kind: MeldKind | None, problem: Problem | None) -> dict[str, Any]:
        meld = Meld.laid(0, cards, rules())
        return {
            "cards": encode(meld.cards if meld.readings else cards),
            "kind": kind,
            "problem": encode(problem),
            "takes": encode(meld.takes(rules()) if kind else ()),
            "stands_for": [encode(faces) for faces in meld.stands_for(rules())],
        }

    def checked(read: tuple[CountedCard, ...], source: str | None) -> dict[str, Any]:
        cards = tallied(read, rules())
        groups = [
            verdict(group.cards, group.kind, group.problem) | {"doubtful": group.doubtful}
            for group in groups_in(photo_of(cards), rules())
        ]
        photos = photo_views(cards, lambda _: source)
        whole = whole_hand([card for each in cards if (card := each.counted_as)])
        return {
            "groups": groups,
            "whole": whole,
            "cards": card_views(cards),
            "photos": photos,
            "read": encode(cards),
        }

    @routes.post("/api/check")
    def check() -> ResponseReturnValue:
        cards = in_order(json_in(request, CheckCardsRequest).cards, rules())
        return {
            "groups": [verdict(cards, meld_kind(cards, rules()), meld_problem(cards, rules()))],
            "whole": whole_hand(cards),
        }

    @routes.post("/api/check-photo")
    def check_photo() -> ResponseReturnValue:
        photo, cutout = sent_photo()
        return checked(cards_in_photo(photo), data_url(cutout.jpeg))

    @routes.post("/api/check-photo/card")
    def check_photo_again() -> ResponseReturnValue:
        asked = json_in(request, RecheckPhotoRequest)
        cards = list(asked.read)
        if len(cards) > MOST_CARDS or any(each.card and not each.card.suit for each in cards):
            raise Refusal("those are not the cards of a photo")
        if asked.place is not None:
            if asked.place not in range(len(cards)):
                raise Refusal("there is no such card in that photo")
            cards[asked.place] = replace(cards[asked.place], card=asked.card, checked=True)
            if told := meaning_told(photo_card(cards[asked.place])):
                room.letters.tell(*told)
                return checked(with_letter(cards, *told), None)
        return checked(tuple(cards), None)

    @routes.post("/api/count-photo")
    def count_photo() -> ResponseReturnValue:
        seat, mode = request.args.get("seat", type=int), request.args.get("mode", "add")
        if mode not in ("add", "replace") or (seat is None and "seat" in request.args):
            abort(400, "mode is add or replace, and seat is a player's number, from 0")
        key, tabled, replacing = request.args.get("hand", ""), "tabled" in request.args, mode == "replace"
        # Only what was on the screen may be replaced, and reading takes long enough for that to change.
        shown = request.args.get("revision", room.session.state.revision, type=int) if replacing else None
        with room.session.reading_photo(key) as match_id:
            photo, cutout = sent_photo()
            photo = replace(photo, picture=room.album.keep(match_id, cutout))
            room.session.mend(key, lambda hand: with_photo(hand, photo, seat, tabled, replacing), shown, seat)
        return {}

    return routes
