"""`rummycam replay`: follow a recorded game, or the report of one hand."""

import json
from argparse import Namespace
from contextlib import ExitStack, closing

from rummycam.arguments import names_in
from rummycam.differences import corrections, differences
from rummycam.errors import UserError, printable
from rummycam.footage import Footage, is_same_file, plain_errors
from rummycam.rule_flags import rules_in
from rummycam.transcript import as_json, as_text
from scorekeeper.match.players import seat_of, seating
from scorekeeper.rules.games import game_of
from scorekeeper.rules.refusal import Refusal
from vision import follow
from vision.hand_report import is_report, replay_report, seat_names
from vision.recording import Recorder


def replay(arguments: Namespace) -> int:
    video, record = arguments.video, arguments.record
    if is_report(video):
        return _replay_report(arguments)
    if arguments.players is None:
        raise UserError(
            f"--players is required, as in --players Ann,Bo, since {video} is not the report of a hand"
        )
    if is_same_file(record, video):
        raise UserError(f"{record}: --record needs a file other than the one being replayed")
    try:
        players = seating(names_in(arguments.players))
        dealer = None if arguments.dealer is None else seat_of(arguments.dealer, players)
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


def _replay_report(arguments: Namespace) -> int:
    """A report holds its table and its rules, and no names, so the players go by their seats."""
    flags = ("players", "dealer", "game", "preset", "rule", "record")
    if given := [f"--{flag}" for flag in flags if getattr(arguments, flag)]:
        raise UserError(f"{arguments.video}: a report holds its own table and rules: leave out {given[0]}")
    with plain_errors():
        report, game = replay_report(arguments.video)
    players = seat_names(report.hand.seats)
    differing, corrected = differences(report, game, players), list(corrections(report.hand, players))
    if arguments.json:
        found = {"versions": report.versions, "corrections": corrected, "differences": differing}
        print(json.dumps(as_json(game, players) | found))
        return 0
    what = "what the players banked" if report.banked else "what the page showed"
    lines = [f"Saved by {', '.join(report.versions)}"]
    if corrected:
        lines += ["", "The players' corrections:", *(f"  {line}" for line in corrected)]
    lines += ["", f"The replay differs from {what}:" if differing else f"The replay agrees with {what}."]
    lines += (f"  {line}" for line in differing)
    print(as_text(game, players), "", *map(printable, lines), sep="\n")
    return 0
