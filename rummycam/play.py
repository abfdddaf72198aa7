"""`rummycam play` and `rummycam demo`: serve the page until told to stop."""

import socket
import tempfile
import threading
import time
import webbrowser
from argparse import Namespace
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from urllib.parse import urlencode

from rummycam.arguments import names_in, parse_arguments
from rummycam.awake import Awake
from rummycam.errors import BAD_INPUT, UserError, complain
from rummycam.rule_flags import rules_in
from rummycam.stopping import leave, stop_signals
from scorekeeper.match.players import seat_of, seating
from scorekeeper.rules.refusal import Refusal
from vision.recording import Recorder, RecordingError
from vision.sources.macos import MAC
from webui.app import create_app
from webui.data_folder import DataFolder
from webui.live.actions import Start
from webui.live.session import Demo
from webui.network.serving import LOOPBACK, HttpServer, bound, bound_near
from webui.room import TICK_SECONDS, Room
from webui.storage.moving import folder_to_write
from webui.storage.settings import ScoringMode

USUAL_PORT = 8652
"""It stays the same from one evening to the next, so that a bookmark works."""


def play(arguments: Namespace) -> int:
    def prepare(room: Room) -> None:
        settings, source = room.session.state.settings, arguments.source
        if source is not None and source.strip().lower() == "none":
            room.camera.play_by(ScoringMode.TAPS if settings.way is ScoringMode.CAMERA else settings.way)
        elif source is not None:
            room.camera.choose(source, remember=False, for_next_match=start is not None)
        else:
            room.camera.play_by(settings.way, for_next_match=start is not None)
        if arguments.lan:
            room.phones.switch(True)
        if start:
            room.session.act(start)
        elif rules:
            room.session.offer_rules(rules)

    try:
        start = _start(arguments)
        rules = rules_in(arguments) if arguments.game or arguments.preset or arguments.rule else None
        return leave(_serve(folder_to_write(arguments.data_dir), arguments, prepare, arguments.record))
    except (Refusal, RecordingError) as error:
        raise UserError(str(error)) from None


def demo(arguments: Namespace) -> int:
    # Imported here, so that real play does not load the renderer.
    from vision.simulation.demo import DEMO_DEALER, DEMO_PLAYERS, demo_source

    rooms: list[Room] = []

    def prepare(room: Room) -> None:
        players = seating(DEMO_PLAYERS)
        room.session.act(Start(players, seat_of(DEMO_DEALER, players)))
        room.session.configure(auto_bank=True)
        room.session.set_demo(Demo.RUNNING)
        rooms.append(room)
        room.camera.watch(demo_source())

    with tempfile.TemporaryDirectory(prefix="rummycam-demo-") as folder:
        status = _serve(DataFolder(Path(folder)), arguments, prepare, None)
    if rooms[0].session.state.demo is Demo.LEFT:
        return play(Namespace(**vars(parse_arguments(["play"])) | vars(arguments)))
    return leave(status)


def _start(arguments: Namespace) -> Start | None:
    names, dealer = arguments.players, arguments.dealer
    if names is None:
        if dealer is not None:
            raise UserError("--dealer needs --players")
        return None
    players = seating(names_in(names))
    rules = rules_in(arguments, len(players))
    return Start(players, None if dealer is None else seat_of(dealer, players), rules=rules)


def _serve(
    folder: DataFolder, arguments: Namespace, prepare: Callable[[Room], None], record: Path | None
) -> int:
    with ExitStack() as stack:
        stop = stack.enter_context(stop_signals())
        stack.enter_context(folder.claimed())
        listening = stack.enter_context(_listening(arguments.port))
        recorder = stack.enter_context(closing(Recorder(record))) if record else None
        room = stack.enter_context(closing(Room(folder, recorder=recorder)))
        app = create_app(room)
        room.phones.serve(app, listening.getsockname()[1])
        room.phones.resume()
        prepare(room)
        listener = stack.enter_context(closing(HttpServer(app, listening)))
        url = f"{listener.url}?{urlencode({'key': room.host_key})}"
        awake = stack.enter_context(closing(Awake()))
        folder.announce(url)
        room.tick(time.monotonic())
        _say_where(url, room)
        if not arguments.no_browser:
            once = f"{listener.url}?{urlencode({'key': room.opening_key})}"
            threading.Thread(target=_open_browser, args=(once,), daemon=True).start()
        while not stop.is_set() and room.session.state.demo is not Demo.LEFT:
            time.sleep(TICK_SECONDS)
            MAC.listen()
            room.tick(time.monotonic())
            awake.keep(room.is_watching)
    if room.archive.trouble:
        complain(f"the last changes were not saved: {room.archive.trouble}")
        return BAD_INPUT
    return 0


def _listening(port: int | None) -> socket.socket:
    try:
        return bound_near(LOOPBACK, USUAL_PORT) if port is None else bound(LOOPBACK, port)
    except OSError as error:
        reason = (error.strerror or str(error)).lower()
        raise UserError(f"cannot serve on port {port}: {reason}; choose another with --port") from None


def _say_where(url: str, room: Room) -> None:
    print(f"rummycam is at {url} (Ctrl-C stops it)", flush=True)
    for address in room.phones.open_addresses:
        print(f"Phones on this network: {address.link(room.session.state.settings.secret)}", flush=True)
    if room.session.state.settings.phones and not room.phones.open_addresses:
        complain("phones cannot join until this computer is on a network")
    if room.archive.trouble:
        complain(f"nothing is being saved: {room.archive.trouble}")
    if room.archive.damaged:
        complain(f"the database was damaged, and is set aside in {room.archive.damaged}: see the page")


def _open_browser(url: str) -> None:
    with suppress(webbrowser.Error, OSError):
        webbrowser.open(url)
