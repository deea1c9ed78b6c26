"""What a device has been seen to do."""

from datetime import datetime

from msgspec import Struct


class Mode(Struct, frozen=True):
    """One normal way of running: its share of the readings, and each feature's mean and deviation."""

    id: int
    weight: float
    center: tuple[float, ...]
    spread: tuple[float, ...]


class Summary(Struct, frozen=True, kw_only=True):
    """A device's modes, heaviest first, in its sensors' units. `open` has the kinds of its open incidents."""

    device: str
    time: datetime
    features: tuple[str, ...]
    clusters: tuple[Mode, ...]
    readings: int
    outliers: int
    open: tuple[str, ...] = ()
