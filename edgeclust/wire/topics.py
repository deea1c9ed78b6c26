"""The node's own topics."""

from urllib.parse import quote

ROOT = "edgeclust"
MAX_DEVICE_LEVELS = 5  # with `edgeclust/<node>/summary`, the most that AWS IoT Core takes


def topic(node: str, name: str) -> str:
    """Such as `event`, `status` or `request/list`. The node may be `+`, for a filter."""
    return f"{ROOT}/{node}/{name}"


def control_filters(node: str) -> tuple[str, ...]:
    """Those on which a node takes settings and requests."""
    return topic(node, "config/desired"), topic(node, "request/+")


def split(full_topic: str) -> tuple[str, str]:
    """The node and the name that `topic` was given."""
    node, _, name = full_topic.removeprefix(f"{ROOT}/").partition("/")
    return node, name


def device_topic(node: str, branch: str, device: str) -> str:
    """Wildcards, control characters and surplus slashes in the name are percent-encoded.

    >>> device_topic("shed", "summary", "site/freezer #2")
    'edgeclust/shed/summary/site/freezer %232'
    """
    escaped = "".join(
        c if c.isprintable() and c not in "+#%" else quote(c, errors="surrogatepass") for c in device
    )
    levels = escaped.split("/", MAX_DEVICE_LEVELS - 1)
    return topic(node, "/".join([branch, *(level.replace("/", "%2F") for level in levels)]))
