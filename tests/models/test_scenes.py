import cv2
import numpy as np
import pytest

from models.arrays import depth_inside, placed
from models.cards.index_detector import IndexDetector
from models.drawing.rng import Rng
from models.training.art import HELD_OUT, Art, ArtError, load_art
from models.training.examples import ReaderExamples
from models.training.invented_decks import CardMaker
from models.training.round_files import RoundWriter, take_round
from models.training.scenes import SceneTable, training_scenes
from models.training.tables import draw_busy_table


def test_with_no_art_scenes_are_drawn_and_a_seed_repeats_them():
    first, again, other = ([scene.jpeg for scene in training_scenes(Art(), 10, seed)] for seed in (1, 1, 2))
    assert first == again != other


def test_labels_give_corners_and_stacking_order():
    rng = Rng(4)
    maker, stage = CardMaker(Art(), rng), SceneTable(np.zeros((512, 512, 3), np.uint8), 200, 0, rng)
    stage.lay(maker.face(), placed(-70, 0))
    stage.lay(maker.face(), placed(70, 0))
    labels = stage.scene().indices
    under, over = (labels[labels["layer"] == layer] for layer in (0, 1))
    assert over["grid_seen"].all() and 0.3 < under["grid_seen"].mean() < 0.8
    assert all(depth_inside(label["corners"], point) > 0 for label in labels for point in label["points"])


def test_a_round_reaches_the_detector_with_points_that_lie_on_its_indices(tmp_path):
    RoundWriter(lambda: ReaderExamples(None, None, None, tmp_path), 6, ["detector"], tmp_path)(3)
    pictures, _, points = take_round(tmp_path, "detector", 3)
    detector, misses = IndexDetector(), []
    for picture, pairs in zip(pictures, points * pictures.shape[1] - 0.5, strict=True):
        found = detector.look(picture, 0.2)[0].points
        misses += [abs(found - pair).max((1, 2)).min(initial=99) for pair in pairs if np.isfinite(pair).all()]
    assert len(misses) > 20 and np.median(misses) < 1.5
    assert not list(tmp_path.iterdir())


def test_things_lie_on_some_tables_but_never_stamps_of_people_or_symbols(tmp_path):
    for folder, colour in (("food", (255, 0, 255)), ("people", (0, 0, 0)), ("symbols", (0, 0, 0))):
        (tmp_path / folder).mkdir()
        stamp = cv2.circle(np.zeros((400, 400, 4), np.uint8), (200, 200), 190, (*colour, 255), -1)
        cv2.imwrite(str(tmp_path / folder / "stamp.png"), stamp)
    art = load_art(None, things=tmp_path)
    assert [thing.shape for thing in art.things] == [(220, 220, 4)]
    shown = [(draw_busy_table(256, art, Rng(seed)) == (255, 0, 255)).all(-1).any() for seed in range(20)]
    assert any(shown) and not all(shown)


def test_held_out_decks_and_other_letters_never_reach_training(tmp_path):
    for deck in ("kept", HELD_OUT[0]):
        folder = tmp_path / "real-decks" / deck
        (folder / "non-english").mkdir(parents=True)
        (folder / "deck.json").write_text(
            '{"corners": 2, "rank_box": [0, 0, 1, 1], "suit_box": [0, 0, 1, 1]}'
        )
        for name in ("AS.jpg", "non-english/QS.jpg"):
            cv2.imwrite(str(folder / name), np.zeros((35, 25, 3), np.uint8))
    assert [(deck.name, list(deck.pictures)) for deck in load_art(tmp_path).decks] == [("kept", ["AS"])]


@pytest.mark.parametrize(("name", "cause"), [("absent", "no such art folder"), (".", "holds no decks")])
def test_a_bad_art_folder_is_refused(tmp_path, name, cause):
    with pytest.raises(ArtError, match=cause):
        load_art(tmp_path / name)
