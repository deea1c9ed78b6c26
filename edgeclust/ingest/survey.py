"""What a stream of messages comes to: its devices, and what was skipped. It keeps no readings."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from math import inf, isnan

from msgspec import Struct

from edgeclust.ingest.ingest import Ingest
from edgeclust.records.messages import Message, Reading

MAX_DEVICES = 100_000
MAX_TOPICS = 1000  # for each reason


class Skipped(Struct, frozen=True):
    topic: str
    skipped: str


@dataclass(slots=True)
class Seen:
    """One device."""

    format: str
    readings: int = 0
    first: float = inf
    last: float = -inf
    values: dict[str, float] = field(default_factory=dict)  # the latest of each feature

    def interval(self) -> float | None:
        """The mean time between readings."""
        return (self.last - self.first) / (self.readings - 1) if self.last > self.first else None


class Survey:
    """Drives `Ingest` as the engine does, so its readings are those that the models would get."""

    def __init__(self, ingest: Ingest) -> None:
        self.ingest = ingest
        self.messages = self.readings = 0
        self.devices: dict[str, Seen] = {}
        self.skipped: Counter[str] = Counter()
        self.skipped_topics: dict[str, Counter[str]] = {}

    def handle(self, messages: Iterable[Message]) -> list[Reading | Skipped]:
        outcomes: list[Reading | Skipped] = []
        for message in messages:
            self.messages += 1
            readings: list[Reading] = []
            reason = self.ingest.read(message, readings)
            outcomes += self._note(readings)
            if reason is not None:
                outcomes.append(self._skip(message.topic, reason))
        return outcomes

    def advance(self, now: float) -> list[Reading]:
        """The joined readings that are due; at infinity, all of them."""
        readings: list[Reading] = []
        self.ingest.flush(now, readings)
        return self._note(readings)

    def _note(self, readings: list[Reading]) -> list[Reading]:
        self.readings += len(readings)
        for reading in readings:
            seen = self.devices.get(reading.device) or Seen(self.ingest.format_of(reading.device))
            if len(self.devices) < MAX_DEVICES:
                self.devices[reading.device] = seen
            seen.readings += 1
            seen.first, seen.last = min(seen.first, reading.time), max(seen.last, reading.time)
            seen.values.update(values_of(reading))
        return readings

    def _skip(self, topic: str, reason: str) -> Skipped:
        self.skipped[reason] += 1
        topics = self.skipped_topics.setdefault(reason, Counter())
        if topic in topics or len(topics) < MAX_TOPICS:
            topics[topic] += 1
        return Skipped(topic, reason)


def values_of(reading: Reading) -> dict[str, float]:
    return {
        name: value for name, value in zip(reading.names, reading.values, strict=True) if not isnan(value)
    }
