import subprocess
import sys
from functools import partial

import numpy as np
import pytest

from models.cards.index_detector import IndexDetector
from models.cards.rectify import CLASSIFIER_WINDOW, normalised
from models.runtime import Net, shipped_weights
from models.training.plan import Hardware, Run, TrainingError, TrainingPlan

torch = pytest.importorskip("torch", reason="training needs PyTorch, which the train extra installs")

from models.training import augment  # noqa: E402
from models.training.classifier_net import ClassifierNet  # noqa: E402
from models.training.loop import train  # noqa: E402
from models.training.pool import ExamplePool  # noqa: E402

PLAN = TrainingPlan(4, 8, {"classifier": 8}, {"classifier": 8}, rounds_per_checkpoint=2)
CROP = CLASSIFIER_WINDOW.height, CLASSIFIER_WINDOW.width, 3


def striped(glyph):
    """A crop that shows glyph 0 as an upright stripe, and glyph 1 as a level one."""
    crop = np.zeros(CROP, np.uint8)
    (crop[18:30] if glyph else crop[:, 14:26])[:] = 200
    return crop


def train_classifier(work, rendered, *, stop_at=None, settings="stripes", plan=PLAN, start=None, truth=1):
    def make(scenes, seed):
        if seed == stop_at:
            raise KeyboardInterrupt
        rendered.append(seed)
        return {"classifier": [(striped(n % 2), np.array([n % 2, 0, 0, truth])) for n in range(scenes)]}

    train(Run(plan, work, settings, start), {"classifier": ClassifierNet}, lambda: make, Hardware(False, 1))


def logits(weights):
    return Net("classifier", weights)(normalised([striped(0), striped(1)]))[0]


def test_a_stopped_run_goes_on_from_its_checkpoint_and_exports_what_it_learned(tmp_path):
    rendered = []
    with pytest.raises(KeyboardInterrupt):
        train_classifier(tmp_path, rendered, stop_at=3)
    train_classifier(tmp_path, rendered)
    assert rendered == [0, 1, 2, 2, 3]
    assert logits(tmp_path / "weights")[:, :13].argmax(1).tolist() == [0, 1]
    assert {path.name for path in tmp_path.iterdir()} == {"checkpoints", "weights"}

    finished = (tmp_path / "weights" / "classifier.onnx").read_bytes()
    (tmp_path / "weights" / "classifier.onnx").unlink()
    train_classifier(tmp_path, rendered)
    assert (tmp_path / "weights" / "classifier.onnx").read_bytes() == finished
    with pytest.raises(TrainingError, match="other art or settings"):
        train_classifier(tmp_path, rendered, settings="spots")


def test_weights_that_have_no_checkpoint_are_not_overwritten(tmp_path):
    (tmp_path / "weights").mkdir()
    (tmp_path / "weights" / "classifier.onnx").write_bytes(b"hours of work")
    with pytest.raises(TrainingError, match="choose another --work"):
        train_classifier(tmp_path, [])


def test_a_net_that_has_diverged_is_not_saved(tmp_path):
    with pytest.raises(TrainingError, match="loss is nan"):
        train_classifier(tmp_path, [], truth=np.nan)
    assert not list(tmp_path.glob("*/classifier.*"))


def test_refining_begins_from_the_exported_net(tmp_path, monkeypatch):
    monkeypatch.setattr(ClassifierNet, "learning_rate", 0)
    refine = partial(
        train_classifier, tmp_path, [], plan=TrainingPlan(1, 8, {"classifier": 1}, {"classifier": 32}, 1)
    )
    with pytest.raises(TrainingError, match="cannot be read as an exported net"):
        refine(start=tmp_path)
    refine(start=shipped_weights("classifier").parent)
    assert np.corrcoef(logits(tmp_path / "weights").ravel(), logits(None).ravel())[0, 1] > 0.95


def test_the_pool_keeps_the_newest_examples_with_their_own_truth():
    pool = ExamplePool(10, "cpu")
    for numbers, newest in (([1, 2], [1, 2]), ([3, 4, 5, 6], range(2, 7)), (range(7, 20), range(15, 20))):
        pool.add([np.uint8(numbers), 10 * np.uint8(numbers)])
        pictures, truths = pool.batch(500)
        assert set(pictures.tolist()) == set(newest) and torch.equal(truths, 10 * pictures)


def test_points_and_maps_turn_with_their_pictures():
    pictures = torch.zeros(4, 8, 8, 1)
    pictures[:, 1, 2] = 1
    maps, points = pictures.clone(), torch.tensor([[2.5, 1.5]] * 4) / 8
    augment.turn(pictures, maps, points)
    places = pictures.nonzero()[:, [2, 1]]
    assert len(places.unique(dim=0)) == 4
    assert torch.equal(places + 0.5, 8 * points) and torch.equal(maps, pictures)


def test_training_normalises_crops_as_play_does():
    crop = striped(0) // 10 + 90
    batch = torch.from_numpy(crop).permute(2, 0, 1).expand(2000, -1, -1, -1) / 255
    assert np.allclose(augment.normalised(batch).mean(0), normalised([crop])[0], atol=0.02)


def test_the_command_trains_on_one_thread_and_keeps_the_nets_that_it_is_told_to(tmp_path):
    flags = "--trial", "--cores", "1", "--keep", "regressor", "--work", tmp_path
    done = subprocess.run([sys.executable, "-m", "models.training", *flags], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    weights = tmp_path / "weights"
    assert (weights / "regressor.onnx").read_bytes() == shipped_weights("regressor").read_bytes()
    assert IndexDetector(weights, quick=True).look(np.zeros((96, 160, 3), np.uint8), 0.5)[1].shape == (
        12,
        20,
        3,
    )
