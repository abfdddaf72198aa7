"""Where matches are kept, and making sure that only one rummycam writes there."""

import os
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout
from platformdirs import user_data_path

from scorekeeper.rules.refusal import Refusal


class FolderInUse(Refusal):
    """Another rummycam has this folder."""


class DataFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._claim: FileLock | None = None
        self._claiming = threading.RLock()
        self._secrets: dict[Path, bytes] = {}

    @classmethod
    def at(cls, path: Path | None) -> Self:
        """This folder, or else the user's usual one. Until that has been moved, it is where it used to be."""
        if path and path.exists() and not path.is_dir():
            raise Refusal(f"{path}: this is a file, not a folder")
        return cls(path or next(iter(folders_to_move()), usual_folder()))

    @property
    def database(self) -> Path:
        return self.path / "matches.sqlite"

    @property
    def backup(self) -> Path:
        return self.path / "backup.sqlite"

    @property
    def backups(self) -> Path:
        return self.path / "backups"

    @property
    def older_backups(self) -> list[Path]:
        """The backups that were made before `backup`, newest first."""
        return sorted(self.backups.glob("*.sqlite"), reverse=True)

    @property
    def database_is_lost(self) -> bool:
        """Whether it is empty or gone, though a backup shows that there was one."""
        if self.database.is_file() and self.database.stat().st_size:
            return False
        return self.backup.exists() or bool(self.older_backups)

    @property
    def to_merge(self) -> Path:
        """Holds other databases whose matches have yet to be added to this one."""
        return self.path / "to-merge"

    @property
    def pictures(self) -> Path:
        return self.path / "pictures"

    @property
    def recordings(self) -> Path:
        return self.path / "recordings"

    @property
    def recorded_video(self) -> Path:
        return self.path / "recorded-game" / "video"

    @property
    def host_key(self) -> Path:
        return self.path / "host-key"

    @property
    def devices(self) -> Path:
        return self.path / "devices.json"

    @property
    def listening(self) -> Path:
        return self.path / "listening.json"

    @property
    def streams(self) -> Path:
        return self.path / "streams"

    def certificate(self, address: str) -> Path:
        return self.path / "certificates" / f"{address}.pem"

    @property
    def _address(self) -> Path:
        return self.path / "address"

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Keep other copies of rummycam from the folder until the block or the process ends.

        Raises `FolderInUse`. A folder that cannot be written yet is locked later, by `before_writing`.
        """
        claim = self._claim = FileLock(self.path / "lock", timeout=0, thread_local=False)
        try:
            with suppress(OSError):
                self.before_writing()
            yield
        finally:
            self._claim = None
            claim.release()

    def before_writing(self) -> None:
        """Within `claimed`, take the lock unless it is held. Raises `FolderInUse` or `OSError`."""
        with self._claiming:
            claim = self._claim
            if claim is None or (claim.is_locked and Path(claim.lock_file).exists()):
                return
            claim.release()  # its file may have been deleted, with the whole folder
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            try:
                claim.acquire()
            except Timeout:
                address = _contents(self._address).decode(errors="replace")
                where = f": its page is at {address}" if address else ""
                raise FolderInUse(f"already running on {self.path}{where}") from None
            self._address.unlink(missing_ok=True)
            for path, secret in self._secrets.items():
                if not path.exists():
                    self.keep_secret(path, secret)

    def keep_secret(self, path: Path, secret: bytes) -> None:
        """Write a file that only its owner can read. If it cannot be written, it is kept in memory."""
        with self._claiming, suppress(OSError, FolderInUse):
            self._secrets[path] = secret
            self.before_writing()
            write_privately(path, secret)

    def secret(self, path: Path) -> bytes:
        """What `keep_secret` was given, in this run or an earlier one. It is empty if there is none."""
        return self._secrets.get(path) or _contents(path)

    def announce(self, address: str) -> None:
        """Leave the page's address, with the host's key, for a second copy to point to."""
        self.keep_secret(self._address, address.encode())

    def unused_path(self, name: str) -> Path:
        """The first of NAME-1, NAME-2 and so on that is free in this folder."""
        number = 1
        while (path := self.path / f"{name}-{number}").exists():
            number += 1
        return path


def usual_folder() -> Path:
    """The user's data folder. On Windows it avoids AppData, which goes when the Store's Python is removed."""
    return Path.home() / ".rummycam" if sys.platform == "win32" else _local_data_folder()


def folders_to_move() -> list[Path]:
    """The folders in AppData that earlier versions used, last used first. None once the usual one exists."""
    if usual_folder().exists():
        return []
    local = _local_data_folder()
    redirected = local.parent.glob("Packages/PythonSoftwareFoundation.*/LocalCache/Local/rummycam")
    databases = {DataFolder(folder).database.resolve() for folder in (local, *redirected)}
    last_used_first = sorted(filter(Path.exists, databases), key=lambda path: -path.stat().st_mtime)
    return [database.parent for database in last_used_first]


def write_privately(path: Path, data: bytes) -> None:
    """Replace the file in one step, with one that only its owner can read."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    handle, name = tempfile.mkstemp(dir=path.parent, prefix=".draft-")
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(handle)
        Path(name).replace(path)
    finally:
        Path(name).unlink(missing_ok=True)


def _local_data_folder() -> Path:
    return user_data_path("rummycam", appauthor=False)


def _contents(path: Path) -> bytes:
    with suppress(OSError):
        return path.read_bytes()
    return b""
