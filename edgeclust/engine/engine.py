"""The state that turns messages and time into events."""

import math
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress

from msgspec import Struct, msgpack

from edgeclust.constants import DAY
from edgeclust.detect.detector import Detector
from edgeclust.detect.policy import policy_for
from edgeclust.engine.device import Device, restore_device
from edgeclust.engine.dispatch import Dispatch
from edgeclust.engine.roster import Roster
from edgeclust.engine.storm import Gathering
from edgeclust.engine.summaries import Summaries
from edgeclust.engine.timers import Timers
from edgeclust.ingest.ingest import Ingest
from edgeclust.records.events import Event, Incident
from edgeclust.records.messages import Message, Reading
from edgeclust.records.summaries import Summary
from edgeclust.records.views import DeviceDetail, DeviceState
from edgeclust.settings.schema import Settings
from edgeclust.timeline import Timeline

INGEST_SHARE = 0.15  # of the budget; the rest is for devices
FAULTS_BEFORE_RELEARNING = 3
READINGS_WORTH_SAVING = 10
READINGS_AT_A_TIME = 16
EXPIRY_INTERVAL = 3600.0

Watcher = Callable[[Reading, float, "Detector | None"], None]


class SavedNode(Struct, frozen=True):
    now: float
    deaf_time: float
    sequence: int
    storm: Gathering | None


class Engine:
    """Serves live runs and replay alike. How its input is cut into batches never changes its events.

    `budget` is the most bytes that devices and caches may hold. `watcher`, if set, is called with each
    reading, its score and its device's detector (None if the reading was turned away).
    """

    def __init__(self, settings: Settings, budget: int) -> None:
        self.settings = settings
        self.timeline = Timeline(settings.timezone)
        self.ingest = Ingest(settings, self.timeline, int(INGEST_SHARE * budget))
        self.roster = Roster(int((1 - INGEST_SHARE) * budget), self._on_drop)
        self.devices: dict[str, Device] = self.roster.devices
        self.watcher: Watcher | None = None
        self.now = 0.0
        self.messages = self.readings = 0
        self.skipped: Counter[str] = Counter()
        self.faults: deque[tuple[str, Exception]] = deque(maxlen=8)  # for the caller to log
        self._dispatch = Dispatch(settings.node, self.timeline)
        self._summaries = Summaries(settings.publish.summary_interval, self.timeline)
        self._timers = Timers(self.devices)
        self._due = math.inf
        self._deaf_since: float | None = None
        self._deaf_time = 0.0
        self._expire_at = -math.inf
        self._urgent: dict[str, None] = {}
        self._troubled: dict[str, Device] = {}  # those with an open incident
        self._forgotten: list[str] = []
        self._readings: list[Reading] = []
        self._found: list[Event] = []

    # Input and time

    def handle(self, messages: Iterable[Message]) -> list[Event]:
        """Reads a few, then judges those: one by one, each step would push the other out of the cache."""
        until = self.now
        for message in messages:
            if message.time < until or len(self._readings) >= READINGS_AT_A_TIME:
                self._observe_read(until)
            until = message.time
            self.messages += 1
            reason = self.ingest.read(message, self._readings)
            if reason is not None:
                self.skipped[reason] += 1
        self._observe_read(until)
        return self._take_events()

    def handle_readings(self, readings: Iterable[Reading]) -> list[Event]:
        """For rows of a table."""
        for reading in readings:
            self._observe(reading, reading.arrived)
        return self._take_events()

    def advance(self, now: float) -> list[Event]:
        """Time passes without a message. Call it by `due()`, and after any request."""
        self.ingest.flush(now, self._readings)
        self._observe_read(now)
        if now >= self._expire_at and self._deaf_since is None:
            self._expire_at = now + EXPIRY_INTERVAL
            for name in self.roster.expire(now - self._deaf_time, self.settings.limits.expire_days):
                self.ingest.forget(name)
            self.ingest.expire(now - DAY)
        self.roster.fit()
        return self._take_events()

    def finish(self) -> list[Event]:
        """No more input will come: what was waiting to be joined or named in a storm goes out."""
        self.ingest.flush(math.inf, self._readings)
        self._observe_read(self.now)
        self._dispatch.advance(math.inf)
        return self._take_events()

    def due(self) -> float:
        return min(self._due, self.ingest.next_flush)

    def set_listening(self, listening: bool, now: float) -> None:
        """While we cannot hear them, devices neither fall silent nor expire. It starts out listening."""
        if not listening and self._deaf_since is None:
            self._deaf_since = now
        elif listening and self._deaf_since is not None:
            self._deaf_time += max(0.0, now - self._deaf_since)
            self._deaf_since = None
            for device in self.devices.values():
                with self._guard(device):
                    device.detector.resume(now)
                self._schedule(device)

    def configure(self, settings: Settings) -> None:
        self.settings = settings
        self.timeline.set_zone(settings.timezone)
        self.ingest.configure(settings)
        self._dispatch.node = settings.node
        self._summaries.interval = settings.publish.summary_interval
        for device in list(self.devices.values()):
            with self._guard(device):
                device.detector.configure(policy_for(device.name, settings))
                self.roster.charge(device)
                self._schedule(device)
        self.roster.fit()

    def set_budget(self, device_bytes: int) -> None:
        """A new bound on `roster.used`; what is over it is shed."""
        self.roster.budget = device_bytes
        self.roster.fit()

    # Output

    def summaries(self, now: float, most: int = 20) -> list[Summary]:
        """Looks at up to `most` devices whose turn has come. Call it by `summaries_due()`."""
        found = []
        for _ in range(most):
            if not (device := self._summaries.next_device(now)):
                break
            with self._guard(device):
                found.append(self._summaries.look(device, now))
        return [summary for summary in found if summary]

    def summaries_due(self) -> float:
        return self._summaries.due()

    def take_history(self) -> Iterator[Incident]:
        """Each incident that opened or closed since the last call; a later one replaces its earlier self."""
        return self._dispatch.take_history()

    def take_forgotten(self) -> list[str]:
        """Devices that are gone, and whose stored state and retained messages should go too."""
        forgotten, self._forgotten = self._forgotten, []
        return forgotten

    def has_news(self) -> bool:
        """Whether something other than an event waits to be taken."""
        return bool(self._urgent or self._forgotten)

    def export_state(self, name: str) -> DeviceState | None:
        """For a retained message, to be cleared when the device goes. None if it is gone, or fails."""
        if device := self.devices.get(name):
            with self._guard(device):
                device.exported = True
                return self.state(name)
        return None

    def state(self, name: str) -> DeviceState:
        return self.devices[name].state(self.timeline, self.now)

    def detail(self, name: str) -> DeviceDetail:
        return self.devices[name].detail(self.timeline, self.now)

    def open_incidents(self) -> Iterator[Incident]:
        """Messages may be handled between two of them."""
        for device in list(self._troubled.values()):
            for event in device.reported():
                yield Incident(event, None, device.recorder.recording().trace(self.timeline.skew))

    def open_events(self) -> list[Event]:
        return [event for device in self._troubled.values() for event in device.reported()]

    # Requests. An unknown name raises KeyError.

    def resend_summary(self, name: str) -> None:
        device = self.devices[name]
        if device.detector.warm:
            device.summary = b""
            self._summaries.look_soon(device)

    def mute(self, name: str, until: float) -> None:
        """Holds the device's events back; a time in the past ends that."""
        device = self.devices[name]
        device.muted_until = max(until, self.now)
        self._changed(device)

    def accept(self, incident: Incident, now: float) -> None:
        """What this incident saw was normal."""
        device = self.devices[incident.opened.device]
        device.detector.accept(incident, now, self._found)
        self._route(device, now)

    def forget(self, name: str) -> None:
        self.roster.remove(self.devices[name])
        self.ingest.forget(name)

    def relearn(self, name: str) -> None:
        """Starts the device's warm-up again. A mute stays."""
        self._start_afresh(self.devices[name])
        self.ingest.forget(name)

    # Saving. In one commit with its events, write `save_node` and each device of `take_urgent`.

    def take_urgent(self) -> list[str]:
        """Devices whose warm-up ended or whose incidents changed, or that a request changed."""
        urgent, self._urgent = self._urgent, {}
        return [name for name in urgent if name in self.devices]

    def unsaved(self) -> list[str]:
        """Devices that learned something worth a write since they were last saved."""
        return [
            name
            for name, device in self.devices.items()
            if device.unsaved and device.detector.readings >= READINGS_WORTH_SAVING
        ]

    def save_device(self, name: str) -> bytes | None:
        """None if its model failed."""
        device, data = self.devices[name], None
        with self._guard(device):
            data = device.save()
            device.unsaved, device.exported = False, True
        return data

    def restore_device(self, name: str, data: bytes) -> None:
        """Raises if the data is damaged."""
        device = restore_device(name, policy_for(name, self.settings), self.timeline, data)
        self.roster.add(device)
        self._note_trouble(device)
        self._schedule(device)
        if device.detector.warm:
            self._summaries.look_soon(device)
        self.roster.fit()

    def save_node(self) -> bytes:
        deaf_time = self._deaf_time + (
            0.0 if self._deaf_since is None else max(0.0, self.now - self._deaf_since)
        )
        return msgpack.encode(
            SavedNode(self.now, deaf_time, self._dispatch.sequence, self._dispatch.storm.gathering)
        )

    def restore_node(self, data: bytes) -> None:
        """The engine has then not been listening since it was saved."""
        saved = msgpack.decode(data, type=SavedNode)
        self.now = self._deaf_since = saved.now
        self._deaf_time = saved.deaf_time
        self._dispatch.sequence, self._dispatch.storm.gathering = saved.sequence, saved.storm
        self._reset_due()

    # The path of a reading

    def _catch_up(self, now: float) -> None:
        while self._due <= now:
            self._ring(self._due)
        self.now = now

    def _observe_read(self, until: float) -> None:
        for reading in self._readings:
            self._observe(reading, min(reading.arrived, until))
        self._readings.clear()
        self._catch_up(until)

    def _observe(self, reading: Reading, arrived: float) -> None:
        """Ingest is ahead by however much the batch allows, so nothing here may change it."""
        self._catch_up(arrived)
        self.readings += 1
        device = self.devices.get(reading.device)
        if device is None:
            if not self.roster.admits(reading.device, arrived - self._deaf_time):
                if self.watcher is not None:
                    self.watcher(reading, 0.0, None)
                return
            device = self._add(reading.device, arrived)
        names, values, time = reading.names, reading.values, reading.time
        footprint = device.detector.footprint + device.recorder.footprint
        try:
            device.score = device.detector.observe(time, arrived, names, values, self._found)
            device.recorder.add(time, device.score, names, values)
            device.keep(names, values)
        except Exception as error:
            device.score = 0.0
            self._fault(device, error)
        device.last_seen, device.heard, device.unsaved = arrived, arrived - self._deaf_time, True
        if self._found:
            self._route(device, arrived)
        if device.detector.silent_at < device.due - 1:
            self._schedule(device)
        if not device.summarised and device.detector.warm:
            self._summaries.look_soon(device)
            self._changed(device)
        if self.watcher is not None:
            self.watcher(reading, device.score, device.detector)
        if device.detector.footprint + device.recorder.footprint != footprint:
            self.roster.charge(device)
            self.roster.fit()
        if device.faults >= FAULTS_BEFORE_RELEARNING and device.name in self.devices:
            self._start_afresh(device)

    def _take_events(self) -> list[Event]:
        events: list[Event] = self._dispatch.outgoing
        self._dispatch.outgoing = []
        return events

    def _add(self, name: str, now: float) -> Device:
        device = Device(name, Detector(name, policy_for(name, self.settings), self.timeline), now)
        device.heard = now - self._deaf_time
        self.roster.add(device)
        return device

    def _start_afresh(self, device: Device) -> None:
        self.roster.remove(device)
        self._add(device.name, self.now)
        self.mute(device.name, device.muted_until)

    def _route(self, device: Device, now: float) -> None:
        for event in self._found:
            self._dispatch.route(device, event, now)
        lasting = not self._found or any(event.state != "notice" for event in self._found)
        self._found.clear()
        if lasting:
            self._changed(device)

    def _changed(self, device: Device) -> None:
        self._urgent[device.name] = None
        device.exported = True
        self._note_trouble(device)
        self.roster.charge(device)
        self._schedule(device)
        if device.summarised:
            self._summaries.look_soon(device)

    def _note_trouble(self, device: Device) -> None:
        if device.open:
            self._troubled[device.name] = device
        else:
            self._troubled.pop(device.name, None)

    def _schedule(self, device: Device) -> None:
        silent_at = device.detector.silent_at if self._deaf_since is None else math.inf
        self._timers.set(
            device, min(silent_at, device.muted_until if device.muted_until > -math.inf else math.inf)
        )
        self._reset_due()

    def _reset_due(self) -> None:
        self._due = min(self._timers.due(), self._dispatch.storm.due())

    def _ring(self, now: float) -> None:
        self._dispatch.advance(now)
        if self._timers.due() <= now and (device := self._timers.pop()):
            if -math.inf < device.muted_until <= now:
                device.muted_until = -math.inf
                self._dispatch.end_mute(device, now)
                self._changed(device)
            if device.detector.silent_at <= now and self._deaf_since is None:
                with self._guard(device):
                    device.detector.mark_silent(self._found)
                    self._route(device, now)
            else:
                self._schedule(device)
        self._reset_due()

    def _on_drop(self, device: Device) -> None:
        with suppress(Exception):  # a broken model must still be removable
            device.detector.close_all(self.now, "forgotten", self._found)
        for event in self._found:
            self._dispatch.route(device, event, self.now)
        self._found.clear()
        self._summaries.remove(device)
        self._urgent.pop(device.name, None)
        self._troubled.pop(device.name, None)
        if device.exported:
            self._forgotten.append(device.name)

    @contextmanager
    def _guard(self, device: Device) -> Iterator[None]:
        """Keeps an exception in one device's model from reaching the others."""
        try:
            yield
        except Exception as error:
            self._fault(device, error)

    def _fault(self, device: Device, error: Exception) -> None:
        device.faults += 1
        self.skipped["error in the device's model"] += 1
        self.faults.append((device.name, error))
