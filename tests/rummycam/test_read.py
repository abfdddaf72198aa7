import json

import cv2
import numpy as np
import pytest
from PIL import Image

from rummycam.cli import main
from scorekeeper.rules.cards import parse_cards
from tests.models.layout import face, picture_of
from vision.simulation.drawing.renderer import Renderer
from vision.simulation.script import Kind, Piece, Pose, Script, Stay
from vision.simulation.viewpoint import Viewpoint


@pytest.fixture
def table(tmp_path, monkeypatch):
    """table.jpg, in the working folder, shows a run on the left and Q-K-A on the right."""
    places = [-2.0, -1.6, -1.2, 1.2, 1.6, 2.0]
    cards = zip(parse_cards("7H 8H 9H QS KS AS"), places, strict=True)
    stays = [Stay(Piece(Kind.FACE, card), Pose(x), layer=x, start=0) for card, x in cards]
    script = Script([(0, Viewpoint((800, 400), 130, 400 + 200j))], stays)
    monkeypatch.chdir(tmp_path)
    cv2.imwrite("table.jpg", Renderer(script, 0, 5).picture(0))
    return tmp_path / "table.jpg"


def test_json_names_places_and_groups_the_cards(table, capsys):
    assert main(["read", "table.jpg", "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert list(found) == ["image", "cards", "unsure", "jokers", "unknown", "groups", "mirrored", "warnings"]
    assert sorted(card["card"] for card in found["cards"]) == ["7H", "8H", "9H", "AS", "KS", "QS"]
    seven = next(card for card in found["cards"] if card["card"] == "7H")
    assert seven["at"] == pytest.approx([88, 138], abs=12)
    groups = {frozenset(group["cards"]): (group["meld"], group["problem"]) for group in found["groups"]}
    assert groups == {
        frozenset({"7H", "8H", "9H"}): ("run", None),
        frozenset({"QS", "KS", "AS"}): (None, "aces are low, so an ace cannot follow a king"),
    }


def test_an_unreadable_file_does_not_stop_the_others(table, capsys):
    assert main(["read", "gone.jpg", "table.jpg", "--json"]) == 2
    out, err = capsys.readouterr()
    first, second = map(json.loads, out.splitlines())
    assert (list(first), first["image"], len(second["cards"])) == (["image", "error"], "gone.jpg", 6)
    assert err.startswith("rummycam: gone.jpg: ") and err.count("\n") == 1


def test_text_for_people_with_a_pattern_that_the_shell_left_alone(table, capsys):
    cv2.imwrite("dot.jpg", np.zeros((1, 1, 3), np.uint8))
    assert main(["read", "*.jpg"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert lines[:2] == ["dot.jpg: no cards", "table.jpg: 6 cards"]
    assert "  7H 8H 9H: run" in lines


def test_marked_up_copies_overwrite_neither_photos_nor_each_other(table, tmp_path):
    photo = table.read_bytes()
    (tmp_path / "table-read.jpg").write_bytes(photo)
    assert main(["read", "table.jpg", "table-read.jpg", "--annotate", "."]) == 0
    assert table.read_bytes() == (tmp_path / "table-read.jpg").read_bytes() == photo
    assert cv2.imread("table-read-2.jpg").shape == cv2.imread("table-read-read.jpg").shape == (400, 800, 3)


def test_a_folder_that_cannot_be_made_is_named(table, capsys):
    assert main(["read", "table.jpg", "--annotate", "table.jpg"]) == 2
    assert "table.jpg: cannot make this folder" in capsys.readouterr().err


def test_text_says_why_a_lone_v_is_unsure(tmp_path, capsys):
    cv2.imwrite(str(tmp_path / "v.png"), picture_of((face("JH", "V"), 150, 150), size=(300, 300)))
    assert main(["read", str(tmp_path / "v.png")]) == 0
    assert "V is a jack in some decks and a queen in others" in capsys.readouterr().out


def test_a_marked_up_copy_from_an_earlier_run_is_kept(table, tmp_path):
    (tmp_path / "table-read.jpg").write_bytes(b"drawn on since")
    assert main(["read", "table.jpg", "--annotate", "."]) == 0
    assert (tmp_path / "table-read.jpg").read_bytes() == b"drawn on since"
    assert cv2.imread("table-read-2.jpg") is not None


def test_an_avif_photo_is_read(table, capsys):
    with Image.open(table) as photo:
        photo.save("table.avif", speed=10)
    assert main(["read", "table.jpg", "table.avif", "--json"]) == 0
    as_jpeg, as_avif = map(json.loads, capsys.readouterr().out.splitlines())
    assert as_avif["groups"] == as_jpeg["groups"] != []
