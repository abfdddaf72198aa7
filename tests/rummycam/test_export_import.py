import json
import unicodedata
from pathlib import Path

import pytest

from rummycam.cli import main
from webui.data_folder import DataFolder

EXPORT = Path(__file__).parents[1] / "scorekeeper" / "released" / "format-1" / "export.json"


def includes(new, old):
    if isinstance(old, dict):
        return all(includes(new[name], old[name]) for name in old)
    if isinstance(old, list):
        return len(new) == len(old) and all(map(includes, new, old))
    return new == old


def keeps_every_field(exported):
    return includes(json.loads(exported)["matches"], json.loads(EXPORT.read_text())["matches"])


@pytest.fixture
def run(tmp_path, capsysbinary):
    def command(*words):
        status = main([*map(str, words), "--data-dir", str(tmp_path / "data")])
        out, err = capsysbinary.readouterr()
        return status, out.decode(), err.decode()

    return command


def test_exporting_nothing_makes_no_folder(run, tmp_path):
    assert json.loads(run("export", "--json")[1])["matches"] == []
    status, out, err = run("export")
    assert (status, out.startswith("match,started,"), "no match has been stored" in err) == (0, True, True)
    assert not (tmp_path / "data").exists()


def test_importing_twice_makes_no_duplicate_and_exports_the_same(run):
    assert run("import", EXPORT)[1].startswith("1 match added")
    assert run("import", EXPORT)[1].strip().endswith("1 already here")
    assert keeps_every_field(run("export", "--json")[1])
    assert ",Zoë 🎲," in run("export")[1]


def test_a_file_with_one_bad_match_adds_none(run, tmp_path):
    file = json.loads(EXPORT.read_text())
    file["matches"].append(file["matches"][0] | {"players": ["Alone"]})
    (tmp_path / "bad.json").write_text(json.dumps(file))
    status, out, err = run("import", tmp_path / "bad.json")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert "bad.json: matches[1]: Rummy is for 2 to 8 players" in err
    assert json.loads(run("export", "--json")[1])["matches"] == []


@pytest.mark.parametrize("words", [("export",), ("import", EXPORT)])
def test_a_lost_database_is_not_replaced_while_its_backup_waits(run, tmp_path, words):
    run("import", EXPORT)
    folder = DataFolder(tmp_path / "data")
    folder.database.rename(folder.backup)
    status, _, err = run(*words)
    assert (status, "offers the backup" in err, folder.database.exists()) == (2, True, False)


@pytest.mark.parametrize("escaped", [False, True])
def test_accents_that_were_saved_apart_are_joined(run, tmp_path, escaped):
    text = json.dumps(json.loads(EXPORT.read_text()), ensure_ascii=False)
    apart = json.loads(unicodedata.normalize("NFD", text))
    (tmp_path / "mac.json").write_text(json.dumps(apart, ensure_ascii=escaped), encoding="utf-8")
    run("import", tmp_path / "mac.json")
    assert keeps_every_field(run("export", "--json")[1])


def test_a_missing_file_is_named(run, tmp_path):
    status, _, err = run("import", tmp_path / "missing.json")
    assert (status, "missing.json" in err) == (2, True)


def test_import_waits_for_a_running_copy_but_export_does_not(run, tmp_path):
    run("import", EXPORT)
    with DataFolder(tmp_path / "data").claimed():
        assert "import from History" in run("import", EXPORT)[2]
        assert run("export")[0] == 0


@pytest.mark.parametrize("words", [("export",), ("import", EXPORT)])
def test_a_damaged_database_is_named_and_left_alone(run, tmp_path, words):
    database = DataFolder(tmp_path / "data").database
    database.parent.mkdir()
    database.write_bytes(b"not a database")
    status, _, err = run(*words)
    assert (status, "matches.sqlite is damaged" in err, database.read_bytes()) == (2, True, b"not a database")
