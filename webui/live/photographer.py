"""Pictures of the cards that the tracker's reports name, for live play and recorded games alike."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from models.arrays import Floats
from scorekeeper.match.hand import Entry, Hand
from scorekeeper.match.repairs import cards_in
from scorekeeper.rules.cards import Card
from scorekeeper.rules.count import Counted
from vision.tracking.report import Report
from vision.viewing import Viewer
from webui.storage.album import Album


class Photographer:
    """Works from the blanked view, since a held card may overlap the outline of one that lies."""

    def __init__(self, album: Album, match_id: str, viewer: Viewer, report: Report) -> None:
        self._album, self._match_id, self._viewer, self._report = album, match_id, viewer, report

    def take(self, cards: Iterable[Card]) -> str:
        return self._take([self._report.outlines[card] for card in cards if card in self._report.outlines])

    def take_asked(self) -> str:
        outline = self._report.asked_about
        return self._take([] if outline is None else [outline])

    def illustrated(self, hand: Hand) -> Report:
        """The report, with a picture for each entry that it adds to this hand."""
        amendment = self._report.amendment
        if amendment is None:
            return self._report
        replaced = [entry for entry in hand.entries[amendment.keep :] if entry.picture]
        entries = tuple(replace(new, picture=self._picture_for(new, replaced)) for new in amendment.entries)
        return replace(self._report, amendment=replace(amendment, entries=entries))

    def _take(self, outlines: Sequence[Floats]) -> str:
        return self._album.take(self._match_id, self._viewer.view().picture, outlines) if outlines else ""

    def _picture_for(self, entry: Entry, replaced: list[Entry]) -> str:
        """An earlier picture is kept unless more of the cards are in view now."""
        cards = set(cards_in(entry.event))
        in_view = len(cards & self._report.outlines.keys())
        for old in replaced:
            shared = len(cards & set(cards_in(old.event)))
            same_kind = isinstance(old.event, Counted) == isinstance(entry.event, Counted)
            if same_kind and shared and shared >= in_view:
                return old.picture
        return self.take(cards)
