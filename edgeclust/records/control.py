"""What an operator sends to a node, and the node's answers."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from edgeclust.records.events import Event
from edgeclust.records.views import DeviceState

MAX_CONTROL_BYTES = 64 * 1024
MAX_MUTE_DAYS = 366
MAX_VERSION = 2**53 - 1  # the largest that every JSON reader keeps exact

Count = Annotated[int, Meta(ge=0, le=MAX_VERSION)]
Name = Annotated[str, Meta(max_length=1024)]
Transaction = Annotated[str, Meta(max_length=256)] | Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)] | None


class Revision(Struct, frozen=True, order=True):
    """An overlay's place in time. A new epoch starts the versions afresh, which undoes a huge one."""

    epoch: Count = 0
    version: Count = 0

    def __str__(self) -> str:
        return f"{self.version} of epoch {self.epoch}" if self.epoch else str(self.version)


class Heading(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What ties an answer on `config/reported` to the overlay that it answers."""

    version: Count
    epoch: Count = 0
    transaction: Transaction = None

    @property
    def revision(self) -> Revision:
        return Revision(self.epoch, self.version)


class Desired(Heading, frozen=True, kw_only=True):
    """`config/desired`: the whole overlay."""

    settings: dict[str, Any]


class Reported(Heading, frozen=True, kw_only=True):
    """`config/reported`. `newest` is the revision to beat, and `settings` are those in force."""

    status: Literal["applied", "rejected"]
    error: str = ""
    newest: Revision
    overlay: dict[str, Any]
    settings: dict[str, Any]


class Call(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What ties a response to its request."""

    transaction: Transaction = None
    challenge: Name = ""


class Request(Call, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """`request/<op>`. Unknown keys are refused: a misspelt `device` must not mute every device."""

    device: Name | None = None
    incident: Name | None = None
    seconds: Annotated[float, Meta(ge=0, le=MAX_MUTE_DAYS * 86400)] | None = None
    after: Name = ""
    signature: Name = ""


class Response(Call, frozen=True, kw_only=True):
    """`response/<op>`. With a `challenge`, nothing was done, and the request is to be sent again with it."""

    status: Literal["ok", "error"]
    error: str = ""
    data: Any = None


class Listing(Struct, frozen=True):
    """The answer to `list`: a page of devices by name. With `more`, ask again after the last one."""

    devices: list[DeviceState]
    more: bool


class DescribedMode(Struct, frozen=True):
    """A mode as JSON carries it, with null for a feature that it never saw."""

    id: int
    weight: float
    center: tuple[float | None, ...]
    spread: tuple[float | None, ...]


class Description(Struct, frozen=True):
    """The answer to `describe`. `incidents` holds the last event of each recent one, newest first."""

    state: DeviceState
    features: tuple[str, ...]
    modes: tuple[DescribedMode, ...]
    incidents: list[Event]


class Outcome(Struct, frozen=True):
    """The answer to a request that changes something: to how many devices, and what, in words."""

    devices: int
    message: str
