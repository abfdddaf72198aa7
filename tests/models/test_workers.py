import os
from contextlib import closing
from functools import partial
from operator import mul

import pytest

from models.training.art import ArtError
from models.training.examples import ReaderExamples
from models.training.plan import Hardware, TrainingError
from models.training.workers import LocalWorker, ProcessWorker


@pytest.mark.parametrize("kind", [LocalWorker, ProcessWorker])
def test_a_worker_answers_in_the_order_that_it_was_asked(kind):
    with closing(kind(partial(partial, mul, 10))) as worker:
        for number in (3, 1, 2):
            worker.submit(number)
        assert [worker.result() for _ in range(3)] == [30, 10, 20]


def test_bad_art_is_reported_from_the_process_that_loaded_it(tmp_path):
    with closing(ProcessWorker(partial(ReaderExamples, tmp_path / "absent", None, None, tmp_path))) as worker:
        worker.submit(0)
        with pytest.raises(ArtError, match="no such art folder"):
            worker.result()


def test_a_worker_that_dies_is_not_waited_for():
    with closing(ProcessWorker(partial(os._exit, 1))) as worker:
        worker.submit(0)
        with pytest.raises(TrainingError, match="fewer --cores"):
            worker.result()


@pytest.mark.parametrize(
    ("gpu", "cores", "renderers", "process_per_net", "threads"),
    [
        (False, 1, 0, False, 1),
        (False, 2, 1, False, 1),
        (False, 16, 4, False, 12),
        (True, 1, 0, False, 1),
        (True, 2, 1, False, 1),
        (True, 16, 13, True, 1),
    ],
)
def test_every_core_has_one_job(gpu, cores, renderers, process_per_net, threads):
    hardware = Hardware(gpu, cores)
    shares = hardware.renderers(3), hardware.process_per_net(3), hardware.threads
    assert shares == (renderers, process_per_net, threads)
