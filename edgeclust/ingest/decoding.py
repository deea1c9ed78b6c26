"""Bytes to plain data. The encoding is told by the first byte."""

import json
import re
from functools import cache
from importlib import import_module
from io import BytesIO
from typing import Any

import msgspec

from edgeclust.ingest import limits, numbers, reasons, senml

# The kinds of payload, as rules name them.
OBJECT = "object"
LIST = "list"
VALUE = "value"
NUMBERS = "numbers"
SENML = "senml"
INFLUX = "influx"

JSON = "JSON"
TEXT = "text"
PADDING = " \t\r\n\0\ufeff"
PAIR = re.compile(r"([A-Za-z_][\w.]{0,99}) ?= ?([^\s,;&=]{1,48})(?:[\s,;&]+|$)")
FLOAT_SIZES = {0xCA: 5, 0xCB: 9, 0xF9: 3, 0xFA: 5, 0xFB: 9}  # a lone float of MessagePack or CBOR
NOT_FINITE = re.compile(r"(?<=[:,\[]) ?[-+]?(?:nan|inf|infinity|ovf)(?=\s?[,\]}])", re.IGNORECASE)
CBOR_MARK = b"\xd9\xd9\xf7"
# Huge numbers, regular expressions and MIME, which are costly to decode.
UNREAD_CBOR_TAGS = dict.fromkeys((2, 3, 4, 5, 30, 35, 36), lambda *_: None)
BROKEN = (ValueError, TypeError, OverflowError, msgspec.DecodeError)

decode_json = msgspec.json.Decoder().decode
_library = cache(import_module)  # loaded on first use, since most sites never need them
decode_msgpack = msgspec.msgpack.Decoder().decode


class Decoder:
    """After `decode`, `kind` and `encoding` tell what the payload was."""

    def __init__(self) -> None:
        self.kind = OBJECT
        self.encoding = JSON

    def decode(self, payload: bytes, wall: float) -> Any:
        """An object, a list of objects, a list of numbers, or one value. The payload is not empty."""
        first = payload[0]
        try:
            if first == 0x7B or first == 0x5B:  # { or [
                self.encoding = JSON
                try:
                    tree = decode_json(payload)
                except BROKEN:
                    return self._text(payload, wall)
                return self._classify(tree, wall)
            if first >= 0x80 and (
                first < 0xC0
                or first == 0xD9
                or 0xDC <= first <= 0xDF
                or FLOAT_SIZES.get(first) == len(payload)
            ):
                return self._classify(self._binary(payload, first), wall)
            return self._text(payload, wall)
        except RecursionError:
            raise reasons.Skip(reasons.TOO_DEEP) from None
        except BROKEN:
            raise reasons.Skip(reasons.UNREADABLE) from None

    def _classify(self, tree: Any, wall: float) -> Any:
        if type(tree) is dict:
            self.kind = OBJECT
        elif type(tree) is float:
            self.kind = VALUE
        elif type(tree) is not list or not tree:
            raise reasons.Skip(reasons.NO_VALUES)
        elif type(tree[0]) is not dict:
            self.kind = NUMBERS
        elif senml.is_senml(tree[0]):
            self.kind = SENML
            return senml.resolve(tree, wall)
        else:
            self.kind = LIST
        return tree

    def _binary(self, payload: bytes, first: int) -> Any:
        """Only maps, arrays and floats, since nearly any byte is some lone value in both encodings."""
        if first < 0xA0 or (
            0xCA <= first <= 0xDF and first != 0xD9
        ):  # from 0x80 to 0x9F are CBOR's arrays too
            self.encoding = "MessagePack"
            try:
                tree = decode_msgpack(payload)
                if type(tree) is not dict or set(map(type, tree)) <= {str}:
                    return tree
            except BROKEN:
                pass
        self.encoding = "CBOR"
        return _cbor(payload)

    def _text(self, payload: bytes, wall: float) -> Any:
        self.encoding = TEXT
        self.kind = VALUE
        if 0x2B <= payload[0] <= 0x39:  # a sign, a point or a digit, so there is nothing to strip
            found = self._numbers(payload)
            if found is not None:
                return found
        text = payload.decode("utf-8", "replace").strip(PADDING)
        if not text:
            raise reasons.Skip(reasons.EMPTY)
        if text[0] in "{[":
            self.encoding = JSON
            return self._classify(_lenient_json(text), wall)
        if "\ufffd" in text:
            raise reasons.Skip(reasons.UNREADABLE)
        if "=" in text:
            return self._assignments(text)
        return self._numbers(text.strip('"').encode())

    def _numbers(self, text: bytes) -> Any:
        """One number, a row of them, or None."""
        value = numbers.number(text)
        if value == value:
            return value
        row = numbers.row(text)
        if row is not None:
            self.kind = NUMBERS
        return row

    def _assignments(self, text: str) -> Any:
        pairs = _pairs(text)
        if pairs:
            self.kind = OBJECT
            return pairs
        points = _influx(text) if " " in text else None
        if not points:
            raise reasons.Skip(reasons.NO_VALUES)
        self.kind = INFLUX
        return points


def _lenient_json(text: str) -> Any:
    """Firmware prints NaN, 1e999 and raw control characters. They must cost only their own field."""
    return json.loads(NOT_FINITE.sub("null", text), strict=False)


def _pairs(text: str) -> dict[str, str] | None:
    """Such as `t=21.5, h=40`, with nothing else in the text."""
    pairs = {}
    at = 0
    for _ in range(limits.MAX_NEW_KEYS):
        pair = PAIR.match(text, at)
        if pair is None:
            break
        pairs[pair[1]], at = pair[2], pair.end()
    return pairs if at == len(text) else None


def _influx(text: str) -> list[dict[str, Any]]:
    """The lines that are line protocol; a broken one drops only itself."""
    parser = _library("line_protocol_parser")
    lines = text.split("\n", limits.MAX_RECORDS)
    if len(lines) > limits.MAX_RECORDS:
        raise reasons.Skip(reasons.TOO_LARGE)
    points = []
    for line in lines:
        if line.count(",") > 2 * limits.MAX_FEATURES:
            raise reasons.Skip(reasons.TOO_MANY_FEATURES)
        try:
            point = parser.parse_line(line.strip())
        except (parser.LineFormatError, ValueError):
            continue
        if point:
            if len(point["tags"]) > 1:
                point["tags"] = dict(sorted(point["tags"].items()))
            fields = reversed(point["fields"].items())  # the library gives them last first
            point["fields"] = {key: item for key, item in fields if type(item) is not str or item.isalpha()}
            points.append(point)
    return points


def _cbor(payload: bytes) -> Any:
    cbor2 = _library("cbor2")
    stream = BytesIO(payload)
    stream.seek(3 * payload.startswith(CBOR_MARK))  # under any tag, the library gives read-only types
    try:
        tree = cbor2.load(
            stream, semantic_decoders=UNREAD_CBOR_TAGS, value_sharing=False, max_depth=4 * limits.MAX_DEPTH
        )
    except cbor2.CBORError:
        raise reasons.Skip(reasons.UNREADABLE) from None
    if stream.tell() != len(payload):  # it only began like CBOR
        raise reasons.Skip(reasons.UNREADABLE)
    return tree
