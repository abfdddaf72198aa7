"""Taught decks as they are stored: by name, or in the bin."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache
from itertools import count

from models.cards.taught import TaughtDeck
from scorekeeper.rules.refusal import Refusal
from webui.storage.archive import Archive

# How the names of the notes begin that hold a deck, a deck in the bin, and the open lesson.
_NOTE = "deck:"
_BINNED = "binned_deck:"
_LESSON = "lesson"


@dataclass(frozen=True)
class BinnedDeck:
    """`id` is the time at which it was deleted, a space and its name."""

    id: str

    @property
    def since(self) -> datetime:
        return datetime.fromisoformat(self.id.partition(" ")[0])

    @property
    def name(self) -> str:
        return self.id.partition(" ")[2]


class StoredDecks:
    def __init__(self, archive: Archive) -> None:
        self._archive = archive

    @property
    def names(self) -> list[str]:
        return sorted(name.removeprefix(_NOTE) for name in self._archive.notes if name.startswith(_NOTE))

    @property
    def troubles(self) -> dict[str, str]:
        """Why each unusable deck cannot be used, by the deck's name."""
        return {name: trouble for name in self.names if (trouble := _trouble(self.bytes_of(name)))}

    @property
    def in_bin(self) -> list[BinnedDeck]:
        notes = sorted(self._archive.notes, reverse=True)
        return [BinnedDeck(note.removeprefix(_BINNED)) for note in notes if note.startswith(_BINNED)]

    @property
    def lesson(self) -> bytes | None:
        """The lesson that has been neither saved nor dropped."""
        return self._archive.notes.get(_LESSON)

    def keep_lesson(self, lesson: bytes | None) -> None:
        self._archive.note({_LESSON: lesson})

    def bytes_of(self, name: str | None) -> bytes | None:
        return self._archive.notes.get(_NOTE + name) if name else None

    def load(self, name: str | None) -> TaughtDeck:
        """A damaged deck reads as untaught, and is among the `troubles`."""
        note = self.bytes_of(name)
        return TaughtDeck() if note is None or _trouble(note) else TaughtDeck.from_bytes(note)

    def save(self, name: str, deck: TaughtDeck) -> None:
        self._archive.note({_NOTE + name: deck.to_bytes()})

    def move_to_bin(self, name: str) -> None:
        self._archive.note({_NOTE + name: None, _binned(name): self.bytes_of(name)})

    def add_to_bin(self, name: str, deck: bytes) -> None:
        self._archive.note({_binned(name): deck})

    def restore(self, binned_id: str) -> str:
        """Take a deck out of the bin. Returns its name, which is numbered if another has taken it."""
        deck = BinnedDeck(binned_id)
        if deck not in self.in_bin:
            raise Refusal("there is no such deck in the bin")
        numbered = (deck.name if n == 1 else f"{deck.name} {n}" for n in count(1))
        name = next(free for free in numbered if free not in self.names)
        self._archive.note({_NOTE + name: self._archive.notes[_BINNED + deck.id], _BINNED + deck.id: None})
        return name

    def destroy(self, deck: BinnedDeck) -> None:
        self._archive.note({_BINNED + deck.id: None})


def count_damaged(notes: Mapping[str, bytes]) -> int:
    """How many of the decks in a store's notes cannot be used. Those in the bin are left out."""
    return sum(name.startswith(_NOTE) and _trouble(note) is not None for name, note in notes.items())


def _binned(name: str) -> str:
    return f"{_BINNED}{datetime.now(UTC).isoformat()} {name}"


@lru_cache(maxsize=32)  # every snapshot asks
def _trouble(note: bytes) -> str | None:
    try:
        TaughtDeck.from_bytes(note)
    except (ValueError, zlib.error):
        return "this taught deck is damaged; forget it and teach it again"
    return None
