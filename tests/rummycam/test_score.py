"""The worked examples of each game, through `check` and `score`."""

import json
import shlex
from itertools import permutations
from pathlib import Path

import cv2
import numpy as np
import pytest

from rummycam.cli import main
from scorekeeper.rules.cards import parse_cards
from scorekeeper.rules.games import GAMES
from tests.webui.photographed import spread
from tests.webui.stand_ins import ScriptedVision
from vision.simulation.drawing.renderer import Renderer
from vision.simulation.script import Kind, Piece, Pose, Script, Stay
from vision.simulation.viewpoint import Viewpoint

DOCS = Path(__file__).parents[2] / "docs" / "reference"
GIN = "--game gin --out North"
KNOCKS_ON_8 = f"{GIN} North='7H 8H 9H KS KD KC 2C 2D 3S AS'"


def run(capsys, line):
    status = main(shlex.split(line))
    return status, *capsys.readouterr()


@pytest.mark.parametrize(
    ("cards", "rules", "status", "verdict"),
    [
        ("7H JK 9H", "jokers=2", 0, "run, with JK for 8H"),
        ("5H joker 7H", "jokers=2", 0, "run, with JK for 6H"),
        ("KH QH JK", "jokers=2", 0, "run, with JK for JH"),
        ("7H 7S JK", "jokers=2", 0, "set, with JK for 7C or 7D"),
        ("7H JK JK", "jokers=2", 0, "set or run"),
        ("2C 2H 2S", "wild_rank=2", 0, "2C 2H 2S: set\n"),
        ("AS 2S 3S", "wild_rank=2", 0, "AS 2S 3S: run\n"),
        ("KH JK 2H", "jokers=2", 1, "corner"),
        ("7H JK 10H", "jokers=2", 1, "gaps"),
        ("7H 7S 7C 7D JK", "jokers=2", 1, "at most four"),
        ("7H JK JK", "jokers=2 naturals=most", 1, "more natural cards"),
        ("7H 2S 9H", "wild_rank=2", 0, "run, with 2S for 8H"),
        ("9S 2D JS", "wild_rank=2", 0, "run, with 2D for 10S"),
        ("7H 2S 9H", "wild_rank=2 naturals=most", 0, "run"),
        ("AS 2S 3S", "wild_rank=2 naturals=most", 0, "AS 2S 3S: run\n"),
        ("7S 7S 7H", "decks=2", 0, "set"),
        ("7S 7S 7H", "decks=2 repeat_suits=no", 1, "different suit"),
        ("7S 7S 7H", "", 1, "only one 7S"),
        ("QS KS AS", "ace_high_too=yes", 0, "QS KS AS: run"),
        ("7H JK 9H", "", 2, "--rule jokers=2"),
        ("7H 8H 9H", "jesters=2", 2, "choose from scoring, knockout"),
        ("7H 8H 9H", "naturals=all", 2, "choose from one, most"),
        ("7H 8H 9H", "jokers=5", 2, "up to 4 jokers"),
        ("7H 8H 9H", "knockout=yes", 2, "scoring=penalty"),
    ],
)
def test_check_follows_the_rules(capsys, cards, rules, status, verdict):
    flags = " ".join(f"--rule {rule}" for rule in rules.split())
    got, out, err = run(capsys, f"check {cards} {flags}")
    assert (got, verdict in out + err) == (status, True), out + err


@pytest.mark.parametrize(
    ("line", "points"),
    [
        ("--out North --rule jokers=2 North= East='KH 5D' South='JK AS'", [31, 0, 0]),
        (
            "North= --out north East='KH 5D' --rummy South='JK AS' --rule jokers=2 --rule scoring=penalty",
            [0, 30, 32],
        ),
        ("--out North --rule decks=2 North= South='QD QD JD'", [30, 0]),
        ("--out A A= B=1 C=2 D=3 E=4 F=5 G='KH KH'", [35, 0, 0, 0, 0, 0, 0]),
        (f"{KNOCKS_ON_8} South='10H JH KH 4C 5C 6C QD QS 9C 3D'", [24, 0]),
        (f"{KNOCKS_ON_8} South='10H KH 4C 5C 6C QD QS QC 5D 3D'", [0, 25]),
        (f"{KNOCKS_ON_8} South='10H KH 4C 5C 6C QD QS QC 5D 3D' --rule undercut_bonus=10", [0, 10]),
        (f"{KNOCKS_ON_8} South=20 --rule oklahoma=yes --rule spades_double=yes --upcard 8S", [24, 0]),
        (f"{GIN} North='7H 8H 9H KS KD KC 2C 2D 2S 2H' South='10H KH 4C 5C 6C QD QS QC AD 3D'", [49, 0]),
        (f"{GIN} North='6H 7H 8H 9H KS KD KC 2C 2D 2S 2H' South='10H KH 4C 5C 6C QD QS QC AD 3D'", [55, 0]),
        (f"{GIN} North=6 South='7C 7D 7H 2S 3S 4S 5S KD 9H 4C'", [17, 0]),
        ("--game 500 North='AH 2H 3H; KS KD KC / 9C' South='QD KD AD / AS JK 7C'", [27, -2]),
        ("--game 500 --out South North='5D 6D 7D / KH QH 9S' South='AS AD AC'", [-11, 45]),
        ("--game 500 --rule ace_points=5 North='/ KH' South='AS AD AC'", [-10, 15]),
        ("--game 500 --rule values=simple North='AH 2H 3H/9C' South='4H; 10S JS JK'", [10, 40]),
        ("--game 500 North='2H 3H 4H; JS QS KS' South='AH; AS'", [39, 16]),
        ("--game 500 North='JK 2H 3H' South='AH'", [20, 1]),
        ("--game 500 North='7C 7D 7S; 3H 4H 5H /' East='7H; 8H / KD' South='6H / 2C'", [33, 5, 4]),
        ("--game 500 North='AH 2H 3H KS KD KC' South='/ K Q 5'", [36, -25]),
        ("--out North North= East=10+15+8 South='K Q 5' West=9C..JC", [87, 0, 0, 0]),
        ("--game pad North='1 250' South=120-35 East=\u22125", [1250, 85, -5]),
        (f"{GIN} --rummy North=5 South=20", [15, 0]),
        ("--game pad North=-15 South=+40 East=", [-15, 40, 0]),
    ],
)
def test_score_gives_every_players_points(capsys, line, points):
    status, out, err = run(capsys, f"score --json {line}")
    assert status == 0, err
    assert list(json.loads(out)["points"].values()) == points


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        (f"{GIN} North='7H 7S 7D 8H 9H 2C 3C 4C AS AD' South=30", "the least deadwood is 16"),
        (f"{KNOCKS_ON_8} South=30 --rule oklahoma=yes --upcard 5D", "at most 5"),
        (f"{KNOCKS_ON_8} South='QD QS'", "2 of 10 cards"),
        (f"{GIN} North=1 South=2 East=3", "Gin is for 2 players"),
        ("--out North North= East=KH South=KH", "only one KH"),
        ("--out North North= South=JK", "no jokers"),
        ("--out North North=2C South=KH", "holds no cards"),
        ("--out West North= South=KH", "not one of the players"),
        ("North= South=KH", "--out"),
        ("--out North North= South", "NAME=CARDS"),
        ("--out North North= South=missing.jpg", "missing.jpg"),
        ("--out A A= B=1 C=2 D=3 E=4 F=5 G=6 --rule decks=1", "at least 2 decks"),
        ("--out A A= B=1 C=2 D=3 --rule deal=13", "leaves no stock"),
        ("--game 500 North='2H 3H 5H' South='/ 2C'", "is not a meld"),
        ("--game 500 North='2H 3H 4H' South='/ 4H'", "only one 4H"),
        ("--out North North= East=9C-JC", "East: '9C-JC' could be two cards or a run"),
        ("--game pad North=64,5 South=3", "North: '64,5' could be one number or several"),
        ("--game pad North=KH South=3", "not a whole number"),
        ("--game canasta North=1 South=3", "gin"),
    ],
)
def test_an_impossible_hand_is_bad_input(capsys, line, reason):
    status, out, err = run(capsys, f"score {line}")
    assert (status, out, reason in err) == (2, "", True), err


def test_an_ace_that_may_be_high_or_low_is_asked_about_in_every_order(capsys):
    hands = ["North='2C 2D 2S; AC AD AS; 4H 5H 6H /'", "East='AH 2H / KD'", "South='3H / 9C'"]
    for order in permutations(hands):
        assert json.loads(run(capsys, f"score --json --game 500 {' '.join(order)}")[1]) == {
            "points": {"North": 66, "East": 7, "South": -6},
            "warnings": ["AH could have been played high or low: check what it counts"],
        }


def test_a_player_with_no_count_is_named(capsys):
    assert (
        "Check: nothing is counted for East and West"
        in run(capsys, "score --game pad North=5 East= West=")[1]
    )


def test_one_photo_of_two_sets_pushed_together_is_tabled(capsys, shared):
    path = shared / "photos/jro123/images/1et10_608.png"
    status, out, err = run(capsys, f"score --game 500 North='{path} /' South='/ 2'")
    assert (status, out.count("tabled")) == (0, 2), out + err


@pytest.mark.parametrize("game", GAMES)
def test_every_rule_of_a_game_is_a_flag_and_a_line_of_the_manual(capsys, game):
    manual = "".join((DOCS / page).read_text(encoding="utf-8") for page in ("rules.md", "games.md"))
    for option in GAMES[game].options:
        value = option.choices[-1].word if option.choices else option.span[1] if option.span else "10/2/0"
        assert run(capsys, f"check 7H 8H 9H --game {game} --rule {option.key}={value}")[0] == 0, option.key
        assert f"`{option.key}`" in manual


def test_a_drawn_photo_of_two_decks_counts_both_copies(capsys, tmp_path):
    cards = zip(parse_cards("8D KS 8D 3C"), (-1.8, -0.6, 0.6, 1.8), strict=True)
    stays = [Stay(Piece(Kind.FACE, card), Pose(x), layer=x, start=0) for card, x in cards]
    picture = Renderer(Script([(0, Viewpoint((800, 400), 130, 400 + 200j))], stays), 0, 5).picture(0)
    cv2.imwrite(str(tmp_path / "south.jpg"), picture)
    _, out, _ = run(capsys, f"score --json --out North --rule decks=2 North= South='{tmp_path}/south.jpg'")
    assert json.loads(out) == {"points": {"North": 29, "South": 0}, "warnings": []}


def test_a_photo_stands_for_cards_and_its_doubts_are_warnings(capsys, tmp_path, monkeypatch):
    vision_parts, path = ScriptedVision(), tmp_path / "south.png"
    vision_parts.readings = spread("8D KS 8D 3C?")
    monkeypatch.setattr("rummycam.photo_cards._reader", lambda: vision_parts)
    cv2.imwrite(str(path), np.zeros((720, 1280, 3), np.uint8))
    _, out, _ = run(capsys, f"score --json --out North --rule decks=2 North= South='{path}'")
    assert json.loads(out) == {
        "points": {"North": 29, "South": 0},
        "warnings": ["South: the photo does not show 3C clearly"],
    }
