"""Films of one hand, joined late. The first question about a turn or the ending is answered truthfully."""

import argparse
import json
from pathlib import Path

from models.cards.reader import Reader
from vision.follow import replay
from vision.frame import Frame
from vision.perception.observer import Observer
from vision.sources.video import video_film
from vision.tracking.answers import NO, YES, Topic


def true_choice(question, players, hand):
    topic, parts = Topic.of(question.key)
    if topic == Topic.TURN and parts[0]:
        discards = [turn for turn in hand["turns"] if turn["discard"] == parts[0]]
        turn = min(discards, key=lambda turn: abs(turn["at_seconds"] - float(parts[-1])), default=None)
        return turn and str(players.index(turn["player"]))
    if topic in (Topic.TURN, Topic.WINNER):
        return str(players.index(hand["winner"]))
    return (YES if hand["rummy"] else NO) if topic == Topic.DOUBLE else None


def play(film, start):
    truth, given = json.loads(film.with_suffix(".json").read_bytes()), []
    players, hand, observer = truth["players"], truth["hands"][0], Observer(Reader())

    def answer(question, outline):
        choice = None if given else true_choice(question, players, hand)
        if choice is not None:
            given.append(choice)
        return choice

    frames = (Frame(still.picture(), still.seconds) for still in video_film(film) if still.seconds >= start)
    game = replay(map(observer.observe, frames), len(players), None, answer)
    outcomes = [each.outcome for each in game.hands if each.outcome]
    said = [(players[outcome.winner], outcome.points) for outcome in outcomes]
    verdict = "exact" if said == [(hand["winner"], hand["points"])] else f"WRONG: {said}"
    sure = "sure" if said and all(each.hand.sure for each in game.hands) else "unsure"
    print(f"{film.stem}: {verdict}, {sure}; {len(given)} of {len(game.questions)} questions answered")


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks.late_starts", description=__doc__)
    parser.add_argument("films", type=Path, nargs="+", help="each with its truth beside it, as JSON")
    parser.add_argument("--at", type=float, default=45, help="the second at which to join (default: 45)")
    arguments = parser.parse_args()
    for film in arguments.films:
        play(film, arguments.at)


if __name__ == "__main__":
    main()
