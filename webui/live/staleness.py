"""Whether a tap was made on a screen that no longer shows what it would change."""

from scorekeeper.match.match import Match


class Staleness:
    """Two players may each enter their own count at once. Any other tap needs the latest match."""

    def __init__(self, revision: int) -> None:
        self._changed_at = self._ending_changed_at = revision
        self._count_changed_at: dict[int, int] = {}

    def note(self, before: Match | None, after: Match | None, revision: int) -> None:
        """The match has changed, and `revision` is the first to show it."""
        self._changed_at = revision
        if before is None or after is None or _ending(before) != _ending(after):
            self._ending_changed_at, self._count_changed_at = revision, {}
            return
        for seat in range(after.hand.seats):
            if _count_of(before, seat) != _count_of(after, seat):
                self._count_changed_at[seat] = revision

    def is_stale(self, revision: int, seat: int | None = None) -> bool:
        """Whether a tap made at `revision` is out of date.

        With a `seat`, only that player's count matters.
        """
        if seat is None:
            return revision < self._changed_at
        return revision < self._count_changed_at.get(seat, self._ending_changed_at)


def _ending(match: Match) -> object:
    return match.hand.key, match.players, match.hand.rules, match.hand.deal.winner


def _count_of(match: Match, seat: int) -> object:
    """Cards that have no owner may be this player's too."""
    count = match.hand.count
    cards = [(each.card, each.tabled) for each in count.items if each.seat in (seat, None)]
    return cards, dict(count.numbers).get(seat), count.mark_of(seat)
