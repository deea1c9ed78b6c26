"""What comes in from a broker, and what goes out to one.

`Message` and `Reading` are compiled, unlike the other records, since several layers read each one.
"""

import cython
from msgspec import Struct


@cython.freelist(1024)  # in the .pxd, Cython would ignore it
@cython.cclass
class Message:
    """One MQTT message as it was received. `time` is its arrival, in engine time."""

    def __init__(self, topic: str, payload: bytes, time: float, retain: bool = False) -> None:
        self.topic = topic
        self.payload = payload
        self.time = time
        self.retain = retain

    @staticmethod
    def of(topic: str, payload: bytes, time: float, retain: bool) -> "Message":
        """The constructor, without its Python call. Only compiled callers can reach it once compiled."""
        made = Message.__new__(Message)
        made.topic, made.payload, made.time, made.retain = topic, payload, time, retain
        return made

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Message) and self._fields() == other._fields()

    def __repr__(self) -> str:
        return f"Message{self._fields()}"

    def _fields(self) -> tuple[object, ...]:
        return self.topic, self.payload, self.time, self.retain


@cython.freelist(64)
@cython.no_gc
@cython.cclass
class Reading:
    """One device's values at one time. A missing value is left out, or is NaN.

    Producers reuse one `names` tuple while the features stay the same, so it compares by identity.
    `arrived` is when it became whole; a row of a table arrives at its own time.
    """

    def __init__(self, device: str, time: float, names: tuple[str, ...], values: list[float]) -> None:
        self.device = device
        self.time = self.arrived = time
        self.names = names
        self.values = values

    @staticmethod
    def of(
        device: str, time: float, arrived: float, names: tuple[str, ...], values: list[float]
    ) -> "Reading":
        """As `Message.of`."""
        made = Reading.__new__(Reading)
        made.device, made.time, made.arrived, made.names, made.values = device, time, arrived, names, values
        return made

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Reading) and self._fields() == other._fields()

    def __repr__(self) -> str:
        return f"Reading{self._fields()}"

    def _fields(self) -> tuple[object, ...]:
        return self.device, self.time, self.names, self.values


class Publication(Struct, frozen=True):
    """One MQTT message to send."""

    topic: str
    payload: bytes
    qos: int = 1
    retain: bool = False
