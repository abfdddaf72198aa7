"""A short number that lets a television in, since nobody can type the secret with a remote control."""

import hmac
import secrets
import threading
import time
from collections.abc import Callable

from webui.limits import INVITATION_GUESSES, INVITATION_MINUTES


class Invitation:
    """The number is short, so it ends after some minutes, or a few wrong guesses from anywhere."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock, self._lock = clock, threading.Lock()
        self._code, self._ends_at, self._guesses_left = "", 0.0, 0

    def issue(self) -> str:
        with self._lock:
            self._code = f"{secrets.randbelow(10**6):06}"
            self._ends_at, self._guesses_left = self._clock() + 60 * INVITATION_MINUTES, INVITATION_GUESSES
            return self._code

    def withdraw(self) -> None:
        with self._lock:
            self._guesses_left = 0

    def accepts(self, code: str) -> bool:
        with self._lock:
            if self._guesses_left <= 0 or self._clock() > self._ends_at:
                return False
            right = hmac.compare_digest(code.encode(errors="replace"), self._code.encode())
            self._guesses_left -= not right
            return right
