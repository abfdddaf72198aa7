"""The whole of training: rounds of rendering, practice for each net, a checkpoint and an export."""

from collections.abc import Collection
from dataclasses import asdict, dataclass
from pathlib import Path

import cv2
import torch
from tqdm import tqdm

from models.drawing.rng import Rng
from models.finder import QUICK_FINDER
from models.runtime import shipped_weights
from models.training.art import load_art
from models.training.command import CourseError
from models.training.crop_lesson import CropLesson
from models.training.quantise import quantise_finder
from models.training.scenes import Scene
from models.training.shards import shard
from models.training.train_finder import FinderLesson
from models.training.train_namer import NamerLesson
from models.training.train_outliner import OutlinerLesson


@dataclass(frozen=True)
class Course:
    """How much to train. Shards and steps are for each round."""

    rounds: int = 20
    shards: int = 6
    scenes_per_shard: int = 250
    finder_steps: int = 1250
    namer_steps: int = 2400
    outliner_steps: int = 650


REFINING = Course(rounds=8, shards=2, finder_steps=450, namer_steps=1000, outliner_steps=180)
"""For nets that start from trained weights."""

TRIAL = Course(rounds=2, shards=1, scenes_per_shard=16, finder_steps=2, namer_steps=2, outliner_steps=2)
"""A few seconds of training, to prove that every stage runs."""


def train(
    course: Course,
    art_folder: Path | None,
    work: Path,
    kept: Collection[str] = (),
    *,
    fonts: Path | None = None,
    start: Path | None = None,
) -> Path:
    """Train, or go on from the checkpoint in `work`. Returns the folder of exported weights.

    The nets take turns, so that the later two meet the false alarms of the finder as it is then,
    and so that usable weights exist after every round. The nets named in `kept` are copied from
    the shipped weights instead. The rest begin as the exported nets in `start`, or at random.
    """
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    torch.manual_seed(0)
    art, weights, checkpoint = load_art(art_folder, fonts), work / "weights", work / "checkpoint.pt"
    weights.mkdir(parents=True, exist_ok=True)
    lessons: dict[FinderLesson | CropLesson, int] = {
        FinderLesson(): course.finder_steps,
        NamerLesson(weights): course.namer_steps,
        OutlinerLesson(weights): course.outliner_steps,
    }
    lessons = {lesson: steps for lesson, steps in lessons.items() if lesson.name not in kept}
    settings = asdict(course) | {
        "decks": [deck.name for deck in art.decks],
        "fonts": len(art.typefaces),
        "kept": sorted(kept),
        "refining": start is not None,
    }
    done = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        if saved["settings"] != settings:
            raise CourseError(f"{work}: holds a run with other art or settings; choose another --work folder")
        done = saved["rounds"]
        for lesson in lessons:
            lesson.pupil.restore(saved[lesson.name])
            lesson.export(weights / f"{lesson.name}.onnx")
    for name in kept:
        (weights / f"{name}.onnx").write_bytes(shipped_weights(name).read_bytes())
    scenes: list[Scene] = []
    for number in range(done, course.rounds):
        title = f"round {number + 1} of {course.rounds}"
        wanted = range(len(scenes) // course.scenes_per_shard, (number + 1) * course.shards)
        for shard_number in tqdm(wanted, f"{title}: scenes", unit="shard", mininterval=2):
            scenes += shard(work, shard_number, course.scenes_per_shard, art)
        torch.manual_seed(number)
        rng = Rng(number, 1)
        for lesson, steps in lessons.items():
            if start and number == 0:
                lesson.start_from(start / f"{lesson.name}.onnx", scenes, rng)
            schedule = [(number + step / steps) / course.rounds for step in range(steps)]
            with tqdm(desc=f"{title}: {lesson.name}", total=steps, unit="step", mininterval=2) as bar:
                total = 0.0
                for count, loss in enumerate(lesson.practise(scenes, schedule, rng), 1):
                    total += loss
                    bar.set_postfix_str(f"loss {total / count:.3f}", refresh=False)
                    bar.update()
            lesson.export(weights / f"{lesson.name}.onnx")
        state = {lesson.name: lesson.pupil.state() for lesson in lessons}
        torch.save(state | {"rounds": number + 1, "settings": settings}, checkpoint.with_suffix(".partial"))
        checkpoint.with_suffix(".partial").replace(checkpoint)
    quantise_finder(
        weights / "finder.onnx",
        weights / f"{QUICK_FINDER}.onnx",
        shard(work, 0, course.scenes_per_shard, art),
    )
    return weights
