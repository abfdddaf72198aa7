"""A game's rules from words such as "jokers=2"."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from scorekeeper.games import Game
from scorekeeper.house_rules import HouseRules
from scorekeeper.refusal import Refusal


def chosen_rules(game: Game, words: Iterable[str], players: int | None = None) -> HouseRules:
    """The game's usual rules for so many players, with each KEY=VALUE. Raises `Refusal`, with the choices."""
    options = {option.key: option for option in game.options}
    chosen: dict[str, Any] = {}
    for word in words:
        text, equals, value = word.partition("=")
        key = text.strip().lower().replace("-", "_")
        if key not in options:
            raise Refusal(f"{text[:40]!r} is no rule of {game.title}: choose from {', '.join(options)}")
        if not equals:
            raise Refusal(f"write {key}=VALUE, and choose the value from {options[key].words}")
        chosen[key] = options[key].value_of(value)
    if players is None:
        return replace(game.usual, **chosen)
    usual = game.fitted(game.usual, players)
    if chosen.get("decks", usual.decks) < usual.decks:
        raise Refusal(f"{players} players need at least {usual.decks} decks")
    return game.fitted(replace(usual, **chosen), players)
