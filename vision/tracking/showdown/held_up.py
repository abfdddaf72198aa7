"""Counting a fan that a loser holds up to the camera, once the hand is surely over."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from models.cards.reading import CardReading
from scorekeeper.rules.cards import Card, parse_card
from vision.tracking.answers import Answers
from vision.tracking.table.events import Laid, NameSource, TableCards
from vision.tracking.table.sides import bearing, degrees_apart
from vision.tracking.table.tuning import SAME_ARM_DEGREES
from vision.tracking.table.view import Place, TableView, as_place
from vision.tracking.turns.copies import with_no_copy_left
from vision.tracking.turns.endings import with_shown
from vision.tracking.turns.hypothesis import Hypothesis

_OVER_SECONDS = 4.0
"""Had the hand gone on, somebody would have drawn within this time. Most losers lay their cards sooner."""

_SURE_READINGS = 2
"""A card in the air is misread oftener than one that lies, so it must be surely read this many times."""


@dataclass(frozen=True)
class _Glimpse:
    sighting: int
    side: float
    copies: int
    """How many cards of this name were held up in that frame."""


class HeldUp:
    """`told` are the cards that have been counted so, as if each had been laid before its holder."""

    def __init__(self, told: tuple[Laid, ...]) -> None:
        self.told = told
        self._glimpses: defaultdict[Card, dict[CardReading, _Glimpse]] = defaultdict(dict)
        self._over_since: float | None = None

    def watch(
        self, hypothesis: Hypothesis, over: bool, seen: TableView, pile: Place, turned_degrees: float
    ) -> list[int]:
        """Note the held cards in view. Returns the ids of the sightings that are told just now."""
        if not hypothesis.is_out:
            self.told, self._over_since = (), None
            self._glimpses.clear()
        if not over or hypothesis.gathering or hypothesis.has_whole_count:
            return []
        self._over_since = self._over_since or seen.seconds
        held = [each for each in seen.picture.sightings if not each.plainly_lies and each.reading.sure]
        copies = Counter(each.reading.name for each in held)
        for each in held:
            side = bearing(pile, as_place(seen.plane.to_table(each.reading.centre))) - turned_degrees
            glimpses = self._glimpses[parse_card(each.reading.name)]
            if len(glimpses) < 4 * _SURE_READINGS:
                glimpses[each.reading] = _Glimpse(each.id, side % 360, copies[each.reading.name])
        return (
            self._tell(hypothesis, seen.seconds) if seen.seconds - self._over_since >= _OVER_SECONDS else []
        )

    def counted(self, hypothesis: Hypothesis, answers: Answers) -> Hypothesis:
        """The hypothesis, with the told cards that have not been laid down since.

        They give way if the table shows too many others. Cards that the gathering turns up are not among
        those, since they were melded or discarded.
        """
        if not (self.told and hypothesis.is_out):
            return hypothesis
        deal, laid, left = hypothesis.deal, _counted(hypothesis), []
        played = with_no_copy_left(deal, (place.card for place in deal.pile if place.card))
        missing = hypothesis.cards_to_show - sum(event.card not in played for event in hypothesis.shown)
        said = {misread.seen: misread.really for misread in answers.misreadings.values()}
        for event in (_as_said(each, said.get(each.card)) for each in self.told):
            laid[event.card] -= 1
            left += [event] if laid[event.card] < 0 else []
        for event in left if len(left) <= missing else ():
            hypothesis = with_shown(hypothesis, event, event.card, 0.0)
        return hypothesis

    def _tell(self, hypothesis: Hypothesis, seconds: float) -> list[int]:
        """The cards must be just as many as the count lacks, or as one loser holds."""
        deal = hypothesis.deal
        seen = Counter(
            {
                card: min(
                    max(each.copies for each in glimpses.values()),
                    deal.rules.copies(card) - deal.in_melds[card],
                )
                for card, glimpses in self._glimpses.items()
                if len(glimpses) >= _SURE_READINGS
            }
        )
        new = list((seen - _counted(hypothesis)).elements())
        missing = hypothesis.cards_to_show - len(hypothesis.shown)
        if not new or len(new) > missing or len(new) not in (missing, *deal.held):
            return []
        sides = [list(self._glimpses[card].values())[-1].side for card in new]
        self.told = (*self.told, *_as_laid(new, sides, seconds, -1 - len(self.told)))
        return [each.sighting for card in new for each in self._glimpses[card].values()]


def on_the_table(hypothesis: Hypothesis) -> Hypothesis:
    """The hypothesis, without the cards that were counted as held up."""
    laid = tuple(event for event in hypothesis.shown if event.card_id >= 0)
    return hypothesis if laid == hypothesis.shown else replace(hypothesis, shown=laid)


@lru_cache(maxsize=256)  # hypotheses that count the same cards must have the same events
def _as_said(event: Laid, name: Card | None) -> Laid:
    return replace(event, guesses=((name, 0.0),), naming=NameSource.TOLD) if name else event


def _counted(hypothesis: Hypothesis) -> Counter[Card]:
    return Counter([*hypothesis.deal.count.cards, *(event.card for event in hypothesis.shown)])


def _as_laid(cards: Sequence[Card], sides: Sequence[float], seconds: float, first_id: int) -> list[Laid]:
    """Their ids count down, so that no card on the table has one of them."""
    events = [
        Laid(seconds, first_id - number, ((card, 0.0),), (), seconds, lies_towards=side)
        for number, (card, side) in enumerate(zip(cards, sides, strict=True))
    ]

    def fan_of(event: Laid) -> TableCards:
        fan = [
            a
            for a in events
            if a is not event and degrees_apart(a.lies_towards, event.lies_towards) < SAME_ARM_DEGREES
        ]
        return TableCards(frozenset(a.card_id for a in fan), frozenset(a.card for a in fan))

    return [replace(event, overlaps=fan_of(event), touches=fan_of(event)) for event in events]
