"""Sparkplug B as records, with the aliases that births declare."""

from functools import cache
from sys import getsizeof
from typing import Any

import msgspec

from edgeclust.ingest import reasons
from edgeclust.ingest.limits import MAX_DEPTH, MAX_NAME, MAX_RECORDS

NAMESPACE = "spBv1.0/"
# By data type; these travel as unsigned numbers. An undeclared one is far likelier negative than huge.
SIGNED_BITS = {0: 64, 1: 8, 2: 16, 3: 32, 4: 64}
LAST_NUMERIC_TYPE = 11  # Boolean; text, dates, tables and arrays follow
TEMPLATE_TYPE = 19
METRIC_BYTES = 200
BIRTH_BYTES = 700
# What we read out of sparkplug_b.proto: each field's name, number and type. `metrics` repeats.
SCHEMA = {
    "Payload": (("timestamp", 1, "UINT64"), ("metrics", 2, ".Metric")),
    "Template": (("metrics", 2, ".Metric"), ("is_definition", 5, "BOOL")),
    "Metric": (
        ("name", 1, "BYTES"),
        ("alias", 2, "UINT64"),
        ("timestamp", 3, "UINT64"),
        ("datatype", 4, "UINT32"),
        ("is_null", 7, "BOOL"),
        ("int_value", 10, "UINT32"),
        ("long_value", 11, "UINT64"),
        ("float_value", 12, "FLOAT"),
        ("double_value", 13, "DOUBLE"),
        ("boolean_value", 14, "BOOL"),
        ("template", 18, ".Template"),
    ),
}


class Birth(msgspec.Struct):
    """What one node or device declared, which its data messages leave out."""

    names: dict[int, str] = {}  # by alias
    types: dict[str, int] = {}  # by name

    def size(self) -> int:
        return BIRTH_BYTES + 100 * len(self.names) + sum(METRIC_BYTES + getsizeof(n) for n in self.types)


class Sparkplug:
    """Keeps births within `budget` bytes; past it, those least lately heard from go."""

    def __init__(self, budget: int) -> None:
        self._budget = budget
        self._births: dict[str, Birth] = {}  # by group/node/device, with no device for the node's own
        self._held = 0

    def decode(self, topic: str, payload: bytes) -> list[dict[str, Any]]:
        """One record for each time in the message."""
        group, verb, node, device = f"{topic}////".split("/")[1:5]
        message = _parse(payload)
        sender = f"{group}/{node}/{device}"
        if verb.endswith("BIRTH"):
            self._declare(sender, message.metrics)
        birth = self._births.pop(sender, None)
        if birth is None:
            birth = Birth()
        else:
            self._births[sender] = birth
        by_time: dict[int, dict[str, Any]] = {}
        for name, metric, time in _flattened(message.metrics, birth, message.timestamp, "", 0):
            if time not in by_time:
                by_time[time] = {}
            by_time[time][name] = _value(metric, metric.datatype or birth.types.get(name, 0))
        if message.metrics and not by_time and sender not in self._births:
            raise reasons.Skip(reasons.NO_BIRTH)
        if verb.endswith("BIRTH"):  # a birth is the state now, though each metric tells when it last changed
            state = {name: value for time in sorted(by_time) for name, value in by_time[time].items()}
            by_time = {message.timestamp: state}
        return [{"time": time, "values": values} for time, values in by_time.items()]

    def save(self) -> bytes:
        return msgspec.msgpack.encode(self._births)

    def restore(self, data: bytes) -> None:
        for sender, birth in msgspec.msgpack.decode(data, type=dict[str, Birth]).items():
            self._store(sender, birth)

    def _declare(self, sender: str, metrics: Any) -> None:
        if sender.endswith("/"):  # a node's birth voids the aliases of its devices too
            for other in [other for other in self._births if other.startswith(sender)]:
                self._drop(other)
        birth = Birth()
        for name, metric, _ in _flattened(metrics, birth, 0, "", 0):
            if metric.datatype <= LAST_NUMERIC_TYPE or metric.datatype == TEMPLATE_TYPE:
                birth.types[name] = metric.datatype
                if metric.HasField("alias"):
                    birth.names[metric.alias] = name
        self._store(sender, birth)

    def _store(self, sender: str, birth: Birth) -> None:
        self._drop(sender)
        if birth.size() > self._budget // 2:
            return
        self._births[sender] = birth
        self._held += birth.size()
        while self._held > self._budget:
            self._drop(next(iter(self._births)))

    def _drop(self, sender: str) -> None:
        if sender in self._births:
            self._held -= self._births.pop(sender).size()


def _flattened(metrics: Any, birth: Birth, time: int, parent: str, depth: int) -> list[tuple[str, Any, int]]:
    """Each metric that has a name, with that and its time. A template's members follow it."""
    if depth == MAX_DEPTH:
        raise reasons.Skip(reasons.TOO_DEEP)
    if len(metrics) > MAX_RECORDS:
        raise reasons.Skip(reasons.TOO_LARGE)
    found = []
    for metric in metrics[:]:  # iterating the container itself ends in a costly IndexError
        given = metric.name
        name = parent + given.decode(errors="replace") if given else birth.names.get(metric.alias)
        if name and len(name) <= MAX_NAME:
            own_time = metric.timestamp or time
            found.append((name, metric, own_time))
            if metric.HasField("template") and not metric.template.is_definition:
                found += _flattened(metric.template.metrics, birth, own_time, f"{name}/", depth + 1)
    return found


def _value(metric: Any, datatype: int) -> float | None:
    member = metric.WhichOneof("value")
    if member is None or metric.is_null or datatype > LAST_NUMERIC_TYPE:
        return None
    value: float = getattr(metric, member)
    if datatype in SIGNED_BITS and isinstance(value, int):
        half = 1 << (min(SIGNED_BITS[datatype], 32 if member == "int_value" else 64) - 1)
        return float((value + half) % (2 * half) - half)
    return value


def _parse(payload: bytes) -> Any:
    try:
        return payload_class().FromString(payload)
    except _decode_error():
        raise reasons.Skip(reasons.UNREADABLE) from None


def _decode_error() -> type[Exception]:
    from google.protobuf.message import DecodeError

    error: type[Exception] = DecodeError
    return error


def payload_class() -> Any:
    return _classes()["Payload"]


@cache
def _classes() -> dict[str, Any]:
    """Built at run time, because generated code is tied to one release of protobuf."""
    from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

    types = descriptor_pb2.FieldDescriptorProto
    file = descriptor_pb2.FileDescriptorProto(name="sparkplug.proto", syntax="proto2")
    for message_name, fields in SCHEMA.items():
        message = file.message_type.add(name=message_name)
        for name, number, kind in fields:
            label = types.LABEL_REPEATED if name == "metrics" else types.LABEL_OPTIONAL
            field = message.field.add(name=name, number=number, label=label)
            if kind.startswith("."):
                field.type, field.type_name = types.TYPE_MESSAGE, kind
            else:
                field.type = getattr(types, f"TYPE_{kind}")
            if name.endswith("_value"):
                field.oneof_index = 0
        if message_name == "Metric":
            message.oneof_decl.add(name="value")
    pool = descriptor_pool.DescriptorPool()
    pool.Add(file)
    # Older releases crash once a class that is in use has been collected, so all of them are kept.
    return {name: message_factory.GetMessageClass(pool.FindMessageTypeByName(name)) for name in SCHEMA}
