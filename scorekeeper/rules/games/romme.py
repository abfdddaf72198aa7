"""Rommé and Kalooki: basic Rummy with two decks, jokers and a minimum for a player's first melds."""

from dataclasses import replace

from scorekeeper.rules.games.basic import BasicRummy
from scorekeeper.rules.house_rules import GameName, HouseRules, Scoring

_ROMME = HouseRules(
    game=GameName.ROMME,
    decks=2,
    jokers=6,
    deal=13,
    scoring=Scoring.PENALTY,
    opening=40,
    ace_high_too=True,
    ace_points=11,
    wild_points=20,
    repeat_suits=False,
    many_melds_a_turn=True,
)
_KALOOKI = replace(_ROMME, game=GameName.KALOOKI, jokers=4, opening=51, wild_points=25)


class Romme(BasicRummy):
    title = "Rommé"
    summary = "Rommé: two decks and six jokers, 13 cards each, and first melds worth 40."
    usual = _ROMME
    presets = {title: _ROMME}  # noqa: RUF012

    def target(self, players: int) -> int:
        """A loser who never opened is charged about 100, so basic Rummy's totals would be over at once."""
        return 500


class Kalooki(Romme):
    title = "Kalooki"
    summary = "Kalooki: two decks and four jokers, 13 cards each, and first melds worth 51."
    usual = _KALOOKI
    presets = {title: _KALOOKI}  # noqa: RUF012
