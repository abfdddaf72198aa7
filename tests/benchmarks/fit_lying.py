"""Fit the score that tells lying cards from held ones, on films with truth files and on simulated matches.

    python -m tests.benchmarks.fit_lying FILM...

Films show how well stillness is measured from pixels. The simulator adds fans that are propped quite still.
"""

import argparse
import json
import math
from collections import defaultdict
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from models.cards.reader import Reader
from vision.perception.lying import LyingCards
from vision.perception.lying_score import WEIGHTS_FILE
from vision.perception.observer import Observer
from vision.simulation.fans import Fan
from vision.simulation.script import IN_THE_AIR
from vision.simulation.sensing.simulated_camera import SimulatedCamera
from vision.simulation.sensing.sway_meter import LONGEST_CALM_SECONDS
from vision.simulation.staging.staged_match import stage_match
from vision.simulation.troubles import USUAL
from vision.sources.video import video_frames

WATCHED_SECONDS = 3.5
"""A card is watched for this long before the truth lays it, so that every cue is seen at every age."""

DEALT_BY_SECONDS = 25
"""A cut or a stray card may lie on the table before this, and the truth does not list it."""

FILM_SAY = 5
"""A filmed card counts as this many simulated ones, of which there are far more."""

SHRINKAGE = 1e-5

FOR_LYING = "still", "settled alone", "settled unattended", "alone on lying cards"
"""Every other cue can only speak against it."""


class Watcher(LyingCards):
    """Notes the cues of each card in each frame. `lies(card, seconds)` is the truth as far as it is known."""

    def __init__(self, size, lies):
        super().__init__(size)
        self.lies, self.noted = lies, defaultdict(list)

    def _worth_a_misfit(self, best_odds):
        return True

    def log_odds(self, card, cues):
        if card.card.confidence > 0.8:
            self.noted[card].append(cues)
        laid = card.last_seen - card.since > WATCHED_SECONDS and self.lies(card, card.last_seen)
        return math.inf if laid else 0.0


def film_examples(film):
    watchers = []
    observer = Observer(Reader(), lambda size: watchers.append(film_watcher(film, size)) or watchers[-1])
    for frame in video_frames(film):
        observer.observe(frame)
    return labelled(watchers[-1], film)


def spans(film):
    """For each card, the starts and ends of the turns in which it came to the table."""
    played = defaultdict(list)
    for hand in json.loads(film.with_suffix(".json").read_text())["hands"]:
        ends = [turn["at_seconds"] for turn in hand["turns"]]
        played[hand["upcard"]].append((0, 0))
        for turn, start, end in zip(hand["turns"], [0, *ends], ends, strict=False):
            for name in (*(c for meld in turn["melds"] for c in meld), *turn["laid_off"], turn["discard"]):
                played[name].append((start, end))
        for name in hand["counted"]:
            played[name].append((ends[-1], math.inf))
        for foul in hand["fouls"]:
            for name in foul["cards"]:
                played[name].append((foul["at_seconds"] - 15, math.inf))
    return played


def film_watcher(film, size):
    played = spans(film)
    return Watcher(
        size, lambda card, now: card.still_seconds > 3 and any(a < now for a, _ in played[card.card.name])
    )


def labelled(watcher, film):
    """A card lay if it was in place when its turn ended, and was held if it left before its turn began."""
    played = spans(film)
    for card, cues in watcher.noted.items():
        own = played[card.card.name]
        if card.plainly_lies or any(start < card.since < end < card.last_seen for start, end in own):
            yield cues, True
        elif own and card.since > DEALT_BY_SECONDS and card.last_seen < min(own)[0] - 1:
            is_an_old_discard = max(each.still_seconds for each in cues) > 2
            yield from [] if is_an_old_discard else [(cues, False)]


def simulated_examples(seed):
    camera = SimulatedCamera(stage_match(seed, 2 + seed % 5, 2, USUAL))
    truth, watcher = {}, None
    for found in camera.detections():
        watcher = watcher or Watcher(found.size, lambda card, _: truth.get(card.id))
        for sighting, source in zip(watcher.judged(found).sightings, camera.sources, strict=True):
            truth[sighting.id] = not isinstance(source, Fan) and source.layer < IN_THE_AIR
            if not isinstance(source, Fan) and source.end - source.start < 0.15:
                del truth[sighting.id]
    return [(cues, truth[card.id]) for card, cues in watcher.noted.items() if card.id in truth]


def rows_of(seen, lay):
    """The terms and the weight of each row that one card gives.

    A lying card counts in every frame of its first seconds, each of which the players would have to wait. A
    held card counts at its stillest, since one frame would give it away. Films and the simulator hold few
    cards singly, as real players often do, so one that sways also counts as if it were alone, flat and low.
    Every row counts a little as if no plane were known, or no hand seen near it or anywhere.
    """
    stillest = max(seen, key=lambda cues: cues.still_seconds)
    if lay:
        ways = [(cues, 0.1) for cues in seen[:40] if stillest.still_seconds > 2]
    else:
        ways = [(stillest, 1.0)]
        if stillest.still_seconds <= LONGEST_CALM_SECONDS:
            ways.append((stillest._replace(fan_size=0, misfit=0.0, swayed_seconds=0.0), 0.2))
    for cues, share in ways:
        yield cues.terms, share
        yield cues._replace(misfit=None, on_lying_cards=False).terms, share * 0.1
        yield cues._replace(fingers=0.0).terms, share * 0.1
        found_there = cues._replace(misfit=None, on_lying_cards=False) if lay else cues
        yield found_there._replace(fingers=0.0, unattended=True).terms, share * (0.1 if lay else 0.002)


def fitted(filmed, simulated):
    """Logistic regression, in which each weight has a known sign."""
    rows = [
        (terms, lay, share * say / len(simulated))
        for examples, say in ((filmed, FILM_SAY), (simulated, 1))
        for seen, lay in examples
        for terms, share in rows_of(seen, lay)
    ]
    terms, labels, shares = zip(*rows, strict=True)
    x, y, w = np.array([list(row.values()) for row in terms]), np.array(labels), np.array(shares)

    def loss(weights):
        odds = x @ weights
        misfit = w @ (np.logaddexp(0, odds) - y * odds) + SHRINKAGE * weights @ weights
        return misfit, x.T @ (w * (expit(odds) - y)) + 2 * SHRINKAGE * weights

    bounds = [(None, None), *((0, None) if name in FOR_LYING else (None, 0) for name in list(terms[0])[1:])]
    weights = minimize(loss, np.zeros(len(bounds)), jac=True, bounds=bounds, tol=1e-12).x
    return {name: round(weight, 2) for name, weight in zip(terms[0], weights.tolist(), strict=True)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("films", type=Path, nargs="*")
    parser.add_argument("--matches", type=int, default=60, help="simulated ones, of two hands (default: 60)")
    arguments = parser.parse_args()
    filmed = [each for film in arguments.films for each in film_examples(film)]
    simulated = [each for seed in range(arguments.matches) for each in simulated_examples(seed)]
    text = json.dumps(fitted(filmed, simulated), indent=1) + "\n"
    Path(str(WEIGHTS_FILE)).write_text(text)
    print(text, end="")


if __name__ == "__main__":
    main()
