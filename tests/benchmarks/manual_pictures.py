"""`python -m tests.benchmarks.manual_pictures`: draw the manual's pictures again, into docs/pictures.

The demo's first hand goes through the real reader, tracker and page. It needs Chromium.
"""

import io
import shutil
import tempfile
from contextlib import closing
from pathlib import Path

import cv2
from PIL import Image
from playwright.sync_api import sync_playwright

from models.cards.reader import Reader
from scorekeeper.rules.cards import parse_cards
from tests.webui.lockstep import Lockstep
from tests.webui.page.steps import tap
from vision.perception.observer import Observer
from vision.simulation.demo import DEMO_DEALER, DEMO_PLAYERS, demo_frames
from vision.simulation.drawing.renderer import Renderer
from vision.simulation.script import Kind, Piece, Pose, Script, Stay
from vision.simulation.viewpoint import Viewpoint
from webui.app import create_app
from webui.network.serving import LOOPBACK, HttpServer, bound

PICTURES = Path(__file__).parents[2] / "docs" / "pictures"
LAPTOP = {"width": 1200, "height": 740}
PHONE = {"width": 360, "height": 640}

# The animation, in pixels and in frames of the demo.
HEIGHT = 540
ROOM_WIDTH = 720
PAGE_WIDTH = 380
FRAMES_APART = 7
SHOWN_MILLISECONDS = 220
LAST_MILLISECONDS = 4000


def beside(picture, page):
    """The middle of the camera's picture, and the page."""
    room = Image.fromarray(picture[..., ::-1])
    room = room.resize((room.width * HEIGHT // room.height, HEIGHT), Image.Resampling.LANCZOS)
    both = Image.new("RGB", (ROOM_WIDTH + PAGE_WIDTH, HEIGHT))
    both.paste(room, ((ROOM_WIDTH - room.width) // 2, 0))
    both.paste(page.resize((PAGE_WIDTH, HEIGHT), Image.Resampling.LANCZOS), (ROOM_WIDTH, 0))
    return both


def shot(tab):
    tab.wait_for_timeout(1000)  # the page polls
    return Image.open(io.BytesIO(tab.screenshot()))


def save(picture, name):
    picture.convert("RGB").quantize(128, dither=Image.Dither.NONE).save(PICTURES / name, optimize=True)


def draw_cards():
    """A loser's cards, for the README's example of `score`."""
    cards = zip(parse_cards("3C 8D 10H KS"), (-1.8, -0.6, 0.6, 1.8), strict=True)
    stays = [Stay(Piece(Kind.FACE, card), Pose(x), layer=x, start=0) for card, x in cards]
    picture = Renderer(Script([(0, Viewpoint((800, 400), 130, 400 + 200j))], stays), 0, 5).picture(0)
    cv2.imwrite(str(PICTURES / "cards.jpg"), picture, [cv2.IMWRITE_JPEG_QUALITY, 85])


def draw_first_game(open_tab):
    """Set-up on a laptop, and a hand that is counted on a phone, as docs/first-game.md does them."""
    laptop = open_tab(LAPTOP)
    tap(laptop, "Add a player")
    for seat, name in enumerate(DEMO_PLAYERS, 1):
        laptop.get_by_label(f"Player {seat}").fill(name)
    save(shot(laptop), "set-up.png")
    tap(laptop, "Start the match")
    phone = open_tab(PHONE, device_scale_factor=1.5)
    tap(phone, "North", *"2214")
    save(shot(phone), "count.png")
    laptop.close()
    phone.close()


def followed_hand(server, open_tab):
    """Yield the animation's frames, from the deal until the score is sure. Saves two stills on the way."""
    server.screen.act("start", players=DEMO_PLAYERS, dealer=DEMO_PLAYERS.index(DEMO_DEALER))
    server.screen.post("camera/choose", source="0")
    narrow, laptop = open_tab({"width": PAGE_WIDTH * 3 // 2, "height": HEIGHT * 3 // 2}), open_tab(LAPTOP)
    observer, drawn, page = Observer(Reader()), None, None
    for number, frame in enumerate(demo_frames(1)):
        server.camera.blanked = observer.blanked
        server.show(observer.observe(frame))
        hand = server.match.hand
        if hand.entries and (number % FRAMES_APART == 0 or hand.sure):
            if (shown := server.screen.page["hand"]) != drawn:
                drawn, page = shown, shot(narrow)
                if hand.sure or (not hand.outcome and all(meld["firm"] for meld in shown["melds"])):
                    save(shot(laptop), "hand-end.png" if hand.sure else "table.png")
            yield beside(frame.picture, page)
        if hand.sure:
            return
    raise SystemExit("the demo's first hand was not scored as sure")


def main():
    draw_cards()
    with (
        tempfile.TemporaryDirectory() as scratch,
        closing(Lockstep(Path(scratch))) as server,
        closing(HttpServer(create_app(server.room), bound(LOOPBACK, 0))) as http,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))

        def open_tab(viewport, **options):
            tab = browser.new_page(viewport=viewport, **options)
            tab.goto(f"{http.url}?key={server.room.host_key}")
            return tab

        draw_first_game(open_tab)
        first, *rest = followed_hand(server, open_tab)
    durations = [SHOWN_MILLISECONDS] * len(rest) + [LAST_MILLISECONDS]
    first.save(
        PICTURES / "hand.webp", save_all=True, append_images=rest, duration=durations, loop=0, quality=55
    )


if __name__ == "__main__":
    main()
