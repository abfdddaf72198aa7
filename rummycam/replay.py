"""`rummycam replay`: follow a recorded game."""

import json
from argparse import Namespace
from contextlib import ExitStack, closing

from rummycam.arguments import names_in
from rummycam.errors import UserError
from rummycam.footage import Footage, is_same_file, plain_errors
from rummycam.rule_flags import rules_in
from rummycam.transcript import as_json, as_text
from scorekeeper.match.players import seat_of, seating
from scorekeeper.rules.games import game_of
from scorekeeper.rules.refusal import Refusal
from vision import follow
from vision.recording import Recorder


def replay(arguments: Namespace) -> int:
    video, record = arguments.video, arguments.record
    if is_same_file(record, video):
        raise UserError(f"{record}: --record needs a file other than the one being replayed")
    try:
        players = seating(names_in(arguments.players))
        dealer = 0 if arguments.dealer is None else seat_of(arguments.dealer, players)
        rules = rules_in(arguments, len(players))
        if not game_of(rules).by_camera:
            raise UserError(
                f"the camera cannot follow {game_of(rules).title}: use rummycam score, or the page"
            )
        with plain_errors(), ExitStack() as stack:
            seen = Footage(video, decks=rules.decks).observations
            recorder = stack.enter_context(closing(Recorder(record))) if record else None
            game = follow.replay(seen, len(players), dealer, rules=rules, recorder=recorder)
    except Refusal as error:
        raise UserError(str(error)) from error
    print(json.dumps(as_json(game, players)) if arguments.json else as_text(game, players))
    return 0
