"""A device as people look at it: in the status, in reports and in answers to requests."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from edgeclust.records.events import Event
from edgeclust.records.summaries import Mode


class DeviceState(Struct, frozen=True, kw_only=True):
    """A device now. `warm_up` runs from 0 to 1, and `mode` is -1 outside every known mode."""

    device: str
    readings: int
    outliers: int
    warm_up: float
    mode: int
    last_seen: datetime
    values: dict[str, float]
    open: tuple[Event, ...]
    muted_until: datetime | None = None


class Node(Struct, frozen=True):
    """A micro-cluster or grid cell: its centre and half-width on each axis, and its cluster or -1."""

    center: tuple[float, ...]
    extent: tuple[float, ...]
    weight: float
    cluster: int


class Picture(Struct, frozen=True):
    """One model's memory in real units. `edges` are pairs of places in `nodes`."""

    kind: Literal["network", "grid"]
    axes: tuple[str, ...]
    nodes: tuple[Node, ...]
    edges: tuple[tuple[int, int], ...] = ()


class DeviceDetail(Struct, frozen=True):
    """Everything that was learned of a device."""

    state: DeviceState
    features: tuple[str, ...]
    modes: tuple[Mode, ...]
    pictures: tuple[Picture, ...]
