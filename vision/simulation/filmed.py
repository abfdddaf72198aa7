"""Draw an orderly hand, follow it from its pixels, and lay the score beside the truth."""

import argparse
import sys

from models.cards.reader import Reader
from vision.follow import replay
from vision.frame import Frame
from vision.perception.observer import Observer
from vision.simulation.demo import staged_in_the_room
from vision.simulation.drawing.renderer import Renderer
from vision.simulation.game_flags import add_game_flags, chosen
from vision.simulation.marking.comparison import side_by_side
from vision.simulation.marking.grading import GradedHand
from vision.simulation.staging.staged_match import StagedMatch
from vision.sources.paced import FRAME_SECONDS

_USUAL_PLAYERS = 3


def filmed(match: StagedMatch) -> GradedHand:
    """Its first hand. Nobody answers a question."""
    true, reader = match.hands[0], Reader()
    renderer, observer = Renderer(match.script, match.seats, match.seed), Observer(reader)
    observer.copies = match.rules.decks
    times = (round(number * FRAME_SECONDS, 3) for number in range(round(true.end_seconds / FRAME_SECONDS)))
    seen = (observer.observe(Frame(renderer.picture(seconds), seconds)) for seconds in times)
    game = replay(seen, match.seats, match.dealer, rules=match.rules)
    questions = tuple((seconds, question, None) for seconds, question in game.questions)
    return GradedHand(true, game.hands[0] if game.hands else None, questions=questions)


def main(words: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m vision.simulation.filmed", description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="of the cards and the deck's print (default: 0)")
    add_game_flags(parser)
    arguments = parser.parse_args(words)
    rules, players = chosen(parser, arguments, _USUAL_PLAYERS)
    hand = filmed(staged_in_the_room(arguments.seed, players, rules))
    print(*side_by_side(hand), "Exact" if hand.exact else "WRONG", sep="\n")
    return 0 if hand.exact else 1


if __name__ == "__main__":
    sys.exit(main())
