"""Basic Rummy: a hand ends when somebody goes out, and the cards that the others hold are counted."""

from collections.abc import Iterator

from scorekeeper.rules.count import Mark
from scorekeeper.rules.deal import Deal, cards_dealt
from scorekeeper.rules.games import options, rule_words
from scorekeeper.rules.games.cards_left import cards_left_scored
from scorekeeper.rules.games.protocol import MOST_POINTS_HELD, EndingWords, EndOfHandInputs, Game
from scorekeeper.rules.house_rules import BY_THE_BOOK, USUAL, EmptyStock, HouseRules, Scoring
from scorekeeper.rules.outcomes import Outcome

_GOING_OUT = EndingWords("goes out", "went out", "Rummy", doubles=True)
_ADDED_UP = "Points left in hand"
_MOST_PLAYERS_OF_ONE_DECK = 6
_EMPTY_STOCK = {
    EmptyStock.SHUFFLE: "the discards are shuffled into a new one",
    EmptyStock.TURN_OVER: "the discards are turned over, unshuffled, to make a new one",
    EmptyStock.END_HAND: "the hand is void, and the same dealer deals again",
}


class BasicRummy(Game):
    title = "Rummy"
    summary = "Basic Rummy: meld, lay off, and be the first to go out."
    seats = range(2, 9)
    usual = USUAL
    presets = {"The usual": USUAL, "By the book": BY_THE_BOOK}  # noqa: RUF012
    options = (
        options.SCORING,
        options.KNOCKOUT,
        options.BUY_IN,
        options.ACE_WORTH,
        options.VALUES,
        options.UNOPENED,
        *options.PACK,
        options.OPENING,
        *options.TURNS,
        options.ACE_HIGH,
        options.SWAP_WILDS,
        options.EMPTY_STOCK,
    )
    by_camera = True

    def target(self, players: int) -> int:
        return 100 if players == 2 else 250

    def fewest_decks(self, players: int) -> int:
        return 1 if players <= _MOST_PLAYERS_OF_ONE_DECK else 2

    def end_of_hand(self, rules: HouseRules) -> EndOfHandInputs:
        penalty = rules.scoring is Scoring.PENALTY
        dearest = max(10, rules.ace_points, rules.wild_points)
        most = MOST_POINTS_HELD if rules.plain_pack else max(MOST_POINTS_HELD, (rules.deal or 10) * dearest)
        flat = rules.unopened_points
        return EndOfHandInputs(
            _GOING_OUT,
            _ADDED_UP,
            highest=max(most, flat or 0),
            by_seat=penalty or flat is not None,
            scores_each=penalty,
            marks=() if flat is None else (Mark.NEVER_OPENED,),
        )

    def outcome(self, deal: Deal) -> Outcome | None:
        return cards_left_scored(deal, cards_dealt(deal.seats, deal.rules))

    def reminder(self, deal: Deal) -> str | None:
        return f"First melds must be worth {deal.rules.opening}." if deal.rules.opening else None

    def explained(self, rules: HouseRules, players: int) -> Iterator[tuple[str, str]]:
        yield from rule_words.pack_and_melds(rules, cards_dealt(players, rules))
        if rules.knockout and rules.deal is None:
            yield "The cards", "The deal goes by those still in: 10 for two, 7 for three or four, 6 for more."
        if rule_words.has_wilds(rules):
            swap = "In your turn you may swap a tabled wild card for the card that it stands for."
            yield "Wild cards", swap if rules.swap_wilds else "A wild card stays in its meld."
        melds = "any number of melds" if rules.many_melds_a_turn else "one meld"
        yield "A turn", "Draw from the stock, or take the top discard."
        yield "A turn", f"If you wish, lay {melds}, and lay off cards on anyone's melds."
        if rules.opening:
            worth = (
                f"a wild card as the card that it stands for, and an ace 1 if low, or else {rules.ace_points}"
            )
            yield "A turn", f"Your first melds, all laid in one turn, must be worth {rules.opening}."
            yield "A turn", f"For that, count {worth}."
        if rules.melds_come_first:
            yield "A turn", "You must have a meld of your own before you lay off."
        yield "A turn", "Discard one card, but not one that you have just taken from the pile."
        yield "A turn", f"When the stock runs out, {_EMPTY_STOCK[rules.empty_stock]}."
        discard = "with or without a discard" if rules.out_without_discard else "by discarding the last one"
        yield "Going out", f"The hand ends when a player is rid of all their cards, {discard}."
        if rules.many_melds_to_go_out and not rules.many_melds_a_turn:
            yield "Going out", "On that turn, any number of melds may be laid."
        if rules.discard_taken_card_to_go_out:
            yield "Going out", "A card just taken from the pile may be discarded, if it is the last."
        if rules.scoring is Scoring.PENALTY:
            yield "Scoring", "Each loser is charged the cards that they still hold."
        else:
            yield "Scoring", "Whoever goes out scores the cards that the others still hold."
        yield "Scoring", rule_words.card_values(rules)
        if rules.unopened_points is not None:
            yield "Scoring", f"A loser who never opened counts {rules.unopened_points}, whatever they hold."
        yield "Scoring", "Going out in one turn, with nothing laid before, is a rummy. It doubles the points."
