import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import timedelta

import pytest

from scorekeeper.match.changes import Banked, Began, Undone
from scorekeeper.match.history import PlayerRecord, SavedMatch
from scorekeeper.match.log import folded
from scorekeeper.match.match import Result
from scorekeeper.storage.database import StoreDamaged, StoreTooNew
from scorekeeper.storage.store import STORED_FORMAT, Store
from tests.scorekeeper.game_records import EVENING, new_match


@pytest.fixture
def store(tmp_path):
    with closing(Store(tmp_path / "odd ?#%' näme" / "matches.sqlite")) as store:
        yield store


def stored(store, number, *results):
    match = replace(new_match(2, id=f"{number:08x}"), started=EVENING + timedelta(days=number))
    changes = [Began(match), *map(Banked, results)]
    saved = SavedMatch(folded(changes).match, match.started)
    store.write([(changes, saved)])
    return saved


def test_undo_is_one_more_change_and_removes_none(store):
    match = stored(store, 1, Result("East", False, 9)).match
    undone = store.log(match.id).then(Undone())
    store.write([([Undone()], SavedMatch(undone.match, EVENING))])
    assert len(store.changes(match.id)) == 3
    assert store.log(match.id) == undone
    assert store.summaries(0, 1)[0].hands == 0


def test_history_and_records(store):
    stored(store, 1, Result("North", False, 30), Result("East", True, 100))
    unfinished = stored(store, 2, Result("North", True, 8))
    stored(store, 3, Result("East", False, 120))
    assert [(summary.id[-1], summary.finished) for summary in store.summaries(1, 5)] == [
        ("2", False),
        ("1", True),
    ]
    assert store.records() == [PlayerRecord("East", 2, 2, 110, 2, 1), PlayerRecord("North", 2, 0, 15, 2, 1)]
    assert store.last_unfinished() == unfinished.match.id
    store.delete(unfinished.match.id)
    assert (store.last_unfinished(), store.log(unfinished.match.id), store.records()[1].rummies) == (
        None,
        None,
        0,
    )


def test_a_file_from_a_newer_version_is_refused_untouched(store):
    store.close()
    with closing(sqlite3.connect(store.path)) as database:
        database.execute(f"PRAGMA user_version = {STORED_FORMAT + 1}")
    before = store.path.read_bytes()
    with pytest.raises(StoreTooNew, match="newer rummycam"):
        Store(store.path)
    assert (store.path.read_bytes(), list(store.path.parent.iterdir())) == (before, [store.path])


def test_a_change_that_cannot_be_read_is_damage(store):
    match = stored(store, 1).match
    with closing(sqlite3.connect(store.path)) as database, database:
        database.execute("UPDATE changes SET change = replace(change, 'players', 'pl@yers')")
    with pytest.raises(StoreDamaged, match="is not as it was written"):
        store.log(match.id)


def test_a_newer_version_that_crashed_is_refused_untouched_too(store, tmp_path):
    with closing(sqlite3.connect(store.path)) as database:
        database.execute(f"PRAGMA user_version = {STORED_FORMAT + 1}")
        crashed = shutil.copytree(store.path.parent, tmp_path / "crashed")
    files = [crashed / "matches.sqlite", crashed / "matches.sqlite-wal"]
    before = [file.read_bytes() for file in files]
    with pytest.raises(StoreTooNew):
        Store(files[0])
    assert [file.read_bytes() for file in files] == before


def test_a_file_that_was_never_finished_reads_as_empty(tmp_path):
    (tmp_path / "matches.sqlite").touch()
    with closing(Store(tmp_path / "matches.sqlite", read_only=True)) as store:
        assert list(store.matches()) == []
