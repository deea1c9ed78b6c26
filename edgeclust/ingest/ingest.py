"""Messages in, readings out."""

import logging
from typing import Any

from cython.cimports.libc.math import floor

from edgeclust.ingest import limits, reasons
from edgeclust.ingest.cache import Cache
from edgeclust.ingest.clock import StampReader
from edgeclust.ingest.decoding import Decoder
from edgeclust.ingest.device import Device
from edgeclust.ingest.fields import is_name
from edgeclust.ingest.routes import Layout, Route, Router
from edgeclust.ingest.rules import RuleBook
from edgeclust.ingest.sample import Sample
from edgeclust.ingest.sparkplug import NAMESPACE, Sparkplug
from edgeclust.records.messages import Message, Reading
from edgeclust.settings.schema import Settings
from edgeclust.timeline import Timeline

log = logging.getLogger(__name__)

NAN = float("nan")
INF = float("inf")
TICK = 0.25  # seconds between looks at the open rounds; a fixed grid makes them independent of the caller
SPARKPLUG = "sparkplug"
_MAX_PAYLOAD = limits.MAX_PAYLOAD


class Ingest:
    """Reads any message. It does no I/O and has no clock.

    Of `budget` bytes, 3/8 go to devices, 2/8 each to topics and Sparkplug births, and 1/8 to field names.
    """

    def __init__(self, settings: Settings, timeline: Timeline, budget: int) -> None:
        self.next_flush = INF
        self._timeline = timeline
        self._budget = budget
        self._decoder = Decoder()
        self._stamps = StampReader(timeline)
        self._sparkplug = Sparkplug(budget // 4)
        self._waiting: dict[Device, None] = {}  # those with an open round, in order
        self._failed = False
        self._book: Any = None
        self.configure(settings)

    def configure(self, settings: Settings) -> None:
        """Other rules make other devices and features, so they start all of them afresh."""
        if self._book is None or settings.ingest != self._book.settings:
            self._book = RuleBook(settings.ingest)
            self._devices = Cache(self._budget // 8 * 3)
            self._relearn()

    def read(self, message: Message, out: list[Reading]) -> str | None:
        """Appends the readings that the message completes, or returns why it was skipped."""
        try:
            return self._read(message, out)
        except reasons.Skip as skip:
            return str(skip)
        except Exception:
            if not self._failed:
                log.exception("reading a message on %.200r failed; more are only counted", message.topic)
            self._failed = True
            return reasons.INTERNAL_ERROR

    def flush(self, now: float, out: list[Reading]) -> None:
        """Appends the joined readings that are due. Call it before any message at or after `next_flush`."""
        while self._waiting and self.next_flush <= now:
            tick = self.next_flush
            for device in list(self._waiting):
                assert device.round is not None
                if device.round.is_over(tick) or tick + TICK == tick:
                    device.round.close(out, True)
                    device.waiting = False
                    del self._waiting[device]
            self.next_flush = tick + TICK
        if not self._waiting:
            self.next_flush = INF

    def forget(self, device: str) -> None:
        """Drops what is kept about a device, but for its Sparkplug aliases, which it would not repeat."""
        removed: Any = self._devices.remove(device)
        self._waiting.pop(removed, None)

    def format_of(self, device: str) -> str:
        """The convention or encoding that a device was first read by."""
        found: Any = self._devices.get(device, self._sample.arrival)
        return "" if found is None else str(found.format)

    def save(self) -> bytes:
        """Only what cannot be learned again from the next few messages."""
        return self._sparkplug.save()

    def restore(self, data: bytes) -> None:
        if data:
            self._sparkplug.restore(data)

    def _relearn(self) -> None:
        """Drops what was decided about topics and keys. No reading depends on it being kept."""
        self._router = Router(self._book, self._budget // 4)
        self._sample = Sample()

    def _read(self, message: Message, out: list[Reading]) -> str | None:
        if self._router.learned + self._sample.learned > self._budget // 8:
            self._relearn()
        topic, arrival, sample = message.topic, message.time, self._sample
        route = self._router.route(topic, arrival)
        if route.skip is not None:
            return route.skip
        payload = message.payload
        if not 0 < len(payload) <= _MAX_PAYLOAD:
            return reasons.TOO_LARGE if payload else reasons.EMPTY
        sample.begin(route.key, arrival, arrival + self._timeline.skew, message.duplicate)
        if topic.startswith(NAMESPACE) and payload[0] != 0x7B:  # gateways republish it as JSON
            tree, kind = self._sparkplug.decode(topic, payload), SPARKPLUG
        else:
            tree = self._decoder.decode(payload, sample.wall)
            kind = self._decoder.kind
        if message.retain:
            return reasons.RETAINED
        if type(tree) is list and not tree:
            return reasons.NO_VALUES
        self._router.fit(route, kind, tree, sample)
        layout: Layout = route.layout
        if layout.skip is not None:
            return layout.skip
        sample.use(layout.policy, layout.join)
        if layout.batched:
            return self._read_records(route, tree, out)
        sample.stamp = NAN if route.times is None else self._stamps.read(route.times.find(tree), arrival)
        sample.latest = sample.stamp
        return self._read_record(route, tree, None, out)

    def _read_records(self, route: Route, tree: Any, out: list[Reading]) -> str | None:
        """Oldest first, whatever their order in the message. It is skipped only if all of them are."""
        sample = self._sample
        batch: list[tuple[float, int, Any, Any]] = []
        latest = -INF
        for key, record in _records(route.layout, tree):
            stamp = self._stamps.read(route.layout.times.find(record), sample.arrival)
            latest = stamp if stamp > latest else latest
            batch.append((stamp if stamp == stamp else INF, len(batch), key, record))
        batch.sort()
        sample.latest = latest
        reason: str | None = reasons.NO_VALUES
        for entry in batch:
            stamp = entry[0]
            sample.stamp = NAN if stamp == INF else stamp
            try:
                outcome = self._read_record(route, entry[3], entry[2], out)
            except reasons.Skip as skip:
                outcome = str(skip)
            if reason is not None:
                reason = outcome
        return reason

    def _read_record(self, route: Route, record: Any, key: Any, out: list[Reading]) -> str | None:
        sample, layout, field = self._sample, route.layout, route.field
        if field is None:
            prefix = route.field_template.fill(record, key)
            field = sample.child(layout.root, prefix) if prefix else layout.root
        count = sample.collect(field, record if layout.values is None else layout.values.find(record))
        if count == 0 and not sample.lost:
            return reasons.NOT_A_MEASUREMENT if field.ignored else reasons.NO_VALUES
        name = route.device_template.fill(record, key) if route.device is None else route.device
        device: Any = self._devices.get(name, sample.arrival)
        if device is not None and sample.lost:
            device.lose(sample)
        if count == 0:
            return reasons.NO_VALUES
        if device is None:
            device = self._admit(name, layout)
        reason: str | None = device.take(sample, out)
        if not device.waiting and device.round is not None and device.round.is_open():
            self._wait_for(device)
        if device.size != device.cost:
            self._devices.charge(device, device.size)
            self._make_room(out)
        return reason

    def _admit(self, name: str, layout: Layout) -> Device:
        if not is_name(name):
            raise reasons.Skip(reasons.BAD_NAME)
        device = Device(name, layout.format or self._decoder.encoding)
        self._devices.add(device, self._sample.arrival)
        return device

    def _make_room(self, out: list[Reading]) -> None:
        evicted: Any = self._devices.evict()
        while evicted is not None:
            if evicted.waiting:
                evicted.round.close(out, True)
                del self._waiting[evicted]
            evicted = self._devices.evict()

    def _wait_for(self, device: Device) -> None:
        device.waiting = True
        self._waiting[device] = None
        self.next_flush = min(self.next_flush, (floor(self._sample.arrival / TICK) + 1) * TICK)


def _records(layout: Layout, tree: Any) -> list[tuple[Any, Any]]:
    """Each record of a message, after the key that it stands under, if any."""
    found = tree if layout.each is None else layout.each.find(tree)
    records = []
    for key, group in found.items() if layout.keyed and type(found) is dict else ((None, found),):
        for record in group if type(group) is list else (group,):
            if type(record) is dict:
                records.append((key, record))
    if len(records) > limits.MAX_RECORDS:
        raise reasons.Skip(reasons.TOO_LARGE)
    return records
