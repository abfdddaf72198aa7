"""Whatever is done, in whatever order, every hand that was acknowledged is there at the end."""

import json
import tempfile
from contextlib import ExitStack, nullcontext
from itertools import count
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule

from tests.webui.evening import Screen, evening, full_disk, move_on
from webui.data_folder import DataFolder

NAMES = st.sampled_from(["North", "north", "Nroth", "East", "South", "Zoë", "Zoe\u0308"])
ANY = st.integers(0, 11)
SCREEN = st.integers(0, 1)


class Evening(RuleBasedStateMachine):
    """Two screens at home, each acting on what it last saw, and a computer elsewhere that trades exports.

    Each hand has points of its own, by which it is found again.
    """

    def __init__(self):
        super().__init__()
        self.everything, self.running = ExitStack(), ExitStack()
        scratch = Path(self.everything.enter_context(tempfile.TemporaryDirectory()))
        self.elsewhere = self.everything.enter_context(evening(DataFolder(scratch / "elsewhere")))
        self.everything.callback(self.running.close)
        self.folder, self.full = DataFolder(scratch / "home"), False
        self.points, self.clock = count(1), count(100, 100)
        self.acknowledged, self.exports = {}, []
        self.open()
        self.seen = [self.host.get("state")] * 2

    def open(self):
        self.host = self.running.enter_context(evening(self.folder))
        self.screens = [self.host, Screen(self.host.room)]

    def ask(self, method, path, screen=0, **options):
        with full_disk() if self.full else nullcontext():
            response = self.screens[screen].client.open(f"/api/{path}", method=method, **options)
        assert response.status_code < 500
        return response.json if response.status_code == 200 else None

    def tap(self, screen, kind, **fields):
        """Like the page, it sends the newest revision with the match that it was showing."""
        newest = {"revision": self.ask("GET", "state")["revision"]}
        answer = self.ask("POST", "act", screen, json=move_on(self.seen[screen] | newest, kind, **fields))
        self.seen[screen] = answer or self.ask("GET", "state")
        return answer

    def one_of(self, items, number):
        return items[number % len(items)]["id"] if items else "none"

    def person(self, number):
        return self.one_of(self.ask("GET", "state")["page"]["people"], number)

    def match(self, number):
        return self.one_of((self.ask("GET", "history") or {}).get("matches"), number)

    @initialize()
    def begin(self):
        self.start(0, ["North", "East"])
        self.bank(0, 0)

    @rule(screen=SCREEN, players=st.lists(NAMES, min_size=2, max_size=3, unique=True))
    def start(self, screen, players):
        self.tap(screen, "start", players=players, goal={"kind": "hands", "number": 1000})

    @rule(screen=SCREEN, winner=SCREEN)
    def bank(self, screen, winner):
        points, shown = next(self.points), self.seen[screen]["page"]["match"]
        counted = self.tap(screen, "go_out", winner=winner) and self.tap(
            screen, "key_in", seat=1 - winner, points=points
        )
        if counted and self.tap(screen, "bank"):
            self.acknowledged[points] = shown["id"]

    @rule(screen=SCREEN, winner=SCREEN)
    def look_and_bank(self, screen, winner):
        self.seen[screen] = self.ask("GET", "state")
        self.bank(screen, winner)
        assert not self.tap(screen, "bank")

    @rule(screen=SCREEN, row=SCREEN, winner=ANY)
    def give_a_hand_to_another(self, screen, row, winner):
        match = self.seen[screen]["page"]["match"]
        if match and row < len(match["sheet"]):
            old = match["sheet"][row]
            name = old["players"][winner % len(old["players"])]
            self.tap(screen, "correct", row=row, winner=name, subtotal=old["points"])

    @rule(screen=SCREEN, players=st.lists(NAMES, min_size=2, max_size=3, unique=True))
    def reseat(self, screen, players):
        self.tap(screen, "reseat", players=players, dealer=0)

    @rule(screen=SCREEN, match=ANY)
    def resume(self, screen, match):
        self.tap(screen, "resume", match_id=self.match(match))

    @rule(person=ANY, name=NAMES)
    def rename(self, person, name):
        self.ask("POST", "player/rename", json={"id": self.person(person), "name": name})

    @rule(person=ANY, into=ANY, undo=st.booleans())
    def merge(self, person, into, undo):
        id = self.person(person)
        if self.ask("POST", "player/merge", json={"id": id, "into": self.person(into)}) is not None and undo:
            assert self.ask("POST", "player/separate", json={"id": id}) is not None

    @rule(match=ANY)
    def delete(self, match):
        self.ask("DELETE", f"matches/{self.match(match)}")

    @rule(match=ANY)
    def play_on_elsewhere(self, match):
        self.exports.append(json.dumps(self.ask("GET", "export.json")))
        self.elsewhere.take_in(self.exports[-1])
        if matches := self.elsewhere.get("history")["matches"]:
            self.elsewhere.act("resume", match_id=self.one_of(matches, match))
            self.elsewhere.win(self.elsewhere.get("state")["players"][0], next(self.points))
            self.exports.append(self.elsewhere.export())

    @precondition(lambda self: self.exports)
    @rule(export=ANY)
    def take_in(self, export):
        self.ask("POST", "import", data=self.exports[-1 - export % len(self.exports)])

    @rule()
    def fill_the_disk(self):
        self.full = True

    @rule()
    def make_room(self):
        self.full = False
        self.host.room.tick(next(self.clock))
        self.host.room.archive.wait_for_backup()  # or the same steps would not always give the same run
        assert self.host.page["unsaved"] is None

    @rule()
    def restart(self):
        """The red notice asks that rummycam be kept running until there is room."""
        was_full = self.full
        self.make_room()
        self.running.close()
        self.full = was_full
        with full_disk() if self.full else nullcontext():
            self.open()

    def teardown(self):
        with self.everything:
            self.full = False
            self.restart()
            for match in self.host.get("bin")["matches"]:
                self.host.post("bin/match", id=match["id"])
            export = json.loads(self.host.export())
            assert (export["lacks"], self.host.page["host"]["damaged"]) == ([], None)
            found = {(row["result"]["points"], m["id"]) for m in export["matches"] for row in m["sheet"]}
            assert set(self.acknowledged.items()) <= found


TestEvening = Evening.TestCase
TestEvening.settings = settings(
    max_examples=25, stateful_step_count=30, deadline=None, derandomize=True, database=None
)
