"""`python -m tests.benchmarks.server`: what a player waits for in a long match, and with many stored.

Every request goes through the real routes and store, with no network. The matches are played by seeded bots.
"""

import argparse
import json
import statistics
import tempfile
import time
from contextlib import closing
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

from scorekeeper.match.changes import Began
from scorekeeper.match.history import SavedMatch
from scorekeeper.rules.goal import Goal, GoalKind
from scorekeeper.rules.house_rules import HouseRules
from scorekeeper.storage.store import Store
from tests.scorekeeper.game_records import EVENING, KeenTable, random_match
from tests.webui.evening import evening, move_on
from webui.data_folder import DataFolder

DIFFERENT_MATCHES = 10
"""The stored matches are copies of so many, since playing each would take longer than all that is timed."""


def seconds_of(work, times=1):
    """The median processor time of the work, and what it last gave."""
    taken = []
    for _ in range(times):
        began = time.process_time()
        result = work()
        taken.append(time.process_time() - began)
    return statistics.median(taken), result


def fetched(screen, path):
    response = screen.client.get(f"/api/{path}")
    assert response.status_code in (200, 204), response.json
    return response.data


def long_match(folder, hands):
    """Yield the time of each request, with eight players and so many followed hands on the sheet."""
    changes, log = random_match(1, 8, HouseRules(decks=2), hands, table_type=KeenTable)
    began = Began(replace(changes[0].match, goal=Goal(GoalKind.HANDS, 10 * hands)))
    with closing(Store(folder.database)) as store:
        # The last hand is left open, with its count on the screen.
        store.write(
            [
                (
                    [began, *changes[1:-1]],
                    SavedMatch(replace(log.past[-1].match, goal=began.match.goal), EVENING),
                )
            ]
        )
    started = time.process_time()
    with evening(folder) as host:
        state = host.get("state")
        yield "start, to the first snapshot", time.process_time() - started

        def tap(kind, **fields):
            state.update(host.post("act", **move_on(state, kind, **fields)))

        def redrawn():
            host.room.session.touch()
            return fetched(host, "state")

        seconds, snapshot = seconds_of(redrawn, 21)
        yield f"a poll after a change ({len(snapshot) // 1000} kB)", seconds
        revision = host.room.session.state.revision
        yield "a poll with no change", seconds_of(lambda: fetched(host, f"state?since={revision}"), 21)[0]
        loser = state["page"]["hand"]["outcome"]["rows"][0]["seat"]
        yield "a tap in the count", seconds_of(lambda: tap("type_in", seat=loser, text="12"), 21)[0]
        yield "banking the hand", seconds_of(lambda: tap("bank", anyway=True))[0]
        yield "Undo", seconds_of(lambda: tap("undone"))[0]


def many_matches(folder, number):
    """Yield the time of each request, with so many stored matches of six followed hands."""
    played = [
        random_match(seed, 2 + seed % 5, hands=6, table_type=KeenTable) for seed in range(DIFFERENT_MATCHES)
    ]
    with closing(Store(folder.database)) as store:
        for n in range(number):
            changes, log = played[n % DIFFERENT_MATCHES]
            own = {"id": f"{n:016x}", "started": EVENING + timedelta(days=n)}
            began = Began(replace(changes[0].match, **own))
            store.write([([began, *changes[1:]], SavedMatch(replace(log.match, **own), EVENING))])
    with evening(folder) as host:
        yield "History", seconds_of(lambda: fetched(host, "history"), 5)[0]
        player = f"player?id={host.page['people'][0]['id']}"
        yield "a player's page", seconds_of(lambda: fetched(host, player), 5)[0]
        yield "export as CSV", seconds_of(lambda: fetched(host, "export.csv"))[0]
        seconds, export = seconds_of(host.export)
        assert len(json.loads(export)["matches"]) == number
        yield f"export as JSON ({len(export) / 1e6:.0f} MB)", seconds
    with evening(DataFolder(folder.path.with_name("imported"))) as host:
        for name, said in (("import", f"{number} matches added"), ("import again", f"{number} already here")):
            seconds, message = seconds_of(lambda: host.take_in(export))
            assert said in message, message
            yield name, seconds


def main(words=None):
    """Print the processor time of each request. `words` are the command's arguments."""
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks.server", description=__doc__)
    parser.add_argument("--hands", type=int, default=100, help="in the long match (default: 100)")
    parser.add_argument("--matches", type=int, default=1000, help="stored matches (default: 1000)")
    arguments = parser.parse_args(words)
    with tempfile.TemporaryDirectory() as scratch:
        for title, timed, size in (
            (f"Eight players, in hand {arguments.hands}", long_match, arguments.hands),
            (f"{arguments.matches:,} stored matches", many_matches, arguments.matches),
        ):
            print(title, flush=True)
            for name, seconds in timed(DataFolder(Path(scratch) / timed.__name__), size):
                print(f"  {name:<40}{1000 * seconds:>10,.1f} ms", flush=True)


if __name__ == "__main__":
    main()
