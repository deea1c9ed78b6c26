"""Messages in, readings out."""

import logging
from typing import Any

from cython.cimports.libc.math import floor

from edgeclust.ingest import limits, reasons
from edgeclust.ingest.batch import Batch
from edgeclust.ingest.cache import Cache
from edgeclust.ingest.clock import StampReader
from edgeclust.ingest.decoding import Decoder
from edgeclust.ingest.device import Device
from edgeclust.ingest.fields import is_name
from edgeclust.ingest.routes import Layout, Route, Router
from edgeclust.ingest.rules import RuleBook
from edgeclust.ingest.sample import Sample
from edgeclust.ingest.sparkplug import Sparkplug
from edgeclust.records.messages import Message, Reading
from edgeclust.settings.schema import Settings
from edgeclust.timeline import Timeline

log = logging.getLogger(__name__)

NAN = float("nan")
INF = float("inf")
TICK = 0.25  # seconds between looks at the open rounds; a fixed grid makes them independent of the caller
SPARKPLUG = "sparkplug"
_MAX_PAYLOAD = limits.MAX_PAYLOAD
# Shares of the budget.
FOR_DEVICES_AND_TOPICS = 0.75
FOR_FIELD_NAMES = 0.15
FOR_SPARKPLUG_BIRTHS = 0.10


class Ingest:
    """Reads any message, and holds `budget` bytes at most. It does no I/O and has no clock."""

    def __init__(self, settings: Settings, timeline: Timeline, budget: int) -> None:
        self.next_flush = INF
        self._timeline = timeline
        self._most_learned = int(FOR_FIELD_NAMES * budget)
        self._cache = Cache(int(FOR_DEVICES_AND_TOPICS * budget))
        self._devices = self._cache.new_table()
        self._book = RuleBook(settings.ingest)
        self._router = Router(self._book, self._cache)
        self._sample = Sample()
        self._decoder = Decoder()
        self._stamps = StampReader(timeline)
        self._batch = Batch(self._stamps)
        self._sparkplug = Sparkplug(int(FOR_SPARKPLUG_BIRTHS * budget))
        self._waiting: list[Device] = []  # those with an open round, in order
        self._failed = False

    def configure(self, settings: Settings) -> None:
        """Other rules make other devices and features, so they start all of them afresh."""
        if settings.ingest != self._book.settings:
            self._book = RuleBook(settings.ingest)
            self._relearn()
            for name in list(self._devices):
                self.forget(name)

    def read(self, message: Message, out: list[Reading]) -> str | None:
        """Appends the readings that are whole by now. Returns why the message was skipped, or None."""
        if self.next_flush <= message.time:
            self.flush(message.time, out)
        try:
            reason = self._read(message, out)
        except reasons.Skip as skip:
            reason = str(skip)
        except Exception:
            if not self._failed:
                log.exception("reading a message on %.200r failed; more are only counted", message.topic)
            self._failed = True
            reason = reasons.INTERNAL_ERROR
        if self._cache.room < 0:
            self._make_room(out)
        if self._router.learned + self._sample.learned > self._most_learned:
            self._relearn()
        return reason

    def flush(self, now: float, out: list[Reading]) -> None:
        """Appends the joined readings that are due. Call it at `next_flush`, unless a message comes."""
        while self._waiting and self.next_flush <= now:
            tick, waiting = self.next_flush, self._waiting
            self._waiting = []
            for device in waiting:
                if device.round is None:
                    continue
                if device.round.is_over(tick) or tick + TICK == tick:
                    device.round.close(tick, out)
                    device.waiting = False
                else:
                    self._waiting.append(device)
            self.next_flush = tick + TICK
        if not self._waiting:
            self.next_flush = INF

    def forget(self, name: str) -> None:
        """Drops what is kept about a device, but for its Sparkplug aliases, which it would not repeat."""
        device = self._devices.get(name)
        if device is not None:
            self._cache.remove(device)
            device.clear()

    def expire(self, before: float) -> None:
        """Drops what was decided about topics that were last heard before then."""
        self._router.expire(before)

    def format_of(self, name: str) -> str:
        """The convention or encoding that a device was first read by."""
        return str(self._devices[name].format) if name in self._devices else ""

    def save(self) -> bytes:
        """Only what cannot be learned again from the next few messages."""
        return self._sparkplug.save()

    def restore(self, data: bytes) -> None:
        if data:
            self._sparkplug.restore(data)

    def _relearn(self) -> None:
        """Drops what was decided about topics and keys. No reading depends on it being kept."""
        self._router.start_over(self._book)
        self._sample = Sample()

    def _read(self, message: Message, out: list[Reading]) -> str | None:
        arrival, sample = message.time, self._sample
        route = self._router.route(message.topic, arrival)
        if route.skip is not None:
            return route.skip
        payload = message.payload
        if not 0 < len(payload) <= _MAX_PAYLOAD:
            return reasons.TOO_LARGE if payload else reasons.EMPTY
        sample.begin(route.key, arrival, arrival + self._timeline.skew)
        if route.sparkplug and not payload.startswith(b"{"):  # gateways republish it as JSON
            tree, kind = self._sparkplug.decode(route.key, payload), SPARKPLUG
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
            return self._read_batch(route, tree, out)
        sample.stamp = NAN if route.times is None else self._stamps.read(route.times.find(tree), arrival)
        sample.latest = sample.stamp
        return self._read_record(route, tree, None, out)

    def _read_batch(self, route: Route, tree: Any, out: list[Reading]) -> str | None:
        """A message of many records is skipped only if all of them are."""
        sample = self._sample
        records = self._batch.records(route.layout, tree, sample.arrival)
        sample.latest = self._batch.latest
        reason: str | None = reasons.NO_VALUES if not records else ""
        for record in records:
            sample.stamp = record.stamp
            try:
                outcome = self._read_record(route, record.tree, record.key, out)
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
        sample.collect(field, record if layout.values is None else layout.values.find(record))
        if sample.count == 0 and not sample.lost:
            return reasons.NOT_A_MEASUREMENT if field.ignored else reasons.NO_VALUES
        device = route.device
        if device is None or device.table is None:
            device = self._device_of(route, record, key)
            if device is None:
                return reasons.NO_VALUES
        self._cache.use(device, sample.arrival)
        reason = device.take(sample, out)
        if not device.waiting and device.round is not None and device.round.is_open():
            device.waiting = True
            self._waiting.append(device)
            self.next_flush = min(self.next_flush, (floor(sample.arrival / TICK) + 1) * TICK)
        if device.size != device.cost:
            self._cache.charge(device, device.size)
        return reason

    def _device_of(self, route: Route, record: Any, key: Any) -> Device | None:
        """Makes a new one only for a sample with values."""
        name = route.device_template.fill(record, key) if route.name is None else route.name
        device: Device | None = self._devices.get(name)
        if device is None and self._sample.count:
            if not is_name(name):
                raise reasons.Skip(reasons.BAD_NAME)
            device = Device(name, route.layout.format or self._decoder.encoding)
            self._cache.add(self._devices, device, self._sample.arrival)
        if route.name is not None:
            route.device = device
        return device

    def _make_room(self, out: list[Reading]) -> None:
        while self._cache.room < 0:
            entry = self._cache.next_to_go()
            self._cache.remove(entry)
            if isinstance(entry, Device):
                device = entry
                if device.round is not None:
                    device.round.close(self._sample.arrival, out)
                device.clear()
