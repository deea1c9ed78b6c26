"""JSON that may be anything, for callers with no use for the reason that it is not what they want."""

from typing import TypeVar

import msgspec

Record = TypeVar("Record")


def decode_or_none(payload: bytes, kind: type[Record]) -> Record | None:
    try:
        return msgspec.json.decode(payload, type=kind)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return None
