"""From the tracker's report to changes in the match, for live play and recorded games alike."""

from collections.abc import Iterable
from dataclasses import replace

from models.arrays import Picture
from scorekeeper.cards import Card
from scorekeeper.changes import Amended, Banked, Change, Redealt
from scorekeeper.events import Counted
from scorekeeper.hand import Author, Entry, Hand
from scorekeeper.match import Match, Result
from scorekeeper.repairs import cards_in
from vision.report import Report
from webui.album import Album

UNSEEN_END = "a new deal began before anyone was seen to go out"


def changes_for(report: Report, match: Match) -> list[Change]:
    changes: list[Change] = []
    if report.amendment:
        keep, entries = report.amendment.keep, report.amendment.entries
        amended = match.hand.amended(keep, entries)
        if amended.entries != match.hand.entries:
            changes.append(Amended(keep, entries, match.hand.pins, Author.CAMERA))
            match = replace(match, hand=amended)
    if report.next_deal and match.hand.outcome:
        changes.append(Banked(match.result))
    elif report.next_deal:
        changes.append(Banked(Result(warnings=(UNSEEN_END,))) if match.under_way else Redealt())
    return changes


class Photographer:
    """Takes pictures of the cards that one report names."""

    def __init__(self, album: Album, match_id: str, picture: Picture, report: Report) -> None:
        self._album, self._match_id, self._picture, self._report = album, match_id, picture, report

    def take(self, cards: Iterable[Card]) -> str:
        outlines = [self._report.outlines[card] for card in cards if card in self._report.outlines]
        return self._album.take(self._match_id, self._picture, outlines)

    def take_asked(self) -> str:
        outline = self._report.asked_about
        return self._album.take(self._match_id, self._picture, [] if outline is None else [outline])

    def illustrated(self, hand: Hand) -> Report:
        """The report, with a picture for each entry that it adds to this hand."""
        amendment = self._report.amendment
        if amendment is None:
            return self._report
        replaced = [entry for entry in hand.entries[amendment.keep :] if entry.picture]
        entries = tuple(replace(new, picture=self._picture_for(new, replaced)) for new in amendment.entries)
        return replace(self._report, amendment=replace(amendment, entries=entries))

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
