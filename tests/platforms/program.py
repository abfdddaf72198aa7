"""The real program, in a process of its own, playing the demo's first hand."""

import json
import os
import re
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

from tests.webui.evening import move_on
from vision.simulation.demo import DEMO_PLAYERS, demo_match

ROOT = Path(__file__).parents[2]

SLOWER = float(os.environ.get("RUMMYCAM_SLOWER", "1"))
"""A live film waits for nobody, so on a busy computer it is played this many times slower."""

PATIENCE_SECONDS = 900
TRUTH = demo_match().hands[0].hand


@contextmanager
def started(*command, **options):
    with subprocess.Popen(list(map(str, command)), **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def playing(data, *words, python=(sys.executable,), **options):
    command = [*python, "-m", "rummycam", "play", "--no-browser", "--port", "0", "--data-dir", data, *words]
    pipes = {"stdout": subprocess.PIPE, "stdin": subprocess.DEVNULL, "text": True}
    with started(*command, "--players", ",".join(DEMO_PLAYERS), cwd=ROOT, **pipes, **options) as process:
        address = re.search(r"http://\S+", process.stdout.readline())
        assert address, "it did not start"
        yield Program(address[0])


class Program:
    def __init__(self, url):
        self.link, (self.url, _, self._key) = url, url.partition("?key=")

    def ask(self, path, body=None):
        data = None if body is None else json.dumps(body).encode()
        headers = {"Content-Type": "application/json", "Authorization": f"Bearer {self._key}"}
        request = Request(f"{self.url}api/{path}", data, headers)
        with build_opener(ProxyHandler({})).open(request, timeout=PATIENCE_SECONDS) as response:
            return json.load(response)

    def until(self, condition):
        for _ in range(PATIENCE_SECONDS * 2):
            if condition(state := self.ask("state")):
                return state
            threading.Event().wait(0.5)
        raise AssertionError(f"it never happened: {state}")

    def scores_the_hand(self):
        """Wait for the count, bank it as the players would, and hold the totals against the truth."""
        winner, points = DEMO_PLAYERS[TRUTH.outcome.winner], TRUTH.outcome.points

        def counted(state):
            outcome = state["page"]["hand"]["outcome"]
            return state["page"]["match"]["sheet"] or (outcome and outcome["points"] == points)

        state = self.until(counted)
        if not state["page"]["match"]["sheet"]:
            state = self.ask("act", move_on(self.ask("state"), "bank"))
        assert state["totals"] == dict.fromkeys(DEMO_PLAYERS, 0) | {winner: points}
