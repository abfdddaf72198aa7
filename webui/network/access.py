"""Who may ask what.

The host is whoever has the host's key. A device that has joined this evening, and any other browser on this
computer, may play the match on the table. Nobody else gets anything.
"""

import hashlib
import hmac
import threading
import time
from collections.abc import Callable
from functools import wraps
from typing import NoReturn, ParamSpec, TypeVar

from flask import Request, abort, redirect, request
from werkzeug import Response

from webui.limits import MOST_DEVICES, WRONG_SECRETS_A_MINUTE
from webui.network.devices import EVENING, kind_of
from webui.network.phones import Phones
from webui.network.serving import GUEST, LOOPBACK
from webui.storage.settings import Settings

P = ParamSpec("P")
R = TypeVar("R")

COOKIE = "rummycam"
"""Holds a device's own key."""

HOW_TO_BE_HOST = (
    "to be the host, open the link that rummycam printed when it started. "
    "Starting it again prints the link too"
)

_HOW_TO_JOIN = "to join, scan the QR code on the host's page, or tap Connect a television there"
_WRONG_NUMBER = "that number is wrong or has run out: tap Connect a television in the host's Settings"

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; "
        # With its developer tools open, Chromium checks a cached picture against connect-src too.
        "connect-src 'self' data: blob:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}

_HOST = "rummycam.host"
"""Set in the environment of a request that brought the host's key."""

_HOST_COOKIE_SECONDS = 365 * 24 * 3600


def is_host(asked: Request) -> bool:
    return bool(asked.environ.get(_HOST))


def is_local(asked: Request) -> bool:
    return not asked.environ.get(GUEST) and asked.remote_addr == LOOPBACK


def host_only(route: Callable[P, R]) -> Callable[P, R]:
    @wraps(route)
    def guarded(*args: P.args, **kwargs: P.kwargs) -> R:
        if not is_host(request):
            refuse_guest()
        return route(*args, **kwargs)

    return guarded


def refuse_guest() -> NoReturn:
    abort(403, "only the host can do this" + (f": {HOW_TO_BE_HOST}" if is_local(request) else ""))


def host_cookie(port: int | str, key: str) -> tuple[str, str]:
    """Its name and its value. A browser sends it to every port, so each port has a name of its own."""
    return f"rummycam-host-{port}", hashlib.sha256(key.encode(errors="replace")).hexdigest()


class AccessGuard:
    def __init__(
        self,
        host_key: str,
        phones: Phones,
        clock: Callable[[], float] = time.monotonic,
        opening_key: str = "",
    ) -> None:
        """The `opening_key` makes the first browser on this computer that brings it the host."""
        self._host_key, self._phones, self._opening_key = host_key, phones, opening_key
        self._clock, self._lock = clock, threading.Lock()
        self._wrong: dict[str, dict[int, float]] = {}

    def admit(self, asked: Request, settings: Settings) -> Response | None:
        """Abort a request that may not be made. One with a key in its link is sent on with a cookie."""
        _check_same_site(asked)
        if not is_local(asked):
            if not settings.phones:
                abort(403, "phones are turned off: the host can turn them on in Settings")
            self._check_not_guessing(asked)
        linked = asked.args.get("key", "") if asked.path == "/" else ""
        bearer = asked.headers.get("Authorization", "").partition(" ")[2].strip()
        name, value = host_cookie(asked.environ["SERVER_PORT"], self._host_key)
        with self._lock:
            opens = is_local(asked) and _same(linked, self._opening_key)
            self._opening_key = "" if opens else self._opening_key
        if opens or _same(linked, self._host_key):
            return _sent_on("/", name, value, _HOST_COOKIE_SECONDS)
        if _same(bearer, self._host_key) or _same(asked.cookies.get(name, ""), value):
            asked.environ[_HOST] = True
            return None
        if not is_local(asked):
            self._count_wrong(asked, bearer, asked.cookies.get(name, ""))
            return self._admit_device(asked, linked, settings.secret)
        if linked:
            abort(403, f"that is not the host's key: {HOW_TO_BE_HOST}")
        return None

    def _admit_device(self, asked: Request, linked: str, code: str) -> Response | None:
        if _same(linked, code):
            return self._join(asked, kind_of(asked.user_agent.string), "/")
        by_number = asked.path.startswith("/tv/")
        if by_number and self._phones.invitation.accepts(asked.path.removeprefix("/tv/")):
            return self._join(asked, "Television", "/#tv")
        key = asked.cookies.get(COOKIE, "")
        self._count_wrong(asked, linked)
        if not self._phones.devices.holder(key):
            self._count_wrong(asked, key)
            abort(403, _WRONG_NUMBER if by_number else _HOW_TO_JOIN)
        return redirect("/", 303) if linked else None

    def _join(self, asked: Request, kind: str, place: str) -> Response:
        key = self._phones.devices.add(kind, asked.remote_addr or "", asked.cookies.get(COOKIE, ""))
        if key is None:
            abort(429, f"{MOST_DEVICES} devices have joined already: the host can shut some out in Settings")
        return _sent_on(place, COOKIE, key, int(EVENING.total_seconds()))

    def _check_not_guessing(self, asked: Request) -> None:
        with self._lock:
            now = self._clock()
            self._wrong = {
                address: recent
                for address, tries in self._wrong.items()
                if (recent := {guess: at for guess, at in tries.items() if now - at < 60})
            }
            if len(self._wrong.get(asked.remote_addr or "", ())) >= WRONG_SECRETS_A_MINUTE:
                abort(429, "too many wrong codes: wait a minute, then scan the code on the host's page")

    def _count_wrong(self, asked: Request, *offered: str) -> None:
        """Different wrong keys are counted, so a page left polling with an old one locks nobody out."""
        with self._lock:
            for guess in filter(None, offered):
                self._wrong.setdefault(asked.remote_addr or "", {})[hash(guess)] = self._clock()


def _same(offered: str, secret: str) -> bool:
    return bool(offered) and hmac.compare_digest(
        offered.encode(errors="replace"), secret.encode(errors="replace")
    )


def _sent_on(place: str, cookie: str, value: str, seconds: int) -> Response:
    onward = redirect(place, 303)
    onward.set_cookie(cookie, value, max_age=seconds, httponly=True, samesite="Lax")
    return onward


def _check_same_site(asked: Request) -> None:
    """Refuse other web pages, and names that only resolve to this computer (DNS rebinding)."""
    host = asked.headers.get("Host", "").lower()
    own = ("localhost", LOOPBACK) if is_local(asked) else (asked.environ.get("SERVER_NAME"),)
    name, _, port = host.partition(":")
    if name not in own or (port and not port.isdecimal()):
        abort(403, "rummycam answers only at the address that it printed")
    origin, site = asked.headers.get("Origin"), asked.headers.get("Sec-Fetch-Site", "none")
    opens_page = asked.method == "GET" and asked.path == "/"
    foreign = origin is not None and origin.lower() != f"{asked.scheme}://{host}"
    if foreign or (site not in ("same-origin", "none") and not opens_page):
        abort(403, "requests from other web pages are refused")
