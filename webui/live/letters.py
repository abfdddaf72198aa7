"""The alphabet of the deck in play: kept for the next evening, and asked about where it is unclear."""

from dataclasses import dataclass

from models.cards.alphabets import ANY, DeckLetters, ambiguous_letter, ranks_of
from models.cards.labels import RANKS
from scorekeeper.rules.photos import PhotoCard
from scorekeeper.rules.refusal import Refusal
from vision.photos.tally import meaning_told
from webui.live.counting import with_letter_told
from webui.live.session import Session


@dataclass(frozen=True)
class AmbiguousLetter:
    """A letter of this deck that stands for different `ranks` in different countries."""

    letter: str
    ranks: tuple[str, ...]
    means: str | None
    """None until another letter, or a player, has settled it."""


class KeptLetters:
    """The reader changes `letters` as it sees cards, and this stores them."""

    def __init__(self, session: Session, letters: DeckLetters) -> None:
        self._session, self._letters = session, letters
        letters.possible = self._stored = frozenset(session.state.settings.alphabets) or ANY

    @property
    def ambiguous(self) -> AmbiguousLetter | None:
        possible = self._letters.possible
        if not (letter := ambiguous_letter(possible)):
            return None
        means, *others = ranks_of(letter, possible)
        ranks = tuple(sorted(ranks_of(letter, ANY), key=RANKS.index))
        return AmbiguousLetter(letter, ranks, None if others else means)

    def tell(self, letter: str, rank: str) -> None:
        if rank not in ranks_of(letter, ANY):
            raise Refusal("no known deck prints that letter for that rank")
        self._letters.told(letter, rank)
        self.store()
        hand = self._session.state.hand
        if hand and with_letter_told(hand, letter, rank) is not hand:
            self._session.mend(hand.key, lambda now: with_letter_told(now, letter, rank))

    def learn_from(self, shown: PhotoCard) -> None:
        """The players' word on a card of a photo may answer the question too."""
        if told := meaning_told(shown):
            self.tell(*told)

    def store(self) -> None:
        if (possible := self._letters.possible) != self._stored:
            self._stored = possible
            self._session.configure(alphabets=tuple(sorted(possible)))
