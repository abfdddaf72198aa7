"""Listening on a port. uvicorn holds idle connections without a thread each, over TLS too."""

import asyncio
import os
import socket
import threading
from collections.abc import Awaitable, Callable, Iterable
from pathlib import Path
from typing import Any, cast
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import uvicorn
from a2wsgi import WSGIMiddleware

from webui.limits import SILENT_UPLOAD_SECONDS

LOOPBACK = "127.0.0.1"
GUEST = "rummycam.guest"
"""Set in the environment of every request that came in through the network."""

_THREADS = 16
"""For each lane."""

_LANES = ("state", "frames", "uploads", "others")

_TURNS_TO_CONNECT = 3
"""Turns of the event loop, from accepting a connection until uvicorn knows of it."""


def bound(address: str, port: int) -> socket.socket:
    """A listening socket. Raises `OSError` if the port is taken."""
    # With the protocol named, asyncio turns off Nagle's algorithm, which would hold each answer for 40 ms.
    listening = socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    try:
        if os.name == "posix":  # on Windows this would let two programs share the port
            listening.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listening.bind((address, port))
        listening.listen(128)
    except OSError:
        listening.close()
        raise
    return listening


def bound_near(address: str, port: int) -> socket.socket:
    """Listen on this port or one of the next few, so that the address seldom changes, or else on any."""
    for candidate in range(port, min(port + 20, 65536), 2):
        try:
            return bound(address, candidate)
        except OSError:
            continue
    return bound(address, 0)


def _lane(scope: Any) -> str:
    """Each lane has its own threads, so that slow uploads and searches hold up no other kind of request."""
    headers = dict(scope["headers"])
    has_body = headers.get(b"content-length", b"0") != b"0" or b"transfer-encoding" in headers
    is_upload = has_body and not headers.get(b"content-type", b"").startswith(b"application/json")
    by_path = {"/api/state": "state", "/api/camera/frame": "frames"}
    return by_path.get(scope["path"], "uploads" if is_upload else "others")


def _with_whole_bodies(lanes: dict[str, WSGIMiddleware]) -> Callable[..., Awaitable[None]]:
    """Reading a body that breaks off or falls silent fails, where it would end early or wait for ever."""

    async def guarded(scope: Any, receive: Any, send: Any) -> None:
        async def more_body() -> Any:
            message = await asyncio.wait_for(receive(), SILENT_UPLOAD_SECONDS)
            if message["type"] == "http.disconnect":
                raise ConnectionAbortedError
            return message

        await lanes[_lane(scope)](scope, more_body, send)

    return guarded


class _Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Stop accepting a moment early, or asyncio leaves a connection that it has just accepted open."""
        for listening in sockets or ():
            asyncio.get_running_loop().remove_reader(listening)
        for _ in range(_TURNS_TO_CONNECT):
            await asyncio.sleep(0)
        await super().shutdown(sockets)


class HttpServer:
    """Serves the app on one socket, in a thread of its own, until it is closed."""

    def __init__(
        self,
        app: WSGIApplication,
        listening: socket.socket,
        *,
        guests: bool = False,
        certificate: Path | None = None,
    ) -> None:
        def marked(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
            return app(environ | {GUEST: guests, "wsgi.input_terminated": True}, start_response)

        address, self.port = listening.getsockname()
        self.url = f"{'https' if certificate else 'http'}://{address}:{self.port}/"
        self._lanes = {lane: WSGIMiddleware(cast(Any, marked), workers=_THREADS) for lane in _LANES}
        config = uvicorn.Config(
            _with_whole_bodies(self._lanes),
            http="h11",
            ws="none",
            lifespan="off",
            log_config=None,
            log_level="critical",
            access_log=False,
            proxy_headers=False,
            server_header=False,
            timeout_keep_alive=30,
            timeout_graceful_shutdown=1,
            ssl_certfile=certificate,
        )
        config.load()
        self._server = _Server(config)
        self._thread = threading.Thread(target=self._serve, args=(listening,), name="http", daemon=True)
        self._thread.start()

    def _serve(self, listening: socket.socket) -> None:
        # Windows' usual loop closes the listening socket for good if one client resets during an accept.
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(self._server.serve([listening]))

    def close(self) -> None:
        self._server.should_exit = True
        self._thread.join()
        for lane in self._lanes.values():
            lane.executor.shutdown(wait=False, cancel_futures=True)
