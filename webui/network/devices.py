"""The phones and televisions that have joined this evening, each with a key of its own."""

import hashlib
import json
import secrets
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from scorekeeper.storage.codec import decode, encode, parse_json
from webui.data_folder import DataFolder
from webui.limits import EVENING_HOURS, MOST_DEVICES

EVENING = timedelta(hours=EVENING_HOURS)

_KINDS = {"iPhone": "iPhone", "iPad": "iPad", "Android": "Android device", "Macintosh": "Mac or iPad"}
"""A word of a browser's User-Agent, and what the host would call the device."""


@dataclass(frozen=True)
class JoinedDevice:
    """`id` is a hash of its key, and the key itself is not kept."""

    id: str
    kind: str
    address: str
    joined: datetime


def kind_of(user_agent: str) -> str:
    return next((kind for word, kind in _KINDS.items() if word in user_agent), "Browser")


class Devices:
    """They outlast a restart, so that a phone which is propped over the table need not scan again."""

    def __init__(self, folder: DataFolder, now: Callable[[], datetime] = lambda: datetime.now(UTC)) -> None:
        self._folder, self._now, self._lock = folder, now, threading.Lock()
        self._all: tuple[JoinedDevice, ...] = ()
        with suppress(ValueError):
            self._all = decode(parse_json(folder.secret(folder.devices)), tuple[JoinedDevice, ...])

    @property
    def joined(self) -> tuple[JoinedDevice, ...]:
        """The devices whose keys still work, oldest first."""
        now = self._now()
        return tuple(device for device in self._all if abs(now - device.joined) < EVENING)

    def holder(self, key: str) -> JoinedDevice | None:
        wanted = _id_of(key)
        return next((device for device in self.joined if device.id == wanted), None)

    def add(self, kind: str, address: str, old_key: str = "") -> str | None:
        """A new key, which ends the same device's `old_key`. None if there is no room for another device."""
        key = secrets.token_urlsafe(16)
        with self._lock:
            others = [device for device in self.joined if device.id != _id_of(old_key)]
            if len(others) >= MOST_DEVICES:
                return None
            self._keep((*others, JoinedDevice(_id_of(key), kind, address, self._now())))
        return key

    def shut_out(self, id: str | None) -> None:
        """One device, or with None every one."""
        with self._lock:
            self._keep(tuple(device for device in self.joined if id not in (None, device.id)))

    def _keep(self, devices: tuple[JoinedDevice, ...]) -> None:
        self._all = devices
        self._folder.keep_secret(self._folder.devices, json.dumps(encode(devices)).encode())


def _id_of(key: str) -> str:
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()
