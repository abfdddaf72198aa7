"""Teaching, choosing and forgetting decks. The host's alone, since views may come from the camera.

Anyone may say what a letter stands for.
"""

from dataclasses import dataclass

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from scorekeeper.rules.cards import Card
from webui.live.deck_in_use import Clash
from webui.network.access import host_only
from webui.room import Room
from webui.routes.messages import data_url, json_in, picture_in


@dataclass(frozen=True)
class ForgetDeckRequest:
    name: str


@dataclass(frozen=True)
class SaveDeckRequest:
    name: str
    clash: Clash | None = None


@dataclass(frozen=True)
class UseDeckRequest:
    name: str | None


@dataclass(frozen=True)
class NameCardRequest:
    id: int
    card: Card | None


@dataclass(frozen=True)
class AskAgainRequest:
    card: Card


@dataclass(frozen=True)
class LetterRequest:
    letter: str
    rank: str


def blueprint(room: Room) -> Blueprint:
    routes, decks = Blueprint("decks", __name__, url_prefix="/api/decks"), room.decks

    def lesson() -> ResponseReturnValue:
        teaching = decks.teaching()
        questions = teaching.questions()
        asked = [{"id": q.id, "picture": data_url(q.jpeg), "guesses": q.guesses} for q in questions[:1]]
        return {
            "read": sorted(teaching.read),
            "question": asked[0] if asked else None,
            "left": len(questions),
        }

    @routes.post("/letter")
    def letter() -> ResponseReturnValue:
        told = json_in(request, LetterRequest)
        room.letters.tell(told.letter, told.rank)
        return {}

    @routes.post("/use")
    @host_only
    def use() -> ResponseReturnValue:
        decks.use(json_in(request, UseDeckRequest).name)
        return {}

    @routes.post("/forget")
    @host_only
    def forget() -> ResponseReturnValue:
        decks.forget(json_in(request, ForgetDeckRequest).name)
        return {}

    @routes.post("/teach")
    @host_only
    def teach() -> ResponseReturnValue:
        return lesson()

    @routes.post("/teach/camera")
    @host_only
    def view_from_camera() -> ResponseReturnValue:
        decks.add_view(room.camera.view().picture)
        return lesson()

    @routes.post("/teach/photo")
    @host_only
    def view_from_photo() -> ResponseReturnValue:
        decks.add_view(picture_in(request))
        return lesson()

    @routes.post("/teach/answer")
    @host_only
    def answer() -> ResponseReturnValue:
        told = json_in(request, NameCardRequest)
        decks.answer(told.id, told.card)
        return lesson()

    @routes.post("/teach/doubt")
    @host_only
    def doubt() -> ResponseReturnValue:
        decks.doubt(json_in(request, AskAgainRequest).card)
        return lesson()

    @routes.post("/teach/save")
    @host_only
    def save() -> ResponseReturnValue:
        asked = json_in(request, SaveDeckRequest)
        decks.finish_teaching(asked.name, asked.clash)
        return {}

    @routes.post("/teach/drop")
    @host_only
    def drop() -> ResponseReturnValue:
        decks.drop_lesson()
        return {}

    return routes
