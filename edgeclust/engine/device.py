"""What the engine holds for one device."""

import math
import sys
from typing import Literal

from msgspec import Struct, msgpack

from edgeclust import arrays
from edgeclust.arrays import doubles
from edgeclust.detect.detector import Detector, restore
from edgeclust.detect.policy import Policy
from edgeclust.engine.recorder import Recorder, Recording
from edgeclust.records.events import Event
from edgeclust.records.views import DeviceDetail, DeviceState
from edgeclust.timeline import Timeline

OVERHEAD = 2000  # bytes of these objects, a kept summary, and the device's entries in the engine's tables
INCIDENT_BYTES = 1500


class OpenIncident(Struct, frozen=True):
    """An incident's opening, and whether that was sent, held back by a mute, or folded into a storm."""

    event: Event
    fate: Literal["sent", "muted", "folded"]


class SavedDevice(Struct, frozen=True):
    detector: bytes
    names: tuple[str, ...]
    values: list[float]
    first_seen: float
    last_seen: float
    heard: float
    muted_until: float
    open: list[OpenIncident]
    summary: bytes
    recording: Recording | None


class Device:
    def __init__(self, name: str, detector: Detector, now: float) -> None:
        self.name = name
        self.detector = detector
        self.recorder = Recorder()
        self._rename(())
        self.score = 0.0
        self.first_seen = self.last_seen = now
        self.heard = now  # as `last_seen`, on a clock that stops while we are not listening
        self.muted_until = -math.inf
        self.due = math.inf  # when its timer is set for
        self.open: dict[str, OpenIncident] = {}
        self.summary = b""  # the last one sent
        self.charged = 0  # bytes, against the roster's budget
        self.faults = 0
        self.knocks = 0  # readings that were turned away before it got in
        self.summarised = False
        self.exported = False  # whether the store or a broker may hold something of it
        self.unsaved = True
        self.slimmed = False

    def keep(self, names: tuple[str, ...], values: list[float]) -> None:
        """Copies the last reading. Holding its objects until the next would scatter them over memory."""
        if names is not self.names:
            self._rename(names)
        for place in range(min(len(names), len(values))):
            self._values[place] = values[place]

    def _rename(self, names: tuple[str, ...]) -> None:
        self.names, self.values = names, doubles(len(names))
        self._values = arrays.double_pointer(self.values)

    def footprint(self) -> int:
        own = OVERHEAD + sys.getsizeof(self.name) + 32 * len(self.names) + INCIDENT_BYTES * len(self.open)
        return own + self.detector.footprint + self.recorder.footprint

    def state(self, timeline: Timeline, now: float) -> DeviceState:
        muted = self.muted_until > now
        return DeviceState(
            device=self.name,
            readings=self.detector.readings,
            outliers=self.detector.outliers,
            warm_up=self.detector.warm_up(),
            mode=self.detector.mode(),
            last_seen=timeline.stamp(self.last_seen),
            values={n: v for n, v in zip(self.names, self.values, strict=True) if math.isfinite(v)},
            open=self.reported(),
            muted_until=timeline.stamp(self.muted_until) if muted else None,
        )

    def detail(self, timeline: Timeline, now: float) -> DeviceDetail:
        detector = self.detector
        return DeviceDetail(
            self.state(timeline, now), detector.features(), detector.modes(), detector.pictures()
        )

    def reported(self) -> tuple[Event, ...]:
        """The openings of its open incidents, but for those that a mute holds back."""
        return tuple([incident.event for incident in self.open.values() if incident.fate != "muted"])

    def save(self) -> bytes:
        saved = SavedDevice(
            self.detector.save(),
            self.names,
            list(self.values),
            self.first_seen,
            self.last_seen,
            self.heard,
            self.muted_until,
            list(self.open.values()),
            self.summary,
            self.recorder.recording() if self.open else None,
        )
        return msgpack.encode(saved)


def restore_device(name: str, policy: Policy, timeline: Timeline, data: bytes) -> Device:
    saved = msgpack.decode(data, type=SavedDevice)
    if len(saved.names) != len(saved.values):
        raise ValueError("the last reading is damaged")
    device = Device(name, restore(name, policy, timeline, saved.detector), saved.first_seen)
    device.keep(saved.names, saved.values)
    device.last_seen, device.heard, device.muted_until = saved.last_seen, saved.heard, saved.muted_until
    device.open = {incident.event.id: incident for incident in saved.open}
    device.summary = saved.summary
    device.exported, device.unsaved = True, False
    if saved.recording:
        device.recorder.resume(saved.recording)
    return device
