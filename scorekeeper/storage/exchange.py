"""The files of `rummycam export` and `rummycam import`. docs/reference/formats.md describes them."""

import csv
import io
import json
import unicodedata
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from scorekeeper.match.history import MissingMatch, SavedMatch
from scorekeeper.match.match import Match, Result
from scorekeeper.rules.outcomes import Ending
from scorekeeper.storage.codec import BadData, decode_at, encode, parse_json

EXPORT_FORMAT = 4
"""It rises with the stored format's number and the recording's."""

LARGEST_IMPORT_BYTES = 500_000_000
"""It is several thousand matches that were followed turn by turn."""

_FIRST_COLUMNS = ("match", "started", "status", "hand", "player", "dealer", "outcome", "points", "total")
"""Those that a CSV export of any format begins with."""
CSV_COLUMNS = (*_FIRST_COLUMNS, "game", "group")

_NOT_AN_EXPORT = (
    "this is not a rummycam export: only the file from Export JSON in History, "
    "or from rummycam export --json, can be imported"
)

_OPENING_BYTES = 32
"""An export's first brace comes within these, after any byte-order mark and blank lines."""

_BESIDE = ("updated", "totals", "winners", "player_ids", "history")
"""Written beside a match's own fields. Import works `totals` and `winners` out again."""


@dataclass(frozen=True)
class _Packed:
    """A match that has been parsed, compressed until its turn comes. As objects it is ten times its text."""

    data: bytes


@dataclass(frozen=True)
class _Matches:
    """Each is decoded when it is reached, however often they are gone through."""

    items: list[Any]

    def __iter__(self) -> Iterator[SavedMatch]:
        return (_imported(item, f"matches[{number}]") for number, item in enumerate(self.items))


@dataclass(frozen=True)
class _Known:
    name: str
    id: str


def as_json(saved: Iterable[SavedMatch], lacks: Sequence[MissingMatch] = ()) -> str:
    """One match a line, in ASCII, so that no terminal or editor can spoil it."""
    lines = ",\n".join(json.dumps(_exported(item)) for item in saved)
    head = f'"application": "rummycam", "format": {EXPORT_FORMAT}, "lacks": {json.dumps(encode(lacks))}'
    return f'{{{head}, "matches": [\n{lines}\n]}}\n'


def matches_in_json(data: bytes | bytearray) -> Iterable[SavedMatch]:
    """The matches of an export, one by one. A bad file raises `BadData` at once, and a bad match in turn."""
    try:
        file = parse_json(data, _packed)
    except BadData as error:
        text = getattr(error.__cause__, "doc", None)
        if text is not None and not text.strip():
            raise BadData("the file is empty") from None
        if text is not None and text.startswith(",".join(_FIRST_COLUMNS)):
            raise BadData("this is a CSV export, and only a JSON export can be imported") from None
        if b"{" not in data[:_OPENING_BYTES]:
            raise BadData(_NOT_AN_EXPORT) from None
        raise
    if not isinstance(file, dict) or file.get("application") != "rummycam":
        raise BadData(_NOT_AN_EXPORT)
    version = decode_at("format", file.get("format"), int)
    if version > EXPORT_FORMAT:
        raise BadData(f"format {version} comes from a newer rummycam: upgrade to import it")
    if version < 1:
        raise BadData(f"there is no format {version}", "format")
    if not isinstance(file.get("matches"), list):
        raise BadData("expected a list", "matches")
    return _Matches(file["matches"])


def as_csv(saved: Iterable[SavedMatch], lacks: Sequence[MissingMatch] = ()) -> str:
    """A line for each player in each hand, the one still to be played included."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(CSV_COLUMNS)
    for item in saved:
        match = item.match
        writer.writerows((*line, match.game, _inert(match.details.group)) for line in _lines(match))
    blanks = [""] * (len(CSV_COLUMNS) - 3)
    writer.writerows((_inert(missing.id), _inert(missing.started), "missing", *blanks) for missing in lacks)
    return text.getvalue()


def _exported(saved: SavedMatch) -> dict[str, Any]:
    match = saved.match
    ids = [_Known(name, id) for name, id in saved.player_ids.items()]
    beside = (encode(saved.updated), match.totals, match.winners, encode(ids), saved.history)
    return {"id": match.id, **dict(zip(_BESIDE, beside, strict=True)), **encode(match)}


def _packed(value: dict[str, Any]) -> dict[str, Any] | _Packed:
    """Accents are joined to their letters on the way, as names are stored. Some systems save them apart."""
    if "goal" not in value or "id" not in value:
        return value
    text = unicodedata.normalize("NFC", json.dumps(value, ensure_ascii=False, default=repr))
    return _Packed(zlib.compress(text.encode(errors="surrogatepass"), 1))


def _imported(item: Any, where: str) -> SavedMatch:
    if isinstance(item, _Packed):
        item = parse_json(zlib.decompress(item.data))
    if not isinstance(item, dict):
        raise BadData("expected an object", where)
    match = decode_at(where, {name: value for name, value in item.items() if name not in _BESIDE}, Match)
    updated = decode_at(f"{where}.updated", item.get("updated"), datetime)
    history = decode_at(f"{where}.history", item.get("history", []), tuple[str, ...])
    known = decode_at(f"{where}.player_ids", item.get("player_ids", []), tuple[_Known, ...])
    # In format 1 a player's name is their id.
    ids = {name: name for name in match.totals} | {player.name: player.id for player in known}
    return SavedMatch(match, updated, history, ids)


def _lines(match: Match) -> Iterator[tuple[str | int, ...]]:
    head = (match.id, encode(match.date), "finished" if match.finished else "unfinished")
    totals = {name: match.start_of(name) for name in match.totals}
    for name, total in totals.items() if match.result_only else ():
        yield (*head, "", _inert(name), "", "won" if name in match.winners else "lost", total, total)
    for number, row in enumerate(match.sheet, 1):
        result, dealer = row.result, _inert(row.players[row.hand.dealer])
        for name, points in row.scores.items():
            totals[name] += points
            yield (
                *head,
                number,
                _inert(name),
                dealer,
                _outcome(result, name, row.scores),
                points,
                totals[name],
            )
        for buy_in in (each for each in match.buy_ins if each.rows == number and each.player in totals):
            name, points = buy_in.player, buy_in.total - totals[buy_in.player]
            totals[name] += points
            yield (*head, number, _inert(name), "", "bought back", points, totals[name])
    for bonus in match.bonuses:
        totals[bonus.player] += bonus.points
        yield (
            *head,
            len(match.sheet),
            _inert(bonus.player),
            "",
            bonus.name,
            bonus.points,
            totals[bonus.player],
        )
    if not match.finished:
        dealer = _inert(match.players[match.hand.dealer])
        for name in match.players:
            yield (*head, len(match.sheet) + 1, _inert(name), dealer, "playing", "", totals[name])


def _outcome(result: Result, name: str, scores: dict[str, int]) -> str:
    if result.winner is None:
        return "void"
    if result.waiting:
        return "waiting"
    if result.ending is Ending.TIE:
        return Ending.TIE if scores[name] == scores[result.winner] else "lost"
    if name != result.winner:
        return "lost"
    return result.ending or ("rummy" if result.rummy else "won")


def _inert(name: str) -> str:
    """The name such that a spreadsheet takes it for text, even one that splits cells at semicolons."""
    starts = tuple("=+-@\uff1d\uff0b\uff0d\uff20")
    return ";".join(f"'{part}" if part.lstrip(' "').startswith(starts) else part for part in name.split(";"))
