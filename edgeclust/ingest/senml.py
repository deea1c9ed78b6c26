"""SenML (RFC 8428) as a record for each run of one base name and time."""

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
    """Applies the base fields, each of which lasts until it is replaced.

    A field of the wrong type raises TypeError or ValueError.
    """
    records = []
    values: dict[str, Any] | None = None
    device, base_unit = "", "value"
    base_time = base_value = base_sum = last_time = 0.0
    for entry in pack:
        if type(entry) is not dict:
            raise TypeError("an entry must be an object")
        name = unit = ""
        value = state = total = None
        offset = 0.0
        for key, item in entry.items():
            label = key if type(key) is str else LABELS.get(key, "")
            if item is None:
                continue
            if label == "n":
                name = _text(item)
            elif label == "v":
                value = item
            elif label == "u":
                unit = _text(item)
            elif label == "t":
                offset = float(item)
            elif label == "bn":
                device, values = _text(item).rstrip(":/._-"), None
            elif label == "bt":
                base_time = float(item)
            elif label == "bu":
                base_unit = _text(item)
            elif label == "bv":
                base_value = float(item)
            elif label == "bs":
                base_sum = float(item)
            elif label == "vb":
                state = item
            elif label == "s":
                total = float(item)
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


def _text(item: object) -> str:
    if type(item) is not str:
        raise TypeError("a name or a unit must be text")
    return item
