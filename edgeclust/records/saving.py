"""Moves an object's attributes to and from the record that lists them."""

from typing import TypeVar

from msgspec import Struct, convert, structs

Saved = TypeVar("Saved", bound=Struct)


def snapshot(source: object, kind: type[Saved]) -> Saved:
    return convert(source, kind, from_attributes=True)


def fill(target: object, saved: Struct) -> None:
    for name, value in zip(saved.__struct_fields__, structs.astuple(saved), strict=True):
        setattr(target, name, value)
