"""Keeping the computer from falling asleep while it watches the table."""

from contextlib import ExitStack

from wakepy import keep


class Awake:
    """Use it from one thread. Where the system refuses, a sleep is an outage like any other."""

    def __init__(self) -> None:
        self._asked, self._request = False, ExitStack()

    def keep(self, wanted: bool) -> None:
        if wanted and not self._asked:
            self._request.enter_context(keep.running(on_fail="pass"))
        if not wanted:
            self._request.close()
        self._asked = wanted

    def close(self) -> None:
        self.keep(False)
