"""What comes in from a broker, and what goes out to one."""

from msgspec import Struct


class Message(Struct, frozen=True, gc=False):
    """One MQTT message as it was received. `time` is its arrival, in engine time."""

    topic: str
    payload: bytes
    time: float
    retain: bool = False
    duplicate: bool = False


class Reading(Struct, frozen=True, gc=False):
    """One device's values at one time. A missing value is left out, or is NaN.

    Producers reuse one `names` tuple while the features stay the same, so it compares by identity.
    """

    device: str
    time: float
    names: tuple[str, ...]
    values: list[float]


class Publication(Struct, frozen=True):
    """One MQTT message to send."""

    topic: str
    payload: bytes
    qos: int = 1
    retain: bool = False
