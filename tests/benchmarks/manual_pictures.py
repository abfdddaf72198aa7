"""Draw the README's animation: the demo's first hand, beside the page that follows it. It needs Chromium."""

import argparse
import io
import shutil
import tempfile
from contextlib import closing
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from models.cards.reader import Reader
from tests.webui.lockstep import Lockstep
from vision.perception.observer import Observer
from vision.simulation.demo import DEMO_DEALER, DEMO_PLAYERS, demo_frames
from webui.app import create_app
from webui.network.serving import LOOPBACK, HttpServer, bound

HEIGHT, ROOM_WIDTH, PAGE_WIDTH = 540, 720, 380
FRAMES_APART, SHOWN_MILLISECONDS, LAST_MILLISECONDS = 7, 220, 4000


def beside(picture, page):
    """The middle of the camera's picture, and the page."""
    room = Image.fromarray(picture[..., ::-1])
    room = room.resize((room.width * HEIGHT // room.height, HEIGHT), Image.Resampling.LANCZOS)
    both = Image.new("RGB", (ROOM_WIDTH + PAGE_WIDTH, HEIGHT))
    both.paste(room, ((ROOM_WIDTH - room.width) // 2, 0))
    both.paste(page.resize((PAGE_WIDTH, HEIGHT), Image.Resampling.LANCZOS), (ROOM_WIDTH, 0))
    return both


def pictures(server, tab):
    """From the deal until the score is sure."""
    observer, drawn, page = Observer(Reader()), None, None
    for number, frame in enumerate(demo_frames(1)):
        server.camera.blanked = observer.blanked
        server.show(observer.observe(frame))
        hand, shown = server.match.hand, server.screen.page["hand"]
        if hand.entries and (number % FRAMES_APART == 0 or hand.sure):
            if shown != drawn:
                tab.wait_for_timeout(1500)  # the page polls
                drawn, page = shown, Image.open(io.BytesIO(tab.screenshot()))
            yield beside(frame.picture, page)
        if hand.sure:
            return


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks.manual_pictures", description=__doc__)
    parser.add_argument("file", type=Path, help="such as docs/pictures/hand.webp")
    target = parser.parse_args().file
    with (
        tempfile.TemporaryDirectory() as scratch,
        closing(Lockstep(Path(scratch))) as server,
        closing(HttpServer(create_app(server.room), bound(LOOPBACK, 0))) as listener,
        sync_playwright() as playwright,
    ):
        server.screen.act("start", players=DEMO_PLAYERS, dealer=DEMO_PLAYERS.index(DEMO_DEALER))
        server.screen.post("camera/choose", source="0")
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        tab = browser.new_page(viewport={"width": PAGE_WIDTH * 3 // 2, "height": HEIGHT * 3 // 2})
        tab.goto(f"{listener.url}?key={server.room.host_key}")
        first, *rest = pictures(server, tab)
    durations = [SHOWN_MILLISECONDS] * len(rest) + [LAST_MILLISECONDS]
    first.save(target, save_all=True, append_images=rest, duration=durations, loop=0, quality=55)


if __name__ == "__main__":
    main()
