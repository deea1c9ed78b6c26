"""What may be set from afar, and how it is laid over the local settings."""

from collections.abc import Iterator

from edgeclust.errors import UsageError
from edgeclust.settings.load import Table, as_table, build
from edgeclust.settings.schema import Settings

# Anything that is not named here is local, so a new setting is local until someone decides otherwise.
REMOTE_KEYS = frozenset(
    {
        "timezone",
        "broker.topics",
        "ingest",
        "model.algorithm",
        "detect.sensitivity",
        "detect.accept_after",
        "detect.outliers",
        "device.match",
        "device.sensitivity",
        "device.accept_after",
        "device.outliers",
        "device.algorithm",
        "device.features",
        "device.ignore",
        "device.limits",
        "device.silent_after",
        "publish.status_interval",
        "publish.summary_interval",
        "publish.summary_format",
        "home_assistant.enabled",
        "limits.expire_days",
        "log.level",
    }
)
MAX_DEPTH = 8
MAX_TEXTS = 4096  # keys and values
MAX_TEXT_LENGTH = 256
MAX_LIMITED_FEATURES = 64  # every device that matches keeps a record for each
MAX_WILDCARDS = 512  # each costs a search in every new name
WILDCARDS = ("*", "#", "...}")


def lay_over(base: Settings, overlay: Table) -> Settings:
    """Raises `UsageError` for what no node would take, so an operator can be told before it is sent."""
    _check_texts(list(_texts(overlay, 0)))
    below = as_table(base)
    build(below, overlay)  # first, so that a misspelt key is not called local
    if local_keys := sorted(set(_local_keys(overlay, ""))):
        raise UsageError(f"{', '.join(local_keys)} can only be set locally")
    limited = {feature for block in overlay.get("device", []) for feature in block.get("limits", {})}
    if len(limited) > MAX_LIMITED_FEATURES:
        raise UsageError(f"an overlay may set limits on at most {MAX_LIMITED_FEATURES} different features")
    return build(below, overlay, _blocks_of_both(below, overlay))


def _check_texts(texts: list[str]) -> None:
    if len(texts) > MAX_TEXTS:
        raise UsageError(f"an overlay may hold at most {MAX_TEXTS} keys and texts")
    for text in texts:
        if len(text) > MAX_TEXT_LENGTH or not text.isprintable():
            raise UsageError(f"{text!r:.100} is not text of at most {MAX_TEXT_LENGTH} printable characters")
    if sum(text.count(wildcard) for text in texts for wildcard in WILDCARDS) > MAX_WILDCARDS:
        raise UsageError(f"an overlay may hold at most {MAX_WILDCARDS} * and # in its patterns")


def _blocks_of_both(below: Table, overlay: Table) -> Table:
    """Blocks add to the file's, or one new block would drop its hard limits. The overlay's stand to win."""
    return {
        "device": below["device"] + overlay.get("device", []),
        "ingest": {"rule": overlay.get("ingest", {}).get("rule", []) + below["ingest"]["rule"]},
    }


def _texts(value: object, depth: int) -> Iterator[str]:
    if depth > MAX_DEPTH:
        raise UsageError("the overlay is nested too deeply")
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in [*value, *value.values()] if isinstance(value, dict) else value:
            yield from _texts(item, depth + 1)


def _local_keys(value: object, key: str) -> Iterator[str]:
    if key in REMOTE_KEYS:
        return
    if isinstance(value, dict):
        for name, item in value.items():
            yield from _local_keys(item, f"{key}.{name}" if key else name)
    elif isinstance(value, list) and any(remote.startswith(f"{key}.") for remote in REMOTE_KEYS):
        for item in value:
            yield from _local_keys(item, key)
    else:
        yield key
