"""Letting phones in. Until the host does, nothing listens beyond this computer."""

import json
import tempfile
import threading
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from wsgiref.types import WSGIApplication

from scorekeeper.rules.refusal import Refusal
from scorekeeper.storage.codec import decode, encode, parse_json
from webui.data_folder import DataFolder
from webui.limits import RESUME_MINUTES
from webui.live.session import Session
from webui.network.adapters import networks
from webui.network.devices import EVENING, Devices
from webui.network.invitation import Invitation
from webui.network.serving import HttpServer, bound_near
from webui.storage.settings import new_secret

RECHECK_SECONDS = 5.0
"""A laptop that wakes on another network has another address."""

_NOTED_EVERY = timedelta(minutes=1)


@dataclass(frozen=True)
class PhoneAddress:
    """Where phones reach the page on one network. Only the secure address can use a phone's camera."""

    address: str
    url: str
    secure_url: str
    adapter: str = ""

    def link(self, secret: str, *, as_camera: bool = False) -> str:
        return f"{self.secure_url}?key={secret}#camera" if as_camera else f"{self.url}?key={secret}"


@dataclass(frozen=True)
class _Listening:
    """Where phones were let in a moment ago. A clean exit leaves no address."""

    addresses: tuple[str, ...]
    at: datetime


class Phones:
    def __init__(
        self,
        session: Session,
        folder: DataFolder,
        addresses: Callable[[], list[str]],
        now: Callable[[], datetime] = lambda: datetime.now(UTC),
    ) -> None:
        self.open_addresses: tuple[PhoneAddress, ...] = ()
        self.invitation, self.devices = Invitation(), Devices(folder, now)
        self._session, self._folder, self._addresses, self._now = session, folder, addresses, now
        self._lock = threading.RLock()
        self._listeners: dict[str, tuple[PhoneAddress, ExitStack]] = {}
        self._served: tuple[WSGIApplication, int] | None = None
        self._only: set[str] | None = None
        """After a crash, the addresses that the host had let phones in on."""
        self._recheck_at = 0.0
        self._noted = _Listening((), now())
        self._code_made = now()

    def serve(self, app: WSGIApplication, port: int) -> None:
        """Name the app that phones get, and the port to try first."""
        self._served = app, port

    def resume(self) -> None:
        """Let phones in again if the last run crashed minutes ago, and only on the same addresses."""
        with self._lock, suppress(ValueError):
            last = decode(parse_json(self._folder.secret(self._folder.listening)), _Listening)
            recent = timedelta() <= self._now() - last.at <= timedelta(minutes=RESUME_MINUTES)
            if recent and (same := set(last.addresses).intersection(self._addresses())):
                self._only = same
                self._session.configure(phones=True)

    def switch(self, on: bool) -> None:
        """Let phones in, or shut them out. If there is no network yet, listening starts when there is one."""
        with self._lock:
            self._only = None
            if not on:
                self._session.configure(phones=False)
            self._listen(self._addresses() if on else [])
            self._session.configure(phones=on)

    def shut_out(self, device_id: str | None) -> None:
        """One device, or with None every one. The codes change, so that it cannot simply join again."""
        self._change_code()
        self.invitation.withdraw()
        self.devices.shut_out(device_id)

    def tick(self, now: float) -> None:
        with self._lock:
            if abs(self._now() - self._code_made) >= EVENING:
                self._change_code()
            if self._session.state.settings.phones and now >= self._recheck_at:
                self._recheck_at = now + RECHECK_SECONDS
                self._listen([each for each in self._addresses() if self._only is None or each in self._only])

    def _change_code(self) -> None:
        self._code_made = self._now()
        self._session.configure(secret=new_secret())

    def _listen(self, addresses: list[str]) -> None:
        """Each address has its own listeners and certificate, so one that comes or goes disturbs no other."""
        try:
            for gone in self._listeners.keys() - set(addresses):
                self._listeners.pop(gone)[1].close()
            for address in addresses:
                if self._served and address not in self._listeners:
                    with suppress(OSError):  # an adapter that is listed but down
                        self._listeners[address] = self._open(address, *self._served)
        finally:
            self.open_addresses = tuple(self._listeners[a][0] for a in addresses if a in self._listeners)
        listening = _Listening(tuple(self._listeners), self._now())
        is_due = listening.addresses and abs(listening.at - self._noted.at) >= _NOTED_EVERY
        if is_due or listening.addresses != self._noted.addresses:
            self._noted = listening
            self._folder.keep_secret(self._folder.listening, json.dumps(encode(listening)).encode())

    def _open(self, address: str, app: WSGIApplication, port: int) -> tuple[PhoneAddress, ExitStack]:
        with ExitStack() as stack:
            certificate = self._certified(address, stack)
            plain = stack.enter_context(closing(HttpServer(app, bound_near(address, port), guests=True)))
            secure = HttpServer(
                app, bound_near(address, plain.port + 1), guests=True, certificate=certificate
            )
            stack.enter_context(closing(secure))
            adapter = next((network.adapter for network in networks() if network.address == address), "")
            return PhoneAddress(address, plain.url, secure.url, adapter), stack.pop_all()

    def _certified(self, address: str, stack: ExitStack) -> Path:
        # Imported here, so that the page starts sooner, and also where cryptography does not load.
        from webui.network.certificate import ensure_certificate

        path = self._folder.certificate(address)
        try:
            ensure_certificate(path, address)
        except OSError:
            try:
                path = Path(stack.enter_context(tempfile.TemporaryDirectory())) / path.name
                ensure_certificate(path, address)
            except OSError as error:
                raise Refusal(
                    f"phones need a certificate, which cannot be written: {error.strerror}"
                ) from None
        return path
