"""Simulated matches through the real server and store, with and without interruptions by truthful players.

`python -m tests.benchmarks.interruptions` is the benchmark. docs/internals/figures.md has the method.
"""

import argparse
import math
import tempfile
from collections import Counter
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from random import Random

from scorekeeper.rules.cards import parse_card
from tests.scorekeeper.game_records import NAMES
from tests.webui.evening import move_on
from tests.webui.lockstep import Lockstep
from tests.webui.photographed import as_shown
from vision.simulation.marking.answering import Onlooker
from vision.simulation.marking.grading import score
from vision.simulation.sensing.simulated_camera import SimulatedCamera
from vision.simulation.staging.staged_match import stage_match
from vision.simulation.troubles import CLOSE, USUAL
from vision.tracking.report import Choice, Question

HANDS_A_MATCH = 2
KINDS = "kill", "loss", "undo_and_redo", "undo", "correction", "end_the_hand", "tapped_count"
_LOOK_SECONDS, _STUCK_SECONDS = 1.0, 12.0


@dataclass(frozen=True)
class Interruption:
    at: float
    kind: str
    seconds: float


@dataclass(frozen=True)
class Marked:
    exact: bool
    sure: bool
    warned: bool
    misread: bool
    """A counted card was plainly read as another, which nothing but a look at the count can catch."""
    interruptions: tuple[Interruption, ...]
    result: object


def interruptions_of(true, dice, kinds):
    """One to three for a hand, at any time from its deal to its sweeping up."""
    out, counted = true.turns[-1][0], true.hand.entries[-1].at_seconds
    for kind in dice.choices(kinds, k=dice.randint(1, 3)):
        at = dice.uniform(true.start_seconds, true.end_seconds)
        if kind == "end_the_hand":
            at = dice.uniform(out - 3, out + 1)
        elif kind == "tapped_count":
            at = dice.uniform(out + 1, counted)
        yield Interruption(at, kind, dice.uniform(1, 30) if kind == "loss" else dice.uniform(0, 8))


class Players:
    """They answer truthfully, and bank a hand that the page is stuck on. Else they tap only as planned."""

    def __init__(self, server, match, onlooker, plan, dice):
        self.server, self.match, self.onlooker, self.dice = server, match, onlooker, dice
        self.plan = sorted(plan, key=lambda each: each.at)
        self.keys = {}
        """The key of the page's hand while each true hand's count lay on the table."""
        self.now = self.blind_until = self.down_until = self.looked_at = 0.0
        self.redo_at, self.redos, self.passed = math.inf, 0, set()

    def live_through(self, seen):
        self.now = seen.seconds
        self.true = next(
            hand for hand in self.match.hands if self.now < hand.end_seconds or hand is self.match.hands[-1]
        )
        if self.now < self.down_until:
            return
        if self.now < self.blind_until:
            self.server.lose_camera()
        else:
            self.server.show(seen)
        if self.now >= self.redo_at:
            self.redo()
        while self.plan and self.plan[0].at <= self.now and self.now >= self.down_until:
            planned = self.plan.pop(0)
            if not self.redos or planned.kind in ("kill", "loss"):
                getattr(self, planned.kind)(planned)
        if self.now >= self.looked_at + _LOOK_SECONDS and not self.redos:
            self.looked_at = self.now
            self.look()

    def tap(self, kind, **fields):
        screen = self.server.screen
        asked = move_on(screen.get("state"), kind, **fields)
        status = screen.client.post("/api/act", json=asked).status_code
        assert status in (200, 400)
        return status == 200

    def look(self):
        true, hand = self.true, self.server.match.hand
        counted = true.hand.entries[-1].at_seconds
        playing = self.now > true.hand.entries[0].at_seconds + _STUCK_SECONDS
        earlier = {key for start, key in self.keys.items() if start < true.start_seconds}
        if playing and hand.key in earlier and hand.under_way:
            self.tap("bank" if hand.outcome else "redeal")
        elif self.now > true.turns[-1][0] - 3 and true.start_seconds not in self.keys:
            self.keys[true.start_seconds] = hand.key
        if self.now < self.blind_until and self.now > counted - _LOOK_SECONDS:
            self.tapped_count()  # the page says that it is not watching
        elif self.server.room.session.state.overlay.question:
            self.answer(self.server.screen.page["hand"]["question"])

    def answer(self, asked):
        if asked is None or asked["key"] in self.passed:
            return
        kind, _, about = asked["key"].partition(":")
        choices = tuple(Choice(choice["key"]) for choice in asked["choices"])
        if kind == "again":
            choice = None  # left to the camera, which is the harder case
        elif kind == "add":
            key = self.server.match.hand.key
            true = next((h for h in self.match.hands if self.keys.get(h.start_seconds) == key), self.true)
            counted = set(map(parse_card, about.split())) <= set(true.hand.deal.count.cards)
            choice = "add" if counted else "leave"
        else:
            key = f"who:{asked['card'] or ''}:{self.now}" if kind == "who" else asked["key"]
            report, card = self.server.camera.report, asked["card"] and parse_card(asked["card"])
            choice = self.onlooker.answer(Question(key, "", choices, card), report and report.asked_about)
        if choice is None:
            self.passed.add(asked["key"])
        else:
            self.tap("answer", question=asked["key"], choice=choice)

    def kill(self, planned):
        self.server.kill_and_restart()
        self.down_until = self.now + planned.seconds

    def loss(self, planned):
        self.blind_until = max(self.blind_until, self.now + planned.seconds)

    def undo_and_redo(self, planned):
        self.redos = sum(self.tap("undone") for _ in range(self.dice.randint(1, 3)))
        self.redo_at = self.now + planned.seconds

    def redo(self):
        for _ in range(self.redos):
            self.tap("redone")
        self.redo_at, self.redos = math.inf, 0

    def undo(self, _):
        """Of a true turn, whose cards stay where they are."""
        if (self.server.screen.page["undo"] or "").endswith("turn"):
            self.tap("undone")

    def correction(self, _):
        """One turn is made what it truly was, or where it was right, is given its true draw."""
        true = {turn.discard: turn for at, turn in self.true.turns if at < self.now and turn.discard}
        timeline = [each["event"] for each in self.server.screen.page["hand"]["timeline"]]
        known = [n for n, event in enumerate(timeline) if parse_card_or_none(event.get("discard")) in true]
        if known:
            position = self.dice.choice(known)
            was = timeline[position]
            turn = true[parse_card(was["discard"])]
            melds = [[str(card) for card in meld] for meld in turn.melds]
            event = was | {"seat": turn.seat, "drew": turn.drew.value, "melds": melds}
            self.tap("rewrite", position=position, was=was, event=event)

    def end_the_hand(self, _=None):
        """The double is put right only if the page shows it wrongly."""
        winner, rummy, _ = score(self.true.hand)
        if self.server.match.hand.key in (
            key for at, key in self.keys.items() if at < self.true.start_seconds
        ):
            self.tap("bank" if self.server.match.hand.outcome else "redeal")
        self.keys.setdefault(self.true.start_seconds, self.server.match.hand.key)
        if (score(self.server.match.hand) or (None,))[0] != winner:
            self.tap("go_out", winner=winner)
        if score(self.server.match.hand)[1] != rummy or self.server.match.hand.double_is_open:
            self.tap("go_out", winner=winner, rummy=rummy)

    def tapped_count(self, _=None):
        if self.keys.get(self.true.start_seconds, self.server.match.hand.key) != self.server.match.hand.key:
            return
        self.end_the_hand()
        true, outcome = (
            set(map(str, self.true.hand.deal.count.cards)),
            self.server.screen.page["hand"]["outcome"],
        )
        shown = {each["card"] for each in outcome["cards"]}
        for card in sorted(shown - true):
            self.tap(
                "name_card", shown=as_shown(self.server.screen.page["hand"]["outcome"], card), really=None
            )
        if true - shown and not self.tap("add_cards", cards=sorted(true - shown)):
            for card in sorted(true - shown):
                # The record has one of them in a meld, so that one is tapped by its rank alone.
                self.tap("add_cards", cards=[card]) or self.tap("add_cards", cards=[card[:-1]])


def parse_card_or_none(code):
    return code and parse_card(code)


def played(match, camera, observations, plan):
    onlooker = Onlooker(match, camera)
    with tempfile.TemporaryDirectory() as scratch, closing(Lockstep(Path(scratch))) as server:
        server.start(NAMES[: match.seats], match.dealer)
        players = Players(server, match, onlooker, plan, Random(match.seed))
        for seen in onlooker.watching(observations):
            players.live_through(seen)
        players.redo()
        last = server.match
    results = {row.hand.key: (row.hand, row.result) for row in last.sheet} | {
        last.hand.key: (last.hand, last.result)
    }
    for true in match.hands:
        hand, result = results.get(players.keys.get(true.start_seconds), (None, None))
        yield Marked(
            exact=bool(result and result.winner and score(hand) == score(true.hand)),
            sure=bool(result and result.winner and not result.warnings),
            warned=bool(result and result.warnings),
            misread=any(piece in camera.misreader.misread for piece in true.counted),
            interruptions=tuple(each for each in plan if true.start_seconds <= each.at < true.end_seconds),
            result=(hand, result),
        )


def match_and_plan(seed, chances, kinds=KINDS, hands=HANDS_A_MATCH):
    """The seed also sets the number of players, from 2 to 6."""
    match, dice = stage_match(seed, 2 + seed % 5, hands, chances), Random(f"interruptions {seed}")
    return match, [each for true in match.hands for each in interruptions_of(true, dice, kinds)]


def marked(match, plan):
    camera = SimulatedCamera(match)
    return list(played(match, camera, camera.observations(), plan))


def tally(seed, chances, kinds):
    """One match, which is also played undisturbed if a hand comes out wrong. Those hands are printed."""
    match, plan = match_and_plan(seed, chances, kinds)
    hands, sums = marked(match, plan), Counter()
    undisturbed = hands if all(hand.exact for hand in hands) else marked(match, [])
    for number, (calm, hand) in enumerate(zip(undisturbed, hands, strict=True), 1):
        marks = {
            "hands": 1,
            "interruptions": len(hand.interruptions),
            "exact": hand.exact,
            "sure": hand.sure,
            "wrong, but exact undisturbed": calm.exact and not hand.exact,
            "sure and wrong": hand.sure and not hand.exact,
            "of those, misread": hand.sure and not hand.exact and hand.misread,
            "no score and no warning": not (hand.exact or hand.sure or hand.warned),
        }
        sums.update({name: int(mark) for name, mark in marks.items()})
        if not hand.exact:
            after = ", ".join(f"{each.kind} at {each.at:.0f} s" for each in hand.interruptions)
            how = "sure" if hand.sure else "warned" if hand.warned else "unscored"
            without = "exact" if calm.exact else "wrong"
            print(
                f"seed {seed}, hand {number}: wrong ({how}) after {after}; {without} undisturbed", flush=True
            )
    return sums


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks.interruptions", description=__doc__)
    parser.add_argument("--hands", type=int, default=300, help="(default: 300)")
    parser.add_argument("--seed", type=int, default=200_000, help="of the first match")
    parser.add_argument("--close", action="store_true", help="no players or held fans are in view")
    parser.add_argument("--only", type=lambda text: text.split(","), default=KINDS, help=", ".join(KINDS))
    arguments, sums = parser.parse_args(), Counter()
    with suppress(KeyboardInterrupt):  # the matches so far are still summed
        for seed in range(arguments.seed, arguments.seed + math.ceil(arguments.hands / HANDS_A_MATCH)):
            sums.update(tally(seed, CLOSE if arguments.close else USUAL, arguments.only))
    for name, number in sums.items():
        print(f"{name:<28} {number:>5}")


if __name__ == "__main__":
    main()
