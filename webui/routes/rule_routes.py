"""A table's rules: in plain words, and kept under a name."""

from dataclasses import dataclass
from typing import Any

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from scorekeeper.match.match import suggested_goal
from scorekeeper.match.players import name_key, tidy_name
from scorekeeper.match.rule_book import rule_book
from scorekeeper.rules.games import game_of
from scorekeeper.rules.goal import Goal
from scorekeeper.rules.house_rules import USUAL, HouseRules
from scorekeeper.rules.refusal import Refusal
from webui.limits import MOST_RULE_SETS
from webui.network.access import host_only
from webui.room import Room
from webui.routes.messages import json_in
from webui.storage.settings import RuleSet


@dataclass(frozen=True)
class ExplainRulesRequest:
    rules: HouseRules = USUAL
    players: int = 2
    goal: Goal | None = None


@dataclass(frozen=True)
class ForgetRulesRequest:
    name: str


def blueprint(room: Room) -> Blueprint:
    routes, session = Blueprint("rules", __name__, url_prefix="/api/rules"), room.session

    def in_words(asked: ExplainRulesRequest) -> dict[str, Any]:
        book = rule_book(asked.rules, asked.players, asked.goal or suggested_goal(asked.players, asked.rules))
        names = [kept.name for kept in session.state.settings.rule_sets if kept.rules == asked.rules]
        return {"title": game_of(asked.rules).title, "names": names, "parts": list(book.items())}

    def others_than(name: str) -> list[RuleSet]:
        return [kept for kept in session.state.settings.rule_sets if name_key(kept.name) != name_key(name)]

    @routes.get("")
    def of_the_match() -> ResponseReturnValue:
        match = session.state.log.match if session.state.log else None
        return in_words(
            ExplainRulesRequest(match.hand.rules, len(match.players), match.goal)
            if match
            else ExplainRulesRequest()
        )

    @routes.post("/explain")
    def explain() -> ResponseReturnValue:
        return in_words(json_in(request, ExplainRulesRequest))

    @routes.post("/keep")
    def keep() -> ResponseReturnValue:
        """Keep a set of rules under a name, replacing any set that has that name."""
        asked = json_in(request, RuleSet)
        game = game_of(asked.rules)
        game.fitted(asked.rules, game.seats[0])
        kept = (*others_than(asked.name), RuleSet(tidy_name(asked.name), asked.rules, asked.goal))
        if len(kept) > MOST_RULE_SETS:
            raise Refusal(f"at most {MOST_RULE_SETS} sets of rules are kept: forget one in Settings first")
        session.configure(rule_sets=kept)
        return {}

    @routes.post("/forget")
    @host_only
    def forget() -> ResponseReturnValue:
        session.configure(rule_sets=tuple(others_than(json_in(request, ForgetRulesRequest).name)))
        return {}

    return routes
