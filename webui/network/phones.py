"""Letting phones in. Until the host does, nothing listens beyond this computer."""

import tempfile
import threading
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path
from wsgiref.types import WSGIApplication

from scorekeeper.refusal import Refusal
from webui.live.session import Session
from webui.network.adapters import networks
from webui.network.invitation import Invitation
from webui.network.serving import Listener, bound_near

RECHECK_SECONDS = 5.0
"""A laptop that wakes on another network has another address."""


@dataclass(frozen=True)
class PhoneAddress:
    """Where phones reach the page on one network. Only the secure address can use a phone's camera."""

    address: str
    url: str
    secure_url: str
    adapter: str = ""

    def link(self, secret: str, *, as_camera: bool = False) -> str:
        return f"{self.secure_url}?key={secret}#camera" if as_camera else f"{self.url}?key={secret}"


class Phones:
    def __init__(self, session: Session, certificate: Path, addresses: Callable[[], list[str]]) -> None:
        self.open_addresses: tuple[PhoneAddress, ...] = ()
        self.invitation = Invitation()
        self._session, self._certificate, self._addresses = session, certificate, addresses
        self._lock = threading.RLock()
        self._listeners = ExitStack()
        self._served: tuple[WSGIApplication, int] | None = None
        self._listening_on: list[str] = []
        self._recheck_at = 0.0

    def serve(self, app: WSGIApplication, port: int) -> None:
        """Name the app that phones get, and the port to try first."""
        self._served = app, port

    def switch(self, on: bool) -> None:
        """With no network yet, listening starts when there is one."""
        with self._lock:
            if not on:
                self._session.configure(phones=False)
            self._listen(self._addresses() if on else [])
            self._session.configure(phones=on)

    def tick(self, now: float) -> None:
        with self._lock:
            if self._session.state.settings.phones and now >= self._recheck_at:
                self._recheck_at = now + RECHECK_SECONDS
                self._listen(self._addresses())

    def _listen(self, addresses: list[str]) -> None:
        if addresses == self._listening_on and bool(self.open_addresses) == bool(addresses):
            return
        self._listeners.close()
        self.open_addresses, self._listening_on = (), addresses
        if not addresses or self._served is None:
            return
        (app, port), certificate = self._served, self._certified(addresses)
        adapters = {network.address: network.adapter for network in networks()}
        for address in addresses:
            try:
                plain = Listener(app, bound_near(address, port), guests=True)
                self._listeners.enter_context(closing(plain))
                secure = Listener(
                    app, bound_near(address, plain.port + 1), guests=True, certificate=certificate
                )
                self._listeners.enter_context(closing(secure))
            except OSError:  # an adapter that is listed but down
                continue
            self.open_addresses += (PhoneAddress(address, plain.url, secure.url, adapters.get(address, "")),)

    def _certified(self, addresses: list[str]) -> Path:
        # Imported here, so that the page starts sooner, and also where cryptography does not load.
        from webui.network.certificate import ensure_certificate

        path = self._certificate
        try:
            ensure_certificate(path, addresses)
        except OSError:
            try:
                path = Path(self._listeners.enter_context(tempfile.TemporaryDirectory())) / path.name
                ensure_certificate(path, addresses)
            except OSError as error:
                raise Refusal(
                    f"phones need a certificate, which cannot be written: {error.strerror}"
                ) from None
        return path
