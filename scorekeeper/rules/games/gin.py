"""Gin and Oklahoma Gin: nothing is laid down until one of the two players knocks."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from scorekeeper.rules.cards import ACE, Card, written
from scorekeeper.rules.deal import Deal
from scorekeeper.rules.games import rule_words
from scorekeeper.rules.games.deadwood import Arrangement, Cards, deadwood_points, showdown
from scorekeeper.rules.games.options import PLAY, POINTS, Option, named, number
from scorekeeper.rules.games.protocol import Bonus, EndingWords, EndOfHandInputs, Game, GoalWhen
from scorekeeper.rules.goal import Goal, GoalKind
from scorekeeper.rules.house_rules import EmptyStock, GameName, HouseRules, NextDealer
from scorekeeper.rules.outcomes import Ending, Outcome, Role, ScoredGroup

HAND = 10
_MOST_DEADWOOD = 100
MOST_CARDS_ARRANGED = 13
"""A count with more is wrong anyway, and the time to arrange cards grows fast with their number."""
_USUAL = HouseRules(game=GameName.GIN, knock=10, empty_stock=EmptyStock.END_HAND)
_KNOCKING = EndingWords("knocks", "knocked", "Big gin", doubles=False)
_DEALERS: dict[str, str] = {
    NextDealer.ALTERNATE: "The other",
    NextDealer.WINNER: "The winner",
    NextDealer.LOSER: "The loser",
}


class Gin(Game):
    title = "Gin"
    summary = "Gin Rummy and Oklahoma Gin, for two: knock, or go gin."
    seats = range(2, 3)
    usual = _USUAL
    presets = {"The usual": _USUAL, "Oklahoma": replace(_USUAL, oklahoma=True)}  # noqa: RUF012
    options = (
        Option("oklahoma", PLAY, "Oklahoma: the upcard sets the most deadwood to knock with"),
        Option(
            "spades_double", PLAY, "A spade as the upcard doubles the hand", idle_with={"oklahoma": False}
        ),
        Option(
            "ace_up_needs_gin", PLAY, "An ace as the upcard allows only gin", idle_with={"oklahoma": False}
        ),
        number("knock", PLAY, "Most deadwood to knock with", oklahoma=True),
        Option("next_dealer", PLAY, "Who deals the next hand", named(_DEALERS)),
        number("undercut_bonus", POINTS, "Undercut bonus"),
        number("gin_bonus", POINTS, "Gin bonus"),
        number("big_gin_bonus", POINTS, "Big gin bonus"),
        number("game_bonus", POINTS, "Game bonus"),
        number("box_bonus", POINTS, "Box bonus, for each hand won"),
    )
    by_camera = True
    other_goals = (GoalWhen({"oklahoma": True}, Goal(GoalKind.TOTAL, 150)),)

    def target(self, players: int) -> int:
        return 100

    def fitted(self, rules: HouseRules, players: int) -> HouseRules:
        return Game.fitted(
            self, replace(rules, knock=_USUAL.knock) if rules.knock is None else rules, players
        )

    def end_of_hand(self, rules: HouseRules) -> EndOfHandInputs:
        return EndOfHandInputs(
            _KNOCKING,
            "Deadwood",
            0,
            _MOST_DEADWOOD,
            by_seat=True,
            everyone=True,
            upcard=rules.oklahoma,
            held_suits=True,
        )

    def outcome(self, deal: Deal) -> Outcome | None:
        """A number stands for a player's deadwood, and then their cards are not looked at."""
        if deal.winner is None:
            return None
        seats, numbers = (deal.winner, 1 - deal.winner), dict(deal.count.numbers)
        cards = [() if seat in numbers else _cards_of(deal, seat) for seat in seats]
        arranged = showdown(*(tuple(sorted(own))[:MOST_CARDS_ARRANGED] for own in cards))
        own, other = (numbers.get(seat, each.points) for seat, each in zip(seats, arranged, strict=True))
        big = deal.rummy and not own if deal.winner in numbers else len(cards[0]) == HAND + 1
        impossible = (*_wrong_counts(deal, cards), *_wrong_knock(deal, cards[0], own, big))
        doubts = impossible or tuple(_doubts(deal, cards, own))
        groups = (group for seat, each in zip(seats, arranged, strict=True) for group in _groups(seat, each))
        expected = None if deal.declared else sum(deal.held[seat] for seat in seats if seat not in numbers)
        so_far = Outcome(deal.winner, False, 0, expected, doubts, (), impossible, None, tuple(groups))
        if awaited := [
            seat for seat, held in zip(seats, cards, strict=True) if not (held or seat in numbers)
        ]:
            return replace(so_far, awaited=tuple(sorted(awaited)))
        return _scored(so_far, deal, own, other, big)

    def reminder(self, deal: Deal) -> str:
        if deal.rules.oklahoma and deal.upcard is None:
            return "The upcard sets the most deadwood to knock with."
        limit = knock_limit(deal)
        return f"Knock with deadwood of {limit} or less." if limit else "Only gin ends the hand."

    def bonuses(
        self, rules: HouseRules, winners: tuple[str, ...], scores: Mapping[str, tuple[int, ...]]
    ) -> Iterator[Bonus]:
        for name in winners if rules.game_bonus and len(winners) == 1 else ():
            if any(any(points) for other, points in scores.items() if other != name):
                yield Bonus(name, "game bonus", rules.game_bonus)
            else:
                yield Bonus(name, "shutout bonus", 2 * rules.game_bonus)
        for name, points in scores.items():
            if boxes := rules.box_bonus * sum(each > 0 for each in points):
                yield Bonus(name, "box bonus", boxes)

    def explained(self, rules: HouseRules, players: int) -> Iterator[tuple[str, str]]:
        yield from rule_words.pack_and_melds(rules, HAND)
        yield "A turn", "The player who did not deal may take the upcard. If they pass, the dealer may."
        yield "A turn", "Draw from the stock or take the top discard, then discard another card."
        yield "A turn", "Nothing is laid down until somebody knocks."
        yield (
            "A turn",
            "When two cards are left in the stock the hand is void, and the same dealer deals again.",
        )
        limit = "the value of the first upcard" if rules.oklahoma else rules.knock
        yield (
            "Knocking",
            "Deadwood is the cards in no meld. An ace counts 1, a court 10, and the rest their number.",
        )
        yield "Knocking", f"You may knock as you discard, with deadwood of at most {limit}."
        if rules.oklahoma and rules.ace_up_needs_gin:
            yield "Knocking", "If that upcard is an ace, only gin ends the hand."
        yield "Knocking", "The other player makes their own melds, and lays off on yours unless you have gin."
        yield "Scoring", "A knocker with less deadwood scores the difference."
        undercut = f"they score the difference and {rules.undercut_bonus} more"
        yield "Scoring", f"If the other player has as little or less, that is an undercut: {undercut}."
        yield "Scoring", f"Gin, with no deadwood, scores the other's deadwood and {rules.gin_bonus} more."
        yield "Scoring", f"Big gin, with all eleven cards in melds, scores it and {rules.big_gin_bonus} more."
        if rules.oklahoma and rules.spades_double:
            yield "Scoring", "If the first upcard is a spade, the hand scores double."
        yield (
            "Bonuses",
            f"The winner of the match adds {rules.game_bonus}, doubled if the other never scored.",
        )
        yield "Bonuses", f"Then each player adds {rules.box_bonus} for each hand that they won."


def knock_limit(deal: Deal) -> int:
    """Oklahoma falls back on the usual limit until its upcard is known."""
    if not (deal.rules.oklahoma and deal.upcard):
        return deal.rules.knock or 0
    return 0 if deal.upcard.rank == ACE and deal.rules.ace_up_needs_gin else deadwood_points(deal.upcard)


def _cards_of(deal: Deal, seat: int) -> Cards:
    """Cards that are nobody's belong to the one player who has given no number, if there is just one."""
    return deal.count.cards_of(seat) + (deal.count.cards_of(None) if deal.count.numbers else ())


def _scored(so_far: Outcome, deal: Deal, own: int, other: int, big: bool) -> Outcome:
    rules, winner = deal.rules, so_far.winner
    if own == 0:
        ending, bonus = (Ending.BIG_GIN, rules.big_gin_bonus) if big else (Ending.GIN, rules.gin_bonus)
        points, reckoning = other + bonus, f"{other} + {bonus} for {ending}"
    elif own < other:
        ending, points, reckoning = Ending.KNOCK, other - own, f"{other} less {own}"
    else:
        ending, winner, points = Ending.UNDERCUT, 1 - winner, own - other + rules.undercut_bonus
        reckoning = f"{own} less {other} + {rules.undercut_bonus} for the undercut"
    if rules.oklahoma and rules.spades_double and deal.upcard and deal.upcard.suit == "S":
        points, reckoning = 2 * points, f"({reckoning}) x 2 for a spade"
    return replace(so_far, winner=winner, subtotal=points, ending=ending, reckoning=reckoning)


def _wrong_counts(deal: Deal, cards: list[Cards]) -> Iterator[str]:
    numbers = dict(deal.count.numbers)
    if not numbers and (unowned := deal.count.cards_of(None)):
        yield f"{written(unowned)} is in neither hand yet: say whose"
    roles = (("knocker", (HAND, HAND + 1)), ("defender", (HAND,)))
    for (who, sizes), own, keyed in zip(roles, cards, _keyed(deal), strict=True):
        if not keyed and len(own) not in sizes:
            yield f"the {who} has {len(own)} of {HAND} cards in the count"


def _keyed(deal: Deal) -> tuple[bool, bool]:
    """Whether the knocker, and the defender, gave a number."""
    seats = [seat for seat, _ in deal.count.numbers]
    return deal.winner in seats, any(seat != deal.winner for seat in seats)


def _wrong_knock(deal: Deal, cards: Cards, deadwood: int, big: bool) -> Iterator[str]:
    if big and deadwood:
        yield f"the eleven cards leave deadwood of {deadwood}, so this is no big gin: leave out the discard"
    elif deadwood > knock_limit(deal) and len(cards) in (0, HAND):
        yield f"a knock takes deadwood of at most {knock_limit(deal)}, and the least deadwood is {deadwood}"


def _doubts(deal: Deal, cards: list[Cards], deadwood: int) -> Iterator[str]:
    always_allowed = 0 if deal.rules.ace_up_needs_gin else 1
    if (
        deal.rules.oklahoma
        and deal.upcard is None
        and (deadwood > always_allowed or deal.rules.spades_double)
    ):
        yield "the upcard is not known, and in Oklahoma the hand depends on it"
    if _keyed(deal) == (True, False) and deadwood:
        yield "the knocker's melds are not known, so nothing was laid off"
    if any(deal.count.cards_of(seat) for seat, _ in deal.count.numbers):
        yield "a player has both cards and a number, and only the number counts"
    if deal.declared or deal.winner is None:
        return
    taken: list[Card] = []
    for seat, own in zip((deal.winner, 1 - deal.winner), cards, strict=True):
        taken += [card for card in deal.known_held[seat] if own and card not in own]
    if taken:
        yield f"{written(sorted(taken))} was taken from the discards but is not in that player's hand"
    if buried := [card for card in deal.count.cards if card in deal.buried]:
        yield f"{written(buried)} is counted but should be in the discard pile"
    if cards[0] and len(cards[0]) != deal.held[deal.winner]:
        yield f"the knocker has {len(cards[0])} cards in the count, but should hold {deal.held[deal.winner]}"


def _groups(seat: int, arranged: Arrangement) -> Iterator[ScoredGroup]:
    yield from (ScoredGroup(seat, Role.MELD, cards, (0,) * len(cards)) for cards in arranged.melds)
    if laid_off := tuple(card for cards in arranged.lay_offs for card in cards):
        yield ScoredGroup(seat, Role.LAID_OFF, laid_off, (0,) * len(laid_off))
    if arranged.deadwood:
        yield ScoredGroup(
            seat, Role.DEADWOOD, arranged.deadwood, tuple(map(deadwood_points, arranged.deadwood))
        )
