"""Frozen dataclasses to JSON values and back, checking every value against its type.

Field names, and class names in snake case under "type", are the stored format: renaming one makes a
new format, while a new field with a default does not. Only a member of a union carries its "type".
cattrs does the walking. What is here is what it has to be told: cards, times, tags and limits.
"""

import json
import math
import re
from collections.abc import Callable, Sequence
from dataclasses import fields
from datetime import UTC, datetime
from enum import Enum
from functools import cache
from itertools import takewhile
from types import NoneType, UnionType
from typing import Any, get_args, get_origin

from cattrs import BaseValidationError, ClassValidationError, Converter, ForbiddenExtraKeysError, override
from cattrs.cols import list_structure_factory
from cattrs.gen import make_dict_structure_fn, make_dict_unstructure_fn

from scorekeeper.match.changes import Agreed, Amended, BoughtBack, Corrected, Seated
from scorekeeper.match.hand import Entry, Hand
from scorekeeper.match.match import BuyIn, Match, Result
from scorekeeper.rules.cards import Card, CardOrRank, parse_card
from scorekeeper.rules.contracts import Contract
from scorekeeper.rules.count import Counted, CountedCard, SeenInPhoto, Shot
from scorekeeper.rules.events import LayOff, Turn
from scorekeeper.rules.games import GAMES
from scorekeeper.rules.house_rules import USUAL, GameName, HouseRules
from scorekeeper.rules.photos import PhotoCard
from scorekeeper.rules.refusal import Refusal
from scorekeeper.storage.stored_count import StoredCount

DEEPEST_JSON = 32
"""An export nests about half as deep. Far deeper data would overflow the stack."""

LONGEST_TEXT = 10_000
"""In characters. The longest real text is a note or a warning, of a few hundred."""

LARGEST_NUMBER = 2**53

_KINDS = {bool: "true or false", int: "a whole number", float: "a number", list: "a list", dict: "an object"}
_SURROGATE = re.compile("[\ud800-\udfff]")

_FIRST_RULES = tuple(takewhile(lambda name: name != "game", (field.name for field in fields(HouseRules))))
"""Those of format 1, which are always written."""
_SELDOM_SET: dict[Any, Sequence[str]] = {
    Hand: ("doubts", "reopened", "photos", "dealer_is_a_guess"),
    Entry: ("unruled",),
    Amended: ("photos", "dealer"),
    Seated: ("dealer_is_a_guess",),
    Turn: ("swaps", "unordered", "knocks"),
    LayOff: ("stands_for",),
    StoredCount: ("owners", "tabled", "items", "set_aside", "marks"),
    CountedCard: [field.name for field in fields(CountedCard)][1:],
    SeenInPhoto: ("likely", "letter"),
    Shot: ("mirrored", "distant"),
    PhotoCard: ("likely",),
    Result: ("ending", "waiting"),
    BuyIn: ("out_at",),
    Match: ("buy_ins", "lapsed_buy_ins", "nobody_is_out", "details", "result_only"),
}
_WHEN_ABSENT: dict[Any, dict[str, Any]] = {kind: {"format": 3} for kind in (Agreed, BoughtBack, Corrected)}

_Hook = Callable[[Any, Any], Any]


class BadData(Refusal):
    """Data of the wrong shape. `where` is a path such as matches[2].players[0]."""

    def __init__(self, problem: str, where: str = "") -> None:
        super().__init__(f"{where.lstrip('.')}: {problem}" if where else problem)
        self.problem, self.where = problem, where


class BrokenRule(BadData):
    """Data of the right shape that is refused, in words that a player can follow without the path."""


def parse_json(
    text: str | bytes | bytearray, object_hook: Callable[[dict[str, Any]], Any] | None = None
) -> Any:
    """`json.loads`, with a bound on nesting and errors that say where."""
    too_deep = BadData(f"the JSON is nested more than {DEEPEST_JSON} deep")
    try:
        value = json.loads(text, object_hook=object_hook)
    except json.JSONDecodeError as error:
        cut_off = error.pos >= len(error.doc.rstrip()) or error.msg.startswith("Unterminated")
        why = "cut off, or a quote or bracket is left open" if cut_off else error.msg.removesuffix(" at")
        raise BadData(f"not JSON ({why})", f"line {error.lineno}, column {error.colno}") from error
    except UnicodeDecodeError as error:
        raise BadData("not UTF-8 or UTF-16 text", f"byte {error.start}") from None
    except RecursionError:
        raise too_deep from None
    except ValueError:
        raise BadData("the JSON holds a number that is too long") from None
    openings = text.count("[") + text.count("{") if isinstance(text, str) else sum(map(text.count, b"[{"))
    level = [value] if openings > DEEPEST_JSON else []  # most stored changes are too short to be deep
    for _ in range(DEEPEST_JSON + 1):
        nests = [item for item in level if isinstance(item, list | dict)]
        if not nests:
            return value
        level = [item for nest in nests for item in (nest.values() if isinstance(nest, dict) else nest)]
    raise too_deep


def encode(value: Any, kind: Any = None) -> Any:
    """Turn a value into plain JSON values. `kind` is its declared type, which a union needs."""
    return _converter.unstructure(value, kind)


def every_rule(rules: HouseRules) -> dict[str, Any]:
    """`encode` leaves out most of the rules that are as usual."""
    values = ((field.name, getattr(rules, field.name)) for field in fields(rules))
    plain = {name: str(value) if isinstance(value, Enum) else value for name, value in values}
    return plain | {"contracts": encode(rules.contracts, tuple[Contract, ...])}


def decode(data: Any, kind: Any) -> Any:
    """The value of type `kind` that `data` stands for. Raises `BadData`."""
    return decode_at("", data, kind)


def decode_at(where: str, data: Any, kind: Any) -> Any:
    """Decode as `decode` does, and put `where` in front of the path of any error."""
    try:
        return _converter.structure(data, kind)
    except (BaseValidationError, ValueError) as error:
        raise _first_fault(error, where) from None


def _first_fault(error: BaseException, where: str) -> BadData:
    """cattrs gives a tree of all the faults, each with a note of its field or place in a list."""
    while isinstance(error, BaseValidationError):
        in_object, error = isinstance(error, ClassValidationError), error.exceptions[0]
        for note in getattr(error, "__notes__", ()):
            if isinstance(error, KeyError):
                return BadData(f"{note.name!r} is missing", where)
            where += f".{note.name}" if in_object else f"[{note.index}]"
    if isinstance(error, ForbiddenExtraKeysError):
        return BadData(f"{min(error.extra_fields)[:40]!a} is not a known field", where)
    if isinstance(error, BadData):
        return BadData(error.problem, where + error.where)
    return (BrokenRule if isinstance(error, Refusal) else BadData)(str(error), where)


def _expect(data: Any, kind: type) -> Any:
    if type(data) is not kind:
        raise BadData(f"expected {_KINDS.get(kind, 'text')}")
    return data


def _one_of(data: Any, choices: list[str], where: str = "") -> str:
    if data not in choices:
        raise BadData(f"expected one of: {', '.join(choices)}", where)
    return str(data)


def _plain(data: Any, kind: type) -> Any:
    """cattrs itself would take "5" or true for a number."""
    if kind is float and type(data) is int:
        return float(_plain(data, int))
    _expect(data, kind)
    if (kind is int and abs(data) > LARGEST_NUMBER) or (kind is float and not math.isfinite(data)):
        raise BadData("the number is too large")
    if kind is str and len(data) > LONGEST_TEXT:
        raise BadData(f"the text is longer than {LONGEST_TEXT:,} characters")
    if kind is str and _SURROGATE.search(data):
        raise BadData("the text is not valid Unicode")
    return data


def _time(data: Any, _: type) -> datetime:
    bad = BadData("expected a time with its zone, like 2026-01-31T20:15:00+00:00")
    try:
        time = datetime.fromisoformat(_expect(data, str))
    except ValueError:
        raise bad from None
    if time.tzinfo is None or time.year not in range(1900, 9000):
        raise bad
    return time.astimezone(UTC)


def _object_reader(kind: Any) -> _Hook:
    read = make_dict_structure_fn(kind, _converter, **_unstored(kind))
    absent = _WHEN_ABSENT.get(kind, {})
    return lambda data, _: read(absent | _expect(data, dict), kind)


def _unstored(kind: Any) -> dict[str, Any]:
    """The camera's memory is kept apart, and fields that are seldom set are written only if they are."""
    seldom = {name: override(omit_if_default=True) for name in _SELDOM_SET.get(kind, ())}
    return seldom | {"camera_memory": override(omit=True)} if kind is Hand else seldom


def _read_rules(data: Any, _: Any) -> Any:
    """A rule that is not given is the usual one of its game."""
    game = GameName(_one_of(_expect(data, dict).get("game", USUAL.game), [*GAMES], ".game"))
    return _rules_reader()(_unwritten_rules(game, data.get("oklahoma") is True) | data, HouseRules)


@cache
def _rules_reader() -> _Hook:
    return _object_reader(HouseRules)


@cache
def _unwritten_rules(game: GameName, oklahoma: bool) -> dict[str, Any]:
    """Oklahoma was stored before it had `ace_up_needs_gin`, and was played without."""
    return every_rule(GAMES[game].usual) | {"ace_up_needs_gin": not oklahoma}


def _write_rules(rules: HouseRules) -> dict[str, Any]:
    usual = _unwritten_rules(rules.game, rules.oklahoma) | {"game": USUAL.game}
    return {
        name: value
        for name, value in every_rule(rules).items()
        if name in _FIRST_RULES or value != usual[name]
    }


def _is_list(kind: Any) -> bool:
    return (get_origin(kind) or kind) in (tuple, list)


def _list_reader(kind: Any) -> _Hook:
    """The items of a tuple of fixed length are all of one type too."""
    kinds = get_args(kind)
    read, is_fixed = list_structure_factory(kind, _converter), Ellipsis not in kinds

    def read_list(data: Any, _: Any) -> tuple[Any, ...]:
        if len(_expect(data, list)) != len(kinds) and is_fixed:
            raise BadData(f"expected a list of {len(kinds)}")
        return tuple(read(data, kind)) if data else ()

    return read_list


def _list_writer(kind: Any) -> Callable[[Any], list[Any]]:
    write = _converter.get_unstructure_hook(get_args(kind)[0]) if get_args(kind) else encode
    return lambda items: list(map(write, items))


def _tags(union: Any) -> dict[type, str]:
    members = (member for member in get_args(union) if member is not NoneType)
    return {member: re.sub(r"(?<!^)(?=[A-Z])", "_", member.__name__).lower() for member in members}


def _is_tagged(kind: Any) -> bool:
    return isinstance(kind, UnionType) and len(set(get_args(kind)) - {NoneType}) > 1


def _member_reader(union: Any) -> _Hook:
    members = {tag: member for member, tag in _tags(union).items()}
    tags = list(members)

    def read_member(data: Any, _: Any) -> Any:
        if data is None and NoneType in get_args(union):
            return None
        given = dict(_expect(data, dict))
        return _converter.structure(given, members[_one_of(given.pop("type", None), tags, ".type")])

    return read_member


def _member_writer(union: Any) -> Callable[[Any], Any]:
    tags = _tags(union)
    return lambda value: value and {"type": tags[type(value)], **encode(value)}


def _teach(converter: Converter) -> None:
    reads, writes = converter.register_structure_hook_factory, converter.register_unstructure_hook_factory
    reads(lambda kind: hasattr(kind, "__dataclass_fields__"), _object_reader)
    writes(
        lambda kind: kind in _SELDOM_SET,
        lambda kind: make_dict_unstructure_fn(kind, converter, **_unstored(kind)),
    )
    reads(_is_list, _list_reader)
    writes(_is_list, _list_writer)
    reads(_is_tagged, _member_reader)
    writes(_is_tagged, _member_writer)
    for plain in (bool, int, float):
        converter.register_structure_hook(plain, _plain)
    converter.register_structure_hook(str, _read_text)
    converter.register_structure_hook(Card, lambda data, _: parse_card(_plain(data, str)))
    converter.register_structure_hook_func(
        lambda kind: kind == CardOrRank, lambda data, _: parse_card(_plain(data, str), ranks_alone=True)
    )
    converter.register_structure_hook(
        Counted, lambda data, _: converter.structure(data, StoredCount).counted()
    )
    converter.register_unstructure_hook(Counted, lambda count: encode(StoredCount.of(count)))
    converter.register_structure_hook(datetime, _time)
    converter.register_structure_hook(HouseRules, _read_rules)
    converter.register_unstructure_hook(HouseRules, _write_rules)
    converter.register_unstructure_hook(Card, str)
    converter.register_unstructure_hook(Enum, str)
    converter.register_unstructure_hook(datetime, lambda time: time.astimezone(UTC).isoformat())


def _read_text(data: Any, kind: Any) -> Any:
    """The enums are all of text, so they come here too."""
    return _plain(data, str) if kind is str else kind(_one_of(data, _values_of(kind)))


@cache
def _values_of(kind: type[Enum]) -> list[str]:
    return [member.value for member in kind]


_converter = Converter(forbid_extra_keys=True)
_teach(_converter)
