"""Indian 13-card Rummy: nothing is laid down until somebody shows, and a player may drop out of a hand."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from scorekeeper.rules.cards import ACE, Card, written
from scorekeeper.rules.count import Mark
from scorekeeper.rules.deal import Deal
from scorekeeper.rules.games import options, rule_words
from scorekeeper.rules.games.options import POINTS, number
from scorekeeper.rules.games.protocol import EndOfHandInputs, Game, GoalWhen, ShowVerdict
from scorekeeper.rules.games.shows import Show, cheapest_show
from scorekeeper.rules.goal import Goal, GoalKind
from scorekeeper.rules.house_rules import GameName, HouseRules, Scoring
from scorekeeper.rules.outcomes import (
    SOMEBODY_AWAITED,
    Ending,
    Outcome,
    Role,
    ScoredGroup,
    SeatVerdict,
    card_points,
)

HAND = 13

_USUAL = HouseRules(
    game=GameName.INDIAN,
    scoring=Scoring.PENALTY,
    decks=2,
    jokers=2,
    deal=HAND,
    ace_high_too=True,
    ace_points=10,
    wild_points=0,
    repeat_suits=False,
    buy_in_points=1,
)
_POOL_101 = replace(_USUAL, knockout=True)
_POOL_201 = replace(_POOL_101, first_drop=25, middle_drop=50)
_USUAL_HANDS = 6

_MARKS = Mark.SHOW, Mark.DROP, Mark.MIDDLE_DROP, Mark.WRONG_SHOW
_CUT_UNKNOWN = "the cut card is not known, and it decides which cards are wild"


class IndianRummy(Game):
    title = "Indian Rummy"
    summary = "Indian 13-card Rummy: show two runs, one of them pure, with every other card melded."
    seats = range(2, 7)
    usual = _USUAL
    presets = {"By hands": _USUAL, "Pool 101": _POOL_101, "Pool 201": _POOL_201}  # noqa: RUF012
    options = (
        replace(options.KNOCKOUT, label="A pool: whoever reaches the total is out", idle_with={}),
        options.BUY_IN,
        number("first_drop", POINTS, "A drop before a first turn costs"),
        number("middle_drop", POINTS, "A later drop costs"),
        number("cap", POINTS, "The most that a hand costs"),
        options.DECKS,
        options.JOKERS,
    )
    by_camera = False
    other_goals = (
        GoalWhen({"knockout": False}, Goal(GoalKind.HANDS, _USUAL_HANDS)),
        GoalWhen({"first_drop": _POOL_201.first_drop}, Goal(GoalKind.TOTAL, 201)),
    )

    def target(self, players: int) -> int:
        return 101

    def fewest_decks(self, players: int) -> int:
        return 2

    def end_of_hand(self, rules: HouseRules) -> EndOfHandInputs:
        return EndOfHandInputs(
            None,
            "Points for this hand",
            by_seat=True,
            everyone=True,
            scores_each=True,
            held_suits=True,
            cut=True,
            marks=_MARKS,
        )

    def meld_rules(self, deal: Deal) -> HouseRules:
        """If a joker is cut, aces are wild."""
        return replace(deal.rules, wild_rank=deal.upcard.rank or ACE) if deal.upcard else deal.rules

    def reminder(self, deal: Deal) -> str | None:
        rank = self.meld_rules(deal).wild_rank
        return f"Every {Card(rank, '').spoken} is wild." if rank else None

    def judged(self, deal: Deal, held: Sequence[Card]) -> ShowVerdict:
        priced = self._priced(deal, 0, held)
        words = priced.problem or priced.verdict.words
        if priced.verdict.points:
            words = f"not a valid show, and it costs {priced.verdict.points}: {words}"
        return ShowVerdict(priced.is_valid, words, priced.groups)

    def outcome(self, deal: Deal) -> Outcome | None:
        count, seats = deal.count, range(deal.seats)
        if deal.winner is None and not (count.seats_given or count.cards):
            return None
        shown = (each.seat for each in count.marks if each.mark is Mark.SHOW)
        shower = next(shown, None) if deal.winner is None else deal.winner
        staying = [seat for seat in seats if count.mark_of(seat) in (None, Mark.SHOW)]
        winner = staying[0] if shower is None and len(staying) == 1 else shower
        priced = {
            seat: each for seat in seats if (each := self._seat(deal, seat, seat == shower, seat == winner))
        }
        awaited = tuple(seat for seat in seats if seat not in priced)
        scores = tuple((priced[seat].verdict.points or 0) if seat in priced else 0 for seat in seats)
        impossible = [each.problem for each in priced.values() if each.problem]
        if unowned := count.cards_of(None):
            impossible.append(f"nobody is charged for {written(unowned)} yet: say whose")
        if winner is None and min(scores) > 0:
            impossible.append("nobody has shown: a hand ends with a valid show, or with one player left")
        problems = tuple(dict.fromkeys(impossible))
        return Outcome(
            scores.index(min(scores)) if winner is None else winner,
            False,
            sum(scores),
            None,
            (*problems, SOMEBODY_AWAITED) if awaited else problems,
            scores,
            problems,
            Ending.TIE if winner is None and scores.count(min(scores)) > 1 else None,
            tuple(group for each in priced.values() for group in each.groups),
            awaited=awaited,
            verdicts=tuple(each.verdict for each in priced.values() if each.verdict.words),
        )

    def explained(self, rules: HouseRules, players: int) -> Iterator[tuple[str, str]]:
        for heading, sentence in rule_words.pack_and_melds(rules, HAND):
            if heading != "Wild cards":
                yield heading, sentence
        yield "Melds", "A run is pure if no card in it is used as a wild one."
        yield (
            "Wild cards",
            "After the deal one card is cut. Every card of its rank is wild, as the jokers are.",
        )
        yield "Wild cards", "If a joker is cut, aces are wild. A card of the wild rank may stand for itself."
        yield "Wild cards", "Every meld needs a natural card. A spare wild card never spoils a show."
        yield "A turn", "Draw from the stock or take the top discard, then discard. Nothing is laid down."
        yield "A turn", "You may show with two runs, one of them pure, and every other card melded."
        drops = f"{rules.first_drop} before your first turn, and {rules.middle_drop} later"
        yield "A turn", f"You may drop out of a hand, which costs {drops}."
        yield "A turn", f"A wrong show costs {rules.cap}, and play goes on without that player."
        yield "Scoring", "Aces and courts count 10, other cards their number, and wild cards nothing."
        yield "Scoring", "A loser with two runs, one of them pure, is charged the cards in no meld."
        yield (
            "Scoring",
            "With no second run, every card outside the pure run is charged. With no pure run, all.",
        )
        yield "Scoring", f"A loser's cards are arranged to cost the least, and cost at most {rules.cap}."

    def _seat(self, deal: Deal, seat: int, shows: bool, wins: bool) -> "_Priced | None":
        """Price one seat's count. Returns None while that seat is awaited."""
        rules, held, mark = deal.rules, deal.count.cards_of(seat), deal.count.mark_of(seat)
        points = dict(deal.count.numbers).get(seat)
        if wins and not shows:
            return _Priced(SeatVerdict(seat, 0, "the last one left in the hand"))
        if mark in (Mark.DROP, Mark.MIDDLE_DROP, Mark.WRONG_SHOW):
            charges = {
                Mark.DROP: (rules.first_drop, "dropped before a first turn"),
                Mark.MIDDLE_DROP: (rules.middle_drop, "dropped later"),
                Mark.WRONG_SHOW: (rules.cap, "a wrong show"),
            }
            priced = _Priced(SeatVerdict(seat, *charges[mark]))
        elif points is not None:
            priced = _Priced(SeatVerdict(seat, min(points, rules.cap), _capped(points, rules)))
        elif held:
            priced = self._priced(deal, seat, held)
        else:
            return _Priced(SeatVerdict(seat, 0, "showed")) if shows else None
        if shows and not priced.problem and (priced.verdict.points or (held and not priced.is_valid)):
            problem = "the player who showed has no valid show: mend their cards, or mark a wrong show"
            verdict = replace(priced.verdict, words=f"not a valid show: {priced.verdict.words}")
            return replace(priced, verdict=verdict, problem=problem)
        return priced

    def _priced(self, deal: Deal, seat: int, held: Sequence[Card]) -> "_Priced":
        if len(held) != HAND:
            problem = f"a hand has {HAND} cards, not {len(held)}"
            return _Priced(SeatVerdict(seat, None, f"{len(held)} of {HAND} cards"), problem=problem)
        if deal.upcard is None:
            return _Priced(SeatVerdict(seat, None, "name the cut card first"), problem=_CUT_UNKNOWN)
        rules = self.meld_rules(deal)
        show = cheapest_show(tuple(sorted(held)), rules)
        reasons = (show.lacks or "not every card is melded", _capped(show.points, rules))
        words = "a valid show" if show.is_valid else "; ".join(filter(None, reasons))
        verdict = SeatVerdict(seat, min(show.points, rules.cap), words)
        return _Priced(verdict, tuple(_groups(seat, show, rules)), show.is_valid)


@dataclass(frozen=True)
class _Priced:
    verdict: SeatVerdict
    groups: tuple[ScoredGroup, ...] = ()
    is_valid: bool = False
    problem: str | None = None
    """Why no hand can end so."""


def _capped(points: int, rules: HouseRules) -> str:
    return f"{points}, capped at {rules.cap}" if points > rules.cap else ""


def _groups(seat: int, show: Show, rules: HouseRules) -> Iterator[ScoredGroup]:
    yield from (ScoredGroup(seat, role, cards, (0,) * len(cards)) for role, cards in show.melds)
    if show.loose:
        points = tuple(card_points(card, rules) for card in show.loose)
        yield ScoredGroup(seat, Role.DEADWOOD if show.points else Role.SPARE, show.loose, points)
