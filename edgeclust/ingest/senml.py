"""SenML (RFC 8428) as a record for each run of one base name and time."""

from typing import Any

import msgspec

RELATIVE = 2.0**28  # a smaller time counts from now
# CBOR has numbers for keys.
LABELS = {-2: "bn", -3: "bt", -4: "bu", -5: "bv", -6: "bs", 0: "n", 1: "u", 2: "v", 4: "vb", 5: "s", 6: "t"}


class Entry(msgspec.Struct, gc=False):
    """What the RFC calls a record."""

    bn: str | None = None
    bt: float | None = None
    bu: str | None = None
    bv: float | None = None
    bs: float | None = None
    n: str | None = None
    u: str | None = None
    t: float = 0.0
    v: Any = None
    vb: Any = None
    s: float | None = None


decode_json = msgspec.json.Decoder(list[Entry], strict=False).decode
as_tuple = msgspec.structs.astuple


def is_senml(first: dict[Any, Any]) -> bool:
    """Judges a list by its first object."""
    if "n" in first:
        return "v" in first or "bn" in first or "vb" in first or "vs" in first or "s" in first
    return "bn" in first or "bt" in first or "bver" in first or -2 in first or (0 in first and 2 in first)


def entries(pack: list[Any]) -> list[Entry]:
    """For a pack that is already decoded. A wrong type raises TypeError or ValidationError."""
    named = [{LABELS.get(key, str(key)): item for key, item in dict.items(entry)} for entry in pack]
    return msgspec.convert(named, list[Entry], strict=False)


def resolve(pack: list[Entry], wall: float) -> list[dict[str, Any]]:
    """Applies the base fields, each of which lasts until it is replaced."""
    records = []
    values: dict[str, Any] | None = None
    device, base_unit = "", "value"
    base_time = base_value = base_sum = last_time = 0.0
    for entry in pack:
        fields = as_tuple(entry)
        bn, bt, bu, bv, bs, name, unit, offset, value, state, total = fields
        if bn is not None:
            device, values = bn.rstrip(":/._-"), None
        base_time = base_time if bt is None else bt
        base_unit = base_unit if bu is None else bu
        base_value = base_value if bv is None else bv
        base_sum = base_sum if bs is None else bs
        time = base_time + offset
        if values is None or time != last_time:
            last_time, values = time, {}
            stamp = None if time == 0 else time + wall if time < RELATIVE else time
            records.append({"device": device, "time": stamp, "values": values})
        name = name or unit or base_unit
        if value is not None:
            values[name] = value + base_value if base_value else value
        elif state is not None:
            values[name] = state
        if total is not None:
            values[f"{name}_sum"] = base_sum + total
    return records
