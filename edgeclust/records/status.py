"""A node's health: what it publishes, and what it shows on the box."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from edgeclust.records.events import Incident, Kind
from edgeclust.records.views import DeviceDetail, DeviceState

MAX_LISTED_INCIDENTS = 20


class OpenIncident(Struct, frozen=True):
    id: str
    device: str
    kind: Kind
    time: datetime
    message: str


class Status(Struct, frozen=True, kw_only=True):
    """Counts run from the daemon's start. The will and a clean stop send only `state`.

    `interval` is the most seconds until the next one, and `open` lists the newest of the `open_incidents`.
    `skipped` counts messages by reason, `shed` what the memory ceiling cost, and `dropped` what left the
    outbox unsent. `problems` is empty while all is well.
    """

    state: Literal["online", "offline"]
    time: datetime | None = None
    version: str = ""
    compiled: bool = False
    settings_version: int = 0
    remote: bool = False
    interval: float = 0.0
    uptime: int = 0
    messages: int = 0
    readings: int = 0
    devices: int = 0
    open_incidents: int = 0
    open: tuple[OpenIncident, ...] = ()
    memory_mb: float = 0.0
    memory_limit_mb: int = 0
    outbox: int = 0
    skipped: dict[str, int] = {}
    shed: dict[str, int] = {}
    dropped: dict[str, int] = {}
    problems: tuple[str, ...] = ()


class LinkState(Struct, frozen=True, kw_only=True):
    """`since` is when `connected` last changed, and `problem` is why it is not."""

    role: Literal["broker", "upstream"]
    url: str
    connected: bool
    since: datetime
    problem: str = ""


class NodeView(Struct, frozen=True, kw_only=True):
    """A node as seen on its own box. Read from the store, its state is offline and it has no links."""

    node: str
    status: Status
    links: tuple[LinkState, ...] = ()
    devices: tuple[DeviceState, ...] = ()


class NodeDetail(Struct, frozen=True, kw_only=True):
    """Also all that was learned of each device, and the incidents that history keeps, oldest first."""

    view: NodeView
    devices: tuple[DeviceDetail, ...]
    incidents: tuple[Incident, ...]
