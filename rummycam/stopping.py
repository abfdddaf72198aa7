"""Stopping the server, such that no work in progress can hold that up.

Every move is on disk before a page shows it, so even an abrupt end loses none.
"""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

TIDYING_SECONDS = 10.0
"""How long the last backup, and whatever holds the database, are waited for."""

_WORKERS = ("WSGI", "recorded", "watcher")
"""How the names begin of the threads that answer requests, follow a recorded game and watch the table."""

_IDLE_THREAD_SECONDS = 0.5
"""A thread that has no work ends well within this time."""


@contextmanager
def stop_signals() -> Iterator[threading.Event]:
    """An event that Ctrl-C and its kin set. The process ends if the block lasts `TIDYING_SECONDS` longer."""
    stop, left = threading.Event(), threading.Event()

    def end_if_held_up() -> None:
        stop.wait()
        if not left.wait(TIDYING_SECONDS):
            _end_now(0)

    watchdog = threading.Thread(target=end_if_held_up, name="stopping", daemon=True)
    watchdog.start()
    try:
        with ExitStack() as handlers:
            for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"):
                number = getattr(signal, name, None)
                if number and (name != "SIGHUP" or signal.getsignal(number) != signal.SIG_IGN):  # see nohup
                    handlers.callback(signal.signal, number, signal.signal(number, lambda *_: stop.set()))
            yield stop
    finally:
        left.set()
        stop.set()
        watchdog.join()


def leave(status: int) -> int:
    """Give the exit status back. If a thread is still at work, end with it now, since Python would wait."""
    for thread in threading.enumerate():
        if thread.name.startswith(_WORKERS):
            thread.join(_IDLE_THREAD_SECONDS)
            if thread.is_alive():
                _end_now(status)
    return status


def _end_now(status: int) -> None:
    with suppress(OSError):  # the terminal may have gone
        sys.stdout.flush()
    os._exit(status)
