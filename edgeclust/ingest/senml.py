"""SenML (RFC 8428) as one record for each base name and time."""

from typing import Any

RELATIVE = 2.0**28  # a smaller time counts from now
LABELS = {-2: "bn", -3: "bt", -4: "bu", -5: "bv", -6: "bs", 0: "n", 1: "u", 2: "v", 4: "vb", 5: "s", 6: "t"}


def is_senml(first: dict[Any, Any]) -> bool:
    """Judges a list by its first object."""
    if "n" in first:
        return "v" in first or "bn" in first or "vb" in first or "vs" in first or "s" in first
    return "bn" in first or "bt" in first or "bver" in first or -2 in first or (0 in first and 2 in first)


def resolve(pack: list[Any], wall: float) -> list[dict[str, Any]]:
    """Applies the base fields, each of which lasts until it is replaced. A wrong type raises TypeError."""
    groups: dict[tuple[str, float], dict[str, Any]] = {}
    values: dict[str, Any] | None = None
    device = ""
    base_unit = "value"
    base_time = base_value = base_sum = last_time = 0.0
    for record in pack:
        if not isinstance(record, dict):
            raise TypeError("a record is not an object")
        if "n" not in record and (0 in record or 2 in record or -2 in record):  # CBOR has numbers for keys
            record = {LABELS.get(label): item for label, item in record.items()}
        if "bn" in record:
            device, values = str.rstrip(record["bn"], ":/._-"), None
        if len(record) > 2 or "v" not in record:
            base_time = record.get("bt", base_time)
            base_value = record.get("bv", base_value)
            base_sum = record.get("bs", base_sum)
            base_unit = record.get("bu", base_unit)
        time = base_time + record.get("t", 0.0)
        if values is None or time != last_time:
            last_time = time
            group = groups.get((device, time))
            if group is None:
                group = groups[device, time] = {"device": device, "values": {}}
                if time != 0:
                    group["time"] = time + wall if time < RELATIVE else time
            values = group["values"]
        name = record.get("n") or record.get("u") or base_unit
        value = record.get("v")
        if value is not None:
            values[name] = value + base_value if base_value else value
        elif "vb" in record:
            values[name] = record["vb"]
        if "s" in record:
            values[f"{name}_sum"] = base_sum + record["s"]
    return list(groups.values())
