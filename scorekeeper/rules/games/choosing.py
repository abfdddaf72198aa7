"""A game's rules from words such as "romme" and "jokers=2"."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from scorekeeper.rules.games import GAMES, game_of
from scorekeeper.rules.games.protocol import Game
from scorekeeper.rules.house_rules import HouseRules
from scorekeeper.rules.refusal import Refusal, quoted


def chosen_rules(
    game: Game | None, words: Iterable[str], players: int | None = None, preset: str | None = None
) -> HouseRules:
    """The rules of a game or a preset for so many players, with each KEY=VALUE. With neither, basic Rummy's.

    Raises `Refusal`, with the choices.
    """
    start = _starting_rules(game, preset)
    game = game_of(start)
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
        return replace(start, **chosen)
    usual, fewest = game.fitted(start, players), game.fewest_decks(players)
    if chosen.get("decks", fewest) < fewest:
        raise Refusal(f"{players} players need at least {fewest} decks")
    return game.fitted(replace(usual, **chosen), players)


def _starting_rules(game: Game | None, preset: str | None) -> HouseRules:
    """A game that is built on another, as Kalooki is on basic Rummy, is one of that game's presets too."""
    if preset is None:
        return game.usual if game else HouseRules()
    presets: dict[str, HouseRules] = {}
    for each in GAMES.values():
        for title, rules in each.presets.items() if game is None or isinstance(each, type(game)) else ():
            presets.setdefault(_as_typed(title), rules)
    if _as_typed(preset) not in presets:
        of_game = f" of {game.title}" if game else ""
        raise Refusal(f"{quoted(preset)} is no preset{of_game}: choose from {', '.join(presets)}")
    return presets[_as_typed(preset)]


def _as_typed(title: str) -> str:
    """For example "pool-101"."""
    unaccented = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode()
    return "-".join(re.findall("[a-z]+|[0-9]+", unaccented.lower()))
