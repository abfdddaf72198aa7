"""Network cameras and films on the web, from a server of the test's own."""

import hashlib
import json
import os
import sqlite3
import ssl
import threading
from base64 import b64encode
from contextlib import ExitStack, closing
from http.server import ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.vision.test_live_sources import ShortStream
from tests.webui.evening import Screen, evening
from tests.webui.page.steps import tap
from tests.webui.stand_ins import until, write_video
from vision.sources import open_source
from vision.tracking.report import Report
from webui.network.certificate import ensure_certificate
from webui.network.serving import LOOPBACK
from webui.storage.settings import ScoringMode


class Site(ShortStream):
    """A camera, and a film at /game.avi."""

    def do_GET(self):  # noqa: N802
        self.server.passwords.add(self.headers["Authorization"])
        if self.path == "/locked" and not self.headers["Authorization"]:
            self.send_response(401)
            self.send_header("WWW-Authenticate", 'Basic realm="camera"')
            self.end_headers()
        elif self.path == "/game.avi":
            self.send_response(200)
            self.send_header("Content-Length", len(self.server.film))
            self.end_headers()
            self.wfile.write(self.server.film)
        else:
            super().do_GET()


@pytest.fixture
def serve(tmp_path):
    with ExitStack() as stack:

        def start(secure=False):
            server = stack.enter_context(ThreadingHTTPServer((LOOPBACK, 0), Site))
            server.connections, server.passwords, server.handle_error = 0, set(), lambda *_: None
            server.film = write_video(tmp_path / "game.avi").read_bytes()
            server.place = f"{LOOPBACK}:{server.server_port}"
            if secure:
                # As on many cameras, the certificate is not even for the camera's address.
                ensure_certificate(certificate := tmp_path / "camera.pem", "127.0.0.9")
                context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
                context.load_cert_chain(certificate)
                server.socket = context.wrap_socket(server.socket, server_side=True)
            threading.Thread(target=server.serve_forever, args=(0.01,)).start()
            stack.callback(server.shutdown)
            return server

        yield start


def test_a_self_signed_camera_is_named_as_such_and_opens_once_it_is_trusted(
    serve, room, vision_parts, folder, visit, url
):
    camera, host = serve(secure=True), Screen(room)
    host.start()
    host.post("camera/choose", source=f"https://me:hunter2@{camera.place}/locked")
    page = visit(f"{url}#settings")
    expect(page.locator(".guide .doubt")).to_contain_text("has an unknown certificate")
    host.post("camera/trust", 400, fingerprint="0" * 64)
    assert camera.passwords == set()
    tap(page, "Trust this camera")
    until(lambda: vision_parts.frame)
    assert f"Basic {b64encode(b'me:hunter2').decode()}" in camera.passwords
    room.camera.stop()
    with evening(type(folder)(folder.path)) as again:
        again.room.camera.play_by(ScoringMode.CAMERA)
        until(lambda: again.room.vision_parts.frame)


@pytest.mark.parametrize("scheme", ["https", "rtsps"])
def test_another_certificate_than_the_trusted_one_is_sent_no_password(serve, scheme):
    camera = serve(secure=True)
    with closing(open_source(f"{scheme}://me:hunter2@{camera.place}/#trust={'0' * 64}")) as source:
        until(lambda: source.has_failed)
    shown = ssl.PEM_cert_to_DER_cert(ssl.get_server_certificate(camera.server_address))
    assert ("another certificate" in source.trouble, camera.passwords) == (True, set())
    assert source.untrusted == hashlib.sha256(shown).hexdigest()


def test_a_plain_camera_at_a_secure_address_is_not_blamed_on_the_password(serve):
    with closing(open_source(f"https://{serve().place}/")) as source:
        until(lambda: source.has_failed)
    assert "password" not in source.trouble


def test_a_film_on_the_web_waits_for_the_match_plays_once_at_its_pace_and_is_not_remembered(
    serve, room, vision_parts
):
    host, times = Screen(room), []
    vision_parts.script = lambda seen, _: times.append(seen.seconds) or Report()
    host.post("camera/choose", source=f"http://{serve().place}/game.avi")
    until(lambda: room.camera.status.trouble == "The video will start with the match.")
    room.tick(0)
    assert (times, room.session.state.settings.source) == ([], None)
    host.start()
    until(lambda: room.camera.status.trouble == "The video has ended.")
    assert times[0] == 0 and times == sorted(set(times)) and set(times) <= {0, 0.1, 0.2, 0.3, 0.4}


def files_with(folder, text):
    return [path for path in folder.path.rglob("*") if path.is_file() and text in path.read_bytes()]


@pytest.mark.parametrize("by_an_earlier_version", [False, True])
def test_a_password_is_in_one_private_file_and_in_no_database_or_backup(serve, folder, by_an_earlier_version):
    address = f"http://me:hunter2@{serve().place}/locked"
    for _ in range(2):
        with evening(folder) as host:
            match = host.start()
            if not by_an_earlier_version:
                host.post("camera/choose", source=address)
    if by_an_earlier_version:
        notes = {
            "settings": json.dumps({"source": address, "match_id": match}),
            f"match:{match}:source": address,
        }
        for path in (folder.database, folder.backup, *folder.older_backups):
            with closing(sqlite3.connect(path)) as database, database:
                database.executemany("INSERT OR REPLACE INTO notes VALUES (?, ?)", notes.items())
    with evening(type(folder)(folder.path)) as host:
        host.room.camera.play_by(ScoringMode.CAMERA)
        until(lambda: host.room.vision_parts.frame)
    (kept,) = files_with(folder, b"hunter2")
    assert kept.parent == folder.streams
    assert os.name != "posix" or kept.stat().st_mode & 0o777 == 0o600
