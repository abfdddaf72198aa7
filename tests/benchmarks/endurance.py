"""The long checks: `python -m tests.benchmarks.endurance CHECK`. docs/internals/figures.md lists them.

They need Linux or macOS. Everything runs in a temporary folder, on the loopback address.
"""

import argparse
import http.client
import itertools
import json
import multiprocessing
import random
import resource
import shutil
import socket
import sqlite3
import ssl
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

from scorekeeper.match.history import SavedMatch
from scorekeeper.rules.cards import BadCard, parse_cards
from scorekeeper.rules.goal import HIGHEST_GOAL, Goal, GoalKind
from scorekeeper.storage.codec import BadData
from scorekeeper.storage.exchange import as_csv, as_json, matches_in_json
from scorekeeper.storage.store import STORED_FORMAT, Store
from tests.scorekeeper.game_records import EVENING, random_match
from tests.scorekeeper.spoiling import mutated
from tests.webui.evening import hosted_app, move_on
from tests.webui.nonsense import nonsense_requests, random_move
from tests.webui.stand_ins import ScriptedVision
from vision.frame import Frame
from vision.simulation.demo import DEMO_PLAYERS, demo_film, demo_source
from webui.data_folder import DataFolder
from webui.live import watcher
from webui.live.actions import Start
from webui.network.access import COOKIE
from webui.network.serving import LOOPBACK, HttpServer, bound
from webui.room import TICK_SECONDS, Room

ENDLESS = Start(DEMO_PLAYERS, goal=Goal(GoalKind.HANDS, HIGHEST_GOAL))
RELEASED = Path(__file__).parents[1] / "scorekeeper" / "released"

PEAK_OF = """
import resource, subprocess, sys
subprocess.run([sys.executable, "-m", "rummycam", *sys.argv[1:]], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
"""Runs a command and prints its peak memory. A direct child would inherit this process's peak."""


def serve(folder, watching, pipe):
    room = Room(folder, addresses=lambda: [LOOPBACK])
    if room.session.state.log is None:
        room.session.act(ENDLESS)
    app = hosted_app(room)
    listener = HttpServer(app, bound(LOOPBACK, 0))
    urls = [listener.url]
    if watching:
        room.phones.serve(app, listener.port)
        room.phones.switch(True)
        room.camera.watch(demo_source())
        urls.append(room.phones.open_addresses[0].secure_url)
    pipe.send((urls, room.phones.devices.add("Browser", LOOPBACK), room.archive.damaged))
    while True:
        room.tick(time.monotonic())
        time.sleep(TICK_SECONDS)


@contextmanager
def served(folder, watching=False):
    """A server in a process of its own, which is killed at the end."""
    here, there = multiprocessing.Pipe()
    process = multiprocessing.Process(target=serve, args=(folder, watching, there))
    process.start()
    there.close()
    try:
        urls, secret, damaged = here.recv()
        assert not damaged, f"the store was found damaged: {damaged}"
        yield process, [lambda url=url: closing(Page(url, secret, folder)) for url in urls]
    finally:
        process.kill()
        process.join()


class Page:
    def __init__(self, url, secret, folder):
        self.address, self._cookie, self.state = urlsplit(url), f"{COOKIE}={secret}", None
        if self.address.scheme == "https":
            trust = ssl.create_default_context(cafile=folder.certificate(LOOPBACK))
            trust.verify_flags &= ~ssl.VERIFY_X509_STRICT
            self._connection = http.client.HTTPSConnection(self.address.netloc, context=trust)
        else:
            self._connection = http.client.HTTPConnection(self.address.netloc)

    def ask(self, path, body=None):
        headers = {"Cookie": self._cookie, "Content-Type": "application/json"}
        self._connection.request("POST" if body else "GET", path, body and json.dumps(body).encode(), headers)
        response = self._connection.getresponse()
        answer = json.loads(response.read() or "{}")
        self.state = answer if "revision" in answer else self.state
        return response.status, answer

    def poll(self):
        return self.ask(f"/api/state?since={self.state and self.state['revision']}")

    def act(self, action):
        return self.ask("/api/act", move_on(self.state, action.pop("type"), **action))[0] == 200

    def close(self):
        self._connection.close()


def kills(folder, number=200):
    """Kill the server in the middle of moves. Each acknowledged one, and at most one more, must be stored."""
    dice, stored = random.Random(1), 1
    for _ in range(number):
        with served(folder) as (process, (new_page,)), new_page() as page:
            page.poll()
            acknowledged = 0
            while not acknowledged:  # the first moves are slow, and a kill among them would test little
                acknowledged += page.act(random_move(dice))
            threading.Timer(dice.uniform(0, 0.3), process.kill).start()
            with suppress(OSError, http.client.HTTPException):
                while True:
                    acknowledged += page.act(random_move(dice))
        with closing(Store(folder.database, read_only=True)) as store:
            store.check()
            now = sum(store.log(summary.id).length for summary in store.summaries(0, 10**6))
        assert now - stored - acknowledged in (0, 1), f"{acknowledged} acknowledged, {now - stored} stored"
        stored = now
    print(f"{number} kills among {stored} changes: none lost, and the store sound each time")


def migrations(folder, number=100):
    """Kill a process at random moments while it migrates a format 1 database. Every match must open after."""
    dice, old = random.Random(1), folder.path / "old.sqlite"
    shutil.copy(RELEASED / "format-1" / "matches.sqlite", old)
    with closing(sqlite3.connect(old)) as database, database:
        (own,) = database.execute("SELECT id FROM matches").fetchone()
        for id in (f"{n:016x}" for n in range(29)):
            rows = "SELECT NULL, ?1, at, replace(change, ?2, ?1) FROM changes WHERE match_id = ?2"
            database.execute(f"INSERT INTO changes {rows}", (id, own))
            row = "SELECT ?, started, updated, finished, hands FROM matches WHERE id = ?"
            database.execute(f"INSERT INTO matches {row}", (id, own))

    def contents(path, read_only):
        with closing(Store(path, read_only=read_only)) as store:
            store.check()
            return [store.changes(summary.id) for summary in store.summaries(0, 10**6)]

    def migrating(seconds):
        shutil.rmtree(trial.path, ignore_errors=True)
        trial.path.mkdir()
        shutil.copy(old, trial.database)
        process, began = multiprocessing.Process(target=Store, args=(trial.database,)), time.perf_counter()
        process.start()
        process.join(seconds)
        process.kill()
        process.join()
        return time.perf_counter() - began

    trial, whole, stages = DataFolder(folder.path / "trial"), contents(old, True), Counter()
    longest = migrating(None)
    for _ in range(number):
        migrating(1.2 * longest * dice.random() ** 2)
        kept = trial.path / "matches.format-1.sqlite"
        looked_at = shutil.copytree(trial.path, trial.path / "copy")  # looking would mend what the kill left
        with closing(sqlite3.connect(looked_at / trial.database.name)) as database:
            (version,) = database.execute("PRAGMA user_version").fetchone()
        stages[
            "after it"
            if version == STORED_FORMAT
            else "in the transaction"
            if kept.exists()
            else "before the copy"
        ] += 1
        assert contents(trial.database, False) == whole == contents(kept, True)
    print(
        f"{number} kills in a migration of {len(whole)} matches, {dict(stages)}: every change kept each time"
    )


def imports(folder, number=200):
    """The extra memory that importing this many matches takes, over that of importing one."""
    changes, log = random_match(1, 3, hands=6)
    with closing(Store(folder.database)) as store:
        store.write([(changes, SavedMatch(log.match, EVENING))])
        (saved,) = store.matches()
    peaks = []
    for count in (1, number):
        file = folder.path / f"{count}.json"
        file.write_text(
            as_json(replace(saved, match=replace(saved.match, id=f"{n:016x}")) for n in range(count))
        )
        command = [sys.executable, "-c", PEAK_OF, "import", file, "--data-dir", folder.path / str(count)]
        peaks.append(int(subprocess.run(command, check=True, capture_output=True).stdout.split()[-1]))
    size, extra = file.stat().st_size, (peaks[1] - peaks[0]) * (1 if sys.platform == "darwin" else 1024)
    print(
        f"{number} matches, {size / 1e6:.0f} MB: {extra / 1e6:.0f} MB more, {extra / size:.1f} times the file"
    )


def load(folder, number=200):
    """Time taps with 30 pages polling and 20 idle connections, while the demo is followed."""

    def keep_polling(page, stop):
        while not stop.wait(0.25):
            page.poll()

    with served(folder, watching=True) as (_, page_openers):
        for new_page in page_openers:
            with ExitStack() as stack:
                stop, (page, *others) = (
                    threading.Event(),
                    [stack.enter_context(new_page()) for _ in range(31)],
                )
                for _ in range(20):
                    stack.enter_context(socket.create_connection((LOOPBACK, page.address.port)))
                for other in others:
                    other.poll()
                    thread = threading.Thread(target=keep_polling, args=(other, stop))
                    thread.start()
                    stack.callback(thread.join)
                stack.callback(stop.set)
                times = []
                while len(times) < number:
                    time.sleep(0.1)
                    page.poll()
                    goal, began = {"kind": "hands", "number": 1000 + len(times)}, time.perf_counter()
                    if page.act({"type": "agreed", "goal": goal, "rules": {}}):
                        times.append(1000 * (time.perf_counter() - began))
            median, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
            print(
                f"{page.address.scheme}: {number} taps, median {median:.0f} ms, 95th percentile {slow:.0f} ms"
            )


class LoopedDemo:
    label, trouble, finished = "Looped demo", None, False

    def __init__(self):
        self.seconds = 0.0
        self._stills = (
            still for _ in itertools.count() for still in itertools.islice(demo_film(), 0, None, 2)
        )

    def next_frame(self, timeout_seconds):
        self.seconds += 0.2
        return Frame(next(self._stills).picture(), self.seconds)

    def close(self):
        self.finished = True


def memory(folder, number=240):
    """Follow the looped demo for this many minutes at five frames a second, and print peak memory."""
    watcher.SHORTEST_FRAME_SECONDS = 0  # as fast as it can be followed
    with closing(Room(folder)) as room:
        room.session.act(ENDLESS)
        room.camera.watch(film := LoopedDemo())
        client = hosted_app(room).test_client()
        for part in range(1, 9):
            while film.seconds < 60 * number * part / 8:
                room.tick(time.monotonic())
                client.get("/api/state")
                time.sleep(TICK_SECONDS)
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
                1e6 if sys.platform == "darwin" else 1e3
            )
            hands = len(room.session.state.log.match.sheet)
            print(f"{film.seconds / 60:.1f} minutes, {hands} hands: {peak:.0f} MB")


def fuzz(folder, number=600):
    """Feed the card parser, the import and every route with nonsense, for this many seconds each."""
    dice = random.Random(number)
    file = json.loads(as_json([SavedMatch(random_match(1, 6, hands=1)[1].match, EVENING)]))

    def cards():
        letters = [*"0123456789AJQKTCDHS♥♠, -", chr(dice.randrange(0x110000))]
        with suppress(BadCard):
            parse_cards("".join(dice.choices(letters, k=dice.randrange(12))))

    def exports():
        data = bytearray(json.dumps(mutated(file, dice)).encode(dice.choice(["utf-8", "utf-16"])))
        if dice.random() < 0.3:
            data[dice.randrange(len(data))] = dice.randrange(256)
        with suppress(BadData):
            saved = list(matches_in_json(bytes(data)))
            assert as_csv(saved) and all(item.match.result for item in saved)

    def routes():
        for request in nonsense_requests(app, dice):
            move = dice.choice([random_move(dice), mutated(random_move(dice), dice)])
            asked = {
                "revision": room.session.state.revision,
                "match": room.session.state.settings.match_id,
                "action": move,
            }
            for one in (request, {"path": "/api/act", "method": "POST", "json": asked}):
                with app.test_client().open(**one) as response:
                    assert response.status_code < 500, one

    with closing(Room(folder, ScriptedVision(), addresses=list)) as room:
        room.session.act(ENDLESS)
        app = hosted_app(room)
        for attempt in (cards, exports, routes):
            end, rounds = time.monotonic() + number, 0
            while time.monotonic() < end:
                attempt()
                rounds += 1
            print(f"{attempt.__name__}: {rounds} rounds in {number} s, no crash")


if __name__ == "__main__":
    checks = {check.__name__: check for check in (kills, migrations, imports, load, memory, fuzz)}
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks.endurance", description=__doc__)
    parser.add_argument("check", choices=checks)
    parser.add_argument("number", type=int, nargs="?", help="of kills, taps, matches, minutes or seconds")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        checks[arguments.check](DataFolder(Path(scratch)), *filter(None, [arguments.number]))
