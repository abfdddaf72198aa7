import cv2
import numpy as np
import pytest

from models.arrays import depth_inside, placed
from models.drawing.rng import Rng
from models.training.art import HELD_OUT, Art, ArtError, load_art
from models.training.invented_decks import CardMaker
from models.training.scenes import Stage, training_scenes
from models.training.shards import shard


def test_with_no_art_scenes_are_drawn_and_a_seed_repeats_them():
    first, again, other = ([scene.jpeg for scene in training_scenes(Art(), 10, seed)] for seed in (1, 1, 2))
    assert first == again != other


def test_labels_give_corners_and_stacking_order():
    rng = Rng(4)
    maker, stage = CardMaker(Art(), rng), Stage(np.zeros((512, 512, 3), np.uint8), 200, 0, rng)
    stage.lay(maker.face(), placed(-70, 0))
    stage.lay(maker.face(), placed(70, 0))
    labels = stage.scene().indices
    under, over = (labels[labels["layer"] == layer] for layer in (0, 1))
    assert over["grid_seen"].all() and 0.3 < under["grid_seen"].mean() < 0.8
    assert all(depth_inside(label["corners"], point) > 0 for label in labels for point in label["points"])


def test_a_shard_reads_back_from_disk(tmp_path):
    rendered = list(training_scenes(Art(), 10, 3))
    for _ in range(2):
        for stored, scene in zip(shard(tmp_path, 3, 10, Art()), rendered, strict=True):
            assert stored.jpeg == scene.jpeg and np.array_equal(stored.indices, scene.indices)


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
