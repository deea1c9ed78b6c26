"""What `mosquitto_sub -v` prints: a topic, a space and a payload, with no time and no escapes."""

import re
from collections.abc import Iterable, Iterator

from edgeclust.files.source import MAX_LINE
from edgeclust.records.messages import Message

MAX_TOPICS = 100_000
# Topics may hold spaces. One ends where JSON begins, or else with the last word that has a slash.
BEFORE_JSON = re.compile(r'([^{\["=]{1,512}?) (\{.*|\[\s*(?:[-{\["\d].*)?)', re.DOTALL)
BEFORE_TEXT = re.compile(r"((?:[^=:,]{1,512}/)?[^ ]+) (.*)", re.DOTALL)
TOPIC = re.compile(r"(?!\d+/\d)[^,;\t]*/[^,;\t]*")
CONTINUATION = re.compile(r'[\s}\]"]')


def is_verbose(head: list[str]) -> bool:
    """Whether a file's first lines look like it. A table's header and rows have no topics."""
    parts = [_split(line) for line in head if not CONTINUATION.match(line)]
    topics = sum(
        bool(TOPIC.fullmatch(topic)) or payload.startswith("{") for topic, payload in parts if payload
    )
    return topics > len(parts) / 2 and not re.search("[,;\t]", parts[0][0])


def read_verbose(lines: Iterable[str]) -> Iterator[Message]:
    """The clock starts at 0 and gains a second when a topic comes again, so a burst keeps one time."""
    time = 0.0
    seen: set[str] = set()
    for record in _records(lines):
        topic, payload = _split(record.removesuffix("\n"))
        if topic in seen or len(seen) >= MAX_TOPICS:
            time += 1
            seen.clear()
        seen.add(topic)
        data = b"" if payload == "(null)" else payload.encode(errors="surrogateescape")
        yield Message(topic.encode(errors="replace").decode(), data, time)


def _records(lines: Iterable[str]) -> Iterator[str]:
    """Indented JSON spans lines."""
    record: list[str] = []
    size = 0
    for line in lines:
        if not CONTINUATION.match(line):
            if record:
                yield "".join(record)
            record, size = [line], len(line)
        elif record and line.strip() and size < MAX_LINE:
            record.append(line)
            size += len(line)
    if record:
        yield "".join(record)


def _split(record: str) -> tuple[str, str]:
    found = BEFORE_JSON.fullmatch(record) or BEFORE_TEXT.fullmatch(record)
    return (found[1], found[2]) if found else (record, "")
