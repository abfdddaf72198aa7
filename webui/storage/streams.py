"""Streams' addresses, which may hold passwords. They are kept out of the database and its backups.

The database has only a reference to each, and the address is in a file that its owner alone can read.
"""

import json
import re
import secrets
from collections.abc import Mapping
from contextlib import suppress

from scorekeeper.storage.database import StoreError, replace_in_notes
from webui.data_folder import DataFolder
from webui.storage.settings import load_settings

_REFERENCE = re.compile(r"stream:([0-9a-f]{16})")


class Streams:
    def __init__(self, folder: DataFolder) -> None:
        self._folder = folder
        self._references: dict[str, str] = {}
        with suppress(OSError):
            self._references = {
                folder.secret(path).decode(errors="replace"): f"stream:{path.name}"
                for path in folder.streams.glob("[0-9a-f]*")
            }

    def to_store(self, source: str) -> str:
        """What the database may hold of this source."""
        if "://" not in source:
            return source
        name = self._references.setdefault(source, f"stream:{secrets.token_hex(8)}").removeprefix("stream:")
        self._folder.keep_secret(self._folder.streams / name, source.encode())
        return self._references[source]

    def to_open(self, stored: str) -> str | None:
        """The source that `to_store` was given. None if its file is gone, as on another computer."""
        if reference := _REFERENCE.fullmatch(stored):
            return self._folder.secret(self._folder.streams / reference[1]).decode(errors="replace") or None
        return stored

    def without_addresses(self, notes: Mapping[str, bytes]) -> dict[str, bytes]:
        """Find the notes in which an earlier version stored an address, and put a reference in its place."""
        changed = {}
        for name, note in notes.items():
            if name == "settings" and (source := load_settings(note).source):
                written, address = json.dumps(source)[1:-1].encode(), source
            elif name.startswith("match:") and name.endswith(":source"):
                written, address = note, note.decode(errors="replace")
            else:
                continue
            if (reference := self.to_store(address)) != address and self._is_on_disk(reference):
                changed[name] = note.replace(written, reference.encode())
        return changed

    def clean_copies(self) -> None:
        """Take the addresses out of the backups, and of the copies that were kept before migrations."""
        folder = self._folder
        for path in (folder.backup, *folder.older_backups, *folder.path.glob("matches.format-*.sqlite")):
            with suppress(StoreError):
                replace_in_notes(path, self.without_addresses)

    def _is_on_disk(self, reference: str) -> bool:
        return (self._folder.streams / reference.removeprefix("stream:")).exists()
