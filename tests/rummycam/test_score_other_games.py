"""The worked examples of Rommé, Kalooki, Indian Rummy, Contract Rummy and Oklahoma, as commands."""

import json

import cv2
import numpy as np
import pytest

from tests.rummycam.test_score import run
from tests.webui.photographed import spread
from tests.webui.stand_ins import ScriptedVision

ROMME, CONTRACT = "check --preset romme --opening", "check --game contract --hand"
SHOW = "2H 3H 4H 9S 10S 3D KC KD KS 7C 7D 7H JK"
COSTS_27 = "4H 5H 6H 9S 10S JK KC KD KS AS 2D 7C 8D"
INDIAN = "--game indian --cut 3S --out North"
ACE_UP = "--game gin --preset oklahoma --upcard AS --out North North=1 South=20"
UNOPENED = "--preset romme --rule unopened_points=100 --out North North="


@pytest.mark.parametrize(
    ("line", "status", "words"),
    [
        (f"{ROMME} '10S 10D JK'", 1, "worth 30"),
        (f"{ROMME} '10S 10D JK; 3H 4H 5H'", 0, "worth 42"),
        (f"{ROMME} 'AH 2H 3H; JC QC KC'", 1, "worth 36"),
        (f"{ROMME} 'QH KH AH; 2C 3C 4C'", 0, "worth 40"),
        (f"{ROMME} 'JK 2H 3H; AS AD AC'", 1, "worth 39"),
        (f"{ROMME} '2H 3H JK; AS AD AC'", 0, "worth 42"),
        (f"{ROMME} 'KS KS KH KD'", 1, "different suit"),
        (f"{ROMME} '10S 10D JK' --rule opening=30 --game rummy", 0, "opens"),
        ("check --preset Kalooki --opening '10S 10D JK; 3H 4H 5H'", 1, "takes 51"),
        ("check --preset romme --game gin 7H 8H 9H", 2, "choose from the-usual, oklahoma"),
        (f"{CONTRACT} 2 '7H 7S 7D; 4C 5C 6C JK'", 0, "the contract of hand 2"),
        (f"{CONTRACT} 1 '7H 7S 7D; 4C 5C 6C JK'", 1, "it is two sets of three"),
        (f"{CONTRACT} 1 '7H 7S 7D; 4C 5C 6C'", 1, "neither a set of three nor a run of four"),
        (f"{CONTRACT} 2 '7H 7S 7D; 4C 4D 4H 4S'", 1, "neither"),
        (f"{CONTRACT} 7 'AH..4H; JS..AS; 5D..8D'", 0, "hand 7"),
        (f"{CONTRACT} 1 'AH..4H' --rule contracts=11/0/1,12/2/0", 0, "hand 1"),
        (f"{CONTRACT} 8 '7H 7S 7D'", 2, "from 1 to 7"),
        (f"{CONTRACT} 1 '7H 7S 7D' --rule contracts=10/0/0", 2, "at least one set or run"),
        ("check --hand 1 7H 7S 7D", 2, "--game contract"),
        (f"check --game indian --cut 3S {SHOW}", 0, "pure run 2H 3H 4H"),
        (f"check --game indian --cut 3 {COSTS_27}", 1, "costs 27"),
        (f"check --game indian --cut JK {COSTS_27}", 1, "costs"),
        ("check --game indian --cut 3S 4H 5H 6H", 1, "13 cards, not 3"),
        (f"check --game indian {SHOW}", 2, "--cut"),
        (f"score {INDIAN} North='{COSTS_27}' East=drop", 2, "no valid show"),
        (f"score {INDIAN} North= East='4H 5H 6H'", 2, "East has 3 of 13 cards"),
        (f"score --game indian --out North North= East='{COSTS_27}'", 2, "--cut"),
        ("score --game indian North=12 East=30", 2, "nobody has shown"),
        ("score --game contract --rummy --out A A= B=5 C=5", 2, "--rummy is no part"),
        ("score --game contract --out A A= B=5", 2, "3 to 8 players"),
        (f"score {ACE_UP}", 2, "at most 0"),
    ],
)
def test_the_verdict(capsys, line, status, words):
    got, out, err = run(capsys, line)
    assert (got, words in out + err) == (status, True), out + err


@pytest.mark.parametrize(
    ("line", "points"),
    [
        (f"{INDIAN} North='{SHOW}' East=wrong-show", [0, 80]),
        (f"{INDIAN} North= East='{SHOW}'", [0, 0]),
        (f"{INDIAN} North= East='{COSTS_27}' South=drop West=middle-drop", [0, 27, 20, 40]),
        (f"--game indian --cut AD --out North North= East='{COSTS_27}'", [0, 17]),
        (f"--game indian --cut JK --out North North= East='{COSTS_27}'", [0, 17]),
        (f"{INDIAN} North= East='4H 5H 6H 2C 2D 2S 7C 7D 7H 9S AC QD 5S'", [0, 54]),
        (f"{INDIAN} North= East='4H 5H JK 9S 10S 3D KC KD KS 2C 2D 2H 2S'", [0, 66]),
        (f"{INDIAN} North= East='KH QH KS JS KC QD JC 10D 9S 9H 8C 8D AS' South=124", [0, 80, 80]),
        ("--preset pool-201 North= East=drop South='middle drop'", [0, 25, 50]),
        ("--game contract --out A A= B='AS JK 5D' C='K K K 9 9 9 8 8 8 7 7 7 2'", [0, 35, 104]),
        ("--preset kalooki --out North North= East='JK AS 5D'", [0, 41]),
        (f"{UNOPENED} East='{COSTS_27}' South=never-opened West='K 5'", [0, 100, 100, 15]),
        (f"{UNOPENED} East=never-opened West='K 5' --rule scoring=collect --rummy", [230, 0, 0]),
        ("--rule ace_points=20 --rule values=simple --out North North= East='A 2 10'", [35, 0]),
        (f"{ACE_UP} --rule ace_up_needs_gin=no", [19, 0]),
    ],
)
def test_the_points(capsys, line, points):
    status, out, err = run(capsys, f"score --json {line}")
    assert status == 0, err
    assert (list(json.loads(out)["points"].values()), json.loads(out)["warnings"]) == (points, [])


@pytest.mark.parametrize(
    ("cards", "status", "verdict", "doubt"),
    [
        ("2H 3H 4H 9S 10S 3D KC KD KS 7C 7D 7H 7S", 0, ": a valid show", ""),
        ("4H 5H 6H 9S 10S JK KC KD KS AS 2D 7C 8D?", 1, "it costs 27", "does not show 8D clearly"),
        ("4H 5H 6H", 1, "a hand has 13 cards, not 3", ""),
    ],
)
def test_a_photo_is_checked_as_a_show(capsys, tmp_path, monkeypatch, cards, status, verdict, doubt):
    reader, path = ScriptedVision(), tmp_path / "show.png"
    reader.readings = spread(cards)
    monkeypatch.setattr("rummycam.photo_cards._reader", lambda: reader)
    cv2.imwrite(str(path), np.zeros((720, 1280, 3), np.uint8))
    got, out, err = run(capsys, f"check --game indian --cut 3S '{path}'")
    assert (got, verdict in out, doubt in err, bool(err)) == (status, True, True, bool(doubt)), out + err
