"""SenML (RFC 8428) as one record for each base name and time."""

from typing import Any

RELATIVE = 2.0**28  # a smaller time counts from now
# CBOR has numbers for keys.
LABELS = {-2: "bn", -3: "bt", -4: "bu", -5: "bv", -6: "bs", 0: "n", 1: "u", 2: "v", 4: "vb", 5: "s", 6: "t"}


def is_senml(first: dict[Any, Any]) -> bool:
    """Judges a list by its first object."""
    if "n" in first:
        return "v" in first or "bn" in first or "vb" in first or "vs" in first or "s" in first
    return "bn" in first or "bt" in first or "bver" in first or -2 in first or (0 in first and 2 in first)


def resolve(pack: list[Any], wall: float) -> list[dict[str, Any]]:
    """Applies the base fields, each of which lasts until it is replaced. A wrong type raises TypeError."""
    groups: dict[tuple[str, float], dict[str, Any]] = {}
    values: dict[Any, Any] | None = None
    device = ""
    base_unit = "value"
    base_time = base_value = base_sum = last_time = 0.0
    for record in pack:
        if not isinstance(record, dict):
            raise TypeError("a record is not an object")
        name = unit = value = state = total = None
        time = 0.0
        for key, item in record.items():
            label = key if type(key) is str else LABELS.get(key, "")
            if label == "n":
                name = item
            elif label == "v":
                value = item
            elif label == "u":
                unit = item
            elif label == "t":
                time = item
            elif label == "bn":
                device, values = str.rstrip(item, ":/._-"), None
            elif label == "bt":
                base_time = item
            elif label == "vb":
                state = item
            elif label == "s":
                total = item
            elif label == "bv":
                base_value = item
            elif label == "bs":
                base_sum = item
            elif label == "bu":
                base_unit = item
        time += base_time
        if values is None or time != last_time:
            last_time, values = time, {}
            stamp = None if time == 0 else time + wall if time < RELATIVE else time
            group = groups.setdefault((device, time), {"device": device, "time": stamp, "values": values})
            values = group["values"]
        name = name or unit or base_unit
        if value is not None:
            values[name] = value + base_value if base_value else value
        elif state is not None:
            values[name] = state
        if total is not None:
            values[f"{name}_sum"] = base_sum + total
    return list(groups.values())
