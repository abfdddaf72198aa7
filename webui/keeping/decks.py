"""Taught decks: stored by name, one in use, and learning from corrections made in play."""

import threading
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum
from functools import lru_cache
from itertools import count

from models.alphabets import narrowed
from models.arrays import Picture
from models.reading import CardReading
from models.taught import TaughtDeck
from models.teaching import Teaching
from scorekeeper.cards import Card
from scorekeeper.hand import Hand, Misread
from scorekeeper.melds import meld_problem
from scorekeeper.players import tidy_name
from scorekeeper.refusal import Refusal
from webui.keeping.archive import Archive
from webui.live.eyes import Eyes
from webui.live.session import Session

FIRST_DECK = "Our deck"
"""Where corrections go while no deck is in use."""

DROPPED_LESSON = "Dropped lesson"

_NOTE, _BINNED = "deck:", "binned_deck:"


class Clash(StrEnum):
    """What to do with a deck that has the name under which a lesson is saved."""

    ADD = "add"
    REPLACE = "replace"


class NameTaken(Refusal):
    """Saving would lose what another deck knows."""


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


class Decks:
    def __init__(self, archive: Archive, session: Session, eyes: Eyes) -> None:
        self._archive, self._session, self._eyes = archive, session, eyes
        self._lock, self._lesson_lock = threading.RLock(), threading.Lock()
        self._teaching: Teaching | None = None
        self._taught_from: bytes | None = None
        """The stored deck that was in use when the lesson began, and that the lesson includes."""
        self._misreadings: dict[Misread, CardReading] = {}
        self._hand_key = ""
        eyes.use(self._stored(session.state.settings.deck))

    @property
    def names(self) -> list[str]:
        return sorted(name.removeprefix(_NOTE) for name in self._archive.notes if name.startswith(_NOTE))

    @property
    def troubles(self) -> dict[str, str]:
        """By name, why a deck cannot be used."""
        return {name: trouble for name in self.names if (trouble := _trouble(self._note(name)))}

    @property
    def in_bin(self) -> list[BinnedDeck]:
        notes = sorted(self._archive.notes, reverse=True)
        return [BinnedDeck(note.removeprefix(_BINNED)) for note in notes if note.startswith(_BINNED)]

    def use(self, name: str | None) -> None:
        with self._lock:
            if name is not None and name not in self.names:
                raise Refusal("there is no such deck")
            deck, letters = self._stored(name), self._eyes.letters
            if name != self._session.state.settings.deck or letters.possible & deck.alphabets:
                letters.possible = narrowed(letters.possible, deck.alphabets)
            self._eyes.use(deck)
            self._session.configure(deck=name)

    def reload(self) -> None:
        """Use the deck that the settings name, as it is stored now."""
        in_use = self._session.state.settings.deck
        self.use(in_use if in_use in self.names else None)

    def forget(self, name: str) -> None:
        """Put it in the bin."""
        with self._lock:
            self._archive.note({_NOTE + name: None, _binned(name): self._note(name)})
            self.reload()

    def restore(self, binned_id: str) -> str:
        """Take a deck out of the bin. Returns its name, which is numbered if another has taken it."""
        with self._lock:
            deck = BinnedDeck(binned_id)
            if deck not in self.in_bin:
                raise Refusal("there is no such deck in the bin")
            numbered = (deck.name if n == 1 else f"{deck.name} {n}" for n in count(1))
            name = next(free for free in numbered if free not in self.names)
            self._archive.note(
                {_NOTE + name: self._archive.notes[_BINNED + deck.id], _BINNED + deck.id: None}
            )
            self.reload()
            return name

    def destroy(self, deck: BinnedDeck) -> None:
        self._archive.note({_BINNED + deck.id: None})

    def start_teaching(self) -> None:
        """A lesson in which a card has been seen goes on until it is saved or dropped."""
        with self._lesson_lock:
            if not (self._teaching and (self._teaching.read or self._teaching.questions())):
                self._teaching = Teaching(self._eyes.reader())
                self._taught_from = self._note(self._session.state.settings.deck)

    def drop_lesson(self) -> None:
        """What it had learned goes to the bin, as a deck."""
        with self._lesson_lock:
            if self._teaching and self._teaching.read:
                self._archive.note({_binned(DROPPED_LESSON): self._teaching.deck().to_bytes()})
            self._teaching = None

    def add_view(self, picture: Picture) -> None:
        with self._lesson_lock:
            self.teaching().add_view(picture)

    def answer(self, unknown: int, card: Card | None) -> None:
        with self._lesson_lock:
            try:
                self.teaching().answer(unknown, str(card) if card else None)
            except ValueError as error:
                raise Refusal(str(error)) from None

    def doubt(self, card: Card) -> None:
        with self._lesson_lock:
            self.teaching().doubt(str(card))

    def teaching(self) -> Teaching:
        if self._teaching is None:
            raise Refusal("no deck is being taught: start again")
        return self._teaching

    def finish_teaching(self, name: str, clash: Clash | None = None) -> None:
        with self._lesson_lock:
            if not self.teaching().read:
                raise Refusal("no card has been read yet: show the deck first")
            name, deck = tidy_name(name), self.teaching().deck()
            old = self._note(name)
            if old is not None and (old != self._taught_from or _trouble(old)):
                if clash is None:
                    raise NameTaken(
                        f"there is a deck called {name} already: add to it, or choose another name"
                    )
                if clash is Clash.ADD and not _trouble(old):
                    deck = self._stored(name).joined(deck)
                else:
                    self._archive.note({_binned(name): old})
            self._keep(name, deck)
            self._teaching = None

    def notice(self, hand: Hand, readings: Sequence[CardReading]) -> None:
        """Keep what each corrected card looks like, and learn it once the hand has been scored.

        Until then the pin does the job.
        """
        with self._lock:
            if hand.key != self._hand_key:
                self._learn()
                self._hand_key = hand.key
            kept = {}
            for pin in hand.pins:
                if isinstance(pin, Misread) and pin.really not in (None, pin.seen):
                    alike = [reading for reading in readings if reading.name == str(pin.seen)]
                    # Of two cards read alike, nobody knows which was meant.
                    if reading := self._misreadings.get(pin, alike[0] if len(alike) == 1 else None):
                        kept[pin] = reading
            self._misreadings = kept

    def _learn(self) -> None:
        log = self._session.state.log
        scored = (row.hand for row in (log.match.sheet if log else ()) if row.result.winner is not None)
        hand = next((hand for hand in scored if hand.key == self._hand_key), None)
        lessons = {pin: seen for pin, seen in self._misreadings.items() if hand and _held_up(pin, hand)}
        self._misreadings = {}
        name = self._session.state.settings.deck or FIRST_DECK
        if lessons and name not in self.troubles:
            deck = self._stored(name)
            for pin, reading in lessons.items():
                deck = deck.with_example(str(pin.really), reading)
            self._keep(name, deck)

    def _keep(self, name: str, deck: TaughtDeck) -> None:
        with self._lock:
            self._archive.note({_NOTE + name: deck.to_bytes()})
            self.use(name)

    def _note(self, name: str | None) -> bytes | None:
        return self._archive.notes.get(_NOTE + name) if name else None

    def _stored(self, name: str | None) -> TaughtDeck:
        """A damaged deck reads as untaught, and is among the `troubles`."""
        note = self._note(name)
        return TaughtDeck() if note is None or _trouble(note) else TaughtDeck.from_bytes(note)


def _binned(name: str) -> str:
    return f"{_BINNED}{datetime.now(UTC).isoformat()} {name}"


@lru_cache(maxsize=32)  # every snapshot asks
def _trouble(note: bytes) -> str | None:
    try:
        TaughtDeck.from_bytes(note)
    except (ValueError, zlib.error):
        return "this taught deck is damaged; forget it and teach it again"
    return None


def _held_up(correction: Misread, hand: Hand) -> bool:
    """A correction that was undone, or that left its meld illegal, was probably a slip of the finger."""
    melds = (meld.cards for meld in hand.deal.melds if correction.really in meld.cards)
    return correction in hand.pins and not any(meld_problem(cards, hand.rules) for cards in melds)
