"""Workers, which each do one part of every round, in this process or in one of their own."""

import multiprocessing
import signal
import traceback
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Generic, TypeVar

from models.training.plan import TrainingError

T = TypeVar("T")


class LocalWorker(Generic[T]):
    """`build` makes the function that does a round. A round is done when its result is wanted."""

    def __init__(self, build: Callable[[], Callable[[int], T]]) -> None:
        self._work, self._waiting = build(), deque[int]()

    def submit(self, number: int) -> None:
        self._waiting.append(number)

    def result(self) -> T:
        return self._work(self._waiting.popleft())

    def close(self) -> None:
        self._waiting.clear()


class ProcessWorker(Generic[T]):
    """The same in a process of its own, which starts on a round at once. Its errors are raised here."""

    def __init__(self, build: Callable[[], Callable[[int], T]]) -> None:
        context = multiprocessing.get_context("spawn")  # neither CUDA nor OpenGL survives a fork
        self._pipe, far_end = context.Pipe()
        self._process = context.Process(target=_serve, args=(build, far_end), daemon=True)
        self._process.start()
        far_end.close()

    def submit(self, number: int) -> None:
        with suppress(ConnectionError):  # `result` will say why the process has gone
            self._pipe.send(number)

    def result(self) -> T:
        try:
            answer: T | Exception = self._pipe.recv()
        except (EOFError, ConnectionError):
            raise TrainingError("a worker was killed; if memory ran out, ask for fewer --cores") from None
        if isinstance(answer, Exception):
            raise answer
        return answer

    def close(self) -> None:
        self._process.kill()
        self._process.join()
        self._pipe.close()


def _serve(build: Callable[[], Callable[[int], object]], pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which then closes its workers
    try:
        work = build()
        while True:
            pipe.send(work(pipe.recv()))
    except Exception as error:
        error.add_note(traceback.format_exc())
        with suppress(ConnectionError):  # the parent has gone
            pipe.send(error)
