"""Importing on the page, a few matches at a time, so that taps and the camera go on meanwhile."""

from collections.abc import Iterable
from itertools import islice

from scorekeeper.match.history import SavedMatch
from scorekeeper.storage.merging import ImportCounts
from webui.live.session import Session
from webui.storage.archive import Archive

_MATCHES_AT_ONCE = 20
"""A tap waits for one batch at most, which takes under a second."""


def import_matches(matches: Iterable[SavedMatch], session: Session, archive: Archive) -> ImportCounts:
    """`matches` are gone through twice. The first time raises `BadData` for a bad one, so none is added."""
    for _ in matches:
        pass
    total, rest = ImportCounts(), iter(matches)
    while batch := list(islice(rest, _MATCHES_AT_ONCE)):
        imported = archive.take_in_unless_open(batch)
        if imported is None:
            with session.paused(), archive.changing() as store:
                imported = store.take_in(batch)
        total += imported
    return total
