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
MAX_TEXT_LENGTH = 256
# Brokers hang up on a filter they dislike, which would put the node out of reach of the next overlay.
MAX_FILTER_LEVELS = 32
MAX_WILDCARDS = 512  # each costs a search in every device's name


def lay_over(local: Settings, overlay: Table) -> Settings:
    """The settings in force with this overlay. Raises `UsageError` if any part of it is not allowed."""
    settings = check_overlay(overlay, local)
    for wanted in settings.broker.topics:
        if wanted not in local.broker.topics:
            _check_filter(wanted, local.broker.topics)
    return settings


def check_overlay(overlay: Table, base: Settings) -> Settings:
    """The checks that hold on every node, which an operator can therefore make before sending."""
    texts = list(_texts(overlay, 0))
    for text in texts:
        if len(text) > MAX_TEXT_LENGTH or not text.isprintable():
            raise UsageError(f"{text!r:.100} is not text of at most {MAX_TEXT_LENGTH} printable characters")
    if sum(text.count("*") for text in texts) > MAX_WILDCARDS:
        raise UsageError(f"an overlay may hold at most {MAX_WILDCARDS} * in its patterns")
    settings = build(as_table(base), overlay)  # first, so that a misspelt key is not called local
    if local_keys := sorted(set(_local_keys(overlay, ""))):
        raise UsageError(f"{', '.join(local_keys)} can only be set locally")
    return settings


def covers(allowed: str, wanted: str) -> bool:
    """Whether every topic that matches the filter `wanted` also matches `allowed`.

    >>> covers("site/#", "site/+/power"), covers("site/+", "site/#"), covers("#", "$SYS/#")
    (True, False, False)
    """
    if wanted.startswith("$") and allowed.startswith(("#", "+")):
        return False
    wide, narrow = allowed.split("/"), wanted.split("/")
    if wide[-1] == "#":
        wide, narrow = wide[:-1], narrow[: len(wide) - 1]
    return len(wide) == len(narrow) and all(
        level == other or (level == "+" and other != "#") for level, other in zip(wide, narrow, strict=True)
    )


def _check_filter(wanted: str, allowed: tuple[str, ...]) -> None:
    if wanted.count("/") >= MAX_FILTER_LEVELS:
        raise UsageError(f"broker.topics: {wanted!r:.100} has more than {MAX_FILTER_LEVELS} levels")
    if not any(covers(local, wanted) for local in allowed):
        raise UsageError(
            f"broker.topics: {wanted!r} reaches beyond the local topics ({', '.join(allowed)}), "
            "which an overlay can only narrow"
        )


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
