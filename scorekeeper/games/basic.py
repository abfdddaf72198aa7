"""Basic Rummy: a hand ends when somebody goes out, and the cards that the others hold are counted."""

from collections.abc import Iterator
from dataclasses import replace

from scorekeeper.cards import Card, lacking, written
from scorekeeper.deal import Deal, cards_dealt
from scorekeeper.games import options, rule_words
from scorekeeper.games.protocol import MOST_POINTS_HELD, Asks, EndingWords, Game
from scorekeeper.house_rules import BY_THE_BOOK, USUAL, EmptyStock, HouseRules, Scoring
from scorekeeper.outcomes import SOMEBODY_AWAITED, Outcome, card_points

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
        options.ACE_WORTH,
        *options.PACK,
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

    def asks(self, rules: HouseRules) -> Asks:
        penalty = rules.scoring is Scoring.PENALTY
        dearest = max(10, rules.ace_points, rules.wild_points)
        most = MOST_POINTS_HELD if rules.plain_pack else max(MOST_POINTS_HELD, (rules.deal or 10) * dearest)
        return Asks(_GOING_OUT, _ADDED_UP, highest=most, by_seat=penalty, scores_each=penalty)

    def outcome(self, deal: Deal) -> Outcome | None:
        if deal.winner is None:
            return None
        cards, numbers = deal.count.cards, dict(deal.count.numbers)
        subtotal = sum(card_points(card, deal.rules) for card in cards) + sum(numbers.values())
        showing = [seat for seat in range(deal.seats) if seat != deal.winner and seat not in numbers]
        expected = None if deal.declared else sum(deal.held[seat] for seat in showing)
        awaited = _awaited(deal, showing, expected)
        doubts = (*_doubts(deal, showing, expected, awaited),)
        pooled = Outcome(deal.winner, deal.rummy, subtotal, expected, doubts, awaited=awaited)
        return _charged(deal, pooled, showing) if deal.rules.scoring is Scoring.PENALTY else pooled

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
        if rules.meld_before_laying_off:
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
        yield "Scoring", "Going out in one turn, with nothing laid before, is a rummy. It doubles the points."


def _awaited(deal: Deal, showing: list[int], expected: int | None) -> tuple[int, ...]:
    """Cards that have no owner may be anybody's, and a count that is whole lacks nobody's."""
    count = deal.count
    if expected is not None and len(count.cards) >= expected:
        return ()
    empty = tuple(seat for seat in showing if seat not in count.seats_given)
    unowned = len(count.cards_of(None) + count.cards_of(deal.winner))
    return () if unowned >= len(empty) else empty


def _doubts(deal: Deal, showing: list[int], expected: int | None, awaited: tuple[int, ...]) -> Iterator[str]:
    cards = deal.count.cards
    if expected is None:
        if awaited:
            yield SOMEBODY_AWAITED
        elif len(cards) > cards_dealt(deal.seats, deal.rules) * len(showing):
            yield "more cards are counted than the losers can hold"
        elif deal.count.numbers and deal.count.cards_of(None):
            yield "some cards have no owner: check that they are not in somebody's number too"
        return
    if len(cards) < expected:
        yield f"{len(cards)} of {expected} cards seen"
    elif len(cards) > expected:
        yield f"{len(cards)} cards counted, but the losers should hold {expected}"
    elif missing := lacking((card for seat in showing for card in deal.known_held[seat]), cards):
        yield f"{written(missing)} was taken from the discards but is not in the count"
    if buried := [card for card in cards if card in deal.all_buried]:
        yield f"{written(buried)} is counted but should be in the discard pile"


def _charged(deal: Deal, pooled: Outcome, showing: list[int]) -> Outcome:
    """Each loser pays for their own cards. If only one loser shows cards, they are all theirs."""
    held: dict[int | None, list[Card]] = {seat: [] for seat in (*range(deal.seats), None)}
    for card, seat in deal.count.owned:
        unsaid = seat is None or seat == deal.winner
        held[(showing[0] if len(showing) == 1 else None) if unsaid else seat].append(card)
    numbers, double = dict(deal.count.numbers), 2 if deal.rummy else 1
    scores = tuple(
        double * (sum(card_points(card, deal.rules) for card in held[seat]) + numbers.get(seat, 0))
        for seat in range(deal.seats)
    )
    impossible = (f"nobody is charged for {written(held[None])} yet: say whose",) if held[None] else ()
    warnings = (*pooled.warnings, *impossible) or tuple(_doubts_about_seats(deal, held, showing))
    awaited = pooled.awaited if impossible else tuple(seat for seat in showing if not held[seat])
    return replace(pooled, scores=scores, impossible=impossible, warnings=warnings, awaited=awaited)


def _doubts_about_seats(deal: Deal, held: dict[int | None, list[Card]], showing: list[int]) -> Iterator[str]:
    if any(held[seat] for seat, _ in deal.count.numbers):
        yield "a loser has both cards and a number, and is charged for both"
    elif not all(held[seat] for seat in showing):
        yield SOMEBODY_AWAITED
    elif deal.declared:
        return
    elif any(len(held[seat]) != deal.held[seat] for seat in showing):
        yield "a loser has more cards in the count than they should hold: check whose each is"
    elif taken := sorted(card for seat in showing for card in lacking(deal.known_held[seat], held[seat])):
        yield f"{written(taken)} was taken from the discards by another player than it is charged to"
