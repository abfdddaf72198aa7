"""Training the people net round by round, with a checkpoint after each."""

import pickle
from dataclasses import asdict, dataclass
from pathlib import Path

import cv2
import numpy as np
import torch
from tqdm import tqdm

from models.drawing.rng import Rng
from models.training.art import Art, load_art
from models.training.command import CourseError
from models.training.lesson import Pupil, export
from models.training.people import net
from models.training.people.bodies import Mesh
from models.training.people.examples import Examples, photographed_things
from models.training.people.flat_arms import photographed_hands
from models.training.people.renderer import Renderer
from models.training.people.rooms import Room, rooms
from models.training.quantise import quantise_people

_BATCH = 16


@dataclass(frozen=True)
class Course:
    """How much to train. Rooms, steps and the stock of surfaces are for each round."""

    rounds: int = 13
    rooms: int = 260
    steps: int = 450
    stock: int = 220
    pretrained: bool = True


TRIAL = Course(rounds=2, rooms=4, steps=2, stock=4, pretrained=False)


def train(
    course: Course, art_folder: Path | None, things_folder: Path | None, bodies: Path, work: Path
) -> Path:
    """Train, or go on from the checkpoint in `work`. Returns the exported weights."""
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    torch.manual_seed(0)
    art, hands, mesh, renderer = (
        load_art(art_folder),
        photographed_hands(art_folder),
        Mesh(bodies),
        Renderer(),
    )
    things = photographed_things(things_folder)
    weights, checkpoint = work / "weights" / "people.onnx", work / "people.pt"
    weights.parent.mkdir(parents=True, exist_ok=True)
    pupil, done = Pupil(net.PeopleNet(pretrained=course.pretrained), learning_rate=3e-3, weight_decay=0.03), 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        if saved["course"] != asdict(course):
            raise CourseError(f"{work}: holds a run with other settings; choose another --work folder")
        done = saved["rounds"]
        pupil.restore(saved)
    rendered: list[Room] = []
    for number in range(course.rounds):
        rendered += _shard(work / f"rooms-{number}.pickle", renderer, mesh, art, course.rooms, number)
        if number >= done:
            _practise(
                pupil, Examples(art, hands, things, course.stock, Rng(number, 3)), rendered, course, number
            )
            state = pupil.state() | {"rounds": number + 1, "course": asdict(course)}
            torch.save(state, checkpoint.with_suffix(".partial"))
            checkpoint.with_suffix(".partial").replace(checkpoint)
    examples = Examples(art, hands, things, course.stock, Rng(course.rounds, 3))
    pictures = [examples.make(rendered).pictures for _ in range(course.stock)]
    exact = work / "people-float.onnx"
    export(net.ForPlay(pupil.average), torch.from_numpy(pictures[0][None]), {1: "height", 2: "width"}, exact)
    quantise_people(exact, weights, pictures)
    return weights


def _shard(path: Path, renderer: Renderer, mesh: Mesh, art: Art, count: int, seed: int) -> list[Room]:
    if not path.exists():
        made = list(tqdm(rooms(renderer, mesh, art, count, seed), "rooms", count, mininterval=5))
        path.with_suffix(".partial").write_bytes(pickle.dumps(made))
        path.with_suffix(".partial").replace(path)
    return list(pickle.loads(path.read_bytes()))


def _practise(pupil: Pupil, examples: Examples, rendered: list[Room], course: Course, number: int) -> None:
    total, bar = 0.0, tqdm(range(course.steps), f"round {number + 1} of {course.rounds}", mininterval=5)
    for step in bar:
        batch = [examples.make(rendered) for _ in range(_BATCH)]
        pictures = torch.from_numpy(np.array([example.pictures for example in batch]))
        cells = torch.from_numpy(np.array([example.cells for example in batch]))
        masks = torch.from_numpy(np.array([example.masks for example in batch]))
        progress = (number + step / course.steps) / course.rounds
        total += pupil.step(pictures, lambda output: net.loss(output, cells, masks), progress)  # noqa: B023
        bar.set_postfix_str(f"loss {total / (step + 1):.3f}", refresh=False)
