"""The devices that the engine knows, within a budget of bytes."""

import math
from collections import Counter
from collections.abc import Callable
from contextlib import suppress

from edgeclust.constants import DAY
from edgeclust.engine.device import Device

ONE_OFF_READINGS = 3  # a name heard fewer times than this may be a passing phone or a mistyped topic
MAX_KNOCKS = 2048
ROOM_TO_MAKE = 0.05  # of the budget at a time, since each search sorts all devices
RETRY_SECONDS = 60.0


class Roster:
    """Under pressure it drops one-off names, slims models and turns newcomers away, in that order.

    A device that is known is dropped only when the budget is exceeded, and the best known go last.
    """

    def __init__(self, budget: int, on_drop: Callable[[Device], None]) -> None:
        self.devices: dict[str, Device] = {}
        self.budget = budget
        self.used = 0
        self.shed: Counter[str] = Counter()
        self._on_drop = on_drop
        self._knocks: dict[str, int] = {}
        self._newcomer_size = 0
        self._retry_at = -math.inf

    def admits(self, name: str, listening_time: float) -> bool:
        if not self._has_room() and self._keeps_knocking(name) and listening_time >= self._retry_at:
            target = (1 - ROOM_TO_MAKE) * self.budget - self._newcomer_size
            self._make_room(target, abandoned_before=listening_time - DAY)
            self._retry_at = -math.inf if self._has_room() else listening_time + RETRY_SECONDS
        if not self._has_room():
            self.shed["readings of newcomers turned away"] += 1
        return self._has_room()

    def add(self, device: Device) -> None:
        self.devices[device.name] = device
        device.knocks = self._knocks.pop(device.name, 0)
        self.charge(device)

    def charge(self, device: Device) -> None:
        """Books the device's present size."""
        size = device.footprint()
        self.used += size - device.charged
        device.charged = size
        if device.detector.readings == 1:  # the next is likely to be its like
            self._newcomer_size = min(size, int(ROOM_TO_MAKE * self.budget))

    def remove(self, device: Device) -> None:
        self._on_drop(device)
        self.used -= device.charged
        del self.devices[device.name]

    def fit(self) -> None:
        """Sheds until the budget holds, with some to spare."""
        if self.used <= self.budget:
            return
        self._make_room((1 - ROOM_TO_MAKE) * self.budget)
        if self.used > self.budget:
            for device in sorted(self.devices.values(), key=_standing):
                if self.used <= (1 - ROOM_TO_MAKE / 4) * self.budget:
                    break
                self.remove(device)
                self.shed["devices dropped"] += 1

    def expire(self, listening_time: float, days: float) -> list[str]:
        """Returns the names of those that went."""
        gone = []
        for device in list(self.devices.values()):
            patience = days * DAY / 4 if _is_one_off(device) else days * DAY
            if listening_time - device.heard > patience:
                self.remove(device)
                self.shed["devices expired"] += 1
                gone.append(device.name)
        return gone

    def _has_room(self) -> bool:
        # The margin lets known devices gain a feature without anything being shed.
        return self.used + self._newcomer_size <= (1 - ROOM_TO_MAKE / 2) * self.budget

    def _keeps_knocking(self, name: str) -> bool:
        if len(self._knocks) >= MAX_KNOCKS:
            self._knocks.clear()
        self._knocks[name] = self._knocks.get(name, 0) + 1
        return self._knocks[name] >= ONE_OFF_READINGS

    def _make_room(self, target: float, abandoned_before: float = -math.inf) -> None:
        """Drops one-off names, and those that were abandoned in their warm-up. Then it slims models."""
        least_known_first = sorted(self.devices.values(), key=_standing)
        for device in least_known_first:
            abandoned = device.heard < abandoned_before and not device.detector.warm
            if self.used > target and (abandoned or _is_one_off(device)):
                self.remove(device)
                self.shed["one-off devices dropped"] += 1
        for device in least_known_first:
            if self.used > target and not device.slimmed and device.name in self.devices:
                device.slimmed = True
                with suppress(Exception):  # a broken model keeps its size
                    device.detector.slim()
                self.charge(device)
                self.shed["models pruned"] += 1


def _is_one_off(device: Device) -> bool:
    return device.detector.readings + device.knocks < ONE_OFF_READINGS and not device.open


def _standing(device: Device) -> tuple[bool, float, int, float]:
    known_days = (device.last_seen - device.first_seen) // DAY
    return device.detector.warm, known_days, device.detector.readings, device.last_seen
