"""One device's readings as arrays, and what a detector makes of them."""

from datetime import UTC
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from edgeclust.detect.detector import Detector
from edgeclust.detect.policy import Policy
from edgeclust.files.source import Source
from edgeclust.files.table import Table, TableOptions
from edgeclust.records.events import Event
from edgeclust.timeline import Timeline

LABEL = "anomaly"

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


class Series(NamedTuple):
    name: str
    names: tuple[str, ...]
    times: Floats
    values: Floats
    labels: Flags

    def only(self, *names: str) -> "Series":
        return self._replace(names=names, values=self.values[:, [self.names.index(name) for name in names]])

    def rounded(self, places: int) -> "Series":
        return self._replace(values=self.values.round(places))


class Watched(NamedTuple):
    scores: Floats
    alarms: Flags


def read(path: Path, device_column: str | None = None) -> list[Series]:
    table = Table(Source(path), TableOptions(device_column=device_column))
    times, devices, values = map(np.concatenate, zip(*table.rows(UTC), strict=True))
    labels = values[:, table.names.index(LABEL)] == 1 if LABEL in table.names else np.zeros(len(times), bool)
    features = [name for name in table.names if name != LABEL]
    rows = {str(device): devices == device for device in np.unique(devices)}
    return [
        Series(device, table.names, times[own], values[own], labels[own]).only(*features)
        for device, own in rows.items()
    ]


def read_all(folder: Path, pattern: str) -> list[Series]:
    found = [series for path in sorted(folder.glob(pattern)) for series in read(path)]
    if not found:
        raise SystemExit(f"there is no {folder / pattern}")
    return found


def watch(series: Series, policy: Policy) -> Watched:
    detector = Detector(series.name, policy, Timeline("UTC"))
    events: list[Event] = []
    scores, alarms = [], []
    for time, values in zip(series.times.tolist(), series.values.tolist(), strict=True):
        scores.append(detector.observe(time, time, series.names, values, events))
        alarms.append(detector.alarm)
    return Watched(np.array(scores), np.array(alarms))
