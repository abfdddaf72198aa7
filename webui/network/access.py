"""Who may ask what: the host on this computer, phones that hold the secret, and nobody else."""

import hmac
import threading
import time
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

from flask import Request, abort, redirect, request
from werkzeug import Response

from webui.keeping.settings import Settings
from webui.limits import WRONG_SECRETS_A_MINUTE
from webui.network.invitation import Invitation
from webui.network.serving import GUEST, LOOPBACK

P = ParamSpec("P")
R = TypeVar("R")

COOKIE = "rummycam"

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

_COOKIE_SECONDS = 365 * 24 * 3600


def is_host(asked: Request) -> bool:
    return not asked.environ.get(GUEST) and asked.remote_addr == LOOPBACK


def host_only(route: Callable[P, R]) -> Callable[P, R]:
    @wraps(route)
    def guarded(*args: P.args, **kwargs: P.kwargs) -> R:
        if not is_host(request):
            abort(403, "only the computer that runs rummycam can do this")
        return route(*args, **kwargs)

    return guarded


class AccessGuard:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock, self._lock = clock, threading.Lock()
        self._wrong: dict[str, dict[int, float]] = {}

    def admit(self, asked: Request, settings: Settings, invitation: Invitation) -> Response | None:
        """Abort a request that may not be made. A phone that brings the secret is sent on with a cookie."""
        _check_same_site(asked)
        if is_host(asked):
            return None
        if not settings.phones:
            abort(403, "phones are turned off: the host can turn them on in Settings")
        if asked.path.startswith("/tv/"):
            if invitation.accepts(asked.path.removeprefix("/tv/")):
                return _sent_on("/#tv", settings.secret)
            if COOKIE not in asked.cookies:
                abort(
                    403,
                    "that number is wrong or has run out: tap Connect a television in the host's Settings",
                )
        key = asked.args.get("key") if asked.path == "/" else None
        self._check_secret(asked.remote_addr or "", key or asked.cookies.get(COOKIE), settings.secret)
        return _sent_on("/", key) if key else None

    def _check_secret(self, device: str, offered: str | None, secret: str) -> None:
        """Different wrong secrets are counted, so a page left polling with an old one locks nobody out."""
        with self._lock:
            now = self._clock()
            self._wrong = {
                address: recent
                for address, tries in self._wrong.items()
                if (recent := {guess: at for guess, at in tries.items() if now - at < 60})
            }
            if len(self._wrong.get(device, ())) >= WRONG_SECRETS_A_MINUTE:
                abort(429, "too many wrong codes: wait a minute, then scan the code on the host's page")
            if offered and hmac.compare_digest(offered.encode(errors="replace"), secret.encode()):
                return
            if offered:
                self._wrong.setdefault(device, {})[hash(offered)] = now
            abort(403, "to join, scan the QR code on the host's page, or tap Connect a television there")


def _sent_on(place: str, secret: str) -> Response:
    onward = redirect(place, 303)
    onward.set_cookie(COOKIE, secret, max_age=_COOKIE_SECONDS, httponly=True, samesite="Lax")
    return onward


def _check_same_site(asked: Request) -> None:
    """Refuse other web pages, and names that only resolve to this computer (DNS rebinding)."""
    host = asked.headers.get("Host", "").lower()
    own = ("localhost", LOOPBACK) if is_host(asked) else (asked.environ.get("SERVER_NAME"),)
    name, _, port = host.partition(":")
    if name not in own or (port and not port.isdecimal()):
        abort(403, "rummycam answers only at the address that it printed")
    origin, site = asked.headers.get("Origin"), asked.headers.get("Sec-Fetch-Site", "none")
    opens_page = asked.method == "GET" and asked.path == "/"
    foreign = origin is not None and origin.lower() != f"{asked.scheme}://{host}"
    if foreign or (site not in ("same-origin", "none") and not opens_page):
        abort(403, "requests from other web pages are refused")
