"""Every setting with its description and default, as a commented TOML file."""

import textwrap
from collections.abc import Iterator
from typing import Any

import msgspec
import tomli_w
from msgspec import inspect

from edgeclust.settings.schema import Settings

WIDTH = 100
HEADER = """\
## Settings of edgeclust. Each is shown at its default: take off the # to change one.
## `edgeclust check --config FILE` validates a file, and `edgeclust check --example` prints this one.
"""


def example() -> str:
    root = inspect.type_info(Settings)
    assert isinstance(root, inspect.StructType)
    return HEADER + "\n".join(_section(root, Settings(), "")) + "\n"


def _section(section: inspect.StructType, defaults: object, prefix: str) -> Iterator[str]:
    tables: list[str] = []
    for field in section.fields:
        kind, description = _described(field.type)
        default = getattr(defaults, field.name, field.default)
        name = prefix + field.encode_name
        if isinstance(kind, inspect.StructType):
            tables += ["", "", *_comment(_first_paragraph(kind.cls)), f"[{name}]"]
            tables += _section(kind, default, f"{name}.")
        elif isinstance(kind, inspect.VarTupleType) and isinstance(kind.item_type, inspect.StructType):
            about = description or _first_paragraph(kind.item_type.cls)
            tables += ["", "", *_comment(f"{about} Repeat the block for each; there is none by default.")]
            tables += [f"# [[{name}]]", *_section(kind.item_type, None, f"{name}.")]
        else:
            yield from ["", *_comment(description + _choices(kind)), _assignment(field, default)]
    yield from tables


def _described(kind: inspect.Type) -> tuple[inspect.Type, str]:
    match kind:
        case inspect.Metadata(type=inner, extra_json_schema=extra):
            return _described(inner)[0], str((extra or {}).get("description", ""))
        case inspect.UnionType(types=(inner, inspect.NoneType())):
            return _described(inner)
    return kind, ""


def _choices(kind: inspect.Type) -> str:
    return f" One of: {', '.join(map(str, kind.values))}." if isinstance(kind, inspect.LiteralType) else ""


def _assignment(field: inspect.Field, default: Any) -> str:
    if field.default_factory is not msgspec.NODEFAULT and default is msgspec.NODEFAULT:
        default = field.default_factory()
    if default is None or default is msgspec.NODEFAULT:
        return f"## {field.encode_name} = ({'required' if field.required else 'not set'})"
    if default == {}:
        return f"# {field.encode_name} = {{}}"
    lines = tomli_w.dumps({field.encode_name: msgspec.to_builtins(default)}, indent=0)
    return "# " + lines.replace(",\n]", "]").replace(",\n", ", ").replace("\n", "")


def _first_paragraph(section: type) -> str:
    return " ".join((section.__doc__ or "").split("\n\n")[0].split())


def _comment(text: str) -> list[str]:
    return textwrap.wrap(text, WIDTH, initial_indent="## ", subsequent_indent="## ")
