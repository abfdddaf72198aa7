"""How a match that is brought in stands to a stored one. The clock has no say."""

from collections.abc import Sequence
from dataclasses import astuple, replace
from enum import Enum, auto
from itertools import accumulate

from scorekeeper.match.changes import Began, Change
from scorekeeper.match.hand import Hand
from scorekeeper.match.history import SavedMatch
from scorekeeper.match.log import Log, folded
from scorekeeper.match.match import Match
from scorekeeper.storage.codec import encode
from scorekeeper.storage.roster import with_players


class Relation(Enum):
    KNOWN = auto()
    """It is the stored match as that is, or once was."""
    CONTINUES = auto()
    PARTED = auto()
    """Each has something that the other lacks."""


def relation_of(brought: SavedMatch, stored: SavedMatch, changes: Sequence[Change]) -> Relation:
    """`changes` are those of the stored match, and both have their players' present names."""
    new, old = _anonymous(brought.match), _anonymous(stored.match)
    if new == old or _leads_to(brought.history, stored.history):
        return Relation.KNOWN
    # A merge of two players changes names, and no history.
    if brought.history and brought.history == stored.history and _unnamed(new) == _unnamed(old):
        return Relation.KNOWN
    if _leads_to(stored.history, brought.history):
        return Relation.CONTINUES
    # Format 1 exported no history, so what the two hold has to tell.
    changes = since_it_began(changes)
    states = (log.match for log in accumulate(changes[1:], Log.then, initial=folded(changes[:1])))
    alike = (state for state in states if len(state.sheet) == len(new.sheet))
    if _holds_all_of(old, new) or any(_anonymous(state) == new for state in alike):
        return Relation.KNOWN
    return Relation.CONTINUES if _holds_all_of(new, old) else Relation.PARTED


def since_it_began(changes: Sequence[Change]) -> Sequence[Change]:
    """A log that is written again follows the old one, and starts the match afresh."""
    return changes[max((n for n, change in enumerate(changes) if isinstance(change, Began)), default=0) :]


def _leads_to(earlier: tuple[str, ...], later: tuple[str, ...]) -> bool:
    return 0 < len(earlier) < len(later) and later[: len(earlier)] == earlier


def _holds_all_of(later: Match, earlier: Match) -> bool:
    """Whether `later` is `earlier` with more played."""
    rows = len(earlier.sheet)
    if later.sheet[:rows] != earlier.sheet or not set(earlier.starts) <= set(later.starts):
        return False
    if later.buy_ins[: len(earlier.buy_ins)] != earlier.buy_ins:
        return False
    said = zip(astuple(earlier.details), astuple(later.details), strict=True)
    if any(old and old != new for old, new in said) or (later.result_only and later.starts != earlier.starts):
        return False
    if len(later.sheet) > rows:
        row = later.sheet[rows]
        return not earlier.under_way or (row.players == earlier.players and _goes_on(row.hand, earlier.hand))
    same_terms = (later.goal, later.players) == (earlier.goal, earlier.players)
    return same_terms and _goes_on(later.hand, earlier.hand)


def _goes_on(later: Hand, earlier: Hand) -> bool:
    same_deal = (later.dealer, later.rules) == (earlier.dealer, earlier.rules)
    return same_deal and later.entries[: len(earlier.entries)] == earlier.entries


def _unnamed(match: Match) -> object:
    """The match as JSON, with each player replaced by a number in order of appearance."""
    numbers: dict[str, str] = {}
    return with_players(encode(match), lambda name: numbers.setdefault(name, str(len(numbers))))


def _anonymous(match: Match) -> Match:
    """The match without its id and its hands' keys, which differ from one computer to another."""
    sheet = tuple(replace(row, hand=replace(row.hand, key="")) for row in match.sheet)
    return replace(match, id="0" * 8, parted_from=None, sheet=sheet, hand=replace(match.hand, key=""))
