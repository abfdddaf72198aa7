"""The training loop: renderers work ahead on the spare cores, and every net learns from each round."""

import shutil
from collections.abc import Callable, Collection, Mapping
from contextlib import ExitStack, closing
from functools import partial
from typing import TypeVar

from tqdm import tqdm

from models.cards.index_detector import QUICK_DETECTOR
from models.runtime import shipped_weights
from models.training.plan import Hardware, Run
from models.training.round_files import ExampleMaker, RoundWriter
from models.training.trainable import TrainableNet
from models.training.trainer import Trainer, rounds_done
from models.training.workers import LocalWorker, ProcessWorker

T = TypeVar("T")

_ROUNDS_AHEAD = 2
"""Each renderer has this many rounds in hand, so that it does not wait while the nets learn from one."""


def train(
    run: Run,
    nets: Mapping[str, Callable[[], TrainableNet]],
    examples: Callable[[], ExampleMaker],
    hardware: Hardware,
    kept: Collection[str] = (),
) -> None:
    """Train the nets, or go on from their checkpoints. Those named in `kept` are copied as shipped."""
    # A finished run repeats its last round, from which the nets learn nothing, to export them again.
    rounds = range(min(run.plan.rounds - 1, *(rounds_done(run, name) for name in nets)), run.plan.rounds)
    scratch, spare_cores = run.work / f"examples-{min(nets)}", hardware.renderers(len(nets))
    for folder in (scratch, run.weights, run.checkpoint(min(nets)).parent):
        folder.mkdir(parents=True, exist_ok=True)
    for name in [*kept, QUICK_DETECTOR] if "detector" in kept else kept:
        (run.weights / f"{name}.onnx").write_bytes(shipped_weights(name).read_bytes())
    print(f"Training on {'the GPU' if hardware.gpu else 'the processor'}, with --cores {hardware.cores}.")
    with ExitStack() as stack:
        stack.callback(shutil.rmtree, scratch)

        def worker(build: Callable[[], Callable[[int], T]], apart: bool) -> LocalWorker[T] | ProcessWorker[T]:
            return stack.enter_context(closing(ProcessWorker(build) if apart else LocalWorker(build)))

        writer = partial(RoundWriter, examples, run.plan.scenes_per_round, list(nets), scratch)
        renderers = [worker(writer, spare_cores > 0) for _ in rounds[: max(1, spare_cores)]]
        ahead = _ROUNDS_AHEAD * len(renderers)
        for number in rounds[:ahead]:
            renderers[number % len(renderers)].submit(number)
        apart = hardware.process_per_net(len(nets))
        trainers = {
            name: worker(partial(Trainer, name, net, run, hardware, scratch), apart)
            for name, net in nets.items()
        }
        bar = stack.enter_context(tqdm(total=rounds.stop, initial=rounds.start, unit="round", mininterval=5))
        for number in rounds:
            renderer = renderers[number % len(renderers)]
            renderer.result()
            if number + ahead in rounds:
                renderer.submit(number + ahead)
            for trainer in trainers.values():
                trainer.submit(number)
            bar.set_postfix({name: trainer.result() for name, trainer in trainers.items()}, refresh=False)
            bar.update()
