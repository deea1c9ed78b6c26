"""The answer of `edgeclust fleet`, which the terminal, JSON and the report page all show."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from edgeclust.records.events import Blame
from edgeclust.records.summaries import Mode


class FleetNode(Struct, frozen=True, kw_only=True):
    """One box. None is what it has not told.

    It is `late` if its status says online but is overdue, and `unknown` if that cannot be read.
    """

    node: str
    state: Literal["online", "late", "offline", "unknown"]
    time: datetime | None = None
    version: str | None = None
    settings_version: int | None = None
    settings_error: str | None = None
    devices: int = 0
    open: int = 0
    problems: tuple[str, ...] = ()


class OpenIncident(Struct, frozen=True, kw_only=True):
    """An incident that is open, as far as its node last told. A summary tells only the kind."""

    node: str
    device: str
    kind: str
    since: datetime | None = None
    message: str = ""


class PeerGroup(Struct, frozen=True, kw_only=True):
    """Devices that measure the same things and do the same job, with their modes merged.

    A mode's weight is its share of the group's time. `averages` has a row for each of a few hundred
    members at most: the mean of each feature over all of that device's modes.
    """

    id: int
    name: str
    features: tuple[str, ...]
    devices: int
    modes: tuple[Mode, ...]
    averages: tuple[tuple[float, ...], ...]


class OddDevice(Struct, frozen=True, kw_only=True):
    """A device unlike its peers. Its `modes` and `average` are on the features of its group."""

    node: str
    device: str
    group: int
    score: float
    message: str
    features: tuple[Blame, ...]
    modes: tuple[Mode, ...]
    average: tuple[float, ...]


class Fleet(Struct, frozen=True, kw_only=True):
    """A broker's nodes at one time. Each list has first what most needs attention.

    Of all `devices`, `compared` had enough peers. `skipped` counts unusable messages by reason.
    """

    time: datetime
    nodes: tuple[FleetNode, ...]
    open: tuple[OpenIncident, ...]
    groups: tuple[PeerGroup, ...]
    odd: tuple[OddDevice, ...]
    devices: int
    compared: int
    skipped: dict[str, int]
