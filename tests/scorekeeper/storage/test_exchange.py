import csv
import io
import json
import random
import re
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from scorekeeper.match.changes import Banked, Began, Seated
from scorekeeper.match.history import SavedMatch
from scorekeeper.match.log import folded
from scorekeeper.match.match import Match, Result, Score
from scorekeeper.rules.house_rules import USUAL
from scorekeeper.storage.codec import BadData
from scorekeeper.storage.exchange import EXPORT_FORMAT, as_csv, as_json, matches_in_json
from scorekeeper.storage.store import Store
from tests.scorekeeper.game_records import EVENING, new_match
from tests.scorekeeper.spoiling import mutated

RELEASED = sorted((Path(__file__).parents[1] / "released").iterdir())
"""What each released format wrote. These files never change."""

EXPORT = (RELEASED[0] / "export.json").read_text()
LATEST = re.sub(r'"format": \d+', f'"format": {EXPORT_FORMAT}', (RELEASED[-1] / "export.json").read_text())


def spoiled(change):
    file = json.loads(EXPORT)
    change(file["matches"][0])
    return json.dumps(file).encode()


@pytest.mark.parametrize("release", RELEASED, ids=lambda path: path.name)
def test_what_a_released_version_wrote_still_opens(release, tmp_path):
    with closing(Store(Path(shutil.copy(release / "matches.sqlite", tmp_path)))) as store:
        saved = list(store.matches())
    with closing(Store(tmp_path / "imported.sqlite")) as store:
        store.take_in(list(matches_in_json((release / "export.json").read_bytes())))
        assert list(store.matches()) == saved
    written = json.loads((release / "export.json").read_text())["matches"]
    assert [[*item.match.totals.values()] for item in saved] == [[*m["totals"].values()] for m in written]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "utf-32"])
def test_export_import_and_export_again_gives_the_same_however_the_file_was_saved(encoding):
    edited = json.dumps(json.loads(LATEST), indent=2, ensure_ascii=False).replace("\n", "\r\n")
    assert as_json(list(matches_in_json(edited.encode(encoding)))) == LATEST


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "the file is empty"),
        (b'{"\xc3\x28\xa0\xa1', "byte 2: not UTF-8"),
        (b"Date;Player;Points\r\n3.1.2026;J\xf6rg;35", "only the file from Export JSON"),
        (b"Date,Player,Points\n2026-01-03,Ann,35", "only the file from Export JSON"),
        (b"PK\x03\x04\x14\x00\x06\x00\x08\x00", "only the file from Export JSON"),
        (EXPORT[:200].encode(), "line 2, column"),
        (b'{"a":' + b"[" * 100_000, "nested more than 32 deep"),
        (b'{"a":' + b"[" * 33 + b"]" * 33 + b"}", "nested more than 32 deep"),
        (b'{"a":' + b"9" * 5000, "too long"),
        (b"[]", "not a rummycam export"),
        (as_csv([]).encode(), "only a JSON export"),
        (EXPORT.replace('"format": 1', f'"format": {EXPORT_FORMAT + 1}').encode(), "newer rummycam"),
        (spoiled(lambda m: m.update(id="../../etc")), r"matches\[0\]: a match's id"),
        (spoiled(lambda m: m.update(started="last night")), r"matches\[0\].started: expected a time"),
        (
            spoiled(lambda m: m.update(players=["A", "\ud800"])),
            r"players\[1\]: the text is not valid Unicode",
        ),
        (spoiled(lambda m: m.update(colour=1)), "'colour' is not a known field"),
        (spoiled(lambda m: m["hand"].update(dealer=7)), "the dealer must be"),
        (
            spoiled(lambda m: m["sheet"][0]["result"].update(points=True)),
            r"sheet\[0\].result.points: expected",
        ),
        (
            spoiled(lambda m: m["sheet"][0]["hand"]["entries"][1]["event"].update(seat=9)),
            "entry 2 of the hand",
        ),
        (
            spoiled(lambda m: m["sheet"][0]["hand"]["entries"][0]["event"].update(upcard="1X")),
            r"entries\[0\].event.upcard: '1X' is not a card",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_says_where_it_is_bad(data, message):
    with pytest.raises(BadData, match=message):
        list(matches_in_json(data))


def test_a_spoiled_file_is_refused_or_else_wholly_usable():
    dice, file, taken = random.Random(6), json.loads(EXPORT), 0
    for _ in range(400):
        try:
            saved = list(
                matches_in_json(json.dumps(file | {"matches": mutated(file["matches"], dice)}).encode())
            )
        except BadData:
            continue
        taken += 1
        assert list(matches_in_json(as_json(saved).encode())) == saved
        assert all(row.hand.deal.seats for item in saved for row in item.match.sheet)
        assert all(item.match.result.points >= 0 for item in saved)
    assert 0 < taken < 400


def test_a_row_may_score_every_player_with_a_sign(tmp_path):
    result = Result("North", False, 27, scores=(Score("North", 27), Score("East", -2)))
    changes = [Began(new_match(2)), Banked(result)]
    with closing(Store(tmp_path / "matches.sqlite")) as store:
        store.write([(changes, SavedMatch(folded(changes).match, EVENING))])
        store.rename(store.players()[1].id, "Eve")
        saved = list(matches_in_json(as_json(store.matches()).encode()))
        assert [standing.total for standing in store.summaries(0, 1)[0].standings] == [27, -2]
    assert saved[0].match.totals == {"North": 27, "Eve": -2}
    assert ",Eve,North,lost,-2,-2" in as_csv(saved)


def test_the_csv_has_a_line_for_each_player_in_each_hand_and_no_formula():
    names = ("=1+1", 'Zoë, "Z"', "a;@SUM(1)")
    changes = [
        Began(Match.new("0" * 8, EVENING, names[:2], 0, None, USUAL)),
        Banked(Result(names[0], True, 30)),
        Seated(names[1:], 1),
        Banked(Result()),
    ]
    lines = list(csv.DictReader(io.StringIO(as_csv([SavedMatch(folded(changes).match, EVENING)]))))
    assert [
        tuple(line[key] for key in ("hand", "player", "outcome", "points", "total")) for line in lines
    ] == [
        ("1", "'=1+1", "rummy", "30", "30"),
        ("1", 'Zoë, "Z"', "lost", "0", "0"),
        ("2", 'Zoë, "Z"', "void", "0", "0"),
        ("2", "a;'@SUM(1)", "void", "0", "0"),
        ("3", 'Zoë, "Z"', "playing", "", "0"),
        ("3", "a;'@SUM(1)", "playing", "", "0"),
    ]
    assert (lines[0]["dealer"], lines[0]["status"]) == ("'=1+1", "unfinished")
