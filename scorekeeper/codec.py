"""Frozen dataclasses to JSON values and back, checking every value against its type.

Field names, and class names in snake case under "type", are the stored format: renaming one makes a
new format. Only a member of a union carries its "type".
"""

import json
import math
import re
from dataclasses import MISSING, fields, is_dataclass
from datetime import UTC, datetime
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Any, get_args, get_origin, get_type_hints

from scorekeeper.cards import DECK, Card, parse_card
from scorekeeper.refusal import Refusal

DEEPEST_JSON = 32
LONGEST_TEXT = 10_000
LARGEST_NUMBER = 2**53

_UNSTORED = {"camera_memory"}
_CARDS = {str(card): card for card in DECK}
_KINDS = {bool: "true or false", int: "a whole number", float: "a number", list: "a list", dict: "an object"}
_SURROGATE = re.compile("[\ud800-\udfff]")


class BadData(Refusal):
    """Data of the wrong shape. `where` is a path such as matches[2].players[0]."""

    def __init__(self, problem: str, where: str = "") -> None:
        super().__init__(f"{where.lstrip('.')}: {problem}" if where else problem)
        self.problem, self.where = problem, where


def parse_json(text: str) -> Any:
    """Like `json.loads`, with a bound on nesting and errors that say where."""
    too_deep = BadData(f"the JSON is nested more than {DEEPEST_JSON} deep")
    try:
        value = json.loads(text)
    except json.JSONDecodeError as error:
        cut_off = error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated")
        why = "cut off, or a quote or bracket is left open" if cut_off else error.msg.removesuffix(" at")
        raise BadData(f"not JSON ({why})", f"line {error.lineno}, column {error.colno}") from None
    except RecursionError:
        raise too_deep from None
    except ValueError:
        raise BadData("the JSON holds a number that is too long") from None
    level = [value]
    for _ in range(DEEPEST_JSON + 1):
        nests = [item for item in level if isinstance(item, list | dict)]
        if not nests:
            return value
        level = [item for nest in nests for item in (nest.values() if isinstance(nest, dict) else nest)]
    raise too_deep


def encode(value: Any, kind: Any = None) -> Any:
    """Plain JSON values. `kind` is the declared type, needed when that is a union."""
    if isinstance(value, Card | Enum):
        return str(value)
    if isinstance(value, datetime):
        return value.astimezone(UTC).isoformat()
    if isinstance(value, tuple | list):
        kinds = get_args(kind)
        return [encode(item, kinds[0] if Ellipsis in kinds else None) for item in value]
    if is_dataclass(value):
        own: type = type(value)
        tag = {"type": _tag(own)} if len(_members(kind)) > 1 else {}
        return tag | {name: encode(getattr(value, name), hint) for name, hint, _ in _fields(own)}
    return value


def decode(data: Any, kind: Any) -> Any:
    """The value of type `kind` that `data` stands for. Raises `BadData`."""
    if isinstance(kind, UnionType):
        return None if data is None and NoneType in get_args(kind) else _decode_member(data, _members(kind))
    if get_origin(kind) is tuple:
        items, kinds = _expect(data, list), get_args(kind)
        if Ellipsis in kinds:
            kinds = kinds[:1] * len(items)
        if len(items) != len(kinds):
            raise BadData(f"expected a list of {len(kinds)}")
        return tuple(decode_at(f"[{i}]", item, kinds[i]) for i, item in enumerate(items))
    if kind in (bool, int, float, str):
        return _decode_plain(data, kind)
    try:
        if kind is Card:
            return _CARDS.get(_decode_plain(data, str)) or parse_card(data)
        if kind is datetime:
            return _decode_time(data)
        if issubclass(kind, Enum):
            return kind(_one_of(data, [member.value for member in kind]))
        return _decode_fields(_expect(data, dict), kind)
    except BadData:
        raise
    except ValueError as error:
        raise BadData(str(error)) from None


def decode_at(where: str, data: Any, kind: Any) -> Any:
    """`decode`, with `where` put in front of the path of any error."""
    try:
        return decode(data, kind)
    except BadData as error:
        raise BadData(error.problem, where + error.where) from None


def _decode_member(data: Any, members: tuple[Any, ...]) -> Any:
    if len(members) == 1:
        return decode(data, members[0])
    by_tag = {_tag(member): member for member in members}
    tag = _one_of(_expect(data, dict).get("type"), list(by_tag), ".type")
    return decode({name: value for name, value in data.items() if name != "type"}, by_tag[tag])


def _decode_fields(data: dict[str, Any], kind: Any) -> Any:
    values = {}
    for name, hint, required in _fields(kind):
        if name in data:
            values[name] = decode_at(f".{name}", data[name], hint)
        elif required:
            raise BadData(f"{name!r} is missing")
    if unknown := data.keys() - values.keys():
        raise BadData(f"{min(unknown)[:40]!a} is not a known field")
    return kind(**values)


def _decode_plain(data: Any, kind: type) -> Any:
    if kind is float and type(data) is int:
        return float(_decode_plain(data, int))
    _expect(data, kind)
    if (kind is int and abs(data) > LARGEST_NUMBER) or (kind is float and not math.isfinite(data)):
        raise BadData("the number is too large")
    if kind is str and len(data) > LONGEST_TEXT:
        raise BadData(f"the text is longer than {LONGEST_TEXT:,} characters")
    if kind is str and _SURROGATE.search(data):
        raise BadData("the text is not valid Unicode")
    return data


def _decode_time(data: Any) -> datetime:
    bad = BadData("expected a time with its zone, like 2026-01-31T20:15:00+00:00")
    try:
        time = datetime.fromisoformat(_expect(data, str))
    except ValueError:
        raise bad from None
    if time.tzinfo is None or time.year not in range(1900, 9000):
        raise bad
    return time.astimezone(UTC)


def _expect(data: Any, kind: type) -> Any:
    if type(data) is not kind:
        raise BadData(f"expected {_KINDS.get(kind, 'text')}")
    return data


def _one_of(data: Any, choices: list[str], where: str = "") -> str:
    if data not in choices:
        raise BadData(f"expected one of: {', '.join(choices)}", where)
    return str(data)


def _members(kind: Any) -> tuple[Any, ...]:
    return tuple(m for m in get_args(kind) if m is not NoneType) if isinstance(kind, UnionType) else ()


@cache
def _tag(kind: type) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", kind.__name__).lower()


@cache
def _fields(kind: type) -> tuple[tuple[str, Any, bool], ...]:
    """Each stored field's name and type, and whether it has no default."""
    hints = get_type_hints(kind)
    return tuple(
        (field.name, hints[field.name], field.default is MISSING)
        for field in fields(kind)
        if field.name not in _UNSTORED
    )
