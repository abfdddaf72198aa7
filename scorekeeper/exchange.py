"""The files that `rummycam export` writes and `rummycam import` reads. docs/data.md describes them."""

import csv
import io
import json
import unicodedata
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any

from scorekeeper.codec import BadData, decode_at, encode, parse_json
from scorekeeper.history import Saved
from scorekeeper.match import Match

EXPORT_FORMAT = 1
LARGEST_IMPORT_BYTES = 500_000_000

CSV_COLUMNS = ("match", "started", "status", "hand", "player", "dealer", "outcome", "points", "total")

_DERIVED = ("updated", "totals", "winners")
"""Written beside a match's own fields. Import reads `updated`, and works the others out again."""


def as_json(saved: Iterable[Saved]) -> str:
    """One match a line, in ASCII, so that no terminal or editor can spoil it."""
    lines = ",\n".join(json.dumps(_exported(item)) for item in saved)
    return f'{{"application": "rummycam", "format": {EXPORT_FORMAT}, "matches": [\n{lines}\n]}}\n'


def from_json(data: bytes) -> list[Saved]:
    """The matches in an exported file, in UTF-8, UTF-16 or UTF-32. Raises `BadData`, saying where."""
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        raise BadData("not UTF-8 or UTF-16 text", f"byte {error.start}") from None
    if not text.strip():
        raise BadData("the file is empty")
    if text.startswith(",".join(CSV_COLUMNS)):
        raise BadData("this is a CSV export, and only a JSON export can be imported")
    file = parse_json(text)
    if not isinstance(file, dict) or file.get("application") != "rummycam":
        raise BadData("this is not a rummycam export")
    version = decode_at("format", file.get("format"), int)
    if version > EXPORT_FORMAT:
        raise BadData(f"format {version} comes from a newer rummycam: upgrade to import it")
    if version < 1:
        raise BadData(f"there is no format {version}", "format")
    if not isinstance(file.get("matches"), list):
        raise BadData("expected a list", "matches")
    return [_imported(item, f"matches[{number}]") for number, item in enumerate(file["matches"])]


def as_csv(saved: Iterable[Saved]) -> str:
    """A line for each player in each hand, the one still to be played included."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(CSV_COLUMNS)
    for item in saved:
        writer.writerows(_lines(item.match))
    return text.getvalue()


def _exported(saved: Saved) -> dict[str, Any]:
    derived = (encode(saved.updated), saved.match.totals, saved.match.winners)
    return {"id": saved.match.id, **dict(zip(_DERIVED, derived, strict=True)), **encode(saved.match)}


def _imported(item: Any, where: str) -> Saved:
    if not isinstance(item, dict):
        raise BadData("expected an object", where)
    own = {name: value for name, value in item.items() if name not in _DERIVED}
    match = decode_at(where, _composed(own), Match)
    return Saved(match, decode_at(f"{where}.updated", item.get("updated"), datetime))


def _composed(value: Any) -> Any:
    """With accents joined to their letters, as names are stored. Some systems save them apart."""
    if isinstance(value, dict):
        return {name: _composed(each) for name, each in value.items()}
    if isinstance(value, list):
        return [_composed(each) for each in value]
    return unicodedata.normalize("NFC", value) if isinstance(value, str) else value


def _lines(match: Match) -> Iterator[tuple[str | int, ...]]:
    head = (match.id, encode(match.started), "finished" if match.finished else "unfinished")
    totals = dict.fromkeys(match.totals, 0)
    for number, row in enumerate(match.sheet, 1):
        result, dealer = row.result, _inert(row.players[row.hand.dealer])
        for name in row.players:
            won = name == result.winner
            outcome = ("rummy" if result.rummy else "won") if won else "lost" if result.winner else "void"
            totals[name] += result.points * won
            yield (*head, number, _inert(name), dealer, outcome, result.points * won, totals[name])
    if not match.finished:
        dealer = _inert(match.players[match.hand.dealer])
        for name in match.players:
            yield (*head, len(match.sheet) + 1, _inert(name), dealer, "playing", "", totals[name])


def _inert(name: str) -> str:
    """The name such that a spreadsheet takes it for text, even one that splits cells at semicolons."""
    starts = tuple("=+-@\uff1d\uff0b\uff0d\uff20")
    return ";".join(f"'{part}" if part.lstrip(' "').startswith(starts) else part for part in name.split(";"))
