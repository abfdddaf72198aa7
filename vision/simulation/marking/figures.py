"""The benchmark's sums, and how they are printed."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from vision.simulation.marking.grading import GradedHand, GradedMatch
from vision.simulation.truth import timed_turns

MOST_LISTED = 40
FEWEST_HANDS = 5
"""A trouble met in fewer hands than this has no rate worth printing."""

_LISTS = {"named": "Held cards named", "unexcused": "Sure and wrong", "wrong": "Wrong, with a warning"}


class Figures:
    def __init__(self) -> None:
        self.sums: Counter[str] = Counter()
        self._met: Counter[str] = Counter()
        self._failed: Counter[str] = Counter()
        self._listed: defaultdict[str, list[str]] = defaultdict(list)

    def add(self, seed: int, match: GradedMatch) -> None:
        self.sums.update(match.noise)
        for number, hand in enumerate(match.hands, 1):
            self._add_hand(f"{seed}/{number if hand.true else 'extra'}", hand)

    def _add_hand(self, name: str, hand: GradedHand) -> None:
        if hand.sure and not hand.exact:
            kind = "excused" if hand.count_misread else "unexcused"
            self.sums[kind] += 1
            self._listed[kind].append(name)
        elif not hand.exact:
            self._listed["wrong"].append(name)
        self.sums["turns said"] += len(timed_turns(hand.said.hand)) if hand.said else 0
        if hand.true is None:
            self.sums["extra"] += 1
            return
        self.sums.update(hands=1, exact=int(hand.exact), sure=int(hand.sure), questions=len(hand.questions))
        if hand.true.hand.outcome or hand.said:  # the turns of a void hand are not kept
            self.sums.update(turns=len(hand.true.turns), right=hand.turns_right)
        self.sums.update(void=int(hand.true.hand.outcome is None))
        self.sums.update(dict(zip(("fouls", "caught", "invented"), hand.fouls, strict=True)))
        self.sums.update(held=hand.held_legible, let_through=hand.held_let_through, named=hand.held_named)
        if hand.held_named:
            self._listed["named"].append(name)
        troubles = {name for _, name in hand.troubles} | {f"{hand.true.hand.seats} players"}
        self._met.update(troubles)
        self._failed.update(() if hand.exact else troubles)

    def lines(self) -> Iterator[str]:
        sums = self.sums
        others = sums["turns said"] - sums["right"]
        for label, value in {
            "Hands": f"{sums['hands']}, and {sums['extra']} more made up",
            "Void by the rules": sums["void"],
            "Exact": self._share("exact", "hands"),
            "Sure": self._share("sure", "hands"),
            "Sure and wrong, a counted card misread": sums["excused"],
            "Sure and wrong, otherwise": sums["unexcused"],
            "Questions a hand": f"{sums['questions'] / sums['hands']:.2f}",
            "Turns right": f"{self._share('right', 'turns')}, and {others} others",
            "Fouls caught": f"{self._share('caught', 'fouls')}, and {sums['invented']} others",
            "Held cards named": self._share("named", "held"),
            "Held cards taken for lying ones": self._share("let_through", "held"),
            "Discards unseen": self._share("unseen", "discards"),
            "Arm sides wrong or missing": self._share("misplaced", "arms"),
            "Cards doubtful": self._share("doubtful", "cards"),
            "Cards confidently misread": self._share("misread", "cards"),
        }.items():
            yield f"{label:<40}{value}"
        yield from self._by_trouble()
        for kind, title in _LISTS.items():
            if names := self._listed[kind]:
                more = f" and {len(names) - MOST_LISTED} more" if len(names) > MOST_LISTED else ""
                yield f"\n{title} (seed/hand): {' '.join(names[:MOST_LISTED])}{more}"

    def _share(self, part: str, whole: str) -> str:
        return f"{self.sums[part] / max(1, self.sums[whole]):.2%} ({self.sums[part]} of {self.sums[whole]})"

    def _by_trouble(self) -> Iterator[str]:
        rates = {
            name: n / self._met[name] for name, n in self._failed.items() if self._met[name] >= FEWEST_HANDS
        }
        if rates:
            yield "\nHands not exact, among those with each trouble:"
        cells = [
            f"{name:<20}{rates[name]:>4.0%} of {self._met[name]:<6}"
            for name in sorted(rates, key=lambda name: (-rates[name], name))
        ]
        yield from ("  " + "".join(cells[start : start + 3]).rstrip() for start in range(0, len(cells), 3))
