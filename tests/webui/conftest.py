import os
import shutil
import threading
import time
from contextlib import ExitStack, closing
from urllib.parse import urlsplit

import pytest

from tests.webui.evening import hosted_app, move_on
from tests.webui.lockstep import Lockstep
from tests.webui.scripted_hand import ScriptedHand
from tests.webui.stand_ins import ScriptedVision
from webui.data_folder import DataFolder
from webui.network.access import host_cookie
from webui.network.serving import LOOPBACK, HttpServer, bound
from webui.room import Room


@pytest.fixture
def folder(tmp_path):
    return DataFolder(tmp_path / "data")


@pytest.fixture
def vision_parts():
    return ScriptedVision()


@pytest.fixture
def room(folder, vision_parts):
    """Its "network" is the loopback address, on ports of its own."""
    with closing(Room(folder, vision_parts, addresses=lambda: [LOOPBACK])) as room:
        yield room


@pytest.fixture
def table(tmp_path):
    """A scripted table that the real tracker watches, just after the deal."""
    with closing(Lockstep(tmp_path)) as server:
        yield ScriptedHand(server)


@pytest.fixture
def app(room):
    app = hosted_app(room)
    with bound(LOOPBACK, 0) as free:
        room.phones.serve(app, free.getsockname()[1])
    return app


@pytest.fixture
def client(app):
    return app.test_client()


@pytest.fixture
def act(client):
    def ask(kind, status=200, **fields):
        response = client.post("/api/act", json=move_on(client.get("/api/state").json, kind, **fields))
        assert response.status_code == status, response.json
        return response.json

    return ask


@pytest.fixture
def url(app, room):
    """The room served for real, with its heartbeat."""
    stop = threading.Event()

    def beat():
        while not stop.wait(0.1):
            room.tick(time.monotonic())

    heart = threading.Thread(target=beat)
    heart.start()
    with closing(HttpServer(app, bound(LOOPBACK, 0))) as listener:
        yield listener.url
    stop.set()
    heart.join()


@pytest.fixture(scope="package")
def launch():
    """Starts a Chromium whose camera is a fake one."""
    names = ("chromium", "chromium-browser", "google-chrome", "chrome")
    from playwright.sync_api import Error, expect, sync_playwright

    expect.set_options(timeout=60_000)
    path = next(filter(None, map(shutil.which, names)), None)
    channel = {"executable_path": path} if path else {"channel": "chrome"}
    with sync_playwright() as playwright:

        def chromium(frames_per_second=5, **options):
            flags = [
                f"--use-fake-device-for-media-stream=fps={frames_per_second}",
                "--use-fake-ui-for-media-stream",
            ]
            try:
                return closing(playwright.chromium.launch(args=flags, **channel, **options))
            except Error:
                if path or os.environ.get("CI"):
                    raise
                pytest.skip("no Chromium or Chrome was found")

        yield chromium


@pytest.fixture(scope="package")
def browser(launch):
    with launch() as chromium:
        yield chromium


@pytest.fixture
def visit(browser, url, room):
    """Opens pages, each in a browser profile of its own. No page may log an error.

    At `url` the browser is the host, unless `host` is false. At a phone's address it never is.
    Chromium logs each refused request too, so a test names the statuses that it means to provoke.
    """
    errors = []
    with ExitStack() as stack:

        def open_page(address=url, viewport=None, refusals=(), host=True, **options):
            def note(message):
                if message.type == "error" and not any(str(text) in message.text for text in refusals):
                    errors.append(message.text[:300])

            context = browser.new_context(
                viewport=viewport or {"width": 1280, "height": 800}, ignore_https_errors=True, **options
            )
            if host:
                name, value = host_cookie(urlsplit(url).port, room.host_key)
                context.add_cookies([{"name": name, "value": value, "url": url}])
            page = stack.enter_context(closing(context)).new_page()
            page.on("console", note)
            page.on("pageerror", lambda error: errors.append(str(error)))
            page.goto(address)
            return page

        yield open_page
    assert not errors
