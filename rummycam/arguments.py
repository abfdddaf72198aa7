"""The commands and their flags."""

import argparse
import re
from collections.abc import Sequence
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import NoReturn

from rummycam.errors import UserError
from rummycam.rule_flags import add_rule_flags


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        # argparse repeats what it could not place, which may be a stream's address with its password.
        message = re.sub(r"://\S+", "://...", message)
        raise UserError(f"{message} (see {self.prog} --help)")


def parse_arguments(words: Sequence[str]) -> argparse.Namespace:
    """Parse a command line. If it names no command, the command is `play`. Raises `UserError`."""
    parser = _Parser(prog="rummycam", description="Keeps score in Rummy by watching the table.")
    parser.add_argument("--version", action="version", version=f"rummycam {_version()}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, summary, add_flags in _COMMANDS:
        add_flags(commands.add_parser(name, help=summary, description=summary, allow_abbrev=False))
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help", "--version")):
        words = ["play", *words]
    if words[0] == "check" and not {"-h", "--help", "--"} & {*words}:
        # A hyphen may part cards, as in "7H -8H -9H", so whatever is no rule is a card.
        flags = _Parser(prog="rummycam check", add_help=False, allow_abbrev=False)
        _check_flags(flags)
        chosen, cards = flags.parse_known_args(words[1:])
        return argparse.Namespace(**vars(parser.parse_args(["check", "--", *cards])) | vars(chosen))
    if words[0] == "score":
        return commands.choices["score"].parse_intermixed_args(words[1:], argparse.Namespace(command="score"))
    return parser.parse_args(words)


def names_in(players: str) -> list[str]:
    """The value of --players. Raises `UserError` if it holds one name."""
    if "," not in players:
        raise UserError("Rummy is for 2 to 8 players, not 1: names are parted by commas, as in Ann,Bo")
    return players.split(",")


def _version() -> str:
    try:
        return version("rummycam")
    except PackageNotFoundError:
        return "(not installed)"


def _port(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,5}", text) or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"{text!r} is not a port: give a number up to 65535")
    return int(text)


def _path(text: str) -> Path:
    if not text:
        raise argparse.ArgumentTypeError("the path is empty")
    try:
        return Path(text).expanduser()
    except RuntimeError:  # "~game.mp4" names a file, not a user
        return Path(text)


def _serving(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=_port, help="the port to serve the page on")
    parser.add_argument("--no-browser", action="store_true", help="do not open the page")


def _storing(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--data-dir", type=_path, metavar="DIR", help="where matches are stored")


def _following(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--players", metavar="NAMES", help="2 to 8 names, clockwise: Ann,Bo,Cy")
    parser.add_argument("--dealer", metavar="NAME", help="the first dealer (default: the first name)")
    add_rule_flags(parser)
    parser.add_argument(
        "--record", type=_path, metavar="FILE", help="save what the camera read, with no pixels, for replay"
    )


def _play(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--source", help="a camera number, a stream URL, a video file, or none")
    _following(parser)
    _serving(parser)
    _storing(parser)
    parser.add_argument("--lan", action="store_true", help="let phones on this network join")


def _read(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("images", nargs="+", metavar="IMAGE")
    parser.add_argument("--json", action="store_true", help="print one line of JSON for each image")
    parser.add_argument("--annotate", type=_path, metavar="DIR", help="save marked-up copies here")
    add_rule_flags(parser)


def _check(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "cards", nargs="+", metavar="CARD", help="such as AS, 10H, KD or JK; a semicolon parts melds"
    )
    _check_flags(parser)


def _check_flags(parser: argparse.ArgumentParser) -> None:
    asked = parser.add_mutually_exclusive_group()
    asked.add_argument("--opening", action="store_true", help="say whether these first melds open")
    asked.add_argument("--hand", type=int, metavar="N", help="say whether they are that hand's contract")
    asked.add_argument("--cut", metavar="CARD", help="say whether they are a valid show in Indian Rummy")
    add_rule_flags(parser)


def _score(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "hands",
        nargs="+",
        metavar="NAME=CARDS",
        help="each player's cards, photo, points, or a word such as drop. In 500 Rummy: MELD; MELD / HELD",
    )
    parser.add_argument("--out", metavar="NAME", help="who went out, knocked or showed")
    parser.add_argument("--rummy", action="store_true", help="they went out in one turn, which scores double")
    turned = parser.add_mutually_exclusive_group()
    turned.add_argument("--upcard", metavar="CARD", help="the card turned up at the deal, for Oklahoma Gin")
    turned.add_argument("--cut", metavar="CARD", help="the card whose rank is wild, for Indian Rummy")
    parser.add_argument("--json", action="store_true", help="print the points as one JSON object")
    add_rule_flags(parser)


def _replay(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "video", type=_path, metavar="VIDEO", help="a video, a file from --record, or a hand's report"
    )
    _following(parser)
    parser.add_argument("--json", action="store_true", help="print the game as one JSON object")


def _inspect(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("video", type=_path, metavar="VIDEO", help="a video, or a file from --record")
    parser.add_argument("--json", action="store_true", help="print one line of JSON for each frame")
    parser.add_argument("--annotate", type=_path, metavar="OUT.mp4", help="draw what was seen on the video")


def _export(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON that import takes back, not CSV")
    _storing(parser)


def _import(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=_path, metavar="FILE", help="from rummycam export --json")
    _storing(parser)


_COMMANDS = (
    ("play", "serve the page and watch the table (the default)", _play),
    ("demo", "watch a rendered game; needs no camera", _serving),
    ("read", "name the cards in photos, and say which groups are melds", _read),
    ("check", "say whether some cards are a legal meld, an opening, a contract or a show", _check),
    ("score", "score one hand from each player's cards, or photos of them", _score),
    ("replay", "follow a recorded game, or a hand's report, and print its score", _replay),
    ("inspect", "show what the camera makes of a video, with no game", _inspect),
    ("export", "print the stored matches", _export),
    ("import", "add exported matches to the stored ones", _import),
    ("doctor", "examine this computer, and print what a bug report needs", _storing),
)
