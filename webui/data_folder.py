"""Where matches are kept, and making sure that only one rummycam writes there."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout
from platformdirs import user_data_path

from scorekeeper.refusal import Refusal


class InUse(Refusal):
    """Another rummycam has this folder."""


@dataclass(frozen=True)
class DataFolder:
    path: Path

    @classmethod
    def at(cls, path: Path | None) -> Self:
        """This folder, or else the user's usual one."""
        if path and path.exists() and not path.is_dir():
            raise Refusal(f"{path}: this is a file, not a folder")
        return cls(path or user_data_path("rummycam", appauthor=False))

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
        """Those before `backup`, newest first."""
        return sorted(self.backups.glob("*.sqlite"), reverse=True)

    @property
    def database_is_lost(self) -> bool:
        """Whether it is empty or gone, though a backup shows that there was one."""
        if self.database.is_file() and self.database.stat().st_size:
            return False
        return self.backup.exists() or bool(self.older_backups)

    @property
    def pictures(self) -> Path:
        return self.path / "pictures"

    @property
    def certificate(self) -> Path:
        return self.path / "certificate.pem"

    @property
    def _address(self) -> Path:
        return self.path / "address"

    @contextmanager
    def claimed(self) -> Iterator[Callable[[str], None]]:
        """Hold the folder until the block or the process ends. One that cannot be written needs no lock.

        The block is given a function that claims the folder again, with the page's address, if it has been
        deleted and made anew.
        """
        lock = FileLock(self.path / "lock", timeout=0)
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            lock.acquire()
            self._address.unlink(missing_ok=True)
        except Timeout:
            where = ""
            with suppress(OSError):
                where = f": its page is at {self._address.read_text(errors='replace')}"
            raise InUse(f"already running on {self.path}{where}") from None
        except OSError:
            pass

        def claim_again(address: str) -> None:
            if self.path.is_dir() and not Path(lock.lock_file).exists():
                with suppress(OSError):
                    lock.release()
                    lock.acquire()
                    self.announce(address)

        try:
            yield claim_again
        finally:
            lock.release()

    def announce(self, address: str) -> None:
        """Leave the page's address for a second copy to point to."""
        with suppress(OSError):
            self._address.write_text(address)
