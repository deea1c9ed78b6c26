"""Looks at each device's modes in turn, and gives a summary when they changed or the last grew old."""

import math
from collections import OrderedDict

from msgspec import Struct, msgpack

from edgeclust.engine.device import Device
from edgeclust.records.summaries import Mode, Summary
from edgeclust.timeline import Timeline

OLD_AFTER_LOOKS = 24
WEIGHT_CHANGE = 0.1
SHIFT_IN_SPREADS = 0.5


class _Sent(Struct, frozen=True, array_like=True):
    time: float
    summary: Summary


class Summaries:
    def __init__(self, interval: float, timeline: Timeline) -> None:
        self.interval = interval
        self._timeline = timeline
        self._looked: OrderedDict[Device, float] = OrderedDict()  # longest ago first

    def look_soon(self, device: Device) -> None:
        device.summarised = True
        self._looked[device] = -math.inf
        self._looked.move_to_end(device, last=False)

    def remove(self, device: Device) -> None:
        self._looked.pop(device, None)

    def due(self) -> float:
        return next(iter(self._looked.values()), math.inf) + self.interval

    def next_device(self, now: float) -> Device | None:
        if self.due() > now:
            return None
        device, _ = self._looked.popitem(last=False)
        self._looked[device] = now
        return device

    def look(self, device: Device, now: float) -> Summary | None:
        detector = device.detector
        summary = Summary(
            device=device.name,
            time=self._timeline.stamp(now),
            features=detector.features(),
            clusters=tuple(sorted(detector.modes(), key=lambda mode: -mode.weight)),
            readings=detector.readings,
            outliers=detector.outliers,
            open=tuple(sorted({event.kind for event in device.reported()})),
        )
        if device.summary:
            sent = msgpack.decode(device.summary, type=_Sent)
            if now - sent.time < OLD_AFTER_LOOKS * self.interval and _alike(sent.summary, summary):
                return None
        device.summary = msgpack.encode(_Sent(now, summary))
        device.exported = True
        return summary


def _alike(old: Summary, new: Summary) -> bool:
    old_modes = {mode.id: mode for mode in old.clusters}
    return (
        (old.features, old.open) == (new.features, new.open)
        and new.outliers <= 1.1 * old.outliers
        and old_modes.keys() == {mode.id for mode in new.clusters}
        and all(_same_mode(old_modes[mode.id], mode) for mode in new.clusters)
    )


def _same_mode(old: Mode, new: Mode) -> bool:
    axes = zip(old.center, new.center, old.spread, new.spread, strict=True)
    return abs(old.weight - new.weight) < WEIGHT_CHANGE and not any(
        max(abs(was - now), abs(wide - wider)) > SHIFT_IN_SPREADS * max(wide, wider)
        for was, now, wide, wider in axes
    )
