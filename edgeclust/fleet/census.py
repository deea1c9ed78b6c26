"""What the nodes left on a broker, checked and held within bounds."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime

import msgspec

from edgeclust.fleet.family import Member
from edgeclust.fleet.portrait import Portrait, read_portrait
from edgeclust.records.events import Event
from edgeclust.records.messages import Message
from edgeclust.records.status import Status
from edgeclust.wire.topics import split

MAX_NODES = 20_000
MAX_HELD = 1024 * 2**20  # bytes; about 200,000 devices of four features
MAX_PAYLOAD = 128 * 1024
MAX_NODE_NAME = 64
HELD_PER_MESSAGE, HELD_PER_BYTE = 1000, 8  # what a decoded payload takes


class _Unusable(Exception):
    """Its text is the reason that is counted."""


class Answer(msgspec.Struct, frozen=True):
    """The part of `config/reported` that tells how the last settings fared."""

    version: int
    status: str
    error: str | None = None


@dataclass
class Heard:
    """From one node. `summaries` are by device. `events` has the last of each id that came in our visit."""

    status: Status | None = None
    answer: Answer | None = None
    summaries: dict[str, Portrait] = field(default_factory=dict)
    events: dict[str, Event] = field(default_factory=dict)


class Census:
    """Anyone who may publish can leave anything on these topics. What is unusable is only counted."""

    def __init__(self) -> None:
        self.nodes: dict[str, Heard] = {}
        self.skipped: Counter[str] = Counter()
        self._retained: set[str] = set()
        self._held = 0

    def take(self, message: Message) -> None:
        """A retained message that a second subscription brings again changes nothing."""
        if not message.payload or (message.retain and message.topic in self._retained):
            return
        node, name = split(message.topic)
        kind = name.partition("/")[0]
        try:
            self._admit(message, node)
            self._read(self.nodes[node], kind, message)
        except _Unusable as reason:
            self.skipped[str(reason)] += 1
        except (ValueError, RecursionError):
            self.skipped[f"unreadable {kind}"] += 1

    def retained_topics(self) -> int:
        return len(self._retained)

    def members(self) -> Iterator[Member]:
        """The devices that have modes to compare."""
        for node, heard in self.nodes.items():
            for summary in heard.summaries.values():
                if summary.features and summary.clusters:
                    yield Member(node, summary)

    def _admit(self, message: Message, node: str) -> None:
        too_large = len(message.payload) > MAX_PAYLOAD
        size = len(message.topic) + (0 if too_large else len(message.payload))
        cost = HELD_PER_MESSAGE + HELD_PER_BYTE * size
        if self._held + cost > MAX_HELD:
            raise _Unusable("out of room")
        self._held += cost
        if message.retain:
            self._retained.add(message.topic)
        if node not in self.nodes:
            if not 0 < len(node) <= MAX_NODE_NAME:
                raise _Unusable("bad node name")
            if len(self.nodes) >= MAX_NODES:
                raise _Unusable("too many nodes")
            self.nodes[node] = Heard()
        if too_large:
            raise _Unusable("too large")

    def _read(self, heard: Heard, kind: str, message: Message) -> None:
        if kind == "summary":
            summary = read_portrait(message.payload)
            heard.summaries[summary.device] = summary
        elif kind == "status":
            status = msgspec.json.decode(message.payload, type=Status)
            _check_times(status.time, *(incident.time for incident in status.open))
            heard.status = status
        elif kind == "config":
            heard.answer = msgspec.json.decode(message.payload, type=Answer)
        # A retained event may be of any age, so it counts only where the status tells nothing better.
        elif not (message.retain and heard.status and heard.status.time):
            event = msgspec.json.decode(message.payload, type=Event)
            _check_times(event.time)
            heard.events[event.id] = event


def _check_times(*times: datetime | None) -> None:
    if any(time and not (time.tzinfo and 1970 <= time.year < 9999) for time in times):
        raise _Unusable("impossible time")
