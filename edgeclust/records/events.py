"""Incidents and notices."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

Kind = Literal["anomaly", "stuck", "silent", "limit", "outlier", "new_mode", "storm"]
State = Literal["open", "closed", "notice"]
Reason = Literal["recovered", "accepted", "forgotten"]


class Blame(Struct, frozen=True):
    """A feature's value beside the range expected of it, in the sensor's own units."""

    name: str
    value: float
    expected: tuple[float | None, float | None]


class Event(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """The opening or close of an incident, or a one-off notice. A repeat has the same id and state."""

    id: str
    node: str = ""
    device: str
    kind: Kind
    state: State
    time: datetime
    score: float
    message: str
    features: tuple[Blame, ...]
    provisional: bool = False
    reason: Reason | None = None
    peak: float | None = None
    duration: float | None = None
    devices: tuple[str, ...] = ()
    sequence: int = 0
    clock_unsynced: bool = False


class Trace(Struct, frozen=True):
    """A few of a device's readings: wall-clock times, and a column of values for each feature."""

    times: list[float]
    values: dict[str, list[float | None]]


class Incident(Struct, frozen=True):
    """An incident as history keeps it, with the readings around it."""

    opened: Event
    closed: Event | None
    trace: Trace
