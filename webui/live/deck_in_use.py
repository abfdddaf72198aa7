"""The taught deck that is in use, and how it learns: from a lesson, and from corrections made in play."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from enum import StrEnum

from models.arrays import Picture
from models.cards.alphabets import narrowed
from models.cards.reading import CardReading
from models.cards.taught import TaughtDeck
from models.cards.teaching import Teaching
from scorekeeper.match.hand import Hand, Misread
from scorekeeper.match.players import tidy_name
from scorekeeper.rules.cards import Card
from scorekeeper.rules.melds import meld_problem
from scorekeeper.rules.refusal import Refusal
from webui.live.session import Session
from webui.live.vision_parts import VisionParts
from webui.storage.decks import StoredDecks

FIRST_DECK = "Our deck"
"""Where corrections go while no deck is in use."""

DROPPED_LESSON = "Dropped lesson"


class Clash(StrEnum):
    """What to do with a deck that has the name under which a lesson is saved."""

    ADD = "add"
    REPLACE = "replace"


class NameTaken(Refusal):
    """Saving would lose what another deck knows."""


class Decks:
    def __init__(self, stored: StoredDecks, session: Session, vision_parts: VisionParts) -> None:
        self.stored, self._session, self._vision_parts = stored, session, vision_parts
        self._lock, self._lesson_lock = threading.RLock(), threading.Lock()
        self._just_saved: str | None = None
        """The name under which the last lesson was saved, until another begins."""
        self._misreadings: dict[Misread, CardReading] = {}
        self._hand_key = ""
        vision_parts.use(self.stored.load(session.state.settings.deck))

    def use(self, name: str | None) -> None:
        with self._lock:
            if name is not None and name not in self.stored.names:
                raise Refusal("there is no such deck")
            deck, letters = self.stored.load(name), self._vision_parts.letters
            if name != self._session.state.settings.deck or letters.possible & deck.alphabets:
                letters.possible = narrowed(letters.possible, deck.alphabets)
            self._vision_parts.use(deck)
            self._session.configure(deck=name)

    def reload(self) -> None:
        """Use the deck that the settings name, as it is stored now."""
        in_use = self._session.state.settings.deck
        self.use(in_use if in_use in self.stored.names else None)

    def forget(self, name: str) -> None:
        """Put it in the bin."""
        with self._lock:
            self.stored.move_to_bin(name)
            self.reload()

    def restore(self, binned_id: str) -> str:
        """Take a deck out of the bin, and return its name."""
        with self._lock:
            name = self.stored.restore(binned_id)
            self.reload()
            return name

    def teaching(self) -> Teaching:
        """The open lesson. It is stored until it is saved or dropped, and owes nothing to any other deck."""
        return Teaching(self._vision_parts.untaught_reader(), self.stored.lesson)

    def drop_lesson(self) -> None:
        """What it had learned goes to the bin, as a deck."""
        with self._lesson_lock:
            if (teaching := self.teaching()).read:
                self.stored.add_to_bin(DROPPED_LESSON, teaching.deck().to_bytes())
            self.stored.keep_lesson(None)

    def add_view(self, picture: Picture) -> None:
        with self._lesson() as teaching:
            teaching.add_view(picture)

    def answer(self, unknown: int, card: Card | None) -> None:
        with self._lesson() as teaching:
            teaching.answer(unknown, str(card) if card else None)

    def doubt(self, card: Card) -> None:
        with self._lesson() as teaching:
            teaching.doubt(str(card))

    def finish_teaching(self, name: str, clash: Clash | None = None) -> None:
        """Asking twice saves once."""
        with self._lesson_lock:
            name, teaching = tidy_name(name), self.teaching()
            if name == self._just_saved:
                return
            if not teaching.read:
                raise Refusal("no card has been read yet: show the deck first")
            deck, old = teaching.deck(), self.stored.bytes_of(name)
            if old is not None:
                if clash is None:
                    raise NameTaken(
                        f"there is a deck called {name} already: add to it, or choose another name"
                    )
                if clash is Clash.ADD and name not in self.stored.troubles:
                    deck = self.stored.load(name).joined(deck)
                else:
                    self.stored.add_to_bin(name, old)
            self._keep(name, deck)
            self.stored.keep_lesson(None)
            self._just_saved = name

    @contextmanager
    def _lesson(self) -> Iterator[Teaching]:
        """The open lesson, which is stored again after the block."""
        with self._lesson_lock:
            teaching = self.teaching()
            try:
                yield teaching
            except ValueError as error:
                raise Refusal(str(error)) from None
            self.stored.keep_lesson(teaching.to_bytes())
            self._just_saved = None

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
        if lessons and name not in self.stored.troubles:
            deck = self.stored.load(name)
            for pin, reading in lessons.items():
                deck = deck.with_example(str(pin.really), reading)
            self._keep(name, deck)

    def _keep(self, name: str, deck: TaughtDeck) -> None:
        with self._lock:
            self.stored.save(name, deck)
            self.use(name)


def _held_up(correction: Misread, hand: Hand) -> bool:
    """A correction that was undone, or that left its meld illegal, was probably a slip of the finger."""
    melds = (meld.cards for meld in hand.deal.melds if correction.really in meld.cards)
    return correction in hand.pins and not any(meld_problem(cards, hand.rules) for cards in melds)
