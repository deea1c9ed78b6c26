"""Captures: our own JSON Lines, and what `mosquitto_sub` prints with `-F %j`, `-F %J` or `-v`."""

import logging
import re
from base64 import b64decode, b64encode
from collections.abc import Iterator
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

import msgspec

from edgeclust.errors import UsageError
from edgeclust.files.source import Source
from edgeclust.files.verbose import is_verbose, read_verbose
from edgeclust.records.messages import Message
from edgeclust.timeline import LAST_DATE

log = logging.getLogger(__name__)

MAX_COMPLAINTS = 5
JSON_LINE = re.compile(
    r'\s*(\[?\s*\{\s*"|[\[{]$)'
)  # an array or an indented object too, to be refused as such
Seconds = Annotated[float, msgspec.Meta(ge=0, le=LAST_DATE)]


class _Line(msgspec.Struct, kw_only=True, omit_defaults=True, gc=False):
    time: Seconds | str | None = None
    tst: Seconds | str | None = None  # mosquitto_sub's name for it
    topic: str
    payload: Any = None
    payload_b64: str | None = None
    retain: bool | int | None = None


_decode = msgspec.json.Decoder(_Line).decode


def capture_line(message: Message) -> bytes:
    """One line, with its newline, that `read_capture` turns back into the same message."""
    line = _Line(time=message.time, topic=message.topic, retain=message.retain)
    try:
        line.payload = message.payload.decode()
    except UnicodeDecodeError:
        line.payload_b64 = b64encode(message.payload).decode()
    return msgspec.json.encode(line) + b"\n"


def is_capture(source: Source) -> bool:
    """Whether the file holds messages rather than a table."""
    head = _head(source)
    return _is_json(head) or is_verbose(head)


def read_capture(file: Path | Source) -> Iterator[Message]:
    """The messages in the file's order. A broken line is logged and passed over."""
    source = file if isinstance(file, Source) else Source(file)
    head = _head(source)
    if not head:
        return
    if not is_capture(source):
        raise UsageError(
            f"{source.name} is no capture from `edgeclust record`, or from `mosquitto_sub` with -F %j or -v"
        )
    if not source.encoding.startswith(("utf_16", "utf_32")):  # PowerShell's `>` writes UTF-16
        source.encoding = "utf-8-sig"  # binary payloads mislead detection
    if not _is_json(head):
        log.warning(
            "%s has no times, so each round of topics counts as a second; -F %%j keeps them", source.name
        )
    with source.lines("surrogateescape") as lines:
        yield from _read_json(lines, source.name) if _is_json(head) else read_verbose(lines)


def _is_json(head: list[str]) -> bool:
    return any(map(JSON_LINE.match, head[:2]))  # the first may be cut off


def _head(source: Source) -> list[str]:
    with source.lines() as lines:
        return [line.rstrip("\n") for line in islice(filter(str.strip, lines), 50)]


def _read_json(lines: Iterator[str], name: str) -> Iterator[Message]:
    good, broken, complaints = 0, 0, []
    for number, text in enumerate(lines, 1):
        try:
            message = _message(_decode(text))
        except (ValueError, msgspec.DecodeError, RecursionError) as error:
            if text.strip():
                broken += 1
                if broken <= MAX_COMPLAINTS:
                    why = "its payload is not UTF-8" if isinstance(error, UnicodeError) else error
                    complaints.append(f"line {number}: {why!s:.200}")
        else:
            good += 1
            yield message
    if broken and not good:
        raise UsageError(
            f"{name}, {complaints[0]}. A capture has a JSON object on each line, with `time` in seconds, "
            "`topic` and `payload`"
        )
    if broken:
        log.warning("%s: passed over %d broken line(s); %s", name, broken, "; ".join(complaints))


def _message(line: _Line) -> Message:
    time = line.tst if line.time is None else line.time
    if time is None:
        raise ValueError("it has no `time`")
    if isinstance(time, str):  # Mosquitto 2.0 writes local time as 12:00:00Z+0100
        time = datetime.fromisoformat(re.sub("Z(?=[+-])", "", time)).timestamp()
    if isinstance(line.payload, str):
        payload = line.payload.encode()
    elif line.payload is None:
        payload = b64decode(line.payload_b64 or "", validate=True)
    else:
        payload = msgspec.json.encode(line.payload)
    return Message(line.topic, payload, time, bool(line.retain))
