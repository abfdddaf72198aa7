"""Taught decks: stored by name, one in use, and learning from corrections made in play."""

import threading
from collections.abc import Sequence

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

_NOTE = "deck:"


class Decks:
    def __init__(self, archive: Archive, session: Session, eyes: Eyes) -> None:
        self._archive, self._session, self._eyes = archive, session, eyes
        self._lock, self._lesson_lock = threading.RLock(), threading.Lock()
        self._teaching: Teaching | None = None
        self._misreadings: dict[Misread, CardReading] = {}
        self._hand_key = ""
        eyes.use(self._stored(session.state.settings.deck))

    @property
    def names(self) -> list[str]:
        return sorted(name.removeprefix(_NOTE) for name in self._archive.notes if name.startswith(_NOTE))

    def use(self, name: str | None) -> None:
        with self._lock:
            if name is not None and name not in self.names:
                raise Refusal("there is no such deck")
            self._eyes.use(self._stored(name))
            self._session.configure(deck=name)

    def forget(self, name: str) -> None:
        with self._lock:
            in_use = self._session.state.settings.deck
            self._archive.note({_NOTE + name: None})
            self.use(in_use if in_use in self.names else None)

    def start_teaching(self) -> None:
        with self._lesson_lock:
            self._teaching = Teaching(self._eyes.reader())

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

    def finish_teaching(self, name: str) -> None:
        with self._lesson_lock:
            if not self.teaching().read:
                raise Refusal("no card has been read yet: show the deck first")
            self._keep(tidy_name(name), self.teaching().deck())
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
        if lessons:
            name = self._session.state.settings.deck or FIRST_DECK
            deck = self._stored(name)
            for pin, reading in lessons.items():
                deck = deck.with_example(str(pin.really), reading)
            self._keep(name, deck)

    def _keep(self, name: str, deck: TaughtDeck) -> None:
        with self._lock:
            self._archive.note({_NOTE + name: deck.to_bytes()})
            self.use(name)

    def _stored(self, name: str | None) -> TaughtDeck:
        try:
            return TaughtDeck.from_bytes(self._archive.notes[f"{_NOTE}{name}"]) if name else TaughtDeck()
        except (KeyError, ValueError):
            return TaughtDeck()


def _held_up(correction: Misread, hand: Hand) -> bool:
    """A correction that was undone, or that left its meld illegal, was probably a slip of the finger."""
    melds = (meld.cards for meld in hand.deal.melds if correction.really in meld.cards)
    return correction in hand.pins and not any(meld_problem(cards, hand.rules) for cards in melds)
