"""Each search that a user's input reaches outside the tracker, at its usual size and at ten times that.

Every case runs in a process of its own, under a cap on memory and on processor time. Linux only.
"""

import argparse
import json
import multiprocessing
import random
import resource
import sys
import tempfile
import time
from contextlib import closing, suppress
from dataclasses import replace
from datetime import UTC, datetime
from itertools import cycle, islice
from pathlib import Path
from types import SimpleNamespace

import numpy as np

from models.cards.labels import RANKS
from models.cards.teaching import Teaching
from rummycam.cli import main as rummycam
from scorekeeper.match.changes import Banked, Began, Handicapped
from scorekeeper.match.history import SavedMatch
from scorekeeper.match.log import folded
from scorekeeper.match.match import Match, Result
from scorekeeper.rules.cards import parse_card
from scorekeeper.rules.games.deadwood import showdown
from scorekeeper.rules.games.gin import MOST_CARDS_ARRANGED
from scorekeeper.rules.goal import HIGHEST_GOAL, Goal, GoalKind
from scorekeeper.rules.house_rules import USUAL
from scorekeeper.rules.laid_meld import Meld
from scorekeeper.storage.codec import BadData, parse_json
from scorekeeper.storage.exchange import as_json, matches_in_json
from scorekeeper.storage.store import Store
from tests.vision.laid_rows import laid_in_rows
from vision.photos.groups import piles_of

MOST_SECONDS, MOST_BYTES = 30, 2_000_000_000

BY_SUIT = [f"{rank}{suit}" for suit in "CDHS" for rank in RANKS]
BY_RANK = [f"{rank}{suit}" for rank in RANKS for suit in "CDHS"]
WILD = replace(USUAL, decks=3, jokers=8, wild_rank=2)
WILD_FLAGS = ["--rule", "decks=3", "--rule", "jokers=8"]


def first(number, names):
    return list(islice(cycle(names), number))


def photo_of(names, cards_a_row, rules=USUAL):
    """One card is out of place, so that no way of parting the pile succeeds."""

    def case(size):
        cards = first(size, names)
        piles_of(laid_in_rows([*cards[:-2], "7D", cards[-1]], cards_a_row or size), rules)

    return case


def meld_with_wild_cards(size):
    cards = tuple(parse_card(name) for name in first(size, ["5H", "JK", "2H", "7H", "2C"]))
    Meld.laid(0, cards, WILD, unordered=True).takes(WILD)


def gin_hands(size):
    """The densest hands that there are. Gin arranges only so many cards of each."""
    cards, half = [parse_card(name) for name in BY_RANK], min(size, MOST_CARDS_ARRANGED)
    showdown((*cards[: half - 1], cards[-1]), tuple(cards[half - 1 : 2 * half - 1]))


def lay_offs_in_500(size):
    """Each suit has one meld, and the rest are laid off in the worst order. Three decks are the most."""
    suits = first(min(size // 13, 12), "CDHS")
    melds = [f"A{suit} 2{suit} 3{suit}" for suit in suits]
    lay_offs = [f"{rank}{suit}" for rank in RANKS[:2:-1] for suit in suits]
    hands = f"A={'; '.join(melds)} /", f"B={'; '.join(lay_offs)} /"
    assert rummycam(["score", "--game", "500", *WILD_FLAGS, *hands]) == 0


def typed_cards(size):
    rummycam(["check", *WILD_FLAGS, *first(size, BY_SUIT)])


def match_of(hands, id="0" * 8):
    start = Match.new(id, datetime.now(UTC), ["A", "B"], 0, Goal(GoalKind.HANDS, HIGHEST_GOAL), USUAL)
    return [Began(start), *(Banked(Result("AB"[n % 2], False, 1 + n % 50)) for n in range(hands))]


def import_of_a_parted_match(size):
    """With no history in the file, every earlier state of the stored match is compared with it."""
    changes = match_of(size)
    other = folded([*changes[:-1], Banked(Result("A", False, 99))]).match
    changes += [Handicapped("A", n % 7) for n in range(size)]
    with tempfile.TemporaryDirectory() as scratch, closing(Store(Path(scratch) / "matches.sqlite")) as store:
        store.write([(changes, SavedMatch(folded(changes).match, datetime.now(UTC)))])
        assert store.take_in(
            list(matches_in_json(as_json([SavedMatch(other, datetime.now(UTC))]).encode()))
        ).parted


def import_of_many_matches(size):
    saved = [SavedMatch(folded(match_of(10, f"{n:08x}")).match, datetime.now(UTC)) for n in range(size)]
    with tempfile.TemporaryDirectory() as scratch, closing(Store(Path(scratch) / "matches.sqlite")) as store:
        assert store.take_in(list(matches_in_json(as_json(saved).encode()))).added == size


def nested_json(size):
    with suppress(BadData):
        parse_json("[" * size + json.dumps(list(range(size))) + "]" * size)


def lesson(size):
    dice = np.random.default_rng(0)
    names = random.Random(0).sample(first(size, BY_SUIT), size)
    cards = [
        replace(card, features=dice.random((2, 128)), crops=dice.integers(0, 255, (2, 48, 40, 3), np.uint8))
        for card in laid_in_rows(names, 26)
    ]
    reader = SimpleNamespace(deck=None, read=lambda _: cards)
    teaching = Teaching(reader)
    teaching.add_view(np.zeros((1500, 1000, 3), np.uint8))
    Teaching(reader, teaching.to_bytes()).questions()


CASES = {
    "A photo of one row in order, in cards": (photo_of(BY_SUIT, None), 52),
    "A photo of rows by suit, in cards": (photo_of(BY_SUIT, 13), 52),
    "A photo of rows by rank, in cards": (photo_of(BY_RANK, 4), 52),
    "A photo of rows with wild cards, in cards": (photo_of(BY_SUIT, 13, WILD), 52),
    "A meld with wild cards, in cards": (meld_with_wild_cards, 7),
    "Two hands of Gin, in cards each": (gin_hands, 10),
    "A table of 500 Rummy, in cards": (lay_offs_in_500, 21),
    "Typed cards": (typed_cards, 13),
    "Importing a match that has parted, in hands": (import_of_a_parted_match, 30),
    "Importing, in matches": (import_of_many_matches, 100),
    "Nested JSON, in levels": (nested_json, 10),
    "A lesson, in cards": (lesson, 52),
}


def capped(name, size, pipe):
    used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (used + MOST_BYTES,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS,) * 2)
    with tempfile.TemporaryFile("w") as sys.stdout:
        began = time.process_time()
        CASES[name][0](size)
        pipe.send((time.process_time() - began, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000))
    sys.stdout = sys.__stdout__


def measured(name, size):
    """Seconds and peak megabytes, or None if the case failed or met a cap."""
    here, there = multiprocessing.Pipe()
    process = multiprocessing.get_context("fork").Process(target=capped, args=(name, size, there))
    process.start()
    process.join()
    return here.recv() if here.poll() else None


def main():
    argparse.ArgumentParser(prog="python -m tests.benchmarks.bounds", description=__doc__).parse_args()
    print("| Input | Usual size | Seconds | At ten times that | Peak MB |\n|---|---|---|---|---|", flush=True)
    failed = False
    for name, (_, size) in CASES.items():
        usual, tenfold = measured(name, size), measured(name, 10 * size)
        failed |= not (usual and tenfold)
        figures = (
            f"{usual[0]:.2f} | {tenfold[0]:.2f} | {tenfold[1]:.0f}" if usual and tenfold else "FAILED | |"
        )
        print(f"| {name} | {size} | {figures} |", flush=True)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
