"""The games as the page offers them: who can play each, how, and by which rules."""

from typing import Any

from scorekeeper.rules.games.options import Option
from scorekeeper.rules.games.protocol import Game
from scorekeeper.storage.codec import encode, every_rule
from webui.storage.settings import RuleSet, modes_for


def game_view(game: Game) -> dict[str, Any]:
    return {
        "name": game.usual.game,
        "title": game.title,
        "summary": game.summary,
        "fewest_seats": game.seats[0],
        "most_seats": game.seats[-1],
        "ways": modes_for(game.usual),
        "targets": {players: game.target(players) for players in range(2, 9)},
        "other_goals": [{"rules": each.rules, "goal": encode(each.goal)} for each in game.other_goals],
        "fewest_decks": {players: game.fewest_decks(players) for players in game.seats},
        "usual": every_rule(game.usual),
        "presets": [{"name": name, "rules": every_rule(rules)} for name, rules in game.presets.items()],
        "options": [_option_view(option) for option in game.options],
    }


def rule_set_view(rule_set: RuleSet) -> dict[str, Any]:
    return {"name": rule_set.name, "rules": every_rule(rule_set.rules), "goal": encode(rule_set.goal)}


def _option_view(option: Option) -> dict[str, Any]:
    return {
        "key": option.key,
        "topic": option.topic,
        "label": option.label,
        "choices": [(choice.value, choice.label) for choice in option.choices],
        "span": option.span and (option.span[0], option.span[-1]),
        "idle_with": option.idle_with,
    }
