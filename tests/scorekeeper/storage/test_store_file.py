"""The store's file, as other programs and other systems see it."""

import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from scorekeeper.match.changes import Began
from scorekeeper.match.history import SavedMatch
from scorekeeper.storage.database import StoreDamaged, StoreError
from scorekeeper.storage.store import Store
from tests.scorekeeper.game_records import EVENING, new_match


def add(store, id):
    store.write([([Began(new_match(id=id))], SavedMatch(new_match(id=id), EVENING))])


def test_a_reader_leaves_the_writer_its_lock_so_another_program_cannot_take_its_log(tmp_path):
    path = tmp_path / "matches.sqlite"
    with closing(Store(path)) as store:
        add(store, "a" * 8)
        Store(path, read_only=True).close()
        query = "import sqlite3, sys; sqlite3.connect(sys.argv[1]).execute('SELECT 1 FROM notes')"
        subprocess.run([sys.executable, "-c", query, path], check=True)
        add(store, "b" * 8)
        with closing(Store(path, read_only=True)) as reader:
            assert len(list(reader.matches())) == 2


@pytest.mark.skipif(sys.platform == "win32", reason="it stands in for a share by a path with two slashes")
def test_a_database_on_a_windows_share_opens(tmp_path, monkeypatch):
    as_uri = Path.as_uri
    monkeypatch.setattr(Path, "as_uri", lambda path: as_uri(path).replace("file:///", "file://"))
    with closing(Store(tmp_path / "matches.sqlite")) as store:
        add(store, "a" * 8)
    with closing(Store(tmp_path / "matches.sqlite", read_only=True)) as store:
        assert len(list(store.matches())) == 1


def test_a_failure_to_open_is_not_damage(tmp_path, monkeypatch):
    monkeypatch.setattr(Path, "as_uri", lambda _: f"file://{tmp_path}/no such folder/matches.sqlite")
    with pytest.raises(StoreError, match="choose one on this computer") as caught:
        Store(tmp_path / "matches.sqlite")
    assert not isinstance(caught.value, StoreDamaged)
