"""Messages in, readings out."""

from math import inf, isfinite

import msgspec

from edgeclust.ingest.limits import MAX_DEPTH, MAX_FEATURES, MAX_NAME, MAX_PAYLOAD
from edgeclust.records.messages import Message, Reading
from edgeclust.settings.schema import Settings
from edgeclust.timeline import Timeline


class Ingest:
    """Reads JSON, MessagePack and bare numbers. `budget` is the most bytes its caches may hold."""

    def __init__(self, settings: Settings, timeline: Timeline, budget: int) -> None:
        self.next_flush = inf
        self._timeline = timeline
        self._budget = budget
        self._names: dict[tuple[str, ...], tuple[str, ...]] = {}

    def configure(self, settings: Settings) -> None:
        self._names.clear()

    def read(self, message: Message, out: list[Reading]) -> str | None:
        """Appends the message's readings to `out`, or returns why it was skipped."""
        device, payload = message.topic, message.payload
        if device.startswith(("edgeclust/", "$")):
            return "not a measurement"
        if len(payload) > MAX_PAYLOAD or len(device) > MAX_NAME:
            return "too large"
        try:
            is_map = b"\x80" <= payload[:1] <= b"\x8f"
            tree = msgspec.msgpack.decode(payload) if is_map else msgspec.json.decode(payload)
        except (ValueError, RecursionError, msgspec.DecodeError):
            return "unreadable"
        found: dict[str, float] = {}
        if isinstance(tree, dict):
            _flatten(tree, "", 0, found)
        else:
            parent, _, field = device.rpartition("/")
            device = parent or field
            _flatten({field: tree}, "", 0, found)
        if not found:
            return "no values"
        if len(found) > MAX_FEATURES:
            return "too many features"
        if len(self._names) > self._budget // 4096:
            self._names.clear()
        names = tuple(found)
        out.append(Reading(device, message.time, self._names.setdefault(names, names), list(found.values())))
        return None

    def flush(self, now: float, out: list[Reading]) -> None:
        """Appends the joined readings that are due."""

    def forget(self, device: str) -> None:
        """Drops what is kept about a device."""

    def save(self) -> bytes:
        return b""

    def restore(self, data: bytes) -> None:
        """Takes back what `save` gave."""


def _flatten(tree: dict[str, object], prefix: str, depth: int, found: dict[str, float]) -> None:
    for key, value in tree.items():
        if isinstance(value, dict) and depth < MAX_DEPTH:
            _flatten(value, f"{prefix}{key}.", depth + 1, found)
        elif isinstance(value, int | float) and abs(value) < 1e30 and isfinite(value):
            found[f"{prefix}{key}"[:MAX_NAME]] = float(value)
