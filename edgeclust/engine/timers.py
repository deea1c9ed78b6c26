"""Which device needs a look next, without a scan of all of them."""

import heapq
import math

from edgeclust.engine.device import Device


class Timers:
    """A heap that is never searched: an entry counts only while it equals its device's `due`."""

    def __init__(self, devices: dict[str, Device]) -> None:
        self._devices = devices
        self._heap: list[tuple[float, str]] = []

    def set(self, device: Device, due: float) -> None:
        device.due = due
        if due < math.inf:
            heapq.heappush(self._heap, (due, device.name))
        if len(self._heap) > 2 * len(self._devices) + 16:
            self._heap = sorted(
                (each.due, name) for name, each in self._devices.items() if each.due < math.inf
            )

    def due(self) -> float:
        return self._heap[0][0] if self._heap else math.inf

    def pop(self) -> Device | None:
        """The earliest entry's device, or None if that entry was out of date."""
        due, name = heapq.heappop(self._heap)
        device = self._devices.get(name)
        return device if device and device.due == due else None
