"""Settings from layers of plain tables: merged, validated, and refused by name."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from typing import Any

import msgspec
from msgspec import inspect

from edgeclust.errors import UsageError
from edgeclust.settings.schema import Settings
from edgeclust.settings.spelling import suggestion

Table = dict[str, Any]


def build(*layers: Mapping[str, Any]) -> Settings:
    """Later layers win. Tables merge key by key; anything else, lists too, is replaced whole."""
    merged: Table = {}
    for layer in layers:
        merged = merge(merged, layer)
    try:
        return msgspec.convert(_checked(merged, inspect.type_info(Settings), ""), Settings)
    except msgspec.ValidationError as error:
        problem, _, path = str(error).partition(" - at `$.")
        raise UsageError(f"{path.rstrip('`')}: {problem}" if path else problem) from None


def merge(base: Mapping[str, Any], over: Mapping[str, Any]) -> Table:
    merged = dict(base)
    for key, value in over.items():
        below = merged.get(key)
        merged[key] = merge(below, value) if isinstance(below, dict) and isinstance(value, dict) else value
    return merged


def as_table(settings: Settings) -> Table:
    """The settings as plain data that `build` takes back. Secrets live in files, so it holds none."""
    table: Table = _without_none(msgspec.json.decode(msgspec.json.encode(settings)))
    return table


def parse_toml(text: str, source: str) -> Table:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{source} is not valid TOML: {error}") from None


def parse_assignment(assignment: str) -> Table:
    """`a.b=1` as `{"a": {"b": 1}}`. The value is TOML, or else a bare word."""
    key, equals, text = assignment.partition("=")
    if not equals:
        raise UsageError(f"--set takes key=value, not {assignment!r}")
    try:
        value = tomllib.loads(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:
        value = text.strip()
    return nested(key.strip(), value)


def nested(dotted_key: str, value: object) -> Table:
    first, _, rest = dotted_key.partition(".")
    return {first: nested(rest, value) if rest else value}


def _checked(value: Any, expected: inspect.Type, path: str) -> Any:
    """Refuses unknown keys and words with a suggestion, which msgspec alone would not give."""
    match expected, value:
        case inspect.Metadata(type=inner), _:
            return _checked(value, inner, path)
        case inspect.UnionType(types=(inner, inspect.NoneType())), _ if value is not None:
            return _checked(value, inner, path)
        case inspect.StructType(fields=fields), dict():
            types = {field.encode_name: field.type for field in fields}
            prefix = f"{path}." if path else ""
            for key in value.keys() - types.keys():
                raise UsageError(_unknown(prefix, key, types))
            return {key: _checked(item, types[key], prefix + key) for key, item in value.items()}
        case inspect.VarTupleType(item_type=item_type), list() | tuple():
            return [_checked(item, item_type, f"{path}[{index}]") for index, item in enumerate(value)]
        case inspect.VarTupleType(item_type=item_type), str():
            return [_checked(value, item_type, path)]
        case inspect.LiteralType(values=words), str() | int() if str(value) not in words:
            hint = suggestion(str(value), map(str, words))
            raise UsageError(f"{path}: {value!r:.100} is not one of {', '.join(map(str, words))}{hint}")
        case inspect.LiteralType() | inspect.StrType(), int() if not isinstance(value, bool):
            return str(value)  # `protocol = 5`, `node = 12`
    return value


def _unknown(prefix: str, key: str, siblings: Mapping[str, inspect.Type]) -> str:
    everywhere = list(_dotted_keys(inspect.type_info(Settings), ""))
    misplaced = [other for other in everywhere if other.endswith(f".{key}")]
    hint = suggestion(key, siblings)
    if hint:
        hint = hint.replace("'", f"'{prefix}", 1)
    elif misplaced:
        hint = f"; did you mean {misplaced[0]!r}?"
    else:
        hint = suggestion(re.sub(r"\[\d+]", "", prefix) + key, everywhere)
    return f"{prefix + key!r:.100} is not a setting{hint}"


def _dotted_keys(expected: inspect.Type, prefix: str) -> Iterator[str]:
    if isinstance(expected, inspect.StructType):
        for field in expected.fields:
            yield prefix + field.encode_name
            yield from _dotted_keys(field.type, f"{prefix}{field.encode_name}.")


def _without_none(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_none(item) for key, item in value.items() if item is not None}
    return [_without_none(item) for item in value] if isinstance(value, list) else value
