"""Use an installed rummycam as a player would. Run it with that install's Python, in an empty folder."""

import json
import re
import shutil
import socket
import subprocess
import sys
import time
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urljoin
from urllib.request import ProxyHandler, build_opener

import cv2

from vision.simulation import demo

RUMMYCAM = shutil.which("rummycam")
PATIENCE_SECONDS = 180
TRUTH = demo.demo_match().hands[0].hand


def output_of(*words):
    return json.loads(subprocess.run([RUMMYCAM, *words, "--json"], stdout=subprocess.PIPE, check=True).stdout)


def fetch(url):
    with build_opener(ProxyHandler({})).open(url, timeout=PATIENCE_SECONDS) as response:
        return response.read()


def true_melds():
    return [{str(card) for card in meld.cards} for meld in TRUTH.deal.melds]


def check_environment():
    assert Path(demo.__file__).is_relative_to(sys.prefix), f"{demo.__file__} is not the installed copy"
    assert Path(RUMMYCAM).resolve().parent == Path(sys.executable).parent, f"{RUMMYCAM} is another install's"
    assert not find_spec("torch"), "PyTorch was installed"
    assert [name for _, name in socket.if_nameindex() if name.startswith(("eth", "en", "wl"))] == []


def check_doctor():
    report = subprocess.run([RUMMYCAM, "doctor", "--data-dir", "data"], stdout=subprocess.PIPE, text=True)
    assert report.returncode == 0, report.stdout


def check_read():
    still = next(frame for frame in demo.demo_frames(1) if frame.seconds > TRUTH.entries[-1].at_seconds - 1)
    cv2.imwrite("table.jpg", still.picture)
    groups = [set(group["cards"]) for group in output_of("read", "table.jpg")["groups"] if group["meld"]]
    assert all(meld in groups for meld in true_melds()), groups


def check_replay():
    demo.write_demo_video(Path("game.mp4"), hands=1)
    game = output_of("replay", "game.mp4", "--players", ",".join(demo.DEMO_PLAYERS))
    assert game["totals"][demo.DEMO_PLAYERS[TRUTH.outcome.winner]] == TRUTH.outcome.points, game


def check_demo():
    command = [RUMMYCAM, "demo", "--no-browser", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            page = re.search(r"http://\S+", server.stdout.readline())[0]
            files = re.findall(r'(?:src|href)="(/?static/[^"]+)"', fetch(page).decode())
            assert files and all(fetch(urljoin(page, file)) for file in files)
            deadline = time.monotonic() + PATIENCE_SECONDS
            while not (melds := json.loads(fetch(urljoin(page, "/api/state")))["melds"]):
                assert time.monotonic() < deadline, "the demo showed no meld"
                time.sleep(0.5)
            assert set(melds[0]["cards"]) <= true_melds()[0], melds
        finally:
            server.terminate()


if __name__ == "__main__":
    slow = () if "--quick" in sys.argv else (check_read, check_replay, check_demo)
    for check in (check_environment, check_doctor, *slow):
        check()
        print(f"  {check.__name__.removeprefix('check_')}: ok", flush=True)
