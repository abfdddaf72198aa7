"""Contract Rummy: each hand has its own contract, and the losers are charged the cards that they hold."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from scorekeeper.rules.cards import Card, written
from scorekeeper.rules.contracts import RUN_SIZE, SET_SIZE, Contract
from scorekeeper.rules.deal import Deal
from scorekeeper.rules.games import options, rule_words
from scorekeeper.rules.games.cards_left import cards_left_scored
from scorekeeper.rules.games.protocol import EndingWords, EndOfHandInputs, Game
from scorekeeper.rules.house_rules import GameName, HouseRules, Scoring
from scorekeeper.rules.outcomes import Outcome
from scorekeeper.rules.readings import readings

_SEVEN_HANDS = ((10, 2, 0), (10, 1, 1), (10, 0, 2), (10, 3, 0), (12, 2, 1), (12, 1, 2), (12, 0, 3))
_USUAL = HouseRules(
    game=GameName.CONTRACT,
    scoring=Scoring.PENALTY,
    decks=2,
    jokers=1,
    ace_high_too=True,
    ace_points=15,
    contracts=tuple(Contract(*hand) for hand in _SEVEN_HANDS),
)
_GOING_OUT = EndingWords("goes out", "went out", "", doubles=False)
_MOST_PLAYERS_OF_TWO_DECKS = 4
_MOST_POINTS_HELD = 1000
"""Many tables let a player buy discards out of turn, so a hand can grow well past its deal."""


class ContractRummy(Game):
    title = "Contract Rummy"
    summary = "Contract Rummy: each hand asks for other sets and runs. Edit them for Liverpool or Shanghai."
    seats = range(3, 9)
    usual = _USUAL
    presets = {"The usual": _USUAL}  # noqa: RUF012
    options = (
        options.ContractList("contracts", "The hands", "The contracts", ()),
        options.ACE_WORTH,
        options.VALUES,
        *options.MAKE_UP,
        options.ACE_HIGH,
    )
    by_camera = False

    def target(self, players: int) -> int:
        return 500

    def fewest_decks(self, players: int) -> int:
        return 2 if players <= _MOST_PLAYERS_OF_TWO_DECKS else 3

    def deal_size(self, rules: HouseRules, players: int) -> int:
        """The largest of the match."""
        return max(contract.deal for contract in rules.contracts)

    def contract(self, rules: HouseRules, hands_played: int) -> Contract:
        """A match that outlasts the list, as after a tie, starts it again."""
        return rules.contracts[hands_played % len(rules.contracts)]

    def end_of_hand(self, rules: HouseRules) -> EndOfHandInputs:
        number = "Points left in hand"
        return EndOfHandInputs(_GOING_OUT, number, highest=_MOST_POINTS_HELD, by_seat=True, scores_each=True)

    def outcome(self, deal: Deal) -> Outcome | None:
        return cards_left_scored(replace(deal, rummy=False), None)

    def explained(self, rules: HouseRules, players: int) -> Iterator[tuple[str, str]]:
        yield "The hands", "Your first melds, all laid in one turn, must be exactly the hand's contract."
        for number, contract in enumerate(rules.contracts, 1):
            yield "The hands", f"Hand {number} deals {contract.deal} cards, for {contract}."
        yield from rule_words.pack_and_melds(rules, None, RUN_SIZE)
        yield "A turn", "Draw from the stock, or take the top discard. Then discard one card."
        yield "A turn", "Once your contract is down, you may lay off cards on anyone's melds."
        yield (
            "Scoring",
            "When a player is rid of all their cards, the others are charged those that they hold.",
        )
        yield "Scoring", rule_words.card_values(rules)


def contract_problem(melds: Sequence[tuple[Card, ...]], contract: Contract, rules: HouseRules) -> str | None:
    """Why these melds, each of them legal, are not the contract; None if they are."""
    for cards in melds:
        sizes = {RUN_SIZE if reading.suit else SET_SIZE for reading in readings(cards, rules)}
        if len(cards) not in sizes:
            return f"{written(cards)} is neither a set of three nor a run of four"
    sets = sum(len(cards) == SET_SIZE for cards in melds)
    return None if (sets, len(melds) - sets) == (contract.sets, contract.runs) else f"it is {contract}"
