"""What a device's entities in Home Assistant read."""

from datetime import datetime

from msgspec import Struct

from edgeclust.records.events import Kind


class Problem(Struct, frozen=True):
    """A device's open incidents, as the attributes of its problem sensor."""

    explanation: str
    kinds: tuple[Kind, ...]
    since: datetime


class EntityState(Struct, frozen=True):
    """`mode` is `learning`, `unfamiliar`, or such as `mode 2`. `problem` is null while all is well."""

    mode: str
    problem: Problem | None = None


class EntityEvent(Struct, frozen=True, kw_only=True):
    """`event_type` is the kind of an opening or a notice, and the reason of a close."""

    event_type: str
    id: str
    kind: Kind
    time: datetime
    message: str
